//! Asks how many different outputs a program can print.

use super::listing::{ProgramListing, format_printed_line_sequence};
use super::misconceptions::list_misconceptions;
use super::{ALLOWS_ANY_ORDER, EventOrdersConfig, MIN_OUTPUT_COUNT};
use crate::exercise::prelude::*;
use crate::model::units::events::PrintedLineIndex;

const MAX_OUTPUT_COUNT: usize = 12;
const OUTPUTS_PER_LINE: usize = 3;

pub(super) struct Problem {
    listing: ProgramListing,
    outputs: Vec<Vec<PrintedLineIndex>>,
}

impl Problem {
    pub fn generate(config: &EventOrdersConfig, rng: &mut SeededRng) -> GenerationResult<Self> {
        let listing = ProgramListing::generate(config, rng);
        let outputs = listing.program.enumerate_output_orders();
        if !(MIN_OUTPUT_COUNT..=MAX_OUTPUT_COUNT).contains(&outputs.len()) {
            return Err(GenerationError::Retry);
        }
        Ok(Self { listing, outputs })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.listing.build_statement(), self.build_part())
            .with_steps(self.listing.build_solution_steps())
            .with_step(self.build_possible_outputs_step())
    }

    fn build_part(&self) -> Part {
        let text = text!("How many different whole outputs can there be?");
        AnswerPrompt::count("outputs", text, self.outputs.len())
            .with_calculation(self.build_calculation())
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn build_calculation(&self) -> Calculation {
        Calculation::count(self.outputs.len(), "the number of different outputs")
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let mut mistakes = Vec::new();
        for misconception in list_misconceptions(&self.listing.program) {
            let count = integer(misconception.outputs.len());
            let feedback = text!("is the count if {}", misconception.explanation);
            mistakes.push(
                misconception
                    .kind
                    .into_numeric_wrong_answer(count, feedback),
            );
        }
        let permutation_count: usize = (1..=self.listing.constraints.len()).product();
        mistakes.push(ALLOWS_ANY_ORDER.into_numeric_wrong_answer(
            integer(permutation_count),
            "allows every order, but some lines must wait for others.",
        ));
        mistakes
    }

    fn build_possible_outputs_step(&self) -> SolutionStep {
        let conclusion = text!(
            "Nothing else is fixed, which leaves {} outputs:",
            self.outputs.len()
        );
        let lines = self.outputs.chunks(OUTPUTS_PER_LINE).map(|outputs| {
            Text::join(
                outputs
                    .iter()
                    .map(|output| format_printed_line_sequence(output)),
                ";   ",
            )
        });
        SolutionStep::new(Document::from(conclusion).with_lines(lines))
            .with_calculation(&self.build_calculation())
    }
}
