//! Asks about an agent that looks up its percepts in a table.

mod actions;
mod size;

use self::actions::LookupKeyKind;
use crate::exercise::prelude::*;

const ACTION_COUNT: usize = 3;

#[derive(Clone, Copy)]
struct TableAgentStory {
    agent: &'static str,
    percept_names: [&'static str; 3],
    action_names: [&'static str; ACTION_COUNT],
}

const STORIES: [TableAgentStory; 4] = [
    TableAgentStory {
        agent: "A cleaning robot",
        percept_names: ["dust", "wall", "clear"],
        action_names: ["suck", "turn", "go"],
    },
    TableAgentStory {
        agent: "A greenhouse controller",
        percept_names: ["dry", "hot", "fine"],
        action_names: ["water", "vent", "wait"],
    },
    TableAgentStory {
        agent: "A lift",
        percept_names: ["call", "jam", "quiet"],
        action_names: ["move", "open", "stay"],
    },
    TableAgentStory {
        agent: "A mail filter",
        percept_names: ["spam", "news", "bill"],
        action_names: ["bin", "file", "flag"],
    },
];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TableAgentConfig {
    find: Find,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Find {
    #[default]
    Actions,
    /// The actions of a table over whole histories.
    HistoryActions,
    Size,
}

impl QuestionKind for TableAgentConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "table-agent",
        topic_id: "rational",
        title: "An agent as a table",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(match self.find {
            Find::Actions => {
                actions::Problem::generate(LookupKeyKind::LatestPercept, context)?.build_question()
            }
            Find::HistoryActions => {
                actions::Problem::generate(LookupKeyKind::PerceptHistory, context)?.build_question()
            }
            Find::Size => size::Problem::generate(context.rng).build_question(),
        })
    }
}
