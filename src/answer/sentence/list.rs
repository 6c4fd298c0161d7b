//! Rewrites a set, a sequence or runs from prose to the syntax of its format.

use itertools::Itertools;

use super::lexicon::Lexicon;
use super::table::rewrite_table;
use super::token::{Token, TokenKind};
use super::words::{
    EMPTY_SET_WORDS, LEAD_INS, LIST_SEPARATORS, RUN_SEPARATORS, SEQUENCE_SEPARATORS,
    SET_SEPARATORS, TABLE_SEPARATORS, parse_number_word,
};
use crate::answer::{AnswerFormat, AnswerParseError, AnswerValue, ParsedResponse};
use crate::notation::MAX_INPUT_CHARACTERS;

/// The most separators between two members of a list.
const MAX_SEPARATOR_COUNT: usize = 8;
const MULTIPLICATION_SIGNS: &[&str] = &["x", "×", "*"];

pub(super) fn is_separator(token: &Token, lexicon: &Lexicon) -> bool {
    token.is_in(&LIST_SEPARATORS)
        || match lexicon.format {
            // "e0 or e2" lists what can happen. In reply to any other question, it is a hedge.
            AnswerFormat::Set(_) if token.is("or") => lexicon.is_in_question("can"),
            AnswerFormat::Set(_) => token.is_in(&SET_SEPARATORS),
            AnswerFormat::Run(_) | AnswerFormat::RunSet(_) => token.is_in(&RUN_SEPARATORS),
            AnswerFormat::Table(_) => token.is_in(&TABLE_SEPARATORS),
            _ => token.is_in(&SEQUENCE_SEPARATORS),
        }
}

pub(super) fn is_sequence(lexicon: &Lexicon) -> bool {
    matches!(
        lexicon.format,
        AnswerFormat::Sequence(_) | AnswerFormat::IntegerSequence(_)
    )
}

/// Returns whether `token` is a member of a list, an item number or part of a repeat count.
pub(super) fn is_list_content(token: &Token, lexicon: &Lexicon) -> bool {
    lexicon.is_value(token)
        || parse_count(&token.word).is_some()
        || parse_repeat_suffix(std::slice::from_ref(token)).is_some()
        || token.is_any(MULTIPLICATION_SIGNS)
        || token.is("times")
}

/// Returns whether the `contents` of a bracket belong to the list around it.
pub(super) fn is_list_syntax(contents: &[Token], lexicon: &Lexicon) -> bool {
    contents
        .iter()
        .all(|token| is_list_content(token, lexicon) || token.is_in(&LIST_SEPARATORS))
}

/// Returns whether `token` separates a member in `before` from a member in `after`.
pub(super) fn continues_list(
    before: &[Token],
    token: &Token,
    after: &[Token],
    lexicon: &Lexicon,
) -> bool {
    let is_significant = |token: &&Token| !is_separator(token, lexicon);
    let previous = before
        .iter()
        .rev()
        .take(MAX_SEPARATOR_COUNT)
        .find(is_significant);
    let next = after.iter().take(MAX_SEPARATOR_COUNT).find(is_significant);
    let is_content = |token: &Token| is_list_content(token, lexicon);
    // These introduce a remark, as in "a1, a0: it does a0 at the end".
    let starts_remark = token.is_any(&[":", ".", "-", "as"])
        && after
            .first()
            .is_some_and(|word| word.is_any(&["it", "the"]));
    let describes_end = matches!(after, [subject, verb, ..] if subject.is("it") && verb.is("ends"));
    let is_reason = token.is("as")
        && !after.first().is_some_and(|word| word.is("well"))
        && !before.last().is_some_and(|word| word.is("well"));
    is_separator(token, lexicon)
        && previous.is_some_and(is_content)
        && next.is_some_and(is_content)
        && !starts_remark
        && !describes_end
        && !is_reason
}

/// Returns whether `tokens` says that the list has no members, or that no table exists.
pub(super) fn denotes_absence(tokens: &[Token], lexicon: &Lexicon) -> bool {
    let is_table = lexicon.is_table();
    let is_filler = |token: &Token| {
        lexicon.is_frame_word(token)
            || (is_table && token.is_any(&["guarantee", "ensure", "success"]))
            || token.is_any(&[
                "such", "one", "two", "other", "others", "exist", "exists", "done",
            ])
    };
    let mut words = tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| !is_filler(token));
    let Some((index, word)) = words.next() else {
        return false;
    };
    let rest = &tokens[index + 1..];
    if word.is("{") {
        return rest.first().is_some_and(|next| next.is("}")) && words.nth(1).is_none();
    }
    let is_absence = match word.word.as_str() {
        // A noun must follow, because "no it is" answers another question.
        "no" => rest.first().is_some_and(|noun| !noun.is_in(&LEAD_INS)),
        "not" => {
            is_table
                && rest
                    .last()
                    .is_some_and(|last| last.is_any(&["possible", "done"]))
        }
        "impossible" => is_table,
        _ => word.is_in(&EMPTY_SET_WORDS),
    };
    is_absence && words.next().is_none()
}

/// Parses `core`. Returns `None` unless it has only members, separators, numbering and repeats.
pub(super) fn parse_list(
    core: &[Token],
    lexicon: &Lexicon,
) -> Option<Result<ParsedResponse, AnswerParseError>> {
    let tokens = remove_numbering(core, lexicon);
    let is_valid = |token: &Token| lexicon.is_value(token) || is_separator(token, lexicon);
    let text = match lexicon.format {
        _ if !lexicon.has_value(&tokens) => return None,
        _ if is_sequence(lexicon) => expand_repeats(&tokens, lexicon)?,
        _ if !tokens.iter().all(is_valid) => return None,
        // In "e0 -> e1" or "e0 = e1", the first name is not a member.
        AnswerFormat::Set(_)
            if tokens
                .iter()
                .any(|token| token.is_any(&["=", ">", "<", "→", ":"])) =>
        {
            return None;
        }
        AnswerFormat::Table(table) => rewrite_table(&tokens, table)?,
        _ => remove_separator_words(&tokens),
    };
    let result = lexicon.format.parse(&text);
    // A state that is mentioned after a run would be parsed as another run.
    let has_isolated_state = result.as_ref().is_ok_and(|response| {
        matches!(&response.value, AnswerValue::RunSet(runs)
            if runs.len() > 1 && runs.iter().any(|run| run.transitions.is_empty()))
    });
    (!has_isolated_state).then_some(result)
}

fn remove_separator_words(tokens: &[Token]) -> String {
    let parts = tokens.iter().map(|token| match token.word.as_str() {
        "" | "," | ";" | "(" | ")" => token.text.as_str(),
        "and" | "." | "or" => ",",
        _ => "",
    });
    parts.collect::<Vec<_>>().join(" ")
}

/// Replaces the item numbers in `(1) a1 (2) a0` with commas, if they count up from 1.
fn remove_numbering(tokens: &[Token], lexicon: &Lexicon) -> Vec<Token> {
    let mut unnumbered = Vec::new();
    let mut item_count = 0;
    let mut rest = tokens;
    while let Some((token, after)) = rest.split_first() {
        rest = after;
        if token.kind == TokenKind::Number
            && parse_count(&token.word) == Some(item_count + 1)
            && let [mark, after_mark @ ..] = after
            && mark.is_any(&[")", ".", ":"])
            && !after_mark.is_empty()
        {
            item_count += 1;
            unnumbered.push(Token {
                text: ",".into(),
                word: ",".into(),
                ..mark.clone()
            });
            rest = after_mark;
        } else {
            unnumbered.push(token.clone());
        }
    }
    // A single "1" could be a member.
    let min_item_count = if lexicon.has_value(&tokens[..tokens.len().min(2)]) {
        2
    } else {
        1
    };
    if item_count >= min_item_count {
        unnumbered
    } else {
        tokens.to_vec()
    }
}

fn parse_count(word: &str) -> Option<usize> {
    word.parse().ok().or_else(|| parse_number_word(word))
}

/// Returns the count and the token count of `x4`, `× 4`, `4 times` or `twice` at the start.
fn parse_repeat_suffix(tokens: &[Token]) -> Option<(usize, usize)> {
    match tokens {
        [open, rest @ ..] if open.is("(") && rest.first().is_some_and(|next| !next.is("(")) => {
            let (count, length) = parse_repeat_suffix(rest)?;
            rest.get(length)?.is(")").then_some((count, length + 2))
        }
        [sign, count, ..] if sign.is_any(MULTIPLICATION_SIGNS) => {
            Some((parse_count(&count.word)?, 2))
        }
        [count, noun, ..] if noun.is("times") => Some((parse_count(&count.word)?, 2)),
        [word, ..] if word.is("once") => Some((1, 1)),
        [word, ..] if word.is("twice") => Some((2, 1)),
        [word, ..] => Some((word.word.strip_prefix('x')?.parse().ok()?, 1)),
        [] => None,
    }
}

/// Returns the count and the token count of `4 ×`, `4x` or `four` before a name.
fn parse_repeat_prefix(tokens: &[Token]) -> Option<(usize, usize)> {
    let (count, rest) = tokens.split_first()?;
    let has_sign = rest.first()?.is_any(MULTIPLICATION_SIGNS);
    let length = 1 + usize::from(has_sign);
    tokens.get(length)?.name_index()?;
    Some((parse_count(count.word.trim_end_matches('x'))?, length))
}

/// Returns the members of a sequence, with `quiet x4` expanded.
fn expand_repeats(mut tokens: &[Token], lexicon: &Lexicon) -> Option<String> {
    let mut text = String::new();
    let mut is_delimited = true;
    let mut prefix_counts = Vec::new();
    while let Some(first) = tokens.first() {
        if is_separator(first, lexicon) {
            is_delimited = true;
            tokens = &tokens[1..];
            continue;
        }
        let prefix = parse_repeat_prefix(tokens);
        let (member, rest) = tokens[prefix.map_or(0, |(_, length)| length)..].split_first()?;
        let suffix = parse_repeat_suffix(rest);
        tokens = &rest[suffix.map_or(0, |(_, length)| length)..];
        let precedes_member = tokens.first().is_some_and(|next| lexicon.is_value(next));
        // In "a b x2" and "2 x a b", the count could apply to one member or to both.
        let count = match (prefix, suffix) {
            (None, None) => 1,
            (Some((count, _)), None) if !precedes_member => count,
            (None, Some((count, _))) if is_delimited => count,
            _ => return None,
        };
        if !lexicon.is_value(member) || count == 0 || count > MAX_INPUT_CHARACTERS {
            return None;
        }
        text.push_str(&format!("{},", member.text).repeat(count));
        if text.len() > MAX_INPUT_CHARACTERS {
            return None;
        }
        prefix_counts.push(prefix.map(|(count, _)| count));
        is_delimited = suffix.is_some();
    }
    // In "1 a1, 2 a0", the numbers could be item numbers.
    let item_numbers = prefix_counts.iter().flatten().copied().sorted();
    let could_be_numbering = item_numbers.eq(1..=prefix_counts.len());
    (!could_be_numbering).then_some(text)
}
