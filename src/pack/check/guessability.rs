//! Measures how often a fixed guess is correct over the questions of a template.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::answer::{AnswerFormat, AnswerValue};
use crate::question::{AnswerPrompt, Question};

/// A fixed guess may exceed the baseline success rate by this much.
const MAX_SUCCESS_RATE_EXCESS: f64 = 0.1;
/// An answer with no fixed options has no true baseline, so it is treated like a yes-no.
const FREE_ANSWER_BASELINE_RATE: f64 = 0.5;

#[derive(Default)]
pub struct GuessabilityStats {
    /// The keys describe the guesses, such as "option 2" or "the longest option".
    pub correct_counts_by_guess: BTreeMap<String, usize>,
    /// Some part is neither a yes-no nor a choice.
    pub has_free_text_answer: bool,
    /// The sum, over the questions, of the success rate of a uniformly random guess.
    baseline_rate_sum: f64,
    /// The combinations of answers that occur in questions with several yes-no or choice parts.
    combined_answers: BTreeSet<String>,
    question_count: usize,
}

impl GuessabilityStats {
    pub(super) fn record_question(&mut self, question: &Question) {
        let prompts = question.parts.iter().map(|part| &part.prompt);
        let combined_answer = prompts.clone().map(describe_correct_guess).join(", then ");
        let random_success_rate: Option<f64> = prompts
            .map(|prompt| count_answer_options(&prompt.format).map(|count| 1.0 / count as f64))
            .product();

        if let [part] = &question.parts[..] {
            for guess in list_successful_guessing_strategies(&part.prompt) {
                self.record_correct_guess(guess);
            }
        } else if random_success_rate.is_some() {
            self.combined_answers.insert(combined_answer.clone());
        }
        self.record_correct_guess(combined_answer);
        self.has_free_text_answer |= random_success_rate.is_none();
        self.baseline_rate_sum += random_success_rate.unwrap_or(FREE_ANSWER_BASELINE_RATE);
        self.question_count += 1;
    }

    fn record_correct_guess(&mut self, guess: String) {
        *self.correct_counts_by_guess.entry(guess).or_default() += 1;
    }

    /// Some combinations of answers to several parts are impossible. If three or more occur, the
    /// baseline is a random guess among those.
    pub fn baseline_success_rate(&self) -> f64 {
        if self.combined_answers.len() > 2 {
            1.0 / self.combined_answers.len() as f64
        } else {
            self.baseline_rate_sum / self.question_count as f64
        }
    }

    /// Describes the best fixed guess, if sampling error cannot explain its success rate.
    pub(super) fn describe_guessable_answer(&self) -> Option<String> {
        let counts = self.correct_counts_by_guess.iter();
        let (guess, &correct_count) = counts.max_by_key(|&(_, count)| count)?;
        let baseline = self.baseline_success_rate();
        let sample_size = self.question_count as f64;
        let standard_error = (baseline * (1.0 - baseline) / sample_size).sqrt();
        let max_rate = baseline + MAX_SUCCESS_RATE_EXCESS + 2.0 * standard_error;
        (correct_count as f64 / sample_size > max_rate)
            .then(|| format!("{guess} is right on {correct_count} of {sample_size} seeds"))
    }
}

fn count_answer_options(format: &AnswerFormat) -> Option<usize> {
    match format {
        AnswerFormat::YesNo => Some(2),
        AnswerFormat::Choice(options) => Some(options.names().len()),
        _ => None,
    }
}

fn describe_correct_guess(prompt: &AnswerPrompt) -> String {
    match &prompt.expected {
        AnswerValue::Choice(index) => format!("option {}", index + 1),
        value => prompt.format.to_input_string(value),
    }
}

/// For a choice, describes each strategy that picks the correct option by its text or its length.
fn list_successful_guessing_strategies(prompt: &AnswerPrompt) -> Vec<String> {
    let (AnswerFormat::Choice(options), &AnswerValue::Choice(correct_index)) =
        (&prompt.format, &prompt.expected)
    else {
        return Vec::new();
    };
    let mut other_lengths = options.names().iter().map(String::len).collect_vec();
    let correct_length = other_lengths.remove(correct_index);
    let mut strategies = vec![format!(
        "“{}”",
        prompt.format.to_input_string(&prompt.expected)
    )];
    if other_lengths.iter().all(|&length| length < correct_length) {
        strategies.push("the longest option".into());
    }
    if other_lengths.iter().all(|&length| length > correct_length) {
        strategies.push("the shortest option".into());
    }
    strategies
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Text;

    fn describe_yes_no_bank(yes_count: usize) -> Option<String> {
        let mut stats = GuessabilityStats::default();
        for index in 0..100 {
            let prompt = AnswerPrompt::yes_no("answer", Text::default(), index < yes_count);
            stats.record_question(&Question::new("", prompt));
        }
        stats.describe_guessable_answer()
    }

    #[test]
    fn an_excess_within_sampling_error_is_not_reported() {
        assert_eq!(describe_yes_no_bank(65), None);
    }

    #[test]
    fn a_larger_excess_names_the_guess() {
        assert_eq!(
            describe_yes_no_bank(80).unwrap(),
            "yes is right on 80 of 100 seeds"
        );
    }
}
