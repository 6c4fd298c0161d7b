//! Asks for the utility of a run of Tileworld: the fraction of its holes that were filled.

use crate::exercise::prelude::*;

const INVERTS_RATIO: MistakeKind = MistakeKind::new("inverts-ratio", "turning a ratio upside down");
const DIVIDES_BY_MISSED_HOLES: MistakeKind = MistakeKind::new(
    "filled-over-missed",
    "dividing by the holes missed, not by all the holes",
);
const OMITS_OPEN_HOLES: MistakeKind = MistakeKind::new(
    "leaves-out-open-holes",
    "leaving out the holes that are still open",
);

const TIME_STEPS_PER_HOLE: usize = 3;

pub(super) struct Problem {
    /// The final status of each hole.
    statuses: Vec<HoleStatus>,
    /// The time step at which each hole appeared, in ascending order.
    appearance_times: Vec<usize>,
    hole_count: usize,
    filled_count: usize,
}

impl Problem {
    pub(super) fn generate(count_range: IntRange, rng: &mut SeededRng) -> GenerationResult<Self> {
        let hole_count = rng.random_count(count_range);
        let statuses = (0..hole_count)
            .map(|_| HoleStatus::generate(rng))
            .collect_vec();
        let filled_count = HoleStatus::Filled.count_in(&statuses);
        ensure_requirement((1..hole_count).contains(&filled_count), "some holes")?;
        Ok(Self {
            statuses,
            appearance_times: rng.choose_multiple(hole_count, 1..=TIME_STEPS_PER_HOLE * hole_count),
            hole_count,
            filled_count,
        })
    }

    pub(super) fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint("Count two things: the holes that were filled, and all the holes.")
    }

    fn build_statement(&self) -> Document {
        let rows = std::iter::zip(&self.appearance_times, &self.statuses).map(|(&time, status)| {
            [Text::from(time), Text::from(status.description())]
                .map(|cell| cell.with_highlight_id(status.highlight_id()))
        });
        Document::from(
            "In Tileworld, a run's utility is the number of holes that the agent filled, divided \
             by the number that appeared. These are all the holes of one run.",
        )
        .with_figure(Table::new(["Appeared at step", "and"], rows))
    }

    fn build_part(&self) -> Part {
        let text = text!("What is the utility of this run?");
        AnswerPrompt::number("utility", text, &self.compute_filled_hole_fraction())
            .with_calculation(self.build_calculation())
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 3] {
        let inverts_ratio = build_ratio_mistake(
            INVERTS_RATIO,
            self.hole_count,
            self.filled_count,
            "is upside down. The holes filled go on top, so the utility is at most 1.",
        );
        let divides_by_missed_holes = build_ratio_mistake(
            DIVIDES_BY_MISSED_HOLES,
            self.filled_count,
            self.hole_count - self.filled_count,
            "divides by the holes that were missed. Divide by all that appeared.",
        );
        let omits_open_holes = build_ratio_mistake(
            OMITS_OPEN_HOLES,
            self.filled_count,
            self.hole_count - HoleStatus::Open.count_in(&self.statuses),
            "leaves out what was still open. Those holes appeared too.",
        );
        [
            inverts_ratio.require_distinct(),
            divides_by_missed_holes,
            omits_open_holes,
        ]
    }

    fn build_solution_steps(&self) -> [SolutionStep; 3] {
        let content = text!(
            "The agent filled {}.",
            Text::format_count_with_noun(self.filled_count, "hole")
        );
        let text = text!("How many holes were filled?");
        let filled_step = SolutionStep::new(content)
            .with_highlights([HoleStatus::Filled.highlight_id()])
            .with_prompt(
                AnswerPrompt::count("filled", text, self.filled_count)
                    .with_calculation(self.build_filled_count()),
            );

        let content = text!(
            "{} appeared, whatever became of them.",
            Text::format_count_with_noun(self.hole_count, "hole")
        );
        let text = text!("How many holes appeared?");
        let total_step = SolutionStep::new(content)
            .with_highlights(HoleStatus::ALL.map(HoleStatus::highlight_id))
            .with_prompt(
                AnswerPrompt::count("appeared", text, self.hole_count)
                    .with_calculation(self.build_hole_count()),
            );

        let calculation = self.build_calculation();
        let conclusion = text!("So the utility is {}.", calculation.format_equation());
        let conclusion_step = SolutionStep::new(conclusion).with_calculation(&calculation);
        [filled_step, total_step, conclusion_step]
    }

    fn build_calculation(&self) -> Calculation {
        (self.build_filled_count() / self.build_hole_count()).with_label("the utility of the run")
    }

    fn build_filled_count(&self) -> Calculation {
        let unfilled_count = integer(self.hole_count - self.filled_count);
        Calculation::count(self.filled_count, "the number of holes that were filled")
            .with_highlights([HoleStatus::Filled.highlight_id()])
            .with_confusable(unfilled_count, "the number of holes that were not filled")
    }

    fn build_hole_count(&self) -> Calculation {
        Calculation::count(self.hole_count, "the number of holes that appeared")
            .with_highlights(HoleStatus::ALL.map(HoleStatus::highlight_id))
    }

    fn compute_filled_hole_fraction(&self) -> Number {
        integer(self.filled_count) / integer(self.hole_count)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum HoleStatus {
    Filled,
    Closed,
    Open,
}

impl HoleStatus {
    const ALL: [Self; 3] = [Self::Filled, Self::Closed, Self::Open];

    fn generate(rng: &mut SeededRng) -> Self {
        rng.choose_weighted([(Self::Filled, 3), (Self::Closed, 2), (Self::Open, 1)])
            .expect("the weights have a positive sum")
    }

    fn description(self) -> &'static str {
        match self {
            Self::Filled => "was filled",
            Self::Closed => "closed unfilled",
            Self::Open => "was still open at the end",
        }
    }

    fn highlight_id(self) -> HighlightId {
        HighlightTarget::NamedRow(self.description()).to_highlight_id()
    }

    fn count_in(self, statuses: &[Self]) -> usize {
        statuses.iter().filter(|&&status| status == self).count()
    }
}

/// In the feedback, "`numerator` ÷ `denominator`" is the subject of `explanation`.
fn build_ratio_mistake(
    kind: MistakeKind,
    numerator: usize,
    denominator: usize,
    explanation: &str,
) -> KnownWrongAnswer {
    let feedback = text!("{} ÷ {} {}", numerator, denominator, explanation);
    kind.into_known_wrong_answer(integer(numerator) / integer(denominator), feedback)
}
