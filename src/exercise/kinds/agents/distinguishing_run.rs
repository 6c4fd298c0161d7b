//! Asks for a finished run that one agent has and another does not.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::agent_pair::{AgentPair, AgentRuns, DistinguishingRun};
use crate::exercise::prelude::*;
use crate::exercise::shared::run_answer::{
    build_part_asking_for_finished_run, explain_divergence_from_agent,
};
use crate::model::collect_run_set;

const RUN_OF_BOTH_AGENTS: MistakeKind =
    MistakeKind::new("shared-run", "giving a run that both agents have");
const RUN_OF_NEITHER_AGENT: MistakeKind =
    MistakeKind::new("neither-agent", "giving a run that neither agent has");

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TellingRunConfig {}

impl QuestionKind for TellingRunConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "telling-run",
        topic_id: "agents",
        title: "Tell two agents apart",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements {
            min_agent_count: 2,
            ..WorldRequirements::NONE
        })
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        Ok(Problem::generate(&scenario, context)?.build_question())
    }
}

struct Problem<'s> {
    scenario: &'s Arc<Scenario>,
    pair: AgentPair<'s>,
    solution: DistinguishingRun,
    /// The runs that at least one of the two agents has.
    pair_runs: Vec<Run>,
    /// The runs of every possible agent.
    all_runs: BTreeSet<Run>,
}

impl<'s> Problem<'s> {
    fn generate(
        scenario: &'s Arc<Scenario>,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let pair = AgentPair::choose(scenario, context)?;
        let solution = pair
            .find_distinguishing_run()
            .ok_or(GenerationError::UnmetRequirement(
                "two agents that are not equivalent",
            ))?;
        let [first_runs, second_runs] = pair
            .agents
            .each_ref()
            .map(|agent| collect_run_set(&agent.runs));
        // Without a shared run, any run of either agent would be a correct answer.
        context.retry_unless(!first_runs.is_disjoint(&second_runs))?;
        Ok(Self {
            scenario,
            pair,
            solution,
            pair_runs: first_runs.union(&second_runs).cloned().collect(),
            all_runs: collect_run_set(&context.enumerate_runs(scenario, &AllActionsPolicy)?),
        })
    }

    fn build_question(&self) -> Question {
        Question::new(
            self.pair
                .describe_environment_and_agents(ProbabilityVisibility::Hidden),
            self.build_part(),
        )
        .with_steps(self.build_solution_steps())
        .with_hint("Find a place that both agents can get to, and where they choose differently.")
        .with_hint(
            "Write the run up to that place, take one agent's action there, and follow that \
                 agent to the end.",
        )
    }

    fn build_part(&self) -> Part {
        let agents = self.pair.agents.each_ref();
        let text = text!(
            "Show that {} are not equivalent: give a finished run that one has and the other does \
             not.",
            Text::join_with_conjunction(agents.map(AgentRuns::format_name), "and")
        );
        let validator = DistinguishingRunValidator {
            agents: agents.map(|owner| owner.agent.clone()),
            runs: agents.map(|owner| owner.runs.clone()),
        };
        build_part_asking_for_finished_run(
            self.scenario,
            text,
            &self.solution.run,
            self.pair_runs.clone(),
            self.all_runs.iter().cloned(),
            move |formatter, run| validator.validate(formatter, run),
        )
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let conclusion = text!(
            "Any run in just one of those trees will do. {}",
            &self.solution.explanation
        );
        let highlights = self.pair.formatter.run_highlights(&self.solution.run);
        let mut steps = self.pair.build_run_listing_steps();
        steps.push(SolutionStep::new(conclusion).with_highlights(highlights));
        steps
    }
}

struct DistinguishingRunValidator {
    agents: [NamedAgent; 2],
    /// The finished runs of each of `agents`.
    runs: [Vec<FinishedRun>; 2],
}

impl DistinguishingRunValidator {
    /// Accepts `run` if exactly one of the agents has it.
    fn validate(&self, formatter: ScenarioFormatter, run: &Run) -> ValidationResult {
        let agent_has_run = self
            .runs
            .each_ref()
            .map(|runs| runs.iter().any(|finished| finished.run == *run));
        match agent_has_run {
            [true, false] | [false, true] => Ok(()),
            [true, true] => {
                let feedback = text!(
                    "Both agents have the run {}: they agree at every choice on it.",
                    formatter.format_run(run)
                );
                Err(WrongAnswerFeedback::new(RUN_OF_BOTH_AGENTS, feedback))
            }
            [false, false] => {
                let reasons =
                    std::iter::zip(&self.agents, &self.runs).filter_map(|(agent, runs)| {
                        explain_divergence_from_agent(formatter, agent, runs, run)
                    });
                let feedback = text!("Neither agent has that run. {}", Text::join(reasons, " "));
                Err(WrongAnswerFeedback::new(RUN_OF_NEITHER_AGENT, feedback))
            }
        }
    }
}
