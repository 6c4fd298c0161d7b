//! A stored question survives a rewording of the tutor's text, but not a change to its problem.

use agent_tutor::storage::Store;
use rusqlite::Connection;

use crate::support::{TestDirectory, assert_contains, assert_not_contains};

const PACK: &str = "id = 'week1'\ntitle = 'Week 1'
    questions = [{ id = 'a', ask = 'count', prompt = 'How many?', answer = 2 }]";
const WORLD: &str = "start = 'e0'\nutility = { e1 = 8, e2 = 1 }\nagents.Ag1.e0 = 'a0'
    transitions = { 'e0 a0' = { e1 = 0.4, e2 = 0.6 }, 'e0 a1' = 'e2' }";
const WORLD_FLAGS: &str = "--world w.toml --ask expected-utility";
const NO_SOLUTION_NOTICE: &str = "there is no working to show";

/// Whether an attempt, a paper or a bookmark is as this version stores it, or as version 1 did.
#[derive(Clone, Copy, Debug)]
enum RowFormat {
    WithFingerprint,
    Released,
}

const ROW_FORMATS: [RowFormat; 2] = [RowFormat::WithFingerprint, RowFormat::Released];

fn open_database(directory: &TestDirectory) -> Connection {
    Connection::open(Store::new(directory.path().join("home")).database_path()).unwrap()
}

fn copy_released_history() -> TestDirectory {
    let directory = TestDirectory::new();
    let home = directory.path().join("home");
    std::fs::create_dir_all(&home).unwrap();
    let fixture = "tests/histories/1.sqlite";
    std::fs::copy(fixture, Store::new(home).database_path()).unwrap();
    directory
}

/// Replaces `old` with `new` in `column` of `table`, and asserts that some row contained `old`.
#[track_caller]
fn reword_column(directory: &TestDirectory, table: &str, column: &str, old: &str, new: &str) {
    let sql = format!(
        "UPDATE {table} SET {column} = replace({column}, ?1, ?2) WHERE instr({column}, ?1)"
    );
    let row_count = open_database(directory).execute(&sql, [old, new]).unwrap();
    assert_ne!(row_count, 0, "no {table}.{column} contains {old:?}");
}

fn convert_rows(directory: &TestDirectory, format: RowFormat) {
    if let RowFormat::Released = format {
        let sql = "UPDATE papers SET state = json_remove(state, '$.questions[0].fingerprint');
                   UPDATE bookmarks SET state = json_remove(state, '$.fingerprint');
                   UPDATE attempts SET fingerprint = NULL;";
        open_database(directory).execute_batch(sql).unwrap();
    }
}

fn change_world(directory: &TestDirectory) {
    directory.write_file("w.toml", &WORLD.replace("e1 = 8", "e1 = 9"));
}

/// Pauses a paper on [`WORLD`] whose only answer is 77.
fn pause_world_paper(format: RowFormat) -> TestDirectory {
    let directory = TestDirectory::with_file("w.toml", WORLD);
    directory.run_expecting_success(&format!("exam --count 1 {WORLD_FLAGS}"), "77\n");
    convert_rows(&directory, format);
    directory
}

fn resume_world_paper(directory: &TestDirectory) -> String {
    directory.run_expecting_success(&format!("exam --count 1 {WORLD_FLAGS}"), "")
}

/// Leaves practice on [`WORLD`] with a draft of 77.
fn bookmark_world_question(format: RowFormat) -> TestDirectory {
    let directory = TestDirectory::with_file("w.toml", WORLD);
    directory.run_expecting_success(&format!("practice {WORLD_FLAGS}"), "");
    add_bookmark_draft(&directory);
    convert_rows(&directory, format);
    directory
}

fn add_bookmark_draft(directory: &TestDirectory) {
    let sql = r#"UPDATE bookmarks SET state = json_set(state, '$.typed', json('[""]'),
                 '$.draft', json('{"part_index": 0, "step_index": null, "text": "77"}'))"#;
    open_database(directory).execute(sql, []).unwrap();
}

fn answer_world_question(format: RowFormat) -> TestDirectory {
    let directory = TestDirectory::with_file("w.toml", WORLD);
    directory.run_expecting_success(&format!("practice --count 1 {WORLD_FLAGS}"), "77\n");
    convert_rows(&directory, format);
    directory
}

#[test]
fn a_reworded_released_paper_resumes_with_its_answers() {
    let directory = copy_released_history();
    reword_column(&directory, "papers", "state", "How many", "Count how many");
    let output = directory.run_expecting_success("exam", ":goto 1\n:submit\n");
    assert_not_contains(&output, "withdrawn");
    assert_contains(&output, "which :skip keeps: 9");
    assert_contains(&output, "Working for question 2 [count-backwards:53625]");
}

#[test]
fn a_released_question_with_another_key_is_withdrawn() {
    let directory = copy_released_history();
    reword_column(&directory, "papers", "state", "2000 [2]", "2500 [2]");
    let output = directory.run_expecting_success("exam", "");
    assert_contains(&output, "What was question 1 has changed since");
}

#[test]
fn a_reworded_released_bookmark_resumes_with_its_draft() {
    let directory = copy_released_history();
    add_bookmark_draft(&directory);
    reword_column(
        &directory,
        "bookmarks",
        "state",
        "The run so far is",
        "We have seen",
    );
    let output = directory.run_expecting_success("practice", "");
    assert_contains(&output, "[next-lookup:70035]");
    assert_contains(&output, "You had typed: 77");
}

#[test]
fn a_reworded_released_attempt_reopens_with_its_solution() {
    let directory = copy_released_history();
    reword_column(&directory, "attempts", "question", "What is", "Work out");
    reword_column(
        &directory,
        "attempts",
        "feedback",
        "Not quite.",
        "Incorrect.",
    );
    let output = directory.run_expecting_success("stats --attempt 1", "");
    assert_contains(&output, "You gave 3.25");
    assert_contains(&output, "\n1. ");
    assert_not_contains(&output, NO_SOLUTION_NOTICE);
}

#[test]
fn a_reworded_paper_on_a_world_resumes_with_its_answer() {
    for format in ROW_FORMATS {
        let directory = pause_world_paper(format);
        reword_column(&directory, "papers", "state", "What is", "Work out");
        assert_contains(&resume_world_paper(&directory), "which :skip keeps: 77");
    }
}

#[test]
fn a_paper_on_a_changed_world_is_not_resumed() {
    for format in ROW_FORMATS {
        let directory = pause_world_paper(format);
        change_world(&directory);
        assert_not_contains(&resume_world_paper(&directory), "which :skip keeps");
    }
}

#[test]
fn a_reworded_bookmark_on_a_world_resumes_with_its_draft() {
    for format in ROW_FORMATS {
        let directory = bookmark_world_question(format);
        reword_column(&directory, "bookmarks", "state", "What is", "Work out");
        let output = directory.run_expecting_success(&format!("practice {WORLD_FLAGS}"), "");
        assert_contains(&output, "You had typed: 77");
    }
}

#[test]
fn a_bookmark_on_a_changed_world_is_not_resumed() {
    for format in ROW_FORMATS {
        let directory = bookmark_world_question(format);
        change_world(&directory);
        let output = directory.run_expecting_success(&format!("practice {WORLD_FLAGS}"), "");
        assert_not_contains(&output, "You had typed");
    }
}

#[test]
fn a_reworded_attempt_on_a_world_reopens_with_its_solution() {
    for format in ROW_FORMATS {
        let directory = answer_world_question(format);
        reword_column(&directory, "attempts", "question", "What is", "Work out");
        reword_column(
            &directory,
            "attempts",
            "feedback",
            "The answer is",
            "It should be",
        );
        let output = directory.run_expecting_success("stats --attempt 1 --world w.toml", "");
        assert_contains(&output, "You gave 77");
        assert_not_contains(&output, NO_SOLUTION_NOTICE);
    }
}

#[test]
fn an_attempt_on_a_changed_world_has_no_solution() {
    for format in ROW_FORMATS {
        let directory = answer_world_question(format);
        change_world(&directory);
        let output = directory.run_expecting_success("stats --attempt 1 --world w.toml", "");
        assert_contains(&output, NO_SOLUTION_NOTICE);
    }
}

#[test]
fn an_attempt_on_a_written_question_depends_on_its_text_and_key_only() {
    for format in ROW_FORMATS {
        let directory = TestDirectory::with_file("p.toml", PACK);
        directory.run_expecting_success("practice --count 1 --pack p.toml", "77\n");
        convert_rows(&directory, format);
        reword_column(
            &directory,
            "attempts",
            "feedback",
            "Not quite.",
            "Incorrect.",
        );
        let reopen_with = |pack: &str| {
            directory.write_file("p.toml", pack);
            directory.run_expecting_success("stats --attempt 1 --pack p.toml", "")
        };
        assert_not_contains(&reopen_with(PACK), NO_SOLUTION_NOTICE);
        assert_contains(
            &reopen_with(&PACK.replace("= 2", "= 3")),
            NO_SOLUTION_NOTICE,
        );
        assert_contains(
            &reopen_with(&PACK.replace("many", "few")),
            NO_SOLUTION_NOTICE,
        );
    }
}

fn reopen_world_attempt_after_update(format: RowFormat, assignments_sql: &str) -> String {
    let directory = answer_world_question(format);
    let sql = format!("UPDATE attempts SET {assignments_sql}");
    open_database(&directory).execute(&sql, []).unwrap();
    directory.run_expecting_success("stats --attempt 1 --world w.toml", "")
}

#[test]
fn stored_text_and_marks_identify_an_attempt_only_if_it_has_no_fingerprint() {
    for assignments_sql in [
        "question = 'Other text'",
        "feedback = 'Other text'",
        "marks = 1",
    ] {
        let output = reopen_world_attempt_after_update(RowFormat::WithFingerprint, assignments_sql);
        assert_not_contains(&output, NO_SOLUTION_NOTICE);
        let output = reopen_world_attempt_after_update(RowFormat::Released, assignments_sql);
        assert_contains(&output, NO_SOLUTION_NOTICE);
    }
}

#[test]
fn an_attempt_with_another_fingerprint_has_no_solution() {
    let output = reopen_world_attempt_after_update(RowFormat::WithFingerprint, "fingerprint = 1");
    assert_contains(&output, NO_SOLUTION_NOTICE);
}

#[test]
fn an_attempt_whose_mark_differs_when_marked_again_has_no_solution() {
    for format in ROW_FORMATS {
        let output = reopen_world_attempt_after_update(format, "mark = 'right'");
        assert_contains(&output, NO_SOLUTION_NOTICE);
    }
}

#[test]
fn an_attempt_that_was_marked_as_a_typo_reopens_with_its_solution() {
    for format in ROW_FORMATS {
        let output = reopen_world_attempt_after_update(format, "mark = 'typo'");
        assert_not_contains(&output, NO_SOLUTION_NOTICE);
    }
}
