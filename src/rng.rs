//! Seeded random numbers that are the same on every platform.
//!
//! A question code is a seed, so the results of these methods must never change.

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::model::{Number, ratio};

pub struct SeededRng {
    generator: ChaCha8Rng,
    /// `Some` during [`Self::record_calls`].
    recorded_calls: Option<Vec<RngCall>>,
    word_limit: u128,
}

/// The arguments and the result of one call.
#[derive(PartialEq)]
pub enum RngCall {
    RandomIndex { bound: usize, result: usize },
    RandomRange { min: i64, max: i64, result: i64 },
    Shuffle { permutation: Vec<usize> },
}

/// Whole numbers from the first to the second. In a template it is `[2, 4]`, or just `3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(try_from = "RawIntRange")]
#[schemars(rename = "Span")]
pub struct IntRange(pub i8, pub i8);

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(
    untagged,
    expecting = "this is not a range, expected a small whole number, or two of them as in [2, 4]"
)]
#[schemars(rename = "Written")]
enum RawIntRange {
    Single(i8),
    Bounds(i8, i8),
}

impl TryFrom<RawIntRange> for IntRange {
    type Error = &'static str;

    fn try_from(raw: RawIntRange) -> Result<Self, Self::Error> {
        match raw {
            RawIntRange::Single(value) => Ok(Self(value, value)),
            RawIntRange::Bounds(min, max) if min <= max => Ok(Self(min, max)),
            RawIntRange::Bounds(..) => {
                Err("this range runs backwards, expected the smaller number first")
            }
        }
    }
}

impl IntRange {
    pub fn contains(self, count: usize) -> bool {
        i8::try_from(count).is_ok_and(|count| (self.0..=self.1).contains(&count))
    }
}

impl SeededRng {
    /// The same `seed` gives unrelated numbers under different values of `stream_name`.
    pub fn new(stream_name: &str, seed: u64) -> Self {
        let mut key = [0u8; 32];
        let (seed_bytes, name_bytes) = key.split_at_mut(8);
        seed_bytes.copy_from_slice(&seed.to_le_bytes());
        for (index, byte) in stream_name.bytes().enumerate() {
            let slot = &mut name_bytes[index % name_bytes.len()];
            *slot = slot.wrapping_mul(31).wrapping_add(byte);
        }
        Self {
            generator: ChaCha8Rng::from_seed(key),
            recorded_calls: None,
            word_limit: u128::MAX,
        }
    }

    /// Sets how many 32-bit words may be generated before [`Self::is_over_generated_word_limit`] holds.
    pub fn with_generated_word_limit(self, word_limit: u128) -> Self {
        Self { word_limit, ..self }
    }

    pub fn is_over_generated_word_limit(&self) -> bool {
        self.generator.get_word_pos() > self.word_limit
    }

    /// Runs `operation`, and returns the calls that it made with its result.
    pub fn record_calls<T>(&mut self, operation: impl FnOnce(&mut Self) -> T) -> (Vec<RngCall>, T) {
        self.recorded_calls = Some(Vec::new());
        let result = operation(self);
        (self.recorded_calls.take().unwrap_or_default(), result)
    }

    /// `recordings` come from an operation that depends only on its random numbers. If running it now
    /// would repeat one of them exactly, consumes those numbers and returns `true`. Otherwise leaves
    /// the generator unchanged.
    pub fn skip_calls_if_matching_recording(&mut self, recordings: &[Vec<RngCall>]) -> bool {
        if recordings.is_empty() {
            return false;
        }
        let start_position = self.generator.get_word_pos();
        let mut candidates = Vec::from_iter(recordings);
        let mut call_index = 0;
        while let Some(recording) = candidates.first() {
            let Some(recorded_call) = recording.get(call_index) else {
                return true;
            };
            let new_call = self.call_with_recorded_arguments(recorded_call);
            candidates.retain(|calls| calls.get(call_index) == Some(&new_call));
            call_index += 1;
        }
        self.generator.set_word_pos(start_position);
        false
    }

    /// Makes a call with the arguments of `call`.
    fn call_with_recorded_arguments(&mut self, call: &RngCall) -> RngCall {
        match *call {
            RngCall::RandomIndex { bound, .. } => RngCall::RandomIndex {
                bound,
                result: self.random_index(bound),
            },
            RngCall::RandomRange { min, max, .. } => RngCall::RandomRange {
                min,
                max,
                result: self.random_integer_between(min, max),
            },
            RngCall::Shuffle { ref permutation } => RngCall::Shuffle {
                permutation: self.shuffle_items(0..permutation.len()),
            },
        }
    }

    fn record_call(&mut self, build_call: impl FnOnce() -> RngCall) {
        if let Some(calls) = &mut self.recorded_calls {
            calls.push(build_call());
        }
    }

    /// Returns an index in `0..bound`, or 0 if `bound` is 0.
    pub fn random_index(&mut self, bound: usize) -> usize {
        // Sampling a `usize` would give different results on 32-bit and 64-bit platforms.
        let portable_bound = u32::try_from(bound.max(1)).unwrap_or(u32::MAX);
        let result = self.generator.random_range(0..portable_bound) as usize;
        self.record_call(|| RngCall::RandomIndex { bound, result });
        result
    }

    /// Returns an integer in `min..=max`, or `min` if that range is empty.
    pub fn random_integer_between(&mut self, min: i64, max: i64) -> i64 {
        let result = self.generator.random_range(min..=max.max(min));
        self.record_call(|| RngCall::RandomRange { min, max, result });
        result
    }

    pub fn random_integer(&mut self, range: IntRange) -> i64 {
        self.random_integer_between(range.0.into(), range.1.into())
    }

    /// Like [`Self::random_integer`], but a negative result becomes 0.
    pub fn random_count(&mut self, range: IntRange) -> usize {
        self.random_integer(range).try_into().unwrap_or(0)
    }

    /// Returns `true` with probability `numerator / denominator`.
    pub fn random_bool_with_probability(&mut self, numerator: usize, denominator: usize) -> bool {
        self.random_index(denominator) < numerator
    }

    /// Returns a multiple of 0.1 from `min_tenths / 10` to `max_tenths / 10`.
    pub fn random_tenths(&mut self, min_tenths: i64, max_tenths: i64) -> Number {
        ratio(self.random_integer_between(min_tenths, max_tenths), 10)
    }

    pub fn choose<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        if items.is_empty() {
            return None;
        }
        Some(items.swap_remove(self.random_index(items.len())))
    }

    /// `items` must not be empty.
    pub fn choose_from_array<T: Clone, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.random_index(N)].clone()
    }

    /// Chooses an item with a probability that is proportional to its weight.
    pub fn choose_weighted<T>(
        &mut self,
        weighted_items: impl IntoIterator<Item = (T, usize)>,
    ) -> Option<T> {
        let weighted_items: Vec<_> = weighted_items.into_iter().collect();
        let threshold = self.random_index(weighted_items.iter().map(|(_, weight)| weight).sum());
        let mut cumulative_weight = 0;
        for (item, weight) in weighted_items {
            cumulative_weight += weight;
            if cumulative_weight > threshold {
                return Some(item);
            }
        }
        None
    }

    pub fn shuffle_items<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut indexed_items: Vec<_> = items.into_iter().enumerate().collect();
        indexed_items.shuffle(&mut self.generator);
        self.record_call(|| RngCall::Shuffle {
            permutation: indexed_items.iter().map(|&(index, _)| index).collect(),
        });
        indexed_items.into_iter().map(|(_, item)| item).collect()
    }

    /// Chooses up to `count` distinct items, and keeps their original order.
    pub fn choose_multiple<T>(
        &mut self,
        count: usize,
        items: impl IntoIterator<Item = T>,
    ) -> Vec<T> {
        let mut chosen = self.shuffle_items(items.into_iter().enumerate());
        chosen.truncate(count);
        chosen.sort_by_key(|&(index, _)| index);
        chosen.into_iter().map(|(_, item)| item).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chosen_items_keep_their_order() {
        let chosen = SeededRng::new("test", 1).choose_multiple(5, 0..100);
        assert_eq!(chosen.len(), 5);
        assert!(chosen.is_sorted());
    }

    #[test]
    fn a_successful_replay_consumes_the_recorded_numbers() {
        let mut original = SeededRng::new("test", 1);
        let (calls, _) = original.record_calls(|rng| rng.shuffle_items(0..9));
        let mut replaying = SeededRng::new("test", 1);
        assert!(replaying.skip_calls_if_matching_recording(&[calls]));
        assert_eq!(
            replaying.random_index(1 << 30),
            original.random_index(1 << 30)
        );
    }

    #[test]
    fn a_failed_replay_consumes_nothing() {
        let (calls, _) = SeededRng::new("other", 1).record_calls(|rng| rng.random_index(1 << 30));
        let mut replaying = SeededRng::new("test", 1);
        assert!(!replaying.skip_calls_if_matching_recording(&[calls]));
        let expected = SeededRng::new("test", 1).random_index(1 << 30);
        assert_eq!(replaying.random_index(1 << 30), expected);
    }
}
