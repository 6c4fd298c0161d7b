//! Checks the dependencies between the crate's top-level modules.

use std::path::Path;

use agent_tutor::exercise::registered_kinds;
use itertools::Itertools;

const FRONT_END_MODULES: [&str; 5] = ["tutor", "session", "storage", "export", "ui"];

/// Returns the source of the module in the file `path`, followed by that of its submodules.
fn read_module_tree(path: &Path) -> String {
    let mut source = std::fs::read_to_string(path).unwrap();
    let submodule_directory = path.with_extension("");
    if submodule_directory.is_dir() {
        for entry in std::fs::read_dir(submodule_directory).unwrap() {
            let entry_path = entry.unwrap().path();
            if entry_path.extension() == Some("rs".as_ref()) {
                source += &read_module_tree(&entry_path);
            }
        }
    }
    source
}

fn read_top_level_module(module: &str) -> String {
    read_module_tree(Path::new(&format!("src/{module}.rs")))
}

/// Returns the modules that `lib.rs` declares, in order of declaration.
fn list_top_level_modules() -> Vec<&'static str> {
    include_str!("../../src/lib.rs")
        .lines()
        .map(|line| line.trim_start_matches("pub "))
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'))
        .collect()
}

/// Returns each `name` that `source` refers to as `crate::name` or `crate::{name, …}`.
fn list_referenced_modules(source: &str) -> Vec<&str> {
    let mut paths = Vec::new();
    for suffix in source.split("crate::").skip(1) {
        if let Some(group) = suffix.strip_prefix('{') {
            let members = group.split('}').next().unwrap();
            paths.extend(members.split(',').map(str::trim));
        } else {
            paths.push(suffix);
        }
    }
    paths
        .into_iter()
        .filter_map(|path| {
            path.split(|character: char| !character.is_alphabetic())
                .next()
        })
        .unique()
        .collect()
}

#[test]
fn no_module_depends_on_one_that_is_declared_after_it() {
    let modules = list_top_level_modules();
    assert!(modules.len() > 15, "{modules:?}");
    for (index, module) in modules.iter().enumerate() {
        let later_modules = &modules[index + 1..];
        let source = read_top_level_module(module);
        let violations = list_referenced_modules(&source)
            .into_iter()
            .filter(|name| later_modules.contains(name))
            .collect_vec();
        assert!(violations.is_empty(), "{module} depends on {violations:?}");
    }
}

#[test]
fn no_front_end_module_contains_a_kind_id_literal() {
    // An id with no hyphen is an ordinary word, which a string can hold for another reason.
    let kind_ids = registered_kinds()
        .map(|kind| kind.info.kind_id)
        .filter(|kind_id| kind_id.contains('-'))
        .collect_vec();
    for module in FRONT_END_MODULES {
        let source = read_top_level_module(module);
        for kind_id in &kind_ids {
            let literal = format!("\"{kind_id}\"");
            assert!(!source.contains(&literal), "{module} contains {literal}");
        }
    }
}
