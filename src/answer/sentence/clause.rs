//! Splits a reply into clauses, at punctuation and connectives.

use super::lexicon::Lexicon;
use super::list::{continues_list, is_list_syntax};
use super::numeric::{is_arithmetic_bracket, is_precision};
use super::token::{Token, TokenKind, contains_word_in, find_closing_bracket, is_counterfactual};
use super::words::{
    ALTERNATIVE_CONNECTIVES, ARTICLES, AUXILIARIES, CLAUSE_OPENERS, CONCLUSION_CONNECTIVES,
    CONTEXT_PREPOSITIONS, CONTRAST_CONNECTIVES, DETAIL_CONNECTIVES, NO_PARTICLES, PRONOUNS,
    RANKING_WORDS, REASON_CONNECTIVES, YES_PARTICLES,
};

/// How a clause relates to the text before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The first clause, or one after a comma, a colon or a dash.
    Main,
    /// After a full stop or a semicolon.
    NewSentence,
    /// After "and".
    Addition,
    /// After "or".
    Alternative,
    /// After "but".
    Contrast,
    /// After "so".
    Conclusion,
    /// After "with" or "which".
    Detail,
    /// After "because".
    Reason,
    /// A further clause of a reason, or a clause in brackets.
    Aside,
}

impl Role {
    /// Returns whether the clause explains the answer, and so cannot supply it.
    pub fn is_explanation(self) -> bool {
        matches!(self, Self::Reason | Self::Aside)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Clause {
    pub role: Role,
    /// The clause without its connective.
    pub tokens: Vec<Token>,
}

struct ClauseSplitter<'l> {
    lexicon: &'l Lexicon<'l>,
    clauses: Vec<Clause>,
    current: Clause,
    /// The bracketed clauses inside `current`, which are output after it.
    asides: Vec<Clause>,
    current_has_value: bool,
    /// The number of open brackets that are part of a value.
    bracket_depth: usize,
    is_in_aside: bool,
}

pub(super) fn split_into_clauses(tokens: &[Token], lexicon: &Lexicon) -> Vec<Clause> {
    ClauseSplitter::new(lexicon, Role::Main).split_tokens(tokens)
}

impl<'l> ClauseSplitter<'l> {
    fn new(lexicon: &'l Lexicon<'l>, role: Role) -> Self {
        Self {
            lexicon,
            clauses: Vec::new(),
            current: Clause {
                role,
                tokens: Vec::new(),
            },
            asides: Vec::new(),
            current_has_value: false,
            bracket_depth: 0,
            is_in_aside: role == Role::Aside,
        }
    }

    fn split_tokens(mut self, mut tokens: &[Token]) -> Vec<Clause> {
        while let Some((token, rest)) = tokens.split_first() {
            if let Some(end) = self.find_end_of_aside(tokens) {
                let splitter = Self::new(self.lexicon, Role::Aside);
                self.asides.extend(splitter.split_tokens(&tokens[1..end]));
                tokens = &tokens[end + 1..];
                continue;
            }
            if let Some(role) = self.parse_separator(token, rest) {
                self.start_clause(role);
            } else {
                if self.has_implicit_boundary(token, rest) {
                    self.start_clause(self.get_continuation_role());
                }
                self.push_token(token);
            }
            tokens = rest;
        }
        self.finish_clause(Role::Main);
        self.clauses
    }

    fn push_token(&mut self, token: &Token) {
        if token.is_any(&["(", "[", "{", "⟨"]) {
            self.bracket_depth += 1;
        } else if token.is_any(&[")", "]", "}", "⟩"]) {
            self.bracket_depth = self.bracket_depth.saturating_sub(1);
        }
        self.current_has_value |= self.lexicon.is_value(token);
        self.current.tokens.push(token.clone());
    }

    fn start_clause(&mut self, role: Role) {
        if role == Role::Main && self.is_context_phrase() {
            self.current.role = Role::Reason;
        }
        self.finish_clause(role);
    }

    /// Outputs the current clause and its asides. `role` is the role of the next clause.
    fn finish_clause(&mut self, role: Role) {
        if self.current.tokens.is_empty() {
            // In ", so" and "so,", the connective determines the role.
            let is_punctuation = matches!(role, Role::Main | Role::NewSentence | Role::Aside);
            if !is_punctuation && self.current.role != Role::Alternative {
                self.current.role = role;
            }
        } else {
            let tokens = Vec::new();
            let finished = std::mem::replace(&mut self.current, Clause { role, tokens });
            self.clauses.push(finished);
        }
        self.clauses.append(&mut self.asides);
        self.current_has_value = false;
    }

    /// Returns whether the current clause is a phrase such as "for Ag1", which asserts nothing.
    fn is_context_phrase(&self) -> bool {
        let tokens = &self.current.tokens;
        self.clauses.is_empty()
            && self.current_has_value
            && tokens[0].is_in(&CONTEXT_PREPOSITIONS)
            && !tokens.get(1).is_some_and(|next| next.is("example"))
            && !self.lexicon.is_table()
            && !contains_word_in(tokens, &PRONOUNS)
            && !contains_word_in(tokens, &AUXILIARIES)
    }

    /// Returns the index of the closing bracket, if `tokens` starts with a bracketed remark.
    fn find_end_of_aside(&self, tokens: &[Token]) -> Option<usize> {
        if self.bracket_depth > 0 || self.is_in_aside || !tokens[0].follows_space {
            return None;
        }
        let end = find_closing_bracket(tokens)?;
        let contents = &tokens[1..end];
        let is_part_of_value = match contents {
            _ if self.lexicon.is_number() => {
                is_arithmetic_bracket(&self.current.tokens, contents, &tokens[end + 1..])
            }
            _ if self.lexicon.is_list() => is_list_syntax(contents, self.lexicon),
            [only] => only.kind == TokenKind::Letter && !self.current_has_value,
            _ => false,
        };
        (!is_part_of_value).then_some(end)
    }

    /// Returns the role of a clause that follows the current one with no connective.
    fn get_continuation_role(&self) -> Role {
        // A reason that starts the reply ends at the first comma.
        let is_leading_reason = self.clauses.is_empty() && !self.is_in_aside;
        if self.is_in_aside || (self.current.role.is_explanation() && !is_leading_reason) {
            Role::Aside
        } else {
            Role::Main
        }
    }

    /// Returns the role of the next clause, if `token` separates it from the current one.
    fn parse_separator(&self, token: &Token, rest: &[Token]) -> Option<Role> {
        if self.bracket_depth > 0 {
            return None;
        }
        let starts_numbering = self.current.tokens.last().is_some_and(|last| last.is("1"));
        let is_list = self.lexicon.is_list() && (self.current_has_value || starts_numbering);
        if is_list && continues_list(&self.current.tokens, token, rest, self.lexicon) {
            return None;
        }
        match token.kind {
            TokenKind::Symbol if !token.is("∴") => self.parse_punctuation(token, rest),
            _ => self.parse_connective(token, rest),
        }
    }

    fn parse_punctuation(&self, token: &Token, rest: &[Token]) -> Option<Role> {
        let previous = self.current.tokens.last();
        let next = rest.first();
        let precedes_space = next.is_none_or(|next| next.follows_space);
        let is_number = |token: &Token| token.kind == TokenKind::Number;
        let is_between_numbers = previous.is_some_and(is_number) && next.is_some_and(is_number);
        let follows_word = previous.is_some_and(|previous| {
            !matches!(previous.kind, TokenKind::Number | TokenKind::Symbol)
        });
        let is_separator = match token.word.as_str() {
            // An explanation can list numbers: "since the scores are 3, 4 and 14".
            "," | ":" if is_between_numbers => {
                precedes_space && self.get_continuation_role() == Role::Main
            }
            "," | ":" | ";" | "?" => true,
            "." => precedes_space && !previous.is_some_and(|previous| previous.is(".")),
            "!" => precedes_space && (follows_word || !self.lexicon.is_number()),
            "-" if self.lexicon.is_number() => {
                let is_prose = |next: &Token| {
                    next.kind == TokenKind::Word && !next.is_any(&["max", "min", "sqrt", "log2"])
                };
                token.follows_space && precedes_space && next.is_some_and(is_prose)
            }
            "-" => token.follows_space && precedes_space,
            _ => false,
        };
        if !is_separator {
            return None;
        }
        let ends_sentence = token.is_any(&[".", ";", "!", "?"]) && !self.is_in_aside;
        Some(if ends_sentence {
            Role::NewSentence
        } else {
            self.get_continuation_role()
        })
    }

    fn parse_connective(&self, token: &Token, rest: &[Token]) -> Option<Role> {
        let next = rest.first().filter(|next| !next.is_any(&[".", "!"]))?;
        let previous = self.current.tokens.last();
        let is_explanation = self.current.role.is_explanation();
        let role = match token.word.as_str() {
            "as" if next.is_any(&["well", "long"])
                || previous.is_some_and(|word| word.is_any(&["same", "such", "well"])) =>
            {
                return None;
            }
            // "It counts as an action" has no reason.
            "as" if self.lexicon.allows_free_words
                && self.lexicon.is_choice()
                && previous.is_some()
                && !self.current_has_value
                && rest
                    .iter()
                    .find(|word| !word.is_in(&ARTICLES))
                    .is_some_and(|word| self.lexicon.is_value(word)) =>
            {
                return None;
            }
            "if" if self.lexicon.is_table() || self.is_conditional_statement() => return None,
            "so" if previous.is_some_and(|verb| verb.is_any(&["think", "believe", "say"])) => {
                return None;
            }
            "as" if previous.is_some_and(|word| word.is("out")) => return None,
            // "So does h2" adds to the answer.
            "so" if next.is_in(&AUXILIARIES) => Role::Addition,
            "to" if self.lexicon.is_number() && self.current_has_value && is_precision(rest) => {
                Role::Reason
            }
            "giving" | "making" | "meaning" if previous.is_some() => return None,
            // A further clause of a reason could add a member: "e4 if it slips or e5 if not".
            "and" | "then" | "or" | "as" if is_explanation && self.lexicon.is_list() => Role::Aside,
            "and" if is_explanation => return None,
            // In a remark about an option, "and" joins ordinary words.
            "and" if self.lexicon.is_choice() && previous.is_some() && !self.current_has_value => {
                return None;
            }
            "and" => Role::Addition,
            "or" if is_explanation && previous.is_some() => return None,
            _ if token.is_in(&REASON_CONNECTIVES) => Role::Reason,
            _ if token.is_in(&CONCLUSION_CONNECTIVES) => Role::Conclusion,
            _ if token.is_in(&ALTERNATIVE_CONNECTIVES) => Role::Alternative,
            _ if token.is_in(&CONTRAST_CONNECTIVES) => Role::Contrast,
            "which" | "that"
                if previous.is_none() && next.is_any(&["gives", "makes", "means", "leaves"]) =>
            {
                Role::Conclusion
            }
            _ if !is_explanation && self.starts_detail(token, next) => Role::Detail,
            _ => return None,
        };
        Some(role)
    }

    /// Returns whether an "if" would withdraw the current clause: "it would succeed if …".
    fn is_conditional_statement(&self) -> bool {
        let tokens = &self.current.tokens;
        if self.lexicon.is_yes_no() {
            tokens.len() > 1 || self.current_has_value
        } else {
            self.lexicon.is_choice() && is_counterfactual(tokens)
        }
    }

    fn starts_detail(&self, token: &Token, next: &Token) -> bool {
        let tokens = &self.current.tokens;
        if tokens.is_empty() {
            return !self.clauses.is_empty() && token.is_in(&DETAIL_CONNECTIVES);
        }
        let follows_name = tokens.last().and_then(Token::name_index).is_some();
        let precedes_score = self.lexicon.is_choice() && next.kind == TokenKind::Number;
        self.current_has_value
            && !self.lexicon.is_yes_no()
            && match token.word.as_str() {
                "both" => follows_name && self.lexicon.is_set(),
                "at" => precedes_score,
                "of" => precedes_score && contains_word_in(tokens, &RANKING_WORDS),
                _ => token.is_in(&DETAIL_CONNECTIVES),
            }
    }

    /// Returns whether `token` starts a clause with no separator: "yes it is", "Ag1 not Ag2".
    fn has_implicit_boundary(&self, token: &Token, rest: &[Token]) -> bool {
        let Some(previous) = self.current.tokens.last() else {
            return false;
        };
        if self.lexicon.is_yes_no() {
            let is_first = self.current.tokens.len() == 1;
            let is_agent_name =
                token.word.starts_with("ag") && token.word.ends_with(char::is_numeric);
            let opens_clause = token.is_in(&CLAUSE_OPENERS) || is_agent_name;
            return previous.is("yes")
                || (is_first && previous.is_in(&YES_PARTICLES))
                || (previous.is_in(&NO_PARTICLES) && opens_clause);
        }
        let mut later_words = rest.iter().filter(|next| !next.is_in(&ARTICLES));
        token.is("not")
            && self.lexicon.is_value(previous)
            && later_words
                .next()
                .is_some_and(|next| self.lexicon.is_value(next))
    }
}
