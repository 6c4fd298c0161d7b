//! The items that a memory system can hold: their names, their generation and their prompts.

use crate::exercise::prelude::*;
use crate::model::units::memory_stores::{MemoryItem, MemoryItemSet};

pub(super) const ITEM_NAMES: [&str; 8] =
    ["box", "coin", "cup", "door", "key", "lamp", "map", "rope"];

pub(super) fn format_item(item: MemoryItem) -> Text {
    Text::identifier(ITEM_NAMES[item.0])
}

pub(super) fn format_items<'i>(items: impl IntoIterator<Item = &'i MemoryItem>) -> Text {
    Text::join_identifiers(items.into_iter().map(|item| ITEM_NAMES[item.0]))
}

pub(super) fn to_item_set_answer(items: &MemoryItemSet) -> AnswerValue {
    AnswerValue::from_set_members(items.iter().map(|item| item.0))
}

pub(super) fn build_items_prompt(
    label: &str,
    text: Text,
    expected: &MemoryItemSet,
) -> AnswerPrompt {
    AnswerPrompt::set(label, text, &ITEM_NAMES, expected.iter().map(|item| item.0))
}

/// Chooses `count` distinct items from the first `pool_size`.
pub(super) fn choose_random_items(
    rng: &mut SeededRng,
    count: usize,
    pool_size: usize,
) -> MemoryItemSet {
    MemoryItemSet::from_iter(rng.choose_multiple(count, (0..pool_size).map(MemoryItem)))
}

/// Generates distinct weights, so that eviction from the workspace never has a tie.
pub(super) fn generate_attention_weights(rng: &mut SeededRng, item_count: usize) -> Vec<i64> {
    rng.shuffle_items(1..=9)[..item_count].into()
}
