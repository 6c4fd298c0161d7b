//! Explains one wrong response, from its working, its value and the question's named mistakes.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{
    AnswerPrompt, KnownWrongAnswer, MethodCredit, MistakeKind, WrongAnswerAnalysis,
    WrongAnswerFeedback,
};
use crate::answer::{AnswerValue, ParsedResponse, Working};
use crate::calculation::Calculation;
use crate::diagnosis::{
    Candidate, ExecutionError, Finding, Interview, WorkingReview, describe_candidates,
    review_working, search_single_edits,
};
use crate::document::{Document, Text, text};
use crate::notation::has_short_decimal;

/// One line that has this many numbers, and is shorter than the right method, does not give a named
/// mistake's value by chance.
const REVEALING_LEAF_COUNTS: RangeInclusive<usize> = 4..=12;
const MAX_SHORT_LEAF_COUNT: usize = 3;
/// These are likely enough to be offered beside a named mistake that gives the same value.
const RIVAL_ERRORS: [ExecutionError; 4] = [
    ExecutionError::TermOmitted,
    ExecutionError::TermRepeated,
    ExecutionError::DecimalPoint,
    ExecutionError::IntermediateValue,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// The error is visible in what was typed.
    Shown,
    /// The error only gives the same answer.
    Fits,
}

/// A named mistake or an error of execution, as a cause of one wrong response.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    pub kind: MistakeKind,
    pub subject: Option<String>,
    pub evidence: Evidence,
}

impl Diagnosis {
    pub(super) fn from_mistake(kind: &MistakeKind, evidence: Evidence) -> Self {
        Self {
            kind: kind.clone(),
            subject: None,
            evidence,
        }
    }

    /// Returns `finding`, followed by each term that it could be in if that is not known.
    fn from_finding(finding: &Finding, evidence: Evidence) -> Vec<Self> {
        let possible_subjects = finding.possible_subjects.iter();
        let possibilities = possible_subjects.map(|name| (Some(name.clone()), Evidence::Fits));
        std::iter::once((finding.subject.clone(), evidence))
            .chain(possibilities)
            .map(|(subject, evidence)| Self {
                kind: finding.error.into(),
                subject,
                evidence,
            })
            .collect()
    }
}

impl From<ExecutionError> for MistakeKind {
    fn from(error: ExecutionError) -> Self {
        Self::new(error.into(), error.description())
    }
}

impl AnswerPrompt {
    pub(super) fn diagnose_wrong_response(&self, response: &ParsedResponse) -> WrongAnswerFeedback {
        // A value that two kinds of mistake share identifies neither.
        let known = self
            .known_wrong_answers
            .iter()
            .filter(|known| response.matches(&known.value))
            .unique_by(|known| &known.kind)
            .exactly_one()
            .ok();
        let (Some(working), Some(calculation)) = (response.working(), self.resolve_calculation())
        else {
            return self.diagnose_wrong_selection(&response.value, known);
        };
        let candidates = search_single_edits(&working.result(), &calculation);
        let is_other_quantity = candidates
            .first()
            .is_some_and(|first| first.finding.error == ExecutionError::OtherQuantity);
        match review_working(working, &calculation) {
            // Right working for another quantity can resemble working that has several errors.
            Some(review) if review.findings[0].is_certain || !is_other_quantity => {
                report_visible_errors(review, &candidates, known)
            }
            _ => report_possible_causes(working, &calculation, candidates, known),
        }
    }

    /// Explains a response that is not a number.
    fn diagnose_wrong_selection(
        &self,
        value: &AnswerValue,
        known: Option<&KnownWrongAnswer>,
    ) -> WrongAnswerFeedback {
        let difference = self.format.describe_difference(value, &self.expected);
        let reason = Text::from(known.map(|known| &known.feedback));
        let mut feedback = WrongAnswerFeedback::new(
            known.map(|known| known.kind.clone()),
            Text::join([reason, difference], " "),
        );
        if let (AnswerValue::RunSet(listed), AnswerValue::RunSet(expected)) =
            (value, &self.expected)
        {
            let omissions = expected.difference(listed).map(|run| Diagnosis {
                kind: ExecutionError::TermOmitted.into(),
                subject: self.format.format_run(run),
                evidence: Evidence::Shown,
            });
            if listed.is_subset(expected) {
                feedback.analysis.diagnoses.extend(omissions);
            }
        }
        feedback.analysis.method_credit =
            MethodCredit::for_selection(&self.format, value, &self.expected);
        feedback
    }
}

/// A named mistake is also reported if the working shows it, or if the working is too short to
/// show that the method is known. Otherwise its value is a coincidence.
fn report_visible_errors(
    review: WorkingReview,
    candidates: &[Candidate],
    known: Option<&KnownWrongAnswer>,
) -> WrongAnswerFeedback {
    let first = &review.findings[0];
    let is_coincidence = review.shows_method && first.error != ExecutionError::Sign;
    let known = if is_coincidence { None } else { known };
    let findings = review.findings.iter();
    let mut diagnoses = findings
        .flat_map(|finding| {
            Diagnosis::from_finding(
                finding,
                if finding.is_certain {
                    Evidence::Shown
                } else {
                    Evidence::Fits
                },
            )
        })
        .collect_vec();
    let mut explanation = first.explanation.clone();
    if !first.is_certain {
        explanation = explanation.with_prefix("This looks like the error. ");
    }
    if review.findings.len() > 1 {
        explanation = explanation.with_paragraph("There may be another error after it.");
    }
    if let Some(known) = known {
        if review.is_rearrangement && first.is_certain {
            diagnoses[0] = Diagnosis::from_mistake(&known.kind, Evidence::Shown);
        } else {
            diagnoses.push(Diagnosis::from_mistake(&known.kind, Evidence::Fits));
        }
        explanation = explanation.with_paragraph(offer_named_mistake(known));
    }
    let mut feedback = WrongAnswerFeedback::new(known.map(|known| known.kind.clone()), explanation);
    *feedback.analysis = WrongAnswerAnalysis {
        diagnoses,
        highlights: first.highlights.clone(),
        method_credit: MethodCredit::for_working(&review, candidates),
        ..WrongAnswerAnalysis::default()
    };
    feedback
}

/// Returns whether a number in `working` could be a poor rounding of a value in `calculation`.
fn has_rough_value(working: &Working, calculation: &Calculation) -> bool {
    let derivation = working.derivation();
    let mut decimals = derivation
        .iter_nodes()
        .filter_map(Calculation::typed_decimal);
    decimals.any(|decimal| {
        let mut results = calculation
            .iter_nodes()
            .filter(|node| !has_short_decimal(node.value()));
        results.any(|result| decimal.find_rounding_error(result.value()).is_some())
    })
}

fn offer_named_mistake(known: &KnownWrongAnswer) -> Text {
    text!("A likely cause: {}", &known.feedback)
}

fn report_possible_causes(
    working: &Working,
    calculation: &Calculation,
    candidates: Vec<Candidate>,
    known: Option<&KnownWrongAnswer>,
) -> WrongAnswerFeedback {
    let typed = working.result();
    let diagnoses = candidates
        .iter()
        .flat_map(|candidate| Diagnosis::from_finding(&candidate.finding, Evidence::Fits));
    if let Some(known) = known {
        let mut feedback = WrongAnswerFeedback::new(known.kind.clone(), offer_named_mistake(known));
        let leaf_count = working.derivation().leaf_count();
        if working.lines().len() == 1
            && REVEALING_LEAF_COUNTS.contains(&leaf_count)
            && leaf_count < calculation.leaf_count()
            && !has_rough_value(working, calculation)
        {
            feedback.analysis.diagnoses[0].evidence = Evidence::Shown;
        }
        feedback.analysis.diagnoses.extend(diagnoses);
        let is_hedged = feedback.analysis.diagnoses[0].evidence == Evidence::Fits;
        // In a short calculation, the slip is only the named mistake by another name.
        if let Some(rival) = candidates.first()
            && is_hedged
            && calculation.leaf_count() > MAX_SHORT_LEAF_COUNT
            && RIVAL_ERRORS.contains(&rival.finding.error)
        {
            feedback.explanation = feedback
                .explanation
                .with_paragraph(rival.describe_as_alternative());
        }
        return feedback;
    }
    let typed_text = if working.ends_with_number() {
        typed.format_expression()
    } else {
        Text::format_number_with_decimal(typed.value())
    };
    let explanation = match &candidates[..] {
        [] if calculation.is_leaf() => Document::new(),
        [] if !working.is_bare_value() => text!(
            "Your working gives {}, but it is too far from the usual method for one error in it to \
             be marked.",
            typed_text
        )
        .into(),
        [] => text!(
            "No single slip gives {}. Next time, type your working, and its first error will be \
             marked.",
            typed_text
        )
        .into(),
        _ => describe_candidates(&typed_text, &candidates),
    };
    let mut feedback = WrongAnswerFeedback::new(None, explanation);
    *feedback.analysis = WrongAnswerAnalysis {
        diagnoses: diagnoses.collect(),
        highlights: candidates
            .first()
            .map_or_default(|first| first.finding.highlights.clone()),
        interview: Interview::start(&typed, calculation, candidates),
        ..WrongAnswerAnalysis::default()
    };
    feedback
}
