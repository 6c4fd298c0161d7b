//! Distinguishes a misspelling of a name from a different name that happens to be similar.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Longer names are not compared.
const MAX_NAME_LENGTH: usize = 64;
/// Shorter words are labels, such as the `n` of `move_n`.
const MIN_WORD_LENGTH: usize = 3;
/// Shorter words often differ from another real word by one letter, as `home` and `hole` do.
const MIN_LENGTH_FOR_ANY_SUBSTITUTION: usize = 6;
const KEYBOARD_ROWS: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

/// Returns whether one typing error turns `name` into `other`: an insertion, a deletion, a
/// substitution or a transposition. Names that differ in a number or a label, such as `e1` and `e2`
/// or `roomA` and `roomB`, are not typos.
pub fn is_likely_typo(name: &str, other: &str) -> bool {
    let name = name.chars().collect_vec();
    let other = other.chars().collect_vec();
    let is_same = |(left, right): &(&char, &char)| {
        normalize_character(**left) == normalize_character(**right)
    };
    let prefix_length = name.iter().zip(&other).take_while(is_same).count();
    let suffixes = name[prefix_length..]
        .iter()
        .rev()
        .zip(other[prefix_length..].iter().rev());
    let suffix_length = suffixes.take_while(is_same).count();
    let removed = &name[prefix_length..name.len() - suffix_length];
    let added = &other[prefix_length..other.len() - suffix_length];

    let word_length = count_word_letters_at(&name, prefix_length)
        .max(count_word_letters_at(&other, prefix_length));
    let is_in_word =
        word_length >= MIN_WORD_LENGTH && removed.iter().chain(added).all(|c| c.is_lowercase());
    match (removed, added) {
        (&[old], &[new]) if looks_like_digit(old, new) || looks_like_digit(new, old) => true,
        (&[old], &[new]) => {
            is_in_word
                && (word_length >= MIN_LENGTH_FOR_ANY_SUBSTITUTION
                    || are_vowels_or_adjacent_keys(old, new))
        }
        ([_], []) | ([], [_]) => is_in_word,
        ([first, second], [third, fourth]) => is_in_word && first == fourth && second == third,
        _ => false,
    }
}

/// Returns whether two words are loosely similar: they have the same stem, as `ride` and `riding`
/// do, or they are anagrams.
pub fn is_same_stem_or_anagram(word: &str, other: &str) -> bool {
    let are_words = [word, other]
        .iter()
        .all(|text| text.chars().all(char::is_lowercase));
    let stem_length = word
        .chars()
        .zip(other.chars())
        .take_while(|(left, right)| left == right)
        .count();
    let is_anagram = word.chars().sorted().eq(other.chars().sorted());
    are_words
        && word != other
        && (stem_length >= MIN_WORD_LENGTH || (is_anagram && word.len() > MIN_WORD_LENGTH))
}

fn normalize_character(character: char) -> char {
    if matches!(character, ' ' | '-') {
        '_'
    } else {
        character.to_ascii_lowercase()
    }
}

/// Returns the number of letters in the word of `name` that holds, or ends just before, `index`.
fn count_word_letters_at(name: &[char], index: usize) -> usize {
    let before = name[..index]
        .iter()
        .rev()
        .take_while(|c| c.is_alphabetic())
        .count();
    before
        + name[index..]
            .iter()
            .take_while(|c| c.is_alphabetic())
            .count()
}

fn looks_like_digit(letter: char, digit: char) -> bool {
    matches!((letter, digit), ('o' | 'O', '0') | ('l' | 'I', '1'))
}

/// Returns whether the letters are both vowels, or are neighbours on a QWERTY keyboard.
fn are_vowels_or_adjacent_keys(first: char, second: char) -> bool {
    let are_vowels = [first, second]
        .iter()
        .all(|letter| "aeiou".contains(*letter));
    let are_neighbours = KeyboardPosition::from_letter(first)
        .zip(KeyboardPosition::from_letter(second))
        .is_some_and(|(first, second)| first.is_adjacent_to(second));
    are_vowels || are_neighbours
}

#[derive(Clone, Copy)]
struct KeyboardPosition {
    row: usize,
    /// In half keys, because each row is half a key to the right of the row above.
    column: usize,
}

impl KeyboardPosition {
    fn from_letter(letter: char) -> Option<Self> {
        KEYBOARD_ROWS.iter().enumerate().find_map(|(row, keys)| {
            Some(Self {
                row,
                column: 2 * keys.find(letter)? + row,
            })
        })
    }

    fn is_adjacent_to(self, other: Self) -> bool {
        self.row.abs_diff(other.row) <= 1 && self.column.abs_diff(other.column) <= 2
    }
}

/// Finds the names that are one typo away from a given name, in time that does not depend on the
/// number of names.
pub struct TypoIndex<'n> {
    names: Vec<&'n str>,
    /// Two names that are one edit apart share a key, which is the hash of a name with at most one
    /// character deleted.
    indexes_by_key: FxHashMap<u64, Vec<usize>>,
}

impl<'n> TypoIndex<'n> {
    pub fn new(names: Vec<&'n str>) -> Self {
        let mut indexes_by_key = FxHashMap::<_, Vec<_>>::default();
        for (index, name) in names.iter().enumerate() {
            for key in hash_single_deletion_variants(name) {
                indexes_by_key.entry(key).or_default().push(index);
            }
        }
        Self {
            names,
            indexes_by_key,
        }
    }

    /// Returns the index of each name that is a likely typo of the name at `index`.
    pub fn find_likely_typo_indexes(&self, index: usize) -> Vec<usize> {
        let name = self.names[index];
        let candidates = hash_single_deletion_variants(name)
            .into_iter()
            .flat_map(|key| &self.indexes_by_key[&key])
            .copied();
        candidates
            .unique()
            .filter(|&other| is_likely_typo(name, self.names[other]))
            .collect()
    }
}

fn hash_single_deletion_variants(name: &str) -> Vec<u64> {
    let characters = name.chars().map(normalize_character).collect_vec();
    if characters.len() > MAX_NAME_LENGTH {
        return Vec::new();
    }
    (0..=characters.len())
        .map(|deleted_index| {
            let prefix = &characters[..deleted_index];
            let suffix = characters.get(deleted_index + 1..).unwrap_or_default();
            FxBuildHasher.hash_one([prefix, suffix].concat())
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_edit_in_a_word_is_a_typo() {
        let pairs = [
            ("rdie", "ride"),
            ("raod", "road"),
            ("roaf", "road"),
            ("rood", "road"),
            ("roadd", "road"),
            ("of", "off"),
            ("on tim", "On_time"),
            ("delixered", "delivered"),
            ("el", "e1"),
            ("aO", "a0"),
        ];
        for (typed, intended) in pairs {
            assert!(is_likely_typo(typed, intended), "{typed}");
            assert_eq!(
                TypoIndex::new(vec![typed, "other", intended]).find_likely_typo_indexes(0),
                [2],
                "{typed}"
            );
        }
    }

    #[test]
    fn numbers_labels_and_other_words_are_not_typos() {
        let pairs = [
            ("e1", "e2"),
            ("e1", "e11"),
            ("goal", "goal2"),
            ("roomA", "roomB"),
            ("move_n", "move_m"),
            ("ADC", "ACD"),
            ("x", "c"),
            ("home", "hole"),
            ("cold", "gold"),
            ("stay", "stop"),
            ("locked", "unlocked"),
            ("road", "road"),
        ];
        for (name, other) in pairs {
            assert!(!is_likely_typo(name, other), "{name}");
        }
    }
}
