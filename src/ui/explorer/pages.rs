//! The explorer's read-only pages. Each is built on first use and then cached.

use std::cmp::Ordering;

use itertools::Itertools;

use super::Explorer;
use super::agent::{ExplorerAgent, OverriddenAgent};
use crate::document::{Block, Document, Figure, SymbolTracker, Text, TreeNode, text};
use crate::explain::{
    ProbabilityVisibility, ScenarioFormatter, build_values_table, build_worked_solution,
    format_exact_or_rounded,
};
use crate::model::{Agent, Number};
use crate::scenario::ScenarioSolution;
use crate::solver::{AgentUtilityAndSuccess, ProgressCounter};

/// The most agents whose run trees or tables are shown on one page.
const MAX_AGENT_FIGURES: usize = 6;

impl Explorer {
    pub fn solution_page(&self) -> &Document {
        self.solution_cache.get_or_init(|| {
            match ScenarioSolution::solve(&self.scenario, &ProgressCounter::default()) {
                Ok(solution) => build_worked_solution(&solution),
                Err(error) => Text::verbatim(format!("Sorry, {error}.")).into(),
            }
        })
    }

    /// Shows the selected agent's values, with and without any overrides.
    pub fn describe_selected_agent_values(&self) -> Document {
        let agent = &self.agents[self.selected_index];
        let rows = self.build_agent_value_rows(std::slice::from_ref(agent));
        let mut page = build_values_table("Agent", &rows);
        if page.is_empty() {
            let name = Text::identifier(&agent.name);
            page = page.with_paragraph(text!("These are the runs of {}.", name));
        }
        let Some(original) = &agent.values.utility else {
            return page;
        };
        if self.is_override_evaluation_pending() {
            return page.with_paragraph(text!("Working out the new EU."));
        }
        let overridden = self
            .overrides
            .agent_values()
            .and_then(|values| values.utility.as_ref());
        page.with_paragraph(
            overridden
                .map(|overridden| describe_utility_change(&original.value, &overridden.value)),
        )
    }

    /// Returns a row for each of `agents`, and one for the overridden agent if there are overrides.
    fn build_agent_value_rows<'e>(
        &'e self,
        agents: &'e [ExplorerAgent],
    ) -> Vec<(Text, Option<&'e AgentUtilityAndSuccess>)> {
        let mut rows = agents
            .iter()
            .map(|agent| (Text::identifier(&agent.name), Some(&agent.values)))
            .collect_vec();
        if self.has_overrides() {
            let name = Text::identifier(self.selected_agent_name());
            let changes = Text::format_count_with_noun(self.overrides.entries.len(), "change");
            rows.push((
                text!("{} with {}", name, changes),
                self.overrides.agent_values(),
            ));
        }
        rows
    }

    pub fn agent_comparison_page(&self) -> &Document {
        let cache = if self.has_overrides() {
            &self.overrides.comparison_cache
        } else {
            &self.comparison_cache
        };
        cache.get_or_init(|| self.build_agent_comparison_page())
    }

    fn build_agent_comparison_page(&self) -> Document {
        let rows = self.build_agent_value_rows(&self.agents);
        let no_overrides = Agent::from_rules([]);
        let trees = self
            .agents
            .iter()
            .map(|agent| agent.apply_overrides(&self.scenario, &no_overrides))
            .chain([self.overridden_agent()])
            .zip(&rows)
            .take(MAX_AGENT_FIGURES)
            .filter_map(|(agent, (name, _))| build_titled_run_tree(&agent, name))
            .collect_vec();
        let evaluated_rows = rows
            .iter()
            .filter_map(|(name, values)| Some((name.clone(), (*values)?)))
            .collect_vec();
        let chart = ScenarioFormatter::new(&self.scenario).build_utility_bar_chart(&evaluated_rows);
        let page = build_values_table("Agent", &rows)
            .append(chart)
            .with_block(Block::Figures(trees));
        SymbolTracker::default().append_legend(page)
    }

    /// Shows the state diagram, and the tables of each state-based agent.
    pub fn diagram_page(&self) -> &Document {
        self.diagram_cache.get_or_init(|| self.build_diagram_page())
    }

    fn build_diagram_page(&self) -> Document {
        let formatter = ScenarioFormatter::new(&self.scenario);
        if !formatter.is_world_small_enough_to_display() {
            let states = Text::format_count_with_noun(formatter.names.states.len(), "state");
            return text!("This world is too large to draw, with {}.", states).into();
        }
        let introduction = if self.has_environment() {
            describe_environment(formatter)
        } else {
            formatter.format_story().into()
        };
        let agent_tables = self.scenario.agents.iter().filter_map(|named_agent| {
            Some(formatter.describe_state_based_agent(named_agent, named_agent.as_state_based()?))
        });
        let page = agent_tables
            .take(MAX_AGENT_FIGURES)
            .fold(introduction, Document::append);
        SymbolTracker::default().append_legend(page)
    }
}

fn describe_utility_change(original: &Number, overridden: &Number) -> Text {
    match overridden.cmp(original) {
        Ordering::Greater => text!(
            "That raises EU by {}.",
            format_exact_or_rounded(&(overridden - original))
        ),
        Ordering::Less => text!(
            "That lowers EU by {}.",
            format_exact_or_rounded(&(original - overridden))
        ),
        Ordering::Equal => text!("That leaves EU as it was."),
    }
}

/// Returns `None` if `agent` has too many runs to display.
fn build_titled_run_tree(agent: &OverriddenAgent, title: &Text) -> Option<Figure> {
    let formatter = ScenarioFormatter::new(agent.scenario);
    let runs = formatter.enumerate_displayable_runs(agent)?;
    let mut tree = formatter.build_run_tree(&runs, ProbabilityVisibility::Shown, |run| {
        formatter.format_run_utility_and_success(run)
    });
    if let Figure::Tree(roots) = &mut tree {
        let title_node = TreeNode {
            label: Text::strong(title.to_string()),
            ..TreeNode::default()
        };
        roots.insert(0, title_node);
    }
    Some(tree)
}

fn describe_environment(formatter: ScenarioFormatter) -> Document {
    let initial_states = formatter.format_successors(
        &formatter.world.initial_states,
        ProbabilityVisibility::Shown,
    );
    let start = text!(
        "Runs start in {}.",
        Text::join_with_conjunction(initial_states, "or")
    );
    let horizon = formatter.world.horizon.map(|horizon| {
        text!(
            "They have at most {}.",
            Text::format_count_with_noun(horizon, "action")
        )
    });
    Document::from(Text::join(
        [formatter.format_story(), start, horizon.into()],
        " ",
    ))
    .append(formatter.build_environment_diagram())
    .append(formatter.describe_objectives_and_perception())
}
