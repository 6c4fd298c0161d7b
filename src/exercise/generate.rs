//! Generates a question by rejection sampling: a generator is called until its result is acceptable.

use indexmap::IndexMap;

use super::QuestionGenerator;
use super::context::{
    ConstraintMode, GenerationContext, GenerationError, GenerationResult, ScenarioConfig,
    TARGET_INDEX_BOUND, ensure_requirement,
};
use crate::answer::AnswerValue;
use crate::notation::MAX_INPUT_CHARACTERS;
use crate::question::{AnswerPrompt, Level, QualityIssue, Question};
use crate::rng::SeededRng;
use crate::source::ParameterValues;

const MAX_STRICT_ATTEMPTS_WITH_GENERATED_WORLD: usize = 1500;
const MAX_STRICT_ATTEMPTS_WITH_GIVEN_WORLD: usize = 40;
const MAX_RELAXED_ATTEMPTS: usize = 200;

pub struct GeneratedQuestion {
    pub question: Question,
    /// The question passed every `retry_unless`, and has no quality issues.
    pub meets_soft_constraints: bool,
    pub quality_issues: Vec<QualityIssue>,
    pub parameter_values: ParameterValues,
}

/// Generates a question that depends only on the arguments. Strict attempts come first. If they all
/// fail, relaxed attempts ignore the soft constraints.
pub fn generate_question(
    generator: &dyn QuestionGenerator,
    config: &ScenarioConfig,
    level: Level,
    mut rng: SeededRng,
) -> GenerationResult<GeneratedQuestion> {
    let mut sampler = RejectionSampler {
        generator,
        config,
        level,
        target_seed: rng.random_index(TARGET_INDEX_BOUND),
        rng,
        relaxed_failure_counts: IndexMap::new(),
    };
    for mode in [ConstraintMode::Strict, ConstraintMode::Relaxed] {
        if let Some(generated) = sampler.run_attempts(mode)? {
            return Ok(generated);
        }
    }
    let commonest_failure = sampler
        .relaxed_failure_counts
        .into_iter()
        .max_by_key(|&(_, count)| count);
    match commonest_failure {
        Some((Some(requirement), _)) => Err(GenerationError::UnmetRequirement(requirement)),
        _ => Err(GenerationError::Retry),
    }
}

struct RejectionSampler<'a> {
    generator: &'a dyn QuestionGenerator,
    config: &'a ScenarioConfig,
    level: Level,
    rng: SeededRng,
    target_seed: usize,
    /// How often each requirement was unmet. The key `None` counts plain retries.
    relaxed_failure_counts: IndexMap<Option<&'static str>, usize>,
}

impl RejectionSampler<'_> {
    /// Returns `None` if every attempt in `mode` is rejected.
    fn run_attempts(
        &mut self,
        mode: ConstraintMode,
    ) -> GenerationResult<Option<GeneratedQuestion>> {
        let has_given_world = self.config.world_file.is_some();
        let is_written = self.generator.is_written();
        // A given world leaves few choices, so most attempts would repeat an earlier one exactly.
        let mut failed_rng_calls = Vec::new();
        for _ in 0..self.get_attempt_limit(mode) {
            if !has_given_world && !is_written && self.rng.is_over_generated_word_limit() {
                return Err(GenerationError::Retry);
            }
            if self.rng.skip_calls_if_matching_recording(&failed_rng_calls) {
                continue;
            }
            let (rng_calls, result) = self.rng.record_calls(|rng| {
                let mut context = GenerationContext::new(rng, self.config, self.target_seed, mode);
                let mut question = self.generator.try_generate(&mut context)?;
                question.context.scenario = context.scenario;
                Ok((question, context.parameter_values))
            });
            if has_given_world {
                failed_rng_calls.push(rng_calls);
            }
            match result {
                Ok((question, parameter_values)) => {
                    let mut generated = self.check_quality(question, parameter_values, mode)?;
                    let is_relaxed = mode == ConstraintMode::Relaxed;
                    if generated.meets_soft_constraints || is_relaxed || is_written {
                        finalise_known_wrong_answers(&mut generated.question)?;
                        return Ok(Some(generated));
                    }
                }
                Err(error @ GenerationError::InvalidVariant(_)) => return Err(error),
                Err(_) if mode == ConstraintMode::Strict => {}
                Err(GenerationError::Retry) => self.count_failure(None),
                Err(GenerationError::UnmetRequirement(requirement)) => {
                    self.count_failure(Some(requirement));
                }
            }
        }
        Ok(None)
    }

    fn get_attempt_limit(&self, mode: ConstraintMode) -> usize {
        if mode == ConstraintMode::Relaxed {
            MAX_RELAXED_ATTEMPTS
        } else if self.config.fixed_bindings.is_some() {
            0
        } else if self.config.world_file.is_some() {
            MAX_STRICT_ATTEMPTS_WITH_GIVEN_WORLD
        } else {
            MAX_STRICT_ATTEMPTS_WITH_GENERATED_WORLD
        }
    }

    fn count_failure(&mut self, requirement: Option<&'static str>) {
        *self.relaxed_failure_counts.entry(requirement).or_default() += 1;
    }

    fn check_quality(
        &self,
        mut question: Question,
        parameter_values: ParameterValues,
        mode: ConstraintMode,
    ) -> GenerationResult<GeneratedQuestion> {
        ensure_requirement(
            self.config.world_file.is_none() || question.context.scenario.is_some(),
            "no world: it draws its own numbers",
        )?;
        let mut quality_issues = Vec::new();
        for part in &mut question.parts {
            quality_issues.extend(part.prompt.remove_ambiguous_mistakes());
            if let AnswerValue::Number(number) = &part.prompt.expected
                && *number.denom() > self.level.max_denominator().into()
            {
                quality_issues.push(QualityIssue::LargeDenominator(number.clone()));
            }
        }
        Ok(GeneratedQuestion {
            question,
            meets_soft_constraints: mode == ConstraintMode::Strict && quality_issues.is_empty(),
            quality_issues,
            parameter_values,
        })
    }
}

fn finalise_known_wrong_answers(question: &mut Question) -> GenerationResult<()> {
    for step in &mut question.solution_steps {
        if let Some(prompt) = &mut step.prompt {
            prompt.remove_ambiguous_mistakes();
        }
    }
    question.derive_wrong_answers_from_candidates();
    question.link_numeric_answers();
    for part in &mut question.parts {
        enforce_max_answer_length(&mut part.prompt)?;
    }
    Ok(())
}

/// Removes known wrong answers that are too long to type, and fails if the expected answer is.
fn enforce_max_answer_length(prompt: &mut AnswerPrompt) -> GenerationResult<()> {
    let can_be_typed = |value: &AnswerValue| {
        matches!(value, AnswerValue::Number(_))
            || prompt.format.to_input_string(value).chars().count() <= MAX_INPUT_CHARACTERS
    };
    prompt
        .known_wrong_answers
        .retain(|known| can_be_typed(&known.value));
    ensure_requirement(
        can_be_typed(&prompt.expected),
        "a smaller world, whose answer is short enough to type",
    )
}
