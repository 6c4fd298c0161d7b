//! Asks for the number of functions from states, or from percepts, to actions.

use super::{
    AGENT_COUNT_LABEL, REACTIVE_AGENT_DEFINITION, SWAPS_BASE_AND_EXPONENT, build_action_count,
    build_state_count, compute_power, describe_states_and_actions,
};
use crate::exercise::prelude::*;
use crate::explain::common_mistakes::COUNTS_STATES_NOT_PERCEPTS;
use crate::model::Percept;

const MULTIPLIES_SIZES: MistakeKind =
    MistakeKind::new("multiplies-sizes", "multiplying where a power is needed");
const USES_BASE_TWO: MistakeKind = MistakeKind::new(
    "base-two",
    "using 2 as the base whatever the number of actions",
);

/// The set of inputs of the agent function.
enum AgentInputDomain {
    States,
    Percepts(Vec<Percept>),
}

impl AgentInputDomain {
    fn element_noun(&self) -> &'static str {
        match self {
            Self::States => "state",
            Self::Percepts(_) => "percept",
        }
    }

    fn size_symbol(&self) -> &'static str {
        match self {
            Self::States => "|E|",
            Self::Percepts(_) => "|Per|",
        }
    }
}

pub(super) struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    domain: AgentInputDomain,
    input_count: usize,
    /// This is at least 2.
    action_count: usize,
    agent_count: Number,
}

impl<'s> Problem<'s> {
    pub fn from_states(scenario: &'s Scenario) -> Self {
        Self::new(scenario, AgentInputDomain::States)
    }

    pub fn from_percepts(scenario: &'s Scenario) -> GenerationResult<Self> {
        let perception = &scenario.world.see;
        ensure_requirement(!perception.is_fully_observable(), "a [see] table")?;
        let percepts = scenario
            .names
            .all_states()
            .map(|state| perception.see(state));
        Ok(Self::new(
            scenario,
            AgentInputDomain::Percepts(percepts.unique().collect()),
        ))
    }

    fn new(scenario: &'s Scenario, domain: AgentInputDomain) -> Self {
        let input_count = match &domain {
            AgentInputDomain::States => scenario.names.states.len(),
            AgentInputDomain::Percepts(percepts) => percepts.len(),
        };
        let action_count = scenario.names.actions.len();
        Self {
            formatter: ScenarioFormatter::new(scenario),
            domain,
            input_count,
            action_count,
            agent_count: compute_power(action_count, input_count),
        }
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint(text!(
                "Think of one agent as a table with a row for each {}.",
                self.domain.element_noun()
            ))
            .with_hint(
                "Count the ways to fill in one row. Each way can go with each way for every other \
                 row.",
            )
    }

    fn build_statement(&self) -> Document {
        let definition = match self.domain {
            AgentInputDomain::States => REACTIVE_AGENT_DEFINITION.into(),
            AgentInputDomain::Percepts(_) => text!(
                "A purely reactive agent here is a function that gives one action for each \
                 percept. {}",
                self.formatter
                    .describe_perception(&self.formatter.world.see)
            ),
        };
        describe_states_and_actions(self.formatter).with_paragraph(definition)
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let text = text!("How many different purely reactive agents are there?");
        AnswerPrompt::count("agents", text, &self.agent_count)
            .with_calculation(self.build_calculation())
            .with_known_wrong_answers(self.list_mistakes())
    }

    fn build_calculation(&self) -> Calculation {
        Calculation::power(
            build_action_count(self.action_count),
            self.build_input_count(),
        )
        .with_label(AGENT_COUNT_LABEL)
    }

    fn build_input_count(&self) -> Calculation {
        let state_count = build_state_count(self.formatter.names.states.len());
        match self.domain {
            AgentInputDomain::States => state_count,
            AgentInputDomain::Percepts(_) => {
                Calculation::count(self.input_count, "the number of percepts")
                    .with_confusable(state_count.value().clone(), state_count.label().clone())
            }
        }
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let Self {
            input_count,
            action_count,
            ..
        } = *self;
        let choices = self.describe_action_count_per_input();

        let feedback = text!(
            "{inputs}^{actions} is the wrong way up. {choices}, so the base is {actions}.",
            inputs = input_count,
            actions = action_count,
            choices = &choices,
        );
        let swaps_base_and_exponent = SWAPS_BASE_AND_EXPONENT
            .into_known_wrong_answer(compute_power(input_count, action_count), feedback);

        let feedback = text!(
            "{} × {} counts single pairs of a {} and an action. An agent is a whole table of them.",
            input_count,
            action_count,
            self.domain.element_noun()
        );
        let multiplies_sizes =
            MULTIPLIES_SIZES.into_known_wrong_answer(input_count * action_count, feedback);

        let feedback = text!(
            "2^{} would be right for two actions. {}.",
            input_count,
            choices
        );
        let uses_base_two =
            USES_BASE_TWO.into_known_wrong_answer(compute_power(2, input_count), feedback);

        let mut mistakes = vec![
            swaps_base_and_exponent.require_distinct(),
            multiplies_sizes.require_distinct(),
            uses_base_two,
        ];
        if let AgentInputDomain::Percepts(_) = self.domain {
            let state_count = self.formatter.names.states.len();
            let feedback = text!(
                "{}^{} gives each state its own row, but states that look alike must share one.",
                action_count,
                state_count
            );
            let answer = compute_power(action_count, state_count);
            mistakes.push(
                COUNTS_STATES_NOT_PERCEPTS
                    .into_known_wrong_answer(answer, feedback)
                    .require_distinct(),
            );
        }
        mistakes
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut rows = Document::from(text!(
            "An agent is a table with one row for each {}, so it has {}.",
            self.domain.element_noun(),
            Text::format_count_with_noun(self.input_count, "row")
        ));
        if let AgentInputDomain::Percepts(percepts) = &self.domain {
            let names = self.formatter.format_names(percepts.iter().copied());
            rows = rows.with_prefix(text!("Per = {}. ", Text::format_set(names)));
        }
        let rows_prompt = AnswerPrompt::count(
            "rows",
            text!("Write an agent as a table of what to do. How many rows does the table have?"),
            self.input_count,
        )
        .with_calculation(self.build_input_count());
        let choices = text!(
            "Each row can hold any of the {} actions, whatever the other rows hold.",
            self.action_count
        );
        let choices_prompt = AnswerPrompt::count(
            "ways",
            text!("In how many ways can one row be filled in?"),
            self.action_count,
        )
        .with_calculation(build_action_count(self.action_count));
        let calculation = self.build_calculation();
        let conclusion = text!(
            "Free choices multiply, which gives |Ac|^{size} = {power} = {agents}.",
            size = self.domain.size_symbol(),
            power = calculation.format_expression(),
            agents = Text::format_number_with_noun(&self.agent_count, "agent"),
        );
        vec![
            SolutionStep::new(rows).with_prompt(rows_prompt),
            SolutionStep::new(choices).with_prompt(choices_prompt),
            SolutionStep::new(conclusion).with_calculation(&calculation),
        ]
    }

    fn describe_action_count_per_input(&self) -> Text {
        let noun = self.domain.element_noun();
        let subject = if self.input_count == 1 {
            text!("The only {}", noun)
        } else {
            text!(
                "Each of the {}",
                Text::format_count_with_noun(self.input_count, noun)
            )
        };
        text!(
            "{} has {} to choose from",
            subject,
            Text::format_count_with_noun(self.action_count, "action")
        )
    }
}
