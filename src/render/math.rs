//! Typesets notation: a symbol is italic, `e0` has a subscript, and `2^E` has a superscript.

use crate::document::{Text, TextRole, TextSpan};

const MULTI_LETTER_SYMBOLS: [&str; 4] = ["Ag", "Ac", "Env", "Per"];
/// The first code point after the Latin and Greek blocks. A later letter is never a symbol.
const CYRILLIC_BLOCK_START: char = '\u{400}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MathStyle {
    Upright,
    Italic,
    Subscript,
    Superscript,
}

pub(super) struct MathSpan {
    pub role: TextRole,
    pub style: MathStyle,
    pub text: String,
}

/// Splits `text` wherever its role or style changes. Verbatim text is always upright.
pub(super) fn typeset_math(text: &Text) -> Vec<MathSpan> {
    let mut typesetter = Typesetter::default();
    for span in text.spans() {
        typesetter.typeset_span(span);
    }
    typesetter.output
}

#[derive(Default)]
struct Typesetter {
    output: Vec<MathSpan>,
    /// Whether the previous token was `^`. The exponent may be in the next span.
    expects_exponent: bool,
}

impl Typesetter {
    fn typeset_span(&mut self, span: &TextSpan) {
        if matches!(span.role, TextRole::Verbatim | TextRole::RoundedNumber) {
            self.push_text(span.role, MathStyle::Upright, &span.text);
            return;
        }
        let mut remainder = span.text.as_str();
        while !remainder.is_empty() {
            let (token, after_token) = remainder.split_at(self.next_token_byte_len(remainder));
            self.typeset_token(span.role, token);
            remainder = after_token;
        }
    }

    fn typeset_token(&mut self, role: TextRole, token: &str) {
        let letters = token.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_article = matches!(token, "a" | "A");
        if self.expects_exponent {
            self.expects_exponent = false;
            self.push_text(role, MathStyle::Superscript, strip_parentheses(token));
        } else if token == "^" && role != TextRole::Identifier {
            self.expects_exponent = true;
        } else if is_symbol(letters) && !is_article {
            self.push_text(role, MathStyle::Italic, letters);
            let digits = &token[letters.len()..];
            if !digits.is_empty() {
                self.push_text(role, MathStyle::Subscript, digits);
            }
        } else {
            self.push_text(role, MathStyle::Upright, token);
        }
    }

    /// Appends `text`, merging it into the last span if that has the same `role` and `style`.
    fn push_text(&mut self, role: TextRole, style: MathStyle, text: &str) {
        match self.output.last_mut() {
            Some(last) if last.role == role && last.style == style => last.text.push_str(text),
            _ => self.output.push(MathSpan {
                role,
                style,
                text: text.into(),
            }),
        }
    }

    /// Returns the byte length of the first token of `text`: a word, one other character, an
    /// apostrophe or hyphen with the word after it, or an exponent in bars or parentheses.
    fn next_token_byte_len(&self, text: &str) -> usize {
        let measure_through = |delimiter| text[1..].find(delimiter).map_or(1, |index| index + 2);
        match text.chars().next() {
            Some('|') if self.expects_exponent => measure_through('|'),
            Some('(') if self.expects_exponent => measure_through(')'),
            Some('\'' | '-') => 1 + leading_word_byte_len(&text[1..]),
            first_char => leading_word_byte_len(text).max(first_char.map_or(0, char::len_utf8)),
        }
    }
}

fn leading_word_byte_len(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(text.len())
}

fn is_symbol(letters: &str) -> bool {
    let is_single_letter = letters.chars().count() == 1
        && letters.starts_with(|c: char| c.is_alphabetic() && c < CYRILLIC_BLOCK_START);
    is_single_letter || MULTI_LETTER_SYMBOLS.contains(&letters)
}

fn strip_parentheses(token: &str) -> &str {
    token
        .strip_prefix('(')
        .and_then(|contents| contents.strip_suffix(')'))
        .unwrap_or(token)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::text;

    /// Returns the typeset `text` as `*italic*`, `_{subscript}` and `^{superscript}`.
    fn format_markup(text: impl Into<Text>) -> String {
        let spans = typeset_math(&text.into()).into_iter();
        let markup = spans.map(|MathSpan { style, text, .. }| match style {
            MathStyle::Upright => text,
            MathStyle::Italic => format!("*{text}*"),
            MathStyle::Subscript => format!("_{{{text}}}"),
            MathStyle::Superscript => format!("^{{{text}}}"),
        });
        markup.collect()
    }

    #[test]
    fn trailing_digits_of_a_symbol_are_a_subscript() {
        assert_eq!(format_markup("e0 Ag12 room3"), "*e*_{0} *Ag*_{12} room3");
    }

    #[test]
    fn articles_and_word_suffixes_are_not_symbols() {
        assert_eq!(format_markup("A run's a e-x"), "A run's a *e*-x");
    }

    #[test]
    fn an_exponent_keeps_bars_and_drops_parentheses() {
        assert_eq!(format_markup("2^|E| 2^(n + 1)"), "2^{|E|} 2^{n + 1}");
    }

    #[test]
    fn an_exponent_can_be_in_the_next_span() {
        assert_eq!(format_markup(text!("{}^{}", 2usize, 10usize)), "2^{10}");
    }

    #[test]
    fn verbatim_text_and_rounded_numbers_are_upright() {
        assert_eq!(format_markup(Text::verbatim("e0^2")), "e0^2");
        assert_eq!(format_markup(Text::rounded_number("10^9")), "10^9");
    }
}
