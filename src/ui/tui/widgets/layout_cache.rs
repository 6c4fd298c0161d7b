//! Caches the rendered lines of one document. Rendering the longest takes most of a frame.

use std::cell::RefCell;
use std::rc::Rc;

use crate::document::Document;
use crate::render::{HighlightSet, StyledLine, TerminalRenderer, Theme};

#[derive(Default)]
pub struct LayoutCache(RefCell<Option<CacheEntry>>);

struct CacheEntry {
    document: Document,
    options: LayoutCacheKey,
    lines: Rc<[StyledLine]>,
}

#[derive(PartialEq)]
struct LayoutCacheKey {
    width: usize,
    height: usize,
    theme: Theme,
    highlights: Option<HighlightSet>,
}

impl LayoutCache {
    /// Returns the lines of `document`, calling `render` only if an argument differs from the last
    /// call's. `render` must be the same function in every call.
    pub fn get_or_render_lines<'c>(
        &self,
        renderer: TerminalRenderer<'c>,
        document: &Document,
        height: usize,
        render: fn(TerminalRenderer<'c>, &Document, usize) -> Vec<StyledLine>,
    ) -> Rc<[StyledLine]> {
        let options = LayoutCacheKey {
            width: renderer.width,
            height,
            theme: renderer.theme,
            highlights: renderer.highlights.cloned(),
        };
        let mut entry = self.0.borrow_mut();
        entry.take_if(|entry| entry.options != options || entry.document != *document);
        let entry = entry.get_or_insert_with(|| CacheEntry {
            document: document.clone(),
            options,
            lines: render(renderer, document, height).into(),
        });
        entry.lines.clone()
    }
}
