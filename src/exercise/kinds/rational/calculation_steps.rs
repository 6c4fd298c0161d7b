//! Presents a calculation as a sentence of a solution.

use crate::exercise::prelude::*;

/// Builds a step that states the working of `calculation`, which must have a label. A guided
/// learner is asked for `expected`.
pub(super) fn build_calculation_step(calculation: &Calculation, expected: &Number) -> SolutionStep {
    let label = calculation.label();
    let content = text!(
        "{} is {}.",
        label.clone().capitalize(),
        calculation.format_expanded_equation()
    );
    let prompt = AnswerPrompt::number("value", text!("What is {}?", label), expected)
        .with_calculation(calculation.clone());
    SolutionStep::new(content)
        .with_highlights(calculation.collect_highlights())
        .with_prompt(prompt)
}
