//! Splits a reply into words, numbers and symbols.

use super::words::WordSet;

/// Contractions that are written without an apostrophe, or whose first word is irregular.
const CONTRACTIONS: &[(&str, [&str; 2])] = &[
    ("cannot", ["can", "not"]),
    ("cant", ["can", "not"]),
    ("wont", ["will", "not"]),
    ("theyre", ["they", "are"]),
    ("thats", ["that", "is"]),
    ("theres", ["there", "is"]),
    ("im", ["i", "am"]),
];
const NEGATABLE_VERBS: &[&str] = &[
    "is", "are", "was", "were", "do", "does", "did", "has", "have", "could", "would", "should",
];
const CONTRACTED_SUFFIXES: &[(&str, &str)] = &[
    ("s", "is"),
    ("re", "are"),
    ("d", "would"),
    ("ll", "will"),
    ("ve", "have"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Word,
    Number,
    Symbol,
    /// One of the format's names, with its index.
    Name(usize),
    /// The letter of an option.
    Letter,
    /// One of the prompt's words for yes (`true`) or for no (`false`).
    Polarity(bool),
    /// A term quoted from the question, such as `τ(e0 a0)`.
    Quotation,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub text: String,
    /// `text` in lowercase. It is empty for a name, so that no name is parsed as grammar.
    pub word: String,
    pub follows_space: bool,
}

impl Token {
    fn new(kind: TokenKind, text: &str, follows_space: bool) -> Self {
        Self {
            kind,
            text: text.into(),
            word: text.to_lowercase(),
            follows_space,
        }
    }

    /// Returns a token of `kind` with `text`, to replace the tokens that start with this one.
    pub fn to_marked(&self, kind: TokenKind, text: &str) -> Self {
        Self {
            kind,
            text: text.into(),
            word: String::new(),
            follows_space: self.follows_space,
        }
    }

    pub fn is(&self, word: &str) -> bool {
        self.word == word
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.contains(&self.word.as_str())
    }

    pub fn is_in(&self, words: &WordSet) -> bool {
        words.contains(&self.word)
    }

    pub fn is_plural(&self) -> bool {
        self.kind == TokenKind::Word
            && self.word.ends_with('s')
            && !self.is_any(&["is", "was", "has", "as"])
    }

    pub fn is_gerund(&self) -> bool {
        self.word.ends_with("ing") && !self.word.ends_with("thing")
    }

    pub fn name_index(&self) -> Option<usize> {
        match self.kind {
            TokenKind::Name(index) => Some(index),
            _ => None,
        }
    }
}

/// Splits `text`, whose symbols must be normalized. Contractions are expanded.
pub(super) fn tokenize(text: &str) -> Vec<Token> {
    let text = text.replace("i.e.", "ie").replace("e.g.", "eg");
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = text.trim_start();
    let mut follows_space = true;
    while !rest.is_empty() {
        let can_start_number = follows_space
            || tokens
                .last()
                .is_some_and(|last| last.is_any(&["(", "[", "{", ",", "="]));
        let (kind, length) = measure_token(rest, can_start_number);
        let (token_text, after_token) = rest.split_at(length);
        let token = Token::new(kind, token_text, follows_space);
        match expand_contraction(&token) {
            Some(words) => tokens.extend(words.map(|word| Token::new(kind, word, true))),
            None => tokens.push(token),
        }
        rest = after_token.trim_start();
        follows_space = rest.len() < after_token.len();
    }
    tokens
}

/// Returns the kind and the byte length of the first token of `text`. With `can_start_number`, a
/// minus sign or a decimal point before a digit is part of the number.
fn measure_token(text: &str, can_start_number: bool) -> (TokenKind, usize) {
    let mut characters = text.char_indices().peekable();
    let mut kind = TokenKind::Word;
    let mut previous = ' ';
    while let Some((offset, character)) = characters.next() {
        let next = characters.peek().map_or(' ', |&(_, next)| next);
        let is_first = offset == 0;
        let is_in_token = match character {
            '-' | '.' if is_first => can_start_number && next.is_numeric(),
            '.' => previous.is_numeric() && next.is_numeric(),
            '\'' => previous.is_alphanumeric() && next.is_alphabetic(),
            _ => character.is_alphanumeric() || character == '_',
        };
        match (is_in_token, is_first) {
            (false, true) => return (TokenKind::Symbol, character.len_utf8()),
            (false, false) => return (kind, offset),
            (true, true) if !character.is_alphabetic() => kind = TokenKind::Number,
            (true, _) => {}
        }
        previous = character;
    }
    (kind, text.len())
}

fn expand_contraction(token: &Token) -> Option<[&str; 2]> {
    if token.kind != TokenKind::Word {
        return None;
    }
    let word = token.word.replace('\'', "");
    if let Some((_, words)) = CONTRACTIONS.iter().find(|(short, _)| *short == word) {
        return Some(*words);
    }
    if let Some(verb) = word.strip_suffix("nt")
        && let Some(verb) = NEGATABLE_VERBS.iter().find(|known| **known == verb)
    {
        return Some([verb, "not"]);
    }
    let (subject, suffix) = token.text.split_once('\'')?;
    let (_, verb) = CONTRACTED_SUFFIXES
        .iter()
        .find(|(short, _)| short.eq_ignore_ascii_case(suffix))?;
    Some([subject, verb])
}

/// Returns the text of `tokens`, with their original spacing.
pub(super) fn join_tokens(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}

/// Returns the index of the `)` that matches the `(` at the start of `tokens`.
pub(super) fn find_closing_bracket(tokens: &[Token]) -> Option<usize> {
    if !tokens.first()?.is("(") {
        return None;
    }
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0
    })
}

pub(super) fn contains_word_in(tokens: &[Token], words: &WordSet) -> bool {
    tokens.iter().any(|token| token.is_in(words))
}

/// Returns whether `tokens` has "would", other than in the lead-in "I would".
pub(super) fn is_counterfactual(tokens: &[Token]) -> bool {
    tokens
        .array_windows()
        .any(|[subject, verb]| verb.is("would") && !subject.is_any(&["i", "we", "answer"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_words(text: &str) -> Vec<String> {
        tokenize(text).into_iter().map(|token| token.word).collect()
    }

    #[test]
    fn contractions_are_expanded() {
        assert_eq!(
            list_words("It's can't isnt"),
            ["it", "is", "can", "not", "is", "not"]
        );
    }

    #[test]
    fn a_sign_and_a_decimal_point_belong_to_their_number() {
        assert_eq!(list_words("-0.5, 3-1."), ["-0.5", ",", "3", "-", "1", "."]);
    }

    #[test]
    fn joining_tokens_restores_arithmetic() {
        let text = "0.4(8) + -.6x2^(1/2) = 1,000%";
        assert_eq!(join_tokens(&tokenize(text)), text);
    }
}
