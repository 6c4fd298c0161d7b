//! Marks a constructed answer, such as a run or an agent, which has many correct values.

use std::collections::{BTreeMap, BTreeSet};

use super::{Diagnosis, Evidence, MethodCredit, MistakeKind};
use crate::answer::AnswerValue;
use crate::diagnosis::Interview;
use crate::document::{Document, HighlightId};
use crate::model::Run;

/// Why an answer is incorrect.
#[derive(Clone, Debug)]
pub struct WrongAnswerFeedback {
    /// The named mistake that gives the answer.
    pub mistake_kind: Option<MistakeKind>,
    /// The reason, which can include a counterexample.
    pub explanation: Document,
    pub analysis: Box<WrongAnswerAnalysis>,
}

#[derive(Clone, Debug, Default)]
pub struct WrongAnswerAnalysis {
    /// The possible causes, the likeliest first.
    pub diagnoses: Vec<Diagnosis>,
    /// The elements of the statement that the first cause concerns.
    pub highlights: Vec<HighlightId>,
    pub method_credit: Option<MethodCredit>,
    /// The questions that would establish the cause, if it is not known.
    pub interview: Option<Interview>,
}

impl WrongAnswerFeedback {
    pub fn new(
        mistake_kind: impl Into<Option<MistakeKind>>,
        explanation: impl Into<Document>,
    ) -> Self {
        let mistake_kind = mistake_kind.into();
        let mut analysis = Box::<WrongAnswerAnalysis>::default();
        if let Some(kind) = &mistake_kind {
            analysis
                .diagnoses
                .push(Diagnosis::from_mistake(kind, Evidence::Fits));
        }
        Self {
            mistake_kind,
            explanation: explanation.into(),
            analysis,
        }
    }

    /// Returns the cause that goes into the learner's history: a named mistake, or else an error
    /// of execution that is visible in what was typed.
    pub fn find_recordable_cause(&self) -> Option<&MistakeKind> {
        let mut diagnoses = self.analysis.diagnoses.iter();
        let shown = diagnoses.find(|diagnosis| diagnosis.evidence == Evidence::Shown);
        self.mistake_kind
            .as_ref()
            .or(shown.map(|diagnosis| &diagnosis.kind))
    }
}

pub type ValidationResult = Result<(), WrongAnswerFeedback>;

/// The payload of one variant of [`AnswerValue`].
pub trait AnswerPayload: Sized {
    /// Returns `None` if `value` is of another variant.
    fn from_answer_value(value: &AnswerValue) -> Option<Self>;
}

macro_rules! impl_answer_payload {
    ($($variant:ident($payload:ty)),+ $(,)?) => {$(
        impl AnswerPayload for $payload {
            fn from_answer_value(value: &AnswerValue) -> Option<Self> {
                match value {
                    AnswerValue::$variant(payload) => Some(payload.clone()),
                    _ => None,
                }
            }
        }
    )+};
}

impl_answer_payload! {
    Choice(usize),
    Set(BTreeSet<usize>),
    Sequence(Vec<usize>),
    Run(Run),
    RunSet(BTreeSet<Run>),
    Table(BTreeMap<usize, usize>),
    FreeText(String),
}

/// For a format that also accepts "none", which is parsed as [`AnswerValue::NoSolution`].
impl<T: AnswerPayload> AnswerPayload for Option<T> {
    fn from_answer_value(value: &AnswerValue) -> Option<Self> {
        match value {
            AnswerValue::NoSolution => Some(None),
            _ => T::from_answer_value(value).map(Some),
        }
    }
}

type ValidateFn = dyn Fn(&AnswerValue, &[AnswerValue]) -> ValidationResult;

pub(super) struct Validator(Box<ValidateFn>);

impl Validator {
    /// Wraps `validate` so that a value of any variant but `T`'s is incorrect.
    pub fn new<T: AnswerPayload>(
        validate: impl Fn(&T, &[AnswerValue]) -> ValidationResult + 'static,
    ) -> Self {
        Self(Box::new(move |value, section_values| {
            let payload = T::from_answer_value(value).ok_or_else(|| {
                WrongAnswerFeedback::new(None, "This part asks for a different type of answer.")
            })?;
            validate(&payload, section_values)
        }))
    }

    /// `section_values` has the value of every part in the section, including `value`.
    pub fn validate(
        &self,
        value: &AnswerValue,
        section_values: &[AnswerValue],
    ) -> ValidationResult {
        (self.0)(value, section_values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_of_the_expected_variant_is_validated() {
        let validator = Validator::new(|_: &Vec<usize>, _| Ok(()));
        let value = AnswerValue::Sequence(vec![0]);
        assert!(validator.validate(&value, &[]).is_ok());
    }

    #[test]
    fn a_value_of_another_variant_is_incorrect() {
        let validator = Validator::new(|_: &Vec<usize>, _| Ok(()));
        for value in [AnswerValue::Choice(0), AnswerValue::NoSolution] {
            assert!(validator.validate(&value, &[]).is_err(), "{value:?}");
        }
    }

    #[test]
    fn an_optional_payload_accepts_no_solution_but_no_other_variant() {
        let validator = Validator::new(|_: &Option<Run>, _| Ok(()));
        assert!(validator.validate(&AnswerValue::NoSolution, &[]).is_ok());
        assert!(validator.validate(&AnswerValue::Choice(0), &[]).is_err());
    }
}
