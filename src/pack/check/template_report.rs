//! The errors and warnings that come from generating one template many times.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::guessability::GuessabilityStats;
use super::self_consistency::find_marking_inconsistency;
use crate::document::Text;
use crate::pack::{QuestionInstance, Template};
use crate::question::{AmbiguityReason, MistakeKind, QualityIssue};
use crate::source::{Diagnostic, format_bindings_message_suffix};

/// How many combinations of parameter values are tried for each requested seed.
const VARIANTS_PER_SEED: u64 = 5;
/// A template that gives fewer distinct questions than this gets a warning.
const MIN_DISTINCT_QUESTIONS: usize = 6;
/// The check stops if this many seeds give no question, because each failure is slow.
const MAX_INITIAL_FAILURES: u64 = 3;

pub struct TemplateCheckReport {
    pub template: Arc<Template>,
    pub errors: Vec<Diagnostic>,
    pub guessability: GuessabilityStats,
    /// A digest of each distinct question that the seeds gave.
    pub text_digests: FxHashSet<u64>,
    seed_count: u64,
    /// `None` if the template has no parameters.
    variant_coverage: Option<VariantCoverage>,
    quality_issues: Vec<QualityIssueTally>,
}

struct VariantCoverage {
    checked_count: usize,
    is_exhaustive: bool,
}

struct QualityIssueTally {
    issue: QualityIssue,
    /// The code and parameter values of the first question with the issue.
    first_example: String,
    occurrence_count: usize,
}

impl TemplateCheckReport {
    /// Calls `inspect` with the question for each seed.
    pub fn check_template(
        template: &Arc<Template>,
        requested_seed_count: u64,
        mut inspect: impl FnMut(&QuestionInstance),
    ) -> Self {
        let seed_count = if template.has_variants {
            requested_seed_count
        } else {
            1
        };
        let mut report = Self {
            template: template.clone(),
            errors: Vec::new(),
            guessability: GuessabilityStats::default(),
            text_digests: FxHashSet::default(),
            seed_count,
            variant_coverage: None,
            quality_issues: Vec::new(),
        };
        report.check_variants((seed_count * VARIANTS_PER_SEED) as usize);
        for seed in 0..seed_count {
            match template.try_instantiate_within_attempt_limit(seed) {
                Ok(instance) => {
                    inspect(&instance);
                    report.record_instance(&instance);
                }
                Err(diagnostics) => {
                    Diagnostic::append_with_new_spans(&mut report.errors, diagnostics);
                    // With no parameters, other seeds could only fail at the same span.
                    if template.parameter_space().is_none() {
                        break;
                    }
                }
            }
            if report.text_digests.is_empty() && seed + 1 == MAX_INITIAL_FAILURES {
                break;
            }
        }
        report
    }

    /// A variant that does not suit the kind is not an error, as a learner would get another.
    fn check_variants(&mut self, max_count: usize) {
        let Some(parameters) = self.template.parameter_space() else {
            return;
        };
        let sample = parameters
            .sample_combinations(max_count)
            .unwrap_or_default();
        for (values, seed) in sample.iter().zip(0..) {
            if let Err(diagnostics) = self.template.try_instantiate(seed, Some(values)) {
                Diagnostic::append_with_new_spans(&mut self.errors, diagnostics);
            }
        }
        self.variant_coverage = Some(VariantCoverage {
            checked_count: sample.len(),
            is_exhaustive: parameters.combination_count() <= max_count as u64,
        });
    }

    fn record_instance(&mut self, instance: &QuestionInstance) {
        self.guessability.record_question(&instance.question);
        let format_example = || {
            format!(
                "{}{}",
                instance.code,
                format_bindings_message_suffix(&instance.parameter_values)
            )
        };
        if self.text_digests.insert(instance.text_digest())
            && let Some(inconsistency) = find_marking_inconsistency(&instance.question)
        {
            let message = format!("in {}, {inconsistency}", format_example());
            let error = Diagnostic::new(self.template.span.clone(), message, "change its numbers");
            Diagnostic::append_with_new_spans(&mut self.errors, vec![error]);
        }
        for issue in &instance.quality_issues {
            let mut tallies = self.quality_issues.iter_mut();
            match tallies.find(|tally| is_same_issue(&tally.issue, issue)) {
                Some(tally) => tally.occurrence_count += 1,
                None => self.quality_issues.push(QualityIssueTally {
                    issue: issue.clone(),
                    first_example: format_example(),
                    occurrence_count: 1,
                }),
            }
        }
    }

    pub fn collect_warnings(&self) -> Vec<Diagnostic> {
        self.quality_issues
            .iter()
            .map(|tally| self.build_quality_warning(tally))
            .chain(self.find_guessability_warning())
            .chain(self.find_low_variety_warning())
            .collect_vec()
    }

    fn build_quality_warning(&self, tally: &QualityIssueTally) -> Diagnostic {
        let frequency = if self.seed_count > 1 {
            format!(
                " on {} of {} seeds, as",
                tally.occurrence_count, self.seed_count
            )
        } else {
            String::new()
        };
        let occurrences = format!("{frequency} in {}", tally.first_example);
        match &tally.issue {
            QualityIssue::LargeDenominator(number) => Diagnostic::new_warning(
                self.find_answer_span(None),
                format!(
                    "the answer {} is not a friendly number{occurrences}",
                    Text::from(number)
                ),
                format!(
                    "choose numbers that keep its denominator to {} or less",
                    self.template.level.max_denominator()
                ),
            ),
            QualityIssue::AmbiguousMistake(kind, reason) => {
                let reason = match reason {
                    AmbiguityReason::MatchesCorrectAnswer => "equals the right answer",
                    AmbiguityReason::MatchesOtherMistake => "equals another mistake",
                    AmbiguityReason::RejectedAsInvalid => {
                        "gives an answer that is sent back unmarked"
                    }
                };
                Diagnostic::new_warning(
                    self.find_answer_span(Some(kind)),
                    format!("the mistake “{}” {reason}{occurrences}", kind.id),
                    "change the numbers, or leave those values out with require; until then it is \
                     not named there",
                )
            }
        }
    }

    fn find_guessability_warning(&self) -> Option<Diagnostic> {
        let template = &self.template;
        // Shuffled options give several texts of one problem, which can have only one answer.
        let has_one_problem = self.text_digests.len() == 1
            || (template.is_written() && !template.has_multiple_problem_variants());
        if has_one_problem || !template.is_auto_marked() {
            return None;
        }
        let guess = self.guessability.describe_guessable_answer()?;
        let shuffle_advice = if template.kind_id == "choice" {
            ", or set shuffle = true"
        } else {
            ""
        };
        Some(Diagnostic::new_warning(
            self.find_answer_span(None),
            format!("{} is guessable: {guess}", template.id),
            format!("vary it so that the answer changes too{shuffle_advice}"),
        ))
    }

    fn find_low_variety_warning(&self) -> Option<Diagnostic> {
        let distinct_count = self.text_digests.len();
        let min_count = MIN_DISTINCT_QUESTIONS.min(self.seed_count as usize / 2);
        if !self.template.has_variants || !self.errors.is_empty() || distinct_count >= min_count {
            return None;
        }
        let questions = Text::format_count_with_noun(distinct_count, "question");
        Some(Diagnostic::new_warning(
            self.template.span.clone(),
            format!(
                "{} has little variety: it gives {questions}",
                self.template.id
            ),
            "give vary more parameters or more values",
        ))
    }

    /// Returns the span of a written question's answer or of its `mistake`, or else the template's.
    fn find_answer_span(&self, mistake: Option<&MistakeKind>) -> Range<usize> {
        let answer_span = self.template.generator.find_answer_span(mistake);
        answer_span.unwrap_or_else(|| self.template.span.clone())
    }

    /// Returns one line on what was tried, and with what result.
    pub fn format_summary(&self) -> String {
        let variants = self.variant_coverage.as_ref().map_or_default(|coverage| {
            let quantifier = if coverage.is_exhaustive {
                "all"
            } else {
                "a sample of"
            };
            format!(
                "{quantifier} {} and ",
                Text::format_count_with_noun(coverage.checked_count, "variant")
            )
        });
        let seeds = Text::format_count_with_noun(self.seed_count as usize, "seed");
        let result = if self.errors.is_empty() {
            Text::format_count_with_noun(self.text_digests.len(), "different question")
        } else {
            "it fails".into()
        };
        format!("{}: tried {variants}{seeds}; {result}", self.template.id)
    }
}

/// All large denominators count as one issue.
fn is_same_issue(first: &QualityIssue, second: &QualityIssue) -> bool {
    use QualityIssue::LargeDenominator;
    matches!((first, second), (LargeDenominator(_), LargeDenominator(_))) || first == second
}
