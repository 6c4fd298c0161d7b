//! Parses a sequence, runs or a table that has ordinals and open-class words among its members.

use itertools::Itertools;

use super::candidate::is_selecting_predicate;
use super::lexicon::Lexicon;
use super::list::{is_list_content, is_separator, is_sequence, parse_list};
use super::qualifier::has_qualifier;
use super::token::{Token, TokenKind, contains_word_in, tokenize};
use super::words::{REASON_CONNECTIVES, parse_number_word};
use crate::answer::{AnswerFormat, AnswerValue};
use crate::notation::MAX_INPUT_CHARACTERS;

const ORDINALS: &[&str] = &[
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
];
const FINAL_ORDINALS: &[&str] = &["last", "lastly", "final", "finally", "finish", "finishing"];
const DELIMITERS: &[&str] = &[",", ";", ".", "and", "then", "followed"];

/// Returns `tokens` with its list reduced to members and separators. A reason is unchanged.
pub(super) fn remove_free_words(tokens: &[Token], lexicon: &Lexicon) -> Option<Vec<Token>> {
    let start = tokens.iter().position(|token| lexicon.is_value(token))?;
    let end = tokens[start..]
        .iter()
        .position(|token| token.is_in(&REASON_CONNECTIVES) && !token.is("if"))
        .map_or(tokens.len(), |offset| start + offset);
    let (list, reason) = tokens.split_at(end);
    let has_ellipsis = list
        .array_windows()
        .any(|[left, right]| left.is(".") && right.is("."));
    if has_ellipsis
        || (contains_word_in(&list[..start], &REASON_CONNECTIVES) && !lexicon.is_table())
    {
        return None;
    }
    let mut members = if is_sequence(lexicon) {
        reduce_sequence(list, lexicon)?
    } else {
        reduce_runs_or_table(list, start, lexicon)?
    };
    members.extend_from_slice(reason);
    Some(members)
}

fn is_ordinal(token: &Token) -> bool {
    token.is_any(ORDINALS) || token.is_any(FINAL_ORDINALS)
}

/// Returns whether the free words in `tokens` could qualify a member or be a mistyped one.
fn has_list_qualifier(tokens: &[Token], lexicon: &Lexicon) -> bool {
    let is_free = |token: &&Token| {
        !is_separator(token, lexicon) && !is_ordinal(token) && !is_list_content(token, lexicon)
    };
    // The members are kept, so that a negation stays beside its own verb.
    let words = tokens
        .iter()
        .filter(|token| is_free(token) || lexicon.is_value(token));
    has_qualifier(&words.cloned().collect_vec(), lexicon)
}

/// `start` is the index of the first name in `tokens`.
fn reduce_runs_or_table(tokens: &[Token], start: usize, lexicon: &Lexicon) -> Option<Vec<Token>> {
    let is_run_set = matches!(lexicon.format, AnswerFormat::RunSet(_));
    let tokens = tokens
        .iter()
        .map(|token| match token.word.as_str() {
            "once" | "whenever" | "upon" if lexicon.is_table() => tokenize("when").remove(0),
            "from" if lexicon.is_table() => tokenize("in").remove(0),
            "while" | "whereas" if lexicon.is_table() => tokenize("and").remove(0),
            "or" if is_run_set => tokenize(",").remove(0),
            "other" | "another" if is_run_set => tokenize("the").remove(0),
            _ => token.clone(),
        })
        .collect_vec();
    let list = &tokens[start..];
    // Words after an item's last name could dismiss it, and an item with no name could be mistyped.
    let has_open_predicate = list.split(|token| token.is_any(DELIMITERS)).any(|item| {
        let is_run = matches!(lexicon.format, AnswerFormat::Run(_)) && lexicon.has_value(item);
        let start = item
            .iter()
            .rposition(|token| lexicon.is_value(token))
            .map_or(0, |index| index + 1);
        let words = item[start..]
            .iter()
            .filter(|token| !is_separator(token, lexicon));
        !is_run && !is_selecting_predicate(&words.cloned().collect_vec(), lexicon)
    });
    let has_number = list.iter().any(|token| token.kind == TokenKind::Number);
    let has_condition = !lexicon.is_table() && tokens.iter().any(|token| token.is("if"));
    if has_open_predicate || has_number || has_condition || has_list_qualifier(&tokens, lexicon) {
        return None;
    }
    let is_kept = |token: &&Token| {
        lexicon.is_value(token) || (is_separator(token, lexicon) && !token.is_any(&["it", "the"]))
    };
    let mut members = list.iter().filter(is_kept).cloned().collect_vec();
    while members
        .last()
        .is_some_and(|last| last.kind == TokenKind::Word)
    {
        members.pop();
    }
    Some(members)
}

fn reduce_sequence(tokens: &[Token], lexicon: &Lexicon) -> Option<Vec<Token>> {
    let mut members: Vec<Token> = Vec::new();
    let mut previous_has_ordinal = true;
    let mut follows_then = false;
    let mut has_ended = false;
    for item in tokens.split_inclusive(|token| token.is_any(DELIMITERS)) {
        let words = item.iter().filter(|token| !token.is_any(DELIMITERS));
        let words = remove_neutral_modifiers(&words.cloned().collect_vec());
        let is_preamble = members.is_empty()
            && words.len() > 1
            && words.iter().all(|token| lexicon.is_frame_word(token));
        if !words.is_empty() && !is_preamble {
            let has_ordinal = words.iter().any(is_ordinal);
            let item_members = parse_item(&words, members.len(), lexicon)?;
            let is_prose = words.iter().any(|token| {
                !is_list_content(token, lexicon)
                    && !token.is_any(&["[", "]", "respectively", "in", "turn", "order"])
            });
            // Prose after the list could mention a member again: "a1, a0, and the last is a0".
            let repeats_member = members.last().map(|last| &last.text)
                == item_members.first().map(|first| &first.text);
            // A verb after the last member has the whole list as its subject: "p0, p1 should work".
            let is_subject = matches!(&words[..], [member, verb, ..] if lexicon.is_value(member) && verb.is_any(&["should", "will", "would", "does", "works"]));
            let is_continuation = is_subject
                || follows_then
                || (has_ordinal && (previous_has_ordinal || !repeats_member));
            if has_ended || (!members.is_empty() && is_prose && !is_continuation) {
                return None;
            }
            has_ended = is_subject || words.iter().any(|token| token.is_any(FINAL_ORDINALS));
            members.extend(item_members);
            previous_has_ordinal = has_ordinal;
            follows_then = false;
        }
        follows_then |= item
            .last()
            .is_some_and(|last| last.is_any(&["then", "followed"]));
        if members.len() > MAX_INPUT_CHARACTERS {
            return None;
        }
    }
    let comma = tokenize(",").remove(0);
    Some(Itertools::intersperse(members.into_iter(), comma).collect())
}

/// Removes a final "again", the "one" of "one way", and the "after" of "after the first".
fn remove_neutral_modifiers(tokens: &[Token]) -> Vec<Token> {
    let is_removed = |index: usize| match &tokens[index..] {
        [word, next, ..] if word.is("after") && next.is("that") => true,
        [word] => word.is("again") && tokens.len() == 2,
        [word, noun, ..]
            if index == 0
                && word.is("one")
                && noun.kind == TokenKind::Word
                && !noun.is_any(&["x", "time", "times"]) =>
        {
            true
        }
        [word, article, next, ..] => word.is("after") && article.is("the") && is_ordinal(next),
        _ => false,
    };
    let indices = (0..tokens.len()).filter(|&index| !is_removed(index));
    indices.map(|index| tokens[index].clone()).collect()
}

/// Returns the members of one item, which starts at `member_index` in its sequence.
fn parse_item(item: &[Token], member_index: usize, lexicon: &Lexicon) -> Option<Vec<Token>> {
    let mut ordinals = item.iter().positions(is_ordinal);
    let ordinal_index = ordinals.next();
    if ordinals.next().is_some() || has_list_qualifier(item, lexicon) {
        return None;
    }
    let mut content = item.to_vec();
    let mut repeat_count = 1;
    if let Some(index) = ordinal_index {
        let position = ORDINALS.iter().position(|word| item[index].is(word));
        if position.is_some_and(|position| position != member_index) {
            return None;
        }
        // "The first two" is a repeat count.
        if let Some(count) = item
            .get(index + 1)
            .and_then(|next| parse_number_word(&next.word))
            && item[index].is_any(&["first", "last"])
        {
            repeat_count = count;
            content.remove(index + 1);
            content.retain(|token| !token.is("times"));
        } else if item.get(index + 1).is_some_and(|next| next.is("one")) {
            content.remove(index + 1);
        }
    }
    let start = content
        .iter()
        .position(|token| is_list_content(token, lexicon))?;
    let end = content
        .iter()
        .rposition(|token| is_list_content(token, lexicon))?;
    let core = &content[start..=end];
    let member = core
        .iter()
        .filter(|token| lexicon.is_value(token))
        .exactly_one();
    let Ok(member) = member else {
        let is_plain = ordinal_index.is_none() && core.iter().all(|token| lexicon.is_value(token));
        return is_plain.then(|| core.to_vec());
    };
    if core.len() > 1 {
        let AnswerValue::Sequence(indices) = parse_list(core, lexicon)?.ok()?.value else {
            return None;
        };
        repeat_count = (repeat_count == 1).then_some(indices.len())?;
    }
    Some(vec![member.clone(); repeat_count])
}
