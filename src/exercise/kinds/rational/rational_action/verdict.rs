//! Asks whether an action was rational, once the state and the action's result are known.

use super::decision::{DecisionUnderUncertainty, STATE_COUNT};
use crate::exercise::prelude::*;

const JUDGES_BY_RESULT: MistakeKind = MistakeKind::new(
    "judges-by-outcome",
    "judging a decision by how it turned out",
);
const USES_HINDSIGHT: MistakeKind = MistakeKind::new(
    "uses-hindsight",
    "judging a decision by what the agent could not know",
);

pub(super) struct Problem {
    decision: DecisionUnderUncertainty,
    chosen_action_index: usize,
    actual_state_index: usize,
    is_rational: bool,
    has_succeeded: bool,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let decision = DecisionUnderUncertainty::generate(context)?;
        let (is_rational, has_succeeded) = context.target_bool_pair();
        let actual_state_index = context.rng.random_index(STATE_COUNT);
        let chosen_action_index = if is_rational {
            decision.best_action_index
        } else {
            1 - decision.best_action_index
        };
        Ok(Self {
            decision,
            chosen_action_index,
            actual_state_index,
            is_rational,
            has_succeeded,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
    }

    fn build_statement(&self) -> Document {
        self.decision.build_statement().with_paragraph(text!(
            "It chooses {}. The state turns out to be {}, and the action {}.",
            self.decision.format_action(self.chosen_action_index),
            self.decision.format_state(self.actual_state_index),
            if self.has_succeeded { "works" } else { "fails" }
        ))
    }

    fn build_part(&self) -> Part {
        let text = text!("Was its choice rational?");
        AnswerPrompt::yes_no("rational", text, self.is_rational)
            .with_yes_no_words(&["rational"], &["irrational"])
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let decision = &self.decision;
        let other_action_index = 1 - self.chosen_action_index;
        let feedback = text!(
            "How it turned out does not decide whether a choice was rational. {chosen} had \
             expected utility {chosen_utility}, and {other} had {other_utility}.",
            chosen = decision.format_action(self.chosen_action_index),
            chosen_utility = &decision.expected_utilities[self.chosen_action_index],
            other = decision.format_action(other_action_index),
            other_utility = &decision.expected_utilities[other_action_index]
        );
        let mut mistakes =
            vec![JUDGES_BY_RESULT.into_known_wrong_answer(self.has_succeeded, feedback)];
        if let Some(action_index) = decision.find_best_action_in_state(self.actual_state_index) {
            let feedback = text!(
                "{} is best if the state is {}, but the agent did not know the state.",
                decision.format_action(action_index),
                decision.format_state(self.actual_state_index)
            );
            let is_best_in_hindsight = action_index == self.chosen_action_index;
            mistakes.push(USES_HINDSIGHT.into_known_wrong_answer(is_best_in_hindsight, feedback));
        }
        mistakes
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let action = self.decision.format_action(self.chosen_action_index);
        let verdict = if self.is_rational {
            "rational"
        } else {
            "not rational"
        };
        let conclusion = text!("Choosing {} was {}, whatever came of it.", action, verdict);
        let mut steps = self.decision.build_action_comparison_steps();
        steps.push(SolutionStep::new(conclusion));
        steps
    }
}
