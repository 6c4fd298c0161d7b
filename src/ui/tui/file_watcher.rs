//! Polls a world file, and reloads it in the background when it changes.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::scenario::WorldFile;
use crate::solver::ProgressCounter;
use crate::source::{DiagnosticReport, SourceFile};
use crate::ui::explorer::{BackgroundTask, Explorer};

pub struct WorldFileWatcher {
    path: PathBuf,
    /// The version when the file was last read, or `None` if it was missing.
    loaded_version: Option<FileModifiedTimeAndSize>,
    reload_task: BackgroundTask<Result<Explorer, DiagnosticReport>>,
}

#[derive(PartialEq, Eq)]
struct FileModifiedTimeAndSize {
    modified_at: SystemTime,
    byte_count: u64,
}

impl WorldFileWatcher {
    /// Call this before reading the file, so that a save in between is not missed.
    pub fn new(path: PathBuf) -> Self {
        Self {
            loaded_version: read_modified_time_and_size(&path),
            path,
            reload_task: BackgroundTask::IDLE,
        }
    }

    pub(super) fn is_reloading(&self) -> bool {
        self.reload_task.is_busy()
    }

    pub(super) fn take_reload_result(&mut self) -> Option<Result<Explorer, DiagnosticReport>> {
        self.reload_task.take_result()
    }

    /// Returns whether it started a reload. It does not while another is in progress.
    pub(super) fn start_reload_if_changed(&mut self) -> bool {
        if self.is_reloading() {
            return false;
        }
        let version = read_modified_time_and_size(&self.path);
        if version == self.loaded_version {
            return false;
        }
        self.loaded_version = version;
        let path = self.path.clone();
        self.reload_task = BackgroundTask::spawn(move || load_explorer_from_world_file(&path));
        true
    }
}

fn read_modified_time_and_size(path: &Path) -> Option<FileModifiedTimeAndSize> {
    let metadata = path.metadata().ok()?;
    Some(FileModifiedTimeAndSize {
        modified_at: metadata.modified().ok()?,
        byte_count: metadata.len(),
    })
}

fn load_explorer_from_world_file(path: &Path) -> Result<Explorer, DiagnosticReport> {
    let source = SourceFile::open(path)?;
    let scenario = WorldFile::parse_scenario(&source)?;
    Explorer::new_with_eager_solution(scenario, &ProgressCounter::default(), rand::random())
        .map_err(|error| error.to_diagnostic_report(&source.name))
}
