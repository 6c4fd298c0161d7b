//! Builds the report of a submitted exam.

use indexmap::IndexMap;

use super::summary::describe_mistakes;
use crate::document::{Block, Document, Table, Text, text};
use crate::id::TopicId;
use crate::pack::{Topic, all_topics};
use crate::question::Verdict;
use crate::tutor::{ActiveQuestion, ActivityReport, Attempt, Score};

pub(super) fn sum_marks(attempts: &[Attempt]) -> Score {
    attempts.iter().map(|attempt| attempt.marks).sum()
}

/// `ending` describes how the exam ended. `withdrawn_lines` describes each unmarked question.
pub(super) fn build_exam_report(
    mut marked_questions: Vec<ActiveQuestion>,
    attempts: &[Attempt],
    ending: Text,
    withdrawn_lines: Vec<Text>,
) -> ActivityReport {
    let score = sum_marks(attempts);
    let mistakes = describe_mistakes(attempts, attempts);
    let summary = Document::new()
        .with_block(Block::Heading("Summary of the paper".into()))
        .with_paragraph(text!(
            "{ending} You scored {earned} of {total} ({percent}%).",
            ending = ending,
            earned = score.earned,
            total = Text::format_count_with_noun(score.total, "mark"),
            percent = score.percent()
        ))
        .with_figure(build_topic_score_table(&marked_questions))
        .with_paragraph(Text::strong("Mistakes seen").include_if(!mistakes.is_empty()))
        .with_lines(mistakes)
        .with_paragraph(
            Text::strong("Withdrawn, and so not marked").include_if(!withdrawn_lines.is_empty()),
        )
        .with_lines(withdrawn_lines);
    for question in &mut marked_questions {
        if let Some(marks) = describe_question_marks(question) {
            question.prepend_feedback(marks.into());
        }
    }
    ActivityReport {
        summary,
        marked_questions,
    }
}

/// A section counts towards its own topic, unless its question is in a topic that a pack defines.
fn build_topic_score_table(marked_questions: &[ActiveQuestion]) -> Table {
    let mut scores_by_topic = IndexMap::<TopicId, Score>::new();
    for active in marked_questions {
        let Some(marked) = active.as_marked() else {
            continue;
        };
        let question_topic_id = &active.instance().template.topic_id;
        let is_built_in_topic = Topic::find(question_topic_id).is_some();
        for section in active.question().sections() {
            let topic_id = match section.kind_info {
                Some(kind_info) if is_built_in_topic => kind_info.topic_id(),
                _ => question_topic_id.clone(),
            };
            *scores_by_topic.entry(topic_id).or_default() +=
                marked.score_parts(active.question(), section.part_range);
        }
    }
    scores_by_topic
        .sort_by_cached_key(|id, _| all_topics().iter().position(|topic| topic.id == *id));
    let rows = scores_by_topic.into_iter().map(|(topic_id, score)| {
        let title = Text::verbatim(Topic::get_title(&topic_id));
        [title, text!("{} ({}%)", score, score.percent())]
    });
    Table::new(["Topic", "marks"], rows)
}

/// Returns the marks of a marked question, in total and for each part, with the reason for any
/// that a wrong answer earns.
fn describe_question_marks(active: &ActiveQuestion) -> Option<Text> {
    let marked = active.as_marked()?;
    let question = active.question();
    let part_count = question.parts.len();
    let mut part_scores = Vec::new();
    for index in 0..part_count {
        let score = marked.score_part(question, index);
        let reason = match marked.marking().map(|marking| &marking.verdicts[index]) {
            Some(Verdict::FollowThrough) => text!(", for following on from an earlier answer"),
            Some(verdict) if score.earned > 0 => verdict
                .method_credit()
                .map_or_default(|credit| text!(", for {}", &credit.reason)),
            _ => Text::default(),
        };
        part_scores.push(question.format_part_label(index) + score + reason);
    }
    if let [only] = &part_scores[..] {
        return Some(Text::strong(format!("Marks: {only}.")));
    }
    let breakdown = text!(" {}.", Text::join(part_scores, "; "));
    let total = marked.compute_total_score(question);
    Some(Text::strong(format!("Marks: {total}.")) + breakdown)
}
