//! Reports the errors that appear only when the runs of a world are explored.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{AllActionsPolicy, Run, Scoring, State};
use crate::notation::find_closest_name;
use crate::scenario::{NamedAgent, Scenario, WorldTooLargeError};
use crate::solver::{EnumerationError, SolverBudget, WorldEvaluationError, find_world_errors};
use crate::source::{Evaluator, MAX_DIAGNOSTICS, TomlValue};

/// One more than a report prints, so that it can say that there are more.
const MAX_WORLD_ERRORS: usize = MAX_DIAGNOSTICS + 1;

/// The spans at which the errors in a world's runs are reported. An absent key has an empty span.
#[derive(Debug)]
pub(super) struct WorldSpans {
    start_value: Option<Range<usize>>,
    /// The key `horizon`, or else `transitions`.
    size_key: Range<usize>,
    utility_key: Range<usize>,
    /// In file order.
    transition_keys: Vec<Range<usize>>,
    agent_keys: FxHashMap<String, Range<usize>>,
}

impl WorldSpans {
    pub fn from_table(table: &TomlValue) -> Self {
        let find_key_span = |key| Some(table.get_entry(key)?.key_span.clone());
        let transitions = table.get_entries("transitions").iter();
        Self {
            start_value: table.get("start").map(|start| start.span.clone()),
            size_key: find_key_span("horizon")
                .or(find_key_span("transitions"))
                .unwrap_or_default(),
            utility_key: find_key_span("utility").unwrap_or_default(),
            transition_keys: transitions.map(|entry| entry.key_span.clone()).collect(),
            agent_keys: ["agents", "machines"]
                .into_iter()
                .flat_map(|key| table.get_entries(key))
                .map(|entry| (entry.key.clone(), entry.key_span.clone()))
                .collect(),
        }
    }
}

pub(super) fn validate_run_termination_and_coverage(
    scenario: &Scenario,
    spans: &WorldSpans,
    evaluator: &mut Evaluator,
) {
    if let Some(start_span) = &spans.start_value
        && let Some(MisspeltName { actual, intended }) = find_misspelt_initial_state(scenario)
    {
        let message = format!("no transition leaves the start, “{actual}”");
        evaluator.report_error(start_span, message, format!("did you mean “{intended}”?"));
        return;
    }
    let mut reporter = WorldErrorReporter::new(scenario, spans, evaluator);
    let world = &scenario.world;
    let mut budget = SolverBudget::full();
    // With a horizon and summed scores, every run ends and no state needs a score.
    if world.horizon.is_none() || world.effective_scoring() != Scoring::Sum {
        let errors = find_world_errors(world, &AllActionsPolicy, MAX_WORLD_ERRORS, &mut budget);
        reporter.report_errors(&errors, None);
        if let [WorldEvaluationError::NonTerminating(_) | WorldEvaluationError::Enumeration(_)] =
            errors[..]
        {
            return;
        }
    }
    for agent in &scenario.agents {
        let errors = find_world_errors(world, &agent.agent, MAX_WORLD_ERRORS, &mut budget);
        reporter.report_errors(&errors, Some(agent));
        if let [WorldEvaluationError::Enumeration(EnumerationError::LimitExceeded(_))] = errors[..]
        {
            return;
        }
    }
}

/// Converts the solver's errors to diagnostics.
struct WorldErrorReporter<'a> {
    scenario: &'a Scenario,
    spans: &'a WorldSpans,
    evaluator: &'a mut Evaluator,
    /// The states whose missing score has been reported.
    unscored_states: FxHashSet<State>,
}

impl<'a> WorldErrorReporter<'a> {
    fn new(scenario: &'a Scenario, spans: &'a WorldSpans, evaluator: &'a mut Evaluator) -> Self {
        Self {
            scenario,
            spans,
            evaluator,
            unscored_states: FxHashSet::default(),
        }
    }

    /// `errors` are in the runs of `agent` or, with `None`, in those of all possible agents.
    fn report_errors(&mut self, errors: &[WorldEvaluationError], agent: Option<&NamedAgent>) {
        for error in errors {
            match error {
                WorldEvaluationError::NonTerminating(run) => self.report_non_terminating_run(run),
                WorldEvaluationError::MissingScore(run) => self.report_missing_score(run),
                WorldEvaluationError::Enumeration(EnumerationError::MissingRule(run)) => {
                    if let Some(agent) = agent {
                        self.report_missing_rule(agent, run);
                    }
                }
                WorldEvaluationError::Enumeration(EnumerationError::LimitExceeded(_)) => {
                    let WorldTooLargeError { cause, fix } =
                        self.scenario.build_too_large_error(error, agent);
                    self.evaluator
                        .report_error(&self.spans.size_key, cause, fix);
                }
            }
        }
    }

    fn report_non_terminating_run(&mut self, run: &Run) {
        let span = self.find_last_transition_key_span(run).unwrap_or_default();
        let run = self.scenario.names.format_run(run);
        let message = format!("a run can go on for ever: {run} …");
        let fix = "add a horizon at the top, as in horizon = 3";
        self.evaluator.report_error(&span, message, fix);
    }

    fn report_missing_score(&mut self, run: &Run) {
        if !self.unscored_states.insert(run.last_state()) {
            return;
        }
        let Scenario { world, names, .. } = self.scenario;
        let state = names.name_of(run.last_state());
        // A misspelt successor is a new state, which first shows up as one with no score. Numbered
        // names are all similar, so none is suggested for them.
        let is_numbered = state.contains(char::is_numeric);
        let suggestions = world
            .state_scores
            .entries()
            .iter()
            .filter_map(|(pattern, _)| Some(names.name_of(*pattern.elements.last()?)))
            .filter(|&scored_state| !is_numbered && scored_state != state);
        let message = format!(
            "the run {} needs a score for {state}",
            names.format_run(run)
        );
        let fix = format!("add one to [utility], as in \"{state}\" = 0");
        self.evaluator.report_unknown_name(
            &self.spans.utility_key,
            state,
            message,
            suggestions,
            &fix,
        );
    }

    fn report_missing_rule(&mut self, agent: &NamedAgent, run: &Run) {
        let Scenario { world, names, .. } = self.scenario;
        let actions = world
            .available_actions(run)
            .into_iter()
            .map(|action| names.name_of(action))
            .join(" or ");
        let fix = if let Some(state_based) = agent.as_state_based() {
            let percepts = run
                .states()
                .map(|state| state_based.see.see(state))
                .collect_vec();
            let internal_state = state_based
                .trace_percepts(&percepts)
                .last()
                .map_or(state_based.initial_state, |step| step.state_after);
            let internal_state = agent.format_internal_state(internal_state);
            format!("give its memory {internal_state} an action: {actions}")
        } else {
            let state = names.name_of(run.last_state());
            format!("give it an action for {state}: {actions}")
        };
        let name = agent.name.as_str();
        let message = format!("{name} has no rule after the run {}", names.format_run(run));
        self.evaluator
            .report_error(&self.spans.agent_keys[name], message, fix);
    }

    /// Returns the span of the key of τ that gives the last transition of `run`.
    fn find_last_transition_key_span(&self, run: &Run) -> Option<Range<usize>> {
        let world = &self.scenario.world;
        let &(action, _) = run.transitions.last()?;
        let (pattern, _) = world.tau(&run.prefix(run.transitions.len() - 1), action)?;
        let transitions = world.transitions.entries();
        let index = transitions.iter().position(|(key, _)| key == pattern)?;
        self.spans.transition_keys.get(index).cloned()
    }
}

struct MisspeltName<'a> {
    actual: &'a str,
    intended: &'a str,
}

/// A misspelt initial state is a new state, which no transition leaves.
fn find_misspelt_initial_state(
    Scenario { world, names, .. }: &Scenario,
) -> Option<MisspeltName<'_>> {
    let initial_state = world.initial_states.states().exactly_one().ok()?;
    if !world
        .available_actions(&Run::from_initial_state(initial_state))
        .is_empty()
    {
        return None;
    }
    let actual = names.name_of(initial_state);
    // Numbered names are all similar, so a candidate must have the same digits.
    let extract_digits = |name: &str| name.matches(char::is_numeric).join("");
    let candidates = world
        .transitions
        .entries()
        .iter()
        .filter_map(|(pattern, _)| Some(names.name_of(*pattern.elements.first()?)))
        .filter(|candidate| extract_digits(candidate) == extract_digits(actual));
    let intended = find_closest_name(actual, candidates)?;
    (intended != actual).then_some(MisspeltName { actual, intended })
}
