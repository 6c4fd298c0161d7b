//! Renders a class report as an HTML page.

use std::cmp::Reverse;

use itertools::Itertools;
use maud::{Html, html};

use super::mistakes::{MistakeSummary, summarize_mistakes};
use super::{AccuracyAndMarkTotals, ClassReport, StudentSummary};
use crate::document::{Block, Document, Figure, PercentagePoint, SymbolTracker, Table, Text, text};
use crate::id::{MistakeId, PackId};
use crate::notation::sanitize_text;
use crate::pack::{Pack, Topic};
use crate::question::Question;
use crate::render::{render_html, render_html_page};
use crate::tutor::Score;

const MAX_LISTED_MISTAKES: usize = 10;
const MAX_CHART_LABEL_CHARS: usize = 48;
const STUDENT_TABLE_HEADERS: [&str; 8] = [
    "Name",
    "Attempts",
    "Right",
    "Marks",
    "With help",
    "Minutes",
    "Weakest topic",
    "Commonest mistake",
];

impl ClassReport {
    /// A mistake's example is shown in full if one of `packs` still generates its question.
    pub fn render_html(&self, packs: &[&Pack]) -> String {
        let title = self.format_title(packs);
        let mistakes = summarize_mistakes(&self.mistake_occurrences, &self.duplicates);
        let top_mistakes = mistakes
            .iter()
            .sorted_by_key(|mistake| {
                Reverse((mistake.occurrence_count, mistake.counts_by_student.len()))
            })
            .take(MAX_LISTED_MISTAKES)
            .collect_vec();
        let charts = Document::from(self.describe_class_totals())
            .append(self.build_topic_accuracy_section())
            .append(self.build_template_accuracy_section())
            .append(self.build_mistake_section(&top_mistakes));
        let students = create_document_with_heading("Students")
            .with_figure(self.build_student_table(&mistakes));
        let body = html! {
            h1 { (title) }
            (render_html(&charts))
            @for mistake in top_mistakes { (render_mistake_details(mistake, packs)) }
            (render_html(&students))
        };
        render_html_page(&title, body)
    }

    /// Returns `None` unless all attempts are on one pack.
    fn find_sole_pack_id(&self) -> Option<&PackId> {
        let pack_ids = self.totals_by_template.keys().map(|key| &key.pack_id);
        pack_ids.dedup().exactly_one().ok()
    }

    fn format_title(&self, packs: &[&Pack]) -> String {
        let Some(pack_id) = self.find_sole_pack_id() else {
            return "Class report".into();
        };
        match find_pack(packs, pack_id) {
            Some(pack) => format!("Class report: {}", pack.title),
            None => format!("Class report: {}", sanitize_text(pack_id.as_str())),
        }
    }

    fn describe_class_totals(&self) -> Text {
        let students = self.students_by_key.values();
        let accuracy: Score = students.map(|student| student.totals.accuracy).sum();
        let self_check_count = self.attempt_count() - accuracy.total;
        let self_check_note = text!(
            " Self-checks, of which there are {}, are left out of accuracy.",
            self_check_count
        );
        text!(
            "{students} made {attempts}, and got {score} right ({percent}%). A question that was \
             skipped or left blank counts as not right.{note}",
            students = Text::format_count_with_noun(self.student_count(), "student"),
            attempts = Text::format_count_with_noun(self.attempt_count(), "attempt"),
            score = accuracy,
            percent = accuracy.percent(),
            note = self_check_note.include_if(self_check_count > 0),
        )
    }

    fn build_topic_accuracy_section(&self) -> Document {
        let totals = self
            .totals_by_topic
            .iter()
            .map(|(topic_id, totals)| (format_chart_label(Topic::get_title(topic_id)), *totals));
        create_document_with_heading("Accuracy by topic").with_figure(build_accuracy_chart(totals))
    }

    fn build_template_accuracy_section(&self) -> Document {
        let has_sole_pack = self.find_sole_pack_id().is_some();
        let totals = self.totals_by_template.iter().map(|(key, totals)| {
            let label = if has_sole_pack {
                format_chart_label(key.template_id.as_str())
            } else {
                format_chart_label(&format!("{}/{}", key.pack_id, key.template_id))
            };
            (label, *totals)
        });
        create_document_with_heading("Accuracy by question")
            .with_figure(build_accuracy_chart(totals))
    }

    fn build_mistake_section(&self, mistakes: &[&MistakeSummary]) -> Document {
        let section = create_document_with_heading("Commonest mistakes");
        if mistakes.is_empty() {
            return section.with_paragraph("No wrong answer fitted a known mistake.");
        }
        let points = mistakes.iter().map(|mistake| {
            let class_share = Score {
                earned: mistake.counts_by_student.len(),
                total: self.student_count(),
            };
            PercentagePoint {
                label: format_chart_label(mistake.mistake_kind_id.as_str()),
                percent: class_share.percent(),
                note: Text::format_count_with_noun(mistake.occurrence_count, "time"),
            }
        });
        section
            .with_paragraph("Each bar is the share of the class that made the mistake.")
            .with_figure(Figure::PercentageBars(points.collect()))
    }

    fn build_student_table(&self, mistakes: &[MistakeSummary]) -> Table {
        let rows = self
            .students_by_key
            .iter()
            .sorted_by_cached_key(|(_, student)| student.name.to_lowercase())
            .map(|(key, student)| build_student_row(key, student, mistakes));
        Table::new(STUDENT_TABLE_HEADERS, rows)
    }
}

fn find_pack<'p>(packs: &[&'p Pack], pack_id: &PackId) -> Option<&'p Pack> {
    packs.iter().copied().find(|pack| pack.id == *pack_id)
}

/// `text` comes from a student's file, so it is untrusted.
fn sanitize_student_text(text: &str) -> Text {
    Text::verbatim(sanitize_text(text))
}

fn format_chart_label(label: &str) -> Text {
    match label.char_indices().nth(MAX_CHART_LABEL_CHARS) {
        Some((end, _)) => sanitize_student_text(&format!("{}…", &label[..end])),
        None => sanitize_student_text(label),
    }
}

fn create_document_with_heading(heading: &str) -> Document {
    Document::new().with_block(Block::Heading(heading.into()))
}

/// Sorts the bars in ascending order of accuracy.
fn build_accuracy_chart(
    labelled_totals: impl Iterator<Item = (Text, AccuracyAndMarkTotals)>,
) -> Figure {
    let points = labelled_totals
        .filter(|(_, totals)| totals.accuracy.total > 0)
        .map(|(label, AccuracyAndMarkTotals { accuracy, marks })| {
            let partial_credit = text!("; {}% of the marks", marks.percent())
                .include_if(marks.percent() > accuracy.percent());
            PercentagePoint {
                label,
                percent: accuracy.percent(),
                note: Text::from(accuracy) + partial_credit,
            }
        });
    Figure::PercentageBars(points.sorted_by_key(|point| point.percent).collect())
}

fn build_student_row(
    student_key: &str,
    student: &StudentSummary,
    mistakes: &[MistakeSummary],
) -> [Text; 8] {
    let format_percent = |score: Score| text!("{}%", score.percent()).include_if(score.total > 0);
    let weakest_topic = student
        .accuracy_by_topic
        .iter()
        .filter(|(_, score)| score.earned < score.total)
        .min_by_key(|(_, score)| score.percent())
        .map(|(topic_id, _)| sanitize_student_text(Topic::get_title(topic_id)));
    let top_mistake = mistakes
        .iter()
        .filter_map(|mistake| {
            Some((
                mistake.mistake_kind_id.as_str(),
                *mistake.counts_by_student.get(student_key)?,
            ))
        })
        .min_by_key(|&(_, count)| Reverse(count))
        .map(|(id, count)| text!("{} ({})", sanitize_student_text(id), count));
    [
        sanitize_student_text(&student.name),
        student.attempt_count.into(),
        format_percent(student.totals.accuracy),
        format_percent(student.totals.marks),
        student.assisted_attempt_count.into(),
        (student.total_seconds.div_ceil(60) as usize).into(),
        weakest_topic.into(),
        top_mistake.into(),
    ]
}

fn render_mistake_details(mistake: &MistakeSummary, packs: &[&Pack]) -> Html {
    let example = mistake.example;
    let heading = Text::strong(sanitize_text(mistake.mistake_kind_id.as_str()) + ": ")
        + text!(
            "{}. {}, by {}.",
            sanitize_student_text(&example.mistake_description),
            Text::format_count_with_noun(mistake.occurrence_count, "time"),
            Text::format_count_with_noun(mistake.counts_by_student.len(), "student")
        );
    let introduction = text!(
        "For example, on {}",
        sanitize_student_text(&example.question_code)
    );
    let details = match build_mistake_example_with_feedback(mistake, packs) {
        Some(marked_example) => Document::from(introduction + ":").append(marked_example),
        None => {
            let answer = sanitize_student_text(&example.answer_text);
            text!("{} a student answered “{}”.", introduction, answer).into()
        }
    };
    html! {
        section.mistake { (render_html(&heading.into())) div.answer { (render_html(&details)) } }
    }
}

/// Returns the example's question and the feedback on `mistake`, if the question still detects it.
fn build_mistake_example_with_feedback(
    mistake: &MistakeSummary,
    packs: &[&Pack],
) -> Option<Document> {
    let example = mistake.example;
    let code = example.question_code.parse().ok()?;
    let instance = find_pack(packs, &example.pack_id)?
        .instantiate_question(&code)
        .ok()?;
    let question = &instance.question;
    let answers = build_answers_with_mistake(question, mistake.mistake_kind_id)
        .unwrap_or_else(|| example.answer_text.split(" | ").map(String::from).collect());
    let marking = question.mark_exam_answers(&answers).ok()?;
    if marking
        .iter_diagnoses()
        .all(|diagnosis| diagnosis.kind.id != *mistake.mistake_kind_id)
    {
        return None;
    }
    let document = question
        .to_document(&mut SymbolTracker::default())
        .with_paragraph(Text::strong(
            "The feedback on an answer with just this mistake",
        ))
        .append(marking.feedback);
    Some(document)
}

/// Returns the expected answers, with one replaced by a known wrong answer of `mistake_kind_id`.
fn build_answers_with_mistake(
    question: &Question,
    mistake_kind_id: &MistakeId,
) -> Option<Vec<String>> {
    question.parts.iter().enumerate().find_map(|(index, part)| {
        let mut wrong_answers = part.prompt.known_wrong_answers.iter();
        let wrong_answer = wrong_answers.find(|answer| answer.kind.id == *mistake_kind_id)?;
        let mut answers = question.format_expected_answers();
        answers[index] = part.prompt.format.to_input_string(&wrong_answer.value);
        Some(answers)
    })
}
