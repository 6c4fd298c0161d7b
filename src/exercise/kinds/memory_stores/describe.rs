//! Presents a memory system as prose, and as a diagram of its stores around the workspace.

use super::items::{format_item, format_items};
use crate::document::DiagramBox;
use crate::exercise::prelude::*;
use crate::model::units::memory_stores::{
    MemoryEpisode, MemoryItem, MemoryItemSet, MemoryProcedure, MemorySystem, ProcedureAction,
    WorkspaceChange,
};

pub(super) fn describe_action(action: &ProcedureAction) -> Text {
    match action {
        ProcedureAction::External(item) => text!("touch {} (external)", format_item(*item)),
        ProcedureAction::StoreGoal(item) => text!("store {} as a goal", format_item(*item)),
        ProcedureAction::Insert(item) => text!("insert {}", format_item(*item)),
        ProcedureAction::Delete(item) => text!("delete {}", format_item(*item)),
        ProcedureAction::Query(_, cues) => text!("query with {}", format_items(cues)),
    }
}

/// Returns empty text if the workspace is unbounded.
pub(super) fn describe_workspace_capacity(memory: &MemorySystem) -> Text {
    memory.workspace_capacity.map_or_default(|capacity| {
        text!(
            "After each step, the workspace keeps only the {} items with the most attention.",
            capacity
        )
    })
}

/// Returns a sentence with a leading space, or empty text if `change` evicted nothing.
pub(super) fn describe_eviction(change: &WorkspaceChange) -> Text {
    let sentence = text!(
        " That makes {} items, so attention drops {}.",
        change.candidate_items.len(),
        format_items(&change.evicted_items)
    );
    sentence.include_if(!change.evicted_items.is_empty())
}

pub(super) fn format_statement_label(index: usize) -> String {
    format!("S{}", index + 1)
}

pub(super) fn format_episode_label(index: usize) -> String {
    format!("Ep{}", index + 1)
}

/// Builds a diagram of the workspace and each store that is not empty.
/// `HighlightId::from_key(index)` highlights a procedure, a statement or an episode.
pub(super) fn build_memory_diagram(memory: &MemorySystem) -> Figure {
    let left_column = [
        build_store_entries_box("Procedural", &memory.procedures, |_, procedure| {
            describe_procedure(procedure)
        }),
        build_store_entries_box("Declarative", &memory.statements, describe_statement),
        build_store_entries_box("Episodic", &memory.episodes, describe_episode),
    ];
    let right_column = [
        build_attention_box(&memory.attention_weights),
        build_goals_box(memory),
    ];
    Figure::BoxDiagram(vec![
        left_column.into_iter().flatten().collect(),
        vec![build_workspace_box(memory)],
        right_column.into_iter().flatten().collect(),
    ])
}

/// Builds a diagram of what a step can change: the workspace and the goals.
pub(super) fn build_workspace_and_goals_diagram(memory: &MemorySystem) -> Figure {
    Figure::BoxDiagram(vec![
        vec![build_workspace_box(memory)],
        Vec::from_iter(build_goals_box(memory)),
    ])
}

fn describe_procedure(procedure: &MemoryProcedure) -> Text {
    text!(
        "if {}: {}",
        format_item(procedure.trigger),
        describe_action(&procedure.action)
    )
}

fn describe_statement(index: usize, items: &MemoryItemSet) -> Text {
    let mut names = items.iter().copied().map(format_item);
    let subject = names.next();
    text!(
        "{label}: {subject} is {relation} {objects}",
        label = Text::identifier(format_statement_label(index)),
        subject = subject,
        relation = if items.len() > 2 { "between" } else { "near" },
        objects = Text::join_with_conjunction(names, "and")
    )
}

fn describe_episode(index: usize, MemoryEpisode(segments): &MemoryEpisode) -> Text {
    let label = Text::identifier(format_episode_label(index));
    let segments = segments
        .iter()
        .map(|(items, grade)| text!("[{}] {}", format_items(items), grade));
    text!("{}: {}", label, Text::join(segments, "  "))
}

/// Builds a box with a highlightable line for each of `entries`, unless there are none.
fn build_store_entries_box<T>(
    title: &str,
    entries: &[T],
    describe_entry: impl Fn(usize, &T) -> Text,
) -> Option<DiagramBox> {
    let lines = entries.iter().enumerate().map(|(index, entry)| {
        describe_entry(index, entry).with_highlight_id(HighlightId::from_key(index))
    });
    (!entries.is_empty()).then(|| build_box(title, lines.collect()))
}

fn build_attention_box(weights: &[i64]) -> Option<DiagramBox> {
    let entries = weights
        .iter()
        .enumerate()
        .map(|(index, &weight)| text!("{} {}", format_item(MemoryItem(index)), weight))
        .collect_vec();
    let lines = entries.chunks(2).map(|pair| Text::join(pair, ", "));
    (!weights.is_empty()).then(|| build_box("Attentional", lines.collect()))
}

fn build_workspace_box(memory: &MemorySystem) -> DiagramBox {
    build_box("Workspace", vec![format_items(&memory.workspace)])
}

fn build_goals_box(memory: &MemorySystem) -> Option<DiagramBox> {
    (!memory.goals.is_empty()).then(|| build_box("Intentional", vec![format_items(&memory.goals)]))
}

fn build_box(title: &str, lines: Vec<Text>) -> DiagramBox {
    DiagramBox {
        title: Text::strong(title),
        lines,
        children: Vec::new(),
    }
}
