//! Asks whether an agent succeeds in the pessimistic sense, and in the optimistic sense.

use crate::exercise::prelude::*;
use crate::explain::common_mistakes::LAST_STATE_ONLY;
use crate::model::{World, always_succeeds, has_successful_run, success_probability};

const SWAPS_SENSES: MistakeKind =
    MistakeKind::new("swaps-senses", "swapping pessimistic and optimistic");
const JUDGES_BY_PROBABILITY: MistakeKind = MistakeKind::new(
    "more-likely-than-not",
    "asking whether success is more likely than not",
);
const OVERLOOKS_FAILURE: MistakeKind =
    MistakeKind::new("overlooks-a-failure", "overlooking a run that fails");
const OVERLOOKS_SUCCESS: MistakeKind =
    MistakeKind::new("overlooks-a-success", "overlooking a run that succeeds");
const COUNTS_OTHER_AGENTS_RUNS: MistakeKind = MistakeKind::new(
    "counts-other-actions",
    "counting runs that the agent cannot have",
);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SuccessConfig {}

impl QuestionKind for SuccessConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "success",
        topic_id: "tasks",
        title: "Two senses of success",
        is_core: true,
    };

    fn world_requirements(&self, config: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements {
            min_agent_count: 1,
            needs_probabilities: config.presentation != WorldPresentation::Table,
            ..WorldRequirements::TASK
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
    runs: Vec<FinishedRun>,
    always_succeeds: bool,
    can_succeed: bool,
    /// `None` if the world has no probabilities.
    success_probability: Option<Number>,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        let world = &scenario.world;
        let (agent, runs) = context.choose_agent_with_runs(scenario)?;
        let always_succeeds = always_succeeds(world, &runs);
        let can_succeed = has_successful_run(world, &runs);
        // Success in neither sense, in one sense and in both senses are equally frequent.
        let sense_count = usize::from(always_succeeds) + usize::from(can_succeed);
        context.retry_unless(sense_count == context.target_index(3))?;
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            presentation: context.config.presentation,
            agent,
            always_succeeds,
            can_succeed,
            success_probability: success_probability(world, &runs),
            runs,
        })
    }

    fn build_question(&self) -> Question {
        let swapped_answers = vec![self.can_succeed.into(), self.always_succeeds.into()];
        Question::from_parts(self.build_statement(), self.build_parts())
            .with_multi_part_mistake(
                SWAPS_SENSES,
                swapped_answers,
                "That is what you get if the two senses are swapped. The pessimist expects the \
                 worst, so needs every run to succeed. The optimist needs just one.",
            )
            .with_steps(self.build_solution_steps())
            .with_hint("Go through the agent's runs, and mark each as a success or a failure.")
            .with_hint(
                "The pessimist expects the worst run to happen, and the optimist the best. How \
                 likely they are does not matter.",
            )
            .with_agent(self.agent)
    }

    fn build_statement(&self) -> Document {
        let setting = self.formatter.describe_agent_and_environment(
            self.presentation,
            self.agent,
            &self.runs,
            ProbabilityVisibility::shown_if(self.success_probability.is_some()),
            None,
        );
        setting.append(self.formatter.describe_task())
    }

    fn build_parts(&self) -> Vec<Part> {
        let name = Text::identifier(&self.agent.name);
        let text = text!("Does {} succeed in the pessimistic sense?", &name);
        let pessimistic = AnswerPrompt::yes_no("pessimistic", text, self.always_succeeds)
            .with_yes_no_words(
                &[
                    "succeeds",
                    "always succeeds",
                    "every run succeeds",
                    "all runs succeed",
                ],
                &["fails", "can fail", "not always", "not always succeed"],
            )
            .with_known_wrong_answers([self.build_pessimistic_mistake()]);
        let text = text!("Does {} succeed in the optimistic sense?", &name);
        let optimistic = AnswerPrompt::yes_no("optimistic", text, self.can_succeed)
            .with_yes_no_words(
                &["succeeds", "can succeed"],
                &[
                    "fails",
                    "always fails",
                    "every run fails",
                    "no run succeeds",
                ],
            )
            .with_known_wrong_answers([self.build_optimistic_mistake()]);
        vec![
            self.build_part(pessimistic, always_succeeds),
            self.build_part(optimistic, has_successful_run),
        ]
    }

    /// For follow-through, applies `is_success` to the runs that the learner gave earlier.
    fn build_part(
        &self,
        prompt: AnswerPrompt,
        is_success: fn(&World, &[FinishedRun]) -> bool,
    ) -> Part {
        let agent_name = self.agent.name.clone();
        let correct_runs = self.runs.clone();
        Part::from(prompt).with_cross_section_follow_through(move |earlier_answers| {
            let runs =
                earlier_answers.resolve_learner_or_correct_runs(&agent_name, &correct_runs)?;
            let answer = FollowThroughAnswer::new(is_success(earlier_answers.world, &runs));
            Some(answer.with_trivial(
                earlier_answers.has_too_few_runs_for_marks(&agent_name, &correct_runs),
            ))
        })
    }

    fn build_pessimistic_mistake(&self) -> KnownWrongAnswer {
        let wrong_answer = !self.always_succeeds;
        if self.iter_success_by_last_state_only().all(|result| result) == wrong_answer {
            return self.build_last_state_mistake(wrong_answer);
        }
        if self.always_succeeds {
            return self.build_other_agents_runs_mistake(wrong_answer);
        }
        let example = self.describe_first_run_success(self.failing_runs());
        if let Some(probability) = &self.success_probability
            && *probability > ratio(1, 2)
        {
            let feedback = text!(
                "Success has probability {}, but likely is not enough: every run must succeed. {}",
                probability,
                example
            );
            return JUDGES_BY_PROBABILITY.into_known_wrong_answer(wrong_answer, feedback);
        }
        let feedback = text!(
            "Pessimistic success needs every run to succeed. {}",
            example
        );
        OVERLOOKS_FAILURE.into_known_wrong_answer(wrong_answer, feedback)
    }

    fn build_optimistic_mistake(&self) -> KnownWrongAnswer {
        let wrong_answer = !self.can_succeed;
        if self.iter_success_by_last_state_only().any(|result| result) == wrong_answer {
            return self.build_last_state_mistake(wrong_answer);
        }
        if !self.can_succeed {
            return self.build_other_agents_runs_mistake(wrong_answer);
        }
        let example = self.describe_first_run_success(self.successful_runs());
        if let Some(probability) = &self.success_probability
            && *probability < ratio(1, 2)
        {
            let feedback = text!(
                "Success has probability only {}, but one good run is enough. {}",
                probability,
                example
            );
            return JUDGES_BY_PROBABILITY.into_known_wrong_answer(wrong_answer, feedback);
        }
        let feedback = text!(
            "Optimistic success needs just one run to succeed. {}",
            example
        );
        OVERLOOKS_SUCCESS.into_known_wrong_answer(wrong_answer, feedback)
    }

    fn build_last_state_mistake(&self, wrong_answer: bool) -> KnownWrongAnswer {
        let formatter = self.formatter;
        let misjudged_runs = self.runs.iter().filter(|run| {
            formatter.is_last_state_successful(run) != run.is_successful(formatter.world)
        });
        let feedback = text!(
            "A run is judged on all of its states, not only its last. {}",
            self.describe_first_run_success(misjudged_runs)
        );
        LAST_STATE_ONLY.into_known_wrong_answer(wrong_answer, feedback)
    }

    /// Applies only if all of the agent's runs succeed, or all fail.
    fn build_other_agents_runs_mistake(&self, wrong_answer: bool) -> KnownWrongAnswer {
        let feedback = text!(
            "Only this agent's own runs count. Every run of {} {}.",
            Text::identifier(&self.agent.name),
            if self.always_succeeds {
                "succeeds"
            } else {
                "fails"
            }
        );
        COUNTS_OTHER_AGENTS_RUNS.into_known_wrong_answer(wrong_answer, feedback)
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let formatter = self.formatter;
        let mut steps = Vec::new();
        steps.extend(formatter.build_runs_step(
            self.presentation,
            self.agent,
            &self.runs,
            ProbabilityVisibility::Hidden,
        ));
        steps.extend(formatter.build_success_steps(&self.runs));

        let highlight_run = |finished: &FinishedRun| formatter.run_highlights(&finished.run);
        let pessimistic = SolutionStep::new(text!(
            "Pessimistic success needs every run to succeed. Here that is {} out of {}, so {}.",
            self.successful_runs().count(),
            self.runs.len(),
            format_yes_no(self.always_succeeds)
        ));
        steps.push(pessimistic.with_highlights(self.failing_runs().flat_map(highlight_run)));
        let optimistic = SolutionStep::new(text!(
            "Optimistic success needs at least one run to succeed, so {}.",
            format_yes_no(self.can_succeed)
        ));
        steps.push(optimistic.with_highlights(self.successful_runs().flat_map(highlight_run)));
        steps
    }

    fn describe_first_run_success<'r>(
        &self,
        mut runs: impl Iterator<Item = &'r FinishedRun>,
    ) -> Option<Text> {
        let finished = runs.next()?;
        Some(text!(
            "The run {} {}.",
            self.formatter.format_run(&finished.run),
            self.formatter.describe_run_success_or_failure(finished)
        ))
    }

    /// Yields, for each run, whether it would succeed if only its last state counted.
    fn iter_success_by_last_state_only(&self) -> impl Iterator<Item = bool> {
        let runs = self.runs.iter();
        runs.map(|run| self.formatter.is_last_state_successful(run))
    }

    fn successful_runs(&self) -> impl Iterator<Item = &FinishedRun> {
        let world = self.formatter.world;
        self.runs.iter().filter(|run| run.is_successful(world))
    }

    fn failing_runs(&self) -> impl Iterator<Item = &FinishedRun> {
        let world = self.formatter.world;
        self.runs.iter().filter(|run| !run.is_successful(world))
    }
}

fn format_yes_no(answer: bool) -> &'static str {
    if answer { "yes" } else { "no" }
}
