//! Asks how many rows a table over whole percept histories needs.

use super::STORIES;
use crate::exercise::prelude::*;
use crate::solver::count_nodes_per_level;

const COUNTS_LONGEST_HISTORIES_ONLY: MistakeKind = MistakeKind::new(
    "longest-histories-only",
    "counting only the longest histories",
);
const MULTIPLIES_PERCEPTS_BY_STEPS: MistakeKind =
    MistakeKind::new("percepts-times-steps", "multiplying percepts by steps");
const COUNTS_EMPTY_HISTORY: MistakeKind = MistakeKind::new(
    "counts-empty-history",
    "counting a row for before the first percept",
);

const PERCEPT_COUNT_HIGHLIGHT_KEY: &str = "percept count";

pub(super) struct Problem {
    agent: &'static str,
    percept_count: usize,
    step_count: usize,
    action_count: usize,
    /// The number of histories of each length from 1 to `step_count`.
    history_counts: Vec<usize>,
}

impl Problem {
    pub fn generate(rng: &mut SeededRng) -> Self {
        let agent = rng.choose_from_array(STORIES).agent;
        let percept_count = rng.random_count(IntRange(2, 5));
        let step_count = rng.random_count(IntRange(3, 5));
        let action_count = rng.random_count(IntRange(2, 4));
        Self {
            agent,
            percept_count,
            step_count,
            action_count,
            history_counts: count_nodes_per_level(percept_count, step_count),
        }
    }

    pub fn build_question(&self) -> Question {
        let calculation = self.build_calculation();
        Question::new(self.build_statement(), self.build_part(&calculation))
            .with_steps(self.build_solution_steps(&calculation))
            .with_hint("A row is a sequence of percepts. The actions only fill the rows in.")
            .with_hint("Count the sequences of each length, from 1 up.")
    }

    fn build_statement(&self) -> Text {
        text!(
            "{agent} has {percept_count} possible percepts and {action_count} actions. It lives \
             for {step_count} steps. In each it gets one percept, and then looks up its whole \
             sequence of percepts so far in a table.",
            agent = self.agent,
            percept_count = Text::from(self.percept_count)
                .with_highlight_id(HighlightId::from_key(PERCEPT_COUNT_HIGHLIGHT_KEY)),
            action_count = self.action_count,
            step_count = self.step_count
        )
    }

    fn build_part(&self, calculation: &Calculation) -> Part {
        let text = text!(
            "How many rows does the table need, with one for every sequence that it might \
                look up?"
        );
        AnswerPrompt::count("rows", text, self.count_rows())
            .with_calculation(calculation.clone())
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 3] {
        [
            COUNTS_LONGEST_HISTORIES_ONLY.into_numeric_wrong_answer(
                integer(self.history_counts[self.step_count - 1]),
                text!(
                    "counts only the sequences of length {}. It has to act after the shorter ones \
                     too.",
                    self.step_count
                ),
            ),
            MULTIPLIES_PERCEPTS_BY_STEPS.into_numeric_wrong_answer(
                integer(self.percept_count * self.step_count),
                "has a row for each percept at each step, but a row is a whole sequence.",
            ),
            COUNTS_EMPTY_HISTORY.into_numeric_wrong_answer(
                integer(self.count_rows() + 1),
                "counts the empty sequence, but it does not act before its first percept.",
            ),
        ]
    }

    /// Returns a sum with a term for each of `history_counts`.
    fn build_calculation(&self) -> Calculation {
        let percept_count = Calculation::count(self.percept_count, "the number of percepts")
            .with_highlights([HighlightId::from_key(PERCEPT_COUNT_HIGHLIGHT_KEY)])
            .with_confusable(integer(self.action_count), "the number of actions");
        let terms = (1..=self.step_count).map(|length| {
            Calculation::power(
                percept_count.clone(),
                Calculation::constant(integer(length)),
            )
            .with_label(text!("the number of sequences of length {}", length))
            .with_item("length", length)
        });
        Calculation::sum(terms).with_label("the number of rows")
    }

    fn build_solution_steps(&self, calculation: &Calculation) -> Vec<SolutionStep> {
        let mut steps = Vec::new();
        for (index, term) in calculation.operands().iter().enumerate() {
            let length = index + 1;
            let content = text!(
                "There are {} sequences of length {}.",
                term.format_equation(),
                length
            );
            let text = text!("How many sequences have length {}?", length);
            let prompt = AnswerPrompt::count("sequences", text, self.history_counts[index])
                .with_calculation(term.clone());
            steps.push(SolutionStep::new(content).with_prompt(prompt));
        }
        let conclusion = text!("So it needs {} rows.", calculation.format_equation());
        steps.push(SolutionStep::new(conclusion).with_calculation(calculation));
        steps
    }

    fn count_rows(&self) -> usize {
        self.history_counts.iter().sum()
    }
}
