//! Explains which statements or episodes match one query.

use crate::exercise::kinds::memory_stores::describe::{
    format_episode_label, format_statement_label,
};
use crate::exercise::kinds::memory_stores::items::format_item;
use crate::exercise::prelude::*;
use crate::model::units::memory_stores::{
    MemoryItem, MemoryItemSet, MemorySystem, QueriedMemoryStore,
};

const MATCHES_ANY_CUE: MistakeKind =
    MistakeKind::new("matches-any-cue", "matching on any one item of a query");

pub(super) struct QueryWithMatches {
    pub memory: MemorySystem,
    source: QueriedMemoryStore,
    pub cues: MemoryItemSet,
    /// The entries of the store that match all of `cues`.
    pub match_indexes: Vec<usize>,
}

impl QueryWithMatches {
    pub fn new(memory: MemorySystem, source: QueriedMemoryStore, cues: MemoryItemSet) -> Self {
        let match_indexes = find_match_indexes(&memory, source, &cues);
        Self {
            memory,
            source,
            cues,
            match_indexes,
        }
    }

    pub fn build_matches_prompt(&self, text: Text) -> AnswerPrompt {
        AnswerPrompt::set(
            "matches",
            text,
            &self.list_store_entry_labels(),
            self.match_indexes.iter().copied(),
        )
    }

    pub fn build_matches_any_cue_mistake(&self) -> KnownWrongAnswer {
        let indexes = self
            .cues
            .iter()
            .flat_map(|&cue| self.find_cue_match_indexes(cue));
        let mistake = MATCHES_ANY_CUE.into_known_wrong_answer(
            AnswerValue::from_set_members(indexes),
            "That is what you get if one of the query's items is enough. But a match needs both.",
        );
        mistake.require_distinct()
    }

    /// Builds a step for each cue, and then one that has `conclusion` and highlights the matches.
    pub fn build_solution_steps(&self, conclusion: Text) -> Vec<SolutionStep> {
        let mut steps = self
            .cues
            .iter()
            .map(|&cue| self.build_single_cue_matches_step(cue))
            .collect_vec();
        let highlights = self.match_indexes.iter().map(HighlightId::from_key);
        steps.push(SolutionStep::new(conclusion).with_highlights(highlights));
        steps
    }

    fn build_single_cue_matches_step(&self, cue: MemoryItem) -> SolutionStep {
        let indexes = self.find_cue_match_indexes(cue);
        let grade_condition = text!(" in a stretch whose grade is high enough")
            .include_if(self.source == QueriedMemoryStore::Episodic);
        let condition = format_item(cue) + grade_condition;
        let content = text!(
            "These have {}: {}.",
            &condition,
            self.format_store_entry_labels(&indexes)
        );
        let text = text!("Which have {}?", condition);
        SolutionStep::new(content)
            .with_highlights(indexes.iter().map(HighlightId::from_key))
            .with_prompt(AnswerPrompt::set(
                "matches",
                text,
                &self.list_store_entry_labels(),
                indexes,
            ))
    }

    /// Finds the entries that match `cue` alone.
    pub fn find_cue_match_indexes(&self, cue: MemoryItem) -> Vec<usize> {
        find_match_indexes(&self.memory, self.source, &[cue].into())
    }

    pub fn format_matches(&self) -> Text {
        self.format_store_entry_labels(&self.match_indexes)
    }

    fn format_store_entry_labels(&self, indexes: &[usize]) -> Text {
        let labels = self.list_store_entry_labels();
        Text::join_identifiers(indexes.iter().map(|&index| &labels[index]))
    }

    fn list_store_entry_labels(&self) -> Vec<String> {
        match self.source {
            QueriedMemoryStore::Declarative => (0..self.memory.statements.len())
                .map(format_statement_label)
                .collect(),
            QueriedMemoryStore::Episodic => (0..self.memory.episodes.len())
                .map(format_episode_label)
                .collect(),
        }
    }
}

pub(super) fn find_match_indexes(
    memory: &MemorySystem,
    source: QueriedMemoryStore,
    cues: &MemoryItemSet,
) -> Vec<usize> {
    let matches = memory.query_store(source, cues);
    matches.into_iter().map(|(index, _)| index).collect()
}
