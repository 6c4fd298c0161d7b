//! Enumerates the orders in which concurrent handlers can print their lines.

use itertools::Itertools;

/// The index of a line of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PrintedLineIndex(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandlerStatement {
    Print(PrintedLineIndex),
    Emit(usize),
    Spawn(usize),
    KillMe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandlerTrigger {
    Initialize,
    Event(usize),
    Destroy,
}

/// One handler of one agent.
#[derive(Clone, Debug)]
pub struct HandlerDefinition {
    pub agent_index: usize,
    pub trigger: HandlerTrigger,
    pub body: Vec<HandlerStatement>,
}

/// The handlers of a program in which agent 0 starts first.
///
/// Each event must be emitted at most once, and each other agent spawned at most once. An agent
/// handles only its own events. It calls killMe only when none of its other handlers can be
/// running, because SARL leaves that case unspecified.
#[derive(Clone, Debug)]
pub struct EventProgram(pub Vec<HandlerDefinition>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderingReason {
    SameHandler,
    EventEmitted,
    /// The event was emitted during Initialize, so it was delivered after Initialize ended.
    DeferredByInitialize,
    AgentSpawned,
    AgentDestroyed,
}

/// A line that is printed, with the latest line that must come before it.
#[derive(Clone, Copy, Debug)]
pub struct OrderingConstraint {
    pub line: PrintedLineIndex,
    pub predecessor: Option<PrintedLineIndex>,
    pub reason: OrderingReason,
}

impl OrderingConstraint {
    /// Returns whether `predecessor` occurs in `order` before any occurrence of `line`.
    pub fn is_satisfied_by(&self, order: &[PrintedLineIndex]) -> bool {
        self.predecessor.is_none_or(|predecessor| {
            order
                .iter()
                .take_while(|&&line| line != self.line)
                .contains(&predecessor)
        })
    }
}

impl EventProgram {
    /// Returns one constraint for each line that is printed. There are no other constraints.
    pub fn compute_ordering_constraints(&self) -> Vec<OrderingConstraint> {
        self.compute_trigger_ordering_constraints(
            0,
            HandlerTrigger::Initialize,
            None,
            OrderingReason::AgentSpawned,
        )
    }

    /// Returns the constraints on the lines that `trigger` causes. The first line of each of its
    /// handlers follows `predecessor`, for `reason`.
    fn compute_trigger_ordering_constraints(
        &self,
        agent_index: usize,
        trigger: HandlerTrigger,
        predecessor: Option<PrintedLineIndex>,
        reason: OrderingReason,
    ) -> Vec<OrderingConstraint> {
        self.0
            .iter()
            .filter(|handler| handler.agent_index == agent_index && handler.trigger == trigger)
            .flat_map(|handler| {
                self.compute_handler_ordering_constraints(handler, predecessor, reason)
            })
            .collect()
    }

    fn compute_handler_ordering_constraints(
        &self,
        handler: &HandlerDefinition,
        mut predecessor: Option<PrintedLineIndex>,
        mut reason: OrderingReason,
    ) -> Vec<OrderingConstraint> {
        let mut constraints = Vec::new();
        let mut deferred_events = Vec::new();
        for &statement in &handler.body {
            match statement {
                HandlerStatement::Print(line) => {
                    constraints.push(OrderingConstraint {
                        line,
                        predecessor,
                        reason,
                    });
                    predecessor = Some(line);
                    reason = OrderingReason::SameHandler;
                }
                HandlerStatement::Emit(event) if handler.trigger == HandlerTrigger::Initialize => {
                    deferred_events.push(event);
                }
                HandlerStatement::Emit(event) => {
                    constraints.extend(self.compute_trigger_ordering_constraints(
                        handler.agent_index,
                        HandlerTrigger::Event(event),
                        predecessor,
                        OrderingReason::EventEmitted,
                    ));
                }
                HandlerStatement::Spawn(child_index) => {
                    constraints.extend(self.compute_trigger_ordering_constraints(
                        child_index,
                        HandlerTrigger::Initialize,
                        predecessor,
                        OrderingReason::AgentSpawned,
                    ));
                }
                HandlerStatement::KillMe => {
                    constraints.extend(self.compute_trigger_ordering_constraints(
                        handler.agent_index,
                        HandlerTrigger::Destroy,
                        predecessor,
                        OrderingReason::AgentDestroyed,
                    ));
                    break;
                }
            }
        }
        for event in deferred_events {
            constraints.extend(self.compute_trigger_ordering_constraints(
                handler.agent_index,
                HandlerTrigger::Event(event),
                predecessor,
                OrderingReason::DeferredByInitialize,
            ));
        }
        constraints
    }

    /// Returns every order of all printed lines that satisfies the constraints.
    pub fn enumerate_output_orders(&self) -> Vec<Vec<PrintedLineIndex>> {
        let constraints = self.compute_ordering_constraints();
        let mut orders = vec![Vec::new()];
        for _ in 0..constraints.len() {
            orders = orders
                .iter()
                .flat_map(|order| iter_valid_order_extensions(order, &constraints))
                .collect();
        }
        orders
    }
}

/// Yields `order` followed by each line that can be printed next.
fn iter_valid_order_extensions(
    order: &[PrintedLineIndex],
    constraints: &[OrderingConstraint],
) -> impl Iterator<Item = Vec<PrintedLineIndex>> {
    constraints
        .iter()
        .filter(|constraint| !order.contains(&constraint.line) && constraint.is_satisfied_by(order))
        .map(move |constraint| [order, &[constraint.line]].concat())
}

#[cfg(test)]
mod tests {
    use super::HandlerStatement::{Emit, KillMe, Spawn};
    use super::*;

    fn build_handler(
        agent_index: usize,
        trigger: HandlerTrigger,
        body: &[HandlerStatement],
    ) -> HandlerDefinition {
        HandlerDefinition {
            agent_index,
            trigger,
            body: body.into(),
        }
    }

    #[test]
    fn events_wait_for_initialize_and_a_parent_does_not_wait_for_its_child() {
        let print = |line| HandlerStatement::Print(PrintedLineIndex(line));
        let program = EventProgram(vec![
            build_handler(
                0,
                HandlerTrigger::Initialize,
                &[Emit(0), print(0), Spawn(1), print(1)],
            ),
            build_handler(0, HandlerTrigger::Event(0), &[KillMe, print(2)]),
            build_handler(0, HandlerTrigger::Destroy, &[print(3)]),
            build_handler(1, HandlerTrigger::Initialize, &[print(4)]),
        ]);
        let orders = program
            .enumerate_output_orders()
            .into_iter()
            .map(|order| order.iter().map(|line| line.0).join(""));
        assert_eq!(orders.sorted().collect_vec(), ["0134", "0143", "0413"]);
    }
}
