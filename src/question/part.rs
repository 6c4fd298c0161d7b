//! One answer that a question asks for, and the rule that marks it.

use super::follow_through::{EarlierAnswers, FollowThroughAnswer};
use super::validator::{AnswerPayload, ValidationResult, Validator};
use super::{AnswerPrompt, Submission};
use crate::answer::{AnswerFormat, AnswerParseError, AnswerValue, NumberKind, ParsedResponse};
use crate::document::{Document, Text};
use crate::notation::sanitize_text;

type FollowThroughFn = Box<dyn Fn(&[AnswerValue]) -> Option<FollowThroughAnswer>>;
type CrossSectionFollowThroughFn = Box<dyn Fn(&EarlierAnswers) -> Option<FollowThroughAnswer>>;
type InputCheckFn = Box<dyn Fn(&AnswerValue) -> Result<(), AnswerParseError>>;

pub(super) enum MarkingRule {
    /// The response must match the prompt's expected value, or one of `alternatives`.
    Exact {
        alternatives: Vec<AnswerValue>,
    },
    Validator(Validator),
}

pub struct Part {
    pub prompt: AnswerPrompt,
    /// The marks that the part earns in an exam.
    pub marks: u16,
    /// Content that is hidden until the learner reaches this part.
    pub deferred_content: Option<Document>,
    pub(super) marking_rule: MarkingRule,
    pub(super) follow_through: Option<FollowThroughFn>,
    pub(super) cross_section_follow_through: Option<CrossSectionFollowThroughFn>,
    pub(super) is_dependent_on_previous: bool,
    pub(super) candidate_mistakes: Vec<AnswerValue>,
    input_check: Option<InputCheckFn>,
}

impl From<AnswerPrompt> for Part {
    fn from(prompt: AnswerPrompt) -> Self {
        Self::with_alternative_correct_answers(prompt, [])
    }
}

impl Part {
    fn new(prompt: AnswerPrompt, marking_rule: MarkingRule) -> Self {
        Self {
            marks: get_default_marks(&prompt.format),
            prompt,
            deferred_content: None,
            marking_rule,
            follow_through: None,
            cross_section_follow_through: None,
            is_dependent_on_previous: false,
            candidate_mistakes: Vec::new(),
            input_check: None,
        }
    }

    /// Creates a part for which each of `alternatives` is as correct as the expected value.
    pub fn with_alternative_correct_answers(
        prompt: AnswerPrompt,
        alternatives: impl IntoIterator<Item = AnswerValue>,
    ) -> Self {
        let alternatives = alternatives.into_iter().collect();
        Self::new(prompt, MarkingRule::Exact { alternatives })
    }

    /// Creates a part that `validate` marks. A value that is not a `T` is incorrect.
    pub fn with_validator<T: AnswerPayload>(
        prompt: AnswerPrompt,
        validate: impl Fn(&T) -> ValidationResult + 'static,
    ) -> Self {
        Self::with_section_validator(prompt, move |payload, _| validate(payload))
    }

    /// Like [`Self::with_validator`], but `validate` also receives the value of every part in the
    /// section. A blank part has [`AnswerValue::NoSolution`].
    pub fn with_section_validator<T: AnswerPayload>(
        prompt: AnswerPrompt,
        validate: impl Fn(&T, &[AnswerValue]) -> ValidationResult + 'static,
    ) -> Self {
        Self::new(prompt, MarkingRule::Validator(Validator::new(validate)))
    }

    /// `compute_answer` receives the learner's values for the earlier parts of the section.
    pub fn with_follow_through(
        self,
        compute_answer: impl Fn(&[AnswerValue]) -> Option<FollowThroughAnswer> + 'static,
    ) -> Self {
        Self {
            follow_through: Some(Box::new(compute_answer)),
            ..self
        }
    }

    /// `compute_answer` receives the learner's answers to the earlier sections of the question.
    pub fn with_cross_section_follow_through(
        self,
        compute_answer: impl Fn(&EarlierAnswers) -> Option<FollowThroughAnswer> + 'static,
    ) -> Self {
        Self {
            cross_section_follow_through: Some(Box::new(compute_answer)),
            ..self
        }
    }

    /// Leaves the part unmarked unless the previous part is correct.
    pub fn with_dependency_on_previous_part(self) -> Self {
        Self {
            is_dependent_on_previous: true,
            ..self
        }
    }

    /// A value that fails `check_value` is treated as a parse error, so it costs no marks.
    pub fn with_input_check(
        self,
        check_value: impl Fn(&AnswerValue) -> Result<(), AnswerParseError> + 'static,
    ) -> Self {
        Self {
            input_check: Some(Box::new(check_value)),
            ..self
        }
    }

    /// Sets wrong answers to run through the validator. The first of `values` that shows each kind
    /// of mistake becomes a known wrong answer.
    pub fn with_candidate_mistakes(self, values: impl IntoIterator<Item = AnswerValue>) -> Self {
        Self {
            candidate_mistakes: values.into_iter().collect(),
            ..self
        }
    }

    pub fn with_marks(self, marks: u16) -> Self {
        Self { marks, ..self }
    }

    pub fn with_deferred_content(self, content: impl Into<Document>) -> Self {
        Self {
            deferred_content: Some(content.into()),
            ..self
        }
    }

    /// Returns the expected value and its alternatives. A validator can accept others too.
    pub fn correct_values(&self) -> impl Iterator<Item = &AnswerValue> + Clone {
        let alternatives = match &self.marking_rule {
            MarkingRule::Exact { alternatives } => alternatives.as_slice(),
            MarkingRule::Validator(_) => &[],
        };
        std::iter::once(&self.prompt.expected).chain(alternatives)
    }

    pub fn has_follow_through(&self) -> bool {
        self.follow_through.is_some() || self.cross_section_follow_through.is_some()
    }

    pub fn has_validator(&self) -> bool {
        matches!(self.marking_rule, MarkingRule::Validator(_))
    }

    pub fn parse_response(&self, text: &str) -> Result<ParsedResponse, AnswerParseError> {
        let response = self.prompt.parse_response(text)?;
        self.check_input(&response.value)?;
        Ok(response)
    }

    pub fn parse_submission(&self, text: &str) -> Submission {
        if text.trim().is_empty() {
            return Submission::Blank;
        }
        match self.parse_response(text) {
            Ok(response) => Submission::Parsed(response),
            Err(error) => Submission::Unparsable {
                text: sanitize_text(text.trim()),
                error,
            },
        }
    }

    /// `section_values` holds the expected values of the section, with this part's at `own_index`.
    pub(super) fn derive_wrong_answers_from_candidates(
        &mut self,
        mut section_values: Vec<AnswerValue>,
        own_index: usize,
    ) {
        let MarkingRule::Validator(validator) = &self.marking_rule else {
            return;
        };
        for value in std::mem::take(&mut self.candidate_mistakes) {
            if self.check_input(&value).is_err() {
                continue;
            }
            section_values[own_index] = value.clone();
            let known_answers = &mut self.prompt.known_wrong_answers;
            if let Err(feedback) = validator.validate(&value, &section_values)
                && let Some(kind) = feedback.mistake_kind
                && known_answers.iter().all(|known| known.kind != kind)
            {
                known_answers.push(kind.into_known_wrong_answer(value, Text::default()));
            }
        }
    }

    fn check_input(&self, value: &AnswerValue) -> Result<(), AnswerParseError> {
        match &self.input_check {
            Some(check_value) => check_value(value),
            None => Ok(()),
        }
    }
}

fn get_default_marks(format: &AnswerFormat) -> u16 {
    match format {
        AnswerFormat::YesNo => 1,
        AnswerFormat::Number {
            kind: NumberKind::Any | NumberKind::Probability,
            ..
        }
        | AnswerFormat::RunSet(_) => 3,
        AnswerFormat::Table(_) => 4,
        _ => 2,
    }
}
