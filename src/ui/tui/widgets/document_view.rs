//! A scrollable, read-only document, such as a summary, a lesson, the help or the glossary.

use std::rc::Rc;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::chrome::{DrawContext, draw_lines, render_separator};
use super::layout_cache::LayoutCache;
use super::viewport::Viewport;
use crate::document::Document;
use crate::render::{StyledLine, TerminalRenderer};
use crate::ui::tui::keymap::KeyCommand;

#[derive(Default)]
pub struct DocumentView {
    scroll_offset: usize,
    layout_cache: LayoutCache,
}

impl DocumentView {
    /// The document starts `top_offset` lines below the top of the screen. If it does not fit, the
    /// last line is reserved for a scroll hint.
    fn compute_layout(
        &self,
        document: &Document,
        context: DrawContext,
        top_offset: u16,
    ) -> (Viewport, Rc<[StyledLine]>) {
        let mut area = Rect {
            y: top_offset,
            height: (context.width_limited_body_area().height + 1).saturating_sub(top_offset),
            ..context.width_limited_body_area()
        };
        let renderer = TerminalRenderer::new(area.width.into(), context.theme);
        let height = usize::from(area.height);
        let lines = self.layout_cache.get_or_render_lines(
            renderer,
            document,
            height,
            TerminalRenderer::render_compacted_only_if_it_fits,
        );
        if lines.len() > height {
            area.height = area.height.saturating_sub(1);
        }
        (Viewport::new(lines.len(), area, self.scroll_offset), lines)
    }

    pub fn scroll(
        &mut self,
        command: KeyCommand,
        document: &Document,
        context: DrawContext,
        top_offset: u16,
    ) {
        let (viewport, _) = self.compute_layout(document, context, top_offset);
        let line_delta = match command {
            KeyCommand::Up => -1,
            KeyCommand::Down => 1,
            KeyCommand::PageUp => -viewport.page_scroll_distance(),
            KeyCommand::PageDown => viewport.page_scroll_distance(),
            _ => 0,
        };
        self.scroll_offset = viewport.compute_scrolled_offset(line_delta);
    }

    pub fn draw(
        &self,
        frame: &mut Frame,
        document: &Document,
        context: DrawContext,
        top_offset: u16,
    ) {
        let (viewport, lines) = self.compute_layout(document, context, top_offset);
        let scroll_hint = viewport.format_scroll_hint("↑", "↓");
        if !scroll_hint.is_empty() {
            let hint_area = Rect {
                y: viewport.area.bottom(),
                height: 1,
                ..viewport.area
            };
            let separator = render_separator(hint_area.width, context.theme, "", &scroll_hint);
            draw_lines(frame, hint_area, [separator]);
        }
        draw_lines(
            frame,
            viewport.area,
            lines[viewport.visible_range()].iter().cloned(),
        );
    }
}
