//! Matches a reply to the one worded option that it paraphrases.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::lexicon::Lexicon;
use super::qualifier::is_negative_word;
use super::token::{Token, TokenKind, contains_word_in, tokenize};
use super::words::{
    ALTERNATIVE_CONNECTIVES, CONCLUSION_CONNECTIVES, CONTRAST_CONNECTIVES, DISTANCING_WORDS,
    LEAD_INS, LEADING_RETRACTIONS, LIMITING_WORDS, NEGATIONS, POLAR_WORDS, RETRACTIONS, stem_word,
};
use crate::answer::{AnswerFormat, AnswerValue, ParsedResponse};
use crate::notation::normalize_symbols;

/// Each word stands for the first of its group.
const SYNONYMS: &[&[&str]] = &[
    &["first", "initial", "start", "starts", "starting"],
    &["can", "may", "might"],
    &["τ", "tau"],
    &["pick", "picks", "choose", "chooses", "select", "selects"],
    &[
        "over",
        "end",
        "ends",
        "ended",
        "ending",
        "finished",
        "finishes",
        "stops",
        "terminates",
    ],
    &["hard", "difficult", "awkward"],
    &["result", "results", "outcome", "outcomes"],
    &["uncertain", "unpredictable", "nondeterministic"],
];
/// Closed-class words, other than lead-ins, that do not distinguish options.
const FUNCTION_WORDS: &[&str] = &[
    "and", "as", "can", "could", "on", "at", "for", "by", "from", "which", "whose", "ones", "only",
];

type Stems = FxHashSet<String>;

/// Returns the option that `tokens`, which must not name any, paraphrases.
pub(super) fn match_paraphrase(tokens: &[Token], lexicon: &Lexicon) -> Option<ParsedResponse> {
    let AnswerFormat::Choice(options) = lexicon.format else {
        return None;
    };
    let has_second_thought = [
        &ALTERNATIVE_CONNECTIVES,
        &CONTRAST_CONNECTIVES,
        &CONCLUSION_CONNECTIVES,
        &RETRACTIONS,
        &LEADING_RETRACTIONS,
    ]
    .into_iter()
    .any(|words| contains_word_in(tokens.get(1..).unwrap_or_default(), words));
    if has_second_thought {
        return None;
    }
    let names = options.names().iter();
    let options = names
        .map(|name| tokenize(&normalize_symbols(name)))
        .collect_vec();
    let option_stems = options.iter().map(collect_stems).collect_vec();
    let all_stems = collect_stems(tokens);
    let index = (0..options.len())
        .filter(|&index| {
            let own_stems = &option_stems[index];
            let mut other_stems = option_stems.iter().flatten();
            let mentions_other = other_stems.any(|stem| {
                all_stems.contains(stem)
                    && !own_stems.contains(stem)
                    && !lexicon.is_in_question(stem)
            });
            let is_distinctive = |stem: &String| {
                option_stems
                    .iter()
                    .filter(|stems| stems.contains(stem))
                    .count()
                    == 1
            };
            !mentions_other
                && (own_stems.is_subset(&all_stems)
                    || own_stems.intersection(&all_stems).any(is_distinctive))
                && is_paraphrase(remove_reason(tokens), &options[index], lexicon)
        })
        .exactly_one()
        .ok()?;
    Some(AnswerValue::Choice(index).into())
}

fn remove_reason(tokens: &[Token]) -> &[Token] {
    let is_connective = |token: &Token| token.is_any(&["because", "since", "as"]);
    let mut parts = tokens.split(is_connective);
    parts.find(|part| !part.is_empty()).unwrap_or_default()
}

fn to_canonical_word(token: &Token) -> &str {
    let group = SYNONYMS.iter().find(|group| token.is_any(group));
    group.map_or(&token.word, |group| group[0])
}

fn collect_stems<'t>(tokens: impl IntoIterator<Item = &'t Token>) -> Stems {
    let is_content = |token: &&Token| {
        token.kind != TokenKind::Symbol
            && !FUNCTION_WORDS.contains(&to_canonical_word(token))
            && (!token.is_in(&LEAD_INS) || token.is("result"))
    };
    let words = tokens.into_iter().filter(is_content).map(to_canonical_word);
    words.map(|word| stem_word(word).into()).collect()
}

/// Returns the words of `tokens` that a paraphrase can neither add nor omit.
fn collect_polar_stems(tokens: &[Token]) -> Stems {
    collect_stems(tokens.iter().filter(|token| {
        let word = to_canonical_word(token);
        token.kind == TokenKind::Number
            || is_negative_word(word)
            || [&POLAR_WORDS, &NEGATIONS, &LIMITING_WORDS, &DISTANCING_WORDS]
                .iter()
                .any(|words| words.contains(word))
    }))
}

fn is_paraphrase(reply: &[Token], option: &[Token], lexicon: &Lexicon) -> bool {
    let claim = remove_reason(option);
    let [reply_stems, claim_stems] = [reply, claim].map(collect_stems);
    let reply_polar_stems = collect_polar_stems(reply);
    let count_negations = |tokens: &[Token]| {
        tokens
            .iter()
            .filter(|token| token.is_in(&NEGATIONS))
            .count()
    };
    let has_same_polarity = count_negations(reply) == count_negations(claim)
        && collect_polar_stems(claim).is_subset(&reply_polar_stems)
        && reply_polar_stems.is_subset(&collect_polar_stems(option));
    // Every item of an enumeration is needed, and no other item is allowed.
    let has_same_content = if claim.iter().any(|token| token.is("and")) {
        let mut extra_stems = reply_stems.difference(&claim_stems);
        claim_stems.is_subset(&reply_stems)
            && extra_stems.all(|stem| {
                lexicon.is_in_question(stem) || ["set", "function"].contains(&stem.as_str())
            })
    } else {
        2 * claim_stems.intersection(&reply_stems).count() > claim_stems.len()
    };
    has_same_polarity && has_same_content
}
