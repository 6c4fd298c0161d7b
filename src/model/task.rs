//! Achievement and maintenance tasks (§2.6).

use super::suffix_table::SuffixTable;

/// An achievement task (reach the set G), a maintenance task (never enter the set B), or both.
#[derive(Clone, Debug, Default)]
pub struct Task {
    /// G. If it is empty, the task has no goal.
    pub goal_patterns: SuffixTable<()>,
    /// B.
    pub bad_patterns: SuffixTable<()>,
}

/// The status of a task after a prefix of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TaskStatus {
    /// No goal has been reached yet.
    Pending,
    /// The run succeeds unless it enters a bad state.
    Satisfied,
    Failed,
}

/// Whether one state of a run is in G, and whether it is in B.
#[derive(Clone, Copy)]
pub(crate) struct GoalAndBadSetMembership {
    pub is_goal: bool,
    pub is_bad: bool,
}

impl Task {
    pub fn is_defined(&self) -> bool {
        !self.goal_patterns.is_empty() || !self.bad_patterns.is_empty()
    }

    /// Returns whether no continuation of the run can change `status`.
    pub fn is_status_final(&self, status: TaskStatus) -> bool {
        match status {
            TaskStatus::Pending => false,
            TaskStatus::Satisfied => self.bad_patterns.is_empty(),
            TaskStatus::Failed => true,
        }
    }

    pub fn initial_status(&self) -> TaskStatus {
        if self.goal_patterns.is_empty() {
            TaskStatus::Satisfied
        } else {
            TaskStatus::Pending
        }
    }
}

impl TaskStatus {
    /// Returns the status after one more state.
    pub(crate) fn advance_by_visited_state(self, membership: GoalAndBadSetMembership) -> Self {
        if membership.is_bad {
            Self::Failed
        } else if membership.is_goal && self == Self::Pending {
            Self::Satisfied
        } else {
            self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOAL_STATE: GoalAndBadSetMembership = GoalAndBadSetMembership {
        is_goal: true,
        is_bad: false,
    };
    const BAD_STATE: GoalAndBadSetMembership = GoalAndBadSetMembership {
        is_goal: false,
        is_bad: true,
    };

    #[test]
    fn a_bad_state_fails_a_satisfied_task() {
        assert_eq!(
            TaskStatus::Satisfied.advance_by_visited_state(BAD_STATE),
            TaskStatus::Failed
        );
    }

    #[test]
    fn a_goal_satisfies_only_a_pending_task() {
        assert_eq!(
            TaskStatus::Pending.advance_by_visited_state(GOAL_STATE),
            TaskStatus::Satisfied
        );
        assert_eq!(
            TaskStatus::Failed.advance_by_visited_state(GOAL_STATE),
            TaskStatus::Failed
        );
    }
}
