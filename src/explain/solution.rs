//! The worked solution of a whole world. A section that would be too long gives only its results.

mod agent_classes;
mod agents;
mod comparison;
mod optimal;

use super::{ProbabilityVisibility, ScenarioFormatter, WorldPresentation, format_exact_or_rounded};
use crate::document::{Block, Document, SymbolTracker, Text, text};
use crate::model::count_functions_between_sets;
use crate::question::SolutionStep;
use crate::scenario::ScenarioSolution;

/// The maximum number of rules, runs, steps or rows in any one list.
const MAX_DISPLAYED_ITEMS: usize = 64;
/// The maximum number of actions in a run that is printed.
const MAX_DISPLAYED_RUN_LENGTH: usize = 12;

pub fn build_worked_solution(solution: &ScenarioSolution) -> Document {
    let formatter = ScenarioFormatter::new(solution.scenario);
    let mut sections = vec![formatter.build_world_summary()];
    for agent in solution.agents.iter().take(MAX_DISPLAYED_ITEMS) {
        sections.push(formatter.build_agent_report(agent));
    }
    sections.extend([
        formatter.build_agent_comparison(&solution.agents),
        formatter.build_optimal_utility_report(solution),
        formatter.build_guaranteed_success_report(solution),
        formatter.build_agent_class_comparison(solution),
    ]);

    let mut symbol_tracker = SymbolTracker::default();
    let mut page = Document::new();
    for section in sections {
        page = page.append(symbol_tracker.append_legend(section));
    }
    if page.has_rounded_number() {
        page.with_paragraph("Long numbers are rounded here. `solve --json` gives them exactly.")
    } else {
        page
    }
}

impl ScenarioFormatter<'_> {
    /// Returns whether every table of the world has at most `MAX_DISPLAYED_ITEMS` entries.
    pub fn is_world_small_enough_to_display(self) -> bool {
        let world = self.world;
        let entry_counts = [
            world.transitions.entries().len(),
            world.state_scores.entries().len(),
            world.action_costs.entries().len(),
            world.task.goal_patterns.entries().len(),
            world.task.bad_patterns.entries().len(),
            world.run_probabilities.entries().len(),
            self.names.states.len(),
            self.names.percepts.len(),
        ];
        entry_counts
            .iter()
            .all(|&count| count <= MAX_DISPLAYED_ITEMS)
    }

    fn build_world_summary(self) -> Document {
        let has_environment = self.world.has_environment();
        if !has_environment {
            return self.format_story().into();
        }
        let description = if self.is_world_small_enough_to_display() {
            self.describe_environment(WorldPresentation::Table, ProbabilityVisibility::Shown)
                .append(self.describe_objectives_and_perception())
        } else {
            self.prepend_story(text!("It is too large to set out, so this is a summary."))
        };
        let state_count = self.names.states.len();
        let action_count = self.names.actions.len();
        let agent_count = count_functions_between_sets(state_count, action_count).into();
        let size = text!(
            "It has {states} and {actions}, so the number of purely reactive agents is \
             {action_count}^{state_count} = {agent_count}.",
            states = Text::format_count_with_noun(state_count, "state"),
            actions = Text::format_count_with_noun(action_count, "action"),
            action_count = action_count,
            state_count = state_count,
            agent_count = format_exact_or_rounded(&agent_count),
        );
        build_heading("The world")
            .append(description)
            .with_paragraph(size)
    }
}

fn build_heading(title: impl Into<Text>) -> Document {
    Document::new().with_block(Block::Heading(title.into()))
}

/// Returns the paragraphs of `steps` as the lines of one block, so that no blank line separates
/// them.
fn build_numbered_list(steps: Vec<SolutionStep>) -> Document {
    let blocks = steps.into_iter().zip(1usize..).flat_map(|(step, number)| {
        step.content
            .with_prefix(text!("{}. ", number))
            .into_blocks()
    });
    let lines = blocks.filter_map(|block| match block {
        Block::Paragraph(text) => Some(text),
        _ => None,
    });
    Document::new().with_lines(lines)
}
