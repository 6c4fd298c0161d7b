//! One request for input, with its expected answer and its known wrong answers.

use itertools::Itertools;

use super::{FollowThroughKey, KnownWrongAnswer};
use crate::answer::{
    AnswerFormat, AnswerParseError, AnswerValue, LetterCase, NumberKind, ParsedResponse,
    SentenceParser, YesNoWords,
};
use crate::calculation::Calculation;
use crate::diagnosis::is_right_apart_from_rounding;
use crate::document::{Document, Text};
use crate::model::{Number, integer};
use crate::notation::{NameMatcher, has_terminating_decimal};

/// Options are put on one line if they are narrower than this in total.
const INLINE_OPTIONS_WIDTH_LIMIT: usize = 70;
/// The width of an option's letter and of the gap before it.
const OPTION_PADDING_WIDTH: usize = 7;
/// A shorter label could be part of an expression, so it is not stripped from a response.
const MIN_STRIPPED_LABEL_LENGTH: usize = 3;

#[derive(Clone, Debug)]
pub struct AnswerPrompt {
    /// The name of the answer, such as `EU(Ag1)`.
    pub label: String,
    /// The text without the options of a choice. [`Self::to_document`] returns both.
    pub stem: Document,
    /// Empty unless `format` is a choice.
    options: Vec<Text>,
    pub(super) option_letter_case: LetterCase,
    pub format: AnswerFormat,
    pub expected: AnswerValue,
    pub known_wrong_answers: Vec<KnownWrongAnswer>,
    pub follow_through_key: Option<FollowThroughKey>,
    /// How a numeric answer is computed. Its value is `expected`.
    calculation: Option<Calculation>,
    yes_no_words: YesNoWords,
}

impl AnswerPrompt {
    pub const PRECISION_NOTE: &str = "Give it exactly, or to three significant figures.";

    pub fn new(
        label: &str,
        text: impl Into<Document>,
        format: AnswerFormat,
        expected: AnswerValue,
    ) -> Self {
        Self {
            label: label.into(),
            stem: text.into(),
            options: Vec::new(),
            option_letter_case: LetterCase::Lower,
            format,
            expected,
            known_wrong_answers: Vec::new(),
            follow_through_key: None,
            calculation: None,
            yes_no_words: YesNoWords::default(),
        }
    }

    pub fn number(label: &str, text: Text, expected: &Number) -> Self {
        let format = AnswerFormat::from_number_kind(NumberKind::Any);
        Self::new(label, text, format, expected.into())
    }

    pub fn probability(label: &str, text: Text, expected: &Number) -> Self {
        let format = AnswerFormat::from_number_kind(NumberKind::Probability);
        Self::new(label, text, format, expected.into())
    }

    pub fn count(label: &str, text: Text, expected: impl Into<AnswerValue>) -> Self {
        let format = AnswerFormat::from_number_kind(NumberKind::Count);
        Self::new(label, text, format, expected.into())
    }

    pub fn yes_no(label: &str, text: Text, expected: bool) -> Self {
        Self::new(label, text, AnswerFormat::YesNo, expected.into())
    }

    /// Sets the words that mean `yes` and `no` in a sentence, such as "sound" and "unsound". Their
    /// inflections and negations follow from them.
    pub fn with_yes_no_words(
        self,
        yes: &'static [&'static str],
        no: &'static [&'static str],
    ) -> Self {
        Self {
            yes_no_words: YesNoWords { yes, no },
            ..self
        }
    }

    pub fn choice(label: &str, text: Text, options: Vec<Text>, expected_index: usize) -> Self {
        let format = AnswerFormat::Choice(NameMatcher::new(options.iter().map(Text::to_string)));
        Self {
            options,
            ..Self::new(label, text, format, AnswerValue::Choice(expected_index))
        }
    }

    pub fn choice_of_names(
        label: &str,
        text: Text,
        names: &[impl AsRef<str>],
        expected_index: usize,
    ) -> Self {
        let options = names.iter().map(|name| Text::identifier(name.as_ref()));
        Self::choice(label, text, options.collect(), expected_index)
    }

    pub fn set(
        label: &str,
        text: Text,
        names: &[impl AsRef<str>],
        expected_indexes: impl IntoIterator<Item = usize>,
    ) -> Self {
        let format = AnswerFormat::Set(NameMatcher::new(names.iter().map(AsRef::as_ref)));
        Self::new(
            label,
            text,
            format,
            AnswerValue::from_set_members(expected_indexes),
        )
    }

    pub fn sequence(
        label: &str,
        text: Text,
        names: &[impl AsRef<str>],
        expected_indexes: Vec<usize>,
    ) -> Self {
        let format = AnswerFormat::Sequence(NameMatcher::new(names.iter().map(AsRef::as_ref)));
        Self::new(label, text, format, AnswerValue::Sequence(expected_indexes))
    }

    /// Sets how the expected value is computed. The key always comes from the model, so a
    /// `calculation` with another value is a defect: it panics in a debug build, and is dropped in
    /// a release build.
    pub fn with_calculation(self, calculation: Calculation) -> Self {
        let has_expected_value = self.expected.as_number() == Some(calculation.value());
        debug_assert!(
            has_expected_value,
            "the calculation {} does not give {:?}",
            calculation.format_equation(),
            self.expected
        );
        Self {
            calculation: has_expected_value.then_some(calculation),
            ..self
        }
    }

    /// Records that the answer is easily confused with the value of each of `others`.
    pub(super) fn add_confusable_answers(&mut self, others: &[Calculation]) {
        self.calculation = self.calculation.take().map(|calculation| {
            others.iter().fold(calculation, |calculation, other| {
                calculation.with_confusable(other.value().clone(), other.describe())
            })
        });
    }

    pub fn calculation(&self) -> Option<&Calculation> {
        self.calculation.as_ref()
    }

    /// Returns whether `response` is the expected answer, an accepted rounding of it, or right
    /// working whose intermediate values are rounded.
    pub(super) fn accepts_response(&self, response: &ParsedResponse) -> bool {
        if response.matches(&self.expected) {
            return true;
        }
        let (Some(working), Some(value), Some(calculation)) = (
            response.working(),
            response.value.as_number(),
            self.resolve_calculation(),
        ) else {
            return false;
        };
        self.format.accepts_rounding() && is_right_apart_from_rounding(working, value, &calculation)
    }

    /// Returns the calculation of a numeric answer, which is only its value if none has been set.
    pub(super) fn resolve_calculation(&self) -> Option<Calculation> {
        let value = self.expected.as_number()?;
        Some(
            self.calculation
                .clone()
                .unwrap_or_else(|| Calculation::constant(value.clone())),
        )
    }

    /// Lets later sections of an exam-style question follow through from the response.
    pub fn with_follow_through_key(self, key: FollowThroughKey) -> Self {
        Self {
            follow_through_key: Some(key),
            ..self
        }
    }

    pub fn with_known_wrong_answers(
        mut self,
        answers: impl IntoIterator<Item = impl Into<Option<KnownWrongAnswer>>>,
    ) -> Self {
        self.known_wrong_answers
            .extend(answers.into_iter().filter_map(Into::into));
        self
    }

    /// Parses `input` as a value or, failing that, as a sentence that asserts one.
    pub fn parse_response(&self, input: &str) -> Result<ParsedResponse, AnswerParseError> {
        let stem_texts = self.stem.collect_texts();
        let parser = SentenceParser {
            format: &self.format,
            question_text: &format!("{} {}", self.label, stem_texts.iter().join(" ")),
            yes_no_words: self.yes_no_words,
        };
        parser.parse_reply(input, self.parse_labelled_value(input))
    }

    /// Parses `input`, which may have the label as its first or last word: "depth 3", "4 times".
    fn parse_labelled_value(&self, input: &str) -> Result<ParsedResponse, AnswerParseError> {
        self.format.parse(input).or_else(|error| {
            let response = self
                .strip_label_from_input(input)
                .and_then(|rest| self.format.parse(rest).ok());
            response.ok_or(error)
        })
    }

    fn strip_label_from_input<'i>(&self, input: &'i str) -> Option<&'i str> {
        if self.label.len() < MIN_STRIPPED_LABEL_LENGTH {
            return None;
        }
        let is_label = |word: &str| word.trim_end_matches('.').eq_ignore_ascii_case(&self.label);
        let (first_word, after_first_word) = input.trim().split_once(' ')?;
        if is_label(first_word) {
            return Some(after_first_word);
        }
        let (before_last_word, last_word) = input.trim().rsplit_once(' ')?;
        is_label(last_word).then_some(before_last_word)
    }

    /// Returns the stem, followed by the lettered options of a choice, or by the precision that is
    /// required of a number whose decimal does not terminate.
    pub fn to_document(&self) -> Document {
        let needs_precision = self
            .expected
            .as_number()
            .is_some_and(|number| !has_terminating_decimal(number));
        let note = Text::from(Self::PRECISION_NOTE).include_if(needs_precision);
        self.format_stem_and_options().with_paragraph(note)
    }

    pub fn format_stem_and_options(&self) -> Document {
        let mut lines = self
            .format
            .prefix_options_with_letters_or_bullets(&self.options, self.option_letter_case);
        let inline_width: usize = self
            .options
            .iter()
            .map(|option| option.to_string().len() + OPTION_PADDING_WIDTH)
            .sum();
        if !lines.is_empty() && inline_width < INLINE_OPTIONS_WIDTH_LIMIT {
            lines = vec![Text::join(lines, "   ")];
        }
        self.stem.clone().with_lines(lines)
    }
}

impl From<Number> for AnswerValue {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<&Number> for AnswerValue {
    fn from(number: &Number) -> Self {
        Self::Number(number.clone())
    }
}

impl From<usize> for AnswerValue {
    fn from(count: usize) -> Self {
        Self::Number(integer(count))
    }
}

impl From<bool> for AnswerValue {
    fn from(is_yes: bool) -> Self {
        Self::YesNo(is_yes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_lettered_when_the_prompt_is_formatted() {
        let mut prompt =
            AnswerPrompt::choice_of_names("action", "Which?".into(), &["go", "stay"], 0);
        assert_eq!(prompt.stem, "Which?".into());
        assert_eq!(
            prompt.to_document().collect_texts()[1].to_string(),
            "(a) go   (b) stay"
        );
        prompt.option_letter_case = LetterCase::Upper;
        assert_eq!(
            prompt.to_document().collect_texts()[1].to_string(),
            "(A) go   (B) stay"
        );
    }

    #[test]
    fn the_label_may_come_before_or_after_the_response() {
        let prompt = AnswerPrompt::count("depth", Text::default(), 3);
        for input in ["depth 3", "3 Depth."] {
            assert_eq!(
                prompt.parse_response(input).unwrap().value,
                3.into(),
                "{input}"
            );
        }
    }
}
