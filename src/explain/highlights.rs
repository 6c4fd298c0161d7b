//! Identifies the parts of a question's statement that each solution step highlights.

use super::ScenarioFormatter;
use crate::document::HighlightId;
use crate::model::{
    Action, InternalState, Percept, Run, RunPattern, State, StateBasedAgent, TraceStep,
};
use crate::scenario::NamedAgent;

#[derive(Hash)]
pub enum HighlightTarget<'a> {
    /// A row of τ.
    Transition(&'a RunPattern),
    /// A rule of the agent that has this name.
    AgentRule(&'a str, &'a RunPattern),
    RunTreeNode(&'a Run),
    /// An action that follows a node of a run tree.
    RunTreeAction(&'a Run, Action),
    /// An entry in the table of state scores or of action costs.
    ScoreEntry(&'a RunPattern),
    SeeEntry(State),
    /// An entry of next. `None` is the entry that applies to any internal state.
    NextEntry(Option<InternalState>, Percept),
    ActionEntry(InternalState),
    /// The conditional clause of a temporal rule.
    TemporalRule,
    /// The row that has this name, in a figure that compares alternatives.
    NamedRow(&'a str),
}

impl HighlightTarget<'_> {
    pub fn to_highlight_id(self) -> HighlightId {
        HighlightId::from_key(self)
    }
}

impl ScenarioFormatter<'_> {
    /// Returns the ids for taking `action` after `run`: the tree's node and branch, the rule of
    /// `agent`, and the row of τ.
    pub fn action_highlights(
        self,
        agent: Option<&NamedAgent>,
        run: &Run,
        action: Action,
    ) -> Vec<HighlightId> {
        let mut targets = vec![
            HighlightTarget::RunTreeNode(run),
            HighlightTarget::RunTreeAction(run, action),
        ];
        if let Some(NamedAgent { name, agent, .. }) = agent
            && let Some((pattern, _)) = agent.find_rule_after(run)
        {
            targets.push(HighlightTarget::AgentRule(name, pattern));
        }
        if let Some((pattern, _)) = self.world.tau(run, action) {
            targets.push(HighlightTarget::Transition(pattern));
        }
        targets
            .into_iter()
            .map(HighlightTarget::to_highlight_id)
            .collect()
    }

    /// Returns the ids of every tree node, tree branch and row of τ along `run`.
    pub fn run_highlights(self, run: &Run) -> Vec<HighlightId> {
        run.iter_prefix_action_pairs()
            .flat_map(|(prefix, action)| self.action_highlights(None, &prefix, action))
            .chain([HighlightTarget::RunTreeNode(run).to_highlight_id()])
            .collect()
    }

    /// Returns the ids of the scores and costs that the utility of `run` uses.
    pub fn score_highlights(self, run: &Run) -> Vec<HighlightId> {
        let world = self.world;
        let score_entries = run
            .prefixes()
            .skip(world.count_leading_unscored_states(run))
            .filter_map(|prefix| world.state_scores.lookup(prefix.elements()));
        let cost_entries = run
            .iter_prefix_action_pairs()
            .filter_map(|(prefix, action)| {
                let elements = prefix.elements().chain([action.into()]);
                world.action_costs.lookup(elements)
            });
        score_entries
            .chain(cost_entries)
            .map(|(pattern, _)| HighlightTarget::ScoreEntry(pattern).to_highlight_id())
            .collect()
    }

    /// Returns the ids of the entries of next and action that `step` uses.
    pub fn trace_step_highlights(
        self,
        agent: &StateBasedAgent,
        step: &TraceStep,
    ) -> Vec<HighlightId> {
        // A counter's table shows its entries as they are declared. Other tables show every cell.
        let next_key = if agent.is_counter {
            agent
                .find_next_table_entry_key(step.state_before, step.percept)
                .and_then(|(internal_state, _)| internal_state)
        } else {
            Some(step.state_before)
        };
        let mut ids = vec![HighlightTarget::NextEntry(next_key, step.percept).to_highlight_id()];
        if let Some((action_key, _)) = agent.find_action_entry(step.state_after) {
            ids.push(HighlightTarget::ActionEntry(action_key).to_highlight_id());
        }
        ids
    }
}
