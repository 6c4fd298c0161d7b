//! Asks for Ψ(r): whether one run succeeds.

use crate::exercise::prelude::*;
use crate::explain::common_mistakes::LAST_STATE_ONLY;
use crate::model::{StateVisit, World};

const REQUIRES_ALL_GOALS: MistakeKind = MistakeKind::new(
    "needs-all-goals",
    "thinking that every goal must be reached",
);
const MISREADS_TASK: MistakeKind = MistakeKind::new(
    "misreads-task",
    "mixing up the goal states and the bad ones",
);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunSucceedsConfig {}

impl QuestionKind for RunSucceedsConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "run-succeeds",
        topic_id: "tasks",
        title: "Does this run succeed",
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
    finished: FinishedRun,
    is_successful: bool,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        let formatter = ScenarioFormatter::new(scenario);
        let world = formatter.world;
        let all_runs = context.enumerate_runs(scenario, &AllActionsPolicy)?;
        let min_action_count = usize::from(context.config.world_config.steps);
        // Half of all problems must invite a more specific mistake than misreading the task.
        let (should_succeed, may_be_straightforward) = context.target_bool_pair();
        let finished = context.choose_run(&all_runs, |finished| {
            let is_successful = finished.is_successful(world);
            is_successful == should_succeed
                && finished.run.transitions.len() >= min_action_count
                && (may_be_straightforward
                    || formatter.is_last_state_successful(finished) != is_successful
                    || has_several_goals(world))
        })?;
        Ok(Self {
            formatter,
            finished: finished.clone(),
            is_successful: finished.is_successful(world),
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint("Look at every state of the run, from the first to the last.")
            .with_run(self.finished.run.elements())
    }

    fn build_statement(&self) -> Document {
        let formatter = self.formatter;
        let run = formatter.format_run(&self.finished.run);
        formatter
            .describe_task()
            .with_prefix(formatter.format_story_prefix())
            .with_paragraph(text!("One finished run is {}.", run))
    }

    fn build_part(&self) -> Part {
        let text = text!("Does the run succeed, so that Ψ = 1?");
        AnswerPrompt::yes_no("succeeds", text, self.is_successful)
            .with_yes_no_words(
                &["succeeds", "successful", "success"],
                &["fails", "unsuccessful", "failure"],
            )
            .with_known_wrong_answers([self.build_mistake()])
            .into()
    }

    fn build_mistake(&self) -> KnownWrongAnswer {
        let is_last_state_misleading =
            self.formatter.is_last_state_successful(&self.finished) != self.is_successful;
        let (kind, advice) = if is_last_state_misleading {
            (
                LAST_STATE_ONLY,
                "Every state of a run counts, not only the last.",
            )
        } else if self.is_successful && has_several_goals(self.formatter.world) {
            (REQUIRES_ALL_GOALS, "Any one state of G is enough.")
        } else {
            (MISREADS_TASK, "Check each state against the task.")
        };
        let feedback = text!("{} {}", advice, self.describe_result());
        kind.into_known_wrong_answer(!self.is_successful, feedback)
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let task = &self.formatter.world.task;
        let mut steps = Vec::new();
        if !task.goal_patterns.is_empty() {
            steps.push(self.build_membership_step("G", |visit| visit.is_goal));
        }
        if !task.bad_patterns.is_empty() {
            steps.push(self.build_membership_step("B", |visit| visit.is_bad));
        }
        steps.push(SolutionStep::new(text!(
            "{} So Ψ = {}.",
            self.describe_result(),
            usize::from(self.is_successful)
        )));
        steps
    }

    /// Builds the step that lists the states of the run that are in the set called `set_name`.
    fn build_membership_step(
        &self,
        set_name: &str,
        is_member: fn(&StateVisit) -> bool,
    ) -> SolutionStep {
        let members = std::iter::zip(self.finished.run.states(), &self.finished.visits)
            .filter(|(_, visit)| is_member(visit))
            .map(|(state, _)| state)
            .unique()
            .collect_vec();
        let content = if members.is_empty() {
            text!("None of its states is in {}.", set_name)
        } else {
            let names = self.formatter.format_names(members.iter().copied());
            text!(
                "Its states in {} are {}.",
                set_name,
                Text::format_set(names)
            )
        };
        let text = text!("Which states of the run are in {}?", set_name);
        let prompt = self
            .formatter
            .build_state_set_prompt("states", text, members);
        SolutionStep::new(content).with_prompt(prompt)
    }

    fn describe_result(&self) -> Text {
        text!(
            "This run {}.",
            self.formatter
                .describe_run_success_or_failure(&self.finished)
        )
    }
}

fn has_several_goals(world: &World) -> bool {
    world.task.goal_patterns.entries().len() > 1
}
