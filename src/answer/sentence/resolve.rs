//! Selects the assertion of a reply, and checks the other clauses against it.

use itertools::Itertools;

use super::SentenceError;
use super::candidate::parse_sole_candidate;
use super::clause::{Clause, Role};
use super::conclusion::could_precede_consequence;
use super::lexicon::Lexicon;
use super::meaning::{Meaning, parse_clause};
use super::numeric::has_arithmetic;
use super::qualifier::{could_qualify_next_clause, is_opposite};
use super::remark::check_remark;
use super::token::{Token, TokenKind, contains_word_in};
use super::words::{LEAD_INS, NEGATIONS};
use crate::answer::{AnswerFormat, AnswerValue, ParsedResponse};

struct ParsedClause {
    clause: Clause,
    meaning: Meaning,
}

/// The clause that supplies the answer.
struct Assertion<'c> {
    index: usize,
    clause: &'c Clause,
    response: &'c ParsedResponse,
}

pub(super) fn resolve_clauses(
    clauses: Vec<Clause>,
    lexicon: &Lexicon,
) -> Result<ParsedResponse, SentenceError> {
    let clauses = parse_clauses(clauses, lexicon);
    let assertion =
        select_assertion(&clauses, lexicon).ok_or_else(|| diagnose_failure(&clauses, lexicon))?;
    check_premises(&clauses[..assertion.index], &assertion, lexicon)?;
    let mut response = assertion.response;
    for (index, parsed) in clauses.iter().enumerate().skip(assertion.index + 1) {
        let follows_value = matches!(clauses[index - 1].meaning, Meaning::Assertion(_));
        match &parsed.meaning {
            Meaning::Assertion(other)
                if is_competing(&parsed.clause, other, &assertion, lexicon) =>
            {
                response = merge_responses(response, other, lexicon)?;
            }
            _ if parsed.clause.role == Role::Alternative
                && (follows_value || !lexicon.is_yes_no()) =>
            {
                return Err(SentenceError::MultipleAnswers);
            }
            Meaning::Denial(denied) => check_denial(denied, response)?,
            _ => check_remark(&parsed.clause, assertion.clause, &response.value, lexicon)?,
        }
    }
    Ok(response.clone())
}

/// Parses each clause. A filler after "so" passes its role to the next clause.
fn parse_clauses(clauses: Vec<Clause>, lexicon: &Lexicon) -> Vec<ParsedClause> {
    let mut parsed: Vec<ParsedClause> = Vec::new();
    for mut clause in clauses {
        if let Some(previous) = parsed.last()
            && matches!(previous.meaning, Meaning::Filler)
            && previous.clause.role == Role::Conclusion
            && clause.role == Role::Main
        {
            clause.role = Role::Conclusion;
        }
        // The answer to "why?" is itself a reason.
        if parsed.is_empty() && lexicon.is_choice() && lexicon.is_in_question("why") {
            clause.role = Role::Main;
        }
        let mut meaning = parse_clause(&clause.tokens, lexicon);
        if lexicon.allows_free_words
            && !clause.role.is_explanation()
            && matches!(meaning, Meaning::Remark | Meaning::Invalid(_))
            && let Some(response) = parse_sole_candidate(&clause.tokens, lexicon)
        {
            meaning = Meaning::Assertion(response);
        }
        parsed.push(ParsedClause { clause, meaning });
    }
    parsed
}

/// Returns the first assertion outside an explanation, or the conclusion of numeric working.
fn select_assertion<'c>(clauses: &'c [ParsedClause], lexicon: &Lexicon) -> Option<Assertion<'c>> {
    let mut candidates = clauses.iter().enumerate().filter_map(|(index, parsed)| {
        let Meaning::Assertion(response) = &parsed.meaning else {
            return None;
        };
        let clause = &parsed.clause;
        (!clause.role.is_explanation()).then_some(Assertion {
            index,
            clause,
            response,
        })
    });
    let first = candidates.next()?;
    let conclusion = candidates.next_back().filter(|last| {
        lexicon.is_number()
            && last.clause.role == Role::Conclusion
            && !is_same_answer(first.response, last.response)
    });
    conclusion.or(Some(first))
}

fn diagnose_failure(clauses: &[ParsedClause], lexicon: &Lexicon) -> SentenceError {
    let mut main_clauses = clauses.iter().filter(|parsed| {
        !parsed.clause.role.is_explanation() && !matches!(parsed.meaning, Meaning::Filler)
    });
    let Some(first) = main_clauses.next() else {
        return SentenceError::NoAssertion;
    };
    let tokens = &first.clause.tokens;
    let is_whole_reply =
        clauses.len() == 1 && lexicon.strip_frame_words(tokens).len() == tokens.len();
    match &first.meaning {
        Meaning::Denial(_) => SentenceError::OnlyDenial,
        Meaning::Invalid(error) if !is_whole_reply => error.clone().into(),
        _ => SentenceError::NoAssertion,
    }
}

/// Checks the clauses before `assertion`.
fn check_premises(
    premises: &[ParsedClause],
    assertion: &Assertion,
    lexicon: &Lexicon,
) -> Result<(), SentenceError> {
    let tokens = &assertion.clause.tokens;
    let role = assertion.clause.role;
    if role == Role::Alternative {
        return Err(SentenceError::MultipleAnswers);
    }
    // In "not e1, e2" and "since it scores 3, 4", the last value could belong to the premise.
    let follows_value = premises.last().is_some_and(|previous| {
        previous
            .clause
            .tokens
            .last()
            .is_some_and(|last| lexicon.is_value(last))
    });
    let is_bare = lexicon.strip_frame_words(tokens).len() == tokens.len();
    let is_unmarked = matches!(role, Role::Main | Role::Addition | Role::Detail);
    if follows_value && is_bare && is_unmarked {
        return Err(SentenceError::UnclearAssertion);
    }
    let numeric_premise = premises
        .iter()
        .map(|premise| &premise.clause)
        .filter(|clause| !clause.role.is_explanation() && lexicon.has_value(&clause.tokens))
        .exactly_one();
    if lexicon.is_number()
        && let Ok(premise) = numeric_premise
        && could_precede_consequence(&premise.tokens, tokens, lexicon)
    {
        return Err(SentenceError::UnclearAssertion);
    }
    for premise in premises {
        let clause = &premise.clause;
        match &premise.meaning {
            Meaning::Assertion(other) if is_competing_premise(clause, lexicon) => {
                merge_responses(assertion.response, other, lexicon)?;
            }
            Meaning::Denial(denied) => check_denial(denied, assertion.response)?,
            // An equation that is false must be reported, whatever is concluded from it.
            Meaning::Invalid(_)
                if clause.tokens.iter().any(|token| token.is("="))
                    && !clause.role.is_explanation() =>
            {
                return Err(SentenceError::NoAssertion);
            }
            Meaning::Filler
                if role != Role::Contrast
                    && !clause
                        .tokens
                        .iter()
                        .any(|token| is_opposite(token, lexicon)) => {}
            _ if clause.role.is_explanation() => {}
            _ if can_precede_assertion(clause, assertion.clause, lexicon) => {}
            _ => return Err(SentenceError::UnclearAssertion),
        }
    }
    Ok(())
}

/// Returns whether `premise`, which is not a reason, can come before `assertion`.
fn can_precede_assertion(premise: &Clause, assertion: &Clause, lexicon: &Lexicon) -> bool {
    let is_concluded = assertion.role == Role::Conclusion
        || assertion.tokens.iter().any(|token| token.is("answer"));
    let has_value = lexicon.has_value(&premise.tokens);
    // A clause with no candidate and no qualifier is a preamble: "I checked each run, …".
    let is_preamble = lexicon.allows_free_words
        && !has_value
        && premise.tokens.len() > 1
        && assertion.role != Role::Contrast
        && !could_qualify_next_clause(&premise.tokens, lexicon);
    match lexicon.format {
        _ if is_preamble => true,
        AnswerFormat::YesNo => match assertion.role {
            Role::Contrast | Role::NewSentence => !has_value,
            // In "not sound and complete", the negation could apply to both.
            Role::Addition => !has_value && !contains_word_in(&premise.tokens, &NEGATIONS),
            _ => is_concluded,
        },
        // A conclusion about another quantity, such as the chance of failure, is not the answer.
        AnswerFormat::Number { .. } => {
            is_concluded && (!has_value || has_only_frame_words(&assertion.tokens, lexicon))
        }
        // "No: r2 and r3" repeats the answer to the previous part.
        AnswerFormat::Set(_) => {
            is_concluded || matches!(&premise.tokens[..], [word] if word.is_any(&["yes", "no"]))
        }
        AnswerFormat::Table(_) if let [word] = &premise.tokens[..] => {
            word.is(if lexicon.has_value(&assertion.tokens) {
                "yes"
            } else {
                "no"
            })
        }
        AnswerFormat::Choice(_) | AnswerFormat::Run(_) => is_concluded,
        _ => is_concluded && (!has_value || !lexicon.has_value(&assertion.tokens)),
    }
}

fn has_only_frame_words(tokens: &[Token], lexicon: &Lexicon) -> bool {
    tokens.iter().all(|token| {
        token.kind != TokenKind::Word || lexicon.is_frame_word(token) || lexicon.is_value(token)
    })
}

/// Returns whether an assertion before the selected one must agree with it.
fn is_competing_premise(premise: &Clause, lexicon: &Lexicon) -> bool {
    let tokens = &premise.tokens;
    if premise.role.is_explanation() {
        return lexicon.is_yes_no();
    }
    !has_arithmetic(tokens) && has_only_frame_words(tokens, lexicon)
}

/// Returns whether `other`, which `clause` asserts after `assertion`, is a second answer.
fn is_competing(
    clause: &Clause,
    other: &ParsedResponse,
    assertion: &Assertion,
    lexicon: &Lexicon,
) -> bool {
    match (&other.value, &assertion.response.value) {
        (AnswerValue::YesNo(_) | AnswerValue::Choice(_), _) => true,
        (AnswerValue::Number(_), _) => is_competing_number(clause, assertion.clause, lexicon),
        (AnswerValue::Set(other), AnswerValue::Set(members)) if clause.role == Role::Aside => {
            !other.is_subset(members)
        }
        (AnswerValue::Run(run), _) if run.transitions.is_empty() => false,
        _ => clause.role != Role::Reason,
    }
}

/// An explanation can state other quantities and working: "6, since there are 3 actions".
fn is_competing_number(clause: &Clause, assertion: &Clause, lexicon: &Lexicon) -> bool {
    let tokens = &clause.tokens;
    let is_generic = |token: &Token| {
        token.kind != TokenKind::Word
            || token.is_in(&LEAD_INS)
            || token.is_any(&["about", "approximately", "roughly"])
            || lexicon.is_value(token)
    };
    // In "2 choices (8 behaviours)", only the explanation is in the question's terms.
    let fits_question_better =
        has_only_frame_words(tokens, lexicon) && !has_only_frame_words(&assertion.tokens, lexicon);
    let is_equation = tokens.iter().any(|token| token.is("="));
    let is_working = has_arithmetic(tokens) && (is_equation || clause.role == Role::Reason);
    !clause.role.is_explanation()
        || ((tokens.iter().all(is_generic) || fits_question_better) && !is_working)
}

fn is_same_answer(left: &ParsedResponse, right: &ParsedResponse) -> bool {
    left.matches(&right.value) || right.matches(&left.value)
}

/// Returns the more precise of two statements of one answer.
fn merge_responses<'r>(
    first: &'r ParsedResponse,
    second: &'r ParsedResponse,
    lexicon: &Lexicon,
) -> Result<&'r ParsedResponse, SentenceError> {
    match first.value {
        // A repeated sequence could be a restatement or a continuation.
        AnswerValue::Sequence(_) | AnswerValue::IntegerSequence(_) => {
            Err(SentenceError::UnclearAssertion)
        }
        _ if second.matches(&first.value) => Ok(first),
        _ if first.matches(&second.value) => Ok(second),
        _ if lexicon.is_yes_no() => Err(SentenceError::Contradiction),
        _ => Err(SentenceError::MultipleAnswers),
    }
}

fn check_denial(denied: &ParsedResponse, answer: &ParsedResponse) -> Result<(), SentenceError> {
    let is_contradiction = match (&denied.value, &answer.value) {
        (AnswerValue::Set(denied), AnswerValue::Set(members)) => !denied.is_disjoint(members),
        _ => is_same_answer(denied, answer),
    };
    if is_contradiction {
        return Err(SentenceError::Contradiction);
    }
    Ok(())
}
