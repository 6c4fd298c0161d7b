//! Enumerates the results of a simulation's random choices, by replaying it once for each.

use crate::model::{Number, integer};

struct RecordedRandomChoice {
    chosen_index: usize,
    option_count: usize,
}

/// One combination of results for the random choices of a simulation.
pub struct RandomChoiceCombination {
    choices: Vec<RecordedRandomChoice>,
    consumed_count: usize,
    probability: Number,
}

impl RandomChoiceCombination {
    /// Returns the combination in which every choice takes its first option.
    pub(super) fn first_combination() -> Self {
        Self {
            choices: Vec::new(),
            consumed_count: 0,
            probability: integer(1),
        }
    }

    /// Returns the probability of the choices that have been consumed.
    pub(super) fn probability(&self) -> &Number {
        &self.probability
    }

    /// Returns the result of the next choice, as an index into `probabilities`.
    pub fn consume_next_choice_index(&mut self, probabilities: &[Number]) -> usize {
        if self.consumed_count == self.choices.len() {
            self.choices.push(RecordedRandomChoice {
                chosen_index: 0,
                option_count: probabilities.len(),
            });
        }
        let chosen_index = self.choices[self.consumed_count].chosen_index;
        self.consumed_count += 1;
        self.probability *= &probabilities[chosen_index];
        chosen_index
    }

    /// Returns the next combination in lexicographic order, or `None` after the last.
    pub(super) fn into_next_combination(self) -> Option<Self> {
        let mut choices = self.choices;
        let index = choices
            .iter()
            .rposition(|choice| choice.chosen_index + 1 < choice.option_count)?;
        choices.truncate(index + 1);
        choices[index].chosen_index += 1;
        Some(Self {
            choices,
            ..Self::first_combination()
        })
    }
}
