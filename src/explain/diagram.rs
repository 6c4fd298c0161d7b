//! Builds an environment's state diagram.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{HighlightTarget, ScenarioFormatter};
use crate::document::{Document, Figure, Graph, GraphEdge, Text, text};
use crate::model::{Probability, RunElement, RunPattern, State};

impl ScenarioFormatter<'_> {
    /// Draws an edge for each successor in each rule of τ. A rule that depends on more than the
    /// last state has a numbered footnote.
    pub fn build_environment_diagram(self) -> Document {
        let rules = self.world.transitions.entries();
        let entered_states = rules
            .iter()
            .flat_map(|(_, successors)| successors.states())
            .collect_vec();
        let mut edges = Vec::new();
        let mut footnote_conditions = IndexSet::new();
        let mut termination_notes = Vec::new();
        for (pattern, successors) in rules {
            let Some((&action, history)) = pattern.elements.split_last() else {
                continue;
            };
            let mut action_label = self.format_name(action);
            let condition = self.describe_history_condition(pattern, history);
            if successors.is_empty() {
                termination_notes.push(text!("{} ends the run{}.", action_label, condition));
                continue;
            }
            let sources = self.list_source_states(history);
            // An anchored rule for an initial state is unconditional if no run re-enters that
            // state.
            let is_conditional = history.len() > 1
                || (pattern.is_anchored
                    && sources.iter().any(|state| entered_states.contains(state)));
            if is_conditional {
                let (footnote_index, _) = footnote_conditions.insert_full(condition);
                action_label = action_label + text!("({})", footnote_index + 1);
            }
            let highlight_id = HighlightTarget::Transition(pattern).to_highlight_id();
            for source in sources {
                for (target, probability) in successors.iter() {
                    let label = format_edge_label(&action_label, probability);
                    edges.push(GraphEdge {
                        source: source.0,
                        label: label.with_highlight_id(highlight_id),
                        target: target.0,
                    });
                }
            }
        }
        edges.sort_by_key(|edge| edge.source);

        let nodes = self.format_names(self.names.all_states());
        let footnotes = footnote_conditions
            .iter()
            .zip(1usize..)
            .map(|(condition, number)| text!("({}) holds only{}.", number, condition));
        Document::new()
            .with_figure(Figure::Graph(Graph { nodes, edges }))
            .with_lines(footnotes.chain(termination_notes))
    }

    /// Returns the states in which a rule that matches `history` can apply.
    fn list_source_states(self, history: &[RunElement]) -> Vec<State> {
        match history.last() {
            Some(&RunElement::State(state)) => vec![state],
            _ => self.names.all_states().collect(),
        }
    }

    /// Describes `history`, the part of `pattern` before its action, as a clause.
    fn describe_history_condition(self, pattern: &RunPattern, history: &[RunElement]) -> Text {
        let verb = if pattern.is_anchored { "is" } else { "ends" };
        let elements = self.format_run_elements(history);
        text!(" when the run so far {} {}", verb, elements).include_if(!history.is_empty())
    }
}

fn format_edge_label(action_label: &Text, probability: Option<&Probability>) -> Text {
    match probability {
        Some(probability) if !probability.is_certain() => {
            text!("{} {}", action_label, probability.value())
        }
        _ => action_label.clone(),
    }
}
