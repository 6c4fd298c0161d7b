//! Tests the subcommands by running the binary.

use std::io::Read;

use agent_tutor::model::{Number, integer};
use agent_tutor::notation::format_decimal_or_fraction;
use agent_tutor::pack::Pack;
use agent_tutor::tutor::ExamDate;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::support::{
    TestDirectory, assert_contains, assert_not_contains, assert_starts_with, get_example_path,
    parse_world, run_tutor, solve_to_json, spawn_tutor,
};

/// Asserts that the command succeeds with an empty stderr, and parses each line of stdout.
fn run_and_parse_json_lines(args: &[&str]) -> Vec<Value> {
    let output = run_tutor(args, "");
    assert_eq!(output.stderr, "");
    assert_eq!(output.exit_code, 0);
    output
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Runs `generate --json` with the whitespace-separated `flags`.
fn generate_questions(flags: &str) -> Vec<Value> {
    let mut args = vec!["generate", "--json"];
    args.extend(flags.split_whitespace());
    run_and_parse_json_lines(&args)
}

fn mark_answer(code: &str, answer: &Value) -> Value {
    run_and_parse_json_lines(&["mark", code, "--json", "--", answer.as_str().unwrap()]).remove(0)
}

fn parse_number(value: &Value) -> Number {
    value.as_str().unwrap().parse().unwrap()
}

fn convert_json_to_toml(document: &Value) -> String {
    format_toml_entries(document.as_object().unwrap()).join("\n")
}

fn format_toml_entries(table: &Map<String, Value>) -> Vec<String> {
    table
        .iter()
        .map(|(key, value)| format!("'{key}' = {}", format_toml_value(value)))
        .collect()
}

fn format_toml_value(value: &Value) -> String {
    match value.as_object() {
        Some(table) => format!("{{ {} }}", format_toml_entries(table).join(", ")),
        None => value.to_string(),
    }
}

#[test]
fn generate_covers_every_template_and_is_deterministic() {
    let template_count = Pack::built_in()
        .select_templates(&Default::default())
        .unwrap()
        .len();
    let flags = format!("--seed 7 --count {template_count}");
    let questions = generate_questions(&flags);
    assert_eq!(questions, generate_questions(&flags));
    let template_ids = questions
        .iter()
        .map(|question| question["code"].as_str().unwrap().split(':').next());
    assert_eq!(template_ids.unique().count(), template_count);
}

#[test]
fn generate_filters_by_kind_and_level() {
    let kinds_and_levels = generate_questions("--count 20 --ask trace --ask success --level 2")
        .iter()
        .map(|question| format!("{} {}", question["ask"], question["level"]))
        .sorted()
        .dedup()
        .collect_vec();
    assert_eq!(kinds_and_levels, ["\"success\" 2", "\"trace\" 2"]);
}

#[test]
fn show_mark_and_solve_agree_with_a_generated_question() {
    for question in generate_questions("--seed 1 --count 8 --ask expected-utility") {
        let code = question["code"].as_str().unwrap();
        let part = &question["parts"][0];
        let mistake = &part["mistakes"][0];
        assert_eq!(
            run_and_parse_json_lines(&["show", code, "--json"])[0],
            question
        );
        assert_eq!(mark_answer(code, &part["answer"])["verdict"], "correct");
        assert_eq!(
            mark_answer(code, &mistake["answer"])["mistake"],
            mistake["id"]
        );
        assert_eq!(mark_answer(code, &json!("4 or 5"))["verdict"], "retry");

        let world_text = convert_json_to_toml(&question["given"]["world"]);
        let solution = solve_to_json(&parse_world(&world_text));
        let agent_name = question["given"]["agent"].as_str().unwrap();
        assert_eq!(
            solution["agents"][agent_name]["expected_utility"],
            part["answer"]
        );
    }
}

#[test]
fn question_codes_are_stable() {
    let codes = [
        "eu-two-steps:4821",
        "trace-see:7",
        "build-two-choices:12",
        "runs-tau:3",
    ];
    let questions = codes.map(|code| run_tutor(&["show", code], "").stdout);
    insta::assert_snapshot!(questions.join("\n"));
}

#[test]
fn a_pack_parameter_has_the_same_value_in_the_world_and_the_story() {
    let pack_path = get_example_path("couriers.toml");
    let args = ["generate", "--json", "--count", "12", "--pack", &pack_path];
    for question in run_and_parse_json_lines(&args) {
        let world = &question["given"]["world"];
        let probability = parse_number(&world["transitions"]["depot ride"]["on_time"]);
        let utility = parse_number(&world["utility"]["on_time"]);
        let expected_phrase = format!(
            "with probability {}.",
            format_decimal_or_fraction(&probability)
        );
        assert_contains(question["text"].as_str().unwrap(), &expected_phrase);
        let expected_answer = &probability * utility + (integer(1) - &probability) * integer(2);
        assert_eq!(
            parse_number(&question["parts"][0]["answer"]),
            expected_answer
        );
    }
}

#[test]
fn topics_lists_kinds_and_templates() {
    let topics = run_and_parse_json_lines(&["topics", "--json"]).remove(0);
    assert_eq!(topics[0]["topic"], "runs");
    assert_eq!(topics[0]["kinds"][0]["ask"], "next-states");
    assert_contains(&run_tutor(&["topics"], "").stdout, "eu-two-steps (level 2)");
}

#[test]
fn invalid_input_exits_with_1_and_invalid_arguments_with_2() {
    let cases: [(&[&str], i32, &str); 6] = [
        (
            &["show", "eu-two-step:1"],
            1,
            "Did you mean “eu-two-steps”?",
        ),
        (&["show", "nonsense"], 1, "a code is"),
        (&["solve", "missing.toml"], 1, "cannot be read"),
        (
            &["generate", "--topic", "utilty"],
            2,
            "Did you mean “utility”?",
        ),
        (&["generate", "--level", "5"], 2, "--level"),
        (&["dance"], 2, "dance"),
    ];
    for (args, expected_exit_code, expected_message) in cases {
        let output = run_tutor(args, "");
        assert_eq!(output.exit_code, expected_exit_code, "{args:?}");
        assert_eq!(output.stdout, "", "{args:?}");
        assert_contains(&output.stderr, expected_message);
    }
}

#[test]
fn a_broken_pipe_exits_with_0_and_no_error_message() {
    let home = tempfile::tempdir().unwrap();
    let mut child = spawn_tutor(home.path(), &["generate", "--count", "1000000"]);
    let mut stdout = child.stdout.take().unwrap();
    stdout.read_exact(&mut [0; 10]).unwrap();
    drop(stdout);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[test]
fn line_mode_runs_a_complete_practice_activity() {
    let input = ":help\n4 or 5\n:hint\n:steps\n:steps\n0.5\n:steps\n1000\n\
                 :skip\n:skip\n:skip\n:skip\n:lesson\n:glossary tau\n:quit\n";
    let args = [
        "practice",
        "eu-one-step:1",
        "--ask",
        "expected-utility",
        "--seed",
        "1",
    ];
    let output = run_tutor(&args, input);
    assert_eq!(output.stderr, "");
    assert_eq!(output.exit_code, 0);
    insta::assert_snapshot!(output.stdout);
}

#[test]
fn line_mode_prompts_again_only_for_the_unparsable_part() {
    let args = ["practice", "success-one-step:1", "--count", "1"];
    let stdout = run_tutor(&args, "yes\nperhaps\nyes\n").stdout;
    let events_by_prefix = [
        ("pessimistic [", "first prompt"),
        ("optimistic [", "second prompt"),
        ("Try again", "retry"),
        ("Correct", "result"),
        ("Not quite", "result"),
        ("Summary", "result"),
    ];
    let events = stdout
        .lines()
        .filter_map(|line| {
            events_by_prefix
                .iter()
                .find(|(prefix, _)| line.starts_with(prefix))
        })
        .map(|&(_, event)| event)
        .collect_vec();
    assert_eq!(
        events,
        [
            "first prompt",
            "second prompt",
            "retry",
            "second prompt",
            "result",
            "result"
        ]
    );
}

#[test]
fn a_resumed_question_keeps_the_parts_already_entered() {
    for resume_command in ["practice --topic rational", ""] {
        let directory = TestDirectory::new();
        directory.run_expecting_success("practice belief-twice:7", "6/7\n:quit\n");
        let stdout = directory.run_expecting_success(resume_command, "0.96\n");
        assert_contains(&stdout, "You left off here");
        assert_contains(&stdout, "Correct. You gave 6/7; then 0.96");
    }
}

#[test]
fn only_an_over_rounded_answer_gets_the_rounding_feedback() {
    let mark_input = |input| run_tutor(&["mark", "eu-two-steps:4821", "--", input], "").stdout;
    assert_starts_with(
        &mark_input("2.5"),
        "Not quite. That is close: 2.5 is what you get if the right value is rounded too far.",
    );
    assert_not_contains(&mark_input("2.6"), "close");
    assert_not_contains(&mark_input("3"), "close");
}

#[test]
fn an_exam_date_without_a_year_is_its_next_occurrence() {
    let today = jiff::civil::date(2030, 3, 1);
    let parse_date = |input| Some(ExamDate::parse(input, today).ok()?.0?.to_string());
    assert_eq!(parse_date("tomorrow").as_deref(), Some("2030-03-02"));
    assert_eq!(parse_date("8 Jan").as_deref(), Some("2031-01-08"));
    assert_eq!(parse_date("March 1").as_deref(), Some("2030-03-01"));
    assert_eq!(parse_date("8/1"), None);
}
