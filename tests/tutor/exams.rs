//! Tests mock exams and the marking of their multi-part questions.

use std::time::Duration;

use agent_tutor::pack::{Pack, TemplateFilter};
use agent_tutor::question::{Question, Submission};
use agent_tutor::render::render_plain_text;
use agent_tutor::session::{SessionEvent, StartActivityRequest};
use agent_tutor::storage::PackScope;
use agent_tutor::tutor::{ActivityInput, Mark, QuestionIntro};
use itertools::Itertools;

use crate::support::session_driver::{SessionDriver, select_question_kinds};
use crate::support::{
    get_feedback, get_verdict, instantiate_question, list_default_topic_ids, parse_pack,
    run_tutor_with_home,
};

fn start_exam(driver: &mut SessionDriver, question_count: usize, filter: &TemplateFilter) {
    driver.start_activity(
        StartActivityRequest::Exam {
            time_limit: Some(Duration::from_mins(30)),
            question_count: Some(question_count),
        },
        filter,
    );
}

/// Returns the marks that each part earns. An empty string in `answers` leaves its part blank.
fn mark_parts(question: &Question, answers: &[&str]) -> Vec<u16> {
    let submissions = question
        .parts
        .iter()
        .zip(answers)
        .map(|(part, answer)| part.parse_submission(answer))
        .collect_vec();
    assert!(
        !submissions
            .iter()
            .any(|submission| matches!(submission, Submission::Unparsable { .. })),
        "{answers:?}"
    );
    let verdicts = question.mark_submissions(&submissions).verdicts;
    question
        .parts
        .iter()
        .zip(verdicts)
        .map(|(part, verdict)| {
            if verdict.earns_all_marks() {
                part.marks
            } else {
                0
            }
        })
        .collect()
}

/// Returns a pack of two questions, worth 2 and 5 marks, with the given TOML fields.
fn build_two_question_pack(first_fields: &str, second_fields: &str) -> Pack {
    parse_pack(&format!(
        "title = 'T'\nquestions = [{{ id = 'a', ask = 'count', {first_fields} }}, {{ id = \
         'b', ask = 'count', marks = 5, \
             {second_fields} }}]"
    ))
}

fn build_multi_part_question(parts: &str) -> Question {
    let pack = parse_pack(&format!(
        "title = 'Test'\nquestions = [{{ id = 'q', world = 'w', parts = [{parts}] }}]\n\
         [worlds.w]\nstart = 's'
         transitions = {{ 's a' = {{ x = 0.5, y = 0.3, z = 0.2 }}, 's b' = {{ x = '1/3', z = \
         '2/3' }} }}
         utility = {{ x = 10, y = 20, z = 1 }}\ntask.reach = ['x', 'y']\n\
         agents = {{ A.s = 'a', B.s = 'b' }}"
    ));
    instantiate_question(&pack, "q:1").question
}

#[test]
fn expected_utility_follows_through_from_the_learners_own_runs_and_probability() {
    let question = build_multi_part_question(
        "{ ask = 'list-runs', agent = 'A' }, { ask = 'run-probability', agent = 'A', run = 's \
         a y', marks = 2 },
         { ask = 'expected-utility', agent = 'A', marks = 5 }",
    );
    let all_runs = "s a x; s a y; s a z";
    let two_runs = "s a x; s a y";
    assert_eq!(mark_parts(&question, &[all_runs, "0.3", "11.2"]), [3, 2, 5]);
    assert_eq!(mark_parts(&question, &[two_runs, "0.3", "11"]), [0, 2, 5]);
    assert_eq!(mark_parts(&question, &[all_runs, "0.4", "13.2"]), [3, 0, 5]);
    assert_eq!(mark_parts(&question, &[two_runs, "0.4", "13"]), [0, 0, 5]);
    assert_eq!(
        mark_parts(&question, &[two_runs, "0.4", "11.2"]),
        [0, 0, 5],
        "the true value is still correct"
    );
    assert_eq!(mark_parts(&question, &[two_runs, "0.4", "12"]), [0, 0, 0]);
    assert_eq!(
        mark_parts(&question, &["", "", "11"]),
        [0, 0, 0],
        "nothing follows from a blank"
    );
    assert_eq!(
        mark_parts(&question, &["s", "0.3", "0"]),
        [0, 2, 0],
        "nothing follows from an unfinished run"
    );
    assert!(get_verdict(&question, &[two_runs, "0.3", "11"]).starts_with("wrong"));
    assert!(
        get_feedback(&question, &[two_runs, "0.3", "11"])
            .contains("(c) You gave 11, which follows correctly")
    );
    assert_eq!(
        render_plain_text(&question.statement)
            .matches("In s, doing a")
            .count(),
        1,
        "the statement describes the world once"
    );
}

#[test]
fn a_part_that_follows_from_an_accepted_rounding_is_correct() {
    let question = build_multi_part_question(
        "{ ask = 'run-probability', agent = 'B', run = 's b x' }, { ask = 'expected-utility', \
         agent = 'B' }",
    );
    assert_eq!(get_verdict(&question, &["0.33", "3.97"]), "correct");
    assert_eq!(get_verdict(&question, &["1/3", "3.97"]), "wrong");
}

#[test]
fn the_best_agent_and_success_follow_through_too() {
    let question = build_multi_part_question(
        "{ ask = 'expected-utility', agent = 'A' }, { ask = 'expected-utility', agent = 'B' }, \
         { ask = 'best-agent' }",
    );
    assert_eq!(mark_parts(&question, &["3", "4", "B"]), [0, 3, 4]);
    assert_eq!(mark_parts(&question, &["5", "4", "B"]), [0, 3, 0]);
    assert_eq!(mark_parts(&question, &["4", "4", "B"]), [0, 3, 0]);
    let question = build_multi_part_question(
        "{ ask = 'list-runs', agent = 'A' }, { ask = 'success' }, { ask = 'success-probability' }",
    );
    assert_eq!(
        mark_parts(&question, &["s a x; s a z", "no", "yes", "0.5"]),
        [0, 1, 1, 3]
    );
    assert_eq!(
        mark_parts(&question, &["s a x; s a y", "yes", "yes", "0.8"]),
        [0, 1, 1, 3]
    );
    assert_eq!(
        mark_parts(&question, &["s a x", "yes", "yes", "0.5"]),
        [0, 0, 1, 0],
        "one run makes it trivial"
    );
    assert_eq!(
        mark_parts(&question, &["s a x; s a y; s a z", "yes", "yes", "0.5"]),
        [3, 0, 1, 0]
    );
    assert_eq!(
        get_verdict(&question, &["s a x; s a y; s a z", "yes", "no", "0.8"]),
        "wrong: swaps-senses"
    );
}

#[test]
fn an_action_earns_no_marks_unless_its_history_is_correct() {
    let question = instantiate_question(Pack::built_in(), "proof-task:1").question;
    let expected = question.format_expected_answers();
    assert_eq!(
        mark_parts(
            &question,
            &[&expected[0], &expected[1], &expected[2], &expected[3]]
        ),
        [2, 2, 2, 2]
    );
    assert_eq!(
        mark_parts(
            &question,
            &[&expected[0], &expected[1], &expected[0], &expected[3]]
        ),
        [2, 2, 0, 0]
    );
    assert_eq!(
        mark_parts(&question, &["", &expected[1], "", &expected[3]]),
        [0, 0, 0, 0]
    );
}

#[test]
fn a_blank_part_loses_only_its_own_marks_and_those_of_dependent_parts() {
    for template in &Pack::built_in().templates {
        let question = template.instantiate(1).unwrap().question;
        for blank_index in 0..question.parts.len() {
            let expected = question.format_expected_answers();
            let answers = expected
                .iter()
                .enumerate()
                .map(|(index, answer)| if index == blank_index { "" } else { answer })
                .collect_vec();
            let zero_mark_indexes = mark_parts(&question, &answers)
                .into_iter()
                .positions(|marks| marks == 0)
                .collect_vec();
            // In a proof, each history is followed by an action that depends on it.
            let has_dependent_part =
                template.kind_id == "no-reactive-proof" && blank_index % 2 == 0;
            let last_index = blank_index + usize::from(has_dependent_part);
            assert_eq!(
                zero_mark_indexes,
                (blank_index..=last_index).collect_vec(),
                "{}",
                template.id
            );
        }
    }
}

#[test]
fn a_paper_covers_every_default_topic_mostly_with_core_kinds() {
    for seed in 0..20 {
        let mut driver = SessionDriver::with_unsaved_history(Pack::built_in(), seed);
        driver.start_activity(
            StartActivityRequest::ResumeOrStartExam,
            &TemplateFilter::default(),
        );
        for _ in 0..8 {
            driver.answer_question(true);
        }
        let templates = &driver.attempted_templates;
        assert_eq!(
            templates
                .iter()
                .unique_by(|template| &template.topic_id)
                .count(),
            list_default_topic_ids().len()
        );
        assert!(
            templates
                .iter()
                .map(|template| &template.skill_id)
                .all_unique()
        );
        assert_eq!(
            templates.iter().filter(|template| template.is_core).count(),
            5
        );
        assert_eq!(
            templates
                .iter()
                .filter(|template| template.kind_id == "exam-style")
                .count(),
            2
        );
        driver.send_input(ActivityInput::SubmitExam);
        assert!(render_plain_text(&driver.results().summary).contains("marks (100%)."));
    }
}

#[test]
fn answers_are_editable_and_neither_marked_nor_stored_until_submission() {
    let mut driver = SessionDriver::new(Pack::built_in(), 1);
    start_exam(
        &mut driver,
        3,
        &select_question_kinds(&["expected-utility"]),
    );
    driver.answer_question(false);
    driver.send_input(ActivityInput::Answer("4 or 5".into()));
    assert_eq!(driver.active_question().number(), 2);
    assert!(render_plain_text(driver.active_question().notice().unwrap()).starts_with("Try again"));
    driver.answer_question(false);
    driver.send_input(ActivityInput::GoToQuestion(0));
    driver.send_input(ActivityInput::Hint);
    driver.send_input(ActivityInput::GuidedSteps);
    assert!(driver.active_question().feedback_items().is_empty());
    assert!(driver.active_question().mark().is_none());
    driver.answer_question(true);
    assert_eq!(
        driver
            .open_store()
            .iter_attempts(PackScope::AllPacks)
            .count(),
        0
    );

    driver.send_input(ActivityInput::SubmitExam);
    let marks = driver
        .results()
        .marked_questions
        .iter()
        .map(|question| question.mark().unwrap())
        .collect_vec();
    assert_eq!(marks, [Mark::Correct, Mark::Incorrect, Mark::Skipped]);
    insta::assert_snapshot!(render_plain_text(&driver.results().summary));
    assert_eq!(
        driver
            .open_store()
            .iter_attempts(PackScope::AllPacks)
            .count(),
        3
    );
    assert_eq!(
        driver
            .session
            .find_paused_paper()
            .map(|paper| paper.time_left),
        None
    );
}

#[test]
fn quitting_pauses_the_timer_and_an_open_paper_is_hidden_from_other_sessions() {
    let mut driver = SessionDriver::new(Pack::built_in(), 1);
    start_exam(
        &mut driver,
        2,
        &select_question_kinds(&["expected-utility"]),
    );
    driver.answer_question(true);
    driver.send_input(ActivityInput::ToggleFlag);
    let draft = driver
        .active_question()
        .question()
        .format_expected_answers()
        .remove(0);
    driver.send_input(ActivityInput::Draft(draft));
    assert_eq!(
        driver
            .open_concurrent_session(Pack::built_in())
            .session
            .find_paused_paper()
            .map(|paper| paper.time_left),
        None
    );
    driver.clock.advance_seconds(10 * 60);
    driver.send_input(ActivityInput::Quit);
    driver.restart_after_days(2);
    driver.clock.advance_seconds(5000);

    driver.start_activity(
        StartActivityRequest::ResumeOrStartExam,
        &TemplateFilter::default(),
    );
    assert_eq!(driver.active_question().number(), 2);
    assert_eq!(driver.session.time_left(), Some(Duration::from_mins(20)));
    driver.clock.advance_seconds(20 * 60);
    driver.send_input(ActivityInput::Tick);
    assert!(
        render_plain_text(&driver.results().summary)
            .contains("Time is up. You scored 6 of 6 marks")
    );
}

#[test]
fn a_question_that_has_changed_is_withdrawn_and_never_marked() {
    let first_fields = "prompt = 'One?', answer = 1";
    let second_fields = "prompt = 'Two?', answer = 2";
    let original_pack = build_two_question_pack(first_fields, second_fields);
    for (changed_pack, expected) in [
        (
            build_two_question_pack("prompt = 'One?', answer = 7", second_fields),
            "You scored 5 of 5",
        ),
        (
            build_two_question_pack(first_fields, "prompt = 'Three?', answer = 2"),
            "You scored 2 of 2",
        ),
        (
            build_two_question_pack("prompt = 'Six?', answer = 1", "prompt = 'Ten?', answer = 2"),
            "You scored 0 of 7",
        ),
    ] {
        let mut driver = SessionDriver::new(&original_pack, 1);
        start_exam(&mut driver, 8, &TemplateFilter::default());
        for _ in 0..2 {
            driver.answer_question(true);
        }
        driver.send_input(ActivityInput::Quit);
        driver.restart_after_days(0);
        let mut resumed = driver.open_concurrent_session(&changed_pack);
        resumed.start_activity(
            StartActivityRequest::ResumeOrStartExam,
            &TemplateFilter::default(),
        );
        let messages = resumed
            .session
            .take_events()
            .into_iter()
            .filter_map(SessionEvent::into_notification)
            .chain(
                resumed
                    .active_question()
                    .intro()
                    .map(QuestionIntro::to_document),
            )
            .map(|message| render_plain_text(&message))
            .join("\n");
        assert!(messages.contains("has changed since"), "{messages}");
        resumed.send_input(ActivityInput::SubmitExam);
        assert!(render_plain_text(&resumed.results().summary).contains(expected));
    }
}

/// Returns only the label of `line` if it is an input prompt with a timer.
fn strip_timer(line: &str) -> &str {
    match line.split_once(" [") {
        Some((label, _)) if line.ends_with(" left) answer> ") => label,
        _ => line,
    }
}

fn is_world_description(line: &str) -> bool {
    ["  τ", "  In ", "Agent ", "A run", "A rover", "Every run"]
        .iter()
        .any(|prefix| line.starts_with(prefix))
}

#[test]
fn line_mode_resumes_a_paper_in_a_second_process() {
    let home = tempfile::tempdir().unwrap();
    let args = [
        "exam",
        "--count",
        "2",
        "--ask",
        "exam-style",
        "--topic",
        "utility",
        "--seed",
        "1",
    ];
    let first = run_tutor_with_home(
        home.path(),
        &args,
        ":help\n4 or 5\n4\n:flag\n:goto 3\n:goto 2\n:skip\n0.5\n:list\nno\n",
    );
    assert!(!first.stdout.contains("Correct"));
    assert!(!first.stdout.contains("Not quite"));
    let second = run_tutor_with_home(home.path(), &["exam"], ":skip\n:submit\n");
    // The clock is real, so times are omitted from the snapshot. So is each world's description.
    let transcript = first
        .stdout
        .lines()
        .chain(second.stdout.lines())
        .filter(|line| !line.contains(" second") && !line.contains(" minutes"))
        .map(strip_timer)
        .filter(|line| !is_world_description(line))
        .take_while(|line| !line.starts_with("1. "))
        .join("\n");
    insta::assert_snapshot!(transcript);
}
