//! Parses the duration of a drill or an exam.

use std::ops::RangeInclusive;
use std::time::Duration;

use jiff::fmt::friendly::SpanParser;

const ALLOWED_DURATIONS: RangeInclusive<Duration> =
    Duration::from_secs(1)..=Duration::from_hours(24);

/// The error is a message that says what to type instead.
pub fn parse_duration(input: &str) -> Result<Duration, &'static str> {
    let duration = SpanParser::new()
        .parse_unsigned_duration(input.trim().to_lowercase())
        .map_err(|_| "give a time with its unit, such as 90s, 5m or 1h")?;
    if !ALLOWED_DURATIONS.contains(&duration) {
        return Err("a time is from 1s to 24h");
    }
    Ok(duration)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_needs_a_unit() {
        assert_eq!(parse_duration(" 5M "), Ok(Duration::from_mins(5)));
        assert_eq!(
            parse_duration("5"),
            Err("give a time with its unit, such as 90s, 5m or 1h")
        );
    }

    #[test]
    fn a_duration_is_at_most_one_day() {
        assert_eq!(parse_duration("25h"), Err("a time is from 1s to 24h"));
    }
}
