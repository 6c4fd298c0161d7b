//! Builds a pack from a world file, with one template for each kind that the world supports.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::origin::PackOrigin;
use super::{Pack, Template};
use crate::exercise::{
    KindRegistration, MultiPartTemplate, QuestionGenerator, ScenarioConfig, SectionTemplate,
    registered_kinds,
};
use crate::id::{PackId, SkillId};
use crate::notation::sanitize_text;
use crate::question::{Level, QuestionKindMetadata};
use crate::scenario::WorldFile;
use crate::source::{DiagnosticReport, SourceFile, TomlReader};

const WORLD_ID_PREFIX: &str = "world:";
/// The id of each exam-style template to try, with the kinds of its sections.
const MULTI_PART_TEMPLATES: [(&str, &[&str]); 2] = [
    ("exam-style-utility", &["list-runs", "expected-utility"]),
    (
        "exam-style-success",
        &["list-runs", "success", "success-probability"],
    ),
];

impl Pack {
    /// Returns whether `id` is that of a pack built from a world file.
    pub fn is_world_pack_id(id: &PackId) -> bool {
        id.as_str().starts_with(WORLD_ID_PREFIX)
    }

    /// Each template has the id of its kind. `name` distinguishes this world in the history.
    pub fn from_world(source: SourceFile, name: &str) -> Result<Self, DiagnosticReport> {
        let builder = WorldTemplateBuilder {
            pack_id: format!("{WORLD_ID_PREFIX}{name}").into(),
            world_file: WorldFile::from_scenario(WorldFile::parse_scenario(&source)?).into(),
            source: source.into(),
        };
        let candidates = builder.build_candidate_templates();
        let errors: Vec<_> = candidates
            .par_iter()
            .map(|template| template.try_instantiate(0, None).err())
            .collect();

        let mut templates = Vec::new();
        let mut unsupported_kinds = HashMap::new();
        for (template, error) in candidates.into_iter().zip(errors) {
            match error.as_deref() {
                None => templates.push(template),
                Some([diagnostic, ..]) => {
                    unsupported_kinds
                        .insert(template.id.as_str().into(), diagnostic.message.clone());
                }
                Some([]) => {}
            }
        }
        if templates.is_empty() {
            return Err(DiagnosticReport::from_file_error(
                &builder.source.name,
                "gives no questions",
                "questions need from 1 to 200 transitions, with numbers of at most 30 digits, or a \
                 machine",
            ));
        }
        Ok(Self {
            id: builder.pack_id,
            title: sanitize_text(name),
            templates,
            assignments: Vec::new(),
            unsupported_kinds,
        })
    }
}

struct WorldTemplateBuilder {
    pack_id: PackId,
    world_file: Arc<WorldFile>,
    source: Arc<SourceFile>,
}

impl WorldTemplateBuilder {
    fn build_candidate_templates(&self) -> Vec<Arc<Template>> {
        let single_kind_templates = registered_kinds().filter_map(|kind| {
            Some(self.build_template(kind.info, build_default_generator(kind)?))
        });
        let multi_part_templates = MULTI_PART_TEMPLATES
            .into_iter()
            .filter_map(|(id, kind_ids)| self.build_multi_part_template(id, kind_ids));
        single_kind_templates
            .chain(multi_part_templates)
            .map(Arc::new)
            .collect()
    }

    fn build_multi_part_template(&self, id: &str, kind_ids: &[&str]) -> Option<Template> {
        let mut sections = Vec::new();
        for &kind_id in kind_ids {
            let kind = registered_kinds().find(|kind| kind.info.kind_id == kind_id)?;
            sections.push(SectionTemplate {
                kind_info: kind.info,
                generator: build_default_generator(kind)?,
                agent_name: None,
                run: None,
                marks: None,
            });
        }
        let last_kind_info = sections.last()?.kind_info;
        let generator = Arc::new(MultiPartTemplate::new(sections));
        Some(Template {
            id: id.into(),
            ..self
                .build_template(last_kind_info, generator)
                .into_multi_part()
        })
    }

    fn build_template(
        &self,
        kind_info: QuestionKindMetadata,
        generator: Arc<dyn QuestionGenerator>,
    ) -> Template {
        Template {
            id: kind_info.kind_id.into(),
            pack_id: self.pack_id.clone(),
            kind_id: kind_info.kind_id(),
            skill_id: SkillId::for_kind(&kind_info.kind_id()),
            topic_id: kind_info.topic_id(),
            title: kind_info.title.into(),
            level: Level::STANDARD,
            is_core: kind_info.is_core,
            // One world has few questions of a kind, so every kind is asked before any comes again.
            has_variants: false,
            total_marks: None,
            origin: PackOrigin::World,
            generator,
            scenario_config: ScenarioConfig {
                world_file: Some(self.world_file.clone()),
                ..ScenarioConfig::default()
            },
            source: self.source.clone(),
            span: 0..0,
        }
    }
}

/// Returns `None` if `kind` has a key with no default.
fn build_default_generator(kind: &KindRegistration) -> Option<Arc<dyn QuestionGenerator>> {
    (kind.parse_config)(&[], &mut TomlReader::default()).map(Into::into)
}
