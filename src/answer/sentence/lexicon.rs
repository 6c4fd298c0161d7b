//! The words of one prompt: its names, and the words that can surround its value.

use std::collections::BTreeMap;
use std::ops::Bound;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::token::{Token, TokenKind, find_closing_bracket, join_tokens, tokenize};
use super::words::{
    ARTICLES, CHOICE_FRAMES, LEAD_INS, LIST_FRAMES, MODALS, NEGATIONS, NUMBER_FRAMES, QUALIFIERS,
    RANKING_WORDS, REASON_CONNECTIVES, VALUE_FRAMES, YES_NO_SUBJECTS, parse_number_word, stem_word,
};
use super::{SentenceParser, YesNoWords};
use crate::answer::AnswerFormat;
use crate::notation::{NameMatcher, normalize_name, normalize_symbols};

/// An option with more words is a sentence, so one of its words does not stand for it.
const MAX_ABBREVIATED_OPTION_WORD_COUNT: usize = 3;
/// The most tokens in a term that is quoted from the question.
const MAX_QUOTATION_LENGTH: usize = 24;

/// A shorter word is one edit from too many other words.
const MIN_MISTYPED_NAME_LENGTH: usize = 4;

const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

pub(super) struct Lexicon<'p> {
    pub format: &'p AnswerFormat,
    /// The stems of the words in the question.
    question_stems: FxHashSet<String>,
    /// The stems of each two adjacent words in the question, separated by a space.
    question_pairs: FxHashSet<String>,
    /// The stems of the words that name the quantity that the question asks for.
    target_stems: FxHashSet<String>,
    /// The arguments of the functions in the question, such as `a0` in `τ(e0 a0)`.
    argument_words: FxHashSet<String>,
    /// The names, or the words for yes and no, by the concatenated keys of their tokens.
    kinds_by_key: BTreeMap<String, TokenKind>,
    /// Whether the question asks for the best option.
    pub is_ranking: bool,
    /// Whether the question asks for what is left out, or for what does not have some property.
    pub asks_for_exclusion: bool,
    pub yes_no_words: YesNoWords,
    /// Whether a clause can assert its only candidate among words that are not frame words.
    pub allows_free_words: bool,
}

impl<'p> Lexicon<'p> {
    pub fn new(parser: &SentenceParser<'p>) -> Self {
        let question_tokens = tokenize(&normalize_symbols(parser.question_text));
        let stems = question_tokens.iter().map(|token| stem_word(&token.word));
        let mut lexicon = Self {
            format: parser.format,
            question_stems: stems.map(String::from).collect(),
            question_pairs: question_tokens
                .array_windows()
                .map(|[left, right]| join_stems(&left.word, &right.word))
                .collect(),
            target_stems: collect_target_stems(&question_tokens),
            allows_free_words: false,
            argument_words: collect_argument_words(&question_tokens),
            kinds_by_key: BTreeMap::new(),
            is_ranking: question_tokens
                .iter()
                .any(|token| token.is_in(&RANKING_WORDS)),
            asks_for_exclusion: question_tokens.array_windows().any(|[previous, token]| {
                token.is_any(&["not", "out", "missing", "except"]) && !previous.is("if")
            }),
            yes_no_words: parser.yes_no_words,
        };
        let names = lexicon.get_matcher().map_or_default(NameMatcher::names);
        for (index, name) in names.iter().enumerate() {
            lexicon.insert_phrase(name, TokenKind::Name(index));
        }
        match parser.format {
            AnswerFormat::Choice(_) => lexicon.insert_option_aliases(names),
            AnswerFormat::YesNo => {
                for (phrase, polarity) in parser.yes_no_words.list_phrases() {
                    lexicon.insert_phrase(phrase, TokenKind::Polarity(polarity));
                }
            }
            _ => {}
        }
        lexicon
    }

    fn get_matcher(&self) -> Option<&'p NameMatcher> {
        match self.format {
            AnswerFormat::Choice(matcher)
            | AnswerFormat::Set(matcher)
            | AnswerFormat::Sequence(matcher) => Some(matcher),
            AnswerFormat::Run(parser) | AnswerFormat::RunSet(parser) => Some(parser.name_matcher()),
            AnswerFormat::Table(table) => Some(table.name_matcher()),
            _ => None,
        }
    }

    fn insert_phrase(&mut self, phrase: &str, kind: TokenKind) {
        let mut key = String::new();
        for token in tokenize(&normalize_symbols(phrase.trim_end_matches('.'))) {
            append_key(&mut key, &self.to_key(&token));
        }
        self.kinds_by_key.entry(key).or_insert(kind);
    }

    /// Adds "agent 1" and "first agent" for "Ag1", and each option without its article and with or without a final "s".
    fn insert_option_aliases(&mut self, options: &[String]) {
        let is_letter = |option: &String| option.chars().count() == 1;
        for (index, option) in options
            .iter()
            .enumerate()
            .filter(|(_, option)| !is_letter(option))
        {
            let kind = TokenKind::Name(index);
            let noun = match option.split_once(' ') {
                Some((article, noun)) if ARTICLES.contains(article) => noun,
                _ => option,
            };
            self.insert_phrase(noun, kind);
            self.insert_phrase(&format!("{noun}s"), kind);
            if let Some(singular) = noun.strip_suffix('s')
                && !LEAD_INS.contains(singular)
            {
                self.insert_phrase(singular, kind);
            }
            if let Some(number) = normalize_name(option).strip_prefix("ag")
                && let Ok(position) = number.parse::<usize>()
            {
                self.insert_phrase(&format!("agent {number}"), kind);
                if position == index + 1
                    && let Some(ordinal) = ORDINALS.get(index)
                {
                    self.insert_phrase(&format!("{ordinal} agent"), kind);
                }
            }
        }
    }

    fn to_key(&self, token: &Token) -> String {
        match token.kind {
            TokenKind::Symbol if token.is("-") && !token.follows_space => String::new(),
            TokenKind::Symbol => token.word.clone(),
            _ if self.is_yes_no() => stem_word(&token.word).into(),
            _ => normalize_name(&token.word),
        }
    }

    /// Replaces each name, word for yes or no, option letter and quoted term with one token.
    pub fn mark_names(&self, tokens: &[Token]) -> Vec<Token> {
        let keys: Vec<_> = tokens.iter().map(|token| self.to_key(token)).collect();
        let mut marked = Vec::new();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let rest = &tokens[index..];
            let phrase = self.match_phrase(&keys[index..]);
            if let Some((kind, length)) = phrase.or_else(|| self.match_quotation(rest)) {
                marked.push(self.build_marked_token(&rest[..length], kind));
                index += length;
                continue;
            }
            if self.is_option_letter(rest) {
                marked.push(token.to_marked(TokenKind::Letter, &token.text));
            } else if !self.is_preposition(rest)
                && let Some(names) = self.expand_abbreviation(token)
            {
                marked.extend(names);
            } else if !(self.is_yes_no() && keys[index].is_empty()) {
                marked.push(token.clone());
            }
            index += 1;
        }
        marked
    }

    fn build_marked_token(&self, tokens: &[Token], kind: TokenKind) -> Token {
        match (kind, self.get_matcher()) {
            (TokenKind::Name(index), Some(matcher)) => {
                tokens[0].to_marked(kind, &matcher.names()[index])
            }
            _ => tokens[0].to_marked(kind, &join_tokens(tokens)),
        }
    }

    /// Returns the kind and the token count of the longest phrase that starts `keys`.
    fn match_phrase(&self, keys: &[String]) -> Option<(TokenKind, usize)> {
        let mut longest = None;
        let mut phrase_key = String::new();
        for (index, key) in keys.iter().enumerate() {
            if key.is_empty() {
                // One hyphen can join two words of a phrase.
                if index == 0 || keys[index - 1].is_empty() {
                    break;
                }
                continue;
            }
            append_key(&mut phrase_key, key);
            let bounds = (Bound::Included(phrase_key.as_str()), Bound::Unbounded);
            match self.kinds_by_key.range::<str, _>(bounds).next() {
                Some((known, &kind)) if *known == phrase_key => longest = Some((kind, index + 1)),
                Some((known, _)) if known.starts_with(&phrase_key) => {}
                _ => break,
            }
        }
        longest
    }

    /// Matches a term whose words are all in the question, such as `EU(Ag1)` or "3 actions".
    fn match_quotation(&self, tokens: &[Token]) -> Option<(TokenKind, usize)> {
        let tokens = &tokens[..tokens.len().min(MAX_QUOTATION_LENGTH)];
        if let [count, noun, ..] = tokens
            && self.is_quoted_count(count, noun)
        {
            return Some((TokenKind::Quotation, 2));
        }
        let (function, arguments) = tokens.split_first()?;
        if function.kind != TokenKind::Word || arguments.first()?.follows_space {
            return None;
        }
        let length = find_closing_bracket(arguments)? + 2;
        let is_quoted = tokens[..length]
            .iter()
            .all(|token| token.kind != TokenKind::Number && self.is_in_question(&token.word));
        is_quoted.then_some((TokenKind::Quotation, length))
    }

    /// Distinguishes "3 actions" from the repeat counts in "3 times" and "3 quiet".
    fn is_quoted_count(&self, count: &Token, noun: &Token) -> bool {
        let is_count = count.kind == TokenKind::Number || parse_number_word(&count.word).is_some();
        is_count
            && self.is_list()
            && !self.has_numeric_values()
            && noun.kind == TokenKind::Word
            && noun.word.ends_with('s')
            && !noun.is_any(&["times", "is", "as"])
            && self.is_in_question(&count.word)
            && self.is_in_question(&noun.word)
            && self.expand_abbreviation(noun).is_none()
    }

    fn is_option_letter(&self, tokens: &[Token]) -> bool {
        let AnswerFormat::Choice(options) = self.format else {
            return false;
        };
        let &[letter @ b'a'..=b'z'] = tokens[0].word.as_bytes() else {
            return false;
        };
        // "a" and "I" are also words, which another word follows.
        let is_word = tokens[0].is_any(&["a", "i"])
            && tokens.get(1).is_some_and(|next| {
                next.kind != TokenKind::Symbol
                    && !next.is_any(&["is", "because", "since", "as", "or", "and", "but"])
            });
        usize::from(letter - b'a') < options.names().len() && !is_word
    }

    /// Returns whether `tokens` starts with the "on" of "it fails on e0 a0 e1", and not of `on_time`.
    fn is_preposition(&self, tokens: &[Token]) -> bool {
        let [word, next, ..] = tokens else {
            return false;
        };
        let is_run = matches!(self.format, AnswerFormat::Run(_));
        word.is_any(&["on", "at", "up"])
            && (next.is("the")
                || (is_run && next.kind == TokenKind::Word && !next.is_in(&REASON_CONNECTIVES)))
    }

    /// Returns the names that `token` abbreviates ("on") or concatenates ("e0a1").
    fn expand_abbreviation(&self, token: &Token) -> Option<Vec<Token>> {
        let matcher = self.get_matcher()?;
        if token.kind != TokenKind::Word {
            return None;
        }
        let matches = matcher.find_names(&token.text)?;
        let mut names = Vec::new();
        for name_match in matches {
            let name = &matcher.names()[name_match.name_index];
            let is_sentence = name.split(' ').count() > MAX_ABBREVIATED_OPTION_WORD_COUNT;
            if self.is_choice() && (is_sentence || self.is_frame_word(token)) {
                return None;
            }
            names.push(token.to_marked(TokenKind::Name(name_match.name_index), name));
        }
        (!names.is_empty()).then_some(names)
    }

    /// Returns whether `token` looks like a mistyped name, as "e9" and "maintenence" do.
    pub fn resembles_name(&self, token: &Token) -> bool {
        if token.kind != TokenKind::Word || self.is_frame_word(token) {
            return false;
        }
        let word = token.word.as_str();
        let prefix = word.trim_end_matches(char::is_numeric);
        self.kinds_by_key.keys().any(|name| {
            if prefix.len() < word.len() {
                prefix == name.trim_end_matches(char::is_numeric)
            } else {
                word.len() >= MIN_MISTYPED_NAME_LENGTH
                    && word.len().abs_diff(name.len()) <= 1
                    && strsim::osa_distance(word, name) <= 1
            }
        })
    }

    pub fn is_in_question(&self, word: &str) -> bool {
        self.question_stems.contains(stem_word(word))
    }

    pub fn has_word_pair(&self, left: &str, right: &str) -> bool {
        self.question_pairs.contains(&join_stems(left, right))
    }

    /// Returns whether `token` names the quantity that the question asks for.
    pub fn is_target(&self, token: &Token) -> bool {
        token.is_any(&["answer", "total"])
            || (token.kind == TokenKind::Word && self.target_stems.contains(stem_word(&token.word)))
    }

    /// Returns whether the question asks what cannot be told from something that it names.
    pub fn asks_for_similarity(&self) -> bool {
        self.is_set() && self.has_word_pair("not", "tell")
    }

    /// Returns whether the question asks which option was left out.
    pub fn asks_for_omission(&self) -> bool {
        self.is_choice() && self.has_word_pair("leave", "out")
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.is_choice() && self.kinds_by_key.contains_key(name)
    }

    pub fn count_names(&self) -> usize {
        self.get_matcher()
            .map_or(0, |matcher| matcher.names().len())
    }

    /// Marks each word that is an inflection of a name, such as "climbs", as that name.
    pub fn mark_inflected_names(&self, tokens: &mut [Token]) {
        let names = self.get_matcher().map_or_default(NameMatcher::names);
        let indices_by_stem = (0..names.len()).into_group_map_by(|&index| stem_word(&names[index]));
        let has_like = tokens.iter().any(|token| token.is("like"));
        for token in tokens {
            // In "it looks, then it rests", a lead-in is the name of an action.
            let could_be_action = self.is_list() && token.is_in(&LEAD_INS) && !has_like;
            if token.kind == TokenKind::Word
                && (could_be_action || !self.is_frame_word(token))
                && let Some(indices) = indices_by_stem.get(stem_word(&token.word))
                && let [index] = indices[..]
            {
                *token = token.to_marked(TokenKind::Name(index), &names[index]);
            }
        }
    }

    /// Returns whether `token` is one of the question's words, and cannot change a value.
    pub fn is_question_word(&self, token: &Token) -> bool {
        let is_number = token.kind == TokenKind::Number || parse_number_word(&token.word).is_some();
        let can_be_frame = match token.kind {
            TokenKind::Quotation => return true,
            _ if is_number => self.is_yes_no() || self.is_set(),
            // In a list, such a word is more likely to be an invalid member.
            _ if self.is_list() && self.argument_words.contains(&token.word) => false,
            // In a sequence, "times" is part of a repeat count.
            _ if token.is("times") => !self.is_list(),
            TokenKind::Word => !token.is_in(&NEGATIONS) && !token.is_in(&QUALIFIERS),
            _ => false,
        };
        can_be_frame && self.is_in_question(&token.word)
    }

    /// Returns whether `token` can come before or after the value in an assertion.
    pub fn is_frame_word(&self, token: &Token) -> bool {
        if token.is_in(&LEAD_INS) || self.is_question_word(token) {
            return true;
        }
        match self.format {
            AnswerFormat::YesNo | AnswerFormat::Table(_)
                if token.is_any(&["reactive", "agent"]) =>
            {
                true
            }
            AnswerFormat::YesNo if token.is_in(&YES_NO_SUBJECTS) => true,
            AnswerFormat::YesNo => {
                token.is_in(&MODALS) && (self.is_in_question("can") || self.is_in_question("could"))
            }
            _ if token.is_in(&VALUE_FRAMES) => true,
            AnswerFormat::Number { .. } => token.is_in(&NUMBER_FRAMES),
            AnswerFormat::Choice(_) => {
                token.is_in(&CHOICE_FRAMES)
                    || (self.is_ranking
                        && (token.is_in(&RANKING_WORDS) || token.is_any(&["eu", "optimal"])))
            }
            AnswerFormat::Table(_)
                if token.is_any(&["if", "when", "always", "every", "best", "optimal"]) =>
            {
                true
            }
            AnswerFormat::Run(_) if token.is("one") => true,
            _ => token.is_in(&LIST_FRAMES),
        }
    }

    /// Returns whether `token` is, or is a member of, a value of the format.
    pub fn is_value(&self, token: &Token) -> bool {
        match token.kind {
            TokenKind::Name(_) | TokenKind::Letter | TokenKind::Polarity(_) => true,
            TokenKind::Number => self.has_numeric_values(),
            TokenKind::Word => self.is_number() && parse_number_word(&token.word).is_some(),
            TokenKind::Symbol | TokenKind::Quotation => false,
        }
    }

    pub fn has_value(&self, tokens: &[Token]) -> bool {
        tokens.iter().any(|token| self.is_value(token))
    }

    /// Returns `tokens` without the frame words at each end.
    pub fn strip_frame_words<'t>(&self, tokens: &'t [Token]) -> &'t [Token] {
        let is_content = |token: &Token| !self.is_frame_word(token);
        let start = tokens.iter().position(is_content).unwrap_or(0);
        let end = tokens
            .iter()
            .rposition(is_content)
            .map_or(0, |last| last + 1);
        &tokens[start..end]
    }

    fn has_numeric_values(&self) -> bool {
        self.is_number() || matches!(self.format, AnswerFormat::IntegerSequence(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self.format, AnswerFormat::Number { .. })
    }

    pub fn is_yes_no(&self) -> bool {
        matches!(self.format, AnswerFormat::YesNo)
    }

    pub fn is_choice(&self) -> bool {
        matches!(self.format, AnswerFormat::Choice(_))
    }

    pub fn is_set(&self) -> bool {
        matches!(self.format, AnswerFormat::Set(_))
    }

    pub fn is_table(&self) -> bool {
        matches!(self.format, AnswerFormat::Table(_))
    }

    /// Returns whether a value has several members: a set, a sequence, runs or a table.
    pub fn is_list(&self) -> bool {
        !self.is_number() && !self.is_yes_no() && !self.is_choice()
    }
}

fn join_stems(left: &str, right: &str) -> String {
    format!("{} {}", stem_word(left), stem_word(right))
}

/// Returns the label, the noun after "how many", and the usual names of a probability or utility.
fn collect_target_stems(tokens: &[Token]) -> FxHashSet<String> {
    const QUANTITY_NAMES: &[&[&str]] = &[
        &["probability", "chance", "belief"],
        &[
            "utility", "eu", "expected", "average", "score", "mean", "value",
        ],
    ];
    let counted_nouns = tokens
        .split(|token| token.is_any(&["many", "fewest"]))
        .skip(1)
        .filter_map(|phrase| phrase.iter().take(3).find(|noun| noun.word.ends_with('s')));
    let mut words = tokens
        .first()
        .into_iter()
        .chain(counted_nouns)
        .map(|token| token.word.as_str())
        .collect_vec();
    for names in QUANTITY_NAMES {
        if tokens.iter().any(|token| token.is_any(names)) {
            words.extend(*names);
        }
    }
    words
        .into_iter()
        .map(|word| stem_word(word).into())
        .collect()
}

fn collect_argument_words(tokens: &[Token]) -> FxHashSet<String> {
    let mut words = FxHashSet::default();
    let mut is_in_arguments = false;
    for token in tokens {
        if token.is_any(&["(", ")"]) {
            is_in_arguments = token.is("(") && !token.follows_space;
        } else if is_in_arguments {
            words.insert(token.word.clone());
        }
    }
    words
}

/// Appends `key` to `phrase_key`. Digits stay separate, so that "e1 2" is not "e12".
fn append_key(phrase_key: &mut String, key: &str) {
    let is_digit = |character: char| character.is_ascii_digit();
    if phrase_key.ends_with(is_digit) && key.starts_with(is_digit) {
        phrase_key.push('_');
    }
    phrase_key.push_str(key);
}
