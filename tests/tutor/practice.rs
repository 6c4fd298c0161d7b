//! Tests practice: question selection, summaries, guided steps, follow-through and constructed
//! answers.

use agent_tutor::pack::Pack;
use agent_tutor::render::render_plain_text;
use agent_tutor::tutor::{ActivityInput, HelpUsage, Mark};
use itertools::Itertools;

use crate::support::session_driver::{SessionDriver, select_question_kinds};
use crate::support::{
    format_example_pack, get_feedback, get_verdict, instantiate_question, list_default_topic_ids,
    parse_pack,
};

fn start_practice<'p>(pack: &'p Pack, kind_ids: &[&str], seed: u64) -> SessionDriver<'p> {
    let mut driver = SessionDriver::with_unsaved_history(pack, seed);
    driver.start_practice(&select_question_kinds(kind_ids));
    driver
}

/// Answers the active question, with a known wrong answer unless `is_correct`, and advances.
/// Returns the summary that follows, if there is one.
fn answer_and_advance(driver: &mut SessionDriver, is_correct: bool) -> Option<String> {
    driver.answer_question(is_correct);
    let question = driver.active_question();
    assert_eq!(
        question.mark(),
        Some(if is_correct {
            Mark::Correct
        } else {
            Mark::Incorrect
        })
    );
    assert_eq!(
        question.feedback_items().len(),
        1 + question.question().solution_steps.len(),
        "the feedback includes every solution step, whatever the mark"
    );
    driver.advance_to_next_question()
}

#[test]
fn a_new_learner_starts_on_level_1_core_kinds_and_reaches_level_4() {
    let mut driver = start_practice(Pack::built_in(), &[], 1);
    for _ in 0..60 {
        answer_and_advance(&mut driver, true);
    }
    let templates = &driver.attempted_templates;
    let first_of_each_topic = templates
        .iter()
        .unique_by(|template| &template.topic_id)
        .collect_vec();
    for template in &first_of_each_topic {
        assert_eq!(template.level.number(), 1, "{}", template.id);
        assert!(template.is_core, "{}", template.id);
    }
    assert_eq!(first_of_each_topic.len(), list_default_topic_ids().len());
    assert!(
        templates[40..]
            .iter()
            .any(|template| template.level.number() == 4)
    );
    assert!(templates.iter().filter(|template| template.is_core).count() > templates.len() / 2);
    assert!(templates.iter().any(|template| !template.is_core));
}

#[test]
fn a_learner_who_uses_hints_stays_on_level_1() {
    let mut driver = start_practice(Pack::built_in(), &["expected-utility"], 1);
    for _ in 0..8 {
        driver.send_input(ActivityInput::Hint);
        driver.answer_question(true);
        assert_eq!(driver.last_attempt().level.number(), 1);
        assert_eq!(
            driver.last_attempt().help_usage,
            HelpUsage {
                hint_count: 1,
                used_guided_steps: false
            }
        );
        driver.advance_to_next_question();
    }
}

#[test]
fn an_incorrect_answer_is_followed_by_a_new_instance_of_its_template() {
    for seed in 0..5 {
        let mut driver = start_practice(Pack::built_in(), &[], seed);
        for round in 0..20 {
            let previous = driver.active_question().instance();
            let previous_template_id = previous.template.id.clone();
            let previous_text = previous.to_plain_text();
            let is_incorrect = round % 3 == 1;
            answer_and_advance(&mut driver, !is_incorrect);
            if is_incorrect {
                let next = driver.active_question().instance();
                assert_eq!(next.template.id, previous_template_id);
                assert_ne!(next.to_plain_text(), previous_text);
            }
        }
    }
}

#[test]
fn every_fifth_question_is_followed_by_a_summary() {
    let mut driver = start_practice(Pack::built_in(), &["expected-utility", "next-states"], 2);
    let summaries = (1..=10)
        .filter_map(|number| Some((number, answer_and_advance(&mut driver, number != 2)?)))
        .collect_vec();
    assert_eq!(
        summaries.iter().map(|(number, _)| *number).collect_vec(),
        [5, 10]
    );
    insta::assert_snapshot!(summaries[0].1);
}

#[test]
fn the_lesson_is_offered_the_first_time_and_after_repeated_mistakes() {
    let mut driver = start_practice(Pack::built_in(), &["trace"], 1);
    let offers = [true, false, false, true].map(|is_correct| {
        let is_offered = driver
            .active_question()
            .lesson_suggestion_reason()
            .is_some();
        answer_and_advance(&mut driver, is_correct);
        is_offered
    });
    assert_eq!(offers, [true, false, false, true]);
}

#[test]
fn a_template_with_one_variant_is_not_repeated_after_a_mistake() {
    let pack = parse_pack(
        "title = 'Two'\nquestions = [
           { id = 'a', ask = 'count', prompt = 'One?', answer = 1, mistakes = [{ id = 'zero', \
         answer = 0, why = 'No.' \
         }] },
           { id = 'b', ask = 'count', prompt = 'Two?', answer = 2, mistakes = [{ id = 'zero', \
         answer = 0, why = 'No.' \
         }] }]",
    );
    let mut driver = start_practice(&pack, &[], 1);
    for _ in 0..4 {
        answer_and_advance(&mut driver, false);
    }
    assert!(
        driver
            .attempted_templates
            .iter()
            .tuple_windows()
            .all(|(previous, next)| previous.id != next.id)
    );
}

#[test]
fn guided_steps_ask_for_the_runs_then_each_probability_then_the_sum() {
    let pack = parse_pack(&format_example_pack(
        "history-matters.toml",
        "ask = 'expected-utility', agent = 'Recaller'",
    ));
    let mut driver = start_practice(&pack, &[], 1);
    driver.send_input(ActivityInput::GuidedSteps);
    let answers = [
        "depot ride wet ride gate ring inside; depot ride dry ride gate wait inside",
        "half or so",
        "1/2",
        "1/2 + 1 + 1",
        "8",
        "10",
        "9",
    ];
    let transcript = answers.map(|text| {
        let label = driver
            .active_question()
            .current_prompt()
            .unwrap()
            .label
            .to_owned();
        driver.send_input(ActivityInput::Answer(text.into()));
        let mut verdicts = driver
            .active_question()
            .feedback_items()
            .into_iter()
            .filter(|item| item.step_number.is_none())
            .map(|item| render_plain_text(&item.content));
        format!("{label}: {}", verdicts.next_back().unwrap())
    });
    insta::assert_snapshot!(transcript.join("\n"));
    assert!(driver.last_attempt().is_correct());
    assert!(driver.last_attempt().help_usage.used_guided_steps);
}

#[test]
fn actions_that_follow_from_an_incorrect_internal_state_count_as_one_mistake() {
    let pack = parse_pack(
        "title = 'Test'\nquestions = [{ id = 'q', ask = 'trace', world = 'w' }]\n[worlds.w]
         percepts = ['cold', 'cold', 'ok', 'cold', 'cold', 'cold']
         machines.Counter = { start = 0, next = { cold = 'i + 1', ok = 0 }, action = { 0 = \
         'off', 1 = 'on', 3 = \
         'alarm' } }",
    );
    let question = instantiate_question(&pack, "q:1").question;
    assert_eq!(
        get_verdict(&question, &["1 2 0 1 2 3", "on on off on on alarm"]),
        "correct"
    );
    assert_eq!(
        get_verdict(&question, &["0, 1, 2, 0, 1, 2, 3", "on on off on on alarm"]),
        "correct"
    );
    assert_eq!(
        get_verdict(&question, &["120123", "off on on off on on"]),
        "wrong: acts-before-updating"
    );
    let follow_through_answers = ["1 2 2 3 4 5", "on on on alarm alarm alarm"];
    assert_eq!(
        get_verdict(&question, &follow_through_answers),
        "wrong: never-resets"
    );
    assert!(
        get_feedback(&question, &follow_through_answers)
            .contains("follows correctly from your earlier slip")
    );
    assert_eq!(
        get_feedback(&question, &follow_through_answers)
            .matches("first slip")
            .count(),
        1
    );
    assert_eq!(
        get_feedback(&question, &["1 2 2 3 4 5", "on on on on on on"])
            .matches("first slip")
            .count(),
        2
    );
}

#[test]
fn any_successful_table_is_correct_and_a_failing_table_gets_a_counterexample() {
    let pack = parse_pack(
        "title = 'Test'\nquestions = [{ id = 'q', ask = 'build-agent', world = 'w' }]\n\
         [worlds.w]\nstart = \
         's'\ntask.reach = ['home']
         transitions = { 's left' = ['a'], 's right' = ['b'], 'a x' = ['home'], 'a y' = \
         ['home', 'pit'], 'b x' = \
         ['pit'], 'b y' = ['home'] }",
    );
    let question = instantiate_question(&pack, "q:1").question;
    for table in [
        "s: left, a: x",
        "s: right, b: y",
        "s left a x b x",
        "left, x, x",
        "Ag(s) = right; Ag(b) = y",
        "s -> left, a -> x, home -> y",
    ] {
        assert_eq!(get_verdict(&question, &[table]), "correct", "{table}");
    }
    assert!(
        get_feedback(&question, &["s: left, a: y"]).contains("the run s left a y pit, which fails")
    );
    assert_eq!(get_verdict(&question, &["none"]), "wrong: gives-up");
    for invalid_table in [
        "s: left",
        "s: x",
        "s: left, a: right",
        "s: left, s: right",
        "left",
    ] {
        assert_eq!(
            get_verdict(&question, &[invalid_table]),
            "retry",
            "{invalid_table}"
        );
    }
}

#[test]
fn a_typo_marked_after_a_pause_does_not_count_as_a_mistake() {
    let get_intro_after_mistakes = |is_typo: bool| {
        let mut driver = start_practice(Pack::built_in(), &["expected-utility"], 1);
        for number in 1..=3 {
            driver.answer_question(false);
            driver.send_input(ActivityInput::Pause);
            if is_typo && number == 3 {
                driver.send_input(ActivityInput::MarkAsTypo);
            }
            driver.advance_to_next_question();
        }
        driver.render_question_intro()
    };
    assert_eq!(
        get_intro_after_mistakes(false),
        "Here is another like it. If you skip it, it will come back later."
    );
    assert_eq!(get_intro_after_mistakes(true), "Here is another like it.");
}
