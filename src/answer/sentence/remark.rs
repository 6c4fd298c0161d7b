//! Checks that a remark neither withdraws the answer nor could hold another one.

use super::SentenceError;
use super::clause::{Clause, Role};
use super::lexicon::Lexicon;
use super::numeric::is_modifier;

use super::qualifier::has_qualifier;
use super::token::{Token, TokenKind, contains_word_in};
use super::words::{
    ARTICLES, COMPARISON_WORDS, INFERIORITY_WORDS, LEAD_INS, LEADING_RETRACTIONS, LIST_MODIFIERS,
    MODALS, NEGATIONS, RETRACTIONS,
};
use super::yes_no::{could_overturn, find_implied_polarity};
use crate::answer::{AnswerFormat, AnswerValue};

/// Checks `remark`, which follows `assertion`. The value of `assertion` is `answer`.
pub(super) fn check_remark(
    remark: &Clause,
    assertion: &Clause,
    answer: &AnswerValue,
    lexicon: &Lexicon,
) -> Result<(), SentenceError> {
    if is_retraction(remark, lexicon) {
        return Err(SentenceError::Contradiction);
    }
    let could_hold_answer = match answer {
        AnswerValue::YesNo(polarity) => {
            if find_implied_polarity(&remark.tokens, lexicon) == Some(!polarity) {
                return Err(SentenceError::Contradiction);
            }
            remark.role == Role::Contrast
                && could_overturn(&remark.tokens, &assertion.tokens, lexicon)
        }
        AnswerValue::Number(_) => could_hold_number(remark, lexicon),
        _ if could_be_invalid_name(remark, lexicon) => return Err(SentenceError::NoAssertion),
        AnswerValue::Choice(index) => could_hold_other_option(remark, *index, lexicon),
        _ => could_extend_list(remark, assertion, lexicon),
    };
    if could_hold_answer {
        return Err(SentenceError::UnclearAssertion);
    }
    Ok(())
}

fn is_retraction(remark: &Clause, lexicon: &Lexicon) -> bool {
    let tokens = &remark.tokens;
    let is_generic = |token: &Token| token.is_in(&LEAD_INS) || token.is_in(&MODALS);
    let is_rejection = |token: &Token| token.is_any(&["not", "no", "nope", "wrong", "incorrect"]);
    // In a list question, "but Ag1 does not" is about an agent and not about the answer.
    let is_about_answer = |token: &Token| {
        is_generic(token)
            || (!lexicon.is_list() && !remark.role.is_explanation() && lexicon.is_frame_word(token))
    };
    let rejects_answer = !lexicon.is_yes_no()
        && tokens.iter().any(is_rejection)
        && tokens
            .iter()
            .all(|token| is_rejection(token) || is_about_answer(token));
    let starts_correction = match &tokens[..] {
        [first, second, ..] if first.is_any(&["rather", "instead"]) => {
            !second.is_any(&["than", "of"])
        }
        [first, second, ..] if first.is("i") => second.is_any(&["mean", "meant"]),
        [first, second, ..] if first.is("no") => {
            (lexicon.is_value(second) && !lexicon.is_yes_no()) || second.is_in(&LEADING_RETRACTIONS)
        }
        [first, ..] => first.is_in(&LEADING_RETRACTIONS),
        [] => false,
    };
    rejects_answer || starts_correction || contains_word_in(tokens, &RETRACTIONS)
}

/// Returns whether `remark` could be a mistyped or unknown name, as in "e1, e9" and "box, kye".
fn could_be_invalid_name(remark: &Clause, lexicon: &Lexicon) -> bool {
    let tokens = &remark.tokens;
    if remark.role == Role::Reason {
        return false;
    }
    if tokens.iter().any(|token| lexicon.resembles_name(token)) {
        return true;
    }
    let words: Vec<_> = tokens
        .iter()
        .filter(|token| token.kind != TokenKind::Symbol && !token.is_in(&ARTICLES))
        .collect();
    let is_grammar = |token: &Token| {
        token.is_in(&LEAD_INS) || token.is_in(&NEGATIONS) || token.is_in(&COMPARISON_WORDS)
    };
    let is_prose = match words[..] {
        // In "Ag1, 2", the digit could be another option.
        [word] if word.kind == TokenKind::Number && word.text.len() == 1 => false,
        // Any other number after an option is its score.
        _ if lexicon.is_choice() && words.iter().any(|word| word.kind == TokenKind::Number) => true,
        [word] => is_grammar(word) || word.is("again"),
        _ => words
            .iter()
            .any(|word| is_grammar(word) || lexicon.is_frame_word(word)),
    };
    matches!(remark.role, Role::Main | Role::NewSentence | Role::Addition) && !is_prose
}

fn could_hold_number(remark: &Clause, lexicon: &Lexicon) -> bool {
    let tokens = &remark.tokens;
    let has_number = tokens
        .iter()
        .any(|token| lexicon.is_value(token) && !token.is("one"));
    match remark.role {
        _ if has_number && tokens.iter().any(|token| token.is("answer")) => true,
        // "16 agents, but some are the same" and "0.4, so the rest" lead to another number.
        Role::Contrast => true,
        // "3 states and a start state" has one more.
        Role::Addition if tokens[0].is_any(&["a", "an", "another"]) => true,
        Role::Conclusion
            if tokens
                .iter()
                .any(|token| token.is_any(&["rest", "remainder", "complement", "opposite"])) =>
        {
            true
        }
        Role::Addition if lexicon.allows_free_words && has_qualifier(tokens, lexicon) => true,
        Role::Reason => false,
        Role::Aside => is_modifier(tokens, lexicon),
        _ => has_number || is_modifier(tokens, lexicon),
    }
}

fn could_hold_other_option(remark: &Clause, answer_index: usize, lexicon: &Lexicon) -> bool {
    let tokens = &remark.tokens;
    // "Both: the sale is achievement" names the parts of its answer.
    let is_both = matches!(lexicon.format, AnswerFormat::Choice(options) if options.names()[answer_index] == "both");
    let names_part = is_both
        && remark.role != Role::Contrast
        && !contains_word_in(tokens, &NEGATIONS)
        && !tokens
            .iter()
            .any(|token| token.is_any(&["only", "just", "really", "mostly", "mainly"]));
    if remark.role.is_explanation() || names_part {
        return false;
    }
    // A capital letter in a remark is more likely to be a symbol, such as B for the bad states.
    let is_other_option = |token: &Token| match token.kind {
        TokenKind::Name(index) => index != answer_index,
        kind => kind == TokenKind::Letter && token.text.starts_with(char::is_lowercase),
    };
    let is_inferior = |tokens| {
        contains_word_in(tokens, &INFERIORITY_WORDS) || contains_word_in(tokens, &NEGATIONS)
    };
    let Some(index) = tokens.iter().position(is_other_option) else {
        // "Ag1 is best, but it does not fit" and "Ag1, it is worst" could rule Ag1 out.
        let is_ranked_last = tokens
            .iter()
            .any(|token| token.is_any(&["worse", "worst", "lowest"]));
        let is_about_margin = tokens
            .iter()
            .all(|token| token.is_any(&["only", "just", "narrowly", "barely", "slightly"]));
        return (remark.role == Role::Contrast && !is_about_margin)
            || (lexicon.is_ranking && is_ranked_last);
    };
    let (before, after) = tokens.split_at(index);
    let is_dismissed = if contains_word_in(before, &COMPARISON_WORDS) {
        !is_inferior(before)
    } else {
        // The other option is the subject, as in "Ag2 only gets 3".
        let is_excessive = after
            .array_windows()
            .any(|[adverb, adjective]| adverb.is("too") && adjective.kind == TokenKind::Word);
        (is_inferior(after) || is_excessive) && !contains_word_in(after, &COMPARISON_WORDS)
    };
    !is_dismissed
}

/// Returns whether `remark` only says what fails, as "the guard of h2 fails" does after "h1 runs".
fn dismisses_non_members(remark: &Clause, assertion: &Clause, lexicon: &Lexicon) -> bool {
    let tokens = &remark.tokens;
    let mut names = tokens.iter().filter(|token| lexicon.is_value(token));
    let is_member = |name: &Token| {
        assertion
            .tokens
            .iter()
            .any(|member| member.kind == name.kind)
    };
    tokens.last().is_some_and(|last| last.is_any(&["fail", "fails", "false", "blocked", "skipped", "excluded"]))
        && !contains_word_in(tokens, &NEGATIONS)
        && !tokens.iter().any(|token| token.is_any(&["if", "when", "also", "too"]))
        && !names.any(is_member)
        // Any outcome can be a failure, so "e5 is the bad case" could add a member.
        && !lexicon.is_in_question("can")
}

fn could_extend_list(remark: &Clause, assertion: &Clause, lexicon: &Lexicon) -> bool {
    let tokens = &remark.tokens;
    if remark.role == Role::Reason {
        return lexicon.has_value(tokens) && tokens.iter().any(|token| token.is("answer"));
    }
    let is_negated = tokens.iter().any(|token| token.is_any(&["not", "never"]));
    if remark.role == Role::Aside && is_negated {
        return false;
    }
    if lexicon.is_set() && dismisses_non_members(remark, assertion, lexicon) {
        return false;
    }
    let is_exclusion = contains_word_in(tokens, &NEGATIONS);
    let has_no_words = tokens.iter().all(|token| token.kind == TokenKind::Symbol);
    let is_modifier = contains_word_in(tokens, &LIST_MODIFIERS)
        || (remark.role == Role::Addition && !matches!(lexicon.format, AnswerFormat::Run(_)));
    if has_no_words || (is_modifier && !is_exclusion) {
        return true;
    }
    // Repeating a member adds nothing to a set, and a description of a run names its states.
    let can_repeat_members = match lexicon.format {
        AnswerFormat::Set(_) => !is_negated,
        AnswerFormat::Run(_) => {
            matches!(remark.role, Role::Aside | Role::Detail)
                || tokens
                    .iter()
                    .filter(|token| lexicon.is_value(token))
                    .count()
                    == 1
        }
        _ => false,
    };
    let is_empty_answer = !lexicon.has_value(&assertion.tokens);
    if is_empty_answer && remark.role == Role::Aside {
        return false;
    }
    let is_member = |token: &Token| {
        assertion
            .tokens
            .iter()
            .any(|member| member.kind == token.kind)
    };
    tokens
        .iter()
        .filter(|token| lexicon.is_value(token))
        .any(|token| !can_repeat_members || !is_member(token))
}
