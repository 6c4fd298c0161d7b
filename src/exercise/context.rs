//! The context of one attempt at a question: its random numbers, scenario and constraints.

use std::sync::Arc;

use super::QuestionGenerator;
use crate::explain::WorldPresentation;
use crate::model::{FinishedRun, Number, Policy, Run};
use crate::question::Question;
use crate::rng::SeededRng;
use crate::scenario::{
    NamedAgent, Scenario, StateBasedAgentConfig, StoryLibrary, WorldConfig, WorldFile,
    WorldRequirements,
};
use crate::solver::{Objective, OptimalPolicy, enumerate_runs_if_few_and_short};
use crate::source::{Diagnostic, ParameterSpace, ParameterValues};

/// A multiple of every integer up to 22, so that `target_index` is uniform for each such bound.
pub(super) const TARGET_INDEX_BOUND: usize = 720_720 * 17 * 19;

// Limits on the size of a world that a question can show.
const MAX_RUNS: usize = 200;
const MAX_RUN_LENGTH: usize = 16;
const MAX_TRANSITION_RULES: usize = 200;
/// The size of a numerator or a denominator of 30 digits.
const MAX_NUMBER_BITS: u64 = 100;

const PROBABILITIES_REQUIREMENT: &str = "probabilities for its transitions";

/// Why an attempt gave no question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GenerationError {
    /// An attempt with other random numbers may succeed.
    Retry,
    /// The world lacks something. The text completes the sentence "This kind needs …".
    UnmetRequirement(&'static str),
    /// These parameter values make a pack's question invalid.
    InvalidVariant(Vec<Diagnostic>),
}

pub type GenerationResult<T = Question> = Result<T, GenerationError>;

/// A hard constraint: fails the attempt unless `is_met`. See [`GenerationError::UnmetRequirement`].
pub fn ensure_requirement(is_met: bool, requirement: &'static str) -> GenerationResult<()> {
    is_met.ok_or(GenerationError::UnmetRequirement(requirement))
}

/// Whether [`GenerationContext::retry_unless`] is enforced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ConstraintMode {
    Strict,
    Relaxed,
}

/// The keys about a scenario that any template may set.
#[derive(Clone, Debug, Default)]
pub struct ScenarioConfig {
    /// If `None`, a scenario is generated from `world_config` or `state_based_agent_config`.
    pub world_file: Option<Arc<WorldFile>>,
    pub agent_name: Option<String>,
    pub run: Option<Run>,
    pub world_config: WorldConfig,
    pub state_based_agent_config: StateBasedAgentConfig,
    pub presentation: WorldPresentation,
    pub stories: Arc<StoryLibrary>,
    /// Parameter values to use instead of random ones. Soft constraints are then ignored.
    pub fixed_bindings: Option<ParameterValues>,
}

pub struct GenerationContext<'a> {
    pub rng: &'a mut SeededRng,
    pub config: &'a ScenarioConfig,
    /// The template has no world file. For a section, `config` holds the shared world either way.
    pub is_world_generated: bool,
    target_seed: usize,
    constraint_mode: ConstraintMode,
    pub(super) scenario: Option<Arc<Scenario>>,
    pub(super) world_requirements: Option<WorldRequirements>,
    pub(super) parameter_values: ParameterValues,
}

/// Constraints and random choices.
impl<'a> GenerationContext<'a> {
    pub(super) fn new(
        rng: &'a mut SeededRng,
        config: &'a ScenarioConfig,
        target_seed: usize,
        constraint_mode: ConstraintMode,
    ) -> Self {
        Self {
            rng,
            config,
            is_world_generated: config.world_file.is_none(),
            target_seed,
            constraint_mode,
            scenario: None,
            world_requirements: None,
            parameter_values: ParameterValues::new(),
        }
    }

    /// Returns an index below `bound` that is the same in every attempt. To balance its answers, a
    /// kind chooses one with this, and retries until the world has it.
    pub fn target_index(&self, bound: usize) -> usize {
        self.target_seed % bound.max(1)
    }

    /// Returns two target yes-no answers. The four pairs are equally likely.
    pub fn target_bool_pair(&self) -> (bool, bool) {
        (self.target_index(2) == 0, self.target_index(4) < 2)
    }

    /// A soft constraint: fails a strict attempt unless `is_met`. A given world that can never meet
    /// it still gets a question, from the relaxed attempts.
    pub fn retry_unless(&self, is_met: bool) -> GenerationResult<()> {
        (is_met || self.constraint_mode == ConstraintMode::Relaxed).ok_or(GenerationError::Retry)
    }

    /// Chooses one of `items`. If there are none, `requirement` is unmet.
    pub fn choose_item<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        requirement: &'static str,
    ) -> GenerationResult<T> {
        self.rng
            .choose(items)
            .ok_or(GenerationError::UnmetRequirement(requirement))
    }

    /// Like [`Self::choose_item`], with `is_preferred` as a soft constraint.
    pub fn choose_preferred_item<T>(
        &mut self,
        items: Vec<T>,
        is_preferred: impl Fn(&T) -> bool,
        requirement: &'static str,
    ) -> GenerationResult<T> {
        let (preferred, others): (Vec<_>, Vec<_>) = items.into_iter().partition(is_preferred);
        self.retry_unless(!preferred.is_empty())?;
        let candidates = if preferred.is_empty() {
            others
        } else {
            preferred
        };
        self.choose_item(candidates, requirement)
    }

    pub(super) fn bind_parameters(
        &mut self,
        parameters: &ParameterSpace,
    ) -> GenerationResult<ParameterValues> {
        self.parameter_values = match &self.config.fixed_bindings {
            Some(values) => values.clone(),
            None => parameters
                .generate_valid_combination(self.rng)
                .map_err(|diagnostic| GenerationError::InvalidVariant(vec![diagnostic]))?,
        };
        Ok(self.parameter_values.clone())
    }
}

/// The scenario, its agents and their runs.
impl GenerationContext<'_> {
    /// Returns the template's world or a generated one, which meets the kind's `world_requirements`.
    pub fn resolve_scenario(&mut self) -> GenerationResult<Arc<Scenario>> {
        let requirements = self.world_requirements.unwrap_or(WorldRequirements::NONE);
        self.resolve_scenario_with(|config, rng| {
            config
                .world_config
                .generate_scenario(requirements, &config.stories, rng)
        })
    }

    /// Like [`Self::resolve_scenario`], for a kind that has its own way to `generate` a world.
    pub fn resolve_scenario_with(
        &mut self,
        generate: impl FnOnce(&ScenarioConfig, &mut SeededRng) -> Option<Scenario>,
    ) -> GenerationResult<Arc<Scenario>> {
        let scenario = self.resolve_scenario_or_else(generate)?;
        self.check_world_requirements(&scenario)?;
        Ok(scenario)
    }

    /// Returns the template's scenario, or else the one from `generate`. It need not have an
    /// environment.
    pub fn resolve_scenario_or_else(
        &mut self,
        generate: impl FnOnce(&ScenarioConfig, &mut SeededRng) -> Option<Scenario>,
    ) -> GenerationResult<Arc<Scenario>> {
        let scenario = match &self.config.world_file {
            Some(file) => {
                let values = match file.parameter_space() {
                    Some(parameters) => self.bind_parameters(parameters)?,
                    None => ParameterValues::new(),
                };
                file.instantiate(&values)
                    .map_err(GenerationError::InvalidVariant)?
            }
            None => generate(self.config, self.rng)
                .ok_or(GenerationError::Retry)?
                .into(),
        };
        self.scenario = Some(scenario.clone());
        Ok(scenario)
    }

    fn check_world_requirements(&self, scenario: &Scenario) -> GenerationResult<()> {
        let requirements = self.world_requirements.unwrap_or(WorldRequirements::NONE);
        let world = &scenario.world;
        ensure_requirement(
            world.has_environment() && !world.transitions.is_empty(),
            "a start and some transitions",
        )?;
        ensure_requirement(
            world.transitions.entries().len() <= MAX_TRANSITION_RULES,
            "a smaller world, with at most 200 transitions",
        )?;
        ensure_requirement(
            self.is_world_generated || world.max_number_bits() <= MAX_NUMBER_BITS,
            "smaller numbers, of at most 30 digits",
        )?;
        ensure_requirement(
            !requirements.needs_utility || world.has_utility(),
            "a [utility] table",
        )?;
        ensure_requirement(
            !requirements.needs_task || world.task.is_defined(),
            "a [task] table",
        )?;
        let min_agent_count = usize::from(requirements.min_agent_count);
        let agent_requirement = if min_agent_count > 1 {
            "two agents"
        } else {
            "an agent"
        };
        ensure_requirement(scenario.agents.len() >= min_agent_count, agent_requirement)
    }

    /// Adds values that the kind has generated to the scenario that is recorded with the question.
    pub fn update_scenario(&mut self, update: impl FnOnce(&mut Scenario)) {
        if let Some(scenario) = &mut self.scenario {
            update(Arc::make_mut(scenario));
        }
    }

    /// Chooses an agent for which `is_suitable` holds. If the template names one, it must be that.
    pub fn choose_agent_where<'s>(
        &mut self,
        scenario: &'s Scenario,
        is_suitable: impl Fn(&NamedAgent) -> bool,
        requirement: &'static str,
    ) -> GenerationResult<&'s NamedAgent> {
        let requested_name = self.config.agent_name.as_ref();
        let candidates = scenario
            .agents
            .iter()
            .filter(|agent| requested_name.is_none_or(|name| agent.name == *name))
            .filter(|agent| is_suitable(agent));
        self.choose_item(candidates, requirement)
    }

    pub fn choose_agent_with_runs<'s>(
        &mut self,
        scenario: &'s Scenario,
    ) -> GenerationResult<(&'s NamedAgent, Vec<FinishedRun>)> {
        let agent = self.choose_agent_where(scenario, |_| true, "an agent")?;
        Ok((agent, self.enumerate_runs(scenario, &agent.agent)?))
    }

    /// Chooses two agents, including any that the template names. They are in the scenario's order.
    pub fn choose_agent_pair_with_runs<'s>(
        &mut self,
        scenario: &'s Scenario,
    ) -> GenerationResult<[(&'s NamedAgent, Vec<FinishedRun>); 2]> {
        let chosen = self.choose_agent_where(scenario, |_| true, "an agent")?;
        let others = scenario
            .agents
            .iter()
            .filter(|other| other.name != chosen.name);
        let mut pair = [chosen, self.choose_item(others, "two agents")?];
        pair.sort_by_key(|agent| {
            scenario
                .agents
                .iter()
                .position(|other| other.name == agent.name)
        });
        let [first, second] = pair;
        Ok([
            (first, self.enumerate_runs(scenario, &first.agent)?),
            (second, self.enumerate_runs(scenario, &second.agent)?),
        ])
    }

    /// Chooses one of `runs`. If the template names one, it must be that.
    pub fn choose_run<'r>(
        &mut self,
        runs: &'r [FinishedRun],
        is_preferred: impl Fn(&FinishedRun) -> bool,
    ) -> GenerationResult<&'r FinishedRun> {
        let requested_run = self.config.run.as_ref();
        let candidates = runs
            .iter()
            .filter(|finished| requested_run.is_none_or(|run| *run == finished.run));
        self.choose_preferred_item(
            candidates.collect(),
            |run| is_preferred(run),
            "a run that can happen, and is finished",
        )
    }

    /// Fails if `policy` has too many runs to show, or one that is too long.
    pub fn enumerate_runs(
        &self,
        scenario: &Scenario,
        policy: &impl Policy,
    ) -> GenerationResult<Vec<FinishedRun>> {
        let runs =
            enumerate_runs_if_few_and_short(&scenario.world, policy, MAX_RUNS, MAX_RUN_LENGTH);
        runs.ok_or(GenerationError::UnmetRequirement(
            "a smaller world, with at most 200 runs of at most 16 actions",
        ))
    }

    pub fn compute_optimal_policy(
        &self,
        scenario: &Scenario,
        objective: Objective,
    ) -> GenerationResult<OptimalPolicy> {
        OptimalPolicy::solve(&scenario.world, objective).ok_or_else(|| {
            let needs_probabilities = objective != Objective::CertainSuccess;
            if needs_probabilities && !scenario.world.has_all_probabilities() {
                GenerationError::UnmetRequirement(PROBABILITIES_REQUIREMENT)
            } else {
                GenerationError::UnmetRequirement("a smaller world, to work backwards over")
            }
        })
    }

    pub fn compute_run_probabilities(&self, runs: &[FinishedRun]) -> GenerationResult<Vec<Number>> {
        let probabilities: Option<_> = runs.iter().map(FinishedRun::probability).collect();
        probabilities.ok_or(GenerationError::UnmetRequirement(PROBABILITIES_REQUIREMENT))
    }
}

/// The sections of an exam-style question.
impl GenerationContext<'_> {
    /// Makes one attempt at the section at `section_index`, which has its own target. The scenario
    /// that it uses becomes that of the whole question.
    pub(super) fn generate_section(
        &mut self,
        section_index: usize,
        generator: &dyn QuestionGenerator,
        config: &ScenarioConfig,
    ) -> GenerationResult<Question> {
        let section_seed = (self.target_seed + section_index) as u64;
        let target_seed = SeededRng::new("part", section_seed).random_index(TARGET_INDEX_BOUND);
        let mut context = GenerationContext {
            is_world_generated: self.is_world_generated,
            ..GenerationContext::new(self.rng, config, target_seed, self.constraint_mode)
        };
        let question = generator.try_generate(&mut context)?;
        self.parameter_values.extend(context.parameter_values);
        ensure_requirement(
            context.scenario.is_some(),
            "parts that are all about one world",
        )?;
        self.scenario = context.scenario;
        Ok(question)
    }

    /// Rejects a generated world early, if the section at `section_index` would reject it.
    pub(super) fn precheck_section(
        &mut self,
        section_index: usize,
        generator: &dyn QuestionGenerator,
        config: &ScenarioConfig,
    ) -> GenerationResult<()> {
        if self.constraint_mode == ConstraintMode::Relaxed || !self.is_world_generated {
            return Ok(());
        }
        for mut part in self
            .generate_section(section_index, generator, config)?
            .parts
        {
            self.retry_unless(part.prompt.remove_ambiguous_mistakes().is_empty())?;
        }
        Ok(())
    }
}
