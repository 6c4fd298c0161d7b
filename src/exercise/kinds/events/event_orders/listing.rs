//! Presents a program as a listing, and explains what each of its printed lines waits for.

use super::EventOrdersConfig;
use super::generate::{CHILD_INDEX, PARENT_INDEX, generate_program};
use crate::exercise::kinds::events::code_listing::{format_code_block, format_highlightable_code};
use crate::exercise::prelude::*;
use crate::model::units::events::{
    EventProgram, HandlerDefinition, HandlerStatement, HandlerTrigger, OrderingConstraint,
    OrderingReason, PrintedLineIndex,
};

const LINE_NAMES: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "H"];
const AGENT_NAMES: [[&str; 2]; 4] = [
    ["Boss", "Helper"],
    ["Hive", "Bee"],
    ["Depot", "Van"],
    ["Ship", "Probe"],
];
const EVENT_NAMES: [&str; 4] = ["Go", "Ping", "Wake", "Start"];

pub(super) struct ProgramListing {
    pub program: EventProgram,
    /// One constraint for each line that is printed.
    pub constraints: Vec<OrderingConstraint>,
    agent_names: [&'static str; 2],
    event_name: &'static str,
}

impl ProgramListing {
    pub fn generate(config: &EventOrdersConfig, rng: &mut SeededRng) -> Self {
        let program = generate_program(config, rng);
        Self {
            constraints: program.compute_ordering_constraints(),
            program,
            agent_names: rng.choose_from_array(AGENT_NAMES),
            event_name: rng.choose_from_array(EVENT_NAMES),
        }
    }

    pub fn build_statement(&self) -> Document {
        let introduction = text!(
            "One {} is born, and the program runs until nothing is left to do.",
            Text::identifier(self.agent_names[PARENT_INDEX])
        );
        let kill_rule =
            text!(" A call of killMe never returns, and a child can outlive its parent.")
                .include_if(self.iter_statements().contains(&HandlerStatement::KillMe));
        let lines = self
            .program
            .0
            .chunk_by(|left, right| left.agent_index == right.agent_index)
            .flat_map(|handlers| self.format_agent_declaration(handlers));
        Document::from(introduction + kill_rule).with_figure(Figure::CodeListing(lines.collect()))
    }

    fn format_agent_declaration(&self, handlers: &[HandlerDefinition]) -> Vec<Text> {
        let header = format!("agent {}", self.agent_names[handlers[0].agent_index]);
        let body = handlers.iter().map(|handler| self.format_handler(handler));
        format_code_block(&header, body)
    }

    fn format_handler(&self, handler: &HandlerDefinition) -> Text {
        let trigger = match handler.trigger {
            HandlerTrigger::Initialize => "Initialize",
            HandlerTrigger::Event(_) => self.event_name,
            HandlerTrigger::Destroy => "Destroy",
        };
        let statements = handler
            .body
            .iter()
            .map(|&statement| self.format_statement(statement));
        Text::verbatim(format!("on {trigger} {{ ")) + Text::join(statements, "; ") + " }"
    }

    fn format_statement(&self, statement: HandlerStatement) -> Text {
        match statement {
            HandlerStatement::Print(PrintedLineIndex(index)) => {
                format_highlightable_code(format!("print({})", LINE_NAMES[index]), index)
            }
            HandlerStatement::Emit(_) => Text::verbatim(format!("emit({})", self.event_name)),
            HandlerStatement::Spawn(index) => {
                Text::verbatim(format!("spawn({})", self.agent_names[index]))
            }
            HandlerStatement::KillMe => Text::verbatim("killMe"),
        }
    }

    /// Builds a step for each print statement, in the order of the listing.
    pub fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = Vec::new();
        for statement in self.iter_statements() {
            if let HandlerStatement::Print(line) = statement {
                let highlight = HighlightId::from_key(line.0);
                steps.push(
                    self.build_line_predecessor_step(line)
                        .with_highlights([highlight]),
                );
            }
        }
        steps
    }

    fn build_line_predecessor_step(&self, line: PrintedLineIndex) -> SolutionStep {
        let name = format_printed_line_name(line);
        let Some(constraint) = self.find_line_ordering_constraint(line) else {
            return SolutionStep::new(text!("{} is never printed: it comes after killMe.", name));
        };
        let Some(predecessor) = constraint.predecessor else {
            return SolutionStep::new(text!("{} waits for no other line.", name));
        };
        let content = text!(
            "{} waits for {}: {}.",
            &name,
            format_printed_line_name(predecessor),
            self.describe_ordering_reason(constraint.reason)
        );
        let earlier_lines = std::iter::successors(Some(predecessor), |&earlier_line| {
            self.find_line_ordering_constraint(earlier_line)?
                .predecessor
        });
        let text = text!("Which lines are sure to be printed before {}?", name);
        let prompt =
            AnswerPrompt::set("lines", text, &LINE_NAMES, earlier_lines.map(|line| line.0));
        SolutionStep::new(content).with_prompt(prompt)
    }

    fn describe_ordering_reason(&self, reason: OrderingReason) -> Text {
        let event = Text::identifier(self.event_name);
        let child = Text::identifier(self.agent_names[CHILD_INDEX]);
        match reason {
            OrderingReason::SameHandler => text!("one handler's lines keep their order"),
            OrderingReason::EventEmitted => text!("{} is emitted after that", event),
            OrderingReason::DeferredByInitialize => {
                text!("{} is held until Initialize ends", event)
            }
            OrderingReason::AgentSpawned => text!("{} is spawned after that", child),
            OrderingReason::AgentDestroyed => text!("Destroy comes after killMe"),
        }
    }

    /// Returns `None` if `line` is never printed.
    pub fn find_line_ordering_constraint(
        &self,
        line: PrintedLineIndex,
    ) -> Option<&OrderingConstraint> {
        self.constraints
            .iter()
            .find(|constraint| constraint.line == line)
    }

    fn iter_statements(&self) -> impl Iterator<Item = HandlerStatement> {
        let handlers = self.program.0.iter();
        handlers.flat_map(|handler| &handler.body).copied()
    }
}

pub(super) fn format_printed_line_name(line: PrintedLineIndex) -> Text {
    Text::identifier(LINE_NAMES[line.0])
}

pub(super) fn format_printed_line_sequence(output: &[PrintedLineIndex]) -> Text {
    Text::identifier(output.iter().map(|line| LINE_NAMES[line.0]).join(" "))
}
