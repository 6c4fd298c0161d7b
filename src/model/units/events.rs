//! Event-driven agents (after SARL).

mod forest;
mod handlers;
mod holarchy;
mod orders;
mod schedule;
mod skills;

pub use self::forest::ParentForest;
pub use self::handlers::{
    AgentEvent, EventDispatcher, EventHandler, GuardBound, HandlerGuard, HandlerMismatchReason,
};
pub use self::holarchy::{EventSpace, Holarchy};
pub use self::orders::{
    EventProgram, HandlerDefinition, HandlerStatement, HandlerTrigger, OrderingConstraint,
    OrderingReason, PrintedLineIndex,
};
pub use self::schedule::{BehaviourSchedule, ScheduledJob};
pub use self::skills::{CapacityId, CapacitySkillId, SkillOperation, SkillsByCapacity};
