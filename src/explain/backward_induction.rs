//! Explains an optimal policy by backward induction, with a step for each decision node.

use std::iter::once;

use itertools::Itertools;
use num_traits::One;

use super::ScenarioFormatter;
use super::policy_calculations::{NodeCalculations, PolicyCalculations};
use crate::answer::{AnswerFormat, AnswerValue};
use crate::calculation::Calculation;
use crate::document::{HighlightId, Table, Text, text};
use crate::model::{Action, FinishedRun, State};
use crate::notation::NameMatcher;
use crate::question::{AnswerPrompt, SolutionStep};
use crate::solver::{ActionValue, DecisionNode, Objective, OptimalPolicy};

pub struct BackwardInduction {
    /// An introduction, and a step that finds the best action at each non-terminal node.
    pub steps: Vec<SolutionStep>,
    /// The optimal value, as a sum over the initial states. It has no label.
    pub initial_value: Calculation,
}

impl BackwardInduction {
    /// Returns the calculation of the optimal expected utility, with its label.
    pub fn build_optimal_utility_calculation(&self) -> Calculation {
        let calculation = match self.initial_value.operands() {
            [only] if !only.is_leaf() => only,
            _ => &self.initial_value,
        };
        calculation
            .clone()
            .with_label("the highest expected utility")
    }
}

/// How the solution steps refer to the value of a node.
struct NodeValueWording {
    /// Completes "what is the best …?".
    quantity: &'static str,
    /// Follows the introductory step. It starts with a space unless it is empty.
    definition: &'static str,
}

impl ScenarioFormatter<'_> {
    pub fn explain_backward_induction(self, policy: &OptimalPolicy) -> BackwardInduction {
        let wording = self.select_value_wording(policy);
        let introduction = text!(
            "Work backwards from where runs end. Average over what the environment does, and pick \
             the best action.{}",
            wording.definition
        );
        let calculations = PolicyCalculations::new(self, policy);
        let steps = std::iter::zip(&policy.nodes, &calculations.nodes)
            .filter(|(node, _)| !node.action_values.is_empty())
            .map(|(node, calculations)| {
                self.build_decision_node_value_step(policy, node, calculations, wording.quantity)
            });
        BackwardInduction {
            steps: once(SolutionStep::new(introduction)).chain(steps).collect(),
            initial_value: calculations.build_initial_value(),
        }
    }

    fn select_value_wording(self, policy: &OptimalPolicy) -> NodeValueWording {
        let has_rewards = policy.start_edges.iter().any(|edge| edge.reward.is_some());
        match policy.objective {
            Objective::ExpectedUtility if has_rewards => NodeValueWording {
                quantity: "expected utility that the agent can still add",
                definition: " A place's value is what is still to come. An outcome counts the \
                             score for arriving, and then the value there.",
            },
            Objective::ExpectedUtility if !self.world.action_costs.is_empty() => NodeValueWording {
                quantity: "expected utility that the agent can get, leaving out costs already paid",
                definition: " Costs that are already paid are left out.",
            },
            Objective::ExpectedUtility => NodeValueWording {
                quantity: "expected utility that the agent can get",
                definition: "",
            },
            Objective::SuccessProbability | Objective::CertainSuccess => NodeValueWording {
                quantity: "probability of success",
                definition: " A run is worth 1 if it succeeds, and 0 if it fails.",
            },
        }
    }

    fn build_decision_node_value_step(
        self,
        policy: &OptimalPolicy,
        node: &DecisionNode,
        calculations: &NodeCalculations,
        quantity: &str,
    ) -> SolutionStep {
        let situation = self.build_decision_node_label(policy, node);
        let action_values = std::iter::zip(&node.action_values, &calculations.action_values).map(
            |(action_value, calculation)| self.describe_action_value(action_value, calculation),
        );
        let conclusion = text!(
            " The best is {}, so the value here is {}.",
            self.join_names_with_or(node.iter_best_actions()),
            &node.value
        );
        let content = text!(
            "{}: {}.{}",
            &situation,
            Text::join(action_values, "; "),
            conclusion.include_if(node.action_values.len() > 1)
        );
        let step = SolutionStep::new(content)
            .with_highlights(self.decision_node_highlights(node))
            .with_calculation(&calculations.value);
        // An initial node has no prompt, because its value is the answer to the question.
        let is_initial_node = node
            .example_runs
            .iter()
            .any(|run| run.transitions.is_empty());
        if is_initial_node {
            return step;
        }
        let text = text!("{}, what is the best {}?", situation, quantity);
        let prompt = AnswerPrompt::number("value", text, &node.value);
        step.with_prompt(prompt.with_calculation(calculations.value.clone()))
    }

    fn describe_action_value(self, action_value: &ActionValue, calculation: &Calculation) -> Text {
        text!(
            "{} {}is worth {}",
            self.format_name(action_value.action),
            text!("ends the run, and ").include_if(action_value.edges.is_empty()),
            calculation.format_equation()
        )
    }

    /// Returns an introduction, and a step that finds the safe actions at each non-terminal node.
    pub fn build_safe_action_steps(self, policy: &OptimalPolicy) -> Vec<SolutionStep> {
        let introduction = "Work backwards from where runs end. Call an action safe if, whichever \
                            state it leads to, the agent can still be sure to succeed.";
        let steps = policy
            .iter_non_terminal_nodes()
            .map(|node| self.build_safe_action_step(policy, node));
        once(SolutionStep::new(introduction)).chain(steps).collect()
    }

    fn build_safe_action_step(self, policy: &OptimalPolicy, node: &DecisionNode) -> SolutionStep {
        let situation = self.build_decision_node_label(policy, node);
        let action_values = node.action_values.iter();
        let clauses = action_values
            .clone()
            .map(|action_value| self.describe_action_safety(policy, node, action_value));
        let safe_action_indices = action_values
            .filter(|action_value| action_value.value.is_one())
            .map(|action_value| action_value.action.0);
        let prompt = AnswerPrompt::new(
            "safe actions",
            text!("{}, which actions are safe?", &situation),
            AnswerFormat::Set(NameMatcher::new(&self.names.actions)),
            AnswerValue::from_set_members(safe_action_indices),
        );
        SolutionStep::new(text!("{}: {}.", situation, Text::join(clauses, "; ")))
            .with_highlights(self.decision_node_highlights(node))
            .with_prompt(prompt)
    }

    fn describe_action_safety(
        self,
        policy: &OptimalPolicy,
        node: &DecisionNode,
        action_value: &ActionValue,
    ) -> Text {
        let action_name = self.format_name(action_value.action);
        if action_value.value.is_one() {
            return text!("{} is safe", action_name);
        }
        let unsafe_successor = action_value
            .edges
            .iter()
            .map(|edge| &policy.nodes[edge.target_index])
            .find(|successor| !successor.value.is_one());
        let Some(successor) = unsafe_successor else {
            return text!("{} is not safe, as it ends the run short of G", action_name);
        };
        let reason = if self.visits_bad_state(node, action_value.action, successor.state) {
            "which is in B"
        } else if successor.action_values.is_empty() {
            "where the run ends short of G"
        } else {
            "where no action is safe"
        };
        text!(
            "{} is not safe, as it can lead to {}, {}",
            action_name,
            self.format_name(successor.state),
            reason
        )
    }

    /// Returns whether a run to `node`, extended by `action` and `successor`, visits a state in B.
    fn visits_bad_state(self, node: &DecisionNode, action: Action, successor: State) -> bool {
        node.example_runs
            .first()
            .and_then(|run| FinishedRun::from_run(self.world, &run.with_step(action, successor)))
            .is_some_and(|run| run.visits.iter().any(|visit| visit.is_bad))
    }

    /// Tabulates the chosen actions of `policy`. A state whose action never varies has one row.
    pub(super) fn build_policy_table(self, policy: &OptimalPolicy) -> Table {
        let nodes = policy.list_nodes_reached_by_policy();
        let rows = nodes.iter().map(|node| {
            let has_constant_action = nodes
                .iter()
                .filter(|other| other.state == node.state)
                .all(|other| other.chosen_action == node.chosen_action);
            let situation = if has_constant_action {
                text!("In {}", self.format_name(node.state))
            } else {
                self.build_decision_node_label(policy, node)
            };
            let action = node.chosen_action.map(|action| self.format_name(action));
            [situation, action.into()]
        });
        Table::new(["", "do"], rows.unique())
    }

    fn build_decision_node_label(self, policy: &OptimalPolicy, node: &DecisionNode) -> Text {
        self.describe_decision_node(policy, node).capitalize()
    }

    /// Returns the shortest phrase that identifies `node`: "in hill", "in hill with 2 actions left"
    /// or "after depot ride hill".
    pub(super) fn describe_decision_node(
        self,
        policy: &OptimalPolicy,
        node: &DecisionNode,
    ) -> Text {
        let state_name = self.format_name(node.state);
        let same_state_nodes = policy
            .nodes
            .iter()
            .filter(|other| other.state == node.state && !other.action_values.is_empty());
        if same_state_nodes.clone().count() == 1 {
            return text!("in {}", state_name);
        }
        let same_time_nodes = same_state_nodes
            .filter(|other| other.remaining_action_count == node.remaining_action_count);
        if let Some(action_count) = node.remaining_action_count
            && same_time_nodes.count() == 1
        {
            let remaining_actions = Text::format_count_with_noun(action_count, "action");
            return text!("in {} with {} left", state_name, remaining_actions);
        }
        let mut histories = node
            .example_runs
            .iter()
            .take(DecisionNode::MAX_EXAMPLE_RUNS - 1)
            .map(|run| self.format_run(run))
            .collect_vec();
        if node.example_runs.len() == DecisionNode::MAX_EXAMPLE_RUNS {
            histories.push(text!("any run with the same prospects"));
        }
        text!("after {}", Text::join_with_conjunction(histories, "or"))
    }

    fn decision_node_highlights(self, node: &DecisionNode) -> Vec<HighlightId> {
        node.example_runs
            .iter()
            .cartesian_product(&node.action_values)
            .flat_map(|(run, action_value)| self.action_highlights(None, run, action_value.action))
            .collect()
    }
}
