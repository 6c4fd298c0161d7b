//! The learner's answers to earlier sections, so that a later part can be marked on those values.

use num_traits::Zero;

use crate::answer::AnswerValue;
use crate::model::{AllActionsPolicy, FinishedRun, Number, Run, World, expected_utility};
use crate::solver::enumerate_runs;

/// A quantity that one section asks for and a later one can use. An agent is given by its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FollowThroughKey {
    Runs(String),
    Probability(Run),
    Utility(Run),
    ExpectedUtility(String),
}

/// The answer that a part would have if the learner's earlier answers were correct.
pub struct FollowThroughAnswer {
    pub value: AnswerValue,
    /// The earlier answers remove most of the work from this part, so `value` earns no marks.
    pub is_trivial: bool,
}

impl FollowThroughAnswer {
    pub fn new(value: impl Into<AnswerValue>) -> Self {
        Self {
            value: value.into(),
            is_trivial: false,
        }
    }

    pub fn with_trivial(self, is_trivial: bool) -> Self {
        Self { is_trivial, ..self }
    }
}

/// Each `resolve_` method returns the learner's value for a quantity, correct or not, or the true
/// value if the learner gave none.
pub struct EarlierAnswers<'a> {
    pub world: &'a World,
    pub(super) entries: Vec<(&'a FollowThroughKey, &'a AnswerValue)>,
}

impl EarlierAnswers<'_> {
    /// Returns `None` if the learner listed no runs, or one that no agent can finish with.
    pub fn resolve_learner_or_correct_runs(
        &self,
        agent_name: &str,
        correct_runs: &[FinishedRun],
    ) -> Option<Vec<FinishedRun>> {
        let key = FollowThroughKey::Runs(agent_name.into());
        let Some(AnswerValue::RunSet(listed_runs)) = self.find_value(&key) else {
            return Some(correct_runs.to_vec());
        };
        if listed_runs.is_empty() {
            return None;
        }
        let all_runs = enumerate_runs(self.world, &AllActionsPolicy).unwrap_or_default();
        let find_finished_run = |run: &Run| {
            let mut candidates = correct_runs.iter().chain(&all_runs);
            candidates.find(|finished| finished.run == *run).cloned()
        };
        listed_runs.iter().map(find_finished_run).collect()
    }

    pub fn resolve_learner_or_correct_probability(&self, finished: &FinishedRun) -> Option<Number> {
        self.find_number(&FollowThroughKey::Probability(finished.run.clone()))
            .or_else(|| finished.probability())
    }

    pub fn resolve_learner_or_correct_utility(&self, finished: &FinishedRun) -> Option<Number> {
        self.find_number(&FollowThroughKey::Utility(finished.run.clone()))
            .or_else(|| finished.utility(self.world))
    }

    /// If the learner gave no expected utility, computes it from their other answers.
    pub fn resolve_learner_expected_utility(
        &self,
        agent_name: &str,
        correct_runs: &[FinishedRun],
    ) -> Option<Number> {
        self.find_submitted_expected_utility(agent_name)
            .or_else(|| {
                let terms = self.compute_weighted_utilities(agent_name, correct_runs)?;
                Some(terms.iter().sum())
            })
    }

    /// Returns whether the learner listed too few runs for a calculation over them to earn marks.
    pub fn has_too_few_runs_for_marks(
        &self,
        agent_name: &str,
        correct_runs: &[FinishedRun],
    ) -> bool {
        self.resolve_learner_or_correct_runs(agent_name, correct_runs)
            .is_none_or(|runs| has_too_few_terms_for_marks(runs.len(), correct_runs.len()))
    }

    /// Returns whether the learner's expected utility is a wrong 0, or a sum that has lost most of
    /// its non-zero terms.
    pub fn has_trivial_expected_utility(
        &self,
        agent_name: &str,
        correct_runs: &[FinishedRun],
    ) -> bool {
        if let Some(given) = self.find_submitted_expected_utility(agent_name) {
            return given.is_zero() && expected_utility(self.world, correct_runs) != Some(given);
        }
        let correct_answers = EarlierAnswers {
            world: self.world,
            entries: Vec::new(),
        };
        has_too_few_terms_for_marks(
            self.count_non_zero_expected_utility_terms(agent_name, correct_runs),
            correct_answers.count_non_zero_expected_utility_terms(agent_name, correct_runs),
        )
    }

    fn count_non_zero_expected_utility_terms(
        &self,
        agent_name: &str,
        correct_runs: &[FinishedRun],
    ) -> usize {
        let terms = self.compute_weighted_utilities(agent_name, correct_runs);
        terms
            .iter()
            .flatten()
            .filter(|term| !term.is_zero())
            .count()
    }

    fn compute_weighted_utilities(
        &self,
        agent_name: &str,
        correct_runs: &[FinishedRun],
    ) -> Option<Vec<Number>> {
        self.resolve_learner_or_correct_runs(agent_name, correct_runs)?
            .iter()
            .map(|run| {
                Some(
                    self.resolve_learner_or_correct_probability(run)?
                        * self.resolve_learner_or_correct_utility(run)?,
                )
            })
            .collect()
    }

    fn find_submitted_expected_utility(&self, agent_name: &str) -> Option<Number> {
        self.find_number(&FollowThroughKey::ExpectedUtility(agent_name.into()))
    }

    fn find_number(&self, key: &FollowThroughKey) -> Option<Number> {
        self.find_value(key)?.as_number().cloned()
    }

    fn find_value(&self, key: &FollowThroughKey) -> Option<&AnswerValue> {
        let (_, value) = self
            .entries
            .iter()
            .rfind(|(entry_key, _)| *entry_key == key)?;
        Some(value)
    }
}

/// Returns whether `term_count` is under half of `correct_count`, or leaves a single term where
/// there were several.
fn has_too_few_terms_for_marks(term_count: usize, correct_count: usize) -> bool {
    term_count < correct_count.min(2) || 2 * term_count < correct_count
}
