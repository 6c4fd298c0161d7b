//! Checks that drafts are never lost, and that one accidental key press ends no activity.

use std::time::Duration;

use agent_tutor::pack::{Pack, TemplateFilter};
use agent_tutor::render::render_plain_text;
use agent_tutor::session::StartActivityRequest;
use agent_tutor::tutor::{ActivityInput, ActivityMode, ActivityView};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use crate::support::session_driver::{SessionDriver, select_question_kinds};
use crate::support::tui_driver::{Shortcut, TuiDriver};
use crate::support::{instantiate_question, run_tutor};

const DRILL_SECONDS: u64 = 60;
const DEFAULT_EXAM_SECONDS: u64 = 30 * 60;

fn open_drill(kind_id: &str) -> TuiDriver {
    let mut driver = SessionDriver::with_unsaved_history(Pack::built_in(), 1);
    driver.start_activity(
        StartActivityRequest::Drill {
            time_limit: Some(Duration::from_secs(DRILL_SECONDS)),
        },
        &select_question_kinds(&[kind_id]),
    );
    TuiDriver::from_session_driver(driver)
}

fn open_exam(kind_id: &str) -> TuiDriver {
    let mut driver = SessionDriver::with_unsaved_history(Pack::built_in(), 1);
    driver.start_activity(
        StartActivityRequest::Exam {
            time_limit: None,
            question_count: Some(1),
        },
        &select_question_kinds(&[kind_id]),
    );
    TuiDriver::from_session_driver(driver)
}

fn press_enter_without_delay(tui: &mut TuiDriver) -> &mut TuiDriver {
    tui.send_event(Event::Key(KeyCode::Enter.into()))
}

#[test]
fn typed_text_counts_when_a_drill_ends() {
    let mut tui = open_drill("count-reactive");
    let answer = tui.get_correct_answer();
    tui.type_text(&answer)
        .advance_seconds(DRILL_SECONDS)
        .assert_screen_contains("1 of 1 right");
    assert_eq!(tui.app.session().study_context().profile.score.earned, 1);
}

#[test]
fn an_incomplete_answer_is_not_marked_when_a_drill_ends() {
    for (kind_id, text) in [("count-reactive", "2^"), ("success", "yes")] {
        let summary = open_drill(kind_id)
            .type_text(text)
            .advance_seconds(DRILL_SECONDS)
            .get_screen_text();
        assert!(
            summary.contains("Your answer to question 1 was not complete"),
            "{summary}"
        );
        assert!(summary.contains("You answered no questions."), "{summary}");
    }
}

#[test]
fn escape_requires_confirmation_to_end_a_drill() {
    let mut tui = open_drill("count-reactive");
    tui.type_text("12")
        .press_key(KeyCode::Esc)
        .assert_screen_contains("End the drill now?");
    press_enter_without_delay(&mut tui).assert_screen_contains("End the drill now?");
    tui.press_key(KeyCode::Esc)
        .assert_screen_contains("Read as 12");
    tui.press_key(KeyCode::Esc)
        .submit_text("yes")
        .assert_screen_contains("You stopped after");
}

#[test]
fn typed_text_is_kept_on_quitting_practice() {
    let mut driver = SessionDriver::new(Pack::built_in(), 1);
    driver.start_practice(&select_question_kinds(&["success"]));
    let mut next_launch = {
        let concurrent_driver = driver.open_concurrent_session(Pack::built_in());
        let mut tui = TuiDriver::from_session_driver(driver);
        tui.submit_text("yes")
            .type_text("no, bec")
            .press_shortcut(Shortcut::Quit);
        tui.app.end_activity_and_take_exit_message();
        concurrent_driver.open_concurrent_session(Pack::built_in())
    };
    next_launch.start_practice(&select_question_kinds(&["success"]));
    assert_eq!(
        next_launch
            .active_question()
            .answer_sheet()
            .unwrap()
            .part_index(),
        1
    );
    TuiDriver::from_session_driver(next_launch).assert_screen_contains("❯ no, bec");
}

#[test]
fn a_review_resumes_at_its_open_question_and_practice_at_its_own() {
    let first_driver = SessionDriver::new(Pack::built_in(), 1);
    let mut driver = first_driver.open_concurrent_session(Pack::built_in());
    driver.start_practice(&select_question_kinds(&["expected-utility"]));
    driver.answer_question(false);
    driver.advance_to_next_question();
    let practice_code = driver.active_question().instance().code.clone();
    driver.send_input(ActivityInput::Quit);
    driver.start_review();
    let review_code = driver.active_question().instance().code.clone();
    driver.send_input(ActivityInput::Draft("0.5*".into()));
    driver.send_input(ActivityInput::Quit);

    let mut tui =
        TuiDriver::from_session_driver(first_driver.open_concurrent_session(Pack::built_in()));
    tui.press_enter().assert_screen_contains("❯ 0.5*");
    assert_eq!(tui.app.session().mode(), Some(ActivityMode::Review));
    assert_eq!(
        tui.app.session().active_question().unwrap().instance().code,
        review_code
    );
    driver.start_practice(&select_question_kinds(&["expected-utility"]));
    assert_eq!(driver.active_question().instance().code, practice_code);
}

#[test]
fn an_unparsable_exam_answer_is_shown_with_its_parse_error() {
    let question = instantiate_question(Pack::built_in(), "count-small:1").question;
    let expected = format!(
        "You typed “2^”, which could not be read. {}",
        question.parts[0].parse_response("2^").unwrap_err()
    );
    let mut tui = open_exam("count-reactive");
    tui.type_text("2^").advance_seconds(DEFAULT_EXAM_SECONDS);
    let ActivityView::Results(results) = tui.app.session().view() else {
        panic!("the exam has not ended")
    };
    let verdict = render_plain_text(
        &results.marked_questions[0]
            .as_marked()
            .unwrap()
            .feedback()
            .content,
    );
    assert!(verdict.contains(&expected), "{verdict}");

    let output = run_tutor(
        &["exam", "--count", "1", "--ask", "count-reactive"],
        "2^\n:submit\n",
    )
    .stdout;
    assert!(output.contains(&expected), "{output}");
    assert!(!output.contains("Not answered"));
}

#[test]
fn control_u_clears_a_table() {
    let mut tui = TuiDriver::launch_app(Some("build-two-choices:12"));
    let empty_table_text = tui.get_screen_text();
    assert_ne!(
        tui.press_key(KeyCode::Down).get_screen_text(),
        empty_table_text
    );
    assert_eq!(
        tui.press_shortcut(Shortcut::ClearInput).get_screen_text(),
        empty_table_text
    );
}

#[test]
fn a_doubled_enter_does_not_skip_the_feedback() {
    let mut tui = TuiDriver::launch_app(Some("eu-two-steps:4821"));
    tui.submit_text("3.25");
    press_enter_without_delay(&mut tui).assert_screen_contains("Not quite.");
    tui.press_enter()
        .assert_screen_contains("Here is another like it.");
}

#[test]
fn a_doubled_enter_does_not_submit_an_exam() {
    let mut tui = open_exam("count-reactive");
    tui.submit_text("7");
    press_enter_without_delay(&mut tui).assert_screen_contains("Hand it in");
    tui.press_enter().assert_screen_contains("You handed in");
}

#[test]
fn shortcuts_work_under_caps_lock() {
    let mut tui = TuiDriver::launch_app(Some("eu-two-steps:4821"));
    tui.type_text("12")
        .press_control_key('U')
        .press_control_key('N');
    tui.assert_screen_contains("Skipped.");
    tui.press_key(KeyCode::Esc)
        .send_event(Event::Key(KeyEvent::new(
            KeyCode::Char('Q'),
            KeyModifiers::SHIFT,
        )));
    assert!(tui.app.should_quit());
}

/// Calls `send_keys` in the requested activity and quits. Returns the screen text after the same
/// request is made in a new session.
fn quit_and_reopen(
    pack: &'static Pack,
    filter: &TemplateFilter,
    build_request: impl Fn() -> StartActivityRequest,
    send_keys: impl Fn(&mut TuiDriver) -> &mut TuiDriver,
) -> String {
    let first_driver = SessionDriver::new(pack, 1);
    let open_activity = || {
        let mut driver = first_driver.open_concurrent_session(pack);
        driver.start_activity(build_request(), filter);
        TuiDriver::from_session_driver(driver)
    };
    let mut tui = open_activity();
    send_keys(&mut tui);
    tui.press_shortcut(Shortcut::Quit)
        .app
        .end_activity_and_take_exit_message();
    open_activity().get_screen_text()
}

#[test]
fn a_draft_in_a_guided_step_is_restored_when_its_code_is_reopened() {
    let build_request = || StartActivityRequest::Practice {
        first_question: Some(instantiate_question(Pack::built_in(), "trace-counter:1").into()),
        question_count: None,
    };
    let text = quit_and_reopen(
        Pack::built_in(),
        &TemplateFilter::default(),
        build_request,
        |tui| {
            tui.press_key(KeyCode::Tab)
                .press_key(KeyCode::Tab)
                .type_text("12")
        },
    );
    assert!(text.contains("Small step 2 of"), "{text}");
    assert!(text.contains("❯ 12"), "{text}");
}

#[test]
fn a_draft_in_an_assignment_is_restored_with_its_question() {
    let pack = Box::leak(Box::new(crate::support::parse_pack(
        "title = 'T'\nquestions = [{ id = 'why', ask = 'self-check', prompt = 'Why?', answer = \
         'So.' }]
         sessions = [{ name = 'week', questions = ['why'] }]",
    )));
    let filter = TemplateFilter {
        assignment_name: Some("week".into()),
        ..TemplateFilter::default()
    };
    assert!(
        quit_and_reopen(
            pack,
            &filter,
            || StartActivityRequest::DEFAULT_PRACTICE,
            |tui| tui.type_text("My essay")
        )
        .contains("❯ My essay")
    );
}
