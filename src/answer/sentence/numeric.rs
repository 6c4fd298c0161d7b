//! The rules of the grammar that apply only to numbers.

use super::lexicon::Lexicon;
use super::qualifier::has_qualified_unit;
use super::token::{Token, TokenKind, find_closing_bracket, join_tokens};
use super::words::{LEAD_INS, parse_number_word};
use crate::answer::annotations::is_value_changing_word;
use crate::answer::{AnswerFormat, AnswerParseError, NumberKind, ParsedResponse};

const OPERATORS: &[&str] = &["+", "-", "*", "×", "·", "/", "^", "=", "≈", "x"];

/// Parses `core`, which is `clause` without its frame words. Returns `None` if it has no number.
pub(super) fn parse_number(
    core: &[Token],
    clause: &[Token],
    lexicon: &Lexicon,
) -> Option<Result<ParsedResponse, AnswerParseError>> {
    let first = core.first()?;
    // These are frame words, but they make a bound or a ratio of the number after them.
    let has_bound = clause
        .array_windows()
        .any(|[left, right]| left.is("up") && right.is("to") || left.is("out") && right.is("of"));
    // In "EU - 3", the dash could be punctuation or a minus sign.
    let has_detached_sign = first.is("-") && core.get(1).is_some_and(|next| next.follows_space);
    // A final `*` or `=` is an unfinished expression.
    let is_unfinished = clause.last().is_some_and(|last| last.is_any(OPERATORS));
    if (has_bound && core.len() == 1)
        || has_detached_sign
        || has_qualified_unit(core, lexicon)
        || is_unfinished
        || is_count_in_probability(clause, core, lexicon)
    {
        return None;
    }
    if let [word] = core
        && let Some(number) = parse_count_word(word, clause, lexicon)
    {
        return Some(lexicon.format.parse(&number.to_string()));
    }
    if let [sign, number] = core
        && sign.is_any(&["minus", "negative"])
        && number
            .text
            .starts_with(|first: char| first.is_ascii_digit())
    {
        return Some(lexicon.format.parse(&format!("-{}", number.text)));
    }
    if !core.iter().any(|token| token.kind == TokenKind::Number) {
        return None;
    }
    let result = check_numeric_ambiguity(core, lexicon.format)
        .and_then(|()| check_exclamation_mark(clause))
        .and_then(|()| lexicon.format.parse(&join_tokens(core)));
    Some(result)
}

/// Returns whether `clause` counts something, as "2 runs succeed" does, where a probability is
/// expected.
fn is_count_in_probability(clause: &[Token], core: &[Token], lexicon: &Lexicon) -> bool {
    let AnswerFormat::Number {
        kind: NumberKind::Probability,
        ..
    } = lexicon.format
    else {
        return false;
    };
    let is_plural =
        |noun: &Token| noun.kind == TokenKind::Word && noun.word.ends_with('s') && !noun.is("is");
    let has_one_number = core.iter().filter(|token| lexicon.is_value(token)).count() == 1;
    has_one_number
        && clause.array_windows().any(|[count, noun]| {
            let count = count
                .word
                .parse()
                .ok()
                .or_else(|| parse_number_word(&count.word));
            count.is_some_and(|count| count > 1) && is_plural(noun)
        })
}

fn parse_count_word(token: &Token, clause: &[Token], lexicon: &Lexicon) -> Option<usize> {
    let is_pronoun = clause
        .array_windows()
        .any(|[before, word]| word.is("one") && !before.is_any(&["is", "just", "only"]));
    match lexicon.format {
        AnswerFormat::Number {
            kind: NumberKind::Count,
            ..
        } if token.is("none") => Some(0),
        _ if is_pronoun => None,
        _ => parse_number_word(&token.word),
    }
}

/// Rejects valid arithmetic that could also be prose: "0.4 (2/5)" and "it is 6!".
pub(super) fn check_numeric_ambiguity(
    tokens: &[Token],
    format: &AnswerFormat,
) -> Result<(), AnswerParseError> {
    check_exclamation_mark(tokens)?;
    let Some(start) = tokens.iter().position(|token| token.is("(")) else {
        return Ok(());
    };
    let (before, bracket) = tokens.split_at(start);
    let is_final = find_closing_bracket(bracket).is_some_and(|end| end + 1 == bracket.len());
    if !is_final || !bracket[0].follows_space {
        return Ok(());
    }
    let [left_text, right_text] = [before, &bracket[1..bracket.len() - 1]].map(join_tokens);
    if !left_text.ends_with(&right_text)
        && let (Ok(left), Ok(right)) = (format.parse(&left_text), format.parse(&right_text))
        && (left.matches(&right.value) || right.matches(&left.value))
    {
        return Err(AnswerParseError::new(
            "the brackets could multiply the number or repeat it: put × or = before them",
        ));
    }
    Ok(())
}

fn check_exclamation_mark(tokens: &[Token]) -> Result<(), AnswerParseError> {
    if let [.., verb, _, mark] = tokens
        && mark.is("!")
        && verb.kind == TokenKind::Word
        && verb.is_in(&LEAD_INS)
    {
        return Err(AnswerParseError::new(
            "the ! could be a factorial or an exclamation mark: give the number without it",
        ));
    }
    Ok(())
}

/// Returns whether the bracket around `contents`, between `before` and `after`, is arithmetic.
pub(super) fn is_arithmetic_bracket(before: &[Token], contents: &[Token], after: &[Token]) -> bool {
    let is_prose = contents.iter().any(|token| {
        token.is_any(&["=", "≈", ","]) || (token.kind == TokenKind::Word && !token.is("x"))
    });
    let Some(previous) = before.last() else {
        return !is_prose;
    };
    let precedes_operator = after.first().is_some_and(|next| next.is_any(OPERATORS));
    // A product such as `1/2 (8)` is ambiguous, so `2/5 (0.4)` can only be a restatement.
    let follows_fraction = matches!(before, [.., slash, _] if slash.is("/"));
    let follows_operand = previous.kind == TokenKind::Number || previous.is_any(&[")", "%"]);
    let has_number_before = before.iter().any(|token| token.kind == TokenKind::Number);
    previous.is_any(OPERATORS)
        || (!is_prose
            && (precedes_operator || !has_number_before || (follows_operand && !follows_fraction)))
}

/// Returns whether `tokens` starts with a precision, such as "2 d.p." or "3 significant figures".
pub(super) fn is_precision(tokens: &[Token]) -> bool {
    const UNITS: &[&str] = &[
        "d",
        "dp",
        "decimal",
        "decimals",
        "places",
        "s",
        "sf",
        "sig",
        "significant",
    ];
    tokens.get(1).is_some_and(|unit| unit.is_any(UNITS))
}

/// Returns whether `tokens` has an operator other than the bar of one fraction.
pub(super) fn has_arithmetic(tokens: &[Token]) -> bool {
    let number_count = tokens
        .iter()
        .filter(|token| token.kind == TokenKind::Number)
        .count();
    let is_fraction = number_count == 2 && tokens.iter().any(|token| token.is("/"));
    number_count > 1 && !is_fraction
}

/// Returns whether a remark could change the number before it, as "squared" or "at least" does.
pub(super) fn is_modifier(tokens: &[Token], lexicon: &Lexicon) -> bool {
    if matches!(tokens, [first, second, ..] if first.is("out") && second.is("of")) {
        return true;
    }
    let Some(first) = lexicon.strip_frame_words(tokens).first() else {
        return false;
    };
    // A number word starts an explanation, as in "one for each state".
    let is_modifying_word = is_value_changing_word(&first.word) && !lexicon.is_value(first);
    is_modifying_word || first.is_any(OPERATORS) || first.is("%")
}
