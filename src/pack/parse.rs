//! Parses a pack. `docs/packs.md` specifies the format.

mod assignment;
mod id;
mod kind;
mod question;
mod scenario_config;
mod schema;

use std::sync::Arc;

use itertools::Itertools;

use self::id::parse_id;
pub use self::id::sanitize_id;
use self::question::{TemplateParser, TemplatesById, find_question_id_value};
use self::scenario_config::ScenarioLibrary;
use self::schema::PACK_KEYS;
pub use self::schema::build_pack_schema;
use super::origin::PackOrigin;
use super::{Pack, Template};
use crate::id::PackId;
use crate::scenario::StoryLibrary;
use crate::source::{
    Diagnostic, DiagnosticReport, SourceFile, SuspiciousTextPolicy, TomlReader, TomlValue,
};

pub const BUILT_IN_PACK_ID: &str = "agent-tutor";
const FORMAT_VERSION: i64 = 1;

/// The valid part of a pack, and the diagnostics for the rest.
pub struct ParsedPack {
    pub pack: Pack,
    pub source: Arc<SourceFile>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What a pack may use without defining it.
#[derive(Clone, Copy)]
pub struct ImportableDefinitions<'a> {
    pub templates: &'a [Arc<Template>],
    pub stories: &'a Arc<StoryLibrary>,
}

impl ParsedPack {
    /// The pack's id is derived from `name` unless `source` has one. Fails only if `source` is not
    /// TOML, is a world file, or has a later format.
    pub fn parse_with_imports(
        source: SourceFile,
        name: &str,
        origin: PackOrigin,
        imports: ImportableDefinitions,
    ) -> Result<Self, DiagnosticReport> {
        // An installed pack passed the checks of the version that installed it, and a student
        // cannot correct it.
        let typo_policy = if origin == PackOrigin::Installed {
            SuspiciousTextPolicy::Accept
        } else {
            SuspiciousTextPolicy::Reject
        };
        let table = TomlValue::parse(&source, typo_policy)?;
        let mut reader = TomlReader::new(typo_policy);
        ensure_supported_format(&table, &source, &mut reader)?;
        reader.reject_unknown_keys(&table, &[PACK_KEYS]);
        let title = parse_title(&table, &mut reader);
        let id = PackId::from(parse_pack_id(&table, name, origin, &mut reader));

        let source = Arc::new(source);
        let stories = parse_stories(&table, imports.stories, &mut reader);
        let parser = TemplateParser {
            pack_id: &id,
            source: &source,
            origin,
            importable_templates: imports.templates,
            scenarios: ScenarioLibrary::parse(&table, stories, &mut reader),
        };
        let mut templates = parse_templates(&table, &parser, &mut reader);
        let assignments =
            assignment::parse_assignments(&table, &parser, &mut templates, &mut reader);
        if templates.is_empty() && reader.diagnostic_count() == 0 {
            let span = &table.get("questions").unwrap_or(&table).span;
            let fix = "add a [[questions]] table, with an id and an ask";
            reader.report_error(span, "this pack has no questions", fix);
        }
        let pack = Pack {
            id,
            title,
            templates: templates.into_values().flatten().collect(),
            assignments,
            unsupported_kinds: Default::default(),
        };
        Ok(Self {
            pack,
            source,
            diagnostics: reader.into_diagnostics(),
        })
    }

    pub fn into_result(self) -> Result<Pack, DiagnosticReport> {
        if self.diagnostics.is_empty() {
            Ok(self.pack)
        } else {
            Err(DiagnosticReport::new(&self.source, self.diagnostics))
        }
    }
}

/// Rejects a later format or a world file, for which other diagnostics would be misleading.
fn ensure_supported_format(
    table: &TomlValue,
    source: &SourceFile,
    reader: &mut TomlReader,
) -> Result<(), DiagnosticReport> {
    if let Some(value) = table.get("format")
        && let Some(version) = reader.read_integer(value, "the format", 1..=i64::MAX)
        && version > FORMAT_VERSION
    {
        let message = "this pack is in a later format than this tutor reads";
        let diagnostic = Diagnostic::new(value.span.clone(), message, "upgrade agent-tutor");
        return Err(DiagnosticReport::new(source, vec![diagnostic]));
    }
    if !table.contains_key("questions") && table.contains_key("transitions") {
        return Err(DiagnosticReport::from_file_error(
            &source.name,
            "is a world file, not a pack",
            "use it with --world or solve",
        ));
    }
    Ok(())
}

fn parse_title(table: &TomlValue, reader: &mut TomlReader) -> String {
    let title = reader
        .require_key(table, "title", "title = \"Week 1\"")
        .and_then(|value| reader.read_string(value));
    title.unwrap_or_default().split_whitespace().join(" ")
}

fn parse_pack_id(
    table: &TomlValue,
    name: &str,
    origin: PackOrigin,
    reader: &mut TomlReader,
) -> String {
    let id = match table.get("id") {
        Some(value) => parse_id(value, reader).unwrap_or_default().into(),
        None => sanitize_id(name),
    };
    if origin != PackOrigin::BuiltIn && id.eq_ignore_ascii_case(BUILT_IN_PACK_ID) {
        let span = &table.get("id").unwrap_or(table).span;
        let message = format!("“{id}” is the id of the built-in questions");
        reader.report_error(span, message, "give another, as in id = \"week-1\"");
    }
    id
}

fn parse_templates<'a>(
    table: &'a TomlValue,
    parser: &TemplateParser,
    reader: &mut TomlReader,
) -> TemplatesById<'a> {
    let mut templates = TemplatesById::new();
    for question in table.get_list("questions") {
        let template = parser.parse_template(question, reader).map(Arc::new);
        if let Some(id_value) = find_question_id_value(question)
            && let Some(id) = id_value.as_text()
            && templates.insert(id, template).is_some()
        {
            let fix = "give each question an id of its own";
            reader.report_error(&id_value.span, "an earlier question has this id", fix);
        }
    }
    templates
}

/// Returns `imported_stories` with the `stories` and `counters` of `table` added.
pub fn parse_stories(
    table: &TomlValue,
    imported_stories: &Arc<StoryLibrary>,
    reader: &mut TomlReader,
) -> Arc<StoryLibrary> {
    let mut library = imported_stories.clone();
    for entry in reader.read_table_entries(table, "stories", "[stories.courier]") {
        if let Some(story) = reader.deserialize_value(&entry.value) {
            let worlds = &mut Arc::make_mut(&mut library).worlds;
            worlds.insert(entry.key.clone(), story);
        }
    }
    for entry in reader.read_table_entries(table, "counters", "[counters.thermostat]") {
        if let Some(story) = reader.deserialize_value(&entry.value) {
            let counters = &mut Arc::make_mut(&mut library).counters;
            counters.insert(entry.key.clone(), story);
        }
    }
    library
}
