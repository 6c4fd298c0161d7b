//! The question that a template gives for one seed.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{QuestionCode, Template};
use crate::answer::AnswerValue;
use crate::document::SymbolTracker;
use crate::exercise::GeneratedQuestion;
use crate::question::{Part, QualityIssue, Question};
use crate::render::render_plain_text;
use crate::scenario::Scenario;
use crate::source::ParameterValues;

pub struct QuestionInstance {
    pub code: QuestionCode,
    pub template: Arc<Template>,
    pub question: Question,
    /// The question meets every soft constraint of its kind, and has no quality issues.
    pub meets_all_constraints: bool,
    pub(super) quality_issues: Vec<QualityIssue>,
    pub(super) parameter_values: ParameterValues,
    cached_text: OnceLock<String>,
}

impl QuestionInstance {
    pub(super) fn new(
        code: QuestionCode,
        template: Arc<Template>,
        generated: GeneratedQuestion,
    ) -> Self {
        Self {
            code,
            template,
            question: generated.question,
            meets_all_constraints: generated.meets_soft_constraints,
            quality_issues: generated.quality_issues,
            parameter_values: generated.parameter_values,
            cached_text: OnceLock::new(),
        }
    }

    /// Returns the question's scenario, if it has an environment or a state-based agent.
    pub fn explorable_scenario(&self) -> Option<Arc<Scenario>> {
        let scenario = self.question.context.scenario.as_ref()?;
        let has_state_based_agent = scenario
            .agents
            .iter()
            .any(|agent| agent.as_state_based().is_some());
        (has_state_based_agent || !scenario.world.transitions.is_empty()).then(|| scenario.clone())
    }

    /// Returns a hash of the question's text. It is not stable between releases.
    pub fn text_digest(&self) -> u64 {
        FxBuildHasher.hash_one(self.to_plain_text())
    }

    /// Returns a hash for detecting repeats within one process. Two questions have the same hash if
    /// they differ only in the order of their options, rows or parts.
    pub fn order_independent_digest(&self) -> u64 {
        let answer_hashes = self
            .question
            .parts
            .iter()
            .map(hash_answer)
            .sorted_unstable()
            .collect_vec();
        FxBuildHasher.hash_one((hash_unordered_words(&self.to_plain_text()), answer_hashes))
    }

    /// Returns the question as line mode prints it.
    pub fn to_plain_text(&self) -> String {
        let render =
            || render_plain_text(&self.question.to_document(&mut SymbolTracker::default()));
        self.cached_text.get_or_init(render).clone()
    }
}

fn hash_answer(part: &Part) -> u64 {
    let answer = part.prompt.format.to_input_string(&part.prompt.expected);
    match part.prompt.expected {
        AnswerValue::Set(_) => hash_unordered_words(&answer),
        _ => FxBuildHasher.hash_one(answer),
    }
}

fn hash_unordered_words(text: &str) -> u64 {
    let words = text
        .split(|character: char| character.is_whitespace() || ",{}".contains(character))
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| !word.is_empty());
    FxBuildHasher.hash_one(words.sorted_unstable().collect_vec())
}
