//! Describes an agent's rules.

use itertools::Itertools;

use super::{HighlightTarget, ScenarioFormatter};
use crate::document::{Document, SettingKey, Text, text};
use crate::model::{Action, Agent, FinishedRun, RunPattern, StandardAgent, TerminationReason};
use crate::scenario::NamedAgent;

impl ScenarioFormatter<'_> {
    /// Describes `agent`. The default behaviours are mentioned only if one of `runs` uses them.
    pub fn describe_agent(self, agent: &NamedAgent, runs: &[FinishedRun]) -> Document {
        let defaults = describe_default_behaviours(&agent.agent, runs);
        let description: Document = match &agent.agent {
            Agent::Standard(standard) => {
                let rules = self.describe_standard_agent(&agent.name, standard);
                Text::join([rules, defaults], " ").into()
            }
            Agent::StateBased(state_based) => self
                .describe_state_based_agent(agent, state_based)
                .with_paragraph(defaults),
        };
        description.with_setting_key(SettingKey::Agent(agent.name.clone()))
    }

    fn describe_standard_agent(self, name: &str, agent: &StandardAgent) -> Text {
        let (simple_rules, history_rules): (Vec<_>, Vec<_>) = agent
            .state_rules
            .entries()
            .iter()
            .chain(agent.percept_rules.entries())
            .unique_by(|(pattern, _)| self.names.format_run_pattern(pattern))
            .partition(|(pattern, _)| pattern.is_single_element());
        if simple_rules.is_empty() && history_rules.is_empty() {
            return text!("Agent {} has no rules of its own.", Text::identifier(name));
        }
        let rule_lists = [&simple_rules, &history_rules].map(|rules| {
            let clauses = rules
                .iter()
                .map(|(pattern, action)| self.describe_rule(name, pattern, *action));
            Text::join(clauses, "; ")
        });
        let mut sentences = vec![text!(
            "Agent {}'s rules: {}.",
            Text::identifier(name),
            Text::join(rule_lists, "; but ")
        )];

        let patterns = history_rules.iter().map(|(pattern, _)| pattern);
        let can_overlap = !patterns.clone().map(RunPattern::specificity).all_equal()
            && !patterns.clone().all(|pattern| pattern.is_anchored);
        if can_overlap {
            sentences.push(text!("Where two rules fit, the longer one holds."));
        }
        if !agent.percept_rules.is_empty() {
            sentences.push(self.describe_perception(&agent.see));
            if has_rule_on_aliased_state(agent) {
                sentences.push(text!("A rule on a state beats one on its percept."));
            }
        }
        Text::join(sentences, " ")
    }

    fn describe_rule(self, agent_name: &str, pattern: &RunPattern, action: Action) -> Text {
        let condition = if pattern.is_single_element() {
            "in"
        } else if pattern.is_anchored {
            "when the whole run so far is"
        } else {
            "when the run so far ends"
        };
        let elements = self.format_run_elements(&pattern.elements);
        text!(
            "{} {}, do {}",
            condition,
            elements,
            self.format_name(action)
        )
        .with_highlight_id(HighlightTarget::AgentRule(agent_name, pattern).to_highlight_id())
    }
}

fn describe_default_behaviours(agent: &Agent, runs: &[FinishedRun]) -> Text {
    let lacks_rule = runs
        .iter()
        .any(|finished| !agent.has_rule_at_every_decision(&finished.run));
    let takes_undefined_action = runs.iter().any(|run| {
        matches!(
            run.termination_reason,
            TerminationReason::UndefinedAction(_)
        )
    });
    let sentences = [
        text!("Where it has no rule, it does the one action that is listed.")
            .include_if(lacks_rule),
        text!("An action that is not listed ends the run.").include_if(takes_undefined_action),
    ];
    Text::join(sentences, " ")
}

/// Returns whether a state rule of `agent` names a state that has an entry in its see function.
fn has_rule_on_aliased_state(agent: &StandardAgent) -> bool {
    let see_entries = agent.see.to_sorted_entries();
    let rules = agent.state_rules.entries().iter();
    rules
        .flat_map(|(pattern, _)| &pattern.elements)
        .any(|&element| {
            see_entries
                .iter()
                .any(|&(state, _)| element == state.into())
        })
}
