//! Generates the standard agents of a random world.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::WorldConfig;
use crate::model::{Action, Agent, FinishedRun, RunPattern, State, World};
use crate::rng::SeededRng;
use crate::scenario::NamedAgent;
use crate::solver::enumerate_runs;

const MAX_ATTEMPTS_PER_AGENT: usize = 3;

type AgentRule = (RunPattern, Action);

/// Generates `agent_count` distinct agents, named Ag1, Ag2 and so on. `runs` holds the runs of all
/// possible agents.
pub(super) fn generate_agents(
    world: &World,
    config: &WorldConfig,
    runs: &[FinishedRun],
    agent_count: usize,
    rng: &mut SeededRng,
) -> Option<Vec<NamedAgent>> {
    if agent_count == 0 {
        return Some(Vec::new());
    }
    let actions_by_state = collect_actions_by_state(world, runs);
    let mut rule_tables = Vec::new();
    for _ in 0..MAX_ATTEMPTS_PER_AGENT * agent_count {
        if let Some(rules) = generate_rules(world, config, &actions_by_state, rng)
            && !rule_tables.contains(&rules)
            && let Ok(runs) = enumerate_runs(world, &Agent::from_rules(rules.clone()))
            && config.runs_per_agent.contains(runs.len())
        {
            rule_tables.push(rules);
        }
        if rule_tables.len() == agent_count {
            let agents = rule_tables.into_iter().zip(1..).map(|(rules, number)| {
                NamedAgent::new(format!("Ag{number}"), Agent::from_rules(rules))
            });
            return Some(agents.collect());
        }
    }
    None
}

/// Generates a reactive agent's rules, and one history-based exception if `config` asks for it.
fn generate_rules(
    world: &World,
    config: &WorldConfig,
    actions_by_state: &BTreeMap<State, Vec<Action>>,
    rng: &mut SeededRng,
) -> Option<Vec<AgentRule>> {
    let mut rules = Vec::new();
    for (&state, actions) in actions_by_state {
        rules.push((
            RunPattern::from_element(state),
            rng.choose(actions.iter().copied())?,
        ));
    }
    if config.has_history_based_agents {
        rules.push(generate_history_based_rule(world, &rules, rng)?);
    }
    Some(rules)
}

/// Generates a rule that overrides `reactive_rules` after one particular last transition.
fn generate_history_based_rule(
    world: &World,
    reactive_rules: &[AgentRule],
    rng: &mut SeededRng,
) -> Option<AgentRule> {
    let runs = enumerate_runs(world, &Agent::from_rules(reactive_rules.to_vec())).ok()?;
    let choices = runs
        .iter()
        .flat_map(|finished| finished.run.iter_prefix_action_pairs())
        .filter(|(run, _)| !run.transitions.is_empty())
        .unique()
        .filter(|(run, _)| world.available_actions(run).len() > 1);
    let (run, reactive_action) = rng.choose(choices)?;
    let actions = world.available_actions(&run).into_iter();
    let other_action = rng.choose(actions.filter(|&action| action != reactive_action))?;
    let last_transition = run.elements().skip(2 * run.transitions.len() - 2);
    Some((RunPattern::from_suffix(last_transition), other_action))
}

/// Maps each state in which an action is taken to the actions available on the first visit to it.
fn collect_actions_by_state(world: &World, runs: &[FinishedRun]) -> BTreeMap<State, Vec<Action>> {
    let mut actions_by_state = BTreeMap::new();
    for finished in runs {
        for (depth, state) in finished.run.states().enumerate() {
            if finished.action_at(depth).is_some() {
                actions_by_state
                    .entry(state)
                    .or_insert_with(|| world.available_actions(&finished.run.prefix(depth)));
            }
        }
    }
    actions_by_state
}
