//! Asks for P(r | Ag, Env): the product of the probabilities of a run's transitions.

use crate::exercise::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunProbabilityConfig {}

impl QuestionKind for RunProbabilityConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "run-probability",
        topic_id: "utility",
        title: "The probability of a run",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements {
            needs_probabilities: true,
            ..WorldRequirements::AGENT
        })
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        Ok(Problem::generate(&scenario, context)?.build_question())
    }
}

struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    agent: &'s NamedAgent,
    agent_runs: Vec<FinishedRun>,
    /// The one of `agent_runs` that the question asks about.
    finished: FinishedRun,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        let formatter = ScenarioFormatter::new(scenario);
        let (agent, agent_runs) = context.choose_agent_with_runs(scenario)?;
        ensure_requirement(
            agent_runs
                .iter()
                .all(FinishedRun::has_transition_probabilities),
            "probabilities for its transitions",
        )?;
        let min_fraction_count = usize::from(context.config.world_config.steps);
        let finished = context.choose_run(&agent_runs, |run| {
            let factors = formatter.list_probability_factors(run);
            factors.iter().filter(|factor| !factor.is_integer()).count() >= min_fraction_count
        })?;
        let presentation = match context.config.presentation {
            // A table of runs would show the answer.
            WorldPresentation::Runs => WorldPresentation::Tree,
            other => other,
        };
        Ok(Self {
            formatter,
            presentation,
            agent,
            finished: finished.clone(),
            agent_runs,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "The agent's own choices are certain. Only the environment's answers have \
                 probabilities.",
            )
            .with_hint("Find the probability of each step of the run. All of them have to happen.")
            .with_agent(self.agent)
            .with_run(self.finished.run.elements())
    }

    fn build_statement(&self) -> Document {
        self.formatter.describe_agent_and_environment(
            self.presentation,
            self.agent,
            &self.agent_runs,
            ProbabilityVisibility::Shown,
            None,
        )
    }

    fn build_part(&self) -> Part {
        self.formatter
            .build_run_probability_prompt(&self.finished, self.agent_runs.len(), self.presentation)
            .with_follow_through_key(FollowThroughKey::Probability(self.finished.run.clone()))
            .into()
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let formatter = self.formatter;
        let run = &self.finished.run;
        let mut steps = (0..run.transitions.len())
            .filter_map(|index| self.build_transition_step(index))
            .collect_vec();
        let calculation =
            formatter.build_probability_calculation(&self.finished, self.presentation);
        let conclusion = text!(
            "Every step must happen, so multiply: P({}) = {}.",
            formatter.format_run(run),
            calculation.format_equation()
        );
        let step = SolutionStep::new(conclusion).with_highlights(formatter.run_highlights(run));
        steps.push(step.with_calculation(&calculation));
        steps
    }

    /// Returns `None` if the transition has no probability.
    fn build_transition_step(&self, transition_index: usize) -> Option<SolutionStep> {
        let formatter = self.formatter;
        let run = &self.finished.run;
        let history = run.prefix(transition_index);
        let (action, state) = run.transitions[transition_index];
        // `visits[0]` belongs to the initial state.
        let visit = &self.finished.visits[transition_index + 1];
        let probability = visit.probability.as_ref()?.value();

        let run_and_action = formatter.format_run_and_action(&history, action);
        let successor = formatter.format_name(state);
        let content = text!(
            "After {}, {} has probability {}.",
            &run_and_action,
            &successor,
            probability
        );
        let text = text!("After {}, how likely is {}?", run_and_action, successor);
        let calculation =
            formatter.build_step_probability(&history.with_step(action, state), probability);
        let step = SolutionStep::new(content)
            .with_highlights(calculation.collect_highlights())
            .with_prompt(
                AnswerPrompt::probability("probability", text, probability)
                    .with_calculation(calculation),
            );
        Some(step)
    }
}
