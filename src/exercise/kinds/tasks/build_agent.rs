//! Asks for a reactive agent that always succeeds, or for "none" if no agent does.

use std::sync::Arc;

use crate::exercise::prelude::*;
use crate::exercise::shared::agent_answer::{ActionTableWithRuns, ReactiveAgentAnswerFormat};
use crate::explain::common_mistakes::ACCEPTS_OPTIMISTIC_SUCCESS;
use crate::model::{always_succeeds, has_successful_run};
use crate::solver::OptimalPolicy;

const NEVER_SUCCEEDS: MistakeKind =
    MistakeKind::new("never-succeeds", "choosing actions without looking ahead");
const CLAIMS_UNSOLVABLE: MistakeKind =
    MistakeKind::new("gives-up", "saying that no agent can succeed when one can");

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BuildAgentConfig {}

impl QuestionKind for BuildAgentConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "build-agent",
        topic_id: "tasks",
        title: "Build an agent that succeeds",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements::TASK)
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        Ok(Problem::generate(&scenario, context)?.build_question())
    }
}

struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    agent_format: ReactiveAgentAnswerFormat,
    /// The agent that the solution shows, or `None` if the task is unsolvable.
    successful_agent: Option<ActionTableWithRuns>,
    failing_agents: Vec<ActionTableWithRuns>,
    policy: OptimalPolicy,
}

impl<'s> Problem<'s> {
    fn generate(
        scenario: &'s Arc<Scenario>,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let formatter = ScenarioFormatter::new(scenario);
        let world = formatter.world;
        let all_runs = context.enumerate_runs(scenario, &AllActionsPolicy)?;
        let is_solvable = formatter
            .can_guarantee_success(&formatter.evaluate_tree_for_guaranteed_success(&all_runs));
        // One problem in six has the answer "none".
        context.retry_unless(is_solvable == (context.target_index(6) > 0))?;
        context.retry_unless(has_successful_run(world, &all_runs))?;

        let agent_format =
            ReactiveAgentAnswerFormat::new(scenario, &all_runs).with_no_solution_allowed();
        let (successful_agents, failing_agents): (Vec<_>, Vec<_>) = agent_format
            .enumerate_agents()?
            .into_iter()
            .partition(|agent| always_succeeds(world, &agent.runs));
        let has_reactive_solution = !successful_agents.is_empty();
        ensure_requirement(
            has_reactive_solution == is_solvable,
            "a task that a reactive agent can do, or that no agent can",
        )?;
        context.retry_unless(failing_agents.len() >= successful_agents.len())?;
        context.retry_unless(agent_format.all_agents_need_enough_rows(&successful_agents))?;
        Ok(Self {
            formatter,
            presentation: context.config.presentation,
            agent_format,
            successful_agent: successful_agents.into_iter().next(),
            failing_agents,
            policy: context.compute_optimal_policy(scenario, Objective::CertainSuccess)?,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "The agent picks the action, but the environment picks the result. Assume that it \
                 picks the worst.",
            )
            .with_hint(
                "Start with the last choices, and cross out each action that could end badly.",
            )
    }

    fn build_statement(&self) -> Document {
        self.formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Hidden)
            .append(self.formatter.describe_task())
    }

    fn build_part(&self) -> Part {
        let text = text!(
            "Build an agent that reacts to the state alone and succeeds on every run, or type none \
             if no agent can. {}",
            self.agent_format.describe_required_rows()
        );
        let expected = match &self.successful_agent {
            Some(agent) => agent.to_answer_value(),
            None => AnswerValue::NoSolution,
        };
        let prompt = AnswerPrompt::new(
            "agent",
            text,
            self.agent_format.to_answer_format(),
            expected,
        );
        let candidate_mistakes = self
            .failing_agents
            .iter()
            .map(ActionTableWithRuns::to_answer_value)
            .chain([AnswerValue::NoSolution]);
        self.agent_format
            .clone()
            .into_part_allowing_no_solution(
                prompt,
                self.validate_no_agent_exists_answer(),
                validate_all_runs_succeed,
            )
            .with_candidate_mistakes(candidate_mistakes)
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let conclusion = match &self.successful_agent {
            Some(agent) => Document::from(text!(
                "So pick a safe action each time. One such agent is ({}), and every run of it \
                 succeeds:",
                self.format_agent(agent)
            ))
            .with_figure(build_run_tree_with_success_labels(
                self.formatter,
                &agent.runs,
            )),
            None => Document::from(
                "So there is a start with no safe action. Whatever an agent does, some run fails: \
                 the answer is none.",
            ),
        };
        let mut steps = self.formatter.build_safe_action_steps(&self.policy);
        steps.push(SolutionStep::new(conclusion));
        steps
    }

    fn validate_no_agent_exists_answer(&self) -> ValidationResult {
        let Some(agent) = &self.successful_agent else {
            return Ok(());
        };
        let explanation = text!(
            "There is such an agent. One is ({}), whose every run succeeds.",
            self.format_agent(agent)
        );
        Err(WrongAnswerFeedback::new(CLAIMS_UNSOLVABLE, explanation))
    }

    fn format_agent(&self, agent: &ActionTableWithRuns) -> Text {
        let format = self.agent_format.to_answer_format();
        format.format_value(&agent.to_answer_value())
    }
}

fn validate_all_runs_succeed(
    formatter: ScenarioFormatter,
    runs: &[FinishedRun],
) -> ValidationResult {
    let Some(failure) = runs.iter().find(|run| !run.is_successful(formatter.world)) else {
        return Ok(());
    };
    let mistake_kind = if has_successful_run(formatter.world, runs) {
        ACCEPTS_OPTIMISTIC_SUCCESS
    } else {
        NEVER_SUCCEEDS
    };
    let explanation = Document::from(text!(
        "Your agent can have the run {}, which {}. These are its runs:",
        formatter.format_run(&failure.run),
        formatter.describe_run_success_or_failure(failure)
    ))
    .with_figure(build_run_tree_with_success_labels(formatter, runs));
    Err(WrongAnswerFeedback::new(mistake_kind, explanation))
}

fn build_run_tree_with_success_labels(
    formatter: ScenarioFormatter,
    runs: &[FinishedRun],
) -> Figure {
    formatter.build_run_tree(runs, ProbabilityVisibility::Hidden, |run| {
        formatter.format_succeeds_or_fails(run)
    })
}
