//! A scenario is a world with names and agents. It is parsed from a file, or generated at random.

mod examples;
mod file;
mod generate;
mod names;
mod size_error;
mod solution;

pub use self::examples::{EXAMPLE_WORLDS, ExampleWorld};
pub use self::file::{WorldFile, parse_run};
pub use self::generate::{
    CounterStory, GeneratedTaskKind, StateBasedAgentConfig, Story, StoryLibrary, TemporalPattern,
    TemporalRule, WorldConfig, WorldRequirements,
};
pub use self::names::{NamedAgent, Scenario, TermNames};
pub use self::size_error::WorldTooLargeError;
pub use self::solution::{AgentSolution, ScenarioSolution};
/// The longest horizon that a world may have.
pub const MAX_HORIZON: usize = 100_000;
