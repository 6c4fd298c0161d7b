//! Two agents in one environment, for the kinds that compare their runs.

use crate::exercise::prelude::*;
use crate::exercise::shared::run_answer::explain_divergence_from_agent;

pub(super) struct AgentRuns<'s> {
    pub agent: &'s NamedAgent,
    pub runs: Vec<FinishedRun>,
}

impl AgentRuns<'_> {
    pub fn find_run(&self, run: &Run) -> Option<&FinishedRun> {
        self.runs.iter().find(|finished| finished.run == *run)
    }

    pub fn format_name(&self) -> Text {
        Text::identifier(&self.agent.name)
    }
}

/// A finished run that exactly one agent of a pair has.
pub(super) struct DistinguishingRun {
    pub run: Run,
    pub explanation: Text,
}

pub(super) struct AgentPair<'s> {
    pub formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    pub agents: [AgentRuns<'s>; 2],
}

impl<'s> AgentPair<'s> {
    pub fn choose(
        scenario: &'s Scenario,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let agents = context.choose_agent_pair_with_runs(scenario)?;
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            presentation: context.config.presentation,
            agents: agents.map(|(agent, runs)| AgentRuns { agent, runs }),
        })
    }

    /// Describes the environment, and then each agent.
    pub fn describe_environment_and_agents(
        &self,
        probabilities: ProbabilityVisibility,
    ) -> Document {
        let mut document = self
            .formatter
            .describe_environment(self.presentation, probabilities);
        for AgentRuns { agent, runs } in &self.agents {
            document = document.append(self.formatter.describe_agent(agent, runs));
        }
        document
    }

    pub fn build_run_listing_steps(&self) -> Vec<SolutionStep> {
        self.agents
            .iter()
            .filter_map(|AgentRuns { agent, runs }| {
                self.formatter.build_runs_step(
                    WorldPresentation::Table,
                    agent,
                    runs,
                    ProbabilityVisibility::Hidden,
                )
            })
            .collect()
    }

    /// Returns `None` if the agents are behaviourally equivalent.
    pub fn find_distinguishing_run(&self) -> Option<DistinguishingRun> {
        let [first, second] = &self.agents;
        self.find_exclusive_run(first, second)
            .or_else(|| self.find_exclusive_run(second, first))
    }

    /// Finds a run that `owner` has and `other` does not.
    fn find_exclusive_run(
        &self,
        owner: &AgentRuns,
        other: &AgentRuns,
    ) -> Option<DistinguishingRun> {
        let mut runs = owner.runs.iter().map(|finished| &finished.run);
        let run = runs.find(|run| other.find_run(run).is_none())?;
        let explanation = text!(
            "{owner} has the run {run}, and {other} does not. {reason}",
            owner = owner.format_name(),
            run = self.formatter.format_run(run),
            other = other.format_name(),
            reason = explain_divergence_from_agent(self.formatter, other.agent, &other.runs, run),
        );
        Some(DistinguishingRun {
            run: run.clone(),
            explanation,
        })
    }
}
