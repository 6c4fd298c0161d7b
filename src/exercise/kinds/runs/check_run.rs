//! Asks whether a run is possible, and whether it ends in a state or in an action.

use crate::exercise::prelude::*;
use crate::exercise::shared::run_answer::explain_impossible_run;
use crate::model::{RunElement, State, World};

const SKIPS_TRANSITION_CHECK: MistakeKind =
    MistakeKind::new("skips-a-check", "not checking every step of a run");
const REJECTS_POSSIBLE_RUN: MistakeKind = MistakeKind::new(
    "rejects-a-possible-run",
    "rejecting a run whose every step is allowed",
);
const CONFUSES_ENDINGS: MistakeKind = MistakeKind::new(
    "mixes-up-endings",
    "mixing up runs that end in a state and in an action",
);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckRunConfig {}

impl QuestionKind for CheckRunConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "check-run",
        topic_id: "runs",
        title: "Checking a run",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements::NONE)
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        Ok(Problem::generate(&scenario, context)?.build_question())
    }
}

struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    run: Run,
    /// The action that follows the last state of `run`, if the question's run is in R^Ac.
    trailing_action: Option<Action>,
    /// Why `run` is impossible, or `None` if it is possible.
    violation: Option<Text>,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        let formatter = ScenarioFormatter::new(scenario);
        let (should_be_impossible, should_end_in_action) = context.target_bool_pair();
        let mut trailing_action = None;
        let run = if let Some(run) = &context.config.run {
            run.clone()
        } else {
            let generator = RunGenerator {
                scenario,
                history_independent_world: scenario.world.to_history_independent(),
                should_be_impossible,
            };
            let action_count = usize::from(context.config.world_config.steps);
            let transition_count = action_count.saturating_sub(should_end_in_action.into());
            let run = generator.generate_run(transition_count.max(1), context)?;
            if should_end_in_action {
                trailing_action = Some(generator.choose_trailing_action(&run, context)?);
            }
            run
        };
        let violation = explain_impossible_run(formatter, &run);
        context.retry_unless(violation.is_some() == should_be_impossible)?;
        Ok(Self {
            formatter,
            presentation: context.config.presentation,
            run,
            trailing_action,
            violation,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_possibility_prompt())
            .with_part(self.build_last_element_kind_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Check each step in turn: can that action, after the run so far, lead to that \
                 state?",
            )
            .with_hint("A run begins with a state, and then actions and states take turns.")
            .with_run(self.run_elements())
    }

    fn build_statement(&self) -> Document {
        let run = Text::identifier(self.formatter.names.format_terms(self.run_elements()));
        self.formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Hidden)
            .with_paragraph(text!("Someone writes down: {}", run))
    }

    fn build_possibility_prompt(&self) -> AnswerPrompt {
        let mistake = match &self.violation {
            Some(violation) => SKIPS_TRANSITION_CHECK.into_known_wrong_answer(
                true,
                text!("Every step must be allowed, and one is not. {}", violation),
            ),
            None => REJECTS_POSSIBLE_RUN.into_known_wrong_answer(
                false,
                "Each state in it is one that its action can lead to, so it can happen, finished \
                 or not.",
            ),
        };
        let text = text!("Can this happen? It does not have to be a finished run.");
        AnswerPrompt::yes_no("possible", text, self.violation.is_none())
            .with_yes_no_words(&["possible", "happen"], &["impossible"])
            .with_known_wrong_answers([mistake])
    }

    fn build_last_element_kind_prompt(&self) -> AnswerPrompt {
        let options = vec!["state".into(), "action".into()];
        let correct_index = usize::from(self.trailing_action.is_some());
        let feedback = text!(
            "Look at its last name: {} is {}.",
            self.format_last_element(),
            self.describe_last_element_kind()
        );
        let mistake = CONFUSES_ENDINGS
            .into_known_wrong_answer(AnswerValue::Choice(1 - correct_index), feedback);
        let text = text!("Does it end in a state or in an action?");
        AnswerPrompt::choice("ends in", text, options, correct_index)
            .with_known_wrong_answers([mistake])
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        // The checks stop at the first transition that the environment does not allow.
        let check_count = self.formatter.world.valid_prefix_len(&self.run);
        let mut steps = std::iter::zip(
            self.run.iter_prefix_action_pairs(),
            self.run.states().skip(1),
        )
        .take(check_count)
        .map(|((history, action), state)| self.build_transition_step(&history, action, state))
        .collect_vec();
        let verdict = if self.violation.is_some() {
            "One bad step is enough, so it cannot happen."
        } else {
            "Every step is allowed, so it can happen."
        };
        steps.push(SolutionStep::new(text!(
            "{} Its last name, {}, is {}.",
            verdict,
            self.format_last_element(),
            self.describe_last_element_kind()
        )));
        steps
    }

    fn build_transition_step(&self, history: &Run, action: Action, state: State) -> SolutionStep {
        let formatter = self.formatter;
        let violation = explain_impossible_run(formatter, &history.with_step(action, state));
        let source = formatter.format_run_and_action(history, action);
        let target = formatter.format_name(state);
        let prompt = AnswerPrompt::yes_no(
            "allowed",
            text!("Can {} lead to {}?", &source, &target),
            violation.is_none(),
        )
        .with_yes_no_words(&["allowed", "possible"], &["impossible"]);
        let explanation = violation.unwrap_or_else(|| {
            text!(
                "{} can lead to {}, so that step is allowed.",
                source,
                target
            )
        });
        SolutionStep::new(explanation)
            .with_highlights(formatter.action_highlights(None, history, action))
            .with_prompt(prompt)
    }

    fn run_elements(&self) -> impl Iterator<Item = RunElement> {
        self.run
            .elements()
            .chain(self.trailing_action.map(Into::into))
    }

    fn format_last_element(&self) -> Text {
        match self.trailing_action {
            Some(action) => self.formatter.format_name(action),
            None => self.formatter.format_name(self.run.last_state()),
        }
    }

    fn describe_last_element_kind(&self) -> &'static str {
        match self.trailing_action {
            Some(_) => "an action, as the runs in R^Ac do",
            None => "a state, as the runs in R^E do",
        }
    }
}

/// Generates a run that is possible, or that has one transition which τ does not allow.
struct RunGenerator<'s> {
    scenario: &'s Scenario,
    /// Supplies transitions after an invalid one, where the real τ can be undefined.
    history_independent_world: World,
    should_be_impossible: bool,
}

impl RunGenerator<'_> {
    fn generate_run(
        &self,
        transition_count: usize,
        context: &mut GenerationContext,
    ) -> GenerationResult<Run> {
        let initial_states = self.scenario.world.initial_states.states();
        let mut run = Run::from_initial_state(context.choose_item(initial_states, "a start")?);
        // The greater of two random indexes tends to put the invalid transition late in the run.
        let invalid_index = usize::max(
            context.rng.random_index(transition_count),
            context.rng.random_index(transition_count),
        );
        let allows_loops = context.config.world_config.loops;
        for index in 0..transition_count {
            let action =
                context.choose_item(self.list_actions_with_successors(&run), "longer runs")?;
            let successors = self.list_successors(&run, action);
            let should_be_valid = !self.should_be_impossible || index != invalid_index;
            let candidates = self
                .scenario
                .names
                .all_states()
                .filter(|&state| allows_loops || state != run.initial_state)
                .filter(|state| successors.contains(state) == should_be_valid);
            let state = context.choose_item(candidates, "more states")?;
            run = run.with_step(action, state);
        }
        Ok(run)
    }

    fn choose_trailing_action(
        &self,
        run: &Run,
        context: &mut GenerationContext,
    ) -> GenerationResult<Action> {
        let mut actions = self.list_actions_with_successors(run);
        if !self.should_be_impossible {
            let available_actions = self.scenario.world.available_actions(run);
            actions.retain(|action| available_actions.contains(action));
        }
        context.choose_item(actions, "longer runs")
    }

    /// Returns the actions that have at least one successor in the last state of `run`.
    fn list_actions_with_successors(&self, run: &Run) -> Vec<Action> {
        let world = &self.history_independent_world;
        let mut actions = world.available_actions(run);
        actions.retain(|&action| {
            world
                .tau(run, action)
                .is_some_and(|(_, successors)| !successors.is_empty())
        });
        actions
    }

    fn list_successors(&self, run: &Run, action: Action) -> Vec<State> {
        self.scenario
            .world
            .tau(run, action)
            .or_else(|| self.history_independent_world.tau(run, action))
            .map_or_default(|(_, successors)| successors.states().collect())
    }
}
