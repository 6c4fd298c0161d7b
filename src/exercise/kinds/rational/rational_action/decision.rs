//! A choice between two actions that can fail, in one of two hidden states.

mod calculations;

use self::calculations::get_belief_highlight_id;
use crate::exercise::kinds::rational::calculation_steps::build_calculation_step;
use crate::exercise::kinds::rational::ranking::{find_unique_max_index, require_unique_max_index};
use crate::exercise::prelude::*;
use crate::model::units::rational::{Belief, SuccessOrFailureAction};

pub(super) const ASSUMES_LIKELIEST_STATE: MistakeKind = MistakeKind::new(
    "assumes-likeliest-state",
    "acting as if the likelier state were certain",
);
const IGNORES_BELIEF: MistakeKind =
    MistakeKind::new("ignores-belief", "treating the states as equally likely");
const IGNORES_FAILURE: MistakeKind = MistakeKind::new(
    "ignores-failure",
    "leaving out what happens if an action fails",
);

pub(super) const STATE_COUNT: usize = 2;
const ACTION_COUNT: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct DecisionStory {
    opening: &'static str,
    state_names: [&'static str; STATE_COUNT],
    pub action_names: [&'static str; ACTION_COUNT],
}

const STORIES: [DecisionStory; 4] = [
    DecisionStory {
        opening: "A rover does not know the ground ahead",
        state_names: ["firm", "soft"],
        action_names: ["cross", "detour"],
    },
    DecisionStory {
        opening: "A drone does not know the wind up high",
        state_names: ["calm", "gusty"],
        action_names: ["climb", "skim"],
    },
    DecisionStory {
        opening: "A courier does not know the traffic",
        state_names: ["light", "heavy"],
        action_names: ["drive", "cycle"],
    },
    DecisionStory {
        opening: "A robot does not know the state of a jar",
        state_names: ["loose", "stuck"],
        action_names: ["twist", "prise"],
    },
];

pub(super) struct DecisionUnderUncertainty {
    pub story: DecisionStory,
    belief: Belief,
    actions: [SuccessOrFailureAction; ACTION_COUNT],
    pub expected_utilities: [Number; ACTION_COUNT],
    pub best_action_index: usize,
    /// Only the value question uses this, but every question's code depends on the RNG call.
    pub random_action_index: usize,
}

impl DecisionUnderUncertainty {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let story = context.rng.choose_from_array(STORIES);
        let belief_tenths = context.rng.choose_from_array([2, 3, 4, 6, 7, 8]);
        let belief = Belief::from_first_of_two_probabilities(&ratio(belief_tenths, 10));
        let actions = std::array::from_fn(|_| generate_stochastic_action(context.rng));
        let expected_utilities = actions
            .each_ref()
            .map(|action| action.expected_utility(&belief));
        let best_action_index = require_unique_max_index(&expected_utilities)?;
        let random_action_index = context.rng.random_index(ACTION_COUNT);
        let decision = Self {
            story,
            belief,
            actions,
            expected_utilities,
            best_action_index,
            random_action_index,
        };
        let depends_on_state =
            decision.find_best_action_in_state(0) != decision.find_best_action_in_state(1);
        context.retry_unless(depends_on_state)?;
        Ok(decision)
    }

    pub fn build_statement(&self) -> Document {
        let [first_belief, second_belief] = [0, 1].map(|index| {
            let probability = Text::from(&self.belief.probabilities()[index])
                .with_highlight_id(get_belief_highlight_id(index));
            text!("{} with chance {}", self.format_state(index), probability)
        });
        let setting = text!(
            "{}. It believes that it is {}, and {}. The table gives the chance that each action \
             works.",
            self.story.opening,
            first_belief,
            second_belief
        );
        let headers = [
            text!("Action"),
            text!("works if {}", self.format_state(0)),
            text!("works if {}", self.format_state(1)),
            text!("utility if it works"),
            text!("if it fails"),
        ];
        let rows = self.actions.iter().enumerate().map(|(index, action)| {
            let numbers = action.success_probabilities.iter().chain(&action.utilities);
            std::iter::once(self.format_action(index))
                .chain(numbers.map(Text::from))
                .collect_vec()
        });
        Document::from(setting).with_figure(Table::new(headers, rows).with_highlightable_rows())
    }

    pub fn build_expected_utility_prompt(&self, text: Text, action_index: usize) -> AnswerPrompt {
        let expected_utility = &self.expected_utilities[action_index];
        AnswerPrompt::number("expected utility", text, expected_utility)
            .with_calculation(
                self.build_action_calculations(action_index)
                    .expected_utility,
            )
            .with_known_wrong_answers(self.list_mistakes(&self.actions[action_index]))
    }

    fn list_mistakes(&self, action: &SuccessOrFailureAction) -> [KnownWrongAnswer; 3] {
        let state_index = self.find_likeliest_state_index();
        let assumes_likeliest_state = ASSUMES_LIKELIEST_STATE.into_numeric_wrong_answer(
            action.compute_utility_by_state().swap_remove(state_index),
            text!(
                "takes the state to be {}. The other state has a share too.",
                self.format_state(state_index)
            ),
        );
        let ignores_belief = IGNORES_BELIEF.into_numeric_wrong_answer(
            action.expected_utility(&Belief::from_first_of_two_probabilities(&ratio(1, 2))),
            "gives each state half. Weight them by the belief.",
        );
        let [success_utility, failure_utility] = &action.utilities;
        let without_penalty = SuccessOrFailureAction {
            utilities: [success_utility.clone(), integer(0)],
            ..action.clone()
        };
        let ignores_failure = IGNORES_FAILURE.into_numeric_wrong_answer(
            without_penalty.expected_utility(&self.belief),
            text!("leaves out the {} for failing.", failure_utility),
        );
        [
            assumes_likeliest_state.require_distinct(),
            ignores_belief.require_distinct(),
            ignores_failure,
        ]
    }

    /// Builds the steps that evaluate both actions and name the better one.
    pub fn build_action_comparison_steps(&self) -> Vec<SolutionStep> {
        let mut steps = Vec::new();
        for action_index in 0..ACTION_COUNT {
            steps.extend(self.build_per_state_utility_steps(action_index));
            steps.push(self.build_belief_weighted_utility_step(action_index));
        }
        steps.push(SolutionStep::new(text!(
            "So {} is the rational action, with {}.",
            self.format_action(self.best_action_index),
            &self.expected_utilities[self.best_action_index]
        )));
        steps
    }

    /// Builds a step for the action's expected utility in each state.
    pub fn build_per_state_utility_steps(
        &self,
        action_index: usize,
    ) -> [SolutionStep; STATE_COUNT] {
        let calculations = self
            .build_action_calculations(action_index)
            .utility_by_state;
        let utilities = self.actions[action_index].compute_utility_by_state();
        std::array::from_fn(|index| build_calculation_step(&calculations[index], &utilities[index]))
    }

    /// Builds the step that weights the action's expected utility in each state by the belief.
    pub fn build_belief_weighted_utility_step(&self, action_index: usize) -> SolutionStep {
        let calculation = self
            .build_action_calculations(action_index)
            .expected_utility;
        build_calculation_step(&calculation, &self.expected_utilities[action_index])
    }

    pub fn find_likeliest_state_index(&self) -> usize {
        find_unique_max_index(self.belief.probabilities()).unwrap_or(0)
    }

    /// Returns the index of the better action if the state is known, or `None` if they tie.
    pub fn find_best_action_in_state(&self, state_index: usize) -> Option<usize> {
        let utilities = self
            .actions
            .iter()
            .map(|action| action.compute_utility_by_state().swap_remove(state_index));
        find_unique_max_index(utilities)
    }

    pub fn format_state(&self, state_index: usize) -> Text {
        Text::identifier(self.story.state_names[state_index])
    }

    pub fn format_action(&self, action_index: usize) -> Text {
        Text::identifier(self.story.action_names[action_index])
    }
}

fn generate_stochastic_action(rng: &mut SeededRng) -> SuccessOrFailureAction {
    SuccessOrFailureAction {
        success_probabilities: vec![rng.random_tenths(6, 9), rng.random_tenths(1, 6)],
        utilities: [
            integer(rng.choose_from_array([10, 20, 30])),
            integer(rng.choose_from_array([0, -10, -20])),
        ],
    }
}
