//! Asks whether a utility on last states could give some runs their scores, and if not, which two
//! runs are a counterexample.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::exercise::prelude::*;
use crate::model::{Scoring, State};
use crate::notation::NameMatcher;
use crate::scenario::WorldConfig;

const COMPARES_DIFFERENT_LAST_STATES: MistakeKind = MistakeKind::new(
    "compares-different-ends",
    "comparing runs that end in different states",
);
const COMPARES_EQUAL_UTILITIES: MistakeKind = MistakeKind::new(
    "compares-equal-scores",
    "offering two runs that agree as a clash",
);
const OVERLOOKS_CONFLICT: MistakeKind = MistakeKind::new(
    "misses-a-score-clash",
    "missing two runs that end alike but score differently",
);

const WORLD_REQUIREMENTS: WorldRequirements = WorldRequirements {
    needs_probabilities: false,
    ..WorldRequirements::UTILITY
};

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StateOrRunConfig {
    listed: IntRange,
}

impl Default for StateOrRunConfig {
    fn default() -> Self {
        Self {
            listed: IntRange(4, 5),
        }
    }
}

impl QuestionKind for StateOrRunConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "state-or-run",
        topic_id: "utility",
        title: "Scoring states or runs",
        is_core: false,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        Some(WORLD_REQUIREMENTS)
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(Problem::generate(self, context)?.build_question())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ScoredRun {
    run: Run,
    utility: Number,
}

/// Two indexes into a list of runs, in ascending order.
type RunIndexPair = [usize; 2];

struct Problem {
    scenario: Arc<Scenario>,
    runs: Vec<ScoredRun>,
    /// The pairs of `runs` that have the same last state.
    comparable_pairs: Vec<RunIndexPair>,
    /// The first of `comparable_pairs` whose utilities differ.
    conflict: Option<RunIndexPair>,
}

impl Problem {
    fn generate(
        config: &StateOrRunConfig,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let should_conflict = context.target_index(2) != 0;
        let scenario = context.resolve_scenario_with(|scenario_config, rng| {
            // With no rule listed, a run scores its last state, so no two runs conflict.
            let scoring = if should_conflict {
                vec![Scoring::Sum]
            } else {
                Vec::new()
            };
            let world_config = WorldConfig {
                scoring,
                ..scenario_config.world_config.clone()
            };
            world_config.generate_scenario(WORLD_REQUIREMENTS, &scenario_config.stories, rng)
        })?;
        let all_runs = context.enumerate_runs(&scenario, &AllActionsPolicy)?;
        let run_count = context.rng.random_count(config.listed).max(2);
        let scored_runs = all_runs.into_iter().filter_map(|finished| {
            Some(ScoredRun {
                utility: finished.utility(&scenario.world)?,
                run: finished.run,
            })
        });
        let mut runs = context.rng.shuffle_items(scored_runs.unique());
        runs.truncate(run_count);
        ensure_requirement(runs.len() > 1, "two runs")?;
        context.retry_unless(runs.len() == run_count)?;

        let comparable_pairs = list_pairs_with_same_last_state(&runs);
        let pair_count = iter_run_index_pairs(&runs).count();
        context.retry_unless((1..pair_count).contains(&comparable_pairs.len()))?;
        let conflict = find_pair_with_different_utilities(&runs, &comparable_pairs);
        context.retry_unless(conflict.is_some() == should_conflict)?;
        Ok(Self {
            scenario,
            runs,
            comparable_pairs,
            conflict,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(
            self.build_statement(),
            self.build_state_utility_exists_part(),
        )
        .with_part(self.build_counterexample_part())
        .with_steps(self.build_solution_steps())
        .with_hint(
            "A utility on states gives the same score to any two runs that end in the same \
                 state.",
        )
    }

    fn build_statement(&self) -> Document {
        let formatter = self.formatter();
        let rows = self.runs.iter().enumerate().map(|(index, scored)| {
            let cells = [
                Text::identifier(build_run_label(index)),
                formatter.format_run(&scored.run),
                Text::from(&scored.utility),
            ];
            cells.map(|cell| cell.with_highlight_id(get_row_highlight(index)))
        });
        Document::from(formatter.format_story_prefix() + "Someone has scored these runs.")
            .with_figure(Table::new(["Run", "path", "score"], rows))
    }

    fn build_state_utility_exists_part(&self) -> Part {
        let text = text!(
            "Could a utility that looks only at a run's last state give all of these scores?"
        );
        AnswerPrompt::yes_no("could", text, self.conflict.is_none())
            .with_yes_no_words(&["possible"], &["impossible"])
            .with_known_wrong_answers([self.build_state_utility_exists_mistake()])
            .into()
    }

    fn build_counterexample_part(&self) -> Part {
        let labels = (0..self.runs.len()).map(build_run_label).collect_vec();
        let prompt = AnswerPrompt::new(
            "runs",
            text!("If not, name two runs that show it, such as r1, r2. If it could, type none."),
            AnswerFormat::Set(NameMatcher::new(&labels)),
            AnswerValue::Set(self.conflict.into_iter().flatten().collect()),
        );
        let scenario = self.scenario.clone();
        let runs = self.runs.clone();
        let has_conflict = self.conflict.is_some();
        Part::with_validator(prompt, move |indexes: &BTreeSet<usize>| {
            match indexes.iter().map(|&index| &runs[index]).collect_vec()[..] {
                [] if has_conflict => Err(WrongAnswerFeedback::new(
                    OVERLOOKS_CONFLICT,
                    "There are two runs that end in the same state and score differently.",
                )),
                [] => Ok(()),
                [first, second] => {
                    validate_counterexample_pair(ScenarioFormatter::new(&scenario), first, second)
                }
                _ => Err(WrongAnswerFeedback::new(
                    None,
                    "It takes exactly two runs to show it.",
                )),
            }
        })
        .with_candidate_mistakes(
            iter_run_index_pairs(&self.runs).map(AnswerValue::from_set_members),
        )
    }

    fn build_state_utility_exists_mistake(&self) -> KnownWrongAnswer {
        if self.conflict.is_some() {
            return OVERLOOKS_CONFLICT.into_known_wrong_answer(true, self.explain_answer());
        }
        let feedback = text!(
            "Runs that end in different states are free to score differently. {}",
            self.explain_answer()
        );
        COMPARES_DIFFERENT_LAST_STATES.into_known_wrong_answer(false, feedback)
    }

    fn build_solution_steps(&self) -> [SolutionStep; 2] {
        let formatter = self.formatter();
        let shared_states: Vec<State> = self
            .comparable_pairs
            .iter()
            .map(|&[first, _]| self.runs[first].run.last_state())
            .unique()
            .collect();
        let content = text!(
            "Only runs that end alike can clash. More than one run ends in: {}.",
            Text::format_set(formatter.format_names(shared_states.iter().copied()))
        );
        let text = text!("In which states does more than one of the runs end?");
        let comparable_indexes = self.comparable_pairs.iter().copied().flatten();
        let grouping_step = SolutionStep::new(content)
            .with_highlights(comparable_indexes.map(get_row_highlight))
            .with_prompt(formatter.build_state_set_prompt("states", text, shared_states));

        let conclusion = match self.conflict {
            Some(_) => " So the scores depend on the whole run.",
            None => " So it could.",
        };
        let conclusion_step = SolutionStep::new(self.explain_answer() + conclusion)
            .with_highlights(self.conflict.into_iter().flatten().map(get_row_highlight));
        [grouping_step, conclusion_step]
    }

    fn explain_answer(&self) -> Text {
        let formatter = self.formatter();
        if let Some([first, second]) = self.conflict {
            return text!(
                "{first} and {second} both end in {state}, which cannot score both {first_utility} \
                 and {second_utility}.",
                first = Text::identifier(build_run_label(first)),
                second = Text::identifier(build_run_label(second)),
                state = formatter.format_name(self.runs[first].run.last_state()),
                first_utility = &self.runs[first].utility,
                second_utility = &self.runs[second].utility,
            );
        }
        let scores = self.runs.iter().map(|scored| {
            Text::format_equation(
                formatter.format_name(scored.run.last_state()),
                &scored.utility,
            )
        });
        text!(
            "Runs that end alike score alike, so these scores of states would do: {}.",
            Text::join(scores.unique(), ", ")
        )
    }

    fn formatter(&self) -> ScenarioFormatter<'_> {
        ScenarioFormatter::new(&self.scenario)
    }
}

fn iter_run_index_pairs(runs: &[ScoredRun]) -> impl Iterator<Item = RunIndexPair> {
    (0..runs.len()).array_combinations()
}

fn list_pairs_with_same_last_state(runs: &[ScoredRun]) -> Vec<RunIndexPair> {
    iter_run_index_pairs(runs)
        .filter(|&[first, second]| runs[first].run.last_state() == runs[second].run.last_state())
        .collect()
}

fn find_pair_with_different_utilities(
    runs: &[ScoredRun],
    comparable_pairs: &[RunIndexPair],
) -> Option<RunIndexPair> {
    let mut pairs = comparable_pairs.iter().copied();
    pairs.find(|&[first, second]| runs[first].utility != runs[second].utility)
}

/// Accepts `first` and `second` if they have the same last state and different utilities.
fn validate_counterexample_pair(
    formatter: ScenarioFormatter,
    first: &ScoredRun,
    second: &ScoredRun,
) -> ValidationResult {
    let last_state = first.run.last_state();
    if last_state != second.run.last_state() {
        let explanation = text!(
            "Those end in {} and {}, which may have any two scores.",
            formatter.format_name(last_state),
            formatter.format_name(second.run.last_state())
        );
        return Err(WrongAnswerFeedback::new(
            COMPARES_DIFFERENT_LAST_STATES,
            explanation,
        ));
    }
    if first.utility == second.utility {
        let explanation = text!(
            "Those agree: both fit {} scoring {}.",
            formatter.format_name(last_state),
            &first.utility
        );
        return Err(WrongAnswerFeedback::new(
            COMPARES_EQUAL_UTILITIES,
            explanation,
        ));
    }
    Ok(())
}

fn build_run_label(run_index: usize) -> String {
    format!("r{}", run_index + 1)
}

fn get_row_highlight(run_index: usize) -> HighlightId {
    HighlightTarget::NamedRow(&build_run_label(run_index)).to_highlight_id()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_scored_run(last_state: usize, utility: i64) -> ScoredRun {
        ScoredRun {
            run: Run::from_initial_state(State(0)).with_step(Action(0), State(last_state)),
            utility: integer(utility),
        }
    }

    #[test]
    fn runs_with_the_same_last_state_and_different_utilities_conflict() {
        let runs = [
            build_scored_run(1, 4),
            build_scored_run(2, 5),
            build_scored_run(1, 6),
        ];
        assert_eq!(
            find_pair_with_different_utilities(&runs, &list_pairs_with_same_last_state(&runs)),
            Some([0, 2])
        );
    }

    #[test]
    fn utilities_that_depend_only_on_the_last_state_do_not_conflict() {
        let runs = [
            build_scored_run(1, 4),
            build_scored_run(2, 5),
            build_scored_run(1, 4),
        ];
        assert_eq!(
            find_pair_with_different_utilities(&runs, &list_pairs_with_same_last_state(&runs)),
            None
        );
    }
}
