//! A terminal tutor for the formal agent model. `docs/architecture.md` is the map.
//!
//! Each module uses only those above it.

pub mod id;

pub mod model;

pub mod solver;

pub mod notation;

pub mod rng;

pub mod source;

pub mod scenario;

pub mod document;

pub mod render;

pub mod calculation;

pub mod answer;

pub mod diagnosis;

pub mod question;

pub mod explain;

pub mod exercise;

pub mod pack;

pub mod tutor;

pub mod storage;

pub mod session;

pub mod export;

pub mod ui;

pub mod cli;
