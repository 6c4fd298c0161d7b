//! Detects a reply that expresses uncertainty.

use super::token::Token;

const HEDGE_WORDS: &[&str] = &["maybe", "perhaps", "unsure", "dunno", "idk"];
const HEDGE_PHRASES: &[&[&str]] = &[
    &["no", "idea"],
    &["no", "clue"],
    &["a", "clue"],
    &["who", "knows"],
    &["hard", "to", "say"],
    &["or", "possibly"],
    &["or", "something"],
    &["or", "not"],
    &["be", "wrong"],
    &["am", "uncertain"],
    &["am", "confused"],
    &["i", "forget"],
    &["i", "forgot"],
    &["i", "doubt"],
    &["give", "up"],
];
/// Words that express uncertainty after "not", if the learner is their subject.
const KNOWLEDGE_WORDS: &[&str] = &[
    "know",
    "sure",
    "certain",
    "confident",
    "understand",
    "remember",
    "decide",
];
/// Words that can come between the subject, "not" and one of `KNOWLEDGE_WORDS`.
const SKIPPED_WORDS: &[&str] = &[
    "do", "am", "can", "really", "quite", "too", "very", "so", "entirely", "totally", "100", "%",
];

const INTERROGATIVES: &[&str] = &[
    "is", "are", "was", "does", "do", "did", "can", "could", "would", "why", "what", "which", "how",
];

pub(super) fn has_hedge(tokens: &[Token]) -> bool {
    let is_question =
        matches!(tokens, [first, .., last] if first.is_any(INTERROGATIVES) && last.is("?"));
    is_question
        || tokens.iter().enumerate().any(|(index, token)| {
            let rest = &tokens[index..];
            token.is_any(HEDGE_WORDS)
                || HEDGE_PHRASES.iter().any(|words| starts_with(rest, words))
                || (token.is("not") && denies_knowledge(&tokens[..index], &rest[1..]))
                || (token.is("depends") && rest.len() == 1)
        })
}

fn starts_with(tokens: &[Token], words: &[&str]) -> bool {
    tokens.len() >= words.len() && std::iter::zip(tokens, words).all(|(token, word)| token.is(word))
}

/// Distinguishes "I do not know" and "not sure" from "the agent does not know".
fn denies_knowledge(before_not: &[Token], after_not: &[Token]) -> bool {
    let is_significant = |token: &&Token| !token.is_any(SKIPPED_WORDS);
    let subject = before_not.iter().rfind(is_significant);
    let is_about_learner =
        subject.is_none_or(|subject| subject.is_any(&["i", "but", "though", ",", "(", "-", "."]));
    after_not.iter().find(is_significant).is_some_and(|verb| {
        (is_about_learner && verb.is_any(KNOWLEDGE_WORDS))
            || verb.is("sure")
            || (verb.is("tell") && subject.is_some_and(|subject| subject.is("i")))
    })
}
