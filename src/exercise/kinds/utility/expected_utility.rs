//! Asks for EU(Ag, Env) = Σ u(r) P(r | Ag, Env).

use num_traits::Signed;

use super::checked_utility::compute_utilities;
use crate::exercise::prelude::*;
use crate::explain::common_mistakes::{
    LAST_TRANSITION_ONLY, UNWEIGHTED_AVERAGE, USES_BEST_RUN_ONLY,
};
use crate::explain::{WeightedSum, build_weighted_sum_text_and_total};

const UNWEIGHTED_SUM: MistakeKind =
    MistakeKind::new("plain-sum", "adding utilities without their probabilities");
const USES_LIKELIEST_RUN_ONLY: MistakeKind =
    MistakeKind::new("likeliest-run", "looking only at the likeliest run");
const REPEATS_RUN_PROBABILITY: MistakeKind = MistakeKind::new(
    "multiplies-again",
    "multiplying a whole run's probability again",
);
const DIVIDES_BY_RUN_COUNT: MistakeKind = MistakeKind::new(
    "divides-again",
    "dividing a weighted sum by the number of runs",
);
const DROPS_MINUS_SIGN: MistakeKind = MistakeKind::new("drops-minus", "dropping a minus sign");

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectedUtilityConfig {}

impl QuestionKind for ExpectedUtilityConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "expected-utility",
        topic_id: "utility",
        title: "Expected utility",
        is_core: true,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements {
            min_agent_count: 1,
            ..WorldRequirements::UTILITY
        })
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        Ok(Problem::generate(&scenario, context)?.build_question())
    }
}

struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    agent: &'s NamedAgent,
    runs: Vec<FinishedRun>,
    /// The probability of each of `runs`.
    probabilities: Vec<Number>,
    /// The utility of each of `runs`.
    utilities: Vec<Number>,
    expected_utility: Number,
    /// A term for each of `runs`.
    calculation: Calculation,
    /// Whether the learner must multiply several probabilities to get that of some run.
    has_probabilities_to_multiply: bool,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        let config = context.config;
        let (agent, runs) = context.choose_agent_with_runs(scenario)?;
        let probabilities = context.compute_run_probabilities(&runs)?;
        let utilities = compute_utilities(&scenario.world, &runs)?;
        if config.world_config.has_negative_utility {
            context.retry_unless(utilities.iter().any(Signed::is_negative))?;
        }
        if config.world_file.is_none() {
            let min_action_count = usize::from(config.world_config.steps);
            let mut action_counts = runs.iter().map(|finished| finished.run.transitions.len());
            context.retry_unless(action_counts.any(|count| count >= min_action_count))?;
        }

        let formatter = ScenarioFormatter::new(scenario);
        let expected_utility = std::iter::zip(&probabilities, &utilities)
            .map(|(probability, utility)| probability * utility)
            .sum();
        let calculation =
            formatter.build_expected_utility_calculation(&agent.name, &runs, config.presentation);
        let has_probabilities_to_multiply = config.presentation != WorldPresentation::Runs
            && runs
                .iter()
                .any(|run| formatter.list_probability_factors(run).len() > 1);
        Ok(Self {
            formatter,
            presentation: config.presentation,
            agent,
            runs,
            probabilities,
            utilities,
            expected_utility,
            calculation,
            has_probabilities_to_multiply,
        })
    }

    fn build_question(&self) -> Question {
        let method_hint = if self.has_probabilities_to_multiply {
            "Multiply along each run to get its probability. Then multiply that by its utility, \
             and add up."
        } else {
            "Multiply each run's probability by its utility, and add up."
        };
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "It is an average of the runs' utilities, but one in which a likelier run counts \
                 for more.",
            )
            .with_hint(method_hint)
            .with_agent(self.agent)
    }

    fn build_statement(&self) -> Document {
        let formatter = self.formatter;
        let shows_utilities = self.shows_run_utilities();
        let format_utility = |run: &FinishedRun| Text::from(run.utility(formatter.world));
        let setting = formatter.describe_agent_and_environment(
            self.presentation,
            self.agent,
            &self.runs,
            ProbabilityVisibility::Shown,
            shows_utilities.then_some(("u", &format_utility)),
        );
        setting.append(
            formatter
                .describe_utility_function()
                .include_if(!shows_utilities),
        )
    }

    fn build_part(&self) -> Part {
        let agent_name = self.agent.name.clone();
        let label = format!("EU({agent_name})");
        let text = text!(
            "What is EU({}), its expected utility?",
            Text::identifier(&agent_name)
        );
        let prompt = AnswerPrompt::number(&label, text, &self.expected_utility)
            .with_calculation(self.calculation.clone())
            .with_known_wrong_answers(self.list_mistakes())
            .with_follow_through_key(FollowThroughKey::ExpectedUtility(agent_name.clone()));
        let correct_runs = self.runs.clone();
        Part::from(prompt).with_cross_section_follow_through(move |earlier_answers| {
            let value =
                earlier_answers.resolve_learner_expected_utility(&agent_name, &correct_runs)?;
            let is_trivial =
                earlier_answers.has_trivial_expected_utility(&agent_name, &correct_runs);
            Some(FollowThroughAnswer::new(value).with_trivial(is_trivial))
        })
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let mut mistakes = Vec::from(self.list_averaging_mistakes());
        mistakes.extend(self.list_single_run_mistakes());
        mistakes.extend(self.list_probability_mistakes());
        if self.utilities.iter().any(Signed::is_negative) {
            let mistake = build_weighted_sum_mistake(
                DROPS_MINUS_SIGN,
                &self.probabilities,
                &self.utilities.iter().map(Signed::abs).collect_vec(),
                "drops a minus sign. A negative utility pulls the average down",
            );
            mistakes.push(mistake.require_distinct());
        }
        if self.presentation != WorldPresentation::Runs {
            mistakes.extend(self.list_run_utility_mistakes());
        }
        mistakes
    }

    fn list_averaging_mistakes(&self) -> [KnownWrongAnswer; 3] {
        let run_count = self.runs.len();
        let sum = Text::join(
            self.utilities.iter().map(Text::parenthesize_if_negative),
            " + ",
        );
        let total: Number = self.utilities.iter().sum();

        let average = &total / integer(run_count);
        let feedback = text!(
            "({sum}) ÷ {run_count} = {average} treats the {run_count} runs as equally likely, but \
             they are not.",
            sum = &sum,
            run_count = run_count,
            average = &average,
        );
        let unweighted_average = UNWEIGHTED_AVERAGE.into_known_wrong_answer(average, feedback);

        let feedback = text!(
            "{} = {} adds the utilities as if every run happened. Only one will, so weight each by \
             its probability.",
            sum,
            &total
        );
        let unweighted_sum = UNWEIGHTED_SUM.into_known_wrong_answer(total, feedback);

        let feedback = text!(
            "That is the weighted sum, {}, divided by {}. The probabilities total 1, so it is an \
             average already.",
            &self.expected_utility,
            run_count
        );
        let quotient = &self.expected_utility / integer(run_count);
        let divides_by_run_count = DIVIDES_BY_RUN_COUNT.into_known_wrong_answer(quotient, feedback);
        [
            unweighted_average.require_distinct(),
            unweighted_sum,
            divides_by_run_count.require_distinct(),
        ]
    }

    fn list_single_run_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let mut mistakes = Vec::new();
        if let Some(max_utility) = self.utilities.iter().max() {
            let feedback = text!(
                "{} is the utility of the best run, but the other runs can happen too.",
                max_utility
            );
            mistakes.push(USES_BEST_RUN_ONLY.into_known_wrong_answer(max_utility, feedback));
        }
        let likeliest_runs = std::iter::zip(&self.probabilities, &self.utilities)
            .max_set_by_key(|&(probability, _)| probability);
        if let [(probability, utility)] = likeliest_runs[..] {
            let feedback = text!(
                "{} is the utility of the likeliest run, but that run has probability only {}. The \
                 others count too.",
                utility,
                probability
            );
            mistakes.push(USES_LIKELIEST_RUN_ONLY.into_known_wrong_answer(utility, feedback));
        }
        mistakes
    }

    fn list_probability_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let mut mistakes = Vec::new();
        if self.has_probabilities_to_multiply {
            // A run with no factors is certain.
            let last_factors = self.runs.iter().map(|run| {
                let mut factors = self.formatter.list_probability_factors(run);
                factors.pop().unwrap_or(integer(1))
            });
            let mistake = build_weighted_sum_mistake(
                LAST_TRANSITION_ONLY,
                &last_factors.collect_vec(),
                &self.utilities,
                "uses only each run's last step. A run needs all of its steps, so multiply along \
                 it",
            );
            mistakes.push(mistake.require_distinct());
        }
        if self.presentation == WorldPresentation::Runs {
            let powers =
                std::iter::zip(&self.runs, &self.probabilities).map(|(finished, probability)| {
                    probability.pow(finished.run.transitions.len() as i32)
                });
            mistakes.push(build_weighted_sum_mistake(
                REPEATS_RUN_PROBABILITY,
                &powers.collect_vec(),
                &self.utilities,
                "uses each probability once for every step, but it is already that of the whole \
                 run",
            ));
        }
        mistakes
    }

    /// Lists the mistakes in computing u(r) that give a value for every run.
    fn list_run_utility_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let run_mistakes = self
            .runs
            .iter()
            .flat_map(|run| self.formatter.list_utility_mistakes(run))
            .collect_vec();
        let mut mistakes = Vec::new();
        for mistake in run_mistakes.iter().unique_by(|mistake| &mistake.kind) {
            let wrong_utilities = run_mistakes
                .iter()
                .filter(|other| other.kind == mistake.kind)
                .map(|other| other.utility.clone())
                .collect_vec();
            if wrong_utilities.len() == self.runs.len() {
                mistakes.push(build_weighted_sum_mistake(
                    mistake.kind.clone(),
                    &self.probabilities,
                    &wrong_utilities,
                    mistake.explanation,
                ));
            }
        }
        mistakes
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let formatter = self.formatter;
        let mut steps = Vec::new();
        steps.extend(formatter.build_runs_step(
            self.presentation,
            self.agent,
            &self.runs,
            ProbabilityVisibility::Shown,
        ));
        if self.presentation == WorldPresentation::Runs {
            steps.extend((0..self.runs.len()).map(|index| self.build_run_contribution_step(index)));
        } else {
            steps.extend(formatter.build_run_probability_steps(
                &self.runs,
                self.runs.len(),
                self.presentation,
            ));
        }
        if !self.shows_run_utilities() {
            steps.extend(formatter.build_run_utility_steps(&self.runs));
            if formatter.is_utility_last_state_score() {
                steps.push(self.build_last_state_scores_step());
            }
        }
        steps.push(self.build_total_step());
        steps
    }

    fn build_run_contribution_step(&self, run_index: usize) -> SolutionStep {
        let run = &self.runs[run_index].run;
        let term = &self.probabilities[run_index] * &self.utilities[run_index];
        let calculation = self.calculation.operands()[run_index].clone();
        let content = text!(
            "{} adds {}.",
            self.formatter.format_run(run),
            calculation.format_equation()
        );
        let text = text!(
            "How much does the run {} add to the expected utility?",
            self.formatter.format_run(run)
        );
        SolutionStep::new(content)
            .with_highlights(self.formatter.run_highlights(run))
            .with_prompt(AnswerPrompt::number("share", text, &term).with_calculation(calculation))
    }

    fn build_last_state_scores_step(&self) -> SolutionStep {
        let formatter = self.formatter;
        let scores = std::iter::zip(&self.runs, &self.utilities).map(|(finished, utility)| {
            text!(
                "{} for {}",
                utility,
                formatter.format_name(finished.run.last_state())
            )
        });
        let content = text!(
            "Each run scores what its last state does: {}.",
            Text::join_with_conjunction(scores.unique(), "and")
        );
        let highlights = self
            .runs
            .iter()
            .flat_map(|finished| formatter.score_highlights(&finished.run));
        SolutionStep::new(content).with_highlights(highlights)
    }

    fn build_total_step(&self) -> SolutionStep {
        let instruction = "Multiply each run's probability by its utility, and add them up:";
        SolutionStep::from_calculation(instruction, &self.calculation)
    }

    /// Returns whether the statement gives u(r) beside each run, in place of the scoring rule.
    fn shows_run_utilities(&self) -> bool {
        match self.presentation {
            WorldPresentation::Runs => true,
            WorldPresentation::Tree => self.formatter.is_utility_last_state_score(),
            WorldPresentation::Table | WorldPresentation::Lists => false,
        }
    }
}

/// Builds the mistake whose answer is Σ `weights` × `utilities`. In the feedback, that equation is
/// the subject of `explanation`.
fn build_weighted_sum_mistake(
    kind: MistakeKind,
    weights: &[Number],
    utilities: &[Number],
    explanation: &str,
) -> KnownWrongAnswer {
    let WeightedSum { expression, total } =
        build_weighted_sum_text_and_total(weights.iter().zip(utilities));
    kind.into_known_wrong_answer(
        &total,
        text!("{} = {} {}.", expression, &total, explanation),
    )
}
