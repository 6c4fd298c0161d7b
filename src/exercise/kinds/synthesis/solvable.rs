//! Asks whether a sound and complete synthesis algorithm returns an agent for a given task.

use crate::exercise::prelude::*;
use crate::explain::common_mistakes::ACCEPTS_OPTIMISTIC_SUCCESS;
use crate::solver::OptimalPolicy;

const REQUIRES_EVERY_AGENT: MistakeKind = MistakeKind::new(
    "needs-every-agent",
    "giving up on a task because some agents fail it",
);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SolvableConfig {}

impl QuestionKind for SolvableConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "solvable",
        topic_id: "synthesis",
        title: "An agent, or none",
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
    is_solvable: bool,
    /// A run that suggests the wrong answer: it fails if `is_solvable`, and otherwise succeeds.
    misleading_run: Option<Run>,
    policy: OptimalPolicy,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        let formatter = ScenarioFormatter::new(scenario);
        let all_runs = context.enumerate_runs(scenario, &AllActionsPolicy)?;
        let is_solvable = formatter
            .can_guarantee_success(&formatter.evaluate_tree_for_guaranteed_success(&all_runs));
        context.retry_unless(is_solvable == (context.target_index(2) == 0))?;
        let success = all_runs
            .iter()
            .find(|run| run.is_successful(formatter.world));
        let failure = all_runs
            .iter()
            .find(|run| !run.is_successful(formatter.world));
        context.retry_unless(success.is_some() && failure.is_some())?;
        let misleading_run = if is_solvable { failure } else { success };
        Ok(Self {
            formatter,
            presentation: context.config.presentation,
            is_solvable,
            misleading_run: misleading_run.map(|finished| finished.run.clone()),
            policy: context.compute_optimal_policy(scenario, Objective::CertainSuccess)?,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Such an algorithm returns an agent exactly when some agent is sure to succeed.",
            )
            .with_hint(
                "Assume that the environment does its worst. Can the agent still force success?",
            )
    }

    fn build_statement(&self) -> Document {
        let task = self.formatter.format_task()
            + " An agent counts as succeeding only if all of its runs do.";
        self.formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Hidden)
            .with_paragraph(task)
    }

    fn build_part(&self) -> Part {
        let text = text!(
            "A sound and complete synthesis algorithm is given this task. Does it return an agent, \
             and not ⊥?"
        );
        AnswerPrompt::yes_no("returns one", text, self.is_solvable)
            .with_yes_no_words(
                &["returns an agent", "returns one", "solvable"],
                &["⊥", "bottom", "unsolvable"],
            )
            .with_known_wrong_answers([self.build_mistake()])
            .into()
    }

    fn build_mistake(&self) -> Option<KnownWrongAnswer> {
        let run = self.formatter.format_run(self.misleading_run.as_ref()?);
        if self.is_solvable {
            let feedback = text!(
                "Some runs fail, such as {}, but an agent can steer clear of them. One good agent \
                 is enough.",
                run
            );
            Some(REQUIRES_EVERY_AGENT.into_known_wrong_answer(false, feedback))
        } else {
            let feedback = text!(
                "With luck there is the run {}, but no agent can make sure of success.",
                run
            );
            Some(ACCEPTS_OPTIMISTIC_SUCCESS.into_known_wrong_answer(true, feedback))
        }
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let conclusion = if self.is_solvable {
            "So an agent that always picks a safe action succeeds, and a complete algorithm must \
             return an agent. Yes."
        } else {
            "So every agent has a run that fails, and a sound algorithm must return ⊥. No."
        };
        let mut steps = self.formatter.build_safe_action_steps(&self.policy);
        steps.push(SolutionStep::new(conclusion));
        steps
    }
}
