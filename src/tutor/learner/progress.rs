//! The learner's progress in each topic and each skill.

use itertools::Itertools;
use jiff::civil::Date;

use crate::document::{Document, Figure, PercentagePoint, Text, text};
use crate::id::TopicId;
use crate::pack::Topic;
use crate::question::Level;
use crate::tutor::clock::format_relative_date;
use crate::tutor::{ActivityResult, Course, LearnerProfile, Score, Skill, StudyContext};

/// The weight of a core skill in its topic's mastery. Any other skill has weight 1.
const CORE_SKILL_MASTERY_WEIGHT: usize = 3;

pub struct CourseProgress {
    pub topics: Vec<TopicProgress>,
}

pub struct TopicProgress {
    pub id: TopicId,
    pub attempt_count: usize,
    pub score: Score,
    pub mastery_percent: usize,
    pub skills: Vec<SkillProgress>,
}

pub struct SkillProgress {
    pub skill: Skill,
    pub score: Score,
    pub mastery_percent: usize,
    pub level: Level,
    pub next_review_date: Option<Date>,
    /// For example, "new" or "due tomorrow".
    pub review_status_label: String,
}

impl CourseProgress {
    /// Lists the topics of `course`, and then any others that have attempts. An extra unit is
    /// listed only if it has attempts.
    pub fn new(study: StudyContext, course: &Course) -> Self {
        let topics = course
            .templates()
            .filter(|template| !template.is_opt_in())
            .map(|template| &template.topic_id)
            .chain(study.profile.stats_by_topic.keys())
            .unique()
            .map(|topic_id| TopicProgress::new(study, course, topic_id))
            .collect();
        Self { topics }
    }

    /// Shows mastery by topic, accuracy by day, and `mock_exams`, which are given newest first.
    pub fn build_overview(
        &self,
        profile: &LearnerProfile,
        mock_exams: &[ActivityResult],
    ) -> Document {
        if profile.attempt_count == 0 {
            return "You have not answered any questions yet.".into();
        }
        let mastery_points = self.topics.iter().map(|topic| PercentagePoint {
            label: Text::verbatim(Topic::get_title(&topic.id)),
            percent: topic.mastery_percent,
            note: text!("{} right", topic.score).include_if(topic.score.total > 0),
        });
        let accuracy_points = profile
            .daily_scores
            .iter()
            .map(|(date, score)| PercentagePoint {
                label: format_short_date(*date),
                percent: score.percent(),
                note: format!("{}/{}", score.earned, score.total).into(),
            });
        let exam_scores = mock_exams.iter().rev().map(|exam| {
            text!(
                "{}% on {}",
                exam.score.percent(),
                format_short_date(exam.study_day)
            )
        });
        let exam_summary = Text::strong("Mock exams: ") + Text::join(exam_scores, ", ");
        Document::from(Text::strong("Mastery"))
            .with_figure(Figure::PercentageBars(mastery_points.collect()))
            .with_paragraph(
                Text::strong("Accuracy by day") + text!(" (in all, {} right)", profile.score),
            )
            .with_figure(Figure::TrendChart(accuracy_points.collect()))
            .with_paragraph(exam_summary.include_if(!mock_exams.is_empty()))
    }
}

impl TopicProgress {
    fn new(study: StudyContext, course: &Course, topic_id: &TopicId) -> Self {
        let skills = course
            .skills_in_topic(topic_id)
            .map(|skill| SkillProgress::new(study, skill))
            .collect_vec();
        let mastery: Score = skills
            .iter()
            .map(SkillProgress::compute_weighted_mastery)
            .sum();
        let stats = study.profile.topic_stats(topic_id);
        Self {
            id: topic_id.clone(),
            attempt_count: stats.attempt_count,
            score: stats.score,
            mastery_percent: mastery.percent(),
            skills,
        }
    }
}

impl SkillProgress {
    fn new(study: StudyContext, skill: &Skill) -> Self {
        let score = study.skill_state(skill).map_or_default(|state| state.score);
        let next_review_date = study.next_review_date(skill);
        let review_status_label = match next_review_date {
            Some(date) => format!("due {}", format_relative_date(study.today, date)),
            None if score.total == 0 => "new".into(),
            None => "not due".into(),
        };
        Self {
            skill: skill.clone(),
            score,
            mastery_percent: (100.0 * study.compute_mastery(skill)).round() as usize,
            level: study.current_level(skill),
            next_review_date,
            review_status_label,
        }
    }

    fn compute_weighted_mastery(&self) -> Score {
        let weight = if self.skill.is_core() {
            CORE_SKILL_MASTERY_WEIGHT
        } else {
            1
        };
        Score {
            earned: weight * self.mastery_percent,
            total: weight * 100,
        }
    }
}

fn format_short_date(date: Date) -> Text {
    date.strftime("%-d %b").to_string().into()
}
