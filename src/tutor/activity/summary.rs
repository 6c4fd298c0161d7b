//! Builds the summaries of practice: the score, strengths, weaknesses and mistakes.

use itertools::Itertools;

use crate::document::{Block, Document, Text, text};
use crate::tutor::{Attempt, Mark};

/// Summarizes `attempts[start_index..]`. The earlier attempts count only in the running totals.
pub(super) fn build_practice_summary(attempts: &[Attempt], start_index: usize) -> Document {
    let recent_attempts = &attempts[start_index..];
    let first_number = start_index + 1;
    let heading = match recent_attempts.len() {
        1 => format!("Summary of question {first_number}"),
        _ => format!("Summary of questions {first_number} to {}", attempts.len()),
    };
    let total =
        text!(" In all: {}.", Attempt::sum_accuracy_scores(attempts)).include_if(start_index > 0);
    Document::new()
        .with_block(Block::Heading(heading.into()))
        .with_paragraph(describe_score(recent_attempts) + total)
        .append(describe_strengths_and_weaknesses(attempts, start_index))
}

pub(super) fn build_assignment_summary(attempts: &[Attempt], assignment_name: &str) -> Document {
    let heading = text!(
        "Summary of the whole session: {}",
        Text::verbatim(assignment_name)
    );
    Document::new()
        .with_block(Block::Heading(heading))
        .with_paragraph(describe_score(attempts))
        .append(describe_strengths_and_weaknesses(attempts, 0))
}

fn describe_score(attempts: &[Attempt]) -> Text {
    let score = Attempt::sum_accuracy_scores(attempts);
    let self_assessed_count = attempts.len() - score.total;
    let self_assessed = Text::format_count_with_noun(self_assessed_count, "answer");
    let sentences = [
        text!("You got {} right.", score).include_if(score.total > 0),
        text!("You judged {} yourself.", self_assessed).include_if(self_assessed_count > 0),
    ];
    Text::join(sentences, " ")
}

/// Lists the strong skills, the weak skills and the mistakes of `attempts[start_index..]`.
pub(super) fn describe_strengths_and_weaknesses(
    attempts: &[Attempt],
    start_index: usize,
) -> Document {
    let recent_attempts = &attempts[start_index..];
    let mut strengths = Vec::new();
    let mut weaknesses = Vec::new();
    let titles = recent_attempts
        .iter()
        .map(|attempt| &attempt.overall.skill_title);
    for title in titles.unique() {
        let skill_attempts = recent_attempts
            .iter()
            .filter(|attempt| attempt.overall.skill_title == *title)
            .collect_vec();
        let line = describe_skill_performance(title, &skill_attempts);
        if skill_attempts
            .iter()
            .all(|attempt| attempt.is_unaided_success())
        {
            strengths.push(line);
        } else {
            weaknesses.push(line);
        }
    }
    if strengths.is_empty() {
        strengths.push("Nothing is secure yet. In practice, try a hint or go step by step.".into());
    }
    if weaknesses.is_empty() {
        weaknesses.push("Nothing from these. Go on to harder ones.".into());
    }
    let mistakes = describe_mistakes(recent_attempts, attempts);
    Document::from(Text::strong("Good at"))
        .with_lines(strengths)
        .with_paragraph(Text::strong("To practise"))
        .with_lines(weaknesses)
        .with_paragraph(Text::strong("Mistakes seen").include_if(!mistakes.is_empty()))
        .with_lines(mistakes)
}

fn describe_skill_performance(title: &str, attempts: &[&Attempt]) -> Text {
    let score = Attempt::sum_accuracy_scores(attempts.iter().copied());
    let has_mark = |mark| attempts.iter().any(|attempt| attempt.overall.mark == mark);
    let has_aided_success = attempts
        .iter()
        .any(|attempt| attempt.is_correct() && attempt.help_usage.is_any_used());
    let has_improved = attempts.iter().any(|attempt| !attempt.is_correct())
        && attempts.last().is_some_and(|attempt| attempt.is_correct());
    let remarks = [
        text!("{} right", score).include_if(score.total > 0),
        text!("by your own judgement").include_if(score.total < attempts.len()),
        text!("with help").include_if(has_aided_success),
        text!("some skipped").include_if(has_mark(Mark::Skipped)),
        text!("with a typo").include_if(has_mark(Mark::Typo)),
        text!("and the last was right").include_if(has_improved),
    ];
    text!("{}: {}", Text::verbatim(title), Text::join(remarks, ", "))
}

/// Returns a line for each kind of mistake in `recent_attempts`, with its count in `all_attempts`.
pub(super) fn describe_mistakes(
    recent_attempts: &[Attempt],
    all_attempts: &[Attempt],
) -> Vec<Text> {
    let counts = all_attempts.iter().flat_map(Attempt::mistakes).counts();
    let mistakes = recent_attempts.iter().flat_map(Attempt::mistakes).unique();
    mistakes
        .map(|mistake| {
            let results = all_attempts.iter().flat_map(Attempt::skill_results);
            // A yes-no or a choice can be a guess, so it does not prove its cause.
            let is_unproven = results
                .filter(|result| result.mistake.as_ref() == Some(mistake))
                .all(|result| result.option_count.is_some());
            let count = counts[mistake];
            let repetition = text!(" ({} times so far)", count).include_if(count > 1);
            text!("perhaps ").include_if(is_unproven)
                + Text::verbatim(&*mistake.description)
                + repetition
        })
        .collect()
}
