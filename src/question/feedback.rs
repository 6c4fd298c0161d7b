//! Explains verdicts to the learner.

use super::{
    AnswerPrompt, MarkingResult, MultiPartMistake, Part, Question, Section, Submission, Verdict,
    WrongAnswerFeedback,
};
use crate::answer::{AnswerParseError, AnswerValue, ParsedResponse};
use crate::document::{Document, Text, VerdictStyle, text};

impl AnswerParseError {
    pub fn to_feedback(&self) -> Document {
        Document::from(Text::verbatim(self.to_string()))
            .with_verdict(VerdictStyle::Notice, "Try again.")
    }
}

impl AnswerPrompt {
    /// Marks the `response` to a guided step. Returns whether it is correct, and the feedback.
    pub fn mark_guided_step_response(&self, response: &ParsedResponse) -> (bool, Document) {
        if self.accepts_response(response) {
            let feedback = Document::from("That step is right.");
            return (
                true,
                feedback.with_verdict(VerdictStyle::Correct, "Correct."),
            );
        }
        let diagnosis = self.diagnose_wrong_response(response);
        let feedback = if diagnosis.analysis.diagnoses.is_empty() && response.working().is_some()
            || diagnosis.explanation.is_empty()
        {
            let given = self.format.format_given_answer(response);
            text!("You gave {} for that step. Here it is:", given).into()
        } else {
            diagnosis.explanation
        };
        (
            false,
            feedback.with_verdict(VerdictStyle::Incorrect, "Not quite."),
        )
    }
}

impl Question {
    pub(super) fn build_marking_result(
        &self,
        sections: &[Section],
        submissions: &[Submission],
        verdicts: Vec<Verdict>,
    ) -> MarkingResult {
        let is_correct = verdicts.iter().all(Verdict::is_correct);
        let section_feedback: Vec<_> = sections
            .iter()
            .map(|section| self.combine_section_feedback(section, submissions, &verdicts))
            .collect();
        let feedback = if self.is_self_check() {
            build_self_check_feedback(is_correct)
        } else if is_correct {
            self.describe_correct_responses(submissions)
        } else {
            let explanations = section_feedback
                .iter()
                .map(|feedback| feedback.explanation.clone())
                .fold(Document::new(), Document::append);
            describe_wrong_verdict(explanations, submissions)
        };
        let mut comparisons = Vec::new();
        if !is_correct && !self.is_self_check() {
            comparisons.extend(self.parts.iter().enumerate().map(|(index, part)| {
                let result = describe_part_result(part, &submissions[index], &verdicts[index]);
                self.format_part_label(index) + result
            }));
        }
        MarkingResult {
            verdicts,
            section_feedback,
            explanation_block_count: feedback.blocks().len(),
            feedback: feedback.with_lines(comparisons),
        }
    }

    /// Joins the feedback on the wrong parts of `section`. An earlier part's causes come first.
    fn combine_section_feedback(
        &self,
        section: &Section,
        submissions: &[Submission],
        verdicts: &[Verdict],
    ) -> WrongAnswerFeedback {
        let mut combined = WrongAnswerFeedback::new(None, Document::new());
        for part_index in section.part_range.clone() {
            let Verdict::Incorrect(feedback) = &verdicts[part_index] else {
                continue;
            };
            if let Some(mistake) = self.find_multi_part_mistake(section, submissions) {
                return WrongAnswerFeedback::new(mistake.kind.clone(), &mistake.feedback);
            }
            let mut feedback = feedback.clone();
            if !feedback.explanation.is_empty() {
                let label = self.format_part_label(part_index);
                let explanation = feedback.explanation.with_prefix(label);
                combined.explanation = combined.explanation.append(explanation);
            }
            combined.mistake_kind = combined.mistake_kind.or(feedback.mistake_kind);
            combined.analysis.interview = combined
                .analysis
                .interview
                .take()
                .or(feedback.analysis.interview.take());
            combined
                .analysis
                .diagnoses
                .append(&mut feedback.analysis.diagnoses);
            combined
                .analysis
                .highlights
                .append(&mut feedback.analysis.highlights);
        }
        combined
    }

    fn find_multi_part_mistake(
        &self,
        section: &Section,
        submissions: &[Submission],
    ) -> Option<&MultiPartMistake> {
        let first_part_index = section.part_range.start;
        self.multi_part_mistakes.iter().find(|mistake| {
            let mut pairs = submissions[first_part_index..].iter().zip(&mistake.values);
            mistake.first_part_index == first_part_index
                && pairs.all(|(submission, value)| {
                    submission
                        .response()
                        .is_some_and(|response| response.matches(value))
                })
        })
    }

    fn describe_correct_responses(&self, submissions: &[Submission]) -> Document {
        let mut given_values = Vec::new();
        let mut exact_values = Text::default();
        let responses = submissions.iter().filter_map(Submission::response);
        for (Part { prompt, .. }, response) in self.parts.iter().zip(responses) {
            given_values.push(prompt.format.format_given_answer(response));
            let is_rounded = response.working().is_some_and(|working| {
                Some(working.result().value()) != prompt.expected.as_number()
            });
            if is_rounded {
                let exact_value = prompt.format.format_value(&prompt.expected);
                exact_values = exact_values + text!(" The exact value is {}.", exact_value);
            }
        }
        let sentence = text!(
            "You gave {}.{}",
            Text::join(given_values, "; then "),
            exact_values
        );
        Document::from(sentence).with_verdict(VerdictStyle::Correct, "Correct.")
    }
}

fn describe_wrong_verdict(explanations: Document, submissions: &[Submission]) -> Document {
    let has_response = submissions
        .iter()
        .any(|submission| submission.response().is_some());
    if has_response {
        explanations.with_verdict(VerdictStyle::Incorrect, "Not quite.")
    } else {
        explanations.with_verdict(VerdictStyle::Notice, "Unreadable answer.")
    }
}

fn build_self_check_feedback(is_correct: bool) -> Document {
    let note = Document::from("It earns no marks either way.");
    if is_correct {
        note.with_verdict(VerdictStyle::Correct, "Correct, by your own judgement.")
    } else {
        note.with_verdict(VerdictStyle::Incorrect, "Not quite, by your own judgement.")
    }
}

/// Describes `submission` beside the expected answer of `part`.
fn describe_part_result(part: &Part, submission: &Submission, verdict: &Verdict) -> Text {
    let format = &part.prompt.format;
    let expected = match &part.prompt.expected {
        AnswerValue::Number(number) => Text::format_number_with_decimal(number),
        value => format.format_value(value),
    };
    let with_expected = |reason: Text| {
        let answer = text!("The answer is {}.", &expected).include_if(!part.has_validator());
        Text::join([reason, answer], " ")
    };
    let response = match submission {
        Submission::Parsed(response) => response,
        Submission::Blank => return with_expected(text!("This was left blank.")),
        Submission::Unparsable { text, error } => {
            return with_expected(text!(
                "You typed “{}”, which could not be read. {}",
                Text::verbatim(text),
                Text::verbatim(error.to_string())
            ));
        }
    };
    let given = format.format_given_answer(response);
    match verdict {
        Verdict::Unmarked => text!(
            "You gave {}, which cannot count until the part before it is right.",
            given
        ),
        Verdict::Correct => text!("You gave {}, which is right.", given),
        Verdict::FollowThrough => text!(
            "You gave {}, which follows correctly from your earlier slip. Without that slip it is \
             {}.",
            given,
            expected
        ),
        // A validated part has many correct answers, and a set of runs is too long to print twice.
        Verdict::Incorrect(_)
            if part.has_validator() || matches!(response.value, AnswerValue::RunSet(_)) =>
        {
            text!("You gave {}.", given)
        }
        Verdict::Incorrect(_) => text!("You gave {}. The answer is {}.", given, expected),
    }
}
