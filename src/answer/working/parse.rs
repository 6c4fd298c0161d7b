//! Parses lines of working: `[label =] expression {= expression} [unit]`.

use itertools::Itertools;
use num_traits::Signed;

use super::lines::{LineText, is_label, split_lines, split_segments};
use super::prose::{is_remark, list_introduction_splits};
use super::{Side, Working, WorkingLine};
use crate::answer::annotations::{strip_ignored_prefix, strip_unit_words};
use crate::answer::{AnswerParseError, NumberKind};
use crate::calculation::{Calculation, Leaf};
use crate::model::Number;
use crate::notation::{EvaluationBudget, Expr, NumberError, ParseOptions, parse_expression};

const MAX_LINE_COUNT: usize = 100;
const MAX_INTRODUCTION_WORD_COUNT: usize = 16;
/// The unknowns that an equation may use when the last line does not name one.
const DEFAULT_UNKNOWNS: [&str; 2] = ["p", "x"];

/// Parses `text`, which is normalised and has a semicolon in place of each line break.
pub fn parse_working(text: &str, kind: NumberKind) -> Result<Working, AnswerParseError> {
    let line_texts = split_lines(text);
    let Some((last_text, earlier_texts)) = line_texts.split_last() else {
        return Err(AnswerParseError::new("nothing was typed"));
    };
    if line_texts.len() > MAX_LINE_COUNT {
        let reason = format!("working may have at most {MAX_LINE_COUNT} lines");
        return Err(AnswerParseError::new(reason));
    }
    let last_segments = split_segments(&last_text.text);
    let mut parser = WorkingParser {
        is_count: kind == NumberKind::Count,
        allows_introductions: last_text.number > 1,
        unknown: find_unknown(&last_segments),
        bindings: Vec::new(),
        budget: EvaluationBudget::default(),
        linker: LineLinker::default(),
    };
    for line in earlier_texts {
        // Only the last line decides the mark, so a remark before it can be passed over.
        match parser.parse_line(line) {
            Err(
                NumberError::UnexpectedToken(_)
                | NumberError::MissingOperator
                | NumberError::MissingOperand(_),
            ) if (parser.allows_introductions && is_remark(&line.text))
                || split_segments(&line.text)
                    .iter()
                    .all(|segment| is_label(segment)) => {}
            Err(error @ NumberError::UnsolvedEquation) => return Err(error.into()),
            result => result.map_err(|error| {
                AnswerParseError::new(format!("in line {}, {error}", line.number))
            })?,
        }
    }
    // The last line gives the unknown its value, so `x` there is a multiplication sign.
    parser.unknown = None;
    parser.parse_line(last_text)?;

    let lines = parser.linker.lines;
    if !ends_with_stated_answer(&lines) {
        return Err(AnswerParseError::new(
            "the last line is taken as the answer, so end with yours",
        ));
    }
    check_single_result(&lines, last_text.is_weakly_separated)?;
    Ok(Working::new(lines))
}

/// Returns the letter that the last line solves for.
fn find_unknown(last_segments: &[String]) -> Option<String> {
    let [label, _, ..] = last_segments else {
        return None;
    };
    let is_letter = label.chars().count() == 1 && label.starts_with(char::is_alphabetic);
    is_letter.then(|| label.clone())
}

/// Returns whether the last line has the value of each line whose label calls it the answer.
fn ends_with_stated_answer(lines: &[WorkingLine]) -> bool {
    let is_answer = |line: &&WorkingLine| {
        line.label
            .as_ref()
            .is_some_and(|label| label.to_lowercase().contains("answer"))
    };
    let answer_lines = lines.iter().filter(is_answer).chain(lines.last());
    answer_lines
        .map(|line| &line.last_side().typed_value)
        .all_equal()
}

/// Rejects lines that could be rival answers, or an answer followed by a remark.
fn check_single_result(
    lines: &[WorkingLine],
    is_weakly_separated: bool,
) -> Result<(), AnswerParseError> {
    let (last, earlier) = lines.split_last().expect("working has a line");
    let mut earlier_sides = earlier.iter().flat_map(|line| &line.sides);
    let has_earlier_arithmetic = earlier_sides.any(|side| !side.expression.is_fully_evaluated());
    let last_result = last.last_side();
    let has_rival_value = earlier.iter().any(|line| {
        line.label.is_none() && line.last_side().typed_value != last_result.typed_value
    });
    if has_rival_value && !has_earlier_arithmetic && last.label.is_none() && last.sides.len() == 1 {
        return Err(AnswerParseError::new(
            "there is more than one answer here: give one, on the last line",
        ));
    }
    let uses_earlier_line = earlier.iter().any(|line| {
        let result = line.last_side().typed_value.abs();
        let mut nodes = last.sides[0].calculation.iter_nodes();
        line.solve().is_some()
            || last.derivation.contains_node(&line.derivation)
            || nodes.any(|node| node.value().abs() == result)
    });
    let is_conclusion = uses_earlier_line && (has_earlier_arithmetic || last.label.is_some());
    if is_weakly_separated && !is_conclusion {
        return Err(AnswerParseError::new(
            "it is not clear which value is your answer: put ; between the lines of your working, \
             and end with the answer",
        ));
    }
    Ok(())
}

struct WorkingParser {
    is_count: bool,
    /// Words may precede a line's arithmetic. One line with words is left to the sentence grammar.
    allows_introductions: bool,
    unknown: Option<String>,
    /// The typed result of each earlier line whose label is a name, latest first.
    bindings: Vec<(String, Number)>,
    /// One limit on work applies to all of the lines.
    budget: EvaluationBudget,
    linker: LineLinker,
}

impl WorkingParser {
    fn parse_line(&mut self, line: &LineText) -> Result<(), NumberError> {
        let segments = split_segments(&line.text);
        let mut label = None;
        let mut sides = Vec::new();
        for (index, segment) in segments.iter().enumerate() {
            let can_be_label = sides.is_empty() && index + 1 < segments.len();
            let is_first_name = can_be_label && index == 0 && is_name(segment);
            match self.parse_segment(segment) {
                Ok(expression) if !is_first_name || expression.as_decimal().is_some() => {
                    sides.push(self.evaluate_side(expression)?);
                }
                Err(error) if !can_be_label || !is_label(segment) => {
                    let (introduction, expression) =
                        self.parse_introduced_segment(segment).ok_or(error)?;
                    label.get_or_insert_with(|| introduction.into());
                    sides.push(self.evaluate_side(expression)?);
                }
                _ if label.is_none() && !segment.is_empty() => label = Some(segment.clone()),
                _ => {}
            }
        }
        if let Some(name) = label.clone().filter(|label| is_name(label)) {
            let result = sides.last().map(|(_, value)| value.clone());
            self.bindings.splice(..0, result.map(|value| (name, value)));
        }
        self.linker.push_line(line.number, label, sides);
        Ok(())
    }

    fn parse_introduced_segment<'s>(&self, segment: &'s str) -> Option<(&'s str, Expr)> {
        if !self.allows_introductions {
            return None;
        }
        let mut splits = list_introduction_splits(segment).take(MAX_INTRODUCTION_WORD_COUNT);
        splits.find_map(|(introduction, rest)| Some((introduction, self.parse_segment(rest).ok()?)))
    }

    fn parse_segment(&self, segment: &str) -> Result<Expr, NumberError> {
        let text = strip_ignored_prefix(segment);
        let parse = |text, parameter_names| {
            let options = ParseOptions {
                parameter_names,
                is_count: self.is_count,
            };
            parse_expression(text, options)
        };
        let bound_names = self.bindings.iter().map(|(name, _)| name);
        let names: Vec<_> = bound_names.chain(&self.unknown).cloned().collect();
        if !names.is_empty()
            && let Ok(expression) = parse(text, &names)
        {
            return Ok(expression);
        }
        let error = match parse(text, &[]) {
            Ok(expression) => return Ok(expression),
            Err(error) => error,
        };
        let unknowns = DEFAULT_UNKNOWNS.map(String::from);
        match parse(strip_unit_words(text), &names) {
            Err(_) if text.starts_with(char::is_numeric) && parse(text, &unknowns).is_ok() => {
                Err(NumberError::UnsolvedEquation)
            }
            result => result.map_err(|_| error),
        }
    }

    fn evaluate_side(&mut self, expression: Expr) -> Result<(Expr, Number), NumberError> {
        let mut bindings = self.bindings.clone();
        let unknown = self.unknown.iter();
        bindings.extend(unknown.map(|name| (name.clone(), build_unknown(name).value().clone())));
        let value = expression.evaluate_within(&bindings, &mut self.budget)?;
        Ok((expression, value))
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn build_unknown(name: &str) -> Calculation {
    Calculation::unknown(name, "")
}

/// Rebuilds `lines`, with each accepted rounding of one of `exact_values` standing for that value.
pub(super) fn relink_lines(
    lines: &[WorkingLine],
    exact_values: &[Calculation],
) -> Vec<WorkingLine> {
    let mut linker = LineLinker {
        exact_values: exact_values.to_vec(),
        ..LineLinker::default()
    };
    for line in lines {
        let sides = line.sides.iter();
        let sides = sides.map(|side| (side.expression.clone(), side.typed_value.clone()));
        linker.push_line(line.number, line.label.clone(), sides.collect());
    }
    linker.lines
}

/// Builds the calculation of each line, with references to the lines before it.
#[derive(Default)]
struct LineLinker {
    lines: Vec<WorkingLine>,
    /// The indexes of the lines that a number has referred to.
    used_line_indexes: Vec<usize>,
    exact_values: Vec<Calculation>,
}

impl LineLinker {
    /// `typed_sides` has the expression and the typed value of each side.
    fn push_line(
        &mut self,
        number: usize,
        label: Option<String>,
        typed_sides: Vec<(Expr, Number)>,
    ) {
        let mut sides = Vec::new();
        for (expression, typed_value) in typed_sides {
            // A result must not refer to another line that happens to have the same value.
            let is_result = sides
                .last()
                .is_some_and(|side: &Side| !side.calculation.has_unknown())
                && expression.is_fully_evaluated();
            let calculation = Calculation::from_expression(&expression, &mut |leaf| match leaf {
                Leaf::Literal(literal) if is_result => Some(literal),
                Leaf::Literal(literal) => self.resolve_literal(literal),
                Leaf::Parameter(name) => self.resolve_name(name),
            });
            sides.push(Side {
                calculation: calculation
                    .unwrap_or_else(|| Calculation::from_literal(&expression, typed_value.clone())),
                expression,
                typed_value,
            });
        }
        let first = &sides[0];
        let derivation = match self.lines.last() {
            Some(previous)
                if label
                    .iter()
                    .all(|label| previous.label.as_ref() == Some(label))
                    && previous.sides.len() == 1
                    && previous.last_side().typed_value == first.typed_value =>
            {
                previous.derivation.clone()
            }
            _ => first.calculation.clone(),
        };
        self.lines.push(WorkingLine {
            number,
            label,
            sides,
            derivation,
        });
    }

    /// Where several lines have the value of `literal`, each is used once, in order.
    fn resolve_literal(&mut self, literal: Calculation) -> Option<Calculation> {
        let magnitude = literal.value().abs();
        let sources = self.lines.iter().enumerate().filter(|(_, line)| {
            let derivation = &line.derivation;
            let is_computed = !derivation.is_leaf() && !derivation.has_unknown();
            is_computed
                && (line.last_side().typed_value.abs() == magnitude
                    || literal.is_rounding_of_magnitude(derivation))
        });
        let source = sources.min_by_key(|(index, line)| {
            let has_other_sign =
                literal.value().is_negative() != line.last_side().typed_value.is_negative();
            (self.used_line_indexes.contains(index), has_other_sign)
        });
        let Some((index, line)) = source else {
            return literal.restore_rounded_value(&self.exact_values);
        };
        self.used_line_indexes.push(index);
        let is_negated =
            literal.value().is_negative() != line.last_side().typed_value.is_negative();
        let derivation = line.derivation.clone();
        let source = if is_negated { -derivation } else { derivation };
        Some(Calculation::reference(literal.symbol()?, source))
    }

    fn resolve_name(&self, name: &str) -> Option<Calculation> {
        let mut lines = self.lines.iter().rev();
        Some(
            match lines.find(|line| line.label.as_deref() == Some(name)) {
                Some(line) => Calculation::reference(name, line.derivation.clone()),
                None => build_unknown(name),
            },
        )
    }
}
