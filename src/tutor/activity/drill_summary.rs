//! Builds the summary page of a drill.

use std::time::Duration;

use super::summary::describe_strengths_and_weaknesses;
use crate::document::{Block, Document, Text, text};
use crate::tutor::{Attempt, Score, format_duration};

/// The score that a drill is compared with.
#[derive(Clone, Copy)]
pub(super) enum PersonalBest {
    NotSet,
    Set(Score),
    /// The drill has a fixed seed, so its questions can be memorized.
    NotEligible,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DrillEndReason {
    TimeExpired {
        /// The number of a question that had typed text, but was not complete.
        incomplete_question_number: Option<usize>,
    },
    StoppedEarly,
}

pub(super) fn build_drill_summary(
    attempts: &[Attempt],
    duration: Duration,
    ending: DrillEndReason,
    personal_best: PersonalBest,
) -> Document {
    let score = Attempt::sum_accuracy_scores(attempts);
    let mut lines = describe_accuracy_and_pace(score, duration);
    lines.push(describe_personal_best(score, ending, personal_best));
    let summary = Document::new()
        .with_block(Block::Heading("Summary of the drill".into()))
        .with_paragraph(describe_end_reason(ending, duration))
        .with_lines(lines);
    if attempts.is_empty() {
        return summary;
    }
    summary.append(describe_strengths_and_weaknesses(attempts, 0))
}

fn describe_end_reason(ending: DrillEndReason, duration: Duration) -> Text {
    match ending {
        DrillEndReason::StoppedEarly => text!("You stopped after {}.", format_duration(duration)),
        DrillEndReason::TimeExpired {
            incomplete_question_number: None,
        } => text!("Time is up."),
        DrillEndReason::TimeExpired {
            incomplete_question_number: Some(number),
        } => text!(
            "Time is up. Your answer to question {} was not complete, so it does not count.",
            number
        ),
    }
}

fn describe_accuracy_and_pace(score: Score, duration: Duration) -> Vec<Text> {
    if score.total == 0 {
        return vec![text!("You answered no questions.")];
    }
    let seconds_per_question = duration.as_secs_f64() / score.total as f64;
    let questions_per_minute = 60.0 / seconds_per_question.max(0.001);
    vec![
        text!("Accuracy: {} right ({}%).", score, score.percent()),
        text!(
            "Pace: {} seconds a question, or {} questions a minute.",
            format!("{seconds_per_question:.1}"),
            format!("{questions_per_minute:.1}")
        ),
    ]
}

fn describe_personal_best(
    score: Score,
    ending: DrillEndReason,
    personal_best: PersonalBest,
) -> Text {
    let is_complete = ending != DrillEndReason::StoppedEarly;
    match personal_best {
        PersonalBest::NotEligible => {
            text!("This drill has a fixed seed, so it does not count towards a personal best.")
        }
        PersonalBest::Set(best) if is_complete && score.earned > best.earned => text!(
            "A new personal best for these settings: {} right. It was {}.",
            score.earned,
            best.earned
        ),
        PersonalBest::Set(best) => {
            text!("Personal best for these settings: {} right.", best.earned)
        }
        PersonalBest::NotSet if is_complete => text!(
            "Personal best for these settings: {} right. This was your first drill with them.",
            score.earned
        ),
        PersonalBest::NotSet => {
            text!("There is no personal best for these settings yet. Only a whole drill counts.")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCORE: Score = Score {
        earned: 5,
        total: 6,
    };
    const LOWER_BEST: PersonalBest = PersonalBest::Set(Score {
        earned: 4,
        total: 4,
    });

    #[test]
    fn a_complete_drill_can_beat_the_personal_best() {
        let ending = DrillEndReason::TimeExpired {
            incomplete_question_number: None,
        };
        assert_eq!(
            describe_personal_best(SCORE, ending, LOWER_BEST).to_string(),
            "A new personal best for these settings: 5 right. It was 4."
        );
    }

    #[test]
    fn a_drill_that_stops_early_keeps_the_personal_best() {
        assert_eq!(
            describe_personal_best(SCORE, DrillEndReason::StoppedEarly, LOWER_BEST).to_string(),
            "Personal best for these settings: 4 right."
        );
    }

    #[test]
    fn the_pace_counts_every_answered_question() {
        let lines = describe_accuracy_and_pace(SCORE, Duration::from_secs(90));
        assert_eq!(
            lines[1].to_string(),
            "Pace: 15.0 seconds a question, or 4.0 questions a minute."
        );
    }
}
