//! The histories after which an agent must act, and the counts of agents that follow from them.

use super::COUNTS_REACTIVE_AGENTS;
use crate::exercise::prelude::*;
use crate::solver::{DecisionTreeNode, SuccessorProbabilitiesAndValues};

const COUNTS_HISTORIES: MistakeKind =
    MistakeKind::new("counts-histories", "counting the histories, not the agents");

pub(super) struct DecisionPoints<'s> {
    pub formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    /// The nodes that have a choice, shortest history first. A node's `value` is the number of
    /// behaviours from its history onwards.
    pub nodes: Vec<DecisionTreeNode>,
    /// The number of agents, where agents that have the same runs count as one.
    pub behaviour_count: Number,
}

impl<'s> DecisionPoints<'s> {
    pub fn generate(scenario: &'s Scenario, context: &GenerationContext) -> GenerationResult<Self> {
        let formatter = ScenarioFormatter::new(scenario);
        let tree = DecisionTreeNode::build_nodes_by_backward_induction(
            &context.enumerate_runs(scenario, &AllActionsPolicy)?,
            |_| integer(1),
            multiply_successor_behaviour_counts,
            |choices| choices.iter().map(|choice| &choice.value).sum(),
        );
        let history_count = tree.iter().filter(|node| !node.choices.is_empty()).count();
        ensure_requirement(history_count > 0, "a history after which an agent can act")?;
        context.retry_unless((3..=6).contains(&history_count))?;
        let behaviour_count =
            formatter.aggregate_initial_state_values(&tree, multiply_successor_behaviour_counts);
        let nodes = tree
            .into_iter()
            .filter(|node| !node.choices.is_empty())
            .sorted_by_key(|node| node.history.transitions.len());
        Ok(Self {
            formatter,
            presentation: context.config.presentation,
            nodes: nodes.collect(),
            behaviour_count,
        })
    }

    /// Fails if a history has two actions with no successors, because `behaviour_count` would
    /// count them separately although they give the same runs.
    pub fn ensure_at_most_one_terminating_action(&self) -> GenerationResult<()> {
        ensure_requirement(
            self.nodes
                .iter()
                .all(|node| self.count_terminating_actions(node) < 2),
            "at most one action that leads to nothing after each history",
        )
    }

    fn count_terminating_actions(&self, node: &DecisionTreeNode) -> usize {
        node.choices
            .iter()
            .filter_map(|choice| self.formatter.world.tau(&node.history, choice.action))
            .filter(|(_, successors)| successors.is_empty())
            .count()
    }

    /// Counts the functions that map each history to one of its available actions.
    pub fn count_history_to_action_functions(&self) -> Number {
        multiply_choice_counts(self.nodes.iter())
    }

    pub fn first_node_per_state(&self) -> impl Iterator<Item = &DecisionTreeNode> {
        self.nodes
            .iter()
            .unique_by(|node| node.history.last_state())
    }

    pub fn describe_environment(&self) -> Document {
        self.formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Hidden)
            .with_paragraph(
                "A standard agent picks one of the listed actions after each history that has any.",
            )
    }

    pub fn describe_history_count(&self) -> Text {
        match self.nodes.len() {
            1 => text!("There is 1 history"),
            count => text!("There are {} histories", count),
        }
    }

    pub fn build_history_count_prompt(&self) -> AnswerPrompt {
        let text = text!("After how many different histories could some agent have to act?");
        AnswerPrompt::count("histories", text, self.nodes.len())
            .with_calculation(self.build_history_count())
    }

    pub fn build_history_count(&self) -> Calculation {
        Calculation::count(self.nodes.len(), "the number of histories")
    }

    /// Returns the ids of each action that is available at `node`.
    pub fn list_choice_highlights(&self, node: &DecisionTreeNode) -> Vec<HighlightId> {
        node.choices
            .iter()
            .flat_map(|choice| {
                self.formatter
                    .action_highlights(None, &node.history, choice.action)
            })
            .collect()
    }

    pub fn build_history_count_mistake(&self) -> KnownWrongAnswer {
        let feedback = text!(
            "{} is the number of histories. An agent picks an action for every one of them.",
            self.nodes.len()
        );
        COUNTS_HISTORIES.into_known_wrong_answer(self.nodes.len(), feedback)
    }

    pub fn build_reactive_count_mistake(&self) -> KnownWrongAnswer {
        COUNTS_REACTIVE_AGENTS.into_known_wrong_answer(
            multiply_choice_counts(self.first_node_per_state()),
            "That makes one choice for each state. A standard agent makes one for each history.",
        )
    }
}

/// An agent needs a behaviour for every successor, so the counts of the successors multiply.
fn multiply_successor_behaviour_counts(successors: &SuccessorProbabilitiesAndValues) -> Number {
    successors.iter().map(|(_, count)| count).product()
}

fn multiply_choice_counts<'n>(nodes: impl Iterator<Item = &'n DecisionTreeNode>) -> Number {
    nodes.map(|node| integer(node.choices.len())).product()
}
