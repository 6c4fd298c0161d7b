//! Asks which episodes a report omitted from its mean.

use super::{build_episode_score_given, build_mean_calculation};
use crate::exercise::prelude::*;
use crate::model::units::rational::EpisodeScores;

const TRUSTS_REPORT: MistakeKind =
    MistakeKind::new("trusts-report", "taking a reported mean on trust");
const SCORES_OMITTED_AS_ZERO: MistakeKind = MistakeKind::new(
    "zero-for-left-out",
    "counting the episodes that were left out as 0",
);

const EPISODE_COUNT: usize = 6;

struct Episode {
    is_at_night: bool,
    has_crashed: bool,
    score: i64,
}

impl Episode {
    fn generate(rng: &mut SeededRng) -> Self {
        let is_at_night = rng.random_bool_with_probability(1, 2);
        let has_crashed = rng.random_bool_with_probability(1, 3);
        let score = if has_crashed {
            rng.random_integer_between(0, 4)
        } else {
            rng.random_integer_between(4, 12)
        };
        Self {
            is_at_night,
            has_crashed,
            score,
        }
    }
}

/// A group of episodes that a report could omit.
struct EpisodeOmissionRule {
    description: &'static str,
    is_omitted: fn(&Episode) -> bool,
}

/// The index in [`OMISSIONS`] of the one that keeps every episode.
const NO_OMISSION_INDEX: usize = 0;
const OMISSIONS: [EpisodeOmissionRule; 4] = [
    EpisodeOmissionRule {
        description: "nothing",
        is_omitted: |_| false,
    },
    EpisodeOmissionRule {
        description: "the crashes",
        is_omitted: |episode| episode.has_crashed,
    },
    EpisodeOmissionRule {
        description: "the night episodes",
        is_omitted: |episode| episode.is_at_night,
    },
    EpisodeOmissionRule {
        description: "the day episodes",
        is_omitted: |episode| !episode.is_at_night,
    },
];

impl EpisodeOmissionRule {
    /// Returns `None` if every episode of `log` is omitted.
    fn collect_remaining_scores(&self, log: &[Episode]) -> Option<EpisodeScores> {
        let remaining = log.iter().filter(|episode| !(self.is_omitted)(episode));
        EpisodeScores::new(remaining.map(|episode| integer(episode.score)))
    }
}

pub(super) struct Problem {
    log: [Episode; EPISODE_COUNT],
    /// The scores that remain after each of [`OMISSIONS`].
    remaining_scores: Vec<EpisodeScores>,
    /// The index in [`OMISSIONS`] of the report's omission.
    omission_index: usize,
    reported_mean: Number,
    true_mean: Number,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let log: [Episode; EPISODE_COUNT] = std::array::from_fn(|_| Episode::generate(context.rng));
        let remaining_scores: Vec<_> = OMISSIONS
            .iter()
            .map(|omission| omission.collect_remaining_scores(&log))
            .collect::<Option<_>>()
            .ok_or(GenerationError::Retry)?;
        let means = remaining_scores
            .iter()
            .map(EpisodeScores::mean)
            .collect_vec();
        let has_single_score = remaining_scores
            .iter()
            .any(|episodes| episodes.scores().len() < 2);
        if !means.iter().all_unique() || has_single_score {
            return Err(GenerationError::Retry);
        }
        let omission_index = context.target_index(OMISSIONS.len());
        let reported_mean = means[omission_index].clone();
        let true_mean = means[NO_OMISSION_INDEX].clone();
        context.retry_unless(reported_mean >= true_mean)?;
        // Both means should be short decimals.
        context.retry_unless((&reported_mean * integer(20)).is_integer())?;
        context.retry_unless((&true_mean * integer(2)).is_integer())?;
        Ok(Self {
            log,
            remaining_scores,
            omission_index,
            reported_mean,
            true_mean,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::from_parts(self.build_statement(), self.build_parts())
            .with_steps(self.build_solution_steps())
            .with_hint("Leave out each group in turn, and see which gives the reported mean.")
    }

    fn build_statement(&self) -> Document {
        let rows = self.log.iter().enumerate().map(|(index, episode)| {
            let time = if episode.is_at_night { "night" } else { "day" };
            let ending = if episode.has_crashed {
                "crash"
            } else {
                "normal"
            };
            [
                (index + 1).into(),
                time.into(),
                ending.into(),
                episode.score.into(),
            ]
        });
        let setting = text!(
            "A report says that an agent's mean score is {}. This is the whole log.",
            &self.reported_mean
        );
        let table =
            Table::new(["Episode", "time", "ending", "score"], rows).with_highlightable_rows();
        Document::from(setting).with_figure(table)
    }

    fn build_parts(&self) -> Vec<Part> {
        let trusts_report = TRUSTS_REPORT.into_known_wrong_answer(
            AnswerValue::Choice(NO_OMISSION_INDEX),
            text!(
                "All six together do not have a mean of {}.",
                &self.reported_mean
            ),
        );
        let options = OMISSIONS.map(|omission| Text::from(omission.description));
        let text = text!("What did the report leave out?");
        let omission_prompt =
            AnswerPrompt::choice("left out", text, options.into(), self.omission_index)
                .with_known_wrong_answers([trusts_report]);

        let text = text!("What is the mean of all six episodes?");
        let mean_prompt = AnswerPrompt::number("mean", text, &self.true_mean)
            .with_calculation(self.build_remaining_mean_calculation(NO_OMISSION_INDEX))
            .with_known_wrong_answers(self.list_mean_mistakes());
        vec![omission_prompt.into(), mean_prompt.into()]
    }

    fn list_mean_mistakes(&self) -> [KnownWrongAnswer; 2] {
        let reported_scores = self.remaining_scores[self.omission_index].scores();
        [
            TRUSTS_REPORT.into_numeric_wrong_answer(
                self.reported_mean.clone(),
                "is the report's figure, which does not cover them all.",
            ),
            SCORES_OMITTED_AS_ZERO.into_numeric_wrong_answer(
                reported_scores.iter().sum::<Number>() / integer(EPISODE_COUNT),
                "gives 0 to the episodes that were left out. They have scores of their own.",
            ),
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = (0..OMISSIONS.len())
            .map(|index| self.build_remaining_mean_step(index))
            .collect_vec();
        steps.push(SolutionStep::new(text!(
            "So it left out {}. The mean of all six is {}.",
            OMISSIONS[self.omission_index].description,
            &self.true_mean
        )));
        steps
    }

    fn build_remaining_mean_step(&self, omission_index: usize) -> SolutionStep {
        let description = OMISSIONS[omission_index].description;
        let mean = self.build_remaining_mean_calculation(omission_index);
        let content = text!(
            "With {} left out, the mean is {}.",
            description,
            mean.format_expanded_equation()
        );
        let text = text!("What is the mean with {} left out?", description);
        let expected = self.remaining_scores[omission_index].mean();
        SolutionStep::new(content)
            .with_highlights(mean.collect_highlights())
            .with_prompt(AnswerPrompt::number("mean", text, &expected).with_calculation(mean))
    }

    fn build_remaining_mean_calculation(&self, omission_index: usize) -> Calculation {
        let omission = &OMISSIONS[omission_index];
        let scores = self
            .log
            .iter()
            .positions(|episode| !(omission.is_omitted)(episode))
            .map(|index| build_episode_score_given(index, &integer(self.log[index].score)))
            .collect_vec();
        let label_suffix = match omission_index {
            NO_OMISSION_INDEX => String::new(),
            _ => format!(" with {} left out", omission.description),
        };
        build_mean_calculation(&scores, &label_suffix)
    }
}
