//! Identifies a question by its problem and its key, so that rewording it does not change its identity.

use std::collections::BTreeSet;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use super::QuestionInstance;
use crate::answer::{AnswerFormat, AnswerValue};
use crate::document::{Document, TextRole};
use crate::question::{Part, Question, ScenarioAgentRunContext};
use crate::render::render_plain_text;
use crate::scenario::Scenario;

/// It is stored in the history, so the same problem must give the same value in every release and
/// on every platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct QuestionFingerprint(pub u64);

impl QuestionInstance {
    pub fn fingerprint(&self) -> QuestionFingerprint {
        let mut hasher = FnvHasher::default();
        let answer_keys = self
            .question
            .parts
            .iter()
            .map(format_expected_answer_for_fingerprint);
        for field in self
            .list_fingerprint_inputs()
            .into_iter()
            .chain(answer_keys)
        {
            hasher.write(field.as_bytes());
            // No UTF-8 text contains this byte, so it separates the fields.
            hasher.write(&[0xFF]);
        }
        QuestionFingerprint(hasher.finish())
    }

    fn list_fingerprint_inputs(&self) -> Vec<String> {
        let question = &self.question;
        if self.template.is_built_in() {
            // A built-in code gives the same problem in every release.
            return vec![self.code.to_string()];
        }
        if self.template.is_written() {
            return vec![format_authored_text(question)];
        }
        let mut fields = vec![self.template.kind_id.to_string()];
        match &question.context.scenario {
            Some(scenario) => fields.extend(list_scenario_fingerprint_inputs(
                scenario,
                &question.context,
            )),
            None => fields.extend(collect_stated_values(question)),
        }
        fields
    }
}

/// A choice is keyed by its index, because the text of an option can be reworded.
fn format_expected_answer_for_fingerprint(part: &Part) -> String {
    let answer = match &part.prompt.expected {
        AnswerValue::Choice(index) => index.to_string(),
        value => part.prompt.format.to_input_string(value),
    };
    format!("{answer} [{}]", part.marks)
}

/// The text of a written question is its problem. Brackets are removed because the tutor adds them
/// around parameters.
fn format_authored_text(question: &Question) -> String {
    let prompts = question.parts.iter().enumerate().map(|(index, part)| {
        part.prompt
            .format_stem_and_options()
            .with_prefix(question.format_part_label(index))
    });
    let document = prompts.fold(question.statement.clone(), Document::append);
    render_plain_text(&document).replace(['(', ')'], "")
}

fn list_scenario_fingerprint_inputs(
    scenario: &Scenario,
    context: &ScenarioAgentRunContext,
) -> [String; 3] {
    let without_story = Scenario {
        story: None,
        ..scenario.clone()
    };
    let run_elements = context.run.iter().flatten().copied();
    [
        without_story.to_json().to_string(),
        context.agent_name.clone().unwrap_or_default(),
        scenario.names.format_terms(run_elements),
    ]
}

/// Returns the numbers, names and options of a question that has no scenario to hold its data.
fn collect_stated_values(question: &Question) -> BTreeSet<String> {
    let document = question
        .statement
        .clone()
        .append(question.format_all_prompts());
    let mut values = BTreeSet::new();
    for text in document.collect_texts() {
        let data_spans = text
            .spans()
            .iter()
            .filter(|span| matches!(span.role, TextRole::Identifier | TextRole::NonBreaking));
        values.extend(data_spans.map(|span| span.text.clone()));
    }
    for part in &question.parts {
        if let AnswerFormat::Choice(options) = &part.prompt.format {
            values.extend(options.names().iter().cloned());
        }
    }
    values
}
