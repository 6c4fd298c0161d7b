//! A story lists every plausible transition in one setting. A generated world is a subset of them.

use indexmap::IndexMap;

use crate::rng::{IntRange, SeededRng};

#[derive(Clone, Debug, Default)]
pub struct StoryLibrary {
    pub worlds: IndexMap<String, Story>,
    pub counters: IndexMap<String, CounterStory>,
}

#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Story {
    #[serde(rename = "words")]
    pub description: String,
    /// Where to start a world of one step, of two, and so on. The last list serves for any more.
    #[serde(rename = "starts")]
    pub start_states: Vec<Vec<String>>,
    /// For each state and action, the states that could follow.
    #[serde(rename = "moves")]
    pub transitions: IndexMap<String, IndexMap<String, Vec<String>>>,
    /// An action that ends a run.
    #[serde(rename = "stop")]
    pub terminating_action: String,
    pub goals: Vec<String>,
    #[serde(rename = "dangers")]
    pub bad_states: Vec<String>,
    #[serde(default)]
    pub scores: IndexMap<String, IntRange>,
    /// The percept for each state that could be mistaken for another.
    #[serde(default)]
    pub see: IndexMap<String, String>,
}

/// The names for a machine that counts percepts.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CounterStory {
    #[serde(rename = "words")]
    pub description: String,
    /// The same, for a machine that does something other than count.
    #[serde(rename = "who")]
    pub non_counting_description: String,
    /// The percept that is counted, the one that undoes the count, and one that changes nothing.
    pub percepts: [String; 3],
    /// The states that give each of those percepts.
    pub states: [Vec<String>; 3],
    /// From mild to drastic.
    pub actions: [String; 3],
}

/// An abstract story has no description. It gives worlds in the exam's notation, e0, a0 and so on,
/// so its own names are never shown.
impl Story {
    pub(super) fn is_abstract(&self) -> bool {
        self.description.is_empty()
    }

    /// Builds three states that can all reach each other, and one terminal state.
    pub(super) fn build_abstract_cyclic() -> Self {
        let mut story = Self::new_abstract();
        let inner_states = build_layer_state_names(0, 3);
        let successors = [build_layer_state_names(1, 1), inner_states.clone()].concat();
        for state in inner_states {
            story.insert_abstract_state(state, &successors);
        }
        story
    }

    /// Generates `step_count + 1` layers. Each state can reach the next layer, and one later state.
    pub(super) fn generate_abstract_layered(step_count: usize, rng: &mut SeededRng) -> Self {
        let mut layers = vec![build_layer_state_names(0, 1)];
        for layer_index in 1..=step_count {
            let width = 2 + rng.random_index(2) + usize::from(layer_index == step_count);
            layers.push(build_layer_state_names(layer_index, width));
        }
        let mut story = Self::new_abstract();
        for layer_index in 0..step_count {
            for state in &layers[layer_index] {
                let mut successors = layers[layer_index + 1].clone();
                successors.extend(rng.choose(layers[layer_index + 2..].concat()));
                story.insert_abstract_state(state.clone(), &successors);
            }
        }
        story
    }

    fn new_abstract() -> Self {
        Self {
            start_states: vec![build_layer_state_names(0, 1)],
            terminating_action: "stop".into(),
            ..Self::default()
        }
    }

    fn insert_abstract_state(&mut self, state: String, successors: &[String]) {
        let actions = ["0", "1", "2"].map(|action| (action.into(), successors.to_vec()));
        self.transitions.insert(state, actions.into());
    }
}

fn build_layer_state_names(layer_index: usize, width: usize) -> Vec<String> {
    (0..width)
        .map(|index| format!("{layer_index}.{index}"))
        .collect()
}
