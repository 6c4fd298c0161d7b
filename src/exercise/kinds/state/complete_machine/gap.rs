//! A missing entry of a state-based agent's tables, and the encoding of the value that fills it.

use std::ops::Range;

use crate::exercise::prelude::*;
use crate::model::{AffineInternalStateUpdate, InternalState, Percept, StateBasedAgent};
use crate::scenario::TemporalRule;

/// An entry of the next table or of the action table.
///
/// The value of a gap is an index into one list: the rule's internal states, and then the actions.
#[derive(Clone, Copy)]
pub(super) enum Gap {
    Next(InternalState, Percept),
    Action(InternalState),
}

impl Gap {
    pub fn list_all(rule: &TemporalRule) -> Vec<Self> {
        let mut gaps = Vec::new();
        for &state in rule.agent.actions.keys() {
            gaps.push(Self::Action(state));
            gaps.extend(
                rule.percepts
                    .iter()
                    .map(|&percept| Self::Next(state, percept)),
            );
        }
        gaps
    }

    pub fn internal_state(self) -> InternalState {
        match self {
            Self::Next(state, _) | Self::Action(state) => state,
        }
    }

    pub fn highlight_id(self) -> HighlightId {
        let target = match self {
            Self::Next(state, percept) => HighlightTarget::NextEntry(Some(state), percept),
            Self::Action(state) => HighlightTarget::ActionEntry(state),
        };
        target.to_highlight_id()
    }

    pub fn allowed_values(self, rule: &TemporalRule, action_count: usize) -> Range<usize> {
        let offset = get_first_action_gap_value(rule);
        match self {
            Self::Next(..) => 0..offset,
            Self::Action(_) => offset..offset + action_count,
        }
    }

    pub fn expected_value(self, rule: &TemporalRule) -> usize {
        match self {
            Self::Next(state, percept) => rule.agent.next(state, percept).0 as usize,
            Self::Action(state) => get_first_action_gap_value(rule) + rule.agent.actions[&state].0,
        }
    }

    /// Sets this entry of `agent` to `value`, which must be one of [`Self::allowed_values`].
    pub fn set_value(self, rule: &TemporalRule, agent: &mut StateBasedAgent, value: usize) {
        match self {
            Self::Next(state, percept) => {
                let update = AffineInternalStateUpdate::from_constant(InternalState(value as i64));
                agent.next.insert((Some(state), percept), update);
            }
            Self::Action(state) => {
                agent
                    .actions
                    .insert(state, Action(value - get_first_action_gap_value(rule)));
            }
        }
    }
}

/// Returns the value that encodes the first action.
fn get_first_action_gap_value(rule: &TemporalRule) -> usize {
    rule.named_agent.internal_state_names.len()
}
