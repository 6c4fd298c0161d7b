//! Describes a world's utility function, its task, and what its agents perceive.

use itertools::Itertools;

use super::{HighlightTarget, ScenarioFormatter};
use crate::document::{Document, SettingKey, Text, text};
use crate::model::{Number, PerceptionFunction, RunElement, Scoring, SuffixTable};

impl ScenarioFormatter<'_> {
    /// Returns a paragraph for each of the utility function, the task and see, if the world has it.
    pub fn describe_objectives_and_perception(self) -> Document {
        let world = self.world;
        let perception = text!(
            "An agent has percepts to go by. {}",
            self.describe_perception(&world.see)
        );
        Document::new()
            .append(
                self.describe_utility_function()
                    .include_if(world.has_utility()),
            )
            .append(self.describe_task().include_if(world.task.is_defined()))
            .with_paragraph(perception.include_if(!world.see.is_fully_observable()))
    }

    /// Describes how a run's utility is computed from scores and costs.
    pub fn describe_utility_function(self) -> Document {
        let scores = &self.world.state_scores;
        let costs = &self.world.action_costs;
        let mut sentences = vec![self.describe_state_scoring()];
        if !costs.is_empty() {
            let entries = self.format_score_entries(costs);
            sentences.push(text!("Costs: {}, anything else 0.", entries));
            if self.has_empty_successor_set() {
                sentences.push(text!("An action that leads to nothing costs nothing."));
            }
        }
        let mut entries = scores.entries().iter().chain(costs.entries());
        if entries.any(|(pattern, _)| !pattern.is_single_element()) {
            sentences.push(text!("Where two entries fit, the longer one holds."));
        }
        Document::from(Text::join(sentences, " ")).with_setting_key(SettingKey::Utility)
    }

    fn describe_state_scoring(self) -> Text {
        let world = self.world;
        let cost_clause = text!(". Then the cost of each action taken is subtracted")
            .include_if(!world.action_costs.is_empty());
        if world.state_scores.is_empty() {
            return text!("A run's utility is 0{}.", cost_clause);
        }
        let scoring = match world.scoring {
            Scoring::Last => "the score of its last state",
            Scoring::Sum => "the total score of its states, counting every visit and the start",
            Scoring::Mean => "the mean score of its states, counting every visit and the start",
            Scoring::Worst => "the lowest score of its states, the first included",
            Scoring::Best => "the highest score of its states, the first included",
        };
        let uses_default_score = world.scoring == Scoring::Sum && !self.is_every_state_scored();
        text!(
            "A run's utility is {scoring}{cost_clause}. Scores: {scores}{default_clause}.",
            scoring = scoring,
            cost_clause = cost_clause,
            scores = self.format_score_entries(&world.state_scores),
            default_clause = text!(", anything else 0").include_if(uses_default_score),
        )
    }

    /// Returns whether every state has a score that applies regardless of the history.
    fn is_every_state_scored(self) -> bool {
        self.names.all_states().all(|state| {
            let entry = self.world.state_scores.lookup([RunElement::from(state)]);
            entry.is_some_and(|(pattern, _)| !pattern.is_anchored)
        })
    }

    fn format_score_entries(self, table: &SuffixTable<Number>) -> Text {
        let equations = table.entries().iter().map(|(pattern, score)| {
            Text::format_equation(self.format_run_pattern(pattern), score)
                .with_highlight_id(HighlightTarget::ScoreEntry(pattern).to_highlight_id())
        });
        Text::join(equations, ", ")
    }

    pub fn describe_task(self) -> Document {
        Document::from(self.format_task()).with_setting_key(SettingKey::Task)
    }

    /// Returns the sentence of [`Self::describe_task`], for use in a longer paragraph.
    pub fn format_task(self) -> Text {
        let goal_patterns = &self.world.task.goal_patterns;
        let bad_patterns = &self.world.task.bad_patterns;
        let mut clauses = Vec::new();
        if !goal_patterns.is_empty() {
            let goal_set = self.format_pattern_set(goal_patterns);
            clauses.push(text!("to reach G = {} at some point", goal_set));
        }
        if !bad_patterns.is_empty() {
            clauses.push(text!(
                "never to enter B = {}{}",
                self.format_pattern_set(bad_patterns),
                text!(", before or after").include_if(!goal_patterns.is_empty())
            ));
        }
        text!("The task is {}.", Text::join(clauses, ", and "))
    }

    fn format_pattern_set(self, patterns: &SuffixTable<()>) -> Text {
        let entries = patterns.entries().iter();
        Text::format_set(entries.map(|(pattern, ())| self.format_run_pattern(pattern)))
    }

    /// Describes which states share each percept. Returns empty text if no state is hidden.
    pub fn describe_perception(self, see: &PerceptionFunction) -> Text {
        if see.is_fully_observable() {
            return Text::default();
        }
        let mut entries = see.to_sorted_entries();
        let has_unlisted_state = entries.len() < self.names.states.len();
        entries.sort_by_key(|&(_, percept)| percept);
        let groups = entries.into_iter().chunk_by(|&(_, percept)| percept);
        let clauses = groups.into_iter().map(|(percept, group)| {
            let states = group.map(|(state, _)| {
                self.format_name(state)
                    .with_highlight_id(HighlightTarget::SeeEntry(state).to_highlight_id())
            });
            let states = Text::join_with_conjunction(states, "and");
            text!("{} as {}", states, self.format_name(percept))
        });
        text!(
            "It sees {}{}.",
            Text::join(clauses, "; "),
            text!(", and any other state as itself").include_if(has_unlisted_state)
        )
    }
}
