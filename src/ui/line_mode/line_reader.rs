//! Reads lines of standard input, with a timeout.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Read};
use std::time::Duration;

use crate::notation::MAX_INPUT_CHARACTERS;
use crate::ui::event_source::{EventReceiver, LoopEvent, TerminationSignal};

/// A longer line is truncated. This many bytes of UTF-8 still exceed `MAX_INPUT_CHARACTERS`.
const MAX_LINE_BYTES: usize = 4 * (MAX_INPUT_CHARACTERS + 2);
/// How long a terminal may take to deliver a partial line.
const PARTIAL_LINE_TIMEOUT: Duration = Duration::from_millis(50);

pub(super) enum ReadResult {
    Line(String),
    NoLineYet,
    EndOfInput,
    Signal(TerminationSignal),
}

pub(super) struct LineReader {
    event_receiver: EventReceiver<Vec<u8>>,
    unread_bytes: VecDeque<u8>,
    line_buffer: Vec<u8>,
}

impl LineReader {
    pub fn new() -> io::Result<Self> {
        let (event_receiver, sender) = EventReceiver::new()?;
        EventReceiver::spawn_input_thread(sender, || {
            let mut bytes = vec![0; 8192];
            let byte_count = io::stdin().read(&mut bytes)?;
            bytes.truncate(byte_count);
            Ok(bytes)
        });
        Ok(Self {
            event_receiver,
            unread_bytes: VecDeque::new(),
            line_buffer: Vec::new(),
        })
    }

    /// Returns [`ReadResult::NoLineYet`] after `timeout`, or sooner if only part of a line arrives.
    pub fn read_line(&mut self, timeout: Option<Duration>) -> io::Result<ReadResult> {
        if self.unread_bytes.is_empty() {
            match self.event_receiver.wait_for_event(timeout) {
                LoopEvent::Input(bytes) => self.unread_bytes = bytes?.into(),
                LoopEvent::Timeout => return Ok(ReadResult::NoLineYet),
                LoopEvent::Signal(signal) => return Ok(ReadResult::Signal(signal)),
            }
            // A read of zero bytes is the end of the input.
            if self.unread_bytes.is_empty() {
                return Ok(if self.line_buffer.is_empty() {
                    ReadResult::EndOfInput
                } else {
                    ReadResult::Line(self.take_buffered_line())
                });
            }
        }
        while let Some(byte) = self.unread_bytes.pop_front() {
            match byte {
                b'\n' => return Ok(ReadResult::Line(self.take_buffered_line())),
                _ if self.line_buffer.len() < MAX_LINE_BYTES => self.line_buffer.push(byte),
                _ => {}
            }
        }
        Ok(ReadResult::NoLineYet)
    }

    fn take_buffered_line(&mut self) -> String {
        let bytes = std::mem::take(&mut self.line_buffer);
        let (line, ..) = encoding_rs::UTF_8.decode(&bytes);
        line.trim_end_matches('\r').into()
    }

    /// Returns the text that has been typed without Enter. A terminal delivers it only in raw mode.
    pub fn read_unsubmitted_text(&mut self) -> io::Result<String> {
        let is_raw = io::stdin().is_terminal() && crossterm::terminal::enable_raw_mode().is_ok();
        let timeout = if is_raw {
            PARTIAL_LINE_TIMEOUT
        } else {
            Duration::ZERO
        };
        let read_result = self.read_line(Some(timeout));
        if is_raw {
            crossterm::terminal::disable_raw_mode()?;
        }
        Ok(match read_result? {
            ReadResult::Line(line) => line,
            _ => self.take_buffered_line(),
        })
    }
}
