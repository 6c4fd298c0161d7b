//! Checks that data stored by each released version still loads. The tests assert literal values,
//! so a rename cannot change what they check.

use std::path::Path;
use std::time::Duration;

use agent_tutor::export::{ReconstructedPastAttempt, reconstruct_past_attempt};
use agent_tutor::pack::{Pack, QuestionFingerprint, TemplateFilter};
use agent_tutor::session::StartActivityRequest;
use agent_tutor::storage::{PackScope, Store};
use agent_tutor::tutor::{
    ActivityInput, ActivityMode, ActivitySettings, ActivityView, Attempt, Bookmark, BookmarkKind,
    ExamPaper, Mark, Score, SkillResult, StorageEvent,
};
use itertools::Itertools;
use rusqlite::Connection;
use rusqlite::types::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::support::session_driver::SessionDriver;
use crate::support::{instantiate_question, load_attempts, parse_pack, run_tutor_with_home};

const PACK_ID: &str = "agent-tutor";
/// The pack of the attempts in `tests/histories/2.sqlite` that are not built in.
const VERSION_2_PACK: &str = "id = 'week1'
    title = 'Week 1'
    questions = [
        { id = 'written', ask = 'count', prompt = 'How many?', answer = 2 },
        { id = 'on-world', ask = 'expected-utility', world = 'w' },
        { id = 'no-world', ask = 'count-reactive' },
    ]
    [worlds.w]
    start = 'e0'
    utility = { e1 = 8, e2 = 1 }
    agents.Ag1.e0 = 'a0'
    transitions = { 'e0 a0' = { e1 = 0.4, e2 = 0.6 }, 'e0 a1' = 'e2' }";

fn copy_history_fixture(version: usize) -> TempDir {
    let home = tempdir().unwrap();
    std::fs::copy(
        format!("tests/histories/{version}.sqlite"),
        Store::new(home.path()).database_path(),
    )
    .unwrap();
    home
}

#[test]
fn a_history_of_every_version_can_be_added_to_and_merged() {
    for version in 1..=Store::SCHEMA_VERSION {
        let home = copy_history_fixture(version);
        let store = Store::new(home.path());
        let attempt_count = store.iter_attempts(PackScope::AllPacks).count();
        assert_eq!(
            run_tutor_with_home(
                home.path(),
                &["practice", "--ask", "count-reactive"],
                "7777\n"
            )
            .stderr,
            ""
        );
        assert_eq!(
            store
                .load_profile(PackScope::AllPacks)
                .unwrap()
                .attempt_count,
            attempt_count + 1
        );

        let report = Store::new(tempdir().unwrap().path())
            .merge_history(format!("tests/histories/{version}.sqlite").as_ref());
        assert_eq!(report.unwrap().added_count, attempt_count);
    }
}

fn load_version_1_attempts() -> Vec<Attempt> {
    load_attempts(copy_history_fixture(1).path())
}

fn read_schema_version(home: &Path) -> usize {
    Connection::open(Store::new(home).database_path())
        .unwrap()
        .pragma_query_value(None, "user_version", |row| row.get(0))
        .unwrap()
}

/// Saves the exam date that is already stored, which is a write that changes no record.
fn migrate_history(home: &Path) {
    let store = Store::new(home);
    let event = StorageEvent::ExamDate(store.load_exam_date().unwrap());
    store
        .write_events(&PACK_ID.into(), PackScope::AllPacks, [&event])
        .unwrap();
    assert_eq!(read_schema_version(home), Store::SCHEMA_VERSION);
}

fn read_table_rows(home: &Path, table: &str) -> Vec<Vec<Value>> {
    let db = Connection::open(Store::new(home).database_path()).unwrap();
    let mut query = db.prepare(&format!("SELECT * FROM {table}")).unwrap();
    let column_count = query.column_count();
    let rows = query.query_map([], |row| {
        (0..column_count).map(|index| row.get(index)).collect()
    });
    rows.unwrap().map(Result::unwrap).collect()
}

#[test]
fn migrating_version_1_keeps_every_row_and_adds_null_fingerprints() {
    let original = copy_history_fixture(1);
    let migrated = copy_history_fixture(1);
    migrate_history(migrated.path());
    for table in [
        "attempts",
        "outcomes",
        "papers",
        "bookmarks",
        "settings",
        "snapshots",
    ] {
        let mut expected = read_table_rows(original.path(), table);
        if table == "attempts" {
            for row in &mut expected {
                row.push(Value::Null);
            }
        }
        assert_eq!(read_table_rows(migrated.path(), table), expected, "{table}");
    }
    assert_eq!(load_attempts(migrated.path()), load_version_1_attempts());
}

#[test]
fn reading_checking_and_backing_up_a_version_1_history_do_not_modify_it() {
    let home = copy_history_fixture(1);
    let store = Store::new(home.path());
    let original_bytes = std::fs::read(store.database_path()).unwrap();
    for args in [&["stats"][..], &["history", "repair"]] {
        assert_eq!(run_tutor_with_home(home.path(), args, "").stderr, "");
    }
    store
        .write_dated_backup(jiff::civil::date(2030, 3, 1))
        .unwrap();
    assert!(std::fs::read(store.database_path()).unwrap() == original_bytes);
}

#[test]
fn histories_of_different_versions_merge_without_modifying_the_source() {
    for (target_version, source_version) in [(1, 2), (2, 1)] {
        let target = copy_history_fixture(target_version);
        let source = copy_history_fixture(source_version);
        let source_path = Store::new(source.path()).database_path();
        let source_bytes = std::fs::read(&source_path).unwrap();
        let store = Store::new(target.path());
        store.merge_history(&source_path).unwrap();
        assert_eq!(store.merge_history(&source_path).unwrap().added_count, 0);
        assert!(std::fs::read(&source_path).unwrap() == source_bytes);

        let expected = [1, 2].map(|version| load_attempts(copy_history_fixture(version).path()));
        assert_eq!(load_attempts(target.path()), expected.concat());
    }
}

#[test]
fn the_fingerprints_of_built_in_and_pack_questions_keep_their_values() {
    let pack = parse_pack(VERSION_2_PACK);
    let cases = [
        (Pack::built_in(), "eu-two-steps:4821", 0xece9_2ff7_2ca9_ac80),
        (&pack, "written:1", 0xf58f_8d3f_79ad_680d),
        (&pack, "on-world:1", 0x7b93_6a85_afdc_0404),
        (&pack, "no-world:1", 0x0ca9_fd03_dc36_95ad),
    ];
    for (pack, code, expected) in cases {
        let fingerprint = instantiate_question(pack, code).fingerprint();
        assert_eq!(fingerprint, QuestionFingerprint(expected), "{code}");
    }
}

#[test]
fn version_2_attempts_load_with_fingerprints_and_reopen() {
    let pack = parse_pack(VERSION_2_PACK);
    let attempts = load_attempts(copy_history_fixture(2).path());
    assert_eq!(attempts.len(), 6);
    for attempt in &attempts {
        assert!(attempt.fingerprint.is_some(), "{}", attempt.code);
        let reopened = reconstruct_past_attempt(&pack, attempt);
        assert!(
            matches!(reopened, ReconstructedPastAttempt::WithSolution(_)),
            "{}",
            attempt.code
        );
    }
}

#[test]
fn version_1_attempts_load_with_their_marks_and_answers() {
    let attempts = load_version_1_attempts();
    let summaries = attempts.iter().map(|attempt| {
        (
            attempt.code.to_string(),
            attempt.mode,
            attempt.overall.mark,
            attempt.marks.to_string(),
            attempt.answer_texts.join("|"),
        )
    });
    let expected = [
        (
            "eu-two-steps:4821",
            ActivityMode::Practice,
            Mark::Incorrect,
            "0 of 3",
            "3.25",
        ),
        (
            "eu-two-steps:52435",
            ActivityMode::Practice,
            Mark::Typo,
            "0 of 3",
            "7777",
        ),
        (
            "eu-two-steps:43278",
            ActivityMode::Practice,
            Mark::Skipped,
            "0 of 3",
            "",
        ),
        (
            "count-small:80593",
            ActivityMode::Drill,
            Mark::Correct,
            "2 of 2",
            "8",
        ),
    ];
    let expected = expected.map(|(code, mode, mark, marks, answer)| {
        (code.into(), mode, mark, marks.into(), answer.into())
    });
    assert_eq!(summaries.collect_vec(), expected);
}

#[test]
fn version_1_attempts_load_with_every_other_field() {
    let attempts = load_version_1_attempts();
    let first = &attempts[0];
    assert_eq!(
        first.answered_at.to_string(),
        "2027-01-05T18:08:05.28245838Z"
    );
    assert_eq!(first.study_day.to_string(), "2027-01-05");
    assert_eq!(first.pack_id, PACK_ID);
    assert_eq!(first.kind_id, "expected-utility");
    assert_eq!(first.overall.skill_id, "expected-utility");
    assert_eq!(first.overall.topic_id, "utility");
    assert_eq!(first.level.number(), 2);
    assert_eq!(first.overall.mistake.as_ref().unwrap().id, "plain-average");
    assert!(
        first
            .overall
            .detectable_mistakes
            .contains(&"plain-average".into())
    );
    assert!(
        first
            .question_text
            .starts_with("A drone is flying medicine to an island.")
    );
    assert!(first.feedback_text.starts_with("Not quite."));
    assert_eq!(attempts[2].help_usage.hint_count, 1);
    assert_eq!(attempts[2].duration, Duration::from_millis(2));
}

#[test]
fn version_1_settings_scores_and_bookmarks_load() {
    let home = copy_history_fixture(1);
    let store = Store::new(home.path());
    assert_eq!(
        store.load_exam_date().unwrap().unwrap().to_string(),
        "2099-05-20"
    );
    assert_eq!(
        store
            .load_best_drill_score(
                &PACK_ID.into(),
                &ActivitySettings::from_storage_key("--time 2s --ask count-reactive")
            )
            .unwrap(),
        Some(Score {
            earned: 1,
            total: 1
        })
    );
    assert_eq!(
        store
            .load_mock_exam_results(&PACK_ID.into(), 9)
            .unwrap()
            .iter()
            .map(|result| result.score)
            .collect_vec(),
        [Score {
            earned: 0,
            total: 8
        }]
    );
    let bookmark = store
        .load_bookmark(&PACK_ID.into(), BookmarkKind::Practice)
        .unwrap()
        .unwrap();
    assert_eq!(bookmark.code.to_string(), "next-lookup:70035");
    assert_eq!(bookmark.selection, TemplateFilter::default());
}

#[test]
fn a_paper_paused_by_version_1_resumes_with_its_answers_and_flags() {
    let home = copy_history_fixture(1);
    migrate_history(home.path());
    let mut driver = SessionDriver::with_home_directory(Pack::built_in(), home.path(), 1);
    driver.start_activity(
        StartActivityRequest::ResumeOrStartExam,
        &TemplateFilter::default(),
    );
    assert_eq!(
        driver.active_question().instance().code.to_string(),
        "count-backwards:53625"
    );
    assert_eq!(
        driver.session.time_left(),
        Some(Duration::from_secs(1800) - Duration::from_nanos(4_766_282))
    );
    driver.send_input(ActivityInput::GoToQuestion(0));
    assert_eq!(
        driver
            .active_question()
            .current_prompt()
            .unwrap()
            .previous_text,
        "9"
    );
    driver.send_input(ActivityInput::ShowExamOverview);
    let ActivityView::ExamOverview(overview) = driver.session.view() else {
        panic!("the overview is not shown")
    };
    assert_eq!(overview.rows[1].status.to_string(), "not answered, flagged");
}

#[test]
fn the_blank_questions_of_a_version_1_exam_count_in_the_csv() {
    let csv = run_tutor_with_home(
        copy_history_fixture(1).path(),
        &["stats", "--csv", "--name", "s1"],
        "",
    )
    .stdout;
    assert_eq!(
        csv.lines().last(),
        Some("s1,2027-01-05T18:08:42.585Z,agent-tutor,exam,left-blank:0,,,,skipped,0,8,,,,0,no,0")
    );
}

#[test]
fn a_pack_that_was_installed_with_a_likely_typo_still_loads() {
    let home = tempdir().unwrap();
    std::fs::create_dir(home.path().join("packs")).unwrap();
    for name in ["misspelt-action", "latex-in-double-quotes"] {
        std::fs::copy(
            format!("tests/faulty/pack-{name}.toml"),
            home.path().join(format!("packs/pack-{name}.toml")),
        )
        .unwrap();
        assert_eq!(
            run_tutor_with_home(home.path(), &["generate", "--pack", name], "").stderr,
            ""
        );
    }
}

/// Asserts that `stored` is read and written back unchanged, which a renamed or dropped field would
/// prevent.
#[track_caller]
fn assert_json_round_trip<T: Serialize + DeserializeOwned>(stored: &serde_json::Value) {
    let parsed: T = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(&serde_json::to_value(parsed).unwrap(), stored);
}

#[test]
fn a_paper_keeps_its_json_keys() {
    assert_json_round_trip::<ExamPaper>(&json!({
        "id": 17,
        "settings": "--count 1 --time 60s",
        "time": { "secs": 60, "nanos": 0 },
        "used": { "secs": 12, "nanos": 5 },
        "current": 0,
        "questions": [{
            "code": { "pack": "course", "template": "count-barred", "seed": 23484 },
            "set_as": "How many?\n2000 [2]",
            "typed": ["9", "1/2"],
            "place": 1,
            "flagged": true,
            "took": { "secs": 3, "nanos": 7 },
        }],
        "source_path": "/course/paper.toml",
        "is_reported_outdated": true,
    }));
}

#[test]
fn a_bookmark_of_each_kind_keeps_its_json_keys() {
    for kind in ["practice", "review", "session"] {
        assert_json_round_trip::<Bookmark>(&json!({
            "kind": kind,
            "selection": {
                "topics": ["utility"],
                "asks": ["expected-utility"],
                "level": 2,
                "session": "week-3",
            },
            "code": { "pack": "course", "template": "eu-two-steps", "seed": 4821 },
            "question": "What is EU(Ag1)?",
            "title": "Expected utility",
            "help": { "hints": 1, "steps": true },
            "typed": ["0.5"],
            "draft": { "part_index": 1, "step_index": 2, "text": "3/" },
            "day": "2027-01-05",
        }));
    }
}

#[test]
fn a_paper_keeps_the_json_key_of_a_fingerprint() {
    assert_json_round_trip::<ExamPaper>(&json!({
        "id": 17,
        "settings": "--count 1 --time 60s",
        "time": { "secs": 60, "nanos": 0 },
        "used": { "secs": 12, "nanos": 5 },
        "current": 0,
        "questions": [{
            "code": { "pack": "course", "template": "count-barred", "seed": 23484 },
            "set_as": "How many?\n2000 [2]",
            "fingerprint": u64::MAX,
            "typed": ["9"],
            "place": 0,
            "flagged": false,
            "took": { "secs": 3, "nanos": 7 },
        }],
        "source_path": null,
        "is_reported_outdated": false,
    }));
}

#[test]
fn a_bookmark_keeps_the_json_key_of_a_fingerprint() {
    assert_json_round_trip::<Bookmark>(&json!({
        "kind": "practice",
        "selection": { "topics": [], "asks": [], "level": 2, "session": "week-3" },
        "code": { "pack": "course", "template": "eu-two-steps", "seed": 4821 },
        "question": "What is EU(Ag1)?",
        "fingerprint": u64::MAX,
        "title": "Expected utility",
        "help": { "hints": 0, "steps": false },
        "typed": [""],
        "draft": null,
        "day": "2027-01-05",
    }));
}

#[test]
fn a_skill_result_with_each_mark_keeps_its_json_keys() {
    for mark in [
        "right",
        "wrong",
        "skipped",
        "typo",
        "self-right",
        "self-wrong",
    ] {
        assert_json_round_trip::<SkillResult>(&json!({
            "skill": "expected-utility",
            "title": "Expected utility",
            "topic": "utility",
            "mark": mark,
            "slip": { "id": "plain-average", "habit": "treating all runs as equally likely" },
            "could_show": ["plain-average"],
            "options": 4,
        }));
    }
}
