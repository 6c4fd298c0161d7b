//! Finds and loads the pack that the command line refers to.

use std::path::Path;

use itertools::Itertools;

use super::args::{CliArgs, CliCommand};
use super::{CliError, worlds};
use crate::id::{AttemptId, PackId, TemplateId};
use crate::pack::{
    InstalledPackDirectory, Pack, QuestionCode, TemplateFilter, UsageError, sanitize_id,
};
use crate::storage::{PackScope, StorageError, Store};
use crate::ui::tui::InstalledPackLoadResult;

pub(super) fn locate_pack_directory() -> Result<InstalledPackDirectory, StorageError> {
    let store = Store::from_environment()?;
    Ok(InstalledPackDirectory::from_home(store.directory()))
}

/// Returns every installed pack, with the result of loading it.
pub(super) fn load_installed_packs() -> Vec<InstalledPackLoadResult> {
    locate_pack_directory()
        .map_or_default(|directory| directory.list_packs())
        .into_iter()
        .map(|installed| {
            let result = installed.load();
            InstalledPackLoadResult { installed, result }
        })
        .collect()
}

/// Returns the installed packs that load without errors.
pub(super) fn load_valid_installed_packs() -> Vec<Pack> {
    load_installed_packs()
        .into_iter()
        .filter_map(|loaded| loaded.result.ok())
        .collect()
}

/// Loads the pack that `--pack` or `--world` names, or else the one that a question code or
/// `--session` implies. Returns `None` for the built-in pack.
pub(super) fn load_requested_pack(args: &CliArgs) -> Result<Option<Pack>, CliError> {
    if let Some(path_or_id) = &args.pack {
        return match load_pack_by_path_or_id(path_or_id) {
            // `stats` needs only the attempts, which remain after their pack is removed.
            Err(error) if matches!(args.command, Some(CliCommand::Stats(_))) => {
                build_stub_for_uninstalled_pack(&PackId::from(&*path_or_id.to_string_lossy()))
                    .map(Some)
                    .ok_or(error)
            }
            result => result.map(Some),
        };
    }
    if let Some(path) = &args.world {
        return Ok(Some(worlds::load_world_as_pack(path)?));
    }
    let code = args.command.as_ref().and_then(parse_question_code_argument);
    if let Some(pack_id) = code.as_ref().and_then(|code| code.pack_id.as_ref())
        && *pack_id != Pack::built_in().id
    {
        let installed = locate_pack_directory()?
            .find_pack(pack_id)
            .map_err(CliError::from_message)?;
        return Ok(Some(installed.load()?));
    }
    let filter = args.selection.to_filter();
    if filter.assignment_name.is_some() {
        return Ok(Some(find_pack_by_assignment(&filter)?));
    }
    Ok(code
        .filter(|code| code.pack_id.is_none())
        .and_then(|code| find_pack_by_template_id(&code.template_id)))
}

/// Returns the canonical path of the file that `--pack` or `--world` names, if it names one.
pub(super) fn find_pack_or_world_file_path(args: &CliArgs) -> Option<String> {
    let argument = args.pack.as_ref().or(args.world.as_ref())?;
    let path = argument.canonicalize().ok()?;
    path.is_file().then(|| path.to_string_lossy().into_owned())
}

/// An invalid code gives `None` here, and is reported by the command itself.
fn parse_question_code_argument(command: &CliCommand) -> Option<QuestionCode> {
    match command {
        CliCommand::Show { code, .. }
        | CliCommand::Mark { code, .. }
        | CliCommand::Practice {
            code: Some(code), ..
        } => code.parse().ok(),
        _ => None,
    }
}

/// A file takes precedence over an installed pack with the same name.
fn load_pack_by_path_or_id(path_or_id: &Path) -> Result<Pack, CliError> {
    let is_file = path_or_id.exists() && !path_or_id.is_dir();
    if !is_file && let Ok(directory) = locate_pack_directory() {
        let id = PackId::from(&*path_or_id.to_string_lossy());
        match directory.find_pack(&id) {
            Ok(installed) => return Ok(installed.load()?),
            Err(error)
                if id.as_str() == sanitize_id(id.as_str()) && path_or_id.extension().is_none() =>
            {
                let message = format!("there is no file “{id}”, and {error}");
                return Err(CliError::CommandFailed(message));
            }
            Err(_) => {}
        }
    }
    Ok(Pack::open(path_or_id)?)
}

/// Returns an empty pack with `pack_id`, if the history has attempts on it.
fn build_stub_for_uninstalled_pack(pack_id: &PackId) -> Option<Pack> {
    let store = Store::from_environment().ok()?;
    let attempts = store
        .load_attempts_before(PackScope::Pack(pack_id), AttemptId::MAX, 1)
        .ok()?;
    (!attempts.is_empty()).then(|| Pack {
        id: pack_id.clone(),
        title: pack_id.to_string(),
        templates: Vec::new(),
        assignments: Vec::new(),
        unsupported_kinds: Default::default(),
    })
}

/// Returns the only installed pack with `template_id`, unless that is a built-in template. The
/// codes on a printed worksheet do not name their pack.
fn find_pack_by_template_id(template_id: &TemplateId) -> Option<Pack> {
    let has_template = |pack: &Pack| {
        pack.templates
            .iter()
            .any(|template| template.id == *template_id)
    };
    if has_template(Pack::built_in()) {
        return None;
    }
    load_valid_installed_packs()
        .into_iter()
        .filter(has_template)
        .exactly_one()
        .ok()
}

/// Returns the only installed pack with the assignment that `filter` names.
fn find_pack_by_assignment(filter: &TemplateFilter) -> Result<Pack, UsageError> {
    let mut packs = load_valid_installed_packs();
    packs.retain(|pack| pack.find_assignment(filter).is_ok());
    if packs.len() > 1 {
        let ids = packs.iter().map(|pack| &pack.id).join(", ");
        let message =
            format!("more than one pack has that session. Add --pack with one of: {ids}.");
        return Err(UsageError::new(message));
    }
    let message = "no installed pack has that session. `agent-tutor pack list` lists them.";
    packs.pop().ok_or_else(|| UsageError::new(message.into()))
}
