//! Checks that the numbers of a marked question open down to the givens, in both front ends.

use agent_tutor::pack::Pack;
use agent_tutor::session::StartActivityRequest;
use agent_tutor::tutor::ActivityInput;
use crossterm::event::KeyCode;

use crate::support::session_driver::{SessionDriver, select_question_kinds};
use crate::support::tui_driver::{Shortcut, TuiDriver};
use crate::support::{TestDirectory, assert_contains, assert_not_contains};

const QUESTION_CODE: &str = "eu-two-steps:4821";
const ANSWER_TITLE: &str = "Where the answer comes from";
const GIVEN_NOTE: &str = "(from the question)";

fn open_skipped_question() -> TuiDriver {
    let mut tui = TuiDriver::launch_app(Some(QUESTION_CODE));
    tui.press_shortcut(Shortcut::SkipQuestion);
    tui
}

fn run_practice(input: &str) -> String {
    TestDirectory::new().run_expecting_success(&format!("practice {QUESTION_CODE}"), input)
}

#[test]
fn the_answer_opens_down_to_a_given() {
    let mut tui = open_skipped_question();
    tui.assert_screen_contains("f where from?");
    tui.type_text("f").assert_screen_contains(ANSWER_TITLE);
    tui.assert_screen_lacks(GIVEN_NOTE);
    tui.type_text("ff")
        .press_key(KeyCode::Right)
        .assert_screen_contains("▸ The probability of");
}

#[test]
fn only_the_givens_of_the_selected_number_are_highlighted() {
    let mut tui = open_skipped_question();
    let answer_highlights = tui.type_text("f").get_highlighted_text();
    let term_highlights = tui.press_key(KeyCode::Down).get_highlighted_text();
    assert!(!term_highlights.is_empty());
    assert!(term_highlights.len() < answer_highlights.len());
}

#[test]
fn going_back_restores_the_working() {
    let mut tui = open_skipped_question();
    let working_text = tui.get_screen_text();
    tui.type_text("fff").press_key(KeyCode::Left);
    tui.assert_screen_contains(ANSWER_TITLE);
    assert_eq!(tui.press_key(KeyCode::Esc).get_screen_text(), working_text);
}

#[test]
fn a_step_opens_its_own_numbers() {
    let mut tui = open_skipped_question();
    for _ in 0..30 {
        tui.press_key(KeyCode::Down);
    }
    tui.type_text("f").assert_screen_contains("Where step");
}

#[test]
fn exam_results_open_the_answer() {
    let mut driver = SessionDriver::with_unsaved_history(Pack::built_in(), 1);
    let request = StartActivityRequest::Exam {
        time_limit: None,
        question_count: Some(1),
    };
    driver.start_activity(request, &select_question_kinds(&["expected-utility"]));
    driver.send_input(ActivityInput::SubmitExam);
    let mut tui = TuiDriver::from_session_driver(driver);
    tui.press_key(KeyCode::Right).type_text("f");
    tui.assert_screen_contains(ANSWER_TITLE);
    tui.press_key(KeyCode::Esc)
        .assert_screen_contains("←→ solutions");
}

#[test]
fn a_reopened_attempt_opens_the_answer() {
    let mut driver = SessionDriver::new(Pack::built_in(), 1);
    driver.start_practice(&select_question_kinds(&["expected-utility"]));
    driver.skip_question();
    let mut tui = TuiDriver::from_session_driver(driver);
    tui.press_key(KeyCode::Esc)
        .press_shortcut(Shortcut::OpenProgress)
        .press_key(KeyCode::BackTab)
        .press_enter();
    tui.press_key(KeyCode::Right)
        .assert_screen_contains(ANSWER_TITLE);
    tui.press_key(KeyCode::Esc)
        .assert_screen_contains("─ Working");
}

#[test]
fn the_answer_opens_only_after_a_follow_up() {
    let mut tui = TuiDriver::launch_app(Some(QUESTION_CODE));
    tui.submit_text("100").press_key(KeyCode::Right);
    tui.assert_screen_lacks(ANSWER_TITLE);
    tui.press_enter().press_key(KeyCode::Down).type_text("f");
    tui.assert_screen_contains(ANSWER_TITLE);
}

#[test]
fn nothing_opens_before_marking() {
    let mut tui = TuiDriver::launch_app(Some(QUESTION_CODE));
    tui.press_key(KeyCode::Tab).press_key(KeyCode::Tab);
    tui.press_key(KeyCode::Right).type_text("f");
    tui.assert_screen_contains("❯ f");
    let output = run_practice(":steps\n:steps\n:from\n:from 1\n");
    assert_contains(&output, "there is none yet");
    assert_not_contains(&output, GIVEN_NOTE);
}

#[test]
fn line_mode_prints_the_answer_down_to_the_givens() {
    let output = run_practice(":skip\n:from\n");
    assert_contains(&output, &format!("{ANSWER_TITLE}:\n  EU(Ag1): "));
    assert_contains(&output, "\n        The probability of ");
}

#[test]
fn line_mode_finds_a_step_or_a_number() {
    let output = run_practice(":skip\n:from step 2\n:from 0.24\n:from 987\n:from step 0\n");
    assert_contains(&output, "Where the numbers of step 2 come from:");
    assert_contains(&output, "Where 0.24 comes from:\n  P(");
    assert_contains(&output, "That is not a number in the working.");
    assert_contains(&output, "That step computes no number.");
}

#[test]
fn a_past_attempt_prints_its_derivation() {
    let directory = TestDirectory::new();
    directory.run_expecting_success(&format!("practice {QUESTION_CODE}"), "100\n");
    let output = directory.run_expecting_success("stats --attempt 1 --from", "");
    assert_contains(&output, ANSWER_TITLE);
}
