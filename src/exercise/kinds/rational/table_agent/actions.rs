//! Asks for the actions that a table-driven agent takes on a sequence of percepts.

use super::{ACTION_COUNT, STORIES, TableAgentStory};
use crate::exercise::prelude::*;
use crate::model::Percept;
use crate::model::units::rational::TableDrivenAgent;

const REPEATS_LAST_ACTION: MistakeKind = MistakeKind::new(
    "repeats-last-action",
    "repeating the last action where the table has no row",
);
const SKIPS_DEFAULT_ACTION: MistakeKind =
    MistakeKind::new("skips-default", "doing nothing where the table has no row");
const USES_LATEST_PERCEPT_ONLY: MistakeKind =
    MistakeKind::new("latest-percept-only", "looking up only the latest percept");

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LookupKeyKind {
    LatestPercept,
    PerceptHistory,
}

impl LookupKeyKind {
    fn description(self) -> &'static str {
        match self {
            Self::LatestPercept => "its latest percept",
            Self::PerceptHistory => "its whole sequence of percepts so far",
        }
    }

    fn column_header(self) -> &'static str {
        match self {
            Self::LatestPercept => "Percept",
            Self::PerceptHistory => "Percepts so far",
        }
    }
}

pub(super) struct Problem {
    story: TableAgentStory,
    lookup_key: LookupKeyKind,
    agent: TableDrivenAgent,
    percepts: Vec<Percept>,
    /// The action after each of `percepts`.
    actions: Vec<Action>,
    /// The row of the table that matches after each of `percepts`, if one does.
    row_indexes: Vec<Option<usize>>,
}

impl Problem {
    pub fn generate(
        lookup_key: LookupKeyKind,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let story = context.rng.choose_from_array(STORIES);
        let (step_count, percept_count) = match lookup_key {
            LookupKeyKind::LatestPercept => (5, 3),
            LookupKeyKind::PerceptHistory => (4, 2),
        };
        let percepts = (0..step_count)
            .map(|_| Percept(context.rng.random_index(percept_count)))
            .collect_vec();
        let agent = generate_agent(context.rng, lookup_key, percept_count, &percepts);
        let actions = agent.list_action_after_each_percept(&percepts);
        let row_indexes = agent
            .list_lookup_keys(&percepts)
            .into_iter()
            .map(|key| agent.find_row_index(key))
            .collect_vec();
        let uses_every_action = actions.iter().unique().count() == ACTION_COUNT;
        context.retry_unless(row_indexes[0].is_some() && uses_every_action)?;
        Ok(Self {
            story,
            lookup_key,
            agent,
            percepts,
            actions,
            row_indexes,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint("Take the percepts one at a time. Each gets exactly one action.")
            .with_hint(text!(
                "At each step, write down {}, and look for just that in the table.",
                self.lookup_key.description()
            ))
    }

    fn build_statement(&self) -> Document {
        let setting = text!(
            "{} acts after each percept. It looks up {} in this table. Where no row matches \
             exactly, it does {}.",
            self.story.agent,
            self.lookup_key.description(),
            self.format_action(self.agent.default_action)
        );
        let rows = self
            .agent
            .rows
            .iter()
            .map(|(key, action)| [self.format_percepts(key), self.format_action(*action)]);
        let percepts = self.format_percepts(&self.percepts);
        Document::from(setting)
            .with_figure(
                Table::new([self.lookup_key.column_header(), "Action"], rows)
                    .with_highlightable_rows(),
            )
            .with_paragraph(text!("It perceives {}, in that order.", percepts))
    }

    fn build_part(&self) -> Part {
        self.build_prompt()
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let text = text!("What are its {} actions?", self.actions.len());
        let action_indexes = self.actions.iter().map(|action| action.0).collect();
        AnswerPrompt::sequence("actions", text, &self.story.action_names, action_indexes)
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 3] {
        let default_action = self.format_action(self.agent.default_action);
        let matched_actions = self
            .row_indexes
            .iter()
            .map(|row_index| row_index.map(|index| self.agent.rows[index].1));

        let repeated_actions = matched_actions.clone().scan(Action(0), |previous, action| {
            *previous = action.unwrap_or(*previous);
            Some(*previous)
        });
        let repeats_last_action = REPEATS_LAST_ACTION.into_known_wrong_answer(
            to_action_sequence_answer(repeated_actions),
            text!(
                "That is what you get if the agent repeats its last action where no row fits. But \
                 it does its default, {}.",
                &default_action
            ),
        );
        let skips_default_action = SKIPS_DEFAULT_ACTION.into_known_wrong_answer(
            to_action_sequence_answer(matched_actions.flatten()),
            text!(
                "Where no row fits, the agent still acts: it does {}.",
                default_action
            ),
        );
        let reactive_agent = TableDrivenAgent {
            uses_percept_history: false,
            ..self.agent.clone()
        };
        let uses_latest_percept_only = USES_LATEST_PERCEPT_ONLY.into_known_wrong_answer(
            to_action_sequence_answer(
                reactive_agent.list_action_after_each_percept(&self.percepts),
            ),
            "That is what you get if each percept is looked up by itself. This agent looks up all \
             of its percepts so far.",
        );
        [
            repeats_last_action,
            skips_default_action.require_distinct(),
            uses_latest_percept_only.require_distinct_if(self.agent.uses_percept_history),
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let keys = self.agent.list_lookup_keys(&self.percepts);
        let mut steps = keys
            .iter()
            .enumerate()
            .map(|(step_index, key)| self.build_lookup_step(step_index, key))
            .collect_vec();
        let prompt = self.build_prompt();
        let actions = prompt.format.format_value(&prompt.expected);
        steps.push(SolutionStep::new(text!("So it does {}.", actions)));
        steps
    }

    fn build_lookup_step(&self, step_index: usize, key: &[Percept]) -> SolutionStep {
        let row_index = self.row_indexes[step_index];
        let action = self.actions[step_index];
        let lookup_result = match row_index {
            Some(_) => "has a row",
            None => "has no row, so the default applies",
        };
        let content = text!(
            "Step {number}: {key} {lookup_result}: {action}.",
            number = step_index + 1,
            key = self.format_percepts(key),
            lookup_result = lookup_result,
            action = self.format_action(action)
        );
        let text = text!("What does it do at step {}?", step_index + 1);
        let prompt =
            AnswerPrompt::choice_of_names("action", text, &self.story.action_names, action.0);
        SolutionStep::new(content)
            .with_highlights(row_index.map(HighlightId::from_key))
            .with_prompt(prompt)
    }

    fn format_percepts(&self, percepts: &[Percept]) -> Text {
        let names = self.story.percept_names;
        Text::join_identifiers(percepts.iter().map(|percept| names[percept.0]))
    }

    fn format_action(&self, action: Action) -> Text {
        Text::identifier(self.story.action_names[action.0])
    }
}

/// Generates a table with rows for two single percepts. A table over histories also has rows for
/// two prefixes of `history`, and for a permutation of each as a distractor.
fn generate_agent(
    rng: &mut SeededRng,
    lookup_key: LookupKeyKind,
    percept_count: usize,
    history: &[Percept],
) -> TableDrivenAgent {
    let uses_percept_history = lookup_key == LookupKeyKind::PerceptHistory;
    let mut keys = rng.choose_multiple(2, (0..percept_count).map(|index| vec![Percept(index)]));
    if uses_percept_history {
        for length in rng.choose_multiple(2, 2..=history.len()) {
            let prefix = history[..length].to_vec();
            keys.push(rng.shuffle_items(prefix.clone()));
            keys.push(prefix);
        }
    }
    keys.sort_by_key(|key| (key.len(), key.clone()));
    keys.dedup();
    let rows = keys
        .into_iter()
        .map(|key| (key, Action(rng.random_index(ACTION_COUNT))))
        .collect();
    TableDrivenAgent {
        rows,
        default_action: Action(rng.random_index(ACTION_COUNT)),
        uses_percept_history,
    }
}

fn to_action_sequence_answer(actions: impl IntoIterator<Item = Action>) -> AnswerValue {
    AnswerValue::Sequence(actions.into_iter().map(|action| action.0).collect())
}
