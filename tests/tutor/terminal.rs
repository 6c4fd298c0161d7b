//! Tests the binary in a pseudo-terminal.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use agent_tutor::pack::Pack;
use agent_tutor::ui::tui::initialize_terminal;
use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use tempfile::TempDir;

use crate::support::{
    TUTOR_BINARY_PATH, assert_contains, instantiate_question, run_tutor_with_home,
};

const OUTPUT_TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_POLL_COUNT: usize = 600;

const ENTER: &str = "\r";
const ESCAPE: &str = "\x1b";
const CTRL_C: &str = "\x03";
const CTRL_Z: &str = "\x1a";

/// A child process in a pseudo-terminal, with an emulator of its screen.
struct PtyProcess {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    input: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// The `Debug` form of the terminal's settings before the process started.
    initial_termios: String,
    home: TempDir,
}

impl PtyProcess {
    fn spawn(program: &str, args: &[&str]) -> Self {
        let size = PtySize {
            rows: 24,
            cols: 80,
            ..PtySize::default()
        };
        let pair = native_pty_system().openpty(size).unwrap();
        let initial_termios = format!("{:?}", pair.master.get_termios());
        let home = tempfile::tempdir().unwrap();
        let mut command = CommandBuilder::new(program);
        command.args(args);
        command.env("TERM", "xterm-256color");
        command.env("AGENT_TUTOR_HOME", home.path());
        let child = pair.slave.spawn_command(command).unwrap();

        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(byte_count @ 1..) = reader.read(&mut buffer) {
                _ = sender.send(buffer[..byte_count].to_vec());
            }
        });
        Self {
            input: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            output,
            parser: vt100::Parser::default(),
            initial_termios,
            home,
        }
    }

    fn screen_text(&self) -> String {
        self.parser.screen().contents()
    }

    fn wait_for_text(&mut self, expected: &str) -> &mut Self {
        while !self.screen_text().contains(expected) {
            let Ok(bytes) = self.output.recv_timeout(OUTPUT_TIMEOUT) else {
                panic!("expected {expected:?} in:\n{}", self.screen_text())
            };
            self.parser.process(&bytes);
        }
        self
    }

    fn send_keys(&mut self, keys: &str) -> &mut Self {
        self.input.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Sends the child the signal `signal_name`, such as `TERM`.
    fn send_signal(&self, signal_name: &str) {
        let process_id = self.child.process_id().unwrap();
        Command::new("sh")
            .args(["-c", &format!("kill -{signal_name} {process_id}")])
            .status()
            .unwrap();
    }

    #[track_caller]
    fn assert_terminal_modes_restored(&self) {
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen());
        assert!(!screen.bracketed_paste());
        assert_eq!(
            format!("{:?}", self.master.get_termios()),
            self.initial_termios
        );
    }

    /// Waits for the child to exit, and asserts that it has restored the terminal.
    #[track_caller]
    fn wait_for_exit(&mut self) -> ExitStatus {
        let status = self.child.wait().unwrap();
        for bytes in &self.output {
            self.parser.process(&bytes);
        }
        self.assert_terminal_modes_restored();
        assert!(!self.parser.screen().hide_cursor());
        status
    }
}

#[test]
fn answering_and_quitting_restores_the_terminal_and_prints_a_summary() {
    let question = instantiate_question(Pack::built_in(), "eu-one-step:1").question;
    let answer = question.format_expected_answers().remove(0);
    let mut process = PtyProcess::spawn(TUTOR_BINARY_PATH, &["practice", "eu-one-step:1"]);
    process
        .wait_for_text("What is EU(Ag1)")
        .send_keys(&answer)
        .wait_for_text("Read as")
        .send_keys(ENTER)
        .wait_for_text("Correct.")
        .send_keys(ESCAPE)
        .wait_for_text("All topics")
        .send_keys("q");
    assert!(process.wait_for_exit().success());
    process.wait_for_text("You got 1 of 1 right.");
}

#[test]
fn ctrl_c_restores_the_terminal() {
    let mut process = PtyProcess::spawn(TUTOR_BINARY_PATH, &[]);
    process
        .wait_for_text("All topics")
        .send_keys(ENTER)
        .wait_for_text("Level 1")
        .send_keys(CTRL_C);
    assert!(process.wait_for_exit().success());
}

#[test]
fn ctrl_z_restores_the_terminal_and_fg_resumes_the_question() {
    let script = r#"set -m; "$0" practice eu-one-step:1; echo "stopped with $?"; read line; fg"#;
    let mut process = PtyProcess::spawn("bash", &["-c", script, TUTOR_BINARY_PATH]);
    process
        .wait_for_text("What is EU")
        .send_keys("12")
        .wait_for_text("Read as 12")
        .send_keys(CTRL_Z)
        .wait_for_text("stopped with");
    process.assert_terminal_modes_restored();
    process
        .send_keys("\n")
        .wait_for_text("What is EU")
        .send_keys("3")
        .wait_for_text("Read as 123")
        .send_keys(CTRL_C);
    assert!(process.wait_for_exit().success());
}

#[test]
fn sigterm_restores_the_terminal() {
    let mut process = PtyProcess::spawn(TUTOR_BINARY_PATH, &[]);
    process.wait_for_text("All topics").send_signal("TERM");
    assert!(!process.wait_for_exit().success());
}

#[test]
fn sighup_saves_the_exam_paper() {
    let mut process = PtyProcess::spawn(TUTOR_BINARY_PATH, &["exam", "--ask", "count-reactive"]);
    process
        .wait_for_text("Question 1 of 8")
        .send_keys("77")
        .wait_for_text("Read as 77")
        .send_signal("HUP");
    assert!(!process.wait_for_exit().success());
    let stdout = run_tutor_with_home(process.home.path(), &["exam"], "").stdout;
    assert_contains(&stdout, "Your answer so far, which :skip keeps: 77");
}

#[test]
fn closing_the_terminal_without_a_signal_exits_and_saves_the_question() {
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let home = tempfile::tempdir().unwrap();
    let mut command = CommandBuilder::new(TUTOR_BINARY_PATH);
    command.args(["practice", "eu-one-step:1"]);
    command.env("TERM", "xterm");
    command.env("AGENT_TUTOR_HOME", home.path());
    // A process gets no SIGHUP from a terminal that is not its controlling terminal.
    command.set_controlling_tty(false);
    let mut child = pair.slave.spawn_command(command).unwrap();

    let mut reader = pair.master.try_clone_reader().unwrap();
    let mut parser = vt100::Parser::default();
    let mut buffer = [0; 4096];
    while !parser.screen().contents().contains("What is EU") {
        let byte_count = reader.read(&mut buffer).unwrap();
        parser.process(&buffer[..byte_count]);
    }
    drop(reader);
    drop(pair);

    let has_exited = (0..MAX_POLL_COUNT).any(|_| {
        std::thread::sleep(POLL_INTERVAL);
        child.try_wait().unwrap().is_some()
    });
    _ = child.kill();
    assert!(has_exited);
    let stdout = run_tutor_with_home(home.path(), &[], "").stdout;
    assert_contains(&stdout, "[eu-one-step:1]");
}

#[test]
fn line_mode_submits_an_unterminated_line_when_the_time_limit_expires() {
    let args = [
        "exam",
        "--plain",
        "--time",
        "2s",
        "--count",
        "1",
        "--ask",
        "count-reactive",
    ];
    let mut process = PtyProcess::spawn(TUTOR_BINARY_PATH, &args);
    process.send_keys("7777");
    assert!(process.wait_for_exit().success());
    let csv = run_tutor_with_home(process.home.path(), &["stats", "--csv"], "").stdout;
    assert_contains(&csv, ",7777,");
}

#[test]
fn a_panic_restores_the_terminal() {
    let test_binary = std::env::current_exe().unwrap();
    let args = [
        "--ignored",
        "--exact",
        "--nocapture",
        "terminal::panic_in_raw_mode",
    ];
    let mut process = PtyProcess::spawn(test_binary.to_str().unwrap(), &args);
    assert!(!process.wait_for_exit().success());
    assert!(process.output.try_recv().is_err());
    assert_contains(&process.screen_text(), "FAILED");
}

#[test]
#[ignore = "a_panic_restores_the_terminal runs this as its child process"]
fn panic_in_raw_mode() {
    let mut terminal = initialize_terminal().unwrap();
    terminal.draw(|_| {}).unwrap();
    // Without the destructor, only the panic hook can restore the terminal.
    std::mem::forget(terminal);
    panic!("intentional panic");
}
