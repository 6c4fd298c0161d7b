//! Registers the kinds of question about the rational agent (after Russell and Norvig).

mod belief_update;
mod budget;
mod calculation_steps;
mod evaluate;
mod lookahead;
mod measure;
mod peas;
mod proxy_gap;
mod ranking;
mod rational_action;
mod table_agent;
mod table_rows;

use crate::exercise::kind::{KindRegistration, register_kind};

pub const KINDS: &[KindRegistration] = &[
    register_kind::<table_agent::TableAgentConfig>(),
    register_kind::<peas::PeasConfig>(),
    register_kind::<measure::MeasureConfig>(),
    register_kind::<belief_update::BeliefUpdateConfig>(),
    register_kind::<rational_action::RationalActionConfig>(),
    register_kind::<lookahead::LookaheadConfig>(),
    register_kind::<budget::BudgetConfig>(),
    register_kind::<proxy_gap::ProxyGapConfig>(),
    register_kind::<evaluate::EvaluateConfig>(),
];
