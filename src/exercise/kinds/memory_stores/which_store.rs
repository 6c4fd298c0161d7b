//! Asks for items to be classified by their store, or actions by their type.

use crate::exercise::prelude::*;
use crate::exercise::shared::classification::{Case, Category, ClassificationScheme, ConfusedPair};

const CONFUSES_FACT_AND_EPISODE: MistakeKind = MistakeKind::new(
    "fact-or-episode",
    "mixing up a fact and a memory of what happened",
);
const CONFUSES_PROCEDURE_AND_FACT: MistakeKind =
    MistakeKind::new("how-or-that", "mixing up knowing how and knowing that");
const CONFUSES_GOAL_AND_PROCEDURE: MistakeKind = MistakeKind::new(
    "goal-or-procedure",
    "mixing up a goal and the way to reach it",
);
const CONFUSES_GOAL_AND_ATTENTION: MistakeKind = MistakeKind::new(
    "goal-or-attention",
    "mixing up a goal and how much something matters",
);
const CONFUSES_STORING_AND_RETRIEVING: MistakeKind = MistakeKind::new(
    "memory-or-workspace",
    "mixing up storing something and bringing it to mind",
);
const CONFUSES_ACTING_AND_STORING: MistakeKind = MistakeKind::new(
    "doing-or-storing",
    "mixing up doing something and storing a note of it",
);

// These are indexes into `STORE_SCHEME.categories`. In this order, the option letters a, d and e
// are also the initials of their stores.
const ATTENTIONAL: usize = 0;
const INTENTIONAL: usize = 1;
const PROCEDURAL: usize = 2;
const DECLARATIVE: usize = 3;
const EPISODIC: usize = 4;

const STORE_SCHEME: ClassificationScheme = ClassificationScheme {
    prompt_text: "Which store holds this?",
    categories: &[
        Category {
            name: "attentional store",
            criterion: "a note of how much some other item matters",
        },
        Category {
            name: "intentional store",
            criterion: "a goal that has yet to be reached",
        },
        Category {
            name: "procedural store",
            criterion: "a way to act",
        },
        Category {
            name: "declarative store",
            criterion: "a statement about the world",
        },
        Category {
            name: "episodic store",
            criterion: "a stretch of the agent's own history",
        },
    ],
    confused_pairs: &[
        ConfusedPair {
            category_indexes: [DECLARATIVE, EPISODIC],
            mistake_kind: CONFUSES_FACT_AND_EPISODE,
        },
        ConfusedPair {
            category_indexes: [PROCEDURAL, DECLARATIVE],
            mistake_kind: CONFUSES_PROCEDURE_AND_FACT,
        },
        ConfusedPair {
            category_indexes: [INTENTIONAL, PROCEDURAL],
            mistake_kind: CONFUSES_GOAL_AND_PROCEDURE,
        },
        ConfusedPair {
            category_indexes: [ATTENTIONAL, INTENTIONAL],
            mistake_kind: CONFUSES_GOAL_AND_ATTENTION,
        },
    ],
    hint: "Does it say how, what is so, what happened, what is wanted, or how much something \
        matters?",
};

// These are indexes into `ACTION_SCHEME.categories`.
const EXTERNAL: usize = 0;
const MEMORY: usize = 1;
const WORKSPACE: usize = 2;

const ACTION_SCHEME: ClassificationScheme = ClassificationScheme {
    prompt_text: "Which sort of action is this?",
    categories: &[
        Category {
            name: "external action",
            criterion: "a change to the world outside the agent",
        },
        Category {
            name: "memory action",
            criterion: "the storing of something in long-term memory",
        },
        Category {
            name: "workspace action",
            criterion: "a change to what is in short-term memory, by insert, delete or query",
        },
    ],
    confused_pairs: &[
        ConfusedPair {
            category_indexes: [MEMORY, WORKSPACE],
            mistake_kind: CONFUSES_STORING_AND_RETRIEVING,
        },
        ConfusedPair {
            category_indexes: [EXTERNAL, MEMORY],
            mistake_kind: CONFUSES_ACTING_AND_STORING,
        },
    ],
    hint: "What is different afterwards: the world, a long-term store, or the workspace? A query \
        leaves its store as it was.",
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WhichStoreConfig {
    /// Sort actions into external, memory and workspace.
    actions: bool,
    cases: Vec<Case>,
}

impl QuestionKind for WhichStoreConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "which-store",
        topic_id: "memory-stores",
        title: "Where things belong",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scheme = if self.actions {
            ACTION_SCHEME
        } else {
            STORE_SCHEME
        };
        scheme.generate_question(&self.cases, context)
    }
}
