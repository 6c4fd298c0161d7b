//! Explains why a world is too large to solve, and which of its sizes to reduce.

use itertools::Itertools;

use super::{NamedAgent, Scenario};
use crate::model::Scoring;
use crate::solver::{EnumerationError, LimitExceeded, WorldEvaluationError};
use crate::source::DiagnosticReport;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}; {fix}")]
pub struct WorldTooLargeError {
    pub cause: String,
    pub fix: String,
}

impl WorldTooLargeError {
    /// `reductions` lists the sizes that the user could reduce.
    fn new(reason: &str, reductions: impl IntoIterator<Item = Option<String>>) -> Self {
        Self {
            cause: format!("this world is past the budget for solving: {reason}"),
            fix: format!("reduce {}", reductions.into_iter().flatten().join(", or ")),
        }
    }

    pub fn to_diagnostic_report(&self, file_name: &str) -> DiagnosticReport {
        let message = format_args!("cannot be solved, as {}", self.cause);
        DiagnosticReport::from_file_error(file_name, message, &self.fix)
    }
}

impl Scenario {
    /// A parsed world is valid, so `error` can only be about its size. `agent` is the one that was
    /// being evaluated, if any.
    pub fn build_too_large_error(
        &self,
        error: &WorldEvaluationError,
        agent: Option<&NamedAgent>,
    ) -> WorldTooLargeError {
        const ARITHMETIC_REASON: &str = "it needs too much arithmetic";
        let horizon = self
            .world
            .horizon
            .map(|horizon| format!("the horizon (now {horizon})"));
        let states = Some(format!(
            "the number of states (now {})",
            self.names.states.len()
        ));
        let agents = (agent.is_some() && self.agents.len() > 1)
            .then(|| format!("the number of agents (now {})", self.agents.len()));
        let limit = match error {
            WorldEvaluationError::Enumeration(EnumerationError::LimitExceeded(limit)) => {
                Some(limit)
            }
            _ => None,
        };
        match limit {
            Some(LimitExceeded::ArithmeticWork {
                max_feasible_horizon: Some(max_horizon),
            }) => {
                let reduction =
                    horizon.map(|horizon| format!("{horizon} to {max_horizon} or less"));
                WorldTooLargeError::new(ARITHMETIC_REASON, [reduction])
            }
            Some(LimitExceeded::ArithmeticWork { .. }) => {
                let digits = Some("the digits in its numbers".into());
                WorldTooLargeError::new(ARITHMETIC_REASON, [horizon, states, agents, digits])
            }
            Some(LimitExceeded::DenominatorSize) => WorldTooLargeError::new(
                "its numbers have too large a common denominator",
                [Some("the number of different denominators".into())],
            ),
            _ => {
                let scores = self
                    .tracks_running_score()
                    .then(|| "the number of different scores".into());
                WorldTooLargeError::new(
                    &self.describe_too_many_situations(agent),
                    [horizon, scores, states, agents],
                )
            }
        }
    }

    fn describe_too_many_situations(&self, agent: Option<&NamedAgent>) -> String {
        const REASON: &str = "runs can reach too many different situations";
        if let Some(agent) = agent
            && agent.as_state_based().is_some_and(|agent| agent.is_counter)
        {
            format!("{REASON}, as {} counts", agent.name)
        } else if self.tracks_running_score() {
            format!("{REASON}, as this scoring has to keep the score so far")
        } else {
            REASON.into()
        }
    }

    fn tracks_running_score(&self) -> bool {
        matches!(
            self.world.effective_scoring(),
            Scoring::Mean | Scoring::Worst | Scoring::Best
        )
    }
}
