//! The available templates, grouped by the skill that they practise.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::id::{SkillId, TopicId};
use crate::pack::{QuestionCode, QuestionInstance, Template};
use crate::question::Level;
use crate::tutor::MistakeStats;

/// The skills, in the order of their pack.
#[derive(Clone)]
pub struct Course(Vec<Skill>);

/// The templates of one skill. There is at least one.
#[derive(Clone)]
pub struct Skill(Vec<Arc<Template>>);

impl Course {
    pub fn new(templates: &[Arc<Template>]) -> Self {
        let mut skills = IndexMap::<_, Vec<_>>::new();
        for template in templates.iter().unique_by(|template| &template.id) {
            skills
                .entry((&template.topic_id, &template.skill_id))
                .or_default()
                .push(template.clone());
        }
        Self(skills.into_values().map(Skill).collect())
    }

    pub fn skills(&self) -> impl Iterator<Item = &Skill> + Clone {
        self.0.iter()
    }

    pub(crate) fn skills_in_topic(
        &self,
        topic_id: &TopicId,
    ) -> impl Iterator<Item = &Skill> + Clone {
        self.skills()
            .filter(move |skill| skill.topic_id() == topic_id)
    }

    pub fn templates(&self) -> impl Iterator<Item = &Arc<Template>> + Clone {
        self.0.iter().flat_map(|skill| &skill.0)
    }

    pub fn topic_ids(&self) -> impl Iterator<Item = &TopicId> {
        self.0.iter().map(Skill::topic_id).unique()
    }

    /// Returns the topic id of each extra unit, with a course of only that unit.
    pub fn extra_unit_courses(&self) -> impl Iterator<Item = (&TopicId, Self)> {
        let topic_ids = self
            .templates()
            .filter(|template| template.is_opt_in())
            .map(|template| &template.topic_id);
        topic_ids.unique().map(|topic_id| {
            let unit = self.exclude_templates(|template| template.topic_id != *topic_id);
            (topic_id, unit)
        })
    }

    pub(crate) fn exclude_templates(&self, is_excluded: impl Fn(&Template) -> bool) -> Self {
        let remaining = self.templates().filter(|template| !is_excluded(template));
        Self::new(&remaining.cloned().collect_vec())
    }

    pub fn template_for_code(&self, code: &QuestionCode) -> Option<&Arc<Template>> {
        self.templates()
            .find(|template| template.id == code.template_id)
    }

    /// Returns `None` if the template of `code` is not in this course, or fails to instantiate.
    pub fn instantiate_question(&self, code: &QuestionCode) -> Option<QuestionInstance> {
        self.template_for_code(code)?.instantiate(code.seed).ok()
    }

    /// Returns the template on which `mistake` was last made, if it is in this course.
    pub fn template_for_mistake(&self, mistake: &MistakeStats) -> Option<&Arc<Template>> {
        self.templates().find(|template| {
            template.id == mistake.last_question_code.template_id
                && template.pack_id == mistake.last_pack_id
        })
    }

    /// Returns `template`, and then the others of its kind and topic, the nearest in level first.
    pub(crate) fn find_similar_templates(&self, template: &Arc<Template>) -> Vec<Arc<Template>> {
        let others = self
            .templates()
            .filter(|other| {
                other.kind_id == template.kind_id && other.topic_id == template.topic_id
            })
            .filter(|other| other.id != template.id)
            .sorted_by_key(|other| other.level.distance_to(template.level));
        [template].into_iter().chain(others).cloned().collect()
    }
}

impl Skill {
    fn first_template(&self) -> &Template {
        &self.0[0]
    }

    pub fn id(&self) -> &SkillId {
        &self.first_template().skill_id
    }

    pub fn title(&self) -> &str {
        &self.first_template().title
    }

    pub fn topic_id(&self) -> &TopicId {
        &self.first_template().topic_id
    }

    pub fn is_core(&self) -> bool {
        self.first_template().is_core
    }

    pub fn templates(&self) -> &[Arc<Template>] {
        &self.0
    }

    fn levels(&self) -> impl Iterator<Item = Level> {
        self.0.iter().map(|template| template.level)
    }

    pub(crate) fn min_level(&self) -> Level {
        self.levels().min().unwrap_or(Level::EASIEST)
    }

    /// Returns this skill's highest level up to `max_level`, or its lowest if all are higher.
    pub(crate) fn find_level_at_most(&self, max_level: u8) -> Level {
        self.levels()
            .filter(|level| level.number() <= max_level)
            .max()
            .unwrap_or(self.min_level())
    }

    /// Returns the level that the learner must pass to master this skill.
    pub(crate) fn level_required_for_mastery(&self) -> Level {
        self.find_level_at_most(Level::EXAM.number())
    }
}
