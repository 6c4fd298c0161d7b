//! Marks an answer that is a run, and explains why a given run cannot happen.

use std::sync::Arc;

use crate::answer::{AnswerParseError, RunParser};
use crate::exercise::prelude::*;

pub const IMPOSSIBLE_RUN: MistakeKind = MistakeKind::new(
    "impossible-run",
    "giving a run that the environment does not allow",
);

/// Describes the first invalid step of `run`. Returns `None` if the environment allows `run`.
pub fn explain_impossible_run(formatter: ScenarioFormatter, run: &Run) -> Option<Text> {
    let world = formatter.world;
    let Some(valid_action_count) = world.valid_prefix_len(run).checked_sub(1) else {
        let initial_state = formatter.format_name(run.initial_state);
        return Some(text!("No run starts in {}.", initial_state));
    };
    let &(action, state) = run.transitions.get(valid_action_count)?;
    let history = run.prefix(valid_action_count);

    if !world.is_at_horizon(valid_action_count)
        && let Some((_, successors)) = world.tau(&history, action)
    {
        Some(text!(
            "After {} the next state is one of {}, so it cannot be {}.",
            formatter.format_run_and_action(&history, action),
            Text::format_set(formatter.format_names(successors.states())),
            formatter.format_name(state)
        ))
    } else if world.available_actions(&history).is_empty() {
        Some(text!(
            "The run is over after {}.",
            formatter.format_run(&history)
        ))
    } else {
        Some(text!(
            "After {}, {} is not listed.",
            formatter.format_run(&history),
            formatter.format_name(action)
        ))
    }
}

/// Describes the point at which `run`, which the environment must allow, leaves `agent_runs`.
/// Returns `None` if `run` is one of `agent_runs`.
pub fn explain_divergence_from_agent(
    formatter: ScenarioFormatter,
    agent: &NamedAgent,
    agent_runs: &[FinishedRun],
    run: &Run,
) -> Option<Text> {
    let find_extension = |history: &Run| {
        let mut candidates = agent_runs.iter().map(|finished| &finished.run);
        candidates.find(|candidate| candidate.starts_with(history))
    };
    let common_prefix = run
        .prefixes()
        .take_while(|history| find_extension(history).is_some())
        .last()?;
    let format_next_action = |run: &Run| {
        let &(action, _) = run.transitions.get(common_prefix.transitions.len())?;
        Some(formatter.format_name(action))
    };
    let agent_action = format_next_action(find_extension(&common_prefix)?);
    let given_action = format_next_action(run);
    if agent_action.is_none() && given_action.is_none() {
        return None;
    }
    Some(text!(
        "After {history}, {agent} {behaviour}{contrast}.",
        history = formatter.format_run(&common_prefix),
        agent = Text::identifier(&agent.name),
        behaviour = agent_action.map_or("ends the run".into(), |action| text!("does {}", action)),
        contrast = given_action.map(|action| text!(", not {}", action)),
    ))
}

/// Returns `run` with its last state replaced by one that the environment does not allow.
pub fn build_impossible_run(formatter: ScenarioFormatter, run: &Run) -> Option<Run> {
    let &(last_action, _) = run.transitions.last()?;
    let history = run.prefix(run.transitions.len() - 1);
    let states = formatter.names.all_states().collect_vec();
    states
        .into_iter()
        .rev()
        .map(|state| history.with_step(last_action, state))
        .find(|candidate| explain_impossible_run(formatter, candidate).is_some())
}

/// Creates a part whose answer is a finished run.
///
/// A proper prefix of one of `finished_runs` is a parse error, so it costs no marks. `validate`
/// receives only runs that the environment allows. For `candidate_mistakes`, see
/// [`Part::with_candidate_mistakes`].
pub fn build_part_asking_for_finished_run(
    scenario: &Arc<Scenario>,
    prompt_text: Text,
    expected: &Run,
    finished_runs: Vec<Run>,
    candidate_mistakes: impl IntoIterator<Item = Run>,
    validate: impl Fn(ScenarioFormatter, &Run) -> ValidationResult + 'static,
) -> Part {
    let prompt = AnswerPrompt::new(
        "run",
        prompt_text,
        AnswerFormat::Run(RunParser::from_scenario(scenario)),
        AnswerValue::Run(expected.clone()),
    );
    let impossible_run = build_impossible_run(ScenarioFormatter::new(scenario), expected);
    let candidate_mistakes = candidate_mistakes.into_iter().chain(impossible_run);
    let scenario = scenario.clone();
    Part::with_validator(prompt, move |run: &Run| {
        let formatter = ScenarioFormatter::new(&scenario);
        match explain_impossible_run(formatter, run) {
            Some(explanation) => Err(WrongAnswerFeedback::new(IMPOSSIBLE_RUN, explanation)),
            None => validate(formatter, run),
        }
    })
    .with_candidate_mistakes(candidate_mistakes.map(AnswerValue::Run))
    .with_input_check(move |value| match value {
        AnswerValue::Run(run) if is_unfinished(run, &finished_runs) => Err(AnswerParseError::new(
            "that run is not finished: carry it on to its end",
        )),
        _ => Ok(()),
    })
}

fn is_unfinished(run: &Run, finished_runs: &[Run]) -> bool {
    !finished_runs.contains(run) && finished_runs.iter().any(|longer| longer.starts_with(run))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::State;

    fn build_run(states: &[usize]) -> Run {
        Run {
            initial_state: State(0),
            transitions: states
                .iter()
                .map(|&state| (Action(0), State(state)))
                .collect(),
        }
    }

    #[test]
    fn a_proper_prefix_of_a_finished_run_is_unfinished() {
        assert!(is_unfinished(&build_run(&[1]), &[build_run(&[1, 2])]));
    }

    #[test]
    fn a_finished_run_is_not_unfinished_even_if_another_extends_it() {
        let finished_runs = [build_run(&[1]), build_run(&[1, 2])];
        assert!(!is_unfinished(&build_run(&[1]), &finished_runs));
    }

    #[test]
    fn a_run_that_no_finished_run_extends_is_left_to_the_validator() {
        assert!(!is_unfinished(&build_run(&[2]), &[build_run(&[1, 2])]));
    }
}
