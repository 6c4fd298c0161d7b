//! Computes when a scheduled behaviour runs. All times are in milliseconds.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BehaviourSchedule {
    /// On an event that another agent sends immediately, and then with this period.
    OnEvent(i64),
    /// Once, after this delay.
    OnceAfter(i64),
    /// Immediately, and then with this period from each start to the next start.
    FixedRate(i64),
    /// Immediately, and then with this delay from each end to the next start.
    FixedDelay(i64),
}

impl BehaviourSchedule {
    pub fn is_proactive(self) -> bool {
        !matches!(self, Self::OnEvent(_))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ScheduledJob {
    pub schedule: BehaviourSchedule,
    pub scheduled_at_ms: i64,
    /// The duration of one execution.
    pub duration_ms: i64,
    pub cancelled_at_ms: Option<i64>,
}

impl ScheduledJob {
    /// Returns the start time of each execution that starts before `until_ms`.
    pub fn list_start_times(self, until_ms: i64) -> Vec<i64> {
        let (initial_delay_ms, period_ms) = match self.schedule {
            BehaviourSchedule::OnceAfter(delay_ms) => (delay_ms, None),
            BehaviourSchedule::OnEvent(period_ms) | BehaviourSchedule::FixedRate(period_ms) => {
                (0, Some(period_ms))
            }
            BehaviourSchedule::FixedDelay(delay_ms) => (0, Some(self.duration_ms + delay_ms)),
        };
        let first_start_ms = self.scheduled_at_ms + initial_delay_ms;
        let end_ms = self.cancelled_at_ms.unwrap_or(until_ms).min(until_ms);
        std::iter::successors(Some(first_start_ms), |start_ms| Some(start_ms + period_ms?))
            .take_while(|&start_ms| start_ms < end_ms)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_start_times(schedule: BehaviourSchedule) -> Vec<i64> {
        let job = ScheduledJob {
            schedule,
            scheduled_at_ms: 100,
            duration_ms: 50,
            cancelled_at_ms: Some(650),
        };
        job.list_start_times(900)
    }

    #[test]
    fn a_job_starts_on_its_schedule_until_it_is_cancelled() {
        assert_eq!(
            list_start_times(BehaviourSchedule::FixedRate(200)),
            [100, 300, 500]
        );
        assert_eq!(
            list_start_times(BehaviourSchedule::FixedDelay(200)),
            [100, 350, 600]
        );
        assert_eq!(list_start_times(BehaviourSchedule::OnceAfter(200)), [300]);
    }
}
