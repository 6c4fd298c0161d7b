//! Marks answers that are written as sentences, on built-in questions.

use std::time::{Duration, Instant};

use agent_tutor::answer::{AnswerFormat, AnswerValue};
use agent_tutor::document::Text;
use agent_tutor::pack::Pack;
use agent_tutor::question::AnswerPrompt;
use itertools::Itertools;
use rayon::prelude::*;

use crate::support::{get_feedback, get_verdict, instantiate_question, read_example_file};

const SEED_COUNT: u64 = 4;
/// Sentences that assert the answer that replaces `@`.
const ASSERTING_SENTENCES: &[&str] = &[
    "@",
    "I think @",
    "The answer is @.",
    "@, I think",
    "@ because of the rule",
    "So the answer is: @",
    "@ (see my working)",
];
/// Sentences that do not assert the answer that replaces `@`.
const NON_ASSERTING_SENTENCES: &[&str] = &[
    "maybe @",
    "@, but I'm not sure",
    "the wrong answer is @",
    "anything except: @",
    "@, no wait",
];

/// Checks each row of a TSV file whose columns are a question code, a verdict and the inputs.
fn assert_expected_verdicts(file_name: &str) {
    let mut failures = Vec::new();
    for row in read_example_file(file_name).lines().skip(1) {
        let (code, expected, inputs) = row.splitn(3, '\t').collect_tuple().unwrap();
        let question = instantiate_question(Pack::built_in(), code).question;
        let inputs = inputs.split(" | ").collect_vec();
        if !get_verdict(&question, &inputs).starts_with(expected) {
            let feedback = get_feedback(&question, &inputs);
            failures.push(format!("{row}: {feedback}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Returns the failures that `check_prompt` finds in each built-in part and guided step.
fn check_built_in_prompts(check_prompt: fn(&AnswerPrompt) -> Vec<String>) -> Vec<String> {
    let templates = Pack::built_in().templates.par_iter();
    let failures = templates.flat_map_iter(|template| {
        let mut failures = Vec::new();
        for seed in 1..=SEED_COUNT {
            let code = format!("{}:{seed}", template.id);
            let question = instantiate_question(Pack::built_in(), &code).question;
            let part_prompts = question.parts.iter().map(|part| &part.prompt);
            let step_prompts = question.solution_steps.iter().flat_map(|step| &step.prompt);
            let messages = part_prompts
                .chain(step_prompts)
                .filter(|prompt| !matches!(prompt.format, AnswerFormat::FreeText))
                .flat_map(check_prompt);
            failures.extend(messages.map(|message| format!("{code}: {message}")));
        }
        failures
    });
    failures.collect()
}

fn list_printed_answers(prompt: &AnswerPrompt) -> Vec<String> {
    let mut texts = vec![prompt.format.format_value(&prompt.expected)];
    if let AnswerValue::Number(number) = &prompt.expected {
        texts.push(Text::format_number_with_decimal(number));
    }
    texts.iter().map(Text::to_string).dedup().collect()
}

#[test]
fn every_sample_sentence_gets_its_expected_verdict() {
    assert_expected_verdicts("sentences.tsv");
}

#[test]
fn every_further_sentence_gets_its_expected_verdict() {
    assert_expected_verdicts("more-sentences.tsv");
}

#[test]
fn every_printed_answer_parses_to_its_value_alone_and_in_a_sentence() {
    let failures = check_built_in_prompts(|prompt| {
        let mut failures = Vec::new();
        for answer in list_printed_answers(prompt) {
            for sentence in ASSERTING_SENTENCES {
                let input = sentence.replace('@', &answer);
                let result = prompt.parse_response(&input).map(|response| response.value);
                if result.as_ref() != Ok(&prompt.expected) {
                    failures.push(format!("“{input}” gives {result:?}"));
                }
            }
        }
        failures
    });
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_hedged_or_withdrawn_answer_is_rejected_by_every_prompt() {
    let failures = check_built_in_prompts(|prompt| {
        let answer = prompt.format.to_input_string(&prompt.expected);
        NON_ASSERTING_SENTENCES
            .iter()
            .map(|sentence| sentence.replace('@', &answer))
            .filter(|input| prompt.parse_response(input).is_ok())
            .collect()
    });
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_repeated_fragment_at_the_length_limit_is_parsed_within_the_timeout() {
    // The limit allows for an unoptimised build on a loaded machine.
    const TIMEOUT: Duration = Duration::from_secs(2);
    let codes = [
        "next-deep:57555",
        "twin-table:69158",
        "build-tau:23131",
        "trials-many:21353",
        "runs-ideas:74924",
        "chance-tau:55115",
    ];
    let fragments = [
        "it ", "not ", "( ", "(x) ", "e0, ", "e0 and ", "a1 x9 ", "1, ", "so ", "- ", "é'",
        "do not ", "9^999, ", "a(",
    ];
    for code in codes {
        let question = instantiate_question(Pack::built_in(), code).question;
        for fragment in fragments {
            let input = format!("I say {}", fragment.repeat(1990 / fragment.chars().count()));
            let start_time = Instant::now();
            _ = question.parts[0].parse_response(&input);
            let elapsed = start_time.elapsed();
            assert!(elapsed < TIMEOUT, "{code}, {fragment:?}: {elapsed:?}");
        }
    }
}
