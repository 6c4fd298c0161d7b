//! Generates a perception function under which some states share a percept.

use itertools::Itertools;

use super::Story;
use crate::model::{FinishedRun, Percept, State, World};
use crate::rng::SeededRng;
use crate::scenario::{Scenario, TermNames};

/// Returns states, other than the start, that offer the same choice of actions. States with
/// different actions could be told apart by them.
pub(super) fn find_confusable_states(world: &World, runs: &[FinishedRun]) -> Vec<State> {
    let choices = runs
        .iter()
        .flat_map(|finished| finished.run.iter_prefix_action_pairs())
        .map(|(run, _)| (world.available_actions(&run), run.last_state()))
        .filter(|(actions, state)| actions.len() > 1 && *state != State(0))
        .unique()
        .collect_vec();
    let Some((first_actions, _)) = choices.first() else {
        return Vec::new();
    };
    let matching_choices = choices
        .iter()
        .filter(|(actions, _)| actions == first_actions);
    matching_choices.map(|&(_, state)| state).collect()
}

/// Gives `states` the percepts that `story` lists, or one percept for all if it is abstract. Returns
/// `None` if no two of them then share a percept.
pub(super) fn assign_story_percepts(
    scenario: &mut Scenario,
    states: Vec<State>,
    story: &Story,
) -> Option<()> {
    let names = &mut scenario.names;
    let mut percept_names = Vec::new();
    for state in states {
        if story.is_abstract() {
            percept_names.push((state, "p0"));
        } else if let Some(name) = story.see.get(names.name_of(state)) {
            percept_names.push((state, name));
        }
    }
    let shared_names = percept_names
        .iter()
        .map(|&(_, name)| name)
        .duplicates()
        .collect_vec();
    let entries = percept_names.iter().filter_map(|&(state, name)| {
        let index = shared_names.iter().position(|&shared| shared == name)?;
        Some((state, Percept(names.states.len() + index)))
    });
    scenario.world.see = entries.collect();
    names.percepts = shared_names.into_iter().map(Into::into).collect();
    (!scenario.world.see.is_fully_observable()).then_some(())
}

/// Puts each state in a random group with a numbered percept. There are fewer groups than states.
pub(super) fn assign_random_percepts(scenario: &mut Scenario, rng: &mut SeededRng) {
    let state_count = scenario.names.states.len();
    let mut groups = indexmap::IndexSet::new();
    let entries = scenario.names.all_states().map(|state| {
        let (percept_index, _) = groups.insert_full(rng.random_index(state_count - 1));
        (state, Percept(state_count + percept_index))
    });
    scenario.world.see = entries.collect();
    scenario.names.percepts = TermNames::build_numbered_names('p', groups.len());
}
