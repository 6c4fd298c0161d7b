//! A sequence of questions that depends only on a seed, so everyone with the seed gets the same one.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{QuestionCode, QuestionInstance, Template};
use crate::id::TemplateId;
use crate::rng::SeededRng;
use crate::source::DiagnosticReport;

/// How many consecutive seeds are tried in search of an unseen question.
const MAX_SEED_ATTEMPTS: u64 = 60;

/// Returns an endless sequence of distinct pairs of a template and a seed. Every template comes
/// once before any comes again.
pub fn generate_template_seed_pairs(
    templates: Vec<Arc<Template>>,
    seed: u64,
) -> impl Iterator<Item = (Arc<Template>, u64)> {
    let mut rng = SeededRng::new("spread", seed);
    let mut used_pairs = FxHashSet::default();
    let rounds = (0..).map(move |round_index: usize| {
        // The bound grows so that an unused seed always exists.
        let seed_bound = QuestionCode::SEED_COUNT.max(2 * round_index);
        let mut round = Vec::new();
        for template_index in shuffle_interleaving_kinds(&templates, &mut rng) {
            let mut question_seed = rng.random_index(seed_bound);
            while !used_pairs.insert((template_index, question_seed)) {
                question_seed = rng.random_index(seed_bound);
            }
            round.push((templates[template_index].clone(), question_seed as u64));
        }
        round
    });
    rounds.take_while(|round| !round.is_empty()).flatten()
}

/// Returns the indexes of `templates` in a random order in which the kinds alternate, so that a
/// short prefix covers as many kinds as it can.
fn shuffle_interleaving_kinds(templates: &[Arc<Template>], rng: &mut SeededRng) -> Vec<usize> {
    let mut counts_by_kind = FxHashMap::<_, usize>::default();
    let mut ranked_indexes = Vec::new();
    for index in rng.shuffle_items(0..templates.len()) {
        let count = counts_by_kind.entry(&templates[index].kind_id).or_default();
        ranked_indexes.push((*count, index));
        *count += 1;
    }
    ranked_indexes.sort_by_key(|&(rank, _)| rank);
    ranked_indexes
        .into_iter()
        .map(|(_, index)| index)
        .collect_vec()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RepeatPolicy {
    /// A question may come again once its template has no unseen one.
    WhenExhausted,
    Never,
}

/// An iterator of questions. It skips invalid variants, and keeps their diagnostics.
pub struct QuestionSequence {
    template_seeds: Box<dyn Iterator<Item = (Arc<Template>, u64)>>,
    repeat_policy: RepeatPolicy,
    /// Questions with the same digest count as one.
    compute_digest: fn(&QuestionInstance) -> u64,
    seen_digests: FxHashSet<u64>,
    /// The templates that have no unseen question left.
    exhausted_template_ids: FxHashSet<TemplateId>,
    /// The templates that can still give a question, unseen or not.
    available_template_ids: FxHashSet<TemplateId>,
    pub diagnostic_reports: Vec<DiagnosticReport>,
}

impl QuestionSequence {
    /// Cycles through `templates` in order, for `count` questions.
    pub fn new_ordered(templates: Vec<Arc<Template>>, count: usize, seed: u64) -> Self {
        let mut rng = SeededRng::new("in order", seed);
        let template_seeds = templates
            .clone()
            .into_iter()
            .cycle()
            .map(move |template| (template, rng.random_index(QuestionCode::SEED_COUNT) as u64))
            .take(count);
        Self::new(
            &templates,
            Box::new(template_seeds),
            RepeatPolicy::WhenExhausted,
        )
    }

    /// Gives distinct questions, spread over `templates`, until there are no more.
    pub fn new_distinct(templates: Vec<Arc<Template>>, seed: u64) -> Self {
        let template_seeds = generate_template_seed_pairs(templates.clone(), seed);
        Self::new(&templates, Box::new(template_seeds), RepeatPolicy::Never)
    }

    /// Counts each order of a question's options as a different question. That suits a question bank
    /// from which each student gets only one.
    pub fn with_option_orders_as_distinct(self) -> Self {
        Self {
            compute_digest: QuestionInstance::text_digest,
            ..self
        }
    }

    fn new(
        templates: &[Arc<Template>],
        template_seeds: Box<dyn Iterator<Item = (Arc<Template>, u64)>>,
        repeat_policy: RepeatPolicy,
    ) -> Self {
        Self {
            template_seeds,
            repeat_policy,
            compute_digest: QuestionInstance::order_independent_digest,
            seen_digests: FxHashSet::default(),
            exhausted_template_ids: FxHashSet::default(),
            available_template_ids: templates
                .iter()
                .map(|template| template.id.clone())
                .collect(),
            diagnostic_reports: Vec::new(),
        }
    }

    fn find_unseen_instance(
        &mut self,
        template: &Arc<Template>,
        first_seed: u64,
    ) -> Option<QuestionInstance> {
        let mut first_repeat = None;
        for seed in first_seed..first_seed + MAX_SEED_ATTEMPTS {
            match template.instantiate(seed) {
                Ok(instance) => {
                    let is_unseen = self.seen_digests.insert((self.compute_digest)(&instance));
                    if is_unseen || self.exhausted_template_ids.contains(&template.id) {
                        return Some(instance);
                    }
                    first_repeat.get_or_insert(instance);
                }
                Err(report) if self.diagnostic_reports.contains(&report) => {}
                Err(report) => self.diagnostic_reports.push(report),
            }
        }
        self.exhausted_template_ids.insert(template.id.clone());
        match self.repeat_policy {
            RepeatPolicy::WhenExhausted => first_repeat,
            RepeatPolicy::Never => None,
        }
    }
}

impl Iterator for QuestionSequence {
    type Item = QuestionInstance;

    fn next(&mut self) -> Option<QuestionInstance> {
        while !self.available_template_ids.is_empty() {
            let (template, seed) = self.template_seeds.next()?;
            if !self.available_template_ids.contains(&template.id) {
                continue;
            }
            if let Some(instance) = self.find_unseen_instance(&template, seed) {
                return Some(instance);
            }
            self.available_template_ids.remove(&template.id);
        }
        None
    }
}
