//! The template keys of the kinds that generate a temporal rule.

use std::sync::Arc;

use crate::exercise::prelude::*;
use crate::scenario::{TemporalPattern, TemporalRule};

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "struct Duties")]
#[schemars(rename = "Duties")]
pub struct TemporalRuleConfig {
    patterns: Vec<TemporalPattern>,
    number: IntRange,
}

impl Default for TemporalRuleConfig {
    fn default() -> Self {
        Self {
            patterns: Vec::new(),
            number: IntRange(2, 3),
        }
    }
}

/// A temporal rule, and the scenario that names its percepts and actions.
pub struct TemporalRuleWithScenario {
    pub rule: TemporalRule,
    pub scenario: Arc<Scenario>,
}

impl TemporalRuleConfig {
    /// Generates a rule whose scenario has no environment.
    pub fn generate_rule(
        &self,
        context: &mut GenerationContext,
    ) -> GenerationResult<TemporalRuleWithScenario> {
        self.generate_rule_with_scenario_transform(context, |scenario, _| scenario)
    }

    /// Like [`Self::generate_rule`], but applies `transform_scenario` before `context` stores the
    /// scenario. Both fail if the template has a world file.
    pub fn generate_rule_with_scenario_transform(
        &self,
        context: &mut GenerationContext,
        transform_scenario: impl FnOnce(Scenario, &mut SeededRng) -> Scenario,
    ) -> GenerationResult<TemporalRuleWithScenario> {
        let patterns = if self.patterns.is_empty() {
            &[TemporalPattern::Consecutive]
        } else {
            self.patterns.as_slice()
        };
        let mut generated_rule = None;
        let scenario = context.resolve_scenario_or_else(|config, rng| {
            let (rule, scenario) = TemporalRule::generate_with_scenario(
                patterns,
                self.number,
                &config.state_based_agent_config,
                &config.stories,
                rng,
            )?;
            generated_rule = Some(rule);
            Some(transform_scenario(scenario, rng))
        })?;
        let rule = generated_rule.ok_or(GenerationError::UnmetRequirement(
            "no world: it draws its own rule",
        ))?;
        Ok(TemporalRuleWithScenario { rule, scenario })
    }
}
