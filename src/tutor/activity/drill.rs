//! The state machine of a drill: as many quick questions as fit in the time limit.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::active_question::QuestionInputEffect;
use super::drill_summary::{DrillEndReason, PersonalBest, build_drill_summary};
use super::to_attempt::AttemptContext;
use crate::answer::AnswerFormat;
use crate::document::{Text, VerdictStyle, text};
use crate::id::SkillId;
use crate::pack::{QuestionInstance, QuestionSequence, Template, TemplateFilter};
use crate::question::{Level, Part, Question};
use crate::rng::SeededRng;
use crate::source::DiagnosticReport;
use crate::tutor::scheduler::sampler::QuestionSampler;
use crate::tutor::{
    ActiveQuestion, Activity, ActivityInput, ActivityMode, ActivityProgress, ActivityReport,
    ActivityResult, ActivitySettings, ActivityView, Attempt, ClockReading, Course, Mark,
    QuestionIntro, Score, StorageEvent, StudyContext, format_duration,
};

const MAX_QUICK_QUESTION_PARTS: usize = 2;
const MAX_QUICK_QUESTION_STEPS: usize = 5;

enum DrillState {
    Question(Box<ActiveQuestion>),
    Results(ActivityReport),
    Finished,
}

/// A drill ignores the learner's profile, so that its scores are comparable.
pub struct Drill {
    state: DrillState,
    templates: Vec<Arc<Template>>,
    is_quick_only: bool,
    /// If present, it supplies the questions instead of `templates`.
    assignment_sequence: Option<QuestionSequence>,
    sampler: QuestionSampler,
    last_skill_id: Option<SkillId>,
    time_limit: Duration,
    settings: ActivitySettings,
    personal_best: PersonalBest,
    attempts: Vec<Attempt>,
    missed_questions: Vec<ActiveQuestion>,
    question_started_at: Duration,
}

impl Drill {
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_mins(5);

    pub fn new(
        course: &Course,
        assignment_sequence: Option<QuestionSequence>,
        selection: &TemplateFilter,
        time_limit: Duration,
        best_score: Option<Score>,
        seed: u64,
    ) -> Self {
        let (easy, hard): (Vec<_>, Vec<_>) = course
            .templates()
            .cloned()
            .partition(|template| template.level <= Level::STANDARD);
        let templates = if easy.is_empty() { hard } else { easy };
        // An assignment, or a kind that was requested by id, is drilled even if it is not quick.
        let is_quick_only = assignment_sequence.is_none()
            && selection.kind_ids.is_empty()
            && templates.iter().any(is_quick_template);
        let mut drill = Self {
            state: DrillState::Finished,
            templates,
            is_quick_only,
            assignment_sequence,
            sampler: QuestionSampler::new(SeededRng::new("drill", seed)),
            last_skill_id: None,
            time_limit,
            settings: ActivitySettings::for_drill(selection, time_limit),
            personal_best: best_score.map_or(PersonalBest::NotSet, PersonalBest::Set),
            attempts: Vec::new(),
            missed_questions: Vec::new(),
            question_started_at: Duration::ZERO,
        };
        drill.start_next_question(QuestionIntro::Instructions(text!(
            "You have {}. The working for any that you miss comes at the end.",
            format_duration(time_limit)
        )));
        drill
    }

    /// Prevents the score from being recorded. Use it for a drill with a fixed seed.
    pub fn without_score_recording(mut self) -> Self {
        self.personal_best = PersonalBest::NotEligible;
        self
    }

    fn start_next_question(&mut self, intro: QuestionIntro) {
        let instance = match &mut self.assignment_sequence {
            Some(sequence) => self.sampler.take_next_in_sequence(sequence),
            None => self.sample_question(),
        };
        let Some(instance) = instance else {
            self.state = DrillState::Finished;
            return;
        };
        self.sampler.record_asked_question(&instance);
        self.last_skill_id = Some(instance.template.skill_id.clone());
        let mut question = ActiveQuestion::new(self.attempts.len() + 1, instance);
        question.set_intro(Some(intro));
        self.state = DrillState::Question(question.into());
    }

    /// Samples the least used template of the least used skill, removing any unsuitable template.
    fn sample_question(&mut self) -> Option<QuestionInstance> {
        loop {
            let use_counts_by_skill = self
                .templates
                .iter()
                .map(|template| {
                    (
                        &template.skill_id,
                        self.sampler.template_use_count(template),
                    )
                })
                .into_grouping_map()
                .sum();
            let candidates = self.templates.iter().min_set_by_key(|template| {
                let repeats_skill = Some(&template.skill_id) == self.last_skill_id.as_ref();
                (use_counts_by_skill[&template.skill_id], repeats_skill)
            });
            let template = self
                .sampler
                .choose_least_used_template(candidates.into_iter())?;
            // Sampling comes before the quickness test, because a seed's questions depend on it.
            if let Some(sample) = self.sampler.sample_question(&template)
                && (!self.is_quick_only || is_quick_template(&template))
            {
                return Some(sample.instance);
            }
            self.templates.retain(|other| other.id != template.id);
        }
    }

    /// Records `attempt` and closes its question, which is kept for the results if it was missed.
    fn record_attempt(&mut self, attempt: Box<Attempt>, now: ClockReading) -> StorageEvent {
        let state = std::mem::replace(&mut self.state, DrillState::Finished);
        if let DrillState::Question(question) = state
            && !attempt.is_correct()
        {
            self.missed_questions.push(*question);
        }
        self.attempts.push((*attempt).clone());
        self.question_started_at = now.elapsed;
        StorageEvent::Attempt(attempt)
    }

    fn find_partly_answered_question_number(&self) -> Option<usize> {
        let DrillState::Question(question) = &self.state else {
            return None;
        };
        let has_typed_text = question.answer_sheet()?.has_typed_text();
        has_typed_text.then(|| question.number())
    }

    /// Shows the results. Returns the result to store, unless it cannot be a personal best.
    fn finish(&mut self, now: ClockReading) -> Option<ActivityResult> {
        let duration = now.elapsed.min(self.time_limit);
        let is_time_up = now.elapsed >= self.time_limit;
        let ending = if is_time_up {
            DrillEndReason::TimeExpired {
                incomplete_question_number: self.find_partly_answered_question_number(),
            }
        } else {
            DrillEndReason::StoppedEarly
        };
        self.state = DrillState::Results(ActivityReport {
            summary: build_drill_summary(&self.attempts, duration, ending, self.personal_best),
            marked_questions: std::mem::take(&mut self.missed_questions),
        });
        if !is_time_up || matches!(self.personal_best, PersonalBest::NotEligible) {
            return None;
        }
        Some(ActivityResult {
            finished_at: now.timestamp,
            study_day: now.study_day,
            mode: ActivityMode::Drill,
            settings: self.settings.clone(),
            score: Attempt::sum_accuracy_scores(&self.attempts),
            duration,
        })
    }
}

fn is_quick_template(template: &Arc<Template>) -> bool {
    let Ok(QuestionInstance { question, .. }) = template.instantiate(0) else {
        return false;
    };
    let mut formats = question.parts.iter().map(|part| &part.prompt.format);
    let has_long_answer =
        formats.any(|format| matches!(format, AnswerFormat::RunSet(_) | AnswerFormat::Table(_)));
    !has_long_answer
        && question.parts.len() <= MAX_QUICK_QUESTION_PARTS
        && question.guided_steps(0).len() <= MAX_QUICK_QUESTION_STEPS
}

fn build_previous_verdict_intro(question: &Question, mark: Mark) -> QuestionIntro {
    let (style, verdict) = match mark {
        Mark::Correct => (VerdictStyle::Correct, "Correct."),
        Mark::Skipped => (VerdictStyle::Notice, "Skipped."),
        _ => (VerdictStyle::Incorrect, "Not quite."),
    };
    let prompts = question.parts.iter().map(|part| &part.prompt);
    let answers = prompts.map(|prompt| prompt.format.format_value(&prompt.expected));
    let subject = if question.parts.iter().any(Part::has_validator) {
        "One right answer"
    } else {
        "The answer"
    };
    let detail = text!("{} was {}.", subject, Text::join(answers, "; then "));
    QuestionIntro::PreviousVerdict {
        style,
        verdict,
        detail: detail.include_if(mark != Mark::Correct),
    }
}

impl Activity for Drill {
    fn update(
        &mut self,
        input: ActivityInput,
        now: ClockReading,
        _: StudyContext,
    ) -> Vec<StorageEvent> {
        let DrillState::Question(question) = &mut self.state else {
            if matches!(input, ActivityInput::Next | ActivityInput::Quit) {
                self.state = DrillState::Finished;
            }
            return Vec::new();
        };
        let elapsed = now.elapsed.min(self.time_limit);
        let context = AttemptContext {
            mode: ActivityMode::Drill,
            now,
            duration: elapsed.saturating_sub(self.question_started_at),
        };
        let is_time_up = now.elapsed >= self.time_limit;
        let is_ending = is_time_up || matches!(input, ActivityInput::Quit | ActivityInput::Pause);
        let mut outcome = match input {
            // Line mode sends its draft only when time is up, so a late draft is accepted.
            ActivityInput::Draft(_) => question.handle_input(input, context),
            _ if is_ending => QuestionInputEffect::NoAttempt,
            ActivityInput::Hint | ActivityInput::GuidedSteps | ActivityInput::MarkAsTypo => {
                question.set_notice("That is only for practice. A drill has no help.");
                QuestionInputEffect::NoAttempt
            }
            input => question.handle_input(input, context),
        };
        if is_time_up {
            outcome = question.submit_last_part_draft(context);
        }
        let mut events = Vec::new();
        if let QuestionInputEffect::Marked(attempt) = outcome {
            let verdict = build_previous_verdict_intro(question.question(), attempt.overall.mark);
            events.push(self.record_attempt(attempt, now));
            if !is_ending {
                self.start_next_question(verdict);
            }
        }
        if is_ending {
            events.extend(self.finish(now).map(StorageEvent::ActivityResult));
        }
        events
    }

    fn view(&self) -> ActivityView<'_> {
        match &self.state {
            DrillState::Question(question) => ActivityView::Question(question),
            DrillState::Results(report) => ActivityView::Results(report),
            DrillState::Finished => ActivityView::Finished,
        }
    }

    fn mode(&self) -> ActivityMode {
        ActivityMode::Drill
    }

    fn progress(&self) -> ActivityProgress {
        ActivityProgress::Drill(Attempt::sum_accuracy_scores(&self.attempts))
    }

    fn deadline(&self) -> Option<Duration> {
        matches!(self.state, DrillState::Question(_)).then_some(self.time_limit)
    }

    fn take_skipped_question_diagnostics(&mut self) -> Vec<DiagnosticReport> {
        self.sampler.take_diagnostics()
    }
}
