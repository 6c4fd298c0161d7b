//! Divides the screen among the question, the feedback and the answer panes.

use ratatui::layout::{Constraint, Flex, Layout, Rect};

use crate::ui::tui::widgets::chrome::DrawContext;

/// From this terminal width, the feedback is beside the question instead of below it.
const MIN_SIDE_BY_SIDE_WIDTH: u16 = 130;
const COLUMN_GAP: u16 = 2;
/// Beside the question, a blank line and a titled separator are above the feedback.
const SIDE_FEEDBACK_TOP_MARGIN: u16 = 2;
const SEPARATOR_HEIGHT: usize = 1;

#[derive(Clone, Copy)]
pub(super) struct PaneColumnAreas {
    pub main: Rect,
    /// The column of the feedback, if it is beside the question. It has the same width as `main`.
    pub side: Option<Rect>,
}

impl PaneColumnAreas {
    pub fn new(context: DrawContext, feedback_item_count: usize) -> Self {
        let text_area = context.width_limited_body_area();
        if context.size.width < MIN_SIDE_BY_SIDE_WIDTH || feedback_item_count == 0 {
            return Self {
                main: text_area,
                side: None,
            };
        }
        let body = context.body_area();
        let width = ((body.width - COLUMN_GAP) / 2).min(text_area.width);
        let [main, side] = Layout::horizontal([Constraint::Length(width); 2])
            .flex(Flex::Start)
            .spacing(COLUMN_GAP)
            .areas(body);
        Self {
            main,
            side: Some(side),
        }
    }
}

pub(super) struct PaneAreas {
    pub question: Rect,
    pub feedback: Rect,
    pub answer: Rect,
}

/// The content that competes with the question for the height of the screen.
pub(super) struct PaneLayoutInputs {
    pub columns: PaneColumnAreas,
    pub feedback_line_count: usize,
    pub answer_line_count: usize,
    pub is_marked: bool,
}

impl PaneLayoutInputs {
    /// Returns the number of feedback lines that belong below the question.
    fn count_feedback_lines_below_question(&self) -> usize {
        match self.columns.side {
            Some(_) => 0,
            None => self.feedback_line_count,
        }
    }

    /// Returns the height of the separator between the feedback and the answer pane.
    fn compute_answer_separator_height(&self) -> usize {
        if self.count_feedback_lines_below_question() > 0 && !self.is_marked {
            SEPARATOR_HEIGHT
        } else {
            0
        }
    }

    /// Returns the height that the question and the stacked feedback share.
    fn compute_available_pane_height(&self) -> usize {
        let separator_height = SEPARATOR_HEIGHT + self.compute_answer_separator_height();
        usize::from(self.columns.main.height) - self.answer_line_count - separator_height
    }

    /// Returns the most lines that the question can have, if a blank line above it and all of the
    /// feedback are to fit.
    pub fn compute_target_question_height(&self) -> Option<usize> {
        self.compute_available_pane_height()
            .checked_sub(self.count_feedback_lines_below_question() + 1)
    }

    pub fn compute_areas(&self, question_line_count: usize) -> PaneAreas {
        let shared_height = self.compute_available_pane_height();
        let stacked_line_count = self.count_feedback_lines_below_question();
        // A long question leaves half of the height for a solution, or a third for hints.
        let reserved_height = shared_height / if self.is_marked { 2 } else { 3 };
        let question_height =
            question_line_count.min(shared_height - stacked_line_count.min(reserved_height));
        let remaining_height = shared_height - question_height;
        let stacked_height = if self.is_marked && stacked_line_count > remaining_height {
            // The last line is needed for the scroll hint.
            remaining_height.saturating_sub(SEPARATOR_HEIGHT)
        } else {
            stacked_line_count.min(remaining_height)
        };
        let heights = [
            question_height,
            SEPARATOR_HEIGHT,
            stacked_height,
            self.compute_answer_separator_height(),
            self.answer_line_count,
        ];
        let constraints = heights.map(|height| Constraint::Length(height as u16));
        let [question, _, stacked_feedback, _, answer] = Layout::vertical(constraints)
            .flex(Flex::Start)
            .areas(self.columns.main);
        let feedback = match self.columns.side {
            Some(column) => self.compute_side_feedback_area(column),
            None => stacked_feedback,
        };
        PaneAreas {
            question,
            feedback,
            answer,
        }
    }

    fn compute_side_feedback_area(&self, column: Rect) -> Rect {
        let height_below_margin = column.height.saturating_sub(SIDE_FEEDBACK_TOP_MARGIN);
        let max_height = usize::from(height_below_margin).saturating_sub(SEPARATOR_HEIGHT);
        Rect {
            y: column.y + SIDE_FEEDBACK_TOP_MARGIN,
            height: self.feedback_line_count.min(max_height) as u16,
            ..column
        }
    }
}

#[cfg(test)]
mod tests {
    use ratatui::layout::Size;

    use super::*;
    use crate::render::Theme;

    fn create_contents(terminal_width: u16, feedback_line_count: usize) -> PaneLayoutInputs {
        let context = DrawContext {
            size: Size::new(terminal_width, 24),
            theme: Theme::COLOUR_UNICODE,
        };
        PaneLayoutInputs {
            columns: PaneColumnAreas::new(context, 1),
            feedback_line_count,
            answer_line_count: 3,
            is_marked: false,
        }
    }

    #[test]
    fn short_panes_are_stacked_with_separators() {
        let areas = create_contents(80, 2).compute_areas(5);
        assert_eq!(areas.question, Rect::new(1, 1, 78, 5));
        assert_eq!(areas.feedback, Rect::new(1, 7, 78, 2));
        assert_eq!(areas.answer, Rect::new(1, 10, 78, 3));
    }

    #[test]
    fn a_long_question_leaves_a_third_of_the_height_for_hints() {
        let areas = create_contents(80, 40).compute_areas(40);
        assert_eq!(areas.question.height, 12);
        assert_eq!(areas.feedback.height, 5);
    }

    #[test]
    fn a_wide_terminal_has_the_feedback_beside_the_question() {
        let areas = create_contents(131, 40).compute_areas(5);
        assert_eq!(areas.feedback, Rect::new(66, 3, 63, 19));
        assert_eq!(areas.answer, Rect::new(1, 7, 63, 3));
    }
}
