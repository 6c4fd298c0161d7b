//! Compares the agents that a world file defines, by value and by behavioural equivalence.

use itertools::Itertools;

use super::{MAX_DISPLAYED_ITEMS, MAX_DISPLAYED_RUN_LENGTH, build_heading};
use crate::document::{Document, Text, text};
use crate::explain::values_table::get_expected_utility;
use crate::explain::{ScenarioFormatter, build_values_table};
use crate::scenario::AgentSolution;
use crate::solver::{SolverBudget, find_divergence};

/// With more equivalence classes than this, the difference between each pair is not described.
const MAX_PAIRWISE_COMPARED_CLASSES: usize = 4;

/// Agents that have the same runs. It is never empty, and its first member represents it.
type EquivalenceClass<'s> = Vec<&'s AgentSolution<'s>>;

impl ScenarioFormatter<'_> {
    pub(super) fn build_agent_comparison(self, agents: &[AgentSolution]) -> Document {
        if agents.len() < 2 || !self.world.has_environment() {
            return Document::new();
        }
        let rows = agents
            .iter()
            .map(|agent| (format_agent_name(agent), &agent.values))
            .collect_vec();
        build_heading("The agents side by side")
            .append(build_values_table("Agent", &rows))
            .with_paragraph(describe_agents_with_highest_utility(agents))
            .append(self.describe_agent_equivalence(agents))
    }

    fn describe_agent_equivalence(self, agents: &[AgentSolution]) -> Document {
        let mut budget = SolverBudget::full();
        let Some(classes) = self.group_equivalent_agents(agents, &mut budget) else {
            return "There are too many situations to tell which agents are equivalent.".into();
        };
        let summary = Document::from(describe_equivalence_classes(&classes, agents.len()));
        if classes.len() > MAX_PAIRWISE_COMPARED_CLASSES {
            return summary;
        }
        let differences = classes
            .iter()
            .map(|class| class[0])
            .array_combinations()
            .filter_map(|pair| self.describe_divergence(pair, &mut budget));
        summary.with_lines(differences)
    }

    /// Groups the first `MAX_DISPLAYED_ITEMS` of `agents`. Returns `None` if `budget` runs out.
    fn group_equivalent_agents<'s>(
        self,
        agents: &'s [AgentSolution<'s>],
        budget: &mut SolverBudget,
    ) -> Option<Vec<EquivalenceClass<'s>>> {
        let mut classes: Vec<EquivalenceClass> = Vec::new();
        for agent in agents.iter().take(MAX_DISPLAYED_ITEMS) {
            let mut matching_index = None;
            for (index, class) in classes.iter().enumerate() {
                // Agents with different numbers of runs cannot be equivalent.
                if class[0].run_count != agent.run_count {
                    continue;
                }
                let pair = [class[0], agent].map(|member| &member.named_agent.agent);
                if find_divergence(self.world, pair, budget).ok()?.is_none() {
                    matching_index = Some(index);
                }
            }
            match matching_index {
                Some(index) => classes[index].push(agent),
                None => classes.push(vec![agent]),
            }
        }
        Some(classes)
    }

    /// Describes a history after which `agents` act differently, if it is short enough to print.
    fn describe_divergence(
        self,
        agents: [&AgentSolution; 2],
        budget: &mut SolverBudget,
    ) -> Option<Text> {
        let pair = agents.map(|agent| &agent.named_agent.agent);
        let divergence = find_divergence(self.world, pair, budget).ok()??;
        if divergence.common_prefix.transitions.len() > MAX_DISPLAYED_RUN_LENGTH {
            return None;
        }
        Some(text!(
            "After {history}, {first} does {first_action} but {second} does {second_action}.",
            history = self.format_run(&divergence.common_prefix),
            first = format_agent_name(agents[0]),
            first_action = self.format_name(divergence.actions[0]),
            second = format_agent_name(agents[1]),
            second_action = self.format_name(divergence.actions[1]),
        ))
    }
}

fn format_agent_name(agent: &AgentSolution) -> Text {
    Text::identifier(&agent.named_agent.name)
}

pub(super) fn join_agent_names<'s>(
    agents: impl IntoIterator<Item = &'s AgentSolution<'s>>,
) -> Text {
    Text::join_with_conjunction(agents.into_iter().map(format_agent_name), "and")
}

/// Returns `None` unless every one of `agents` has an expected utility.
fn describe_agents_with_highest_utility(agents: &[AgentSolution]) -> Option<Text> {
    if agents.iter().any(|agent| agent.values.utility.is_none()) {
        return None;
    }
    let best_agents = agents
        .iter()
        .max_set_by_key(|&agent| get_expected_utility(&agent.values));
    Some(text!(
        "Of these, the highest expected utility is that of {}.",
        join_agent_names(best_agents)
    ))
}

fn describe_equivalence_classes(classes: &[EquivalenceClass], agent_count: usize) -> Text {
    let mut sentences = classes
        .iter()
        .filter(|class| class.len() > 1)
        .map(|class| {
            text!(
                "{} have the same runs, so they are behaviourally equivalent.",
                join_agent_names(class.iter().copied())
            )
        })
        .collect_vec();
    let scope = text!(" of the first {}", MAX_DISPLAYED_ITEMS)
        .include_if(agent_count > MAX_DISPLAYED_ITEMS);
    if sentences.is_empty() {
        sentences.push(text!("No two{} are behaviourally equivalent.", scope));
    } else if classes.len() > 1 {
        sentences.push(text!("No others{} are.", scope));
    }
    Text::join(sentences, " ")
}
