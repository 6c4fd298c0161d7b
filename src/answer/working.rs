//! A numeric answer as lines of working, each a chain of equal expressions.
//!
//! A number that repeats the result of an earlier line refers to that line, so the lines together
//! form one calculation. Nothing here knows the expected answer.

mod equalities;
mod lines;
mod parse;
mod prose;

use itertools::Itertools;
use num_traits::Signed;

pub use self::equalities::{FalseEquality, FalseEqualityCause};
pub(super) use self::parse::parse_working;
use crate::calculation::{Calculation, Operator};
use crate::document::{Text, text};
use crate::model::Number;
use crate::notation::Expr;

/// One of the expressions in a chain of equalities.
#[derive(Clone, Debug)]
pub struct Side {
    pub(super) expression: Expr,
    /// The value with every number taken as it was typed.
    pub(super) typed_value: Number,
    /// In this tree, a reference has the exact value of its line's first expression, whatever
    /// rounding or slip followed on that line.
    pub calculation: Calculation,
}

#[derive(Clone, Debug)]
pub struct WorkingLine {
    /// The number of the typed line that it is on, from 1.
    number: usize,
    label: Option<String>,
    /// It is never empty.
    sides: Vec<Side>,
    /// The fullest expression for the line's result. It is that of the previous line, if this line
    /// only restates it.
    derivation: Calculation,
}

impl WorkingLine {
    fn last_side(&self) -> &Side {
        self.sides.last().expect("a line has a side")
    }

    /// Returns the value of the unknown that this line implies, if it is a linear equation.
    fn solve(&self) -> Option<Calculation> {
        let first = &self.sides[0].calculation;
        let has_unknown = first.has_unknown();
        let mut others = self.sides[1..].iter().map(|side| &side.calculation);
        let last = &self.last_side().calculation;
        let second = others
            .find(|other| other.has_unknown() != has_unknown)
            .unwrap_or(last);
        Calculation::try_new(Operator::Solution, vec![first.clone(), second.clone()])
    }

    /// Formats the line, with each of `marked_nodes` in square brackets.
    pub fn format(&self, marked_nodes: &[Calculation]) -> Text {
        let label = self.label.iter().map(Text::verbatim);
        let sides = self.sides.iter();
        let sides = sides.map(|side| side.calculation.format_marked_expression(marked_nodes));
        Text::join(label.chain(sides), " = ")
    }

    pub fn last_calculation(&self) -> &Calculation {
        &self.last_side().calculation
    }
}

#[derive(Clone, Debug)]
pub struct Working {
    /// It is never empty.
    lines: Vec<WorkingLine>,
    false_equalities: Vec<FalseEquality>,
}

impl Working {
    fn new(lines: Vec<WorkingLine>) -> Self {
        Self {
            false_equalities: equalities::list_false_equalities(&lines),
            lines,
        }
    }

    pub fn lines(&self) -> &[WorkingLine] {
        &self.lines
    }

    fn last_line(&self) -> &WorkingLine {
        self.lines.last().expect("working has a line")
    }

    pub(super) fn last_sides(&self) -> &[Side] {
        &self.last_line().sides
    }

    /// Returns each `=` whose sides disagree, in order.
    pub fn false_equalities(&self) -> &[FalseEquality] {
        &self.false_equalities
    }

    /// Returns whether this is only a number, with no calculation to check.
    pub fn is_bare_value(&self) -> bool {
        let mut sides = self.lines.iter().flat_map(|line| &line.sides);
        self.lines.len() == 1 && sides.all(|side| side.expression.is_fully_evaluated())
    }

    /// Returns whether the last expression has been worked out.
    pub fn ends_with_number(&self) -> bool {
        self.last_line().last_side().expression.is_fully_evaluated()
    }

    /// Returns the last expression of the last line, as it was typed.
    pub fn result(&self) -> Calculation {
        let side = self.last_line().last_side();
        Calculation::from_literal(&side.expression, side.typed_value.clone())
    }

    /// Returns the index and the solution of each line that is an equation in the unknown.
    pub fn solve_equations(&self) -> impl Iterator<Item = (usize, Calculation)> {
        let lines = self.lines.iter().enumerate();
        lines.filter_map(|(index, line)| Some((index, line.solve()?)))
    }

    /// Returns the calculation behind the result. If the last line is only a number that is the
    /// total of the unused results, it is their sum, which a learner often does not write out.
    pub fn derivation(&self) -> Calculation {
        let last_line = self.last_line();
        let unused_lines = self.list_unused_lines();
        let results = unused_lines
            .iter()
            .map(|line| &line.last_side().typed_value);
        let is_total = unused_lines.len() > 1
            && last_line.sides[0].expression.is_fully_evaluated()
            && results.sum::<Number>() == last_line.sides[0].typed_value;
        if is_total {
            Calculation::sum(self.list_unused_results())
        } else {
            last_line.derivation.clone()
        }
    }

    /// Returns the result of each line before the last that no other such line uses.
    pub fn list_unused_results(&self) -> Vec<Calculation> {
        let lines = self.list_unused_lines().into_iter();
        lines.map(|line| line.derivation.clone()).collect()
    }

    fn list_unused_lines(&self) -> Vec<&WorkingLine> {
        let earlier_lines = &self.lines[..self.lines.len() - 1];
        let unused = earlier_lines.iter().enumerate().filter(|&(index, line)| {
            let mut later_lines = earlier_lines[index + 1..].iter();
            !line.derivation.has_unknown()
                && !later_lines.any(|later| later.derivation.contains_node(&line.derivation))
        });
        unused.map(|(_, line)| line).collect()
    }

    /// Returns whether `node` itself was typed, and not assembled from typed parts.
    pub fn is_displayed(&self, node: &Calculation) -> bool {
        let sides = self.lines.iter().flat_map(|line| &line.sides);
        let mut displayed = sides.flat_map(|side| side.calculation.list_displayed_nodes());
        displayed.any(|shown| shown.is_same_node(node))
    }

    /// Returns the index of the line on which `node` was typed. A node that was assembled from
    /// several lines belongs to the last of them.
    pub fn find_line_index(&self, node: &Calculation) -> Option<usize> {
        let typed_nodes = node.list_displayed_nodes();
        self.lines.iter().rposition(|line| {
            let sides = line.sides.iter();
            sides
                .flat_map(|side| side.calculation.list_displayed_nodes())
                .any(|shown| typed_nodes.iter().any(|typed| typed.is_same_node(shown)))
        })
    }

    /// Returns whether a line is not part of the derivation, although a later line has its result.
    /// That number has then been taken for the result of another line.
    pub fn has_overlooked_line(&self) -> bool {
        let derivation = self.derivation();
        let equations = self
            .solve_equations()
            .map(|(_, equation)| equation)
            .collect_vec();
        self.lines.iter().enumerate().any(|(index, line)| {
            let magnitude = line.last_side().typed_value.abs();
            let later_lines = self.lines[index + 1..].iter();
            let mut numbers =
                later_lines.flat_map(|later| later.sides[0].calculation.list_displayed_nodes());
            let mut users = equations.iter().chain([&derivation]);
            !line.derivation.is_leaf()
                && !users.any(|user| user.contains_node(&line.derivation))
                && numbers
                    .any(|number| number.symbol().is_some() && number.value().abs() == magnitude)
        })
    }

    /// Returns whether a later use of the result of the line with `line_index` could be that of
    /// another line, which computes it differently.
    pub fn is_result_ambiguous(&self, line_index: usize) -> bool {
        let line = &self.lines[line_index];
        let magnitude = line.last_side().typed_value.abs();
        let earlier_lines = &self.lines[..self.lines.len() - 1];
        line_index < earlier_lines.len()
            && earlier_lines.iter().any(|other| {
                other.last_side().typed_value.abs() == magnitude
                    && other.sides[0].expression != line.sides[0].expression
                    && !other.derivation.is_same_node(&line.derivation)
            })
    }

    /// Returns "line 2", or empty text if only one line was typed.
    pub fn format_line_name(&self, line_index: usize) -> Text {
        text!("line {}", self.lines[line_index].number).include_if(self.last_line().number > 1)
    }

    /// Shows how the text was parsed, without evaluating any of it.
    pub(super) fn format_lines(&self) -> Text {
        let lines = self.lines.iter().map(|line| {
            let expressions = line.sides.iter().map(|side| &side.expression);
            Text::verbatim(expressions.format(" = ").to_string())
        });
        Text::join(lines, ";  ")
    }

    /// Gives each decimal that is an accepted rounding of one of `exact_values` that value.
    pub fn restore_rounded_values(&self, exact_values: &[Calculation]) -> Self {
        Self::new(parse::relink_lines(&self.lines, exact_values))
    }
}
