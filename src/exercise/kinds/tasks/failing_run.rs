//! Asks for a run on which a given agent fails.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::exercise::prelude::*;
use crate::exercise::shared::run_answer::{
    build_part_asking_for_finished_run, explain_divergence_from_agent,
};
use crate::model::collect_run_set;

const GIVES_SUCCESSFUL_RUN: MistakeKind =
    MistakeKind::new("run-succeeds", "offering a run that succeeds as a failure");
const GIVES_OTHER_AGENTS_RUN: MistakeKind =
    MistakeKind::new("not-its-run", "giving a run that the agent cannot have");

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FailingRunConfig {}

impl QuestionKind for FailingRunConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "failing-run",
        topic_id: "tasks",
        title: "Find a run that fails",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements {
            min_agent_count: 1,
            ..WorldRequirements::TASK
        })
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        Ok(Problem::generate(&scenario, context)?.build_question())
    }
}

struct Problem<'s> {
    scenario: &'s Arc<Scenario>,
    formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    agent: &'s NamedAgent,
    agent_runs: Vec<FinishedRun>,
    /// Never empty. The first is the expected answer.
    failing_runs: Vec<Run>,
    /// The runs of every agent.
    all_runs: BTreeSet<Run>,
}

impl<'s> Problem<'s> {
    fn generate(
        scenario: &'s Arc<Scenario>,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let (agent, agent_runs) = context.choose_agent_with_runs(scenario)?;
        let failing_runs = agent_runs
            .iter()
            .filter(|finished| !finished.is_successful(&scenario.world))
            .map(|finished| finished.run.clone())
            .collect_vec();
        ensure_requirement(!failing_runs.is_empty(), "an agent that can fail")?;
        context.retry_unless(2 * failing_runs.len() <= agent_runs.len())?;
        Ok(Self {
            scenario,
            formatter: ScenarioFormatter::new(scenario),
            presentation: context.config.presentation,
            agent,
            agent_runs,
            failing_runs,
            all_runs: collect_run_set(&context.enumerate_runs(scenario, &AllActionsPolicy)?),
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Play the environment. The agent's actions are fixed, but you choose each result.",
            )
            .with_agent(self.agent)
    }

    fn build_statement(&self) -> Document {
        self.formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Hidden)
            .append(self.formatter.describe_agent(self.agent, &self.agent_runs))
            .append(self.formatter.describe_task())
    }

    fn build_part(&self) -> Part {
        let text = text!(
            "Show that {} does not always succeed: give one of its finished runs that fails.",
            Text::identifier(&self.agent.name)
        );
        let agent = self.agent.clone();
        let agent_runs = self.agent_runs.clone();
        build_part_asking_for_finished_run(
            self.scenario,
            text,
            &self.failing_runs[0],
            collect_run_set(&self.agent_runs).into_iter().collect(),
            self.all_runs.iter().cloned(),
            move |formatter, run| validate_failing_run_answer(formatter, &agent, &agent_runs, run),
        )
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let formatter = self.formatter;
        let mut steps = Vec::new();
        steps.extend(formatter.build_runs_step(
            WorldPresentation::Table,
            self.agent,
            &self.agent_runs,
            ProbabilityVisibility::Hidden,
        ));
        steps.extend(formatter.build_success_steps(&self.agent_runs));
        let failing_runs = self
            .failing_runs
            .iter()
            .map(|run| formatter.format_run(run));
        let conclusion = text!(
            "One failing run is enough, so {} shows it.",
            Text::join_with_conjunction(failing_runs, "or")
        );
        let highlights = formatter.run_highlights(&self.failing_runs[0]);
        steps.push(SolutionStep::new(conclusion).with_highlights(highlights));
        steps
    }
}

fn validate_failing_run_answer(
    formatter: ScenarioFormatter,
    agent: &NamedAgent,
    agent_runs: &[FinishedRun],
    run: &Run,
) -> ValidationResult {
    let Some(finished) = agent_runs.iter().find(|finished| finished.run == *run) else {
        let explanation = text!(
            "That is not one of this agent's runs. {}",
            explain_divergence_from_agent(formatter, agent, agent_runs, run)
        );
        return Err(WrongAnswerFeedback::new(
            GIVES_OTHER_AGENTS_RUN,
            explanation,
        ));
    };
    if finished.is_successful(formatter.world) {
        let explanation = text!(
            "That run {}.",
            formatter.describe_run_success_or_failure(finished)
        );
        return Err(WrongAnswerFeedback::new(GIVES_SUCCESSFUL_RUN, explanation));
    }
    Ok(())
}
