//! Asks whether a store's map is one-to-one, given a table of each item's meaning.

use super::mapping::{MeaningCollisionCheck, build_item_description_table};
use crate::exercise::prelude::*;

const ONE_TO_ONE_AS_ONTO: MistakeKind = MistakeKind::new(
    "one-to-one-as-onto",
    "thinking that a one-to-one map must use every meaning",
);
const ONE_TO_ONE_AS_FUNCTION: MistakeKind = MistakeKind::new(
    "one-meaning-each",
    "checking only that each item has one meaning",
);

const ITEM_COUNT: usize = 5;

#[derive(Clone, Copy)]
struct StoreMeaningSpace {
    name: &'static str,
    meaning_space: [&'static str; 6],
}

const STORES: [StoreMeaningSpace; 3] = [
    StoreMeaningSpace {
        name: "intentional",
        meaning_space: [
            "be charged",
            "be home",
            "be dry",
            "be fed",
            "be seen",
            "be hidden",
        ],
    },
    StoreMeaningSpace {
        name: "procedural",
        meaning_space: [
            "turn left",
            "turn right",
            "go on",
            "go back",
            "lift",
            "drop",
        ],
    },
    StoreMeaningSpace {
        name: "declarative",
        meaning_space: [
            "it is day",
            "it is cold",
            "it is wet",
            "it is dark",
            "it is calm",
            "it is late",
        ],
    },
];

pub(super) struct Problem {
    store: StoreMeaningSpace,
    /// The meaning of each item.
    meanings: Vec<&'static str>,
    mapping: MeaningCollisionCheck,
}

impl Problem {
    pub fn generate(collision_count: usize, rng: &mut SeededRng) -> Self {
        let store = rng.choose_from_array(STORES);
        let mut meanings = rng.choose_multiple(ITEM_COUNT - collision_count, store.meaning_space);
        for _ in 0..collision_count {
            meanings.push(meanings[rng.random_index(meanings.len())]);
        }
        let meanings = rng.shuffle_items(meanings);
        Self {
            store,
            mapping: MeaningCollisionCheck::from_meanings(&meanings),
            meanings,
        }
    }

    pub fn build_question(&self) -> Question {
        Question::from_parts(self.build_statement(), self.build_parts())
            .with_steps(self.build_solution_steps())
    }

    fn build_statement(&self) -> Document {
        let setting = text!(
            "A small {} store has five items. Its space of meanings is: {}.",
            self.store.name,
            Text::join(self.store.meaning_space, ", ")
        );
        let table =
            build_item_description_table("means", self.meanings.iter().copied().map(Text::from));
        Document::from(setting).with_figure(table)
    }

    fn build_parts(&self) -> Vec<Part> {
        let unused_meanings = self
            .store
            .meaning_space
            .into_iter()
            .filter(|meaning| !self.meanings.contains(meaning))
            .map(|meaning| text!("“{}”", meaning));
        let feedback = text!(
            "No item means {}, but a one-to-one map may leave meanings unused.",
            Text::join_with_conjunction(unused_meanings, "or")
        );
        let wrong_no = ONE_TO_ONE_AS_ONTO.into_known_wrong_answer(false, feedback);
        self.mapping.build_parts(wrong_no, ONE_TO_ONE_AS_FUNCTION)
    }

    fn build_solution_steps(&self) -> [SolutionStep; 2] {
        let distinct_count = self.meanings.iter().unique().count();
        let content = text!(
            "The 5 items have {} different meanings between them.",
            distinct_count
        );
        let text = text!("How many different meanings do the items have?");
        let calculation = Calculation::count(distinct_count, "the number of different meanings");
        let prompt =
            AnswerPrompt::count("meanings", text, distinct_count).with_calculation(calculation);
        [
            SolutionStep::new(content).with_prompt(prompt),
            self.mapping.build_conclusion_step(),
        ]
    }
}
