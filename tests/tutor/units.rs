//! Tests the questions and commands of the further units.

use agent_tutor::answer::{AnswerFormat, AnswerValue};
use agent_tutor::pack::{Pack, all_topics};
use agent_tutor::render::render_plain_text;
use agent_tutor::ui::help_pages::build_glossary_page;
use itertools::Itertools;

use crate::support::{TestDirectory, get_verdict, instantiate_question, list_default_topic_ids};

/// Returns the verdict on `answers` to the built-in question with `code`.
fn mark_answers(code: &str, answers: &[&str]) -> String {
    get_verdict(
        &instantiate_question(Pack::built_in(), code).question,
        answers,
    )
}

#[test]
fn every_order_that_gives_the_trace_is_accepted() {
    for seed in 0..20 {
        let code = format!("chain-build:{seed}");
        let question = instantiate_question(Pack::built_in(), &code).question;
        let AnswerFormat::Sequence(matcher) = &question.parts[0].prompt.format else {
            panic!("the answer format of {code} is not a sequence")
        };
        let correct_order_count = matcher.names()[..4]
            .iter()
            .permutations(4)
            .map(|order| get_verdict(&question, &[&order.iter().join(" ")]))
            .filter(|verdict| verdict == "correct")
            .count();
        // Each of two pairs must be in the correct order, which leaves 6 of the 24 permutations.
        assert_eq!(correct_order_count, 6);

        let order_with_last_behaviour = format!("{}, Best", question.format_expected_answers()[0]);
        assert_eq!(
            get_verdict(&question, &[&order_with_last_behaviour]),
            "correct"
        );
        assert_eq!(get_verdict(&question, &["Scale, Scale, Skip2"]), "retry");
    }
}

#[test]
fn an_incorrect_query_sequence_is_diagnosed_where_it_fails() {
    for seed in 0..20 {
        let code = format!("query-build:{seed}");
        let question = instantiate_question(Pack::built_in(), &code).question;
        let prompt = &question.parts[0].prompt;
        let AnswerValue::Sequence(cues) = &prompt.expected else {
            panic!("the expected answer of {code} is not a sequence")
        };
        let mark_cues = |cues: &[usize]| {
            let answer = prompt
                .format
                .to_input_string(&AnswerValue::Sequence(cues.into()));
            get_verdict(&question, &[&answer])
        };
        assert_eq!(
            mark_cues(&cues[1..]),
            "wrong: cue-not-in-workspace",
            "{code}"
        );
        assert_eq!(
            mark_cues(&cues[..cues.len() - 1]),
            "wrong: stops-short",
            "{code}"
        );
    }
}

#[test]
fn a_second_belief_follows_through_from_an_incorrect_first_belief() {
    let question = instantiate_question(Pack::built_in(), "belief-twice:7").question;
    assert_eq!(question.format_expected_answers(), ["6/7", "24/25"]);
    // A prior of 1/2 and likelihoods of 0.8 and 0.2 give a posterior of 0.8.
    assert!(
        question
            .parse_and_mark_answers(&["1/2", "0.8"])
            .unwrap()
            .verdicts[1]
            .earns_all_marks()
    );
    assert!(
        !question
            .parse_and_mark_answers(&["1/2", "0.7"])
            .unwrap()
            .verdicts[1]
            .earns_all_marks()
    );
}

#[test]
fn an_answer_may_repeat_words_from_the_question() {
    assert_eq!(mark_answers("schedule-runs:7", &["6 times"]), "correct");
    assert_eq!(
        mark_answers("schedule-runs:7", &["5 times"]),
        "wrong: forgets-first-run"
    );
    assert_eq!(
        mark_answers("budget-deadline:7", &["Depth 2", "14"]),
        "correct"
    );
    assert_eq!(mark_answers("protocol-long:7", &["message 7"]), "correct");
    assert_eq!(
        mark_answers("handlers-guards:7", &["only h3 and h4"]),
        "correct"
    );
    assert_eq!(
        mark_answers("handlers-guards:7", &["not h3 and h4"]),
        "retry"
    );
}

#[test]
fn a_yes_or_no_answer_may_restate_the_claim_consistently() {
    let is_correct = |answer| mark_answers("action-verdict:7", &[answer]) == "correct";
    let is_rational = is_correct("yes");
    assert_eq!(is_correct("yes, it was rational"), is_rational);
    assert_eq!(is_correct("no, it was not rational"), !is_rational);
    assert_eq!(
        mark_answers("action-verdict:7", &["no, it was rational"]),
        "retry"
    );
}

#[test]
fn a_choice_may_be_inflected_but_not_negated() {
    let question = instantiate_question(Pack::built_in(), "peas-task:1").question;
    let parse_value = |input| Some(question.parts[0].parse_response(input).ok()?.value);
    assert_eq!(parse_value("actuator"), Some(AnswerValue::Choice(0)));
    assert_eq!(parse_value("The sensors"), Some(AnswerValue::Choice(3)));
    assert_eq!(parse_value("not the sensors"), None);
}

#[test]
fn a_further_unit_is_excluded_by_default() {
    let output = TestDirectory::new().run_expecting_success("generate --json --count 200", "");
    let default_topic_ids = list_default_topic_ids();
    for line in output.lines() {
        let has_default_topic = default_topic_ids
            .iter()
            .any(|id| line.contains(&format!(r#""topic":"{id}""#)));
        assert!(has_default_topic, "{line}");
    }
}

#[test]
fn a_requested_unit_works_in_every_activity_and_export_format() {
    let directory = TestDirectory::new();
    for unit in all_topics()
        .iter()
        .filter(|topic| topic.is_extra)
        .map(|topic| &topic.id)
    {
        for activity in ["practice", "drill", "exam"] {
            let command = format!("{activity} --topic {unit} --seed 1");
            let output = directory.run_expecting_success(&command, ":skip\n:skip\n:submit\nyes\n");
            assert!(output.contains("Question 1"), "{command}: {output}");
        }
        for format in ["html", "moodle"] {
            let command = format!("export --topic {unit} --format {format} --out {unit}.{format}");
            let output = directory.run_expecting_success(&command, "");
            assert!(output.contains("Wrote"), "{command}: {output}");
        }
    }
}

#[test]
fn a_pack_may_use_the_templates_and_kinds_of_a_unit() {
    let directory = TestDirectory::new();
    directory.write_file(
        "p.toml",
        "title = 'Extras'\n\
         questions = [{ template = 'chain-build' }, \
         { id = 'mine', ask = 'budget', deadline = true }]",
    );
    let output = directory.run_expecting_success("generate --pack p.toml --count 2", "");
    assert!(output.contains("[mine:"), "{output}");
}

#[test]
fn a_mistake_in_a_unit_is_reviewed_under_that_unit() {
    let directory = TestDirectory::new();
    let feedback = directory.run_expecting_success("practice table-size:7 --count 1", "27\n");
    assert!(feedback.contains("Not quite"), "{feedback}");

    let stderr = directory.run_tutor("review", "").stderr;
    assert!(stderr.contains("review --topic rational"), "{stderr}");

    for command in [
        "review --topic rational",
        "review --mistake longest-histories-only",
    ] {
        let output = directory.run_expecting_success(command, "");
        assert!(output.contains("[table-size:"), "{command}: {output}");
    }
}

#[test]
fn the_glossary_prefers_the_definition_from_the_current_topic() {
    let define =
        |term, topic: &str| render_plain_text(&build_glossary_page(term, Some(&topic.into())));
    assert!(define("behaviour", "behaviours").starts_with("behaviour. One link of a chain."));
    assert!(define("behaviour", "events").starts_with("behaviour. What an agent does"));
    assert!(define("holarchy", "runs").starts_with("Event-driven agents\nholarchy."));
}
