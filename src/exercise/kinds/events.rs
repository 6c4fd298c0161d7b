//! Registers the kinds of question about event-driven agents (after SARL).

mod code_listing;
mod event_orders;
mod handlers_fired;
mod schedule;
mod skill_used;
mod who_receives;

use crate::exercise::kind::{KindRegistration, register_kind};

pub const KINDS: &[KindRegistration] = &[
    register_kind::<handlers_fired::HandlersFiredConfig>(),
    register_kind::<event_orders::EventOrdersConfig>(),
    register_kind::<who_receives::WhoReceivesConfig>(),
    register_kind::<skill_used::SkillUsedConfig>(),
    register_kind::<schedule::ScheduleConfig>(),
];
