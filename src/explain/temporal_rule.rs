//! Describes a temporal rule.

use super::{HighlightTarget, ScenarioFormatter};
use crate::document::{Text, text};
use crate::model::{Action, Percept};
use crate::scenario::{TemporalPattern, TemporalRule};

/// The percept that a temporal rule counts.
const TRIGGER_PERCEPT: Percept = Percept(0);
const OTHER_PERCEPT: Percept = Percept(1);
const DEFAULT_ACTION: Action = Action(0);
const TRIGGERED_ACTION: Action = Action(1);
const ESCALATED_ACTION: Action = Action(2);

impl ScenarioFormatter<'_> {
    /// Describes `rule`. `input_noun` is the word for the agent's input: "percept" or "state".
    pub fn describe_temporal_rule(self, rule: &TemporalRule, input_noun: &str) -> Text {
        let condition = self.describe_temporal_condition(rule, input_noun);
        let triggered_action = self.format_name(TRIGGERED_ACTION);
        let clause = match rule.pattern {
            TemporalPattern::Escalating => text!(
                "{escalated} if {condition}; if not, do {triggered} if this one is {trigger}",
                escalated = self.format_name(ESCALATED_ACTION),
                condition = condition,
                triggered = triggered_action,
                trigger = self.format_name(TRIGGER_PERCEPT),
            ),
            _ => text!("{} if {}", triggered_action, condition),
        };
        text!(
            "The rule, counting the present {}: do {}; otherwise do {}.",
            input_noun,
            clause.with_highlight_id(HighlightTarget::TemporalRule.to_highlight_id()),
            self.format_name(DEFAULT_ACTION)
        )
    }

    fn describe_temporal_condition(self, rule: &TemporalRule, input_noun: &str) -> Text {
        let threshold = rule.threshold;
        let trigger = self.format_name(TRIGGER_PERCEPT);
        let plural_noun = format!("{input_noun}s");
        match rule.pattern {
            TemporalPattern::Consecutive | TemporalPattern::Escalating => {
                text!(
                    "{} has just come {} or more times in a row",
                    trigger,
                    threshold
                )
            }
            TemporalPattern::AtLeastNTimes => {
                text!("{} has come at least {} times in all", trigger, threshold)
            }
            TemporalPattern::EveryNth => text!(
                "this {noun} is {trigger} and brings the total of those to {first}, {second}, \
                 {third} and so on",
                noun = input_noun,
                trigger = trigger,
                first = threshold,
                second = 2 * threshold,
                third = 3 * threshold,
            ),
            TemporalPattern::WithinLastN => {
                text!(
                    "{} is among the last {} {}",
                    trigger,
                    threshold,
                    plural_noun
                )
            }
            TemporalPattern::StreakEnded => {
                let mut suffix = vec![TRIGGER_PERCEPT; threshold];
                suffix.push(OTHER_PERCEPT);
                text!(
                    "the {} so far end with ({})",
                    plural_noun,
                    self.format_percepts(&suffix)
                )
            }
        }
    }
}
