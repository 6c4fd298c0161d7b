//! Asks for R(Ag, Env): every finished run of an agent.

use super::IGNORES_HISTORY;
use crate::exercise::prelude::*;
use crate::model::collect_run_set;
use crate::solver::enumerate_runs;

const FOLLOWS_ONE_SUCCESSOR: MistakeKind = MistakeKind::new(
    "follows-one-outcome",
    "following just one outcome of each action",
);
const BRANCHES_ON_ALL_ACTIONS: MistakeKind = MistakeKind::new(
    "branches-on-all-actions",
    "branching on actions that the agent does not take",
);
const INCLUDES_UNFINISHED_RUNS: MistakeKind =
    MistakeKind::new("includes-unfinished", "listing runs that are not finished");

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListRunsConfig {}

impl QuestionKind for ListRunsConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "list-runs",
        topic_id: "runs",
        title: "An agent's runs",
        is_core: true,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WorldRequirements::AGENT)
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
    /// The template requests a history-dependent world, so the history must affect the answer.
    must_depend_on_history: bool,
}

impl<'s> Problem<'s> {
    fn generate(scenario: &'s Scenario, context: &mut GenerationContext) -> GenerationResult<Self> {
        let (agent, runs) = context.choose_agent_with_runs(scenario)?;
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            presentation: context.config.presentation,
            agent,
            runs,
            must_depend_on_history: context.config.world_config.is_history_dependent,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Draw a tree from the first state. The agent picks one action, and then each state \
                 it can lead to is a branch.",
            )
            .with_hint(
                "Go on down each branch until the run is over. Each branch is then one run: its \
                 states and actions in turn.",
            )
            .with_agent(self.agent)
    }

    fn build_statement(&self) -> Document {
        self.formatter
            .describe_environment(self.presentation, ProbabilityVisibility::Hidden)
            .append(self.formatter.describe_agent(self.agent, &self.runs))
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let text = text!(
            "List every finished run of {}.",
            Text::identifier(&self.agent.name)
        );
        self.formatter
            .build_runs_prompt("runs", text, collect_run_set(&self.runs))
            .with_known_wrong_answers(self.list_mistakes())
            .with_follow_through_key(FollowThroughKey::Runs(self.agent.name.clone()))
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let world = self.formatter.world;
        let mut mistakes = Vec::new();
        if self.runs.len() > 1 {
            for finished in &self.runs {
                mistakes.push(FOLLOWS_ONE_SUCCESSOR.into_known_wrong_answer(
                    AnswerValue::RunSet([finished.run.clone()].into()),
                    "That is what you get if you follow one result of each action. The \
                     environment may give any of them, and each makes a run.",
                ));
            }
        }
        // A learner who lists prefixes can include or omit the one that has no transitions.
        for min_transition_count in [0, 1] {
            let prefixes = self
                .runs
                .iter()
                .flat_map(|finished| finished.run.prefixes().skip(min_transition_count));
            mistakes.push(INCLUDES_UNFINISHED_RUNS.into_known_wrong_answer(
                AnswerValue::RunSet(prefixes.collect()),
                "Some of those are only the beginnings of runs. List a run once it is over.",
            ));
        }
        if let Ok(all_runs) = enumerate_runs(world, &AllActionsPolicy) {
            let feedback = text!(
                "That is what you get if you branch on every action. {} picks one action each \
                 time; only the environment branches.",
                Text::identifier(&self.agent.name)
            );
            let answer = AnswerValue::RunSet(collect_run_set(&all_runs));
            mistakes.push(
                BRANCHES_ON_ALL_ACTIONS
                    .into_known_wrong_answer(answer, feedback)
                    .require_distinct(),
            );
        }
        if let Ok(runs) = enumerate_runs(&world.to_history_independent(), &self.agent.agent) {
            let mistake = IGNORES_HISTORY.into_known_wrong_answer(
                AnswerValue::RunSet(collect_run_set(&runs)),
                "That is what you get if an action has the same results however its state was \
                 reached, but here the way there matters.",
            );
            mistakes.push(mistake.require_distinct_if(self.must_depend_on_history));
        }
        mistakes
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let formatter = self.formatter;
        let tree = formatter.build_run_tree(&self.runs, ProbabilityVisibility::Hidden, |_| {
            Text::default()
        });
        let caption = text!(
            "Each path from left to right is a finished run, so {} has {}:",
            Text::identifier(&self.agent.name),
            Text::format_count_with_noun(self.runs.len(), "run")
        );
        let conclusion = Document::from(caption).with_figure(tree).with_lines(
            self.runs
                .iter()
                .map(|finished| formatter.format_run(&finished.run)),
        );
        let mut steps = formatter.build_run_expansion_steps(self.agent, &self.runs);
        steps.push(SolutionStep::new(conclusion));
        steps
    }
}
