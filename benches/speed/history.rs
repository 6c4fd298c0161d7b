//! Times launches, commands, key presses and writes at several sizes of history.

use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use agent_tutor::pack::Pack;
use agent_tutor::storage::{PackScope, Store};
use agent_tutor::tutor::{Attempt, StorageEvent};
use jiff::ToSpan;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::commands::{measure_command_line, print_median, time_command};
use crate::fixtures::{TUTOR_BINARY_PATH, simulate_attempts};
use crate::screens::measure_screens;
use crate::timings::Timings;

/// The second count is about the largest at which a launch checks the database for corruption.
const ATTEMPT_COUNTS: [usize; 3] = [0, 1_500, 100_000];
const ATTEMPTS_PER_DAY: usize = 100;
const DAYS_SINCE_LAST_ATTEMPT: i32 = 30;
const LAUNCH_SAMPLE_COUNT: usize = 41;
const WRITE_SAMPLE_COUNT: usize = 301;
const CONTROL_C: &[u8] = b"\x03";

pub fn measure_histories() {
    let attempts = simulate_attempts();
    for attempt_count in ATTEMPT_COUNTS {
        let directory = tempfile::tempdir().unwrap();
        let home = directory.path();
        populate_history(&Store::new(home), &attempts, attempt_count);
        println!("with {attempt_count} attempts saved");
        for subcommand in ["practice", "review", "drill", "exam"] {
            // An empty history has nothing to review.
            if attempt_count > 0 || subcommand != "review" {
                measure_launch(home, subcommand);
            }
        }
        for command_line in ["stats", "stats --json", "stats --csv", "history repair"] {
            measure_command_line(home, command_line);
        }
        measure_merge(home);
        measure_screens(Pack::built_in(), home);
        measure_attempt_write(&Store::new(home), &attempts);
    }
}

/// Stores `attempt_count` attempts, cycling through `attempts`, with one write for each day.
fn populate_history(store: &Store, attempts: &[Attempt], attempt_count: usize) {
    let day_count = (attempt_count / ATTEMPTS_PER_DAY) as i32;
    let ages_in_days = (DAYS_SINCE_LAST_ATTEMPT..DAYS_SINCE_LAST_ATTEMPT + day_count).rev();
    for (age_in_days, batch) in ages_in_days.zip(attempts.chunks(ATTEMPTS_PER_DAY).cycle()) {
        let mut events = Vec::new();
        for attempt in batch {
            let backdated = Attempt {
                study_day: attempt.study_day - age_in_days.days(),
                ..attempt.clone()
            };
            events.push(StorageEvent::Attempt(backdated.into()));
        }
        write_events(store, &events);
    }
}

fn write_events(store: &Store, events: &[StorageEvent]) {
    store
        .write_events(&Pack::built_in().id, PackScope::AllPacks, events)
        .unwrap();
}

/// Times `history merge` of a copy of the history in `home`. Each sample has a new empty home,
/// because a repeated merge adds nothing.
fn measure_merge(home: &Path) {
    let copy_directory = tempfile::tempdir().unwrap();
    let copy_path = copy_directory.path().join("copy.sqlite");
    std::fs::copy(Store::new(home).database_path(), &copy_path).unwrap();
    let args = ["history", "merge", copy_path.to_str().unwrap()];
    let label = "history merge, into an empty home";
    print_median(label, || {
        let empty_home = tempfile::tempdir().unwrap();
        time_command(empty_home.path(), label, &args)
    });
}

/// Times the write of one attempt, until it is durable.
fn measure_attempt_write(store: &Store, attempts: &[Attempt]) {
    let timings: Timings = attempts[..WRITE_SAMPLE_COUNT]
        .iter()
        .map(|attempt| {
            let events = [StorageEvent::Attempt(attempt.clone().into())];
            let start = Instant::now();
            write_events(store, &events);
            start.elapsed()
        })
        .collect();
    println!("  storing an attempt: {timings}\n");
}

struct LaunchSample {
    duration: Duration,
    peak_memory_kib: Option<u32>,
}

fn measure_launch(home: &Path, subcommand: &str) {
    let samples: Vec<_> = (0..LAUNCH_SAMPLE_COUNT)
        .map(|seed| time_launch(home, subcommand, seed))
        .collect();
    let timings: Timings = samples.iter().map(|sample| sample.duration).collect();
    let peak_memory = match samples
        .iter()
        .filter_map(|sample| sample.peak_memory_kib)
        .max()
    {
        Some(kib) => format!("{:.1} MiB", f64::from(kib) / 1024.0),
        None => "unknown".into(),
    };
    println!("  {subcommand}, launch to first question: {timings}, peak memory {peak_memory}");
}

/// Times the real program in a pseudo-terminal, from its spawn until it draws its first question.
fn time_launch(home: &Path, subcommand: &str, seed: usize) -> LaunchSample {
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut reader = pty.master.try_clone_reader().unwrap();
    let mut command = CommandBuilder::new(TUTOR_BINARY_PATH);
    command.args([subcommand, "--seed", &seed.to_string()]);
    command.env("AGENT_TUTOR_HOME", home);
    command.env("TERM", "xterm-256color");

    let start = Instant::now();
    let mut child = pty.slave.spawn_command(command).unwrap();
    let mut output = Vec::new();
    let mut buffer = [0; 8192];
    // The footer, which names the Esc key, is the last line of a frame.
    while !String::from_utf8_lossy(&output).contains("Esc") {
        let byte_count = reader.read(&mut buffer).unwrap();
        output.extend(&buffer[..byte_count]);
    }
    let duration = start.elapsed();

    let peak_memory_kib = read_peak_memory_kib(child.process_id().unwrap());
    pty.master
        .take_writer()
        .unwrap()
        .write_all(CONTROL_C)
        .unwrap();
    child.wait().unwrap();
    LaunchSample {
        duration,
        peak_memory_kib,
    }
}

/// Returns `None` on systems other than Linux, which lack the status file.
fn read_peak_memory_kib(process_id: u32) -> Option<u32> {
    let status = std::fs::read_to_string(format!("/proc/{process_id}/status")).ok()?;
    let value = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    value.split_whitespace().next()?.parse().ok()
}
