//! Marks typed answers to pack questions. Tests of the parsers alone are in `src/answer/`.

use std::sync::LazyLock;

use agent_tutor::pack::Pack;
use agent_tutor::question::Question;
use itertools::Itertools;

use crate::support::{
    get_example_path, get_feedback, get_verdict, instantiate_question, parse_pack,
};

static SAMPLE_PACK: LazyLock<Pack> = LazyLock::new(|| {
    parse_pack(&(read_example("answers.toml") + &read_example("more-answers.toml")))
});

fn read_example(file_name: &str) -> String {
    std::fs::read_to_string(get_example_path(file_name)).unwrap()
}

fn instantiate_sample_question(template_id: &str) -> Question {
    instantiate_question(&SAMPLE_PACK, &format!("{template_id}:1")).question
}

/// Returns a question whose expected answer is `0.4`.
fn build_two_fifths_question() -> Question {
    let pack = parse_pack(
        "title = 't'\nquestions = [{ id = 'q', ask = 'number', prompt = 'p', answer = 0.4 }]",
    );
    instantiate_question(&pack, "q:1").question
}

/// Checks each row of a TSV file whose columns are a template id, a verdict and an input.
fn assert_expected_verdicts(file_name: &str) {
    let mut failures = Vec::new();
    for row in read_example(file_name).lines().skip(1) {
        let (template_id, expected, input) = row.splitn(3, '\t').collect_tuple().unwrap();
        let question = instantiate_sample_question(template_id);
        if !get_verdict(&question, &[input]).starts_with(expected) {
            let feedback = get_feedback(&question, &[input]);
            failures.push(format!(
                "{template_id}: “{input}” should be {expected}: {feedback}"
            ));
        }
    }
    assert_eq!(failures, Vec::<String>::new());
}

#[test]
fn every_sample_answer_gets_its_expected_verdict() {
    assert_expected_verdicts("answers.tsv");
}

#[test]
fn every_alternative_notation_gets_its_expected_verdict() {
    assert_expected_verdicts("more-answers.tsv");
}

#[test]
fn feedback_on_an_accepted_rounding_gives_the_exact_value() {
    assert_eq!(
        get_feedback(&instantiate_sample_question("thirds"), &["0.67"]),
        "Correct. You gave 0.67. The exact value is 2/3."
    );
}

fn nest_in_parentheses(text: &str, depth: usize) -> String {
    format!("{}{text}{}", "(".repeat(depth), ")".repeat(depth))
}

#[test]
fn input_at_a_limit_is_marked() {
    let question = instantiate_sample_question("eu");
    let deepest_input = nest_in_parentheses("4.4", 64);
    let longest_input = format!("4.4{}", "0".repeat(1997));
    assert_eq!(get_verdict(&question, &[&deepest_input]), "correct");
    assert_eq!(get_verdict(&question, &[&longest_input]), "correct");
    assert_eq!(get_verdict(&question, &["10^9999"]), "wrong");
}

#[test]
fn input_over_a_limit_is_rejected_with_that_limit() {
    let question = instantiate_sample_question("eu");
    for (input, limit) in [
        (nest_in_parentheses("4.4", 65), "64 deep"),
        ("1".repeat(2001), "2000 characters"),
        ("10^10000".into(), "10000 digits"),
        ("9^9999/7^9999+".repeat(100) + "1", "digits"),
    ] {
        let feedback = get_feedback(&question, &[&input]);
        assert!(feedback.starts_with("Try again"), "{feedback}");
        assert!(feedback.contains(limit), "{feedback}");
    }
}

#[test]
fn an_incorrect_fraction_is_incorrect_despite_a_matching_rounding() {
    let question = build_two_fifths_question();
    assert_eq!(get_verdict(&question, &["17/42 = 0.40"]), "wrong");
    assert!(!get_feedback(&question, &["17/42 = 0.40"]).contains("rounded too far"));
}

#[test]
fn equality_chains_and_ratios_of_percentages_are_accepted() {
    let question = build_two_fifths_question();
    for input in ["2/5 = 0.40", "0.667 * 0.6 = 0.40", "20%/50%", "0.2/(50%)"] {
        assert_eq!(get_verdict(&question, &[input]), "correct", "{input}");
    }
}

#[test]
fn ambiguous_expressions_and_bounds_are_not_marked() {
    let question = build_two_fifths_question();
    for input in ["200/5%", "2/5 1/2", "less than: 0.4", "At most: 0.4"] {
        assert_eq!(get_verdict(&question, &[input]), "retry", "{input}");
    }
}
