//! Times each command as a whole process, on a small input and on large ones.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use agent_tutor::export::AttemptsCsvWriter;
use agent_tutor::pack::Pack;
use agent_tutor::tutor::Attempt;
use jiff::ToSpan;

use crate::fixtures::{TUTOR_BINARY_PATH, generate_pack_toml, simulate_attempts};
use crate::timings::Timings;

const MAX_SAMPLE_COUNT: usize = 11;
/// No sample of a command starts after this time.
const SAMPLING_TIMEOUT: Duration = Duration::from_secs(3);
const ATTEMPTS_PER_STUDENT: usize = 500;

/// The order matters: some commands read a file that an earlier command writes.
const COMMAND_LINES: &[&str] = &[
    "--version",
    "topics",
    "show eu-two-steps:4821",
    "mark eu-two-steps:4821 -- 2.54",
    "solve reactor",
    "generate --count 1000 --seed 11",
    "pack schema",
    "pack new new.toml --force",
    "pack check new.toml",
    "pack check 10.toml",
    "pack check 100.toml",
    "pack add 100.toml",
    "pack list",
    "topics --pack 100.toml",
    "topics --pack 1000.toml",
    "export --format html --count 1000 --seed 11 --force --out sheet",
    "export --format html --count 10000 --seed 11 --force --out sheet",
    "export --format moodle --count 1000 --seed 11 --force --out sheet",
    "export --format moodle --count 10000 --seed 11 --force --out sheet",
];

pub fn measure_commands() {
    let attempts = simulate_attempts();
    let directory = tempfile::tempdir().unwrap();
    let home = directory.path();
    println!("commands");
    for world_count in [10, 100, 1000] {
        let path = home.join(format!("{world_count}.toml"));
        std::fs::write(path, generate_pack_toml(world_count)).unwrap();
    }
    for command_line in COMMAND_LINES {
        measure_command_line(home, command_line);
    }
    let template_count = Pack::built_in().templates.len();
    let label = format!("pack check, on the {template_count} built-in templates");
    measure_command(home, &label, &["pack", "check"]);
    for student_count in [300, 3000] {
        measure_class_report(home, student_count, &attempts);
    }
}

fn measure_class_report(home: &Path, student_count: usize, attempts: &[Attempt]) {
    let file_names: Vec<_> = (0..student_count)
        .map(|student_index| write_student_csv(home, student_index, attempts))
        .collect();
    let mut args = vec!["report", "--force", "--out", "class.html"];
    args.extend(file_names.iter().map(String::as_str));
    let label =
        format!("report, on {student_count} students with {ATTEMPTS_PER_STUDENT} attempts each");
    measure_command(home, &label, &args);
}

/// Writes a simulated student's attempts to a file in `directory`, and returns the file name.
fn write_student_csv(directory: &Path, student_index: usize, attempts: &[Attempt]) -> String {
    let file_name = format!("student-{student_index}.csv");
    let mut bytes = Vec::new();
    let mut writer = AttemptsCsvWriter::new(&mut bytes, &file_name).unwrap();
    let start_index = student_index % ATTEMPTS_PER_STUDENT;
    for attempt in &attempts[start_index..][..ATTEMPTS_PER_STUDENT] {
        let shifted = Attempt {
            answered_at: attempt.answered_at + (student_index as i64).seconds(),
            ..attempt.clone()
        };
        writer.write_attempt(&shifted).unwrap();
    }
    writer.finish().unwrap();
    std::fs::write(directory.join(&file_name), bytes).unwrap();
    file_name
}

/// `command_line` is the arguments, separated by spaces.
pub fn measure_command_line(home: &Path, command_line: &str) {
    let args: Vec<_> = command_line.split(' ').collect();
    measure_command(home, command_line, &args);
}

fn measure_command(home: &Path, label: &str, args: &[&str]) {
    print_median(label, || time_command(home, label, args));
}

/// Calls `take_sample` until [`MAX_SAMPLE_COUNT`] or [`SAMPLING_TIMEOUT`] is reached, and prints
/// the median.
pub fn print_median(label: &str, take_sample: impl Fn() -> Duration) {
    let start = Instant::now();
    let timings: Timings = (0..MAX_SAMPLE_COUNT)
        .take_while(|_| start.elapsed() < SAMPLING_TIMEOUT)
        .map(|_| take_sample())
        .collect();
    println!("  {label}: {:.1?}", timings.median());
}

/// Runs the program once in `home`. Panics with `label` if it fails.
pub fn time_command(home: &Path, label: &str, args: &[&str]) -> Duration {
    let mut command = Command::new(TUTOR_BINARY_PATH);
    let start = Instant::now();
    command
        .args(args)
        .current_dir(home)
        .env("AGENT_TUTOR_HOME", home);
    let output = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{label}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    start.elapsed()
}
