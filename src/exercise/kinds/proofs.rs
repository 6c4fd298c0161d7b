//! The kinds of question about proving that a task needs memory (Wooldridge §2.5).

mod minimal_states;
mod no_reactive_proof;
mod proof_checker;
mod reactive_suffices;
mod specification;

use crate::exercise::kind::{KindRegistration, register_kind};

pub const KINDS: &[KindRegistration] = &[
    register_kind::<no_reactive_proof::NoReactiveProofConfig>(),
    register_kind::<reactive_suffices::ReactiveSufficesConfig>(),
    register_kind::<minimal_states::LeastMemoryConfig>(),
];
