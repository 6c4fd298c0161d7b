//! Checks that a request for help, typed as an answer, gets an offer and costs nothing.

use agent_tutor::pack::Pack;
use agent_tutor::session::StartActivityRequest;
use agent_tutor::tutor::{HelpRequest, HelpUsage};

use crate::support::session_driver::{SessionDriver, select_question_kinds};
use crate::support::tui_driver::TuiDriver;
use crate::support::{
    TestDirectory, assert_contains, assert_not_contains, load_attempts, parse_pack,
};

const QUESTION_CODE: &str = "eu-two-steps:4821";

fn detect_request_in_pack(pack_text: &str, text: &str) -> Option<HelpRequest> {
    let pack = parse_pack(pack_text);
    let mut driver = SessionDriver::with_unsaved_history(&pack, 1);
    driver.start_practice(&Default::default());
    driver.active_question().detect_help_request(text)
}

#[test]
fn the_offer_names_keys_before_and_after_enter() {
    for (text, expected) in [
        (
            "I don't know",
            "Press Tab to take it in small steps, or Ctrl-N",
        ),
        ("why?", "Press Ctrl-T for a hint, or Ctrl-L for the lesson."),
        ("help", "Press Ctrl-O"),
    ] {
        let mut tui = TuiDriver::launch_app(Some(QUESTION_CODE));
        tui.type_text(text).assert_screen_contains(expected);
        tui.press_enter().assert_screen_contains(expected);
        tui.assert_screen_lacks(&format!("❯ {text}"));
    }
}

#[test]
fn taking_the_hint_removes_the_request_and_the_offer() {
    let mut tui = TuiDriver::launch_app(Some(QUESTION_CODE));
    tui.type_text("hint").press_control_key('t');
    tui.assert_screen_contains("Hint 1.");
    tui.assert_screen_lacks("❯ hint");
    tui.assert_screen_lacks("This is not marked.");
}

#[test]
fn line_mode_names_commands_and_records_no_help() {
    let directory = TestDirectory::new();
    let output = directory.run_expecting_success(
        &format!("practice {QUESTION_CODE} --count 1"),
        "idk\nhint\n?\n100\n",
    );
    assert_contains(&output, "Type :steps to take it in small steps, or :skip");
    assert_contains(&output, "Type :hint for a hint, or :lesson");
    assert_contains(&output, "Type :help to see");
    let attempts = load_attempts(&directory.path().join("home"));
    assert_eq!(attempts.len(), 1);
    assert_eq!(attempts[0].help_usage, HelpUsage::default());
}

#[test]
fn a_drill_offers_only_to_skip() {
    let output = TestDirectory::new().run_expecting_success("drill --ask count-reactive", "why\n");
    assert_contains(&output, "A drill has no hints. Type :skip to skip it");
    assert_not_contains(&output, ":hint");
}

#[test]
fn an_exam_offers_its_own_keys_and_keeps_no_request_as_an_answer() {
    let mut driver = SessionDriver::with_unsaved_history(Pack::built_in(), 1);
    let request = StartActivityRequest::Exam {
        time_limit: None,
        question_count: Some(1),
    };
    driver.start_activity(request, &select_question_kinds(&["count-reactive"]));
    let mut tui = TuiDriver::from_session_driver(driver);
    tui.type_text("no idea")
        .assert_screen_contains("Press Ctrl-F to flag the question, or Tab");
    let question = tui.app.session().active_question().unwrap();
    assert_eq!(question.current_prompt().unwrap().previous_text, "");
}

#[test]
fn a_follow_up_offers_the_working() {
    let mut tui = TuiDriver::launch_app(Some(QUESTION_CODE));
    tui.submit_text("100").submit_text("why?");
    tui.assert_screen_contains("Press Enter with nothing typed");
    tui.press_enter().assert_screen_contains("The answer is");
}

#[test]
fn free_text_is_never_a_request() {
    let pack = "title = 'T'
        questions = [{ id = 'q', ask = 'self-check', prompt = 'Why?', answer = 'So.' }]";
    assert_eq!(detect_request_in_pack(pack, "I don't know"), None);
}

#[test]
fn a_name_in_the_question_is_not_a_request() {
    let world = crate::support::format_example_pack("two-agents.toml", "ask = 'expected-utility'");
    assert_eq!(
        detect_request_in_pack(&world, "stuck"),
        Some(HelpRequest::NoAnswer)
    );
    let renamed_world = world.replace("e1", "stuck");
    assert_eq!(detect_request_in_pack(&renamed_world, "stuck"), None);
}
