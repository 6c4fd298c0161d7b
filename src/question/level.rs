//! The difficulty of a question.

/// 1 warm-up, 2 standard, 3 exam, 4 challenge.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(try_from = "u8")]
pub struct Level(u8);

impl TryFrom<u8> for Level {
    type Error = &'static str;

    fn try_from(level: u8) -> Result<Self, Self::Error> {
        Self::new(level).ok_or("a level is from 1 to 4")
    }
}

impl Level {
    pub const EASIEST: Self = Self(1);
    pub const STANDARD: Self = Self(2);
    pub const EXAM: Self = Self(3);

    pub fn new(level: u8) -> Option<Self> {
        (1..=4).contains(&level).then_some(Self(level))
    }

    pub fn number(self) -> u8 {
        self.0
    }

    pub fn distance_to(self, other: Self) -> u8 {
        self.0.abs_diff(other.0)
    }

    /// Returns the largest denominator that an answer at this level should have.
    pub fn max_denominator(self) -> u32 {
        if self <= Self::STANDARD { 100 } else { 1000 }
    }
}
