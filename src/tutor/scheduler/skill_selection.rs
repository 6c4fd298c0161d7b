//! Selects the topic to practise next, and then a skill in it.
//!
//! A candidate's priority is its weight times the number of questions since it was last asked. So
//! its share of the questions is proportional to its weight, and no candidate starves.

use itertools::Itertools;

use crate::id::TopicId;
use crate::pack::Topic;
use crate::tutor::learner::profile::TopicStats;
use crate::tutor::learner::skill_state::RecentAccuracy;
use crate::tutor::{Course, LearnerProfile, Skill, StudyContext};

/// A prerequisite topic is satisfied by one correct answer, or by this many attempts.
const MIN_PREREQUISITE_ATTEMPTS: usize = 3;
/// The number of questions in its topic by which a skill's unlocking is delayed: once for each
/// level that it starts above the first, and once if it is not core.
const SKILL_UNLOCK_DELAY_QUESTIONS: usize = 2;
/// Multiplies the unlock delay unless recent accuracy in the topic is high.
const LOW_ACCURACY_DELAY_FACTOR: usize = 3;
/// This many days before an exam, an unmastered core skill has twice its default weight.
const EXAM_URGENCY_DAYS: f32 = 4.0;
/// Multiplies the weight of a skill whose review is due.
const DUE_REVIEW_FACTOR: f32 = 2.0;

pub(super) fn select_next_skill<'c>(study: StudyContext, course: &'c Course) -> Option<&'c Skill> {
    let topic_id = select_next_topic(study, course)?;
    let topic_stats = study.profile.topic_stats(topic_id);
    let mut candidates = list_unlocked_skills(study, course, topic_id);

    // Before an exam, the last skill is repeated unless another core skill is unlocked.
    let last_skill_id = study.profile.last_skill_id.as_ref();
    let has_alternative = candidates.iter().any(|skill| {
        Some(skill.id()) != last_skill_id && (skill.is_core() || study.exam_date().is_none())
    });
    if has_alternative {
        candidates.retain(|skill| Some(skill.id()) != last_skill_id);
    }
    find_highest_priority(candidates, |skill| {
        compute_skill_priority(study, skill, topic_stats)
    })
}

/// Returns the skills that have been asked or whose unlock delay has passed. Those with the
/// shortest delay in the topic are always included.
fn list_unlocked_skills<'c>(
    study: StudyContext,
    course: &'c Course,
    topic_id: &TopicId,
) -> Vec<&'c Skill> {
    let topic_stats = study.profile.topic_stats(topic_id);
    let credited_count = if topic_stats.recent_accuracy.is_high() {
        topic_stats.attempt_count
    } else {
        topic_stats.attempt_count / LOW_ACCURACY_DELAY_FACTOR
    };
    let skills = course.skills_in_topic(topic_id);
    let min_delay = skills.clone().map(compute_unlock_delay).min().unwrap_or(0);
    let max_delay = credited_count.max(min_delay);
    skills
        .filter(|skill| {
            let state = study.skill_state(skill);
            state.is_some_and(|state| state.last_asked_at_count > 0)
                || compute_unlock_delay(skill) <= max_delay
        })
        .collect()
}

fn compute_unlock_delay(skill: &Skill) -> usize {
    let step_count = usize::from(skill.min_level().number()) - usize::from(skill.is_core());
    SKILL_UNLOCK_DELAY_QUESTIONS * step_count
}

fn compute_skill_priority(study: StudyContext, skill: &Skill, topic_stats: TopicStats) -> f32 {
    let (waiting_since, accuracy_weight) = match study.skill_state(skill) {
        Some(state) if state.last_asked_at_count > 0 => (
            state.last_asked_at_count,
            state.recent_accuracy.selection_weight(),
        ),
        _ if skill.is_core() => return f32::INFINITY,
        // New skills wait from when the last one was introduced, so they appear one at a time.
        _ => {
            let default_weight = RecentAccuracy::default().selection_weight();
            let topic_weight = topic_stats.recent_accuracy.selection_weight();
            (
                topic_stats.last_new_skill_at_count,
                default_weight.max(topic_weight),
            )
        }
    };
    let review_factor = if study.is_review_due(skill) {
        DUE_REVIEW_FACTOR
    } else {
        1.0
    };
    let weight = accuracy_weight
        * study.compute_core_selection_weight(skill)
        * (1.0 + compute_exam_urgency(study, skill))
        * review_factor;
    let wait_count = topic_stats.attempt_count.saturating_sub(waiting_since);
    (wait_count + 1) as f32 * weight
}

fn select_next_topic<'c>(study: StudyContext, course: &'c Course) -> Option<&'c TopicId> {
    let topic_ids = course.topic_ids().collect_vec();
    let candidates = topic_ids
        .iter()
        .copied()
        .filter(|topic_id| is_topic_unlocked(study.profile, topic_id, &topic_ids))
        .sorted_by_cached_key(|topic_id| {
            course.skills_in_topic(topic_id).map(Skill::min_level).min()
        });
    find_highest_priority(candidates, |topic_id| {
        compute_topic_priority(study, course, topic_id)
    })
}

/// Prerequisites that are not in `course_topic_ids` are ignored.
fn is_topic_unlocked(
    profile: &LearnerProfile,
    topic_id: &TopicId,
    course_topic_ids: &[&TopicId],
) -> bool {
    if profile.topic_stats(topic_id).attempt_count > 0 {
        return true;
    }
    let Some(topic) = Topic::find(topic_id) else {
        return true;
    };
    topic.prerequisites.iter().all(|prerequisite| {
        let stats = profile.topic_stats(prerequisite);
        stats.score.earned > 0
            || stats.attempt_count >= MIN_PREREQUISITE_ATTEMPTS
            || !course_topic_ids.contains(&prerequisite)
    })
}

fn compute_topic_priority(study: StudyContext, course: &Course, topic_id: &TopicId) -> f32 {
    let stats = study.profile.topic_stats(topic_id);
    if stats.attempt_count == 0 {
        return f32::INFINITY;
    }
    let wait_count = study.profile.attempt_count - stats.last_asked_at_count;
    if wait_count == 0 {
        // The last topic is repeated only if it is the only candidate.
        return 0.0;
    }
    let exam_urgency: f32 = course
        .skills_in_topic(topic_id)
        .map(|skill| compute_exam_urgency(study, skill))
        .sum();
    (wait_count + 1) as f32 * stats.recent_accuracy.selection_weight() * (1.0 + exam_urgency)
}

/// Returns the additional weight of an unmastered core skill, which grows as the exam approaches.
fn compute_exam_urgency(study: StudyContext, skill: &Skill) -> f32 {
    match study.days_until_exam() {
        Some(day_count) if skill.is_core() && study.points_to_mastery(skill) > 0.0 => {
            EXAM_URGENCY_DAYS / day_count.max(1) as f32
        }
        _ => 0.0,
    }
}

/// Returns the first of `candidates` with the maximum priority. `max_by` would return the last.
fn find_highest_priority<T>(
    candidates: impl IntoIterator<Item = T>,
    compute_priority: impl Fn(&T) -> f32,
) -> Option<T> {
    candidates
        .into_iter()
        .map(|candidate| (compute_priority(&candidate), candidate))
        .min_by(|(left, _), (right, _)| right.total_cmp(left))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_candidate_wins_a_tie() {
        let priorities = [1.0, f32::INFINITY, 3.0, f32::INFINITY];
        assert_eq!(
            find_highest_priority(0..4, |&index| priorities[index]),
            Some(1)
        );
    }

    #[test]
    fn a_topic_is_locked_only_by_prerequisites_in_the_course() {
        let profile = LearnerProfile::default();
        let runs = TopicId::from("runs");
        let agents = TopicId::from("agents");
        assert!(!is_topic_unlocked(&profile, &agents, &[&runs, &agents]));
        assert!(is_topic_unlocked(&profile, &agents, &[&agents]));
    }
}
