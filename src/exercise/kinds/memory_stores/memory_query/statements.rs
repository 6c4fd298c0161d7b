//! Asks which statements match a query, and what the workspace holds afterwards.

use super::query::QueryWithMatches;
use crate::exercise::kinds::memory_stores::describe::build_memory_diagram;
use crate::exercise::kinds::memory_stores::items::{
    build_items_prompt, choose_random_items, format_items, to_item_set_answer,
};
use crate::exercise::prelude::*;
use crate::model::units::memory_stores::{
    MemoryItemSet, MemorySystem, ProcedureAction, QueriedMemoryStore,
};

const FIRST_MATCH_ONLY: MistakeKind =
    MistakeKind::new("first-match-only", "bringing in only the first match");
const REPLACES_WORKSPACE: MistakeKind = MistakeKind::new(
    "query-replaces",
    "emptying the workspace when a query brings things in",
);

const ITEM_COUNT: usize = 7;
/// The number of items that each statement mentions.
const STATEMENT_SIZES: [usize; 5] = [2, 3, 3, 3, 3];

pub(super) struct Problem {
    query: QueryWithMatches,
    final_workspace: MemoryItemSet,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let rng = &mut *context.rng;
        let statements = STATEMENT_SIZES.map(|size| choose_random_items(rng, size, ITEM_COUNT));
        let memory = MemorySystem {
            statements: rng.shuffle_items(statements.into_iter().unique()),
            workspace: choose_random_items(rng, 3, ITEM_COUNT),
            ..MemorySystem::default()
        };
        let cues = MemoryItemSet::from_iter(rng.choose_multiple(2, memory.workspace.clone()));
        let mut final_memory = memory.clone();
        let action = ProcedureAction::Query(QueriedMemoryStore::Declarative, cues.clone());
        final_memory.apply_actions(&[action]);
        let query = QueryWithMatches::new(memory, QueriedMemoryStore::Declarative, cues);
        context.retry_unless(query.match_indexes.len() == 1 + context.target_index(2))?;
        context.retry_unless(final_memory.workspace != query.memory.workspace)?;
        Ok(Self {
            query,
            final_workspace: final_memory.workspace,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_matches_part())
            .with_part(self.build_final_workspace_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Go through the statements, and tick those that mention every item of the \
                query.",
            )
    }

    fn build_statement(&self) -> Document {
        let cues = format_items(&self.query.cues);
        Document::from(
            "A statement matches a query if it mentions all of the query's items. Each \
            match adds every item that it mentions to the workspace, which has room for them \
            all.",
        )
        .with_figure(build_memory_diagram(&self.query.memory))
        .with_paragraph(text!(
            "The agent queries the declarative store with {}.",
            cues
        ))
    }

    fn build_matches_part(&self) -> Part {
        let first_match_only = FIRST_MATCH_ONLY.into_known_wrong_answer(
            AnswerValue::from_set_members(self.query.match_indexes.first().copied()),
            "A query does not stop at its first match.",
        );
        self.query
            .build_matches_prompt(text!("Which statements match?"))
            .with_known_wrong_answers([
                self.query.build_matches_any_cue_mistake(),
                first_match_only,
            ])
            .into()
    }

    fn build_final_workspace_part(&self) -> Part {
        let memory = self.query.memory.clone();
        let replaces_workspace = REPLACES_WORKSPACE.into_known_wrong_answer(
            to_item_set_answer(&collect_mentioned_items(&memory, &self.query.match_indexes)),
            "That is only what the matches mention. What was there before stays.",
        );
        let text = text!("What is in the workspace afterwards?");
        let prompt = build_items_prompt("workspace", text, &self.final_workspace)
            .with_known_wrong_answers([replaces_workspace]);
        Part::from(prompt).with_follow_through(move |earlier_values| {
            let AnswerValue::Set(statement_indexes) = earlier_values.first()? else {
                return None;
            };
            let items = &memory.workspace | &collect_mentioned_items(&memory, statement_indexes);
            let is_trivial = items == memory.workspace;
            Some(FollowThroughAnswer::new(to_item_set_answer(&items)).with_trivial(is_trivial))
        })
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        self.query.build_solution_steps(text!(
            "Both are in {}. So the workspace comes to hold {}.",
            self.query.format_matches(),
            format_items(&self.final_workspace)
        ))
    }
}

fn collect_mentioned_items<'i>(
    memory: &MemorySystem,
    statement_indexes: impl IntoIterator<Item = &'i usize>,
) -> MemoryItemSet {
    statement_indexes
        .into_iter()
        .flat_map(|&index| &memory.statements[index])
        .copied()
        .collect()
}
