//! Tests the content of each screen and the keys that navigate between screens.

use agent_tutor::pack::{Pack, all_topics};
use agent_tutor::session::StartActivityRequest;
use agent_tutor::storage::PackScope;
use agent_tutor::tutor::{ActivityMode, BookmarkKind};
use agent_tutor::ui::help_pages::build_lesson_page;
use crossterm::event::KeyCode;
use itertools::Itertools;

use crate::support::run_tutor_with_home;
use crate::support::session_driver::{SessionDriver, select_question_kinds};
use crate::support::symbols::find_unexplained_symbols;
use crate::support::tui_driver::{Shortcut, TuiDriver};

#[test]
fn the_first_launch_reaches_a_question_in_one_key() {
    let mut tui = TuiDriver::launch_app(None);
    insta::assert_snapshot!("home", tui.get_screen_text());
    insta::assert_snapshot!("first-question", tui.press_enter().get_screen_text());
}

#[test]
fn a_question_shows_input_help_guided_steps_and_feedback() {
    let mut tui = TuiDriver::launch_app(Some("eu-two-steps:4821"));
    insta::assert_snapshot!("typing", tui.type_text("0.5x8+1/2").get_screen_text());
    insta::assert_snapshot!("unreadable", tui.submit_text("(3)").get_screen_text());
    insta::assert_snapshot!(
        "help",
        tui.press_shortcut(Shortcut::OpenHelp).get_screen_text()
    );
    tui.press_key(KeyCode::Esc)
        .press_shortcut(Shortcut::ClearInput);
    insta::assert_snapshot!(
        "guided",
        tui.press_key(KeyCode::Tab)
            .press_key(KeyCode::Tab)
            .submit_text("0.9")
            .get_screen_text()
    );
    let mut tui = TuiDriver::launch_app(Some("eu-two-steps:4821"));
    let prompt = &tui
        .app
        .session()
        .active_question()
        .unwrap()
        .question()
        .parts[0]
        .prompt;
    let plain_average = prompt
        .format
        .to_input_string(&prompt.known_wrong_answers[0].value);
    insta::assert_snapshot!("marked", tui.submit_text(&plain_average).get_screen_text());
    insta::assert_snapshot!(
        "lit",
        tui.press_key(KeyCode::Down)
            .press_key(KeyCode::Down)
            .get_highlighted_text()
    );
}

#[test]
fn a_table_is_filled_in_with_the_arrow_keys() {
    let mut tui = TuiDriver::launch_app(Some("build-two-choices:12"));
    insta::assert_snapshot!(
        "table",
        tui.press_key(KeyCode::Down)
            .press_key(KeyCode::Right)
            .press_key(KeyCode::Up)
            .get_screen_text()
    );
    insta::assert_snapshot!(
        "table-marked",
        tui.press_key(KeyCode::Right)
            .press_key(KeyCode::Down)
            .press_enter()
            .get_screen_text()
    );
}

#[test]
fn a_summary_follows_five_answers() {
    let mut tui = TuiDriver::launch_app(None);
    tui.press_enter()
        .press_shortcut(Shortcut::SkipQuestion)
        .press_enter();
    for _ in 0..4 {
        let answer = tui.get_correct_answer();
        tui.submit_text(&answer).press_enter();
    }
    insta::assert_snapshot!("summary", tui.get_screen_text());
}

#[test]
fn the_glossary_filters_by_the_typed_query() {
    insta::assert_snapshot!(
        "glossary",
        TuiDriver::launch_app(None)
            .press_shortcut(Shortcut::OpenGlossary)
            .submit_text("reactive")
            .get_screen_text()
    );
}

#[test]
fn each_lesson_fits_one_screen_and_explains_its_symbols() {
    for (topic_index, topic) in all_topics().iter().enumerate() {
        let mut tui = TuiDriver::launch_app(None);
        for _ in 0..=topic_index {
            tui.press_key(KeyCode::Down);
        }
        let text = tui.press_shortcut(Shortcut::OpenLesson).get_screen_text();
        assert!(text.contains(&topic.title), "{text}");
        assert!(text.contains("Phrases that earn marks"), "{text}");
        assert!(!text.contains("more below"), "{text}");
        assert_eq!(
            find_unexplained_symbols(&build_lesson_page(&topic.id).unwrap()),
            Vec::<String>::new(),
            "{}",
            topic.id
        );
    }
}

#[test]
fn every_question_fits_the_screen_without_scrolling() {
    let codes = Pack::built_in()
        .templates
        .iter()
        .cartesian_product(0..20)
        .map(|(template, seed)| format!("{}:{seed}", template.id));
    let overflowing_codes = codes.filter(|code| {
        TuiDriver::launch_app(Some(code))
            .get_screen_text()
            .contains("more below")
    });
    assert_eq!(
        overflowing_codes
            .unique_by(|code| code.split(':').next().map(String::from))
            .collect_vec(),
        Vec::<String>::new()
    );
}

#[test]
fn the_down_key_reaches_every_word_of_the_solution() {
    for template in &Pack::built_in().templates {
        let mut tui = TuiDriver::launch_app(Some(&format!("{}:1", template.id)));
        let mut displayed_text = tui.press_shortcut(Shortcut::SkipQuestion).get_screen_text();
        for _ in 0..40 {
            displayed_text += &tui.press_key(KeyCode::Down).get_screen_text();
        }
        let feedback_items = &tui
            .app
            .session()
            .active_question()
            .unwrap()
            .feedback_items();
        let spans = feedback_items
            .iter()
            .flat_map(|item| item.content.collect_texts())
            .flat_map(|text| text.spans());
        assert_eq!(
            spans
                .flat_map(|span| span.text.split(' '))
                .find(|word| !displayed_text.contains(word)),
            None,
            "{}",
            template.id
        );
        tui.assert_screen_lacks("below: ↓");
    }
}

#[test]
fn home_shows_the_plan_and_selects_the_recommended_activity() {
    let mut tui = TuiDriver::from_session_driver(SessionDriver::with_three_days_of_history());
    insta::assert_snapshot!("plan", tui.get_screen_text());
    assert_eq!(
        tui.press_enter().app.session().mode(),
        Some(ActivityMode::Review)
    );
}

#[test]
fn the_exam_date_is_set_from_home() {
    let mut tui = TuiDriver::launch_app(None);
    tui.press_key(KeyCode::Up)
        .press_enter()
        .submit_text("1/2/27")
        .assert_screen_contains("Try again: that is not a date");
    tui.press_shortcut(Shortcut::ClearInput)
        .submit_text("20 March 2030")
        .assert_screen_contains("Your exam is in 19 days");
}

#[test]
fn progress_has_a_chart_and_leads_to_mistakes_and_past_answers() {
    let mut tui = TuiDriver::from_session_driver(SessionDriver::with_three_days_of_history());
    insta::assert_snapshot!(
        "progress",
        tui.press_shortcut(Shortcut::OpenProgress).get_screen_text()
    );
    insta::assert_snapshot!("kinds", tui.press_key(KeyCode::Right).get_screen_text());
    let reopened = tui
        .press_key(KeyCode::Left)
        .press_key(KeyCode::Left)
        .press_enter()
        .get_screen_text();
    assert!(reopened.contains("─ Working ─"), "{reopened}");
    assert!(reopened.contains("You gave"), "{reopened}");
    insta::assert_snapshot!(
        "mistakes",
        tui.press_key(KeyCode::Esc)
            .press_key(KeyCode::Left)
            .get_screen_text()
    );
    let most_frequent_mistake = tui.app.session().study_context().profile.list_mistakes()[0]
        .kind
        .clone();
    assert!(
        tui.press_enter()
            .app
            .session()
            .active_question()
            .unwrap()
            .question()
            .can_detect_mistake_kind(&most_frequent_mistake)
    );
}

#[test]
fn resetting_the_history_requires_confirmation() {
    let mut tui = TuiDriver::from_session_driver(SessionDriver::with_three_days_of_history());
    assert_eq!(
        tui.press_shortcut(Shortcut::OpenProgress)
            .press_shortcut(Shortcut::ResetHistory)
            .press_enter()
            .app
            .session()
            .study_context()
            .profile
            .score
            .total,
        30
    );
    tui.press_shortcut(Shortcut::ResetHistory)
        .submit_text("yes")
        .assert_screen_contains("You are starting afresh");
    assert_eq!(tui.app.session().study_context().profile.score.total, 0);
}

#[test]
fn a_drill_counts_down_and_briefly_ignores_keys_after_its_timeout() {
    let mut tui = TuiDriver::launch_app(None);
    let answer = tui
        .press_shortcut(Shortcut::StartDrill)
        .advance_seconds(7)
        .get_correct_answer();
    insta::assert_snapshot!(
        "drill",
        tui.submit_text(&answer)
            .press_shortcut(Shortcut::SkipQuestion)
            .get_screen_text()
    );
    insta::assert_snapshot!(
        "drill-over",
        tui.advance_seconds(300).submit_text("4").get_screen_text()
    );
    tui.advance_seconds(2)
        .press_enter()
        .assert_screen_contains("Skipped.");
    tui.press_enter().assert_screen_contains("Timed drill");
}

#[test]
fn an_exam_keeps_drafts_across_navigation_and_a_pause() {
    const TIME_LIMIT_SECONDS: u64 = 9 * 60;
    const SECONDS_BEFORE_PAUSE: u64 = 61;
    let mut driver = SessionDriver::with_unsaved_history(Pack::built_in(), 1);
    driver.start_activity(
        StartActivityRequest::Exam {
            time_limit: Some(std::time::Duration::from_secs(TIME_LIMIT_SECONDS)),
            question_count: Some(3),
        },
        &select_question_kinds(&["count-reactive"]),
    );
    let mut tui = TuiDriver::from_session_driver(driver);
    let first_answer = tui.get_correct_answer();
    tui.type_text(&first_answer)
        .press_shortcut(Shortcut::ToggleFlag)
        .press_shortcut(Shortcut::NextExamQuestion)
        .type_text("1/")
        .press_shortcut(Shortcut::NextExamQuestion);
    insta::assert_snapshot!(
        "paper",
        tui.press_shortcut(Shortcut::ShowExamOverview)
            .get_screen_text()
    );
    insta::assert_snapshot!(
        "exam",
        tui.press_enter()
            .advance_seconds(SECONDS_BEFORE_PAUSE)
            .get_screen_text()
    );
    tui.press_key(KeyCode::Esc)
        .advance_seconds(999)
        .assert_screen_contains("paused, 7:59 left");
    let last_answer = tui
        .press_enter()
        .press_shortcut(Shortcut::NextExamQuestion)
        .press_shortcut(Shortcut::NextExamQuestion)
        .get_correct_answer();
    tui.type_text(&last_answer)
        .advance_seconds(TIME_LIMIT_SECONDS - SECONDS_BEFORE_PAUSE)
        .assert_screen_contains("Time is up. You scored 4 of 6 marks");
}

#[test]
fn a_storage_error_is_shown_under_the_question() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut tui = TuiDriver::from_session_driver(SessionDriver::with_home_directory(
        Pack::built_in(),
        &file.path().join("home"),
        1,
    ));
    let answer = tui.press_enter().get_correct_answer();
    let text = tui.submit_text(&answer).get_screen_text();
    assert!(text.contains("Correct."), "{text}");
    assert!(text.contains("Your progress is not being saved"), "{text}");
}

#[test]
fn progress_loads_attempts_stored_by_another_process() {
    let driver = SessionDriver::new(Pack::built_in(), 1);
    let home = driver.home_directory.clone().unwrap();
    let mut tui = TuiDriver::from_session_driver(driver);
    run_tutor_with_home(
        home.path(),
        &["practice", "eu-two-steps:4821", "--count", "1"],
        "2.54\n",
    );
    tui.press_shortcut(Shortcut::OpenProgress)
        .assert_screen_contains("1 of 1 right");
}

#[test]
fn an_attempt_a_bookmark_and_a_paper_are_stored_before_their_screens_are_drawn() {
    let pack = Pack::built_in();
    let driver = SessionDriver::new(pack, 1);
    let store = driver.open_store();
    let mut tui = TuiDriver::from_session_driver(driver);
    tui.press_key(KeyCode::Enter)
        .app
        .handle_event_burst(vec![Shortcut::SkipQuestion.to_event()]);
    assert_eq!(store.iter_attempts(PackScope::AllPacks).count(), 1);

    tui.press_key(KeyCode::Esc)
        .press_shortcut(Shortcut::StartExam)
        .type_text("12345")
        .app
        .handle_event_burst(vec![Shortcut::NextExamQuestion.to_event()]);
    assert!(
        store
            .load_bookmark(&pack.id, BookmarkKind::Practice)
            .unwrap()
            .is_some()
    );
    assert!(
        format!(
            "{:?}",
            store.load_paper(store.list_unsubmitted_paper_ids(&pack.id).unwrap()[0])
        )
        .contains("\"12345\"")
    );
}

#[test]
fn a_score_stays_on_the_row_of_its_state() {
    let text = TuiDriver::launch_app(Some("same-runs-scores:24326")).get_screen_text();
    assert!(text.contains("e4 = 7,\n e5 = 9."), "{text}");
}

#[test]
fn progress_and_home_load_data_stored_by_another_session() {
    let driver = SessionDriver::new(Pack::built_in(), 1);
    let mut other_session = driver.open_concurrent_session(Pack::built_in());
    let mut tui = TuiDriver::from_session_driver(driver);
    other_session.start_practice(&select_question_kinds(&["trace"]));
    other_session.answer_or_skip_questions(3, |_| true);
    tui.press_shortcut(Shortcut::OpenProgress)
        .assert_screen_contains("3 of 3");
    other_session.set_exam_date_in_days(9);
    tui.press_key(KeyCode::Esc).assert_screen_contains("9 days");
}

#[test]
fn working_that_is_one_run_short_is_quoted_with_that_run_named() {
    let mut tui = TuiDriver::launch_app(Some("eu-losses:89470"));
    tui.submit_text("0.16*3 + 0.24*(-2) + 0.24*7 = 1.68");
    insta::assert_snapshot!("diagnosed", tui.get_screen_text());
}
