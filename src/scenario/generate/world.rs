//! Generates a whole scenario for a [`WorldConfig`].

use itertools::Itertools;

use super::agents::generate_agents;
use super::objectives::{assign_random_utility, assign_task_matching_config};
use super::perception::{assign_random_percepts, assign_story_percepts, find_confusable_states};
use super::transitions::{GeneratedWorld, WorldBuilder};
use super::{Story, StoryLibrary, WorldConfig, WorldRequirements};
use crate::model::{State, Successors, World};
use crate::rng::{IntRange, SeededRng};
use crate::scenario::{Scenario, TermNames};

const MAX_WORLD_ATTEMPTS: usize = 40;
const MAX_AGENT_COUNT: u8 = 6;

impl WorldConfig {
    /// Returns `None` if this attempt does not meet the configuration. The caller can retry.
    pub fn generate_scenario(
        &self,
        requirements: WorldRequirements,
        stories: &StoryLibrary,
        rng: &mut SeededRng,
    ) -> Option<Scenario> {
        let story = match rng.choose(&self.stories) {
            Some(name) => stories.worlds.get(name)?,
            None if self.loops => &Story::build_abstract_cyclic(),
            None => &Story::generate_abstract_layered(self.clamped_step_count(), rng),
        };
        let GeneratedWorld { names, world, runs } = (0..MAX_WORLD_ATTEMPTS)
            .find_map(|_| WorldBuilder::generate(story, self, requirements, rng))?;
        if self.is_history_dependent && world.find_history_dependence_example(&runs).is_none() {
            return None;
        }

        let mut scenario = Scenario {
            story: (!story.is_abstract()).then(|| story.description.clone()),
            names,
            world,
            ..Scenario::default()
        };
        if self.partially_observable {
            let states = find_confusable_states(&scenario.world, &runs);
            assign_story_percepts(&mut scenario, states, story)?;
        }
        if requirements.needs_utility {
            assign_random_utility(&mut scenario, self, story, &runs, rng)?;
        }
        if requirements.needs_task {
            assign_task_matching_config(&mut scenario, self, story, rng)?;
        }
        let agent_count = self
            .agents
            .max(requirements.min_agent_count)
            .min(MAX_AGENT_COUNT);
        scenario.agents = generate_agents(&scenario.world, self, &runs, agent_count.into(), rng)?;
        Some(scenario)
    }

    /// Generates names and no transitions, for a question that only counts states and actions.
    pub fn generate_names_only_scenario(
        &self,
        state_count_range: IntRange,
        action_count_range: IntRange,
        has_shared_percepts: bool,
        stories: &StoryLibrary,
        rng: &mut SeededRng,
    ) -> Option<Scenario> {
        let story = rng
            .choose(&self.stories)
            .and_then(|name| stories.worlds.get(name));
        let state_count = rng.random_count(state_count_range).max(1);
        let action_count = rng.random_count(action_count_range);
        let names = match story {
            Some(story) => choose_term_names_from_story(story, state_count, action_count, rng),
            None => TermNames {
                states: TermNames::build_numbered_names('e', state_count),
                actions: TermNames::build_numbered_names('a', action_count),
                percepts: Vec::new(),
            },
        };
        let mut scenario = Scenario {
            story: story.map(|story| story.description.clone()),
            names,
            world: World {
                initial_states: Successors::from_states([State(0)]),
                ..World::default()
            },
            ..Scenario::default()
        };
        if has_shared_percepts {
            let states = scenario.names.all_states().collect();
            match story {
                Some(story) => assign_story_percepts(&mut scenario, states, story)?,
                None => assign_random_percepts(&mut scenario, rng),
            }
        }
        Some(scenario)
    }
}

fn choose_term_names_from_story(
    story: &Story,
    state_count: usize,
    action_count: usize,
    rng: &mut SeededRng,
) -> TermNames {
    let transitions = story.transitions.values().flatten();
    let successors = transitions.clone().flat_map(|(_, successors)| successors);
    let states = story.transitions.keys().chain(successors).unique().cloned();
    let actions = transitions.map(|(action, _)| action).unique().cloned();
    TermNames {
        states: rng.choose_multiple(state_count, states),
        actions: rng.choose_multiple(action_count, actions),
        percepts: Vec::new(),
    }
}
