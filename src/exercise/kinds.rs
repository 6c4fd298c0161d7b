//! The kinds of question: a directory for each topic, and a file for each kind.

mod agents;
mod behaviours;
mod events;
mod memory_stores;
mod proofs;
mod rational;
mod runs;
mod state;
mod synthesis;
mod tasks;
mod utility;

use super::KindRegistration;

/// Returns every generated kind, in the order of the syllabus.
pub fn registered_kinds() -> impl Iterator<Item = &'static KindRegistration> + Clone {
    let course = [
        runs::KINDS,
        agents::KINDS,
        state::KINDS,
        proofs::KINDS,
        utility::KINDS,
        tasks::KINDS,
        synthesis::KINDS,
    ];
    let further = [
        rational::KINDS,
        behaviours::KINDS,
        memory_stores::KINDS,
        events::KINDS,
    ];
    course.into_iter().chain(further).flatten()
}
