//! Transliterates the tutor's symbols to ASCII. Other characters, as in a name, are unchanged.

use std::borrow::Cow;

/// Replacements that change a line's width, so they must be applied before layout.
const STRING_REPLACEMENTS: &[(char, &str)] = &[
    ('τ', "tau"),
    ('Ψ', "Psi"),
    ('Σ', "Sum"),
    ('α', "alpha"),
    ('⊥', "bottom"),
    ('∅', "{}"),
    ('→', "->"),
    ('←', "<-"),
    ('↑', "Up"),
    ('↓', "Down"),
    ('≤', "<="),
    ('≥', ">="),
    ('≠', "!="),
    ('…', "..."),
];

/// Single-character replacements. None is `"` or `\`, which would corrupt JSON output.
const CHAR_REPLACEMENTS: &[(&str, char)] = &[
    ("“”‘’„", '\''),
    ("−–─", '-'),
    ("×•●★", '*'),
    ("÷", '/'),
    ("≈", '~'),
    ("≠", '!'),
    ("⟨‹◀←", '<'),
    ("⟩›▶▸❯→", '>'),
    ("↑", '^'),
    ("↓", 'v'),
    ("│", '|'),
    ("┌┐└┘├┬✓", '+'),
    ("✗", 'x'),
    ("○", 'o'),
    ("↺", '@'),
    ("·…", '.'),
    ("▁▂▃", '_'),
    ("▄▅▆▇█■", '#'),
];

/// Returns the replacement for `symbol` that fits in one terminal cell.
pub fn to_ascii_char(symbol: char) -> Option<char> {
    CHAR_REPLACEMENTS
        .iter()
        .find(|(symbols, _)| symbols.contains(symbol))
        .map(|&(_, replacement)| replacement)
}

pub fn transliterate_to_ascii(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let text = text.replace("↑↓", "Up/Dn").replace("←→", "Left/Right");
    let mut output = String::with_capacity(text.len());
    for symbol in text.chars() {
        match STRING_REPLACEMENTS.iter().find(|(key, _)| *key == symbol) {
            Some((_, replacement)) => output.push_str(replacement),
            None => output.push(to_ascii_char(symbol).unwrap_or(symbol)),
        }
    }
    output.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_are_transliterated() {
        assert_eq!(transliterate_to_ascii("τ(r) = ∅"), "tau(r) = {}");
        assert_eq!(transliterate_to_ascii("2 × −3 ≤ 0"), "2 * -3 <= 0");
    }

    #[test]
    fn arrow_key_pairs_are_replaced_as_a_unit() {
        assert_eq!(transliterate_to_ascii("↑↓ ←→ →"), "Up/Dn Left/Right ->");
    }

    #[test]
    fn other_non_ascii_characters_are_unchanged() {
        assert_eq!(transliterate_to_ascii("café 状態"), "café 状態");
    }

    #[test]
    fn a_cell_replacement_is_one_character() {
        assert_eq!(to_ascii_char('→'), Some('>'));
        assert_eq!(to_ascii_char('τ'), None);
    }

    #[test]
    fn double_quotation_marks_stay_safe_for_json() {
        assert_eq!(transliterate_to_ascii("“a”"), "'a'");
    }
}
