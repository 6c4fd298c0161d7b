//! Asks whether an environment is deterministic, and whether it is history-dependent.

use crate::exercise::prelude::*;
use crate::explain::common_mistakes::JUDGES_BY_SYNTAX;
use crate::scenario::WorldConfig;
use crate::solver::enumerate_runs;

const CONFUSES_PROPERTIES: MistakeKind = MistakeKind::new(
    "confuses-the-two",
    "confusing non-determinism with history dependence",
);
const TAKES_CHOICE_FOR_NONDETERMINISM: MistakeKind = MistakeKind::new(
    "choice-for-chance",
    "taking a choice of actions for non-determinism",
);
const OVERLOOKS_TRANSITION: MistakeKind = MistakeKind::new(
    "overlooks-a-line",
    "overlooking the line of τ that settles it",
);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct EnvironmentKindConfig {
    /// Write τ on whole runs, so that its form gives nothing away.
    spelt_out: bool,
}

impl QuestionKind for EnvironmentKindConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "environment-kind",
        topic_id: "runs",
        title: "Kinds of environment",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements::NONE)
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let (is_deterministic, is_history_dependent) = context.target_bool_pair();
        let target = EnvironmentProperties {
            is_deterministic,
            is_history_dependent,
        };
        let scenario = context
            .resolve_scenario_with(|config, rng| self.generate_scenario(target, config, rng))?;
        Ok(Problem::generate(&scenario, target, context)?.build_question())
    }
}

impl EnvironmentKindConfig {
    fn generate_scenario(
        &self,
        target: EnvironmentProperties,
        config: &ScenarioConfig,
        rng: &mut SeededRng,
    ) -> Option<Scenario> {
        let max_successor_count = if target.is_deterministic { 1 } else { 2 };
        let world_config = WorldConfig {
            successor_count: IntRange(1, max_successor_count),
            is_history_dependent: target.is_history_dependent,
            ..config.world_config.clone()
        };
        let mut scenario =
            world_config.generate_scenario(WorldRequirements::NONE, &config.stories, rng)?;
        if self.spelt_out {
            let all_runs = enumerate_runs(&scenario.world, &AllActionsPolicy).ok()?;
            scenario.world = scenario.world.to_complete_run_patterns(&all_runs);
        }
        let transition_count = scenario.world.transitions.entries().len();
        (transition_count <= world_config.max_transitions.into()).then_some(scenario)
    }
}

#[derive(Clone, Copy, PartialEq)]
struct EnvironmentProperties {
    is_deterministic: bool,
    is_history_dependent: bool,
}

/// An action that has several successors after `history`.
struct NondeterminismWitness {
    history: Run,
    action: Action,
}

/// An action whose successors differ after two `histories` that have the same last state.
struct HistoryDependenceWitness {
    histories: [Run; 2],
    action: Action,
}

struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    probabilities: ProbabilityVisibility,
    nondeterminism: Option<NondeterminismWitness>,
    history_dependence: Option<HistoryDependenceWitness>,
    max_successor_count: usize,
}

impl<'s> Problem<'s> {
    fn generate(
        scenario: &'s Scenario,
        target: EnvironmentProperties,
        context: &GenerationContext,
    ) -> GenerationResult<Self> {
        let world = &scenario.world;
        let all_runs = context.enumerate_runs(scenario, &AllActionsPolicy)?;
        let transitions = world.list_reachable_transitions(&all_runs);
        let nondeterminism = transitions
            .iter()
            .find(|(.., successors)| successors.len() > 1)
            .map(|(history, action, _)| NondeterminismWitness {
                history: history.clone(),
                action: *action,
            });
        let history_dependence =
            world
                .find_history_dependence_example(&all_runs)
                .map(|(first, second, action)| HistoryDependenceWitness {
                    histories: [first, second],
                    action,
                });
        ensure_requirement(
            nondeterminism.is_some() || world.initial_states.len() == 1,
            "one start, or an action with two outcomes",
        )?;

        let properties = EnvironmentProperties {
            is_deterministic: nondeterminism.is_none(),
            is_history_dependent: history_dependence.is_some(),
        };
        let repeats_state_and_action = !transitions
            .iter()
            .map(|(history, action, _)| (history.last_state(), action))
            .all_unique();
        context.retry_unless(properties == target && repeats_state_and_action)?;

        // In a world file, the history can change the probabilities and not the set of successors.
        let shows_probabilities = properties.is_history_dependent
            && context.config.world_file.is_some()
            && all_runs
                .iter()
                .filter_map(FinishedRun::probability)
                .any(|probability| !probability.is_integer());
        let successor_counts = transitions.iter().map(|(.., successors)| successors.len());
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            presentation: context.config.presentation,
            probabilities: ProbabilityVisibility::shown_if(shows_probabilities),
            nondeterminism,
            history_dependence,
            max_successor_count: successor_counts.max().unwrap_or(0),
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_determinism_prompt())
            .with_part(self.build_history_dependence_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "For the first, look at one line at a time. For the second, compare two lines.",
            )
            .with_hint(
                "Deterministic: no action has two possible results. History-dependent: the same \
                 state and action give different results after different runs.",
            )
    }

    fn build_statement(&self) -> Document {
        self.formatter
            .describe_environment(self.presentation, self.probabilities)
    }

    fn build_determinism_prompt(&self) -> AnswerPrompt {
        let mistake_kind = match (&self.nondeterminism, &self.history_dependence) {
            (None, Some(_)) => CONFUSES_PROPERTIES,
            (None, None) => TAKES_CHOICE_FOR_NONDETERMINISM,
            (Some(_), _) => OVERLOOKS_TRANSITION,
        };
        let feedback = text!(
            "Deterministic is only about how many results one action has after one run. {}",
            self.explain_determinism()
        );
        let is_deterministic = self.nondeterminism.is_none();
        let text = text!("Is this environment deterministic?");
        AnswerPrompt::yes_no("deterministic", text, is_deterministic)
            .with_yes_no_words(&["deterministic"], &["nondeterministic", "stochastic"])
            .with_known_wrong_answers([
                mistake_kind.into_known_wrong_answer(!is_deterministic, feedback)
            ])
    }

    fn build_history_dependence_prompt(&self) -> AnswerPrompt {
        let mistake_kind = match (&self.nondeterminism, &self.history_dependence) {
            (Some(_), None) => CONFUSES_PROPERTIES,
            (None, None) => JUDGES_BY_SYNTAX,
            (_, Some(_)) => OVERLOOKS_TRANSITION,
        };
        let feedback = text!(
            "History-dependent is about whether the way into a state changes the results. {}",
            self.explain_history_dependence()
        );
        let is_history_dependent = self.history_dependence.is_some();
        let text = text!("Is it history-dependent?");
        AnswerPrompt::yes_no("history-dependent", text, is_history_dependent)
            .with_yes_no_words(
                &["history-dependent", "depends on history"],
                &["history-independent", "Markovian"],
            )
            .with_known_wrong_answers([
                mistake_kind.into_known_wrong_answer(!is_history_dependent, feedback)
            ])
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let count_prompt = AnswerPrompt::count(
            "results",
            text!("Of the lines that a run can use, what is the most results that one has?"),
            self.max_successor_count,
        );
        let count_step = SolutionStep::new(text!(
            "Of the lines that a run can use, the most results that one has is {}.",
            self.max_successor_count
        ))
        .with_prompt(count_prompt);

        let mut determinism_step = SolutionStep::new(self.explain_determinism());
        if let Some(NondeterminismWitness { history, action }) = &self.nondeterminism {
            let highlights = self.formatter.action_highlights(None, history, *action);
            determinism_step = determinism_step.with_highlights(highlights);
        }

        let mut history_step = SolutionStep::new(self.explain_history_dependence());
        if let Some(HistoryDependenceWitness { histories, action }) = &self.history_dependence {
            let highlights = histories
                .iter()
                .flat_map(|history| self.formatter.action_highlights(None, history, *action));
            history_step = history_step.with_highlights(highlights);
        }
        vec![count_step, determinism_step, history_step]
    }

    fn explain_determinism(&self) -> Text {
        match &self.nondeterminism {
            Some(NondeterminismWitness { history, action }) => text!(
                "{} has more than one state, so it is not deterministic.",
                self.format_tau_equation(history, *action)
            ),
            None => text!(
                "No action that a run can take has more than one possible result, so it is \
                 deterministic."
            ),
        }
    }

    fn explain_history_dependence(&self) -> Text {
        match &self.history_dependence {
            Some(HistoryDependenceWitness { histories, action }) => text!(
                "{}, but {}. The state and the action are the same, so it is history-dependent.",
                self.format_tau_equation(&histories[0], *action),
                self.format_tau_equation(&histories[1], *action)
            ),
            None => text!(
                "The same state and action always give the same set, whatever came before. So it \
                 is not history-dependent."
            ),
        }
    }

    fn format_tau_equation(&self, history: &Run, action: Action) -> Text {
        let formatter = self.formatter;
        let successors = formatter
            .world
            .tau(history, action)
            .map_or_default(|(_, successors)| {
                formatter.format_successors(successors, self.probabilities)
            });
        text!(
            "τ({}) = {}",
            formatter.format_run_and_action(history, action),
            Text::format_set(successors)
        )
    }
}
