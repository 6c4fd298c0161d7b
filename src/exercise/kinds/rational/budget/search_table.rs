//! The table of search depths that both budget questions use. Row `index` is depth `index + 1`.

use crate::exercise::prelude::*;

pub(super) const MAX_DEPTH: usize = 4;
pub(super) const PLANNERS: [&str; 4] = [
    "A route planner",
    "A game player",
    "A rover",
    "A warehouse robot",
];

/// Generates the seconds that a search to each depth takes, which grow geometrically.
pub(super) fn generate_search_durations_by_depth(rng: &mut SeededRng) -> [i64; MAX_DEPTH] {
    let first_duration = rng.random_integer_between(1, 4);
    let growth_factor = rng.random_integer_between(2, 3);
    std::array::from_fn(|index| first_duration * growth_factor.pow(index as u32))
}

pub(super) fn build_search_table(durations: &[i64], value_header: &str, values: &[i64]) -> Table {
    let rows = (0..MAX_DEPTH).map(|index| {
        [
            (index + 1).into(),
            durations[index].into(),
            values[index].into(),
        ]
    });
    Table::new(["Depth", "seconds", value_header], rows).with_highlightable_rows()
}

pub(super) fn build_duration_given(durations: &[i64], index: usize) -> Calculation {
    let label = text!("the time that the search to depth {} takes", index + 1);
    Calculation::given(GivenKind::Cost, integer(durations[index]), label)
        .with_highlights([HighlightId::from_key(index)])
}

/// Builds the given for `values[index]`, which is confusable with those of the adjacent rows.
pub(super) fn build_value_given(value_header: &str, values: &[i64], index: usize) -> Calculation {
    let format_label = |index: usize| text!("the {} at depth {}", value_header, index + 1);
    let mut given = Calculation::given(
        GivenKind::Score,
        integer(values[index]),
        format_label(index),
    )
    .with_highlights([HighlightId::from_key(index)]);
    for (other_index, &value) in values.iter().enumerate() {
        if other_index.abs_diff(index) == 1 {
            given = given.with_confusable(integer(value), format_label(other_index));
        }
    }
    given
}

/// Builds a part whose answer follows from the depth that the learner gave in the first part.
pub(super) fn build_part_with_depth_follow_through(
    prompt: AnswerPrompt,
    values_by_depth: Vec<Number>,
) -> Part {
    Part::from(prompt).with_follow_through(move |earlier_values| {
        let depth = earlier_values.first()?.as_number()?;
        let index = (0..MAX_DEPTH).find(|index| integer(index + 1) == *depth)?;
        Some(FollowThroughAnswer::new(&values_by_depth[index]))
    })
}
