//! A generated question as data, and how responses to it are marked.

mod diagnose;
mod feedback;
mod follow_through;
mod kind_info;
mod level;
mod marking;
mod method_marks;
mod mistake;
mod part;
mod presentation;
mod prompt;
mod quality;
mod section;
mod step;
mod validator;

use std::sync::Arc;

pub use self::diagnose::{Diagnosis, Evidence};
pub use self::follow_through::{EarlierAnswers, FollowThroughAnswer, FollowThroughKey};
pub use self::kind_info::QuestionKindMetadata;
pub use self::level::Level;
pub use self::marking::{MarkingResult, Submission, Verdict};
pub use self::method_marks::MethodCredit;
pub use self::mistake::{KnownWrongAnswer, MistakeKind, MultiPartMistake};
pub use self::part::Part;
pub use self::prompt::AnswerPrompt;
pub use self::quality::{AmbiguityReason, QualityIssue};
pub use self::section::Section;
pub use self::step::SolutionStep;
pub use self::validator::{
    AnswerPayload, ValidationResult, WrongAnswerAnalysis, WrongAnswerFeedback,
};
use crate::answer::{AnswerFormat, AnswerValue};
use crate::document::{Document, GlossaryEntry, Text};
use crate::model::RunElement;
use crate::scenario::{NamedAgent, Scenario};

/// The scenario, agent and run that a question is about.
#[derive(Clone, Debug, Default)]
pub struct ScenarioAgentRunContext {
    pub scenario: Option<Arc<Scenario>>,
    pub agent_name: Option<String>,
    pub run: Option<Vec<RunElement>>,
}

pub struct Question {
    /// The text that comes before the first prompt.
    pub statement: Document,
    pub parts: Vec<Part>,
    pub solution_steps: Vec<SolutionStep>,
    /// The weakest hint comes first. None of them gives the answer.
    pub hints: Vec<Document>,
    pub context: ScenarioAgentRunContext,
    pub multi_part_mistakes: Vec<MultiPartMistake>,
    /// Symbols whose definitions would reveal the answer. They are defined after the last step.
    pub withheld_symbols: Vec<&'static GlossaryEntry>,
    /// Empty unless this is an exam-style question.
    lettered_sections: Vec<Section>,
}

impl Question {
    pub fn new(statement: impl Into<Document>, first_part: impl Into<Part>) -> Self {
        Self::from_parts(statement, vec![first_part.into()])
    }

    pub fn from_parts(statement: impl Into<Document>, parts: Vec<Part>) -> Self {
        Self {
            statement: statement.into(),
            parts,
            solution_steps: Vec::new(),
            hints: Vec::new(),
            context: ScenarioAgentRunContext::default(),
            multi_part_mistakes: Vec::new(),
            withheld_symbols: Vec::new(),
            lettered_sections: Vec::new(),
        }
    }

    pub fn with_part(mut self, part: impl Into<Part>) -> Self {
        self.parts.push(part.into());
        self
    }

    pub fn with_step(mut self, step: SolutionStep) -> Self {
        self.solution_steps.push(step);
        self
    }

    pub fn with_steps(mut self, steps: impl IntoIterator<Item = SolutionStep>) -> Self {
        self.solution_steps.extend(steps);
        self
    }

    pub fn with_hint(mut self, hint: impl Into<Document>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// `values` holds the response that the mistake gives to each part, from the first.
    pub fn with_multi_part_mistake(
        mut self,
        kind: MistakeKind,
        values: Vec<AnswerValue>,
        feedback: impl Into<Text>,
    ) -> Self {
        self.multi_part_mistakes.push(MultiPartMistake {
            kind,
            first_part_index: 0,
            values,
            feedback: feedback.into(),
        });
        self
    }

    pub fn with_symbols_withheld_from_legend(
        self,
        withheld_symbols: Vec<&'static GlossaryEntry>,
    ) -> Self {
        Self {
            withheld_symbols,
            ..self
        }
    }

    pub fn with_agent(mut self, agent: &NamedAgent) -> Self {
        self.context.agent_name = Some(agent.name.clone());
        self
    }

    pub fn with_run(mut self, run: impl IntoIterator<Item = RunElement>) -> Self {
        self.context.run = Some(run.into_iter().collect());
        self
    }

    /// Returns whether the learner, and not the tutor, decides if the answer is correct.
    pub fn is_self_check(&self) -> bool {
        let mut formats = self.parts.iter().map(|part| &part.prompt.format);
        formats.any(|format| matches!(format, AnswerFormat::FreeText))
    }

    /// Returns the expected answer to each part, as it would be typed.
    pub fn format_expected_answers(&self) -> Vec<String> {
        self.parts
            .iter()
            .map(|part| part.prompt.format.to_input_string(&part.prompt.expected))
            .collect()
    }

    pub fn total_marks(&self) -> usize {
        self.parts.iter().map(|part| usize::from(part.marks)).sum()
    }

    /// Divides `total_marks` evenly among the parts. The last parts get the remainder.
    pub fn distribute_marks(&mut self, total_marks: u16) {
        let part_count = self.parts.len() as u16;
        for (part, index_from_end) in self.parts.iter_mut().rev().zip(0..) {
            let has_extra_mark = index_from_end < total_marks % part_count;
            part.marks = total_marks / part_count + u16::from(has_extra_mark);
        }
    }

    pub fn can_detect_mistake_kind(&self, mistake_kind: &MistakeKind) -> bool {
        self.sections().iter().any(|section| {
            self.detectable_mistake_kinds(section)
                .any(|detectable| detectable.id == mistake_kind.id)
        })
    }

    /// Returns the kinds of mistake that can be identified from the responses to `section`.
    pub fn detectable_mistake_kinds(
        &self,
        section: &Section,
    ) -> impl Iterator<Item = &MistakeKind> {
        let single_part_kinds = self.parts[section.part_range.clone()]
            .iter()
            .flat_map(|part| &part.prompt.known_wrong_answers)
            .map(|known| &known.kind);
        let multi_part_kinds = self
            .multi_part_mistakes
            .iter()
            .filter(|mistake| section.part_range.contains(&mistake.first_part_index))
            .filter(|mistake| self.mistake_differs_from_expected_answers(mistake))
            .map(|mistake| &mistake.kind);
        single_part_kinds.chain(multi_part_kinds)
    }

    fn mistake_differs_from_expected_answers(&self, mistake: &MultiPartMistake) -> bool {
        std::iter::zip(&self.parts[mistake.first_part_index..], &mistake.values)
            .any(|(part, value)| part.prompt.expected != *value)
    }

    /// Lets the answer to one numeric part be recognised where it is given for another.
    pub(crate) fn link_numeric_answers(&mut self) {
        let prompts = self.parts.iter().map(|part| &part.prompt);
        let calculations: Vec<_> = prompts
            .filter_map(|prompt| prompt.calculation().cloned())
            .collect();
        for part in &mut self.parts {
            part.prompt.add_confusable_answers(&calculations);
        }
    }

    /// Runs each candidate mistake through its part's validator, with the other parts correct, and
    /// adds the first value of each mistake kind to the known wrong answers.
    pub(crate) fn derive_wrong_answers_from_candidates(&mut self) {
        for part_index in 0..self.parts.len() {
            if self.parts[part_index].candidate_mistakes.is_empty() {
                continue;
            }
            let part_range = self.section_for_part(part_index).part_range;
            let section_parts = self.parts[part_range.clone()].iter();
            let section_values = section_parts
                .map(|part| part.prompt.expected.clone())
                .collect();
            self.parts[part_index].derive_wrong_answers_from_candidates(
                section_values,
                part_index - part_range.start,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_parts_get_the_marks_that_do_not_divide_evenly() {
        let build_part = |_| AnswerPrompt::yes_no("answer", Text::default(), true).into();
        let mut question = Question::from_parts("", (0..3).map(build_part).collect());
        question.distribute_marks(8);
        let marks: Vec<_> = question.parts.iter().map(|part| part.marks).collect();
        assert_eq!(marks, [2, 3, 3]);
    }
}
