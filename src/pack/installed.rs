//! The installed packs: a copy of each pack's file, in a directory beside the history.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::origin::PackOrigin;
use super::parse::ParsedPack;
use super::{Pack, UsageError};
use crate::id::PackId;
use crate::notation::sanitize_text;
use crate::source::{DiagnosticReport, OverwritePolicy, SourceFile, write_atomically};

/// An id alone is not a safe file name, because Windows reserves names such as `con` for devices.
const FILE_NAME_PREFIX: &str = "pack-";
const FILE_NAME_SUFFIX: &str = ".toml";

pub struct InstalledPackDirectory(PathBuf);

pub struct InstalledPack {
    pub id: PackId,
    path: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error(
        "this pack is installed as {0}, and its history goes by that. Put id = \"{0}\" at its top."
    )]
    IdCaseMismatch(PackId),
    #[error(
        "the installed pack {id} (“{title}”) has the same id as this one, and no question in \
         common with it. To keep both, put another id at the top of this file. To replace it, add \
         --force."
    )]
    UnrelatedPackWithSameId { id: PackId, title: String },
    #[error("the pack cannot be stored: {0}")]
    Io(#[from] io::Error),
}

impl InstalledPack {
    fn from_path(path: PathBuf) -> Option<Self> {
        let file_name = path.file_name()?.to_str()?;
        let id = file_name
            .strip_prefix(FILE_NAME_PREFIX)?
            .strip_suffix(FILE_NAME_SUFFIX)?;
        Some(Self {
            id: sanitize_text(id).into(),
            path,
        })
    }

    /// Generates no questions, because the pack was checked when it was installed.
    pub fn load(&self) -> Result<Pack, DiagnosticReport> {
        self.load_with_diagnostics()?.into_result()
    }

    fn load_with_diagnostics(&self) -> Result<ParsedPack, DiagnosticReport> {
        ParsedPack::parse(
            SourceFile::open(&self.path)?,
            self.id.as_str(),
            PackOrigin::Installed,
        )
    }

    pub fn remove(&self) -> io::Result<()> {
        std::fs::remove_file(&self.path)
    }

    pub fn describe_load_failure(&self) -> String {
        let id = &self.id;
        format!(
            "The pack {id} no longer loads. Add a good copy, or run `agent-tutor pack remove {id}`."
        )
    }

    /// Fails if `replacement` shares no template id with this pack. Only the templates that can be
    /// parsed are compared, so any file can replace a pack that has none.
    fn ensure_replacement_shares_template_id(
        &self,
        replacement: &Pack,
    ) -> Result<(), InstallError> {
        let Ok(ParsedPack { pack, .. }) = self.load_with_diagnostics() else {
            return Ok(());
        };
        let installed_ids: FxHashSet<_> =
            pack.templates.iter().map(|template| &template.id).collect();
        let mut new_ids = replacement.templates.iter().map(|template| &template.id);
        if installed_ids.is_empty() || new_ids.any(|id| installed_ids.contains(id)) {
            return Ok(());
        }
        Err(InstallError::UnrelatedPackWithSameId {
            id: self.id.clone(),
            title: pack.title.clone(),
        })
    }
}

impl InstalledPackDirectory {
    pub fn from_home(home_directory: &Path) -> Self {
        Self(home_directory.join("packs"))
    }

    /// Returns the packs in order of id.
    pub fn list_packs(&self) -> Vec<InstalledPack> {
        let entries = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| InstalledPack::from_path(entry.path()))
            .sorted_by_cached_key(|pack| pack.id.as_str().to_lowercase())
            .collect()
    }

    /// Ignores case, as some file systems do. `id` is only compared, so it cannot name a path.
    pub fn find_pack(&self, id: &PackId) -> Result<InstalledPack, UsageError> {
        let mut packs = self.list_packs();
        let lowercase_id = id.as_str().to_lowercase();
        if let Some(index) = packs
            .iter()
            .position(|pack| pack.id.as_str().to_lowercase() == lowercase_id)
        {
            return Ok(packs.swap_remove(index));
        }
        let known_ids = packs.iter().map(|pack| pack.id.as_str());
        Err(UsageError::from_unknown_name(
            "installed pack",
            id.as_str(),
            known_ids,
            "pack list",
        ))
    }

    /// Returns whether `pack` replaced an installed one. `unrelated_pack_policy` applies to an
    /// installed pack that has the same id and no template id in common.
    pub fn install_pack(
        &self,
        pack: &Pack,
        source: &SourceFile,
        unrelated_pack_policy: OverwritePolicy,
    ) -> Result<bool, InstallError> {
        let existing = self.find_pack(&pack.id).ok();
        if let Some(existing) = &existing {
            if existing.id != pack.id {
                return Err(InstallError::IdCaseMismatch(existing.id.clone()));
            }
            if unrelated_pack_policy == OverwritePolicy::Keep {
                existing.ensure_replacement_shares_template_id(pack)?;
            }
        }
        std::fs::create_dir_all(&self.0)?;
        let path = self
            .0
            .join(format!("{FILE_NAME_PREFIX}{}{FILE_NAME_SUFFIX}", pack.id));
        write_atomically(&path, source.text.as_bytes(), OverwritePolicy::Replace)?;
        Ok(existing.is_some())
    }
}
