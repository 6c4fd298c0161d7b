//! Properties that hold for every answer format.

use itertools::Itertools;
use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{AnswerFormat, AnswerValue, KeyValueTableFormat, NumberKind, RunParser};
use crate::model::{Action, Run, State, ratio};
use crate::notation::NameMatcher;
use crate::scenario::WorldFile;
use crate::source::SourceFile;

/// A world in which `open` is both a state and an action.
const WORLD_SOURCE: &str = "\
states = ['open', 'e1', 'on_time']
actions = ['open', 'a1', 'on']
start = 'open'
[transitions]";

/// Names that contain each other, or that contain separators.
const OVERLAPPING_NAMES: [&str; 12] = [
    "on",
    "time",
    "on_time",
    "e1",
    "e1_2",
    "e12",
    "-1",
    "1",
    "café",
    "salt and pepper",
    "not-ready",
    "α2",
];

/// How many of the first `INPUT_FRAGMENTS` are arithmetic syntax.
const ARITHMETIC_FRAGMENT_COUNT: usize = 28;

/// Strings that are significant to at least one parser.
const INPUT_FRAGMENTS: &[&str] = &[
    "0",
    "1",
    "9",
    "25",
    "000",
    ".",
    ",",
    " ",
    " ",
    "-",
    "+",
    "*",
    "/",
    "^",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "%",
    "=",
    "≈",
    "…",
    "e",
    "x",
    "²",
    "⁻",
    "½",
    "·",
    "\\frac",
    "\\text{",
    "\\overline{",
    "\\",
    "$",
    "_",
    "→",
    "->",
    ">",
    ":",
    ";",
    " in ",
    "and",
    "on",
    "time",
    "e1",
    "open",
    "a1",
    "α",
    "alpha",
    "é",
    "\u{305}",
    "\u{1b}",
    "İ",
    "none",
    "yes",
];

/// Returns one format of each variant, except `FreeText`, and of each `NumberKind`.
fn build_formats() -> Vec<AnswerFormat> {
    let matcher = NameMatcher::new(OVERLAPPING_NAMES);
    let scenario = WorldFile::parse_scenario(&SourceFile::new("world.toml", WORLD_SOURCE)).unwrap();
    let table_format = KeyValueTableFormat::new(
        ["state", "action"],
        &scenario.names.states,
        &scenario.names.actions,
        vec![(0, vec![0, 1])],
    );
    vec![
        AnswerFormat::from_number_kind(NumberKind::Any),
        AnswerFormat::from_number_kind(NumberKind::Probability),
        AnswerFormat::from_number_kind(NumberKind::Count),
        AnswerFormat::YesNo,
        AnswerFormat::IntegerSequence(3),
        AnswerFormat::Choice(matcher.clone()),
        AnswerFormat::Set(matcher.clone()),
        AnswerFormat::Sequence(matcher),
        AnswerFormat::Run(RunParser::from_scenario(&scenario)),
        AnswerFormat::RunSet(RunParser::from_scenario(&scenario)),
        AnswerFormat::Table(table_format.into()),
    ]
}

fn generate_run() -> impl Strategy<Value = Run> {
    vec((0..3usize, 0..3usize), 0..4).prop_map(|transitions| Run {
        initial_state: State(0),
        transitions: transitions
            .into_iter()
            .map(|(action, state)| (Action(action), State(state)))
            .collect(),
    })
}

/// Generates one value for each format of [`build_formats`], in the same order.
fn generate_values() -> impl Strategy<Value = Vec<AnswerValue>> {
    let name_indices = 0..OVERLAPPING_NAMES.len();
    vec![
        (any::<i64>(), 1..5000i64)
            .prop_map(|(numerator, denominator)| ratio(numerator / 2, denominator))
            .prop_map(AnswerValue::Number)
            .boxed(),
        (0..=1000i64)
            .prop_map(|numerator| AnswerValue::Number(ratio(numerator, 1000)))
            .boxed(),
        (0..i64::MAX)
            .prop_map(|count| AnswerValue::Number(ratio(count, 1)))
            .boxed(),
        any::<bool>().prop_map(AnswerValue::YesNo).boxed(),
        vec(-20..200i64, 3)
            .prop_map(AnswerValue::IntegerSequence)
            .boxed(),
        name_indices.clone().prop_map(AnswerValue::Choice).boxed(),
        btree_set(name_indices.clone(), 0..5)
            .prop_map(AnswerValue::Set)
            .boxed(),
        vec(name_indices, 0..6)
            .prop_map(AnswerValue::Sequence)
            .boxed(),
        generate_run().prop_map(AnswerValue::Run).boxed(),
        btree_set(generate_run(), 0..4)
            .prop_map(AnswerValue::RunSet)
            .boxed(),
        btree_map(0..3usize, 0..3usize, 1..4)
            .prop_map(AnswerValue::Table)
            .boxed(),
    ]
}

/// Returns the formatted response for `input`, or the message of its parse error.
fn format_parse_result(format: &AnswerFormat, input: &str) -> String {
    match format.parse(input) {
        Ok(response) => format.format_response(&response).to_string(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_fragment_repeated_to_the_length_limit_is_parsed_or_rejected() {
    let fragments = INPUT_FRAGMENTS
        .iter()
        .chain(&["- ", "_ ", "on-", "9^", "1/"]);
    for (format, fragment) in build_formats().iter().cartesian_product(fragments) {
        let input = fragment.repeat(2000 / fragment.chars().count());
        assert_ne!(format_parse_result(format, &input), "");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_formatted_value_parses_to_the_same_value(values in generate_values()) {
        for (format, value) in build_formats().iter().zip(values) {
            for text in [format.to_input_string(&value), format.format_value(&value).to_string()] {
                let parsed = format.parse(&text).map(|response| response.value);
                prop_assert_eq!(parsed, Ok(value.clone()), "{}", text);
            }
        }
    }

    #[test]
    fn any_input_is_parsed_or_rejected_with_a_printable_message(
        fragments in vec(select(INPUT_FRAGMENTS), 0..14),
        random_text in "\\PC{0,12}",
    ) {
        let inputs = [fragments.concat(), random_text];
        for (format, input) in build_formats().iter().cartesian_product(inputs) {
            let output = format_parse_result(format, &input);
            prop_assert!(!output.is_empty(), "{input:?} gives no output");
            prop_assert!(!output.contains(char::is_control), "{input:?} gives {output:?}");
        }
    }

    #[test]
    fn a_formatted_response_has_the_value_that_was_typed(
        fragments in vec(select(&INPUT_FRAGMENTS[..ARITHMETIC_FRAGMENT_COUNT]), 1..8),
    ) {
        let format = AnswerFormat::from_number_kind(NumberKind::Any);
        if let Ok(response) = format.parse(&fragments.concat()) {
            let formatted = format.format_response(&response).to_string();
            let reparsed = format.parse(&formatted).map(|reparsed| reparsed.value);
            prop_assert_eq!(reparsed, Ok(response.value), "{}", formatted);
        }
    }
}
