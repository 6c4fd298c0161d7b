//! Tests question selection and review dates on simulated learners.

use std::collections::HashMap;

use agent_tutor::id::TopicId;
use agent_tutor::pack::{Pack, TemplateFilter, Topic};
use agent_tutor::session::StartActivityRequest;
use agent_tutor::tutor::{
    ActivityInput, ActivityMode, BookmarkKind, ClockReading, DailyPlan, LearnerProfile, Mark,
    RecommendedActivity, StudyContext,
};
use itertools::Itertools;

use crate::support::session_driver::{SessionDriver, select_question_kinds};
use crate::support::{list_default_topic_ids, parse_pack};

fn create_driver() -> SessionDriver<'static> {
    SessionDriver::with_unsaved_history(Pack::built_in(), 1)
}

#[test]
fn a_failed_topic_gets_twice_its_uniform_share_on_later_days() {
    const FIRST_DAY_QUESTION_COUNT: usize = 14;
    const DAILY_QUESTION_COUNT: usize = 21;
    let topic_count = list_default_topic_ids().len();
    for (weak_topic, days_until_exam) in list_default_topic_ids()
        .into_iter()
        .cartesian_product([None, Some(10)])
    {
        let mut driver = create_driver();
        if let Some(days) = days_until_exam {
            driver.set_exam_date_in_days(days);
        }
        driver.start_practice(&TemplateFilter::default());
        driver.answer_or_skip_questions(FIRST_DAY_QUESTION_COUNT, |template| {
            template.topic_id != *weak_topic
        });
        for day in 0..4 {
            driver.restart_after_days(1);
            driver.start_practice(&TemplateFilter::default());
            // A skip is not followed by a similar question, so the scheduler chose each of these.
            let templates = driver.answer_or_skip_questions(DAILY_QUESTION_COUNT, |template| {
                template.topic_id != *weak_topic
            });
            let weak_count = templates
                .iter()
                .filter(|template| template.topic_id == *weak_topic)
                .count();
            assert!(
                weak_count * topic_count >= 2 * templates.len(),
                "{weak_topic} had {weak_count} questions on day {day}"
            );
        }
    }
}

#[test]
fn a_weak_kind_is_selected_twice_as_often_as_the_others_of_its_topic() {
    let mut driver = create_driver();
    driver.start_practice(&TemplateFilter {
        topics: vec!["tasks".into()],
        ..TemplateFilter::default()
    });
    let counts = driver
        .answer_or_skip_questions(80, |template| template.kind_id != "build-agent")
        .iter()
        .counts_by(|template| &template.kind_id);
    let (weak_counts, other_counts): (Vec<_>, Vec<_>) = counts
        .into_iter()
        .partition(|(kind_id, _)| *kind_id == "build-agent");
    assert!(
        other_counts
            .iter()
            .all(|(_, count)| 2 * count <= weak_counts[0].1),
        "{weak_counts:?} {other_counts:?}"
    );
}

#[test]
fn topics_interleave_and_no_kind_is_starved() {
    // Every skill must appear in each of two consecutive windows of this many questions.
    const WINDOW_SIZE: usize = 600;
    // These first questions introduce the topics, and need not interleave.
    const INTRODUCTORY_QUESTION_COUNT: usize = 7;
    for weak_topic in ["none", "runs", "utility"] {
        let mut driver = create_driver();
        driver.start_practice(&TemplateFilter::default());
        let skill_count = driver.build_course().skills().count();
        let templates = driver
            .answer_or_skip_questions(2 * WINDOW_SIZE, |template| template.topic_id != weak_topic);
        assert!(
            templates[INTRODUCTORY_QUESTION_COUNT..]
                .iter()
                .tuple_windows()
                .all(|(previous, next)| previous.topic_id != next.topic_id)
        );
        for window in templates.chunks(WINDOW_SIZE) {
            assert_eq!(
                window
                    .iter()
                    .unique_by(|template| &template.skill_id)
                    .count(),
                skill_count,
                "failing {weak_topic}"
            );
        }
    }
}

#[test]
fn a_topic_is_introduced_after_its_prerequisites() {
    let mut driver = create_driver();
    driver.start_practice(&TemplateFilter::default());
    let topic_ids = driver
        .answer_or_skip_questions(40, |template| template.topic_id != "agents")
        .iter()
        .map(|template| &template.topic_id)
        .collect_vec();
    let find_first_index = |topic: &TopicId| topic_ids.iter().position(|id| *id == topic).unwrap();
    assert!(topic_ids.iter().all(|topic| {
        Topic::find(topic)
            .unwrap()
            .prerequisites
            .iter()
            .all(|prerequisite| find_first_index(prerequisite) < find_first_index(topic))
    }));
    assert_eq!(
        topic_ids[..find_first_index(&"state".into())]
            .iter()
            .filter(|topic| **topic == "agents")
            .count(),
        3
    );
}

/// Takes `question_count` questions on the next day, answering them if `is_known` and otherwise
/// skipping them. Returns their levels.
fn practise_and_list_levels(
    driver: &mut SessionDriver,
    question_count: usize,
    is_known: bool,
) -> Vec<u8> {
    driver.restart_after_days(1);
    driver.start_practice(&select_question_kinds(&["expected-utility"]));
    let templates = driver.answer_or_skip_questions(question_count, |_| is_known);
    templates
        .iter()
        .map(|template| template.level.number())
        .collect()
}

#[test]
fn correct_answers_raise_the_level_and_skips_lower_it() {
    let mut driver = create_driver();

    assert_eq!(
        practise_and_list_levels(&mut driver, 5, true),
        [1, 1, 2, 3, 4]
    );
    assert_eq!(
        practise_and_list_levels(&mut driver, 7, false),
        [4, 4, 3, 3, 2, 2, 1]
    );
}

struct SkillSchedule {
    mastery: f32,
    review_date: jiff::civil::Date,
}

/// Sends `help_request`, if there is one, and gives a new learner's first correct answer.
fn answer_once(
    pack: &Pack,
    kind_id: &str,
    skill_id: &str,
    help_request: Option<ActivityInput>,
) -> SkillSchedule {
    let mut driver = SessionDriver::with_unsaved_history(pack, 1);
    driver.start_practice(&select_question_kinds(&[kind_id]));
    if let Some(input) = help_request {
        driver.send_input(input);
    }
    driver.answer_question(true);
    let context = driver.session.study_context();
    let skill = driver.find_skill(skill_id);
    SkillSchedule {
        mastery: context.compute_mastery(&skill),
        review_date: context.next_review_date(&skill).unwrap(),
    }
}

#[test]
fn a_hint_or_a_guessable_format_reduces_the_mastery_gain() {
    let pack = parse_pack(
        "title = 'Two'\nquestions = [
           { id = 'sum', ask = 'count', prompt = '${n}?', answer = 'n', vary.n = [1, 2], hints \
         = ['Look.'] },
           { id = 'coin', ask = 'yes-no', prompt = 'Is it?', answer = 'yes' }]",
    );
    let unaided = answer_once(&pack, "count", "pack/sum", None);
    let hinted = answer_once(&pack, "count", "pack/sum", Some(ActivityInput::Hint));
    let guessable = answer_once(&pack, "yes-no", "pack/coin", None);
    let reduced_mastery = f32::EPSILON..unaided.mastery;
    assert!(reduced_mastery.contains(&hinted.mastery));
    assert!(reduced_mastery.contains(&guessable.mastery));
    assert!(hinted.review_date < unaided.review_date);
    assert_eq!(
        guessable.review_date, unaided.review_date,
        "an unaided yes-no is scheduled like any unaided answer"
    );
}

fn read_clock_at(time: &str) -> ClockReading {
    let zoned = format!("2030-03-02T{time}[UTC]").parse().unwrap();
    ClockReading::from_zoned(&zoned, Default::default())
}

#[test]
fn the_day_of_study_changes_at_four_and_the_exam_countdown_at_midnight() {
    assert_eq!(read_clock_at("03:59").study_day.to_string(), "2030-03-01");
    assert_eq!(read_clock_at("04:00").study_day.to_string(), "2030-03-02");
    let profile = LearnerProfile::default();
    let context = StudyContext::new(
        &profile,
        read_clock_at("01:00"),
        Some(jiff::civil::date(2030, 3, 2)),
    );
    let countdown = DailyPlan::new(
        context,
        &SessionDriver::with_unsaved_history(Pack::built_in(), 1).build_course(),
    )
    .describe_exam_countdown()
    .unwrap();
    assert!(countdown.to_string().starts_with("Your exam is today"));
}

fn compute_utility_mastery(driver: &SessionDriver) -> f32 {
    driver
        .session
        .study_context()
        .compute_mastery(&driver.find_skill("expected-utility"))
}

#[test]
fn a_typo_leaves_mastery_unchanged_before_and_after_a_restart() {
    let mut driver = SessionDriver::new(Pack::built_in(), 1);
    driver.start_practice(&select_question_kinds(&["expected-utility"]));
    driver.answer_or_skip_questions(2, |_| true);

    let initial_mastery = compute_utility_mastery(&driver);
    driver.answer_question(false);
    assert!(compute_utility_mastery(&driver) < initial_mastery);
    assert_eq!(driver.build_study_plan().unresolved_mistake_count, 1);
    driver.advance_to_next_question();
    driver.send_input(ActivityInput::MarkAsTypo);
    assert_eq!(driver.last_attempt().overall.mark, Mark::Typo);
    assert_eq!(compute_utility_mastery(&driver), initial_mastery);
    assert_eq!(driver.build_study_plan().unresolved_mistake_count, 0);
    let profile = driver.session.study_context().profile.clone();
    driver.restart_after_days(0);
    assert_eq!(*driver.session.study_context().profile, profile);
    assert_eq!(profile.score.to_string(), "2 of 3");
}

#[test]
fn a_mistake_is_resolved_only_by_an_unaided_answer_that_could_detect_it() {
    let pack = parse_pack(
        "title = 'One'\n[[questions]]\nid = 'q'\nask = 'count'\nprompt = 'Square ${n}.'\n\
         answer = 'n^2'\nhints = \
         ['Times.']
         vary.n = [2, 3, 4, 5]\n\
         mistakes = [{ id = 'doubles', answer = '2 * n', why = 'That doubles it.' }]",
    );
    let mut driver = SessionDriver::with_unsaved_history(&pack, 1);
    // Doubling 2 and squaring 2 give the same answer, so that question cannot detect the mistake.
    let cases = [
        // (operand, uses_hint, is_correct, unresolved_count, occurrence_count)
        (3, false, false, 1, 1),
        (2, false, true, 1, 1),
        (4, true, true, 1, 1),
        (5, false, true, 0, 1),
        (4, false, false, 1, 2),
    ];
    for (operand, uses_hint, is_correct, unresolved_count, occurrence_count) in cases {
        let prompt = format!("Square {operand}.");
        let first_question = (0..)
            .map(|seed| pack.templates[0].instantiate(seed).unwrap())
            .find(|instance| instance.to_plain_text().contains(&prompt))
            .map(Box::new);
        driver.start_activity(
            StartActivityRequest::Practice {
                first_question,
                question_count: None,
            },
            &TemplateFilter::default(),
        );
        if uses_hint {
            driver.send_input(ActivityInput::Hint);
        }
        driver.answer_question(is_correct);
        assert_eq!(
            driver.build_study_plan().unresolved_mistake_count,
            unresolved_count,
            "{prompt}"
        );
        let mistakes = driver.session.study_context().profile.list_mistakes();
        assert_eq!(mistakes[0].count, occurrence_count, "{prompt}");
    }
}

#[test]
fn a_review_covers_due_skills_and_unresolved_mistakes_and_then_ends() {
    let mut driver = create_driver();
    driver.start_practice(&select_question_kinds(&["trace"]));
    driver.answer_question(true);
    driver.start_review();
    assert!(
        driver.session.activity().is_none(),
        "a skill is not due on the day of its correct answer"
    );

    driver.start_practice(&select_question_kinds(&["expected-utility"]));
    driver.answer_question(false);
    let incorrect_attempt = driver.last_attempt().clone();
    driver.restart_after_days(30);
    driver.start_review();
    assert_eq!(driver.session.mode(), Some(ActivityMode::Review));
    assert!(
        driver
            .active_question()
            .question()
            .can_detect_mistake_kind(incorrect_attempt.mistakes().next().unwrap())
    );
    assert_ne!(
        driver.active_question().instance().to_plain_text(),
        incorrect_attempt.question_text
    );
    assert_eq!(
        driver
            .answer_or_skip_questions(9, |_| true)
            .iter()
            .map(|template| &template.kind_id)
            .collect_vec(),
        ["expected-utility", "trace"]
    );
    assert!(driver.session.activity().is_none());
    assert_eq!(
        driver.build_study_plan().recommendation(),
        RecommendedActivity::Practice
    );
}

#[test]
fn review_intervals_increase_and_no_question_repeats() {
    let mut driver = create_driver();
    driver.start_practice(&select_question_kinds(&["count-reactive"]));
    driver.answer_question(true);
    let mut review_days = vec![0];
    let mut texts = vec![driver.last_attempt().question_text.clone()];
    for day in 1..400 {
        driver.restart_after_days(1);
        driver.start_review();
        texts.extend(
            driver
                .session
                .active_question()
                .map(|question| question.instance().to_plain_text()),
        );
        review_days.extend(
            driver
                .answer_or_skip_questions(9, |_| true)
                .iter()
                .map(|_| day),
        );
    }
    let gaps = review_days
        .iter()
        .tuple_windows()
        .map(|(previous, next)| next - previous)
        .collect_vec();
    assert!(gaps.len() >= 4, "{gaps:?}");
    assert!(
        gaps.is_sorted_by(|previous, next| previous < next),
        "{gaps:?}"
    );
    assert!(texts.iter().all_unique(), "{gaps:?}");
}

#[test]
fn following_the_plan_masters_core_skills_and_schedules_no_review_after_the_exam() {
    const DAYS_UNTIL_EXAM: i32 = 10;
    let mut driver = create_driver();
    driver.set_exam_date_in_days(DAYS_UNTIL_EXAM);
    let exam_date = driver.build_study_plan().exam_date.unwrap();
    let mut last_attempt_days = HashMap::new();
    let mut mock_exam_day_count = 0;
    for day in 0..DAYS_UNTIL_EXAM {
        let start_index = driver.attempted_templates.len();
        driver.start_review();
        driver.answer_or_skip_questions(99, |_| true);
        let plan = driver.build_study_plan();
        driver.start_practice(&TemplateFilter::default());
        driver.answer_or_skip_questions(
            plan.goal_question_count
                .unwrap()
                .saturating_sub(plan.answered_today_count),
            |_| true,
        );
        last_attempt_days.extend(
            driver.attempted_templates[start_index..]
                .iter()
                .map(|template| (template.skill_id.clone(), day)),
        );
        mock_exam_day_count += usize::from(
            driver.build_study_plan().recommendation() == RecommendedActivity::MockExam,
        );
        let context = driver.session.study_context();
        assert!(
            driver
                .build_course()
                .skills()
                .filter_map(|skill| context.next_review_date(skill))
                .all(|review_date| review_date <= exam_date)
        );
        driver.restart_after_days(1);
    }
    assert!(mock_exam_day_count > 0);
    for skill in driver
        .build_course()
        .skills()
        .filter(|skill| skill.is_core())
    {
        let mastery = driver.session.study_context().compute_mastery(skill);
        assert!(mastery > 0.9, "{} is at {mastery}", skill.id());
        assert_eq!(
            last_attempt_days[skill.id()],
            DAYS_UNTIL_EXAM - 1,
            "{} is at {mastery}",
            skill.id()
        );
    }
}

#[test]
fn the_share_of_core_kinds_rises_as_the_exam_approaches() {
    const WARM_UP_QUESTION_COUNT: usize = 100;
    const SAMPLE_SIZE: usize = 200;
    // Each value is the number of core questions in the sample.
    let counts = [None, Some(14), Some(1)].map(|days_until_exam| {
        let mut driver = create_driver();
        driver.start_practice(&TemplateFilter::default());
        driver.answer_or_skip_questions(WARM_UP_QUESTION_COUNT, |_| true);
        if let Some(days) = days_until_exam {
            driver.set_exam_date_in_days(days);
        }
        driver
            .answer_or_skip_questions(SAMPLE_SIZE, |_| true)
            .iter()
            .filter(|template| template.is_core)
            .count()
    });
    let [without_exam, with_distant_exam, with_imminent_exam] = counts;
    assert!(SAMPLE_SIZE / 2 < without_exam, "{counts:?}");
    assert!(without_exam < with_distant_exam, "{counts:?}");
    assert!(with_distant_exam < with_imminent_exam, "{counts:?}");
    assert!(with_imminent_exam >= SAMPLE_SIZE * 9 / 10, "{counts:?}");
}

#[test]
fn resuming_restores_the_open_question_and_its_hint_count() {
    let mut driver = SessionDriver::new(Pack::built_in(), 1);
    driver.start_practice(&select_question_kinds(&["trace"]));
    driver.send_input(ActivityInput::Hint);
    let code = driver.active_question().instance().code.clone();
    driver.send_input(ActivityInput::Quit);
    let mut second_driver = driver.open_concurrent_session(Pack::built_in());
    second_driver.start_practice(&TemplateFilter::default());
    assert_eq!(second_driver.active_question().instance().code, code);
    second_driver.answer_question(false);
    assert_eq!(second_driver.last_attempt().help_usage.hint_count, 1);
    assert_eq!(
        second_driver.session.load_bookmark(BookmarkKind::Practice),
        None
    );

    second_driver.send_input(ActivityInput::Quit);
    let mut third_driver = driver.open_concurrent_session(Pack::built_in());
    third_driver.start_practice(&TemplateFilter::default());
    assert_eq!(
        third_driver.active_question().instance().code.template_id,
        code.template_id
    );
    assert_ne!(third_driver.active_question().instance().code, code);
}
