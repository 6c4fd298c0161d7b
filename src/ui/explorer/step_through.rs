//! Builds one run step by step. The learner plays the agent or the environment, and the other role
//! is simulated.

use std::ops::Range;

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::agent::OverriddenAgent;
use crate::document::{Document, Table, Text, text};
use crate::explain::{ProbabilityVisibility, ScenarioFormatter, format_exact_or_rounded};
use crate::model::{Action, FinishedRun, Probability, Run, State, Successors, World};
use crate::rng::SeededRng;

/// An action with more successors than this is described by their number.
const MAX_LISTED_SUCCESSORS: usize = 8;
/// Scales a probability to an integer sampling weight.
const PROBABILITY_WEIGHT_SCALE: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerRole {
    Agent,
    Environment,
}

/// An action or a state that the learner can pick next.
pub struct StepThroughChoiceText {
    pub label: Text,
    pub note: Text,
}

#[derive(Clone, Default)]
struct PartialRun {
    /// `None` until the initial state has been chosen.
    run: Option<Run>,
    /// The action whose successor has not been chosen yet.
    pending_action: Option<Action>,
}

enum NextChoices<'w> {
    Actions(Vec<Action>),
    States(&'w Successors),
    RunFinished,
}

impl PartialRun {
    fn list_next_choices<'w>(&self, world: &'w World) -> NextChoices<'w> {
        let successors = match (&self.run, self.pending_action) {
            (None, _) => Some(&world.initial_states),
            (Some(run), Some(action)) => world.tau(run, action).map(|(_, successors)| successors),
            (Some(run), None) => {
                let actions = world.available_actions(run);
                if !actions.is_empty() {
                    return NextChoices::Actions(actions);
                }
                None
            }
        };
        match successors {
            Some(successors) if !successors.is_empty() => NextChoices::States(successors),
            _ => NextChoices::RunFinished,
        }
    }

    fn append_state(&mut self, state: State) {
        let extended_run = match (&self.run, self.pending_action.take()) {
            (Some(run), Some(action)) => run.with_step(action, state),
            _ => Run::from_initial_state(state),
        };
        self.run = Some(extended_run);
    }
}

pub struct InteractiveRunStepper {
    pub role: PlayerRole,
    current: PartialRun,
    /// The value of `current` before each of the learner's choices.
    undo_stack: Vec<PartialRun>,
    rng: SeededRng,
}

impl InteractiveRunStepper {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            role: PlayerRole::Agent,
            current: PartialRun::default(),
            undo_stack: Vec::new(),
            rng: SeededRng::new("walk", seed),
        }
    }

    pub fn restart(&mut self, agent: &OverriddenAgent) {
        self.current = PartialRun::default();
        self.undo_stack.clear();
        self.simulate_until_user_choice(agent);
    }

    /// The run continues from its current state.
    pub fn swap_roles(&mut self, agent: &OverriddenAgent) {
        match self.role {
            PlayerRole::Agent => self.role = PlayerRole::Environment,
            PlayerRole::Environment => {
                self.role = PlayerRole::Agent;
                self.current.pending_action = None;
            }
        }
        self.undo_stack.clear();
        self.simulate_until_user_choice(agent);
    }

    pub fn undo_choice(&mut self) {
        if let Some(previous) = self.undo_stack.pop() {
            self.current = previous;
        }
    }

    /// Applies the choice at `index` or, if the run has finished, starts another run.
    pub fn apply_choice(&mut self, index: usize, agent: &OverriddenAgent) {
        let previous = self.current.clone();
        match self.current.list_next_choices(&agent.scenario.world) {
            NextChoices::Actions(actions) => {
                self.current.pending_action = actions.get(index).copied();
            }
            NextChoices::States(successors) => {
                if let Some(state) = successors.states().nth(index) {
                    self.current.append_state(state);
                }
            }
            NextChoices::RunFinished => {
                self.restart(agent);
                return;
            }
        }
        self.undo_stack.push(previous);
        self.simulate_until_user_choice(agent);
    }

    fn simulate_until_user_choice(&mut self, agent: &OverriddenAgent) {
        loop {
            match self.current.list_next_choices(&agent.scenario.world) {
                NextChoices::Actions(_) if self.role == PlayerRole::Environment => {
                    let run = self.current.run.as_ref();
                    self.current.pending_action =
                        run.and_then(|run| agent.choose_action_after_run(run));
                }
                NextChoices::States(successors)
                    if self.should_sample_next_state_randomly(successors) =>
                {
                    let weighted_states = successors
                        .iter()
                        .map(|(state, probability)| (state, to_sampling_weight(probability)));
                    let Some(state) = self.rng.choose_weighted(weighted_states) else {
                        return;
                    };
                    self.current.append_state(state);
                }
                _ => return,
            }
        }
    }

    fn should_sample_next_state_randomly(&self, successors: &Successors) -> bool {
        let is_only_initial_state = self.current.run.is_none() && successors.len() == 1;
        self.role == PlayerRole::Agent || is_only_initial_state
    }

    pub(super) fn choice_count(&self, world: &World) -> usize {
        match self.current.list_next_choices(world) {
            NextChoices::Actions(actions) => actions.len(),
            NextChoices::States(successors) => successors.len(),
            NextChoices::RunFinished => 1,
        }
    }

    /// Describes the choices whose indexes are in `range`.
    pub(super) fn describe_choices(
        &self,
        agent: &OverriddenAgent,
        range: Range<usize>,
    ) -> Vec<StepThroughChoiceText> {
        let formatter = ScenarioFormatter::new(agent.scenario);
        match self.current.list_next_choices(formatter.world) {
            NextChoices::Actions(actions) => actions[range]
                .iter()
                .map(|&action| StepThroughChoiceText {
                    label: formatter.format_name(action),
                    note: self.describe_successors(formatter, action),
                })
                .collect(),
            NextChoices::States(successors) => successors
                .iter()
                .take(range.end)
                .skip(range.start)
                .map(|(state, probability)| StepThroughChoiceText {
                    label: formatter.format_name(state),
                    note: probability.map_or_default(describe_probability),
                })
                .collect(),
            NextChoices::RunFinished => vec![StepThroughChoiceText {
                label: text!("Start again"),
                note: Text::default(),
            }],
        }
    }

    fn describe_successors(&self, formatter: ScenarioFormatter, action: Action) -> Text {
        let run = self.current.run.as_ref();
        match run.and_then(|run| formatter.world.tau(run, action)) {
            Some((_, successors)) if successors.len() > MAX_LISTED_SUCCESSORS => {
                text!("leads to one of {} states", successors.len())
            }
            Some((_, successors)) if !successors.is_empty() => {
                let states = formatter.format_successors(successors, ProbabilityVisibility::Shown);
                text!("leads to {}", Text::join_with_conjunction(states, "or"))
            }
            _ => text!("ends the run"),
        }
    }

    /// Shows see, next and action for the latest `max_step_count` steps, followed by a prompt.
    pub(super) fn build_page(&self, agent: &OverriddenAgent, max_step_count: usize) -> Document {
        let formatter = ScenarioFormatter::new(agent.scenario);
        let page = Document::from(self.describe_player_role(agent));
        let Some(run) = &self.current.run else {
            return page.with_paragraph("Pick the first state.");
        };
        let prompt = match self.current.list_next_choices(formatter.world) {
            NextChoices::Actions(_) => text!("Pick an action."),
            NextChoices::States(_) => text!("Pick the next state."),
            NextChoices::RunFinished => {
                let result = describe_finished_run(formatter, run);
                Text::join([text!("The run is over."), result], " ")
            }
        };
        page.with_figure(self.build_see_next_action_table(agent, run, max_step_count))
            .with_paragraph(prompt)
    }

    fn describe_player_role(&self, agent: &OverriddenAgent) -> Text {
        let name = Text::identifier(agent.name);
        match self.role {
            PlayerRole::Agent => text!(
                "You are the agent, in place of {}. Chance picks what happens.",
                name
            ),
            PlayerRole::Environment => text!(
                "You are the environment, and {} is the agent{}.",
                name,
                text!(", with your changes").include_if(agent.has_overrides())
            ),
        }
    }

    fn build_see_next_action_table(
        &self,
        agent: &OverriddenAgent,
        run: &Run,
        max_step_count: usize,
    ) -> Table {
        let formatter = ScenarioFormatter::new(agent.scenario);
        let state_based_agent = agent
            .scenario_agent
            .and_then(|named_agent| named_agent.as_state_based());
        let perception = state_based_agent.map_or(&formatter.world.see, |agent| &agent.see);
        let trace = state_based_agent.map(|agent| {
            let percepts = run.states().map(|state| perception.see(state));
            agent.trace_percepts(&percepts.collect_vec())
        });
        let step_count = run.transitions.len() + 1;
        let first_index = step_count.saturating_sub(max_step_count.max(1));
        let rows = (first_index..step_count).map(|index| {
            let prefix = run.prefix(index);
            let taken_action = match run.transitions.get(index) {
                Some(&(action, _)) => Some(action),
                None => self.current.pending_action,
            };
            let state_update = match agent.scenario_agent.zip(trace.as_ref()) {
                Some((named_agent, trace)) => text!(
                    "{} becomes {}",
                    formatter.format_internal_state(named_agent, trace[index].state_before),
                    formatter.format_internal_state(named_agent, trace[index].state_after)
                ),
                None if agent.is_reactive() => "no memory".into(),
                None => "the run so far".into(),
            };
            [
                index.into(),
                formatter.format_name(prefix.last_state()),
                formatter.format_name(perception.see(prefix.last_state())),
                state_update,
                describe_taken_and_agent_actions(agent, &prefix, taken_action),
            ]
        });
        Table::new(["Step", "state", "see", "next", "action"], rows)
    }
}

/// Every weight is at least 1, so that states with no probabilities are equally likely.
fn to_sampling_weight(probability: Option<&Probability>) -> usize {
    let value = probability.and_then(|probability| probability.value().to_f64());
    1 + value.map_or(0, |value| (value * PROBABILITY_WEIGHT_SCALE) as usize)
}

fn describe_probability(probability: &Probability) -> Text {
    text!(
        "probability {}",
        format_exact_or_rounded(probability.value())
    )
}

/// Names `taken_action`, and the action that `agent` would take after `run` if that differs.
fn describe_taken_and_agent_actions(
    agent: &OverriddenAgent,
    run: &Run,
    taken_action: Option<Action>,
) -> Text {
    let formatter = ScenarioFormatter::new(agent.scenario);
    let taken = taken_action.map(|action| formatter.format_name(action));
    let alternative = agent
        .choose_action_after_run(run)
        .filter(|&action| Some(action) != taken_action)
        .map(|action| {
            text!(
                "({} would do {})",
                Text::identifier(agent.name),
                formatter.format_name(action)
            )
        });
    Text::join([taken, alternative].map(Text::from), " ")
}

fn describe_finished_run(formatter: ScenarioFormatter, run: &Run) -> Text {
    let world = formatter.world;
    let Some(finished_run) = FinishedRun::from_run(world, run) else {
        return Text::default();
    };
    let probability = finished_run.probability().map(|probability| {
        text!(
            "Its probability is {}.",
            format_exact_or_rounded(&probability)
        )
    });
    let utility = finished_run
        .utility(world)
        .map(|utility| text!("Its utility is {}.", format_exact_or_rounded(&utility)));
    let success = world.task.is_defined().then(|| {
        text!(
            "It {}.",
            formatter.describe_run_success_or_failure(&finished_run)
        )
    });
    Text::join([probability, utility, success].map(Text::from), " ")
}
