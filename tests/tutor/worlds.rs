//! World files, and the values that solving them must give.

use agent_tutor::scenario::WorldFile;
use agent_tutor::source::SourceFile;
use serde_json::{Value, json};

use crate::support::{get_example_path, parse_world, solve_to_json};

fn solve_text(text: &str) -> Value {
    solve_to_json(&parse_world(text))
}

fn solve_example(file_name: &str) -> Value {
    solve_text(&std::fs::read_to_string(get_example_path(file_name)).unwrap())
}

/// Returns the run count, EU and P(success) of `agent_name`, and whether it always succeeds.
fn summarize_agent(solution: &Value, agent_name: &str) -> Value {
    let agent = &solution["agents"][agent_name];
    json!([
        agent["run_count"],
        agent["expected_utility"],
        agent["success_probability"],
        agent["pessimistic"]
    ])
}

#[test]
fn the_agent_with_the_best_single_run_has_the_lower_expected_utility() {
    let solution = solve_example("two-agents.toml");
    assert_eq!(solution["reactive_agents"], "32");
    assert_eq!(
        solution["agents"]["Ag1"],
        json!({
            "run_count": "2",
            "runs": [
                { "run": "e0 a0 e1", "probability": "2/5", "utility": "8", "success": true },
                { "run": "e0 a0 e2", "probability": "3/5", "utility": "2", "success": false },
            ],
            "expected_utility": "22/5",
            "pessimistic": false,
            "optimistic": true,
            "success_probability": "2/5",
        })
    );
    assert_eq!(
        summarize_agent(&solution, "Ag2"),
        json!(["2", "23/5", "9/10", false])
    );
    assert_eq!(
        solution["optimal"],
        json!({
            "expected_utility": "23/5",
            "first_actions": ["a1"],
            "pessimistic": false,
            "optimistic": true,
            "success_probability": "9/10",
        })
    );
}

#[test]
fn agents_with_memory_score_higher_in_a_history_dependent_world() {
    let solution = solve_example("history-matters.toml");
    assert_eq!(
        summarize_agent(&solution, "Pusher"),
        json!(["4", "5", "1/2", false])
    );
    assert_eq!(
        summarize_agent(&solution, "Recaller"),
        json!(["2", "9", "1", true])
    );
    assert_eq!(
        summarize_agent(&solution, "Noter"),
        json!(["2", "9", "1", true])
    );
    assert_eq!(solution["optimal"]["expected_utility"], "9");
}

#[test]
fn the_optimal_agent_retries_until_the_horizon() {
    let optimal = &solve_example("last-chance.toml")["optimal"];
    assert_eq!(optimal["success_probability"], "5/8");
    assert_eq!(optimal["expected_utility"], Value::Null);
}

#[test]
fn sum_scoring_adds_the_scores_along_a_run() {
    let solution = solve_example("reactor.toml");
    assert_eq!(
        summarize_agent(&solution, "Bold"),
        json!(["4", "5/4", "1/4", false])
    );
    assert_eq!(
        summarize_agent(&solution, "Careful"),
        json!(["5", "9/2", "1", true])
    );
    assert_eq!(solution["optimal"]["expected_utility"], "9/2");
}

#[test]
fn a_counter_scores_higher_than_a_reactive_thermostat() {
    let solution = solve_example("thermostat.toml");
    assert_eq!(
        summarize_agent(&solution, "Simple"),
        json!(["5", "3/2", null, null])
    );
    assert_eq!(
        summarize_agent(&solution, "Counter"),
        json!(["4", "8/5", null, null])
    );
    assert_eq!(solution["optimal"]["expected_utility"], "71/20");
    assert_eq!(solution["optimal"]["first_actions"], Value::Null);
}

#[test]
fn the_thermostat_raises_the_alarm_on_the_third_cold_reading() {
    let solution = solve_text(
        "percepts = ['cold', 'cold', 'ok', 'cold', 'cold', 'cold']
         [machines.Counter]
         start = 0
         next = { cold = 'i + 1', ok = 0 }
         action = { 0 = 'off', 1 = 'on', 3 = 'alarm' }",
    );
    let expected_trace = json!({
        "memories": ["1", "2", "0", "1", "2", "3"],
        "actions": ["on", "on", "off", "on", "on", "alarm"],
    });
    assert_eq!(solution["agents"]["Counter"]["trace"], expected_trace);
}

#[test]
fn two_actions_give_four_reactive_agents_for_two_states_and_eight_for_three() {
    for (states, expected_count) in [("['a', 'b']", "4"), ("['a', 'b', 'c']", "8")] {
        let text =
            format!("states = {states}\nactions = ['on', 'off']\nstart = 'a'\n[transitions]");
        assert_eq!(solve_text(&text)["reactive_agents"], expected_count);
    }
}

#[test]
fn each_scoring_rule_counts_the_initial_state_and_subtracts_costs() {
    for (scoring, expected_utility) in [
        ("last", "3/2"),
        ("sum", "19/2"),
        ("mean", "17/6"),
        ("worst", "1/2"),
        ("best", "13/2"),
    ] {
        let solution = solve_text(&format!(
            "start = 'a'
             scoring = '{scoring}'
             transitions = {{ 'a go' = ['b'], 'b on' = ['c'], 'c end' = [] }}
             utility = {{ a = 1, b = 7, c = 2 }}
             costs = {{ go = 0.5, end = 100 }}
             agents.Ag = {{}}"
        ));
        let expected_runs = json!([{
            "run": "a go b on c",
            "probability": "1",
            "utility": expected_utility,
            "success": null,
        }]);
        assert_eq!(solution["agents"]["Ag"]["runs"], expected_runs);
        assert_eq!(
            solution["optimal"]["expected_utility"], expected_utility,
            "{scoring}"
        );
    }
}

#[test]
fn an_unlisted_action_ends_a_run_but_the_optimal_agent_takes_only_listed_actions() {
    let solution = solve_text(
        "start = 'a'
         transitions.'a go' = ['b']
         utility = { a = 9, b = 1 }
         agents.Quitter = { a = 'stay' }",
    );
    assert_eq!(solution["agents"]["Quitter"]["runs"][0]["run"], "a");
    assert_eq!(solution["agents"]["Quitter"]["expected_utility"], "9");
    assert_eq!(solution["optimal"]["expected_utility"], "1");
}

#[test]
fn a_state_rule_takes_precedence_over_a_percept_rule_unless_it_is_shorter() {
    for (rules, expected_run) in [
        ("{ dark = 'x', a = 'y' }", "s go a y c"),
        ("{ 's go dark' = 'x', a = 'y' }", "s go a x b"),
    ] {
        let solution = solve_text(&format!(
            "start = 's'
             transitions = {{ 's go' = ['a'], 'a x' = ['b'], 'a y' = ['c'] }}
             see.a = 'dark'
             agents.Ag = {rules}"
        ));
        assert_eq!(solution["agents"]["Ag"]["runs"][0]["run"], expected_run);
    }
}

#[test]
fn alternative_notations_and_crlf_line_endings_give_the_same_values() {
    let lines = [
        "start = 'E0'",
        "[transitions]",
        "'(e₀, α₀)' = { e_1 = '40%', E2 = '0,6' }",
        r"'e0 -\alpha_1->' = { e3 = '1 - 0.1', e4 = '1/10' }",
        "[utility]",
        "'^e0 → a0 → e1' = 8",
        "e2 = 2.0",
        "e3 = '5'",
        "e4 = 1e0",
        "[agents.Ag1]",
        "e0 = 'A0'",
    ];
    let solution = solve_text(&(lines.join("\r\n") + "\r\n"));
    assert_eq!(solution["agents"]["Ag1"]["expected_utility"], "22/5");
    assert_eq!(solution["optimal"]["expected_utility"], "23/5");
    assert_eq!(solution["agents"]["Ag1"]["runs"][0]["run"], "E0 α₀ e_1");
}

#[test]
fn a_keyword_is_accepted_in_any_case_or_width() {
    for scoring in ["Sum", "sum.", "ｓｕｍ"] {
        let solution = solve_text(&format!(
            "start = 'a'
             scoring = '{scoring}'
             transitions.'a go' = ['b']
             utility = {{ a = 1, b = 2 }}"
        ));
        assert_eq!(solution["optimal"]["expected_utility"], "3");
    }
}

#[test]
fn values_are_computed_without_enumerating_the_runs() {
    let solution = solve_text(
        "start = 'h'
         horizon = 200
         scoring = 'sum'
         transitions.toss = { h = 0.5, t = 0.5 }
         utility.t = 1
         agents.Ag = {}
         task.avoid = ['t']",
    );
    let run_count = num_bigint::BigInt::from(2).pow(200);
    assert_eq!(
        summarize_agent(&solution, "Ag"),
        json!([
            run_count.to_string(),
            "100",
            format!("1/{run_count}"),
            false
        ])
    );
    assert_eq!(solution["agents"]["Ag"]["runs"], Value::Null);
}

#[test]
fn the_maximum_horizon_does_not_overflow_the_stack() {
    let solution = solve_text(
        "start = 'a'
         horizon = 100000
         scoring = 'sum'
         transitions.'a go' = ['a']
         utility.a = 1
         agents.Ag = {}",
    );
    assert_eq!(solution["agents"]["Ag"]["runs"][0]["utility"], "100001");
    assert_eq!(solution["optimal"]["expected_utility"], "100001");
}

#[test]
fn similar_names_that_are_meant_to_differ_are_accepted() {
    let header = "start = 's'\nscoring = 'sum'\n";
    let bodies = [
        "utility.won = 1\ntransitions.'s go' = ['won', 'win']",
        "utility = { road = 1, raod = 0 }\ntransitions = { 's go' = 'road', 's wait' = 'raod' }",
        "states = ['s', 'road', 'raod']\ntransitions = { 's go' = 'road', 's wait' = 'raod' }",
        "transitions = { 's go' = 'hht', 's wait' = 'hth', 's stay' = 'thh', 's stop' = 'hhh' }",
        "actions = ['ride', 'rise']\ntransitions.'s ride' = 'e'\nagents.A.s = 'rise'",
        "transitions = { 's drive' = 'e', 'e dive' = 'f' }\nagents.A.s = 'drive'",
        "transitions.'s stay' = 'e'\nagents = { A.s = 'stop', B.s = 'a2' }",
    ];
    for body in bodies {
        let source = SourceFile::new("world.toml", format!("{header}{body}"));
        let report = WorldFile::parse_scenario(&source).err();
        assert_eq!(report.map(|report| report.to_string()), None);
    }
}
