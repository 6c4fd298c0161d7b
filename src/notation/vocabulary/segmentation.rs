//! Groups tokens into names and separators at the minimum cost, by dynamic programming.

use super::name_index::{NameIndex, to_lookup_key};
use crate::notation::name_tokens::{NameSeparator, NameTokens};

/// The cost of a name of several tokens that is typed exactly as it is spelt.
const VERBATIM_NAME_COST: usize = 1;
/// The cost of each space-separated word of any other full name.
const NAME_COST_PER_WORD: usize = 2;
/// The extra cost of a name that starts with no space before it.
const JOINED_NAME_COST: usize = 1;
/// The cost of a separator that is a word, such as "and". Other separators have no cost.
const CONJUNCTION_COST: usize = 1;
const ABBREVIATION_COST: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NameMatch {
    pub name_index: usize,
    /// The strongest separator between this name and the previous one.
    pub preceding_separator: NameSeparator,
}

pub(super) enum SegmentationError {
    /// No segmentation covers the token at this index.
    UnknownToken(usize),
    /// Two segmentations have the minimum cost.
    Ambiguous,
}

#[derive(Clone, Copy)]
enum Segment {
    Name(usize),
    Separator(NameSeparator),
}

/// One interpretation of the tokens from some start index up to `end_index`.
struct CandidateSegment {
    segment: Segment,
    end_index: usize,
    cost: usize,
}

/// The cheapest segmentation of a prefix of the tokens.
#[derive(Clone, Copy, Default)]
struct BestPrefixSegmentation {
    total_cost: usize,
    /// The last segment with the index of its first token, or `None` for the empty prefix.
    last_segment: Option<(Segment, usize)>,
    /// Whether another segmentation has the same cost.
    is_ambiguous: bool,
}

/// `index` must have been built from `names`.
pub(super) fn segment_tokens_into_names(
    tokens: &NameTokens,
    names: &[String],
    index: &NameIndex,
) -> Result<Vec<NameMatch>, SegmentationError> {
    let mut best_by_length: Vec<Option<BestPrefixSegmentation>> = vec![None; tokens.len() + 1];
    best_by_length[0] = Some(BestPrefixSegmentation::default());
    let mut furthest_index = 0;
    for start_index in 0..tokens.len() {
        let Some(prefix) = best_by_length[start_index] else {
            continue;
        };
        furthest_index = start_index;
        for candidate in list_candidate_segments_at(tokens, start_index, names, index) {
            let extended = BestPrefixSegmentation {
                total_cost: prefix.total_cost + candidate.cost,
                last_segment: Some((candidate.segment, start_index)),
                is_ambiguous: prefix.is_ambiguous,
            };
            match &mut best_by_length[candidate.end_index] {
                Some(best) if best.total_cost == extended.total_cost => best.is_ambiguous = true,
                Some(best) if best.total_cost < extended.total_cost => {}
                slot => *slot = Some(extended),
            }
        }
    }
    match best_by_length[tokens.len()] {
        None => Err(SegmentationError::UnknownToken(furthest_index)),
        Some(best) if best.is_ambiguous => Err(SegmentationError::Ambiguous),
        Some(_) => Ok(reconstruct_matches(&best_by_length)),
    }
}

/// Returns every segment that can begin with the token at `start_index`.
fn list_candidate_segments_at(
    tokens: &NameTokens,
    start_index: usize,
    names: &[String],
    index: &NameIndex,
) -> Vec<CandidateSegment> {
    let mut candidates = Vec::new();
    let separator = NameSeparator::from_token(tokens.token(start_index));
    if let Some(separator) = separator {
        candidates.push(CandidateSegment {
            segment: Segment::Separator(separator),
            end_index: start_index + 1,
            cost: if tokens.is_word(start_index) {
                CONJUNCTION_COST
            } else {
                0
            },
        });
    }

    let join_cost = if tokens.is_joined_to_previous(start_index) {
        JOINED_NAME_COST
    } else {
        0
    };
    for end_index in start_index + 1..=tokens.len() {
        let span = tokens.text_in_token_range(start_index..end_index);
        let key = to_lookup_key(span);
        let is_single_token = end_index == start_index + 1;
        let has_trailing_dash = !is_single_token && tokens.is_dash(end_index - 1);
        if !has_trailing_dash && let Some(name_index) = index.find_name(&key) {
            let name_cost = if !is_single_token && span.eq_ignore_ascii_case(&names[name_index]) {
                VERBATIM_NAME_COST
            } else {
                NAME_COST_PER_WORD * span.split(' ').count()
            };
            let segment = Segment::Name(name_index);
            candidates.push(CandidateSegment {
                segment,
                end_index,
                cost: name_cost + join_cost,
            });
        } else if is_single_token
            && separator.is_none()
            && let Some(name_index) = index.resolve_abbreviation(&key)
        {
            let segment = Segment::Name(name_index);
            candidates.push(CandidateSegment {
                segment,
                end_index,
                cost: ABBREVIATION_COST,
            });
        }
        // A dash adds nothing to `key`, so the prefix test alone would not stop at a run of dashes.
        let has_two_trailing_dashes = has_trailing_dash && tokens.is_dash(end_index - 2);
        if has_two_trailing_dashes || !index.has_name_with_prefix(&key) {
            break;
        }
    }
    candidates
}

/// Returns the names in the segmentation of all tokens, which is the last of `best_by_length`.
fn reconstruct_matches(best_by_length: &[Option<BestPrefixSegmentation>]) -> Vec<NameMatch> {
    let mut segments = Vec::new();
    let mut length = best_by_length.len() - 1;
    while let Some((segment, start_index)) =
        best_by_length[length].and_then(|best| best.last_segment)
    {
        segments.push(segment);
        length = start_index;
    }

    let mut matches = Vec::new();
    let mut preceding_separator = NameSeparator::Space;
    for segment in segments.into_iter().rev() {
        match segment {
            Segment::Name(name_index) => {
                matches.push(NameMatch {
                    name_index,
                    preceding_separator,
                });
                preceding_separator = NameSeparator::Space;
            }
            Segment::Separator(separator) => {
                preceding_separator = preceding_separator.max(separator);
            }
        }
    }
    matches
}
