//! Limits on the size of input and of the values computed from it.

/// The maximum number of characters in an answer, or in one expression of a file.
pub const MAX_INPUT_CHARACTERS: usize = 2000;
/// The maximum depth of brackets, and of exponents.
pub const MAX_NESTING_DEPTH: usize = 64;
/// The maximum number of digits in a numerator or a denominator.
pub const MAX_DIGITS: usize = 10_000;
