//! Detects the words that stop a clause from asserting its candidate. Any other word is free.

use super::lexicon::Lexicon;
use super::token::{Token, TokenKind, contains_word_in};
use super::words::{
    ALTERNATIVE_CONNECTIVES, AUXILIARIES, COMPARISON_WORDS, CONTRAST_CONNECTIVES, DISTANCING_WORDS,
    LIMITING_WORDS, LIST_MODIFIERS, NEGATIONS, NEGATIVE_WORDS, OMISSION_VERBS, OPERATION_WORDS,
    RETRACTIONS, SIMILARITY_WORDS, stem_word,
};
use crate::answer::annotations::is_value_changing_word;

const NEGATIVE_PREFIXES: &[&str] = &[
    "un", "non", "dis", "mis", "sub", "imp", "inc", "inf", "inv", "ine", "ina", "ins", "irr", "ill",
];
/// The starts of words that only appear to have a negative prefix.
const FALSE_PREFIX_MATCHES: &[&str] = &[
    "under", "unit", "uniq", "distin", "distr", "subs", "impl", "incl", "incre", "invok", "inside",
    "insert", "inform",
];

/// Returns whether `token` has a negative polarity that the question does not have.
pub(super) fn is_opposite(token: &Token, lexicon: &Lexicon) -> bool {
    let word = token.word.as_str();
    if describes_success_for_failure(token, lexicon) {
        return true;
    }
    if token.is_any(&[
        "different",
        "differs",
        "distinguish",
        "distinguishes",
        "separates",
    ]) {
        return lexicon.is_set() && !lexicon.is_in_question(word);
    }
    if token.is_any(&["bad", "b", "crashes", "stuck"]) {
        return !lexicon.is_in_question("fails");
    }
    let is_asked = lexicon.is_in_question(word)
        || (stem_word(word).starts_with("los") && lexicon.is_in_question("lost"));
    token.kind == TokenKind::Word && is_negative_word(word) && !is_asked
}

/// Returns whether `token` is a word for success, although the question asks what fails.
pub(super) fn describes_success_for_failure(token: &Token, lexicon: &Lexicon) -> bool {
    token.is_any(&["succeed", "succeeds", "successful", "wins"]) && lexicon.is_in_question("fails")
}

/// Returns whether the words after the last number of `tokens` qualify it, and so are not a unit.
pub(super) fn has_qualified_unit(tokens: &[Token], lexicon: &Lexicon) -> bool {
    let mut unit = tokens
        .iter()
        .rev()
        .take_while(|token| token.kind == TokenKind::Word);
    unit.any(|token| {
        let is_limit = token.is_in(&LIMITING_WORDS) && !token.is("per");
        (is_limit && !lexicon.is_in_question(&token.word))
            || token.is("before")
            || is_opposite(token, lexicon)
    })
}

/// Returns whether the prose before the first number of `tokens` names another quantity, as "for
/// the bad run" and "one minus this" do.
pub(super) fn has_qualified_label(tokens: &[Token], lexicon: &Lexicon) -> bool {
    let is_prose = |token: &&Token| token.kind == TokenKind::Word || token.is_any(&[",", ":"]);
    let label: Vec<_> = tokens.iter().take_while(is_prose).collect();
    label.len() > 3
        && label
            .iter()
            .any(|token| token.is("minus") || is_opposite(token, lexicon))
}

pub(super) fn is_negative_word(word: &str) -> bool {
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
    NEGATIVE_WORDS.contains_inflection(word)
        || word.ends_with("less")
        || (starts_with_any(NEGATIVE_PREFIXES) && !starts_with_any(FALSE_PREFIX_MATCHES))
}

/// Returns whether `tokens` has a negation and its verb from the question, such as "never do".
pub(super) fn has_quoted_negation(tokens: &[Token], lexicon: &Lexicon) -> bool {
    (0..tokens.len()).any(|index| is_quoted_negation(&tokens[index..], lexicon))
}

fn is_quoted_negation(tokens: &[Token], lexicon: &Lexicon) -> bool {
    matches!(tokens, [negation, verb, ..] if negation.is_any(&["not", "never"])
        && verb.kind == TokenKind::Word
        && !verb.is_any(&["the", "a", "an", "be", "have"])
        && lexicon.has_word_pair(&negation.word, &verb.word))
}

/// Returns whether `tokens` is about one part of a tree, as "the left branch" is.
pub(super) fn names_one_branch(tokens: &[Token]) -> bool {
    tokens.array_windows().any(|[side, noun]| {
        side.is_any(&["left", "right", "top", "bottom", "upper", "middle"])
            && noun.is_any(&["branch", "run", "path"])
    })
}

/// Returns whether `tokens` negates, doubts or withdraws what it says.
pub(super) fn has_disclaimer(tokens: &[Token], lexicon: &Lexicon) -> bool {
    tokens.iter().enumerate().any(|(index, token)| {
        let is_possibility = token.is_any(&["may", "might"]) && lexicon.is_set();
        (token.is_in(&NEGATIONS) && !is_quoted_negation(&tokens[index..], lexicon))
            || (DISTANCING_WORDS.contains(&token.word) && !is_possibility)
            || token.is_in(&RETRACTIONS)
    })
}

/// Returns whether `tokens`, which surround a candidate, could make it other than the answer.
pub(super) fn has_qualifier(tokens: &[Token], lexicon: &Lexicon) -> bool {
    has_disclaimer(tokens, lexicon)
        || names_one_branch(tokens)
        || (0..tokens.len()).any(|index| is_qualifier(tokens, index, lexicon))
}

/// Returns whether `tokens`, a clause with no candidate, could make the next clause a supposition,
/// an exception or a part of the answer.
pub(super) fn could_qualify_next_clause(tokens: &[Token], lexicon: &Lexicon) -> bool {
    const SCOPE_WORDS: &[&str] = &[
        "except",
        "besides",
        "apart",
        "aside",
        "without",
        "before",
        "if",
        "other",
        "another",
        "instead",
        "first",
        "second",
        "third",
        "out",
        "sometimes",
        "example",
        "than",
        "per",
    ];
    let is_scope_word = |token: &Token| token.is_any(SCOPE_WORDS) || is_opposite(token, lexicon);
    let is_last_word_qualifier = tokens
        .len()
        .checked_sub(1)
        .is_some_and(|index| is_qualifier(tokens, index, lexicon));
    let is_partial = matches!(tokens, [word, quantifier, ..] if word.is_any(&["for", "in"]) && quantifier.is_any(&["each", "every", "one"]));
    // A phrase with no verb could name another case or rank: "on a lucky day", "the runner up".
    let is_other_case = !lexicon.is_list()
        && matches!(tokens, [word, next, ..] if word.is_any(&["in", "on", "for", "at", "with", "the", "a", "an", "one"])
            && !next.is_any(&["all", "total", "average", "balance", "short", "my"]))
        && !contains_word_in(tokens, &AUXILIARIES);
    is_other_case
        || has_disclaimer(tokens, lexicon)
        || tokens.iter().any(is_scope_word)
        || is_last_word_qualifier
        || is_partial
}

fn is_qualifier(tokens: &[Token], index: usize, lexicon: &Lexicon) -> bool {
    let token = &tokens[index];
    let follows = |words| index > 0 && tokens[index - 1].is_any(words);
    match token.word.as_str() {
        _ if token.kind == TokenKind::Symbol => match token.word.as_str() {
            "-" => token.follows_space,
            _ => !token.is_any(&["\"", "'", "*", "`", "?", "(", ")", "="]),
        },
        _ if token.kind != TokenKind::Word => false,
        _ if token.is_in(&SIMILARITY_WORDS) && lexicon.asks_for_similarity() => false,
        _ if lexicon.asks_for_omission() && OMISSION_VERBS.contains_inflection(&token.word) => {
            false
        }
        "first" | "second" | "third" | "last" if lexicon.is_set() => !follows(&["the"]),
        "apart" if lexicon.asks_for_similarity() => false,
        "after" if index == 0 => false,
        "under" | "among"
            if index == 0
                && tokens
                    .get(1)
                    .is_some_and(|next| next.is_any(&["the", "this", "that", "those"])) =>
        {
            false
        }
        "last" if lexicon.is_choice() && !lexicon.is_ranking && follows(&["the"]) => false,
        "off" if follows(&["-"]) => false,
        "fall" | "falls" if tokens.get(index + 1).is_some_and(|next| next.is("into")) => false,
        "next" if lexicon.is_choice() => !lexicon.is_in_question("next"),
        "least" | "minimum" | "smallest"
            if lexicon.is_number() && lexicon.is_in_question("fewest") =>
        {
            false
        }
        "most" | "maximum" | "top" if lexicon.is_ranking => false,
        "out" => !follows(&[
            "work", "come", "works", "worked", "comes", "came", "turns", "averages",
        ]),
        "over"
            if tokens
                .get(index + 1)
                .is_some_and(|next| next.is_any(&["all", "the"])) =>
        {
            !lexicon.is_number()
        }
        "first" | "second" | "last" | "other" if lexicon.is_in_question(&token.word) => {
            lexicon.is_choice() && token.is("other")
        }
        _ => {
            token.is_in(&LIMITING_WORDS)
                || token.is_in(&COMPARISON_WORDS)
                || token.is_in(&CONTRAST_CONNECTIVES)
                || token.is_in(&ALTERNATIVE_CONNECTIVES)
                || is_opposite(token, lexicon)
                || changes_value(token, lexicon)
        }
    }
}

fn changes_value(token: &Token, lexicon: &Lexicon) -> bool {
    if lexicon.is_number() {
        let is_comparative = token.is_any(&["higher", "greater", "larger", "bigger", "better"]);
        let is_free = lexicon.is_frame_word(token) || token.is_any(&["worth", "path", "paths"]);
        is_comparative
            || OPERATION_WORDS.contains_inflection(&token.word)
            || (is_value_changing_word(&token.word) && !is_free && !lexicon.is_value(token))
    } else {
        lexicon.resembles_name(token)
            || (lexicon.is_list()
                && token.is_in(&LIST_MODIFIERS)
                && !token.is_any(&["then", "followed"]))
    }
}
