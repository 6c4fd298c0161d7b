//! Decides whether a regenerated question is still the problem that a stored row refers to.
//!
//! The tutor's own wording may change between versions, so it must not affect the result. Attempts,
//! papers and bookmarks store a fingerprint. Rows from versions without fingerprints have only
//! rendered text, from which the problem data is extracted.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::marked_question::MarkedQuestion;
use crate::answer::AnswerFormat;
use crate::document::{Document, TextRole, course_glossary};
use crate::pack::{QuestionCode, QuestionFingerprint, QuestionInstance};
use crate::question::{AnswerPrompt, Part};
use crate::render::render_plain_text;
use crate::tutor::{Attempt, Mark};

/// The indentation of table rows, list items and legend entries in plain text.
const INDENT: &str = "  ";

/// What a stored row records about its question.
pub(super) struct StoredQuestionIdentity<'a> {
    pub code: &'a QuestionCode,
    pub fingerprint: Option<QuestionFingerprint>,
    /// The result of [`QuestionInstance::to_plain_text`] in the version that stored the row.
    pub text: &'a str,
}

impl StoredQuestionIdentity<'_> {
    /// Returns whether `instance` is the same problem. Its seed may differ from that of `code`,
    /// because an assignment without a fixed seed asks the same written question under new seeds.
    pub fn matches(&self, instance: &QuestionInstance) -> bool {
        if self.code.template_id != instance.code.template_id {
            return false;
        }
        let has_same_seed = self.code.seed == instance.code.seed;
        let is_built_in = instance.template.is_built_in();
        match self.fingerprint {
            // The fingerprint of a built-in question includes its seed.
            Some(fingerprint) if has_same_seed || !is_built_in => {
                return fingerprint == instance.fingerprint();
            }
            // A built-in code gives the same problem in every version.
            None if has_same_seed && is_built_in => return true,
            _ => {}
        }
        let current_text = instance.to_plain_text();
        if has_same_seed && !instance.template.is_written() {
            let names = collect_identifier_tokens(instance);
            ProblemNumbersAndNames::extract(self.text, &names)
                == ProblemNumbersAndNames::extract(&current_text, &names)
        } else {
            strip_tutor_additions(self.text) == strip_tutor_additions(&current_text)
        }
    }
}

/// Returns a line for each part, with its expected answer in input syntax and its marks.
pub(super) fn format_answer_key(instance: &QuestionInstance) -> String {
    instance
        .question
        .parts
        .iter()
        .map(format_answer_key_line)
        .join("\n")
}

fn format_answer_key_line(part: &Part) -> String {
    let answer = part.prompt.format.to_input_string(&part.prompt.expected);
    format!("{answer} [{}]", part.marks)
}

/// Removes the result of [`format_answer_key`] from the end of `stored_text`. Returns `None` if
/// that is not the key of `instance`.
pub(super) fn strip_matching_answer_key<'a>(
    mut stored_text: &'a str,
    instance: &QuestionInstance,
) -> Option<&'a str> {
    for part in instance.question.parts.iter().rev() {
        // The options of a generated question are the tutor's own wording.
        let can_be_reworded = matches!(part.prompt.format, AnswerFormat::Choice(_))
            && !instance.template.is_written();
        stored_text = if can_be_reworded {
            let without_marks = stored_text.strip_suffix(&format!(" [{}]", part.marks))?;
            let (earlier_lines, _) = without_marks.rsplit_once('\n')?;
            earlier_lines
        } else {
            stored_text.strip_suffix(&format!("\n{}", format_answer_key_line(part)))?
        };
    }
    Some(stored_text)
}

/// Returns whether `instance` has the problem and the answer key that `attempt` was marked against.
/// `remarked` holds its answers, marked again, and must have the same [`Mark`]. Without a
/// fingerprint, the score and the feedback of `remarked` are the only other evidence of the key.
pub(super) fn has_same_problem_and_key(
    instance: &QuestionInstance,
    remarked: &MarkedQuestion,
    attempt: &Attempt,
) -> bool {
    let stored = StoredQuestionIdentity {
        code: &attempt.code,
        fingerprint: attempt.fingerprint,
        text: &attempt.question_text,
    };
    let original_mark = match attempt.overall.mark {
        Mark::Typo => Mark::Incorrect,
        mark => mark,
    };
    if !stored.matches(instance) || remarked.mark() != original_mark {
        return false;
    }
    attempt.fingerprint.is_some()
        || instance.template.is_built_in()
        || (remarked.compute_total_score(&instance.question) == attempt.marks
            && feedback_quotes_same_answer_key(instance, remarked, &attempt.feedback_text))
}

/// Returns whether `stored_feedback` has every token of the answer key that the current feedback
/// quotes. The options of a generated question are the tutor's own wording, so only its numbers
/// and names count.
fn feedback_quotes_same_answer_key(
    instance: &QuestionInstance,
    remarked: &MarkedQuestion,
    stored_feedback: &str,
) -> bool {
    let prompts = instance.question.parts.iter().map(|part| &part.prompt);
    let answer_key = prompts
        .map(|prompt| prompt.format.format_value(&prompt.expected))
        .join(" ");
    let current_feedback = render_plain_text(&remarked.feedback().content);
    let names = collect_identifier_tokens(instance);
    split_tokens(&answer_key)
        .filter(|token| instance.template.is_written() || is_number_or_name_token(token, &names))
        .filter(|token| split_tokens(&current_feedback).contains(token))
        .all(|token| split_tokens(stored_feedback).contains(&token))
}

/// The numbers and names in the text of a generated question.
#[derive(Debug, PartialEq)]
struct ProblemNumbersAndNames<'a> {
    /// The tokens of each table row or list item, in order.
    rows: Vec<Vec<&'a str>>,
    /// Every token. Rewording may reorder or repeat those of a sentence, so this is a set.
    tokens: BTreeSet<&'a str>,
}

impl<'a> ProblemNumbersAndNames<'a> {
    fn extract(text: &'a str, names: &BTreeSet<String>) -> Self {
        let text = strip_legend(text);
        let data_tokens =
            |line| split_tokens(line).filter(|token| is_number_or_name_token(token, names));
        let rows = text
            .lines()
            .filter(|line| line.starts_with(INDENT))
            .map(|line| data_tokens(line).collect_vec())
            .filter(|row| !row.is_empty());
        Self {
            rows: rows.collect(),
            tokens: data_tokens(text).collect(),
        }
    }
}

/// Returns the tokens of the identifiers in the question: its states, actions, percepts and agents.
fn collect_identifier_tokens(instance: &QuestionInstance) -> BTreeSet<String> {
    let question = &instance.question;
    let prompts: Vec<_> = question
        .parts
        .iter()
        .map(|part| part.prompt.to_document())
        .collect();
    std::iter::once(&question.statement)
        .chain(&prompts)
        .flat_map(Document::collect_texts)
        .flat_map(|text| text.spans())
        .filter(|span| span.role == TextRole::Identifier)
        .flat_map(|span| split_tokens(&span.text))
        .map(String::from)
        .collect()
}

fn is_number_or_name_token(token: &str, names: &BTreeSet<String>) -> bool {
    let unsigned = token.trim_start_matches(['-', '−']);
    unsigned.starts_with(|character: char| character.is_ascii_digit()) || names.contains(token)
}

/// Splits `text` into words and numbers. A number keeps its sign, decimal point and fraction bar.
fn split_tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && !"_./-−".contains(character))
        .map(|token| token.trim_end_matches('.'))
        .filter(|token| !token.is_empty())
}

/// Removes the legend, the required precision and the brackets, which the tutor adds to an author's text.
fn strip_tutor_additions(text: &str) -> String {
    let precision_line = format!("\n{}", AnswerPrompt::PRECISION_NOTE);
    strip_legend(text)
        .replace(&precision_line, "")
        .replace(['(', ')'], "")
}

fn strip_legend(mut text: &str) -> &str {
    while let Some((earlier_lines, last_line)) = text.rsplit_once('\n')
        && is_legend_entry(last_line)
    {
        text = earlier_lines;
    }
    text
}

fn is_legend_entry(line: &str) -> bool {
    course_glossary()
        .iter()
        .filter_map(|term| term.symbol.as_deref())
        .any(|symbol| line.starts_with(&format!("{INDENT}{symbol} ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUESTION: &str = "Here is every run of Ag1.\n  \
        In sun, go leads to sea (0.7) or cliff (0.3)\n\
        What is EU(Ag1) after 2 steps?\n  \
        EU is expected utility.";

    fn has_same_data(stored_text: &str) -> bool {
        let names = ["Ag1", "sun", "go", "sea", "cliff"]
            .map(String::from)
            .into();
        ProblemNumbersAndNames::extract(stored_text, &names)
            == ProblemNumbersAndNames::extract(QUESTION, &names)
    }

    #[test]
    fn rewording_keeps_the_problem_data() {
        assert!(has_same_data(
            "Ag1 takes 2 steps.\n  From sun by go: sea 0.7, cliff 0.3\nFind its utility."
        ));
    }

    #[test]
    fn swapped_probabilities_change_the_problem_data() {
        let swapped = QUESTION.replace("(0.7) or cliff (0.3)", "(0.3) or cliff (0.7)");
        assert!(!has_same_data(&swapped));
    }

    #[test]
    fn a_renamed_state_changes_the_problem_data() {
        assert!(!has_same_data(&QUESTION.replace("sea", "lake")));
    }

    #[test]
    fn a_number_in_a_sentence_is_problem_data() {
        assert!(!has_same_data(&QUESTION.replace("2 steps", "3 steps")));
    }

    #[test]
    fn a_number_is_one_token() {
        let tokens = split_tokens("u = −2.5, or 1/3.").collect_vec();
        assert_eq!(tokens, ["u", "−2.5", "or", "1/3"]);
    }

    #[test]
    fn wording_is_compared_without_the_legend_and_brackets() {
        let normalized = strip_tutor_additions(
            "What is (−2)?\nGive it exactly, or to three significant figures.\n  EU is expected utility.",
        );
        assert_eq!(normalized, "What is −2?");
    }
}
