//! Presents an agent's runs: as a tree, as a table, or as steps that derive them.

use itertools::Itertools;

use super::{HighlightTarget, ProbabilityVisibility, ScenarioFormatter, WorldPresentation};
use crate::document::{Document, Figure, Table, Text, TreeNode, text};
use crate::model::{Action, FinishedRun, Run, collect_run_set};
use crate::question::{FollowThroughKey, SolutionStep};
use crate::scenario::NamedAgent;

/// A column's header, and the function that formats its cell for each run.
pub type RunTableColumn<'c> = (&'static str, &'c dyn Fn(&FinishedRun) -> Text);

impl ScenarioFormatter<'_> {
    /// Builds the prefix tree of `runs`, with a note after each run. Probabilities are hidden
    /// unless every transition has one.
    pub fn build_run_tree(
        self,
        runs: &[FinishedRun],
        probabilities: ProbabilityVisibility,
        format_note: impl Fn(&FinishedRun) -> Text,
    ) -> Figure {
        let probabilities = if runs.iter().all(FinishedRun::has_transition_probabilities) {
            probabilities
        } else {
            ProbabilityVisibility::Hidden
        };
        let mut roots = Vec::new();
        for run in runs {
            self.insert_run_into_tree(&mut roots, run, probabilities, format_note(run));
        }
        Figure::Tree(roots)
    }

    /// Adds the path of `run`, whose nodes alternate between states and actions, to `roots`.
    fn insert_run_into_tree(
        self,
        roots: &mut Vec<TreeNode>,
        run: &FinishedRun,
        probabilities: ProbabilityVisibility,
        note: Text,
    ) {
        let mut siblings = roots;
        for (depth, prefix) in run.run.prefixes().enumerate() {
            let state_id = HighlightTarget::RunTreeNode(&prefix).to_highlight_id();
            let edge_label = match &run.visits[depth].probability {
                Some(probability) if depth == 0 && probability.is_certain() => Text::default(),
                Some(probability) if probabilities.are_shown() => probability.value().into(),
                _ => Text::default(),
            };
            let state_label = self.format_name(prefix.last_state());
            let state_node = find_or_insert_node(
                siblings,
                edge_label.with_highlight_id(state_id),
                state_label.with_highlight_id(state_id),
            );
            let Some(action) = run.action_at(depth) else {
                state_node.leaf_note = note.with_highlight_id(state_id);
                return;
            };

            let action_id = HighlightTarget::RunTreeAction(&prefix, action).to_highlight_id();
            let action_label =
                Text::verbatim(self.names.name_of(action)).with_highlight_id(action_id);
            let action_node =
                find_or_insert_node(&mut state_node.children, action_label, Text::default());
            siblings = &mut action_node.children;
            if depth == run.run.transitions.len() {
                let end_label = text!("(ends)").with_highlight_id(state_id);
                let end_node = find_or_insert_node(siblings, Text::default(), end_label);
                end_node.leaf_note = note.with_highlight_id(state_id);
                return;
            }
        }
    }

    /// Describes either τ and the rules of `agent`, or only its `runs`, according to
    /// `presentation`. In the second case, `extra_column` adds a value to each run.
    pub fn describe_agent_and_environment(
        self,
        presentation: WorldPresentation,
        agent: &NamedAgent,
        runs: &[FinishedRun],
        probabilities: ProbabilityVisibility,
        extra_column: Option<RunTableColumn>,
    ) -> Document {
        let name = Text::identifier(&agent.name);
        match presentation {
            WorldPresentation::Table | WorldPresentation::Lists => self
                .describe_environment(presentation, probabilities)
                .append(self.describe_agent(agent, runs)),
            WorldPresentation::Tree if self.world.run_probabilities.is_empty() => {
                let clause = text!(", with the probability of each step")
                    .include_if(probabilities.are_shown());
                let tree = self.build_run_tree(runs, probabilities, |run| {
                    extra_column.map_or_default(|(header, format_cell)| {
                        text!("{} = {}", header, format_cell(run))
                    })
                });
                self.prepend_story(text!("Here is every run of agent {}{}.", name, clause))
                    .with_figure(tree)
            }
            WorldPresentation::Tree | WorldPresentation::Runs => {
                let clause = text!(", each with the probability of the whole run")
                    .include_if(probabilities.are_shown());
                self.prepend_story(text!("These are all the runs of agent {}{}.", name, clause))
                    .with_figure(self.build_run_table(runs, probabilities, extra_column))
            }
        }
    }

    fn build_run_table(
        self,
        runs: &[FinishedRun],
        probabilities: ProbabilityVisibility,
        extra_column: Option<RunTableColumn>,
    ) -> Table {
        let format_run = |finished: &FinishedRun| self.format_run(&finished.run);
        let format_probability = |run: &FinishedRun| Text::from(run.probability());
        let mut columns: Vec<RunTableColumn> = vec![("Run", &format_run)];
        if probabilities.are_shown() {
            columns.push(("P", &format_probability));
        }
        columns.extend(extra_column);
        let rows = runs.iter().map(|finished| {
            let highlight_id = HighlightTarget::RunTreeNode(&finished.run).to_highlight_id();
            columns
                .iter()
                .map(|(_, format_cell)| format_cell(finished).with_highlight_id(highlight_id))
                .collect_vec()
        });
        Table::new(columns.iter().map(|&(header, _)| header), rows)
    }

    /// Returns the step that finds the `runs` of `agent`, or `None` if the question lists them. The
    /// step draws their tree unless the question does.
    pub fn build_runs_step(
        self,
        presentation: WorldPresentation,
        agent: &NamedAgent,
        runs: &[FinishedRun],
        probabilities: ProbabilityVisibility,
    ) -> Option<SolutionStep> {
        let name = Text::identifier(&agent.name);
        let run_count = Text::format_count_with_noun(runs.len(), "run");
        let content = match presentation {
            WorldPresentation::Runs => return None,
            WorldPresentation::Tree => Document::from(text!("{} has {}:", &name, run_count))
                .with_lines(runs.iter().map(|finished| self.format_run(&finished.run))),
            WorldPresentation::Table | WorldPresentation::Lists => {
                let text = text!(
                    "Follow {} through every outcome. It has {}:",
                    &name,
                    run_count
                );
                let tree = self.build_run_tree(runs, probabilities, |_| Text::default());
                Document::from(text).with_figure(tree)
            }
        };
        let text = text!("What are the finished runs of {}?", name);
        let prompt = self
            .build_runs_prompt("runs", text, collect_run_set(runs))
            .with_follow_through_key(FollowThroughKey::Runs(agent.name.clone()));
        Some(SolutionStep::new(content).with_prompt(prompt))
    }

    /// Returns a step for each prefix of `runs` after which `agent` acts, shortest first.
    pub fn build_run_expansion_steps(
        self,
        agent: &NamedAgent,
        runs: &[FinishedRun],
    ) -> Vec<SolutionStep> {
        let decisions = runs.iter().flat_map(|finished| {
            let final_action = finished.action_at(finished.run.transitions.len());
            let final_decision = final_action.map(|action| (finished.run.clone(), action));
            finished
                .run
                .iter_prefix_action_pairs()
                .chain(final_decision)
        });
        decisions
            .unique()
            .sorted_by_key(|(history, _)| history.transitions.len())
            .map(|(history, action)| self.build_next_states_step(agent, &history, action))
            .collect()
    }

    fn build_next_states_step(
        self,
        agent: &NamedAgent,
        history: &Run,
        action: Action,
    ) -> SolutionStep {
        let rule = self.world.tau(history, action);
        let states = rule.map_or_default(|(_, successors)| successors.states().collect_vec());
        let result = match states[..] {
            [] if rule.is_none() => text!("which is not listed there, so the run ends"),
            [] => text!("which leads to nothing, so the run ends"),
            [state] => text!("which leads to {}", self.format_name(state)),
            _ => text!(
                "which can lead to {}",
                self.join_names_with_or(states.iter().copied())
            ),
        };
        let name = Text::identifier(&agent.name);
        let content = text!(
            "After {history}, {name} does {action}, {result}.",
            history = self.format_run(history),
            name = &name,
            action = self.format_name(action),
            result = result,
        );
        let prompt_text = text!(
            "The run so far is {}, and {} acts. Which states can come next?",
            self.format_run(history),
            name
        );
        let successor_highlights = states.iter().map(|&state| {
            HighlightTarget::RunTreeNode(&history.with_step(action, state)).to_highlight_id()
        });
        SolutionStep::new(content)
            .with_highlights(self.action_highlights(Some(agent), history, action))
            .with_highlights(successor_highlights)
            .with_prompt(self.build_state_set_prompt("next states", prompt_text, states))
    }
}

fn find_or_insert_node(
    siblings: &mut Vec<TreeNode>,
    edge_label: Text,
    label: Text,
) -> &mut TreeNode {
    let existing_index = siblings
        .iter()
        .position(|node| node.edge_label == edge_label && node.label == label);
    match existing_index {
        Some(index) => &mut siblings[index],
        None => siblings.push_mut(TreeNode {
            edge_label,
            label,
            ..TreeNode::default()
        }),
    }
}
