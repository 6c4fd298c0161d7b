//! Recognises a request for help that was typed in place of an answer.

use itertools::Itertools;

use crate::answer::AnswerFormat;
use crate::document::{Text, TextRole};
use crate::question::Question;
use crate::tutor::ActiveQuestion;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelpRequest {
    /// The learner has no answer, as in "I don't know".
    NoAnswer,
    /// As in "why?" or "hint".
    Explanation,
    /// As in "help".
    CommandList,
}

/// Words that are removed before a phrase is looked up. They are separated by spaces.
const STOP_WORDS: &str = "i im ive am have got a an any the this that it is one me you can could \
    show need want really just honestly still so but ok well um hmm please pls sorry \
    completely totally absolutely at all here answer question";

/// The phrases of each request, without stop words or apostrophes, separated by commas.
const PHRASES: [(HelpRequest, &str); 3] = [
    (
        HelpRequest::NoAnswer,
        "dont know,do not know,dont know how,dont know how to do,dont know what to do,\
         dont know where to start,idk,dunno,no idea,no clue,not clue,havent clue,not sure,unsure,\
         not certain,stuck,lost,pass,skip,give up,cant do,cannot do,dont remember,cant remember,forgot",
    ),
    (
        HelpRequest::Explanation,
        "why,how,how come,how do,how do do,how do start,where do start,what,huh,hint,hints,\
         another hint,give hint,get hint,clue,give clue,explain,confused,dont get,dont understand,\
         do not understand,what does mean,what do mean,lesson",
    ),
    (
        HelpRequest::CommandList,
        "help,some help,get help,commands,keys,what do do,what do type,what type",
    ),
];

impl ActiveQuestion {
    /// Returns `None` if `text` parses as an answer, or is a name in the question.
    pub fn detect_help_request(&self, text: &str) -> Option<HelpRequest> {
        let request = classify_phrase(text)?;
        let is_answer = match self.follow_up() {
            Some(follow_up) => follow_up.can_parse_reply(text),
            None => {
                matches!(self.current_prompt()?.format, AnswerFormat::FreeText)
                    || self.preview_response(text)?.is_ok()
            }
        };
        (!is_answer && !is_name_in_question(text, self.question())).then_some(request)
    }
}

fn classify_phrase(text: &str) -> Option<HelpRequest> {
    let text = text.trim();
    if !text.is_empty() && text.chars().all(|character| "?？".contains(character)) {
        return Some(HelpRequest::CommandList);
    }
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let phrase = split_words(&text)
        .filter(|word| !STOP_WORDS.split(' ').contains(word))
        .join(" ");
    PHRASES
        .into_iter()
        .find(|(_, phrases)| phrases.split(',').contains(&phrase.as_str()))
        .map(|(request, _)| request)
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn is_name_in_question(text: &str, question: &Question) -> bool {
    let Ok(word) = split_words(text).exactly_one() else {
        return false;
    };
    let world_names = question.context.scenario.iter().flat_map(|scenario| {
        let names = &scenario.names;
        itertools::chain!(&names.states, &names.actions, &names.percepts)
    });
    let texts = question.statement.collect_texts().into_iter();
    let identifiers = texts
        .flat_map(Text::spans)
        .filter(|span| span.role == TextRole::Identifier)
        .map(|span| &span.text);
    world_names
        .chain(identifiers)
        .flat_map(|name| split_words(name))
        .any(|name| name.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_punctuation_and_stop_words_are_ignored() {
        for (text, expected) in [
            ("Sorry, I really don’t know!", HelpRequest::NoAnswer),
            ("I have no idea", HelpRequest::NoAnswer),
            ("I'm stuck", HelpRequest::NoAnswer),
            ("I give up", HelpRequest::NoAnswer),
            ("Can I have a hint, please?", HelpRequest::Explanation),
            ("I don't get it", HelpRequest::Explanation),
            ("How do I do this?", HelpRequest::Explanation),
            ("HELP ME", HelpRequest::CommandList),
            ("??", HelpRequest::CommandList),
        ] {
            assert_eq!(classify_phrase(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn text_with_other_content_is_not_a_request() {
        for text in ["", "a?", "3?", "not sure, 0.4", "up", "the agent is stuck"] {
            assert_eq!(classify_phrase(text), None, "{text}");
        }
    }
}
