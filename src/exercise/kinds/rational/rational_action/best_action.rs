//! Asks which of two actions is rational, and for its expected utility.

use super::decision::{ASSUMES_LIKELIEST_STATE, DecisionUnderUncertainty};
use crate::exercise::prelude::*;

pub(super) struct Problem {
    decision: DecisionUnderUncertainty,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let decision = DecisionUnderUncertainty::generate(context)?;
        Ok(Self { decision })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.decision.build_statement(), self.build_action_part())
            .with_part(self.build_expected_utility_part())
            .with_steps(self.decision.build_action_comparison_steps())
    }

    fn build_action_part(&self) -> Part {
        let text = text!("Which action is rational?");
        let names = &self.decision.story.action_names;
        AnswerPrompt::choice_of_names("action", text, names, self.decision.best_action_index)
            .with_known_wrong_answers([self.build_assumes_likeliest_state_mistake()])
            .into()
    }

    fn build_expected_utility_part(&self) -> Part {
        let decision = &self.decision;
        let text = text!("What is its expected utility?");
        let prompt = decision.build_expected_utility_prompt(text, decision.best_action_index);
        let expected_utilities = decision.expected_utilities.clone();
        Part::from(prompt).with_follow_through(move |earlier_values| {
            let action_index = earlier_values.first()?.as_choice_index()?;
            Some(FollowThroughAnswer::new(&expected_utilities[action_index]))
        })
    }

    fn build_assumes_likeliest_state_mistake(&self) -> Option<KnownWrongAnswer> {
        let state_index = self.decision.find_likeliest_state_index();
        let action_index = self.decision.find_best_action_in_state(state_index)?;
        let feedback = text!(
            "{} is best if the state is {}, but that is not certain.",
            self.decision.format_action(action_index),
            self.decision.format_state(state_index)
        );
        Some(
            ASSUMES_LIKELIEST_STATE
                .into_known_wrong_answer(AnswerValue::Choice(action_index), feedback),
        )
    }
}
