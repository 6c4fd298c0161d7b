//! Asks for a reactive agent with the highest possible expected utility.

use std::sync::Arc;

use super::decision_problem::SolvedDecisionProblem;
use crate::document::ChartBar;
use crate::exercise::prelude::*;
use crate::exercise::shared::agent_answer::{ActionTableWithRuns, ReactiveAgentAnswerFormat};
use crate::explain::common_mistakes::{JUDGES_BY_BEST_CASE, JUDGES_BY_WORST_CASE};
use crate::explain::format_action_expected_value_calculation;
use crate::model::{World, expected_utility};
use crate::solver::{DecisionTreeNode, OptimalPolicy};

const MAX_DENOMINATOR: u32 = 100;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BuildOptimalConfig {}

impl QuestionKind for BuildOptimalConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "build-optimal",
        topic_id: "utility",
        title: "Build an optimal agent",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements::UTILITY)
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        Ok(Problem::generate(&scenario, context)?.build_question())
    }
}

struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    agent_format: ReactiveAgentAnswerFormat,
    /// The agent that the solution shows.
    optimal_agent: ActionTableWithRuns,
    suboptimal_agents: Vec<ActionTableWithRuns>,
    checker: OptimalityChecker,
    policy: OptimalPolicy,
}

impl<'s> Problem<'s> {
    fn generate(
        scenario: &'s Arc<Scenario>,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let world = &scenario.world;
        let SolvedDecisionProblem {
            all_runs,
            decisions,
            optimal_value,
            ..
        } = SolvedDecisionProblem::solve(scenario, context)?;
        let agent_format = ReactiveAgentAnswerFormat::new(scenario, &all_runs);
        let (mut optimal_agents, suboptimal_agents): (Vec<_>, Vec<_>) = agent_format
            .enumerate_agents()?
            .into_iter()
            .partition(|agent| {
                expected_utility(world, &agent.runs).as_ref() == Some(&optimal_value)
            });
        ensure_requirement(
            !optimal_agents.is_empty(),
            "an optimal agent that is reactive",
        )?;
        context.retry_unless(*optimal_value.denom() <= MAX_DENOMINATOR.into())?;
        context.retry_unless(suboptimal_agents.len() >= optimal_agents.len())?;
        context.retry_unless(agent_format.all_agents_need_enough_rows(&optimal_agents))?;

        let optimal_ranges = optimal_agents
            .iter()
            .filter_map(|agent| RunUtilityRange::from_runs(world, &agent.runs));
        let checker = OptimalityChecker {
            decisions,
            optimal_value,
            optimal_ranges: optimal_ranges.collect(),
        };
        let has_recognisable_mistake = suboptimal_agents
            .iter()
            .any(|agent| checker.classify_mistake(world, &agent.runs).is_some());
        context.retry_unless(has_recognisable_mistake)?;
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            presentation: context.config.presentation,
            agent_format,
            optimal_agent: optimal_agents.swap_remove(0),
            suboptimal_agents,
            checker,
            policy: context.compute_optimal_policy(scenario, Objective::ExpectedUtility)?,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Settle the last choices first: there, just compare the average score of each \
                 action.",
            )
            .with_hint(
                "Then judge each earlier action by the values of the states that it can lead to.",
            )
    }

    fn build_statement(&self) -> Document {
        self.formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Shown)
            .append(self.formatter.describe_utility_function())
    }

    fn build_part(&self) -> Part {
        let text = text!(
            "Build an agent that reacts to the state alone and has the highest possible expected \
             utility. {}",
            self.agent_format.describe_required_rows()
        );
        let expected = self.optimal_agent.to_answer_value();
        let prompt = AnswerPrompt::new(
            "agent",
            text,
            self.agent_format.to_answer_format(),
            expected,
        );
        let checker = self.checker.clone();
        let candidate_mistakes = self
            .suboptimal_agents
            .iter()
            .map(ActionTableWithRuns::to_answer_value);
        self.agent_format
            .clone()
            .into_part(prompt, move |formatter, runs| {
                checker.validate_runs(formatter, runs)
            })
            .with_candidate_mistakes(candidate_mistakes)
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let formatter = self.formatter;
        let answer_format = self.agent_format.to_answer_format();
        let tree = formatter.build_run_tree(
            &self.optimal_agent.runs,
            ProbabilityVisibility::Shown,
            |run| text!("u = {}", run.utility(formatter.world)),
        );
        let conclusion = Document::from(text!(
            "So take the best action each time. One such agent is ({}), with EU = {}:",
            answer_format.format_value(&self.optimal_agent.to_answer_value()),
            Text::format_number_with_decimal(&self.checker.optimal_value)
        ))
        .with_figure(tree);
        let induction = formatter.explain_backward_induction(&self.policy);
        let calculation = induction.build_optimal_utility_calculation();
        let mut steps = induction.steps;
        steps.push(SolutionStep::new(conclusion).with_calculation(&calculation));
        steps
    }
}

/// Marks an agent by its runs.
#[derive(Clone)]
struct OptimalityChecker {
    /// See `SolvedDecisionProblem::decisions`.
    decisions: Vec<DecisionTreeNode>,
    optimal_value: Number,
    /// The range of each optimal reactive agent.
    optimal_ranges: Vec<RunUtilityRange>,
}

impl OptimalityChecker {
    /// An agent is optimal exactly if it takes a best action after every history that it reaches.
    /// The feedback names the latest history at which it does not.
    fn validate_runs(
        &self,
        formatter: ScenarioFormatter,
        runs: &[FinishedRun],
    ) -> ValidationResult {
        let mut decisions = self.decisions.iter();
        let Some(reason) =
            decisions.find_map(|node| explain_suboptimal_action(formatter, node, runs))
        else {
            return Ok(());
        };
        let Some(value) = expected_utility(formatter.world, runs) else {
            return Err(WrongAnswerFeedback::new(None, reason));
        };
        let bars =
            [("yours", &value), ("optimal", &self.optimal_value)].map(|(label, value)| ChartBar {
                label: label.into(),
                value: value.clone(),
                note: Text::default(),
            });
        let explanation = Document::from(text!(
            "Your agent has EU = {}, and it can be beaten. {}",
            &value,
            reason
        ))
        .with_figure(Figure::BarChart(bars.into()));
        let mistake_kind = self.classify_mistake(formatter.world, runs);
        Err(WrongAnswerFeedback::new(mistake_kind, explanation))
    }

    fn classify_mistake(&self, world: &World, runs: &[FinishedRun]) -> Option<MistakeKind> {
        RunUtilityRange::from_runs(world, runs)?.classify_mistake(&self.optimal_ranges)
    }
}

/// The lowest and the highest utility among the runs of one agent.
#[derive(Clone)]
struct RunUtilityRange {
    min: Number,
    max: Number,
}

impl RunUtilityRange {
    /// Returns `None` if none of `runs` has a utility.
    fn from_runs(world: &World, runs: &[FinishedRun]) -> Option<Self> {
        let utilities = runs.iter().filter_map(|run| run.utility(world));
        let (min, max) = utilities.minmax().into_option()?;
        Some(Self { min, max })
    }

    /// Returns a mistake only if exactly one of `min` and `max` beats all of `optimal_ranges`.
    fn classify_mistake(&self, optimal_ranges: &[Self]) -> Option<MistakeKind> {
        let has_highest_max = optimal_ranges.iter().all(|optimal| self.max > optimal.max);
        let has_highest_min = optimal_ranges.iter().all(|optimal| self.min > optimal.min);
        match (has_highest_max, has_highest_min) {
            (true, false) => Some(JUDGES_BY_BEST_CASE),
            (false, true) => Some(JUDGES_BY_WORST_CASE),
            _ => None,
        }
    }
}

/// Returns `None` unless one of `runs` reaches `node` and takes a suboptimal action there.
fn explain_suboptimal_action(
    formatter: ScenarioFormatter,
    node: &DecisionTreeNode,
    runs: &[FinishedRun],
) -> Option<Text> {
    let finished = runs
        .iter()
        .find(|finished| finished.run.starts_with(&node.history))?;
    let action = finished.action_at(node.history.transitions.len())?;
    let taken = node
        .choices
        .iter()
        .find(|choice| choice.action == action && choice.value < node.value)?;
    let best = node
        .choices
        .iter()
        .find(|choice| choice.value == node.value)?;
    Some(text!(
        "After {history} it does {action}, which is worth at most {value}, but {best_action} is \
         worth {best_value}.",
        history = formatter.format_run(&node.history),
        action = formatter.format_name(action),
        value = format_action_expected_value_calculation(taken),
        best_action = formatter.format_name(best.action),
        best_value = format_action_expected_value_calculation(best),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_range(min: i64, max: i64) -> RunUtilityRange {
        RunUtilityRange {
            min: integer(min),
            max: integer(max),
        }
    }

    #[test]
    fn a_higher_maximum_alone_shows_judging_by_the_best_case() {
        let mistake = build_range(0, 9).classify_mistake(&[build_range(2, 8)]);
        assert_eq!(mistake, Some(JUDGES_BY_BEST_CASE));
    }

    #[test]
    fn a_higher_minimum_alone_shows_judging_by_the_worst_case() {
        let mistake = build_range(3, 4).classify_mistake(&[build_range(2, 8)]);
        assert_eq!(mistake, Some(JUDGES_BY_WORST_CASE));
    }

    #[test]
    fn a_range_that_is_higher_at_both_ends_shows_no_mistake() {
        assert_eq!(
            build_range(3, 9).classify_mistake(&[build_range(2, 8)]),
            None
        );
    }

    #[test]
    fn a_maximum_that_one_optimal_agent_matches_shows_no_mistake() {
        let optimal_ranges = [build_range(2, 8), build_range(1, 9)];
        assert_eq!(build_range(0, 9).classify_mistake(&optimal_ranges), None);
    }
}
