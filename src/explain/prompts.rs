//! Builds prompts whose answers are a scenario's actions, states or runs.

use super::ScenarioFormatter;
use crate::answer::{AnswerFormat, AnswerValue, RunParser};
use crate::document::Text;
use crate::model::{Action, Run, State};
use crate::notation::NameMatcher;
use crate::question::AnswerPrompt;

impl ScenarioFormatter<'_> {
    pub fn build_action_prompt(self, label: &str, text: Text, expected: Action) -> AnswerPrompt {
        let options = self.format_names(self.names.all_actions());
        AnswerPrompt::choice(label, text, options, expected.0)
    }

    pub fn build_state_set_prompt(
        self,
        label: &str,
        text: Text,
        expected: impl IntoIterator<Item = State>,
    ) -> AnswerPrompt {
        let format = AnswerFormat::Set(NameMatcher::new(&self.names.states));
        AnswerPrompt::new(label, text, format, Self::build_state_set_value(expected))
    }

    pub fn build_state_set_value(states: impl IntoIterator<Item = State>) -> AnswerValue {
        AnswerValue::from_set_members(states.into_iter().map(|state| state.0))
    }

    pub fn build_runs_prompt(
        self,
        label: &str,
        text: Text,
        expected: impl IntoIterator<Item = Run>,
    ) -> AnswerPrompt {
        let format = AnswerFormat::RunSet(RunParser::from_scenario(self.scenario));
        let expected = AnswerValue::RunSet(expected.into_iter().collect());
        AnswerPrompt::new(label, text, format, expected)
    }
}
