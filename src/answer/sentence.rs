//! Parses an answer inside a sentence.
//!
//! ```text
//! reply     = {premise} assertion {remark}
//! assertion = {frame word} value {frame word}
//! premise   = reason "," | clause "so" | denial "but"
//! remark    = reason | "(" clause ")" | separator clause
//! reason    = ("because" | "since" | "as") clause
//! ```
//!
//! A frame word is a lead-in ("I think", "it is") or one of the question's own words. The value
//! is parsed by [`AnswerFormat::parse`]. A remark never supplies the answer, but it can cause the
//! reply to be rejected.
//!
//! If that fails, the reply is parsed again with free words: a clause asserts its only candidate,
//! whatever its open-class words are, unless it has a qualifier (see `qualifier`). Each clause is
//! parsed at most twice, so the time is near linear in the input.

mod candidate;
mod clause;
mod conclusion;
mod hedge;
mod lexicon;
mod list;
mod meaning;
mod numeric;
mod ordered;
mod paraphrase;
mod qualifier;
mod remark;
mod resolve;
mod table;
#[cfg(test)]
mod tests;
mod token;
mod words;
mod yes_no;

use self::clause::split_into_clauses;
use self::conclusion::{mark_working, remove_descriptive_counts};
use self::hedge::has_hedge;
use self::lexicon::Lexicon;
use self::numeric::check_numeric_ambiguity;
use self::ordered::remove_free_words;
use self::paraphrase::match_paraphrase;
use self::qualifier::{has_qualified_label, has_qualified_unit};
use self::resolve::resolve_clauses;
use self::token::{Token, TokenKind, tokenize};
pub use self::yes_no::YesNoWords;
use super::input::normalize_input;
use super::{AnswerFormat, AnswerParseError, ParsedResponse};

/// A reply with more clauses is not parsed as a sentence. This bounds the arithmetic evaluated.
const MAX_CLAUSE_COUNT: usize = 16;
const MIN_SENTENCE_WORD_COUNT: usize = 4;

/// Parses the replies to one prompt. It has only what the learner can see.
pub struct SentenceParser<'p> {
    pub format: &'p AnswerFormat,
    /// The label and the text of the prompt.
    pub question_text: &'p str,
    pub yes_no_words: YesNoWords,
}

/// Why a reply has no single answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum SentenceError {
    #[error("that sounds unsure, so it has not been marked. Give the one answer that you mean")]
    Unsure,
    #[error("that seems to give more than one answer. Give just the one that you mean")]
    MultipleAnswers,
    #[error("that seems to say two opposite things. Give just the answer that you mean")]
    Contradiction,
    #[error("that says what the answer is not. Say what it is")]
    OnlyDenial,
    #[error("it is not clear which part of that is your answer. Give the answer on its own")]
    UnclearAssertion,
    #[error(transparent)]
    InvalidValue(#[from] AnswerParseError),
    #[error("there is no answer in that")]
    NoAssertion,
}

impl SentenceParser<'_> {
    /// Returns `plain_result`, the result of parsing all of `input` as a value, if it is valid and
    /// unambiguous. Otherwise parses `input` as a sentence.
    pub fn parse_reply(
        &self,
        input: &str,
        plain_result: Result<ParsedResponse, AnswerParseError>,
    ) -> Result<ParsedResponse, AnswerParseError> {
        // `normalize_input` would make an em dash look like a hyphen.
        let mut text = input.trim().replace('—', " - ");
        let is_number = matches!(self.format, AnswerFormat::Number { .. });
        if is_number {
            text = text.replace('\n', "; ");
        }
        let Ok(text) = normalize_input(&text) else {
            return plain_result;
        };
        let tokens = tokenize(&text);
        if matches!(self.format, AnswerFormat::FreeText) {
            return plain_result;
        }
        if has_hedge(&tokens) && has_hedge(&Lexicon::new(self).mark_names(&tokens)) {
            return Err(AnswerParseError::new(SentenceError::Unsure));
        }
        let has_lines = input.trim().contains(['\n', ';']);
        let plain_error = match plain_result {
            Ok(_) if is_number && !has_lines && self.has_qualified_annotation(&tokens) => {
                AnswerParseError::new(SentenceError::UnclearAssertion)
            }
            Ok(response) if is_number => {
                return check_numeric_ambiguity(&tokens, self.format).map(|()| response);
            }
            Ok(response) => return Ok(response),
            Err(error) => error,
        };
        self.parse_sentence(&tokens).map_err(|error| match error {
            // For several lines of working, `plain_error` names the line and the word.
            _ if is_number && has_lines => plain_error,
            // For a sentence, `plain_error` would only object to its first word.
            SentenceError::NoAssertion if self.is_sentence(&tokens) => {
                AnswerParseError::new(SentenceError::UnclearAssertion)
            }
            SentenceError::NoAssertion => plain_error,
            SentenceError::InvalidValue(error) => error,
            error => AnswerParseError::new(error),
        })
    }

    /// Returns whether `tokens` starts with a lead-in, and has several more words.
    fn is_sentence(&self, tokens: &[Token]) -> bool {
        let words = tokens.iter().filter(|token| token.kind == TokenKind::Word);
        words.count() >= MIN_SENTENCE_WORD_COUNT && Lexicon::new(self).is_frame_word(&tokens[0])
    }

    fn has_qualified_annotation(&self, tokens: &[Token]) -> bool {
        if tokens.iter().all(|token| token.kind != TokenKind::Word) {
            return false;
        }
        let lexicon = Lexicon::new(self);
        has_qualified_unit(tokens, &lexicon) || has_qualified_label(tokens, &lexicon)
    }

    fn parse_sentence(&self, tokens: &[Token]) -> Result<ParsedResponse, SentenceError> {
        let mut lexicon = Lexicon::new(self);
        let tokens = &remove_redundant_words(tokens, &lexicon);
        let marked_tokens = lexicon.mark_names(tokens);
        parse_tokens(&marked_tokens, &lexicon).or_else(|error| {
            if error == SentenceError::Contradiction {
                return Err(error);
            }
            lexicon.allows_free_words = true;
            parse_with_free_words(tokens, marked_tokens, &lexicon).ok_or(error)
        })
    }
}

/// Removes "as well" after the last row of a table, and the preposition in "at the clinic or in the
/// sea".
fn remove_redundant_words(tokens: &[Token], lexicon: &Lexicon) -> Vec<Token> {
    let mut kept: Vec<Token> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_repeated_preposition = lexicon.is_set()
            && token.is_any(&["in", "at"])
            && kept.last().is_some_and(|previous| previous.is("or"))
            && tokens.get(index + 1).is_some_and(|next| next.is("the"));
        if !is_repeated_preposition {
            kept.push(token.clone());
        }
    }
    if lexicon.is_table()
        && matches!(&kept[..], [.., first, second] if first.is("as") && second.is("well"))
    {
        kept.truncate(kept.len() - 2);
    }
    kept
}

/// `marked_tokens` is `tokens` after [`Lexicon::mark_names`].
fn parse_with_free_words(
    tokens: &[Token],
    mut marked_tokens: Vec<Token>,
    lexicon: &Lexicon,
) -> Option<ParsedResponse> {
    lexicon.mark_inflected_names(&mut marked_tokens);
    if lexicon.is_choice() && !lexicon.has_value(&marked_tokens) {
        return match_paraphrase(tokens, lexicon);
    }
    if lexicon.is_number() {
        remove_descriptive_counts(&mut marked_tokens, lexicon);
    } else if lexicon.is_list() && !lexicon.is_set() {
        marked_tokens = remove_free_words(&marked_tokens, lexicon)?;
    }
    parse_tokens(&marked_tokens, lexicon).ok()
}

fn parse_tokens(tokens: &[Token], lexicon: &Lexicon) -> Result<ParsedResponse, SentenceError> {
    let mut clauses = split_into_clauses(tokens, lexicon);
    if clauses.len() > MAX_CLAUSE_COUNT {
        return Err(SentenceError::NoAssertion);
    }
    if lexicon.allows_free_words && lexicon.is_number() {
        clauses = mark_working(clauses, lexicon);
    }
    resolve_clauses(clauses, lexicon)
}
