//! Standard agents, whose action depends on the whole run (§2.5).

use super::perception::PerceptionFunction;
use super::run::{Action, State};
use super::suffix_table::{RunPattern, SuffixCursor, SuffixTable};

/// Ag: R^E → Ac, as rules on the run's suffix. It is reactive if each pattern is a single element.
#[derive(Clone, Debug, Default)]
pub struct StandardAgent {
    pub state_rules: SuffixTable<Action>,
    pub percept_rules: SuffixTable<Action>,
    pub see: PerceptionFunction,
}

/// The position of a run in each of a standard agent's rule tables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RuleCursors {
    state_rules: SuffixCursor,
    percept_rules: SuffixCursor,
}

impl RuleCursors {
    pub(super) const START: Self = Self {
        state_rules: SuffixCursor::START,
        percept_rules: SuffixCursor::START,
    };
}

impl StandardAgent {
    pub(super) fn advance_cursors_by_action(
        &self,
        cursors: RuleCursors,
        action: Action,
    ) -> RuleCursors {
        RuleCursors {
            state_rules: self.state_rules.advance_cursor(cursors.state_rules, action),
            percept_rules: self
                .percept_rules
                .advance_cursor(cursors.percept_rules, action),
        }
    }

    pub(super) fn advance_cursors_by_state(
        &self,
        cursors: RuleCursors,
        state: State,
    ) -> RuleCursors {
        let percept = self.see.see(state);
        RuleCursors {
            state_rules: self.state_rules.advance_cursor(cursors.state_rules, state),
            percept_rules: self
                .percept_rules
                .advance_cursor(cursors.percept_rules, percept),
        }
    }

    /// Returns the most specific rule that matches. A state rule wins a tie with a percept rule.
    pub(super) fn find_matching_rule(&self, cursors: RuleCursors) -> Option<&(RunPattern, Action)> {
        let percept_rule = self.percept_rules.matching_entry(cursors.percept_rules);
        let state_rule = self.state_rules.matching_entry(cursors.state_rules);
        // `max_by_key` returns the last of equal elements.
        percept_rule
            .into_iter()
            .chain(state_rule)
            .max_by_key(|(pattern, _)| pattern.specificity())
    }
}
