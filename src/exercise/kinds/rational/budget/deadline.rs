//! Asks what an anytime search reports when it is stopped at a deadline.

use super::search_table::{
    MAX_DEPTH, PLANNERS, build_duration_given, build_part_with_depth_follow_through,
    build_search_table, build_value_given, generate_search_durations_by_depth,
};
use crate::exercise::kinds::rational::ranking::find_unique_max_index;
use crate::exercise::prelude::*;
use crate::solver::count_levels_finished_by_deadline;

const IGNORES_EARLIER_LEVELS: MistakeKind = MistakeKind::new(
    "times-not-added",
    "forgetting the time that the earlier levels took",
);
const USES_UNFINISHED_LEVEL: MistakeKind =
    MistakeKind::new("unfinished-level", "using a level that was not finished");
const KEEPS_BEST_OVER_DEPTHS: MistakeKind = MistakeKind::new(
    "best-over-depths",
    "keeping the highest value from any depth",
);

const VALUE_HEADER: &str = "value found";
const INCOMPARABLE_DEPTHS_NOTE: &str = "Some lecture notes keep the best value over all depths. \
    But each depth estimates a different horizon, so the values do not compare: a high one from a \
    shallow search may only have missed a danger.";

pub(super) struct Problem {
    planner: &'static str,
    durations: [i64; MAX_DEPTH],
    /// The running totals of `durations`.
    finish_times: [i64; MAX_DEPTH],
    values: Vec<i64>,
    deadline: i64,
    /// The depth of the last search that finishes by `deadline`, which is below `MAX_DEPTH`.
    finished_depth: usize,
    /// The index of the highest value among the searches that finish.
    max_value_index: usize,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let durations = generate_search_durations_by_depth(context.rng);
        let values = context.rng.choose_multiple(MAX_DEPTH, 3..=20);
        let values = context.rng.shuffle_items(values);
        let finish_times: [i64; MAX_DEPTH] =
            std::array::from_fn(|index| durations[..=index].iter().sum());
        let target_index = context.target_index(MAX_DEPTH - 1);
        let deadlines = finish_times[target_index] + 1..finish_times[target_index + 1];
        let deadline = context.choose_item(deadlines, "a deadline")?;
        let finished_depth = count_levels_finished_by_deadline(&durations, deadline);
        let max_value_index = find_unique_max_index(&values[..finished_depth]).unwrap_or(0);
        context.retry_unless(finished_depth == 1 || max_value_index + 1 != finished_depth)?;
        let planner = context.rng.choose_from_array(PLANNERS);
        Ok(Self {
            planner,
            durations,
            finish_times,
            values,
            deadline,
            finished_depth,
            max_value_index,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::from_parts(self.build_statement(), self.build_parts())
            .with_steps(self.build_solution_steps())
            .with_hint("The searches come one after another, so their times add up.")
    }

    fn build_statement(&self) -> Document {
        let setting = text!(
            "{} searches to depth 1, then afresh to depth 2, and so on. The table gives the time \
             that each search takes by itself. It is stopped after {} seconds, and answers from \
             the deepest search that has finished.",
            self.planner,
            self.deadline
        );
        let table = build_search_table(&self.durations, VALUE_HEADER, &self.values);
        Document::from(setting).with_figure(table)
    }

    fn build_parts(&self) -> Vec<Part> {
        let text = text!("Which depth does its answer come from?");
        let depth = Calculation::count(
            self.finished_depth,
            "the depth of the deepest search that finishes",
        );
        let depth_prompt = AnswerPrompt::count("depth", text, self.finished_depth)
            .with_calculation(depth)
            .with_known_wrong_answers([self.build_unfinished_depth_mistake()]);

        let text = text!("What value does it report?");
        let value_prompt = AnswerPrompt::number("value", text, &integer(self.reported_value()))
            .with_calculation(self.build_reported_value_given())
            .with_known_wrong_answers([self.build_best_over_depths_mistake()]);
        let values_by_depth = self.values.iter().copied().map(integer).collect();
        vec![
            depth_prompt.into(),
            build_part_with_depth_follow_through(value_prompt, values_by_depth),
        ]
    }

    fn build_unfinished_depth_mistake(&self) -> KnownWrongAnswer {
        let next_depth = self.finished_depth + 1;
        let would_finish_alone = self.durations[next_depth - 1] <= self.deadline;
        let kind = if would_finish_alone {
            IGNORES_EARLIER_LEVELS
        } else {
            USES_UNFINISHED_LEVEL
        };
        let feedback = text!(
            "Depth {} would end at {} seconds, once the searches before it are counted.",
            next_depth,
            self.finish_times[next_depth - 1]
        );
        kind.into_known_wrong_answer(next_depth, feedback)
    }

    fn build_best_over_depths_mistake(&self) -> KnownWrongAnswer {
        let depth = self.max_value_index + 1;
        KEEPS_BEST_OVER_DEPTHS.into_numeric_wrong_answer(
            integer(self.values[self.max_value_index]),
            text!("comes from depth {}. {}", depth, INCOMPARABLE_DEPTHS_NOTE),
        )
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = (0..=self.finished_depth)
            .map(|index| self.build_finish_time_step(index))
            .collect_vec();
        let conclusion = text!(
            "So it reports {}, from depth {}.",
            self.reported_value(),
            self.finished_depth
        );
        let content = Document::from(conclusion).with_paragraph(INCOMPARABLE_DEPTHS_NOTE);
        steps.push(SolutionStep::new(content).with_calculation(&self.build_reported_value_given()));
        steps
    }

    fn build_finish_time_step(&self, index: usize) -> SolutionStep {
        let depth = index + 1;
        let finish_time = self.finish_times[index];
        let verdict = if depth <= self.finished_depth {
            "in time"
        } else {
            "too late"
        };
        let seconds = Text::format_count_with_noun(finish_time as usize, "second");
        let content = text!(
            "Depth {} would finish {} in, which is {}.",
            depth,
            seconds,
            verdict
        );
        let text = text!("How many seconds in would depth {} finish?", depth);
        let durations = (0..depth).map(|index| {
            build_duration_given(&self.durations, index)
                .with_item("level", text!("at depth {}", index + 1))
        });
        let calculation = Calculation::sum(durations)
            .with_label(text!("the time at which depth {} would finish", depth));
        let prompt = AnswerPrompt::count("seconds", text, integer(finish_time))
            .with_calculation(calculation);
        SolutionStep::new(content)
            .with_highlights([HighlightId::from_key(index)])
            .with_prompt(prompt)
    }

    fn build_reported_value_given(&self) -> Calculation {
        build_value_given(VALUE_HEADER, &self.values, self.finished_depth - 1)
    }

    fn reported_value(&self) -> i64 {
        self.values[self.finished_depth - 1]
    }
}
