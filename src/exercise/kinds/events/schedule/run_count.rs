//! Asks how many times a repeating task has started by a given time.

use super::{TASK_NAMES, format_task_scheduling_code};
use crate::exercise::prelude::*;
use crate::model::units::events::{BehaviourSchedule, ScheduledJob};
use crate::notation::MathFunction;

const OMITS_FIRST_RUN: MistakeKind = MistakeKind::new(
    "forgets-first-run",
    "leaving out the run that starts at once",
);
const COUNTS_FROM_TIME_ZERO: MistakeKind = MistakeKind::new(
    "counts-from-zero",
    "counting from time 0, not from when a task is scheduled",
);
const IGNORES_CANCELLATION: MistakeKind =
    MistakeKind::new("ignores-cancel", "going on after a task is cancelled");
const CONFUSES_RATE_AND_DELAY: MistakeKind =
    MistakeKind::new("rate-or-delay", "mixing up a fixed rate and a fixed delay");

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JobTimingVariant {
    /// A run takes no time, and the task is never cancelled.
    Instant,
    SlowAndCancelled,
}

/// A time in the question. Each is also the key of its highlight id.
#[derive(Clone, Copy, Hash)]
enum StatedTime {
    FirstStart,
    Interval,
    Duration,
    Cancellation,
    End,
}

impl StatedTime {
    fn format_value(self, time_ms: i64) -> Text {
        Text::from(time_ms).with_highlight_id(HighlightId::from_key(self))
    }

    fn build_given(self, time_ms: i64) -> Calculation {
        let label = match self {
            Self::FirstStart => "the time of the first run",
            Self::Interval => "the interval in the code",
            Self::Duration => "the time that a run takes",
            Self::Cancellation => "the time of the cancellation",
            Self::End => "the time at which the runs are counted",
        };
        Calculation::given(GivenKind::Other, integer(time_ms), label)
            .with_highlights([HighlightId::from_key(self)])
    }
}

pub(super) struct Problem {
    task_name: &'static str,
    job: ScheduledJob,
    /// The period or the delay of `job.schedule`.
    interval_ms: i64,
    /// The time at which the runs are counted.
    end_ms: i64,
    /// There are at least two.
    start_times: Vec<i64>,
}

impl Problem {
    pub fn generate(
        model: JobTimingVariant,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let rng = &mut *context.rng;
        let is_slow = model == JobTimingVariant::SlowAndCancelled;
        let task_name = rng.choose_from_array(TASK_NAMES);
        let interval_ms = 100 * rng.random_integer_between(2, 5);
        let scheduled_at_ms = 100 * rng.random_integer_between(3, 9);
        let schedule = if is_slow && rng.random_bool_with_probability(2, 3) {
            BehaviourSchedule::FixedDelay(interval_ms)
        } else {
            BehaviourSchedule::FixedRate(interval_ms)
        };
        // Runs start at multiples of 100 ms, so none coincides with the end or the cancellation.
        let end_ms = scheduled_at_ms + 50 + 100 * rng.random_integer_between(9, 25);
        let cancelled_at_ms =
            is_slow.then(|| end_ms + 100 * rng.choose_from_array([-8, -6, -5, 4]));
        let job = ScheduledJob {
            schedule,
            scheduled_at_ms,
            duration_ms: if is_slow { 100 } else { 0 },
            cancelled_at_ms,
        };
        let start_times = job.list_start_times(end_ms);
        context.retry_unless((3..=8).contains(&start_times.len()))?;
        // The solution refers to the second run, so it must exist even if constraints are relaxed.
        if start_times.len() < 2 {
            return Err(GenerationError::Retry);
        }
        Ok(Self {
            task_name,
            job,
            interval_ms,
            end_ms,
            start_times,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint("List the times at which it starts, from the first, and then count them.")
    }

    fn build_statement(&self) -> Document {
        let introduction = text!(
            "Times are in milliseconds. At time {}, an agent runs this line.",
            StatedTime::FirstStart.format_value(self.job.scheduled_at_ms)
        );
        let code = Text::verbatim(format_task_scheduling_code(
            self.job.schedule,
            self.task_name,
            "",
        ));
        let cancellation = self.job.cancelled_at_ms.map(|time| {
            text!(
                " Each run takes {}, and the task is cancelled at time {}.",
                StatedTime::Duration.format_value(self.job.duration_ms),
                StatedTime::Cancellation.format_value(time)
            )
        });
        let rules = text!(
            "The first run starts at once, and {}.{}",
            self.describe_interval_between_runs(),
            cancellation
        );
        Document::from(introduction)
            .with_figure(Figure::CodeListing(vec![code]))
            .with_paragraph(rules)
    }

    fn build_part(&self) -> Part {
        let text = text!(
            "How many times has {} started by time {}?",
            Text::identifier(self.task_name),
            StatedTime::End.format_value(self.end_ms)
        );
        AnswerPrompt::count("times", text, self.start_times.len())
            .with_calculation(self.build_run_count_calculation())
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 4] {
        let job = self.job;
        let omits_first_run = OMITS_FIRST_RUN.into_numeric_wrong_answer(
            integer(self.start_times.len() - 1),
            text!(
                "counts the gaps between runs. There is a run at {} too.",
                job.scheduled_at_ms
            ),
        );
        let counts_from_zero = COUNTS_FROM_TIME_ZERO.into_numeric_wrong_answer(
            self.count_job_starts_by_end_time(ScheduledJob {
                scheduled_at_ms: 0,
                ..job
            }),
            text!(
                "counts from time 0, but nothing is scheduled until {}.",
                job.scheduled_at_ms
            ),
        );
        let ignores_cancellation = IGNORES_CANCELLATION.into_numeric_wrong_answer(
            self.count_job_starts_by_end_time(ScheduledJob {
                cancelled_at_ms: None,
                ..job
            }),
            "goes on after the task is cancelled.",
        );
        let schedule = match job.schedule {
            BehaviourSchedule::FixedDelay(_) => BehaviourSchedule::FixedRate(self.interval_ms),
            _ => BehaviourSchedule::FixedDelay(self.interval_ms),
        };
        let confuses_rate_and_delay = CONFUSES_RATE_AND_DELAY.into_numeric_wrong_answer(
            self.count_job_starts_by_end_time(ScheduledJob { schedule, ..job }),
            text!(
                "uses the wrong gap. After the first run, {}.",
                self.describe_interval_between_runs()
            ),
        );
        [
            omits_first_run,
            counts_from_zero.require_distinct_if(job.cancelled_at_ms.is_none()),
            ignores_cancellation,
            confuses_rate_and_delay,
        ]
    }

    fn build_solution_steps(&self) -> [SolutionStep; 2] {
        let gap = self.build_gap_calculation();
        let second_start = (StatedTime::FirstStart.build_given(self.job.scheduled_at_ms)
            + gap.clone())
        .with_label("the time of the second run");
        let content = text!(
            "The runs start {} apart, so the second is at {}.",
            gap.format_equation(),
            second_start.format_equation()
        );
        let text = text!("At what time does the second run start?");
        let prompt = AnswerPrompt::count("time", text, integer(self.start_times[1]))
            .with_calculation(second_start);

        let cutoff = match self.job.cancelled_at_ms {
            Some(time) if time < self.end_ms => text!("it is cancelled at {}", time),
            _ => text!("time {}", self.end_ms),
        };
        let conclusion = text!(
            "Before {cutoff}, {task} starts at {start_times}: {count} times.",
            cutoff = cutoff,
            task = Text::identifier(self.task_name),
            start_times = Text::join(self.start_times.iter().copied(), ", "),
            count = self.start_times.len()
        );
        [
            SolutionStep::new(content).with_prompt(prompt),
            SolutionStep::new(conclusion).with_calculation(&self.build_run_count_calculation()),
        ]
    }

    /// Returns the time from the start of one run to the start of the next.
    fn build_gap_calculation(&self) -> Calculation {
        let interval = StatedTime::Interval.build_given(self.interval_ms);
        match self.job.schedule {
            BehaviourSchedule::FixedDelay(_) => {
                (StatedTime::Duration.build_given(self.job.duration_ms) + interval)
                    .with_label("the time from one start to the next")
            }
            _ => interval,
        }
    }

    /// Returns a count, whose alternative route divides the available time by the gap.
    fn build_run_count_calculation(&self) -> Calculation {
        let cutoff = match self.job.cancelled_at_ms {
            Some(time) if time < self.end_ms => StatedTime::Cancellation.build_given(time),
            _ => StatedTime::End.build_given(self.end_ms),
        };
        let available_time = (cutoff
            - StatedTime::FirstStart.build_given(self.job.scheduled_at_ms))
        .with_label("the length of time in which runs can start");
        let later_run_count = Calculation::function(
            MathFunction::Floor,
            [available_time / self.build_gap_calculation()],
        )
        .with_label("the number of runs after the first");
        let label = "the number of runs that have started";
        let route = (later_run_count + Calculation::constant(integer(1))).with_label(label);
        Calculation::count(self.start_times.len(), label).with_alternative_route(route)
    }

    fn describe_interval_between_runs(&self) -> Text {
        let reference_point = match self.job.schedule {
            BehaviourSchedule::FixedDelay(_) => "ends",
            _ => "starts",
        };
        text!(
            "each later one starts {} after the one before it {}",
            StatedTime::Interval.format_value(self.interval_ms),
            reference_point
        )
    }

    fn count_job_starts_by_end_time(&self, job: ScheduledJob) -> Number {
        integer(job.list_start_times(self.end_ms).len())
    }
}
