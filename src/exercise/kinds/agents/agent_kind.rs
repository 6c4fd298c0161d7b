//! Asks whether some purely reactive agent has the same runs as a given standard agent.

use crate::exercise::prelude::*;
use crate::explain::common_mistakes::{COMPARES_UNREACHABLE, JUDGES_BY_SYNTAX};
use crate::model::{Agent, RunPattern, State, World};

const MISSES_CONFLICT: MistakeKind = MistakeKind::new(
    "misses-a-clash",
    "missing two histories that end alike but get different actions",
);

const MAX_SHOWN_ROW_COUNT: usize = 7;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AgentKindConfig {
    /// The table also has rows for histories that the agent never meets.
    unreachable: bool,
}

impl QuestionKind for AgentKindConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "agent-kind",
        topic_id: "agents",
        title: "Reactive or not",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements::AGENT)
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        Ok(Problem::generate(self, &scenario, context)?.build_question())
    }
}

/// One row of a standard agent's table.
struct AgentTableRow {
    history: Run,
    action: Action,
}

impl AgentTableRow {
    fn last_state(&self) -> State {
        self.history.last_state()
    }

    fn highlight_id(&self) -> HighlightId {
        HighlightTarget::RunTreeNode(&self.history).to_highlight_id()
    }
}

struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    agent: &'s NamedAgent,
    shows_unreachable_rows: bool,
    rows: Vec<AgentTableRow>,
    /// Whether the agent can meet the history of each of `rows`.
    is_row_reachable: Vec<bool>,
    /// The indexes of each pair of reachable rows whose histories have the same last state.
    same_state_indexes: Vec<[usize; 2]>,
}

impl<'s> Problem<'s> {
    fn generate(
        config: &AgentKindConfig,
        scenario: &'s Scenario,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let world = &scenario.world;
        let (agent, _) = context.choose_agent_with_runs(scenario)?;
        let all_runs = context.enumerate_runs(scenario, &AllActionsPolicy)?;
        let mut rows = tabulate_agent(world, &agent.agent, &all_runs);
        let should_have_conflict = context.target_index(2) == 0;
        let is_agent_generated = context.config.world_file.is_none();
        // A generated agent is reactive until one of its rows is changed.
        if is_agent_generated && (config.unreachable || should_have_conflict) {
            change_action_at_repeated_state(world, &mut rows, context)?;
        }

        let rules = rows.iter().map(|row| {
            (
                RunPattern::from_complete_run(row.history.elements()),
                row.action,
            )
        });
        let standard_agent = NamedAgent::new(&agent.name, Agent::from_rules(rules));
        let runs = context.enumerate_runs(scenario, &standard_agent.agent)?;
        let is_row_reachable = rows
            .iter()
            .map(|row| {
                runs.iter()
                    .any(|finished| finished.run.starts_with(&row.history))
            })
            .collect_vec();
        let same_state_indexes = (0..rows.len())
            .filter(|&index| is_row_reachable[index])
            .array_combinations()
            .filter(|&[first, second]| rows[first].last_state() == rows[second].last_state())
            .collect();
        let problem = Self {
            formatter: ScenarioFormatter::new(scenario),
            presentation: context.config.presentation,
            agent,
            shows_unreachable_rows: config.unreachable,
            rows,
            is_row_reachable,
            same_state_indexes,
        };

        let could_have_conflict = problem
            .row_pairs_with_same_last_state()
            .any(|[row, _]| world.available_actions(&row.history).len() > 1);
        context.retry_unless(
            problem.find_rows_with_conflicting_actions().is_some() == should_have_conflict,
        )?;
        context.retry_unless(could_have_conflict || config.unreachable)?;
        context.retry_unless(problem.reachable_rows().count() > 1)?;
        context.retry_unless(problem.list_shown_rows().len() <= MAX_SHOWN_ROW_COUNT)?;
        if is_agent_generated {
            context.update_scenario(|scenario| scenario.agents = vec![standard_agent]);
        }
        Ok(problem)
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint("A reactive agent sees only the last state of a history.")
            .with_hint(
                "Look for two histories that it can meet which end in the same state, and compare \
                 their actions.",
            )
            .with_agent(self.agent)
    }

    fn build_statement(&self) -> Document {
        let formatter = self.formatter;
        let name = Text::identifier(&self.agent.name);
        let introduction = if self.shows_unreachable_rows {
            formatter
                .describe_environment(self.presentation, ProbabilityVisibility::Hidden)
                .with_paragraph(text!("Agent {} has this table of whole histories:", name))
        } else {
            let caption = text!(
                "These are all the histories after which agent {} ever acts.",
                name
            );
            Text::join([formatter.format_story(), caption], " ").into()
        };
        let table_rows = self.list_shown_rows().into_iter().map(|row| {
            [
                formatter.format_run(&row.history),
                formatter.format_name(row.action),
            ]
            .map(|cell| cell.with_highlight_id(row.highlight_id()))
        });
        introduction.with_figure(Table::new(["After", "it does"], table_rows))
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let text = text!(
            "Is there a purely reactive agent that has just the same runs as {}?",
            Text::identifier(&self.agent.name)
        );
        AnswerPrompt::yes_no(
            "reactive",
            text,
            self.find_rows_with_conflicting_actions().is_none(),
        )
        .with_yes_no_words(
            &["reactive", "exists", "such agent"],
            &["needs memory", "no such agent"],
        )
        .with_known_wrong_answers([self.build_mistake()])
    }

    fn build_mistake(&self) -> KnownWrongAnswer {
        let explanation = self.explain_answer();
        if self.find_rows_with_conflicting_actions().is_some() {
            MISSES_CONFLICT.into_known_wrong_answer(true, explanation)
        } else if self.shows_unreachable_rows {
            let feedback = text!(
                "A row that is never used makes no difference to the runs. {}",
                explanation
            );
            COMPARES_UNREACHABLE.into_known_wrong_answer(false, feedback)
        } else {
            let feedback = text!(
                "A table can be written on histories and yet make no use of them. {}",
                explanation
            );
            JUDGES_BY_SYNTAX.into_known_wrong_answer(false, feedback)
        }
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let conclusion = match self.find_rows_with_conflicting_actions() {
            Some(rows) => SolutionStep::new(self.explain_answer() + " So no.")
                .with_highlights(rows.map(AgentTableRow::highlight_id)),
            None => SolutionStep::new(self.explain_answer() + " So yes."),
        };
        let mut steps = Vec::new();
        steps.extend(self.build_unreachable_rows_step());
        steps.push(self.build_repeated_states_step());
        steps.push(conclusion);
        steps
    }

    /// Returns `None` if the statement shows no unreachable row.
    fn build_unreachable_rows_step(&self) -> Option<SolutionStep> {
        let rows = std::iter::zip(&self.rows, &self.is_row_reachable)
            .filter_map(|(row, &is_reachable)| (!is_reachable).then_some(row))
            .collect_vec();
        if !self.shows_unreachable_rows || rows.is_empty() {
            return None;
        }
        let histories = rows
            .iter()
            .map(|row| self.formatter.format_run(&row.history));
        let explanation = text!(
            "Its own choices rule out {}, so set that aside.",
            Text::join_with_conjunction(histories, "and")
        );
        let text = text!(
            "Which histories in its table can {} never meet?",
            Text::identifier(&self.agent.name)
        );
        let expected = rows.iter().map(|row| row.history.clone());
        let step = SolutionStep::new(explanation)
            .with_highlights(rows.iter().map(|row| row.highlight_id()))
            .with_prompt(
                self.formatter
                    .build_runs_prompt("histories", text, expected),
            );
        Some(step)
    }

    fn build_repeated_states_step(&self) -> SolutionStep {
        let states = self
            .row_pairs_with_same_last_state()
            .map(|[row, _]| row.last_state())
            .unique()
            .collect_vec();
        let explanation = if states.is_empty() {
            text!("No two histories that it meets end in the same state.")
        } else {
            text!(
                "Of the histories that it meets, the last states that come more than once are {}.",
                Text::format_set(self.formatter.format_names(states.iter().copied()))
            )
        };
        let text = text!("Which states end more than one of the histories that it meets?");
        SolutionStep::new(explanation)
            .with_highlights(
                self.row_pairs_with_same_last_state()
                    .flatten()
                    .map(AgentTableRow::highlight_id),
            )
            .with_prompt(
                self.formatter
                    .build_state_set_prompt("states", text, states),
            )
    }

    fn explain_answer(&self) -> Text {
        let formatter = self.formatter;
        if let Some([first, second]) = self.find_rows_with_conflicting_actions() {
            return text!(
                "{first_history} and {second_history} both end in {state}, but one gets \
                 {first_action} and the other {second_action}. A reactive agent has just one \
                 action for a state.",
                first_history = formatter.format_run(&first.history),
                second_history = formatter.format_run(&second.history),
                state = formatter.format_name(first.last_state()),
                first_action = formatter.format_name(first.action),
                second_action = formatter.format_name(second.action),
            );
        }
        let reactive_rules = self
            .reachable_rows()
            .map(|row| (row.last_state(), row.action))
            .unique()
            .map(|(state, action)| {
                text!(
                    "{}: {}",
                    formatter.format_name(state),
                    formatter.format_name(action)
                )
            })
            .collect_vec();
        if reactive_rules.is_empty() {
            return text!("It never has to act, so any reactive agent has the same runs.");
        }
        text!(
            "Histories that it meets get the same action whenever they end alike, so this reactive \
             agent does the same: {}.",
            Text::join(reactive_rules, ", ")
        )
    }

    /// Finds two reachable rows that have the same last state and different actions.
    fn find_rows_with_conflicting_actions(&self) -> Option<[&AgentTableRow; 2]> {
        self.row_pairs_with_same_last_state()
            .find(|[first, second]| first.action != second.action)
    }

    fn row_pairs_with_same_last_state(&self) -> impl Iterator<Item = [&AgentTableRow; 2]> {
        self.same_state_indexes
            .iter()
            .map(|indexes| indexes.map(|index| &self.rows[index]))
    }

    fn reachable_rows(&self) -> impl Iterator<Item = &AgentTableRow> {
        std::iter::zip(&self.rows, &self.is_row_reachable)
            .filter_map(|(row, &is_reachable)| is_reachable.then_some(row))
    }

    fn list_shown_rows(&self) -> Vec<&AgentTableRow> {
        if self.shows_unreachable_rows {
            self.rows.iter().collect()
        } else {
            self.reachable_rows().collect()
        }
    }
}

/// Returns a row for each prefix of `all_runs` that has an available action, shortest first.
///
/// Where `agent` has no rule, the row has the first available action.
fn tabulate_agent(world: &World, agent: &Agent, all_runs: &[FinishedRun]) -> Vec<AgentTableRow> {
    all_runs
        .iter()
        .flat_map(|finished| finished.run.prefixes())
        .unique()
        .filter_map(|history| {
            let default_action = *world.available_actions(&history).first()?;
            let action = agent.find_action_after(&history).unwrap_or(default_action);
            Some(AgentTableRow { history, action })
        })
        .sorted_by_key(|row| row.history.transitions.len())
        .collect()
}

/// Changes the action of a random row whose last state is also the last state of another row.
fn change_action_at_repeated_state(
    world: &World,
    rows: &mut [AgentTableRow],
    context: &mut GenerationContext,
) -> GenerationResult<()> {
    let row_count_by_state = rows.iter().counts_by(AgentTableRow::last_state);
    let candidates = rows.iter_mut().filter(|row| {
        row_count_by_state[&row.last_state()] > 1 && world.available_actions(&row.history).len() > 1
    });
    let row = context.choose_item(candidates, "a state met twice")?;
    let mut other_actions = world.available_actions(&row.history);
    other_actions.retain(|&action| action != row.action);
    row.action = context.choose_item(other_actions, "a choice")?;
    Ok(())
}
