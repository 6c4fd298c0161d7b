//! Generates small random world files for property tests.

use agent_tutor::rng::SeededRng;
use itertools::Itertools;

const STATES: [&str; 4] = ["e0", "e1", "e2", "e3"];
const PERCEPTS: [&str; 2] = ["p0", "p1"];
const ACTIONS: [&str; 2] = ["a0", "a1"];

/// Returns a small world file that may use any feature.
pub fn generate_world_file(seed: u64) -> String {
    let rng = &mut SeededRng::new("walkers", seed);
    // The situations of an acyclic world with no horizon are ordered by height, and not by time.
    let is_acyclic = rng.random_bool_with_probability(1, 4);
    let transitions = if is_acyclic {
        generate_acyclic_transitions(rng)
    } else {
        generate_transitions(rng)
    };

    let state_keys = STATES.map(String::from).to_vec();
    let score_keys = [
        state_keys.clone(),
        generate_keys(rng, 3, &STATES, KeyEnding::Observation),
    ]
    .concat();
    let cost_keys = generate_keys(rng, 2, &STATES, KeyEnding::Action);
    let rule_keys = [
        state_keys,
        generate_keys(rng, 3, &STATES, KeyEnding::Observation),
        generate_keys(rng, 2, &PERCEPTS, KeyEnding::Observation),
    ]
    .concat();

    let start = generate_successors(rng);
    let horizon_line = if is_acyclic {
        String::new()
    } else {
        format!("horizon = {}", rng.random_index(4))
    };
    let scoring = choose_name(rng, &["last", "sum", "mean", "worst", "best"]);
    let utility = generate_table(rng, &score_keys, generate_number);
    let costs = generate_table(rng, &cost_keys, generate_number);
    let rules = generate_table(rng, &rule_keys, generate_action);
    let low_action = generate_action(rng);
    let high_action = generate_action(rng);
    let goal_keys = generate_keys(rng, 1, &STATES, KeyEnding::Observation);
    let bad_keys = &["e3", "a0 e2", "^e1"][..rng.random_index(4)];
    format!(
        "states = {STATES:?}\n\
         actions = {ACTIONS:?}\n\
         start = {start}\n\
         {horizon_line}\n\
         scoring = '{scoring}'\n\
         transitions = {transitions}\n\
         utility = {utility}\n\
         costs = {costs}\n\
         see = {{ e0 = 'p0', e1 = 'p0', e2 = 'p1', e3 = 'p1' }}\n\
         agents.Rules = {rules}\n\
         machines.Counter = {{ start = 0, next = {{ p0 = 'i + 1', '2 p1' = 0 }}, \
         action = {{ 0 = {low_action}, 2 = {high_action} }} }}\n\
         task = {{ reach = {goal_keys:?}, avoid = {bad_keys:?} }}"
    )
}

fn generate_acyclic_transitions(rng: &mut SeededRng) -> String {
    let entries = (0..2)
        .cartesian_product(ACTIONS)
        .map(|(state, action)| {
            let next_state = rng.random_integer_between(state + 1, 2);
            format!("'e{state} {action}' = {{ e{next_state} = '1/3', e3 = '2/3' }}")
        })
        .join(", ");
    format!("{{ {entries}, 'e2 a0' = ['e3'], 'e2 a1' = [] }}")
}

fn generate_transitions(rng: &mut SeededRng) -> String {
    let pairs = STATES
        .iter()
        .cartesian_product(ACTIONS)
        .map(|(state, action)| format!("{state} {action}"));
    let keys = [
        rng.choose_multiple(6, pairs),
        generate_keys(rng, 3, &STATES, KeyEnding::Action),
    ]
    .concat();
    generate_table(rng, &keys, |rng| {
        if rng.random_bool_with_probability(1, 8) {
            "[]".into()
        } else {
            generate_successors(rng)
        }
    })
}

fn generate_successors(rng: &mut SeededRng) -> String {
    let states = rng.shuffle_items(STATES);
    let first = states[0];
    let second = states[1];
    match rng.random_index(30) {
        0 => format!("['{first}', '{second}']"),
        1..=9 => format!("['{first}']"),
        weight => format!(
            "{{ {first} = '{weight}/30', {second} = '{}/30' }}",
            30 - weight
        ),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum KeyEnding {
    /// A state or a percept.
    Observation,
    Action,
}

/// Returns keys of 1 to 4 names, which alternate between `observations` and actions.
fn generate_keys(
    rng: &mut SeededRng,
    key_count: usize,
    observations: &[&str],
    ending: KeyEnding,
) -> Vec<String> {
    let mut keys = Vec::new();
    for _ in 0..key_count {
        let length = 1 + rng.random_index(4);
        let is_observation = |index: usize| {
            let is_same_kind_as_last = (length - 1 - index).is_multiple_of(2);
            is_same_kind_as_last == (ending == KeyEnding::Observation)
        };
        let names = (0..length)
            .map(|index| {
                choose_name(
                    rng,
                    if is_observation(index) {
                        observations
                    } else {
                        &ACTIONS
                    },
                )
            })
            .join(" ");
        let is_anchored = is_observation(0) && rng.random_bool_with_probability(1, 4);
        keys.push(if is_anchored {
            format!("^{names}")
        } else {
            names
        });
    }
    keys
}

fn generate_table(
    rng: &mut SeededRng,
    keys: &[String],
    generate_value: fn(&mut SeededRng) -> String,
) -> String {
    let entries = keys
        .iter()
        .unique()
        .map(|key| format!("'{key}' = {}", generate_value(rng)))
        .join(", ");
    format!("{{ {entries} }}")
}

fn generate_action(rng: &mut SeededRng) -> String {
    format!("'{}'", choose_name(rng, &ACTIONS))
}

fn generate_number(rng: &mut SeededRng) -> String {
    format!(
        "'{}/{}'",
        rng.random_integer_between(-6, 9),
        rng.random_integer_between(1, 3)
    )
}

fn choose_name<'n>(rng: &mut SeededRng, names: &[&'n str]) -> &'n str {
    names[rng.random_index(names.len())]
}
