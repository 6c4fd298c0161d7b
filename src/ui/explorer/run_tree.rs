//! An agent's runs as a collapsible tree. Only the children of expanded nodes are computed, and
//! only the nodes on screen are described, so the world can be of any size.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::agent::{OverriddenAgent, RunCursor};
use crate::document::{Text, text};
use crate::explain::{ScenarioFormatter, format_exact_or_rounded};
use crate::model::{FinishedRun, Run};

/// The most nodes to reveal when an agent is selected, and when one node is expanded.
const MAX_INITIAL_NODES: usize = 40;
const MAX_NODES_PER_EXPANSION: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeExpansion {
    Expanded,
    Collapsed,
}

pub struct RunTreeNode {
    /// The run from the root to this node.
    pub run: Run,
    /// `None` for a root. There may be thousands of roots, and their cursors are cheap to compute.
    cursor: Option<Box<RunCursor>>,
    pub is_last_sibling: bool,
    expansion: NodeExpansion,
    text_cache: OnceCell<RunTreeNodeText>,
}

pub struct RunTreeNodeText {
    /// `None` if the run has ended.
    pub expansion: Option<NodeExpansion>,
    /// The last state, its probability, and the agent's action in it.
    pub label: Text,
    pub note: Text,
}

#[derive(Default)]
pub struct RunTree {
    /// In depth-first order.
    pub visible_nodes: Vec<RunTreeNode>,
    expanded_runs: FxHashSet<Run>,
}

impl RunTree {
    pub(super) fn expand_initial_levels(&mut self, agent: &OverriddenAgent) {
        self.expand_levels_within_node_limit(list_roots(agent), MAX_INITIAL_NODES, agent);
    }

    /// Expands `level` and the levels below it, while that reveals at most `max_count` nodes. If
    /// `level` is a single node, it is expanded however many children it has.
    fn expand_levels_within_node_limit(
        &mut self,
        mut level: Vec<RunTreeNode>,
        max_count: usize,
        agent: &OverriddenAgent,
    ) {
        let mut revealed_count = 0;
        while !level.is_empty() {
            let next_level: Vec<_> = level
                .iter()
                .flat_map(|node| node.list_children(agent))
                .take(max_count + 1)
                .collect();
            let is_single_start_node = revealed_count == 0 && level.len() == 1;
            revealed_count += next_level.len();
            if revealed_count > max_count && !is_single_start_node {
                break;
            }
            self.expanded_runs
                .extend(level.into_iter().map(|node| node.run));
            level = next_level;
        }
        self.rebuild_visible_nodes(agent);
    }

    /// Expanding a node also expands as many levels below it as fit on a screen.
    pub(super) fn set_node_expansion(
        &mut self,
        run: &Run,
        expansion: NodeExpansion,
        agent: &OverriddenAgent,
    ) {
        match expansion {
            NodeExpansion::Expanded => {
                let node = self.visible_nodes.iter().find(|node| node.run == *run);
                let start_node =
                    node.map(|node| RunTreeNode::new(run.clone(), node.cursor.clone()));
                self.expand_levels_within_node_limit(
                    Vec::from_iter(start_node),
                    MAX_NODES_PER_EXPANSION,
                    agent,
                );
            }
            NodeExpansion::Collapsed => {
                self.expanded_runs.retain(|other| !other.starts_with(run));
                self.rebuild_visible_nodes(agent);
            }
        }
    }

    pub(super) fn rebuild_visible_nodes(&mut self, agent: &OverriddenAgent) {
        self.visible_nodes.clear();
        let mut stack = Vec::new();
        push_siblings_in_reverse(&mut stack, list_roots(agent));
        while let Some(mut node) = stack.pop() {
            if self.expanded_runs.contains(&node.run) {
                node.expansion = NodeExpansion::Expanded;
                push_siblings_in_reverse(&mut stack, node.list_children(agent));
            }
            self.visible_nodes.push(node);
        }
    }
}

fn list_roots(agent: &OverriddenAgent) -> Vec<RunTreeNode> {
    let initial_states = agent.scenario.world.initial_states.states();
    initial_states
        .map(|state| RunTreeNode::new(Run::from_initial_state(state), None))
        .collect()
}

/// Pushes `siblings` in reverse, so that they are popped in order.
fn push_siblings_in_reverse(stack: &mut Vec<RunTreeNode>, mut siblings: Vec<RunTreeNode>) {
    if let Some(last) = siblings.last_mut() {
        last.is_last_sibling = true;
    }
    stack.extend(siblings.into_iter().rev());
}

impl RunTreeNode {
    fn new(run: Run, cursor: Option<Box<RunCursor>>) -> Self {
        Self {
            run,
            cursor,
            is_last_sibling: false,
            expansion: NodeExpansion::Collapsed,
            text_cache: OnceCell::new(),
        }
    }

    /// A root has depth 0.
    pub fn depth(&self) -> usize {
        self.run.transitions.len()
    }

    fn resolve_cursor(&self, agent: &OverriddenAgent) -> RunCursor {
        match &self.cursor {
            Some(cursor) => **cursor,
            None => agent.create_initial_cursor(self.run.initial_state),
        }
    }

    fn list_children(&self, agent: &OverriddenAgent) -> Vec<Self> {
        let Some((action, cursors)) =
            agent.compute_action_and_successor_cursors(self.resolve_cursor(agent))
        else {
            return Vec::new();
        };
        cursors
            .into_iter()
            .map(|cursor| {
                Self::new(
                    self.run.with_step(action, cursor.state()),
                    Some(cursor.into()),
                )
            })
            .collect()
    }

    pub(super) fn describe_node(&self, agent: &OverriddenAgent) -> &RunTreeNodeText {
        self.text_cache
            .get_or_init(|| self.build_label_and_note(agent))
    }

    fn build_label_and_note(&self, agent: &OverriddenAgent) -> RunTreeNodeText {
        let formatter = ScenarioFormatter::new(agent.scenario);
        let cursor = self.resolve_cursor(agent);
        let probability = formatter
            .world
            .find_last_transition_probability(&self.run)
            .filter(|probability| !probability.is_certain())
            .map(|probability| format_exact_or_rounded(probability.value()));
        let state = formatter.format_name(self.run.last_state());
        let action = agent
            .choose_action_at_cursor(cursor)
            .map(|action| text!("does {}", formatter.format_name(action)));

        let has_children = agent.compute_action_and_successor_cursors(cursor).is_some();
        let mut notes = vec![
            text!("changed").include_if(agent.is_overridden_at(cursor)),
            text!("it has no rule here").include_if(agent.is_rule_missing_at(cursor)),
        ];
        if !has_children {
            notes.extend(describe_run_probability_and_result(formatter, &self.run));
        }
        RunTreeNodeText {
            expansion: has_children.then_some(self.expansion),
            label: Text::join([probability.into(), state, action.into()], " "),
            note: Text::join(notes, "; "),
        }
    }
}

fn describe_run_probability_and_result(formatter: ScenarioFormatter, run: &Run) -> Option<Text> {
    let finished_run = FinishedRun::from_run(formatter.world, run)?;
    let probability = finished_run
        .probability()
        .map(|probability| text!("P = {}", format_exact_or_rounded(&probability)));
    let result = formatter.format_run_utility_and_success(&finished_run);
    Some(Text::join([probability.into(), result], ", "))
}
