//! Asks for an agent's first action, with a depth limit and then without one.

use super::SEES_PAST_HORIZON;
use super::search::ExpectimaxSearch;
use crate::exercise::kinds::rational::ranking::find_unique_max_index;
use crate::exercise::prelude::*;
use crate::solver::DecisionTreeNode;

const TRUSTS_ESTIMATES: MistakeKind = MistakeKind::new(
    "trusts-estimates",
    "keeping to the estimates when the agent can see further",
);

pub(super) struct Problem<'s> {
    search: ExpectimaxSearch<'s>,
    /// The actions that are available in the initial state.
    action_names: Vec<Text>,
    limited_best_index: usize,
    unlimited_best_index: usize,
}

impl<'s> Problem<'s> {
    pub fn generate(
        scenario: &'s Scenario,
        depth: usize,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let search = ExpectimaxSearch::generate(scenario, depth, context)?;
        let limited_best_index = find_best_choice_index(search.depth_limited_root())?;
        let unlimited_best_index = find_best_choice_index(search.full_depth_root())?;
        let choices = &search.depth_limited_root().choices;
        let answer_pair_index = limited_best_index * choices.len() + unlimited_best_index;
        context.retry_unless(answer_pair_index == context.target_index(choices.len().pow(2)))?;
        let actions = choices.iter().map(|choice| choice.action);
        Ok(Self {
            action_names: search.formatter.format_names(actions),
            search,
            limited_best_index,
            unlimited_best_index,
        })
    }

    pub fn build_question(&self) -> Question {
        let parts = vec![
            self.build_depth_limited_action_part(),
            self.build_full_depth_action_part(),
        ];
        self.search
            .build_question(parts, &self.search.build_limited_calculations())
            .with_steps(self.build_unlimited_search_steps())
    }

    fn build_depth_limited_action_part(&self) -> Part {
        let feedback = text!(
            "{} is better in the end, but the agent cannot see that far.",
            &self.action_names[self.unlimited_best_index]
        );
        let mistake = SEES_PAST_HORIZON
            .into_known_wrong_answer(AnswerValue::Choice(self.unlimited_best_index), feedback);
        let text = text!("Which first action does it take?");
        AnswerPrompt::choice(
            "action",
            text,
            self.action_names.clone(),
            self.limited_best_index,
        )
        .with_known_wrong_answers([mistake])
        .into()
    }

    fn build_full_depth_action_part(&self) -> Part {
        let feedback = text!(
            "{} looks best on the estimates, which play no part once it sees the real utilities.",
            &self.action_names[self.limited_best_index]
        );
        let mistake = TRUSTS_ESTIMATES
            .into_known_wrong_answer(AnswerValue::Choice(self.limited_best_index), feedback);
        let text = text!("Which first action would it take if it looked to the end of every run?");
        let options = self.action_names.clone();
        AnswerPrompt::choice("planned action", text, options, self.unlimited_best_index)
            .with_known_wrong_answers([mistake])
            .into()
    }

    fn build_unlimited_search_steps(&self) -> Vec<SolutionStep> {
        let search = &self.search;
        let mut steps = vec![SolutionStep::new(
            "Now drop the estimates, and work back from the ends of the runs.",
        )];
        let calculations = search.build_unlimited_calculations();
        steps.extend(search.build_action_value_steps(&search.unlimited_decisions, &calculations));
        steps.push(SolutionStep::new(text!(
            "So it takes {} on its estimates, and {} when it plans to the end.",
            &self.action_names[self.limited_best_index],
            &self.action_names[self.unlimited_best_index]
        )));
        steps
    }
}

fn find_best_choice_index(node: &DecisionTreeNode) -> GenerationResult<usize> {
    find_unique_max_index(node.choices.iter().map(|choice| &choice.value))
        .ok_or(GenerationError::UnmetRequirement("one best first action"))
}
