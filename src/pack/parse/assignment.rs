//! Parses the `[[sessions]]` tables of a pack into assignments.

use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;

use super::question::{TemplateParser, TemplatesById};
use super::schema::ASSIGNMENT_KEYS;
use crate::notation::parse_duration;
use crate::pack::{Assignment, AssignmentMode, Template};
use crate::source::{TomlReader, TomlValue};

/// Adds to `templates` each built-in template that an assignment lists.
pub(super) fn parse_assignments<'a>(
    pack_table: &'a TomlValue,
    parser: &TemplateParser,
    templates: &mut TemplatesById<'a>,
    reader: &mut TomlReader,
) -> Vec<Assignment> {
    let mut assignments = IndexMap::new();
    for table in pack_table.get_list("sessions") {
        let Some(assignment) = parse_assignment(table, parser, templates, reader) else {
            continue;
        };
        let normalized_name = Assignment::normalize_name(&assignment.name);
        let is_duplicate = assignments.insert(normalized_name, assignment).is_some();
        if is_duplicate && let Some(name) = table.get("name") {
            let fix = "give each session a name of its own";
            reader.report_error(&name.span, "an earlier session has this name", fix);
        }
    }
    assignments.into_values().collect()
}

fn parse_assignment<'a>(
    table: &'a TomlValue,
    parser: &TemplateParser,
    templates: &mut TemplatesById<'a>,
    reader: &mut TomlReader,
) -> Option<Assignment> {
    if reader.require_table(table, "[[sessions]]").is_none() && table.as_text().is_some() {
        return None;
    }
    reader.reject_unknown_keys(table, &[ASSIGNMENT_KEYS]);
    let name = reader
        .require_key(table, "name", "name = \"week-1\"")
        .and_then(|value| reader.read_string(value));
    let mode = match table.get("mode") {
        Some(value) => reader.deserialize_value(value),
        None => Some(AssignmentMode::Practice),
    };
    let seed = table
        .get("seed")
        .and_then(|value| reader.read_integer(value, "a seed", 0..=i64::MAX));
    let time_limit = table
        .get("time")
        .and_then(|value| parse_time_limit(value, reader));

    let ids = reader.require_key(table, "questions", "questions = [\"courier-eu\"]")?;
    let max_count = Assignment::MAX_QUESTIONS;
    if !(1..=max_count).contains(&ids.as_list().len()) {
        let message = format!("a session has from 1 to {max_count} questions");
        reader.report_error(&ids.span, message, "list their ids, as in [\"courier-eu\"]");
    }
    let is_scored = mode.is_some_and(|mode| mode != AssignmentMode::Practice);
    let mut listed_templates = Vec::new();
    for id in ids.as_list() {
        let Some(template) = find_or_import_template(id, parser, templates, reader) else {
            continue;
        };
        if is_scored && !template.is_auto_marked() {
            let message = "a self-check earns no marks, so it is only for practice";
            reader.report_error(&id.span, message, "take it off this list");
        }
        listed_templates.push(template);
    }
    Some(Assignment {
        name: name?.replace('\n', " "),
        templates: listed_templates,
        mode: mode?,
        time_limit,
        seed: seed.map(i64::unsigned_abs),
    })
}

fn parse_time_limit(value: &TomlValue, reader: &mut TomlReader) -> Option<Duration> {
    let text = reader.read_string(value)?;
    parse_duration(text)
        .map_err(|fix| {
            reader.report_error(&value.span, format!("“{text}” cannot be the time"), fix);
        })
        .ok()
}

/// Looks up `id_value` in `templates`, and imports the built-in template if it is absent.
fn find_or_import_template<'a>(
    id_value: &'a TomlValue,
    parser: &TemplateParser,
    templates: &mut TemplatesById<'a>,
    reader: &mut TomlReader,
) -> Option<Arc<Template>> {
    let id = reader.read_string(id_value)?;
    if !templates.contains_key(id) {
        let imported = parser.import_template(id_value, templates.keys().copied(), reader)?;
        templates.insert(id, Some(Arc::new(imported)));
    }
    templates[id].clone()
}
