//! A source file's name and text, and how to load one from disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::{Diagnostic, DiagnosticReport};

const MAX_FILE_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub name: String,
    /// Shared with every [`DiagnosticReport`] about this file.
    pub text: Arc<str>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into().into(),
        }
    }

    /// Reads and decodes the file at `path`, without its byte order mark.
    pub fn open(path: &Path) -> Result<Self, DiagnosticReport> {
        let name = path.display().to_string();
        let bytes = read_file_prefix(path, MAX_FILE_BYTES + 1).map_err(|error| {
            let message = format!("cannot be read: {error}");
            DiagnosticReport::from_file_error(&name, message, "check the file's name and folder")
        })?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(DiagnosticReport::from_file_error(
                &name,
                "is larger than the limit of 16 MiB",
                "make the file smaller",
            ));
        }
        let (text, _, has_invalid_bytes) = encoding_rs::UTF_8.decode(&bytes);
        let source = Self::new(name, text);
        if has_invalid_bytes && let Some(offset) = source.text.find(char::REPLACEMENT_CHARACTER) {
            let diagnostic = Diagnostic::new(
                offset..offset + char::REPLACEMENT_CHARACTER.len_utf8(),
                "this file is not UTF-8 text",
                "save it again with the encoding UTF-8",
            );
            return Err(DiagnosticReport::new(&source, vec![diagnostic]));
        }
        Ok(source)
    }
}

fn read_file_prefix(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}
