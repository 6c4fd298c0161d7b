//! Parses a run, or a set of runs.

use std::sync::Arc;

use super::AnswerParseError;
use super::lists::scan_name_list;
use crate::model::{Action, Run, State};
use crate::notation::{NameMatch, NameMatcher, NameSeparator};
use crate::scenario::{Scenario, TermNames};

/// Parses the runs of one scenario, in which a state and an action may have the same name.
#[derive(Clone, Debug)]
pub struct RunParser(Arc<RunParserData>);

#[derive(Debug)]
struct RunParserData {
    names: TermNames,
    initial_states: Vec<State>,
    /// The names of the states, followed by the names of the actions.
    combined_matcher: NameMatcher,
    action_matcher: NameMatcher,
}

impl RunParser {
    pub fn from_scenario(Scenario { names, world, .. }: &Scenario) -> Self {
        Self(Arc::new(RunParserData {
            names: names.clone(),
            initial_states: world.initial_states.states().collect(),
            combined_matcher: NameMatcher::new(names.states.iter().chain(&names.actions)),
            action_matcher: NameMatcher::new(&names.actions),
        }))
    }

    /// Returns the names of the states and the actions.
    pub(super) fn name_matcher(&self) -> &NameMatcher {
        &self.0.combined_matcher
    }

    pub(super) fn format_run(&self, run: &Run) -> String {
        self.0.names.format_run(run)
    }

    pub(super) fn parse_run(&self, text: &str) -> Result<Run, AnswerParseError> {
        match &self.parse_runs(text)?[..] {
            [run] => Ok(run.clone()),
            [] => Err(AnswerParseError::new("give a run, starting with a state")),
            _ => Err(AnswerParseError::new(
                "give just one run, with an action between each state and the next",
            )),
        }
    }

    /// Parses any number of runs. A state directly after a state starts a new run, and an action at
    /// the end of a run is ignored.
    pub(super) fn parse_runs(&self, text: &str) -> Result<Vec<Run>, AnswerParseError> {
        let tokens = scan_name_list(text, &self.0.combined_matcher)?;
        let run_separators: Vec<_> = [NameSeparator::Comma, NameSeparator::GroupBoundary]
            .into_iter()
            .filter(|&separator| self.is_run_separator(separator, &tokens))
            .collect();

        let mut runs: Vec<Run> = Vec::new();
        let mut pending_action = None;
        for token in &tokens {
            let state = self.resolve_state(token);
            let action = self.resolve_action(token);
            let can_continue_run = !run_separators.contains(&token.preceding_separator);
            match (runs.last_mut(), pending_action.take(), state, action) {
                (Some(run), Some(action), Some(state), _) if can_continue_run => {
                    run.transitions.push((action, state));
                }
                (Some(_), None, _, Some(action)) if can_continue_run => {
                    pending_action = Some(action);
                }
                (_, _, Some(state), _) => runs.push(Run::from_initial_state(state)),
                (None, ..) => {
                    return Err(
                        self.build_misplaced_token_error("a run begins with a state", token)
                    );
                }
                (Some(_), ..) => {
                    return Err(self
                        .build_misplaced_token_error("states and actions must take turns", token));
                }
            }
        }
        Ok(runs)
    }

    /// Returns whether `separator` delimits runs: `tokens` also uses a weaker separator, and uses
    /// `separator` only before initial states.
    fn is_run_separator(&self, separator: NameSeparator, tokens: &[NameMatch]) -> bool {
        let later_tokens = tokens.iter().skip(1);
        let has_weaker_separator = later_tokens
            .clone()
            .any(|token| token.preceding_separator < separator);
        has_weaker_separator
            && later_tokens
                .filter(|token| token.preceding_separator == separator)
                .all(|token| self.is_initial_state(token))
    }

    fn build_misplaced_token_error(
        &self,
        violated_rule: &str,
        token: &NameMatch,
    ) -> AnswerParseError {
        let name = self.get_token_name(token);
        AnswerParseError::new(format!("{violated_rule}, so {name} is out of place"))
    }

    fn get_token_name(&self, token: &NameMatch) -> &str {
        &self.0.combined_matcher.names()[token.name_index]
    }

    fn is_initial_state(&self, token: &NameMatch) -> bool {
        self.resolve_state(token)
            .is_some_and(|state| self.0.initial_states.contains(&state))
    }

    fn resolve_state(&self, token: &NameMatch) -> Option<State> {
        (token.name_index < self.0.names.states.len()).then_some(State(token.name_index))
    }

    fn resolve_action(&self, token: &NameMatch) -> Option<Action> {
        let name = self.get_token_name(token);
        self.0.action_matcher.find_exact_match(name).map(Action)
    }
}
