//! Writes a file atomically, so that a failure never leaves it partly written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Whether to replace a file that already exists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OverwritePolicy {
    Keep,
    Replace,
}

/// Writes `contents` to a temporary file in the directory of `path`, and renames it to `path`.
pub fn write_atomically(path: &Path, contents: &[u8], policy: OverwritePolicy) -> io::Result<()> {
    let existing_metadata = fs::metadata(path).ok();
    // A device or a pipe must be written to, not replaced.
    if let Some(metadata) = &existing_metadata
        && !metadata.is_file()
    {
        return fs::write(path, contents);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let directory = path.parent().unwrap_or(&path);
    // Only the error's kind is kept, because its message names the temporary file.
    let mut temporary_file = tempfile::Builder::new()
        .make_in(directory, |temporary_path| File::create_new(temporary_path))
        .map_err(|error| error.kind())?;
    let file = temporary_file.as_file_mut();
    if let Some(metadata) = existing_metadata {
        file.set_permissions(metadata.permissions())?;
    }
    file.write_all(contents)?;
    file.sync_all()?;
    match policy {
        OverwritePolicy::Keep => temporary_file.persist_noclobber(path)?,
        OverwritePolicy::Replace => temporary_file.persist(path)?,
    };
    Ok(())
}
