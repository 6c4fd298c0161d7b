//! Finds the one best of several agents, actions or search depths.

use crate::exercise::prelude::*;

/// Returns `None` if `values` is empty or its maximum is tied.
pub(super) fn find_unique_max_index<T: Ord>(values: impl IntoIterator<Item = T>) -> Option<usize> {
    let values = values.into_iter().collect_vec();
    let max_indexes = (0..values.len()).max_set_by_key(|&index| &values[index]);
    max_indexes.into_iter().exactly_one().ok()
}

/// Like [`find_unique_max_index`], but a tie ends the attempt, even if constraints are relaxed.
pub(super) fn require_unique_max_index(values: &[Number]) -> GenerationResult<usize> {
    find_unique_max_index(values).ok_or(GenerationError::Retry)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_below_the_maximum_is_allowed() {
        assert_eq!(find_unique_max_index([2, 7, 2]), Some(1));
    }

    #[test]
    fn a_tied_maximum_has_no_index() {
        assert_eq!(find_unique_max_index([7, 2, 7]), None);
    }

    #[test]
    fn a_tied_maximum_requests_a_retry() {
        let values = [integer(3), integer(3)];
        assert_eq!(
            require_unique_max_index(&values),
            Err(GenerationError::Retry)
        );
    }
}
