//! Asks for the expected utility of one action under a belief.

use super::decision::DecisionUnderUncertainty;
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
        let decision = &self.decision;
        let action_index = decision.random_action_index;
        let text = text!(
            "What is the expected utility of {}?",
            decision.format_action(action_index)
        );
        let prompt = decision.build_expected_utility_prompt(text, action_index);
        Question::new(decision.build_statement(), prompt)
            .with_steps(decision.build_per_state_utility_steps(action_index))
            // The prompt of the last step would repeat the question.
            .with_step(
                decision
                    .build_belief_weighted_utility_step(action_index)
                    .with_prompt(None),
            )
    }
}
