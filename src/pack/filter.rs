//! Selects the templates that a command uses.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Assignment, Pack, Template, UsageError};
use crate::id::{KindId, TopicId};
use crate::question::Level;

/// An empty list allows everything, except that the further units must be requested by name.
/// Bookmarks store it as JSON, so its keys are fixed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TemplateFilter {
    pub topics: Vec<TopicId>,
    #[serde(rename = "asks")]
    pub kind_ids: Vec<KindId>,
    pub level: Option<Level>,
    #[serde(rename = "session")]
    pub assignment_name: Option<String>,
}

impl TemplateFilter {
    fn allows_topic_and_kind(&self, template: &Template) -> bool {
        if self.topics.is_empty() && self.kind_ids.is_empty() {
            return !template.is_opt_in();
        }
        (self.topics.is_empty() || self.topics.contains(&template.topic_id))
            && (self.kind_ids.is_empty() || self.kind_ids.contains(&template.kind_id))
    }
}

/// Formats the filter as flags in a canonical order. The history uses that text as a key.
impl fmt::Display for TemplateFilter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut flags = Vec::new();
        for topic_id in self.topics.iter().sorted().dedup() {
            flags.push(format!("--topic {topic_id}"));
        }
        for kind_id in self.kind_ids.iter().sorted().dedup() {
            flags.push(format!("--ask {kind_id}"));
        }
        if let Some(level) = self.level {
            flags.push(format!("--level {}", level.number()));
        }
        if let Some(name) = &self.assignment_name {
            flags.push(format!("--session {}", Assignment::normalize_name(name)));
        }
        formatter.write_str(&flags.join(" "))
    }
}

impl Pack {
    /// Returns `None` if `filter` names no assignment.
    pub fn find_assignment(
        &self,
        filter: &TemplateFilter,
    ) -> Result<Option<&Assignment>, UsageError> {
        let Some(name) = &filter.assignment_name else {
            return Ok(None);
        };
        let normalized_name = Assignment::normalize_name(name);
        for assignment in &self.assignments {
            if Assignment::normalize_name(&assignment.name) == normalized_name {
                return Ok(Some(assignment));
            }
        }
        let known_names = self
            .assignments
            .iter()
            .map(|assignment| assignment.name.as_str());
        Err(UsageError::from_unknown_name(
            "session",
            name,
            known_names,
            "topics --pack ID",
        ))
    }

    /// Returns at least one template. Those of an assignment keep its order and its repeats.
    pub fn select_templates(
        &self,
        filter: &TemplateFilter,
    ) -> Result<Vec<Arc<Template>>, UsageError> {
        let candidates = match self.find_assignment(filter)? {
            Some(assignment) => &assignment.templates,
            None => &self.templates,
        };
        self.ensure_filter_ids_exist(filter)?;
        let mut templates = candidates
            .iter()
            .filter(|template| filter.allows_topic_and_kind(template))
            .cloned()
            .collect_vec();
        if templates.is_empty() {
            return Err(UsageError::new(
                "no question fits all of those flags.".into(),
            ));
        }

        let Some(requested_level) = filter.level else {
            return Ok(templates);
        };
        let levels = templates.iter().map(|template| template.level.number());
        let levels = levels.sorted().dedup().join(", ");
        templates.retain(|template| template.level == requested_level);
        if templates.is_empty() {
            return Err(UsageError::new(format!(
                "there are no such questions at that level. Their levels are: {levels}."
            )));
        }
        Ok(templates)
    }

    /// Fails if `filter` names a topic or a kind that no template has.
    fn ensure_filter_ids_exist(&self, filter: &TemplateFilter) -> Result<(), UsageError> {
        let topic_ids = self
            .templates
            .iter()
            .map(|template| template.topic_id.as_str());
        for topic_id in &filter.topics {
            ensure_known_id("topic", topic_id.as_str(), topic_ids.clone())?;
        }
        for kind_id in &filter.kind_ids {
            self.ensure_question_kind_supported(kind_id)?;
        }
        let kind_ids = self
            .templates
            .iter()
            .map(|template| template.kind_id.as_str());
        for kind_id in &filter.kind_ids {
            ensure_known_id("kind of question", kind_id.as_str(), kind_ids.clone())?;
        }
        Ok(())
    }
}

fn ensure_known_id<'a>(
    noun: &str,
    id: &str,
    known_ids: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), UsageError> {
    if known_ids.clone().any(|known_id| known_id == id) {
        return Ok(());
    }
    Err(UsageError::from_unknown_name(noun, id, known_ids, "topics"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_formatted_in_a_canonical_order() {
        let filter = TemplateFilter {
            topics: vec!["utility".into(), "runs".into(), "utility".into()],
            kind_ids: vec!["list-runs".into()],
            level: Some(Level::EXAM),
            assignment_name: None,
        };
        assert_eq!(
            filter.to_string(),
            "--topic runs --topic utility --ask list-runs --level 3"
        );
    }
}
