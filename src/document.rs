//! Output as structured data: prose, figures and symbol legends. The `render` module draws it.

mod figure;
mod glossary;
mod setting;
mod symbol_tracker;
mod text;

pub use self::figure::{
    ChartBar, DiagramBox, Figure, Graph, GraphEdge, PercentagePoint, Table, TreeNode,
};
pub use self::glossary::{GlossaryEntry, course_glossary, unit_glossaries};
use self::setting::Setting;
pub use self::setting::SettingKey;
pub use self::symbol_tracker::SymbolTracker;
pub(crate) use self::text::text;
pub use self::text::{HighlightId, Text, TextRole, TextSpan};

/// Whether a verdict reports a correct answer, an incorrect answer or neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerdictStyle {
    Correct,
    Incorrect,
    Notice,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Paragraph(Text),
    Heading(Text),
    /// A paragraph that starts with a verdict, such as "Not quite."
    Verdict(VerdictStyle, String, Text),
    /// Independent lines, such as formulas or options.
    Lines(Vec<Text>),
    /// Figures that are drawn side by side if the width allows.
    Figures(Vec<Figure>),
    Legend(Vec<&'static GlossaryEntry>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    blocks: Vec<Block>,
    settings: Vec<Setting>,
}

impl Document {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn into_blocks(self) -> Vec<Block> {
        self.blocks
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// Adds a paragraph, unless `text` is empty.
    pub fn with_paragraph(self, text: impl Into<Text>) -> Self {
        let text = text.into();
        if text.is_empty() {
            self
        } else {
            self.with_block(Block::Paragraph(text))
        }
    }

    /// Adds a [`Block::Lines`], unless `lines` is empty.
    pub fn with_lines(self, lines: impl IntoIterator<Item = Text>) -> Self {
        let lines: Vec<_> = lines.into_iter().collect();
        if lines.is_empty() {
            self
        } else {
            self.with_block(Block::Lines(lines))
        }
    }

    pub fn with_figure(self, figure: impl Into<Figure>) -> Self {
        self.with_figures([figure.into()])
    }

    /// Adds `figures` as one block, so that they are drawn side by side if the width allows.
    pub fn with_figures(self, figures: impl IntoIterator<Item = Figure>) -> Self {
        self.with_block(Block::Figures(figures.into_iter().collect()))
    }

    pub fn with_block(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }

    pub fn append(mut self, other: impl Into<Self>) -> Self {
        let mut other: Self = other.into();
        other.shift_settings(self.blocks.len());
        self.blocks.extend(other.blocks);
        self.settings.extend(other.settings);
        self
    }

    /// Returns an empty document unless `condition` holds.
    pub fn include_if(self, condition: bool) -> Self {
        if condition { self } else { Self::new() }
    }

    /// Prepends `prefix` to the first block if that is a paragraph, or else inserts a paragraph.
    pub fn with_prefix(self, prefix: impl Into<Text>) -> Self {
        let prefix: Text = prefix.into();
        if prefix.is_empty() && matches!(self.blocks.first(), Some(Block::Paragraph(_))) {
            return self;
        }
        self.with_leading_block(|text| Block::Paragraph(prefix + text))
    }

    /// Prepends `verdict` to the first block if that is a paragraph, or else inserts a block.
    pub fn with_verdict(self, style: VerdictStyle, verdict: &str) -> Self {
        self.with_leading_block(|text| Block::Verdict(style, verdict.into(), text))
    }

    /// Replaces a leading paragraph with the result of `build_block` for its text. If there is no
    /// such paragraph, inserts the result for empty text.
    fn with_leading_block(mut self, build_block: impl FnOnce(Text) -> Block) -> Self {
        if let Some(Block::Paragraph(text)) = self.blocks.first_mut() {
            self.blocks[0] = build_block(std::mem::take(text));
            self.settings
                .retain(|setting| setting.block_range.start > 0);
        } else {
            self.blocks.insert(0, build_block(Text::default()));
            self.shift_settings(1);
        }
        self
    }

    /// Returns the text of every block and figure. Legends are excluded.
    pub fn collect_texts(&self) -> Vec<&Text> {
        let texts = self.blocks().iter().flat_map(|block| match block {
            Block::Paragraph(text) | Block::Heading(text) | Block::Verdict(_, _, text) => {
                vec![text]
            }
            Block::Lines(lines) => lines.iter().collect(),
            Block::Figures(figures) => figures.iter().flat_map(Figure::collect_texts).collect(),
            Block::Legend(_) => Vec::new(),
        });
        texts.collect()
    }

    pub fn has_rounded_number(&self) -> bool {
        let texts = self.collect_texts();
        texts.into_iter().any(Text::has_rounded_number)
    }
}

impl FromIterator<Block> for Document {
    fn from_iter<I: IntoIterator<Item = Block>>(blocks: I) -> Self {
        Self {
            blocks: blocks.into_iter().collect(),
            settings: Vec::new(),
        }
    }
}

impl<T: Into<Text>> From<T> for Document {
    fn from(text: T) -> Self {
        Self::new().with_paragraph(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_paragraphs_and_lines_add_no_block() {
        let document = Document::new().with_paragraph("").with_lines([]);
        assert_eq!(document.blocks(), []);
    }

    #[test]
    fn a_prefix_joins_a_leading_paragraph() {
        let document = Document::from("Add.").with_prefix("1. ");
        assert_eq!(document.collect_texts()[0].to_string(), "1. Add.");
    }

    #[test]
    fn a_verdict_does_not_join_a_leading_heading() {
        let heading = Block::Heading("Runs".into());
        let document = Document::new()
            .with_block(heading.clone())
            .with_verdict(VerdictStyle::Correct, "Correct.");
        let verdict = Block::Verdict(VerdictStyle::Correct, "Correct.".into(), Text::default());
        assert_eq!(document.blocks(), [verdict, heading]);
    }

    #[test]
    fn a_rounded_number_is_detected_by_role_and_not_by_wording() {
        assert!(!Document::from("about ").has_rounded_number());
        let table = Table::new(["EU"], [[Text::rounded_number("3.14")]]);
        assert!(Document::new().with_figure(table).has_rounded_number());
    }
}
