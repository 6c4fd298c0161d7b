//! A template: one `[[questions]]` entry of a pack, which gives a question for each seed.

use std::ops::Range;
use std::sync::Arc;

use super::Topic;
use super::origin::PackOrigin;
use crate::exercise::{MultiPartTemplate, QuestionGenerator, ScenarioConfig, WrittenTemplate};
use crate::id::{KindId, PackId, SkillId, TemplateId, TopicId};
use crate::question::Level;
use crate::source::{ParameterSpace, SourceFile};

#[derive(Clone)]
pub struct Template {
    pub id: TemplateId,
    pub pack_id: PackId,
    pub kind_id: KindId,
    /// What the history tracks mastery of: the kind or, for a written question, the template itself.
    pub skill_id: SkillId,
    pub topic_id: TopicId,
    pub title: String,
    pub level: Level,
    pub is_core: bool,
    /// `false` for a written question that is the same for every seed.
    pub has_variants: bool,
    /// Overrides the default marks of the parts.
    pub(super) total_marks: Option<u16>,
    pub(super) origin: PackOrigin,
    pub(super) generator: Arc<dyn QuestionGenerator>,
    pub(super) scenario_config: ScenarioConfig,
    pub(super) source: Arc<SourceFile>,
    pub(super) span: Range<usize>,
}

impl Template {
    /// Labels the template as exam-style. Each topic's exam-style templates make one skill.
    pub(super) fn into_multi_part(self) -> Self {
        let kind_id = KindId::from_static(MultiPartTemplate::KIND_ID);
        Self {
            skill_id: SkillId::for_kind_in_topic(&kind_id, &self.topic_id),
            kind_id,
            title: MultiPartTemplate::TITLE.into(),
            is_core: false,
            ..self
        }
    }

    /// Returns whether the template is used only when its topic or kind is requested. That never
    /// applies to an instructor's pack, because choosing the pack requests all of it.
    pub fn is_opt_in(&self) -> bool {
        matches!(self.origin, PackOrigin::BuiltIn | PackOrigin::World)
            && Topic::find(&self.topic_id).is_some_and(|topic| topic.is_extra)
    }

    /// Returns whether it has more than one problem. Shuffled options do not make another.
    pub fn has_multiple_problem_variants(&self) -> bool {
        match self.generator.written_parameters() {
            Some(parameters) => parameters.has_multiple_combinations(),
            None => self.has_variants,
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.origin == PackOrigin::BuiltIn
    }

    pub fn is_written(&self) -> bool {
        self.generator.is_written()
    }

    /// Returns `false` for a self-check, which the learner marks.
    pub fn is_auto_marked(&self) -> bool {
        self.kind_id != WrittenTemplate::SELF_CHECK_KIND_ID
    }

    pub(super) fn parameter_space(&self) -> Option<&ParameterSpace> {
        match self.generator.written_parameters() {
            Some(parameters) if parameters.has_multiple_combinations() => Some(parameters),
            _ => self.scenario_config.world_file.as_ref()?.parameter_space(),
        }
    }
}
