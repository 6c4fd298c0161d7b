//! Asks which behaviours are proactive, or how often a scheduled one runs.

mod proactive;
mod run_count;

use self::run_count::JobTimingVariant;
use crate::exercise::prelude::*;
use crate::model::units::events::BehaviourSchedule;

const TASK_NAMES: [&str; 8] = [
    "scan", "report", "charge", "greet", "tidy", "log", "steer", "blink",
];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ScheduleConfig {
    find: Find,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Find {
    Proactive,
    #[default]
    Runs,
    /// Runs that take time, of a task that is cancelled.
    SlowRuns,
}

impl QuestionKind for ScheduleConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "schedule",
        topic_id: "events",
        title: "Schedules",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(match self.find {
            Find::Proactive => proactive::Problem::generate(context).build_question(),
            Find::Runs => {
                run_count::Problem::generate(JobTimingVariant::Instant, context)?.build_question()
            }
            Find::SlowRuns => {
                run_count::Problem::generate(JobTimingVariant::SlowAndCancelled, context)?
                    .build_question()
            }
        })
    }
}

/// Formats the SARL code that runs `task_name` on `schedule`. Only `OnEvent` uses `event_name`.
fn format_task_scheduling_code(
    schedule: BehaviourSchedule,
    task_name: &str,
    event_name: &str,
) -> String {
    match schedule {
        BehaviourSchedule::OnEvent(_) => format!("on {event_name} {{ {task_name} }}"),
        BehaviourSchedule::OnceAfter(delay) => format!("in({delay}) [ {task_name} ]"),
        BehaviourSchedule::FixedRate(period) => format!("every({period}) [ {task_name} ]"),
        BehaviourSchedule::FixedDelay(delay) => format!("atFixedDelay({delay}) [ {task_name} ]"),
    }
}
