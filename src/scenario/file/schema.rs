//! The keys of each table of a world file.

use crate::model::Scoring;
use crate::source::{EitherSchema, KeySpec, NumberOrString, OneOrMany, StringMap};

pub(super) const WORLD_KEYS: &[KeySpec] = &[
    KeySpec::new::<NumberOrString>("story", "Words that set the scene."),
    KeySpec::new::<OneOrMany<NumberOrString>>(
        "states",
        "The states. With this list, no others are allowed.",
    ),
    KeySpec::new::<OneOrMany<NumberOrString>>(
        "actions",
        "The actions. With this list, no others are allowed.",
    ),
    KeySpec::new::<SuccessorsSchema>("start", "The first state, or the chance of each."),
    KeySpec::new::<NumberOrString>("horizon", "The most actions in a run."),
    KeySpec::new::<Scoring>(
        "scoring",
        "How the scores of a run's states make its utility.",
    ),
    KeySpec::new::<TransitionKeyMode>("keys", "Makes every key of transitions a whole run."),
    KeySpec::new::<StringMap<SuccessorsSchema>>(
        "transitions",
        "τ: after a run that ends in an action, the states that may follow.",
    ),
    KeySpec::new::<StringMap<NumberOrString>>(
        "probabilities",
        "The chance of each whole finished run, where τ gives only lists.",
    ),
    KeySpec::new::<StringMap<NumberOrString>>("utility", "The score of a run that ends this way."),
    KeySpec::new::<StringMap<NumberOrString>>("costs", "What an action costs."),
    KeySpec::new::<StringMap<NumberOrString>>(
        "see",
        "The percept for each state that is not seen as itself.",
    ),
    KeySpec::new::<StringMap<StringMap<NumberOrString>>>(
        "agents",
        "For each agent, its action after a run that ends this way.",
    ),
    KeySpec::with_schema("machines", "State-based agents.", |generator| {
        KeySpec::build_map_schema(KeySpec::build_table_schema(
            &[STATE_BASED_AGENT_KEYS],
            &["start", "action"],
            generator,
        ))
    }),
    KeySpec::with_schema("task", "What counts as success.", |generator| {
        KeySpec::build_table_schema(&[TASK_KEYS], &[], generator)
    }),
    KeySpec::new::<OneOrMany<NumberOrString>>(
        "percepts",
        "Percepts to trace through each machine.",
    ),
];
pub(super) const STATE_BASED_AGENT_KEYS: &[KeySpec] = &[
    KeySpec::new::<NumberOrString>(
        "start",
        "The first memory. A machine that starts at a number counts.",
    ),
    KeySpec::new::<StringMap<NumberOrString>>("see", "Its own percept for each state."),
    KeySpec::new::<StringMap<NumberOrString>>(
        "next",
        "The new memory for \"memory percept\", or for a percept alone.",
    ),
    KeySpec::new::<StringMap<NumberOrString>>("action", "The action for each memory."),
];
pub(super) const TASK_KEYS: &[KeySpec] = &[
    KeySpec::new::<OneOrMany<NumberOrString>>("reach", "The goal states: any one will do."),
    KeySpec::new::<OneOrMany<NumberOrString>>("avoid", "The bad states."),
];

/// A list of possible states, or a table with the probability of each.
type SuccessorsSchema = EitherSchema<OneOrMany<NumberOrString>, StringMap<NumberOrString>>;

#[derive(PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Keys")]
pub(super) enum TransitionKeyMode {
    WholeRun,
}
