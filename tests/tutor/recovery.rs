//! Stored data survives resets, locks and damage, and histories can be merged.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use agent_tutor::pack::{Pack, TemplateFilter};
use agent_tutor::session::StartActivityRequest;
use agent_tutor::storage::{PackScope, RepairResult, Store};
use agent_tutor::tutor::{ActivityInput, ActivityView, BookmarkKind, LearnerProfile, Mark};
use crossterm::event::KeyCode;
use itertools::Itertools;
use rusqlite::Connection;
use tempfile::{TempDir, tempdir};

use crate::support::session_driver::{SessionDriver, select_question_kinds};
use crate::support::tui_driver::{Shortcut, TuiDriver};
use crate::support::{load_attempts, parse_pack, run_tutor_with_home, spawn_tutor};

const COUNTING_PRACTICE_ARGS: [&str; 3] = ["practice", "--ask", "count-reactive"];
const PAGE_SIZE: usize = 4096;

/// Returns a home with `attempt_count` attempts, a snapshot, a bookmark and a paused paper, and no
/// backup.
fn create_history(attempt_count: usize) -> TempDir {
    let home = tempdir().unwrap();
    let mut driver = SessionDriver::with_home_directory(Pack::built_in(), home.path(), 1);
    driver.start_practice(&select_question_kinds(&["count-reactive"]));
    for _ in 0..attempt_count {
        driver.clock.advance_seconds(10);
        driver.answer_or_skip_questions(1, |_| true);
    }
    driver.send_input(ActivityInput::Quit);
    driver.start_activity(
        StartActivityRequest::Exam {
            time_limit: None,
            question_count: Some(1),
        },
        &select_question_kinds(&["count-reactive"]),
    );
    driver.send_input(ActivityInput::Quit);
    home
}

/// `page_number` counts from 1.
fn corrupt_page(home: &Path, page_number: usize) {
    let path = Store::new(home).database_path();
    let mut bytes = fs::read(&path).unwrap();
    bytes[(page_number - 1) * PAGE_SIZE..][..PAGE_SIZE].fill(0x55);
    fs::write(path, bytes).unwrap();
}

fn find_root_page(home: &Path, name: &str) -> usize {
    let connection = Connection::open(Store::new(home).database_path()).unwrap();
    connection
        .query_one(
            "SELECT rootpage FROM sqlite_schema WHERE name = ?",
            [name],
            |row| row.get(0),
        )
        .unwrap()
}

fn count_attempts(database_path: PathBuf) -> usize {
    Connection::open(database_path)
        .unwrap()
        .query_one("SELECT count(*) FROM attempts", [], |row| row.get(0))
        .unwrap()
}

fn execute_sql(home: &Path, sql: &str) {
    Connection::open(Store::new(home).database_path())
        .unwrap()
        .execute_batch(sql)
        .unwrap();
}

/// Converts the history in `home` to schema version 1, which has no fingerprints for attempts.
fn downgrade_to_version_1(home: &Path) {
    execute_sql(
        home,
        "ALTER TABLE attempts DROP COLUMN fingerprint; PRAGMA user_version = 1",
    );
}

fn copy_history(home: &Path) -> TempDir {
    let copy = tempdir().unwrap();
    fs::copy(
        Store::new(home).database_path(),
        Store::new(copy.path()).database_path(),
    )
    .unwrap();
    copy
}

/// Makes every write fail at once, until the returned path is renamed back to `home`.
fn block_home(home: &Path) -> PathBuf {
    let moved_home = home.with_extension("moved");
    fs::rename(home, &moved_home).unwrap();
    fs::write(home, "").unwrap();
    moved_home
}

fn unblock_home(home: &Path, moved_home: &Path) {
    fs::remove_file(home).unwrap();
    fs::rename(moved_home, home).unwrap();
}

#[test]
fn resets_concurrent_with_running_tutors_lose_no_attempts() {
    const PROCESS_COUNT: usize = 6;
    const RESET_COUNT: usize = 4;
    const ANSWERS_PER_RESET: usize = 10;
    let home = tempdir().unwrap();
    let mut tutors =
        [(); PROCESS_COUNT].map(|()| spawn_tutor(home.path(), &COUNTING_PRACTICE_ARGS));
    let mut inputs = tutors.each_mut().map(|tutor| tutor.stdin.take().unwrap());
    let outputs = std::thread::scope(|scope| {
        let waiters = tutors.map(|tutor| scope.spawn(|| tutor.wait_with_output().unwrap()));
        for _ in 0..RESET_COUNT {
            for input in &mut inputs {
                input
                    .write_all("7777\n".repeat(ANSWERS_PER_RESET).as_bytes())
                    .unwrap();
            }
            assert_eq!(
                run_tutor_with_home(home.path(), &["reset", "--yes"], "").exit_code,
                0
            );
        }
        drop(inputs);
        waiters.map(|waiter| waiter.join().unwrap())
    });
    assert_eq!(
        outputs
            .map(|output| String::from_utf8(output.stderr).unwrap())
            .concat(),
        ""
    );

    let paths = fs::read_dir(home.path())
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let databases = paths.filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "sqlite")
    });

    assert_eq!(
        databases.map(count_attempts).sum::<usize>(),
        PROCESS_COUNT * RESET_COUNT * ANSWERS_PER_RESET
    );
}

#[test]
fn an_answer_given_during_a_lock_is_saved_while_the_tutor_waits_for_input() {
    let home = create_history(1);
    let mut tutor = spawn_tutor(home.path(), &COUNTING_PRACTICE_ARGS);
    let mut lines = BufReader::new(tutor.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    lines.find(|line| line.starts_with("Question 1")).unwrap();
    let locking_connection = Connection::open(Store::new(home.path()).database_path()).unwrap();
    locking_connection.execute_batch("BEGIN EXCLUSIVE").unwrap();
    tutor.stdin.as_mut().unwrap().write_all(b"7777\n").unwrap();
    lines.find(|line| line.starts_with("Question 2")).unwrap();
    drop(locking_connection);

    let is_saved = (0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        load_attempts(home.path()).len() == 2
    });
    assert!(is_saved);
    let output = tutor.wait_with_output().unwrap();
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("is locked by another program")
    );
    assert_eq!(output.status.code(), Some(0));
}

#[test]
fn an_unsaved_exam_submission_is_saved_on_a_tick_after_a_pack_switch() {
    let parent = tempdir().unwrap();
    let home = parent.path().join("home");
    let other_pack = parse_pack("title = 'T'\nquestions = [{ id = 'q', ask = 'trace' }]");
    let mut driver = SessionDriver::with_home_directory(Pack::built_in(), &home, 1);
    driver.start_activity(
        StartActivityRequest::Exam {
            time_limit: None,
            question_count: Some(1),
        },
        &select_question_kinds(&["count-reactive"]),
    );
    driver.answer_question(true);
    let moved_home = block_home(&home);
    driver.send_input(ActivityInput::SubmitExam);
    driver
        .session
        .switch_pack(&other_pack, PackScope::Pack(&other_pack.id));
    assert!(
        driver
            .session
            .flush_before_exit()
            .unwrap_err()
            .to_string()
            .contains("could not save 1 answer and 1 final score")
    );
    assert!(driver.session.time_until_next_tick().is_some());

    unblock_home(&home, &moved_home);
    driver.send_input(ActivityInput::Tick);
    let store = Store::new(&home);
    assert_eq!(load_attempts(&home).len(), 1);
    assert_eq!(
        store
            .load_mock_exam_results(&Pack::built_in().id, 9)
            .unwrap()
            .len(),
        1
    );
    assert_eq!(
        store
            .list_unsubmitted_paper_ids(&Pack::built_in().id)
            .unwrap(),
        []
    );
    assert!(driver.session.flush_before_exit().is_ok());
}

#[test]
fn an_unsaved_paper_is_not_reported_as_paused_and_resumes_from_memory() {
    let parent = tempdir().unwrap();
    let home = parent.path().join("home");
    let mut driver = SessionDriver::with_home_directory(Pack::built_in(), &home, 1);
    driver.start_activity(
        StartActivityRequest::ResumeOrStartExam,
        &select_question_kinds(&["count-reactive"]),
    );
    block_home(&home);
    driver.send_input(ActivityInput::Answer("7777".into()));
    driver.send_input(ActivityInput::Pause);
    driver.start_practice(&TemplateFilter::default());
    assert!(!driver.session.find_paused_paper().unwrap().is_saved);

    driver.start_activity(
        StartActivityRequest::ResumeOrStartExam,
        &TemplateFilter::default(),
    );
    driver.send_input(ActivityInput::GoToQuestion(0));
    assert_eq!(
        driver
            .active_question()
            .current_prompt()
            .unwrap()
            .previous_text,
        "7777"
    );
    driver.send_input(ActivityInput::Quit);
    assert!(matches!(driver.session.view(), ActivityView::Finished));

    let output = run_tutor_with_home(&home, &["exam"], "7777\n");
    assert_eq!(output.exit_code, 1);
    assert!(!output.stdout.contains("paused"));
    assert!(
        output.stderr.contains("could not save 1 unfinished paper"),
        "{}",
        output.stderr
    );
}

#[test]
fn corrupt_disposable_data_is_dropped_and_saving_continues() {
    assert_corrupt_disposable_data_is_dropped(&create_history(40));
}

#[test]
fn corrupt_disposable_data_does_not_prevent_a_migration() {
    let original = create_history(40);
    downgrade_to_version_1(original.path());
    assert_corrupt_disposable_data_is_dropped(&original);
}

/// `original` must have 40 attempts and a paused paper.
fn assert_corrupt_disposable_data_is_dropped(original: &TempDir) {
    let corruptions: [fn(&Path); 6] = [
        |home| execute_sql(home, "UPDATE bookmarks SET state = '{'"),
        |home| execute_sql(home, "UPDATE snapshots SET through = 9999"),
        |home| execute_sql(home, "DROP TABLE snapshots"),
        |home| corrupt_page(home, find_root_page(home, "snapshots")),
        |home| corrupt_page(home, find_root_page(home, "bookmarks")),
        |home| corrupt_page(home, find_root_page(home, "attempts_by_pack")),
    ];
    for (index, corrupt) in corruptions.into_iter().enumerate() {
        let home = copy_history(original.path());
        let store = Store::new(home.path());
        corrupt(home.path());
        let output = run_tutor_with_home(home.path(), &COUNTING_PRACTICE_ARGS, "7777\n");
        assert_eq!(output.exit_code, 0, "corruption {index}");
        assert_eq!(&*output.stderr, "", "corruption {index}");
        assert_eq!(
            store
                .load_profile(PackScope::AllPacks)
                .unwrap()
                .attempt_count,
            41,
            "corruption {index}"
        );
        assert_eq!(
            store
                .list_unsubmitted_paper_ids(&Pack::built_in().id)
                .unwrap()
                .len(),
            1,
            "corruption {index}"
        );
    }
}

#[test]
fn repair_loses_only_the_attempts_on_the_corrupt_page_whichever_it_is() {
    assert_repair_loses_only_the_corrupt_page(&create_history(40));
}

#[test]
fn repair_of_a_version_1_history_loses_only_the_attempts_on_the_corrupt_page() {
    let original = create_history(40);
    downgrade_to_version_1(original.path());
    assert_repair_loses_only_the_corrupt_page(&original);
}

fn assert_repair_loses_only_the_corrupt_page(original: &TempDir) {
    let original_bytes = fs::read(Store::new(original.path()).database_path()).unwrap();
    let attempts = load_attempts(original.path());
    let mut lost_count = 0;
    for page_number in 1..=original_bytes.len() / PAGE_SIZE {
        let home = tempdir().unwrap();
        let store = Store::new(home.path());
        fs::write(store.database_path(), &original_bytes).unwrap();
        corrupt_page(home.path(), page_number);
        let damaged_bytes = fs::read(store.database_path()).unwrap();
        if let RepairResult::Repaired(report) = store.repair().unwrap() {
            assert!(fs::read(report.damaged_path).unwrap() == damaged_bytes);
            assert_eq!(report.attempt_count, load_attempts(home.path()).len());
        }
        let recovered = load_attempts(home.path());
        assert!(recovered.iter().all(|attempt| attempts.contains(attempt)));
        assert!(matches!(
            store.repair().unwrap(),
            RepairResult::NotDamaged { .. }
        ));
        lost_count += attempts.len() - recovered.len();
    }
    // Each attempt is on exactly one page.
    assert_eq!(lost_count, attempts.len());
}

#[test]
fn repair_recovers_a_truncated_history_and_fills_its_gaps_from_a_backup() {
    let home = create_history(40);
    let store = Store::new(home.path());
    let attempts = load_attempts(home.path());
    store
        .write_dated_backup(jiff::civil::date(2030, 3, 1))
        .unwrap();
    let bytes = fs::read(store.database_path()).unwrap();
    fs::write(store.database_path(), &bytes[..bytes.len() - 3 * PAGE_SIZE]).unwrap();
    assert!(
        run_tutor_with_home(home.path(), &["stats"], "")
            .stderr
            .contains("Run `agent-tutor history repair`")
    );

    let report = run_tutor_with_home(home.path(), &["history", "repair"], "").stdout;
    assert!(report.starts_with("Recovered 40 attempts, "), "{report}");
    assert_eq!(load_attempts(home.path()), attempts);
}

#[test]
fn repair_fills_the_gaps_of_a_migrated_history_from_a_version_1_backup() {
    let home = create_history(40);
    downgrade_to_version_1(home.path());
    let store = Store::new(home.path());
    store
        .write_dated_backup(jiff::civil::date(2030, 3, 1))
        .unwrap();
    let attempts = load_attempts(home.path());
    run_tutor_with_home(home.path(), &["exam-date", "2999-01-01"], "");
    let bytes = fs::read(store.database_path()).unwrap();
    fs::write(store.database_path(), &bytes[..bytes.len() - 3 * PAGE_SIZE]).unwrap();

    let RepairResult::Repaired(report) = store.repair().unwrap() else {
        panic!("the truncated history was not repaired")
    };
    assert_ne!(report.backup_attempt_count, 0);
    assert_eq!(load_attempts(home.path()), attempts);
}

#[test]
fn a_damaged_version_1_history_is_not_migrated() {
    let home = create_history(3);
    downgrade_to_version_1(home.path());
    execute_sql(
        home.path(),
        "UPDATE attempts SET day = 'never' WHERE id = 2",
    );
    let path = Store::new(home.path()).database_path();
    let damaged_bytes = fs::read(&path).unwrap();
    let output = run_tutor_with_home(home.path(), &COUNTING_PRACTICE_ARGS, "7777\n");
    assert!(output.stderr.contains("is damaged"), "{}", output.stderr);
    assert!(fs::read(&path).unwrap() == damaged_bytes);
}

#[test]
fn merging_the_same_attempts_adds_nothing_if_only_one_side_has_fingerprints() {
    let version_2_home = create_history(3);
    let version_1_home = copy_history(version_2_home.path());
    downgrade_to_version_1(version_1_home.path());
    for (target, source) in [
        (&version_2_home, &version_1_home),
        (&version_1_home, &version_2_home),
    ] {
        let attempts = load_attempts(target.path());
        let source_path = Store::new(source.path()).database_path();
        let report = Store::new(target.path())
            .merge_history(&source_path)
            .unwrap();
        assert_eq!(report.added_count, 0);
        assert_eq!(load_attempts(target.path()), attempts);
    }
}

#[test]
fn repair_does_not_restore_attempts_from_before_a_reset() {
    let home = tempdir().unwrap();
    run_tutor_with_home(home.path(), &COUNTING_PRACTICE_ARGS, "7777\n");
    run_tutor_with_home(home.path(), &["reset", "--yes"], "");
    fs::write(Store::new(home.path()).database_path(), "not a database").unwrap();
    let report = run_tutor_with_home(home.path(), &["history", "repair"], "").stdout;
    assert!(report.starts_with("Recovered 0 attempts."), "{report}");
    assert!(report.contains("To restore the latest backup"), "{report}");
}

#[test]
fn a_history_that_has_become_empty_is_damaged_and_its_backup_is_not_replaced() {
    let home = tempdir().unwrap();
    let store = Store::new(home.path());
    run_tutor_with_home(home.path(), &COUNTING_PRACTICE_ARGS, "7777\n7777\n");
    fs::write(store.database_path(), "").unwrap();
    assert!(
        run_tutor_with_home(home.path(), &COUNTING_PRACTICE_ARGS, "7777\n")
            .stderr
            .contains("is damaged (it is empty)")
    );
    run_tutor_with_home(home.path(), &["history", "repair"], "");
    assert_eq!(
        store
            .merge_history(&store.list_dated_backups()[0])
            .unwrap()
            .added_count,
        2
    );
}

#[test]
fn a_backup_is_not_replaced_by_one_of_a_new_history() {
    let home = tempdir().unwrap();
    let store = Store::new(home.path());
    run_tutor_with_home(home.path(), &COUNTING_PRACTICE_ARGS, "7777\n7777\n");
    fs::remove_file(store.database_path()).unwrap();
    run_tutor_with_home(home.path(), &COUNTING_PRACTICE_ARGS, "7777\n");
    assert_eq!(
        store
            .merge_history(&store.list_dated_backups()[1])
            .unwrap()
            .added_count,
        2
    );
}

#[test]
fn repair_restores_a_paper_and_the_exam_date_from_a_backup() {
    let home = create_history(3);
    let store = Store::new(home.path());
    run_tutor_with_home(home.path(), &["exam-date", "2999-01-01"], "");
    store
        .write_dated_backup(jiff::civil::date(2030, 3, 1))
        .unwrap();
    for page_number in ["papers", "settings"].map(|table| find_root_page(home.path(), table)) {
        corrupt_page(home.path(), page_number);
    }
    store.repair().unwrap();
    assert_eq!(
        store
            .list_unsubmitted_paper_ids(&Pack::built_in().id)
            .unwrap()
            .len(),
        1
    );
    assert_eq!(
        store.load_exam_date().unwrap(),
        Some(jiff::civil::date(2999, 1, 1))
    );
}

#[test]
fn repair_warns_that_a_truncated_history_may_lack_its_latest_attempts() {
    let home = create_history(40);
    let path = Store::new(home.path()).database_path();
    fs::write(&path, &fs::read(&path).unwrap()[..18 * PAGE_SIZE]).unwrap();
    assert!(
        run_tutor_with_home(home.path(), &["history", "repair"], "")
            .stdout
            .contains("Your latest attempts may be missing.")
    );
}

#[test]
fn repair_is_offered_on_screen_and_saves_pending_attempts() {
    let home = create_history(40);
    corrupt_page(home.path(), find_root_page(home.path(), "attempts"));
    let mut tui = TuiDriver::from_session_driver(SessionDriver::with_home_directory(
        Pack::built_in(),
        home.path(),
        2,
    ));
    tui.assert_screen_contains("▸ Repair your history");
    tui.press_key(KeyCode::Down)
        .press_enter()
        .press_shortcut(Shortcut::SkipQuestion);
    tui.assert_screen_contains("Press Ctrl-R or F6");

    tui.press_shortcut(Shortcut::RepairHistory)
        .assert_screen_contains("Recovered 40 attempts.");
    tui.press_key(KeyCode::Esc)
        .assert_screen_lacks("not being saved");
    assert_eq!(load_attempts(home.path()).len(), 41);
    assert_eq!(tui.app.session().study_context().profile.attempt_count, 41);
}

#[test]
fn line_mode_repairs_on_request() {
    let home = create_history(40);
    corrupt_page(home.path(), 1);
    let output = run_tutor_with_home(home.path(), &COUNTING_PRACTICE_ARGS, "7777\n:repair\n");
    assert_eq!(output.exit_code, 0, "{}", output.stderr);
    assert_eq!(load_attempts(home.path()).len(), 41);
    assert!(
        Store::new(home.path())
            .load_bookmark(&Pack::built_in().id, BookmarkKind::Practice)
            .unwrap()
            .is_some()
    );
}

#[test]
fn five_dated_backups_are_kept_and_an_activity_writes_one() {
    let home = tempdir().unwrap();
    let store = Store::new(home.path());
    run_tutor_with_home(home.path(), &COUNTING_PRACTICE_ARGS, "");
    assert_eq!(store.list_dated_backups().len(), 0);
    run_tutor_with_home(home.path(), &COUNTING_PRACTICE_ARGS, "7777\n");
    assert_eq!(store.list_dated_backups().len(), 1);

    for day in 1..=7 {
        store
            .write_dated_backup(jiff::civil::date(2999, 1, day))
            .unwrap();
    }
    let names = store
        .list_dated_backups()
        .into_iter()
        .map(|path| path.file_stem().unwrap().display().to_string());
    assert_eq!(
        names.collect_vec(),
        (3..=7)
            .rev()
            .map(|day| format!("history-2999-01-0{day}"))
            .collect_vec()
    );
}

#[test]
fn merging_in_either_direction_gives_the_same_chronological_history() {
    // Each home has an attempt on every second day, so the two histories interleave.
    let homes = [0, 1].map(|offset_days| {
        let home = tempdir().unwrap();
        let mut driver =
            SessionDriver::with_home_directory(Pack::built_in(), home.path(), offset_days as u64);
        driver.clock.shift_system_time_by_days(offset_days);
        driver.start_practice(&select_question_kinds(&["count-reactive"]));
        for _ in 0..20 {
            driver.answer_or_skip_questions(1, |_| true);
            driver.clock.shift_system_time_by_days(2);
        }
        home
    });
    let [laptop, desktop] = homes.each_ref().map(TempDir::path);
    let desktop_path = Store::new(desktop).database_path();
    let desktop_bytes = fs::read(&desktop_path).unwrap();
    let merge_history = |home, path: &Path| {
        run_tutor_with_home(home, &["history", "merge", path.to_str().unwrap()], "").stdout
    };

    assert_eq!(merge_history(laptop, &desktop_path), "Added 20 attempts.\n");
    assert!(merge_history(laptop, &desktop_path).starts_with("Added 0 attempts."));
    assert!(fs::read(&desktop_path).unwrap() == desktop_bytes);
    merge_history(desktop, &Store::new(laptop).database_path());

    let attempts = load_attempts(laptop);
    assert_eq!(attempts, load_attempts(desktop));
    assert!(attempts.is_sorted_by_key(|attempt| attempt.answered_at));
    let mut expected = LearnerProfile::default();
    for attempt in &attempts {
        expected.apply_attempt(attempt);
    }
    assert_eq!(
        Store::new(laptop)
            .load_profile(PackScope::AllPacks)
            .unwrap(),
        expected
    );
}

#[test]
fn merging_propagates_a_typo_mark_and_rejects_other_files() {
    let home = tempdir().unwrap();
    run_tutor_with_home(home.path(), &COUNTING_PRACTICE_ARGS, "7777\n");
    let other_home = copy_history(home.path());
    let other_path = Store::new(other_home.path()).database_path();
    execute_sql(other_home.path(), "UPDATE attempts SET mark = 'typo'");
    run_tutor_with_home(
        home.path(),
        &["history", "merge", other_path.to_str().unwrap()],
        "",
    );
    assert_eq!(
        load_attempts(home.path())
            .iter()
            .map(|attempt| attempt.overall.mark)
            .collect_vec(),
        [Mark::Typo]
    );

    execute_sql(other_home.path(), "PRAGMA user_version = 99");
    let cases = [
        ("Cargo.toml", "is not an agent-tutor history"),
        ("missing", "cannot be read"),
        ("src", "is not an"),
    ];
    for (path, expected) in cases
        .into_iter()
        .chain([(other_path.to_str().unwrap(), "later version")])
    {
        let output = run_tutor_with_home(home.path(), &["history", "merge", path], "");
        assert_eq!(output.exit_code, 1);
        assert!(output.stderr.contains(expected), "{}", output.stderr);
    }
}
