//! The learner's progress, as plain text and as JSON.

use indexmap::IndexMap;
use itertools::Itertools;
use jiff::civil::Date;
use serde::Serialize;
use serde_json::Value;

use super::to_json_value;
use crate::document::{Table, Text, text};
use crate::id::{MistakeId, SkillId, TopicId};
use crate::pack::Topic;
use crate::question::Level;
use crate::render::render_plain_text;
use crate::storage::StoredAttempt;
use crate::tutor::{
    ActivityResult, Course, CourseProgress, DailyPlan, MistakeStats, SkillProgress, StudyContext,
    TopicProgress,
};

const MAX_LISTED_MISTAKES: usize = 10;

/// `mock_exams` and `latest_attempts` are given newest first.
pub fn format_stats(
    study: StudyContext,
    course: &Course,
    mock_exams: &[ActivityResult],
    latest_attempts: &[StoredAttempt],
) -> String {
    let progress = CourseProgress::new(study, course);
    let page = DailyPlan::new(study, course)
        .build_page()
        .append(progress.build_overview(study.profile, mock_exams));
    if study.profile.attempt_count == 0 {
        return render_plain_text(&page);
    }
    let skill_lines = progress
        .topics
        .iter()
        .flat_map(iter_attempted_skills)
        .map(describe_skill_progress);
    let mistake_lines = study
        .profile
        .list_mistakes()
        .into_iter()
        .take(MAX_LISTED_MISTAKES)
        .map(describe_mistake_stats)
        .collect_vec();
    let mistakes_heading = text!("Commonest mistakes (`review --mistake ID` practises one)");
    let attempt_rows = latest_attempts.iter().map(build_attempt_row);
    let page = page
        .with_paragraph("Kinds of question")
        .with_lines(skill_lines)
        .with_paragraph(mistakes_heading.include_if(!mistake_lines.is_empty()))
        .with_lines(mistake_lines)
        .with_paragraph("Latest attempts (`stats --attempt N` reopens one)")
        .with_figure(Table::new(["number", "on", "", ""], attempt_rows));
    render_plain_text(&page)
}

fn iter_attempted_skills(topic: &TopicProgress) -> impl Iterator<Item = &SkillProgress> {
    topic.skills.iter().filter(|skill| skill.score.total > 0)
}

fn describe_skill_progress(progress: &SkillProgress) -> Text {
    text!(
        "{title}: {mastery}% mastered, {score} right, at level {level}, {status}",
        title = Text::verbatim(progress.skill.title()),
        mastery = progress.mastery_percent,
        score = progress.score,
        level = usize::from(progress.level.number()),
        status = progress.review_status_label.as_str(),
    )
}

fn describe_mistake_stats(mistake: &MistakeStats) -> Text {
    text!(
        "{id}: {description}, in {skill}; {count}, {status}",
        id = Text::verbatim(mistake.kind.id.as_str()),
        description = Text::verbatim(&*mistake.kind.description),
        skill = Text::verbatim(&mistake.skill_title),
        count = Text::format_count_with_noun(mistake.count, "time"),
        status = mistake.resolution_label(),
    )
}

fn build_attempt_row(StoredAttempt { id, attempt }: &StoredAttempt) -> [Text; 4] {
    let cells = [
        id.to_string(),
        attempt.study_day.to_string(),
        attempt.overall.skill_title.clone(),
        <&str>::from(attempt.overall.mark).into(),
    ];
    cells.map(Text::verbatim)
}

/// The output of `stats --json`.
#[derive(Serialize)]
struct StatsJson<'a> {
    /// Includes `self_checked`.
    attempts: usize,
    correct: usize,
    self_checked: usize,
    /// Only the topics that have attempts, by id.
    topics: IndexMap<&'a TopicId, TopicProgressJson<'a>>,
    mistakes: Vec<MistakeStatsJson<'a>>,
    days: IndexMap<Date, DailyScoreJson>,
    exam_date: Option<Date>,
}

#[derive(Serialize)]
struct TopicProgressJson<'a> {
    attempts: usize,
    correct: usize,
    title: &'a str,
    mastery: usize,
    #[serde(rename = "kinds")]
    skills: IndexMap<&'a SkillId, SkillProgressJson>,
}

#[derive(Serialize)]
struct SkillProgressJson {
    attempts: usize,
    correct: usize,
    mastery: usize,
    level: Level,
    due: Option<Date>,
}

#[derive(Serialize)]
struct MistakeStatsJson<'a> {
    id: &'a MistakeId,
    #[serde(rename = "kind")]
    skill_id: &'a SkillId,
    #[serde(rename = "what")]
    description: &'a str,
    #[serde(rename = "times")]
    count: usize,
    #[serde(rename = "put_right")]
    is_resolved: bool,
}

#[derive(Serialize)]
struct DailyScoreJson {
    attempts: usize,
    correct: usize,
}

impl<'a> TopicProgressJson<'a> {
    fn new(topic: &'a TopicProgress) -> Self {
        Self {
            attempts: topic.attempt_count,
            correct: topic.score.earned,
            title: Topic::get_title(&topic.id),
            mastery: topic.mastery_percent,
            skills: iter_attempted_skills(topic)
                .map(|progress| (progress.skill.id(), SkillProgressJson::new(progress)))
                .collect(),
        }
    }
}

impl SkillProgressJson {
    fn new(progress: &SkillProgress) -> Self {
        Self {
            attempts: progress.score.total,
            correct: progress.score.earned,
            mastery: progress.mastery_percent,
            level: progress.level,
            due: progress.next_review_date,
        }
    }
}

impl<'a> MistakeStatsJson<'a> {
    fn new(mistake: &'a MistakeStats) -> Self {
        Self {
            id: &mistake.kind.id,
            skill_id: &mistake.skill_id,
            description: &mistake.kind.description,
            count: mistake.count,
            is_resolved: mistake.is_resolved,
        }
    }
}

pub fn stats_to_json(study: StudyContext, course: &Course) -> Value {
    let profile = study.profile;
    let progress = CourseProgress::new(study, course);
    let topics = progress
        .topics
        .iter()
        .map(|topic| (&topic.id, TopicProgressJson::new(topic)))
        .filter(|(_, topic)| topic.attempts > 0 || !topic.skills.is_empty());
    let days = profile.daily_scores.iter().map(|(&date, score)| {
        (
            date,
            DailyScoreJson {
                attempts: score.total,
                correct: score.earned,
            },
        )
    });
    to_json_value(StatsJson {
        attempts: profile.attempt_count,
        correct: profile.score.earned,
        self_checked: profile.attempt_count - profile.score.total,
        topics: topics.collect(),
        mistakes: profile
            .list_mistakes()
            .into_iter()
            .map(MistakeStatsJson::new)
            .collect(),
        days: days.collect(),
        exam_date: study.exam_date(),
    })
}
