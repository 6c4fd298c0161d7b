//! The requests that a screen returns to the app, and cycling through tabs or options.

use std::sync::Arc;

use jiff::civil::Date;

use crate::document::Document;
use crate::pack::TemplateFilter;
use crate::scenario::Scenario;
use crate::session::StartActivityRequest;
use crate::tutor::{ActivityInput, Attempt};

/// What a screen asks the app to do. Screens cannot change the session themselves.
pub enum ScreenRequest {
    Navigate(NavigationRequest),
    SendInput(ActivityInput),
    /// Pauses the activity, and goes to the home screen.
    LeaveActivity,
    /// Loads the personal best for the drill settings of the home screen.
    LoadBestDrillScore,
    /// Loads the next batch of attempts for the progress screen.
    LoadOlderAttempts,
    SetExamDate(Option<Date>),
    ResetHistory,
}

impl From<NavigationRequest> for ScreenRequest {
    fn from(navigation: NavigationRequest) -> Self {
        Self::Navigate(navigation)
    }
}

/// A change of screen or overlay. Every variant first closes the current overlay.
pub enum NavigationRequest {
    Home,
    /// Opens the installed pack with this index or, with `None`, the built-in questions.
    SwitchPack(Option<usize>),
    Progress,
    StartActivity(StartActivityRequest, TemplateFilter),
    ResumeActivity,
    ReopenAttempt(Box<Attempt>),
    OpenExplorer {
        name: String,
        scenario: Arc<Scenario>,
    },
    /// Returns to the screen that the explorer was opened from.
    CloseExplorer,
    OpenDocument(Document),
    PromptForFileName,
    PromptForExamDate,
    ConfirmProgressReset,
    ConfirmEndDrill,
    EndDrill,
    RepairHistory,
    CloseOverlay,
}

#[derive(Clone, Copy)]
pub enum CycleDirection {
    Previous,
    Next,
}

impl CycleDirection {
    /// Returns the index adjacent to `index` among `item_count` items, wrapping at both ends.
    pub fn cycle_index(self, index: usize, item_count: usize) -> usize {
        match self {
            Self::Previous => (index + item_count - 1) % item_count,
            Self::Next => (index + 1) % item_count,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_item_follows_the_last() {
        assert_eq!(CycleDirection::Next.cycle_index(3, 4), 0);
    }

    #[test]
    fn the_last_item_precedes_the_first() {
        assert_eq!(CycleDirection::Previous.cycle_index(0, 4), 3);
    }
}
