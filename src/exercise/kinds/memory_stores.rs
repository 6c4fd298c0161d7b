//! Registers the kinds of question about long-term memory stores and the workspace.

mod describe;
mod items;
mod memory_query;
mod store_mapping;
mod which_store;
mod workspace_trace;

use crate::exercise::kind::{KindRegistration, register_kind};

pub const KINDS: &[KindRegistration] = &[
    register_kind::<which_store::WhichStoreConfig>(),
    register_kind::<workspace_trace::WorkspaceTraceConfig>(),
    register_kind::<memory_query::MemoryQueryConfig>(),
    register_kind::<store_mapping::StoreMappingConfig>(),
];
