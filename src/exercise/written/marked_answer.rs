//! The options, answer and known mistakes of a written question that the tutor marks.

use std::ops::Range;

use super::answer_value::{AnswerType, AnswerValueTemplate};
use super::{AnswerSchema, PartsWithConclusion};
use crate::answer::NumberKind;
use crate::exercise::prelude::*;
use crate::notation::NameMatcher;
use crate::source::{Evaluator, KeySpec, NumberOrString, TextTemplate, TomlReader, TomlValue};

pub(super) const MISTAKE_KEYS: &[KeySpec] = &[
    KeySpec::new::<NumberOrString>(
        "id",
        "Its name in summaries and reports, such as \"added-them\".",
    ),
    KeySpec::new::<AnswerSchema>("answer", "The answer that it leads to."),
    KeySpec::new::<NumberOrString>("why", "What the learner is told."),
];

pub(super) struct AutoMarkedAnswerTemplate {
    answer_type: AnswerType,
    allows_arithmetic: bool,
    options: Vec<TextTemplate>,
    expected: AnswerValueTemplate,
    mistakes: Vec<MistakeTemplate>,
}

/// An option of one variant.
struct EvaluatedOption<'a> {
    name: String,
    span: &'a Range<usize>,
}

impl AutoMarkedAnswerTemplate {
    /// Returns `None` if the answer format is invalid, since no answer can then be checked.
    pub fn parse(
        answer_type: AnswerType,
        kind_id: &str,
        table: &TomlValue,
        reader: &mut TomlReader,
    ) -> Option<Self> {
        let options = table.get_list("options").iter();
        let options = options.map(|option| reader.parse_text_template(option));
        let options = collect_without_short_circuit(options)?;
        let allows_arithmetic = match table.get("arithmetic") {
            Some(value) => reader.deserialize_value(value)?,
            None => true,
        };
        if answer_type.has_options() {
            reader.require_key(table, "options", "options = [\"on\", \"off\"]")?;
        } else if let Some(value) = table.get("options") {
            let message = format!("a {kind_id} question has no options");
            reader.report_error(&value.span, message, "remove them, or use ask = \"choice\"");
        }
        let expected = reader
            .require_key(table, "answer", "answer = 4")
            .map_or_default(|value| AnswerValueTemplate::parse(answer_type, value, reader));
        let mistakes = table
            .get_list("mistakes")
            .iter()
            .map(|mistake| MistakeTemplate::parse(answer_type, mistake, reader))
            .collect();
        Some(Self {
            answer_type,
            allows_arithmetic,
            options,
            expected,
            mistakes,
        })
    }

    /// Returns the span of the answer of `mistake_kind` or, with `None`, of the correct answer.
    pub fn find_answer_source_span(
        &self,
        mistake_kind: Option<&MistakeKind>,
    ) -> Option<Range<usize>> {
        let Some(kind) = mistake_kind else {
            return Some(self.expected.span.clone());
        };
        let mistake = self.mistakes.iter().find(|item| item.kind.id == kind.id)?;
        Some(mistake.answer.span.clone())
    }

    /// With a `shuffle_rng`, the options are shuffled.
    pub fn build_answer_parts(
        &self,
        prompt: Text,
        shuffle_rng: Option<&mut SeededRng>,
        evaluator: &mut Evaluator,
    ) -> Option<PartsWithConclusion> {
        let options = self.options.iter().map(|template| {
            let name = evaluator.evaluate_text(template)?;
            let span = &template.span;
            Some(EvaluatedOption { name, span })
        });
        let mut options = collect_without_short_circuit(options)?;
        let mut format = self.build_answer_format(&options, evaluator)?;
        let expected = self.expected.evaluate(&format, evaluator);
        let mut wrong_answers = self
            .mistakes
            .iter()
            .filter_map(|mistake| mistake.evaluate(&format, evaluator))
            .collect_vec();
        let mut expected = expected?;
        self.validate_probability_or_count(&expected, evaluator);

        // An answer may be given by its letter, so it is resolved before the options are shuffled.
        if let Some(rng) = shuffle_rng {
            let shuffled = rng.shuffle_items(options.into_iter().enumerate());
            let mut new_indices = vec![0; shuffled.len()];
            for (new_index, (old_index, _)) in shuffled.iter().enumerate() {
                new_indices[*old_index] = new_index;
            }
            options = shuffled.into_iter().map(|(_, option)| option).collect();
            format = self.build_answer_format(&options, evaluator)?;
            reindex_options(&mut expected, &new_indices);
            for wrong_answer in &mut wrong_answers {
                reindex_options(&mut wrong_answer.value, &new_indices);
            }
        }

        let mut prompt = build_prompt(prompt, &options, format, expected)
            .with_known_wrong_answers(wrong_answers);
        if let Some(calculation) = self.expected.build_calculation(evaluator.bindings()) {
            prompt = prompt.with_calculation(calculation);
        }
        let answer_text = prompt.format.format_value(&prompt.expected);
        Some(PartsWithConclusion {
            parts: vec![prompt.into()],
            conclusion: text!("The answer is {}.", answer_text),
        })
    }

    /// Returns `None` if a learner could not select each of `options` by typing its name.
    fn build_answer_format(
        &self,
        options: &[EvaluatedOption],
        evaluator: &mut Evaluator,
    ) -> Option<AnswerFormat> {
        let names = NameMatcher::new(options.iter().map(|option| &option.name));
        let (format, select_option): (_, fn(usize) -> AnswerValue) = match self.answer_type {
            AnswerType::Number(kind) => {
                return Some(AnswerFormat::Number {
                    kind,
                    must_be_evaluated: !self.allows_arithmetic,
                });
            }
            AnswerType::YesNo => return Some(AnswerFormat::YesNo),
            AnswerType::Choice => (AnswerFormat::Choice(names.clone()), AnswerValue::Choice),
            AnswerType::Set => (AnswerFormat::Set(names.clone()), |index| {
                AnswerValue::from_set_members([index])
            }),
            AnswerType::Sequence => (AnswerFormat::Sequence(names.clone()), |index| {
                AnswerValue::Sequence(vec![index])
            }),
        };
        let initial_diagnostic_count = evaluator.diagnostic_count();
        for (index, EvaluatedOption { name, span }) in options.iter().enumerate() {
            if names.find_exact_match(name) != Some(index) {
                let message = format!("“{name}” reads the same as an option before it");
                evaluator.report_error(span, message, "make them differ in their letters");
            } else if !round_trips_as_typed_input(&select_option(index), &format) {
                let message = format!("“{name}” cannot be typed as an answer");
                evaluator.report_error(span, message, "use plain words");
            }
        }
        (evaluator.diagnostic_count() == initial_diagnostic_count).then_some(format)
    }

    fn validate_probability_or_count(&self, expected: &AnswerValue, evaluator: &mut Evaluator) {
        let (AnswerType::Number(kind), AnswerValue::Number(number)) = (self.answer_type, expected)
        else {
            return;
        };
        let violated_rule = match kind {
            NumberKind::Probability if !(integer(0)..=integer(1)).contains(number) => {
                "a probability is from 0 to 1"
            }
            NumberKind::Count if !number.is_integer() => "a count is a whole number",
            _ => return,
        };
        let message = format!("{violated_rule}, and this is {}", Text::from(number));
        let fix = "correct it, or use ask = \"number\"";
        evaluator.report_error(&self.expected.span, message, fix);
    }
}

struct MistakeTemplate {
    kind: MistakeKind,
    answer: AnswerValueTemplate,
    feedback: TextTemplate,
}

impl MistakeTemplate {
    fn parse(answer_type: AnswerType, table: &TomlValue, reader: &mut TomlReader) -> Self {
        const EXAMPLE: &str = "{ id = \"added\", answer = 5, why = \"That adds them.\" }";
        reader.reject_unknown_keys(table, &[MISTAKE_KEYS]);
        let id = reader
            .require_key(table, "id", EXAMPLE)
            .and_then(|value| reader.read_string(value));
        let answer = reader
            .require_key(table, "answer", EXAMPLE)
            .map(|value| AnswerValueTemplate::parse(answer_type, value, reader));
        let feedback = reader
            .require_key(table, "why", EXAMPLE)
            .and_then(|value| reader.parse_text_template(value));
        Self {
            kind: MistakeKind::from_id(id.unwrap_or_default()),
            answer: answer.unwrap_or_default(),
            feedback: feedback.unwrap_or_default(),
        }
    }

    fn evaluate(
        &self,
        format: &AnswerFormat,
        evaluator: &mut Evaluator,
    ) -> Option<KnownWrongAnswer> {
        let value = self.answer.evaluate(format, evaluator);
        let feedback = Text::verbatim(evaluator.evaluate_text(&self.feedback)?);
        let wrong_answer = self.kind.clone().into_known_wrong_answer(value?, feedback);
        Some(wrong_answer.require_distinct())
    }
}

/// Consumes all of `items` even after a `None`, so that each one reports its own error.
fn collect_without_short_circuit<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect_vec().into_iter().collect()
}

fn round_trips_as_typed_input(value: &AnswerValue, format: &AnswerFormat) -> bool {
    let response = format.parse(&format.to_input_string(value));
    response.is_ok_and(|response| response.value == *value)
}

/// Replaces each option index in `value` with its entry in `new_indices`.
fn reindex_options(value: &mut AnswerValue, new_indices: &[usize]) {
    match value {
        AnswerValue::Choice(index) => *index = new_indices[*index],
        AnswerValue::Set(indices) => {
            *indices = indices.iter().map(|&index| new_indices[index]).collect();
        }
        AnswerValue::Sequence(indices) => {
            *indices = indices.iter().map(|&index| new_indices[index]).collect();
        }
        _ => {}
    }
}

fn build_prompt(
    text: Text,
    options: &[EvaluatedOption],
    format: AnswerFormat,
    expected: AnswerValue,
) -> AnswerPrompt {
    let names = options.iter().map(|option| Text::verbatim(&option.name));
    if let AnswerValue::Choice(index) = expected {
        return AnswerPrompt::choice("answer", text, names.collect(), index);
    }
    let option_list =
        text!("Choose from: {}.", Text::join(names, ", ")).include_if(!options.is_empty());
    let document = Document::from(text).with_paragraph(option_list);
    AnswerPrompt::new("answer", document, format, expected)
}
