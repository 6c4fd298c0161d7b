//! The trait that each kind of question implements, and its registration.

use std::ops::Range;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;

use super::context::{GenerationContext, GenerationResult, ScenarioConfig};
use crate::question::{MistakeKind, QuestionKindMetadata};
use crate::scenario::WorldRequirements;
use crate::source::{ParameterSpace, TomlEntry, TomlReader};

/// A kind of question. The implementing struct's fields are the keys that a template may set.
pub trait QuestionKind: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    const INFO: QuestionKindMetadata;

    /// Returns what [`GenerationContext::resolve_scenario`] must provide, or `None` if the kind does
    /// not use an environment. The sections of an exam-style question share a world that meets the
    /// requirements of them all.
    fn world_requirements(&self, _config: &ScenarioConfig) -> Option<WorldRequirements> {
        None
    }

    /// Makes one attempt at a question, which must depend only on `self` and `context`. It is called
    /// again, with later random numbers, until an attempt is accepted.
    fn generate(&self, context: &mut GenerationContext) -> GenerationResult;
}

/// A configured kind, a written template or an exam-style template.
pub trait QuestionGenerator: Send + Sync {
    fn try_generate(&self, context: &mut GenerationContext) -> GenerationResult;

    fn world_requirements(&self, _config: &ScenarioConfig) -> Option<WorldRequirements> {
        None
    }

    /// Returns the parameters of a written question. Those of a world belong to its file.
    fn written_parameters(&self) -> Option<&ParameterSpace> {
        None
    }

    /// The first valid attempt at a written question is accepted, even with quality issues.
    fn is_written(&self) -> bool {
        self.written_parameters().is_some()
    }

    /// Returns where the pack states the answer for `mistake_kind` or, with `None`, the correct one.
    fn find_answer_span(&self, _mistake_kind: Option<&MistakeKind>) -> Option<Range<usize>> {
        None
    }
}

impl<K: QuestionKind> QuestionGenerator for K {
    fn try_generate(&self, context: &mut GenerationContext) -> GenerationResult {
        context.world_requirements = QuestionKind::world_requirements(self, context.config);
        self.generate(context)
    }

    fn world_requirements(&self, config: &ScenarioConfig) -> Option<WorldRequirements> {
        QuestionKind::world_requirements(self, config)
    }
}

type ParseConfigFn = fn(&[&TomlEntry], &mut TomlReader) -> Option<Box<dyn QuestionGenerator>>;

pub struct KindRegistration {
    pub info: QuestionKindMetadata,
    /// Parses the keys of a template that belong to this kind.
    pub parse_config: ParseConfigFn,
    pub build_schema: fn(&mut SchemaGenerator) -> Schema,
}

pub const fn register_kind<K: QuestionKind>() -> KindRegistration {
    KindRegistration {
        info: K::INFO,
        build_schema: K::json_schema,
        parse_config: |entries, reader| {
            Some(Box::new(
                reader.deserialize_settings::<K>(entries.iter().copied())?,
            ))
        },
    }
}
