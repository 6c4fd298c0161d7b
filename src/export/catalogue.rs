//! Lists a pack's topics, kinds of question and templates, as plain text and as JSON.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::to_json_value;
use crate::id::{KindId, TemplateId, TopicId};
use crate::pack::{Pack, Template, Topic};
use crate::question::Level;

/// The width at which a list of templates is wrapped, before it is indented.
const TEMPLATE_LIST_WIDTH: usize = 100;

/// The output of `topics --json` is an array of these.
#[derive(Serialize)]
struct TopicEntry<'p> {
    #[serde(rename = "topic")]
    id: &'p TopicId,
    title: &'p str,
    #[serde(rename = "extra")]
    is_extra: bool,
    kinds: Vec<QuestionKindEntry<'p>>,
}

#[derive(Serialize)]
struct QuestionKindEntry<'p> {
    #[serde(rename = "ask")]
    id: &'p KindId,
    title: &'p str,
    #[serde(rename = "core")]
    is_core: bool,
    /// Never empty.
    templates: Vec<TemplateEntry<'p>>,
}

#[derive(Serialize)]
struct TemplateEntry<'p> {
    id: &'p TemplateId,
    level: Level,
}

impl<'p> QuestionKindEntry<'p> {
    /// Takes the title and the core flag from `first_template`.
    fn new(first_template: &'p Template) -> Self {
        Self {
            id: &first_template.kind_id,
            title: &first_template.title,
            is_core: first_template.is_core,
            templates: Vec::new(),
        }
    }
}

/// Groups the templates of `pack` by topic and then by kind, in order of first appearance.
fn build_catalogue(pack: &Pack) -> Vec<TopicEntry<'_>> {
    let mut kinds_by_topic = IndexMap::<&TopicId, IndexMap<&KindId, QuestionKindEntry>>::new();
    for template in &pack.templates {
        let kinds = kinds_by_topic.entry(&template.topic_id).or_default();
        let kind = kinds
            .entry(&template.kind_id)
            .or_insert_with(|| QuestionKindEntry::new(template));
        kind.templates.push(TemplateEntry {
            id: &template.id,
            level: template.level,
        });
    }
    kinds_by_topic
        .into_iter()
        .map(|(id, kinds)| TopicEntry {
            id,
            title: Topic::get_title(id),
            is_extra: Topic::find(id).is_some_and(|topic| topic.is_extra),
            kinds: kinds.into_values().collect(),
        })
        .collect()
}

pub fn catalogue_to_json(pack: &Pack) -> Value {
    to_json_value(build_catalogue(pack))
}

pub fn format_catalogue(pack: &Pack) -> String {
    let topics = build_catalogue(pack)
        .iter()
        .map(format_topic_with_kinds)
        .join("\n\n");
    let mut output = format!("{}\n\n{topics}", pack.title);
    if !pack.assignments.is_empty() {
        output += "\n\nSessions, for --session";
    }
    for assignment in &pack.assignments {
        output += &format!("\n  {}: {}", assignment.name, assignment.describe());
    }
    output
}

fn format_topic_with_kinds(topic: &TopicEntry) -> String {
    let heading = match Topic::find(topic.id) {
        Some(_) if topic.is_extra => format!("{}: {} (an extra unit)", topic.id, topic.title),
        Some(_) => format!("{}: {}", topic.id, topic.title),
        None => topic.id.to_string(),
    };
    format!(
        "{heading}\n{}",
        topic
            .kinds
            .iter()
            .map(format_kind_with_templates)
            .format("\n")
    )
}

fn format_kind_with_templates(kind: &QuestionKindEntry) -> String {
    // A template with no title of its own has its id as its title.
    let heading = if kind.title == kind.templates[0].id.as_str() {
        kind.id.to_string()
    } else {
        format!("{}: {}", kind.id, kind.title)
    };
    let templates = kind
        .templates
        .iter()
        .map(|template| format!("{} (level {})", template.id, template.level.number()))
        .join(", ");
    let options = textwrap::Options::new(TEMPLATE_LIST_WIDTH)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let wrapped = textwrap::fill(&templates, options);
    format!("  {heading}\n{}", textwrap::indent(&wrapped, "      "))
}
