//! Asks for P(Ψ | Ag, Env): the total probability of the runs that succeed.

use crate::exercise::prelude::*;
use crate::explain::common_mistakes::{LAST_STATE_ONLY, LAST_TRANSITION_ONLY};

const COUNTS_RUNS: MistakeKind = MistakeKind::new(
    "counts-runs",
    "counting runs instead of adding their probabilities",
);
const GIVES_FAILURE: MistakeKind =
    MistakeKind::new("gives-failure", "giving the probability of failure");
const COUNTS_EACH_GOAL: MistakeKind = MistakeKind::new(
    "counts-twice",
    "counting a run once for each goal that it passes",
);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SuccessProbabilityConfig {}

impl QuestionKind for SuccessProbabilityConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "success-probability",
        topic_id: "tasks",
        title: "Probability of success",
        is_core: true,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements {
            min_agent_count: 1,
            needs_probabilities: true,
            ..WorldRequirements::TASK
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
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        let (agent, runs) = context.choose_agent_with_runs(scenario)?;
        let problem = Self {
            formatter: ScenarioFormatter::new(scenario),
            presentation: context.config.presentation,
            agent,
            probabilities: context.compute_run_probabilities(&runs)?,
            runs,
        };
        let run_count = problem.runs.len();
        let success_count = problem.successful_runs().count();
        context.retry_unless((1..run_count).contains(&success_count))?;
        // A single successful run leaves nothing to add, so only a third of the larger problems
        // may have just one.
        context.retry_unless(success_count > 1 || run_count < 4 || context.target_index(3) == 0)?;
        Ok(problem)
    }

    fn build_question(&self) -> Question {
        let calculation = self.build_calculation();
        Question::new(self.build_statement(), self.build_part(&calculation))
            .with_steps(self.build_solution_steps(&calculation))
            .with_hint(
                "First decide which runs succeed. Look at every state of a run, not only its last.",
            )
            .with_hint("Find the probability of each run that succeeds, and add those up.")
            .with_agent(self.agent)
    }

    fn build_statement(&self) -> Document {
        let setting = self.formatter.describe_agent_and_environment(
            self.presentation,
            self.agent,
            &self.runs,
            ProbabilityVisibility::Shown,
            None,
        );
        setting.append(self.formatter.describe_task())
    }

    /// Returns the sum over the successful runs, with 1 minus the failing runs as a second route.
    fn build_calculation(&self) -> Calculation {
        let formatter = self.formatter;
        let build_term = |finished: &FinishedRun| {
            formatter
                .build_probability_calculation(finished, self.presentation)
                .with_item("run", formatter.format_run(&finished.run))
        };
        let label = text!("P(Ψ)");
        let success =
            Calculation::sum(self.successful_runs().map(build_term)).with_label(label.clone());
        let failing_runs = self
            .runs
            .iter()
            .filter(|run| !run.is_successful(formatter.world));
        let failure =
            Calculation::sum(failing_runs.map(build_term)).with_label("the probability of failure");
        if failure.is_leaf() {
            return success;
        }
        success.with_alternative_route(failure.into_complement().with_label(label))
    }

    fn build_part(&self, calculation: &Calculation) -> Part {
        let text = text!(
            "What is P(Ψ), the probability that {} succeeds?",
            Text::identifier(&self.agent.name)
        );
        let prompt =
            AnswerPrompt::probability("P(Ψ)", text, &self.sum_successful_run_probabilities().total)
                .with_calculation(calculation.clone())
                .with_known_wrong_answers(self.list_mistakes());
        let agent_name = self.agent.name.clone();
        let runs = self.runs.clone();
        Part::from(prompt).with_cross_section_follow_through(move |earlier_answers| {
            compute_follow_through_success_probability(earlier_answers, &agent_name, &runs)
        })
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let world = self.formatter.world;
        let success_count = self.successful_runs().count();
        let run_count = self.runs.len();
        let counts_runs = COUNTS_RUNS.into_known_wrong_answer(
            ratio(success_count as i64, run_count as i64),
            text!(
                "{} out of {} treats the runs as equally likely. Add their probabilities instead.",
                success_count,
                run_count
            ),
        );

        let failure = integer(1) - self.sum_successful_run_probabilities().total;
        let feedback = text!(
            "{} is the probability of the runs that fail. Success is the rest.",
            &failure
        );
        let gives_failure = GIVES_FAILURE.into_known_wrong_answer(failure, feedback);

        let sum =
            self.sum_run_probabilities(|run| self.formatter.is_last_state_successful(run).into());
        let feedback = text!(
            "{} judges each run by its last state, but every state on the way counts.",
            sum.equation
        );
        let last_state_only = LAST_STATE_ONLY.into_known_wrong_answer(sum.total, feedback);

        let sum = self.sum_run_probabilities(|run| {
            let goal_count = run.visits.iter().filter(|visit| visit.is_goal).count();
            usize::from(run.is_successful(world)) * goal_count.max(1)
        });
        let feedback = text!(
            "{} counts a run each time that it is in G. A run succeeds only once.",
            sum.equation
        );
        let counts_each_goal = COUNTS_EACH_GOAL.into_known_wrong_answer(sum.total, feedback);

        let mut mistakes = vec![
            counts_runs.require_distinct(),
            gives_failure.require_distinct(),
            last_state_only,
            counts_each_goal,
        ];
        if self.has_probabilities_to_multiply() {
            let last_factors = self
                .successful_runs()
                .filter_map(|run| self.formatter.list_probability_factors(run).pop());
            let sum = SumWithEquation::new(last_factors.collect());
            let feedback = text!(
                "{} uses only each run's last step. Multiply along the whole run.",
                sum.equation
            );
            mistakes.push(LAST_TRANSITION_ONLY.into_known_wrong_answer(sum.total, feedback));
        }
        mistakes
    }

    fn build_solution_steps(&self, calculation: &Calculation) -> Vec<SolutionStep> {
        let formatter = self.formatter;
        let mut steps = Vec::new();
        steps.extend(formatter.build_runs_step(
            self.presentation,
            self.agent,
            &self.runs,
            ProbabilityVisibility::Shown,
        ));
        steps.extend(formatter.build_success_steps(&self.runs));
        if self.has_probabilities_to_multiply() {
            steps.extend(formatter.build_run_probability_steps(
                self.successful_runs(),
                self.runs.len(),
                self.presentation,
            ));
        }
        let conclusion = text!(
            "Add up the runs that succeed: P(Ψ) = {}.",
            calculation.format_equation()
        );
        let highlights = self
            .successful_runs()
            .flat_map(|finished| formatter.run_highlights(&finished.run));
        let step = SolutionStep::new(conclusion).with_highlights(highlights);
        steps.push(step.with_calculation(calculation));
        steps
    }

    /// Returns `false` if the statement gives the probability of each whole run.
    fn has_probabilities_to_multiply(&self) -> bool {
        self.presentation != WorldPresentation::Runs
    }

    fn successful_runs(&self) -> impl Iterator<Item = &FinishedRun> + Clone {
        let world = self.formatter.world;
        self.runs.iter().filter(|run| run.is_successful(world))
    }

    fn sum_successful_run_probabilities(&self) -> SumWithEquation {
        self.sum_run_probabilities(|run| run.is_successful(self.formatter.world).into())
    }

    /// Adds the probability of each run as many times as `count_terms` returns for it.
    fn sum_run_probabilities(
        &self,
        count_terms: impl Fn(&FinishedRun) -> usize,
    ) -> SumWithEquation {
        let terms = std::iter::zip(&self.runs, &self.probabilities)
            .flat_map(|(run, probability)| std::iter::repeat_n(probability, count_terms(run)));
        SumWithEquation::new(terms.cloned().collect())
    }
}

/// Computes P(Ψ) from the runs and probabilities that the learner gave in earlier sections.
fn compute_follow_through_success_probability(
    earlier_answers: &EarlierAnswers,
    agent_name: &str,
    correct_runs: &[FinishedRun],
) -> Option<FollowThroughAnswer> {
    let runs = earlier_answers.resolve_learner_or_correct_runs(agent_name, correct_runs)?;
    let probability = runs
        .iter()
        .filter(|run| run.is_successful(earlier_answers.world))
        .map(|run| earlier_answers.resolve_learner_or_correct_probability(run))
        .sum::<Option<Number>>()?;
    let is_trivial = probability == integer(0)
        || earlier_answers.has_too_few_runs_for_marks(agent_name, correct_runs);
    Some(FollowThroughAnswer::new(probability).with_trivial(is_trivial))
}

struct SumWithEquation {
    /// For example, "0.2 + 0.3 = 0.5". With fewer than two terms it is only the total.
    equation: Text,
    total: Number,
}

impl SumWithEquation {
    fn new(terms: Vec<Number>) -> Self {
        let total: Number = terms.iter().sum();
        let left_side = text!("{} = ", Text::join(&terms, " + ")).include_if(terms.len() > 1);
        Self {
            equation: left_side + &total,
            total,
        }
    }
}
