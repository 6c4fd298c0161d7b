//! The ways in which solving a world can fail.

use crate::model::Run;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitExceeded {
    /// There are too many runs to enumerate.
    RunCount,
    /// There are too many situations, or too many edges between them.
    GraphSize,
    /// There is too much arithmetic. `max_feasible_horizon` is `None` unless the world has a
    /// horizon and a shorter one would be within the budget.
    ArithmeticWork { max_feasible_horizon: Option<usize> },
    /// The common denominator has too many digits.
    DenominatorSize,
}

/// Why the runs of an agent could not be explored to their ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EnumerationError {
    /// The agent has no rule after this run.
    MissingRule(Run),
    LimitExceeded(LimitExceeded),
}

/// Why a world's values cannot be computed. Each run in a variant is an example of the error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WorldEvaluationError {
    Enumeration(EnumerationError),
    /// This run returns to an earlier situation, and there is no horizon.
    NonTerminating(Run),
    /// This run needs a score for its last state.
    MissingScore(Run),
}

impl From<LimitExceeded> for WorldEvaluationError {
    fn from(limit: LimitExceeded) -> Self {
        Self::Enumeration(EnumerationError::LimitExceeded(limit))
    }
}
