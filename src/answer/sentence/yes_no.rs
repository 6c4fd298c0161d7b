//! Parses a clause that answers a yes-no question.

use super::lexicon::Lexicon;
use super::meaning::Meaning;
use super::token::{Token, TokenKind, contains_word_in, is_counterfactual};
use super::words::{
    AUXILIARIES, LEAD_INS, MODALS, NEGATIONS, NO_PARTICLES, PARTIAL_QUALIFIERS, PRONOUNS,
    YES_PARTICLES,
};
use crate::answer::AnswerValue;

/// A prompt's own words for each answer, such as "sound" and "unsound". Their inflections match
/// too, and a negated word gives the other answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct YesNoWords {
    pub yes: &'static [&'static str],
    pub no: &'static [&'static str],
}

impl YesNoWords {
    pub(super) fn list_phrases(self) -> impl Iterator<Item = (&'static str, bool)> {
        let yes_phrases = self
            .yes
            .iter()
            .chain(&["true"])
            .map(|&phrase| (phrase, true));
        let no_phrases = self
            .no
            .iter()
            .chain(&["false"])
            .map(|&phrase| (phrase, false));
        yes_phrases.chain(no_phrases)
    }
}

pub(super) fn parse_yes_no_clause(tokens: &[Token], lexicon: &Lexicon) -> Meaning {
    let polarity = parse_particle(tokens, lexicon)
        .or_else(|| parse_statement(tokens, lexicon))
        .or_else(|| parse_ellipsis(tokens, lexicon));
    match polarity {
        Some(polarity) => Meaning::Assertion(AnswerValue::YesNo(polarity).into()),
        None if lexicon.strip_frame_words(tokens).is_empty() => Meaning::Filler,
        None => Meaning::Remark,
    }
}

fn get_particle_polarity(token: &Token) -> Option<bool> {
    let is_yes = token.is_in(&YES_PARTICLES);
    (is_yes || token.is_in(&NO_PARTICLES)).then_some(is_yes)
}

/// Parses "yes" or "I would say no".
fn parse_particle(tokens: &[Token], lexicon: &Lexicon) -> Option<bool> {
    let last = tokens
        .iter()
        .rfind(|token| token.kind != TokenKind::Symbol)?;
    match lexicon.strip_frame_words(tokens) {
        [_] => get_particle_polarity(last),
        _ => None,
    }
}

/// Returns `false` if `tokens` has one negation, `true` if it has none, and `None` if it has
/// several or has a word that is not a frame word.
fn parse_negation(tokens: &[Token], lexicon: &Lexicon) -> Option<bool> {
    let mut others = tokens.iter().filter(|token| !lexicon.is_frame_word(token));
    match (others.next(), others.next()) {
        (None, _) => Some(true),
        (Some(word), None) if word.is_in(&NEGATIONS) => Some(false),
        _ => None,
    }
}

/// Returns the polarity of the subject and the first of the prompt's words, and the tokens after.
fn parse_predicate<'t>(tokens: &'t [Token], lexicon: &Lexicon) -> Option<(bool, &'t [Token])> {
    let index = tokens.iter().position(|token| lexicon.is_value(token))?;
    let subject = &tokens[..index];
    // "No sound" could be "no, sound" or "not sound".
    if subject.last().is_some_and(|word| word.is("no")) {
        return None;
    }
    // "It cannot be sound" denies the word, although "it can be sound" does not assert it.
    let is_affirmed = match subject {
        [start @ .., modal, negation, verb]
            if modal.is("can") && negation.is("not") && verb.is("be") =>
        {
            !parse_negation(start, lexicon)?
        }
        _ => parse_negation(subject, lexicon)?,
    };
    let polarity = tokens[index].kind == TokenKind::Polarity(is_affirmed);
    Some((polarity, &tokens[index + 1..]))
}

/// Parses "unsound" or "they are not equivalent".
fn parse_statement(tokens: &[Token], lexicon: &Lexicon) -> Option<bool> {
    let (polarity, rest) = parse_predicate(tokens, lexicon)?;
    // "Exists" is one of the prompt's words, but it adds nothing to "no such agent".
    let is_complete = rest
        .iter()
        .all(|token| lexicon.is_frame_word(token) || token.text == "exists");
    let is_qualified = contains_word_in(tokens, &PARTIAL_QUALIFIERS) || is_counterfactual(tokens);
    (is_complete && !is_qualified).then_some(polarity)
}

/// Parses "it does", "there is not", "no agent can" or "I think so".
fn parse_ellipsis(tokens: &[Token], lexicon: &Lexicon) -> Option<bool> {
    if let [adverb, word] = tokens
        && adverb.is_any(&["definitely", "certainly", "clearly", "probably"])
        && word.is("not")
    {
        return Some(false);
    }
    if let [negation, preposition, phrase @ ..] = tokens
        && negation.is("not")
        && preposition.is("in")
        && phrase.iter().all(|token| lexicon.is_frame_word(token))
    {
        return Some(false);
    }
    if let [start @ .., verb, word] = tokens
        && verb.is_any(&["think", "believe", "say"])
        && word.is_any(&["so", "not"])
    {
        return Some(parse_negation(start, lexicon)? == word.is("so"));
    }
    let verb_index = tokens
        .iter()
        .rposition(|token| !token.is_any(&["not", "be", "one"]))?;
    let subject = tokens[..verb_index].last()?;
    let is_subject = (subject.is_in(&PRONOUNS) && !subject.is_any(&["i", "we"]))
        || (lexicon.is_question_word(subject)
            && !subject.is_in(&LEAD_INS)
            && !subject.is("answer"));
    if !is_subject || !tokens[verb_index].is_in(&AUXILIARIES) {
        return None;
    }
    let end = tokens.len() - usize::from(tokens.last()?.is("one"));
    parse_negation(&tokens[..end], lexicon)
}

/// Returns whether `remark`, after "but", could overturn `assertion`, as in "it is not reactive,
/// but it behaves like one". An explicit yes or no usually stands, and so does "sound but not complete".
pub(super) fn could_overturn(remark: &[Token], assertion: &[Token], lexicon: &Lexicon) -> bool {
    let content_words = remark
        .iter()
        .filter(|token| !lexicon.is_frame_word(token) && !token.is_in(&NEGATIONS));
    // A name limits the assertion, as in "deterministic, but not in e2".
    let has_name = content_words
        .clone()
        .any(|token| token.word.ends_with(char::is_numeric));
    // "Yes with memory, but not from the percept alone" denies the case that the question is about.
    let denies_asked_case = remark.array_windows().any(|[negation, preposition]| {
        negation.is("not")
            && preposition.is_any(&[
                "from", "with", "without", "by", "using", "if", "when", "for", "here",
            ])
    });
    denies_asked_case
        || (parse_particle(assertion, lexicon).is_none() && (has_name || content_words.count() > 1))
}

/// Returns the answer that a remark suggests. It can contradict an answer, but cannot supply one.
pub(super) fn find_implied_polarity(tokens: &[Token], lexicon: &Lexicon) -> Option<bool> {
    if let Some(polarity) = tokens.last().and_then(get_particle_polarity) {
        return Some(polarity);
    }
    if contains_word_in(tokens, &PARTIAL_QUALIFIERS) {
        return None;
    }
    if let Some((polarity, rest)) = parse_predicate(tokens, lexicon) {
        // In "the differing rule", the word describes something else.
        let before_word = tokens[..tokens.len() - rest.len() - 1].last();
        let is_attribute = before_word.is_some_and(|word| word.is("the")) && !rest.is_empty();
        return (!lexicon.has_value(rest) && !is_attribute).then_some(polarity);
    }
    let is_negation = |token: &Token| token.is("not");
    let is_generic =
        |token: &Token| token.is_in(&LEAD_INS) || token.is_in(&MODALS) || is_negation(token);
    if tokens.iter().all(is_generic) {
        let is_negated = tokens.iter().any(is_negation);
        return (is_negated || contains_word_in(tokens, &MODALS)).then_some(!is_negated);
    }
    // A prompt with no words of its own is restated in the words of its question.
    let is_restatement = lexicon.yes_no_words.yes.is_empty()
        && tokens.iter().any(|token| lexicon.is_question_word(token));
    parse_negation(tokens, lexicon).filter(|_| is_restatement)
}
