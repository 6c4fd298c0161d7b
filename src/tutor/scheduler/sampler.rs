//! Instantiates questions that have not been asked yet, and collects the diagnostics of failures.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::id::TemplateId;
use crate::pack::{QuestionCode, QuestionInstance, QuestionSequence, Template};
use crate::question::MistakeKind;
use crate::rng::SeededRng;
use crate::source::DiagnosticReport;

/// The number of seeds to try for a new question, and for one that must also detect a mistake.
const MAX_SEED_ATTEMPTS: usize = 12;
const MAX_SEED_ATTEMPTS_FOR_MISTAKE: usize = 100;

pub(crate) struct QuestionSampler {
    pub rng: SeededRng,
    /// Each distinct report so far. The first `taken_report_count` have been returned to the
    /// caller.
    diagnostic_reports: Vec<DiagnosticReport>,
    taken_report_count: usize,
    /// The problem digests of the questions asked so far, the latest last.
    asked_digests: IndexSet<u64>,
    earlier_codes: Vec<QuestionCode>,
    template_use_counts: FxHashMap<TemplateId, usize>,
}

pub(crate) struct SampledQuestion {
    pub instance: QuestionInstance,
    /// False if the instance counts as a repeat of an earlier question.
    pub is_new: bool,
}

impl QuestionSampler {
    pub fn new(rng: SeededRng) -> Self {
        Self {
            rng,
            diagnostic_reports: Vec::new(),
            taken_report_count: 0,
            asked_digests: IndexSet::new(),
            earlier_codes: Vec::new(),
            template_use_counts: FxHashMap::default(),
        }
    }

    /// Avoids the questions with `codes`, which were asked in earlier activities, the oldest first.
    pub fn avoid_earlier_question_codes(&mut self, codes: impl IntoIterator<Item = QuestionCode>) {
        self.earlier_codes.extend(codes);
    }

    /// Moves the `earlier_codes` of `template` into `asked_digests`. Each code has to be
    /// instantiated, so this is deferred until `template` is sampled.
    fn record_earlier_codes_as_asked(&mut self, template: &Arc<Template>) {
        let codes = self
            .earlier_codes
            .extract_if(.., |code| code.template_id == template.id)
            .collect_vec();
        for code in codes.iter().rev() {
            let Ok(instance) = template.instantiate(code.seed) else {
                continue;
            };
            let digest = instance.order_independent_digest();
            if !self.asked_digests.contains(&digest) {
                self.asked_digests.shift_insert(0, digest);
            }
        }
    }

    pub fn record_asked_question(&mut self, instance: &QuestionInstance) {
        let (index, _) = self
            .asked_digests
            .insert_full(instance.order_independent_digest());
        self.asked_digests
            .swap_indices(index, self.asked_digests.len() - 1);
        *self
            .template_use_counts
            .entry(instance.template.id.clone())
            .or_default() += 1;
    }

    pub fn template_use_count(&self, template: &Template) -> usize {
        self.template_use_counts
            .get(&template.id)
            .copied()
            .unwrap_or(0)
    }

    /// Breaks ties at random.
    pub fn choose_least_used_template<'t>(
        &mut self,
        templates: impl Iterator<Item = &'t Arc<Template>>,
    ) -> Option<Arc<Template>> {
        let least_used = templates.min_set_by_key(|template| self.template_use_count(template));
        self.rng.choose(least_used).cloned()
    }

    /// Returns `None` if `template` fails to instantiate with every seed that is tried.
    pub fn sample_question(&mut self, template: &Arc<Template>) -> Option<SampledQuestion> {
        self.sample_matching_question(template, MAX_SEED_ATTEMPTS, |_| true)
    }

    /// Returns a question that can detect `mistake`, if one is found.
    pub fn sample_question_for_mistake(
        &mut self,
        template: &Arc<Template>,
        mistake: &MistakeKind,
    ) -> Option<SampledQuestion> {
        let max_attempts = if template.has_multiple_problem_variants() {
            MAX_SEED_ATTEMPTS_FOR_MISTAKE
        } else {
            1
        };
        self.sample_matching_question(template, max_attempts, |instance| {
            instance.question.can_detect_mistake_kind(mistake)
        })
    }

    /// Returns the first instance that satisfies `predicate` and has not been asked, or else a
    /// repeat.
    fn sample_matching_question(
        &mut self,
        template: &Arc<Template>,
        max_attempts: usize,
        predicate: impl Fn(&QuestionInstance) -> bool,
    ) -> Option<SampledQuestion> {
        self.record_earlier_codes_as_asked(template);
        let mut fallback: Option<SampledQuestion> = None;
        for _ in 0..max_attempts {
            let seed = self.rng.random_index(QuestionCode::SEED_COUNT) as u64;
            let instance = match template.instantiate(seed) {
                Ok(instance) if predicate(&instance) => instance,
                Ok(_) => continue,
                Err(report) => {
                    self.record_diagnostics([report]);
                    continue;
                }
            };
            let Some(index) = self
                .asked_digests
                .get_index_of(&instance.order_independent_digest())
            else {
                return Some(SampledQuestion {
                    instance,
                    is_new: true,
                });
            };
            if fallback.as_ref().is_none_or(|repeat| !repeat.is_new) {
                // Once a template's problems are exhausted, any but the latest counts as new.
                let is_new = template.has_multiple_problem_variants()
                    && index + 1 < self.asked_digests.len();
                fallback = Some(SampledQuestion { instance, is_new });
            }
        }
        fallback
    }

    pub fn take_next_in_sequence(
        &mut self,
        sequence: &mut QuestionSequence,
    ) -> Option<QuestionInstance> {
        let instance = sequence.next();
        self.record_diagnostics(std::mem::take(&mut sequence.diagnostic_reports));
        instance
    }

    fn record_diagnostics(&mut self, reports: impl IntoIterator<Item = DiagnosticReport>) {
        for report in reports {
            if !self.diagnostic_reports.contains(&report) {
                self.diagnostic_reports.push(report);
            }
        }
    }

    /// Returns the reports that no earlier call has returned.
    pub fn take_diagnostics(&mut self) -> Vec<DiagnosticReport> {
        let new_reports = self.diagnostic_reports[self.taken_report_count..].to_vec();
        self.taken_report_count = self.diagnostic_reports.len();
        new_reports
    }
}
