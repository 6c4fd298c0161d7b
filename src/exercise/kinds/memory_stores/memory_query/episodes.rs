//! Asks which episodes match a query.

use super::query::{QueryWithMatches, find_match_indexes};
use crate::exercise::kinds::memory_stores::describe::build_memory_diagram;
use crate::exercise::kinds::memory_stores::items::{choose_random_items, format_items};
use crate::exercise::prelude::*;
use crate::model::units::memory_stores::{MemoryEpisode, MemorySystem, QueriedMemoryStore};

const IGNORES_GRADE: MistakeKind =
    MistakeKind::new("ignores-grade", "matching a stretch whose grade is too low");
const MATCHES_ACROSS_SEGMENTS: MistakeKind = MistakeKind::new(
    "across-stretches",
    "matching items from different stretches of an episode",
);

const ITEM_COUNT: usize = 5;
const EPISODE_COUNT: usize = 4;
/// The number of items in each segment of an episode.
const SEGMENT_SIZES: [usize; 2] = [3, 2];

pub(super) struct Problem {
    query: QueryWithMatches,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let rng = &mut *context.rng;
        let episodes = (0..EPISODE_COUNT).map(|_| generate_episode(rng)).collect();
        let min_membership_grade = rng.random_tenths(4, 6);
        let cues = choose_random_items(rng, 2, ITEM_COUNT);
        let memory = MemorySystem {
            episodes,
            min_membership_grade,
            workspace: cues.clone(),
            ..MemorySystem::default()
        };
        let query = QueryWithMatches::new(memory, QueriedMemoryStore::Episodic, cues);
        context.retry_unless(query.match_indexes.len() == 1 + context.target_index(2))?;
        Ok(Self { query })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Cross out the stretches whose grade is too low. Then look at each of the \
                others by itself.",
            )
    }

    fn build_statement(&self) -> Document {
        let rule = text!(
            "Each episode has two stretches of history, in brackets, each followed by its grade. \
             An episode matches a query if one stretch has all of the query's items and a grade \
             of at least {}.",
            &self.query.memory.min_membership_grade
        );
        Document::from(rule).with_figure(build_memory_diagram(&self.query.memory))
    }

    fn build_part(&self) -> Part {
        let text = text!(
            "The agent queries the episodic store with {}. Which episodes match?",
            format_items(&self.query.cues)
        );
        self.query
            .build_matches_prompt(text)
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 3] {
        let query = &self.query;
        let ungraded_memory = MemorySystem {
            min_membership_grade: integer(0),
            ..query.memory.clone()
        };
        let ungraded_matches =
            find_match_indexes(&ungraded_memory, QueriedMemoryStore::Episodic, &query.cues);
        let ignores_grade = IGNORES_GRADE.into_known_wrong_answer(
            AnswerValue::from_set_members(ungraded_matches),
            text!(
                "A stretch whose grade is below {} does not count.",
                &query.memory.min_membership_grade
            ),
        );

        let matches_by_cue = query
            .cues
            .iter()
            .map(|&cue| query.find_cue_match_indexes(cue))
            .collect_vec();
        let common_matches = (0..EPISODE_COUNT)
            .filter(|index| matches_by_cue.iter().all(|matches| matches.contains(index)));
        let matches_across_segments = MATCHES_ACROSS_SEGMENTS.into_known_wrong_answer(
            AnswerValue::from_set_members(common_matches),
            "That is what you get if the two items may come from different stretches. But one \
             stretch must have both.",
        );
        [
            query.build_matches_any_cue_mistake(),
            ignores_grade.require_distinct(),
            matches_across_segments,
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let matches = self.query.format_matches();
        let conclusion = text!("Both are in one such stretch only in {}.", matches);
        self.query.build_solution_steps(conclusion)
    }
}

fn generate_episode(rng: &mut SeededRng) -> MemoryEpisode {
    let segments = SEGMENT_SIZES.map(|size| {
        (
            choose_random_items(rng, size, ITEM_COUNT),
            rng.random_tenths(1, 9),
        )
    });
    MemoryEpisode(segments.into())
}
