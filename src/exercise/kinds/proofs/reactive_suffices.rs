//! Asks whether some purely reactive agent always succeeds. The solution enumerates them all.

use std::collections::{BTreeSet, HashMap};

use crate::exercise::prelude::*;
use crate::model::ReactiveAgent;
use crate::model::{Percept, State, World, always_succeeds};
use crate::solver::enumerate_reactive_agents;

const INFERS_MEMORY_FROM_HISTORY: MistakeKind = MistakeKind::new(
    "history-so-memory",
    "assuming that a world with a history needs memory",
);
const GIVES_REACTIVE_AGENT_MEMORY: MistakeKind = MistakeKind::new(
    "assumes-memory",
    "letting a reactive agent act in two ways on one sight",
);

/// The solution has one step for each agent.
const MAX_AGENT_COUNT: usize = 6;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReactiveSufficesConfig {}

impl QuestionKind for ReactiveSufficesConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "reactive-suffices",
        topic_id: "proofs",
        title: "Is reacting enough",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements::TASK)
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let scenario = context.resolve_scenario()?;
        Ok(Problem::generate(&scenario, context)?.build_question())
    }
}

/// A state in which an agent must act, and the actions that are available there.
#[derive(Clone, PartialEq, Eq, Hash)]
struct StateWithAvailableActions {
    state: State,
    actions: Vec<Action>,
}

impl StateWithAvailableActions {
    fn has_several_actions(&self) -> bool {
        self.actions.len() > 1
    }
}

struct EvaluatedReactiveAgent {
    agent: ReactiveAgent,
    runs: Vec<FinishedRun>,
    always_succeeds: bool,
}

struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    presentation: WorldPresentation,
    /// One reactive agent for each distinct behaviour.
    candidates: Vec<EvaluatedReactiveAgent>,
    percepts_with_choice: BTreeSet<Percept>,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &GenerationContext) -> GenerationResult<Self> {
        let formatter = ScenarioFormatter::new(scenario);
        let world = &scenario.world;
        let all_runs = context.enumerate_runs(scenario, &AllActionsPolicy)?;
        context
            .retry_unless(formatter.can_guarantee_success(
                &formatter.evaluate_tree_for_guaranteed_success(&all_runs),
            ))?;

        let decisions_by_percept = group_decisions_by_percept(world, &all_runs);
        let has_uniform_actions = decisions_by_percept.values().all(|decisions| {
            decisions
                .iter()
                .map(|decision| &decision.actions)
                .all_equal()
        });
        ensure_requirement(
            has_uniform_actions,
            "the same actions wherever things look alike",
        )?;
        // Partial perception must make two states that have a choice indistinguishable.
        let has_ambiguous_choice = decisions_by_percept
            .values()
            .any(|decisions| decisions.len() > 1 && decisions[0].has_several_actions());
        context.retry_unless(world.see.is_fully_observable() || has_ambiguous_choice)?;

        let agents = enumerate_reactive_agents(world, &world.see)
            .map_err(|_| GenerationError::UnmetRequirement("a smaller world"))?;
        context.retry_unless(agents.len() <= MAX_AGENT_COUNT)?;
        let candidates = agents
            .into_iter()
            .map(|(agent, runs)| EvaluatedReactiveAgent {
                always_succeeds: always_succeeds(world, &runs),
                agent,
                runs,
            })
            .collect_vec();
        let success_count = candidates
            .iter()
            .filter(|candidate| candidate.always_succeeds)
            .count();
        let should_have_solution = context.target_index(2) == 0;
        context.retry_unless((success_count > 0) == should_have_solution)?;
        context.retry_unless(success_count < candidates.len())?;

        let percepts_with_choice = decisions_by_percept
            .into_iter()
            .filter_map(|(percept, decisions)| {
                decisions[0].has_several_actions().then_some(percept)
            })
            .collect();
        Ok(Self {
            formatter,
            presentation: context.config.presentation,
            candidates,
            percepts_with_choice,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Do not go by a rule of thumb. There are only a few reactive agents here, so try \
                 them.",
            )
            .with_hint(text!(
                "Find a {} that can be met in two ways. Is one action safe both times, or can it \
                 be avoided?",
                self.input_noun()
            ))
    }

    fn build_statement(&self) -> Document {
        let formatter = self.formatter;
        let perception = formatter.describe_perception(&formatter.world.see);
        let task = if perception.is_empty() {
            formatter.describe_task()
        } else {
            text!("{} {}", formatter.format_task(), perception).into()
        };
        formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Hidden)
            .append(task)
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let text = text!(
            "Can an agent that reacts to the present {} alone succeed on every run?",
            self.input_noun()
        );
        AnswerPrompt::yes_no("can", text, self.find_successful_agent().is_some())
            .with_yes_no_words(
                &["possible", "succeed on every run", "always succeed"],
                &["impossible", "needs memory"],
            )
            .with_known_wrong_answers([self.build_mistake()])
    }

    fn build_mistake(&self) -> KnownWrongAnswer {
        if let Some(agent) = self.find_successful_agent() {
            let feedback = text!(
                "It can matter how a state was reached without the agent needing to know. The \
                 reactive agent {} always succeeds.",
                self.format_agent(agent)
            );
            return INFERS_MEMORY_FROM_HISTORY.into_known_wrong_answer(false, feedback);
        }
        let feedback = match self.candidates.len() {
            1 => text!("There is only one way for a reactive agent to act here, and it can fail."),
            agent_count => text!(
                "A reactive agent must act the same whenever things look the same. All {} ways of \
                 doing so can fail.",
                agent_count
            ),
        };
        GIVES_REACTIVE_AGENT_MEMORY.into_known_wrong_answer(true, feedback)
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let method = text!(
            "A reactive agent is one action for each {}. Setting aside choices that it never meets \
             leaves {} to try.",
            self.input_noun(),
            Text::format_count_with_noun(self.candidates.len(), "agent")
        );
        let conclusion = match self.find_successful_agent() {
            Some(agent) => {
                text!(
                    "So yes: the agent {} does the task with no memory.",
                    self.format_agent(agent)
                )
            }
            None if self.candidates.len() == 1 => {
                text!("That is the only one, and it can fail. So no.")
            }
            None => text!("Those are all of them, and each can fail. So no."),
        };
        let mut steps = vec![SolutionStep::new(method)];
        steps.extend(
            self.candidates
                .iter()
                .map(|candidate| self.build_agent_evaluation_step(candidate)),
        );
        steps.push(SolutionStep::new(conclusion));
        steps
    }

    fn build_agent_evaluation_step(&self, candidate: &EvaluatedReactiveAgent) -> SolutionStep {
        let formatter = self.formatter;
        let agent = self.format_agent(&candidate.agent);
        let failed_run = candidate
            .runs
            .iter()
            .find(|run| !run.is_successful(formatter.world));
        let result = match failed_run {
            Some(failed) => text!(
                "The run {} {}.",
                formatter.format_run(&failed.run),
                formatter.describe_run_success_or_failure(failed)
            ),
            None => "Every run succeeds.".into(),
        };
        let highlights = candidate
            .runs
            .iter()
            .filter(|finished| failed_run.is_none_or(|failed| failed.run == finished.run))
            .flat_map(|finished| formatter.run_highlights(&finished.run));
        let text = text!("Does the reactive agent {} succeed on every run?", &agent);
        SolutionStep::new(text!("Try {}. {}", agent, result))
            .with_highlights(highlights)
            .with_prompt(
                AnswerPrompt::yes_no("always", text, failed_run.is_none()).with_yes_no_words(
                    &["always succeeds", "succeeds on every run"],
                    &["fails", "can fail"],
                ),
            )
    }

    fn find_successful_agent(&self) -> Option<&ReactiveAgent> {
        let candidate = self
            .candidates
            .iter()
            .find(|candidate| candidate.always_succeeds)?;
        Some(&candidate.agent)
    }

    /// Lists the actions of `agent` for the percepts at which it has a choice.
    fn format_agent(&self, agent: &ReactiveAgent) -> Text {
        let formatter = self.formatter;
        let rules = agent
            .action_by_percept
            .iter()
            .filter(|(percept, _)| self.percepts_with_choice.contains(percept))
            .map(|(&percept, &action)| {
                text!(
                    "{}: {}",
                    formatter.format_name(percept),
                    formatter.format_name(action)
                )
            })
            .collect_vec();
        if rules.is_empty() {
            "(with no choice to make)".into()
        } else {
            text!("({})", Text::join(rules, ", "))
        }
    }

    fn input_noun(&self) -> &'static str {
        if self.formatter.world.see.is_fully_observable() {
            "state"
        } else {
            "percept"
        }
    }
}

/// Groups the distinct decisions along `all_runs` by the percept of their state. No group is empty.
fn group_decisions_by_percept(
    world: &World,
    all_runs: &[FinishedRun],
) -> HashMap<Percept, Vec<StateWithAvailableActions>> {
    all_runs
        .iter()
        .flat_map(|finished| finished.run.prefixes())
        .map(|history| StateWithAvailableActions {
            state: history.last_state(),
            actions: world.available_actions(&history),
        })
        .filter(|decision| !decision.actions.is_empty())
        .unique()
        .into_group_map_by(|decision| world.see.see(decision.state))
}
