//! Asks about |Ac|^|E|, the number of purely reactive agents, in one of three forms.

mod inverse;
mod restricted;
mod unrestricted;

use self::restricted::RequiredForbiddenMix;
use crate::exercise::prelude::*;
use crate::model::count_functions_between_sets;

const SWAPS_BASE_AND_EXPONENT: MistakeKind =
    MistakeKind::new("swapped-power", "swapping the base and the power");

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Twist {
    #[default]
    None,
    /// Some states have their action fixed.
    Fixed,
    /// Some states have an action barred.
    Barred,
    Both,
    Percepts,
    /// From the number of agents to the number of states.
    Backwards,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CountReactiveConfig {
    twist: Twist,
    states: IntRange,
    actions: IntRange,
}

impl Default for CountReactiveConfig {
    fn default() -> Self {
        Self {
            twist: Twist::None,
            states: IntRange(2, 5),
            actions: IntRange(2, 3),
        }
    }
}

impl QuestionKind for CountReactiveConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "count-reactive",
        topic_id: "agents",
        title: "Counting reactive agents",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let is_partially_observable = self.twist == Twist::Percepts;
        let scenario = context.resolve_scenario_or_else(|config, rng| {
            config.world_config.generate_names_only_scenario(
                self.states,
                self.actions,
                is_partially_observable,
                &config.stories,
                rng,
            )
        })?;
        let names = &scenario.names;
        ensure_requirement(
            (1..=200).contains(&names.states.len()) && (2..=200).contains(&names.actions.len()),
            "from 1 to 200 states and from 2 to 200 actions",
        )?;
        let mut generate_restricted_question =
            |mix| Ok(restricted::Problem::generate(&scenario, mix, context)?.build_question());
        match self.twist {
            Twist::None => Ok(unrestricted::Problem::from_states(&scenario).build_question()),
            Twist::Percepts => {
                Ok(unrestricted::Problem::from_percepts(&scenario)?.build_question())
            }
            Twist::Fixed => generate_restricted_question(RequiredForbiddenMix::AllRequired),
            Twist::Barred => generate_restricted_question(RequiredForbiddenMix::AllForbidden),
            Twist::Both => generate_restricted_question(RequiredForbiddenMix::FirstRequired),
            Twist::Backwards => Ok(inverse::Problem::new(&scenario).build_question()),
        }
    }
}

const REACTIVE_AGENT_DEFINITION: &str = "A purely reactive agent is a function that gives one \
    action for each state. Count the functions, whether or not a state can be reached.";

fn describe_states_and_actions(formatter: ScenarioFormatter) -> Document {
    let states = formatter.format_names(formatter.names.all_states());
    let actions = formatter.format_names(formatter.names.all_actions());
    let caption = text!("The states and the actions are:");
    Document::from(Text::join([formatter.format_story(), caption], " ")).with_lines([
        text!("E = {}", Text::format_set(states)),
        text!("Ac = {}", Text::format_set(actions)),
    ])
}

const AGENT_COUNT_LABEL: &str = "the number of agents";

fn build_action_count(action_count: usize) -> Calculation {
    Calculation::count(action_count, "the number of actions")
}

fn build_state_count(state_count: usize) -> Calculation {
    Calculation::count(state_count, "the number of states")
}

fn compute_power(base: usize, exponent: usize) -> Number {
    integer(count_functions_between_sets(exponent, base))
}
