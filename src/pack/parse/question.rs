//! Parses one `[[questions]]` table of a pack into a template.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;

use super::id::parse_id;
use super::kind::{parse_settings_into_generator, resolve_kind};
use super::scenario_config::{AgentAndRunSelection, ScenarioLibrary};
use super::schema::{
    COMMON_KEYS, GENERATED_QUESTION_KEYS, IMPLICIT_IMPORT_KEYS, IMPORT_KEYS, KeyGroups,
    MULTI_PART_QUESTION_KEYS, SECTION_KEYS, WRITTEN_QUESTION_KEYS,
};
use crate::exercise::{
    KindRegistration, MultiPartTemplate, QuestionGenerator, ScenarioConfig, SectionTemplate,
    WrittenTemplate,
};
use crate::id::{KindId, PackId, SkillId};
use crate::pack::Template;
use crate::pack::origin::PackOrigin;
use crate::question::Level;
use crate::source::{KeySpec, SourceFile, TomlReader, TomlValue};

/// The topic of a written question that names none.
const DEFAULT_TOPIC_ID: &str = "general";

/// An invalid template is `None`, so that a reference to its id causes no second error.
pub(super) type TemplatesById<'a> = IndexMap<&'a str, Option<Arc<Template>>>;

pub(super) struct TemplateParser<'a> {
    pub pack_id: &'a PackId,
    pub source: &'a Arc<SourceFile>,
    pub origin: PackOrigin,
    pub importable_templates: &'a [Arc<Template>],
    pub scenarios: ScenarioLibrary<'a>,
}

/// What is known of a question before the keys of its kind are parsed.
struct QuestionHeader<'a> {
    id: &'a str,
    level: Level,
    /// The span of `ask` or `parts`, at which an error in generating the question is reported.
    span: &'a Range<usize>,
}

/// Returns the value that is the id of the question in `table`.
pub(super) fn find_question_id_value(table: &TomlValue) -> Option<&TomlValue> {
    table.get("id").or(table.get("template"))
}

impl TemplateParser<'_> {
    pub fn parse_template(&self, table: &TomlValue, reader: &mut TomlReader) -> Option<Template> {
        reader.require_table(table, "[[questions]]")?;
        let id = find_question_id_value(table)
            .or_else(|| reader.require_key(table, "id", "id = \"courier-eu\""))
            .and_then(|value| parse_id(value, reader));
        let level = table
            .get("level")
            .and_then(|value| Level::new(reader.read_integer(value, "a level", 1..=4)? as u8));
        let topic_id = table.get("topic").and_then(|value| parse_id(value, reader));
        let total_marks = parse_marks(table, reader);

        let defaults = if let Some(imported_id) = self.find_imported_id(table) {
            reader.reject_unknown_keys(table, IMPORT_KEYS);
            self.import_template(imported_id, [], reader)?
        } else {
            let level = level.unwrap_or(Level::STANDARD);
            self.parse_non_imported_template(table, id.unwrap_or_default(), level, reader)?
        };
        let template = Template {
            id: id?.into(),
            level: level.unwrap_or(defaults.level),
            topic_id: topic_id.unwrap_or(defaults.topic_id.as_str()).into(),
            total_marks: total_marks.or(defaults.total_marks),
            ..defaults
        };
        if template.kind_id == MultiPartTemplate::KIND_ID {
            Some(template.into_multi_part())
        } else {
            Some(template)
        }
    }

    /// Copies the importable template that `id_value` names into this pack. `other_ids` are also
    /// valid at this position, and are used only to suggest a fix.
    pub fn import_template<'i>(
        &'i self,
        id_value: &TomlValue,
        other_ids: impl IntoIterator<Item = &'i str>,
        reader: &mut TomlReader,
    ) -> Option<Template> {
        let id = reader.read_string(id_value)?;
        let Some(imported) = self.find_importable_template(id) else {
            let importable_ids = self
                .importable_templates
                .iter()
                .map(|template| template.id.as_str());
            let known_ids = other_ids.into_iter().chain(importable_ids);
            let message = format!("there is no question “{id}”");
            let fix = "use an id from this pack, or a template from `agent-tutor topics`";
            reader.report_unknown_name(&id_value.span, id, message, known_ids, fix);
            return None;
        };
        Some(Template {
            pack_id: self.pack_id.clone(),
            origin: self.origin,
            source: self.source.clone(),
            span: id_value.span.clone(),
            ..imported.clone()
        })
    }

    fn find_importable_template(&self, id: &str) -> Option<&Template> {
        let mut templates = self.importable_templates.iter().map(Arc::as_ref);
        templates.find(|template| template.id == id)
    }

    /// Returns the id of the template that `table` imports, or `None` if it defines its own.
    fn find_imported_id<'t>(&self, table: &'t TomlValue) -> Option<&'t TomlValue> {
        if let Some(id_value) = table.get("template") {
            return Some(id_value);
        }
        let id_value = table.get("id")?;
        let is_import = has_only_keys(table, IMPLICIT_IMPORT_KEYS)
            && self.find_importable_template(id_value.as_text()?).is_some();
        is_import.then_some(id_value)
    }

    /// Parses a question that is not imported. The template has the default topic of its kind.
    fn parse_non_imported_template(
        &self,
        table: &TomlValue,
        id: &str,
        level: Level,
        reader: &mut TomlReader,
    ) -> Option<Template> {
        if let Some(sections) = table.get("parts") {
            let span = &sections.span;
            let header = QuestionHeader { id, level, span };
            return self.parse_multi_part_template(&header, table, sections.as_list(), reader);
        }
        let kind_value = reader.require_key(table, "ask", "ask = \"expected-utility\"")?;
        let span = &kind_value.span;
        let header = QuestionHeader { id, level, span };
        if let Some(kind_id) = kind_value.to_normalized_keyword()
            && let Some(kind) = WrittenTemplate::find_kind(&kind_id)
        {
            reader.reject_unknown_keys(table, WRITTEN_QUESTION_KEYS);
            let written = WrittenTemplate::parse(kind, table, reader)?;
            return Some(Template {
                skill_id: SkillId::for_written_template(self.pack_id, &id.into()),
                has_variants: written.is_randomised(),
                ..self.build_template_with_defaults(&header, &kind_id.into(), Arc::new(written))
            });
        }
        let kind = resolve_kind(kind_value, WrittenTemplate::KIND_IDS, reader)?;
        self.parse_generated_template(&header, kind, table, reader)
    }

    fn parse_generated_template(
        &self,
        header: &QuestionHeader,
        kind: &KindRegistration,
        table: &TomlValue,
        reader: &mut TomlReader,
    ) -> Option<Template> {
        let info = kind.info;
        // A question with no settings takes those of the importable template nearest its level.
        if has_only_keys(table, COMMON_KEYS)
            && let Some(nearest) = self
                .importable_templates
                .iter()
                .filter(|template| template.kind_id == info.kind_id)
                .min_by_key(|template| template.level.distance_to(header.level))
        {
            let generator = nearest.generator.clone();
            let scenario_config = nearest.scenario_config.clone();
            return Some(self.build_generated_template(header, kind, generator, scenario_config));
        }
        let initial_diagnostic_count = reader.diagnostic_count();
        let generator = parse_settings_into_generator(kind, table, GENERATED_QUESTION_KEYS, reader);
        let scenario_config = self.scenarios.parse_config(table, reader)?;
        if reader.diagnostic_count() != initial_diagnostic_count {
            return None;
        }
        Some(self.build_generated_template(header, kind, generator?, scenario_config))
    }

    fn parse_multi_part_template(
        &self,
        header: &QuestionHeader,
        table: &TomlValue,
        section_tables: &[TomlValue],
        reader: &mut TomlReader,
    ) -> Option<Template> {
        let initial_diagnostic_count = reader.diagnostic_count();
        reader.reject_unknown_keys(table, MULTI_PART_QUESTION_KEYS);
        if let Some(value) = table.get("ask") {
            let message = "a question has an ask or parts, not both";
            reader.report_error(&value.span, message, "give each part its own ask");
        }
        if !(1..=MultiPartTemplate::MAX_SECTIONS).contains(&section_tables.len()) {
            let fix = "write parts = [{ ask = \"list-runs\" }]";
            reader.report_error(header.span, "a question has from 1 to 26 parts", fix);
        }
        let scenario_config = self.scenarios.parse_config(table, reader)?;
        let sections: Vec<_> = section_tables
            .iter()
            .filter_map(|section| parse_section(section, &scenario_config, reader))
            .collect();
        if reader.diagnostic_count() != initial_diagnostic_count {
            return None;
        }
        let topic_id = sections.last()?.kind_info.topic_id();
        let generator = Arc::new(MultiPartTemplate::new(sections));
        Some(Template {
            topic_id,
            scenario_config,
            ..self.build_template_with_defaults(
                header,
                &MultiPartTemplate::KIND_ID.into(),
                generator,
            )
        })
    }

    fn build_generated_template(
        &self,
        header: &QuestionHeader,
        KindRegistration { info, .. }: &KindRegistration,
        generator: Arc<dyn QuestionGenerator>,
        scenario_config: ScenarioConfig,
    ) -> Template {
        Template {
            topic_id: info.topic_id(),
            title: info.title.into(),
            is_core: info.is_core,
            scenario_config,
            ..self.build_template_with_defaults(header, &info.kind_id(), generator)
        }
    }

    /// Returns a template with a default for each field that the arguments do not determine.
    fn build_template_with_defaults(
        &self,
        header: &QuestionHeader,
        kind_id: &KindId,
        generator: Arc<dyn QuestionGenerator>,
    ) -> Template {
        Template {
            id: header.id.into(),
            pack_id: self.pack_id.clone(),
            kind_id: kind_id.clone(),
            skill_id: SkillId::for_kind(kind_id),
            topic_id: DEFAULT_TOPIC_ID.into(),
            title: header.id.into(),
            level: header.level,
            is_core: true,
            has_variants: true,
            total_marks: None,
            origin: self.origin,
            generator,
            scenario_config: ScenarioConfig::default(),
            source: self.source.clone(),
            span: header.span.clone(),
        }
    }
}

/// `scenario_config` belongs to the question, and is shared by all of its sections.
fn parse_section(
    table: &TomlValue,
    scenario_config: &ScenarioConfig,
    reader: &mut TomlReader,
) -> Option<SectionTemplate> {
    reader.require_table(table, "{ ask = \"list-runs\" }");
    let kind_value = reader.require_key(table, "ask", "ask = \"list-runs\"")?;
    let kind = resolve_kind(kind_value, &[], reader)?;
    let marks = parse_marks(table, reader);
    let generator = parse_settings_into_generator(kind, table, SECTION_KEYS, reader);
    let AgentAndRunSelection { agent_name, run } =
        AgentAndRunSelection::parse(table, scenario_config, reader)?;
    Some(SectionTemplate {
        kind_info: kind.info,
        generator: generator?,
        agent_name,
        run,
        marks,
    })
}

fn parse_marks(table: &TomlValue, reader: &mut TomlReader) -> Option<u16> {
    let marks = reader.read_integer(table.get("marks")?, "the marks", 0..=100)?;
    Some(marks as u16)
}

fn has_only_keys(table: &TomlValue, key_groups: KeyGroups) -> bool {
    let mut entries = table.entries().iter();
    entries.all(|entry| KeySpec::is_key_in_groups(&entry.key, key_groups))
}
