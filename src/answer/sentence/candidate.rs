//! Finds the one number, option or set that a clause asserts among open-class words.

use std::ops::Range;

use itertools::Itertools;

use super::lexicon::Lexicon;
use super::list::{is_separator, parse_list};
use super::meaning::{counts_complement, is_concession};
use super::numeric::parse_number;
use super::qualifier::{has_qualifier, has_quoted_negation};
use super::token::{Token, TokenKind, contains_word_in, is_counterfactual};
use super::words::{
    ARTICLES, COMPARISON_WORDS, LEAD_INS, MEMBERSHIP_WORDS, MERIT_NOUNS, OMISSION_VERBS,
    RANKING_WORDS, SELECTION_WORDS, SIMILARITY_WORDS,
};
use crate::answer::ParsedResponse;

/// Returns `None` unless `tokens` has exactly one candidate and no qualifier.
pub(super) fn parse_sole_candidate(tokens: &[Token], lexicon: &Lexicon) -> Option<ParsedResponse> {
    if is_concession(tokens) || counts_complement(tokens, lexicon) {
        None
    } else if lexicon.is_number() {
        parse_sole_number(tokens, lexicon)
    } else if lexicon.is_choice() {
        parse_sole_option(remove_rejected_options(tokens, lexicon), lexicon)
    } else if lexicon.is_set() {
        parse_sole_set(tokens, lexicon)
    } else {
        None
    }
}

/// Returns the ranges of values. `is_link` tests for a token that can join two values.
fn find_spans(
    tokens: &[Token],
    lexicon: &Lexicon,
    is_link: impl Fn(&Token) -> bool,
) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for index in tokens.iter().positions(|token| lexicon.is_value(token)) {
        match spans.last_mut() {
            Some(span) if tokens[span.end..index].iter().all(&is_link) => span.end = index + 1,
            _ => spans.push(index..index + 1),
        }
    }
    spans
}

fn has_qualifier_around(tokens: &[Token], span: &Range<usize>, lexicon: &Lexicon) -> bool {
    let before = &tokens[..span.start];
    // The candidate is an operand or a starting point, as in "I divided by 4".
    let is_operand = before.last().is_some_and(|word| {
        word.is_any(&["by", "after"]) || (word.is("from") && !lexicon.asks_for_similarity())
    });
    is_operand || has_qualifier(before, lexicon) || has_qualifier(&tokens[span.end..], lexicon)
}

fn parse_sole_number(tokens: &[Token], lexicon: &Lexicon) -> Option<ParsedResponse> {
    let is_link =
        |token: &Token| token.kind == TokenKind::Symbol || token.is_any(&["x", "out", "of", "in"]);
    // "The three runs" and a leading "with 3 states" describe the question.
    let is_description = |span: &Range<usize>| {
        let precedes_noun = tokens.get(span.end).is_some_and(|next| {
            next.kind == TokenKind::Word && !next.is_in(&LEAD_INS) && !lexicon.is_target(next)
        });
        match &tokens[..span.start] {
            [.., word] if span.len() == 1 && tokens[span.start].is("one") => {
                !word.is_any(&["is", "just", "needs"])
            }
            [.., word] if word.is_any(&["the", "these", "those", "all", "its"]) => precedes_noun,
            [word] => word.is_any(&["with", "for", "after"]) && precedes_noun,
            _ => false,
        }
    };
    let mut span = find_spans(tokens, lexicon, is_link)
        .into_iter()
        .filter(|span| !is_description(span))
        .exactly_one()
        .ok()?;
    let is_attached = |token: &Token| token.kind == TokenKind::Symbol && !token.is("=");
    while span.start > 0 && is_attached(&tokens[span.start - 1]) {
        span.start -= 1;
    }
    while tokens
        .get(span.end)
        .is_some_and(|next| is_attached(next) || next.is("percent"))
    {
        span.end += 1;
    }
    // In "sqrt(4)" and "f(3)", the number is an argument.
    let is_argument = span.start > 0 && !tokens[span.start].follows_space;
    if is_argument
        || has_qualifier_around(tokens, &span, lexicon)
        || describes_other_quantity(tokens, &span, lexicon)
    {
        return None;
    }
    parse_number(&tokens[span], tokens, lexicon)?.ok()
}

/// Returns whether the words beside the number in `span` make it something other than the answer,
/// as in "the square of 8", "3 dry days" and "4 is wasteful".
fn describes_other_quantity(tokens: &[Token], span: &Range<usize>, lexicon: &Lexicon) -> bool {
    const GENERIC_UNITS: &[&str] = &[
        "ways",
        "possibilities",
        "combinations",
        "points",
        "units",
        "entries",
    ];
    let is_known = |token: &Token| {
        lexicon.is_frame_word(token) || lexicon.is_target(token) || token.is_in(&MERIT_NOUNS)
    };
    let is_function_of_number = matches!(&tokens[..span.start], [.., noun, word] if word.is("of") && !is_known(noun) && !noun.is_any(&["minimum", "maximum"]));
    let after = &tokens[span.end..];
    let mut unit = after.iter().take_while(|token| !is_known(token));
    let has_unknown_unit = unit.any(|noun| {
        noun.word.ends_with('s')
            && !noun.is_any(GENERIC_UNITS)
            && !SELECTION_WORDS.contains_inflection(&noun.word)
    });
    let verb_index = after.iter().position(|token| token.is_any(&["is", "are"]));
    let is_dismissed = verb_index.is_some_and(|index| {
        let is_identified = matches!(&after[index..], [_, article, word, ..] if article.is("the") && word.is("first") && lexicon.is_question_word(word));
!is_identified && !after[index..].iter().any(|token| lexicon.is_target(token))
            && !is_selecting_predicate(&after[index..], lexicon)
    });
    // In "it lands in the sea with probability 0.3", the event could be a failure.
    let is_event = tokens.iter().any(|token| token.is_any(&["with", "time"]));
    let is_unknown_event = is_event
        && lexicon.is_in_question("succeeds")
        && !tokens.iter().any(|token| {
            token.word.starts_with("suc") || token.is_any(&["goal", "safe", "safely", "wins"])
        });
    is_unknown_event || is_function_of_number || has_unknown_unit || is_dismissed
}

/// Returns "X" for "X rather than Y", and "X is better" for a comparison with every other option.
fn remove_rejected_options<'t>(tokens: &'t [Token], lexicon: &Lexicon) -> &'t [Token] {
    let Some(index) = tokens
        .iter()
        .position(|token| token.is_in(&COMPARISON_WORDS) || token.is_any(&["instead", "over"]))
    else {
        return tokens;
    };
    let (subject, [link, object @ ..]) = tokens.split_at(index) else {
        return tokens;
    };
    let is_plain = |token: &Token| {
        lexicon.is_frame_word(token)
            || token.is_in(&MERIT_NOUNS)
            || token.is_any(&["other", "others", "rest", "all", "two"])
            || (token.name_index().is_some() && subject.iter().all(|own| own.kind != token.kind))
    };
    let option_count = object.iter().filter_map(Token::name_index).unique().count();
    let covers_others = option_count + 1 == lexicon.count_names()
        || object.iter().any(|word| word.is_any(&["others", "rest"]));
    let is_superior = link.is_any(&["beats", "outperforms", "outscores"])
        || (link.is("than") && contains_word_in(subject, &RANKING_WORDS));
    match subject {
        _ if !object.iter().all(is_plain) => tokens,
        [start @ .., word] if word.is("rather") && link.is("than") => start,
        _ if link.is("instead") && object.first().is_some_and(|word| word.is("of")) => subject,
        [_, .., option] if link.is("over") && lexicon.is_value(option) => subject,
        _ if lexicon.is_ranking && is_superior && covers_others => subject,
        _ => tokens,
    }
}

fn parse_sole_option(tokens: &[Token], lexicon: &Lexicon) -> Option<ParsedResponse> {
    let spans = find_spans(tokens, lexicon, |_| false);
    let span = spans.into_iter().exactly_one().ok()?;
    let [option] = &tokens[span.clone()] else {
        return None;
    };
    let predicate = &tokens[span.end..];
    // "The highest cost" and "best in one run" rank by something other than the question's measure.
    let ranks_otherwise = tokens.array_windows().any(|[word, next]| {
        let is_known =
            lexicon.is_frame_word(next) || next.is_in(&MERIT_NOUNS) || next.word.ends_with("ly");
        let is_ranking = word.is_in(&RANKING_WORDS) || word.is_any(&["most", "maximum"]);
        (word.is("in") && next.is("one"))
            || (is_ranking && next.is("case"))
            || (is_ranking && !is_known && !lexicon.is_value(next) && !is_context(tokens, word))
    });
    let is_belittled = tokens.first().is_some_and(|word| word.is("only"))
        || tokens
            .array_windows()
            .any(|[word, next]| next.is("only") && !word.is("the"));
    let is_hypothetical =
        is_counterfactual(&tokens[span.start..]) && !lexicon.is_in_question("would");
    // A capital letter among open-class words could be a symbol, such as B for the bad states.
    let is_symbol =
        option.kind == TokenKind::Letter && !option.text.starts_with(char::is_lowercase);
    // In "a maintenance job", the word after the option is its noun.
    let modifies_noun = predicate.len() == 1
        && !is_ranked(lexicon)
        && tokens[..span.start]
            .last()
            .is_some_and(|word| word.is_any(&["a", "an", "the", "be", "are", "has"]));
    let is_asserted = !ranks_otherwise
        && !is_belittled
        && !is_hypothetical
        && is_selecting_subject(tokens, &span, lexicon)
        && !is_symbol
        && !inverts_question(tokens, lexicon)
        && !has_qualifier_around(tokens, &span, lexicon)
        && (modifies_noun || is_selecting_predicate(predicate, lexicon));
    is_asserted.then(|| lexicon.format.parse(&option.text).ok())?
}

/// Returns whether `word` is the adjective of a leading phrase such as "with the higher penalty".
fn is_context(tokens: &[Token], word: &Token) -> bool {
    matches!(tokens, [preposition, article, adjective, ..] if preposition.is("with")
        && article.is_in(&ARTICLES)
        && std::ptr::eq(adjective, word))
}

fn is_ranked(lexicon: &Lexicon) -> bool {
    lexicon.is_ranking || lexicon.is_in_question("optimal")
}

fn is_selecting(token: &Token, lexicon: &Lexicon) -> bool {
    token.is_in(&RANKING_WORDS)
        || SELECTION_WORDS.contains_inflection(&token.word)
        || (lexicon.is_set() && MEMBERSHIP_WORDS.contains_inflection(&token.word))
        || (lexicon.asks_for_similarity() && token.is_in(&SIMILARITY_WORDS))
        || (lexicon.asks_for_omission() && OMISSION_VERBS.contains_inflection(&token.word))
}

/// Returns whether `predicate`, which follows a candidate, selects it. Any verb can dismiss its
/// subject ("Ag2 overheats"), so free words are allowed only after one that selects.
pub(super) fn is_selecting_predicate(predicate: &[Token], lexicon: &Lexicon) -> bool {
    let is_neutral = |token: &Token| {
        lexicon.is_frame_word(token)
            || token.is_any(&[
                "all", "one", "out", "gets", "look", "scores", "performs", "turns", "proves",
            ])
            || token.word.ends_with("ly")
    };
    let is_decisive = |token: &&Token| {
        // "Needs" selects a number, but an option that needs something is only described.
        (is_selecting(token, lexicon) && !token.is_any(&["need", "needs", "requires"]))
            || !is_neutral(token)
    };
    let is_unique = predicate
        .array_windows()
        .any(|[article, word]| article.is("the") && word.is("only"))
        && predicate.iter().all(|token| {
            is_neutral(token)
                || is_selecting(token, lexicon)
                || token.is_any(&["fits", "run", "which"])
        });
    is_unique
        || predicate
            .iter()
            .find(is_decisive)
            .is_none_or(|word| is_selecting(word, lexicon) && !word.is("requires"))
}

/// Returns whether the words before the candidate in `span` present it as the answer.
fn is_selecting_subject(tokens: &[Token], span: &Range<usize>, lexicon: &Lexicon) -> bool {
    let before = &tokens[..span.start];
    let Some(previous) = before
        .iter()
        .rfind(|token| !token.is_in(&ARTICLES) && token.kind != TokenKind::Symbol)
    else {
        return true;
    };
    if tokens.iter().any(|token| is_selecting(token, lexicon))
        || before.iter().all(|token| lexicon.is_frame_word(token))
    {
        return true;
    }
    if lexicon.is_set() {
        // An unknown verb could remove its object: "it sheds the coin".
        return lexicon.is_frame_word(previous);
    }
    // Any verb or noun can rank an option last: "I would ditch Ag2", "the underdog is Ag2".
    // Where "both" is an option, "the photograph is achievement" could describe one part.
    let could_be_part = lexicon.has_option("both")
        && tokens[span.start].text != "both"
        && previous.is_any(&["is", "are", "was", "of"]);
    // Any adjective can reject an action: "it is foolish to glide".
    let is_judgement = previous.is("to")
        && !before
            .iter()
            .any(|verb| verb.is_any(&["supposed", "meant", "going"]))
        && before.iter().any(|verb| verb.is_any(&["is", "be", "was"]));
    !is_ranked(lexicon) && !could_be_part && !is_judgement
}

/// Returns whether the question asks what is excluded, and `tokens` could say what is included.
fn inverts_question(tokens: &[Token], lexicon: &Lexicon) -> bool {
    let repeats_exclusion = has_quoted_negation(tokens, lexicon)
        || (lexicon.asks_for_similarity() && contains_word_in(tokens, &SIMILARITY_WORDS))
        || (lexicon.asks_for_omission()
            && tokens
                .iter()
                .any(|verb| OMISSION_VERBS.contains_inflection(&verb.word)));
    lexicon.asks_for_exclusion && !repeats_exclusion
}

fn parse_sole_set(tokens: &[Token], lexicon: &Lexicon) -> Option<ParsedResponse> {
    // The question's own name is not a member in "from e2 it goes to e0" or "e5 looks like e1".
    let is_reference = |span: &Range<usize>| {
        let previous = tokens[..span.start].iter().rfind(|token| !token.is("the"));
        let follows_origin = previous.is_some_and(|word| word.is_any(&["from", "after"]));
        span.len() == 1
            && lexicon.is_in_question(&tokens[span.start].text.to_lowercase())
            && (follows_origin || lexicon.asks_for_similarity())
    };
    let is_link = |token: &Token| {
        is_separator(token, lexicon) && !(token.is("with") && lexicon.asks_for_similarity())
    };
    let span = find_spans(tokens, lexicon, is_link)
        .into_iter()
        .filter(|span| !is_reference(span))
        .exactly_one()
        .ok()?;
    let free_words = |words: &[Token]| {
        let is_bracket = |token: &&Token| token.is_any(&["{", "}", "[", "]"]);
        words
            .iter()
            .filter(|token| !is_bracket(token))
            .cloned()
            .collect_vec()
    };
    let predicate = free_words(&tokens[span.end..]);
    let before = free_words(&tokens[..span.start]);
    // An unknown word beside a separator could be a further member: "kye, box and cup".
    let has_unknown_member = before.iter().chain(&predicate).any(|token| {
        token.is_any(&["and", "&"])
            || (token.kind == TokenKind::Number && !lexicon.is_question_word(token))
    });
    let has_only_unknown_word = matches!(&before[..], [word] if !lexicon.is_frame_word(word));
    let is_asserted = !has_unknown_member
        && !has_only_unknown_word
        && is_selecting_subject(tokens, &span, lexicon)
        && !inverts_question(tokens, lexicon)
        && !has_qualifier_around(&before, &(before.len()..before.len()), lexicon)
        && !has_qualifier(&predicate, lexicon)
        && is_selecting_predicate(&predicate, lexicon);
    is_asserted.then(|| parse_list(&tokens[span], lexicon)?.ok())?
}
