//! Asks for the workspace, and optionally the goals, after several steps.

mod scenario;

use self::scenario::{StepActionSource, TraceScenario};
use super::describe::{
    build_memory_diagram, build_workspace_and_goals_diagram, describe_action, describe_eviction,
    describe_workspace_capacity,
};
use super::items::{build_items_prompt, format_items, to_item_set_answer};
use crate::exercise::prelude::*;
use crate::model::units::memory_stores::{MemoryItemSet, MemorySystem, ProcedureAction};

const IGNORES_CAPACITY: MistakeKind = MistakeKind::new(
    "ignores-attention",
    "letting the workspace keep more than it has room for",
);
const EVICTS_MOST_ATTENDED: MistakeKind =
    MistakeKind::new("drops-most-attended", "dropping the item that matters most");
const STORING_REMOVES_ITEM: MistakeKind = MistakeKind::new(
    "storing-removes",
    "taking an item out of the workspace when it is stored",
);
const RUNS_PROCEDURES_SEQUENTIALLY: MistakeKind = MistakeKind::new(
    "procedures-in-turn",
    "running procedures one after another, not together",
);
const RUNS_FIRST_PROCEDURE_ONLY: MistakeKind = MistakeKind::new(
    "first-procedure-only",
    "running only the first procedure that fits",
);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WorkspaceTraceConfig {
    /// Its procedures choose the actions, which are otherwise listed.
    procedures: bool,
    /// Ask for the intentional store too.
    goals: bool,
}

impl QuestionKind for WorkspaceTraceConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "workspace-trace",
        topic_id: "memory-stores",
        title: "Tracing the workspace",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(Problem::generate(self, context)?.build_question())
    }
}

struct Problem {
    scenario: TraceScenario,
    has_goals_part: bool,
    final_memory: MemorySystem,
    /// The final state if the workspace had no capacity limit.
    unbounded_memory: MemorySystem,
    /// The final state if the procedures ran one at a time. `None` if the actions are listed.
    sequential_memory: Option<MemorySystem>,
}

impl Problem {
    fn generate(
        config: &WorkspaceTraceConfig,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let scenario = TraceScenario::generate(config, context)?;
        let initial = &scenario.initial_memory;
        let mut final_memory = initial.clone();
        for step_index in 0..scenario.step_count {
            let actions = scenario.list_actions_for_step(step_index, &final_memory);
            context.retry_unless(!config.procedures || (2..=3).contains(&actions.len()))?;
            final_memory.apply_actions(&actions);
        }
        let unbounded = MemorySystem {
            workspace_capacity: None,
            ..initial.clone()
        };
        let unbounded_memory =
            scenario.compute_final_memory_from(unbounded, apply_actions_simultaneously);
        context.retry_unless(final_memory.workspace != unbounded_memory.workspace)?;
        context.retry_unless(final_memory.workspace != initial.workspace)?;
        context.retry_unless(!config.goals || final_memory.goals != initial.goals)?;

        let sequential_memory = config
            .procedures
            .then(|| scenario.compute_final_memory(apply_procedures_sequentially));
        if let Some(memory) = &sequential_memory {
            context.retry_unless(final_memory.workspace != memory.workspace)?;
        }
        Ok(Self {
            scenario,
            has_goals_part: config.goals,
            final_memory,
            unbounded_memory,
            sequential_memory,
        })
    }

    fn build_question(&self) -> Question {
        Question::from_parts(self.build_statement(), self.build_parts())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Write the workspace out after each step. Only workspace actions and \
                attention change it.",
            )
            .with_hint(
                "Make all of a step's changes first. Then, if there are too many items, \
                drop those with the least attention.",
            )
    }

    fn build_statement(&self) -> Document {
        let capacity = describe_workspace_capacity(&self.scenario.initial_memory);
        let diagram = build_memory_diagram(&self.scenario.initial_memory);
        match &self.scenario.action_source {
            StepActionSource::Procedures => {
                let rules = text!(
                    "In each step, every procedure whose item is in the workspace as the step \
                     begins runs, all as one action. {}",
                    capacity
                );
                Document::from(rules).with_figure(diagram)
            }
            StepActionSource::Listed(actions) => {
                let actions = Text::join(actions.iter().map(describe_action), "; ");
                Document::from(capacity)
                    .with_figure(diagram)
                    .with_paragraph(text!("It takes one action in each step: {}.", actions))
            }
        }
    }

    fn build_parts(&self) -> Vec<Part> {
        let text = text!(
            "What is in the workspace after {} steps?",
            self.scenario.step_count
        );
        let mut parts = vec![self.build_part("workspace", text, |memory| &memory.workspace)];
        if self.has_goals_part {
            let text = text!("What is in the intentional store then?");
            parts.push(self.build_part("goals", text, |memory| &memory.goals));
        }
        parts
    }

    fn build_part(&self, label: &str, text: Text, get_items: WorkspaceOrGoalsGetter) -> Part {
        build_items_prompt(label, text, get_items(&self.final_memory))
            .with_known_wrong_answers(self.list_mistakes(get_items))
            .into()
    }

    fn list_mistakes(&self, get_items: WorkspaceOrGoalsGetter) -> Vec<KnownWrongAnswer> {
        let scenario = &self.scenario;
        let get_answer = |memory: &MemorySystem| to_item_set_answer(get_items(memory));
        let mut inverted_attention = scenario.initial_memory.clone();
        for weight in &mut inverted_attention.attention_weights {
            *weight = -*weight;
        }
        let mut mistakes = vec![
            IGNORES_CAPACITY.into_known_wrong_answer(
                get_answer(&self.unbounded_memory),
                "That is what you get if nothing is ever dropped. But there is room for only 3.",
            ),
            EVICTS_MOST_ATTENDED.into_known_wrong_answer(
                get_answer(
                    &scenario.compute_final_memory_from(
                        inverted_attention,
                        apply_actions_simultaneously,
                    ),
                ),
                "That is what you get if the item with the most attention is dropped. It is the \
                 one with the least that goes.",
            ),
            STORING_REMOVES_ITEM.into_known_wrong_answer(
                get_answer(&scenario.compute_final_memory(apply_and_delete_stored_items)),
                "That is what you get if a goal leaves the workspace when it is stored. But \
                 storing makes a copy.",
            ),
        ];
        if let Some(memory) = &self.sequential_memory {
            mistakes.push(RUNS_PROCEDURES_SEQUENTIALLY.into_known_wrong_answer(
                get_answer(memory),
                "That is what you get if a procedure sees what another did in the same step. But \
                 all see the workspace as the step began.",
            ));
        }
        mistakes.push(RUNS_FIRST_PROCEDURE_ONLY.into_known_wrong_answer(
            get_answer(&scenario.compute_final_memory(apply_first_action_only)),
            "That is what you get if only one procedure runs in a step. But all that fit run, as \
             one action.",
        ));
        mistakes
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut memory = self.scenario.initial_memory.clone();
        let mut steps = Vec::new();
        for step_index in 0..self.scenario.step_count {
            let actions = self.scenario.list_actions_for_step(step_index, &memory);
            let procedure_indexes = memory.find_triggered_procedure_indexes();
            let change = memory.apply_actions(&actions);
            let summary = text!(
                "Step {}: {}.{}",
                step_index + 1,
                Text::join(actions.iter().map(describe_action), ", "),
                describe_eviction(&change)
            );
            let content =
                Document::from(summary).with_figure(build_workspace_and_goals_diagram(&memory));
            let text = text!("What is in the workspace after step {}?", step_index + 1);
            let step = SolutionStep::new(content)
                .with_highlights(procedure_indexes.into_iter().map(HighlightId::from_key))
                .with_prompt(build_items_prompt("workspace", text, &memory.workspace));
            steps.push(step);
        }
        let goals = text!(", and the goals are {}", format_items(&memory.goals));
        steps.push(SolutionStep::new(text!(
            "So the workspace holds {}{}.",
            format_items(&memory.workspace),
            goals.include_if(self.has_goals_part)
        )));
        steps
    }
}

/// Selects the set that a part asks for.
type WorkspaceOrGoalsGetter = fn(&MemorySystem) -> &MemoryItemSet;

/// The correct semantics of a step. Each of the `apply_*` functions below is a misconception.
fn apply_actions_simultaneously(memory: &mut MemorySystem, actions: &[ProcedureAction]) {
    memory.apply_actions(actions);
}

fn apply_first_action_only(memory: &mut MemorySystem, actions: &[ProcedureAction]) {
    memory.apply_actions(&actions[..actions.len().min(1)]);
}

fn apply_and_delete_stored_items(memory: &mut MemorySystem, actions: &[ProcedureAction]) {
    let deletions = actions.iter().filter_map(|action| match action {
        ProcedureAction::StoreGoal(item) => Some(ProcedureAction::Delete(*item)),
        _ => None,
    });
    memory.apply_actions(&actions.iter().cloned().chain(deletions).collect_vec());
}

/// Tests each trigger after the earlier procedures have run, and evicts only at the end.
fn apply_procedures_sequentially(memory: &mut MemorySystem, _: &[ProcedureAction]) {
    let capacity = memory.workspace_capacity.take();
    for procedure in memory.procedures.clone() {
        if memory.workspace.contains(&procedure.trigger) {
            memory.apply_actions(&[procedure.action]);
        }
    }
    memory.workspace_capacity = capacity;
    memory.apply_actions(&[]);
}
