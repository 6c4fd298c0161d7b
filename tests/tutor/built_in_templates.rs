//! Checks every built-in template over many seeds. A new template is covered automatically.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use agent_tutor::answer::AnswerValue;
use agent_tutor::document::{Block, Document, SymbolTracker};
use agent_tutor::exercise::registered_kinds;
use agent_tutor::model::{Run, RunElement, StateBasedAgent, World};
use agent_tutor::pack::{
    Pack, QuestionInstance, Template, TemplateCheckReport, all_topics, find_marking_inconsistency,
};
use agent_tutor::question::Question;
use agent_tutor::render::render_plain_text;
use agent_tutor::rng::SeededRng;
use agent_tutor::scenario::{Scenario, WorldFile};
use agent_tutor::solver::enumerate_runs;
use agent_tutor::source::SourceFile;
use agent_tutor::ui::explorer::Explorer;
use itertools::Itertools;
use rayon::prelude::*;

use crate::support::symbols::find_unexplained_symbols;
use crate::support::{assert_contains, format_example_pack, solve_to_json};

const SEED_COUNT: u64 = 1000;
/// `Check::Hints` and `Check::Symbols` are slow, so they run only on the seeds below this.
const TEXT_CHECK_SEED_COUNT: u64 = 60;
/// `Check::World` is slower still, so it runs only on the seeds below this.
const WORLD_CHECK_SEED_COUNT: u64 = 5;
/// The number of transitions of a run that `describe_structure` looks at.
const STRUCTURE_DEPTH: usize = 3;

/// The id and the question count of each template that has fewer than 100 questions in total.
const SMALL_TEMPLATES: &[(&str, usize)] = &[
    // There are 3 to 6 states, and 2 to 5 actions.
    ("count-backwards", 16),
    // There are 12 questions, each with 6 permutations of its options.
    ("runs-ideas", 72),
    ("utility-ideas", 72),
];

#[derive(Clone, Copy, PartialEq)]
enum Check {
    Marking,
    Constraints,
    Hints,
    Symbols,
    World,
}

struct Failure {
    check: Check,
    message: String,
}

/// The results of `pack check` and of this file's checks for one template.
struct TemplateResults {
    report: TemplateCheckReport,
    failures: Vec<Failure>,
    world_structures: HashSet<String>,
    mistake_ids: HashSet<String>,
}

/// Instantiation dominates the running time, so the tests share one pass over the templates.
static RESULTS: LazyLock<Vec<TemplateResults>> = LazyLock::new(|| {
    Pack::built_in()
        .templates
        .par_iter()
        .map(check_template)
        .collect()
});

fn check_template(template: &Arc<Template>) -> TemplateResults {
    let mut failures = Vec::new();
    let mut world_structures = HashSet::new();
    let mut mistake_ids = HashSet::new();
    let report = TemplateCheckReport::check_template(template, SEED_COUNT, |instance| {
        failures.extend(check_instance(instance));
        let question = &instance.question;
        world_structures.extend(question.context.scenario.as_deref().map(describe_structure));
        let wrong_answers = question
            .parts
            .iter()
            .flat_map(|part| &part.prompt.known_wrong_answers);
        mistake_ids.extend(wrong_answers.map(|answer| answer.kind.id.to_string()));
    });
    failures.extend(report.errors.iter().map(|error| Failure {
        check: Check::Marking,
        message: format!("{}: {error:?}", template.id),
    }));
    TemplateResults {
        report,
        failures,
        world_structures,
        mistake_ids,
    }
}

fn check_instance(instance: &QuestionInstance) -> Vec<Failure> {
    let mut messages_by_check = vec![(Check::Constraints, check_constraints(instance))];
    if instance.code.seed < TEXT_CHECK_SEED_COUNT {
        messages_by_check.push((Check::Hints, check_hints(&instance.question)));
        messages_by_check.push((Check::Symbols, check_symbols(&instance.question)));
    }
    if let Some(scenario) = instance.explorable_scenario()
        && instance.code.seed < WORLD_CHECK_SEED_COUNT
    {
        messages_by_check.push((Check::World, check_world(&scenario)));
    }
    let mut failures = Vec::new();
    for (check, messages) in messages_by_check {
        failures.extend(messages.iter().map(|message| Failure {
            check,
            message: format!("{}: {message}", instance.code),
        }));
    }
    failures
}

/// Checks that `scenario` can be explored and round-trips through TOML.
fn check_world(scenario: &Arc<Scenario>) -> Vec<String> {
    let mut messages = Vec::new();
    let lazy = Explorer::new_with_lazy_solution(scenario.clone(), 1);
    let eager =
        Explorer::new_with_eager_solution(scenario.clone(), &Default::default(), 1).unwrap();
    if eager.agent_comparison_page() != lazy.agent_comparison_page() && lazy.has_environment() {
        messages.push("the eager and lazy solutions give the agents different values".into());
    }
    for page in [
        lazy.diagram_page(),
        lazy.agent_comparison_page(),
        lazy.solution_page(),
    ] {
        let symbols = find_unexplained_symbols(page);
        if !symbols.is_empty() {
            messages.push(format!("{symbols:?} is not explained"));
        }
    }
    let toml = scenario.to_toml();
    match WorldFile::parse_scenario(&SourceFile::new("saved.toml", toml.clone())) {
        Ok(reloaded) if solve_to_json(&reloaded) == solve_to_json(scenario) => {}
        Ok(_) => messages.push(format!("a TOML round trip changes the solution:\n{toml}")),
        Err(diagnostics) => messages.push(diagnostics.to_string()),
    }
    messages
}

/// Checks that `instance` meets its generator's constraints and can be solved by hand.
fn check_constraints(instance: &QuestionInstance) -> Vec<String> {
    let mut messages = Vec::new();
    let question = &instance.question;
    if !instance.meets_all_constraints {
        messages.push("no generation attempt met all the constraints".into());
    }
    let max_denominator: u32 = if instance.template.level.number() <= 2 {
        100
    } else {
        1000
    };
    for part in &question.parts {
        if let AnswerValue::Number(number) = &part.prompt.expected
            && *number.denom() > max_denominator.into()
        {
            messages.push(format!(
                "the denominator of {number} exceeds {max_denominator}"
            ));
        }
    }
    if let Some(scenario) = &question.context.scenario {
        for named_agent in &scenario.agents {
            let run_count = enumerate_runs(&scenario.world, &named_agent.agent)
                .unwrap()
                .len();
            if run_count > 8 {
                messages.push(format!(
                    "an agent has {run_count} runs, which is more than 8"
                ));
            }
        }
    }
    messages
}

/// Checks that each section has hints that lead to a solution step, and that highlights resolve.
fn check_hints(question: &Question) -> Vec<String> {
    let mut messages = Vec::new();
    let sections = question.sections();
    for section in sections.iter() {
        // The only step of one section among several may be its conclusion, which no hint reveals.
        let has_only_conclusion = sections.len() > 1 && section.step_range.len() == 1;
        let leads_to_step = has_only_conclusion
            || question
                .next_hint(section.part_range.start, section.hint_range.len())
                .is_some();
        if section.hint_range.is_empty() || !leads_to_step {
            messages.push("the hints do not lead to a first solution step".into());
        }
    }
    let visible_highlight_ids: HashSet<_> = question
        .solution_steps
        .iter()
        .map(|step| &step.content)
        .chain([&question.statement])
        .flat_map(Document::collect_texts)
        .flat_map(|text| text.spans())
        .filter_map(|span| span.highlight_id)
        .collect();
    for step in &question.solution_steps {
        let has_visible_highlight = step
            .highlights
            .iter()
            .any(|id| visible_highlight_ids.contains(id));
        if !step.highlights.is_empty() && !has_visible_highlight {
            let step_text = render_plain_text(&step.content);
            messages.push(format!("this step highlights nothing visible: {step_text}"));
        }
    }
    messages
}

/// Checks that each symbol is explained no later than the solution step that first uses it.
fn check_symbols(question: &Question) -> Vec<String> {
    let mut tracker = SymbolTracker::default();
    // `answer_leaks.rs` checks that a withheld symbol is explained after the answer.
    let mut page = question
        .to_document(&mut tracker)
        .with_block(Block::Legend(question.withheld_symbols.clone()));
    let mut steps = question.build_steps_with_legends(&mut tracker).into_iter();
    loop {
        let symbols = find_unexplained_symbols(&page);
        if !symbols.is_empty() {
            return vec![format!("{symbols:?} is not explained")];
        }
        let Some(step) = steps.next() else { break };
        page = page.append(step.content);
    }

    // Text that only some learners see gets its legend when it is displayed.
    let optional_text = SymbolTracker::default().append_legend(collect_optional_text(question));
    let symbols = find_unexplained_symbols(&optional_text);
    if symbols.is_empty() {
        Vec::new()
    } else {
        vec![format!("{symbols:?} is not in the glossary")]
    }
}

/// Returns the hints, the feedback on known wrong answers and the step prompts of `question`.
fn collect_optional_text(question: &Question) -> Document {
    let feedback = question
        .parts
        .iter()
        .flat_map(|part| &part.prompt.known_wrong_answers)
        .map(|answer| Document::from(&answer.feedback));
    let step_prompts = question
        .solution_steps
        .iter()
        .filter_map(|step| Some(step.prompt.as_ref()?.to_document()));
    question
        .hints
        .iter()
        .cloned()
        .chain(feedback)
        .chain(step_prompts)
        .fold(Document::new(), Document::append)
}

/// Returns a canonical form of `scenario` that ignores names, numbers and the order of branches.
fn describe_structure(scenario: &Scenario) -> String {
    let world = &scenario.world;
    let run_trees = world
        .initial_states
        .states()
        .map(|state| describe_run_tree(world, &Run::from_initial_state(state)))
        .sorted()
        .join("");
    let state_based_agents = scenario
        .agents
        .iter()
        .filter_map(|agent| agent.as_state_based())
        .map(describe_state_based_agent)
        .join("");
    let state_counts_per_percept = world
        .see
        .to_sorted_entries()
        .into_iter()
        .map(|(_, percept)| RunElement::from(percept))
        .counts()
        .into_values()
        .sorted()
        .collect_vec();
    let dimensions = if world.transitions.is_empty() {
        (scenario.names.states.len(), scenario.names.actions.len())
    } else {
        (0, 0)
    };
    format!("{run_trees}{state_based_agents}{state_counts_per_percept:?}{dimensions:?}")
}

/// Returns the tree of the continuations of `run`, as nested brackets in sorted order.
fn describe_run_tree(world: &World, run: &Run) -> String {
    if run.transitions.len() >= STRUCTURE_DEPTH {
        return "()".into();
    }
    let mut branches = Vec::new();
    for action in world.available_actions(run) {
        let (_, successors) = world.tau(run, action).unwrap();
        let subtrees = successors
            .states()
            .map(|state| describe_run_tree(world, &run.with_step(action, state)))
            .sorted()
            .join("");
        branches.push(format!("[{subtrees}]"));
    }
    branches.sort();
    format!("({})", branches.concat())
}

fn describe_state_based_agent(agent: &StateBasedAgent) -> String {
    let mut updates = Vec::new();
    for (&(internal_state, _), update) in agent.next.iter() {
        let offset = if agent.is_counter {
            update.offset.signum()
        } else {
            update.offset
        };
        updates.push((internal_state, update.multiplier, offset));
    }
    format!("{updates:?}{}", agent.actions.len())
}

#[track_caller]
fn assert_no_failures(messages: &[String]) {
    assert!(messages.is_empty(), "\n{}", messages.join("\n"));
}

/// Asserts that every template passes `check`, and reports the first failure of each that does not.
#[track_caller]
fn assert_check_passes(check: Check) {
    let mut messages = Vec::new();
    for results in RESULTS.iter() {
        let mut failures = results
            .failures
            .iter()
            .filter(|failure| failure.check == check);
        if let Some(first) = failures.next() {
            messages.push(format!("{} (and {} more)", first.message, failures.count()));
        }
    }
    assert_no_failures(&messages);
}

fn select_results_by_kind(kind_id: &str) -> impl Iterator<Item = &'static TemplateResults> {
    RESULTS
        .iter()
        .filter(move |results| results.report.template.kind_id == kind_id)
}

#[test]
fn every_question_accepts_its_expected_answer_and_identifies_each_known_wrong_answer() {
    assert_check_passes(Check::Marking);
}

#[test]
fn every_question_meets_its_constraints_and_size_limits() {
    assert_check_passes(Check::Constraints);
}

#[test]
fn every_question_has_hints_and_valid_highlights() {
    assert_check_passes(Check::Hints);
}

#[test]
fn every_symbol_is_explained_by_its_first_use() {
    assert_check_passes(Check::Symbols);
}

#[test]
fn the_world_of_every_question_round_trips_and_can_be_explored() {
    assert_check_passes(Check::World);
}

#[test]
fn every_template_generates_at_least_100_distinct_questions() {
    let mut messages = Vec::new();
    for results in RESULTS.iter() {
        let template_id = results.report.template.id.as_str();
        let question_count = results.report.text_digests.len();
        if question_count < 100 && !SMALL_TEMPLATES.contains(&(template_id, question_count)) {
            messages.push(format!(
                "{template_id} generates {question_count} questions"
            ));
        }
    }
    assert_no_failures(&messages);
}

#[test]
fn every_kind_with_worlds_has_at_least_10_world_structures_from_level_2() {
    let mut messages = Vec::new();
    for kind_id in registered_kinds().map(|kind| kind.info.kind_id) {
        let structure_count = select_results_by_kind(kind_id)
            .filter(|results| results.report.template.level.number() >= 2)
            .flat_map(|results| &results.world_structures)
            .unique()
            .count();
        if (1..10).contains(&structure_count) {
            messages.push(format!("{kind_id} has {structure_count} world structures"));
        }
    }
    assert_no_failures(&messages);
}

#[test]
fn on_each_example_world_a_kind_generates_valid_questions_or_reports_its_requirement() {
    let world_names = [
        "two-agents",
        "history-matters",
        "last-chance",
        "reactor",
        "thermostat",
    ];
    let mut messages = Vec::new();
    let mut supported_kind_ids = HashSet::new();
    for (world_name, kind) in world_names
        .into_iter()
        .cartesian_product(registered_kinds())
    {
        let kind_id = kind.info.kind_id;
        let text =
            format_example_pack(&format!("{world_name}.toml"), &format!("ask = '{kind_id}'"));
        let pack = match Pack::parse(SourceFile::new(world_name, text), world_name) {
            Ok(pack) => pack,
            Err(diagnostics) => {
                assert_contains(&diagnostics.to_string(), &format!("{kind_id} needs"));
                continue;
            }
        };
        supported_kind_ids.insert(kind_id);
        for seed in 0..4 {
            let question = pack.templates[0].instantiate(seed).unwrap().question;
            let inconsistency = find_marking_inconsistency(&question);
            for message in inconsistency.into_iter().chain(check_symbols(&question)) {
                messages.push(format!("{kind_id} on {world_name}: {message}"));
            }
        }
    }
    assert_no_failures(&messages);
    assert!(supported_kind_ids.len() >= 26, "{supported_kind_ids:?}");
}

#[test]
fn default_topics_have_levels_1_to_4_and_extra_topics_have_levels_1_to_3() {
    for topic in all_topics() {
        let levels = Pack::built_in()
            .templates
            .iter()
            .filter(|template| template.topic_id == topic.id)
            .map(|template| template.level.number())
            .sorted()
            .dedup()
            .collect_vec();
        let max_level = if topic.is_extra { 3 } else { 4 };
        assert_eq!(levels, (1..=max_level).collect_vec(), "{}", topic.id);
    }
}

#[test]
fn every_kind_identifies_at_least_2_mistake_kinds() {
    let mut messages = Vec::new();
    for kind_id in registered_kinds().map(|kind| kind.info.kind_id) {
        let mistake_ids = select_results_by_kind(kind_id)
            .flat_map(|results| &results.mistake_ids)
            .unique()
            .collect_vec();
        if mistake_ids.len() < 2 {
            messages.push(format!("{kind_id} has only {mistake_ids:?}"));
        }
    }
    assert_no_failures(&messages);
}

#[test]
fn no_constant_guess_exceeds_the_baseline_success_rate_by_10_points() {
    let mut messages = Vec::new();
    for TemplateResults { report, .. } in RESULTS.iter() {
        if report.guessability.has_free_text_answer {
            continue;
        }
        let baseline_rate = report.guessability.baseline_success_rate();
        for (guess, correct_count) in report.guessability.correct_counts_by_guess.iter() {
            let success_rate = *correct_count as f64 / SEED_COUNT as f64;
            if success_rate > baseline_rate + 0.1 {
                messages.push(format!(
                    "{}: {guess} is correct {correct_count} times, against a baseline rate of \
                     {baseline_rate:.2}",
                    report.template.id
                ));
            }
        }
    }
    assert_no_failures(&messages);
}

#[test]
fn mistake_ids_and_descriptions_correspond_one_to_one() {
    let mistake_kinds = Pack::built_in()
        .templates
        .iter()
        .flat_map(|template| (0..8).map(|seed| template.instantiate(seed).unwrap()))
        .flat_map(|instance| instance.question.parts)
        .flat_map(|part| part.prompt.known_wrong_answers)
        .map(|answer| answer.kind)
        .unique()
        // A concept question derives a mistake's description from its id, and may share that id
        // with a mistake in a calculation.
        .filter(|kind| kind.description != kind.id.as_str().replace('-', " "))
        .collect_vec();
    let ids = mistake_kinds.iter().map(|kind| kind.id.as_str());
    let descriptions = mistake_kinds.iter().map(|kind| &*kind.description);
    let duplicates = ids
        .chain(descriptions)
        .duplicates()
        .map(ToString::to_string);
    assert_no_failures(&duplicates.collect_vec());
}

/// Makes a sequence of RNG calls in which the second call depends on the result of the first.
fn make_dependent_rng_calls(rng: &mut SeededRng) -> Vec<i64> {
    match rng.random_index(3) {
        0 => vec![],
        1 => vec![rng.random_integer_between(-1, 1)],
        _ => rng.shuffle_items([7, 8, 9]),
    }
}

#[test]
fn replaying_recorded_calls_advances_the_rng_as_repeating_them_would() {
    let mut reference_rng = SeededRng::new("repeat", 1);
    let mut replaying_rng = SeededRng::new("repeat", 1);
    let mut recordings = Vec::new();
    for _ in 0..300 {
        let (calls, _) = reference_rng.record_calls(make_dependent_rng_calls);
        let is_repeat = recordings.contains(&calls);
        assert_eq!(
            replaying_rng.skip_calls_if_matching_recording(&recordings),
            is_repeat
        );
        if !is_repeat {
            let (new_calls, _) = replaying_rng.record_calls(make_dependent_rng_calls);
            recordings.push(new_calls);
        }
        assert_eq!(
            replaying_rng.random_index(1 << 30),
            reference_rng.random_index(1 << 30)
        );
    }
    // The three branches have 1, 3 and 3! possible results.
    assert_eq!(recordings.len(), 1 + 3 + 6);
}
