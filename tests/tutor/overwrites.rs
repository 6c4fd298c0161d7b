//! Checks that no command overwrites a file, a pack or a paused exam paper unless it is asked to.

use agent_tutor::storage::Store;

use crate::support::{TestDirectory, assert_contains, assert_not_contains, assert_starts_with};

/// Returns a world file in which the state `e1` has `utility`.
fn format_world(utility: u32) -> String {
    format!(
        "start = 'e0'\nutility = {{ e1 = {utility}, e2 = 1 }}\nagents.Ag1.e0 = 'a0'
         transitions = {{ 'e0 a0' = {{ e1 = 0.4, e2 = 0.6 }}, 'e0 a1' = 'e2' }}"
    )
}

/// Returns a pack file with the id `week1` and a question for each of `question_ids`.
fn format_pack(question_ids: &[&str]) -> String {
    let mut text = String::from("id = 'week1'\ntitle = 'Week 1'\n");
    for id in question_ids {
        text += &format!(
            "[[questions]]\nid = '{id}'\nask = 'count'\nprompt = 'Two for {id}?'\nanswer = 2\n"
        );
    }
    text
}

fn count_papers(directory: &TestDirectory, pack_id: &str) -> usize {
    let store = Store::new(directory.path().join("home"));
    store
        .list_unsubmitted_paper_ids(&pack_id.into())
        .unwrap()
        .len()
}

#[test]
fn stats_overwrites_a_file_only_with_force() {
    let directory = TestDirectory::with_file("week1.toml", "original");
    let stderr = directory.run_expecting_failure("stats --csv --out week1.toml");
    assert_contains(&stderr, "add --force");
    assert_eq!(directory.read_file("week1.toml"), "original");

    directory.run_expecting_success("stats --csv --out week1.toml --force", "");
    assert_starts_with(&directory.read_file("week1.toml"), "\u{FEFF}name,time,");
    let stdout = directory.run_expecting_success("stats --csv", "");
    assert_starts_with(&stdout, "name,time,");
}

#[test]
fn a_pack_with_no_question_in_common_replaces_another_only_with_force() {
    let directory = TestDirectory::with_file("first.toml", &format_pack(&["a", "b"]));
    directory.write_file("newer.toml", &format_pack(&["b", "c"]));
    directory.write_file("unrelated.toml", &format_pack(&["x"]));
    directory.run_expecting_success("pack add first.toml", "");
    let stdout = directory.run_expecting_success("pack add newer.toml", "");
    assert_starts_with(&stdout, "Replaced");

    let stderr = directory.run_expecting_failure("pack add unrelated.toml");
    assert_contains(&stderr, "no question in common");
    directory.run_expecting_success("show week1/c:1", "");

    directory.run_expecting_success("pack add unrelated.toml --force", "");
    directory.run_expecting_success("show week1/x:1", "");
}

#[test]
fn worlds_with_the_same_file_name_have_separate_paused_papers() {
    let directory = TestDirectory::new();
    for (year, utility) in [("y23", 8), ("y24", 9)] {
        std::fs::create_dir(directory.path().join(year)).unwrap();
        directory.write_file(&format!("{year}/paper.toml"), &format_world(utility));
    }
    // The two worlds give the same counting question, and different questions on utility.
    let run_exam = |year: &str, input| {
        let command_line =
            format!("exam --world {year}/paper.toml --ask count-reactive --ask expected-utility");
        directory.run_expecting_success(&command_line, input)
    };
    run_exam("y23", "2323\n");
    assert_contains(&run_exam("y24", "2424\n:submit\n"), "This paper has");
    assert_contains(
        &run_exam("y23", ":goto 1\n"),
        "Your answer so far, which :skip keeps: 2323",
    );
    assert_eq!(count_papers(&directory, "world:paper"), 1);
}

#[test]
fn a_paper_whose_questions_have_all_changed_is_reported_once_and_kept() {
    let directory = TestDirectory::with_file("p.toml", &format_pack(&["a"]));
    directory.run_expecting_success("exam --pack p.toml", "77\n");

    directory.write_file("p.toml", &format_pack(&["b"]));
    let first_output = directory.run_tutor("exam --pack p.toml", ":submit\n");
    assert_contains(&first_output.stderr, "you had typed “77”");
    let second_output = directory.run_tutor("exam --pack p.toml", ":submit\n");
    assert_eq!(second_output.stderr, "");

    directory.write_file("p.toml", &format_pack(&["a"]));
    let stdout = directory.run_expecting_success("exam --pack p.toml", "");
    assert_contains(&stdout, "keeps: 77");
}

#[test]
fn the_answer_to_a_withdrawn_question_is_restored_with_it_or_shown_in_the_results() {
    let original_pack = format_pack(&["a", "b"]);
    let changed_pack = original_pack.replace("Two for a", "Three for a");
    let directory = TestDirectory::with_file("p.toml", &original_pack);
    let run_exam = |input| directory.run_expecting_success("exam --pack p.toml", input);
    run_exam("77\n77\n");

    directory.write_file("p.toml", &changed_pack);
    assert_contains(&run_exam(":flag\n"), "so it is withdrawn");

    directory.write_file("p.toml", &original_pack);
    let stdout = run_exam(":goto 1\n:goto 2\n");
    assert_eq!(stdout.matches("keeps: 77").count(), 3);

    directory.write_file("p.toml", &changed_pack);
    let results = run_exam(":submit\n");
    assert_contains(&results, "You scored 0 of 2 marks");
    assert_contains(&results, "]: you had typed “77”.");
}

#[test]
fn a_named_csv_export_omits_attempts_on_world_files_and_lists_its_packs() {
    let directory = TestDirectory::with_file("mine.toml", &format_world(8));
    directory.write_file("p.toml", &format_pack(&["a"]));
    for flags in [
        "--world mine.toml --ask count-reactive",
        "--pack p.toml",
        "--ask count-reactive",
    ] {
        directory.run_expecting_success(&format!("practice --count 1 {flags}"), "7\n");
    }
    let output = directory.run_tutor("stats --csv --name s1", "");
    assert_not_contains(&output.stdout, "world:");
    assert_eq!(
        output.stderr,
        "The file holds the packs week1 (1 attempt), agent-tutor (1 attempt). Add --pack ID to \
         hand in only one. It leaves out 1 attempt on your own world files.\n"
    );
    for command_line in ["stats --csv", "stats --csv --name s1 --world mine.toml"] {
        let csv = directory.run_expecting_success(command_line, "");
        assert_contains(&csv, "world:mine");
    }
}
