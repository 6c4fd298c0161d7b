//! One part of a question in the form that Moodle marks: a list of correct and incorrect answers.

use itertools::Itertools;
use num_traits::{Signed, Zero};

use super::html::to_moodle_html;
use crate::answer::{AnswerFormat, AnswerValue, NumberKind};
use crate::document::{Text, text};
use crate::model::Number;
use crate::notation::{compute_power_of_ten, format_rounded_decimal};
use crate::question::Part;
use crate::render::render_inline_html;

/// Moodle compares in floating point, which is reliable to this many significant digits.
const MAX_SIGNIFICANT_DIGITS: i32 = 12;
/// Decimal places that are written beyond those requested, to centre the tolerance interval.
const GUARD_DIGIT_COUNT: usize = 8;
/// The characters that have a meaning in cloze code or in the HTML around it.
const CLOZE_SPECIAL_CHARACTERS: &str = "&<>\"#~\\/=%";

pub(super) struct MoodleAnswerField {
    pub answers: Vec<MoodleAnswer>,
    /// The precision that is requested: `Some(0)` for a count, and `None` for multiple choice.
    decimal_places: Option<i32>,
}

pub(super) struct MoodleAnswer {
    text: Text,
    pub is_correct: bool,
    feedback: Text,
}

impl MoodleAnswer {
    fn new(part: &Part, value: &AnswerValue, decimal_places: Option<i32>) -> Self {
        let text = match (value.as_number(), decimal_places) {
            (Some(number), Some(places)) => {
                format_rounded_decimal(number, places as usize + GUARD_DIGIT_COUNT)
            }
            _ => part.prompt.format.to_input_string(value),
        };
        let mut wrong_answers = part.prompt.known_wrong_answers.iter();
        let wrong_answer = wrong_answers.find(|answer| answer.value == *value);
        Self {
            text: Text::verbatim(text),
            is_correct: part.correct_values().contains(value),
            feedback: wrong_answer.map(|answer| &answer.feedback).into(),
        }
    }

    pub fn render_feedback(&self) -> String {
        to_moodle_html(render_inline_html(&self.feedback))
    }
}

impl MoodleAnswerField {
    /// The error is the reason why Moodle cannot mark `part`.
    pub fn from_part(part: &Part) -> Result<Self, String> {
        match &part.prompt.format {
            AnswerFormat::FreeText => Err("it is a self-check".into()),
            _ if part.has_validator() => {
                Err("it has many right answers, which the tutor marks by running them".into())
            }
            AnswerFormat::YesNo => Ok(Self::from_options(part, [true.into(), false.into()])),
            AnswerFormat::Choice(options) if options.names().len() > 1 => {
                let values = (0..options.names().len()).map(AnswerValue::Choice);
                Ok(Self::from_options(part, values))
            }
            AnswerFormat::Number { kind, .. } => Self::from_numeric_part(part, *kind),
            format => {
                let format_name = format.json_name().replace("runs", "set-of-runs");
                Err(format!("it takes a {format_name} answer"))
            }
        }
    }

    fn from_options(part: &Part, options: impl IntoIterator<Item = AnswerValue>) -> Self {
        let answers = options
            .into_iter()
            .map(|value| MoodleAnswer::new(part, &value, None));
        Self {
            answers: answers.collect(),
            decimal_places: None,
        }
    }

    fn from_numeric_part(part: &Part, kind: NumberKind) -> Result<Self, String> {
        let wrong_values = part
            .prompt
            .known_wrong_answers
            .iter()
            .map(|answer| &answer.value);
        let values = part.correct_values().chain(wrong_values);
        let numbers = values
            .clone()
            .filter_map(AnswerValue::as_number)
            .collect_vec();
        let decimal_places = choose_decimal_places(kind, &numbers)
            .ok_or("its answer has more digits than Moodle keeps")?;
        Ok(Self {
            answers: values
                .map(|value| MoodleAnswer::new(part, value, Some(decimal_places)))
                .collect(),
            decimal_places: Some(decimal_places),
        })
    }

    pub fn is_numeric(&self) -> bool {
        self.decimal_places.is_some()
    }

    /// Returns half a unit in the last requested decimal place, so that only correct roundings
    /// pass.
    pub fn format_tolerance(&self) -> Option<String> {
        Some(match self.decimal_places? {
            0 => "0".into(),
            places => format!("0.{}5", "0".repeat(places as usize)),
        })
    }

    pub fn describe_required_number_format(&self) -> Text {
        match self.decimal_places {
            None => Text::default(),
            Some(0) => text!("Give a whole number, in digits."),
            Some(places) => text!(
                "Give a decimal, not a fraction or a percentage, to {} decimal places.",
                places as usize
            ),
        }
    }

    /// Returns the text of `answer` as Moodle compares it: digits for a number, and otherwise HTML.
    pub fn format_answer(&self, answer: &MoodleAnswer) -> String {
        if self.is_numeric() {
            answer.text.to_string()
        } else {
            to_moodle_html(render_inline_html(&answer.text))
        }
    }

    /// Returns the code that embeds this field in the text of a cloze question.
    pub fn to_cloze_code(&self, marks: u16) -> String {
        let field_type = if self.is_numeric() {
            "NUMERICAL"
        } else {
            "MULTICHOICE_V"
        };
        let answers = self
            .answers
            .iter()
            .map(|answer| self.format_cloze_answer(answer))
            .join("~");
        format!("{{{}:{field_type}:{answers}}}", marks.max(1))
    }

    fn format_cloze_answer(&self, answer: &MoodleAnswer) -> String {
        let grade = if answer.is_correct { "=" } else { "%0%" };
        let mut code = format!("{grade}{}", escape_cloze_text(&self.format_answer(answer)));
        if let Some(tolerance) = self.format_tolerance() {
            code += &format!(":{tolerance}");
        }
        if !answer.feedback.is_empty() {
            code += &format!("#{}", escape_cloze_text(&answer.render_feedback()));
        }
        code
    }
}

/// Moodle decodes entities in cloze code once, so each special character in `html` is written as
/// one.
fn escape_cloze_text(html: &str) -> String {
    let mut escaped = String::with_capacity(html.len());
    for character in html.chars() {
        if CLOZE_SPECIAL_CHARACTERS.contains(character) {
            escaped += &format!("&#{};", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Returns the fewest decimal places, from two, that give the expected answer (`numbers[0]`) two
/// significant digits and distinguish all of `numbers`. A count has none. Returns `None` if that
/// exceeds Moodle's precision.
fn choose_decimal_places(kind: NumberKind, numbers: &[&Number]) -> Option<i32> {
    let magnitude = numbers.first()?.abs();
    let decimal_places = if kind == NumberKind::Count {
        0
    } else {
        (2..=MAX_SIGNIFICANT_DIGITS).find(|&places| {
            let has_two_digits =
                magnitude.is_zero() || magnitude >= compute_power_of_ten(1 - places);
            has_two_digits && are_distinct_at_decimal_places(numbers, places)
        })?
    };
    let limit = compute_power_of_ten(MAX_SIGNIFICANT_DIGITS - decimal_places);
    (magnitude < limit).then_some(decimal_places)
}

fn are_distinct_at_decimal_places(numbers: &[&Number], decimal_places: i32) -> bool {
    let unit = compute_power_of_ten(-decimal_places);
    let mut pairs = numbers.iter().array_combinations();
    pairs.all(|[&left, &right]| (left - right).abs() > unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cloze_syntax_is_escaped_as_entities() {
        assert_eq!(escape_cloze_text("1/2~a#b"), "1&#47;2&#126;a&#35;b");
    }

    #[test]
    fn the_tolerance_is_half_of_the_last_decimal_place() {
        let field = MoodleAnswerField {
            answers: Vec::new(),
            decimal_places: Some(2),
        };
        assert_eq!(field.format_tolerance().as_deref(), Some("0.005"));
    }

    #[test]
    fn numbers_are_distinguishable_only_if_over_one_unit_apart() {
        let numbers = [&compute_power_of_ten(-2), &Number::zero()];
        assert!(!are_distinct_at_decimal_places(&numbers, 2));
        assert!(are_distinct_at_decimal_places(&numbers, 3));
    }
}
