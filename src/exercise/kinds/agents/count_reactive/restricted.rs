//! Asks for the number of purely reactive agents when some states require or forbid an action.

use super::{
    AGENT_COUNT_LABEL, REACTIVE_AGENT_DEFINITION, SWAPS_BASE_AND_EXPONENT, build_action_count,
    build_state_count, compute_power, describe_states_and_actions,
};
use crate::exercise::prelude::*;
use crate::model::State;

const IGNORES_RESTRICTION: MistakeKind =
    MistakeKind::new("ignores-restriction", "ignoring a restriction on the agent");
const SUBTRACTS_RESTRICTION: MistakeKind = MistakeKind::new(
    "subtracts-restriction",
    "subtracting for a restriction, when it changes a factor",
);

/// Which of a problem's restrictions require their action. The others forbid it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RequiredForbiddenMix {
    AllRequired,
    AllForbidden,
    FirstRequired,
}

struct StateActionRestriction {
    state: State,
    action: Action,
    /// If this is `false`, `action` is forbidden in `state`.
    is_required: bool,
}

pub(super) struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    state_count: usize,
    action_count: usize,
    restrictions: Vec<StateActionRestriction>,
}

impl<'s> Problem<'s> {
    pub fn generate(
        scenario: &'s Scenario,
        mix: RequiredForbiddenMix,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let state_count = scenario.names.states.len();
        let action_count = scenario.names.actions.len();
        ensure_requirement(state_count > 2, "three states")?;
        let min_count = if mix == RequiredForbiddenMix::FirstRequired {
            2
        } else {
            1
        };
        // At least one state stays unrestricted.
        let restriction_count = (min_count + context.rng.random_index(2)).min(state_count - 1);
        let states = context
            .rng
            .choose_multiple(restriction_count, scenario.names.all_states());
        let restrictions =
            states
                .into_iter()
                .enumerate()
                .map(|(index, state)| StateActionRestriction {
                    state,
                    action: Action(context.rng.random_index(action_count)),
                    is_required: match mix {
                        RequiredForbiddenMix::AllRequired => true,
                        RequiredForbiddenMix::AllForbidden => false,
                        RequiredForbiddenMix::FirstRequired => index == 0,
                    },
                });
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            state_count,
            action_count,
            restrictions: restrictions.collect(),
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint("Think of one agent as a table with a row for each state.")
            .with_hint(
                "Count the ways to fill in each row, the restricted ones first, and multiply.",
            )
    }

    fn build_statement(&self) -> Document {
        describe_states_and_actions(self.formatter).with_paragraph(REACTIVE_AGENT_DEFINITION)
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let clauses = self.restrictions.iter().map(|restriction| {
            let verb = if restriction.is_required {
                "do"
            } else {
                "never do"
            };
            let action = self.formatter.format_name(restriction.action);
            text!(
                "{} {} in {}",
                verb,
                action,
                self.formatter.format_name(restriction.state)
            )
        });
        let text = text!(
            "How many of these agents {}?",
            Text::join_with_conjunction(clauses, "and")
        );
        AnswerPrompt::count("agents", text, self.count_agents())
            .with_calculation(self.build_calculation())
            .with_known_wrong_answers(self.list_mistakes())
    }

    fn build_calculation(&self) -> Calculation {
        let restricted_rows = self
            .restrictions
            .iter()
            .map(|restriction| self.build_allowed_action_count(restriction));
        let free_rows = Calculation::power(
            build_action_count(self.action_count),
            self.build_free_row_count(),
        );
        Calculation::product(restricted_rows.chain([free_rows])).with_label(AGENT_COUNT_LABEL)
    }

    fn build_allowed_action_count(&self, restriction: &StateActionRestriction) -> Calculation {
        let state = self.formatter.format_name(restriction.state);
        let label = text!("the number of ways to fill in the row for {}", state);
        let action_count = build_action_count(self.action_count);
        if restriction.is_required {
            Calculation::count(1, label)
                .with_confusable(action_count.value().clone(), action_count.label().clone())
        } else {
            (action_count - Calculation::constant(integer(1))).with_label(label)
        }
    }

    fn build_free_row_count(&self) -> Calculation {
        let restricted_count = Calculation::count(
            self.restrictions.len(),
            "the number of states that have a rule",
        );
        (build_state_count(self.state_count) - restricted_count)
            .with_label("the number of free rows")
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let unrestricted_count = compute_power(self.action_count, self.state_count);
        let feedback = text!(
            "{}^{} counts every agent, even those that break the rule.",
            self.action_count,
            self.state_count
        );
        let ignores_restriction =
            IGNORES_RESTRICTION.into_known_wrong_answer(&unrestricted_count, feedback);

        let difference = &unrestricted_count - integer(self.restrictions.len());
        let feedback = text!(
            "{} − {} takes away one agent for each rule, but a rule strikes out many: it leaves a \
             row fewer choices.",
            unrestricted_count,
            self.restrictions.len()
        );
        let subtracts_restriction =
            SUBTRACTS_RESTRICTION.into_known_wrong_answer(difference, feedback);

        let swapped_power = compute_power(self.unrestricted_state_count(), self.action_count);
        let feedback = text!(
            "{}^{} is the wrong way up: the actions are the base.",
            self.unrestricted_state_count(),
            self.action_count
        );
        vec![
            ignores_restriction.require_distinct(),
            subtracts_restriction.require_distinct(),
            SWAPS_BASE_AND_EXPONENT.into_known_wrong_answer(swapped_power, feedback),
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let free_rows = text!(
            "That leaves {}, with {} for each.",
            Text::format_count_with_noun(self.unrestricted_state_count(), "free row"),
            Text::format_count_with_noun(self.action_count, "way")
        );
        let free_rows_prompt = AnswerPrompt::count(
            "rows",
            text!("How many rows are free to hold any action?"),
            self.unrestricted_state_count(),
        )
        .with_calculation(self.build_free_row_count());
        let calculation = self.build_calculation();
        let conclusion = text!(
            "The choices multiply: {} = {}.",
            calculation.format_expression(),
            Text::format_number_with_noun(&self.count_agents(), "agent"),
        );
        let mut steps = self
            .restrictions
            .iter()
            .map(|restriction| self.build_restriction_step(restriction))
            .collect_vec();
        steps.push(SolutionStep::new(free_rows).with_prompt(free_rows_prompt));
        steps.push(SolutionStep::new(conclusion).with_calculation(&calculation));
        steps
    }

    fn build_restriction_step(&self, restriction: &StateActionRestriction) -> SolutionStep {
        let state = self.formatter.format_name(restriction.state);
        let action = self.formatter.format_name(restriction.action);
        let rule = if restriction.is_required {
            text!("must hold {}", action)
        } else {
            text!("can hold any action but {}", action)
        };
        let choice_count = self.count_allowed_actions(restriction);
        let explanation = text!(
            "The row for {} {}: {}.",
            &state,
            rule,
            Text::format_count_with_noun(choice_count, "way")
        );
        let text = text!(
            "An agent is a table with a row for each state. How many ways are there to fill in the \
             row for {}?",
            state
        );
        let prompt = AnswerPrompt::count("ways", text, choice_count)
            .with_calculation(self.build_allowed_action_count(restriction));
        SolutionStep::new(explanation).with_prompt(prompt)
    }

    fn count_agents(&self) -> Number {
        let restricted_product: Number = self
            .restrictions
            .iter()
            .map(|restriction| integer(self.count_allowed_actions(restriction)))
            .product();
        restricted_product * compute_power(self.action_count, self.unrestricted_state_count())
    }

    fn count_allowed_actions(&self, restriction: &StateActionRestriction) -> usize {
        if restriction.is_required {
            1
        } else {
            self.action_count - 1
        }
    }

    fn unrestricted_state_count(&self) -> usize {
        self.state_count - self.restrictions.len()
    }
}
