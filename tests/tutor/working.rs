//! Marks typed working: its routes, its errors, its method marks, and what is recorded of them.

use agent_tutor::export::mark_answers_to_json;
use agent_tutor::pack::Pack;
use agent_tutor::question::Question;
use agent_tutor::render::render_plain_text;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::{build_seeded_proptest_config, instantiate_question, parse_pack};

/// Its runs give 0.16 × 3, 0.24 × (−2), 0.36 × (−2) and 0.24 × 7, which total 0.96.
const FOUR_RUNS: &str = "eu-losses:89470";
const ONE_RUN_SHORT: &str = "0.16*3 + 0.24*(-2) + 0.24*7 = 1.68";

fn mark(code: &str, text: &str) -> Value {
    let question = instantiate_question(Pack::built_in(), code).question;
    mark_answers_to_json(&question, &[text])
}

fn build_written_question(answer: &str) -> Question {
    let pack = parse_pack(&format!(
        "title = 't'\n[[questions]]\nid = 'q'\nask = 'number'\nprompt = '${{a}} and ${{b}}?'\n\
         vary = {{ a = [6], b = [5] }}\nanswer = '{answer}'"
    ));
    instantiate_question(&pack, "q:1").question
}

fn get_first_diagnosis(marking: &Value) -> [&str; 2] {
    ["error", "evidence"].map(|key| marking["diagnoses"][0][key].as_str().unwrap_or_default())
}

fn assert_feedback_has(marking: &Value, expected: &str) {
    let feedback = marking["feedback"].as_str().unwrap();
    assert!(feedback.contains(expected), "{feedback}");
}

#[test]
fn right_working_is_accepted_by_any_route() {
    for text in [
        "7*0.24 + 3*0.16 - 2*0.36 - 2*0.24",
        "0.4*(0.4*3 + 0.6*(-2)) + 0.6*(0.6*(-2) + 0.4*7) = 0 + 0.96 = 0.96",
        "P1 = 0.4*0.4 = 0.16\nP2 = 0.4*0.6\nEU = P1*3 + P2*(7 - 2) + 0.36*(-2)",
        "run 1: 0.16 x 3 = 0.48; run 2: -0.48; run 3: -0.72; run 4: 1.68; so the answer is 0.96",
        "EU(Ag1) = 0.48 - 0.48\n + 1.68 - 0.72\n = 0.96",
        "(0.48 - 0.48 +\n1.68 - 0.72)",
        "there are 4 runs, 2 in each branch\nthe cliff branch is worth 0\ntotal 0 + 60% of 1.6 = 0.96",
        "cliff -> 0; coast -> 0.6*1.6 = 0.96; 0.96 > 0, so add them up -> 0.96",
    ] {
        assert_eq!(mark(FOUR_RUNS, text)["verdict"], "correct", "{text}");
    }
}

#[test]
fn a_last_line_that_is_not_the_answer_is_not_marked_as_one() {
    for text in [
        "0.96; since 0.6*1.6 + 1 = 1.96",
        "The answer is 0.96; 0.4*0.4 = 0.16",
        "0.96; half of 1.92",
        "0.96; or 1.68",
    ] {
        assert_ne!(mark(FOUR_RUNS, text)["verdict"], "wrong", "{text}");
    }
}

#[test]
fn an_error_in_nested_working_is_located() {
    let text = "cliff = 0.4*3 - 0.6*2 = 0\ncoast = 0.4*7 - 0.6*2 = 1.6\nEU = 0.4*0 + 0.5*1.6";
    let marking = mark(FOUR_RUNS, text);
    assert_eq!(get_first_diagnosis(&marking), ["wrong-operand", "shown"]);
    assert_feedback_has(&marking, "0.4 × 0 + [0.5] × 1.6");
}

#[test]
fn a_missing_run_is_named_and_earns_method_marks() {
    let marking = mark(FOUR_RUNS, ONE_RUN_SHORT);
    let diagnosis = json!({
        "error": "term-omitted",
        "subject": "fog skim coast dive sea",
        "evidence": "shown",
    });
    assert_eq!(marking["diagnoses"], json!([diagnosis]));
    assert_eq!(marking["mistake"], Value::Null);
    assert_eq!(marking["marks"], 2);
    assert_eq!(marking["out_of"], 3);
}

#[test]
fn a_wrong_number_is_marked_on_the_line_where_it_first_appears() {
    let marking = mark(
        FOUR_RUNS,
        "0.4*0.5 = 0.2\n0.2*3 - 0.48 - 0.72 + 1.68 = 1.08",
    );
    assert_feedback_has(&marking, "your 0.5 should be 0.4");
    assert_feedback_has(&marking, "Your line 1 is  0.4 × [0.5] = 0.2");
}

#[test]
fn a_false_equality_is_sent_back_in_practice_but_earns_method_marks_in_an_exam() {
    let marking = mark(FOUR_RUNS, "0.24*7 = 1.86; 0.48 - 0.48 - 0.72 + 1.86 = 1.14");
    assert_eq!(marking["verdict"], "retry");
    assert_feedback_has(&marking, "In line 1, 0.24 × 7 is not equal to 1.86");
    assert_eq!(get_first_diagnosis(&marking), ["arithmetic", "shown"]);
    assert_eq!(marking["marks"], 2);
}

#[test]
fn a_bare_value_is_only_offered_a_cause_and_earns_nothing() {
    let marking = mark(FOUR_RUNS, "2.64");
    assert_eq!(get_first_diagnosis(&marking), ["term-repeated", "fits"]);
    assert_feedback_has(&marking, "2.64 is what you get if you count the run");
    assert_eq!(marking["marks"], 0);
}

#[test]
fn a_slip_that_shares_its_value_with_a_named_mistake_is_offered_beside_it() {
    let marking = mark("eu-one-step:3", "0");
    assert_eq!(marking["mistake"], "likeliest-run");
    assert_feedback_has(
        &marking,
        "A likely cause: 0 is the utility of the likeliest run",
    );
    assert_feedback_has(&marking, "You also get that value if you leave out the run");
}

#[test]
fn several_rough_roundings_are_one_error() {
    let marking = mark(FOUR_RUNS, "0.2*3 + 0.2*(-2) + 0.4*(-2) + 0.2*7 = 0.8");
    assert_eq!(get_first_diagnosis(&marking)[0], "rounding");
    assert_eq!(marking["marks"], 2);
}

#[test]
fn a_line_that_is_right_for_another_quantity_is_not_called_wrong_as_a_fact() {
    let marking = mark(
        "belief-once:54823",
        "0.5*0.7 = 0.35; 0.5*0.4 = 0.2; 0.2/0.55 = 0.364",
    );
    assert_eq!(get_first_diagnosis(&marking)[1], "fits");
}

#[test]
fn a_sign_that_is_lost_between_lines_is_marked_where_it_is_lost() {
    let marking = mark(
        FOUR_RUNS,
        "0.36*(-2) = -0.72\n0.48 - 0.48 + 0.72 + 1.68 = 2.4",
    );
    assert_feedback_has(&marking, "Your line 2 is  0.48 − 0.48 + [0.72] + 1.68");
}

#[test]
fn an_error_that_makes_the_best_action_lose_is_found_on_its_own_line() {
    let text = "glide = 0.3*6 + 0.7*3 = 3.9; dive = 0.5*9 + 0.5*0 = 4.5; max = 4.5";
    assert_feedback_has(&mark("optimum-one-step:2856", text), "Your line 1 is");
}

#[test]
fn a_repeated_term_is_not_taken_for_a_run_that_scores_nothing() {
    let marking = mark("eu-tau:57796", "0.01*10 + 0.09*7 + 0.09*7 + 0.27*5");
    assert_eq!(get_first_diagnosis(&marking)[0], "term-repeated");
}

#[test]
fn trivial_or_scattergun_working_earns_nothing() {
    for text in [
        "0.16*3",
        "1 + 1 = 2",
        "0.48; 0.96; 1.68",
        "0.48 + 1 + 2 + 3 + 4 + 5",
    ] {
        assert_eq!(mark(FOUR_RUNS, text)["marks"], 0, "{text}");
    }
}

#[test]
fn half_right_working_earns_a_mark_only_for_a_common_slip() {
    let question = build_written_question("a * b");
    assert_eq!(mark_answers_to_json(&question, &["6 * 6"])["marks"], 1);
    assert_eq!(mark_answers_to_json(&question, &["6 * 99"])["marks"], 0);
}

#[test]
fn an_equation_is_checked_line_by_line() {
    let code = "tie-gamble:16881";
    assert_eq!(
        mark(code, "15p + 3 = 4; 15p = 1; p = 1/15")["verdict"],
        "correct"
    );
    assert_eq!(mark(code, "15p + 3 = 4")["verdict"], "retry");
    assert_eq!(
        get_first_diagnosis(&mark(code, "15p + 3 = 4; p = 0.1")),
        ["rounding", "shown"]
    );
    let marking = mark(code, "15p + 3 = 4; 15p = 7; p = 7/15");
    assert_feedback_has(&marking, "does not follow from 15 × p + 3 = 4");
    assert_feedback_has(&marking, "Your line 2 is  15 × p = [7]");
}

#[test]
fn rounded_intermediate_values_are_accepted_unless_they_are_rough() {
    let question = build_written_question("a * (1/3) + b/7");
    let mark = |text| mark_answers_to_json(&question, &[text]);
    assert_eq!(mark("6*0.33 + 0.71 = 2.69")["verdict"], "correct");
    assert_eq!(mark("2.69")["verdict"], "wrong");
    assert_eq!(
        get_first_diagnosis(&mark("6*0.3 + 5/7")),
        ["rounding", "shown"]
    );
}

#[test]
fn a_number_is_echoed_as_typed_and_truncation_is_named() {
    let marking = mark_answers_to_json(&build_written_question("a/9"), &["0.666"]);
    assert_feedback_has(&marking, "cut short instead of rounded");
    assert_feedback_has(&marking, "You gave 0.666. The answer is 2/3 (about 0.667).");
}

#[test]
fn a_written_question_is_diagnosed_from_its_answer_expression() {
    let marking = mark_answers_to_json(&build_written_question("a*b + a/4"), &["6*5 + 5/4"]);
    assert_feedback_has(&marking, "Your 5 should be 6. The value of a is 6.");
}

#[test]
fn only_an_answer_that_does_not_terminate_states_its_precision() {
    let has_precision = |answer| {
        let prompt = build_written_question(answer).format_prompt(0);
        render_plain_text(&prompt).contains("significant figures")
    };
    assert!(has_precision("a/9"));
    assert!(!has_precision("a/8"));
}

#[test]
fn lines_that_double_in_size_are_marked() {
    let mut lines = vec!["a0 = p + p".to_owned()];
    lines.extend((1..90).map(|index| format!("a{index} = a{0} + a{0}", index - 1)));
    let text = lines.join(";") + "; a89 = 4; p = 0.5";
    assert_eq!(mark("tie-gamble:16881", &text)["verdict"], "wrong");
}

const WORKING_TOKENS: [&str; 24] = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "0.4",
    "0.6",
    "0.24",
    "1/3",
    "-2",
    "+",
    "+",
    "*",
    "*",
    "-",
    "/",
    "^",
    "=",
    ";",
    "(1+2)",
    "max(1, 2)",
    "p",
    "; p = 1",
    "!",
];

proptest! {
    #![proptest_config(build_seeded_proptest_config(500))]

    #[test]
    fn any_working_is_marked_within_its_marks(
        code in select(&[FOUR_RUNS, "tie-gamble:16881", "optimum-two-steps:2", "count-fixed:6"]),
        pairs in vec((select(&WORKING_TOKENS[..10]), select(&WORKING_TOKENS[10..])), 0..10),
        last in select(&WORKING_TOKENS[..10]),
    ) {
        let tokens = pairs.into_iter().flat_map(|(number, symbol)| [number, symbol]);
        let marking = mark(code, &tokens.chain([last]).collect::<Vec<_>>().join(" "));
        if marking["verdict"] == "wrong" {
            prop_assert!(marking["marks"].as_u64() < marking["out_of"].as_u64());
        }
    }
}
