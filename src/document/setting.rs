//! Labels the blocks of a document that describe one component of a scenario.

use std::ops::Range;

use super::{Block, Document};

/// Identifies a description that the sections of an exam-style question can share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SettingKey {
    EnvironmentWithProbabilities,
    EnvironmentWithoutProbabilities,
    /// Holds the agent's name.
    Agent(String),
    Utility,
    Task,
}

/// The consecutive blocks of a document that `key` identifies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Setting {
    key: SettingKey,
    pub block_range: Range<usize>,
}

impl Document {
    /// Labels all the blocks with `key`, which replaces any other keys. The label survives
    /// [`Self::append`], but not a prefix that changes the first of the blocks.
    pub fn with_setting_key(mut self, key: SettingKey) -> Self {
        let block_range = 0..self.blocks.len();
        self.settings = vec![Setting { key, block_range }];
        self
    }

    /// Returns the blocks that are labelled with `key`.
    pub fn find_setting(&self, key: &SettingKey) -> Option<&[Block]> {
        let setting = self.settings.iter().find(|setting| setting.key == *key)?;
        Some(&self.blocks[setting.block_range.clone()])
    }

    /// Returns the blocks that have no [`SettingKey`].
    pub fn iter_unkeyed_blocks(&self) -> impl Iterator<Item = &Block> {
        let has_key = |index| {
            let mut settings = self.settings.iter();
            settings.any(|setting| setting.block_range.contains(&index))
        };
        let blocks = self.blocks.iter().enumerate();
        blocks.filter_map(move |(index, block)| (!has_key(index)).then_some(block))
    }

    /// Adds `offset` to the block indexes of every setting.
    pub(super) fn shift_settings(&mut self, offset: usize) {
        for Setting { block_range, .. } in &mut self.settings {
            *block_range = block_range.start + offset..block_range.end + offset;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe_task() -> Document {
        Document::from("Reach e1.").with_setting_key(SettingKey::Task)
    }

    #[test]
    fn a_key_follows_its_blocks_into_another_document() {
        let document = Document::from("Before.")
            .append(describe_task())
            .with_paragraph("After.");
        let expected = [Block::Paragraph("Reach e1.".into())];
        assert_eq!(document.find_setting(&SettingKey::Task).unwrap(), expected);
        assert_eq!(document.find_setting(&SettingKey::Utility), None);
        assert_eq!(document.iter_unkeyed_blocks().count(), 2);
    }

    #[test]
    fn a_prefix_removes_the_key_of_the_paragraph_that_it_joins() {
        let document = describe_task().with_prefix("A rover explores. ");
        assert_eq!(document.find_setting(&SettingKey::Task), None);
    }

    #[test]
    fn an_empty_prefix_keeps_the_key() {
        assert_eq!(describe_task().with_prefix(""), describe_task());
    }

    #[test]
    fn a_prefix_that_is_inserted_as_a_block_is_not_part_of_the_setting() {
        let heading = Block::Heading("Task".into());
        let document = Document::from_iter([heading.clone()])
            .with_setting_key(SettingKey::Task)
            .with_prefix("(a) ");
        assert_eq!(document.find_setting(&SettingKey::Task).unwrap(), [heading]);
    }
}
