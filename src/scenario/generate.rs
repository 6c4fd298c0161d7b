//! Random worlds and agents, generated from stories.
//!
//! Question codes depend on the order of the RNG calls in these modules.

mod agents;
mod objectives;
mod perception;
mod state_based_agent;
mod story;
mod temporal_rule;
mod transitions;
mod world;
mod world_config;

pub use self::state_based_agent::StateBasedAgentConfig;
pub use self::story::{CounterStory, Story, StoryLibrary};
pub use self::temporal_rule::{TemporalPattern, TemporalRule};
pub use self::world_config::{GeneratedTaskKind, WorldConfig, WorldRequirements};
