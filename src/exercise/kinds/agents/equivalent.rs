//! Asks whether two agents are behaviourally equivalent in an environment.

use std::collections::BTreeSet;

use super::agent_pair::{AgentPair, DistinguishingRun};
use crate::exercise::prelude::*;
use crate::explain::common_mistakes::COMPARES_UNREACHABLE;
use crate::model::{State, expected_utility};

const COMPARES_LAST_STATES: MistakeKind = MistakeKind::new(
    "compares-last-states",
    "comparing where runs end, not the runs",
);
const COMPARES_UTILITIES: MistakeKind =
    MistakeKind::new("compares-utilities", "comparing scores, not runs");
const MISSES_DIFFERENCE: MistakeKind = MistakeKind::new(
    "misses-a-difference",
    "missing a choice on which two agents differ",
);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EquivalentConfig {
    /// Give scores as well, which have no bearing on the answer.
    scores: bool,
}

impl QuestionKind for EquivalentConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "equivalent",
        topic_id: "agents",
        title: "Equivalent agents",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements {
            min_agent_count: 2,
            needs_probabilities: self.scores,
            needs_utility: self.scores,
            needs_task: false,
        })
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        Ok(Problem::generate(self, &scenario, context)?.build_question())
    }
}

struct Problem<'s> {
    pair: AgentPair<'s>,
    shows_utilities: bool,
    /// `None` if the agents are equivalent.
    counterexample: Option<DistinguishingRun>,
    /// The expected utility of both agents, if utilities are shown and the two values are equal.
    shared_utility: Option<Number>,
    has_same_last_states: bool,
}

impl<'s> Problem<'s> {
    fn generate(
        config: &EquivalentConfig,
        scenario: &'s Scenario,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let pair = AgentPair::choose(scenario, context)?;
        let [first, second] = &pair.agents;
        let counterexample = pair.find_distinguishing_run();
        let all_runs = context.enumerate_runs(scenario, &AllActionsPolicy)?;
        let mut histories = all_runs.iter().flat_map(|finished| finished.run.prefixes());
        let has_different_rules = histories.any(|history| {
            first.agent.agent.find_action_after(&history)
                != second.agent.agent.find_action_after(&history)
        });
        let should_be_equivalent = context.target_index(2) == 0;
        context.retry_unless(
            has_different_rules && counterexample.is_none() == should_be_equivalent,
        )?;

        let has_same_last_states =
            collect_last_states(&first.runs) == collect_last_states(&second.runs);
        let shared_utility = if config.scores {
            let second_utility = expected_utility(&scenario.world, &second.runs);
            expected_utility(&scenario.world, &first.runs)
                .filter(|utility| Some(utility) == second_utility.as_ref())
        } else {
            None
        };
        // Half of the inequivalent pairs must have equal last states or equal expected utilities.
        if context.target_index(4) == 1 && context.config.world_config.steps >= 2 {
            context.retry_unless(has_same_last_states || shared_utility.is_some())?;
        }
        Ok(Self {
            pair,
            shows_utilities: config.scores,
            counterexample,
            shared_utility,
            has_same_last_states,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Two agents are behaviourally equivalent when they have exactly the same set of \
                 runs.",
            )
            .with_hint("Find where their rules differ, and ask whether they can ever get there.")
    }

    fn build_statement(&self) -> Document {
        let utility = self.pair.formatter.describe_utility_function();
        self.pair
            .describe_environment_and_agents(ProbabilityVisibility::shown_if(self.shows_utilities))
            .append(utility.include_if(self.shows_utilities))
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let [first, second] = &self.pair.agents;
        let text = text!(
            "Are {} and {} behaviourally equivalent in this environment?",
            first.format_name(),
            second.format_name()
        );
        AnswerPrompt::yes_no("equivalent", text, self.counterexample.is_none())
            .with_yes_no_words(
                &["equivalent", "the same", "same runs"],
                &["inequivalent", "different", "differ"],
            )
            .with_known_wrong_answers([self.build_mistake()])
    }

    fn build_mistake(&self) -> KnownWrongAnswer {
        let Some(DistinguishingRun { explanation, .. }) = &self.counterexample else {
            let feedback = text!(
                "Equivalence is about runs, not rules. {}",
                self.explain_equivalence()
            );
            return COMPARES_UNREACHABLE.into_known_wrong_answer(false, feedback);
        };
        if let Some(utility) = &self.shared_utility {
            let feedback = text!(
                "Both have expected utility {}, but equal scores are not equal runs. {}",
                utility,
                explanation
            );
            COMPARES_UTILITIES.into_known_wrong_answer(true, feedback)
        } else if self.has_same_last_states {
            let feedback = text!(
                "They can end in the same states, but by different runs. {}",
                explanation
            );
            COMPARES_LAST_STATES.into_known_wrong_answer(true, feedback)
        } else {
            MISSES_DIFFERENCE.into_known_wrong_answer(true, explanation)
        }
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let conclusion = match &self.counterexample {
            Some(DistinguishingRun { run, explanation }) => {
                SolutionStep::new(text!("{} So they are not equivalent.", explanation))
                    .with_highlights(self.pair.formatter.run_highlights(run))
            }
            None => SolutionStep::new(self.explain_equivalence() + " So they are equivalent here."),
        };
        let mut steps = self.pair.build_run_listing_steps();
        steps.push(conclusion);
        steps
    }

    fn explain_equivalence(&self) -> Text {
        let [first, second] = &self.pair.agents;
        let has_same_terminations = first.runs.iter().all(|finished| {
            second
                .find_run(&finished.run)
                .is_some_and(|other| other.termination_reason == finished.termination_reason)
        });
        if has_same_terminations {
            text!(
                "They do the same after every history that they can meet, so they have the same \
                 runs."
            )
        } else {
            text!(
                "Where they act differently, both actions end the run, so they have the same runs."
            )
        }
    }
}

fn collect_last_states(runs: &[FinishedRun]) -> BTreeSet<State> {
    runs.iter()
        .map(|finished| finished.run.last_state())
        .collect()
}
