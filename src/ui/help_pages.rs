//! Builds the lesson and glossary pages.

use itertools::Itertools;

use crate::document::{
    Block, Document, GlossaryEntry, SymbolTracker, Text, course_glossary, text, unit_glossaries,
};
use crate::id::TopicId;
use crate::pack::{Pack, QuestionCode, Topic, get_lesson_examples};

/// Returns the lesson on a topic, with a worked example. A pack's own topic has none.
pub fn build_lesson_page(topic_id: &TopicId) -> Option<Document> {
    let topic = Topic::find(topic_id)?;
    // The template of each example has the id of its topic.
    let example_code = QuestionCode {
        pack_id: None,
        template_id: topic.id.as_str().into(),
        seed: 1,
    };
    let example = get_lesson_examples()
        .instantiate_question(&example_code)
        .ok()?
        .question;
    let extra_label = topic.is_extra.then_some("an extra unit: ");
    let heading = text!("{} ({}{})", &*topic.title, extra_label, &*topic.citation);
    let statement = example.statement.clone();
    let solution = example.build_key_steps_summary();
    let phrases = topic
        .exam_phrases
        .iter()
        .map(|phrase| text!("“{}”", phrase.as_str()));
    let page = Document::new()
        .with_block(Block::Heading(heading))
        .with_paragraph(topic.lesson.as_str())
        .append(statement.with_prefix(Text::strong("Example. ")))
        .append(solution.with_prefix(Text::strong("Worked out. ")))
        .with_paragraph(Text::strong("Phrases that earn marks"))
        .with_lines(phrases);
    Some(SymbolTracker::default().append_legend(page))
}

/// Lists the entries that contain every word of `query`. They come from the glossary of `topic_id`
/// or, if that has none, from every glossary.
pub fn build_glossary_page(query: &str, topic_id: Option<&TopicId>) -> Document {
    let query = query.to_lowercase();
    let topic_glossary = topic_id
        .and_then(|topic_id| unit_glossaries().get(topic_id.as_str()))
        .map_or(course_glossary(), Vec::as_slice);
    if let Some(page) = build_matching_entries_document(topic_glossary, &query) {
        return page;
    }
    let units = unit_glossaries().iter().map(|(topic_id, entries)| {
        let topic = Topic::find(&topic_id.as_str().into());
        let title = topic.map_or(topic_id, |topic| &topic.title);
        (title.as_str(), entries.as_slice())
    });
    [(&*Pack::built_in().title, course_glossary())]
        .into_iter()
        .chain(units)
        .filter_map(|(title, entries)| {
            let heading = Document::new().with_block(Block::Heading(title.into()));
            Some(heading.append(build_matching_entries_document(entries, &query)?))
        })
        .reduce(Document::append)
        .unwrap_or("Nothing in the glossary matches that.".into())
}

/// Lists the matching `entries`, first those whose term matches. `query` must be in lower case.
fn build_matching_entries_document(entries: &[GlossaryEntry], query: &str) -> Option<Document> {
    entries
        .iter()
        .filter(|entry| {
            let term = format_glossary_term_with_symbol(entry);
            let full_text = format!("{term} {} {}", entry.legend_text, entry.definition);
            contains_all_words(&full_text, query)
        })
        .sorted_by_key(|entry| {
            (
                !contains_all_words(&format_glossary_term_with_symbol(entry), query),
                entry.term.to_lowercase(),
            )
        })
        .map(|entry| {
            Text::strong(format_glossary_term_with_symbol(entry) + ". ")
                + Text::verbatim(&entry.definition)
        })
        .map(|paragraph| Document::new().with_paragraph(paragraph))
        .reduce(Document::append)
}

fn contains_all_words(text: &str, lowercase_query: &str) -> bool {
    let text = text.to_lowercase();
    lowercase_query
        .split_whitespace()
        .all(|word| text.contains(word))
}

fn format_glossary_term_with_symbol(entry: &GlossaryEntry) -> String {
    match &entry.symbol {
        Some(symbol) => format!("{} ({symbol})", entry.term),
        None => entry.term.clone(),
    }
}
