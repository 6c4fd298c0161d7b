//! Asks how many states a depth-limited search expands.

use crate::exercise::prelude::*;
use crate::solver::count_nodes_per_level;

const EXPANDS_HORIZON: MistakeKind =
    MistakeKind::new("expands-horizon", "expanding the states at the horizon");
const OMITS_ROOT: MistakeKind = MistakeKind::new(
    "forgets-first-state",
    "leaving out the state that the search starts from",
);
const ASSUMES_ONE_SUCCESSOR: MistakeKind =
    MistakeKind::new("one-result-each", "giving each action only one result");

const AGENTS: [&str; 4] = [
    "A rover",
    "A game player",
    "A delivery drone",
    "A trading agent",
];

const ACTION_COUNT_HIGHLIGHT_KEY: &str = "action count";
const SUCCESSOR_COUNT_HIGHLIGHT_KEY: &str = "successor count";

pub(super) struct Problem {
    agent: &'static str,
    action_count: usize,
    successors_per_action: usize,
    depth: usize,
}

impl Problem {
    pub fn generate(rng: &mut SeededRng) -> Self {
        Self {
            agent: rng.choose_from_array(AGENTS),
            action_count: rng.random_count(IntRange(2, 5)),
            successors_per_action: rng.random_count(IntRange(1, 3)),
            depth: rng.random_count(IntRange(2, 4)),
        }
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint("Count the tree one level at a time. The present state is at depth 0.")
    }

    fn build_statement(&self) -> Text {
        text!(
            "{agent} looks {depth} actions ahead from its present state. Every state has \
             {action_count} actions, every action has {successors}, and no state is met twice. To \
             expand a state is to work out the states right after it. States at the horizon are \
             only estimated.",
            agent = self.agent,
            depth = self.depth,
            action_count = Text::from(self.action_count)
                .with_highlight_id(HighlightId::from_key(ACTION_COUNT_HIGHLIGHT_KEY)),
            successors =
                Text::format_count_with_noun(self.successors_per_action, "possible result")
                    .with_highlight_id(HighlightId::from_key(SUCCESSOR_COUNT_HIGHLIGHT_KEY))
        )
    }

    fn build_part(&self) -> Part {
        let node_count = count_expanded_nodes(self.branching_factor(), self.depth);
        AnswerPrompt::count(
            "states",
            text!("How many states does it expand?"),
            node_count,
        )
        .with_calculation(self.build_node_count_calculation())
        .with_known_wrong_answers(self.list_mistakes())
        .into()
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 3] {
        let branching_factor = self.branching_factor();
        [
            EXPANDS_HORIZON.into_numeric_wrong_answer(
                integer(count_expanded_nodes(branching_factor, self.depth + 1)),
                "counts the states at the horizon, which are not expanded.",
            ),
            OMITS_ROOT.into_numeric_wrong_answer(
                integer(count_expanded_nodes(branching_factor, self.depth) - 1),
                "leaves out the present state, which is expanded first.",
            ),
            ASSUMES_ONE_SUCCESSOR.into_numeric_wrong_answer(
                integer(count_expanded_nodes(self.action_count, self.depth)),
                text!(
                    "gives each action one result, but it has {}.",
                    self.successors_per_action
                ),
            ),
        ]
    }

    fn build_solution_steps(&self) -> [SolutionStep; 2] {
        let branching_factor = self.build_branching_factor_calculation();
        let content = text!(
            "Each state leads to {} states.",
            branching_factor.format_equation()
        );
        let text = text!("How many states come right after each state?");
        let prompt = AnswerPrompt::count("states", text, self.branching_factor())
            .with_calculation(branching_factor);
        let node_count = self.build_node_count_calculation();
        let conclusion = text!(
            "It expands those at depths 0 to {}: {}.",
            self.depth - 1,
            node_count.format_equation()
        );
        [
            SolutionStep::new(content).with_prompt(prompt),
            SolutionStep::new(conclusion).with_calculation(&node_count),
        ]
    }

    fn build_branching_factor_calculation(&self) -> Calculation {
        let action_count = Calculation::count(self.action_count, "the number of actions")
            .with_highlights([HighlightId::from_key(ACTION_COUNT_HIGHLIGHT_KEY)]);
        let successor_count = Calculation::count(
            self.successors_per_action,
            "the number of results of an action",
        )
        .with_highlights([HighlightId::from_key(SUCCESSOR_COUNT_HIGHLIGHT_KEY)]);
        (action_count * successor_count).with_label("the number of states right after each state")
    }

    fn build_node_count_calculation(&self) -> Calculation {
        let branching_factor = self.build_branching_factor_calculation();
        let levels = (0..self.depth).map(|depth| {
            let level_size = match depth {
                0 => Calculation::constant(integer(1)),
                _ => Calculation::power(
                    branching_factor.clone(),
                    Calculation::constant(integer(depth)),
                ),
            };
            level_size
                .with_label(text!("the number of states at depth {}", depth))
                .with_item("level", text!("at depth {}", depth))
        });
        Calculation::sum(levels).with_label("the number of states that it expands")
    }

    fn branching_factor(&self) -> usize {
        self.action_count * self.successors_per_action
    }
}

/// Yields the number of nodes at each depth from 0 to `depth - 1`.
fn iter_level_sizes(branching_factor: usize, depth: usize) -> impl Iterator<Item = usize> {
    std::iter::once(1).chain(count_nodes_per_level(branching_factor, depth - 1))
}

fn count_expanded_nodes(branching_factor: usize, depth: usize) -> usize {
    iter_level_sizes(branching_factor, depth).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_of_depth_one_expands_only_the_root() {
        assert_eq!(count_expanded_nodes(5, 1), 1);
    }

    #[test]
    fn nodes_at_the_horizon_are_not_expanded() {
        assert_eq!(count_expanded_nodes(3, 3), 13);
    }
}
