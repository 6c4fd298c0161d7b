//! Standard output and standard error, transliterated to ASCII if `--ascii` is set.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::render::transliterate_to_ascii;

static IS_ASCII_ONLY: AtomicBool = AtomicBool::new(false);

pub fn set_ascii_only(is_ascii_only: bool) {
    IS_ASCII_ONLY.store(is_ascii_only, Ordering::Relaxed);
}

pub struct AsciiTransliteratingWriter<W>(W);

pub fn stdout() -> AsciiTransliteratingWriter<io::BufWriter<io::Stdout>> {
    AsciiTransliteratingWriter(io::BufWriter::new(io::stdout()))
}

pub fn stderr() -> AsciiTransliteratingWriter<io::Stderr> {
    AsciiTransliteratingWriter(io::stderr())
}

/// Writes `text` and a newline to standard output, and flushes it.
pub fn print_line(text: impl std::fmt::Display) -> io::Result<()> {
    let mut output = stdout();
    writeln!(output, "{text}")?;
    output.flush()
}

impl<W: Write> Write for AsciiTransliteratingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if IS_ASCII_ONLY.load(Ordering::Relaxed)
            && let Ok(text) = str::from_utf8(bytes)
        {
            self.0.write_all(transliterate_to_ascii(text).as_bytes())?;
            return Ok(bytes.len());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
