//! Checks that a numeric answer can be typed over several lines, in both front ends.

use std::time::Duration;

use agent_tutor::pack::{Pack, TemplateFilter};
use agent_tutor::session::StartActivityRequest;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use crate::support::session_driver::{SessionDriver, select_question_kinds};
use crate::support::tui_driver::{Shortcut, TuiDriver};
use crate::support::{TestDirectory, assert_contains, assert_not_contains, load_attempts};

const QUESTION_CODE: &str = "eu-two-steps:4821";
const PRACTICE_COMMAND: &str = "practice eu-two-steps:4821 --count 1";
const EXAM_COMMAND: &str = "exam --count 1 --ask count-reactive";

fn open_question() -> TuiDriver {
    TuiDriver::launch_app(Some(QUESTION_CODE))
}

fn get_draft_text(tui: &TuiDriver) -> &str {
    let question = tui.app.session().active_question().unwrap();
    question.current_prompt().unwrap().previous_text
}

fn load_answer_text(directory: &TestDirectory) -> String {
    let attempts = load_attempts(&directory.path().join("home"));
    attempts[0].answer_texts[0].clone()
}

#[test]
fn both_new_line_keys_break_the_line() {
    let mut tui = open_question();
    tui.assert_screen_contains("^D new line");
    tui.type_text("1")
        .press_control_key('d')
        .type_text("2")
        .send_event(Event::Key(KeyEvent::new(KeyCode::Enter, KeyModifiers::ALT)))
        .type_text("3");
    assert_eq!(get_draft_text(&tui), "1\n2\n3");
}

#[test]
fn enter_continues_an_incomplete_line_and_submits_a_complete_one() {
    let mut tui = open_question();
    let answer = tui.get_correct_answer();
    tui.type_text(&format!("1 + 1 = 2;\nEU =\n0 +\n{answer}"));
    assert_eq!(
        get_draft_text(&tui),
        format!("1 + 1 = 2;\nEU =\n0 +\n{answer}")
    );
    tui.press_enter().assert_screen_contains("Correct.");
}

#[test]
fn the_arrow_keys_and_backspace_cross_lines() {
    let mut tui = open_question();
    tui.send_event(Event::Paste("1\r2\r3".into()))
        .press_key(KeyCode::Up)
        .press_key(KeyCode::Up)
        .press_key(KeyCode::Down)
        .press_key(KeyCode::Home)
        .press_key(KeyCode::Backspace);
    assert_eq!(get_draft_text(&tui), "12\n3");
}

#[test]
fn a_long_answer_scrolls_with_the_cursor() {
    let mut tui = open_question();
    tui.send_event(Event::Paste("11\n22\n33\n44\n55\n66".into()));
    tui.assert_screen_contains("↑ 3 ❯ 33");
    tui.assert_screen_lacks("❯ 22");
    for _ in 0..5 {
        tui.press_key(KeyCode::Up);
    }
    tui.assert_screen_contains("❯ 11");
    tui.assert_screen_contains("↓ 4 ❯ 44");
}

#[test]
fn an_answer_that_is_not_numeric_has_one_line() {
    let mut driver = SessionDriver::with_unsaved_history(Pack::built_in(), 1);
    driver.start_practice(&select_question_kinds(&["success"]));
    let mut tui = TuiDriver::from_session_driver(driver);
    tui.send_event(Event::Paste("a\nb".into()))
        .press_control_key('d');
    assert_eq!(get_draft_text(&tui), "a b");
}

#[test]
fn a_paused_exam_keeps_every_line() {
    let first_driver = SessionDriver::new(Pack::built_in(), 1);
    let open_exam = |filter: &TemplateFilter| {
        let mut driver = first_driver.open_concurrent_session(Pack::built_in());
        let request = StartActivityRequest::Exam {
            time_limit: Some(Duration::from_secs(600)),
            question_count: Some(1),
        };
        driver.start_activity(request, filter);
        TuiDriver::from_session_driver(driver)
    };
    let filter = select_question_kinds(&["count-reactive"]);
    let mut tui = open_exam(&filter);
    tui.type_text("2 *\n3").press_shortcut(Shortcut::Quit);
    tui.app.end_activity_and_take_exit_message();
    drop(tui);
    open_exam(&filter).assert_screen_contains("2 ❯ 3");
}

#[test]
fn line_mode_continues_an_incomplete_line() {
    let directory = TestDirectory::new();
    let output = directory.run_expecting_success(PRACTICE_COMMAND, "1 + 1 = 2 \\\n2 *\n50\n");
    assert_contains(&output, "line 3 [or a blank line to finish] answer> ");
    assert_eq!(load_answer_text(&directory), "1 + 1 = 2\n2 *\n50");
}

#[test]
fn a_blank_line_or_the_end_of_input_finishes_the_answer() {
    for input in ["100;\n\n", "100;\n", "100;"] {
        let directory = TestDirectory::new();
        directory.run_expecting_success(PRACTICE_COMMAND, input);
        assert_eq!(load_answer_text(&directory), "100;", "{input:?}");
    }
}

#[test]
fn a_hint_does_not_discard_pending_lines() {
    let directory = TestDirectory::new();
    directory.run_expecting_success(PRACTICE_COMMAND, "2 *\n:hint\n50\n");
    assert_eq!(load_answer_text(&directory), "2 *\n50");
}

#[test]
fn pending_lines_are_saved_on_quitting() {
    for command in [PRACTICE_COMMAND, EXAM_COMMAND] {
        let directory = TestDirectory::new();
        directory.run_expecting_success(command, "2 *\nCorrect +\n:quit\n");
        let output = directory.run_expecting_success(command, "");
        assert_contains(&output, ": 2 *\n  Correct +\n");
        assert_not_contains(&output, "\nCorrect");
    }
}

#[test]
fn the_csv_separates_lines_and_escapes_formulas() {
    let directory = TestDirectory::new();
    directory.run_expecting_success(PRACTICE_COMMAND, "1 + 1 = 2;\n2 * 50 \\\n= 100\n");
    let csv = directory.run_expecting_success("stats --csv", "");
    assert_contains(&csv, ",1 + 1 = 2; 2 * 50;' = 100,");
}
