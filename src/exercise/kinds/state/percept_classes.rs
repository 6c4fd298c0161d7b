//! Asks about the equivalence classes of states that give the same percept.

use crate::exercise::prelude::*;
use crate::explain::common_mistakes::COUNTS_STATES_NOT_PERCEPTS;
use crate::model::{Percept, State};

const OMITS_SINGLETON_CLASSES: MistakeKind = MistakeKind::new(
    "leaves-out-lone-states",
    "leaving out states that look like no other",
);
const MERGES_CLASSES: MistakeKind = MistakeKind::new(
    "merges-groups",
    "merging states that give different percepts",
);

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PerceptClassesConfig {
    states: IntRange,
}

impl Default for PerceptClassesConfig {
    fn default() -> Self {
        Self {
            states: IntRange(5, 7),
        }
    }
}

impl QuestionKind for PerceptClassesConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "percept-classes",
        topic_id: "state",
        title: "States that look alike",
        is_core: false,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario_or_else(|config, rng| {
            let action_count = IntRange(0, 0);
            let is_partially_observable = true;
            config.world_config.generate_names_only_scenario(
                self.states,
                action_count,
                is_partially_observable,
                &config.stories,
                rng,
            )
        })?;
        Ok(Problem::generate(&scenario, context)?.build_question())
    }
}

/// All the `states` that give `percept`.
#[derive(Clone)]
struct PerceptClass {
    percept: Percept,
    states: Vec<State>,
}

impl PerceptClass {
    fn has_several_states(&self) -> bool {
        self.states.len() > 1
    }

    fn highlights(&self) -> impl Iterator<Item = HighlightId> {
        self.states
            .iter()
            .map(|&state| HighlightTarget::SeeEntry(state).to_highlight_id())
    }
}

struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    classes: Vec<PerceptClass>,
    /// The state that the second part asks about.
    chosen_state: State,
    /// The class that contains `chosen_state`.
    chosen_class: PerceptClass,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        ensure_requirement(scenario.names.states.len() <= 40, "at most 40 states")?;
        let classes = group_states_by_percept(scenario);
        let candidates = classes.iter().filter(|class| class.has_several_states());
        let chosen_class = context
            .choose_item(candidates, "two states with the same percept")?
            .clone();
        let chosen_state = *context.choose_item(&chosen_class.states, "a state")?;
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            classes,
            chosen_state,
            chosen_class,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_class_count_prompt())
            .with_part(self.build_indistinguishable_states_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Two states look the same to the agent exactly when they give the same percept.",
            )
            .with_hint("Every state is in some group, even if it is there alone.")
    }

    fn build_statement(&self) -> Document {
        let formatter = self.formatter;
        let lines = formatter.names.all_states().map(|state| {
            let percept = formatter.format_name(formatter.world.see.see(state));
            text!("see({}) = {}", formatter.format_name(state), percept)
                .with_highlight_id(HighlightTarget::SeeEntry(state).to_highlight_id())
        });
        let caption = text!("This is what the agent sees in each state:");
        Document::from(Text::join([formatter.format_story(), caption], " ")).with_lines(lines)
    }

    fn build_class_count_prompt(&self) -> AnswerPrompt {
        let state_count = self.formatter.names.states.len();
        let feedback = text!(
            "There are {} states, but those with the same percept make just one group.",
            state_count
        );
        let counts_states =
            COUNTS_STATES_NOT_PERCEPTS.into_known_wrong_answer(state_count, feedback);
        let omits_singletons = OMITS_SINGLETON_CLASSES.into_known_wrong_answer(
            self.non_singleton_classes().count(),
            "That leaves out the states that look like no other. Each of those is a group on its \
             own.",
        );
        let text =
            text!("Put states that look the same to it in one group. How many groups are there?");
        AnswerPrompt::count("groups", text, self.classes.len())
            .with_calculation(self.build_class_count())
            .with_known_wrong_answers([
                counts_states.require_distinct(),
                omits_singletons.require_distinct(),
            ])
    }

    fn build_class_count(&self) -> Calculation {
        Calculation::count(self.classes.len(), "the number of groups")
            .with_highlights(self.classes.iter().flat_map(PerceptClass::highlights))
    }

    fn build_indistinguishable_states_part(&self) -> Part {
        let state_name = self.formatter.format_name(self.chosen_state);
        let merged_states = self
            .non_singleton_classes()
            .flat_map(|class| self.class_states_except_chosen(class));
        let feedback = text!(
            "Only the states that give {} look like {}.",
            self.formatter.format_name(self.chosen_class.percept),
            &state_name
        );
        let mistake = MERGES_CLASSES.into_known_wrong_answer(
            ScenarioFormatter::build_state_set_value(merged_states),
            feedback,
        );
        let text = text!(
            "Which other states can it not tell from {}, without using memory?",
            state_name
        );
        let prompt = self
            .formatter
            .build_state_set_prompt(
                "states",
                text,
                self.class_states_except_chosen(&self.chosen_class),
            )
            .with_known_wrong_answers([mistake]);
        // An answer that also lists `chosen_state` is correct.
        let whole_class = self.chosen_class.states.iter().copied();
        Part::with_alternative_correct_answers(
            prompt,
            [ScenarioFormatter::build_state_set_value(whole_class)],
        )
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let other_names = self
            .formatter
            .format_names(self.class_states_except_chosen(&self.chosen_class));
        let conclusion = text!(
            "That is {}, one for each percept. {} shares its group with {}.",
            Text::format_count_with_noun(self.classes.len(), "group"),
            self.formatter.format_name(self.chosen_state),
            Text::join_with_conjunction(other_names, "and")
        );
        let mut steps = self
            .classes
            .iter()
            .map(|class| self.build_class_step(class))
            .collect_vec();
        let step = SolutionStep::new(conclusion).with_highlights(self.chosen_class.highlights());
        steps.push(step.with_calculation(&self.build_class_count()));
        steps
    }

    fn build_class_step(&self, class: &PerceptClass) -> SolutionStep {
        let percept = self.formatter.format_name(class.percept);
        let states = class.states.iter().copied();
        let explanation = text!(
            "The percept {} comes from {}.",
            &percept,
            Text::format_set(self.formatter.format_names(states.clone()))
        );
        let prompt = class.has_several_states().then(|| {
            let text = text!("Which states give the percept {}?", percept);
            self.formatter
                .build_state_set_prompt("states", text, states)
        });
        SolutionStep::new(explanation)
            .with_highlights(class.highlights())
            .with_prompt(prompt)
    }

    fn non_singleton_classes(&self) -> impl Iterator<Item = &PerceptClass> {
        self.classes
            .iter()
            .filter(|class| class.has_several_states())
    }

    /// Returns the states of `class`, except for `chosen_state`.
    fn class_states_except_chosen(&self, class: &PerceptClass) -> impl Iterator<Item = State> {
        class
            .states
            .iter()
            .copied()
            .filter(|&state| state != self.chosen_state)
    }
}

/// Returns the classes in the order of their first states.
fn group_states_by_percept(scenario: &Scenario) -> Vec<PerceptClass> {
    let mut classes: Vec<PerceptClass> = Vec::new();
    for state in scenario.names.all_states() {
        let percept = scenario.world.see.see(state);
        match classes.iter_mut().find(|class| class.percept == percept) {
            Some(class) => class.states.push(state),
            None => classes.push(PerceptClass {
                percept,
                states: vec![state],
            }),
        }
    }
    classes
}
