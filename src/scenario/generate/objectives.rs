//! Generates the utility function and the task of a random world.

use itertools::Itertools;

use super::{GeneratedTaskKind, Story, WorldConfig};
use crate::model::{
    AllActionsPolicy, FinishedRun, RunPattern, Scoring, State, SuffixTable, Task, integer,
};
use crate::rng::{IntRange, SeededRng};
use crate::scenario::{Scenario, TermNames};
use crate::solver::backward_induction::compute_success_measures;

const MIN_NEGATIVE_SCORE: i8 = -5;
/// How many tasks are tried where the task must be solvable.
const MAX_TASK_ATTEMPTS: usize = 4;

/// Sets the scoring, scores and costs of `scenario`. Returns `None` if they do not meet `config`.
pub(super) fn assign_random_utility(
    scenario: &mut Scenario,
    config: &WorldConfig,
    story: &Story,
    runs: &[FinishedRun],
    rng: &mut SeededRng,
) -> Option<()> {
    let Scenario { world, names, .. } = scenario;
    world.scoring = rng
        .choose(config.scoring.iter().copied())
        .unwrap_or_default();
    let scores_last_state = world.scoring == Scoring::Last;
    let min_score = if config.has_negative_utility {
        MIN_NEGATIVE_SCORE
    } else {
        0
    };
    let default_range = if !story.is_abstract() {
        IntRange(0, 3)
    } else if scores_last_state {
        IntRange(min_score, 10)
    } else {
        IntRange(min_score, 6)
    };

    let mut scores = Vec::new();
    for state in names.all_states() {
        if !scores_last_state
            || runs
                .iter()
                .any(|finished| finished.run.last_state() == state)
        {
            let range = story
                .scores
                .get(names.name_of(state))
                .unwrap_or(&default_range);
            scores.push((state, rng.random_integer(*range).max(min_score.into())));
        }
    }
    let has_tie = scores_last_state && !scores.iter().map(|(_, score)| score).all_unique();
    let has_negative_score = scores.iter().any(|&(_, score)| score < 0);
    world.state_scores = scores
        .into_iter()
        .map(|(state, score)| (RunPattern::from_element(state), integer(score)))
        .collect();

    if config.costs {
        let costly_count = 1 + rng.random_index(2);
        world.action_costs = rng
            .choose_multiple(costly_count, names.all_actions())
            .into_iter()
            .map(|action| {
                (
                    RunPattern::from_element(action),
                    integer(rng.random_integer_between(1, 2)),
                )
            })
            .collect();
    }
    (!has_tie && has_negative_score == config.has_negative_utility).then_some(())
}

/// Sets the task of `scenario`. Returns `None` if no task meets `config`.
pub(super) fn assign_task_matching_config(
    scenario: &mut Scenario,
    config: &WorldConfig,
    story: &Story,
    rng: &mut SeededRng,
) -> Option<()> {
    scenario.world.task = generate_random_task(&scenario.names, config, story, rng)?;
    if !config.requires_memory_or_perception_choice() {
        return Some(());
    }
    // A hard choice matters only in a task that some agent always succeeds in, and few are.
    for _ in 0..MAX_TASK_ATTEMPTS {
        if compute_success_measures(&scenario.world, &AllActionsPolicy)
            .ok()??
            .always_succeeds
        {
            return Some(());
        }
        scenario.world.task = generate_random_task(&scenario.names, config, story, rng)?;
    }
    None
}

fn generate_random_task(
    names: &TermNames,
    config: &WorldConfig,
    story: &Story,
    rng: &mut SeededRng,
) -> Option<Task> {
    let task_kind = rng.choose(config.tasks.iter().copied())?;
    let candidates = names.all_states().skip(1);
    let [goal_states, bad_states] = if story.is_abstract() {
        let mut shuffled = rng.shuffle_items(candidates).into_iter();
        std::array::from_fn(|_| {
            let count = 1 + rng.random_index(2);
            shuffled.by_ref().take(count).sorted().collect_vec()
        })
    } else {
        [&story.goals, &story.bad_states].map(|listed_names| {
            let is_listed = |state: &State| {
                listed_names
                    .iter()
                    .any(|name| name == names.name_of(*state))
            };
            candidates.clone().filter(is_listed).collect_vec()
        })
    };

    let mut task = Task::default();
    if task_kind != GeneratedTaskKind::Avoid {
        task.goal_patterns = build_non_empty_state_set(goal_states)?;
    }
    if task_kind != GeneratedTaskKind::Reach {
        task.bad_patterns = build_non_empty_state_set(bad_states)?;
    }
    Some(task)
}

fn build_non_empty_state_set(states: Vec<State>) -> Option<SuffixTable<()>> {
    if states.is_empty() {
        return None;
    }
    Some(
        states
            .into_iter()
            .map(|state| (RunPattern::from_element(state), ()))
            .collect(),
    )
}
