//! Helpers that the test suites share.

pub mod error_injection;
pub mod manual;
pub mod session_driver;
pub mod symbols;
pub mod tui_driver;
pub mod world_generator;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use agent_tutor::export::scenario_solution_to_json;
use agent_tutor::pack::{Pack, QuestionInstance, all_topics};
use agent_tutor::question::Question;
use agent_tutor::render::render_plain_text;
use agent_tutor::scenario::{Scenario, ScenarioSolution, WorldFile};
use agent_tutor::source::SourceFile;
use agent_tutor::storage::{PackScope, Store};
use agent_tutor::tutor::Attempt;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

pub const TUTOR_BINARY_PATH: &str = env!("CARGO_BIN_EXE_agent-tutor");

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in:\n{text}");
}

#[track_caller]
pub fn assert_not_contains(text: &str, unexpected: &str) {
    assert!(
        !text.contains(unexpected),
        "unexpected {unexpected:?} in:\n{text}"
    );
}

#[track_caller]
pub fn assert_starts_with(text: &str, prefix: &str) {
    assert!(
        text.starts_with(prefix),
        "expected the prefix {prefix:?} in:\n{text}"
    );
}

pub fn get_example_path(file_name: &str) -> String {
    format!("{}/tests/examples/{file_name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn read_example_file(file_name: &str) -> String {
    std::fs::read_to_string(get_example_path(file_name)).unwrap()
}

/// Returns the TOML of a pack with one question, `q`, on the example world in `file_name`.
/// `question_fields` holds the question's other keys, as they appear in an inline table.
pub fn format_example_pack(file_name: &str, question_fields: &str) -> String {
    let world = read_example_file(file_name).replace("\n[", "\n[worlds.w.");
    format!(
        "title = 'Test'\n\
         questions = [{{ id = 'q', world = 'w', {question_fields} }}]\n\
         [worlds.w]\n\
         {world}"
    )
}

pub fn parse_world(text: &str) -> Arc<Scenario> {
    WorldFile::parse_scenario(&SourceFile::new("world.toml", text))
        .unwrap_or_else(|diagnostics| panic!("{text}\n{diagnostics}"))
}

pub fn solve_scenario(scenario: &Scenario) -> ScenarioSolution<'_> {
    ScenarioSolution::solve(scenario, &Default::default()).unwrap()
}

/// Returns the output of `solve --json` for `scenario`.
pub fn solve_to_json(scenario: &Scenario) -> serde_json::Value {
    scenario_solution_to_json(&solve_scenario(scenario))
}

pub fn parse_pack(text: &str) -> Pack {
    Pack::parse(SourceFile::new("pack.toml", text), "pack")
        .unwrap_or_else(|diagnostics| panic!("{diagnostics}"))
}

/// Returns the ids of the topics that are selected when no `--topic` is given.
pub fn list_default_topic_ids() -> Vec<&'static str> {
    all_topics()
        .iter()
        .filter(|topic| !topic.is_extra)
        .map(|topic| topic.id.as_str())
        .collect()
}

pub fn instantiate_question(pack: &Pack, code: &str) -> QuestionInstance {
    pack.instantiate_question(&code.parse().unwrap()).unwrap()
}

/// Returns the verdict that `mark --json` gives `inputs`, and the id of the first mistake if any.
pub fn get_verdict(question: &Question, inputs: &[&str]) -> String {
    match question.parse_and_mark_answers(inputs) {
        Err(_) => "retry".into(),
        Ok(marking) if marking.is_correct() => "correct".into(),
        Ok(marking) => marking
            .first_mistake_kind()
            .map_or("wrong".into(), |kind| format!("wrong: {}", kind.id)),
    }
}

pub fn get_feedback(question: &Question, inputs: &[&str]) -> String {
    let feedback = match question.parse_and_mark_answers(inputs) {
        Ok(marking) => marking.feedback,
        Err(error) => error.to_feedback(),
    };
    render_plain_text(&feedback)
}

pub fn load_attempts(home: &Path) -> Vec<Attempt> {
    Store::new(home)
        .iter_attempts(PackScope::AllPacks)
        .map(|stored| stored.unwrap().attempt)
        .collect()
}

pub fn build_seeded_proptest_config(case_count: u32) -> Config {
    Config {
        cases: case_count,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

pub struct CommandOutput {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
}

fn build_tutor_command(home: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(TUTOR_BINARY_PATH);
    command
        .args(args)
        .env("AGENT_TUTOR_HOME", home)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// Starts the binary with `home` as its data directory.
pub fn spawn_tutor(home: &Path, args: &[&str]) -> Child {
    build_tutor_command(home, args).spawn().unwrap()
}

/// Runs the binary with an empty data directory.
pub fn run_tutor(args: &[&str], input: &str) -> CommandOutput {
    let home = tempfile::tempdir().unwrap();
    run_tutor_with_home(home.path(), args, input)
}

pub fn run_tutor_with_home(home: &Path, args: &[&str], input: &str) -> CommandOutput {
    send_input_and_collect_output(spawn_tutor(home, args), input)
}

fn send_input_and_collect_output(mut child: Child, input: &str) -> CommandOutput {
    // The write fails if the process exits before it has read all of `input`.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    CommandOutput {
        exit_code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: remove_progress_notices(&String::from_utf8(output.stderr).unwrap()),
    }
}

/// A temporary working directory. Its subdirectory `home` is the binary's data directory.
pub struct TestDirectory(TempDir);

impl TestDirectory {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_file(file_name: &str, text: &str) -> Self {
        let directory = Self::new();
        directory.write_file(file_name, text);
        directory
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write_file(&self, file_name: &str, text: &str) {
        std::fs::write(self.path().join(file_name), text).unwrap();
    }

    pub fn read_file(&self, file_name: &str) -> String {
        std::fs::read_to_string(self.path().join(file_name)).unwrap()
    }

    pub fn has_file(&self, file_name: &str) -> bool {
        self.path().join(file_name).exists()
    }

    /// Runs the binary here. `command_line` holds the arguments, separated by whitespace.
    pub fn run_tutor(&self, command_line: &str, input: &str) -> CommandOutput {
        let args: Vec<_> = command_line.split_whitespace().collect();
        let child = build_tutor_command(&self.path().join("home"), &args)
            .current_dir(self.path())
            .spawn()
            .unwrap();
        send_input_and_collect_output(child, input)
    }

    /// Asserts that the exit code is 0, and returns stdout.
    #[track_caller]
    pub fn run_expecting_success(&self, command_line: &str, input: &str) -> String {
        let output = self.run_tutor(command_line, input);
        assert_eq!(output.exit_code, 0, "{command_line}\n{}", output.stderr);
        output.stdout
    }

    /// Asserts that the exit code is 1, and returns stderr.
    #[track_caller]
    pub fn run_expecting_failure(&self, command_line: &str) -> String {
        let output = self.run_tutor(command_line, "");
        assert_eq!(
            output.exit_code, 1,
            "{command_line}\n{}{}",
            output.stdout, output.stderr
        );
        output.stderr
    }

    #[track_caller]
    pub fn run_and_parse_json(&self, command_line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run_expecting_success(command_line, "")).unwrap()
    }
}

/// Whether a command prints its progress notice depends on the load of the machine.
fn remove_progress_notices(stderr: &str) -> String {
    stderr
        .split_inclusive('\n')
        .filter(|line| !line.ends_with(" is taking more than a second. Please wait.\n"))
        .collect()
}
