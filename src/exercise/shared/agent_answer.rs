//! Marks an answer that is a reactive agent, given as a table from states to actions.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::answer::{AnswerParseError, KeyValueTableFormat};
use crate::exercise::prelude::*;
use crate::model::ReactiveAgent;
use crate::model::{Agent, PerceptionFunction, State, TerminationReason};
use crate::solver::{EnumerationError, enumerate_reactive_agents, enumerate_runs};

/// Maps the index of a state to the index of an action.
type ActionIndexByState = BTreeMap<usize, usize>;

/// A reactive agent that the learner could give as an answer.
pub struct ActionTableWithRuns {
    /// Has a row only for a state that the agent reaches and in which it has a choice.
    table: ActionIndexByState,
    pub runs: Vec<FinishedRun>,
}

impl ActionTableWithRuns {
    pub fn to_answer_value(&self) -> AnswerValue {
        AnswerValue::Table(self.table.clone())
    }
}

/// The answer format for the reactive agents of one scenario, which perceive the whole state.
#[derive(Clone)]
pub struct ReactiveAgentAnswerFormat {
    scenario: Arc<Scenario>,
    table_format: KeyValueTableFormat,
}

impl ReactiveAgentAnswerFormat {
    /// Creates a format with a row for each state that offers a choice of actions on `all_runs`,
    /// which must hold the runs of every agent.
    pub fn new(scenario: &Arc<Scenario>, all_runs: &[FinishedRun]) -> Self {
        let mut actions_by_state = BTreeMap::<usize, Vec<usize>>::new();
        for (history, action, _) in scenario.world.list_reachable_transitions(all_runs) {
            let state = history.last_state();
            actions_by_state.entry(state.0).or_default().push(action.0);
        }
        let rows = actions_by_state
            .into_iter()
            .map(|(state, actions)| (state, actions.into_iter().sorted().dedup().collect_vec()))
            .filter(|(_, actions)| actions.len() > 1)
            .collect();
        Self {
            scenario: scenario.clone(),
            table_format: KeyValueTableFormat::new(
                ["state", "action"],
                &scenario.names.states,
                &scenario.names.actions,
                rows,
            ),
        }
    }

    /// Makes "none" parse as an answer. See [`Self::into_part_allowing_no_solution`].
    pub fn with_no_solution_allowed(mut self) -> Self {
        self.table_format.allows_no_solution = true;
        self
    }

    pub fn to_answer_format(&self) -> AnswerFormat {
        AnswerFormat::Table(self.table_format.clone().into())
    }

    /// Returns one agent for each distinct behaviour that a table can have.
    pub fn enumerate_agents(&self) -> GenerationResult<Vec<ActionTableWithRuns>> {
        ensure_requirement(self.row_count() > 0, "a state with a choice of actions")?;
        let agents =
            enumerate_reactive_agents(&self.scenario.world, &PerceptionFunction::default())
                .map_err(|_| GenerationError::UnmetRequirement("a smaller world"))?;
        let candidates = agents.into_iter().map(|(agent, runs)| ActionTableWithRuns {
            table: self.convert_agent_to_action_table(&agent),
            runs,
        });
        Ok(candidates.collect())
    }

    /// Returns `false` if the table has several rows but one of `correct_agents` needs fewer than
    /// two of them.
    pub fn all_agents_need_enough_rows(&self, correct_agents: &[ActionTableWithRuns]) -> bool {
        let min_row_count = self.row_count().min(2);
        correct_agents
            .iter()
            .all(|agent| agent.table.len() >= min_row_count)
    }

    /// Returns the sentences that end the prompt and name the rows to fill in.
    pub fn describe_required_rows(&self) -> Text {
        let states = self
            .iter_row_states()
            .map(|state| Text::identifier(self.table_format.key_name(state)));
        text!(
            "It has a choice only in {}.{}",
            Text::join_with_conjunction(states, "and"),
            text!(" You may leave out a state that it never meets.")
                .include_if(self.row_count() > 1)
        )
    }

    /// Creates a part that marks a table by passing the agent's runs to `validate_runs`.
    pub fn into_part(
        self,
        prompt: AnswerPrompt,
        validate_runs: impl Fn(ScenarioFormatter, &[FinishedRun]) -> ValidationResult + 'static,
    ) -> Part {
        let format = self.clone();
        let part = Part::with_validator(prompt, move |table: &ActionIndexByState| {
            format.validate_table_agent_runs(table, &validate_runs)
        });
        self.attach_valid_agent_input_check(part)
    }

    /// Like [`Self::into_part`], but the answer "none" gets `no_solution_result`.
    pub fn into_part_allowing_no_solution(
        self,
        prompt: AnswerPrompt,
        no_solution_result: ValidationResult,
        validate_runs: impl Fn(ScenarioFormatter, &[FinishedRun]) -> ValidationResult + 'static,
    ) -> Part {
        let format = self.clone();
        let part =
            Part::with_validator(
                prompt,
                move |table: &Option<ActionIndexByState>| match table {
                    Some(table) => format.validate_table_agent_runs(table, &validate_runs),
                    None => no_solution_result.clone(),
                },
            );
        self.attach_valid_agent_input_check(part)
    }

    /// Makes a table that is not an agent of this world a parse error, so that it costs no marks.
    fn attach_valid_agent_input_check(self, part: Part) -> Part {
        part.with_input_check(move |value| match value {
            AnswerValue::Table(table) => self.enumerate_table_runs(table).map(drop),
            _ => Ok(()),
        })
    }

    fn validate_table_agent_runs(
        &self,
        table: &ActionIndexByState,
        validate_runs: impl Fn(ScenarioFormatter, &[FinishedRun]) -> ValidationResult,
    ) -> ValidationResult {
        let runs = self.enumerate_table_runs(table).map_err(|_| {
            WrongAnswerFeedback::new(None, "That table is not an agent of this world.")
        })?;
        validate_runs(ScenarioFormatter::new(&self.scenario), &runs)
    }

    /// Fails if `table` lacks a row that a run needs, or chooses an action that is not available.
    fn enumerate_table_runs(
        &self,
        table: &ActionIndexByState,
    ) -> Result<Vec<FinishedRun>, AnswerParseError> {
        let Scenario { world, names, .. } = &*self.scenario;
        let rules = table
            .iter()
            .map(|(&state, &action)| (State(state), Action(action)));
        let runs = enumerate_runs(world, &Agent::from_reactive_table(rules))
            .map_err(|error| self.explain_enumeration_error(error))?;
        for finished in &runs {
            if let TerminationReason::UndefinedAction(action) = finished.termination_reason {
                return Err(AnswerParseError::new(format!(
                    "“{}” is not listed after {}: choose {}",
                    names.name_of(action),
                    names.format_run(&finished.run),
                    self.format_available_actions(&finished.run)
                )));
            }
        }
        Ok(runs)
    }

    fn explain_enumeration_error(&self, error: EnumerationError) -> AnswerParseError {
        match error {
            EnumerationError::MissingRule(history) => AnswerParseError::new(format!(
                "your agent can meet {}, so give it an action there: {}",
                self.scenario.names.name_of(history.last_state()),
                self.format_available_actions(&history)
            )),
            EnumerationError::LimitExceeded(_) => {
                AnswerParseError::new("that agent has too many runs to follow")
            }
        }
    }

    fn format_available_actions(&self, history: &Run) -> String {
        let Scenario { world, names, .. } = &*self.scenario;
        world
            .available_actions(history)
            .into_iter()
            .map(|action| names.name_of(action))
            .join(" or ")
    }

    fn convert_agent_to_action_table(&self, agent: &ReactiveAgent) -> ActionIndexByState {
        agent
            .action_by_percept
            .iter()
            .map(|(percept, action)| (percept.0, action.0))
            .filter(|(state, _)| self.iter_row_states().contains(state))
            .collect()
    }

    fn iter_row_states(&self) -> impl Iterator<Item = usize> {
        let rows = &self.table_format.allowed_values_by_key;
        rows.iter().map(|&(state, _)| state)
    }

    fn row_count(&self) -> usize {
        self.table_format.allowed_values_by_key.len()
    }
}
