//! Checks the examples in the manual, the README and `--help` against the program.

use agent_tutor::exercise::registered_kinds;
use agent_tutor::pack::{PackCheckReport, Topic};
use agent_tutor::source::SourceFile;
use itertools::Itertools;

use crate::support::manual::{read_code_blocks, read_manual_pack};
use crate::support::{TestDirectory, assert_contains, parse_world, solve_to_json};

fn strip_shell_comment(line: &str) -> &str {
    line.split('#').next().unwrap()
}

#[test]
fn the_world_in_the_manual_has_the_documented_expected_utility() {
    let solution = solve_to_json(&parse_world(&read_code_blocks("worlds", "toml")));
    // The run through e2 contributes 0.6 × 2, and the run through e1 contributes 0.4 × (8 − 0.5).
    assert_eq!(solution["agents"]["Ag1"]["expected_utility"], "21/5");
}

#[test]
fn the_pack_in_the_manual_has_no_diagnostics() {
    let source = SourceFile::new("week1.toml", read_manual_pack());
    let report = PackCheckReport::check_source(source, "week1", 100, &Default::default()).unwrap();
    let diagnostics = report.render_diagnostics();
    assert_eq!(diagnostics.map(|diagnostics| diagnostics.to_string()), None);
    assert_eq!(report.pack.templates.len(), 8);
    assert_eq!(report.pack.assignments.len(), 2);
}

#[test]
fn the_instructor_commands_succeed_in_the_documented_order() {
    let directory = TestDirectory::new();
    for line in read_code_blocks("packs", "sh").lines() {
        let command_line = strip_shell_comment(line)
            .split_whitespace()
            .skip(1)
            .map(|argument| argument.trim_matches('"'))
            .join(" ");
        directory.run_expecting_success(&command_line, "1\n");
    }
    assert_contains(
        &directory.read_file("class.html"),
        "1 student made 1 attempt",
    );
    assert_contains(&directory.read_file("week1.html"), "Solution 10");
}

#[test]
fn every_example_in_the_help_succeeds() {
    let directory = TestDirectory::new();
    let main_help = directory.run_expecting_success("--help", "");
    let subcommands = main_help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .map_while(|line| line.split_whitespace().next());
    let all_help = subcommands
        .map(|subcommand| directory.run_expecting_success(&format!("help {subcommand}"), ""))
        .chain([main_help.clone()])
        .join("");
    let examples = all_help
        .lines()
        .filter_map(|line| line.strip_prefix("  agent-tutor "))
        .map(strip_shell_comment)
        .collect_vec();
    assert!(examples.len() > 12, "{examples:?}");
    for example in examples {
        TestDirectory::new().run_expecting_success(example, "");
    }
}

#[test]
fn man_pages_and_completions_cover_the_subcommands() {
    let directory = TestDirectory::new();
    directory.run_expecting_success("man --out pages", "");
    assert_contains(
        &directory.run_expecting_success("man", ""),
        ".TH agent-tutor",
    );
    assert_contains(&directory.read_file("pages/agent-tutor-drill.1"), "time");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = directory.run_expecting_success(&format!("completions {shell}"), "");
        assert_contains(&script, "exam-date");
    }
}

#[test]
fn the_readme_screenshot_matches_its_snapshot() {
    let snapshot = include_str!("snapshots/tutor__screens__diagnosed.snap")
        .splitn(3, "---\n")
        .last()
        .unwrap();
    let svg = roxmltree::Document::parse(include_str!("../../docs/screenshot.svg")).unwrap();
    let svg_lines = svg
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|line| line.children().filter_map(|span| span.text()).join(""))
        .map(|line| line.trim_end().to_owned())
        .collect_vec();
    assert_eq!(svg_lines, snapshot.lines().collect_vec());
}

#[test]
fn the_student_commands_succeed() {
    let directory = TestDirectory::new();
    let script = read_code_blocks("install", "sh") + &read_code_blocks("units", "sh");
    assert_eq!(script.lines().count(), 6);
    for line in script.lines() {
        let command_line = strip_shell_comment(line).trim_start_matches("agent-tutor");
        directory.run_expecting_success(command_line, "");
    }
}

#[test]
fn the_manual_lists_every_kind_of_the_extra_topics() {
    let extra_kinds = registered_kinds()
        .map(|kind| kind.info)
        .filter(|info| Topic::find(&info.topic_id()).unwrap().is_extra);
    for info in extra_kinds {
        let quoted_id = format!("`{}`", info.kind_id);
        assert_contains(include_str!("../../docs/units.md"), &quoted_id);
        assert_contains(include_str!("../../docs/drawn.md"), &quoted_id);
    }
}
