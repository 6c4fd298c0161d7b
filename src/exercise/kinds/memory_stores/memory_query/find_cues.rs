//! Asks for a sequence of queries that brings a given item into the workspace.

use super::query::find_match_indexes;
use crate::exercise::kinds::memory_stores::describe::{
    build_memory_diagram, build_workspace_and_goals_diagram, describe_eviction,
    describe_workspace_capacity, format_statement_label,
};
use crate::exercise::kinds::memory_stores::items::{
    ITEM_NAMES, build_items_prompt, format_item, format_items, generate_attention_weights,
};
use crate::exercise::prelude::*;
use crate::model::units::memory_stores::{
    MemoryItem, MemoryItemSet, MemorySystem, QueriedMemoryStore,
};

const USES_ABSENT_CUE: MistakeKind = MistakeKind::new(
    "cue-not-in-workspace",
    "querying with an item that is not in the workspace",
);
const STOPS_EARLY: MistakeKind = MistakeKind::new(
    "stops-short",
    "stopping before the item is in the workspace",
);

const STATEMENT_COUNT: usize = 6;
/// The number of statements on the path from the initial item to the target.
const PATH_LENGTH: usize = 3;

pub(super) struct Problem {
    memory: MemorySystem,
    target: MemoryItem,
    /// A shortest correct answer.
    cues: Vec<MemoryItem>,
}

impl Problem {
    pub fn generate(rng: &mut SeededRng) -> GenerationResult<Self> {
        let items = rng.shuffle_items((0..ITEM_NAMES.len()).map(MemoryItem));
        // The statements are the edges of a tree: the path first, and then random branches.
        let mut statements = Vec::new();
        for index in 1..=STATEMENT_COUNT {
            let parent_index = if index <= PATH_LENGTH {
                index - 1
            } else {
                rng.random_index(index)
            };
            statements.push(MemoryItemSet::from([items[parent_index], items[index]]));
        }
        let memory = MemorySystem {
            statements: rng.shuffle_items(statements),
            attention_weights: generate_attention_weights(rng, ITEM_NAMES.len()),
            workspace_capacity: Some(3),
            workspace: [items[0]].into(),
            ..MemorySystem::default()
        };
        let target = items[PATH_LENGTH];
        let cues = memory
            .find_shortest_cue_sequence(target)
            .ok_or(GenerationError::Retry)?;
        Ok(Self {
            memory,
            target,
            cues,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(text!(
                "Work backwards. Which statements mention {}, and how could their other item come \
                 in?",
                format_item(self.target)
            ))
    }

    fn build_statement(&self) -> Document {
        let rules = text!(
            "In each step the agent queries the declarative store with one item that is in its \
             workspace. Every statement that mentions that item adds its other item. {}",
            describe_workspace_capacity(&self.memory)
        );
        Document::from(rules).with_figure(build_memory_diagram(&self.memory))
    }

    fn build_part(&self) -> Part {
        let cue_indexes = self.cues.iter().map(|cue| cue.0).collect_vec();
        let without_first = AnswerValue::Sequence(cue_indexes[1..].into());
        let without_last = AnswerValue::Sequence(cue_indexes[..cue_indexes.len() - 1].into());
        let text = text!(
            "Give items to query with, in order, that leave {} in the workspace.",
            format_item(self.target)
        );
        let prompt = AnswerPrompt::sequence("queries", text, &ITEM_NAMES, cue_indexes);
        let memory = self.memory.clone();
        let target = self.target;
        Part::with_validator(prompt, move |cue_indexes: &Vec<usize>| {
            validate_cues_retrieve_target(memory.clone(), target, cue_indexes)
        })
        .with_candidate_mistakes([without_first, without_last])
        .with_marks(3)
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut memory = self.memory.clone();
        let mut steps = Vec::new();
        for &cue in &self.cues {
            let match_indexes =
                find_match_indexes(&memory, QueriedMemoryStore::Declarative, &[cue].into());
            let change = memory.retrieve_into_workspace_by_cue(cue);
            let summary = text!(
                "A query with {} matches {}.{}",
                format_item(cue),
                Text::join_identifiers(match_indexes.iter().copied().map(format_statement_label)),
                describe_eviction(&change)
            );
            let content =
                Document::from(summary).with_figure(build_workspace_and_goals_diagram(&memory));
            let text = text!(
                "Query with {} next. What is in the workspace then?",
                format_item(cue)
            );
            let step = SolutionStep::new(content)
                .with_highlights(match_indexes.into_iter().map(HighlightId::from_key))
                .with_prompt(build_items_prompt("workspace", text, &memory.workspace));
            steps.push(step);
        }
        steps.push(SolutionStep::new(text!(
            "So querying with {} brings in {}.",
            format_items(&self.cues),
            format_item(self.target)
        )));
        steps
    }
}

fn validate_cues_retrieve_target(
    mut memory: MemorySystem,
    target: MemoryItem,
    cue_indexes: &[usize],
) -> ValidationResult {
    for (query_index, cue) in cue_indexes.iter().copied().map(MemoryItem).enumerate() {
        if !memory.workspace.contains(&cue) {
            let feedback = text!(
                "Query {} is with {}, but the workspace then holds only {}.",
                query_index + 1,
                format_item(cue),
                format_items(&memory.workspace)
            );
            return Err(WrongAnswerFeedback::new(USES_ABSENT_CUE, feedback));
        }
        memory.retrieve_into_workspace_by_cue(cue);
    }
    if memory.workspace.contains(&target) {
        return Ok(());
    }
    let feedback = text!(
        "That leaves {} in the workspace, and not {}.",
        format_items(&memory.workspace),
        format_item(target)
    );
    Err(WrongAnswerFeedback::new(STOPS_EARLY, feedback))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Validates `cue_indexes` on the path 0, 1, 2, from item 0 to item 2.
    fn validate_on_path(cue_indexes: &[usize]) -> Result<(), Option<MistakeKind>> {
        let memory = MemorySystem {
            statements: vec![[0, 1].map(MemoryItem).into(), [1, 2].map(MemoryItem).into()],
            workspace: [MemoryItem(0)].into(),
            ..MemorySystem::default()
        };
        validate_cues_retrieve_target(memory, MemoryItem(2), cue_indexes)
            .map_err(|feedback| feedback.mistake_kind)
    }

    #[test]
    fn a_longer_sequence_than_necessary_is_correct() {
        assert_eq!(validate_on_path(&[0, 0, 1]), Ok(()));
    }

    #[test]
    fn a_cue_must_be_in_the_workspace() {
        assert_eq!(validate_on_path(&[1]), Err(Some(USES_ABSENT_CUE)));
    }

    #[test]
    fn a_sequence_that_does_not_reach_the_target_is_incorrect() {
        assert_eq!(validate_on_path(&[]), Err(Some(STOPS_EARLY)));
        assert_eq!(validate_on_path(&[0]), Err(Some(STOPS_EARLY)));
    }
}
