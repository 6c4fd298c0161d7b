//! Contiguous storage for the big integers of a pass of backward induction.

use num_bigint::{BigInt, Sign};
use num_traits::Signed;

/// The digits of every node's value. As separate heap allocations, the values of a large world
/// would not stay in the CPU cache.
///
/// Odd and even rounds have a buffer each, so one can be cleared when only the previous round is
/// still needed.
#[derive(Default)]
pub(super) struct DigitArena {
    buffers: [Vec<u32>; 2],
}

/// A handle to a value in a [`DigitArena`]. The default handle refers to zero.
#[derive(Clone, Copy, Default)]
pub(super) struct ArenaSlice {
    start: u32,
    end: u32,
    round_index: u32,
    is_negative: bool,
}

impl ArenaSlice {
    pub fn is_zero(self) -> bool {
        self.start == self.end
    }

    /// Returns the index of the round that stored the value.
    pub fn round_index(self) -> usize {
        self.round_index as usize
    }
}

impl DigitArena {
    pub fn store_value(&mut self, value: &BigInt, round_index: usize) -> ArenaSlice {
        let buffer = &mut self.buffers[round_index % 2];
        let start = buffer.len() as u32;
        buffer.extend(value.iter_u32_digits());
        ArenaSlice {
            start,
            end: buffer.len() as u32,
            round_index: round_index as u32,
            is_negative: value.is_negative(),
        }
    }

    /// Copies a stored value into `destination`, reusing its allocation.
    pub fn load_value(&self, slice: ArenaSlice, destination: &mut BigInt) {
        let sign = if slice.is_negative {
            Sign::Minus
        } else {
            Sign::Plus
        };
        destination.assign_from_slice(sign, self.digits(slice));
    }

    /// Reads one digit of each of `slices`, so that their cache misses overlap.
    pub fn prefetch_values(&self, slices: impl Iterator<Item = ArenaSlice>) {
        let last_digits = slices.filter_map(|slice| self.digits(slice).last());
        std::hint::black_box(last_digits.max());
    }

    /// Empties the buffer for `round_index`, which invalidates the values of two rounds earlier.
    pub fn clear_round_buffer(&mut self, round_index: usize) {
        self.buffers[round_index % 2].clear();
    }

    fn digits(&self, slice: ArenaSlice) -> &[u32] {
        &self.buffers[slice.round_index() % 2][slice.start as usize..slice.end as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_survives_the_start_of_the_next_round() {
        let value = -BigInt::from(3).pow(100);
        let mut arena = DigitArena::default();
        let slice = arena.store_value(&value, 0);
        arena.clear_round_buffer(1);
        let mut loaded = BigInt::ZERO;
        arena.load_value(slice, &mut loaded);
        assert_eq!(loaded, value);
    }
}
