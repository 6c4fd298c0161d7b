//! Checks that no built-in question reveals its answer or awards marks for a placeholder.

use std::collections::HashSet;

use agent_tutor::answer::{AnswerFormat, AnswerValue};
use agent_tutor::document::{Block, SymbolTracker};
use agent_tutor::pack::{Pack, QuestionInstance, TemplateFilter};
use agent_tutor::question::{Question, Verdict};
use agent_tutor::render::render_plain_text;
use agent_tutor::session::StartActivityRequest;
use agent_tutor::tutor::ActivityInput;
use itertools::Itertools;

use crate::support::session_driver::SessionDriver;
use crate::support::{TestDirectory, instantiate_question, parse_pack};

fn instantiate_built_in_templates(seed_count: u64) -> impl Iterator<Item = QuestionInstance> {
    let templates = Pack::built_in().templates.iter();
    templates
        .flat_map(move |template| (0..seed_count).map(|seed| template.instantiate(seed).unwrap()))
}

fn render_legend(question: &Question) -> String {
    render_plain_text(&question.build_symbol_legend(&mut SymbolTracker::default()))
}

fn render_feedback(driver: &SessionDriver) -> String {
    let items = driver.active_question().feedback_items();
    items
        .into_iter()
        .map(|item| render_plain_text(&item.content))
        .join("\n")
}

/// Returns the words of four letters or more, in lower case and without a plural ending.
fn extract_content_words(text: &str) -> HashSet<String> {
    let words = text
        .split(|character: char| !character.is_alphabetic())
        .map(|word| word.trim_end_matches('s').to_lowercase());
    words
        .filter(|word| word.len() >= 4 && !["that", "with", "than"].contains(&&**word))
        .collect()
}

#[test]
fn no_legend_of_a_concept_question_overlaps_most_with_the_correct_option_alone() {
    let templates = Pack::built_in()
        .templates
        .iter()
        .filter(|template| template.kind_id.as_str().ends_with("-ideas"));
    for instance in
        templates.flat_map(|template| (0..200).map(|seed| template.instantiate(seed).unwrap()))
    {
        let prompt = &instance.question.parts[0].prompt;
        let (AnswerFormat::Choice(options), AnswerValue::Choice(correct_index)) =
            (&prompt.format, &prompt.expected)
        else {
            panic!("not a choice")
        };
        let legend_words = extract_content_words(&render_legend(&instance.question));
        let overlaps = options.names().iter().map(|option| {
            extract_content_words(option)
                .intersection(&legend_words)
                .count()
        });
        let best_indexes = overlaps.enumerate().max_set_by_key(|&(_, overlap)| overlap);
        assert!(
            !matches!(best_indexes[..], [(index, _)] if index == *correct_index),
            "{}\n{}",
            instance.code,
            instance.to_plain_text()
        );
    }
}

#[test]
fn no_legend_contains_an_expected_answer() {
    for instance in instantiate_built_in_templates(10) {
        let legend = render_legend(&instance.question);
        let phrases = instance
            .question
            .format_expected_answers()
            .into_iter()
            .filter(|answer| answer.contains(' '));
        assert_eq!(
            phrases.into_iter().find(|phrase| legend.contains(phrase)),
            None,
            "{}",
            instance.code
        );
    }
}

#[test]
fn a_withheld_symbol_is_explained_after_the_answer_and_not_by_a_hint() {
    let explanation = "τ (tau) gives the states";
    let mut driver = SessionDriver::with_unsaved_history(Pack::built_in(), 1);
    let first_question = Some(instantiate_question(Pack::built_in(), "runs-ideas:10750").into());
    driver.start_activity(
        StartActivityRequest::Practice {
            first_question,
            question_count: None,
        },
        &TemplateFilter::default(),
    );

    driver.send_input(ActivityInput::Hint);
    driver.send_input(ActivityInput::Hint);
    assert!(
        !(driver.active_question().instance().to_plain_text() + &render_feedback(&driver))
            .contains(explanation)
    );
    driver.send_input(ActivityInput::Skip);
    assert!(render_feedback(&driver).contains(explanation));
}

/// Returns the blocks of a question, with its options and its parts in a fixed order.
fn describe_without_order(question: &Question) -> Vec<String> {
    let stems = question
        .parts
        .iter()
        .flat_map(|part| part.prompt.stem.blocks().to_vec());
    let blocks = question
        .statement
        .blocks()
        .iter()
        .cloned()
        .chain(stems)
        .map(|block: Block| format!("{block:?}"));
    blocks
        .chain(question.format_expected_answers())
        .sorted()
        .collect()
}

#[test]
fn a_similar_question_is_never_the_original_reordered() {
    for original in instantiate_built_in_templates(3) {
        let code = original.code.clone();
        let has_known_wrong_answer = original
            .question
            .parts
            .iter()
            .any(|part| !part.prompt.known_wrong_answers.is_empty());
        let original_description = describe_without_order(&original.question);
        let filter = TemplateFilter {
            kind_ids: vec![original.template.kind_id.clone()],
            ..TemplateFilter::default()
        };
        let mut driver = SessionDriver::with_unsaved_history(Pack::built_in(), code.seed);
        driver.start_activity(
            StartActivityRequest::Practice {
                first_question: Some(original.into()),
                question_count: None,
            },
            &filter,
        );
        if has_known_wrong_answer {
            driver.answer_question(false);
            driver.advance_to_next_question();
            assert_ne!(
                describe_without_order(driver.active_question().question()),
                original_description,
                "{code}"
            );
        }
    }
}

#[test]
fn a_shuffled_written_question_is_not_its_own_similar_question() {
    let pack = parse_pack(
        "title = 'T'\n[[questions]]\nid = 'q'\nask = 'choice'\nprompt = 'Which?'\n\
         options = ['one', 'two', 'three']
         answer = 'two'\nshuffle = true",
    );
    let mut driver = SessionDriver::with_unsaved_history(&pack, 1);
    driver.start_practice(&TemplateFilter::default());
    driver.send_input(ActivityInput::Answer("one".into()));
    driver.advance_to_next_question();
    assert!(!driver.render_question_intro().contains("another like it"));
}

#[test]
fn placeholder_answers_earn_no_follow_through() {
    let mut checked_count = 0;
    for instance in instantiate_built_in_templates(20) {
        if !instance
            .question
            .parts
            .iter()
            .any(|part| part.has_follow_through())
        {
            continue;
        }
        let parts = &instance.question.parts;
        let placeholders = parts.iter().map(|part| match &part.prompt.expected {
            AnswerValue::Number(_) => vec![AnswerValue::from(0usize)],
            AnswerValue::IntegerSequence(numbers) => {
                vec![AnswerValue::IntegerSequence(vec![0; numbers.len()])]
            }
            AnswerValue::Sequence(items) => (0..2)
                .map(|item| AnswerValue::Sequence(vec![item; items.len()]))
                .collect(),
            AnswerValue::RunSet(runs) => runs
                .iter()
                .map(|run| AnswerValue::RunSet([run.clone()].into()))
                .collect(),
            AnswerValue::Set(_) => vec![AnswerValue::Set([].into())],
            AnswerValue::YesNo(_) => vec![true.into(), false.into()],
            other => vec![other.clone()],
        });
        for values in placeholders.multi_cartesian_product() {
            let texts = parts
                .iter()
                .zip(&values)
                .map(|(part, value)| part.prompt.format.to_input_string(value))
                .collect_vec();
            let submissions = parts
                .iter()
                .zip(&texts)
                .map(|(part, text)| part.parse_submission(text))
                .collect_vec();
            let verdicts = instance.question.mark_submissions(&submissions).verdicts;
            assert!(
                !verdicts
                    .iter()
                    .any(|verdict| matches!(verdict, Verdict::FollowThrough)),
                "{} {texts:?}",
                instance.code
            );
            checked_count += 1;
        }
    }
    assert!(checked_count > 500, "{checked_count}");
}

#[test]
fn feedback_explains_why_a_trivial_follow_through_earns_no_marks() {
    let feedback = TestDirectory::new().run_expecting_success(
        "mark exam-runs-to-eu:1 -- plain,north,dune,drill,dust 0 0",
        "",
    );
    assert!(
        feedback.contains("this part earns no follow-through marks"),
        "{feedback}"
    );
}
