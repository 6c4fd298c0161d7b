//! Tests of the grammar on formats with no question behind them.

use super::{SentenceError, SentenceParser, YesNoWords};
use crate::answer::{AnswerFormat, AnswerParseError, NumberKind};
use crate::notation::NameMatcher;

/// Returns the parsed value as text, or the message of the error.
fn parse_reply(format: &AnswerFormat, question_text: &str, input: &str) -> String {
    let parser = SentenceParser {
        format,
        question_text,
        yes_no_words: YesNoWords::default(),
    };
    match parser.parse_reply(input, format.parse(input)) {
        Ok(response) => format.to_input_string(&response.value),
        Err(error) => error.to_string(),
    }
}

fn format_error(error: SentenceError) -> String {
    AnswerParseError::new(error).to_string()
}

#[test]
fn each_cause_of_rejection_has_its_own_message() {
    let format = AnswerFormat::Choice(NameMatcher::new(["Ag1", "Ag2"]));
    for (input, error) in [
        ("no idea", SentenceError::Unsure),
        ("Ag1 or Ag2", SentenceError::MultipleAnswers),
        ("Ag1, not Ag1", SentenceError::Contradiction),
        ("not Ag1", SentenceError::OnlyDenial),
        ("Ag1, make that Ag2 then", SentenceError::MultipleAnswers),
        ("Ag1, though I prefer Ag2", SentenceError::UnclearAssertion),
    ] {
        assert_eq!(
            parse_reply(&format, "", input),
            format_error(error),
            "{input}"
        );
    }
}

#[test]
fn a_name_is_never_parsed_as_grammar() {
    let format = AnswerFormat::Sequence(NameMatcher::new(["maybe", "so", "heater_on"]));
    assert_eq!(parse_reply(&format, "", "maybe, so"), "maybe, so");
    assert_eq!(parse_reply(&format, "", "I think on, so"), "heater_on, so");
}

#[test]
fn or_separates_the_members_of_a_set_only_if_the_question_asks_what_can_happen() {
    let format = AnswerFormat::Set(NameMatcher::new(["e0", "e1"]));
    assert_eq!(
        parse_reply(&format, "Which can come next?", "e0 or e1"),
        "{e0, e1}"
    );
    assert_eq!(
        parse_reply(&format, "Which match?", "e0 or e1"),
        format_error(SentenceError::MultipleAnswers)
    );
}

#[test]
fn a_prompt_with_no_yes_no_words_detects_a_contradiction_in_its_own_words() {
    let parse_input = |input| parse_reply(&AnswerFormat::YesNo, "Is the agent safe?", input);
    assert_eq!(parse_input("no, it is not safe"), "no");
    assert_eq!(
        parse_input("yes, it is not safe"),
        format_error(SentenceError::Contradiction)
    );
}

#[test]
fn item_numbers_are_not_members_of_an_integer_sequence() {
    let format = AnswerFormat::IntegerSequence(2);
    assert_eq!(parse_reply(&format, "", "(1) 5 (2) 0"), "5, 0");
}

#[test]
fn an_invalid_value_in_a_sentence_gives_the_error_of_its_format() {
    let format = AnswerFormat::from_number_kind(NumberKind::Probability);
    assert_eq!(
        parse_reply(&format, "", "I think 40"),
        parse_reply(&format, "", "40")
    );
}
