//! Asks for intermediate values until the error behind a wrong number is found.
//!
//! Where several causes fit, the first question is for the one value that best tells them apart.
//! Otherwise each question is for all the parts of the value that is known to be wrong, so it goes
//! one level down the calculation.

mod evidence;

use itertools::Itertools;

use self::evidence::{Evidence, Request};
use super::{Candidate, Finding};
use crate::answer::{AnswerFormat, AnswerParseError, AnswerValue, NumberKind};
use crate::calculation::Calculation;
use crate::document::{Document, HighlightId, Text, text};

/// The replies that mean that the learner had no such value.
const MISSING_VALUE_WORDS: [&str; 5] = ["none", "-", "nothing", "missing", "no"];

/// An interview that is waiting for a reply.
#[derive(Clone, Debug)]
pub struct Interview {
    evidence: Evidence,
    request: Request,
}

/// A parsed reply to the question of one interview.
pub enum InterviewReply {
    YesNo(bool),
    /// `None` stands for a value that the learner did not have.
    Values(Vec<Option<Calculation>>),
}

pub enum InterviewProgress {
    /// Holds a remark on the reply, and the interview with its next question.
    Continues(Text, Box<Interview>),
    Ends(InterviewConclusion),
}

pub enum InterviewConclusion {
    /// The learner's replies establish this error.
    Confirmed(Finding),
    /// The replies show where the error is, but not what it is.
    Located(Document, Vec<HighlightId>),
}

impl Interview {
    /// Starts to look for the error that gave `typed` in place of `expected`. Returns `None` if
    /// there is nothing to ask.
    pub fn start(
        typed: &Calculation,
        expected: &Calculation,
        candidates: Vec<Candidate>,
    ) -> Option<Self> {
        let evidence = Evidence {
            wrong_node: expected.clone(),
            typed: typed.clone(),
            item: None,
            candidates,
            are_parts_right: false,
            question_count: 0,
        };
        let request = evidence.choose_request()?;
        Some(Self { evidence, request })
    }

    pub fn format_question(&self) -> Document {
        let nodes = match &self.request {
            Request::Confirmation => {
                let condition = &self.evidence.candidates[0].condition;
                if self.evidence.question_count == 0 && self.evidence.candidates.len() == 1 {
                    return "Is that what happened?".into();
                }
                let typed_text = self.evidence.typed.format_expression();
                return text!(
                    "{} is what you get if {}. Is that what happened?",
                    typed_text,
                    condition
                )
                .into();
            }
            Request::DistinguishingValue(node) => std::slice::from_ref(node),
            Request::Parts(nodes) => nodes,
        };
        let verb = if nodes.iter().all(Calculation::is_leaf) {
            "use"
        } else {
            "get"
        };
        let names = nodes.iter().map(Calculation::describe);
        match nodes {
            [only] => text!("What did you {} for {}?", verb, only.describe()).into(),
            _ => {
                Document::from(text!("What did you {} for each of these?", verb)).with_lines(names)
            }
        }
    }

    /// Returns a short phrase that tells the learner what to type.
    pub fn input_hint(&self) -> String {
        match self.list_requested_nodes().len() {
            0 => "yes or no".into(),
            1 => "a number, or none if you had no such value".into(),
            count => format!("{count} numbers in order, with none for any that you did not have"),
        }
    }

    /// Returns the elements of the statement that the question is about.
    pub fn collect_highlights(&self) -> Vec<HighlightId> {
        match &self.request {
            Request::Confirmation => self.evidence.candidates[0].finding.highlights.clone(),
            Request::DistinguishingValue(node) => node.collect_highlights(),
            Request::Parts(_) => self.evidence.wrong_node.collect_highlights(),
        }
    }

    /// Returns the values that the question asks for. A request for confirmation has none.
    pub fn list_requested_nodes(&self) -> &[Calculation] {
        match &self.request {
            Request::Confirmation => &[],
            Request::DistinguishingValue(node) => std::slice::from_ref(node),
            Request::Parts(nodes) => nodes,
        }
    }

    pub fn parse_reply(&self, text: &str) -> Result<InterviewReply, AnswerParseError> {
        let count = self.list_requested_nodes().len();
        if count == 0 {
            let value = AnswerFormat::YesNo.parse(text)?.value;
            return Ok(InterviewReply::YesNo(value == AnswerValue::YesNo(true)));
        }
        // A comma is also a decimal mark, and a space may be inside an expression.
        let separator_sets: [&[char]; 4] =
            [&[], &[';', '\n'], &[',', ';', '\n'], &[' ', ';', '\n']];
        let pieces = separator_sets
            .into_iter()
            .map(|separators| {
                let pieces = text
                    .split(separators)
                    .map(|piece| piece.trim().trim_end_matches(','));
                pieces.filter(|piece| !piece.is_empty()).collect_vec()
            })
            .find(|pieces| pieces.len() == count)
            .ok_or_else(|| {
                AnswerParseError::new(format!(
                    "give {}, and put commas between them",
                    self.input_hint()
                ))
            })?;
        let values = pieces.into_iter().map(parse_value);
        Ok(InterviewReply::Values(values.try_collect()?))
    }

    pub fn apply_reply(&self, reply: InterviewReply) -> InterviewProgress {
        let mut evidence = self.evidence.clone();
        evidence.question_count += 1;
        let remark = match reply {
            InterviewReply::YesNo(is_cause) => {
                let candidate = evidence.candidates.remove(0);
                if is_cause {
                    return InterviewProgress::Ends(InterviewConclusion::Confirmed(
                        candidate.finding,
                    ));
                }
                Text::default()
            }
            InterviewReply::Values(values) => {
                let nodes = self.list_requested_nodes();
                let mut pairs = std::iter::zip(nodes, values);
                match pairs.find(|(node, value)| !is_right_value(value.as_ref(), node)) {
                    Some((node, value)) => return evidence.narrow_to(node, value),
                    None => evidence.rule_out_errors_in(&self.request, nodes),
                }
            }
        };
        evidence.continue_or_conclude(remark)
    }
}

fn parse_value(text: &str) -> Result<Option<Calculation>, AnswerParseError> {
    if MISSING_VALUE_WORDS.contains(&text.to_lowercase().as_str()) {
        return Ok(None);
    }
    let response = AnswerFormat::from_number_kind(NumberKind::Any).parse(text)?;
    Ok(response.working().map(|working| working.result()))
}

/// A term of 0 may be left out.
fn is_right_value(typed: Option<&Calculation>, expected: &Calculation) -> bool {
    let Some(typed) = typed else {
        return expected.approximate_value() == 0.0;
    };
    let has_same_sign = typed.approximate_value() * expected.approximate_value() > 0.0;
    typed.value() == expected.value() || (has_same_sign && typed.is_rounding_of_magnitude(expected))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::calculation::GivenKind;
    use crate::diagnosis::search_single_edits;
    use crate::model::{integer, ratio};
    use crate::render::render_plain_text;

    fn build_large_sum() -> Calculation {
        Calculation::sum((1..=256).map(|number| {
            let probability = Calculation::given(GivenKind::Probability, ratio(1, 256), "P");
            let utility = Calculation::given(GivenKind::Score, integer(256), "u");
            (probability * utility).with_item("run", format!("r{number}"))
        }))
    }

    #[test]
    fn a_sum_that_is_too_large_to_search_is_narrowed_to_one_term_by_subtotals() {
        let typed = Calculation::from_test_text("255");
        let expected = build_large_sum();
        assert!(search_single_edits(&typed, &expected).is_empty());
        let mut interview = Interview::start(&typed, &expected, Vec::new()).unwrap();
        for reply in [
            "32 31.5 32 32 32 32 32 32",
            "4 4 3.5 4 4 4 4 4",
            "1 1 1 none",
        ] {
            match interview.apply_reply(interview.parse_reply(reply).unwrap()) {
                InterviewProgress::Continues(_, next) => interview = *next,
                InterviewProgress::Ends(InterviewConclusion::Confirmed(finding)) => {
                    assert_eq!(finding.subject.as_deref(), Some("r44"));
                    return;
                }
                InterviewProgress::Ends(InterviewConclusion::Located(location, _)) => {
                    panic!("{}", render_plain_text(&location));
                }
            }
        }
        panic!("the interview has a fourth question");
    }
}
