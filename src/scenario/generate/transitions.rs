//! Generates the states and transitions of a world from a story.

use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Story, WorldConfig, WorldRequirements};
use crate::model::{
    Action, AllActionsPolicy, FinishedRun, Probability, Run, RunPattern, State, Successors,
    TerminationReason, World, ratio,
};
use crate::rng::SeededRng;
use crate::scenario::TermNames;
use crate::solver::enumerate_runs;

/// Each possible number of successors, with its relative frequency.
const SUCCESSOR_COUNT_WEIGHTS: [(usize, usize); 4] = [(1, 2), (2, 5), (3, 2), (4, 1)];

type NameSet<'s> = IndexSet<&'s str, FxBuildHasher>;
/// Each successor with the numerator of its probability, if there are probabilities. Most attempts
/// are discarded, so these become [`Successors`] only at the end.
type SuccessorWeights = Vec<(State, Option<usize>)>;

pub(super) struct GeneratedWorld {
    pub names: TermNames,
    pub world: World,
    /// The runs of all possible agents.
    pub runs: Vec<FinishedRun>,
}

pub(super) struct WorldBuilder<'s> {
    story: &'s Story,
    config: &'s WorldConfig,
    states: NameSet<'s>,
    actions: NameSet<'s>,
    transitions: Vec<(RunPattern, SuccessorWeights)>,
    /// `None` if the world has no probabilities.
    probability_denominator: Option<usize>,
}

impl<'s> WorldBuilder<'s> {
    /// Returns `None` if this attempt does not meet `config`.
    pub fn generate(
        story: &'s Story,
        config: &'s WorldConfig,
        requirements: WorldRequirements,
        rng: &mut SeededRng,
    ) -> Option<GeneratedWorld> {
        let step_count = config.clamped_step_count();
        // Products of quarters have large denominators, so only a world of one step has them.
        let denominators = if step_count == 1 {
            [10, 10, 5, 4]
        } else {
            [10, 10, 5, 10]
        };
        let mut builder = Self {
            story,
            config,
            states: NameSet::default(),
            actions: NameSet::default(),
            transitions: Vec::new(),
            probability_denominator: requirements
                .needs_probabilities
                .then(|| rng.choose_from_array(denominators)),
        };
        let start_names = story
            .start_states
            .get(step_count - 1)
            .or(story.start_states.last())?;
        builder.states.insert(rng.choose(start_names)?);
        builder.generate_transitions(rng)?;
        if config.is_history_dependent && !config.whole_runs {
            builder.add_history_dependent_transition(rng)?;
        }
        if config.has_terminating_action {
            builder.add_terminating_action(rng)?;
        }
        builder.finish()
    }

    fn finish(self) -> Option<GeneratedWorld> {
        if self.has_too_many_transitions() {
            return None;
        }
        let mut world = self.build_world()?;
        let runs = enumerate_runs(&world, &AllActionsPolicy).ok()?;
        let step_count = self.config.clamped_step_count();
        let has_full_length_run = runs
            .iter()
            .any(|finished| finished.run.transitions.len() == step_count);
        let needs_horizon = runs
            .iter()
            .any(|finished| finished.termination_reason == TerminationReason::HorizonReached);
        if !has_full_length_run || (needs_horizon && !self.config.loops) {
            return None;
        }
        if !needs_horizon {
            world.horizon = None;
        }
        let names = TermNames {
            states: self.list_display_names(&self.states, 'e'),
            actions: self.list_display_names(&self.actions, 'a'),
            percepts: Vec::new(),
        };
        Some(GeneratedWorld { names, world, runs })
    }

    fn has_too_many_transitions(&self) -> bool {
        self.transitions.len() > self.config.max_transitions.into()
    }

    fn list_display_names(&self, names: &NameSet, abstract_prefix: char) -> Vec<String> {
        if self.story.is_abstract() {
            TermNames::build_numbered_names(abstract_prefix, names.len())
        } else {
            names.iter().map(|&name| name.into()).collect()
        }
    }

    fn build_world(&self) -> Option<World> {
        let transitions = self.transitions.iter().map(|(pattern, weights)| {
            Some((
                pattern.clone(),
                self.convert_weights_to_successors(weights)?,
            ))
        });
        Some(World {
            initial_states: Successors::from_states([State(0)]),
            transitions: transitions.collect::<Option<_>>()?,
            horizon: Some(self.config.clamped_step_count()),
            ..World::default()
        })
    }

    fn convert_weights_to_successors(&self, weights: &SuccessorWeights) -> Option<Successors> {
        let probabilities: Option<Vec<_>> = weights
            .iter()
            .map(|&(state, numerator)| {
                let value = ratio(numerator? as i64, self.probability_denominator? as i64);
                Some((state, Probability::new(value)?))
            })
            .collect();
        match probabilities {
            Some(entries) if !entries.is_empty() => Successors::from_probabilities(entries).ok(),
            _ => Some(Successors::from_states(
                weights.iter().map(|&(state, _)| state),
            )),
        }
    }

    /// Adds transitions breadth first: for each reachable state, or for each run with `whole_runs`.
    fn generate_transitions(&mut self, rng: &mut SeededRng) -> Option<()> {
        let mut remaining_choice_count = rng.random_count(self.config.choice_state_count);
        let mut actions_by_state = IndexMap::<State, Vec<&'s str>, FxBuildHasher>::default();
        let mut queue = VecDeque::from([Run::from_initial_state(State(0))]);
        while let Some(run) = queue.pop_front() {
            let state = run.last_state();
            let Some(story_actions) = self.story.transitions.get(self.states[state.0]) else {
                continue;
            };
            let is_expanded = actions_by_state.contains_key(&state) && !self.config.whole_runs;
            if is_expanded || run.transitions.len() >= self.config.clamped_step_count() {
                continue;
            }
            let action_names = actions_by_state.entry(state).or_insert_with(|| {
                self.choose_available_actions(&run, story_actions, &mut remaining_choice_count, rng)
            });
            for &name in action_names.iter() {
                let action = Action(self.actions.insert_full(name).0);
                let candidates = story_actions[name].iter().map(String::as_str);
                let weights = self.generate_successor_weights(candidates, rng)?;
                queue.extend(weights.iter().map(|&(next, _)| run.with_step(action, next)));
                self.transitions
                    .push((self.build_transition_key(&run, action, 1), weights));
            }
            if self.has_too_many_transitions() {
                return None;
            }
        }
        let choice_count = actions_by_state
            .values()
            .filter(|actions| actions.len() > 1)
            .count();
        self.config
            .choice_state_count
            .contains(choice_count)
            .then_some(())
    }

    /// Chooses the actions for the last state of `run`: one, or several if it becomes a choice.
    fn choose_available_actions(
        &self,
        run: &Run,
        story_actions: &'s IndexMap<String, Vec<String>>,
        remaining_choice_count: &mut usize,
        rng: &mut SeededRng,
    ) -> Vec<&'s str> {
        let depth = run.transitions.len();
        let choice_fifths = if !self.config.requires_memory_or_perception_choice() {
            3 + usize::from(depth == 0)
        } else if depth + 1 == self.config.clamped_step_count() {
            // A hard choice needs a history before it, so one choice is kept for the last step.
            5
        } else {
            usize::from(*remaining_choice_count > 1)
        };
        let is_choice = *remaining_choice_count > 0
            && rng.random_bool_with_probability(choice_fifths, 5)
            && story_actions.len() > 1;
        let mut action_count = 1;
        if is_choice {
            *remaining_choice_count -= 1;
            action_count = usize::from(self.config.actions_per_choice.max(2));
        }
        let candidate_count = if self.story.is_abstract() {
            action_count.max(2)
        } else {
            story_actions.len()
        };
        let candidates = story_actions
            .keys()
            .take(candidate_count)
            .map(String::as_str);
        rng.choose_multiple(action_count, candidates)
    }

    /// Returns the pattern for `action` after `run`. It holds the last `state_count` states of `run`,
    /// or all of them with `whole_runs`.
    fn build_transition_key(&self, run: &Run, action: Action, state_count: usize) -> RunPattern {
        let elements = run.elements().chain([action.into()]).collect_vec();
        if self.config.whole_runs {
            RunPattern::from_complete_run(elements)
        } else {
            RunPattern::from_suffix(elements[elements.len() - 2 * state_count..].to_vec())
        }
    }

    /// Returns the index of the history-independent transition for `action` after `run`.
    fn find_history_independent_transition_index(
        &self,
        run: &Run,
        action: Action,
    ) -> Option<usize> {
        let key = self.build_transition_key(run, action, 1);
        self.transitions
            .iter()
            .position(|(pattern, _)| *pattern == key)
    }

    fn generate_successor_weights(
        &mut self,
        candidate_names: impl Iterator<Item = &'s str>,
        rng: &mut SeededRng,
    ) -> Option<SuccessorWeights> {
        let allowed_counts = SUCCESSOR_COUNT_WEIGHTS
            .into_iter()
            .filter(|&(count, _)| self.config.successor_count.contains(count));
        let successor_count = rng.choose_weighted(allowed_counts)?;
        let states = rng
            .choose_multiple(successor_count, candidate_names)
            .into_iter()
            .map(|name| State(self.states.insert_full(name).0))
            .sorted()
            .collect_vec();
        let Some(denominator) = self.probability_denominator else {
            return Some(states.into_iter().map(|state| (state, None)).collect());
        };
        // Distinct cut points divide the denominator into positive numerators.
        let inner_cuts = rng.choose_multiple(states.len().checked_sub(1)?, 1..denominator);
        let cuts = [0].into_iter().chain(inner_cuts).chain([denominator]);
        let numerators = cuts.tuple_windows().map(|(start, end)| Some(end - start));
        Some(states.into_iter().zip(numerators).collect())
    }

    /// Returns each run after which an action is taken, with that action.
    fn list_decision_points(&self) -> Option<Vec<(Run, Action)>> {
        let runs = enumerate_runs(&self.build_world()?, &AllActionsPolicy).ok()?;
        let decisions = runs
            .iter()
            .flat_map(|finished| finished.run.iter_prefix_action_pairs());
        Some(decisions.unique_with_hasher(FxBuildHasher).collect())
    }

    /// Makes the successors of one action depend on how its state was reached.
    fn add_history_dependent_transition(&mut self, rng: &mut SeededRng) -> Option<()> {
        // Most attempts fail this test, which is much cheaper than enumerating their runs.
        if !self.has_state_with_multiple_incoming_transitions() {
            return None;
        }
        let decisions = self.list_decision_points()?;
        let is_swap = self.config.has_swapped_successors;
        let candidates = decisions.iter().filter(|(run, action)| {
            has_other_incoming_transition(run, &decisions)
                && (!is_swap || has_alternative_action_after_run(run, *action, &decisions))
        });
        let (run, action) = rng.choose(candidates)?;
        if is_swap {
            return self.swap_action_successors(run, *action);
        }

        let story = self.story;
        // A new state that has actions would need transitions of its own.
        let candidate_names = story.transitions[self.states[run.last_state().0]]
            [self.actions[action.0]]
            .iter()
            .map(String::as_str)
            .filter(|name| self.states.contains(name) || !story.transitions.contains_key(*name))
            .collect_vec();
        let weights = self.generate_successor_weights(candidate_names.into_iter(), rng)?;
        let default_index = self.find_history_independent_transition_index(run, *action)?;
        if weights == self.transitions[default_index].1 {
            return None;
        }
        let key = self.build_transition_key(run, *action, 2);
        self.transitions.insert(default_index + 1, (key, weights));
        Some(())
    }

    /// Returns whether some state can be entered in several ways, and has enough actions to change.
    fn has_state_with_multiple_incoming_transitions(&self) -> bool {
        let min_action_count = if self.config.has_swapped_successors {
            2
        } else {
            1
        };
        let successors = self.transitions.iter().flat_map(|(_, weights)| weights);
        let entered_states = successors.map(|&(state, _)| state).chain([State(0)]);
        entered_states
            .sorted()
            .dedup_with_count()
            .any(|(entry_count, state)| {
                let patterns = self.transitions.iter().map(|(pattern, _)| pattern);
                let own_patterns = patterns.filter(|pattern| pattern.elements[0] == state.into());
                entry_count > 1 && own_patterns.count() >= min_action_count
            })
    }

    /// Makes `action` and another action exchange their successors after the last transition of `run`.
    fn swap_action_successors(&mut self, run: &Run, action: Action) -> Option<()> {
        let (other_action, other_index) = (0..self.actions.len())
            .map(Action)
            .filter(|&other| other != action)
            .find_map(|other| {
                Some((
                    other,
                    self.find_history_independent_transition_index(run, other)?,
                ))
            })?;
        let own_index = self.find_history_independent_transition_index(run, action)?;
        let mut swapped =
            [(action, other_index), (other_action, own_index)].map(|(action, source_index)| {
                let weights = self.transitions[source_index].1.clone();
                (self.build_transition_key(run, action, 2), weights)
            });
        swapped.sort_by_key(|(pattern, _)| pattern.elements.clone());
        let insert_index = own_index.max(other_index) + 1;
        self.transitions.splice(insert_index..insert_index, swapped);
        Some(())
    }

    /// Gives one state an action for which τ is empty.
    fn add_terminating_action(&mut self, rng: &mut SeededRng) -> Option<()> {
        let decisions = self.list_decision_points()?.into_iter();
        let (run, sibling_action) =
            rng.choose(decisions.filter(|(run, _)| !run.transitions.is_empty()))?;
        let action = Action(self.actions.insert_full(&self.story.terminating_action).0);
        let sibling_index = self.find_history_independent_transition_index(&run, sibling_action)?;
        let key = self.build_transition_key(&run, action, 1);
        self.transitions
            .insert(sibling_index + 1, (key, SuccessorWeights::new()));
        Some(())
    }
}

/// Returns whether some run in `decisions` reaches the last state of `run` by another transition.
fn has_other_incoming_transition(run: &Run, decisions: &[(Run, Action)]) -> bool {
    let get_last_transition = |run: &Run| {
        let previous_state = run.states().nth(run.transitions.len().checked_sub(1)?);
        Some((previous_state, *run.transitions.last()?))
    };
    !run.transitions.is_empty()
        && decisions.iter().any(|(other, _)| {
            other.last_state() == run.last_state()
                && get_last_transition(other) != get_last_transition(run)
        })
}

fn has_alternative_action_after_run(
    run: &Run,
    action: Action,
    decisions: &[(Run, Action)],
) -> bool {
    decisions
        .iter()
        .any(|(other_run, other_action)| other_run == run && *other_action != action)
}
