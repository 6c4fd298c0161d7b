//! Tests the time limit, the summary and the personal bests of timed drills.

use std::io::Write;
use std::time::Duration;

use agent_tutor::pack::{Pack, TemplateFilter};
use agent_tutor::render::render_plain_text;
use agent_tutor::session::StartActivityRequest;
use agent_tutor::tutor::ActivityInput;
use itertools::Itertools;

use crate::support::session_driver::{SessionDriver, select_question_kinds};
use crate::support::{run_tutor, spawn_tutor};

const SECONDS_PER_ANSWER: u64 = 10;

/// Gives one answer for each element of `correctness`, lets the time limit expire, and returns the
/// summary.
fn run_drill(
    driver: &mut SessionDriver,
    filter: &TemplateFilter,
    time_limit_seconds: u64,
    correctness: &[bool],
) -> String {
    driver.start_activity(
        StartActivityRequest::Drill {
            time_limit: Some(Duration::from_secs(time_limit_seconds)),
        },
        filter,
    );
    for &is_correct in correctness {
        driver.clock.advance_seconds(SECONDS_PER_ANSWER);
        driver.answer_question(is_correct);
        let verdict = driver.render_question_intro();
        assert!(verdict.starts_with(if is_correct { "Correct." } else { "Not quite." }));
        assert!(!verdict.contains('\n'));
    }
    driver.clock.advance_seconds(time_limit_seconds);
    driver.send_input(ActivityInput::Tick);
    render_plain_text(&driver.results().summary)
}

#[test]
fn a_drill_summary_reports_pace_accuracy_and_incorrect_answers() {
    let mut driver = SessionDriver::new(Pack::built_in(), 1);
    insta::assert_snapshot!(run_drill(
        &mut driver,
        &TemplateFilter::default(),
        60,
        &[true, false, true, true]
    ));
    let [incorrect_question] = &driver.results().marked_questions[..] else {
        panic!("expected exactly one incorrect answer")
    };
    assert_eq!(incorrect_question.number(), 2);
    assert_eq!(
        incorrect_question.feedback_items().len(),
        1 + incorrect_question.question().solution_steps.len()
    );
    assert!(
        driver
            .attempted_templates
            .iter()
            .all(|template| template.level.number() <= 2)
    );
    assert!(
        driver
            .attempted_templates
            .iter()
            .map(|template| &template.kind_id)
            .all_unique()
    );
}

#[test]
fn a_personal_best_is_stored_per_setting_and_requires_a_completed_drill() {
    let mut driver =
        SessionDriver::new(Pack::built_in(), 1).open_concurrent_session(Pack::built_in());
    let filter = select_question_kinds(&["trace", "success"]);
    let reordered_filter = select_question_kinds(&["success", "trace"]);
    run_drill(&mut driver, &filter, 60, &[true, true]);
    driver = driver.open_concurrent_session(Pack::built_in());
    assert!(
        run_drill(&mut driver, &reordered_filter, 60, &[true])
            .contains("Personal best for these settings: 2 right.")
    );
    assert!(run_drill(&mut driver, &filter, 90, &[true]).contains("first drill"));
    assert!(
        run_drill(&mut driver, &select_question_kinds(&["trace"]), 60, &[true])
            .contains("first drill")
    );

    driver.start_activity(
        StartActivityRequest::Drill {
            time_limit: Some(Duration::from_secs(60)),
        },
        &filter,
    );
    for _ in 0..4 {
        driver.answer_question(true);
    }
    driver.send_input(ActivityInput::Quit);
    assert!(
        run_drill(&mut driver, &filter, 60, &[true; 3])
            .contains("A new personal best for these settings: 3 right. It was 2.")
    );
}

#[test]
fn a_seeded_drill_sets_no_personal_best() {
    let mut driver = SessionDriver::new(Pack::built_in(), 1);
    let filter = select_question_kinds(&["trace"]);
    assert!(
        run_drill(&mut driver, &filter, 60, &[true])
            .contains("does not count towards a personal best")
    );
    assert_eq!(
        driver
            .session
            .load_best_drill_score(&filter, Duration::from_secs(60)),
        None
    );
}

#[test]
fn the_timer_ignores_system_time_changes_and_rejects_a_late_answer() {
    let mut driver = SessionDriver::with_unsaved_history(Pack::built_in(), 1);
    driver.start_activity(
        StartActivityRequest::Drill {
            time_limit: Some(Duration::from_secs(60)),
        },
        &select_question_kinds(&["expected-utility"]),
    );
    for days in [3, -9] {
        driver.clock.shift_system_time_by_days(days);
        driver.clock.advance_seconds(20);
        driver.answer_question(true);
    }
    assert_eq!(driver.session.time_left(), Some(Duration::from_secs(20)));
    driver.clock.advance_seconds(20);
    driver.answer_question(true);
    assert!(render_plain_text(&driver.results().summary).contains("2 of 2 right"));
}

#[test]
fn in_line_mode_a_drill_ends_while_it_is_waiting_for_input() {
    let home = tempfile::tempdir().unwrap();
    let mut child = spawn_tutor(home.path(), &["drill", "--time", "1s"]);
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b":help\n").unwrap();
    let output = child.wait_with_output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{stdout}");
    assert!(stdout.contains(" left) answer> "), "{stdout}");
    assert!(
        stdout.contains("\nSummary of the drill\nTime is up."),
        "{stdout}"
    );
}

#[test]
fn a_time_limit_requires_a_unit_and_a_value_in_range() {
    for time in ["5", "soon", "0s", "25h", "-5m"] {
        assert_eq!(
            run_tutor(&["drill", &format!("--time={time}")], "").exit_code,
            2,
            "{time}"
        );
    }
    for (time, expected) in [
        ("90s", "1 minute 30 seconds"),
        ("1h30m", "1 hour 30 minutes"),
        ("5 MIN", "5 minutes"),
    ] {
        assert!(
            run_tutor(&["drill", "--time", time], "")
                .stdout
                .contains(&format!("You have {expected}.")),
            "{time}"
        );
    }
}
