//! Defects that lower the quality of a generated question without making it invalid.

use itertools::Itertools;

use super::{AnswerPrompt, KnownWrongAnswer, MistakeKind};
use crate::model::Number;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum QualityIssue {
    /// The denominator of this answer is too large for the question's level.
    LargeDenominator(Number),
    /// A mistake that must be distinct cannot be identified from its value.
    AmbiguousMistake(MistakeKind, AmbiguityReason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AmbiguityReason {
    MatchesCorrectAnswer,
    MatchesOtherMistake,
    /// The value would be a parse error, as a fractional count is.
    RejectedAsInvalid,
}

impl AnswerPrompt {
    /// Removes each known wrong answer that cannot be identified from its value. Returns an issue
    /// for each of them that must be distinct.
    pub(crate) fn remove_ambiguous_mistakes(&mut self) -> Vec<QualityIssue> {
        let mut distinct_answers = Vec::new();
        let mut issues = Vec::new();
        let reasons = self
            .known_wrong_answers
            .iter()
            .map(|known| self.find_wrong_answer_ambiguity(known))
            .collect_vec();
        for (known, reason) in self.known_wrong_answers.drain(..).zip(reasons) {
            match reason {
                None => distinct_answers.push(known),
                Some(reason) if known.must_be_distinct => {
                    issues.push(QualityIssue::AmbiguousMistake(known.kind, reason));
                }
                Some(_) => {}
            }
        }
        self.known_wrong_answers = distinct_answers
            .into_iter()
            .unique_by(|known| known.value.clone())
            .collect();
        issues
    }

    fn find_wrong_answer_ambiguity(&self, known: &KnownWrongAnswer) -> Option<AmbiguityReason> {
        let mut others = self
            .known_wrong_answers
            .iter()
            .filter(|other| other.kind != known.kind);
        if self
            .format
            .can_one_response_match_both(&known.value, &self.expected)
        {
            Some(AmbiguityReason::MatchesCorrectAnswer)
        } else if others.any(|other| {
            self.format
                .can_one_response_match_both(&known.value, &other.value)
        }) {
            Some(AmbiguityReason::MatchesOtherMistake)
        } else if self.format.is_rejected_as_invalid(&known.value) {
            Some(AmbiguityReason::RejectedAsInvalid)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Text;
    use crate::model::integer;

    const ADDS: MistakeKind = MistakeKind::new("adds", "adding");
    const SQUARES: MistakeKind = MistakeKind::new("squares", "squaring");

    fn build_prompt(known_wrong_answers: [KnownWrongAnswer; 2]) -> AnswerPrompt {
        AnswerPrompt::number("x", Text::default(), &integer(4))
            .with_known_wrong_answers(known_wrong_answers)
    }

    #[test]
    fn a_mistake_that_gives_the_expected_value_is_removed_and_reported() {
        let mut prompt = build_prompt([
            ADDS.into_known_wrong_answer(integer(4), "")
                .require_distinct(),
            SQUARES.into_known_wrong_answer(integer(9), ""),
        ]);
        let expected = QualityIssue::AmbiguousMistake(ADDS, AmbiguityReason::MatchesCorrectAnswer);
        assert_eq!(prompt.remove_ambiguous_mistakes(), [expected]);
        assert_eq!(prompt.known_wrong_answers.len(), 1);
    }

    #[test]
    fn two_mistakes_with_one_value_are_both_removed() {
        let mut prompt = build_prompt([
            ADDS.into_known_wrong_answer(integer(9), ""),
            SQUARES.into_known_wrong_answer(integer(9), ""),
        ]);
        assert_eq!(prompt.remove_ambiguous_mistakes(), []);
        assert!(prompt.known_wrong_answers.is_empty());
    }
}
