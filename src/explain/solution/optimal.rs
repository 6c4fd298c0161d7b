//! Reports the optimal agents of a world, for expected utility and for success.

use super::comparison::join_agent_names;
use super::{MAX_DISPLAYED_ITEMS, build_heading, build_numbered_list};
use crate::document::{Document, Text, text};
use crate::explain::values_table::get_expected_utility;
use crate::explain::{ScenarioFormatter, format_exact_or_rounded};
use crate::model::Number;
use crate::scenario::{AgentSolution, ScenarioSolution};
use crate::solver::{Objective, OptimalPolicy};

/// The derivation of an optimal value by backward induction.
struct OptimalValueDerivation {
    /// Empty if there are too many steps to print.
    steps: Document,
    /// The optimal value, preceded by its calculation if `steps` are printed.
    result: Text,
}

impl ScenarioFormatter<'_> {
    pub(super) fn build_optimal_utility_report(self, solution: &ScenarioSolution) -> Document {
        let heading = build_heading("The optimal agent");
        let Some(optimum) = &solution.optimal_values.utility else {
            if !self.world.has_utility() {
                return Document::new();
            }
            return heading.with_paragraph(
                "Finding it needs a probability for every step, and τ does not give them.",
            );
        };
        let derivation = self.derive_optimal_value(Objective::ExpectedUtility, &optimum.value);
        let first_actions = match &optimum.first_actions {
            Some(actions) if !actions.is_empty() => {
                text!(
                    " It begins with {}.",
                    self.join_names_with_or(actions.iter().copied())
                )
            }
            _ => Text::default(),
        };
        let conclusion = text!(
            "The best expected utility is {}.{}{}",
            derivation.result,
            first_actions,
            describe_which_agents_attain_utility(&solution.agents, &optimum.value)
        );
        heading
            .with_paragraph(
                "It sees every state, remembers the whole run, and keeps to the listed actions.",
            )
            .append(derivation.steps)
            .with_paragraph(conclusion)
            .append(
                self.describe_optimal_policy(Objective::ExpectedUtility, "One optimal agent is:"),
            )
    }

    pub(super) fn build_guaranteed_success_report(self, solution: &ScenarioSolution) -> Document {
        let Some(optimum) = &solution.optimal_values.success else {
            return Document::new();
        };
        let mut report = build_heading("An agent that is sure to succeed");
        if let Some(policy) = self.compute_displayable_policy(Objective::CertainSuccess)
            && policy.iter_non_terminal_nodes().next().is_some()
        {
            report = report.append(build_numbered_list(self.build_safe_action_steps(&policy)));
        }
        if optimum.always_succeeds {
            return report
                .with_paragraph("There is one: from the start, success can be kept certain.")
                .append(self.describe_optimal_policy(Objective::CertainSuccess, "For example:"));
        }
        if !optimum.can_succeed {
            return report.with_paragraph("There is none. No run of any agent succeeds.");
        }
        report = report.with_paragraph(
            "There is none: whatever an agent does, the environment can make it fail. Some agent \
             can succeed, with luck.",
        );
        match &optimum.probability {
            Some(probability) => report.append(self.describe_max_success_probability(probability)),
            None => report,
        }
    }

    fn describe_max_success_probability(self, probability: &Number) -> Document {
        let objective = Objective::SuccessProbability;
        let derivation = self.derive_optimal_value(objective, probability);
        build_heading("The best chance of success")
            .append(derivation.steps)
            .with_paragraph(text!("The best P(Ψ) is {}.", derivation.result))
            .append(self.describe_optimal_policy(objective, "One agent that gets it is:"))
    }

    fn derive_optimal_value(self, objective: Objective, value: &Number) -> OptimalValueDerivation {
        match self.compute_displayable_policy(objective) {
            Some(policy) => {
                let induction = self.explain_backward_induction(&policy);
                OptimalValueDerivation {
                    steps: build_numbered_list(induction.steps),
                    result: induction.initial_value.format_equation(),
                }
            }
            None => OptimalValueDerivation {
                steps: Document::new(),
                result: format_exact_or_rounded(value),
            },
        }
    }

    /// Returns the optimal policy for `objective`, if it has few enough decisions to print.
    fn compute_displayable_policy(self, objective: Objective) -> Option<OptimalPolicy> {
        OptimalPolicy::solve(self.world, objective)
            .filter(|policy| policy.iter_non_terminal_nodes().count() <= MAX_DISPLAYED_ITEMS)
    }

    /// Tabulates an optimal policy for `objective`, if the table is short enough to print.
    fn describe_optimal_policy(self, objective: Objective, introduction: &str) -> Document {
        let table = OptimalPolicy::solve(self.world, objective)
            .map(|policy| self.build_policy_table(&policy))
            .filter(|table| table.rows.len() <= MAX_DISPLAYED_ITEMS);
        let Some(table) = table else {
            return "Its table is too long to set out.".into();
        };
        if table.rows.is_empty() {
            return "There is nothing for an agent to decide.".into();
        }
        let is_settled_at_goal =
            objective != Objective::ExpectedUtility && self.world.task.bad_patterns.is_empty();
        let note = text!("Once it has reached G, any action will do.");
        Document::from(introduction)
            .with_figure(table)
            .with_paragraph(note.include_if(is_settled_at_goal))
    }
}

/// Names those of `agents` whose expected utility is `utility`, in a sentence that starts with a
/// space.
fn describe_which_agents_attain_utility(agents: &[AgentSolution], utility: &Number) -> Text {
    if agents.is_empty() {
        return Text::default();
    }
    let matching_agents = agents
        .iter()
        .filter(|agent| get_expected_utility(&agent.values) == Some(utility));
    let names = join_agent_names(matching_agents);
    if names.is_empty() {
        text!(" No agent in the file has that value.")
    } else {
        text!(" Of the file's agents, that is reached by {}.", names)
    }
}
