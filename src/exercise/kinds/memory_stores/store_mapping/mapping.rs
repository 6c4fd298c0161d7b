//! Builds the table, parts and conclusion that both store mapping questions share.

use crate::exercise::prelude::*;
use crate::model::units::memory_stores::find_equal_meaning_pairs;

pub(super) struct MeaningCollisionCheck {
    item_count: usize,
    /// The indexes of two items that have the same meaning.
    collision: Option<[usize; 2]>,
}

impl MeaningCollisionCheck {
    pub fn from_meanings<M: Eq>(meanings: &[M]) -> Self {
        Self {
            item_count: meanings.len(),
            collision: find_equal_meaning_pairs(meanings).pop(),
        }
    }

    /// `wrong_no` is the known wrong answer if the map is one-to-one. Otherwise the answer "yes"
    /// is a mistake of `wrong_yes_kind`.
    pub fn build_parts(
        &self,
        wrong_no: KnownWrongAnswer,
        wrong_yes_kind: MistakeKind,
    ) -> Vec<Part> {
        let mistake = match self.collision {
            Some(pair) => {
                let feedback = text!(
                    "{} are different items with the same meaning.",
                    format_item_pair(pair)
                );
                wrong_yes_kind.into_known_wrong_answer(true, feedback)
            }
            None => wrong_no,
        };
        let text = text!("Is the map from items to meanings one-to-one?");
        let verdict_prompt = AnswerPrompt::yes_no("one-to-one", text, self.collision.is_none())
            .with_yes_no_words(&["one-to-one", "injective"], &["many-to-one"])
            .with_known_wrong_answers([mistake]);

        let labels = (0..self.item_count).map(format_item_label).collect_vec();
        let text = text!("Which two items clash, if any do?");
        let colliding_indexes = self.collision.into_iter().flatten();
        let collision_prompt = AnswerPrompt::set("clash", text, &labels, colliding_indexes);
        vec![verdict_prompt.into(), collision_prompt.into()]
    }

    pub fn build_conclusion_step(&self) -> SolutionStep {
        let Some(pair) = self.collision else {
            return SolutionStep::new(
                "No two have the same meaning, so the map is one-to-one, and nothing clashes.",
            );
        };
        let conclusion = text!(
            "{} have the same meaning, so the map is not one-to-one.",
            format_item_pair(pair)
        );
        SolutionStep::new(conclusion).with_highlights(pair.map(HighlightId::from_key))
    }
}

/// Builds a table whose rows `HighlightId::from_key(item_index)` highlights.
pub(super) fn build_item_description_table(
    header: &str,
    descriptions: impl Iterator<Item = Text>,
) -> Table {
    let rows = descriptions
        .enumerate()
        .map(|(index, description)| [format_item(index), description]);
    Table::new(["Item", header], rows).with_highlightable_rows()
}

pub(super) fn format_item(index: usize) -> Text {
    Text::identifier(format_item_label(index))
}

pub(super) fn format_item_pair(indexes: [usize; 2]) -> Text {
    Text::join_with_conjunction(indexes.map(format_item), "and")
}

fn format_item_label(index: usize) -> String {
    format!("M{}", index + 1)
}
