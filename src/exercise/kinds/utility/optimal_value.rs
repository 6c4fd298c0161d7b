//! Asks for the highest expected utility that any agent can have.

use super::decision_problem::SolvedDecisionProblem;
use crate::exercise::prelude::*;
use crate::explain::BackwardInduction;
use crate::explain::common_mistakes::USES_BEST_RUN_ONLY;
use crate::model::{Agent, RunPattern, Scoring, TerminationReason, World, expected_utility};
use crate::solver::{DecisionTreeNode, EvaluatedAction, OptimalPolicy, enumerate_runs};

const CHOOSES_GREEDILY: MistakeKind = MistakeKind::new(
    "greedy-first-step",
    "picking the action that looks best for one step",
);
const USES_FIXED_PLAN: MistakeKind = MistakeKind::new(
    "fixed-sequence",
    "fixing all the actions before seeing any result",
);
const AVERAGES_ACTIONS: MistakeKind = MistakeKind::new(
    "averages-actions",
    "averaging over actions that the agent gets to choose",
);

/// A plan of one action has no result to react to, so it is as good as any agent.
const MIN_PLAN_LENGTH: usize = 2;
/// These two limits bound the exhaustive search for the best fixed plan.
const MAX_PLAN_LENGTH: usize = 3;
const MAX_PLAN_ACTION_COUNT: usize = 5;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OptimalValueConfig {}

impl QuestionKind for OptimalValueConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "optimal-value",
        topic_id: "utility",
        title: "The best that can be done",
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
    solved: SolvedDecisionProblem,
    policy: OptimalPolicy,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            presentation: context.config.presentation,
            solved: SolvedDecisionProblem::solve(scenario, context)?,
            policy: context.compute_optimal_policy(scenario, Objective::ExpectedUtility)?,
        })
    }

    fn build_question(&self) -> Question {
        let induction = self.formatter.explain_backward_induction(&self.policy);
        let calculation = self.build_calculation(&induction);
        let conclusion = text!(
            "So an optimal agent has EU = {}.",
            induction.initial_value.format_equation()
        );
        let conclusion_step = SolutionStep::new(conclusion).with_calculation(&calculation);
        Question::new(self.build_statement(), self.build_part(calculation))
            .with_steps(induction.steps)
            .with_step(conclusion_step)
            .with_hint("Start with the last choices, where it is easy to see which action is best.")
            .with_hint(
                "Give each state the value of its best action. Then use those values to judge the \
                 actions before.",
            )
    }

    fn build_statement(&self) -> Document {
        self.formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Shown)
            .append(self.formatter.describe_utility_function())
            .with_paragraph("An agent sees each state, and then picks any action that is listed.")
    }

    /// Returns backward induction, with the sum over an optimal agent's runs as a second route.
    fn build_calculation(&self, induction: &BackwardInduction) -> Calculation {
        let calculation = induction.build_optimal_utility_calculation();
        let Ok(runs) = enumerate_runs(self.formatter.world, &self.policy) else {
            return calculation;
        };
        let sum_over_runs = self
            .formatter
            .build_expected_utility_calculation("Ag", &runs, WorldPresentation::Table)
            .with_label(calculation.label().clone());
        calculation.with_alternative_route(sum_over_runs)
    }

    fn build_part(&self, calculation: Calculation) -> Part {
        let text = text!("What is the highest expected utility that any agent can have?");
        AnswerPrompt::number("best EU", text, &self.solved.optimal_value)
            .with_calculation(calculation)
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let mut mistakes = vec![self.build_averaging_mistake().require_distinct()];
        if let Some(max_utility) = self.solved.utilities.iter().max() {
            let feedback = text!(
                "{} is the best single run, but the agent cannot choose its luck.",
                max_utility
            );
            mistakes.push(USES_BEST_RUN_ONLY.into_known_wrong_answer(max_utility, feedback));
        }
        mistakes.extend(self.build_greedy_mistake());
        mistakes.extend(self.build_fixed_plan_mistake());
        mistakes
    }

    fn build_averaging_mistake(&self) -> KnownWrongAnswer {
        let compute_utility = |run: &FinishedRun| {
            let utility = run.utility(self.formatter.world);
            utility.expect("`DecisionProblem::solve` checks that every run has a utility")
        };
        let decisions = DecisionTreeNode::build_nodes_by_backward_induction(
            &self.solved.all_runs,
            compute_utility,
            DecisionTreeNode::compute_expected_value,
            compute_mean_action_value,
        );
        let value = self
            .formatter
            .aggregate_initial_state_values(&decisions, DecisionTreeNode::compute_expected_value);
        let feedback = text!(
            "{} averages over the actions as well. The agent chooses those, so take the best.",
            &value
        );
        AVERAGES_ACTIONS.into_known_wrong_answer(value, feedback)
    }

    /// Values the agent that starts with the action that is best at horizon 1, and then acts
    /// optimally. Returns `None` unless scores are summed and there is one initial state.
    fn build_greedy_mistake(&self) -> Option<KnownWrongAnswer> {
        let world = self.formatter.world;
        if world.scoring != Scoring::Sum || world.initial_states.len() != 1 {
            return None;
        }
        let one_step_world = World {
            horizon: Some(1),
            ..world.clone()
        };
        let one_step_runs = enumerate_runs(&one_step_world, &AllActionsPolicy).ok()?;
        let one_step_decisions = self
            .formatter
            .evaluate_tree_for_expected_utility(&one_step_runs);
        let action = one_step_decisions.last()?.find_best_action()?;

        let root = self.solved.decisions.last()?;
        let choice = root.choices.iter().find(|choice| choice.action == action)?;
        let feedback = text!(
            "{} comes from starting with {}, which looks best for one step but leads to less \
             later.",
            &choice.value,
            self.formatter.format_name(action)
        );
        Some(CHOOSES_GREEDILY.into_known_wrong_answer(&choice.value, feedback))
    }

    /// Values the best sequence of actions that is fixed in advance.
    fn build_fixed_plan_mistake(&self) -> Option<KnownWrongAnswer> {
        let ScenarioFormatter { world, names, .. } = self.formatter;
        let choice_points = self
            .solved
            .decisions
            .iter()
            .filter(|node| node.choices.len() > 1)
            .map(|node| &node.history)
            .collect_vec();
        let plan_length = choice_points
            .iter()
            .map(|history| history.transitions.len() + 1)
            .max()?;
        if !(MIN_PLAN_LENGTH..=MAX_PLAN_LENGTH).contains(&plan_length)
            || names.actions.len() > MAX_PLAN_ACTION_COUNT
        {
            return None;
        }
        let (value, plan) = std::iter::repeat_n(names.all_actions(), plan_length)
            .multi_cartesian_product()
            .filter_map(|plan| {
                Some((
                    compute_fixed_plan_expected_utility(world, &choice_points, &plan)?,
                    plan,
                ))
            })
            .max()?;
        let feedback = text!(
            "{} is what the fixed plan {} gets. An agent can do better by looking at each result \
             before it chooses again.",
            &value,
            Text::join(self.formatter.format_names(plan), ", ")
        );
        Some(USES_FIXED_PLAN.into_known_wrong_answer(value, feedback))
    }
}

fn compute_mean_action_value(choices: &[EvaluatedAction]) -> Number {
    choices.iter().map(|choice| &choice.value).sum::<Number>() / integer(choices.len())
}

/// Returns the expected utility of doing `plan[n]` after each of `choice_points` that has `n`
/// actions. Returns `None` if the plan reaches a history where its action is not available.
fn compute_fixed_plan_expected_utility(
    world: &World,
    choice_points: &[&Run],
    plan: &[Action],
) -> Option<Number> {
    let rules = choice_points.iter().map(|history| {
        let pattern = RunPattern::from_complete_run(history.elements());
        (pattern, plan[history.transitions.len()])
    });
    let runs = enumerate_runs(world, &Agent::from_rules(rules)).ok()?;
    let has_undefined_action = runs.iter().any(|run| {
        matches!(
            run.termination_reason,
            TerminationReason::UndefinedAction(_)
        )
    });
    if has_undefined_action {
        return None;
    }
    expected_utility(world, &runs)
}
