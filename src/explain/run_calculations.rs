//! Builds the calculations of P(r), u(r) and EU(Ag), from the values that a world states.
//!
//! Each method panics if a run lacks the value that it computes. Kinds check that beforehand.

use super::{HighlightTarget, ScenarioFormatter, WorldPresentation};
use crate::calculation::{Calculation, GivenKind};
use crate::document::{Text, text};
use crate::model::{Action, FinishedRun, Number, Run, Scoring};
use crate::notation::MathFunction;

/// The number of an action's results whose probabilities are confusable with each other's.
const MAX_CONFUSABLE_RESULT_COUNT: usize = 8;
/// Longer runs get no nested form of their expected utility, which nobody would type.
const MAX_NESTED_DEPTH: usize = 8;

impl ScenarioFormatter<'_> {
    /// Returns P(r) as a product of its steps, or as a given if `presentation` lists whole runs.
    pub fn build_probability_calculation(
        self,
        finished: &FinishedRun,
        presentation: WorldPresentation,
    ) -> Calculation {
        let run = &finished.run;
        let label = text!("P({})", self.format_run(run));
        if self.shows_whole_run_probabilities(presentation)
            || !finished.has_transition_probabilities()
        {
            let probability = finished.probability().expect("the run has a probability");
            return Calculation::given(GivenKind::Probability, probability, label)
                .with_highlights(self.run_highlights(run));
        }
        let steps = std::iter::zip(run.prefixes(), &finished.visits);
        let factors = steps.filter_map(|(prefix, visit)| {
            let probability = visit.probability.as_ref()?;
            let is_certain_start = prefix.transitions.is_empty() && probability.is_certain();
            (!is_certain_start).then(|| self.build_step_probability(&prefix, probability.value()))
        });
        Calculation::product(factors).with_label(label)
    }

    /// Returns whether [`Self::describe_agent_and_environment`] gives P(r) for each whole run.
    fn shows_whole_run_probabilities(self, presentation: WorldPresentation) -> bool {
        match presentation {
            WorldPresentation::Runs => true,
            WorldPresentation::Tree => !self.world.run_probabilities.is_empty(),
            WorldPresentation::Table | WorldPresentation::Lists => false,
        }
    }

    /// Returns the `probability` of the last step of `run`, which is confusable with that of each
    /// other result of the same action.
    pub fn build_step_probability(self, run: &Run, probability: &Number) -> Calculation {
        let state = self.format_name(run.last_state());
        let node_highlight = HighlightTarget::RunTreeNode(run).to_highlight_id();
        let Some(&(action, _)) = run.transitions.last() else {
            let label = text!("the probability of starting in {}", state);
            return Calculation::given(GivenKind::Probability, probability, label)
                .with_highlights([node_highlight]);
        };
        let history = run.prefix(run.transitions.len() - 1);
        let format_label = |state| {
            let cause = self.format_run_and_action(&history, action);
            text!("the probability of {} after {}", state, cause)
        };
        // The node of `history` shows the probability of the previous step.
        let history_highlight = HighlightTarget::RunTreeNode(&history).to_highlight_id();
        let mut action_highlights = self.action_highlights(None, &history, action);
        action_highlights.retain(|&highlight| highlight != history_highlight);
        let mut given =
            Calculation::given(GivenKind::Probability, probability, format_label(state))
                .with_highlights(action_highlights)
                .with_highlights([node_highlight]);
        let successors = self.world.tau(&history, action).map(|(_, states)| states);
        let results = successors.iter().flat_map(|states| states.iter());
        for (other_state, other_probability) in results.take(MAX_CONFUSABLE_RESULT_COUNT) {
            if let Some(other_probability) = other_probability {
                let label = format_label(self.format_name(other_state));
                given = given.with_confusable(other_probability.value().clone(), label);
            }
        }
        given
    }

    /// Returns u(r) from the scores and costs, or as a given if `presentation` lists whole runs.
    pub fn build_utility_calculation(
        self,
        finished: &FinishedRun,
        presentation: WorldPresentation,
    ) -> Calculation {
        let run = &finished.run;
        let label = text!("u({})", self.format_run(run));
        let highlights = self
            .score_highlights(run)
            .into_iter()
            .chain([HighlightTarget::RunTreeNode(run).to_highlight_id()]);
        if presentation == WorldPresentation::Runs || self.is_utility_last_state_score() {
            let utility = finished.utility(self.world).expect("the run has a utility");
            return Calculation::given(GivenKind::Score, utility, label)
                .with_highlights(highlights);
        }
        let score = self.build_score_calculation(finished);
        let costs = Vec::from_iter(self.list_action_costs(finished));
        let mut utility = costs
            .iter()
            .fold(score.clone(), |rest, cost| rest - cost.clone());
        if costs.len() > 1 {
            let total_cost = Calculation::sum(costs).with_label("the total of the costs");
            utility = utility.with_alternative_route(Calculation::sum([score, -total_cost]));
        }
        utility.with_label(label).with_highlights(highlights)
    }

    /// Returns the cost of each action of `finished` that has one.
    pub fn list_action_costs(self, finished: &FinishedRun) -> Vec<Calculation> {
        let steps = std::iter::zip(
            finished.run.iter_prefix_action_pairs(),
            &finished.visits[1..],
        );
        let costs = steps.filter_map(|((history, action), visit)| {
            Some(self.build_action_cost(&history, action, visit.cost.as_ref()?))
        });
        costs.collect()
    }

    /// Returns the `cost` of doing `action` after `history`.
    pub(super) fn build_action_cost(
        self,
        history: &Run,
        action: Action,
        cost: &Number,
    ) -> Calculation {
        let elements = history.elements().chain([action.into()]);
        let pattern = self
            .world
            .action_costs
            .lookup(elements)
            .map(|(pattern, _)| pattern);
        let mut label = text!("the cost of {}", self.format_name(action));
        if pattern.is_some_and(|pattern| !pattern.is_single_element()) {
            label = text!("{} after {}", label, self.format_run(history));
        }
        Calculation::given(GivenKind::Cost, cost, label).with_highlights(
            pattern.map(|pattern| HighlightTarget::ScoreEntry(pattern).to_highlight_id()),
        )
    }

    /// Returns the `score` of the last state of `run`.
    pub(super) fn build_state_score(self, run: &Run, score: &Number) -> Calculation {
        let pattern = self
            .world
            .state_scores
            .lookup(run.elements())
            .map(|(pattern, _)| pattern);
        let mut label = text!("the score of {}", self.format_name(run.last_state()));
        if pattern.is_some_and(|pattern| !pattern.is_single_element()) {
            label = text!("{} at the end of {}", label, self.format_run(run));
        }
        Calculation::given(GivenKind::Score, score, label).with_highlights(
            pattern.map(|pattern| HighlightTarget::ScoreEntry(pattern).to_highlight_id()),
        )
    }

    /// Returns the number of states in `run`, the first included.
    pub fn build_state_count(self, run: &Run) -> Calculation {
        let label = text!("the number of states in {}", self.format_run(run));
        Calculation::count(run.states().count(), label)
    }

    /// Combines the scores of the states of `finished`. A state with no score counts as 0.
    pub(super) fn build_score_calculation(self, finished: &FinishedRun) -> Calculation {
        let run = &finished.run;
        let mut scores: Vec<_> = std::iter::zip(run.prefixes(), &finished.visits)
            .map(|(prefix, visit)| {
                self.build_state_score(&prefix, &visit.score.clone().unwrap_or_default())
            })
            .collect();
        match self.world.effective_scoring() {
            Scoring::Last => scores.pop().expect("a run has a state"),
            Scoring::Sum => Calculation::sum(scores),
            Scoring::Mean => {
                let label = text!("the total of the scores along {}", self.format_run(run));
                Calculation::sum(scores).with_label(label) / self.build_state_count(run)
            }
            Scoring::Worst => Calculation::function(MathFunction::Minimum, scores),
            Scoring::Best => Calculation::function(MathFunction::Maximum, scores),
        }
    }

    /// Returns EU(Ag) = Σ P(r) × u(r), over the `runs` of the agent with `agent_name`.
    pub fn build_expected_utility_calculation(
        self,
        agent_name: &str,
        runs: &[FinishedRun],
        presentation: WorldPresentation,
    ) -> Calculation {
        let terms = runs.iter().map(|finished| {
            let probability = self.build_probability_calculation(finished, presentation);
            let utility = self.build_utility_calculation(finished, presentation);
            (probability.with_heading("probability") * utility.with_heading("utility"))
                .with_item("run", self.format_run(&finished.run))
        });
        let sum = Calculation::sum(terms).with_label(text!("EU({})", Text::identifier(agent_name)));
        let has_shared_steps = presentation != WorldPresentation::Runs
            && runs.iter().all(FinishedRun::has_transition_probabilities)
            && runs
                .iter()
                .any(|finished| finished.run.transitions.len() > 1)
            && runs
                .iter()
                .map(|finished| finished.run.transitions.len())
                .max()
                <= Some(MAX_NESTED_DEPTH);
        if has_shared_steps {
            sum.with_alternative_route(self.build_nested_expected_utility(runs, 0, presentation))
        } else {
            sum
        }
    }

    /// Returns the expected utility of `runs`, which share their first `depth` states, as a sum over
    /// the next state. Each probability occurs once. Runs that share a state must be adjacent.
    fn build_nested_expected_utility(
        self,
        runs: &[FinishedRun],
        depth: usize,
        presentation: WorldPresentation,
    ) -> Calculation {
        let get_state = |finished: &FinishedRun| finished.run.states().nth(depth);
        let branches = runs.chunk_by(|left, right| get_state(left) == get_state(right));
        Calculation::sum(branches.map(|branch| {
            let first = &branch[0];
            let history = first.run.prefix(depth);
            let is_finished = first.run.transitions.len() == depth;
            let value = if is_finished {
                self.build_utility_calculation(first, presentation)
            } else {
                self.build_nested_expected_utility(branch, depth + 1, presentation)
                    .with_label(text!(
                        "the expected utility after {}",
                        self.format_run(&history)
                    ))
            };
            let probability = first.visits[depth]
                .probability
                .as_ref()
                .expect("the caller checks");
            let term = if probability.is_certain() {
                value
            } else {
                self.build_step_probability(&history, probability.value()) * value
            };
            if is_finished {
                term.with_item("run", self.format_run(&first.run))
            } else {
                term
            }
        }))
    }
}
