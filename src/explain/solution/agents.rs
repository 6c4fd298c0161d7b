//! Reports the runs and values of each agent that a world file defines.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::One;

use super::{MAX_DISPLAYED_ITEMS, MAX_DISPLAYED_RUN_LENGTH, build_heading, build_numbered_list};
use crate::document::{Document, Text, text};
use crate::explain::values_table::{format_yes_no, get_expected_utility};
use crate::explain::{
    ProbabilityVisibility, ScenarioFormatter, build_values_table,
    build_weighted_sum_text_and_total, format_exact_or_rounded,
};
use crate::model::{Agent, FinishedRun, Policy, TerminationReason, are_runs_cheap_to_evaluate};
use crate::scenario::{AgentSolution, NamedAgent};
use crate::solver::{AgentUtilityAndSuccess, enumerate_runs_if_few_and_short};

impl ScenarioFormatter<'_> {
    /// Returns the runs of `policy`, or `None` as soon as they prove too many or too long to print.
    pub fn enumerate_displayable_runs(self, policy: &impl Policy) -> Option<Vec<FinishedRun>> {
        enumerate_runs_if_few_and_short(
            self.world,
            policy,
            MAX_DISPLAYED_ITEMS,
            MAX_DISPLAYED_RUN_LENGTH,
        )
        .filter(|runs| are_runs_cheap_to_evaluate(runs))
    }

    /// Returns, for example, "u = 4, succeeds", omitting whatever the world does not define.
    pub fn format_run_utility_and_success(self, run: &FinishedRun) -> Text {
        let utility = run
            .utility(self.world)
            .map_or_default(|utility| text!("u = {}", format_exact_or_rounded(&utility)));
        let success = self
            .format_succeeds_or_fails(run)
            .include_if(self.world.task.is_defined());
        Text::join([utility, success], ", ")
    }

    pub(super) fn build_agent_report(self, solution: &AgentSolution) -> Document {
        let agent = solution.named_agent;
        let name = Text::identifier(&agent.name);
        let mut report = build_heading(text!("Agent {}", &name));
        if self.is_world_small_enough_to_display()
            && count_rules(&agent.agent) <= MAX_DISPLAYED_ITEMS
        {
            let runs = solution.runs.as_deref().unwrap_or_default();
            report = report.append(self.describe_agent(agent, runs));
        }
        report = report.append(self.describe_agent_trace(agent));

        let Some(run_count) = &solution.run_count else {
            return report;
        };
        match &solution.runs {
            Some(runs) if are_displayable(runs) => report
                .append(self.describe_runs(agent, runs))
                .with_paragraph(self.describe_expected_utility(&name, runs, &solution.values))
                .append(self.describe_success_measures(&name, runs, &solution.values)),
            _ => report
                .with_paragraph(describe_runs_too_long_to_list(run_count))
                .append(build_values_table("Agent", &[(name, &solution.values)])),
        }
    }

    /// Traces a state-based agent through the scenario's `input_percepts`, if there are any.
    fn describe_agent_trace(self, named_agent: &NamedAgent) -> Document {
        let percepts = &self.scenario.input_percepts;
        let Some(agent) = named_agent.as_state_based() else {
            return Document::new();
        };
        if percepts.is_empty() {
            return Document::new();
        }
        let trace = agent.trace_percepts(percepts);
        let introduction = text!("It is fed the percepts {}.", self.format_percepts(percepts));
        let mut document = Document::from(introduction);
        if trace.len() <= MAX_DISPLAYED_ITEMS {
            let steps = self.build_trace_steps(named_agent, agent, &trace, &[]);
            document = document.append(build_numbered_list(steps));
        }
        let internal_states = trace
            .iter()
            .map(|step| self.format_internal_state(named_agent, step.state_after));
        let actions = trace.iter().map(|step| match step.action {
            Some(action) => self.format_name(action),
            None => text!("(no rule)"),
        });
        document.with_paragraph(text!(
            "So its memory goes {}, and it does {}.",
            Text::join(internal_states, ", "),
            Text::join(actions, ", ")
        ))
    }

    fn describe_runs(self, agent: &NamedAgent, runs: &[FinishedRun]) -> Document {
        let tree = self.build_run_tree(runs, ProbabilityVisibility::Shown, |run| {
            self.format_run_utility_and_success(run)
        });
        Document::from(text!(
            "It has {}:",
            Text::format_count_with_noun(runs.len(), "run")
        ))
        .with_figure(tree)
        .with_paragraph("Run by run:")
        .with_lines(
            runs.iter()
                .map(|run| self.describe_run_in_detail(agent, run)),
        )
    }

    fn describe_run_in_detail(self, agent: &NamedAgent, finished: &FinishedRun) -> Text {
        let mut clauses = Vec::new();
        if finished.probability().is_some() {
            clauses.push(text!("P = {}", self.format_probability_product(finished)));
        }
        if self.world.has_utility() {
            clauses.push(text!("u = {}", self.format_utility_calculation(finished)));
        }
        if self.world.task.is_defined() {
            clauses.push(text!(
                "it {}",
                self.describe_run_success_or_failure(finished)
            ));
        }
        match finished.termination_reason {
            TerminationReason::UndefinedAction(action) => clauses.push(text!(
                "it ends because {} does {}, which τ does not list there",
                Text::identifier(&agent.name),
                self.format_name(action)
            )),
            TerminationReason::NoSuccessors(action) => clauses.push(text!(
                "it ends because {} leads to nothing",
                self.format_name(action)
            )),
            TerminationReason::HorizonReached | TerminationReason::NoAvailableAction => {}
        }
        let run = self.format_run(&finished.run);
        Text::join([run, Text::join(clauses, "; ")], ":\n")
    }

    fn describe_expected_utility(
        self,
        agent_name: &Text,
        runs: &[FinishedRun],
        values: &AgentUtilityAndSuccess,
    ) -> Text {
        let Some(expected_utility) = get_expected_utility(values) else {
            return text!("Some of its runs have no probability, so it has no expected utility.")
                .include_if(self.world.has_utility());
        };
        let terms = runs
            .iter()
            .filter_map(|run| run.probability().zip(run.utility(self.world)))
            .collect_vec();
        let sum = build_weighted_sum_text_and_total(
            terms
                .iter()
                .map(|(probability, utility)| (probability, utility)),
        )
        .expression;
        let total = format_exact_or_rounded(expected_utility);
        text!("EU({}) = {} = {}", agent_name, sum, total)
    }

    fn describe_success_measures(
        self,
        agent_name: &Text,
        runs: &[FinishedRun],
        values: &AgentUtilityAndSuccess,
    ) -> Document {
        let Some(success) = &values.success else {
            return Document::new();
        };
        let successful_runs = runs
            .iter()
            .filter(|run| run.is_successful(self.world))
            .collect_vec();
        let mut lines = vec![
            text!(
                "Pessimistic success, which needs every run: {}.",
                format_yes_no(success.always_succeeds)
            ),
            text!(
                "Optimistic success, which needs at least one: {}.",
                format_yes_no(success.can_succeed)
            ),
        ];
        if let Some(probability) = &success.probability {
            let sum = Text::join(successful_runs.iter().map(|run| run.probability()), " + ");
            lines.push(text!(
                "P(Ψ), the total over those runs, is {}{}.",
                text!("{} = ", sum).include_if(successful_runs.len() > 1),
                format_exact_or_rounded(probability)
            ));
        }
        let summary = text!(
            "{} succeeds on {} of its {}.",
            agent_name,
            successful_runs.len(),
            Text::format_count_with_noun(runs.len(), "run")
        );
        Document::from(summary).with_lines(lines)
    }
}

fn count_rules(agent: &Agent) -> usize {
    match agent {
        Agent::Standard(agent) => {
            agent.state_rules.entries().len() + agent.percept_rules.entries().len()
        }
        Agent::StateBased(agent) => agent.next.len() + agent.actions.len(),
    }
}

fn are_displayable(runs: &[FinishedRun]) -> bool {
    runs.len() <= MAX_DISPLAYED_ITEMS
        && runs
            .iter()
            .all(|finished| finished.run.transitions.len() <= MAX_DISPLAYED_RUN_LENGTH)
}

fn describe_runs_too_long_to_list(run_count: &BigInt) -> Text {
    if run_count.is_one() {
        text!("It has 1 run, which is too long to set out.")
    } else {
        text!(
            "It has {} runs, which would take too long to set out.",
            format_exact_or_rounded(&run_count.clone().into())
        )
    }
}
