//! One step of a worked solution.

use super::AnswerPrompt;
use crate::calculation::Calculation;
use crate::document::{Document, HighlightId};

#[derive(Clone, Debug)]
pub struct SolutionStep {
    pub content: Document,
    /// The elements of the statement to highlight while this step is selected.
    pub highlights: Vec<HighlightId>,
    /// In guided mode, the learner answers this before `content` is shown.
    pub prompt: Option<AnswerPrompt>,
    /// A lesson's summary of the solution shows only key steps. A hint never shows one.
    pub is_key_step: bool,
    /// The numbers that this step computes. The learner can open each, down to its givens.
    pub calculations: Vec<Calculation>,
}

impl SolutionStep {
    pub fn new(content: impl Into<Document>) -> Self {
        Self {
            content: content.into(),
            highlights: Vec::new(),
            prompt: None,
            is_key_step: false,
            calculations: Vec::new(),
        }
    }

    /// Creates a step that has `introduction`, followed by the working of `calculation`.
    pub fn from_calculation(introduction: impl Into<Document>, calculation: &Calculation) -> Self {
        Self::new(introduction.into().append(calculation.to_document()))
            .with_highlights(calculation.collect_highlights())
            .with_calculation(calculation)
    }

    pub fn with_calculation(mut self, calculation: &Calculation) -> Self {
        self.calculations.push(calculation.clone());
        self
    }

    pub fn with_highlights(mut self, highlights: impl IntoIterator<Item = HighlightId>) -> Self {
        self.highlights.extend(highlights);
        self
    }

    pub fn into_key_step(self) -> Self {
        Self {
            is_key_step: true,
            ..self
        }
    }

    /// Sets the prompt. If the step has no calculation, it takes that of `prompt`.
    pub fn with_prompt(mut self, prompt: impl Into<Option<AnswerPrompt>>) -> Self {
        self.prompt = prompt.into();
        if self.calculations.is_empty() {
            let calculation = self.prompt.as_ref().and_then(AnswerPrompt::calculation);
            self.calculations.extend(calculation.cloned());
        }
        self
    }
}
