//! Clock readings, date arithmetic, and the formatting of dates and durations.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;

use crate::document::Text;

const STUDY_DAY_START_OFFSET: jiff::SignedDuration = jiff::SignedDuration::from_hours(4);

#[derive(Clone, Copy, Debug)]
pub struct ClockReading {
    pub timestamp: Timestamp,
    /// Changes `STUDY_DAY_START_OFFSET` after local midnight, so that a late night is one day.
    pub study_day: Date,
    /// The local date. Exam dates are compared with this, not with `study_day`.
    pub calendar_date: Date,
    /// Monotonic time since the clock was created. Changes to the system time do not affect it.
    pub elapsed: Duration,
}

impl ClockReading {
    pub fn from_zoned(time: &jiff::ZonedDateTime, elapsed: Duration) -> Self {
        let study_day = time
            .datetime()
            .saturating_sub(STUDY_DAY_START_OFFSET)
            .date();
        Self {
            timestamp: time.timestamp(),
            study_day,
            calendar_date: time.date(),
            elapsed,
        }
    }
}

/// Returns "4:05" or "1:04:05". Rounds up, so that only a zero `remaining` gives "0:00".
pub fn format_countdown(remaining: Duration) -> String {
    let total_seconds = remaining.as_nanos().div_ceil(1_000_000_000);
    let minutes = total_seconds / 60 % 60;
    let seconds = total_seconds % 60;
    match total_seconds / 3600 {
        0 => format!("{minutes}:{seconds:02}"),
        hours => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// Returns `duration` to the nearest second, as in "1 minute 30 seconds".
pub fn format_duration(duration: Duration) -> Text {
    let total_seconds = duration.as_secs_f64().round() as usize;
    let components = [
        (total_seconds / 3600, "hour"),
        (total_seconds / 60 % 60, "minute"),
        (total_seconds % 60, "second"),
    ];
    let phrases = components
        .into_iter()
        .filter(|&(count, unit)| count > 0 || (total_seconds == 0 && unit == "second"))
        .map(|(count, unit)| Text::format_count_with_noun(count, unit));
    Text::join(phrases, " ")
}

/// The result is negative if `end` is before `start`.
pub(super) fn count_days_between(start: Date, end: Date) -> i32 {
    (end - start).get_days()
}

/// Saturates at the limits of [`Date`].
pub(super) fn add_days(date: Date, day_count: i32) -> Date {
    date.saturating_add(jiff::SignedDuration::from_hours(24 * i64::from(day_count)))
}

/// Returns "today", "tomorrow" or "in 3 days". A `date` in the past counts as today.
pub(super) fn format_relative_date(today: Date, date: Date) -> String {
    match count_days_between(today, date) {
        ..=0 => "today".into(),
        1 => "tomorrow".into(),
        day_count => format!("in {day_count} days"),
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_countdown_rounds_up_to_the_next_second() {
        assert_eq!(format_countdown(Duration::ZERO), "0:00");
        assert_eq!(format_countdown(Duration::from_millis(1)), "0:01");
        assert_eq!(
            format_countdown(Duration::from_millis(3_599_001)),
            "1:00:00"
        );
    }

    #[test]
    fn a_duration_omits_zero_components_unless_it_is_zero() {
        assert_eq!(
            format_duration(Duration::from_secs(3601)).to_string(),
            "1 hour 1 second"
        );
        assert_eq!(format_duration(Duration::ZERO).to_string(), "0 seconds");
    }

    #[test]
    fn date_arithmetic_counts_a_leap_day() {
        assert_eq!(add_days(date(2028, 2, 28), 2), date(2028, 3, 1));
        assert_eq!(count_days_between(date(2028, 3, 1), date(2028, 2, 28)), -2);
    }

    #[test]
    fn a_relative_date_is_never_in_the_past() {
        let today = date(2030, 3, 1);
        assert_eq!(format_relative_date(today, date(2030, 2, 1)), "today");
        assert_eq!(format_relative_date(today, date(2030, 3, 2)), "tomorrow");
        assert_eq!(format_relative_date(today, date(2030, 3, 4)), "in 3 days");
    }
}
