//! The models of the further units, which go beyond Wooldridge's chapter.

pub mod behaviours;
pub mod events;
pub mod memory_stores;
pub mod rational;
