//! The formats that an answer can have, and conversion between their text and their values.

use std::sync::Arc;

use itertools::Itertools;

use super::choice::{can_label_with_letters, index_to_letter, parse_choice, parse_yes_no};
use super::input::normalize_input;
use super::lists::{parse_integers, parse_name_indices};
use super::number::{have_common_rounding, parse_numeric_response};
use super::{
    AnswerParseError, AnswerValue, KeyValueTableFormat, NumberKind, ParsedResponse, RunParser,
};
use crate::document::Text;
use crate::model::Run;
use crate::notation::{NameMatcher, sanitize_text};

/// The case of the letters that label a choice's options. A response may use either case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LetterCase {
    Lower,
    Upper,
}

impl LetterCase {
    fn convert_letter(self, letter: char) -> char {
        match self {
            Self::Lower => letter.to_ascii_lowercase(),
            Self::Upper => letter.to_ascii_uppercase(),
        }
    }
}

#[derive(Clone, Debug)]
pub enum AnswerFormat {
    Number {
        kind: NumberKind,
        /// Whether unevaluated arithmetic is rejected.
        must_be_evaluated: bool,
    },
    YesNo,
    Choice(NameMatcher),
    Set(NameMatcher),
    Sequence(NameMatcher),
    /// Holds the number of integers that the question asks for.
    IntegerSequence(usize),
    Run(RunParser),
    RunSet(RunParser),
    Table(Arc<KeyValueTableFormat>),
    /// Any text. The learner marks it against a model answer.
    FreeText,
}

impl AnswerFormat {
    pub fn from_number_kind(kind: NumberKind) -> Self {
        Self::Number {
            kind,
            must_be_evaluated: false,
        }
    }

    pub fn parse(&self, input: &str) -> Result<ParsedResponse, AnswerParseError> {
        let text = match self {
            Self::Number { .. } => normalize_input(&input.trim().replace('\n', ";"))?,
            _ => normalize_input(input)?,
        };
        let value = match self {
            Self::Number {
                kind,
                must_be_evaluated,
            } => return parse_numeric_response(&text, *kind, *must_be_evaluated),
            Self::YesNo => AnswerValue::YesNo(parse_yes_no(&text)?),
            Self::Choice(options) => AnswerValue::Choice(parse_choice(&text, options)?),
            Self::Set(matcher) => {
                AnswerValue::from_set_members(parse_name_indices(&text, matcher)?)
            }
            Self::Sequence(matcher) => AnswerValue::Sequence(parse_name_indices(&text, matcher)?),
            Self::IntegerSequence(count) => {
                AnswerValue::IntegerSequence(parse_integers(&text, *count)?)
            }
            Self::Run(parser) => AnswerValue::Run(parser.parse_run(&text)?),
            Self::RunSet(parser) => {
                AnswerValue::RunSet(parser.parse_runs(&text)?.into_iter().collect())
            }
            Self::Table(table_format) => table_format.parse(&text)?,
            Self::FreeText => AnswerValue::FreeText(sanitize_text(input.trim())),
        };
        Ok(value.into())
    }

    /// Shows how `response` was parsed, without evaluating the learner's arithmetic.
    pub fn format_response(&self, response: &ParsedResponse) -> Text {
        match response.working() {
            Some(working) => working.format_lines(),
            None => self.format_value(&response.value),
        }
    }

    /// Returns the answer that `response` gives. A number is as it was typed.
    pub fn format_given_answer(&self, response: &ParsedResponse) -> Text {
        let (Some(working), Some(value)) = (response.working(), response.value.as_number()) else {
            return self.format_value(&response.value);
        };
        if working.ends_with_number() {
            working.result().format_expression()
        } else {
            Text::format_number_with_decimal(value)
        }
    }

    /// Formats `value` for display. It has the precondition of [`Self::to_input_string`].
    pub fn format_value(&self, value: &AnswerValue) -> Text {
        match (self, value) {
            (_, AnswerValue::Number(number)) => number.into(),
            (Self::Choice(_) | Self::FreeText, _) => Text::verbatim(self.to_input_string(value)),
            _ => Text::identifier(self.to_input_string(value)),
        }
    }

    /// Returns text that [`Self::parse`] converts back to `value`.
    ///
    /// # Panics
    ///
    /// In a debug build, if `value` needs the names of another variant of `AnswerFormat`. A release
    /// build returns an empty string.
    pub fn to_input_string(&self, value: &AnswerValue) -> String {
        let text = self.try_to_input_string(value);
        debug_assert!(
            text.is_some(),
            "{value:?} is not a value of the `{}` format",
            self.json_name()
        );
        text.unwrap_or_default()
    }

    fn try_to_input_string(&self, value: &AnswerValue) -> Option<String> {
        let text = match (self, value) {
            (_, AnswerValue::Number(number)) => number.to_string(),
            (_, AnswerValue::YesNo(true)) => "yes".into(),
            (_, AnswerValue::YesNo(false)) => "no".into(),
            (_, AnswerValue::IntegerSequence(integers)) => integers.iter().join(", "),
            (_, AnswerValue::FreeText(text)) => text.replace('\n', " "),
            (Self::Choice(options), AnswerValue::Choice(index)) => options.names()[*index].clone(),
            (Self::Set(matcher), AnswerValue::Set(indices)) => {
                format!("{{{}}}", join_names(matcher, indices))
            }
            (Self::Sequence(_), AnswerValue::Sequence(indices)) if indices.is_empty() => {
                "[]".into()
            }
            (Self::Sequence(matcher), AnswerValue::Sequence(indices)) => {
                join_names(matcher, indices)
            }
            (Self::Run(parser), AnswerValue::Run(run)) => parser.format_run(run),
            (Self::RunSet(parser), AnswerValue::RunSet(runs)) => {
                let members = runs.iter().map(|run| parser.format_run(run)).join(", ");
                format!("{{{members}}}")
            }
            (Self::Table(table_format), AnswerValue::Table(entries)) => {
                table_format.format_entries(entries)
            }
            (Self::Table(_), AnswerValue::NoSolution) => "none".into(),
            _ => return None,
        };
        Some(text)
    }

    /// Returns `None` unless this format is a run or a set of runs.
    pub fn format_run(&self, run: &Run) -> Option<String> {
        match self {
            Self::Run(parser) | Self::RunSet(parser) => Some(parser.format_run(run)),
            _ => None,
        }
    }

    /// Returns whether one response could match both `left` and `right`.
    pub fn can_one_response_match_both(&self, left: &AnswerValue, right: &AnswerValue) -> bool {
        if left == right {
            return true;
        }
        let numbers = left.as_number().zip(right.as_number());
        self.accepts_rounding()
            && numbers.is_some_and(|(left, right)| have_common_rounding(left, right))
    }

    /// Returns whether [`Self::parse`] rejects `value` as a likely input error.
    pub fn is_rejected_as_invalid(&self, value: &AnswerValue) -> bool {
        self.number_kind()
            .zip(value.as_number())
            .is_some_and(|(kind, number)| kind.is_likely_input_error(number))
    }

    pub fn accepts_rounding(&self) -> bool {
        self.number_kind() != Some(NumberKind::Count)
    }

    fn number_kind(&self) -> Option<NumberKind> {
        match self {
            Self::Number { kind, .. } => Some(*kind),
            _ => None,
        }
    }

    /// Returns the name of this format in JSON output.
    pub fn json_name(&self) -> &'static str {
        match self {
            Self::Number { kind, .. } => match kind {
                NumberKind::Any => "number",
                NumberKind::Probability => "probability",
                NumberKind::Count => "count",
            },
            Self::YesNo => "yes-no",
            Self::Choice(_) => "choice",
            Self::Set(_) => "set",
            Self::Sequence(_) | Self::IntegerSequence(_) => "sequence",
            Self::Run(_) => "run",
            Self::RunSet(_) => "runs",
            Self::Table(_) => "table",
            Self::FreeText => "prose",
        }
    }

    /// Returns a short phrase that tells the learner what to type.
    pub fn input_hint(&self) -> String {
        let hint = match self {
            Self::Number {
                kind,
                must_be_evaluated,
            } => match (kind, must_be_evaluated) {
                (NumberKind::Count, true) => "a whole number, worked out",
                (NumberKind::Count, false) => "a whole number, or working such as 5^2",
                (_, true) => "a fraction or a decimal, worked out",
                (NumberKind::Probability, false) => {
                    "a fraction, a decimal, a percentage or your working"
                }
                (NumberKind::Any, false) => "a fraction, a decimal or your working",
            },
            Self::YesNo => "yes or no",
            Self::Choice(_) if self.has_lettered_options() => "an option's letter or its words",
            Self::Choice(_) => "one of the options",
            Self::Set(_) => "names with commas between them, or {} if there are none",
            Self::Sequence(_) => "names in order, with commas or spaces between them",
            Self::IntegerSequence(_) => {
                "whole numbers in order, with commas or spaces between them"
            }
            Self::Run(_) => "states and actions in turn, with spaces between them",
            Self::RunSet(_) => "each run as states and actions in turn, with ; between runs",
            Self::Table(table_format) => return table_format.input_hint(),
            Self::FreeText => "a few sentences, to compare with a model answer",
        };
        hint.into()
    }

    /// Prefixes each of `options` with its letter, or with a bullet if letters cannot select them.
    pub fn prefix_options_with_letters_or_bullets(
        &self,
        options: &[Text],
        letter_case: LetterCase,
    ) -> Vec<Text> {
        let has_letters = self.has_lettered_options();
        let labelled_options = options.iter().enumerate().map(|(index, option)| {
            let label = match index_to_letter(index) {
                Some(letter) if has_letters => format!("({}) ", letter_case.convert_letter(letter)),
                _ => "• ".into(),
            };
            Text::verbatim(label) + option
        });
        labelled_options.collect()
    }

    fn has_lettered_options(&self) -> bool {
        matches!(self, Self::Choice(options) if can_label_with_letters(options))
    }
}

fn join_names<'i>(matcher: &NameMatcher, indices: impl IntoIterator<Item = &'i usize>) -> String {
    let names = matcher.names();
    indices.into_iter().map(|&index| &names[index]).join(", ")
}

/// Returns whether `input`, typed at a confirmation prompt, means yes.
pub fn is_yes(input: &str) -> bool {
    AnswerFormat::YesNo
        .parse(input)
        .is_ok_and(|response| response.value == AnswerValue::YesNo(true))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ratio;

    #[test]
    fn a_formatted_response_does_not_evaluate_arithmetic() {
        let format = AnswerFormat::from_number_kind(NumberKind::Any);
        let formatted = ["0.4x8+.6(2)", "-2^3^2", "4 2/5", "1-(2-3)"].map(|input| {
            let response = format.parse(input).unwrap();
            format.format_response(&response).to_string()
        });
        assert_eq!(
            formatted,
            ["0.4 × 8 + 0.6 × 2", "−2^(3^2)", "4 2/5", "1 − (2 − 3)"]
        );
    }

    #[test]
    fn numbers_with_a_common_rounding_are_ambiguous() {
        let format = AnswerFormat::from_number_kind(NumberKind::Any);
        let [two_thirds, rounding, other] =
            [ratio(2, 3), ratio(67, 100), ratio(7, 10)].map(AnswerValue::Number);
        assert!(format.can_one_response_match_both(&two_thirds, &rounding));
        assert!(!format.can_one_response_match_both(&two_thirds, &other));
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic(expected = "Choice(0) is not a value of the `yes-no` format")]
    fn formatting_a_value_of_another_format_panics() {
        AnswerFormat::YesNo.to_input_string(&AnswerValue::Choice(0));
    }
}
