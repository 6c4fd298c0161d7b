//! The kinds of question, and the loop that generates a question of any kind.
//!
//! To add a kind, write its file, list it in its topic's `KINDS`, and give it templates in
//! `questions/`.

mod context;
mod generate;
mod kind;
mod kinds;
mod multi_part;
mod shared;
mod written;

pub use self::context::{GenerationError, ScenarioConfig};
pub use self::generate::{GeneratedQuestion, generate_question};
pub use self::kind::{KindRegistration, QuestionGenerator};
pub use self::kinds::registered_kinds;
pub use self::multi_part::{MultiPartTemplate, SectionTemplate};
pub use self::written::WrittenTemplate;

/// The imports that most kinds need.
mod prelude {
    pub use itertools::Itertools;
    pub use schemars::JsonSchema;
    pub use serde::Deserialize;

    pub use crate::answer::{AnswerFormat, AnswerValue};
    pub use crate::calculation::{Calculation, GivenKind};
    pub(crate) use crate::document::text;
    pub use crate::document::{Document, Figure, HighlightId, Table, Text};
    pub use crate::exercise::context::{
        GenerationContext, GenerationError, GenerationResult, ScenarioConfig, ensure_requirement,
    };
    pub use crate::exercise::kind::QuestionKind;
    pub use crate::explain::{
        HighlightTarget, ProbabilityVisibility, ScenarioFormatter, WorldPresentation,
    };
    pub use crate::model::{Action, AllActionsPolicy, FinishedRun, Number, Run, integer, ratio};
    pub use crate::question::{
        AnswerPrompt, EarlierAnswers, FollowThroughAnswer, FollowThroughKey, KnownWrongAnswer,
        MistakeKind, Part, Question, QuestionKindMetadata, SolutionStep, ValidationResult,
        WrongAnswerFeedback,
    };
    pub use crate::rng::{IntRange, SeededRng};
    pub use crate::scenario::{NamedAgent, Scenario, WorldRequirements};
    pub use crate::solver::Objective;
}
