//! Checks that a question's marker agrees with the question's own known answers.

use crate::question::{AnswerPrompt, Question};
use crate::render::render_plain_text;

/// Types in each known wrong answer, and the expected answer to each guided step. Describes the
/// first that is not marked as it should be.
pub fn find_marking_inconsistency(question: &Question) -> Option<String> {
    find_mismarked_known_wrong_answer(question).or_else(|| {
        let mut prompts = question
            .solution_steps
            .iter()
            .filter_map(|step| step.prompt.as_ref());
        let prompt = prompts.find(|prompt| !accepts_expected_answer(prompt))?;
        let text = render_plain_text(&prompt.to_document());
        Some(format!("the step “{text}” refuses its own answer"))
    })
}

fn find_mismarked_known_wrong_answer(question: &Question) -> Option<String> {
    let expected_texts = question.format_expected_answers();
    for (part_index, part) in question.parts.iter().enumerate() {
        for known in &part.prompt.known_wrong_answers {
            let mut texts = expected_texts.clone();
            texts[part_index] = part.prompt.format.to_input_string(&known.value);
            let is_identified = question.parse_and_mark_answers(&texts).is_ok_and(|result| {
                !result.is_correct() && result.first_mistake_kind() == Some(&known.kind)
            });
            if !is_identified {
                return Some(format!(
                    "the answer {} is not marked as the mistake “{}”",
                    texts[part_index], known.kind.id
                ));
            }
        }
    }
    None
}

fn accepts_expected_answer(prompt: &AnswerPrompt) -> bool {
    let text = prompt.format.to_input_string(&prompt.expected);
    prompt
        .format
        .parse(&text)
        .is_ok_and(|response| response.matches(&prompt.expected))
}
