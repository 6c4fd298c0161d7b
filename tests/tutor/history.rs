//! Tests the stored history and the commands that read it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use agent_tutor::pack::{Pack, TemplateFilter};
use agent_tutor::storage::{PackScope, Store};
use agent_tutor::tutor::{ActivityInput, HelpUsage, LearnerProfile, Mark};
use itertools::Itertools;
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::support::session_driver::{SessionDriver, select_question_kinds};
use crate::support::{get_example_path, run_tutor_with_home, spawn_tutor};

const COUNTING_PRACTICE_ARGS: [&str; 3] = ["practice", "--ask", "count-reactive"];

fn get_stats(home: &Path, extra_args: &[&str]) -> Value {
    serde_json::from_str(
        &run_tutor_with_home(home, &[&["stats", "--json"], extra_args].concat(), "").stdout,
    )
    .unwrap()
}

/// Returns a home directory with `attempt_count` incorrect attempts, and the bytes of its database.
fn create_history(attempt_count: usize) -> (TempDir, Vec<u8>) {
    let home = tempdir().unwrap();
    run_tutor_with_home(
        home.path(),
        &COUNTING_PRACTICE_ARGS,
        &"7777\n".repeat(attempt_count),
    );
    let bytes = fs::read(Store::new(home.path()).database_path()).unwrap();
    (home, bytes)
}

/// Runs the reset command in `args`, and returns the path of the backup that it reports.
fn reset_history(home: &Path, args: &[&str], input: &str) -> String {
    let stdout = run_tutor_with_home(home, args, input).stdout;
    let (_, path) = stdout.trim().rsplit_once("kept at ").unwrap();
    path.to_owned()
}

/// Writes the database `bytes` to `path`, executes `sql` on it, and returns the resulting bytes.
fn read_after_sql(path: &Path, bytes: &[u8], sql: &str) -> Vec<u8> {
    fs::write(path, bytes).unwrap();
    rusqlite::Connection::open(path)
        .unwrap()
        .execute_batch(sql)
        .unwrap();
    fs::read(path).unwrap()
}

fn write_pack(path: &Path, answer: u32) {
    let question = format!("{{ id = 'q', ask = 'count', prompt = 'Two?', answer = {answer} }}");
    fs::write(path, format!("title = 'T'\nquestions = [{question}]")).unwrap();
}

#[test]
fn an_attempt_is_stored_with_every_field_before_its_feedback_is_shown() {
    let mut driver = SessionDriver::new(Pack::built_in(), 1);
    driver.start_practice(&select_question_kinds(&["expected-utility"]));
    driver.send_input(ActivityInput::Hint);
    driver.clock.advance_seconds(30);
    driver.send_input(ActivityInput::Pause);
    driver.clock.advance_seconds(500);
    driver.session.resume_activity_clock();
    driver.clock.advance_seconds(12);
    driver.answer_question(false);
    let stored = driver
        .open_store()
        .iter_attempts(PackScope::AllPacks)
        .exactly_one()
        .ok()
        .unwrap()
        .unwrap()
        .attempt;
    assert_eq!(stored, *driver.last_attempt());
    assert_eq!(stored.duration.as_secs(), 42);
    assert_eq!(
        stored.help_usage,
        HelpUsage {
            hint_count: 1,
            used_guided_steps: false
        }
    );
    assert_eq!(
        &stored.question_text,
        &driver.active_question().instance().to_plain_text()
    );
    assert_eq!(stored.overall.mistake.unwrap().id, "plain-average");
}

#[test]
fn a_snapshot_equals_the_replayed_log_and_is_rebuilt_when_invalid() {
    const ATTEMPT_COUNT: usize = 140;
    const MISTAKE_INTERVAL: usize = 4;
    const TYPO_INTERVAL: usize = 2 * MISTAKE_INTERVAL;
    const ATTEMPTS_PER_DAY: usize = 30;
    let mut driver = SessionDriver::new(Pack::built_in(), 1);
    driver.start_practice(&TemplateFilter::default());
    for index in 0..ATTEMPT_COUNT {
        driver.answer_question(index % MISTAKE_INTERVAL != 0);
        if index % TYPO_INTERVAL == 0 {
            driver.send_input(ActivityInput::MarkAsTypo);
        }
        driver.advance_to_next_question();
        if index % ATTEMPTS_PER_DAY == 0 {
            driver.clock.shift_system_time_by_days(1);
        }
    }
    let store = driver.open_store();
    let mut replayed_profile = LearnerProfile::default();
    for stored in store.iter_attempts(PackScope::AllPacks) {
        replayed_profile.apply_attempt(&stored.unwrap().attempt);
    }
    assert_eq!(*driver.session.study_context().profile, replayed_profile);
    let connection = rusqlite::Connection::open(store.database_path()).unwrap();
    for assignments in [
        "SET through = through",
        "SET state = 'nonsense'",
        "SET fold = 'another', state = '{}'",
    ] {
        assert_eq!(
            connection
                .execute(&format!("UPDATE snapshots {assignments}"), [])
                .unwrap(),
            1
        );
        assert_eq!(
            store.load_profile(PackScope::AllPacks).unwrap(),
            replayed_profile
        );
    }
}

#[cfg(unix)]
#[test]
fn the_home_directory_is_created_on_first_write_with_owner_only_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let parent = tempdir().unwrap();
    let home = parent.path().join("data/tutor");
    assert_eq!(get_stats(&home, &[])["attempts"], 0);
    assert!(!home.exists());
    run_tutor_with_home(&home, &["exam"], "");
    for path in fs::read_dir(&home)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([home])
    {
        assert_eq!(
            fs::metadata(&path).unwrap().permissions().mode() & 0o077,
            0,
            "{path:?}"
        );
    }
}

#[test]
fn a_kill_loses_no_answer_whose_verdict_was_shown() {
    let home = tempdir().unwrap();
    let mut previous_count = 0;
    for verdict_count in 1..=8 {
        let mut child = spawn_tutor(home.path(), &COUNTING_PRACTICE_ARGS);
        child
            .stdin
            .as_mut()
            .unwrap()
            .write_all("7777\n".repeat(500).as_bytes())
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let mut printed_verdicts = lines.filter(|line| line.starts_with("Not quite"));
        printed_verdicts.nth(verdict_count - 1).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        let attempt_count = get_stats(home.path(), &[])["attempts"].as_u64().unwrap() as usize;
        assert!(attempt_count >= previous_count + verdict_count + printed_verdicts.count());
        previous_count = attempt_count;
    }
}

#[test]
fn concurrent_first_launches_lose_no_attempts() {
    const PROCESS_COUNT: usize = 6;
    const ANSWERS_PER_PROCESS: usize = 25;
    let parent = tempdir().unwrap();
    let home = parent.path().join("new");
    let run_practice = || {
        run_tutor_with_home(
            &home,
            &COUNTING_PRACTICE_ARGS,
            &"7777\n".repeat(ANSWERS_PER_PROCESS),
        )
        .stderr
    };
    let errors = std::thread::scope(|scope| {
        [(); PROCESS_COUNT]
            .map(|()| scope.spawn(run_practice))
            .map(|tutor| tutor.join().unwrap())
    });
    assert_eq!(errors.concat(), "");
    assert_eq!(
        get_stats(&home, &[])["attempts"],
        PROCESS_COUNT * ANSWERS_PER_PROCESS
    );
}

#[test]
fn a_corrupt_or_newer_database_is_not_modified_and_practice_still_runs() {
    let (home, valid_bytes) = create_history(40);
    let path = Store::new(home.path()).database_path();

    let mut corrupt_bytes = valid_bytes.clone();
    corrupt_bytes[valid_bytes.len() - 4096..].fill(0x55);
    let cases = [
        (b"not a database".to_vec(), "is damaged"),
        (valid_bytes[..valid_bytes.len() / 2].to_vec(), "is damaged"),
        (corrupt_bytes, "is damaged"),
        (
            read_after_sql(
                &path,
                &valid_bytes,
                "PRAGMA application_id = 0; PRAGMA user_version = 0",
            ),
            "is damaged",
        ),
        (
            read_after_sql(
                &path,
                &valid_bytes,
                "UPDATE attempts SET day = 'never' WHERE id = 3",
            ),
            "is damaged",
        ),
        (
            read_after_sql(&path, &valid_bytes, "PRAGMA user_version = 99"),
            "later version",
        ),
    ];
    for (bytes, expected) in cases {
        fs::write(&path, &bytes).unwrap();
        for args in [
            &COUNTING_PRACTICE_ARGS[..],
            &["exam"],
            &["stats"],
            &["exam-date", "2999-01-01"],
        ] {
            let output = run_tutor_with_home(home.path(), args, "7777\n");
            assert_eq!(output.exit_code, 1, "{args:?}: {}", output.stderr);
            assert!(
                output.stderr.contains(expected),
                "{args:?}: {}",
                output.stderr
            );
            assert!(
                output.stderr.contains(path.to_str().unwrap()),
                "{args:?}: {}",
                output.stderr
            );
            if args == COUNTING_PRACTICE_ARGS {
                assert!(output.stdout.contains("Not quite"));
            }
            assert!(
                fs::read(&path).unwrap() == bytes,
                "{args:?} modified a database for which the error is {expected:?}"
            );
        }
    }
}

#[test]
fn unsaved_attempts_are_written_once_storage_is_available() {
    let parent = tempdir().unwrap();
    let home = parent.path().join("home");
    fs::write(&home, "").unwrap();
    let mut driver = SessionDriver::with_home_directory(Pack::built_in(), &home, 1);
    driver.start_practice(&TemplateFilter::default());
    driver.answer_or_skip_questions(2, |_| true);
    assert!(
        driver
            .session
            .history()
            .storage_error()
            .unwrap()
            .to_string()
            .contains("cannot save")
    );
    fs::remove_file(&home).unwrap();
    driver.answer_or_skip_questions(1, |_| true);
    assert_eq!(driver.session.history().storage_error(), None);
    assert_eq!(
        Store::new(home).iter_attempts(PackScope::AllPacks).count(),
        3
    );
}

#[test]
fn reset_requires_confirmation_and_keeps_each_backup() {
    let (home, bytes) = create_history(3);
    for input in ["", "no\n", "what?\n"] {
        assert!(
            run_tutor_with_home(home.path(), &["reset"], input)
                .stdout
                .contains("Nothing has been changed")
        );
        assert_eq!(get_stats(home.path(), &[])["attempts"], 3);
    }

    let first_backup = reset_history(home.path(), &["reset"], "yes\n");
    assert_eq!(get_stats(home.path(), &[])["attempts"], 0);
    fs::write(Store::new(home.path()).database_path(), "damaged").unwrap();
    let second_backup = reset_history(home.path(), &["reset", "--yes"], "");
    assert_eq!(fs::read(first_backup).unwrap(), bytes);
    assert_eq!(fs::read(second_backup).unwrap(), b"damaged".to_vec());
}

#[test]
fn stats_count_one_pack_or_all_of_them() {
    let (home, _) = create_history(2);
    let pack = ["--pack", &get_example_path("couriers.toml")];
    run_tutor_with_home(
        home.path(),
        &[&["practice", "--ask", "expected-utility"], &pack[..]].concat(),
        "7777\n",
    );
    run_tutor_with_home(home.path(), &["practice", "eu-two-steps:4821"], "2.54\n");
    let all_stats = get_stats(home.path(), &[]);
    let pack_stats = get_stats(home.path(), &pack);
    assert_eq!(all_stats["attempts"], 4);
    assert_eq!(all_stats["correct"], 1);
    assert_eq!(pack_stats["attempts"], 1);
    assert_eq!(all_stats["topics"]["utility"]["attempts"], 2);
    assert_eq!(all_stats["topics"]["utility"]["correct"], 1);
    assert_eq!(
        run_tutor_with_home(home.path(), &[&["stats", "--csv"], &pack[..]].concat(), "")
            .stdout
            .lines()
            .count(),
        2
    );
}

#[test]
fn typed_text_in_the_csv_is_never_a_formula() {
    let home = tempdir().unwrap();
    run_tutor_with_home(
        home.path(),
        &["practice", "--ask", "expected-utility"],
        "-7777\n+7777\n = 7777\n7777,5\n",
    );
    let file = home.path().join("out.csv");
    let output = run_tutor_with_home(
        home.path(),
        &[
            "stats",
            "--csv",
            "--name",
            "=Zoë(\"a\");@b",
            "--out",
            file.to_str().unwrap(),
        ],
        "",
    );
    assert_eq!(output.exit_code, 0);
    assert_eq!(output.stdout.as_str(), "");
    let rows: Vec<std::collections::HashMap<String, String>> = csv::Reader::from_path(file)
        .unwrap()
        .deserialize()
        .try_collect()
        .unwrap();
    assert_eq!(
        rows.iter().map(|row| &row["answer"]).collect_vec(),
        ["'-7777", "'+7777", "'= 7777", "7777,5"]
    );
    assert_eq!(rows[0]["name"], "'=Zoë(\"a\");'@b");
    let history = Store::new(home.path()).database_path();
    assert_eq!(
        run_tutor_with_home(
            home.path(),
            &["stats", "--out", history.to_str().unwrap()],
            ""
        )
        .exit_code,
        1
    );
}

#[test]
fn in_line_mode_a_mistake_is_listed_practised_and_reopened() {
    let home = tempdir().unwrap();
    let run_command = |args: &[&str], input| run_tutor_with_home(home.path(), args, input).stdout;
    run_command(&["practice", "eu-two-steps:4821"], "3.25\n7777\n:typo\n");
    let marks = Store::new(home.path())
        .iter_attempts(PackScope::AllPacks)
        .map(|stored| stored.unwrap().attempt.overall.mark)
        .collect_vec();
    assert_eq!(marks, [Mark::Incorrect, Mark::Typo]);
    assert!(run_command(&["stats"], "").contains(
        "plain-average: treating all runs as equally likely, in Expected utility; 1 time, not yet"
    ));
    assert!(
        run_command(&["review", "--mistake", "plain-average"], "")
            .contains("Question 1 [eu-two-steps:")
    );
    let reopened = run_command(&["stats", "--attempt", "1"], "");
    assert!(reopened.contains("You gave 3.25"), "{reopened}");
    assert!(
        reopened.contains("\n2. P(sun climb coast dive beach)"),
        "{reopened}"
    );
}

#[test]
fn an_attempt_reopens_after_its_pack_changes_or_is_absent() {
    let home = tempdir().unwrap();
    let file = home.path().join("week.toml");

    write_pack(&file, 2);
    run_tutor_with_home(
        home.path(),
        &["practice", "--pack", file.to_str().unwrap()],
        "2\n",
    );
    write_pack(&file, 3);
    for pack in [&["--pack", file.to_str().unwrap()][..], &[]] {
        let stdout = run_tutor_with_home(
            home.path(),
            &[&["stats", "--attempt", "1"], pack].concat(),
            "",
        )
        .stdout;
        assert!(stdout.contains("Two?"), "{stdout}");
        assert!(stdout.contains("Correct. You gave 2."), "{stdout}");
    }
}

#[test]
fn an_exam_date_is_set_shown_and_cleared() {
    let home = tempdir().unwrap();
    for date in ["2999-05-20", "20 May 2999", "May 20, 2999"] {
        assert!(
            run_tutor_with_home(home.path(), &["exam-date", date], "")
                .stdout
                .contains("20 May 2999. Today's plan"),
            "{date}"
        );
    }
    for date in ["01/02/2999", "2999-02-30", "2001-01-01", "soon"] {
        assert_eq!(
            run_tutor_with_home(home.path(), &["exam-date", date], "").exit_code,
            2,
            "{date}"
        );
    }
    assert!(
        run_tutor_with_home(home.path(), &[], "")
            .stdout
            .starts_with("Your exam is in")
    );
    run_tutor_with_home(home.path(), &["exam-date", "none"], "");
    assert_eq!(get_stats(home.path(), &[])["exam_date"], Value::Null);
}
