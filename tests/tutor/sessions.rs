//! Tests a pack's assignments (`[[sessions]]`) and self-assessed questions in line mode.

use itertools::Itertools;

use crate::support::manual::read_manual_pack;
use crate::support::{TestDirectory, assert_contains};

fn install_manual_pack() -> TestDirectory {
    let directory = TestDirectory::with_file("week1.toml", &read_manual_pack());
    directory.run_expecting_success("pack add week1.toml", "");
    directory
}

/// Runs a command in a new installation of the manual's pack, and returns stdout.
fn run_with_manual_pack(command_line: &str, input: &str) -> String {
    install_manual_pack().run_expecting_success(command_line, input)
}

fn extract_question_codes(stdout: &str) -> Vec<&str> {
    stdout
        .lines()
        .filter(|line| line.starts_with("Question "))
        .filter_map(|heading| heading.split(['[', ']']).nth(1))
        .collect()
}

fn extract_template_ids(stdout: &str) -> Vec<&str> {
    extract_question_codes(stdout)
        .into_iter()
        .filter_map(|code| code.split(['/', ':']).nth(1))
        .collect()
}

#[test]
fn an_assignment_asks_its_questions_in_order_and_prints_one_summary() {
    let stdout = run_with_manual_pack("--session week-1", &":skip\n".repeat(9));
    assert_eq!(
        extract_template_ids(&stdout),
        ["two-steps", "courier-eu", "why-a-set", "runs-tau"]
    );
    let summaries = stdout
        .lines()
        .filter(|line| line.starts_with("Summary"))
        .collect_vec();
    assert_eq!(summaries.len(), 1, "{stdout}");
    assert_contains(summaries[0], "week-1");
}

#[test]
fn an_incorrect_answer_inserts_a_follow_up_question_into_an_assignment() {
    let input = format!("0.999\n{}", ":skip\n".repeat(9));
    let stdout = run_with_manual_pack("--session week-1", &input);
    assert_eq!(
        extract_template_ids(&stdout),
        [
            "two-steps",
            "two-steps",
            "courier-eu",
            "why-a-set",
            "runs-tau"
        ]
    );
}

#[test]
fn a_seeded_exam_has_the_same_questions_for_every_learner_and_in_generate() {
    let first_exam = run_with_manual_pack("--session mock", ":goto 2\n:goto 3\n");
    let second_exam = run_with_manual_pack("--session mock", ":goto 2\n:goto 3\n");
    let generated = run_with_manual_pack("generate --session mock", "");
    assert_eq!(
        extract_template_ids(&first_exam),
        ["courier-paper", "what-reacts", "eu-two-steps"]
    );
    let codes = extract_question_codes(&first_exam);
    assert_eq!(codes, extract_question_codes(&second_exam));
    assert_eq!(codes, extract_question_codes(&generated));
    assert_contains(&first_exam, "20 minutes");
}

#[test]
fn the_time_flag_overrides_the_time_limit_of_an_assignment() {
    let stdout = run_with_manual_pack("exam --session mock --time 7m", "");
    assert_contains(&stdout, "7 minutes");
}

#[test]
fn a_drill_cycles_through_an_assignment_with_new_instances() {
    let stdout = run_with_manual_pack("drill --session week-1", &":skip\n".repeat(5));
    assert_eq!(
        extract_template_ids(&stdout),
        ["two-steps", "courier-eu", "runs-tau"].repeat(2)
    );
    assert!(
        extract_question_codes(&stdout).iter().all_unique(),
        "{stdout}"
    );
}

#[test]
fn a_self_assessed_answer_is_recorded_with_no_marks() {
    let directory = install_manual_pack();
    let stdout = directory.run_expecting_success(
        "practice week1/why-a-set:1 --count 1",
        "Because results are uncertain\nyes\n",
    );
    let offsets = [
        "answer> ",
        "Model answer.",
        "Correct, by your own judgement",
    ]
    .map(|phrase| stdout.find(phrase).unwrap());
    assert!(offsets.is_sorted(), "{stdout}");

    let stats = directory.run_and_parse_json("stats --json --pack week1");
    assert_eq!(stats["attempts"], 1);
    assert_eq!(stats["correct"], 0);
    let csv = directory.run_expecting_success("stats --csv --pack week1", "");
    assert_contains(&csv, ",self-right,0,0,");
}

#[test]
fn an_incorrectly_answered_question_with_one_variant_is_repeated_later() {
    let pack_text = "title = 't'
        questions = [
            { id = 'x', ask = 'count', prompt = 'x?', answer = 4 },
            { id = 'y', ask = 'count', prompt = 'y?', answer = 4 },
        ]
        sessions = [{ name = 's', questions = ['x', 'y'] }]";
    let directory = TestDirectory::with_file("p.toml", pack_text);
    directory.run_expecting_success("pack add p.toml", "");
    let stdout = directory.run_expecting_success("--session s", "5\n4\n4\n");
    assert_eq!(extract_template_ids(&stdout), ["x", "y", "x"]);
}
