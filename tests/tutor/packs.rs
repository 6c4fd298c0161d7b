//! Tests the creation, validation and installation of packs.

use std::path::PathBuf;

use agent_tutor::pack::{PackCheckReport, build_pack_schema};
use agent_tutor::source::SourceFile;
use itertools::Itertools;
use serde_json::Value;

use crate::support::manual::read_manual_pack;
use crate::support::{
    TestDirectory, assert_contains, assert_starts_with, get_example_path, instantiate_question,
    parse_pack, read_example_file,
};

/// Returns a pack file with the id `sums` and one question, `q`.
fn format_pack(title: &str, answer: u32) -> String {
    format!(
        "id = 'sums'\ntitle = '{title}'\n\
         [[questions]]\nid = 'q'\nask = 'count'\nprompt = 'How many?'\nanswer = {answer}"
    )
}

fn install_sums_pack() -> TestDirectory {
    let directory = TestDirectory::with_file("p.toml", &format_pack("Sums", 4));
    directory.run_expecting_success("pack add p.toml", "");
    directory
}

#[test]
fn a_new_pack_has_no_diagnostics() {
    let directory = TestDirectory::new();
    directory.run_expecting_success("pack new week-2.toml", "");
    let output = directory.run_tutor("pack check week-2.toml", "");
    assert_eq!(output.stderr, "");
    assert_eq!(output.exit_code, 0);
    assert_contains(
        &output.stdout,
        "ferry-eu: tried all 28 variants and 100 seeds",
    );
    let stdout = directory.run_expecting_success("pack add week-2.toml", "");
    assert_contains(&stdout, "--pack week-2");
}

#[test]
fn check_lists_every_diagnostic_with_its_parameter_values() {
    let directory = TestDirectory::with_file("doubtful.toml", &read_example_file("doubtful.toml"));
    insta::assert_snapshot!(directory.run_expecting_failure("pack check doubtful.toml"));
    let stderr = directory.run_expecting_failure("pack add doubtful.toml");
    assert_contains(&stderr, "has not been added");
    assert_starts_with(
        &directory.run_expecting_success("pack list", ""),
        "No packs",
    );
}

#[test]
fn warnings_alone_do_not_fail_a_check() {
    let directory = TestDirectory::with_file("p.toml", &format_pack("Sums", 4));
    let output = directory.run_tutor("pack check p.toml", "");
    assert_eq!(output.exit_code, 0);
    assert_contains(&output.stderr, "warning: q has no variety");
}

#[test]
fn check_samples_a_large_parameter_range_and_reports_the_sample_size() {
    let text = "title = 't'\n\
                [[questions]]\nid = 'q'\nask = 'count'\nprompt = '${n} + 1?'\nanswer = 'n + 1'\n\
                vary = { n = { from = 1, to = 1000000000000 } }";
    let source = SourceFile::new("p.toml", text);
    let report = PackCheckReport::check_source(source, "p", 10, &Default::default()).unwrap();
    assert_eq!(
        report.template_reports[0].format_summary(),
        "q: tried a sample of 50 variants and 10 seeds; 10 different questions"
    );
}

#[test]
fn replacing_or_removing_a_pack_keeps_the_history() {
    let directory = install_sums_pack();
    let read_stats = || directory.run_and_parse_json("stats --json --pack sums");
    let stdout = directory.run_expecting_success("practice --pack sums --count 1", "4\n");
    assert_contains(&stdout, "Question 1 [sums/q:");

    directory.write_file("p.toml", &format_pack("Better sums", 5));
    let stdout = directory.run_expecting_success("pack add p.toml", "");
    assert_starts_with(&stdout, "Replaced");
    let pack_list = directory.run_expecting_success("pack list", "");
    assert_eq!(pack_list, "sums: Better sums, 1 question\n");
    let marking = directory.run_and_parse_json("mark sums/q:1 --json -- 5");
    assert_eq!(marking["verdict"], "correct");
    assert_eq!(read_stats()["correct"], 1);

    directory.run_expecting_success("pack remove sums", "");
    assert_eq!(read_stats()["correct"], 1);
    let stderr = directory.run_expecting_failure("show sums/q:1");
    assert_contains(&stderr, "no installed pack");
}

#[test]
fn an_invalid_pack_does_not_replace_the_installed_one() {
    let directory = install_sums_pack();
    directory.write_file(
        "p.toml",
        &format_pack("Broken", 4).replace("count", "cuont"),
    );
    directory.run_expecting_failure("pack add p.toml");
    let pack_list = directory.run_expecting_success("pack list", "");
    assert_eq!(pack_list, "sums: Sums, 1 question\n");
}

#[test]
fn a_corrupt_installed_pack_is_reported_and_blocks_neither_practice_nor_removal() {
    let directory = install_sums_pack();
    directory.write_file("home/packs/pack-sums.toml", "title = ");
    let stdout = directory.run_expecting_success("", "");
    assert_contains(&stdout, "The pack sums no longer loads");
    assert_contains(&stdout, "Question 1");
    directory.run_expecting_success("pack remove sums", "");
}

#[test]
fn a_pack_id_cannot_be_a_path_or_a_reserved_name() {
    let directory = TestDirectory::with_file("victim.toml", "original");
    for id in ["../victim", "/tmp/x", r"a\b", "..", "", "agent-tutor"] {
        let text = format_pack("Sums", 4).replace("'sums'", &format!("'{id}'"));
        directory.write_file("p.toml", &text);
        directory.run_expecting_failure("pack add p.toml");
    }
    directory.run_expecting_failure("pack remove ../../victim");
    assert_eq!(directory.read_file("victim.toml"), "original");
    assert!(!directory.has_file("home/packs"));
}

#[test]
fn an_output_file_is_overwritten_only_with_force() {
    let directory = TestDirectory::with_file("out", "original");
    directory.run_expecting_success("practice --count 1", ":skip\n");
    directory.run_expecting_success("stats --csv --name Ada --out a.csv", "");
    for command_line in [
        "pack new out",
        "export --format html --out out",
        "export --format moodle --count 3 --out out",
        "report a.csv --out out",
    ] {
        directory.write_file("out", "original");
        assert_contains(&directory.run_expecting_failure(command_line), "--force");
        assert_eq!(directory.read_file("out"), "original");
        directory.run_expecting_success(&format!("{command_line} --force"), "");
        assert!(directory.read_file("out").len() > 500, "{command_line}");
    }
    let entry_count = std::fs::read_dir(directory.path()).unwrap().count();
    assert_eq!(entry_count, 3, "expected only out, a.csv and home");
}

/// Validates the TOML in `pack_text` against the JSON schema for packs.
fn validate_against_schema(pack_text: &str) -> Result<(), String> {
    let mut schemas = boon::Schemas::new();
    let mut compiler = boon::Compiler::new();
    compiler
        .add_resource("urn:pack", build_pack_schema())
        .unwrap();
    let schema_index = compiler.compile("urn:pack", &mut schemas).unwrap();
    let pack: Value = toml::from_str(pack_text).unwrap();
    schemas
        .validate(&pack, schema_index)
        .map_err(|error| format!("{error:#}"))
}

#[test]
fn the_schema_accepts_the_built_in_and_example_packs() {
    let mut paths = std::fs::read_dir("questions")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| !path.ends_with("stories.toml"))
        .collect_vec();
    paths.extend([
        PathBuf::from(get_example_path("couriers.toml")),
        PathBuf::from(get_example_path("answers.toml")),
        PathBuf::from("assets/new-pack.toml"),
    ]);
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        assert_eq!(validate_against_schema(&text), Ok(()), "{path:?}");
    }
    assert_eq!(validate_against_schema(&read_manual_pack()), Ok(()));
}

#[test]
fn the_schema_rejects_an_invalid_key_or_value() {
    let replacements = [
        ("title", "titel"),
        ("\"trace\"", "\"trcae\""),
        ("level = 1", "level = 5"),
        ("shuffle", "mix"),
        ("\"exam\"", "\"test\""),
        ("start", "begin"),
    ];
    for (valid, invalid) in replacements {
        let text = read_manual_pack().replacen(valid, invalid, 1);
        assert!(validate_against_schema(&text).is_err(), "{invalid}");
    }
}

#[test]
fn a_code_without_a_pack_id_resolves_to_an_installed_pack() {
    let directory = TestDirectory::new();
    let pack_path = get_example_path("couriers.toml");
    directory.run_expecting_success(&format!("pack add {pack_path}"), "");
    let stdout = directory.run_expecting_success("show courier-eu:7", "");
    assert_contains(&stdout, "[couriers/courier-eu:7]");
}

#[test]
fn a_pack_id_that_differs_only_in_case_from_an_installed_one_is_rejected() {
    let format_pack_with_id =
        |id| format!("id = '{id}'\ntitle = 't'\nquestions = [{{ template = 'eu-one-step' }}]");
    let directory = TestDirectory::with_file("one.toml", &format_pack_with_id("Week1"));
    directory.write_file("other.toml", &format_pack_with_id("week1"));
    directory.run_expecting_success("pack add one.toml", "");
    let stderr = directory.run_expecting_failure("pack add other.toml");
    assert_contains(&stderr, "installed as Week1");
}

#[test]
fn kinds_handle_a_world_in_which_two_actions_end_the_run() {
    let pack_prefix = "title = 't'\n\
                       [worlds.stop]\n\
                       start = 's'\n\
                       transitions = { 's go' = ['t'], 's quit' = [], 's halt' = [] }\n\
                       utility = { s = 0, t = 1 }\n\
                       agents = { A = { s = 'quit' }, B = { s = 'halt' } }\n\
                       [[questions]]\nid = 'q'\nworld = 'stop'\n";
    let write_pack =
        |fields: &str| TestDirectory::with_file("p.toml", &format!("{pack_prefix}{fields}"));
    let command_line = "show q:1 --pack p.toml";

    let stderr = write_pack("ask = 'count-standard'\ncounting = 'behaviours'")
        .run_expecting_failure(command_line);
    assert_contains(&stderr, "at most one action");

    let stdout = write_pack("ask = 'equivalent'").run_expecting_success(command_line, "");
    assert_contains(&stdout, "both actions end the run");

    let stdout = write_pack("parts = [{ ask = 'agent-kind' }, { ask = 'equivalent' }]")
        .run_expecting_success(command_line, "");
    assert_contains(&stdout, "(b)");
}

#[test]
fn a_substituted_parameter_is_parenthesised_where_precedence_requires_it() {
    let pack = parse_pack(
        "title = 'T'\n\
         [[questions]]\nid = 'q'\nask = 'number'\nvary = { u = [-3], p = ['1/3'] }\n\
         answer = 'u^2'\n\
         prompt = 'With ${u} and ${p}, find ${u}^2, 6/${p} and 2${p}.'",
    );
    assert_eq!(
        instantiate_question(&pack, "q:1").to_plain_text(),
        "With −3 and 1/3, find (−3)^2, 6/(1/3) and 2(1/3)."
    );
}

#[test]
fn an_overconstrained_world_shape_is_rejected_with_the_reason() {
    let text = "title = 't'\n\
                [[questions]]\nid = 'q'\nask = 'build-optimal'\nlevel = 4\n\
                shape = { actions = 3, outcomes = 2, memory = true, history = true, swap = true, \
                loops = true }";
    let stderr = TestDirectory::with_file("p.toml", text).run_expecting_failure("pack add p.toml");
    assert_contains(
        &stderr,
        "almost no random world has this shape and suits build-optimal",
    );
}

#[test]
fn a_kind_that_a_world_does_not_support_is_rejected_with_the_missing_requirement() {
    let directory = TestDirectory::with_file("w.toml", "start = 'e0'\ntransitions.'e0 a0' = 'e1'");
    for command_line in [
        "show --world w.toml expected-utility:1",
        "generate --world w.toml --ask expected-utility",
    ] {
        let stderr = directory.run_tutor(command_line, "").stderr;
        assert_contains(&stderr, "because expected-utility needs a [utility] table.");
    }
}

#[test]
fn an_unknown_action_is_an_error_if_it_resembles_a_known_one_and_otherwise_a_warning() {
    let text = include_str!("../faulty/pack-misspelt-action.toml");
    for (action, expected_exit_code) in [("riding", 1), ("wlka", 1), ("cycle", 0)] {
        let directory = TestDirectory::with_file("p.toml", &text.replace("rdie", action));
        let output = directory.run_tutor("pack check p.toml", "");
        assert_eq!(output.exit_code, expected_exit_code, "{action}");
        assert_contains(
            &output.stderr,
            &format!("no transition has the action “{action}”"),
        );
    }
}
