//! Asks for the mean, variance and standard deviation of an agent's scores.

use super::{build_episode_count, build_episode_score_given, build_mean_calculation};
use crate::exercise::prelude::*;
use crate::model::units::rational::{EpisodeScores, compute_square_root};
use crate::notation::MathFunction;

const TOTAL_AS_MEAN: MistakeKind =
    MistakeKind::new("total-for-mean", "giving a total in place of a mean");
const USES_SAMPLE_VARIANCE: MistakeKind = MistakeKind::new(
    "sample-variance",
    "dividing by one fewer than the number of episodes",
);
const SKIPS_SQUARING: MistakeKind = MistakeKind::new(
    "distances-not-squared",
    "not squaring the distances from the mean",
);
const VARIANCE_AS_DEVIATION: MistakeKind = MistakeKind::new(
    "variance-for-deviation",
    "giving the variance as the standard deviation",
);

struct SpreadCalculations {
    mean: Calculation,
    sum_of_squares: Calculation,
    variance: Calculation,
    standard_deviation: Calculation,
}

impl SpreadCalculations {
    /// The variance of `episodes` must have a rational square root.
    fn new(episodes: &EpisodeScores) -> Self {
        let scores = episodes
            .scores()
            .iter()
            .enumerate()
            .map(|(index, score)| build_episode_score_given(index, score))
            .collect_vec();
        let mean = build_mean_calculation(&scores, "");
        let episode_count = build_episode_count(scores.len(), "");
        let squares = scores.iter().zip(1_usize..).map(|(score, number)| {
            let deviation = (score.clone() - mean.clone())
                .with_label(text!("the score in episode {} minus the mean", number));
            build_square(deviation).with_item("episode", number)
        });
        let sum_of_squares = Calculation::sum(squares)
            .with_label("the total of the squared distances from the mean");

        let total_of_squared_scores = Calculation::sum(scores.iter().cloned().map(build_square))
            .with_label("the total of the squared scores");
        let mean_square = (total_of_squared_scores / episode_count.clone())
            .with_label("the mean of the squared scores");
        let variance_from_mean_square =
            (mean_square - build_square(mean.clone())).with_label("the variance");

        let variance = (sum_of_squares.clone() / episode_count)
            .with_label("the variance")
            .with_alternative_route(variance_from_mean_square);
        let standard_deviation =
            Calculation::function(MathFunction::SquareRoot, [variance.clone()])
                .with_label("the standard deviation");
        Self {
            mean,
            sum_of_squares,
            variance,
            standard_deviation,
        }
    }
}

fn build_square(base: Calculation) -> Calculation {
    Calculation::power(base, Calculation::constant(integer(2)))
}

pub(super) struct Problem {
    episodes: EpisodeScores,
    episode_count: i64,
    /// Each score minus the mean.
    deviations: Vec<i64>,
    sum_of_squares: i64,
    variance: Number,
    standard_deviation: Number,
    calculations: SpreadCalculations,
}

impl Problem {
    pub fn generate(rng: &mut SeededRng) -> GenerationResult<Self> {
        let episode_count = rng.random_integer_between(4, 5);
        let mean = rng.random_integer_between(8, 20);
        let mut deviations = (1..episode_count)
            .map(|_| rng.random_integer_between(-6, 6))
            .collect_vec();
        deviations.push(-deviations.iter().sum::<i64>());
        let sum_of_squares: i64 = deviations.iter().map(|deviation| deviation.pow(2)).sum();
        let has_integer_root = (2..=5).any(|root| root * root * episode_count == sum_of_squares);
        let scores = deviations.iter().map(|deviation| mean + deviation);
        if !has_integer_root || scores.clone().any(i64::is_negative) {
            return Err(GenerationError::Retry);
        }
        let episodes = EpisodeScores::new(scores.map(integer)).ok_or(GenerationError::Retry)?;
        let variance = episodes.variance();
        let standard_deviation = compute_square_root(&variance).ok_or(GenerationError::Retry)?;
        Ok(Self {
            calculations: SpreadCalculations::new(&episodes),
            episodes,
            episode_count,
            deviations,
            sum_of_squares,
            variance,
            standard_deviation,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_mean_prompt())
            .with_part(self.build_variance_part())
            .with_part(self.build_standard_deviation_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "The variance is a mean too: the mean of the squared distances from the \
                mean score.",
            )
    }

    fn build_statement(&self) -> Text {
        let scores = self
            .episodes
            .scores()
            .iter()
            .enumerate()
            .map(|(index, score)| {
                Text::from(score).with_highlight_id(HighlightId::from_key(index))
            });
        let scores = Text::join_with_conjunction(scores, "and");
        text!(
            "In {} episodes an agent scores {}.",
            self.episode_count,
            scores
        )
    }

    fn build_mean_prompt(&self) -> AnswerPrompt {
        let mean = self.episodes.mean();
        AnswerPrompt::number("mean", text!("What is its mean score?"), &mean)
            .with_calculation(self.calculations.mean.clone())
            .with_known_wrong_answers([self.build_total_as_mean_mistake(&mean)])
    }

    fn build_variance_part(&self) -> Part {
        let text = text!("What is the population variance?");
        let prompt = AnswerPrompt::number("variance", text, &self.variance)
            .with_calculation(self.calculations.variance.clone())
            .with_known_wrong_answers(self.list_variance_mistakes());
        let episodes = self.episodes.clone();
        Part::from(prompt).with_follow_through(move |earlier_values| {
            let mean = earlier_values.first()?.as_number()?;
            let variance = episodes.compute_squared_deviations(mean).mean();
            Some(FollowThroughAnswer::new(variance).with_trivial(*mean == integer(0)))
        })
    }

    fn build_standard_deviation_part(&self) -> Part {
        let mistake = VARIANCE_AS_DEVIATION.into_numeric_wrong_answer(
            self.variance.clone(),
            "is the variance. Take its square root.",
        );
        let text = text!("What is the standard deviation?");
        let prompt = AnswerPrompt::number("deviation", text, &self.standard_deviation)
            .with_calculation(self.calculations.standard_deviation.clone())
            .with_known_wrong_answers([mistake]);
        Part::from(prompt).with_follow_through(|earlier_values| {
            let variance = earlier_values.last()?.as_number()?;
            let root = compute_square_root(variance)?;
            Some(FollowThroughAnswer::new(&root).with_trivial(root == *variance))
        })
    }

    fn list_variance_mistakes(&self) -> [KnownWrongAnswer; 3] {
        let count = self.episode_count;
        let uses_sample_variance = USES_SAMPLE_VARIANCE.into_numeric_wrong_answer(
            ratio(self.sum_of_squares, count - 1),
            text!(
                "divides by {}. The population variance divides by {}.",
                count - 1,
                count
            ),
        );
        let total_distance = self.deviations.iter().copied().map(i64::abs).sum();
        let skips_squaring = SKIPS_SQUARING.into_numeric_wrong_answer(
            ratio(total_distance, count),
            "is the mean distance. Square each first.",
        );
        [
            self.build_total_as_mean_mistake(&self.variance),
            uses_sample_variance,
            skips_squaring,
        ]
    }

    fn build_total_as_mean_mistake(&self, mean: &Number) -> KnownWrongAnswer {
        TOTAL_AS_MEAN.into_numeric_wrong_answer(
            mean * integer(self.episode_count),
            text!("is the total. Divide it by {}.", self.episode_count),
        )
    }

    fn build_solution_steps(&self) -> [SolutionStep; 3] {
        let calculations = &self.calculations;
        let content = text!(
            "The mean is {}.",
            calculations.mean.format_expanded_equation()
        );
        let mean_step = SolutionStep::new(content).with_prompt(self.build_mean_prompt());

        let content = text!(
            "The distances from it are {}. Their squares add up to {}.",
            Text::join(self.deviations.iter().copied(), ", "),
            calculations.sum_of_squares.format_equation()
        );
        let text = text!("What do the squared distances from the mean add up to?");
        let prompt = AnswerPrompt::number("total", text, &integer(self.sum_of_squares))
            .with_calculation(calculations.sum_of_squares.clone());
        let squares_step = SolutionStep::new(content).with_prompt(prompt);

        let conclusion = text!(
            "The variance is {}, and its square root is {}.",
            calculations.variance.format_equation(),
            &self.standard_deviation
        );
        let conclusion_step = SolutionStep::new(conclusion)
            .with_calculation(&calculations.variance)
            .with_calculation(&calculations.standard_deviation);
        [mean_step, squares_step, conclusion_step]
    }
}
