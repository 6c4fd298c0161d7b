//! Answer formats and configuration that kinds of several topics share.

pub(super) mod agent_answer;
pub(super) mod classification;
pub(super) mod concept_check;
pub(super) mod run_answer;
pub(super) mod temporal_rule;
