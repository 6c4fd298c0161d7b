//! The options that Left and Right change on the home screen.

use std::time::Duration;

use crate::question::Level;
use crate::scenario::{EXAMPLE_WORLDS, ExampleWorld};
use crate::tutor::format_duration;
use crate::ui::tui::navigation::CycleDirection;

/// The index is the number of the level, or 0 for no fixed level.
const LEVEL_LABELS: [&str; 5] = [
    "rises as you go",
    "1 warm-up",
    "2 standard",
    "3 exam",
    "4 challenge",
];
/// The first option of each list is the default.
const DRILL_MINUTE_OPTIONS: [u64; 4] = [5, 10, 1, 2];
const EXAM_MINUTE_OPTIONS: [u64; 4] = [30, 60, 120, 15];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HomeSettingKind {
    Level,
    DrillDuration,
    ExamDuration,
    ExampleWorld,
}

impl HomeSettingKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Level => "Level",
            Self::DrillDuration | Self::ExamDuration => "Time",
            Self::ExampleWorld => "World",
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct HomeSettings {
    level: Option<Level>,
    drill_duration_index: usize,
    exam_duration_index: usize,
    example_world_index: usize,
}

impl HomeSettings {
    pub fn with_level(self, level: Option<Level>) -> Self {
        Self { level, ..self }
    }

    pub fn drill_time_limit(self) -> Duration {
        Duration::from_mins(DRILL_MINUTE_OPTIONS[self.drill_duration_index])
    }

    pub(super) fn exam_time_limit(self) -> Duration {
        Duration::from_mins(EXAM_MINUTE_OPTIONS[self.exam_duration_index])
    }

    pub(super) fn level(self) -> Option<Level> {
        self.level
    }

    pub(super) fn example_world(self) -> &'static ExampleWorld {
        &EXAMPLE_WORLDS[self.example_world_index]
    }

    fn level_index(self) -> usize {
        self.level.map_or(0, Level::number).into()
    }

    pub(super) fn cycle_value(&mut self, setting: HomeSettingKind, direction: CycleDirection) {
        let (index, option_count) = match setting {
            HomeSettingKind::Level => {
                let level_index = direction.cycle_index(self.level_index(), LEVEL_LABELS.len());
                self.level = Level::new(level_index as u8);
                return;
            }
            HomeSettingKind::DrillDuration => {
                (&mut self.drill_duration_index, DRILL_MINUTE_OPTIONS.len())
            }
            HomeSettingKind::ExamDuration => {
                (&mut self.exam_duration_index, EXAM_MINUTE_OPTIONS.len())
            }
            HomeSettingKind::ExampleWorld => (&mut self.example_world_index, EXAMPLE_WORLDS.len()),
        };
        *index = direction.cycle_index(*index, option_count);
    }

    pub(super) fn format_value(self, setting: HomeSettingKind) -> String {
        match setting {
            HomeSettingKind::Level => LEVEL_LABELS[self.level_index()].into(),
            HomeSettingKind::DrillDuration => format_duration(self.drill_time_limit()).to_string(),
            HomeSettingKind::ExamDuration => format_duration(self.exam_time_limit()).to_string(),
            HomeSettingKind::ExampleWorld => self.example_world().title.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_level_before_the_default_is_the_highest() {
        let mut settings = HomeSettings::default();
        settings.cycle_value(HomeSettingKind::Level, CycleDirection::Previous);
        assert_eq!(settings.format_value(HomeSettingKind::Level), "4 challenge");
    }

    #[test]
    fn the_drill_duration_after_the_default_is_ten_minutes() {
        let mut settings = HomeSettings::default();
        settings.cycle_value(HomeSettingKind::DrillDuration, CycleDirection::Next);
        assert_eq!(settings.drill_time_limit(), Duration::from_mins(10));
    }
}
