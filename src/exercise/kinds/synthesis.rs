//! Registers the kinds of question on synthesising agents (Wooldridge §2.6).

mod solvable;
mod sound_complete;

use crate::exercise::kind::{KindRegistration, register_kind};

pub const KINDS: &[KindRegistration] = &[
    register_kind::<solvable::SolvableConfig>(),
    register_kind::<sound_complete::SoundCompleteConfig>(),
];
