//! Chooses which unmatched typed operand to compare with which expected one.

use itertools::Itertools;

use super::Alignment;

/// This many of the closest pairs are each tried as the first choice.
const MAX_PAIRING_COUNT: usize = 6;

/// Two operands that have something in common.
pub(super) struct SimilarPair {
    pub typed_index: usize,
    pub expected_index: usize,
    pub alignment: Alignment,
}

impl SimilarPair {
    fn shares_operand_with(&self, other: &Self) -> bool {
        self.typed_index == other.typed_index || self.expected_index == other.expected_index
    }
}

/// Returns some ways to choose from `pairs` without using an operand twice, each in typed order.
/// The closest pair is not always the right choice: two others together may be a single swap.
pub(super) fn list_pairings(pairs: &[SimilarPair]) -> Vec<Vec<&SimilarPair>> {
    if pairs.is_empty() {
        return vec![Vec::new()];
    }
    let closest_first = pairs
        .iter()
        .sorted_by(|left, right| left.alignment.compare_cost(&right.alignment))
        .collect_vec();
    let pairings = closest_first.iter().take(MAX_PAIRING_COUNT).map(|&first| {
        let mut chosen = vec![first];
        for &pair in &closest_first {
            if !chosen.iter().any(|other| other.shares_operand_with(pair)) {
                chosen.push(pair);
            }
        }
        chosen.sort_by_key(|pair| pair.typed_index);
        chosen
    });
    let list_indexes = |pairing: &Vec<&SimilarPair>| {
        let pairs = pairing.iter();
        pairs
            .map(|pair| (pair.typed_index, pair.expected_index))
            .collect_vec()
    };
    pairings.unique_by(list_indexes).collect()
}
