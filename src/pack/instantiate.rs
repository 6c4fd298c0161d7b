//! Generates a template's question for a seed, and reports failures at the template's span.

use std::sync::Arc;

use super::origin::PackOrigin;
use super::{QuestionCode, QuestionInstance, Template};
use crate::exercise::{GeneratedQuestion, GenerationError, ScenarioConfig, generate_question};
use crate::rng::SeededRng;
use crate::source::{
    Diagnostic, DiagnosticReport, ParameterValues, format_bindings_message_suffix,
};

/// The most random words that generating one question may use in a check. Unlike a timeout, this
/// limit is the same on every machine.
const MAX_CHECKED_RANDOM_WORDS: u128 = 500_000;

impl Template {
    /// Returns the question for `seed`, which is the same on every machine.
    pub fn instantiate(self: &Arc<Self>, seed: u64) -> Result<QuestionInstance, DiagnosticReport> {
        let mut result = self.try_instantiate(seed, None);
        if result.is_err() && self.origin == PackOrigin::World {
            // The kind is offered for this world because seed 0 works, so that is the fallback.
            result = self.try_instantiate_with_rng(SeededRng::new(self.id.as_str(), 0), seed, None);
        }
        result.map_err(|diagnostics| DiagnosticReport::new(&self.source, diagnostics))
    }

    /// Uses any `fixed_values` for the parameters. If they merely do not suit the kind, the error has
    /// no diagnostics.
    pub(super) fn try_instantiate(
        self: &Arc<Self>,
        seed: u64,
        fixed_values: Option<&ParameterValues>,
    ) -> Result<QuestionInstance, Vec<Diagnostic>> {
        self.try_instantiate_with_rng(SeededRng::new(self.id.as_str(), seed), seed, fixed_values)
    }

    /// Also fails if generation takes so many attempts that a learner would notice the wait.
    pub(super) fn try_instantiate_within_attempt_limit(
        self: &Arc<Self>,
        seed: u64,
    ) -> Result<QuestionInstance, Vec<Diagnostic>> {
        let rng = SeededRng::new(self.id.as_str(), seed)
            .with_generated_word_limit(MAX_CHECKED_RANDOM_WORDS);
        self.try_instantiate_with_rng(rng, seed, None)
    }

    fn try_instantiate_with_rng(
        self: &Arc<Self>,
        rng: SeededRng,
        seed: u64,
        fixed_values: Option<&ParameterValues>,
    ) -> Result<QuestionInstance, Vec<Diagnostic>> {
        let fixed_config = fixed_values.map(|values| ScenarioConfig {
            fixed_bindings: Some(values.clone()),
            ..self.scenario_config.clone()
        });
        let config = fixed_config.as_ref().unwrap_or(&self.scenario_config);
        let mut generated = match generate_question(&*self.generator, config, self.level, rng) {
            Ok(generated) => generated,
            Err(GenerationError::InvalidVariant(diagnostics)) => return Err(diagnostics),
            Err(_) if fixed_values.is_some() => return Err(Vec::new()),
            Err(error) => return Err(vec![self.describe_generation_failure(&error)]),
        };
        self.ensure_expected_answers_marked_correct(&generated)
            .map_err(|diagnostic| vec![diagnostic])?;
        if let Some(total_marks) = self.total_marks {
            generated.question.distribute_marks(total_marks);
        }
        let code = QuestionCode {
            pack_id: (self.origin == PackOrigin::Installed).then(|| self.pack_id.clone()),
            template_id: self.id.clone(),
            seed,
        };
        Ok(QuestionInstance::new(code, self.clone(), generated))
    }

    fn describe_generation_failure(&self, error: &GenerationError) -> Diagnostic {
        const CHANGE_WORLD: &str = "change the world, or ask another kind of question";
        let kind_id = &self.kind_id;
        let (message, fix) = match error {
            GenerationError::UnmetRequirement(requirement) => {
                (format!("{kind_id} needs {requirement}"), CHANGE_WORLD)
            }
            _ if self.scenario_config.world_file.is_some() => {
                (format!("this world does not suit {kind_id}"), CHANGE_WORLD)
            }
            _ => (
                format!("almost no random world has this shape and suits {kind_id}"),
                "allow more rules or runs, or ask for fewer steps, actions or special features",
            ),
        };
        Diagnostic::new(self.span.clone(), message, fix)
    }

    /// Fails unless the expected answers, typed in, are marked correct.
    fn ensure_expected_answers_marked_correct(
        &self,
        generated: &GeneratedQuestion,
    ) -> Result<(), Diagnostic> {
        let question = &generated.question;
        let reason = match question.parse_and_mark_answers(&question.format_expected_answers()) {
            Ok(result) if result.is_correct() => return Ok(()),
            Ok(_) => "It is marked wrong.".to_owned(),
            Err(error) => error.to_string(),
        };
        let bindings = format_bindings_message_suffix(&generated.parameter_values);
        Err(Diagnostic::new(
            self.span.clone(),
            format!("the marker refuses this question's own answer{bindings}. {reason}"),
            "use smaller numbers or plainer names",
        ))
    }
}
