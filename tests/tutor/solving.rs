//! Tests `solve`: worked solutions, the optimal agent of each class, and world file notations.

use std::collections::BTreeMap;

use agent_tutor::explain::{build_worked_solution, format_exact_or_rounded};
use agent_tutor::model::{
    Action, AllActionsPolicy, FinishedRun, Number, Percept, Policy, RunElement, State, World,
    always_succeeds, expected_utility, has_successful_run, integer, ratio, success_probability,
};
use agent_tutor::pack::{Pack, find_marking_inconsistency};
use agent_tutor::render::render_plain_text;
use agent_tutor::scenario::{EXAMPLE_WORLDS, ScenarioSolution, WorldFile};
use agent_tutor::solver::{AgentUtilityAndSuccess, EnumerationError, SolverBudget, enumerate_runs};
use agent_tutor::source::SourceFile;
use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::symbols::find_unexplained_symbols;
use crate::support::world_generator::generate_world_file;
use crate::support::{
    TestDirectory, assert_contains, assert_not_contains, assert_starts_with,
    build_seeded_proptest_config, get_example_path, parse_world, read_example_file, run_tutor,
    solve_scenario, solve_to_json,
};

/// The JSON keys of the optimal agent of each class, from the least capable class to the most.
const OPTIMUM_KEYS: [&str; 3] = ["optimal_reactive", "optimal_through_see", "optimal"];

fn read_example_world(world_name: &str) -> String {
    read_example_file(&format!("{world_name}.toml"))
}

fn solve_example_world(world_name: &str) -> Value {
    solve_to_json(&parse_world(&read_example_world(world_name)))
}

/// Returns the worked solution of `world_text`, and asserts that it explains all its symbols.
fn render_worked_solution(world_text: &str) -> String {
    let scenario = parse_world(world_text);
    let page = build_worked_solution(&solve_scenario(&scenario));
    assert_eq!(find_unexplained_symbols(&page), Vec::<String>::new());
    render_plain_text(&page)
}

#[test]
fn the_worked_solutions_of_the_examples_match_their_snapshots() {
    for name in [
        "two-agents",
        "thermostat",
        "last-chance",
        "history-matters",
        "past-paper",
    ] {
        insta::assert_snapshot!(name, render_worked_solution(&read_example_world(name)));
    }
}

#[test]
fn each_agent_class_has_the_optimum_that_the_examples_document() {
    let get_optima = |world_name, field: &str| {
        let solution = solve_example_world(world_name);
        OPTIMUM_KEYS.map(|key| solution[key][field].clone())
    };
    assert_eq!(
        get_optima("thermostat", "expected_utility"),
        ["3/2", "8/5", "71/20"]
    );
    assert_eq!(
        get_optima("last-chance", "success_probability"),
        ["1/2", "5/8", "5/8"]
    );
    assert_eq!(
        get_optima("history-matters", "pessimistic"),
        [false, true, true]
    );
    assert_eq!(
        get_optima("two-agents", "first_actions"),
        [json!(["a1"]), json!(["a1"]), json!(["a1"])]
    );
}

#[test]
fn an_agent_class_that_cannot_always_choose_an_available_action_never_succeeds() {
    let text = "start = { a = 0.5, b = 0.5 }\n\
                see = { a = 'p', b = 'p' }\n\
                task.reach = ['g']\n\
                utility.g = 1\n\
                transitions = { 'a x' = ['g'], 'b y' = ['g'] }";
    let solution = solve_to_json(&parse_world(text));
    let expected = json!({
        "expected_utility": null,
        "first_actions": null,
        "pessimistic": false,
        "optimistic": false,
        "success_probability": "0",
    });
    assert_eq!(solution["optimal_reactive"], expected);
    assert_eq!(solution["optimal_through_see"], expected);
    assert_contains(
        &render_worked_solution(text),
        "Better sight helps here: it lets an agent keep to the listed actions",
    );
}

#[derive(Clone, Copy)]
enum AgentClass {
    /// The action depends on the last percept.
    Reactive,
    /// The action depends on the whole history of percepts and actions.
    PerceptBased,
}

/// An agent that looks its action up by the part of the history that its class can observe.
#[derive(Clone)]
struct TableAgent<'w> {
    world: &'w World,
    class: AgentClass,
    actions_by_history: BTreeMap<u64, Action>,
}

impl Policy for TableAgent<'_> {
    /// The observed history: a leading 1 bit, then 3 bits per percept and 1 bit per action.
    type State = u64;

    fn compute_next_policy_state(&self, previous: Option<(u64, Action)>, state: State) -> u64 {
        let Percept(percept) = self.world.see.see(state);
        let prefix = match (self.class, previous) {
            (AgentClass::PerceptBased, Some((history, action))) => 2 * history + action.0 as u64,
            _ => 1,
        };
        8 * prefix + percept as u64
    }

    fn choose_actions(&self, history: u64, available_actions: Vec<Action>) -> Option<Vec<Action>> {
        self.actions_by_history
            .get(&history)
            .filter(|action| available_actions.contains(action))
            .map(|&action| vec![action])
    }
}

/// Returns the runs of each agent of `class` that chooses only available actions in `world`.
fn enumerate_agents(world: &World, class: AgentClass) -> Vec<Vec<FinishedRun>> {
    let mut runs_by_agent = Vec::new();
    let mut partial_agents = vec![TableAgent {
        world,
        class,
        actions_by_history: BTreeMap::new(),
    }];
    while let Some(agent) = partial_agents.pop() {
        match enumerate_runs(world, &agent) {
            Err(EnumerationError::MissingRule(run)) => {
                let history = agent.compute_policy_state_after_run(&run);
                // If the agent has an entry for `history`, its action is unavailable.
                if agent.actions_by_history.contains_key(&history) {
                    continue;
                }
                for action in [Action(0), Action(1)] {
                    let mut extended_agent = agent.clone();
                    extended_agent.actions_by_history.insert(history, action);
                    partial_agents.push(extended_agent);
                }
            }
            result => runs_by_agent.push(result.unwrap()),
        }
    }
    runs_by_agent
}

/// Returns the maximum expected utility, and the first actions of the agents that attain it.
fn maximize_utility(
    world: &World,
    runs_by_agent: &[Vec<FinishedRun>],
) -> Option<(Number, Vec<Action>)> {
    let optimal_agents = runs_by_agent
        .iter()
        .max_set_by_key(|runs| expected_utility(world, runs));
    let max_utility = expected_utility(world, optimal_agents.first()?)?;
    let first_actions = optimal_agents
        .iter()
        .filter_map(|runs| runs[0].action_at(0))
        .sorted()
        .dedup()
        .collect();
    Some((max_utility, first_actions))
}

/// Asserts that `values` are the optima over all the agents of `class`.
fn assert_matches_brute_force(world: &World, class: AgentClass, values: AgentUtilityAndSuccess) {
    let runs_by_agent = enumerate_agents(world, class);
    let success = values.success.unwrap();
    assert_eq!(
        success.always_succeeds,
        runs_by_agent
            .iter()
            .any(|runs| always_succeeds(world, runs))
    );
    assert_eq!(
        success.can_succeed,
        runs_by_agent
            .iter()
            .any(|runs| has_successful_run(world, runs))
    );
    if !world.has_all_probabilities() {
        return;
    }

    let max_probability = runs_by_agent
        .iter()
        .map(|runs| success_probability(world, runs))
        .max()
        .unwrap_or(Some(integer(0)));
    assert_eq!(success.probability, max_probability);

    let (max_utility, optimal_first_actions) = maximize_utility(world, &runs_by_agent).unzip();
    let utility = values.utility.as_ref().map(|optimum| &optimum.value);
    assert_eq!(utility, max_utility.as_ref());
    let first_actions = values.utility.and_then(|optimum| optimum.first_actions);
    if world.initial_states.len() == 1 {
        assert_eq!(first_actions, optimal_first_actions);
    } else {
        assert_eq!(first_actions, None);
    }
}

proptest! {
    #![proptest_config(build_seeded_proptest_config(400))]

    #[test]
    fn the_agent_searches_agree_with_brute_force(seed: u64) {
        let scenario = parse_world(&generate_world_file(seed));
        let solution = solve_scenario(&scenario);
        let reactive_values = solution.best_reactive.unwrap().values;
        assert_matches_brute_force(&scenario.world, AgentClass::Reactive, reactive_values);
        let percept_based_values = solution.best_percept_based.unwrap().values;
        assert_matches_brute_force(&scenario.world, AgentClass::PerceptBased, percept_based_values);
    }

    #[test]
    fn every_world_has_a_worked_solution_that_explains_its_symbols(seed: u64) {
        let worked_solution = render_worked_solution(&generate_world_file(seed));
        prop_assert!(worked_solution.contains("Memory and sight"));
    }
}

#[test]
fn run_probabilities_determine_the_values_of_the_named_agents_but_not_the_optima() {
    let scenario = parse_world(&read_example_world("past-paper"));
    let solution = solve_to_json(&scenario);
    let agents = &solution["agents"];
    assert_eq!(agents["Ag1"]["expected_utility"], "49/5");
    assert_eq!(agents["Ag2"]["expected_utility"], "79/5");
    assert_eq!(agents["Ag2"]["success_probability"], "4/5");
    assert_eq!(
        agents["Ag1"]["runs"][1],
        json!({ "run": "e₀ α₀ e₂", "probability": "3/5", "utility": "11", "success": true })
    );
    let expected_optimum = json!({
        "expected_utility": null,
        "first_actions": null,
        "pessimistic": true,
        "optimistic": true,
        "success_probability": null,
    });
    for key in OPTIMUM_KEYS {
        assert_eq!(solution[key], expected_optimum, "{key}");
    }
    assert_eq!(solve_to_json(&parse_world(&scenario.to_toml())), solution);
}

#[test]
fn percepts_are_traced_step_by_step() {
    let text = "percepts = ['cold', 'cold', 'ok', 'cold']\n\
                machines.Counter = { start = 0, next = { cold = 'i + 1', ok = 0 }, \
                action = { 0 = 'off', 1 = 'on', 3 = 'alarm' } }";
    insta::assert_snapshot!(render_worked_solution(text));
}

/// Returns a world file with `state_count` states in a ring and two actions in each state.
/// `settings` holds further top-level keys.
fn format_ring_world(state_count: usize, settings: &str) -> String {
    let transitions = (0..state_count)
        .cartesian_product(1..3)
        .map(|(state, stride)| {
            let near_state = (state + stride) % state_count;
            let far_state = (state + 3 * stride) % state_count;
            format!("'e{state} a{stride}' = {{ e{near_state} = 0.3, e{far_state} = 0.7 }}")
        })
        .join("\n");
    let utilities = (0..state_count)
        .map(|state| format!("e{state} = {}", state * 7 % 10))
        .join("\n");
    format!("start = 'e0'\n{settings}\n[transitions]\n{transitions}\n[utility]\n{utilities}")
}

#[test]
fn a_large_world_is_summarised_and_its_agent_searches_are_skipped() {
    let text = format_ring_world(
        300,
        "horizon = 60\nscoring = 'sum'\nsee = { e1 = 'p', e2 = 'p' }\ntask.reach = ['e100']",
    );
    let solution = solve_to_json(&parse_world(&text));
    assert_eq!(solution["optimal_reactive"], Value::Null);
    assert_eq!(solution["optimal_through_see"], Value::Null);
    insta::assert_snapshot!(render_worked_solution(&text));
}

#[test]
fn an_over_budget_error_suggests_a_horizon_within_the_budget() {
    let build_scenario = |horizon: usize| {
        let settings = format!("horizon = {horizon}\nscoring = 'sum'");
        parse_world(&format_ring_world(40, &settings))
    };
    let error = ScenarioSolution::solve(&build_scenario(100_000), &Default::default())
        .err()
        .unwrap();
    let suggested_horizon: usize = error
        .fix
        .strip_prefix("reduce the horizon (now 100000) to ")
        .unwrap()
        .strip_suffix(" or less")
        .unwrap()
        .parse()
        .unwrap();
    assert!(suggested_horizon > 1000, "{suggested_horizon}");

    let scenario = build_scenario(suggested_horizon);
    let mut budget = SolverBudget::full();
    let plan = AgentUtilityAndSuccess::plan_backward_induction(
        &scenario.world,
        &AllActionsPolicy,
        &mut budget,
    );
    assert!(plan.is_ok());
}

#[test]
fn progress_is_100_percent_after_solving() {
    let text = format_ring_world(300, "horizon = 30\nscoring = 'sum'\ntask.reach = ['e50']");
    let progress = Default::default();
    ScenarioSolution::solve(&parse_world(&text), &progress).unwrap();
    assert_eq!(progress.percent_complete(), 100);
}

#[test]
fn a_long_fraction_is_rounded_but_never_to_an_integer() {
    let epsilon = ratio(1, 3).pow(60);
    let cases = [
        (integer(1) - &epsilon, "just under 1"),
        (integer(2) + &epsilon, "just over 2"),
        (ratio(-22, 7) + &epsilon, "about −3.14286"),
        (epsilon.clone(), "about 2.35898 × 10^−29"),
        (epsilon.recip(), "about 4.23912 × 10^28"),
        (ratio(1, 3), "1/3"),
    ];
    for (number, expected) in cases {
        assert_eq!(format_exact_or_rounded(&number).to_string(), expected);
    }
}

#[test]
fn the_built_in_worlds_have_their_known_values() {
    for world_name in ["thermostat", "two-agents", "reactor"] {
        let stdout = run_tutor(&["solve", world_name, "--json"], "").stdout;
        let solution: Value = serde_json::from_str(&stdout).unwrap();
        let expected = solve_example_world(world_name);
        assert_eq!(solution["agents"], expected["agents"]);
        assert_eq!(solution["optimal"], expected["optimal"]);
    }
    // The optimal agent does `dash`, then `push` twice or `walk` and `shove`. Its last attempt is
    // always `shove`. That gives 0.6 × 0.78 + 0.3 × 0.56.
    let scenario = WorldFile::parse_scenario(&EXAMPLE_WORLDS[3].to_source_file()).unwrap();
    assert_eq!(
        solve_to_json(&scenario)["optimal"]["expected_utility"],
        "159/250"
    );
}

#[test]
fn practice_on_a_world_asks_every_supported_kind_before_repeating_one() {
    let path = get_example_path("two-agents.toml");
    let pack = Pack::from_world(SourceFile::open(path.as_ref()).unwrap(), "two-agents").unwrap();
    let template_ids = pack
        .templates
        .iter()
        .map(|template| template.id.as_str())
        .sorted()
        .collect_vec();
    insta::assert_snapshot!(template_ids.join(" "));

    let question_count = template_ids.len().to_string();
    let args = ["practice", "--world", &path, "--count", &question_count];
    let stdout = run_tutor(&args, &":skip\n".repeat(99)).stdout;
    let asked_template_ids = stdout
        .lines()
        .filter_map(|line| line.strip_prefix("Question ")?.split(['[', ']']).nth(1))
        .filter_map(|code| code.split(':').next())
        .sorted()
        .collect_vec();
    assert_eq!(asked_template_ids, template_ids);

    let output = run_tutor(&["mark", "best-agent:1", "--world", &path, "--", "Ag2"], "");
    assert_starts_with(&output.stdout, "Correct");
}

#[test]
fn a_world_with_only_run_probabilities_displays_them_and_omits_kinds_that_need_more() {
    let source = SourceFile::new("paper", read_example_world("past-paper"));
    let pack = Pack::from_world(source, "paper").unwrap();
    let kind_ids = pack
        .templates
        .iter()
        .map(|template| template.kind_id.as_str())
        .collect_vec();
    let probability_kind_ids = ["expected-utility", "best-agent", "success-probability"];
    for kind_id in probability_kind_ids {
        assert!(kind_ids.contains(&kind_id), "{kind_id}");
    }
    for kind_id in ["optimal-value", "build-optimal", "run-probability"] {
        assert!(!kind_ids.contains(&kind_id), "{kind_id}");
    }
    for (template, seed) in pack.templates.iter().cartesian_product(0..5) {
        let instance = template.instantiate(seed).unwrap();
        let inconsistency = find_marking_inconsistency(&instance.question);
        assert_eq!(inconsistency, None, "{}", instance.code);
        if probability_kind_ids.contains(&template.kind_id.as_str()) {
            assert_contains(&instance.to_plain_text(), "P(e₀ α₁ e₄) = 0.2");
        }
    }
}

/// The parts of a solution that do not depend on the names in the world file.
#[derive(Debug, PartialEq)]
struct SolutionValues {
    runs: Vec<Vec<RunElement>>,
    first_agent_values: AgentUtilityAndSuccess,
    optimal_values: AgentUtilityAndSuccess,
}

/// Writes `bytes` to a file, and solves it as a world file.
fn solve_file_bytes(bytes: &[u8]) -> SolutionValues {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let scenario = WorldFile::parse_scenario(&SourceFile::open(file.path()).unwrap()).unwrap();
    let solution = solve_scenario(&scenario);
    let runs = solution
        .agents
        .iter()
        .flat_map(|agent| agent.runs.iter().flatten())
        .map(|finished| finished.run.elements().collect())
        .collect();
    SolutionValues {
        runs,
        first_agent_values: solution.agents[0].values.clone(),
        optimal_values: solution.optimal_values,
    }
}

fn encode_utf16_with_bom(text: &str, encode_unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(encode_unit)
        .collect()
}

#[test]
fn the_solution_is_independent_of_encoding_and_notation() {
    let original = read_example_world("two-agents");
    let replace_key = |key: &str| original.replace("\"e0 a0\"", key);
    let utf8_variants = [
        format!("\u{FEFF}{}", original.replace('\n', "\r\n")),
        original.replace(" = ", "\t=\t").trim_end().into(),
        replace_key("\"E₀ α₀\""),
        replace_key("'e_0 \\alpha_0'"),
        replace_key("'$e_{0} \\xrightarrow{\\alpha_{0}}$'"),
        replace_key("\"(e0, a0)\""),
        replace_key("\"e0 → a0\""),
        replace_key(r#""e0 \to a0""#).replace("0.4", r#""\frac{2}{5}""#),
        replace_key(r#""e0 \rightarrow a0""#),
        replace_key("\"e0 -a0->\""),
        original.replace("0.4", "\"40%\"").replace("0.6", "\"0,6\""),
        // One name appears with a combining accent and with a precomposed one.
        original
            .replace("\ne1 =", "\n\"cafe\u{301}\" =")
            .replace("{ e1", "{ \"café\"")
            .replace("\"e1\"", "\"CAFÉ\""),
        original
            .replace("\ne2 =", "\n\"倉庫\" =")
            .replace(" e2 =", " \"倉庫\" =")
            .replace("a1", "идти"),
    ];
    let utf16_variants = [
        encode_utf16_with_bom(&original, u16::to_le_bytes),
        encode_utf16_with_bom(&original, u16::to_be_bytes),
    ];
    let expected = solve_file_bytes(original.as_bytes());
    for bytes in utf8_variants
        .map(String::into_bytes)
        .into_iter()
        .chain(utf16_variants)
    {
        assert_eq!(
            solve_file_bytes(&bytes),
            expected,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn control_characters_in_a_world_never_reach_stdout() {
    const RIGHT_TO_LEFT_OVERRIDE: char = '\u{202E}';
    let directory = tempfile::tempdir().unwrap();
    // Windows does not allow a control character in a file name.
    let file_name = if cfg!(unix) {
        "odd\u{1B}[31m.toml"
    } else {
        "odd[31m.toml"
    };
    let path = directory.path().join(file_name);
    let story = "story = \"\\u001B[2J \\u009B1m \\u0007 \\u202E\"";
    let world = read_example_world("two-agents").replace("agents.Ag1", "agents.\"A\\u001Bc\"");
    std::fs::write(&path, format!("{story}\n{world}")).unwrap();
    let path = path.to_str().unwrap();
    for args in [
        &["solve", path][..],
        &["generate", "--world", path],
        &["topics", "--world", path],
        &["stats", "--world", path],
    ] {
        let output = run_tutor(args, "");
        assert_eq!(output.exit_code, 0, "{args:?}");
        let text = output.stdout.replace('\n', "");
        assert!(!text.contains(char::is_control), "{args:?}");
        assert!(!text.contains(RIGHT_TO_LEFT_OVERRIDE), "{args:?}");
    }
}

#[test]
fn without_probabilities_the_optimal_agent_is_not_one_that_always_fails() {
    let text = "see = { dl = 'dark', dr = 'dark' }\n\
                utility = { lost = 1, win = 9 }\n\
                task.reach = ['win']\n\
                start = 'e0'\n\
                [transitions]\n\
                'e0 quit' = ['lost']\n'e0 go' = ['l', 'r']\n\
                'l go' = ['dl']\n'r go' = ['dr']\n\
                'dl a' = ['win']\n'dl b' = ['lost']\n\
                'dr a' = ['lost']\n'dr b' = ['win']";
    let stdout = TestDirectory::with_file("w.toml", text).run_expecting_success("solve w.toml", "");
    assert_contains(&stdout, "in e0, do go");
    assert_not_contains(&stdout, "e0, do quit");
    assert_not_contains(&stdout, "e0, it does quit");
}

#[test]
fn runs_with_very_long_fractions_are_omitted_and_the_values_stay_exact() {
    let text = "start = 'a'\nhorizon = 7\nscoring = 'sum'\n\
                utility = { a = 1, b = 1 }\n\
                agents.A.a = 'x'\n\
                transitions.'a x' = { a = '1/7^11000', b = '1-1/7^11000' }\n\
                transitions.'b x' = { a = '1/3^20000', b = '1-1/3^20000' }";
    let agent = &solve_to_json(&parse_world(text))["agents"]["A"];
    assert_eq!(agent["run_count"], "128");
    assert!(agent["runs"].is_null());
    assert_eq!(agent["expected_utility"], "8");
}

#[test]
fn a_run_of_100_000_transitions_is_summarised() {
    let text = "start = 'a'\nhorizon = 100000\nscoring = 'mean'\n\
                transitions.'a x' = 'a'\nutility.a = 1\nagents.A.a = 'x'\nsee.a = 'p'";
    let stdout = TestDirectory::with_file("w.toml", text).run_expecting_success("solve w.toml", "");
    assert_contains(&stdout, "The best expected utility is 1.");
}
