//! Builds the calculations of backward induction: a maximum over actions of sums over outcomes.

use itertools::Itertools;

use super::ScenarioFormatter;
use crate::calculation::{Calculation, GivenKind};
use crate::document::{Text, text};
use crate::model::{FinishedRun, Run, Scoring, State};
use crate::notation::MathFunction;
use crate::solver::{ActionValue, DecisionNode, Objective, OptimalPolicy, PolicyEdge};

/// The calculations of one [`DecisionNode`].
pub(super) struct NodeCalculations {
    /// One for each of the node's `action_values`.
    pub action_values: Vec<Calculation>,
    pub value: Calculation,
}

pub(super) struct PolicyCalculations<'p> {
    formatter: ScenarioFormatter<'p>,
    policy: &'p OptimalPolicy,
    /// One for each of the policy's `nodes`.
    pub nodes: Vec<NodeCalculations>,
}

impl<'p> PolicyCalculations<'p> {
    pub fn new(formatter: ScenarioFormatter<'p>, policy: &'p OptimalPolicy) -> Self {
        let mut calculations = Self {
            formatter,
            policy,
            nodes: Vec::new(),
        };
        // Each node comes after its successors, so their calculations already exist.
        for node in &policy.nodes {
            let node_calculations = calculations.build_node_calculations(node);
            calculations.nodes.push(node_calculations);
        }
        calculations
    }

    /// Returns the optimal value, as a sum over the initial states. It has no label.
    pub fn build_initial_value(&self) -> Calculation {
        self.build_outcome_sum(&self.policy.start_edges, Run::from_initial_state)
    }

    fn build_node_calculations(&self, node: &DecisionNode) -> NodeCalculations {
        let history = match node.example_runs.first() {
            Some(run) => run.clone(),
            None => Run::from_initial_state(node.state),
        };
        if node.action_values.is_empty() {
            return NodeCalculations {
                action_values: Vec::new(),
                value: self.build_terminal_value(node, &history),
            };
        }
        let situation = self.formatter.describe_decision_node(self.policy, node);
        let action_values = node
            .action_values
            .iter()
            .map(|action_value| self.build_action_value(action_value, &history, &situation))
            .collect_vec();
        let value = match &action_values[..] {
            [only] => only.clone(),
            alternatives => Calculation::function(MathFunction::Maximum, alternatives.to_vec())
                .with_label(text!("the best value {}", situation)),
        };
        NodeCalculations {
            action_values,
            value,
        }
    }

    /// Returns the value of `node`, at which `run` has ended or its success is decided.
    fn build_terminal_value(&self, node: &DecisionNode, run: &Run) -> Calculation {
        let formatter = self.formatter;
        if self.policy.objective != Objective::ExpectedUtility {
            return Calculation::constant(node.value.clone());
        }
        let label = || text!("the score of the run {}", formatter.format_run(run));
        match formatter.world.effective_scoring() {
            Scoring::Last => formatter.build_state_score(run, &node.value),
            // Summed scores are the rewards of the edges.
            Scoring::Sum => Calculation::constant(node.value.clone()),
            Scoring::Mean | Scoring::Worst | Scoring::Best => {
                match FinishedRun::from_run(formatter.world, run) {
                    Some(run) => formatter.build_score_calculation(&run).with_label(label()),
                    None => Calculation::given(GivenKind::Score, &node.value, label()),
                }
            }
        }
    }

    fn build_action_value(
        &self,
        action_value: &ActionValue,
        history: &Run,
        situation: &Text,
    ) -> Calculation {
        let action = action_value.action;
        let action_name = self.formatter.format_name(action);
        let label = text!("the value of {} {}", action_name, situation);
        if action_value.edges.is_empty() {
            return Calculation::given(GivenKind::Score, &action_value.value, label);
        }
        let mut value = self.build_outcome_sum(&action_value.edges, |state| {
            history.with_step(action, state)
        });
        if let Some(cost) = &action_value.cost {
            value = value - self.formatter.build_action_cost(history, action, cost);
        }
        debug_assert_eq!(*value.value(), action_value.value);
        value.with_label(label)
    }

    /// `build_run` returns a run that ends by following one of `edges` to the given state.
    fn build_outcome_sum(
        &self,
        edges: &[PolicyEdge],
        build_run: impl Fn(State) -> Run,
    ) -> Calculation {
        Calculation::sum(edges.iter().map(|edge| {
            let state = self.policy.nodes[edge.target_index].state;
            let term = self.build_outcome_term(edge, &build_run(state));
            if edges.len() > 1 {
                term.with_item("outcome", self.formatter.format_name(state))
            } else {
                term
            }
        }))
    }

    /// Returns probability × (reward + target value), omitting the parts that have no effect.
    fn build_outcome_term(&self, edge: &PolicyEdge, run: &Run) -> Calculation {
        let formatter = self.formatter;
        let target = &self.nodes[edge.target_index];
        let outcome_value = match &edge.reward {
            None => target.value.clone(),
            Some(reward) if target.action_values.is_empty() => {
                formatter.build_state_score(run, reward)
            }
            Some(reward) => formatter.build_state_score(run, reward) + target.value.clone(),
        };
        match &edge.probability {
            Some(probability) if !probability.is_certain() => {
                let probability = formatter.build_step_probability(run, probability.value());
                probability.with_heading("probability") * outcome_value.with_heading("value")
            }
            _ => outcome_value,
        }
    }
}
