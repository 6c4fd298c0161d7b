//! Generates a memory system and the actions that it takes, and simulates them.

use super::WorkspaceTraceConfig;
use crate::exercise::kinds::memory_stores::items::{
    choose_random_items, generate_attention_weights,
};
use crate::exercise::prelude::*;
use crate::model::units::memory_stores::{
    MemoryItem, MemoryProcedure, MemorySystem, ProcedureAction,
};

const ITEM_COUNT: usize = 6;
const WORKSPACE_CAPACITY: usize = 3;

/// Applies the actions of one step to a memory system.
type ApplyStepActionsFn = fn(&mut MemorySystem, &[ProcedureAction]);

pub(super) enum StepActionSource {
    /// The triggered procedures supply the actions.
    Procedures,
    /// Each step takes the next of these.
    Listed(Vec<ProcedureAction>),
}

pub(super) struct TraceScenario {
    pub initial_memory: MemorySystem,
    pub action_source: StepActionSource,
    pub step_count: usize,
}

impl TraceScenario {
    pub fn generate(
        config: &WorkspaceTraceConfig,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let mut initial_memory = MemorySystem {
            workspace: choose_random_items(context.rng, WORKSPACE_CAPACITY, ITEM_COUNT),
            attention_weights: generate_attention_weights(context.rng, ITEM_COUNT),
            workspace_capacity: Some(WORKSPACE_CAPACITY),
            ..MemorySystem::default()
        };
        if config.goals {
            initial_memory.goals = choose_random_items(context.rng, 1, ITEM_COUNT);
        }
        if config.procedures {
            initial_memory.procedures = generate_procedures(config, context.rng);
            return Ok(Self {
                initial_memory,
                action_source: StepActionSource::Procedures,
                step_count: if config.goals { 3 } else { 2 },
            });
        }
        let actions = generate_actions(initial_memory.clone(), context)?;
        Ok(Self {
            initial_memory,
            step_count: actions.len(),
            action_source: StepActionSource::Listed(actions),
        })
    }

    /// Lists the actions of the step at `step_index`, which begins with `memory`.
    pub fn list_actions_for_step(
        &self,
        step_index: usize,
        memory: &MemorySystem,
    ) -> Vec<ProcedureAction> {
        match &self.action_source {
            StepActionSource::Procedures => memory.collect_triggered_procedure_actions(),
            StepActionSource::Listed(actions) => vec![actions[step_index].clone()],
        }
    }

    pub fn compute_final_memory(&self, apply_step: ApplyStepActionsFn) -> MemorySystem {
        self.compute_final_memory_from(self.initial_memory.clone(), apply_step)
    }

    pub fn compute_final_memory_from(
        &self,
        mut memory: MemorySystem,
        apply_step: ApplyStepActionsFn,
    ) -> MemorySystem {
        for step_index in 0..self.step_count {
            let actions = self.list_actions_for_step(step_index, &memory);
            apply_step(&mut memory, &actions);
        }
        memory
    }
}

/// Generates two insertions and one other action. An insertion takes an item that is outside the
/// workspace at that step, and the other action takes one that is inside.
fn generate_actions(
    mut memory: MemorySystem,
    context: &mut GenerationContext,
) -> GenerationResult<Vec<ProcedureAction>> {
    let other_constructor = context.rng.choose_from_array([
        ProcedureAction::StoreGoal,
        ProcedureAction::External,
        ProcedureAction::Delete,
    ]);
    let constructors = context.rng.shuffle_items([
        ProcedureAction::Insert,
        ProcedureAction::Insert,
        other_constructor,
    ]);
    let mut actions = Vec::new();
    for build_action in constructors {
        let candidates = (0..ITEM_COUNT).map(MemoryItem).filter(|&item| {
            let is_insertion = matches!(build_action(item), ProcedureAction::Insert(_));
            memory.workspace.contains(&item) != is_insertion
        });
        let action = build_action(context.choose_item(candidates, "an item")?);
        memory.apply_actions(std::slice::from_ref(&action));
        actions.push(action);
    }
    Ok(actions)
}

/// No item is both inserted and deleted, so the parts of a composed action never conflict.
fn generate_procedures(config: &WorkspaceTraceConfig, rng: &mut SeededRng) -> Vec<MemoryProcedure> {
    let triggers = rng.shuffle_items((0..ITEM_COUNT).map(MemoryItem));
    let targets = rng.shuffle_items((0..ITEM_COUNT).map(MemoryItem));
    let last_action = if config.goals {
        ProcedureAction::StoreGoal(triggers[4])
    } else {
        ProcedureAction::External(triggers[4])
    };
    let actions = [
        ProcedureAction::Insert(targets[0]),
        ProcedureAction::Insert(targets[1]),
        ProcedureAction::Insert(targets[2]),
        ProcedureAction::Delete(targets[3]),
        last_action,
    ];
    let procedures = std::iter::zip(triggers, actions)
        .filter(|(trigger, action)| *action != ProcedureAction::Insert(*trigger))
        .map(|(trigger, action)| MemoryProcedure { trigger, action });
    rng.shuffle_items(procedures)
}
