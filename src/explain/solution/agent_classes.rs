//! Reports whether memory or full observability improves on the best reactive agent.

use itertools::Itertools;

use super::{MAX_DISPLAYED_ITEMS, build_heading};
use crate::document::{Document, Table, Text, text};
use crate::explain::values_table::{get_expected_utility, get_success_probability};
use crate::explain::{ScenarioFormatter, build_values_table, format_exact_or_rounded};
use crate::model::Number;
use crate::scenario::ScenarioSolution;
use crate::solver::{AgentUtilityAndSuccess, OptimalPerceptHistoryAgent, OptimalReactiveAgent};

/// The best values of each class of agent, from the most restricted class to the least. `None`
/// means that the class was not searched.
#[derive(Clone, Copy)]
struct BestValuesByAgentClass<'s> {
    reactive: Option<&'s AgentUtilityAndSuccess>,
    /// Agents that act on the history of percepts.
    percept_history: Option<&'s AgentUtilityAndSuccess>,
    unrestricted: &'s AgentUtilityAndSuccess,
}

impl ScenarioFormatter<'_> {
    pub(super) fn build_agent_class_comparison(self, solution: &ScenarioSolution) -> Document {
        if solution.optimal_values == AgentUtilityAndSuccess::default() {
            return Document::new();
        }
        let values = BestValuesByAgentClass {
            reactive: solution.best_reactive.as_ref().map(|best| &best.values),
            percept_history: solution
                .best_percept_based
                .as_ref()
                .map(|best| &best.values),
            unrestricted: &solution.optimal_values,
        };
        let mut report = build_heading("Memory and sight")
            .append(self.build_class_table(values))
            .with_paragraph(self.describe_memory_and_observability(values));
        if let Some(best) = &solution.best_reactive {
            report = report.append(self.describe_best_reactive_agent(best));
        }
        if let Some(best) = &solution.best_percept_based
            && !self.world.see.is_fully_observable()
            && values
                .reactive
                .is_none_or(|reactive| has_improvement(reactive, &best.values))
        {
            report = report.append(self.describe_best_percept_history_agent(best));
        }
        report
    }

    /// Returns an empty document unless at least two classes have values.
    fn build_class_table(self, values: BestValuesByAgentClass) -> Document {
        let classes = if self.world.see.is_fully_observable() {
            vec![
                ("reactive", values.reactive),
                ("with memory", Some(values.unrestricted)),
            ]
        } else {
            vec![
                ("reactive, on percepts", values.reactive),
                ("with memory, on percepts", values.percept_history),
                ("with memory and full sight", Some(values.unrestricted)),
            ]
        };
        let rows = classes
            .into_iter()
            .filter_map(|(name, class_values)| Some((name.into(), class_values?)))
            .collect_vec();
        if rows.len() < 2 {
            return Document::new();
        }
        let has_two_objectives =
            values.unrestricted.success.is_some() && values.unrestricted.utility.is_some();
        let caveat =
            text!("Each figure is the best of its sort on its own, so a row may be no one agent.");
        build_values_table("Best agent", &rows)
            .with_paragraph(caveat.include_if(has_two_objectives))
    }

    fn describe_memory_and_observability(self, values: BestValuesByAgentClass) -> Text {
        let BestValuesByAgentClass {
            reactive,
            percept_history,
            unrestricted,
        } = values;
        // If the outer two classes have equal values, so does the class between them.
        let percept_history = percept_history
            .or_else(|| reactive.filter(|reactive| !has_improvement(reactive, unrestricted)));
        let is_utility_unknown = self.world.has_utility() && unrestricted.utility.is_none();
        let scope = if is_utility_unknown {
            " with success"
        } else {
            " here"
        };

        let memory = describe_whether_capability_helps("Memory", reactive, percept_history, scope);
        let observability = if self.world.see.is_fully_observable() {
            text!("Sight is full, so it cannot be bettered.")
        } else {
            describe_whether_capability_helps(
                "Better sight",
                percept_history,
                Some(unrestricted),
                scope,
            )
        };
        Text::join([memory, observability], " ")
    }

    fn describe_best_reactive_agent(self, best: &OptimalReactiveAgent) -> Text {
        let Some(agent) = &best.agent else {
            return text!("No reactive agent can keep to the listed actions.");
        };
        if !(1..=MAX_DISPLAYED_ITEMS).contains(&agent.action_by_percept.len()) {
            return Text::default();
        }
        let rules = agent.action_by_percept.iter().map(|(&percept, &action)| {
            text!(
                "in {}, do {}",
                self.format_name(percept),
                self.format_name(action)
            )
        });
        text!("One best reactive agent: {}.", Text::join(rules, "; "))
    }

    fn describe_best_percept_history_agent(self, best: &OptimalPerceptHistoryAgent) -> Document {
        if !(1..=MAX_DISPLAYED_ITEMS).contains(&best.action_table.len()) {
            return Document::new();
        }
        let rows = best.action_table.iter().map(|(history, action)| {
            [self.format_run_elements(history), self.format_name(*action)]
        });
        Document::from("One best agent with memory, on percepts:")
            .with_figure(Table::new(["After", "do"], rows))
    }
}

/// States whether `capability` helps, given the best values without it and with it. `scope`
/// completes "does not help".
fn describe_whether_capability_helps(
    capability: &str,
    baseline: Option<&AgentUtilityAndSuccess>,
    improved: Option<&AgentUtilityAndSuccess>,
    scope: &str,
) -> Text {
    let Some((baseline, improved)) = baseline.zip(improved) else {
        return text!(
            "This world is too large to search for whether {} helps.",
            capability.to_lowercase()
        );
    };
    let improvements = describe_improvements(baseline, improved);
    if improvements.is_empty() {
        text!("{} does not help{}.", capability, scope)
    } else {
        let improvements = Text::join_with_conjunction(improvements, "and");
        text!("{} helps here: it {}.", capability, improvements)
    }
}

fn has_improvement(baseline: &AgentUtilityAndSuccess, improved: &AgentUtilityAndSuccess) -> bool {
    !describe_improvements(baseline, improved).is_empty()
}

/// Returns a clause for each measure on which `improved` exceeds `baseline`.
fn describe_improvements(
    baseline: &AgentUtilityAndSuccess,
    improved: &AgentUtilityAndSuccess,
) -> Vec<Text> {
    let mut clauses = Vec::new();
    if baseline.utility.is_none() && improved.utility.is_some() {
        clauses.push(text!("lets an agent keep to the listed actions"));
    }
    clauses.extend(describe_increase(
        "EU",
        [baseline, improved].map(get_expected_utility),
    ));
    clauses.extend(describe_increase(
        "P(Ψ)",
        [baseline, improved].map(get_success_probability),
    ));
    if let (Some(baseline), Some(improved)) = (&baseline.success, &improved.success) {
        if improved.always_succeeds && !baseline.always_succeeds {
            clauses.push(text!("makes success certain"));
        }
        if improved.can_succeed && !baseline.can_succeed && !improved.always_succeeds {
            clauses.push(text!("makes success possible"));
        }
    }
    clauses
}

fn describe_increase(measure: &str, [before, after]: [Option<&Number>; 2]) -> Option<Text> {
    let (before, after) = before.zip(after)?;
    (before < after).then(|| {
        text!(
            "raises the best {} from {} to {}",
            measure,
            format_exact_or_rounded(before),
            format_exact_or_rounded(after)
        )
    })
}
