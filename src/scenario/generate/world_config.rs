//! What a template and its kind ask of a random world.

use crate::model::Scoring;
use crate::rng::IntRange;

/// What a kind of question requires of its world.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldRequirements {
    pub needs_probabilities: bool,
    pub needs_utility: bool,
    pub needs_task: bool,
    pub min_agent_count: u8,
}

impl WorldRequirements {
    pub const NONE: Self = Self {
        needs_probabilities: false,
        needs_utility: false,
        needs_task: false,
        min_agent_count: 0,
    };
    pub const AGENT: Self = Self {
        min_agent_count: 1,
        ..Self::NONE
    };
    pub const TASK: Self = Self {
        needs_task: true,
        ..Self::NONE
    };
    pub const UTILITY: Self = Self {
        needs_probabilities: true,
        needs_utility: true,
        ..Self::NONE
    };

    pub fn union(self, other: Self) -> Self {
        Self {
            needs_probabilities: self.needs_probabilities || other.needs_probabilities,
            needs_utility: self.needs_utility || other.needs_utility,
            needs_task: self.needs_task || other.needs_task,
            min_agent_count: self.min_agent_count.max(other.min_agent_count),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "TaskShape")]
pub enum GeneratedTaskKind {
    Reach,
    Avoid,
    Both,
}

/// Each field is described in `docs/drawn.md`.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Shape")]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each is an independent TOML key"
)]
pub struct WorldConfig {
    pub stories: Vec<String>,
    pub steps: u8,
    #[serde(rename = "choices")]
    pub choice_state_count: IntRange,
    #[serde(rename = "actions")]
    pub actions_per_choice: u8,
    #[serde(rename = "outcomes")]
    pub successor_count: IntRange,
    #[serde(rename = "rules")]
    pub max_transitions: u8,
    #[serde(rename = "runs")]
    pub runs_per_agent: IntRange,
    #[serde(rename = "history")]
    pub is_history_dependent: bool,
    #[serde(rename = "swap")]
    pub has_swapped_successors: bool,
    pub whole_runs: bool,
    #[serde(rename = "stops")]
    pub has_terminating_action: bool,
    pub loops: bool,
    #[serde(rename = "hidden")]
    pub partially_observable: bool,
    pub scoring: Vec<Scoring>,
    pub costs: bool,
    #[serde(rename = "negative")]
    pub has_negative_utility: bool,
    pub tasks: Vec<GeneratedTaskKind>,
    pub agents: u8,
    #[serde(rename = "memory")]
    pub has_history_based_agents: bool,
}

impl Default for WorldConfig {
    fn default() -> Self {
        Self {
            stories: Vec::new(),
            steps: 2,
            choice_state_count: IntRange(1, 2),
            actions_per_choice: 2,
            successor_count: IntRange(1, 2),
            max_transitions: 7,
            runs_per_agent: IntRange(1, 8),
            is_history_dependent: false,
            has_swapped_successors: false,
            whole_runs: false,
            has_terminating_action: false,
            loops: false,
            partially_observable: false,
            scoring: Vec::new(),
            costs: false,
            has_negative_utility: false,
            tasks: vec![GeneratedTaskKind::Reach, GeneratedTaskKind::Avoid],
            agents: 0,
            has_history_based_agents: false,
        }
    }
}

impl WorldConfig {
    pub(super) fn clamped_step_count(&self) -> usize {
        self.steps.clamp(1, 6).into()
    }

    /// Returns whether the world must have a choice that is hard without memory or full perception.
    pub(super) fn requires_memory_or_perception_choice(&self) -> bool {
        self.has_swapped_successors || self.partially_observable
    }
}
