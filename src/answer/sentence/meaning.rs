//! Determines what one clause says about the answer.

use super::lexicon::Lexicon;
use super::list::{denotes_absence, parse_list};
use super::numeric::parse_number;
use super::qualifier::describes_success_for_failure;
use super::token::{Token, TokenKind, join_tokens};
use super::words::{NEUTRAL_FRAMES, RANKING_WORDS};
use super::yes_no::parse_yes_no_clause;
use crate::answer::{AnswerFormat, AnswerParseError, AnswerValue, ParsedResponse};

pub(super) enum Meaning {
    /// The clause gives an answer.
    Assertion(ParsedResponse),
    /// The clause says that the answer is not this.
    Denial(ParsedResponse),
    /// The clause has only frame words, as "I think" does.
    Filler,
    /// The clause has a value that its format rejects.
    Invalid(AnswerParseError),
    Remark,
}

pub(super) fn parse_clause(tokens: &[Token], lexicon: &Lexicon) -> Meaning {
    if lexicon.is_yes_no() {
        return parse_yes_no_clause(tokens, lexicon);
    }
    let core = lexicon.strip_frame_words(strip_comparison(tokens, lexicon));
    if core.is_empty() {
        return Meaning::Filler;
    }
    if let Some(value) = parse_absence(tokens, lexicon) {
        return Meaning::Assertion(value.into());
    }
    let describes_success = |token: &Token| describes_success_for_failure(token, lexicon);
    if could_invert_question(tokens, lexicon)
        || is_concession(tokens)
        || counts_complement(tokens, lexicon)
        || (lexicon.is_list() && tokens.iter().any(describes_success))
    {
        return Meaning::Remark;
    }
    let denied = match core {
        [negation, rest @ ..] | [rest @ .., negation] if negation.is_any(&["not", "never"]) => {
            Some(lexicon.strip_frame_words(rest))
        }
        _ => None,
    };
    match (parse_value(denied.unwrap_or(core), tokens, lexicon), denied) {
        (Some(Ok(response)), None) => Meaning::Assertion(response),
        (Some(Ok(response)), Some(_)) => Meaning::Denial(response),
        (Some(Err(error)), None) => Meaning::Invalid(error),
        _ => Meaning::Remark,
    }
}

/// Parses `core`, which is `clause` without its frame words. Returns `None` if it is not a value.
fn parse_value(
    core: &[Token],
    clause: &[Token],
    lexicon: &Lexicon,
) -> Option<Result<ParsedResponse, AnswerParseError>> {
    if lexicon.is_number() {
        return parse_number(core, clause, lexicon);
    }
    if lexicon.is_list() {
        return parse_list(core, lexicon);
    }
    let is_option = lexicon.has_value(core)
        && core
            .iter()
            .all(|token| lexicon.is_value(token) || token.is_any(&["(", ")", "[", "]"]));
    let result = is_option.then(|| lexicon.format.parse(&join_tokens(core)))?;
    result.ok().map(Ok)
}

/// Returns whether `tokens` could name what is included although the question asks what is
/// excluded, as "it reports the day episodes" does.
fn could_invert_question(tokens: &[Token], lexicon: &Lexicon) -> bool {
    let is_verb = |token: &Token| {
        token.kind == TokenKind::Word
            && !token.is_in(&NEUTRAL_FRAMES)
            && lexicon.is_frame_word(token)
    };
    let repeats_exclusion = tokens
        .iter()
        .any(|token| token.is_any(&["out", "missing", "omit", "omits", "omitted"]));
    lexicon.asks_for_exclusion
        && (lexicon.is_choice() || lexicon.is_set())
        && !repeats_exclusion
        && tokens.iter().any(is_verb)
}

/// Returns whether `tokens` counts the agents that do what the question says they never do.
pub(super) fn counts_complement(tokens: &[Token], lexicon: &Lexicon) -> bool {
    lexicon.is_number()
        && lexicon.has_word_pair("never", "do")
        && tokens.array_windows().any(|[verb, object]| {
            verb.is_any(&["do", "use"]) && !object.is_any(&["not", "that", "this", "so"])
        })
        && !tokens.iter().any(|token| token.is_any(&["never", "not"]))
}

/// Returns whether `tokens` grants a value only in appearance or in the best case.
pub(super) fn is_concession(tokens: &[Token]) -> bool {
    tokens.array_windows().any(|[left, right]| {
        (left.is("only") && right.is_any(&["looks", "seems"]))
            || (left.is("best") && right.is("case"))
    })
}

/// Returns the value of a clause such as "none of them clash" or "there is no such agent".
fn parse_absence(tokens: &[Token], lexicon: &Lexicon) -> Option<AnswerValue> {
    let value = match lexicon.format {
        AnswerFormat::Set(_) => AnswerValue::from_set_members([]),
        AnswerFormat::RunSet(_) => AnswerValue::RunSet([].into()),
        AnswerFormat::Table(table) if table.allows_no_solution => AnswerValue::NoSolution,
        _ => return None,
    };
    denotes_absence(tokens, lexicon).then_some(value)
}

/// Removes "than Ag2" from "Ag1 is better than Ag2", if the question ranks just those two.
fn strip_comparison<'t>(tokens: &'t [Token], lexicon: &Lexicon) -> &'t [Token] {
    let (AnswerFormat::Choice(options), [subject @ .., link, object]) = (lexicon.format, tokens)
    else {
        return tokens;
    };
    let is_comparison = link.is("beats")
        || (link.is("than") && subject.iter().any(|token| token.is_in(&RANKING_WORDS)));
    let is_other_option = matches!(object.kind, TokenKind::Name(_))
        && subject.iter().all(|token| token.kind != object.kind);
    if lexicon.is_ranking && options.names().len() == 2 && is_comparison && is_other_option {
        subject
    } else {
        tokens
    }
}
