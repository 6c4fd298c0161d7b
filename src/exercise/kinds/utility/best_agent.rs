//! Asks which of the scenario's agents has the highest expected utility.

use super::checked_utility::compute_utilities;
use crate::document::ChartBar;
use crate::exercise::prelude::*;

use crate::explain::common_mistakes::{
    JUDGES_BY_BEST_CASE, JUDGES_BY_WORST_CASE, UNWEIGHTED_AVERAGE,
};
use crate::model::collect_run_set;

const MAX_DENOMINATOR: u32 = 100;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BestAgentConfig {}

impl QuestionKind for BestAgentConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "best-agent",
        topic_id: "utility",
        title: "The best of these agents",
        is_core: true,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements {
            min_agent_count: 2,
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
    agents: Vec<EvaluatedAgent<'s>>,
    /// The indexes of the `agents` with the highest expected utility. Never empty.
    best_indexes: Vec<usize>,
    mistakes: Vec<KnownWrongAnswer>,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        let agents = scenario
            .agents
            .iter()
            .map(|agent| EvaluatedAgent::evaluate(agent, scenario, context))
            .collect::<GenerationResult<Vec<_>>>()?;
        let best_indexes = find_max_indexes(agents.iter().map(|agent| &agent.expected_utility));
        context.retry_unless(best_indexes.len() == 1)?;
        let mut run_sets = agents.iter().map(|agent| collect_run_set(&agent.runs));
        context.retry_unless(run_sets.all_unique())?;
        // Generated agents are equally likely to be best, but a pack's world may favour one.
        let target_index = context.target_index(agents.len());
        context.retry_unless(context.is_world_generated || best_indexes == [target_index])?;
        let mut denominators = agents.iter().map(|agent| agent.expected_utility.denom());
        context.retry_unless(denominators.all(|value| *value <= MAX_DENOMINATOR.into()))?;

        let mistakes = Self::list_mistakes(&agents, &best_indexes);
        // A wrong answer identifies a mistake only if no other mistake gives the same answer.
        let counts_by_answer = mistakes.iter().counts_by(|mistake| &mistake.value);
        context.retry_unless(counts_by_answer.values().contains(&1))?;
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            presentation: context.config.presentation,
            agents,
            best_indexes,
            mistakes,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Do not go by the best or the worst that could happen. Go by what each agent gets \
                 on average.",
            )
            .with_hint(
                "For each agent, multiply each run's probability by its utility, and add up. Then \
                 compare.",
            )
    }

    fn build_statement(&self) -> Document {
        let formatter = self.formatter;
        let mut statement = formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Shown)
            .append(formatter.describe_utility_function());
        for agent in &self.agents {
            statement = statement.append(formatter.describe_agent(agent.definition, &agent.runs));
        }
        statement
    }

    fn build_part(&self) -> Part {
        let text = text!("Which of these agents has the highest expected utility?");
        let options = self.agents.iter().map(EvaluatedAgent::format_name);
        let prompt = AnswerPrompt::choice("agent", text, options.collect(), self.best_indexes[0])
            .with_known_wrong_answers(self.mistakes.iter().cloned());
        let alternatives = self.best_indexes.iter().copied().map(AnswerValue::Choice);
        let runs_by_agent = self
            .agents
            .iter()
            .map(|agent| (agent.definition.name.clone(), agent.runs.clone()))
            .collect_vec();
        Part::with_alternative_correct_answers(prompt, alternatives)
            .with_cross_section_follow_through(move |earlier_answers| {
                compute_follow_through_best_agent(earlier_answers, &runs_by_agent)
            })
            .with_marks(4)
    }

    fn list_mistakes(agents: &[EvaluatedAgent], best_indexes: &[usize]) -> Vec<KnownWrongAnswer> {
        let build_mistake = |criterion: IncorrectRankingCriterion| {
            let scores = agents.iter().map(|agent| criterion.score(&agent.utilities));
            let index = find_unique_max_index(scores)?;
            if best_indexes.contains(&index) {
                return None;
            }
            let feedback = criterion.explain_why_top_agent_is_suboptimal(&agents[index]);
            Some(
                criterion
                    .mistake_kind()
                    .into_known_wrong_answer(AnswerValue::Choice(index), feedback),
            )
        };
        IncorrectRankingCriterion::ALL
            .into_iter()
            .filter_map(build_mistake)
            .collect()
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let best_names = self
            .best_indexes
            .iter()
            .map(|&index| self.agents[index].format_name());
        let bars = self.agents.iter().map(|agent| ChartBar {
            label: agent.format_name().with_highlight_id(agent.highlight_id()),
            value: agent.expected_utility.clone(),
            note: Text::default(),
        });
        let conclusion = Document::from(text!(
            "So {} is best, whatever any one run may bring.",
            Text::join_with_conjunction(best_names, "or")
        ))
        .with_figure(Figure::BarChart(bars.collect()));
        let highlight_id = self.agents[self.best_indexes[0]].highlight_id();
        self.agents
            .iter()
            .map(|agent| self.build_evaluation_step(agent))
            .chain([SolutionStep::new(conclusion).with_highlights([highlight_id])])
            .collect()
    }

    fn build_calculation(&self, agent: &EvaluatedAgent) -> Calculation {
        // The statement gives τ, whatever the presentation, and never lists whole runs.
        let mut calculation = self.formatter.build_expected_utility_calculation(
            &agent.definition.name,
            &agent.runs,
            WorldPresentation::Table,
        );
        for other in &self.agents {
            let label = text!("EU({})", other.format_name());
            calculation = calculation.with_confusable(other.expected_utility.clone(), label);
        }
        calculation
    }

    fn build_evaluation_step(&self, agent: &EvaluatedAgent) -> SolutionStep {
        let formatter = self.formatter;
        let name = agent.format_name();
        let run_lines = agent.runs.iter().map(|finished| {
            text!(
                "{}: P = {}, u = {}",
                formatter.format_run(&finished.run),
                formatter.format_probability_product(finished),
                formatter.format_utility_calculation(finished)
            )
        });
        let calculation = self.build_calculation(agent);
        let content = Document::from(text!("The runs of {}:", &name))
            .with_lines(run_lines)
            .with_paragraph(text!("EU({}) = {}", &name, calculation.format_equation()));

        let label = format!("EU({})", agent.definition.name);
        let key = FollowThroughKey::ExpectedUtility(agent.definition.name.clone());
        let prompt = AnswerPrompt::number(
            &label,
            text!("What is EU({})?", name),
            &agent.expected_utility,
        )
        .with_calculation(calculation)
        .with_follow_through_key(key);
        let run_highlights = agent
            .runs
            .iter()
            .flat_map(|finished| formatter.run_highlights(&finished.run));
        SolutionStep::new(content)
            .with_highlights(run_highlights)
            .with_highlights([agent.highlight_id()])
            .with_prompt(prompt)
    }
}

struct EvaluatedAgent<'s> {
    definition: &'s NamedAgent,
    runs: Vec<FinishedRun>,

    /// The utility of each of `runs`.
    utilities: Vec<Number>,
    expected_utility: Number,
}

impl<'s> EvaluatedAgent<'s> {
    fn evaluate(
        definition: &'s NamedAgent,
        scenario: &Scenario,
        context: &GenerationContext,
    ) -> GenerationResult<Self> {
        let runs = context.enumerate_runs(scenario, &definition.agent)?;
        let probabilities = context.compute_run_probabilities(&runs)?;
        let utilities = compute_utilities(&scenario.world, &runs)?;
        let expected_utility = std::iter::zip(&probabilities, &utilities)
            .map(|(probability, utility)| probability * utility)
            .sum();
        Ok(Self {
            definition,
            runs,
            utilities,
            expected_utility,
        })
    }

    fn format_name(&self) -> Text {
        Text::identifier(&self.definition.name)
    }

    fn highlight_id(&self) -> HighlightId {
        HighlightTarget::NamedRow(&self.definition.name).to_highlight_id()
    }
}

/// A way to rank agents that ignores the probabilities of their runs.
#[derive(Clone, Copy)]
enum IncorrectRankingCriterion {
    BestCase,
    WorstCase,
    UnweightedAverage,
}

impl IncorrectRankingCriterion {
    const ALL: [Self; 3] = [Self::BestCase, Self::WorstCase, Self::UnweightedAverage];

    fn mistake_kind(self) -> MistakeKind {
        match self {
            Self::BestCase => JUDGES_BY_BEST_CASE,
            Self::WorstCase => JUDGES_BY_WORST_CASE,
            Self::UnweightedAverage => UNWEIGHTED_AVERAGE,
        }
    }

    /// Returns `None` if `utilities` is empty.
    fn score(self, utilities: &[Number]) -> Option<Number> {
        match self {
            Self::BestCase => utilities.iter().max().cloned(),
            Self::WorstCase => utilities.iter().min().cloned(),
            Self::UnweightedAverage => (!utilities.is_empty())
                .then(|| utilities.iter().sum::<Number>() / integer(utilities.len())),
        }
    }

    /// Explains why `agent`, which this criterion ranks first, is not optimal.
    fn explain_why_top_agent_is_suboptimal(self, agent: &EvaluatedAgent) -> Text {
        let measure = match self {
            Self::BestCase => "best outcome",
            Self::WorstCase => "worst outcome",
            Self::UnweightedAverage => "plain average",
        };
        text!(
            "{agent} has the highest {measure}, {score}. But weighted by probability its runs \
             average {expected_utility}, and another agent's average more.",
            agent = agent.format_name(),
            measure = measure,
            score = self.score(&agent.utilities),
            expected_utility = &agent.expected_utility,
        )
    }
}

/// Finds the best agent by the expected utilities that the learner gave in earlier sections.
fn compute_follow_through_best_agent(
    earlier_answers: &EarlierAnswers,
    runs_by_agent: &[(String, Vec<FinishedRun>)],
) -> Option<FollowThroughAnswer> {
    let expected_utilities = runs_by_agent
        .iter()
        .map(|(name, runs)| earlier_answers.resolve_learner_expected_utility(name, runs))
        .collect::<Option<Vec<_>>>()?;
    let best_index = find_unique_max_index(expected_utilities)?;
    let is_trivial = runs_by_agent
        .iter()
        .any(|(name, runs)| earlier_answers.has_trivial_expected_utility(name, runs));
    Some(FollowThroughAnswer::new(AnswerValue::Choice(best_index)).with_trivial(is_trivial))
}

fn find_max_indexes<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<usize> {
    let entries = values.into_iter().enumerate();
    let maxima = entries.max_set_by(|(_, left), (_, right)| left.cmp(right));
    maxima.into_iter().map(|(index, _)| index).collect()
}

/// Returns `None` if `values` is empty or has a tie for the maximum.
fn find_unique_max_index<T: Ord>(values: impl IntoIterator<Item = T>) -> Option<usize> {
    find_max_indexes(values).into_iter().exactly_one().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tied_maximum_is_found() {
        assert_eq!(find_max_indexes([5, 2, 5]), [0, 2]);
    }

    #[test]
    fn a_maximum_is_unique_only_without_a_tie() {
        assert_eq!(find_unique_max_index([2, 5, 2]), Some(1));
        assert_eq!(find_unique_max_index([5, 2, 5]), None);
    }
}
