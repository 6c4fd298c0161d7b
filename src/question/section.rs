//! The lettered sections of an exam-style question.

use std::ops::Range;

use super::{MultiPartMistake, Question, QuestionKindMetadata, SolutionStep};
use crate::answer::LetterCase;
use crate::document::{Text, text};

/// The parts, steps and hints that one kind contributes to a question.
#[derive(Clone, Debug)]
pub struct Section {
    /// `None` if the section is the whole of a question that has no letters.
    pub kind_info: Option<QuestionKindMetadata>,
    pub part_range: Range<usize>,
    pub step_range: Range<usize>,
    pub hint_range: Range<usize>,
}

impl Section {
    /// Returns "(a)" for an `index` of 0, and so on.
    pub(crate) fn format_section_letter(index: usize) -> Text {
        Text::verbatim(format!("({})", char::from(b'a' + index as u8)))
    }
}

impl Question {
    /// Returns at least one section.
    pub fn sections(&self) -> Vec<Section> {
        if !self.lettered_sections.is_empty() {
            return self.lettered_sections.clone();
        }
        vec![Section {
            kind_info: None,
            part_range: 0..self.parts.len(),
            step_range: 0..self.solution_steps.len(),
            hint_range: 0..self.hints.len(),
        }]
    }

    pub fn section_for_part(&self, part_index: usize) -> Section {
        let mut sections = self.sections();
        let next_index = sections.partition_point(|section| section.part_range.start <= part_index);
        sections.swap_remove(next_index - 1)
    }

    /// Returns "(b) ", "(b) part 2: " or "Part 2: ", or empty text if there is only one part.
    pub fn format_part_label(&self, part_index: usize) -> Text {
        for (index, Section { part_range, .. }) in self.lettered_sections.iter().enumerate() {
            if part_range.contains(&part_index) {
                let number = text!(" part {}:", part_index - part_range.start + 1);
                let letter = Section::format_section_letter(index);
                return text!("{}{} ", letter, number.include_if(part_range.len() > 1));
            }
        }
        text!("Part {}: ", part_index + 1).include_if(self.parts.len() > 1)
    }

    /// Appends `question` as the next lettered section. Its statement goes before its first prompt.
    pub(crate) fn append_section(
        &mut self,
        kind_info: QuestionKindMetadata,
        mut question: Question,
    ) {
        if let Some(first_part) = question.parts.first_mut() {
            let stem = std::mem::take(&mut first_part.prompt.stem);
            first_part.prompt.stem = question.statement.append(stem);
        }
        // Options are (A) and (B), so that they are not confused with sections (a) and (b).
        for part in &mut question.parts {
            part.prompt.option_letter_case = LetterCase::Upper;
        }

        let mut steps = question.solution_steps;
        // Each section keeps its conclusion, even if an earlier section has the same step.
        let conclusion = steps.pop();
        steps.retain(|step| !self.is_step_covered_by_earlier_section(step));
        steps.extend(conclusion);
        if let Some(first_step) = steps.first_mut() {
            let letter = Section::format_section_letter(self.lettered_sections.len());
            first_step.content = std::mem::take(&mut first_step.content).with_prefix(letter + " ");
        }

        let part_offset = self.parts.len();
        for mistake in question.multi_part_mistakes {
            self.multi_part_mistakes.push(MultiPartMistake {
                first_part_index: mistake.first_part_index + part_offset,
                ..mistake
            });
        }
        self.lettered_sections.push(Section {
            kind_info: Some(kind_info),
            part_range: append_and_return_index_range(&mut self.parts, question.parts),
            step_range: append_and_return_index_range(&mut self.solution_steps, steps),
            hint_range: append_and_return_index_range(&mut self.hints, question.hints),
        });
    }

    /// Returns whether an existing section has `step`, or asks for the quantity that it finds.
    /// Steps are compared by content, because equal content is what the learner would read twice.
    fn is_step_covered_by_earlier_section(&self, step: &SolutionStep) -> bool {
        let key = step
            .prompt
            .as_ref()
            .and_then(|prompt| prompt.follow_through_key.as_ref());
        let mut asked_keys = self
            .parts
            .iter()
            .flat_map(|part| &part.prompt.follow_through_key);
        key.is_some_and(|key| asked_keys.any(|asked| asked == key))
            || self
                .solution_steps
                .iter()
                .any(|earlier| earlier.content == step.content)
    }
}

/// Returns the range that `items` occupy in `list`.
fn append_and_return_index_range<T>(list: &mut Vec<T>, items: Vec<T>) -> Range<usize> {
    let start = list.len();
    list.extend(items);
    start..list.len()
}
