//! Asks whether a program can print a given output.

use super::listing::{ProgramListing, format_printed_line_name, format_printed_line_sequence};
use super::misconceptions::{MisconceptionWithOutputs, list_misconceptions};
use super::{ALLOWS_ANY_ORDER, EventOrdersConfig, MIN_OUTPUT_COUNT};
use crate::exercise::prelude::*;
use crate::model::units::events::PrintedLineIndex;

const EXPECTS_FIXED_ORDER: MistakeKind = MistakeKind::new(
    "order-as-written",
    "expecting parallel handlers to run in one fixed order",
);

pub(super) struct Problem {
    listing: ProgramListing,
    output: Vec<PrintedLineIndex>,
    is_possible: bool,
    /// The first misconception that gives the wrong answer for `output`.
    misconception: Option<MisconceptionWithOutputs>,
}

impl Problem {
    pub fn generate(
        config: &EventOrdersConfig,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let listing = ProgramListing::generate(config, context.rng);
        let outputs = listing.program.enumerate_output_orders();
        if outputs.len() < MIN_OUTPUT_COUNT {
            return Err(GenerationError::Retry);
        }
        let misconceptions = list_misconceptions(&listing.program);
        let is_possible = context.target_index(2) == 0;
        let candidates = if is_possible {
            outputs
        } else {
            list_impossible_outputs(&outputs, &misconceptions)
        };
        let is_misjudged = |misconception: &MisconceptionWithOutputs,
                            output: &Vec<PrintedLineIndex>| {
            misconception.outputs.contains(output) != is_possible
        };
        let output = context.choose_preferred_item(
            candidates,
            |output| {
                misconceptions
                    .iter()
                    .any(|misconception| is_misjudged(misconception, output))
            },
            "an output",
        )?;
        let misconception = misconceptions
            .into_iter()
            .find(|misconception| is_misjudged(misconception, &output));
        Ok(Self {
            listing,
            output,
            is_possible,
            misconception,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.listing.build_statement(), self.build_part())
            .with_steps(self.listing.build_solution_steps())
            .with_step(SolutionStep::new(self.explain_whether_output_is_possible()))
    }

    fn build_part(&self) -> Part {
        let text = text!(
            "Can the whole output be {}?",
            format_printed_line_sequence(&self.output)
        );
        AnswerPrompt::yes_no("possible", text, self.is_possible)
            .with_yes_no_words(&["possible", "happen"], &["impossible"])
            .with_known_wrong_answers([self.build_mistake()])
            .into()
    }

    fn build_mistake(&self) -> KnownWrongAnswer {
        let wrong_answer = !self.is_possible;
        let Some(misconception) = &self.misconception else {
            let kind = if self.is_possible {
                EXPECTS_FIXED_ORDER
            } else {
                ALLOWS_ANY_ORDER
            };
            return kind
                .into_known_wrong_answer(wrong_answer, self.explain_whether_output_is_possible());
        };
        let feedback = if self.is_possible {
            text!("It could not happen if {}", misconception.explanation)
        } else {
            text!("It could happen if {}", misconception.explanation)
        };
        misconception
            .kind
            .clone()
            .into_known_wrong_answer(wrong_answer, feedback)
    }

    fn explain_whether_output_is_possible(&self) -> Text {
        let unprinted_line = self
            .output
            .iter()
            .find(|&&line| self.listing.find_line_ordering_constraint(line).is_none());
        if let Some(&line) = unprinted_line {
            return text!(
                "That output has {}, which is never printed, so it cannot happen.",
                format_printed_line_name(line)
            );
        }
        let violated_constraint = self
            .listing
            .constraints
            .iter()
            .find(|constraint| !constraint.is_satisfied_by(&self.output));
        match violated_constraint {
            Some(constraint) => text!(
                "That output has {} before {}, so it cannot happen.",
                format_printed_line_name(constraint.line),
                constraint.predecessor.map(format_printed_line_name)
            ),
            None => {
                text!(
                    "That output keeps to all of this, and nothing else is fixed, so it can \
                    happen."
                )
            }
        }
    }
}

/// Lists plausible outputs that cannot occur: those that a misconception allows, and those that
/// are one adjacent swap from one of `possible_outputs`.
fn list_impossible_outputs(
    possible_outputs: &[Vec<PrintedLineIndex>],
    misconceptions: &[MisconceptionWithOutputs],
) -> Vec<Vec<PrintedLineIndex>> {
    let swapped_outputs = possible_outputs
        .iter()
        .flat_map(|output| iter_adjacent_swaps(output));
    misconceptions
        .iter()
        .flat_map(|misconception| misconception.outputs.clone())
        .chain(swapped_outputs)
        .filter(|output| !possible_outputs.contains(output))
        .unique()
        .collect()
}

fn iter_adjacent_swaps(output: &[PrintedLineIndex]) -> impl Iterator<Item = Vec<PrintedLineIndex>> {
    (1..output.len()).map(|index| {
        let mut swapped = output.to_vec();
        swapped.swap(index - 1, index);
        swapped
    })
}
