//! Fixtures for this module's unit tests.

use std::sync::Arc;

use crate::model::{AllActionsPolicy, FinishedRun};
use crate::scenario::{Scenario, WorldFile};
use crate::solver::enumerate_runs;
use crate::source::SourceFile;

/// Returns a scenario that has two runs, no probabilities and no utility function.
pub fn parse_bare_scenario() -> Arc<Scenario> {
    let source = "start = 'e0'\n[transitions]\n'e0 a0' = ['e1', 'e2']";
    WorldFile::parse_scenario(&SourceFile::new("world.toml", source)).unwrap()
}

pub fn list_all_runs(scenario: &Scenario) -> Vec<FinishedRun> {
    enumerate_runs(&scenario.world, &AllActionsPolicy).unwrap()
}
