//! [`ScenarioFormatter`], and its formatting of names and runs. Sibling modules add more methods.

use crate::document::{Document, Text, text};
use crate::model::{Action, Percept, Run, RunElement, RunPattern, World};
use crate::scenario::{Scenario, TermNames};

/// Formats model values with the names of one scenario.
#[derive(Clone, Copy)]
pub struct ScenarioFormatter<'a> {
    pub scenario: &'a Scenario,
    pub world: &'a World,
    pub names: &'a TermNames,
}

impl<'a> ScenarioFormatter<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            scenario,
            world: &scenario.world,
            names: &scenario.names,
        }
    }

    pub fn format_name(self, element: impl Into<RunElement>) -> Text {
        Text::identifier(self.names.name_of(element))
    }

    pub fn format_names<T: Into<RunElement>>(
        self,
        elements: impl IntoIterator<Item = T>,
    ) -> Vec<Text> {
        elements
            .into_iter()
            .map(|element| self.format_name(element))
            .collect()
    }

    /// Returns, for example, "e1, e2 or e3".
    pub(super) fn join_names_with_or<T: Into<RunElement>>(
        self,
        elements: impl IntoIterator<Item = T>,
    ) -> Text {
        Text::join_with_conjunction(self.format_names(elements), "or")
    }

    pub fn format_percepts(self, percepts: &[Percept]) -> Text {
        Text::join(self.format_names(percepts.iter().copied()), ", ")
    }

    /// Formats `elements` as one identifier, like part of a run.
    pub(super) fn format_run_elements(self, elements: &[RunElement]) -> Text {
        Text::identifier(self.names.format_terms(elements.iter().copied()))
    }

    pub fn format_run(self, run: &Run) -> Text {
        Text::identifier(self.names.format_run(run))
    }

    pub fn format_run_and_action(self, run: &Run, action: Action) -> Text {
        let elements = run.elements().chain([action.into()]);
        Text::identifier(self.names.format_terms(elements))
    }

    /// Formats a table key: "e1" for one element, "… a0 e1" for a suffix, or "just e0 a0 e1" for a
    /// complete run.
    pub fn format_run_pattern(self, pattern: &RunPattern) -> Text {
        let elements = self.format_run_elements(&pattern.elements);
        if pattern.is_single_element() {
            elements
        } else if pattern.is_anchored {
            text!("just {}", elements)
        } else {
            text!("… {}", elements)
        }
    }

    pub fn format_story(self) -> Text {
        self.scenario.story.as_ref().map_or_default(Text::verbatim)
    }

    /// Returns the story followed by a space, or empty text if there is no story.
    pub fn format_story_prefix(self) -> Text {
        self.format_story() + Text::from(" ").include_if(self.scenario.story.is_some())
    }

    /// Returns one paragraph: the story, followed by `text`.
    pub(super) fn prepend_story(self, text: Text) -> Document {
        Text::join([self.format_story(), text], " ").into()
    }
}
