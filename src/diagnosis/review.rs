//! Reads typed working against the expected calculation, and locates its errors.

use itertools::Itertools;
use num_traits::Signed;

use super::describe::describe_difference;
use super::error::classify_wrong_value;
use super::flat_tree::FlatTree;
use super::{ExecutionError, Finding};
use crate::answer::{FalseEquality, FalseEqualityCause, Working};
use crate::calculation::{Alignment, Calculation, Difference, DifferenceKind, Operator};
use crate::document::{Document, Text, text};
use crate::model::{Number, ratio};

/// Only this many of a calculation's values are recognised in rounded form.
const MAX_EXACT_VALUE_COUNT: usize = 300;
/// Later false equalities are counted, but not described.
const MAX_DESCRIBED_EQUALITY_COUNT: usize = 3;

pub struct WorkingReview {
    /// In the order of the learner's lines. Each explanation quotes its line. It is never empty.
    pub findings: Vec<Finding>,
    pub error_count: usize,
    /// The fraction of the expected calculation that the working has right, from 0 to 1.
    pub right_fraction: f64,
    /// The working has a right term of several numbers, so the learner knows the method.
    pub shows_method: bool,
    /// The only error is that the right numbers are combined in the wrong way.
    pub is_rearrangement: bool,
}

/// Returns whether `working`, whose result is `value`, would give the value of `expected` had its
/// intermediate values not been rounded. Each rounding must be one that is accepted in an answer,
/// and together they may move the result by at most 5%.
pub fn is_right_apart_from_rounding(
    working: &Working,
    value: &Number,
    expected: &Calculation,
) -> bool {
    let is_close = (value - expected.value()).abs() <= expected.value().abs() * ratio(1, 20);
    if !is_close || working.is_bare_value() {
        return false;
    }
    let working = restore_rounded_values(working, expected);
    working.false_equalities().is_empty() && working.derivation().value() == expected.value()
}

fn restore_rounded_values(working: &Working, expected: &Calculation) -> Working {
    let routes = std::iter::once(expected).chain(expected.alternative_routes());
    let nodes = routes.flat_map(Calculation::iter_nodes);
    let exact_values = nodes.filter(|node| !node.has_unknown()).cloned();
    working.restore_rounded_values(&exact_values.take(MAX_EXACT_VALUE_COUNT).collect_vec())
}

/// Reviews `working`, whose result is wrong. Returns `None` if no error is visible in it.
pub fn review_working(working: &Working, expected: &Calculation) -> Option<WorkingReview> {
    if working.is_bare_value() && working.false_equalities().is_empty() {
        return None;
    }
    let working = restore_rounded_values(working, expected);
    let mut causes = working
        .false_equalities()
        .iter()
        .map(|equality| equality.cause);
    // A running total has no single expression behind its result.
    if causes.contains(&FalseEqualityCause::RunningTotal) {
        return None;
    }
    let reviewer = Reviewer {
        working: &working,
        expected,
    };
    reviewer.build_review()
}

struct Reviewer<'a> {
    working: &'a Working,
    expected: &'a Calculation,
}

impl Reviewer<'_> {
    fn build_review(&self) -> Option<WorkingReview> {
        let alignment = self.align_method();
        let differences = alignment
            .as_ref()
            .map_or_default(|found| &found.differences[..]);
        let differences = differences
            .iter()
            .filter(|difference| is_visible(difference));
        let mut findings = differences
            .clone()
            .map(|found| self.report_difference(found))
            .collect_vec();
        if !alignment.as_ref().is_some_and(Alignment::is_certain)
            || self.working.has_overlooked_line()
        {
            for (_, finding) in &mut findings {
                finding.is_certain = false;
            }
        }
        let false_equalities = self.working.false_equalities();
        let described = false_equalities.iter().take(MAX_DESCRIBED_EQUALITY_COUNT);
        findings.extend(described.map(|equality| self.report_false_equality(equality)));
        let mut error_count =
            differences.clone().map(count_errors).sum::<usize>() + false_equalities.len();
        if false_equalities.is_empty() {
            let is_method_right = findings.is_empty() && alignment.is_some();
            let mut finding = self.find_invalid_equation_step();
            if finding.is_none() && is_method_right {
                finding = self.report_wrong_total();
            }
            error_count += usize::from(finding.is_some());
            findings.extend(finding);
        }
        if findings.is_empty() {
            return None;
        }
        // On one line, a false equality comes first: it holds whatever the line was meant to compute.
        findings.sort_by_key(|(line_index, finding)| (*line_index, !finding.is_certain));
        let is_rearrangement = differences
            .exactly_one()
            .is_ok_and(Difference::is_rearrangement);
        Some(WorkingReview {
            findings: findings.into_iter().map(|(_, finding)| finding).collect(),
            error_count,
            right_fraction: alignment.as_ref().map_or(0.0, |found| found.right_fraction),
            shows_method: alignment.is_some_and(|found| found.has_compound_match()),
            is_rearrangement,
        })
    }

    /// Aligns what the learner set out to compute, whatever slips followed.
    fn align_method(&self) -> Option<Alignment> {
        if let Some((_, equation)) = self.working.solve_equations().next() {
            return equation.align_with(self.expected);
        }
        let derivation = self.working.derivation();
        let unused_results = self.working.list_unused_results();
        if derivation.is_leaf() && unused_results.len() > 1 {
            return Calculation::sum(unused_results).align_with(self.expected);
        }
        let alignment = derivation.align_with(self.expected)?;
        // The learner may have rejected the best alternative because of an error in its line.
        if let [only] = &alignment.differences[..]
            && let DifferenceKind::WrongAlternative(chosen) = &only.kind
        {
            let others = unused_results
                .iter()
                .filter(|result| !result.has_same_value(chosen));
            let mut alignments = others.filter_map(|result| result.align_with(&only.expected));
            let is_precise = |found: &Alignment| found.differences.len() == 1;
            return Some(alignments.find(is_precise).unwrap_or(alignment));
        }
        Some(alignment)
    }

    /// Appends the learner's line to `finding`, with `marked_nodes` in square brackets.
    fn quote_line(
        &self,
        mut finding: Finding,
        line_index: usize,
        marked_nodes: &[Calculation],
    ) -> (usize, Finding) {
        let line_name = self.working.format_line_name(line_index);
        let introduction = if line_name.is_empty() {
            text!("You wrote")
        } else {
            text!("Your {} is", line_name)
        };
        let line = self.working.lines()[line_index].format(marked_nodes);
        let quotation = Document::new().with_lines([text!("{}  {}", introduction, line)]);
        finding.explanation = finding.explanation.append(quotation);
        (line_index, finding)
    }

    fn report_difference(&self, difference: &Difference) -> (usize, Finding) {
        let mut finding = describe_difference(difference);
        let is_omission = matches!(difference.kind, DifferenceKind::Omitted { .. });
        if is_omission
            && self.working.lines().len() > 1
            && !self.working.is_displayed(&difference.typed)
        {
            // The sum was not written out, so no line is the one that lacks a term.
            return (self.working.lines().len() - 1, finding);
        }
        let Some(line_index) = self.working.find_line_index(&difference.typed) else {
            return (self.working.lines().len() - 1, finding);
        };
        // Lines are linked by value, so this may be the line for another quantity.
        let mut equalities = self.working.false_equalities().iter();
        let has_slip = equalities.any(|equality| equality.line_index == line_index);
        finding.is_certain = !has_slip
            && !self.working.is_result_ambiguous(line_index)
            && !self.swaps_reused_given(difference);
        self.quote_line(finding, line_index, &list_marks(difference))
    }

    /// A given that has several uses could be misread in one of them, which looks like a swap.
    fn swaps_reused_given(&self, difference: &Difference) -> bool {
        matches!(difference.kind, DifferenceKind::Swapped(_))
            && FlatTree::new(self.expected).is_none_or(|tree| {
                let labels = tree.nodes.iter().map(|flat| flat.node.label());
                labels
                    .filter(|&label| label == difference.expected.label())
                    .count()
                    > 1
            })
    }

    /// Narrows the slip to one part of the right side, where that side has several.
    fn report_false_equality(&self, equality: &FalseEquality) -> (usize, Finding) {
        let FalseEquality { left, right, .. } = equality;
        let differences = right
            .align_with(left)
            .map_or_default(|found| found.differences);
        let (typed, source, value) = match &differences[..] {
            [only] if matches!(only.kind, DifferenceKind::Replaced) => {
                (&only.typed, &only.expected, only.expected.value())
            }
            [only] if matches!(only.kind, DifferenceKind::Omitted { .. }) => {
                let term = only.expected.format_expression();
                let explanation = text!("You lost {} between the two sides of an =.", term);
                let finding =
                    self.locate_slip(ExecutionError::TermOmitted, &only.expected, explanation);
                return self.quote_line(finding, equality.line_index, &list_marks(only));
            }
            _ => (right, left, &equality.left_value),
        };
        let [typed_text, source_text] = [typed, source].map(Calculation::format_expression);
        let mut sentence = if source.has_unknown() {
            text!("{} is not the same as {}.", source_text, typed_text)
        } else if source.is_leaf() {
            text!("{} has turned into {}.", source_text, typed_text)
        } else {
            let value = Text::format_number_with_decimal(value);
            text!("{} is {}, not {}.", source_text, value, typed_text)
        };
        let mut error = ExecutionError::Arithmetic;
        let exact = Calculation::sum([Calculation::constant(value.clone())]);
        let (classified_error, remark) = classify_wrong_value(typed, &exact);
        if !remark.is_empty() {
            error = classified_error;
            sentence = sentence + " " + remark;
        }
        let finding = self.locate_slip(error, source, sentence);
        self.quote_line(finding, equality.line_index, std::slice::from_ref(typed))
    }

    /// Creates a finding about the expected node that has the value of the typed node `source`.
    fn locate_slip(
        &self,
        error: ExecutionError,
        source: &Calculation,
        explanation: Text,
    ) -> Finding {
        let tree = FlatTree::new(self.expected);
        let matches = tree.iter().flat_map(|tree| &tree.nodes);
        let matches = matches
            .filter(|flat| flat.node.has_same_value(source) && source.is_made_from(flat.node));
        match matches.unique_by(|flat| flat.item).exactly_one() {
            Ok(flat) => Finding::new(error, flat.node, flat.item, explanation),
            Err(_) => Finding::new(error, source, None, explanation),
        }
    }

    /// Finds the first equation, or the final value, whose solution is not that of the one before.
    fn find_invalid_equation_step(&self) -> Option<(usize, Finding)> {
        let last_step = (self.working.lines().len() - 1, self.working.derivation());
        let steps = self.working.solve_equations().chain([last_step]);
        let ((_, earlier), (line_index, later)) =
            steps.tuple_windows().find(|((_, earlier), (_, later))| {
                !earlier.has_same_value(later) && !later.is_rounding_of_magnitude(earlier)
            })?;
        let explanation = text!(
            "The marked step does not follow from {equation}, whose solution is {solution}.",
            equation = earlier.format_expression(),
            solution = Text::format_number_with_decimal(earlier.value()),
        );
        let finding = match classify_wrong_value(&later, &earlier) {
            (ExecutionError::Rounding, remark) => {
                let solution = text!(
                    "Your equation gives {}. ",
                    Text::format_number_with_decimal(earlier.value())
                );
                Finding::new(
                    ExecutionError::Rounding,
                    self.expected,
                    None,
                    solution + remark,
                )
            }
            _ => Finding::new(ExecutionError::Arithmetic, self.expected, None, explanation),
        };
        let marked_nodes = [self.working.lines()[line_index].last_calculation().clone()];
        Some(self.quote_line(finding, line_index, &marked_nodes))
    }

    /// Reports a final value that is not the total of the right terms on the lines before it.
    fn report_wrong_total(&self) -> Option<(usize, Finding)> {
        let results = self.working.list_unused_results();
        let terms = results
            .iter()
            .map(|result| Calculation::constant(result.value().clone()));
        let total = Calculation::sum(terms);
        if results.len() < 2 || total.value() != self.expected.value() {
            return None;
        }
        let explanation = text!(
            "Your terms are right, but {}, not {}.",
            total.format_equation(),
            self.working.result().format_expression()
        );
        let finding = Finding::new(ExecutionError::Arithmetic, self.expected, None, explanation);
        let line_index = self.working.lines().len() - 1;
        let marked_nodes = [self.working.lines()[line_index].last_calculation().clone()];
        Some(self.quote_line(finding, line_index, &marked_nodes))
    }
}

/// A number can be mistaken for a reference to a line that has a slip, and yet be right as typed.
fn is_visible(difference: &Difference) -> bool {
    let expected_text = Text::from(difference.expected.value()).to_string();
    !(matches!(difference.kind, DifferenceKind::Replaced)
        && difference.typed.operator() == Operator::Reference
        && difference.typed.symbol() == Some(&expected_text))
}

fn count_errors(difference: &Difference) -> usize {
    match &difference.kind {
        DifferenceKind::Omitted { operands, .. } => operands.len(),
        _ => 1,
    }
}

/// Returns the typed nodes to mark. An assembled node is not displayed, so its parts are included.
fn list_marks(difference: &Difference) -> Vec<Calculation> {
    let nodes = std::iter::once(&difference.typed).chain(&difference.other_typed_nodes);
    let marks = nodes.flat_map(Calculation::list_displayed_nodes);
    marks.cloned().collect()
}
