//! What the replies of an interview have established, and which question to ask next.

use itertools::Itertools;

use super::{Interview, InterviewConclusion, InterviewProgress};
use crate::calculation::{Calculation, Item, Operator};
use crate::diagnosis::describe::{describe_replacement, explain_value};
use crate::diagnosis::search::ValueMatcher;
use crate::diagnosis::{
    Candidate, ExecutionError, Finding, describe_candidates, search_single_edits,
};
use crate::document::{Document, Text, text};

const MAX_QUESTION_COUNT: usize = 3;
/// A sum of more terms than this is asked about in groups.
const MAX_REQUESTED_VALUE_COUNT: usize = 8;

#[derive(Clone, Debug)]
pub(super) enum Request {
    /// Asks whether the first candidate is the cause.
    Confirmation,
    /// Asks for one value, on which the candidates disagree.
    DistinguishingValue(Calculation),
    /// Asks for all the parts of the wrong value.
    Parts(Vec<Calculation>),
}

#[derive(Clone, Debug)]
pub(super) struct Evidence {
    /// The smallest part of the calculation that is known to be wrong.
    pub wrong_node: Calculation,
    /// The learner's value for `wrong_node`.
    pub typed: Calculation,
    pub item: Option<Item>,
    /// The causes that give `typed`, and that no reply has ruled out.
    pub candidates: Vec<Candidate>,
    pub are_parts_right: bool,
    pub question_count: usize,
}

impl Evidence {
    pub fn choose_request(&self) -> Option<Request> {
        if self.question_count >= MAX_QUESTION_COUNT {
            return None;
        }
        let is_first_question = self.question_count == 0;
        let parts = list_parts(&self.wrong_node);
        let can_ask_for_parts = !parts.is_empty() && !self.are_parts_right;
        if self.candidates.len() > 1
            && is_first_question
            && let Some(node) = self.find_distinguishing_node()
        {
            return Some(Request::DistinguishingValue(node));
        }
        if self.candidates.len() == 1 || (!self.candidates.is_empty() && !can_ask_for_parts) {
            return Some(Request::Confirmation);
        }
        can_ask_for_parts.then_some(Request::Parts(parts))
    }

    /// Returns the node for which the most candidates that agree on its value are fewest.
    fn find_distinguishing_node(&self) -> Option<Calculation> {
        let nodes = self
            .candidates
            .iter()
            .flat_map(|candidate| &candidate.changed_values);
        let scored_nodes = nodes.map(|(node, _)| {
            let predictions = self.candidates.iter().map(|candidate| {
                predict_value(candidate, node)
                    .unwrap_or(node.approximate_value())
                    .to_bits()
            });
            (predictions.counts().into_values().max(), node)
        });
        let (max_agreeing_count, node) = scored_nodes.min_by_key(|&(count, _)| count)?;
        (max_agreeing_count? < self.candidates.len()).then(|| node.clone())
    }

    pub fn rule_out_errors_in(&mut self, request: &Request, right_nodes: &[Calculation]) -> Text {
        self.are_parts_right = matches!(request, Request::Parts(_));
        // A learner may have the right value for a term, and still leave it out of the sum.
        self.candidates.retain(|candidate| {
            let mut predictions = right_nodes
                .iter()
                .filter_map(|node| predict_value(candidate, node));
            predictions
                .all(|value| value == 0.0 && candidate.finding.error == ExecutionError::TermOmitted)
        });
        match right_nodes {
            [_] => "That value is right.".into(),
            _ => "Those values are right.".into(),
        }
    }

    /// Moves to `node`, for which the learner had the wrong value `typed`, or none.
    pub fn narrow_to(
        mut self,
        node: &Calculation,
        typed: Option<Calculation>,
    ) -> InterviewProgress {
        let item = node.item().cloned().or(self.item.take());
        let confirm = |error, explanation: Text| {
            let finding = Finding::new(error, node, item.as_ref(), explanation);
            InterviewProgress::Ends(InterviewConclusion::Confirmed(finding))
        };
        let Some(typed) = typed else {
            let explanation = text!(
                "That is the slip: you need {}, which is {}.",
                node.describe(),
                node.format_equation()
            );
            return confirm(ExecutionError::TermOmitted, explanation);
        };
        let (error, correction) = describe_replacement(&typed, node);
        if node.is_leaf() || error != ExecutionError::WrongOperand {
            return confirm(error, text!("That is the slip: {}", correction));
        }
        // A cause that predicts both the final value and this one is the likeliest.
        let matcher = ValueMatcher::new(&typed);
        self.candidates.retain(|candidate| {
            predict_value(candidate, node).is_some_and(|value| matcher.matches(value))
        });
        if self.candidates.is_empty() {
            self.candidates = search_single_edits(&typed, node);
        }
        if let Some(item) = &item {
            for candidate in &mut self.candidates {
                candidate.finding.subject = Some(item.name.to_string());
            }
        }
        let remark = text!(
            "{} is not {}, so the slip is there.",
            node.describe().capitalize(),
            typed.format_expression()
        );
        let evidence = Self {
            wrong_node: node.clone(),
            typed,
            item,
            are_parts_right: false,
            ..self
        };
        evidence.continue_or_conclude(remark)
    }

    pub fn continue_or_conclude(self, remark: Text) -> InterviewProgress {
        if let Some(request) = self.choose_request() {
            let interview = Interview {
                evidence: self,
                request,
            };
            return InterviewProgress::Continues(remark, interview.into());
        }
        let node = &self.wrong_node;
        let typed_text = self.typed.format_expression();
        if self.are_parts_right && self.candidates.is_empty() {
            let explanation = text!(
                "{} So the slip is in putting them together, which gives {}, not {}.",
                remark,
                format_combination(node),
                typed_text
            );
            let finding = Finding::new(
                ExecutionError::Arithmetic,
                node,
                self.item.as_ref(),
                explanation,
            );
            return InterviewProgress::Ends(InterviewConclusion::Confirmed(finding));
        }
        let mut correct_value = explain_value(node);
        if correct_value.is_empty() {
            correct_value = text!("It should be {}.", node.format_equation());
        }
        let location = Document::from(Text::join([remark, correct_value], " "))
            .append(describe_candidates(&typed_text, &self.candidates));
        InterviewProgress::Ends(InterviewConclusion::Located(
            location,
            node.collect_highlights(),
        ))
    }
}

fn predict_value(candidate: &Candidate, node: &Calculation) -> Option<f64> {
    let mut changed_values = candidate.changed_values.iter();
    let (_, value) = changed_values.find(|(changed, _)| changed.is_same_node(node))?;
    Some(*value)
}

/// Formats the equation of `node`, with each term of a sum worked out.
fn format_combination(node: &Calculation) -> Text {
    if node.operator() != Operator::Sum || !node.operands().iter().all(Calculation::is_named) {
        return node.format_equation();
    }
    let terms = node
        .operands()
        .iter()
        .map(|term| Calculation::constant(term.value().clone()));
    Calculation::sum(terms).format_equation()
}

/// Returns the named values that `node` is computed from, or subtotals of them if they are many.
fn list_parts(node: &Calculation) -> Vec<Calculation> {
    let mut parts = Vec::new();
    for operand in node.list_named_operands() {
        if operand.has_unknown() {
            parts.extend(list_parts(operand));
        } else {
            parts.push(operand.clone());
        }
    }
    let parts = parts
        .into_iter()
        .unique_by(Calculation::describe)
        .collect_vec();
    match &parts[..] {
        // A part that has the value of the whole is known to be wrong already.
        [only] if only.value() == node.value() => list_parts(only),
        _ if parts.len() <= MAX_REQUESTED_VALUE_COUNT => parts,
        _ if node.operator() == Operator::Sum => {
            let chunk_size = node.operands().len().div_ceil(MAX_REQUESTED_VALUE_COUNT);
            node.operands()
                .chunks(chunk_size)
                .map(build_subtotal)
                .collect()
        }
        _ => Vec::new(),
    }
}

fn build_subtotal(terms: &[Calculation]) -> Calculation {
    let [first, .., last] = terms else {
        return terms[0].clone();
    };
    let [first, last] =
        [first, last].map(|term| term.item().map_or_else(|| term.describe(), Item::describe));
    let label = text!("the total of the terms from {} to {}", first, last);
    Calculation::sum(terms.iter().cloned()).with_label(label)
}
