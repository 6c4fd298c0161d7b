//! Summarises repeated measurements of one operation.

use std::fmt;
use std::time::Duration;

/// The durations of one or more samples, in ascending order.
pub struct Timings(Vec<Duration>);

impl Timings {
    pub fn median(&self) -> Duration {
        self.0[self.0.len() / 2]
    }
}

impl FromIterator<Duration> for Timings {
    fn from_iter<I: IntoIterator<Item = Duration>>(samples: I) -> Self {
        let mut durations = Vec::from_iter(samples);
        durations.sort();
        Self(durations)
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let median = self.median();
        let max = self.0[self.0.len() - 1];
        write!(formatter, "median {median:.1?}, slowest {max:.1?}")
    }
}
