//! Separates the result of a numeric reply from the working around it.

use itertools::Itertools;

use super::clause::{Clause, Role};
use super::lexicon::Lexicon;
use super::numeric::has_arithmetic;
use super::qualifier::{has_disclaimer, is_opposite, names_one_branch};
use super::token::{Token, TokenKind, is_counterfactual};
use super::words::{
    ARTICLES, LEAD_INS, OPERATION_WORDS, RESULT_VERBS, parse_number_word, stem_word,
};

/// Gives the role of a reason to each clause of working before or after the result.
pub(super) fn mark_working(clauses: Vec<Clause>, lexicon: &Lexicon) -> Vec<Clause> {
    let mut clauses = join_operands(clauses, lexicon);
    let indices = clauses
        .iter()
        .positions(|clause| !clause.role.is_explanation() && lexicon.has_value(&clause.tokens))
        .collect_vec();
    let Some((&last_index, premise_indices)) = indices.split_last() else {
        return clauses;
    };
    let premises = premise_indices
        .iter()
        .map(|&index| &clauses[index])
        .collect_vec();
    if let Some(tokens) = find_result(&clauses[last_index], &premises, lexicon) {
        let role = Role::Conclusion;
        clauses[last_index] = Clause { role, tokens };
        for clause in &mut clauses[..last_index] {
            clause.role = Role::Reason;
        }
    } else if is_claim(&clauses[indices[0]].tokens, lexicon) {
        mark_later_working(&mut clauses[indices[0] + 1..], lexicon);
    }
    clauses
}

/// Removes the number word of "the two runs", which is not a candidate, if another number remains.
pub(super) fn remove_descriptive_counts(tokens: &mut Vec<Token>, lexicon: &Lexicon) {
    let is_descriptive = |index: usize| {
        // In "two to the three", the number is an exponent.
        !matches!(&tokens[..index], [.., word, _] if word.is("to"))
            && index > 0
            && tokens[index - 1].is_any(&["the", "these", "those", "all"])
            && parse_number_word(&tokens[index].word).is_some_and(|count| count > 1)
            && !tokens
                .get(index + 1)
                .is_some_and(|noun| lexicon.is_target(noun))
    };
    let indices = (0..tokens.len()).filter(|&index| !is_descriptive(index));
    let remaining = indices.map(|index| tokens[index].clone()).collect_vec();
    if lexicon.has_value(&remaining) {
        *tokens = remaining;
    }
}

/// Joins the clauses of "I averaged 3 and 10 to get 6.5".
fn join_operands(clauses: Vec<Clause>, lexicon: &Lexicon) -> Vec<Clause> {
    let mut joined: Vec<Clause> = Vec::new();
    for clause in clauses {
        if let Some(previous) = joined.last_mut()
            && clause.role == Role::Addition
            && previous
                .tokens
                .last()
                .is_some_and(|last| lexicon.is_value(last))
            && find_result_start(&previous.tokens, lexicon).is_none()
            && (!is_claim(&previous.tokens, lexicon)
                || previous.tokens.iter().any(|verb| verb.is("averaged")))
            && lexicon.is_value(&clause.tokens[0])
            && find_result_start(&clause.tokens, lexicon).is_some()
        {
            previous.tokens.extend(clause.tokens);
        } else {
            joined.push(clause);
        }
    }
    joined
}

/// Returns whether `tokens` presents one number as the answer: it is bare, or has the question's
/// quantity and no other unit.
fn is_claim(tokens: &[Token], lexicon: &Lexicon) -> bool {
    let is_generic = |token: &Token| {
        token.kind != TokenKind::Word || lexicon.is_frame_word(token) || lexicon.is_value(token)
    };
    !has_other_unit(tokens, lexicon)
        && !tokens
            .iter()
            .any(|token| is_opposite(token, lexicon) || token.is_any(&["each", "per"]))
        && (tokens.iter().all(is_generic) || tokens.iter().any(|token| lexicon.is_target(token)))
}

/// Returns whether `premise`, the only one with a number, could be the answer and `conclusion` a
/// consequence of it, as in "it needs 4, so it can count to 3".
pub(super) fn could_precede_consequence(
    premise: &[Token],
    conclusion: &[Token],
    lexicon: &Lexicon,
) -> bool {
    let has_target = |tokens: &[Token]| tokens.iter().any(|token| lexicon.is_target(token));
    let is_operand = has_other_unit(premise, lexicon)
        || lists_operands(premise, lexicon)
        || premise
            .iter()
            .any(|token| is_opposite(token, lexicon) || token.is_any(&["each", "per", "not"]));
    let is_derived = has_arithmetic(conclusion) || (has_target(conclusion) && !has_target(premise));
    !is_operand && !is_derived
}

/// Returns whether a number in `tokens` counts something other than the question's quantity.
fn has_other_unit(tokens: &[Token], lexicon: &Lexicon) -> bool {
    tokens
        .array_windows()
        .enumerate()
        .any(|(index, [number, unit])| {
            lexicon.is_value(number)
                && unit.kind == TokenKind::Word
                && !unit.is_in(&LEAD_INS)
                && !unit.is_any(&["out", "overall", "altogether", "for", "on"])
                && (number.is_any(&["1", "one"])
                    || tokens[index + 1..].iter().take(2).any(Token::is_plural))
                && !tokens[index + 1..]
                    .iter()
                    .take(3)
                    .any(|word| lexicon.is_target(word))
        })
}

/// Returns the index after the last "gives", "to get" or "comes to" that precedes a number.
fn find_result_start(tokens: &[Token], lexicon: &Lexicon) -> Option<usize> {
    let last_number_index = tokens.iter().rposition(|token| lexicon.is_value(token))?;
    let first_number_index = tokens.iter().position(|token| lexicon.is_value(token))?;
    let index = (0..last_number_index).rfind(|&index| match &tokens[..=index] {
        [.., verb, particle, word] if word.is("to") && particle.is_any(&["up", "down", "out"]) => {
            verb.is_any(&[
                "goes", "went", "add", "adds", "sum", "sums", "works", "comes",
            ])
        }
        [.., verb, word] if word.is("to") => [
            "com", "sum", "add", "multiply", "drop", "fall", "ris", "simplify", "simplifi",
        ]
        .contains(&stem_word(&verb.word)),
        // In "2 to the power 4 is 16", the subject is a calculation in words.
        [subject @ .., word] if word.is_any(&["is", "=", "are"]) => {
            index > first_number_index
                && subject
                    .iter()
                    .any(|token| OPERATION_WORDS.contains_inflection(&token.word))
        }
        [.., word] => word.is_in(&RESULT_VERBS),
        [] => false,
    })?;
    Some(index + 1)
}

/// Returns the tokens that state the result, if `clause` concludes from the numbers in `premises`.
fn find_result(clause: &Clause, premises: &[&Clause], lexicon: &Lexicon) -> Option<Vec<Token>> {
    let start = find_result_start(&clause.tokens, lexicon).unwrap_or(0);
    let (working, result) = (
        &clause.tokens[..start.saturating_sub(1)],
        &clause.tokens[start..],
    );
    if matches!(clause.role, Role::Contrast | Role::Alternative) || !is_working(working, lexicon) {
        return None;
    }
    let Some(first) = premises.first() else {
        return (start > 0).then(|| result.to_vec());
    };
    let is_combination =
        clause.tokens[0].is_any(&["which", "that", "this", "together", "altogether", "leaving"])
            || (clause.role == Role::Addition && lexicon.has_value(working))
            || (clause.role == Role::Detail && clause.tokens[0].is_any(&["is", "comes", "equals"]))
            || working
                .iter()
                .any(|token| OPERATION_WORDS.contains_inflection(&token.word));
    // In "drilling gives 8 and digging gives 3", neither result follows from the other.
    let is_parallel = premises.len() == 1 && find_result_start(&first.tokens, lexicon).is_some();
    let is_only_claim = clause.role != Role::Detail
        && start == 0
        && (result.iter().any(|token| lexicon.is_target(token)) || has_arithmetic(result))
        && premises.iter().all(|premise| {
            has_other_unit(&premise.tokens, lexicon) && !has_disclaimer(&premise.tokens, lexicon)
        });
    let follows =
        clause.role == Role::Conclusion || (is_combination && !is_parallel) || is_only_claim;
    let has_earlier_answer = premises.iter().any(|premise| {
        premise.role == Role::Alternative || premise.tokens.iter().any(|token| token.is("answer"))
    }) || first.tokens.len() == 1
        || (premises.len() == 1 && could_precede_consequence(&first.tokens, result, lexicon));
    (follows && is_claim(result, lexicon) && !has_earlier_answer).then(|| result.to_vec())
}

fn lists_operands(tokens: &[Token], lexicon: &Lexicon) -> bool {
    let is_prose = |token: &Token| token.kind == TokenKind::Word && !token.is("x");
    let groups = tokens.split(is_prose);
    groups.filter(|group| lexicon.has_value(group)).count() > 1
}

/// Returns whether `tokens`, before "gives", is the learner's method for the whole answer.
fn is_working(tokens: &[Token], lexicon: &Lexicon) -> bool {
    let subject = tokens.iter().find(|token| !token.is_in(&ARTICLES));
    let is_partial = subject.is_some_and(|word| {
        word.is_any(&[
            "each", "every", "one", "first", "second", "third", "last", "other", "another",
        ])
    });
    let is_subtraction = tokens
        .iter()
        .any(|token| token.is_any(&["minus", "-"]) || token.word.starts_with("subtract"));
    let is_negative = tokens.iter().any(|token| {
        (is_opposite(token, lexicon) && !token.is_any(&["falls", "drops"]))
            || token.is_any(&["without", "except", "if", "almost", "nearly"])
    });
    !is_partial
        && !names_one_branch(tokens)
        && (is_subtraction || !is_negative)
        && !has_disclaimer(tokens, lexicon)
        && !is_counterfactual(tokens)
}

/// Marks `clauses`, which follow a claim, as its reason if they itemize or derive it.
fn mark_later_working(clauses: &mut [Clause], lexicon: &Lexicon) {
    let Some(first) = clauses.first() else {
        return;
    };
    let tokens = &first.tokens;
    let opens_working = match &tokens[..] {
        [number, word, ..] if lexicon.is_value(number) && word.is_any(&["for", "each", "per"]) => {
            true
        }
        [word, next, ..] if word.is_gerund() => !lexicon.is_value(next),
        [word, ..] if word.is_any(&["from", "after", "by", "for"]) => true,
        _ => has_other_unit(tokens, lexicon) && !lexicon.is_target(&tokens[0]),
    };
    let could_revise = clauses.iter().any(|clause| {
        let tokens = &clause.tokens;
        matches!(clause.role, Role::Contrast | Role::Conclusion)
            || (clause.role == Role::Addition && !lexicon.has_value(tokens))
            || has_disclaimer(tokens, lexicon)
            || find_result_start(tokens, lexicon).is_some()
            || tokens
                .iter()
                .any(|token| token.is_any(&["=", "total", "answer", "altogether", "plus", "minus"]))
            || tokens
                .array_windows()
                .any(|[number, unit]| number.kind == TokenKind::Number && lexicon.is_target(unit))
    });
    let is_attached = matches!(first.role, Role::Main | Role::Detail);
    if is_attached && opens_working && !could_revise {
        for clause in clauses {
            clause.role = Role::Reason;
            // A bare item, such as the "1" of "0, 1 and 2", must not compete with the claim.
            clause.tokens.retain(|token| !lexicon.is_value(token));
        }
    }
}
