//! Checks the marking of constructed answers (tables, runs, sequences and proofs) by enumeration.

use std::ops::RangeInclusive;
use std::sync::Arc;

use agent_tutor::answer::{AnswerFormat, AnswerValue};
use agent_tutor::model::{
    Action, AffineInternalStateUpdate, Agent, AllActionsPolicy, FinishedRun, InternalState, Number,
    Percept, PerceptionFunction, Run, RunPattern, State, StateBasedAgent, World, always_succeeds,
    collect_run_set, expected_utility, success_probability,
};
use agent_tutor::pack::Pack;
use agent_tutor::question::Question;
use agent_tutor::render::render_plain_text;
use agent_tutor::scenario::Scenario;
use agent_tutor::solver::{backward_induction, enumerate_reactive_agents, enumerate_runs};
use itertools::Itertools;

use crate::support::{
    assert_contains, assert_starts_with, format_example_pack, get_feedback, get_verdict,
    instantiate_question, parse_pack, parse_world, read_example_file,
};

/// Returns 8 questions from each built-in template whose kind is in `kind_ids`.
fn instantiate_questions(kind_ids: &[&str]) -> Vec<Question> {
    Pack::built_in()
        .templates
        .iter()
        .filter(|template| kind_ids.contains(&template.kind_id.as_str()))
        .cartesian_product(0..8)
        .map(|(template, seed)| template.instantiate(seed).unwrap().question)
        .collect()
}

/// Returns a pack with one question, `q`, whose other keys are `question_fields`.
fn parse_single_question_pack(question_fields: &str) -> Pack {
    parse_pack(&format!(
        "title = 'Test'\nquestions = [{{ id = 'q', {question_fields} }}]"
    ))
}

fn get_scenario(question: &Question) -> &Arc<Scenario> {
    question.context.scenario.as_ref().unwrap()
}

fn format_input(question: &Question, value: &AnswerValue) -> String {
    question.parts[0].prompt.format.to_input_string(value)
}

fn is_accepted(question: &Question, value: &AnswerValue) -> bool {
    get_verdict(question, &[&format_input(question, value)]) == "correct"
}

/// Returns every table that the answer format of `question` allows, as key-value pairs.
fn enumerate_tables(question: &Question) -> Vec<Vec<(usize, usize)>> {
    let AnswerFormat::Table(format) = &question.parts[0].prompt.format else {
        panic!("the answer format is not a table")
    };
    format
        .allowed_values_by_key
        .iter()
        .map(|(key, values)| values.iter().map(|&value| (*key, value)).collect_vec())
        .multi_cartesian_product()
        .collect()
}

/// Returns every sequence of indexes below `bound` whose length is in `lengths`.
fn enumerate_sequences(
    bound: usize,
    lengths: RangeInclusive<usize>,
) -> impl Iterator<Item = Vec<usize>> {
    lengths.flat_map(move |length| std::iter::repeat_n(0..bound, length).multi_cartesian_product())
}

fn to_percepts(percept_indexes: &[usize]) -> Vec<Percept> {
    percept_indexes.iter().copied().map(Percept).collect()
}

fn trace_actions(agent: &StateBasedAgent, percept_indexes: &[usize]) -> Vec<Option<Action>> {
    let trace = agent.trace_percepts(&to_percepts(percept_indexes));
    trace.iter().map(|step| step.action).collect()
}

#[test]
fn a_table_is_accepted_iff_its_agent_always_succeeds_or_is_optimal() {
    for question in instantiate_questions(&["build-agent", "build-optimal"]) {
        let world = &get_scenario(&question).world;
        let optimal_utility =
            backward_induction::compute_policy_expected_utility(world, &AllActionsPolicy)
                .unwrap()
                .map(|optimum| optimum.value);
        for table in enumerate_tables(&question) {
            let rules = table
                .iter()
                .map(|&(state, action)| (State(state), Action(action)));
            let runs = enumerate_runs(world, &Agent::from_reactive_table(rules)).unwrap();
            let is_correct = if optimal_utility.is_some() {
                expected_utility(world, &runs) == optimal_utility
            } else {
                always_succeeds(world, &runs)
            };
            let answer = AnswerValue::Table(table.into_iter().collect());
            assert_eq!(is_accepted(&question, &answer), is_correct);
        }
        let is_unsolvable = backward_induction::compute_success_measures(world, &AllActionsPolicy)
            .unwrap()
            .is_some_and(|measures| !measures.always_succeeds);
        assert_eq!(
            get_verdict(&question, &["none"]) == "correct",
            is_unsolvable
        );
    }
}

#[test]
fn a_run_is_accepted_iff_it_distinguishes_the_agents_or_fails_the_task() {
    for question in instantiate_questions(&["telling-run", "failing-run"]) {
        let scenario = get_scenario(&question);
        let world = &scenario.world;
        let runs_by_agent = scenario
            .agents
            .iter()
            .map(|named_agent| enumerate_runs(world, &named_agent.agent).unwrap())
            .collect_vec();
        let all_runs = enumerate_runs(world, &AllActionsPolicy).unwrap();
        for run in all_runs.iter().flat_map(|finished| finished.run.prefixes()) {
            let is_correct = match &runs_by_agent[..] {
                [first, second] => {
                    collect_run_set(first).contains(&run) != collect_run_set(second).contains(&run)
                }
                _ => runs_by_agent[0]
                    .iter()
                    .any(|finished| finished.run == run && !finished.is_successful(world)),
            };
            assert_eq!(is_accepted(&question, &AnswerValue::Run(run)), is_correct);
        }
    }
}

#[test]
fn a_percept_sequence_is_accepted_iff_the_target_action_first_occurs_at_its_end() {
    for question in instantiate_questions(&["find-percepts"]) {
        let scenario = get_scenario(&question);
        let agent = scenario.agents[0].as_state_based().unwrap();
        let AnswerValue::Sequence(expected) = &question.parts[0].prompt.expected else {
            panic!("the expected answer is not a sequence")
        };
        let target_action = trace_actions(agent, expected).pop().unwrap();
        for sequence in enumerate_sequences(scenario.names.percepts.len(), 1..=expected.len()) {
            let first_target_index = trace_actions(agent, &sequence)
                .iter()
                .position(|action| *action == target_action);
            let is_correct =
                sequence.len() == expected.len() && first_target_index == Some(sequence.len() - 1);
            assert_eq!(
                is_accepted(&question, &AnswerValue::Sequence(sequence)),
                is_correct
            );
        }
    }
}

#[test]
fn every_rejected_state_based_agent_gets_a_counterexample() {
    for question in instantiate_questions(&["complete-machine"]) {
        let (accepted, rejected): (Vec<_>, Vec<_>) = enumerate_tables(&question)
            .into_iter()
            .map(|table| AnswerValue::Table(table.into_iter().collect()))
            .partition(|table| is_accepted(&question, table));
        assert!(accepted.contains(&question.parts[0].prompt.expected));
        for table in &rejected {
            let feedback = get_feedback(&question, &[&format_input(&question, table)]);
            assert_contains(&feedback, "but the rule asks for");
        }
    }
}

/// The oracle for temporal rules. Returns the index of the action that the rule `pattern` with
/// the parameter `number` requires after `percepts`. Percept 0 is the rule's trigger.
fn compute_required_action(pattern: &str, number: usize, percepts: &[usize]) -> usize {
    let trigger_count = percepts.iter().filter(|&&percept| percept == 0).count();
    let streak = vec![0; number];
    let ends_with_trigger = percepts.ends_with(&[0]);
    let ends_with_streak = percepts.ends_with(&streak);
    match pattern {
        "in-a-row" => usize::from(ends_with_streak),
        "ladder" => usize::from(ends_with_trigger) + usize::from(ends_with_streak),
        "in-all" => usize::from(trigger_count >= number),
        "every-nth" => usize::from(ends_with_trigger && trigger_count.is_multiple_of(number)),
        "recently" => usize::from(percepts.iter().rev().take(number).contains(&0)),
        "ended" => usize::from(percepts.ends_with(&[streak, vec![1]].concat())),
        _ => panic!("unknown pattern {pattern:?}"),
    }
}

/// Returns a copy of `agent` for every `next` function on `state_count` states and 2 percepts.
fn enumerate_agents(agent: &StateBasedAgent, state_count: usize) -> Vec<StateBasedAgent> {
    let keys = (0..state_count as i64)
        .cartesian_product(0..2)
        .map(|(state, percept)| (Some(InternalState(state)), Percept(percept)))
        .collect_vec();
    let mut agents = Vec::new();
    for next_states in enumerate_sequences(state_count, keys.len()..=keys.len()) {
        let updates = next_states
            .iter()
            .map(|&state| AffineInternalStateUpdate::from_constant(InternalState(state as i64)));
        agents.push(StateBasedAgent {
            next: keys.iter().copied().zip(updates).collect(),
            ..agent.clone()
        });
    }
    agents
}

/// Returns whether two percept sequences that require different actions leave `agent` in the same
/// internal state, so that no action function can make it obey the rule.
fn has_conflicting_state(agent: &StateBasedAgent, pattern: &str, number: usize) -> bool {
    let states_and_actions = enumerate_sequences(2, 1..=6).map(|percepts| {
        let last_step = agent.trace_percepts(&to_percepts(&percepts)).pop().unwrap();
        (
            last_step.state_after,
            compute_required_action(pattern, number, &percepts),
        )
    });
    !states_and_actions
        .unique()
        .map(|(state, _)| state)
        .all_unique()
}

#[test]
fn the_agent_for_each_temporal_rule_is_correct_and_minimal() {
    let patterns = [
        "in-a-row",
        "ladder",
        "in-all",
        "every-nth",
        "recently",
        "ended",
    ];
    for (pattern, number) in patterns.into_iter().cartesian_product(2..=4) {
        let pack = parse_single_question_pack(&format!(
            "ask = 'least-memory', machine.percepts = 3, \
             rule = {{ patterns = ['{pattern}'], number = {number} }}"
        ));
        let question = instantiate_question(&pack, "q:1").question;
        let agent = get_scenario(&question).agents[0].as_state_based().unwrap();
        for percepts in enumerate_sequences(3, 1..=7) {
            let last_action = trace_actions(agent, &percepts).pop().unwrap();
            let expected = Action(compute_required_action(pattern, number, &percepts));
            assert_eq!(
                last_action,
                Some(expected),
                "{pattern} {number} {percepts:?}"
            );
        }

        let state_count = agent.actions.len();
        assert_eq!(
            question.parts[0].prompt.expected,
            AnswerValue::from(state_count)
        );
        // There are too many agents with more than 3 internal states to enumerate.
        let smaller_state_count = state_count - 1;
        if smaller_state_count <= 3 {
            for smaller_agent in enumerate_agents(agent, smaller_state_count) {
                assert!(
                    has_conflicting_state(&smaller_agent, pattern, number),
                    "{pattern} {number}"
                );
            }
        }
    }
}

/// A history, and an action that is taken after it.
type Decision = (Run, Action);

/// Returns the runs of each standard agent that always succeeds in `world`. `decisions` holds
/// every reachable decision.
fn enumerate_successful_agents(world: &World, decisions: &[Decision]) -> Vec<Vec<FinishedRun>> {
    let histories = decisions.iter().map(|(history, _)| history).unique();
    let candidate_rules = histories.map(|history| {
        world
            .available_actions(history)
            .into_iter()
            .map(|action| (RunPattern::from_complete_run(history.elements()), action))
            .collect_vec()
    });
    candidate_rules
        .multi_cartesian_product()
        .map(|rules| enumerate_runs(world, &Agent::from_rules(rules)).unwrap())
        .filter(|runs| always_succeeds(world, runs))
        .collect()
}

/// Returns whether every agent in `runs_by_agent` makes `decision` in some run.
fn is_forced(decision: &Decision, runs_by_agent: &[Vec<FinishedRun>]) -> bool {
    runs_by_agent.iter().all(|runs| {
        runs.iter()
            .any(|finished| finished.run.iter_prefix_action_pairs().contains(decision))
    })
}

#[test]
fn a_proof_is_accepted_iff_it_gives_two_forced_decisions_that_conflict() {
    for question in instantiate_questions(&["no-reactive-proof"]) {
        let Scenario { world, names, .. } = &**get_scenario(&question);
        if !world.task.is_defined() {
            continue;
        }
        let reactive_agents =
            enumerate_reactive_agents(world, &PerceptionFunction::default()).unwrap();
        for (_, runs) in reactive_agents.iter() {
            assert!(!always_succeeds(world, runs));
        }

        let decisions = world
            .list_reachable_transitions(&enumerate_runs(world, &AllActionsPolicy).unwrap())
            .into_iter()
            .map(|(history, action, _)| (history, action))
            .collect_vec();
        let successful_agents = enumerate_successful_agents(world, &decisions);
        for (first, second) in decisions.iter().cartesian_product(&decisions) {
            let (first_history, first_action) = first;
            let (second_history, second_action) = second;
            let is_correct = is_forced(first, &successful_agents)
                && is_forced(second, &successful_agents)
                && first_history.last_state() == second_history.last_state()
                && first_action != second_action;
            let inputs = [
                &names.format_run(first_history),
                names.name_of(*first_action),
                &names.format_run(second_history),
                names.name_of(*second_action),
            ];
            assert_eq!(
                get_verdict(&question, &inputs) == "correct",
                is_correct,
                "{inputs:?}"
            );
        }
    }
}

#[test]
fn each_invalid_proof_about_the_thermostat_gets_its_mistake_kind() {
    let pack = parse_single_question_pack(
        "ask = 'no-reactive-proof', open = true, machine.counters = ['thermostat'], \
         rule = { patterns = ['ladder'], number = 3 }",
    );
    let cold_state = State(0);
    let question = (0..)
        .map(|seed| instantiate_question(&pack, &format!("q:{seed}")).question)
        .find(|question| {
            get_scenario(question)
                .world
                .initial_states
                .states()
                .eq([cold_state])
        })
        .unwrap();
    let cases = [
        (["cold", "on", "cold on cold on cold", "alarm"], "correct"),
        (
            [
                "cold on cold on cold alarm cold",
                "alarm",
                "cold on ok off cold",
                "on",
            ],
            "correct",
        ),
        (
            ["cold", "on", "cold on ok", "off"],
            "wrong: different-last-states",
        ),
        (
            ["cold", "on", "cold on cold", "on"],
            "wrong: same-action-twice",
        ),
        (
            ["cold", "on", "cold off cold off cold", "alarm"],
            "wrong: refutes-one-agent",
        ),
        (
            ["ok off cold", "on", "cold on cold on cold", "alarm"],
            "wrong: impossible-run",
        ),
        (
            ["cold", "off", "cold on cold on cold", "alarm"],
            "wrong: wrong-action-needed",
        ),
    ];
    for (inputs, expected_verdict) in cases {
        assert_eq!(
            get_verdict(&question, &inputs),
            expected_verdict,
            "{inputs:?}"
        );
    }
}

/// Returns the maximum of `objective` over the reactive agents of the example world `file_name`.
fn maximize_over_reactive_agents(
    file_name: &str,
    objective: fn(&World, &[FinishedRun]) -> Option<Number>,
) -> Number {
    let world = &parse_world(&read_example_file(file_name)).world;
    let agents = enumerate_reactive_agents(world, &world.see).unwrap();
    agents
        .iter()
        .filter_map(|(_, runs)| objective(world, runs))
        .max()
        .unwrap()
}

#[test]
fn enumerating_reactive_agents_finds_the_known_optimum() {
    let max_probability = maximize_over_reactive_agents("last-chance.toml", success_probability);
    assert_eq!(max_probability.to_string(), "1/2");
    let max_utility = maximize_over_reactive_agents("thermostat.toml", expected_utility);
    assert_eq!(max_utility.to_string(), "3/2");
}

#[test]
fn two_binary_decisions_give_32_agent_functions_and_8_behaviours() {
    for (counting, expected_count) in [("functions", "32"), ("behaviours", "8")] {
        let pack = parse_pack(&format!(
            "title = 'Test'
             questions = [{{ id = 'q', ask = 'count-standard', world = 'w', \
             counting = '{counting}' }}]
             worlds.w = {{ start = 'e0', horizon = 2, \
             transitions = {{ a0 = ['e0', 'e1'], a1 = ['e0', 'e1'] }} }}"
        ));
        let question = instantiate_question(&pack, "q:1").question;
        assert_eq!(question.format_expected_answers()[0], expected_count);
    }
}

#[test]
fn an_algorithm_whose_fallback_is_unreachable_is_sound() {
    // Each of these conditions holds for every unsolvable task.
    let guard_conditions = [
        "no purely reactive agent succeeds",
        "any agent has a run that fails",
        "first agent that it tries fails",
    ];
    let expected_answers = (0..300)
        .map(|seed| format!("algorithm-in-words:{seed}"))
        .map(|code| instantiate_question(Pack::built_in(), &code).question)
        .filter(|question| {
            let statement = render_plain_text(&question.statement);
            guard_conditions
                .iter()
                .any(|condition| statement.contains(condition))
        })
        .map(|question| question.parts[0].prompt.expected.clone())
        .dedup()
        .collect_vec();
    assert_eq!(expected_answers, [AnswerValue::YesNo(true)]);
}

#[test]
fn the_best_agent_in_the_course_example_is_not_the_one_with_the_best_run() {
    let pack = parse_pack(&format_example_pack(
        "two-agents.toml",
        "ask = 'best-agent'",
    ));
    let question = instantiate_question(&pack, "q:1").question;
    assert_eq!(get_verdict(&question, &["Ag2"]), "correct");
    assert_starts_with(&get_verdict(&question, &["Ag1"]), "wrong");
}
