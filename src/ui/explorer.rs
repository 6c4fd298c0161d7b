//! The state of the world explorer, independent of any terminal.
//!
//! One `agent` is selected at a time, and the learner can override its actions. `run_tree` shows
//! its runs as a collapsible tree, `step_through` builds one run step by step, and `pages` has the
//! read-only documents.

mod agent;
mod background_task;
mod pages;
mod run_tree;
mod step_through;

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

pub use self::agent::OverriddenAgent;
use self::agent::{ExplorerAgent, evaluate_policy_or_unknown, evaluate_policy_within_budget};
pub use self::background_task::BackgroundTask;
pub use self::run_tree::{NodeExpansion, RunTree, RunTreeNode, RunTreeNodeText};
pub use self::step_through::{InteractiveRunStepper, PlayerRole, StepThroughChoiceText};
use crate::document::Document;
use crate::explain::{ScenarioFormatter, build_worked_solution};
use crate::model::{Action, Agent, Run, RunPattern};
use crate::scenario::{Scenario, ScenarioSolution, WorldTooLargeError};
use crate::solver::{AgentUtilityAndSuccess, ProgressCounter, SolverBudget};

pub struct Explorer {
    pub scenario: Arc<Scenario>,
    pub run_tree: RunTree,
    pub step_through: InteractiveRunStepper,
    agents: Arc<[ExplorerAgent]>,
    selected_index: usize,
    overrides: ActionOverrides,
    /// It may still be evaluating overrides that have since been replaced.
    evaluation_task: BackgroundTask<AgentUtilityAndSuccess>,
    diagram_cache: OnceCell<Document>,
    comparison_cache: OnceCell<Document>,
    solution_cache: OnceCell<Document>,
}

/// Where an override applies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ActionOverrideScope {
    /// After exactly one run.
    Run,
    /// After every run that ends in the same state.
    State,
}

/// The learner's changes to the selected agent, with the data derived from them.
struct ActionOverrides {
    entries: Vec<(RunPattern, Action)>,
    rule_agent: Agent,
    evaluation: OverrideEvaluationStatus,
    comparison_cache: OnceCell<Document>,
}

enum OverrideEvaluationStatus {
    NotNeeded,
    /// Waiting for `evaluation_task` to become idle.
    Requested,
    Running,
    Complete(Box<AgentUtilityAndSuccess>),
}

impl ActionOverrides {
    fn new(entries: Vec<(RunPattern, Action)>) -> Self {
        let evaluation = if entries.is_empty() {
            OverrideEvaluationStatus::NotNeeded
        } else {
            OverrideEvaluationStatus::Requested
        };
        Self {
            rule_agent: Agent::from_rules(entries.clone()),
            entries,
            evaluation,
            comparison_cache: OnceCell::new(),
        }
    }

    fn agent_values(&self) -> Option<&AgentUtilityAndSuccess> {
        match &self.evaluation {
            OverrideEvaluationStatus::Complete(values) => Some(values),
            _ => None,
        }
    }
}

impl Explorer {
    /// Solves `scenario` now, reporting progress to `counter`. Use this for a world of unknown
    /// size.
    pub fn new_with_eager_solution(
        scenario: Arc<Scenario>,
        counter: &ProgressCounter,
        seed: u64,
    ) -> Result<Self, WorldTooLargeError> {
        let solution = ScenarioSolution::solve(&scenario, counter)?;
        let agents = ExplorerAgent::build_selectable_agents(
            &scenario,
            solution.agents.iter().map(|agent| agent.values.clone()),
        );
        Ok(Self::from_parts(
            scenario.clone(),
            agents,
            build_worked_solution(&solution).into(),
            seed,
        ))
    }

    /// Solves `scenario` when its solution is first shown. Use this only for a small world.
    pub fn new_with_lazy_solution(scenario: Arc<Scenario>, seed: u64) -> Self {
        let values = scenario
            .agents
            .iter()
            .map(|named_agent| evaluate_policy_or_unknown(&scenario.world, &named_agent.agent));
        let agents = ExplorerAgent::build_selectable_agents(&scenario, values);
        Self::from_parts(scenario, agents, OnceCell::new(), seed)
    }

    fn from_parts(
        scenario: Arc<Scenario>,
        agents: Vec<ExplorerAgent>,
        solution: OnceCell<Document>,
        seed: u64,
    ) -> Self {
        let mut explorer = Self {
            scenario,
            run_tree: RunTree::default(),
            step_through: InteractiveRunStepper::new(seed),
            agents: agents.into(),
            selected_index: 0,
            overrides: ActionOverrides::new(Vec::new()),
            evaluation_task: BackgroundTask::IDLE,
            diagram_cache: OnceCell::new(),
            comparison_cache: OnceCell::new(),
            solution_cache: solution,
        };
        explorer.select_agent(0);
        explorer
    }

    /// Keeps the role and, if it still exists, the selected agent of `previous`.
    pub fn with_agent_and_role_from(mut self, previous: &Self) -> Self {
        self.step_through.role = previous.step_through.role;
        let name = previous.selected_agent_name();
        let index = self.agents.iter().position(|agent| agent.name == name);
        self.select_agent(index.unwrap_or(0));
        self
    }

    pub fn has_environment(&self) -> bool {
        self.scenario.world.has_environment()
    }

    pub fn selected_agent_name(&self) -> &str {
        &self.agents[self.selected_index].name
    }

    fn select_agent(&mut self, index: usize) {
        self.selected_index = index;
        self.run_tree = RunTree::default();
        self.clear_overrides();
        self.update_run_tree_and_step_through(|run_tree, _, agent| {
            run_tree.expand_initial_levels(agent);
        });
    }

    pub fn select_next_agent(&mut self) {
        self.select_agent((self.selected_index + 1) % self.agents.len());
    }

    pub fn has_overrides(&self) -> bool {
        !self.overrides.entries.is_empty()
    }

    pub fn clear_overrides(&mut self) {
        self.set_overrides(Vec::new());
    }

    /// Evaluates the overridden agent now if that is fast, and otherwise in
    /// [`Self::poll_override_evaluation`].
    fn set_overrides(&mut self, entries: Vec<(RunPattern, Action)>) {
        self.overrides = ActionOverrides::new(entries);
        self.update_run_tree_and_step_through(|run_tree, step_through, agent| {
            run_tree.rebuild_visible_nodes(agent);
            step_through.restart(agent);
        });
        if self.has_overrides()
            && let Some(values) = self.try_evaluate_overrides_synchronously()
        {
            self.overrides.evaluation = OverrideEvaluationStatus::Complete(values.into());
        }
    }

    fn try_evaluate_overrides_synchronously(&self) -> Option<AgentUtilityAndSuccess> {
        if !ScenarioFormatter::new(&self.scenario).is_world_small_enough_to_display() {
            return None;
        }
        evaluate_policy_within_budget(
            &self.scenario.world,
            &self.overridden_agent(),
            SolverBudget::for_single_ui_frame(),
        )
    }

    /// Returns whether the values of the overridden agent are pending.
    pub fn is_override_evaluation_pending(&self) -> bool {
        matches!(
            self.overrides.evaluation,
            OverrideEvaluationStatus::Requested | OverrideEvaluationStatus::Running
        )
    }

    /// Starts a requested evaluation, or collects its result. Returns whether new values arrived.
    pub fn poll_override_evaluation(&mut self) -> bool {
        // A result in any state but `Running` is for earlier overrides, and is discarded.
        let result = self.evaluation_task.take_result();
        match (&self.overrides.evaluation, result) {
            (OverrideEvaluationStatus::Running, Some(values)) => {
                self.overrides.evaluation = OverrideEvaluationStatus::Complete(values.into());
                self.overrides.comparison_cache = OnceCell::new();
                true
            }
            (OverrideEvaluationStatus::Requested, _) if !self.evaluation_task.is_busy() => {
                self.spawn_override_evaluation();
                false
            }
            _ => false,
        }
    }

    fn spawn_override_evaluation(&mut self) {
        let scenario = self.scenario.clone();
        let agents = self.agents.clone();
        let index = self.selected_index;
        let rule_agent = self.overrides.rule_agent.clone();
        self.evaluation_task = BackgroundTask::spawn(move || {
            let agent = agents[index].apply_overrides(&scenario, &rule_agent);
            evaluate_policy_or_unknown(&scenario.world, &agent)
        });
        self.overrides.evaluation = OverrideEvaluationStatus::Running;
    }

    /// Overrides the action after `run` with the next available one, wrapping round.
    pub fn cycle_action_override(&mut self, run: &Run, scope: ActionOverrideScope) {
        let Some(action) = self.find_next_action_in_override_cycle(run) else {
            return;
        };
        let pattern = match scope {
            ActionOverrideScope::Run => RunPattern::from_complete_run(run.elements()),
            ActionOverrideScope::State => RunPattern::from_element(run.last_state()),
        };
        let mut entries = self.overrides.entries.clone();
        entries.retain(|(existing, _)| match scope {
            ActionOverrideScope::Run => *existing != pattern,
            ActionOverrideScope::State => existing.elements.last() != pattern.elements.last(),
        });

        // No entry is needed if the agent takes `action` without one. That does not hold for a
        // whole state unless the agent is reactive, because it may act differently after other
        // runs.
        let rule_agent = Agent::from_rules(entries.clone());
        let agent = self.agents[self.selected_index].apply_overrides(&self.scenario, &rule_agent);
        let is_redundant = agent.choose_action_after_run(run) == Some(action)
            && (scope == ActionOverrideScope::Run || agent.is_reactive());
        if !is_redundant {
            entries.push((pattern, action));
        }
        self.set_overrides(entries);
        self.set_node_expansion(run, NodeExpansion::Expanded);
    }

    /// Returns `None` if no action other than the current one is available after `run`.
    fn find_next_action_in_override_cycle(&self, run: &Run) -> Option<Action> {
        let actions = self.scenario.world.available_actions(run);
        let current_action = self.overridden_agent().choose_action_after_run(run);
        let current_index = actions
            .iter()
            .position(|&action| Some(action) == current_action);
        let next_index = current_index.map_or(0, |index| (index + 1) % actions.len());
        actions
            .get(next_index)
            .copied()
            .filter(|&action| Some(action) != current_action)
    }

    fn overridden_agent(&self) -> OverriddenAgent<'_> {
        self.agents[self.selected_index].apply_overrides(&self.scenario, &self.overrides.rule_agent)
    }

    /// Lends both views together with the overridden agent, which borrows other fields of `self`.
    fn update_run_tree_and_step_through(
        &mut self,
        update: impl FnOnce(&mut RunTree, &mut InteractiveRunStepper, &OverriddenAgent),
    ) {
        let agent = self.agents[self.selected_index]
            .apply_overrides(&self.scenario, &self.overrides.rule_agent);
        update(&mut self.run_tree, &mut self.step_through, &agent);
    }

    pub fn set_node_expansion(&mut self, run: &Run, expansion: NodeExpansion) {
        self.update_run_tree_and_step_through(|run_tree, _, agent| {
            run_tree.set_node_expansion(run, expansion, agent);
        });
    }

    pub fn update_step_through(
        &mut self,
        update: impl FnOnce(&mut InteractiveRunStepper, &OverriddenAgent),
    ) {
        self.update_run_tree_and_step_through(|_, step_through, agent| update(step_through, agent));
    }

    pub fn describe_tree_node<'n>(&self, node: &'n RunTreeNode) -> &'n RunTreeNodeText {
        node.describe_node(&self.overridden_agent())
    }

    pub fn build_step_through_page(&self, max_step_count: usize) -> Document {
        self.step_through
            .build_page(&self.overridden_agent(), max_step_count)
    }

    /// Describes the step-through's choices whose indexes are in `range`.
    pub fn describe_step_through_choices(&self, range: Range<usize>) -> Vec<StepThroughChoiceText> {
        self.step_through
            .describe_choices(&self.overridden_agent(), range)
    }

    pub fn step_through_choice_count(&self) -> usize {
        self.step_through.choice_count(&self.scenario.world)
    }
}
