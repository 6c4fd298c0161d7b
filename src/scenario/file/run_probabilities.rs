//! Parses and validates `[probabilities]`, which gives the probability of each finished run, as
//! exam papers do.

use std::ops::Range;

use itertools::Itertools;
use num_traits::One;
use rustc_hash::FxHashSet;

use super::WorldParser;
use super::successors::{evaluate_probability, suggest_probability_total_fix};
use super::symbol_table::DuplicateKeyDetector;
use super::symbol_uses::SymbolKind;
use crate::model::{FinishedRun, Number, Probability, Run, RunPattern, SuffixTable, World};
use crate::notation::format_decimal_or_fraction;
use crate::scenario::{Scenario, TermNames};
use crate::solver::enumerate_runs;
use crate::source::{Evaluator, SpannedExpr, TomlValue};

#[derive(Debug)]
pub(super) struct RunProbabilitiesTemplate {
    entries: Vec<RunProbabilityEntry>,
    /// The span of the key `probabilities`, which is empty if the world has none.
    key_span: Range<usize>,
}

#[derive(Debug)]
struct RunProbabilityEntry {
    pattern: Option<RunPattern>,
    probability: SpannedExpr,
    key: String,
    key_span: Range<usize>,
}

impl RunProbabilitiesTemplate {
    pub fn evaluate(&self, evaluator: &mut Evaluator) -> SuffixTable<Probability> {
        self.entries
            .iter()
            .filter_map(|entry| {
                let probability = evaluate_probability(&entry.probability, evaluator)?;
                Some((entry.pattern.clone()?, probability))
            })
            .collect()
    }
}

impl WorldParser<'_> {
    pub(super) fn parse_run_probabilities(
        &mut self,
        table: &TomlValue,
    ) -> RunProbabilitiesTemplate {
        let example = "probabilities = { \"e0 a0 e1\" = 0.4 }";
        let entries = self
            .reader
            .read_table_entries(table, "probabilities", example);
        let mut patterns = DuplicateKeyDetector::new();
        let entries = entries.iter().filter_map(|entry| {
            let pattern = self
                .parse_run_pattern_key(entry, SymbolKind::State)
                .map(|pattern| RunPattern {
                    is_anchored: true,
                    ..pattern
                })
                .filter(|pattern| {
                    patterns.insert_entry_or_report_duplicate(pattern.clone(), entry, self.reader)
                });
            Some(RunProbabilityEntry {
                pattern,
                probability: self.reader.parse_number_expression(&entry.value)?,
                key: entry.key.clone(),
                key_span: entry.key_span.clone(),
            })
        });
        RunProbabilitiesTemplate {
            entries: entries.collect(),
            key_span: table
                .get_entry("probabilities")
                .map_or_default(|entry| entry.key_span.clone()),
        }
    }
}

/// Checks that each entry is a finished run that agrees with τ, and that the probabilities of each
/// agent's runs total 1. `scenario` must have been evaluated from `template` without errors.
pub(super) fn validate_run_probabilities(
    scenario: &Scenario,
    template: &RunProbabilitiesTemplate,
    evaluator: &mut Evaluator,
) {
    let world = &scenario.world;
    if world.run_probabilities.is_empty() {
        return;
    }
    let runs_by_agent = scenario
        .agents
        .iter()
        .map(|named| enumerate_runs(world, &named.agent).ok())
        .collect_vec();
    let all_runs = runs_by_agent.iter().flatten().flatten();
    let agent_runs = all_runs.map(|finished| &finished.run).collect();

    let initial_diagnostic_count = evaluator.diagnostic_count();
    let evaluated_entries = world.run_probabilities.entries().iter();
    for ((pattern, probability), entry) in evaluated_entries.zip(&template.entries) {
        validate_run_probability_entry(world, pattern, probability, entry, &agent_runs, evaluator);
    }
    if evaluator.diagnostic_count() != initial_diagnostic_count {
        return;
    }
    let span = &template.key_span;
    for (agent, runs) in scenario.agents.iter().zip(&runs_by_agent) {
        if let Some(runs) = runs {
            validate_agent_probability_total(&agent.name, runs, &scenario.names, span, evaluator);
        } else {
            let message = format!("{} has more than 1,000 runs", agent.name);
            let fix = "give the probability of each step in [transitions]";
            evaluator.report_error(span, message, fix);
        }
    }
}

/// `pattern` and `probability` were evaluated from `entry`. `agent_runs` has every agent's runs.
fn validate_run_probability_entry(
    world: &World,
    pattern: &RunPattern,
    probability: &Probability,
    entry: &RunProbabilityEntry,
    agent_runs: &FxHashSet<&Run>,
    evaluator: &mut Evaluator,
) {
    let finished_run = Run::from_elements(&pattern.elements)
        .filter(|run| is_within_horizon(world, run))
        .and_then(|run| FinishedRun::from_run(world, &run));
    let Some(finished_run) = finished_run else {
        let message = format!("the run “{}” cannot happen", entry.key);
        let fix = "write a whole run from the start, as τ allows it";
        evaluator.report_error(&entry.key_span, message, fix);
        return;
    };
    if !agent_runs.contains(&finished_run.run) && !can_run_terminate(world, &finished_run.run) {
        let message = format!("the run “{}” is not finished", entry.key);
        let fix = "give the chances of whole runs, to their ends";
        evaluator.report_error(&entry.key_span, message, fix);
    } else if let Some(product) = finished_run.multiply_transition_probabilities()
        && product != *probability.value()
    {
        let message = format!(
            "by τ this run has probability {}, not {}",
            format_decimal_or_fraction(&product),
            format_decimal_or_fraction(probability.value())
        );
        let fix = "give its probability in one place only";
        evaluator.report_error(&entry.probability.span, message, fix);
    }
}

fn is_within_horizon(world: &World, run: &Run) -> bool {
    run.transitions.is_empty() || !world.is_at_horizon(run.transitions.len() - 1)
}

/// Returns whether `run` has no available action, or has one with no successors.
fn can_run_terminate(world: &World, run: &Run) -> bool {
    let actions = world.available_actions(run);
    let mut transitions = actions.iter().filter_map(|&action| world.tau(run, action));
    actions.is_empty() || transitions.any(|(_, successors)| successors.is_empty())
}

fn validate_agent_probability_total(
    agent_name: &str,
    runs: &[FinishedRun],
    names: &TermNames,
    span: &Range<usize>,
    evaluator: &mut Evaluator,
) {
    let total: Result<Number, &Run> = runs
        .iter()
        .map(|finished| finished.probability().ok_or(&finished.run))
        .sum();
    match total {
        Ok(total) if total.is_one() => {}
        Ok(total) => {
            let fix = suggest_probability_total_fix(&total, runs.len());
            let total = format_decimal_or_fraction(&total);
            let message =
                format!("the probabilities of the runs of {agent_name} total {total}, not 1");
            evaluator.report_error(span, message, fix);
        }
        Err(unlisted_run) => {
            let run = names.format_run(unlisted_run);
            let message = format!("the run {run} of {agent_name} has no probability");
            evaluator.report_error(span, message, format!("add it, as in \"{run}\" = 0.5"));
        }
    }
}
