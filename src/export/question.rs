//! Formats a question, its solution and a marked answer as text or JSON.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::document::{Block, Document, SymbolTracker, Text};
use crate::pack::{Pack, QuestionInstance};
use crate::question::{MarkingResult, Part, Question, ScenarioAgentRunContext};
use crate::render::render_plain_text;
use crate::storage::StoredAttempt;
use crate::tutor::{ActiveQuestion, Attempt, FeedbackItem};

const MAX_DIAGNOSIS_COUNT: usize = 3;

/// A question and its numbered solution steps, as line mode prints them.
struct PlainTextQuestionWithSolution {
    text: String,
    solution_steps: Vec<String>,
}

impl PlainTextQuestionWithSolution {
    fn render(question: &Question) -> Self {
        let mut defined_symbols = SymbolTracker::default();
        let text = render_plain_text(&question.to_document(&mut defined_symbols));
        let solution_steps = question
            .build_steps_with_legends(&mut defined_symbols)
            .into_iter()
            .zip(1..)
            .map(|(step, number)| format_numbered_step(number, &step.content))
            .collect();
        Self {
            text,
            solution_steps,
        }
    }
}

fn format_numbered_step(number: usize, content: &Document) -> String {
    format!("{number}. {}", render_plain_text(content))
}

pub fn format_question_with_solution(instance: &QuestionInstance, number: usize) -> String {
    let PlainTextQuestionWithSolution {
        text,
        solution_steps,
    } = PlainTextQuestionWithSolution::render(&instance.question);
    let answers = instance.question.parts.iter().map(format_expected_answer);
    let solution = solution_steps.into_iter().chain(answers).join("\n");
    format!(
        "Question {number} [{}]\n{text}\nWorking:\n{solution}",
        instance.code
    )
}

fn format_expected_answer(part: &Part) -> String {
    let answer = part.prompt.format.format_value(&part.prompt.expected);
    match part.prompt.label.as_str() {
        "answer" => format!("Answer: {answer}"),
        label => format!("Answer, {label}: {answer}"),
    }
}

pub fn format_feedback_item(item: &FeedbackItem) -> String {
    match item.step_number {
        Some(number) => format_numbered_step(number, &item.content),
        None => render_plain_text(&item.content),
    }
}

/// Returns the text of a marked `question`, followed by its feedback and solution.
pub fn format_marked_question(question: &ActiveQuestion) -> String {
    let items = question.feedback_items().into_iter();
    std::iter::once(question.instance().to_plain_text())
        .chain(items.map(format_feedback_item))
        .join("\n")
}

pub fn question_to_json(instance: &QuestionInstance) -> Value {
    let question = &instance.question;
    let plain_text = PlainTextQuestionWithSolution::render(question);
    json!({
        "code": instance.code.to_string(),
        "topic": instance.template.topic_id,
        "ask": instance.template.kind_id,
        "level": instance.template.level,
        "text": plain_text.text,
        "parts": question.parts.iter().map(part_to_json).collect::<Value>(),
        "working": plain_text.solution_steps,
        "given": question_context_to_json(&question.context),
    })
}

fn part_to_json(part: &Part) -> Value {
    let prompt = &part.prompt;
    let mistakes = prompt.known_wrong_answers.iter().map(|wrong_answer| {
        let answer = prompt.format.to_input_string(&wrong_answer.value);
        json!({ "id": wrong_answer.kind.id, "answer": answer })
    });
    json!({
        "label": prompt.label,
        "type": prompt.format.json_name(),
        "marks": part.marks,
        "answer": prompt.format.to_input_string(&prompt.expected),
        "mistakes": mistakes.collect::<Value>(),
    })
}

fn question_context_to_json(context: &ScenarioAgentRunContext) -> Value {
    let mut fields = Map::new();
    if let Some(scenario) = &context.scenario {
        fields.insert("world".into(), scenario.to_json());
    }
    if let Some(agent_name) = &context.agent_name {
        fields.insert("agent".into(), json!(agent_name));
    }
    if let Some(scenario) = &context.scenario
        && let Some(run) = &context.run
    {
        fields.insert(
            "run".into(),
            json!(scenario.names.format_terms(run.iter().copied())),
        );
    }
    fields.into()
}

/// The verdict is that of practice, which sends some answers back. The marks and the diagnoses are
/// those of an exam, which takes every answer as it stands.
pub fn mark_answers_to_json(question: &Question, texts: &[impl AsRef<str>]) -> Value {
    let result = question.parse_and_mark_answers(texts);
    let (verdict, mistake, feedback) = match &result {
        Ok(marking) if marking.is_correct() => ("correct", None, marking.feedback.clone()),
        Ok(marking) => (
            "wrong",
            marking.first_mistake_kind().cloned(),
            marking.feedback.clone(),
        ),
        Err(error) => ("retry", None, error.to_feedback()),
    };
    let exam_marking = result.or_else(|_| question.mark_exam_answers(texts)).ok();
    let diagnoses = exam_marking.iter().flat_map(MarkingResult::iter_diagnoses);
    let diagnoses = diagnoses.take(MAX_DIAGNOSIS_COUNT).map(|diagnosis| {
        json!({
            "error": diagnosis.kind.id,
            "subject": diagnosis.subject,
            "evidence": diagnosis.evidence,
        })
    });
    json!({
        "verdict": verdict,
        "mistake": mistake.map(|kind| kind.id),
        "feedback": render_plain_text(&feedback),
        "marks": exam_marking.as_ref().map_or(0, |marking| marking.count_marks(question)),
        "out_of": question.total_marks(),
        "diagnoses": diagnoses.collect::<Value>(),
    })
}

pub enum ReconstructedPastAttempt {
    /// The question is unchanged, so it is marked again and has its solution.
    WithSolution(Box<ActiveQuestion>),
    /// The question has changed or its pack is unavailable, so only the stored text is shown.
    StoredText(Document),
}

/// Regenerates the question of `attempt` from `pack` or from the built-in pack.
pub fn reconstruct_past_attempt(pack: &Pack, attempt: &Attempt) -> ReconstructedPastAttempt {
    let question = [pack, Pack::built_in()]
        .into_iter()
        .find(|pack| pack.id == attempt.pack_id)
        .and_then(|pack| pack.instantiate_question(&attempt.code).ok())
        .and_then(|instance| ActiveQuestion::from_attempt(instance, attempt));
    match question {
        Some(question) => ReconstructedPastAttempt::WithSolution(question.into()),
        None => ReconstructedPastAttempt::StoredText(build_page_from_stored_attempt_text(attempt)),
    }
}

fn build_page_from_stored_attempt_text(attempt: &Attempt) -> Document {
    let heading = format!("{} [{}]", attempt.overall.skill_title, attempt.code);
    Document::new()
        .with_block(Block::Heading(Text::verbatim(heading)))
        .with_paragraph(Text::verbatim(&attempt.question_text))
        .with_paragraph(Text::verbatim(&attempt.feedback_text))
        .with_paragraph(
            "This question has changed since, or its pack is not in use, so there is no working to \
             show.",
        )
}

pub fn format_past_attempt_with_solution(pack: &Pack, stored: &StoredAttempt) -> String {
    let StoredAttempt { id, attempt } = stored;
    let body = match reconstruct_past_attempt(pack, attempt) {
        ReconstructedPastAttempt::WithSolution(question) => format_marked_question(&question),
        ReconstructedPastAttempt::StoredText(page) => render_plain_text(&page),
    };
    format!(
        "Attempt {id} [{}], on {}\n{body}",
        attempt.code, attempt.study_day
    )
}
