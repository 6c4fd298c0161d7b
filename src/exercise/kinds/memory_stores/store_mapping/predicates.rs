//! Asks whether a store's map is one-to-one, when each item is a predicate on an integer.

use std::collections::BTreeSet;

use super::mapping::{
    MeaningCollisionCheck, build_item_description_table, format_item, format_item_pair,
};
use crate::exercise::prelude::*;
use crate::explain::common_mistakes::JUDGES_BY_SYNTAX;
use crate::model::units::memory_stores::{IntegerPredicate, find_equal_meaning_pairs};

const OVERLAP_AS_COLLISION: MistakeKind = MistakeKind::new(
    "overlap-as-clash",
    "taking meanings that overlap for the same meaning",
);

const ITEM_COUNT: usize = 4;
const QUANTITIES: [&str; 3] = ["the battery level", "the floor number", "the noise level"];
/// The quantity ranges from 0 to this value.
const MAX_VALUE: i64 = 9;

pub(super) struct Problem {
    quantity: &'static str,
    predicates: [IntegerPredicate; ITEM_COUNT],
    /// The values that satisfy each of `predicates`, which always form an interval.
    meanings: [BTreeSet<i64>; ITEM_COUNT],
    /// The indexes of the two `meanings` whose symmetric difference is smallest.
    closest_pair: [usize; 2],
    mapping: MeaningCollisionCheck,
}

impl Problem {
    pub fn generate(collision_count: usize, rng: &mut SeededRng) -> GenerationResult<Self> {
        let quantity = rng.choose_from_array(QUANTITIES);
        let centre = rng.random_integer_between(3, 6);
        let predicates = std::array::from_fn(|_| generate_integer_predicate(rng, centre));
        let meanings = predicates
            .each_ref()
            .map(|predicate| predicate.compute_denotation(MAX_VALUE));
        if !predicates.iter().all_unique()
            || find_equal_meaning_pairs(&meanings).len() != collision_count
        {
            return Err(GenerationError::Retry);
        }
        let closest_pair = (0..ITEM_COUNT)
            .array_combinations()
            .min_by_key(|&[first, second]| (&meanings[first] ^ &meanings[second]).len())
            .ok_or(GenerationError::Retry)?;
        Ok(Self {
            quantity,
            predicates,
            mapping: MeaningCollisionCheck::from_meanings(&meanings),
            meanings,
            closest_pair,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::from_parts(self.build_statement(), self.build_parts())
            .with_steps((0..ITEM_COUNT).map(|index| self.build_satisfying_interval_step(index)))
            .with_step(self.mapping.build_conclusion_step())
    }

    fn build_statement(&self) -> Document {
        let setting = text!(
            "A declarative store has four statements about {}, a whole number from 0 to {}. The \
             meaning of a statement is the set of numbers for which it is true.",
            self.quantity,
            MAX_VALUE
        );
        let descriptions = self.predicates.iter().map(describe_predicate);
        Document::from(setting).with_figure(build_item_description_table(
            "says that it is",
            descriptions,
        ))
    }

    fn build_parts(&self) -> Vec<Part> {
        let [first, second] = self.closest_pair;
        let feedback = text!(
            "{} come closest, but one means {} and the other {}. To clash they must be just the \
             same.",
            format_item_pair(self.closest_pair),
            format_interval(&self.meanings[first]),
            format_interval(&self.meanings[second])
        );
        let wrong_no = OVERLAP_AS_COLLISION.into_known_wrong_answer(false, feedback);
        self.mapping.build_parts(wrong_no, JUDGES_BY_SYNTAX)
    }

    fn build_satisfying_interval_step(&self, index: usize) -> SolutionStep {
        let meaning = &self.meanings[index];
        let bounds = meaning.first().into_iter().chain(meaning.last());
        let prompt = AnswerPrompt::new(
            "numbers",
            text!(
                "What are the lowest and the highest number for which {} is true?",
                format_item(index)
            ),
            AnswerFormat::IntegerSequence(2),
            AnswerValue::IntegerSequence(bounds.copied().collect()),
        );
        let content = text!("{} means {}.", format_item(index), format_interval(meaning));
        SolutionStep::new(content)
            .with_highlights([HighlightId::from_key(index)])
            .with_prompt(prompt)
    }
}

/// Generates a predicate whose bound is within 1 of `centre`, so that meanings are similar.
fn generate_integer_predicate(rng: &mut SeededRng, centre: i64) -> IntegerPredicate {
    let bound = centre + rng.random_integer_between(-1, 1);
    rng.choose_from_array([
        IntegerPredicate::Above(bound),
        IntegerPredicate::Below(bound),
        IntegerPredicate::Not(Box::new(IntegerPredicate::Above(bound))),
        IntegerPredicate::Not(Box::new(IntegerPredicate::Below(bound))),
        IntegerPredicate::Between(0, bound),
        IntegerPredicate::Between(bound, MAX_VALUE),
    ])
}

fn describe_predicate(predicate: &IntegerPredicate) -> Text {
    match predicate {
        IntegerPredicate::Above(bound) => text!("above {}", *bound),
        IntegerPredicate::Below(bound) => text!("below {}", *bound),
        IntegerPredicate::Between(min, max) => text!("at least {} and at most {}", *min, *max),
        IntegerPredicate::Not(operand) => text!("not {}", describe_predicate(operand)),
    }
}

fn format_interval(values: &BTreeSet<i64>) -> Text {
    text!("{} to {}", values.first().copied(), values.last().copied())
}
