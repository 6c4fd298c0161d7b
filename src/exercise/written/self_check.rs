//! A question that the learner answers in prose, and then compares with a model answer.

use std::ops::Range;

use super::PartsWithConclusion;
use crate::exercise::prelude::*;
use crate::notation::MAX_INPUT_CHARACTERS;
use crate::source::{Evaluator, TextTemplate, TomlEntry, TomlReader, TomlValue};

/// The keys that only an automatically marked question can use.
const MARKING_KEYS: [&str; 5] = ["options", "shuffle", "mistakes", "arithmetic", "marks"];

pub(super) struct ModelAnswer(TextTemplate);

impl ModelAnswer {
    pub fn parse(table: &TomlValue, reader: &mut TomlReader) -> Option<Self> {
        for TomlEntry { key, key_span, .. } in table.entries() {
            if MARKING_KEYS.contains(&key.as_str()) {
                let message =
                    format!("a self-check question is not marked, so it takes no “{key}”");
                reader.report_error(key_span, message, "remove it");
            }
        }
        let value =
            reader.require_key(table, "answer", "answer = \"A model answer, in prose.\"")?;
        reader.parse_text_template(value).map(Self)
    }

    pub fn span(&self) -> Range<usize> {
        self.0.span.clone()
    }

    /// Returns one part for the learner's answer, and one for their comparison with the model.
    pub fn build_self_check_parts(
        &self,
        prompt: Text,
        evaluator: &mut Evaluator,
    ) -> Option<PartsWithConclusion> {
        let model_answer = evaluator.evaluate_text(&self.0)?;
        if !(1..=MAX_INPUT_CHARACTERS).contains(&model_answer.chars().count()) {
            let message = format!("a model answer has from 1 to {MAX_INPUT_CHARACTERS} characters");
            evaluator.report_error(&self.0.span, message, "give the points that earn the marks");
        }
        let conclusion = Text::strong("Model answer. ") + Text::verbatim(&model_answer);
        let answer_prompt = AnswerPrompt::new(
            "your answer",
            prompt,
            AnswerFormat::FreeText,
            AnswerValue::FreeText(model_answer),
        );
        let answer_part = Part::with_validator(answer_prompt, |_: &String| Ok(())).with_marks(0);
        let comparison_prompt = AnswerPrompt::yes_no(
            "the same",
            text!("Does yours make the same points as the model answer?"),
            true,
        )
        .with_yes_no_words(&["the same", "same points"], &["different"]);
        let comparison_part = Part::from(comparison_prompt)
            .with_marks(0)
            .with_deferred_content(&conclusion);
        Some(PartsWithConclusion {
            parts: vec![answer_part, comparison_part],
            conclusion,
        })
    }
}
