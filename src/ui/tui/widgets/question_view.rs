//! Displays a question, with its feedback beside or below it, and the answer pane.

mod answer_pane;
mod derivation_pane;
mod panes;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;

use self::answer_pane::AnswerPane;
use self::derivation_pane::{DerivationPane, RenderedDerivation};
use self::panes::{PaneColumnAreas, PaneLayoutInputs};
use super::answer_editor::AnswerEditor;
use super::chrome::{DrawContext, draw_header, draw_lines, render_separator};
use super::layout_cache::LayoutCache;
use super::viewport::Viewport;
use crate::document::{Document, VerdictStyle};
use crate::render::{HighlightSet, StyledLine, TerminalRenderer, Theme, has_highlight};
use crate::tutor::{ActiveQuestion, FeedbackItem, QuestionIntro, QuestionState};
use crate::ui::tui::keymap::KeyCommand;

/// The width of the selection marker and the number of a solution step.
const STEP_NUMBER_WIDTH: usize = 5;
/// The height that the answer pane must leave for the question, the feedback and the separators.
const MIN_HEIGHT_ABOVE_ANSWER: usize = 4;

/// The editor, scroll offsets and selection for one question.
#[derive(Default)]
pub struct QuestionView {
    pub editor: AnswerEditor,
    /// The reply to a request for help that was typed in `editor`.
    pub help_offer: Option<Document>,
    derivation_pane: Option<DerivationPane>,
    /// `None` scrolls to the highlighted lines.
    question_scroll_offset: Option<usize>,
    /// `None` scrolls to the newest hint or, once the question is marked, to the verdict.
    feedback_scroll_offset: Option<usize>,
    /// The selected item of a marked question, whose highlights are shown in the question.
    selected_feedback_index: usize,
    question_layout_cache: LayoutCache,
    feedback_layout_caches: RefCell<Vec<LayoutCache>>,
}

struct QuestionLayout {
    question_viewport: Viewport,
    question_lines: Rc<[StyledLine]>,
    feedback_viewport: Viewport,
    /// The lines of each feedback item, as a range of the lines of all the items.
    feedback_line_ranges: Vec<Range<usize>>,
    /// It is displayed in `feedback_viewport`, in place of the feedback items.
    derivation: Option<RenderedDerivation>,
    is_side_by_side: bool,
    highlights: HighlightSet,
    answer_pane: AnswerPane,
    answer_area: Rect,
}

impl QuestionView {
    pub fn reset_scroll_offsets(&mut self) {
        self.question_scroll_offset = None;
        self.feedback_scroll_offset = None;
    }

    /// Page keys scroll the question. Up and Down scroll the feedback or, with none, the question.
    pub fn scroll(&mut self, command: KeyCommand, question: &ActiveQuestion, context: DrawContext) {
        let layout = self.compute_layout(question, context);
        let viewport = &layout.question_viewport;
        let distance = match command {
            KeyCommand::PageUp => -viewport.page_scroll_distance(),
            KeyCommand::PageDown => viewport.page_scroll_distance(),
            KeyCommand::Down => 1,
            _ => -1,
        };
        let is_page_key = matches!(command, KeyCommand::PageUp | KeyCommand::PageDown);
        if is_page_key || layout.feedback_line_ranges.is_empty() {
            self.question_scroll_offset = Some(viewport.compute_scrolled_offset(distance));
        } else {
            self.scroll_feedback(distance, question, &layout);
        }
    }

    /// Scrolls by `distance`, which is 1 or -1. In a solution, it selects the adjacent item instead
    /// once the rest of the selected item is visible.
    fn scroll_feedback(
        &mut self,
        distance: isize,
        question: &ActiveQuestion,
        layout: &QuestionLayout,
    ) {
        let viewport = &layout.feedback_viewport;
        let selected_range = &layout.feedback_line_ranges[self.selected_feedback_index];
        let has_hidden_lines = if distance > 0 {
            selected_range.end > viewport.scroll_offset + viewport.height()
        } else {
            selected_range.start < viewport.scroll_offset
        };
        if question.is_marked()
            && !has_hidden_lines
            && let Some(index) = self.selected_feedback_index.checked_add_signed(distance)
            && let Some(range) = layout.feedback_line_ranges.get(index)
        {
            self.selected_feedback_index = index;
            self.question_scroll_offset = None;
            self.feedback_scroll_offset = Some(viewport.compute_offset_to_reveal(range.clone()));
        } else {
            self.feedback_scroll_offset = Some(viewport.compute_scrolled_offset(distance));
        }
    }

    pub fn draw(&self, frame: &mut Frame, question: &ActiveQuestion, context: DrawContext) {
        let layout = self.compute_layout(question, context);
        let feedback_lines = match &layout.derivation {
            Some(derivation) => derivation.lines[layout.feedback_viewport.visible_range()].to_vec(),
            None => self.render_visible_feedback(question, &layout, context.theme),
        };
        draw_lines(frame, layout.feedback_viewport.area, feedback_lines);
        let feedback_title = self.get_feedback_title(question);
        draw_pane_separators(frame, question, &layout, feedback_title, context.theme);
        let question_lines = &layout.question_lines[layout.question_viewport.visible_range()];
        draw_lines(
            frame,
            layout.question_viewport.area,
            question_lines.iter().cloned(),
        );
        let area = layout.answer_area;
        draw_lines(frame, area, layout.answer_pane.lines);
        if let Some(cursor) = layout.answer_pane.cursor
            && cursor.y < area.height
        {
            frame.set_cursor_position((area.x + cursor.x, area.y + cursor.y));
        }
    }

    fn get_feedback_title(&self, question: &ActiveQuestion) -> &str {
        match &self.derivation_pane {
            Some(pane) => &pane.title,
            None if question.follow_up().is_some() => "Finding the slip",
            None if question.is_marked() => "Working",
            None => "Help so far",
        }
    }

    fn compute_layout(&self, question: &ActiveQuestion, context: DrawContext) -> QuestionLayout {
        let columns = PaneColumnAreas::new(context, question.feedback_items().len());
        let highlights = self.collect_current_step_highlights(question);
        let renderer = create_renderer(columns.main, context.theme, &highlights);

        let mut answer_pane =
            AnswerPane::render(question, &self.editor, self.help_offer.as_ref(), renderer);
        answer_pane.keep_last_lines(
            usize::from(columns.main.height).saturating_sub(MIN_HEIGHT_ABOVE_ANSWER),
        );
        let feedback_line_ranges = self.measure_feedback_line_ranges(question, renderer);
        let item_line_count = feedback_line_ranges.last().map_or(0, |range| range.end);
        let derivation = self
            .derivation_pane
            .as_ref()
            .map(|pane| pane.render(renderer));
        let visible_line_count = derivation
            .as_ref()
            .map_or(item_line_count, |rendered| rendered.lines.len());
        let contents = PaneLayoutInputs {
            columns,
            // A short derivation keeps the working's height, so the question does not move.
            feedback_line_count: item_line_count.max(visible_line_count),
            answer_line_count: answer_pane.lines.len(),
            is_marked: shows_solution(question),
        };
        let question_lines = self.render_question_lines(
            question,
            renderer,
            contents.compute_target_question_height(),
        );
        let areas = contents.compute_areas(question_lines.len());

        let feedback_offset = match &self.derivation_pane {
            Some(pane) => pane.scroll_offset,
            None if question.is_marked() => self.feedback_scroll_offset.unwrap_or(0),
            None => self.feedback_scroll_offset.unwrap_or(item_line_count),
        };
        QuestionLayout {
            question_viewport: self.create_question_viewport(&question_lines, areas.question),
            question_lines,
            feedback_viewport: Viewport::new(visible_line_count, areas.feedback, feedback_offset),
            feedback_line_ranges,
            derivation,
            is_side_by_side: columns.side.is_some(),
            highlights,
            answer_pane,
            answer_area: areas.answer,
        }
    }

    fn collect_current_step_highlights(&self, question: &ActiveQuestion) -> HighlightSet {
        if let Some(follow_up) = question.follow_up() {
            return follow_up.collect_highlights().into_iter().collect();
        }
        if let Some(pane) = &self.derivation_pane {
            return pane.collect_selected_highlights().into_iter().collect();
        }
        let highlights = match question.state() {
            QuestionState::Answering(_) => question.current_step_highlights(),
            QuestionState::Marked(_) => {
                let selected_item = question
                    .feedback_items()
                    .get(self.selected_feedback_index)
                    .copied();
                selected_item.map_or_default(|item| item.highlights.as_slice())
            }
        };
        highlights.iter().copied().collect()
    }

    /// Renders the question, below a blank line if it fits within `target_height`.
    fn render_question_lines(
        &self,
        question: &ActiveQuestion,
        renderer: TerminalRenderer,
        target_height: Option<usize>,
    ) -> Rc<[StyledLine]> {
        let lines = self.question_layout_cache.get_or_render_lines(
            renderer,
            &build_question_document(question),
            target_height.unwrap_or(0),
            TerminalRenderer::render_compacted_to_height,
        );
        if target_height.is_none_or(|height| lines.len() > height) {
            return lines;
        }
        std::iter::once(StyledLine::default())
            .chain(lines.iter().cloned())
            .collect()
    }

    fn create_question_viewport(&self, lines: &[StyledLine], area: Rect) -> Viewport {
        let mut viewport =
            Viewport::new(lines.len(), area, self.question_scroll_offset.unwrap_or(0));
        if self.question_scroll_offset.is_none()
            && let Some(first_index) = lines.iter().position(has_highlight)
            && let Some(last_index) = lines.iter().rposition(has_highlight)
        {
            viewport.scroll_offset = viewport.compute_offset_to_reveal(first_index..last_index + 1);
        }
        viewport
    }

    fn measure_feedback_line_ranges(
        &self,
        question: &ActiveQuestion,
        renderer: TerminalRenderer,
    ) -> Vec<Range<usize>> {
        // Highlights do not affect heights. Without them, a change of step keeps the caches valid.
        let renderer = TerminalRenderer {
            highlights: None,
            ..renderer
        };
        let items = question.feedback_items();
        let mut caches = self.feedback_layout_caches.borrow_mut();
        caches.resize_with(items.len(), LayoutCache::default);
        let mut ranges = Vec::new();
        let mut start = 0;
        for (item, cache) in items.into_iter().zip(caches.iter()) {
            let lines = cache.get_or_render_lines(
                create_feedback_item_renderer(renderer, item),
                &item.content,
                0,
                |renderer, content, _| renderer.render_document(content),
            );
            // A blank line follows the verdict.
            let is_verdict = shows_solution(question) && item.step_number.is_none();
            let end = start + lines.len() + usize::from(is_verdict);
            ranges.push(start..end);
            start = end;
        }
        ranges
    }

    fn render_visible_feedback(
        &self,
        question: &ActiveQuestion,
        layout: &QuestionLayout,
        theme: Theme,
    ) -> Vec<StyledLine> {
        let renderer = create_renderer(layout.feedback_viewport.area, theme, &layout.highlights);
        let visible_range = layout.feedback_viewport.visible_range();
        let mut visible_lines = Vec::new();
        for (index, item) in question.feedback_items().into_iter().enumerate() {
            let range = &layout.feedback_line_ranges[index];
            if range.end <= visible_range.start || range.start >= visible_range.end {
                continue;
            }
            let mut lines =
                create_feedback_item_renderer(renderer, item).render_document(&item.content);
            lines.resize_with(range.len(), StyledLine::default);
            if let Some(step_number) = item.step_number {
                let is_selected = question.is_marked() && index == self.selected_feedback_index;
                let marker = if is_selected { '▸' } else { ' ' };
                insert_step_number_margin(&mut lines, format!("{marker}{step_number:>2}. "), theme);
            }
            let hidden_line_count = visible_range.start.saturating_sub(range.start);
            visible_lines.extend(lines.into_iter().skip(hidden_line_count));
        }
        visible_lines.truncate(visible_range.len());
        visible_lines
    }
}

fn shows_solution(question: &ActiveQuestion) -> bool {
    question.is_marked() && question.follow_up().is_none()
}

/// Prefixes the first of `lines` with `label`, and indents the others to match.
fn insert_step_number_margin(lines: &mut [StyledLine], label: String, theme: Theme) {
    let margins = std::iter::once(label).chain(std::iter::repeat(" ".repeat(STEP_NUMBER_WIDTH)));
    for (line, margin) in lines.iter_mut().zip(margins) {
        line.spans
            .insert(0, Span::styled(margin, theme.accent_style()));
    }
}

fn draw_pane_separators(
    frame: &mut Frame,
    question: &ActiveQuestion,
    layout: &QuestionLayout,
    feedback_title: &str,
    theme: Theme,
) {
    let mut draw_separator = |pane: Rect, y, title: &str, hint: &str| {
        let line = render_separator(pane.width, theme, title, hint);
        draw_lines(
            frame,
            Rect {
                y,
                height: 1,
                ..pane
            },
            [line],
        );
    };
    let question_area = layout.question_viewport.area;
    let feedback_area = layout.feedback_viewport.area;
    let has_feedback = layout.feedback_viewport.line_count > 0;
    let is_stacked = has_feedback && !layout.is_side_by_side;

    let title = if is_stacked {
        feedback_title.into()
    } else {
        question
            .describe_exam_part_progress()
            .map_or_default(|progress| progress + " (Tab: next)")
    };
    let mut question_hint = layout.question_viewport.format_scroll_hint("PgUp", "PgDn");
    if !question_hint.is_empty() {
        question_hint = format!("question, {question_hint}");
    }
    draw_separator(
        question_area,
        question_area.bottom(),
        &title,
        &question_hint,
    );

    if layout.is_side_by_side {
        draw_separator(feedback_area, feedback_area.y - 1, feedback_title, "");
    }
    let feedback_hint = layout.feedback_viewport.format_scroll_hint("↑", "↓");
    if !feedback_hint.is_empty() || (is_stacked && !shows_solution(question)) {
        draw_separator(feedback_area, feedback_area.bottom(), "", &feedback_hint);
    }
}

fn create_renderer(column: Rect, theme: Theme, highlights: &HighlightSet) -> TerminalRenderer<'_> {
    TerminalRenderer {
        highlights: Some(highlights),
        ..TerminalRenderer::new(column.width.into(), theme)
    }
}

/// Returns a compact `renderer` that leaves a margin for any step number of `item`.
fn create_feedback_item_renderer<'a>(
    renderer: TerminalRenderer<'a>,
    item: &FeedbackItem,
) -> TerminalRenderer<'a> {
    let margin_width = if item.step_number.is_some() {
        STEP_NUMBER_WIDTH
    } else {
        0
    };
    TerminalRenderer {
        is_compact: true,
        ..renderer.with_width_reduced_by(margin_width)
    }
}

/// The intro is shown only until there is help. An open question has its prompt in the answer pane.
fn build_question_document(question: &ActiveQuestion) -> Document {
    let statement = question.question().statement.clone();
    let document = match question.state() {
        QuestionState::Marked(_) => statement.append(question.format_all_prompts()),
        QuestionState::Answering(sheet) if sheet.help_items().is_empty() => {
            build_intro_document(question).append(statement)
        }
        QuestionState::Answering(_) => statement,
    };
    document.append(question.symbol_legend().clone())
}

fn build_intro_document(question: &ActiveQuestion) -> Document {
    if let Some(reason) = question.lesson_suggestion_reason() {
        let suggestion = format!("{reason} Ctrl-L opens a short lesson.");
        let notice = match question.intro() {
            Some(QuestionIntro::Notice(notice)) => format!("{notice} {suggestion}"),
            _ => suggestion,
        };
        return QuestionIntro::Notice(notice).to_document();
    }
    match question.intro() {
        // Without the label, the verdict would seem to be about the question below it.
        Some(QuestionIntro::PreviousVerdict {
            style,
            verdict,
            detail,
        }) if *style != VerdictStyle::Notice => Document::from(detail.clone())
            .with_verdict(*style, &format!("Last question: {verdict}")),
        intro => intro.map_or_default(QuestionIntro::to_document),
    }
}

/// Draws `title` and the question's kind at the left, and its code and `status` at the right.
pub fn draw_question_header(
    frame: &mut Frame,
    question: &ActiveQuestion,
    title: &str,
    status: StyledLine,
    theme: Theme,
) {
    let instance = question.instance();
    let left = vec![
        format!("{title} · ").into(),
        Span::styled(instance.template.title.clone(), theme.accent_style()),
    ];
    let code = Span::styled(format!("{} ", instance.code), Theme::DIM);
    draw_header(
        frame,
        left.into(),
        std::iter::once(code).chain(status).collect(),
    );
}
