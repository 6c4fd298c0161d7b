//! Asks for items to be classified by PEAS, or by the matching parts of a training set-up.

use crate::exercise::prelude::*;
use crate::exercise::shared::classification::{Case, Category, ClassificationScheme, ConfusedPair};

const CONFUSES_SENSOR_AND_ACTUATOR: MistakeKind = MistakeKind::new(
    "sensor-or-actuator",
    "mixing up what an agent senses with and what it acts with",
);
const CONFUSES_ENVIRONMENT_AND_SENSOR: MistakeKind = MistakeKind::new(
    "world-or-sensor",
    "mixing up what is there and how it is sensed",
);
const CONFUSES_ENVIRONMENT_AND_MEASURE: MistakeKind = MistakeKind::new(
    "world-or-measure",
    "mixing up what is there and what is scored",
);
const CONFUSES_ACTUATOR_AND_MEASURE: MistakeKind = MistakeKind::new(
    "means-or-measure",
    "mixing up what an agent does and what it is scored on",
);

// These are indexes into the `categories` of either scheme.
const ACTUATORS: usize = 0;
const ENVIRONMENT: usize = 1;
const MEASURE: usize = 2;
const SENSORS: usize = 3;

const PEAS_SCHEME: ClassificationScheme = ClassificationScheme {
    prompt_text: "Which part of the task is this?",
    categories: &[
        Category {
            name: "actuators",
            criterion: "a way for the agent to change the world",
        },
        Category {
            name: "environment",
            criterion: "what the agent works in, and how that behaves",
        },
        Category {
            name: "performance measure",
            criterion: "something by which the agent is scored",
        },
        Category {
            name: "sensors",
            criterion: "a way for the agent to find out about the world",
        },
    ],
    confused_pairs: &[
        ConfusedPair {
            category_indexes: [ACTUATORS, SENSORS],
            mistake_kind: CONFUSES_SENSOR_AND_ACTUATOR,
        },
        ConfusedPair {
            category_indexes: [ENVIRONMENT, SENSORS],
            mistake_kind: CONFUSES_ENVIRONMENT_AND_SENSOR,
        },
        ConfusedPair {
            category_indexes: [ENVIRONMENT, MEASURE],
            mistake_kind: CONFUSES_ENVIRONMENT_AND_MEASURE,
        },
        ConfusedPair {
            category_indexes: [ACTUATORS, MEASURE],
            mistake_kind: CONFUSES_ACTUATOR_AND_MEASURE,
        },
    ],
    hint: "Is it something that goes into the agent, comes out of it, lies round it, or passes \
        judgement on it?",
};

const LEARNING_SCHEME: ClassificationScheme = ClassificationScheme {
    prompt_text: "Where does this go in the training set-up?",
    categories: &[
        rename_peas_category(ACTUATORS, "action space"),
        rename_peas_category(ENVIRONMENT, "simulator"),
        rename_peas_category(MEASURE, "reward"),
        rename_peas_category(SENSORS, "observations"),
    ],
    hint: "Sort it as performance measure, environment, actuators or sensors first. Each has a \
        twin in learning.",
    ..PEAS_SCHEME
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PeasConfig {
    /// Sort into reward, simulator, action space and observations.
    learning: bool,
    cases: Vec<Case>,
}

impl QuestionKind for PeasConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "peas",
        topic_id: "rational",
        title: "The parts of a task",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scheme = if self.learning {
            LEARNING_SCHEME
        } else {
            PEAS_SCHEME
        };
        scheme.generate_question(&self.cases, context)
    }
}

const fn rename_peas_category(index: usize, name: &'static str) -> Category {
    Category {
        name,
        criterion: PEAS_SCHEME.categories[index].criterion,
    }
}
