//! Dispatches an event to the handlers that match it.

use std::cmp::Ordering;

use itertools::Itertools;

use super::forest::ParentForest;

#[derive(Clone, Copy, Debug)]
pub struct AgentEvent {
    pub event_type: usize,
    pub type_argument: Option<usize>,
    pub level: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardBound {
    Constant(i64),
    /// The value of [`EventDispatcher::agent_attribute`].
    AgentAttribute,
}

/// A guard holds if comparing the event's level with the bound gives the ordering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandlerGuard(pub Ordering, pub GuardBound);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventHandler {
    /// The agent type that declares the handler.
    pub agent_type: usize,
    pub event_type: usize,
    /// `None` matches any type argument.
    pub type_argument: Option<usize>,
    pub guard: Option<HandlerGuard>,
}

/// Why a handler does not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandlerMismatchReason {
    AgentType,
    EventType,
    TypeArgument,
    Guard,
}

#[derive(Clone, Debug)]
pub struct EventDispatcher {
    pub event_hierarchy: ParentForest,
    pub agent_hierarchy: ParentForest,
    pub agent_attribute: i64,
    pub handlers: Vec<EventHandler>,
}

impl EventDispatcher {
    pub fn resolve_guard_bound(&self, bound: GuardBound) -> i64 {
        match bound {
            GuardBound::Constant(value) => value,
            GuardBound::AgentAttribute => self.agent_attribute,
        }
    }

    /// Returns the first reason why `handler` does not run when an agent of `agent_type` receives
    /// `event`.
    pub fn find_handler_mismatch_reason(
        &self,
        handler: &EventHandler,
        agent_type: usize,
        event: AgentEvent,
    ) -> Option<HandlerMismatchReason> {
        if !self
            .agent_hierarchy
            .is_self_or_descendant(agent_type, handler.agent_type)
        {
            Some(HandlerMismatchReason::AgentType)
        } else if !self
            .event_hierarchy
            .is_self_or_descendant(event.event_type, handler.event_type)
        {
            Some(HandlerMismatchReason::EventType)
        } else if handler.type_argument.is_some() && handler.type_argument != event.type_argument {
            Some(HandlerMismatchReason::TypeArgument)
        } else if let Some(HandlerGuard(ordering, bound)) = handler.guard
            && event.level.cmp(&self.resolve_guard_bound(bound)) != ordering
        {
            Some(HandlerMismatchReason::Guard)
        } else {
            None
        }
    }

    /// Returns the indexes of the handlers that run when an agent of `agent_type` receives `event`.
    pub fn find_matching_handler_indexes(
        &self,
        agent_type: usize,
        event: AgentEvent,
    ) -> Vec<usize> {
        self.handlers
            .iter()
            .positions(|handler| {
                self.find_handler_mismatch_reason(handler, agent_type, event)
                    .is_none()
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_handler(agent_type: usize, event_type: usize) -> EventHandler {
        EventHandler {
            agent_type,
            event_type,
            type_argument: None,
            guard: None,
        }
    }

    fn build_event(event_type: usize, level: i64) -> AgentEvent {
        AgentEvent {
            event_type,
            type_argument: None,
            level,
        }
    }

    #[test]
    fn inherited_handlers_run_for_subtypes_whose_guards_hold() {
        let guard = Some(HandlerGuard(Ordering::Greater, GuardBound::AgentAttribute));
        let hierarchy = ParentForest(vec![None, Some(0), Some(0)]);
        let dispatcher = EventDispatcher {
            event_hierarchy: hierarchy.clone(),
            agent_hierarchy: hierarchy,
            agent_attribute: 5,
            handlers: vec![
                build_handler(0, 0),
                EventHandler {
                    guard,
                    ..build_handler(0, 1)
                },
                build_handler(1, 1),
                build_handler(1, 2),
                build_handler(2, 0),
            ],
        };
        assert_eq!(
            dispatcher.find_matching_handler_indexes(1, build_event(1, 6)),
            [0, 1, 2]
        );
        assert_eq!(
            dispatcher.find_matching_handler_indexes(1, build_event(1, 5)),
            [0, 2]
        );
        assert_eq!(
            dispatcher.find_matching_handler_indexes(2, build_event(0, 9)),
            [0, 4]
        );
    }
}
