//! Registers the kinds of question about an agent as a chain of behaviours.

mod chain;
mod chain_order;
mod chain_probability;
mod chain_protocol;
mod chain_trace;

use crate::exercise::kind::{KindRegistration, register_kind};

pub const KINDS: &[KindRegistration] = &[
    register_kind::<chain_trace::ChainTraceConfig>(),
    register_kind::<chain_probability::ChainProbabilityConfig>(),
    register_kind::<chain_order::ChainOrderConfig>(),
    register_kind::<chain_protocol::ChainProtocolConfig>(),
];
