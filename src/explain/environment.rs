//! Describes an environment for a question: its initial states, τ, and when a run ends.

use super::{HighlightTarget, ScenarioFormatter};
use crate::document::{Document, SettingKey, Table, Text, text};
use crate::model::{RunPattern, Successors};

/// How a question shows its world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Show")]
pub enum WorldPresentation {
    /// τ as a table.
    #[default]
    Table,
    /// τ in the exam's notation.
    Lists,
    /// Just one agent's runs, as a tree. Questions that need all of τ show a table.
    Tree,
    /// Just one agent's runs, each with its probability. Questions that need all of τ show a table.
    Runs,
}

/// Whether a description or a figure includes probabilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProbabilityVisibility {
    Shown,
    Hidden,
}

impl ProbabilityVisibility {
    pub fn shown_if(condition: bool) -> Self {
        if condition { Self::Shown } else { Self::Hidden }
    }

    pub fn are_shown(self) -> bool {
        self == Self::Shown
    }
}

/// The form of the patterns in τ, which determines how its rules are introduced.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TransitionPatternForm {
    /// Every pattern is a complete run.
    CompleteRun,
    /// Every pattern is one state and one action.
    StateAndAction,
    /// Several patterns may match one run.
    Overlapping,
}

impl TransitionPatternForm {
    fn from_rules(rules: &[(RunPattern, Successors)]) -> Self {
        let mut patterns = rules.iter().map(|(pattern, _)| pattern);
        if patterns.clone().all(|pattern| pattern.is_anchored) {
            Self::CompleteRun
        } else if patterns.all(|pattern| pattern.elements.len() == 2 && !pattern.is_anchored) {
            Self::StateAndAction
        } else {
            Self::Overlapping
        }
    }

    fn column_header(self) -> &'static str {
        match self {
            Self::CompleteRun => "After the run",
            Self::StateAndAction => "In",
            Self::Overlapping => "After",
        }
    }
}

/// The formatted parts of a pattern of τ.
struct FormattedHistoryAndAction {
    history: Text,
    action: Text,
}

impl ScenarioFormatter<'_> {
    /// Describes the story, the initial states, when a run ends, and τ.
    pub fn describe_environment(
        self,
        presentation: WorldPresentation,
        probabilities: ProbabilityVisibility,
    ) -> Document {
        let rules = self.world.transitions.entries();
        let form = TransitionPatternForm::from_rules(rules);
        let mut document =
            Document::from(self.describe_story_and_run_boundaries(presentation, probabilities));
        if presentation == WorldPresentation::Lists {
            let equations = rules.iter().map(|(pattern, successors)| {
                self.format_transition_equation(pattern, successors, probabilities)
            });
            document = document.with_lines(equations);
        } else {
            let headers = [form.column_header(), "doing", "leads to"];
            let rows = rules.iter().map(|(pattern, successors)| {
                self.build_transition_row(pattern, successors, form, probabilities)
            });
            document = document.with_figure(Table::new(headers, rows));
        }
        if form == TransitionPatternForm::Overlapping {
            document = document.with_paragraph(
                "Match each line against how the run ends. If two fit, the longer one holds.",
            );
        }
        if probabilities.are_shown() {
            document
                .append(self.describe_declared_run_probabilities())
                .with_setting_key(SettingKey::EnvironmentWithProbabilities)
        } else {
            document.with_setting_key(SettingKey::EnvironmentWithoutProbabilities)
        }
    }

    fn describe_story_and_run_boundaries(
        self,
        presentation: WorldPresentation,
        probabilities: ProbabilityVisibility,
    ) -> Text {
        let initial_states = self.format_successors(&self.world.initial_states, probabilities);
        let start = text!(
            "Every run starts in {}.",
            Text::join_with_conjunction(initial_states, "or")
        );

        let horizon_clause = self.world.horizon.map(|horizon| {
            text!(
                "after {}, or sooner ",
                Text::format_count_with_noun(horizon, "action")
            )
        });
        let shows_empty_set =
            presentation == WorldPresentation::Lists && self.has_empty_successor_set();
        let end = text!(
            "A run ends {}when it has no listed action{}.",
            horizon_clause,
            text!(", or on an action whose set is empty").include_if(shows_empty_set)
        );

        let notation = text!("Probabilities are in brackets.")
            .include_if(probabilities.are_shown() && self.has_probabilistic_branch());
        Text::join([self.format_story(), start, end, notation], " ")
    }

    /// Returns whether τ gives the empty set for some run.
    pub(super) fn has_empty_successor_set(self) -> bool {
        let rules = self.world.transitions.entries();
        rules.iter().any(|(_, successors)| successors.is_empty())
    }

    /// Returns whether τ or the initial states have several alternatives, all with probabilities.
    fn has_probabilistic_branch(self) -> bool {
        let rules = self.world.transitions.entries().iter();
        rules
            .map(|(_, successors)| successors)
            .chain([&self.world.initial_states])
            .filter(|successors| successors.len() > 1)
            .any(|successors| {
                successors
                    .iter()
                    .all(|(_, probability)| probability.is_some())
            })
    }

    fn format_pattern_history_and_action(self, pattern: &RunPattern) -> FormattedHistoryAndAction {
        let (&action, history) = pattern
            .elements
            .split_last()
            .expect("a pattern of τ ends in an action");
        FormattedHistoryAndAction {
            history: self.format_run_elements(history),
            action: self.format_name(action),
        }
    }

    /// Returns, for example, "τ(… e0 a0) = {e1, e2}".
    fn format_transition_equation(
        self,
        pattern: &RunPattern,
        successors: &Successors,
        probabilities: ProbabilityVisibility,
    ) -> Text {
        let FormattedHistoryAndAction { history, action } =
            self.format_pattern_history_and_action(pattern);
        let ellipsis = text!("…").include_if(!pattern.is_anchored);
        let run = Text::join([ellipsis, history, action], " ");
        let states = Text::format_set(self.format_successors(successors, probabilities));
        text!("τ({}) = {}", run, states)
            .with_highlight_id(HighlightTarget::Transition(pattern).to_highlight_id())
    }

    fn build_transition_row(
        self,
        pattern: &RunPattern,
        successors: &Successors,
        form: TransitionPatternForm,
        probabilities: ProbabilityVisibility,
    ) -> [Text; 3] {
        let FormattedHistoryAndAction { history, action } =
            self.format_pattern_history_and_action(pattern);
        let history = if history.is_empty() {
            text!("anything")
        } else if pattern.is_anchored && form != TransitionPatternForm::CompleteRun {
            text!("just {}", history)
        } else {
            history
        };
        let states = if successors.is_empty() {
            text!("nothing: the run ends")
        } else {
            Text::join_with_conjunction(self.format_successors(successors, probabilities), "or")
        };
        let highlight_id = HighlightTarget::Transition(pattern).to_highlight_id();
        [history, action, states].map(|cell| cell.with_highlight_id(highlight_id))
    }

    /// Lists the probabilities that the world declares for complete runs, if there are any.
    fn describe_declared_run_probabilities(self) -> Document {
        let entries = self.world.run_probabilities.entries();
        if entries.is_empty() {
            return Document::new();
        }
        let equations = entries.iter().map(|(pattern, probability)| {
            let run = self.format_run_elements(&pattern.elements);
            text!("P({}) = {}", run, probability.value())
        });
        Document::from("Each whole run has this probability, for an agent that takes its actions:")
            .with_lines(equations)
    }

    /// Formats each of `successors`. The probability of a sole successor is never shown.
    pub fn format_successors(
        self,
        successors: &Successors,
        probabilities: ProbabilityVisibility,
    ) -> Vec<Text> {
        let states = successors
            .iter()
            .map(|(state, probability)| match probability {
                Some(probability) if probabilities.are_shown() && successors.len() > 1 => {
                    text!("{} ({})", self.format_name(state), probability.value())
                }
                _ => self.format_name(state),
            });
        states.collect()
    }
}
