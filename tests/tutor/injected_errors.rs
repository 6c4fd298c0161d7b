//! Measures diagnosis on every numeric part of the built-in templates, with injected errors.
//!
//! `INJECTED_SEED_COUNT` sets the number of questions from each template. With `--nocapture`, the
//! test prints its rates and each failure.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use agent_tutor::calculation::Calculation;
use agent_tutor::diagnosis::{Interview, InterviewConclusion, InterviewProgress};
use agent_tutor::model::{Number, integer};
use agent_tutor::notation::{compute_power_of_ten, format_rounded_decimal};
use agent_tutor::pack::{Pack, QuestionInstance};
use agent_tutor::question::{Diagnosis, Evidence, Verdict, WrongAnswerFeedback};
use agent_tutor::render::render_plain_text;
use agent_tutor::rng::SeededRng;
use itertools::Itertools;
use num_traits::{Signed, ToPrimitive};

use crate::support::error_injection::{
    INJECTED_ERRORS, InjectedError, format_value, inject_error, write_working,
};

const DEFAULT_SEED_COUNT: u64 = 12;
/// Each of these says that one number is wrong. They differ only in how it relates to the right one.
const WRONG_NUMBER_ERRORS: [&str; 5] = [
    "wrong-operand",
    "sign",
    "decimal-point",
    "other-quantity",
    "rounding",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Measure {
    PartHasCalculation,
    RightWorkingIsAccepted,
    WrongAnswerIsRejected,
    ErrorIsLocated,
    ErrorIsStated,
    StatedCauseIsTrue,
    TrueCauseIsOffered,
    RandomNumberHasNoCause,
    BareNumberEarnsNothing,
    InterviewReachesError,
}

#[derive(Default)]
struct Tally {
    case_count: usize,
    failures: Vec<String>,
}

#[derive(Default)]
struct Survey(BTreeMap<Measure, Tally>);

impl Survey {
    fn record(&mut self, measure: Measure, is_success: bool, describe: impl FnOnce() -> String) {
        let tally = self.0.entry(measure).or_default();
        tally.case_count += 1;
        if !is_success {
            tally.failures.push(describe());
        }
    }
}

struct NumericPart<'a> {
    instance: &'a QuestionInstance,
    index: usize,
    calculation: &'a Calculation,
}

impl NumericPart<'_> {
    /// Marks `text` as an exam does, with the other parts right. Returns `None` if it is unreadable.
    fn mark(&self, text: &str) -> Option<Verdict> {
        let question = &self.instance.question;
        let mut texts = question.format_expected_answers();
        texts[self.index] = text.into();
        question.parts[self.index].parse_response(text).ok()?;
        let mut marking = question.mark_exam_answers(&texts).unwrap();
        Some(marking.verdicts.swap_remove(self.index))
    }

    fn describe_case(&self, text: &str, detail: impl std::fmt::Debug) -> String {
        format!(
            "{} part {} {text:?} {detail:?}",
            self.instance.code, self.index
        )
    }

    fn survey_right_working(&self, rng: &mut SeededRng, survey: &mut Survey) {
        let text = write_working(self.calculation, self.calculation, rng);
        let response = self.instance.question.parts[self.index].parse_response(&text);
        let is_accepted = response.is_ok_and(|response| response.check_equalities().is_ok())
            && self.mark(&text).is_some_and(|verdict| verdict.is_correct());
        survey.record(Measure::RightWorkingIsAccepted, is_accepted, || {
            self.describe_case(&text, ())
        });
    }

    fn survey_typed_error(
        &self,
        injected: &InjectedError,
        rng: &mut SeededRng,
        survey: &mut Survey,
    ) {
        let rest = write_working(&injected.calculation, self.calculation, rng);
        let text = injected.false_line.iter().chain([&rest]).join(
            "
",
        );
        let Some(feedback) = self.mark_wrong_answer(&text, injected.calculation.value(), survey)
        else {
            return;
        };
        // Working that stops early, or is down to one number, has no error to see.
        let is_one_number = injected.calculation.leaf_count() == 1 && injected.false_line.is_none();
        if injected.error == "intermediate-value" || is_one_number {
            return;
        }
        let describe = || {
            let explanation = render_plain_text(&feedback.explanation);
            self.describe_case(&text, (injected.error, &injected.item_names, explanation))
        };
        let stated = feedback
            .analysis
            .diagnoses
            .first()
            .filter(|first| first.evidence == Evidence::Shown);
        let is_true = |diagnosis| is_true_location(diagnosis, injected);
        survey.record(
            Measure::ErrorIsLocated,
            feedback.analysis.diagnoses.first().is_some_and(is_true),
            describe,
        );
        survey.record(Measure::ErrorIsStated, stated.is_some(), describe);
        survey.record(
            Measure::StatedCauseIsTrue,
            stated
                .is_none_or(|diagnosis| is_true(diagnosis) || is_half_of_swap(diagnosis, injected)),
            describe,
        );
    }

    fn survey_bare_error(&self, injected: &InjectedError, survey: &mut Survey) {
        let value = injected.calculation.value();
        let text = format_value(value);
        let Some(feedback) = self.mark_wrong_answer(&text, value, survey) else {
            return;
        };
        let offered = feedback.analysis.diagnoses.iter().take(3).collect_vec();
        let describe = || {
            let causes = offered
                .iter()
                .map(|cause| (cause.kind.id.to_string(), &cause.subject));
            self.describe_case(
                &text,
                (injected.error, &injected.item_names, causes.collect_vec()),
            )
        };
        let is_offered = offered.iter().any(|cause| {
            cause.kind.id.as_str() == injected.error
                && has_true_subject(cause.subject.as_ref(), injected)
        });
        // A slip in the arithmetic can give any value, so only an interview can find it.
        if injected.false_line.is_none() {
            survey.record(Measure::TrueCauseIsOffered, is_offered, describe);
        }
        let is_hedged = offered.iter().all(|cause| cause.evidence == Evidence::Fits);
        survey.record(Measure::StatedCauseIsTrue, is_hedged, describe);
        survey.record(
            Measure::BareNumberEarnsNothing,
            feedback.analysis.method_credit.is_none(),
            describe,
        );
        if let Some(interview) = feedback.analysis.interview.as_ref() {
            let conclusion = answer_interview(interview, injected);
            survey.record(
                Measure::InterviewReachesError,
                conclusion.is_some_and(|conclusion| is_true_conclusion(&conclusion, injected)),
                describe,
            );
        }
    }

    /// Returns `None` if `text` is sent back, or is right as a rounding of the answer.
    fn mark_wrong_answer(
        &self,
        text: &str,
        value: &Number,
        survey: &mut Survey,
    ) -> Option<WrongAnswerFeedback> {
        let verdict = self.mark(text)?;
        let part = &self.instance.question.parts[self.index];
        let response = part.parse_response(&format_value(value)).ok()?;
        if part
            .correct_values()
            .any(|correct| response.matches(correct))
        {
            return None;
        }
        survey.record(
            Measure::WrongAnswerIsRejected,
            !verdict.is_correct(),
            || self.describe_case(text, ()),
        );
        match verdict {
            Verdict::Incorrect(feedback) => Some(feedback),
            _ => None,
        }
    }

    /// The number is uniform from 0 to twice the answer, or to 10 for a small integer, and has as
    /// many decimal places as the answer, up to 2.
    fn survey_random_number(&self, rng: &mut SeededRng, survey: &mut Survey) {
        let expected = self.calculation.value();
        let decimal_places =
            (0..2).find(|&count| (expected * compute_power_of_ten(count)).is_integer());
        let scale = compute_power_of_ten(decimal_places.unwrap_or(2));
        let Some(limit) = (expected.abs() * &scale * integer(2)).to_integer().to_u32() else {
            return;
        };
        let sign = if expected.is_negative() { -1 } else { 1 };
        let value = integer(rng.random_index(limit.max(10) as usize + 1)) * integer(sign) / scale;
        let text = format_rounded_decimal(&value, 2);
        if let Some(feedback) = self.mark_wrong_answer(&text, &value, survey) {
            let first_cause = feedback
                .analysis
                .diagnoses
                .first()
                .map(|cause| cause.kind.id.to_string());
            survey.record(
                Measure::RandomNumberHasNoCause,
                first_cause.is_none(),
                || self.describe_case(&text, &first_cause),
            );
        }
    }
}

/// A subject that is a label, and not an item, is not checked.
fn has_true_subject(subject: Option<&String>, injected: &InjectedError) -> bool {
    injected.item_names.is_empty()
        || subject.is_none_or(|name| !injected.other_item_names.contains(name))
}

/// Exchanging a base and its exponent is also a named mistake.
fn is_true_location(diagnosis: &Diagnosis, injected: &InjectedError) -> bool {
    let error = diagnosis.kind.id.as_str();
    let is_wrong_number = WRONG_NUMBER_ERRORS.contains(&error)
        && (WRONG_NUMBER_ERRORS.contains(&injected.error)
            || injected.looks_like_wrong_number
            || injected.false_line.is_some());
    let is_named_swap = injected.error == "operands-swapped" && error.starts_with("swap");
    (error == injected.error || is_wrong_number || is_named_swap)
        && has_true_subject(diagnosis.subject.as_ref(), injected)
}

/// Where one of two swapped numbers does not affect the result, only the other is reported. That
/// is true, though it does not locate the whole error.
fn is_half_of_swap(diagnosis: &Diagnosis, injected: &InjectedError) -> bool {
    injected.error == "operands-swapped"
        && WRONG_NUMBER_ERRORS.contains(&diagnosis.kind.id.as_str())
        && has_true_subject(diagnosis.subject.as_ref(), injected)
}

/// Returns whether `conclusion` names no term but the one that has the error.
fn is_true_conclusion(conclusion: &InterviewConclusion, injected: &InjectedError) -> bool {
    match conclusion {
        InterviewConclusion::Confirmed(finding) => {
            has_true_subject(finding.subject.as_ref(), injected)
        }
        InterviewConclusion::Located(..) => true,
    }
}

/// Replies as the learner who made `injected` would. Returns `None` if a fourth question is asked.
fn answer_interview(
    interview: &Interview,
    injected: &InjectedError,
) -> Option<InterviewConclusion> {
    let mut interview = interview.clone();
    for _ in 0..3 {
        let values = interview.list_requested_nodes().iter().map(|requested| {
            let mut nodes = injected.calculation.iter_nodes();
            let own = nodes.find(|node| node.describe() == requested.describe());
            own.map_or("none".into(), |node| format_value(node.value()))
        });
        let send = |reply: &str| interview.apply_reply(interview.parse_reply(reply).unwrap());
        let reply = values.collect_vec().join(", ");
        let progress = if reply.is_empty() {
            match send("yes") {
                InterviewProgress::Ends(offer) if !is_true_conclusion(&offer, injected) => {
                    send("no")
                }
                progress => progress,
            }
        } else {
            send(&reply)
        };
        match progress {
            InterviewProgress::Continues(_, next) => interview = *next,
            InterviewProgress::Ends(conclusion) => return Some(conclusion),
        }
    }
    None
}

static SURVEY: LazyLock<Survey> = LazyLock::new(|| {
    let seed_count = std::env::var("INJECTED_SEED_COUNT")
        .map_or(DEFAULT_SEED_COUNT, |count| count.parse().unwrap());
    let mut survey = Survey::default();
    let mut rng = SeededRng::new("injected errors", 1);
    for (template, seed) in Pack::built_in()
        .templates
        .iter()
        .cartesian_product(0..seed_count)
    {
        let instance = template.instantiate(seed).unwrap();
        for (index, part) in instance.question.parts.iter().enumerate() {
            if part.prompt.expected.as_number().is_some() {
                let has_calculation = part.prompt.calculation().is_some();
                survey.record(Measure::PartHasCalculation, has_calculation, || {
                    instance.code.to_string()
                });
            }
            let Some(calculation) = part.prompt.calculation() else {
                continue;
            };
            let part = NumericPart {
                instance: &instance,
                index,
                calculation,
            };
            part.survey_right_working(&mut rng, &mut survey);
            part.survey_random_number(&mut rng, &mut survey);
            for error in INJECTED_ERRORS {
                if let Some(injected) = inject_error(calculation, error, &mut rng) {
                    part.survey_typed_error(&injected, &mut rng, &mut survey);
                    part.survey_bare_error(&injected, &mut survey);
                }
            }
        }
    }
    survey
});

fn assert_success_rate(measure: Measure, min_percent: usize) {
    let Tally {
        case_count,
        failures,
    } = &SURVEY.0[&measure];
    let success_count = case_count - failures.len();
    for failure in failures {
        println!("{measure:?} fails: {failure}");
    }
    println!("{measure:?}: {success_count} of {case_count}");
    assert!(*case_count > 500, "{case_count} cases");
    assert!(
        100 * success_count >= min_percent * case_count,
        "{measure:?}: {success_count} of {case_count}"
    );
}

#[test]
fn every_numeric_part_has_a_calculation() {
    assert_success_rate(Measure::PartHasCalculation, 100);
}

#[test]
fn right_working_is_always_accepted() {
    assert_success_rate(Measure::RightWorkingIsAccepted, 100);
}

#[test]
fn a_wrong_answer_is_never_accepted() {
    assert_success_rate(Measure::WrongAnswerIsRejected, 100);
}

#[test]
fn the_error_in_typed_working_is_located() {
    assert_success_rate(Measure::ErrorIsLocated, 95);
}

#[test]
fn most_errors_in_typed_working_are_stated_as_fact() {
    assert_success_rate(Measure::ErrorIsStated, 80);
}

#[test]
fn a_cause_that_is_stated_as_fact_is_true() {
    assert_success_rate(Measure::StatedCauseIsTrue, 100);
}

#[test]
fn the_true_cause_of_a_bare_value_is_among_three() {
    assert_success_rate(Measure::TrueCauseIsOffered, 85);
}

#[test]
fn a_random_number_is_seldom_offered_a_cause() {
    assert_success_rate(Measure::RandomNumberHasNoCause, 70);
}

#[test]
fn a_bare_wrong_number_earns_no_marks() {
    assert_success_rate(Measure::BareNumberEarnsNothing, 100);
}

#[test]
fn an_interview_reaches_the_error_within_three_questions() {
    assert_success_rate(Measure::InterviewReachesError, 95);
}
