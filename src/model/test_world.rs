//! A small world for the unit tests of the model and the solver.

use super::number::{Probability, integer, ratio};
use super::run::{Action, Run, State};
use super::successors::Successors;
use super::suffix_table::RunPattern;
use super::task::Task;
use super::world::World;

pub const START: State = State(0);
pub const WIN: State = State(1);
pub const LOSS: State = State(2);
pub const DRAW: State = State(3);
pub const GAMBLE: Action = Action(0);
pub const SETTLE: Action = Action(1);

/// Returns a world with one decision. `GAMBLE` leads to `WIN` (utility 10) with probability 3/4
/// and otherwise to `LOSS` (0). `SETTLE` leads to `DRAW` (4). The goals are `WIN` and `DRAW`.
pub fn build_gamble_world() -> World {
    let quarters = |count| Probability::new(ratio(count, 4)).unwrap();
    let gamble_successors =
        Successors::from_probabilities(vec![(WIN, quarters(3)), (LOSS, quarters(1))]).unwrap();
    let transitions = [
        (build_transition_pattern(START, GAMBLE), gamble_successors),
        (
            build_transition_pattern(START, SETTLE),
            Successors::from_states([DRAW]),
        ),
    ];
    let state_scores = [(WIN, 10), (LOSS, 0), (DRAW, 4)]
        .map(|(state, score)| (RunPattern::from_element(state), integer(score)));
    let goal_patterns = [WIN, DRAW].map(|state| (RunPattern::from_element(state), ()));
    World {
        initial_states: Successors::from_states([START]),
        transitions: transitions.into_iter().collect(),
        state_scores: state_scores.into_iter().collect(),
        task: Task {
            goal_patterns: goal_patterns.into_iter().collect(),
            ..Task::default()
        },
        ..World::default()
    }
}

/// Returns a world with no horizon, in which `GAMBLE` leads from `START` back to `START`.
pub fn build_cyclic_world() -> World {
    let transition = (
        build_transition_pattern(START, GAMBLE),
        Successors::from_states([START]),
    );
    World {
        initial_states: Successors::from_states([START]),
        transitions: [transition].into_iter().collect(),
        ..World::default()
    }
}

pub fn build_transition_pattern(state: State, action: Action) -> RunPattern {
    RunPattern::from_suffix([state.into(), action.into()])
}

/// Returns the run from `START` through `action` to `state`.
pub fn build_one_step_run(action: Action, state: State) -> Run {
    Run::from_initial_state(START).with_step(action, state)
}
