//! Prints where a number in the working of a marked question comes from, as plain text.

use itertools::Itertools;

use crate::answer::{AnswerFormat, NumberKind, ParsedResponse};
use crate::calculation::{Calculation, Outline};
use crate::document::{Document, Text};
use crate::notation::sanitize_text;
use crate::render::render_plain_text;
use crate::tutor::MarkedQuestion;

const MAX_ROW_COUNT: usize = 60;
const MAX_SIBLING_COUNT: usize = 20;

/// The calculations of a marked question, which can be kept after the question has closed.
pub struct DerivationReport {
    answer_calculations: Vec<Calculation>,
    /// It has an element for each step of the solution.
    step_calculations: Vec<Vec<Calculation>>,
}

impl DerivationReport {
    pub fn new(marked: &MarkedQuestion) -> Self {
        let steps = marked.solution().iter();
        Self {
            answer_calculations: marked.feedback().calculations.clone(),
            step_calculations: steps.map(|step| step.calculations.clone()).collect(),
        }
    }

    /// `target` is empty for the answer, or else `step N`, `number X` or a bare value. A bare value
    /// is a step if that step computes anything, and otherwise a number.
    pub fn format_target(&self, target: &str) -> String {
        let target = sanitize_text(target).trim().to_lowercase();
        if target.is_empty() || target == "answer" {
            return self.format_answer();
        }
        if let Some(number_text) = target.strip_prefix("number") {
            return self.format_number(number_text.trim());
        }
        if let Some(step_text) = target.strip_prefix("step") {
            return self
                .format_step(step_text.trim())
                .unwrap_or_else(|| self.describe_missing_target("That step computes no number."));
        }
        match self.format_step(&target) {
            Some(report) if self.find_numbers(&target).is_empty() => report,
            Some(report) => {
                format!("{report}\nFor the number {target}, ask for “number {target}”.")
            }
            None => self.format_number(&target),
        }
    }

    fn format_answer(&self) -> String {
        if self.answer_calculations.is_empty() {
            return self.describe_missing_target("That answer has no calculation to open.");
        }
        format_outline("Where the answer comes from:", &self.answer_calculations)
    }

    fn format_step(&self, step_text: &str) -> Option<String> {
        let step_number: usize = step_text.parse().ok()?;
        let roots = self.step_calculations.get(step_number.checked_sub(1)?)?;
        let heading = format!("Where the numbers of step {step_number} come from:");
        (!roots.is_empty()).then(|| format_outline(&heading, roots))
    }

    fn format_number(&self, number_text: &str) -> String {
        let roots = self.find_numbers(number_text);
        if roots.is_empty() {
            return self.describe_missing_target("That is not a number in the working.");
        }
        format_outline(&format!("Where {number_text} comes from:"), &roots)
    }

    /// Returns the nodes that equal `number_text` or, with none, those that round to it. Unnamed
    /// nodes are returned only if no named node matches.
    fn find_numbers(&self, number_text: &str) -> Vec<Calculation> {
        let Ok(response) = AnswerFormat::from_number_kind(NumberKind::Any).parse(number_text)
        else {
            return Vec::new();
        };
        let step_roots = self.step_calculations.iter().flatten();
        let nodes = self
            .answer_calculations
            .iter()
            .chain(step_roots)
            .flat_map(Calculation::iter_nodes)
            .filter(|node| is_matching_node(node, &response));
        let best_nodes = nodes.max_set_by_key(|node| {
            let is_exact = response.value.as_number() == Some(node.value());
            (is_exact, node.is_named())
        });
        best_nodes.into_iter().cloned().collect()
    }

    /// Returns `reason`, followed by the steps that have a calculation.
    fn describe_missing_target(&self, reason: &str) -> String {
        let steps = self.step_calculations.iter();
        let step_numbers = steps
            .positions(|roots| !roots.is_empty())
            .map(|index| index + 1)
            .collect_vec();
        if step_numbers.is_empty() {
            return reason.into();
        }
        let step_list = Text::join_with_conjunction(step_numbers, "or");
        format!("{reason} You can ask for step {step_list}.")
    }
}

fn is_matching_node(node: &Calculation, response: &ParsedResponse) -> bool {
    let is_formula_constant = node.is_leaf() && !node.is_named();
    !is_formula_constant && !node.has_unknown() && response.matches(&node.value().into())
}

fn format_outline(heading: &str, roots: &[Calculation]) -> String {
    let mut outline = Outline::new(roots, MAX_SIBLING_COUNT);
    outline.expand_within_limit(MAX_ROW_COUNT);
    let rows = outline.rows().iter();
    let lines = rows.map(|row| Text::verbatim("  ".repeat(row.depth)) + &row.text);
    let is_truncated = outline.rows().iter().any(|row| row.is_collapsed);
    let note = Text::from("There is more. Ask for one of these numbers to see the rest of it.");
    let document = Document::from(Text::verbatim(heading))
        .with_lines(lines)
        .with_paragraph(note.include_if(is_truncated));
    render_plain_text(&document)
}
