//! Runs every kind of question, `solve` and the exports on random valid worlds, many of which are
//! degenerate.

use std::sync::Arc;

use agent_tutor::document::{Document, SymbolTracker};
use agent_tutor::explain::build_worked_solution;
use agent_tutor::export::{MoodleQuiz, Worksheet, question_to_json, scenario_solution_to_json};
use agent_tutor::pack::{Pack, find_marking_inconsistency};
use agent_tutor::question::Question;
use agent_tutor::rng::SeededRng;
use agent_tutor::scenario::{Scenario, WorldFile};
use agent_tutor::source::SourceFile;
use agent_tutor::ui::explorer::Explorer;
use itertools::Itertools;
use rayon::prelude::*;

use crate::support::{assert_contains, solve_scenario};

/// The environment variable `RANDOM_WORLD_COUNT` overrides this, for a longer search.
const DEFAULT_WORLD_COUNT: u64 = 120;
const SEEDS_PER_TEMPLATE: u64 = 4;

/// Substrings that result from formatting an empty list, or a count of 1 as a plural.
const MALFORMED_FRAGMENTS: &[&str] = &[
    "  ", " .", " ,", " ?", " ;", " :", ": =", "= =", "({})", "()", "..", "are 1 ", "All 1 ",
    "the 1 ",
];
const PLURAL_NOUNS: &str = "actions agents behaviours choices costs entries groups histories \
                            memories outcomes percepts results rows rules runs states steps \
                            tables times values ways";
/// Words that can stand between a count and its noun.
const ADJECTIVES: &str =
    "purely reactive standard different distinct finished free possible internal listed";

/// Builds a world file with 1 to 5 states and 1 to 3 actions, in which each other feature is
/// present at random.
struct WorldFileBuilder {
    rng: SeededRng,
    state_count: usize,
    action_count: usize,
    has_probabilities: bool,
    lines: Vec<String>,
}

impl WorldFileBuilder {
    fn new(seed: u64) -> Self {
        let mut rng = SeededRng::new("random worlds", seed);
        Self {
            state_count: 1 + rng.random_index(5),
            action_count: 1 + rng.random_index(3),
            has_probabilities: rng.random_bool_with_probability(4, 5),
            rng,
            lines: Vec::new(),
        }
    }

    fn build(mut self) -> String {
        self.add_settings();
        self.add_transitions();
        if self.rng.random_bool_with_probability(3, 4) {
            self.add_state_table("utility", |rng| {
                rng.random_integer_between(-2, 5).to_string()
            });
        }
        let has_percepts = self.rng.random_bool_with_probability(1, 4);
        if has_percepts {
            self.add_state_table("see", |rng| format!("'p{}'", rng.random_index(2)));
        }
        self.add_reactive_agents();
        if self.rng.random_bool_with_probability(1, 4) {
            self.add_counter_agent(if has_percepts {
                ""
            } else {
                "next.e0 = 'i + 1', "
            });
        }
        if self.rng.random_bool_with_probability(1, 4) {
            self.lines.push("costs.a0 = 1".into());
        }
        if self.rng.random_bool_with_probability(1, 2) {
            self.add_task_condition("reach");
        }
        if self.rng.random_bool_with_probability(1, 3) {
            self.add_task_condition("avoid");
        }
        self.lines.join("\n")
    }

    fn add_settings(&mut self) {
        let states = (0..self.state_count).map(|index| format!("e{index}"));
        let actions = (0..self.action_count).map(|index| format!("a{index}"));
        let start = if self.rng.random_bool_with_probability(1, 6) {
            self.generate_successors()
        } else {
            "'e0'".into()
        };
        let horizon = self.rng.random_index(4);
        let scoring = self
            .rng
            .choose_from_array(["last", "sum", "mean", "worst", "best"]);
        self.lines.extend([
            format!("states = {:?}", states.collect_vec()),
            format!("actions = {:?}", actions.collect_vec()),
            format!("start = {start}"),
            format!("horizon = {horizon}"),
            format!("scoring = '{scoring}'"),
        ]);
    }

    fn add_transitions(&mut self) {
        let mut keys = vec!["e0 a0".to_owned()];
        let pairs = (0..self.state_count).cartesian_product(0..self.action_count);
        for (state, action) in pairs.skip(1) {
            if self.rng.random_bool_with_probability(3, 5) {
                keys.push(format!("e{state} a{action}"));
            }
            if self.rng.random_bool_with_probability(1, 12) {
                keys.push(format!("e0 a0 e{state} a{action}"));
            }
        }
        for key in keys {
            let successors = if self.rng.random_bool_with_probability(1, 7) {
                "[]".into()
            } else {
                self.generate_successors()
            };
            self.lines
                .push(format!("transitions.'{key}' = {successors}"));
        }
    }

    fn generate_successors(&mut self) -> String {
        let successor_count = 1 + self.rng.random_index(3);
        let states = self
            .rng
            .choose_multiple(successor_count, 0..self.state_count);
        if !self.has_probabilities {
            let names = states.iter().map(|state| format!("'e{state}'")).join(", ");
            return format!("[{names}]");
        }
        let weights = states
            .iter()
            .map(|_| 1 + self.rng.random_index(4))
            .collect_vec();
        let total_weight: usize = weights.iter().sum();
        let entries = states
            .iter()
            .zip(weights)
            .map(|(state, weight)| format!("e{state} = '{weight}/{total_weight}'"))
            .join(", ");
        format!("{{ {entries} }}")
    }

    /// Adds the table `table_name`, with an entry for each state.
    fn add_state_table(
        &mut self,
        table_name: &str,
        generate_value: impl Fn(&mut SeededRng) -> String,
    ) {
        for state in 0..self.state_count {
            let value = generate_value(&mut self.rng);
            self.lines.push(format!("{table_name}.e{state} = {value}"));
        }
    }

    fn add_reactive_agents(&mut self) {
        let action_count = self.action_count;
        for agent_index in 0..self.rng.random_index(4) {
            self.add_state_table(&format!("agents.Ag{agent_index}"), |rng| {
                format!("'a{}'", rng.random_index(action_count))
            });
        }
    }

    /// `next_entry` is empty, or is an entry of an inline table with its trailing comma.
    fn add_counter_agent(&mut self, next_entry: &str) {
        let low_action = self.rng.random_index(self.action_count);
        let high_action = self.rng.random_index(self.action_count);
        self.lines.push(format!(
            "machines.Counter = {{ start = 0, {next_entry}\
             action = {{ 0 = 'a{low_action}', 2 = 'a{high_action}' }} }}"
        ));
    }

    fn add_task_condition(&mut self, key: &str) {
        let state = self.rng.random_index(self.state_count);
        self.lines.push(format!("task.{key} = ['e{state}']"));
    }
}

/// Returns the sentences of `document` that a count of 0 or 1 has made ungrammatical.
fn find_malformed_sentences(document: &Document) -> Vec<String> {
    document
        .collect_texts()
        .into_iter()
        .map(ToString::to_string)
        .filter(|sentence| is_malformed(sentence))
        .collect()
}

fn is_malformed(sentence: &str) -> bool {
    // Three spaces separate the options on one line.
    let sentence = sentence.replace("   ", " ");
    has_plural_after_one(&sentence)
        || MALFORMED_FRAGMENTS
            .iter()
            .any(|fragment| sentence.contains(fragment))
}

fn has_plural_after_one(sentence: &str) -> bool {
    sentence
        .split(' ')
        .filter(|word| !ADJECTIVES.split(' ').contains(word))
        .tuple_windows()
        .any(|(word, next_word)| {
            let noun = next_word.trim_end_matches(['.', ',', ':', ';', '?']);
            word == "1" && PLURAL_NOUNS.split(' ').contains(&noun)
        })
}

/// Returns the feedback from marking each known wrong answer, with the other parts correct.
fn mark_known_wrong_answers(question: &Question) -> Vec<Document> {
    let mut feedback = Vec::new();
    for (part_index, part) in question.parts.iter().enumerate() {
        for wrong_answer in &part.prompt.known_wrong_answers {
            let mut inputs = question.format_expected_answers();
            inputs[part_index] = part.prompt.format.to_input_string(&wrong_answer.value);
            feedback.push(match question.parse_and_mark_answers(&inputs) {
                Ok(marking) => marking.feedback,
                Err(error) => error.to_feedback(),
            });
        }
    }
    feedback
}

/// Returns all the text of `question` that can be displayed to a learner.
fn collect_displayable_text(question: &Question) -> Document {
    let steps = &question.solution_steps;
    let prompts = question
        .parts
        .iter()
        .map(|part| &part.prompt)
        .chain(steps.iter().flat_map(|step| &step.prompt))
        .collect_vec();
    let mistake_explanations = prompts
        .iter()
        .flat_map(|prompt| &prompt.known_wrong_answers)
        .map(|answer| Document::from(&answer.feedback));
    let statement = question.to_document(&mut SymbolTracker::default());
    steps
        .iter()
        .map(|step| step.content.clone())
        .chain(question.hints.iter().cloned())
        .chain(prompts.iter().map(|prompt| prompt.to_document()))
        .chain(mark_known_wrong_answers(question))
        .chain(mistake_explanations)
        .fold(statement, Document::append)
}

fn check_solution(scenario: &Arc<Scenario>) -> Vec<String> {
    let solution = solve_scenario(scenario);
    assert!(scenario_solution_to_json(&solution)["optimal"].is_object());
    let explorer = Explorer::new_with_lazy_solution(scenario.clone(), 1);
    let pages = [
        &build_worked_solution(&solution),
        explorer.diagram_page(),
        explorer.agent_comparison_page(),
    ];
    pages
        .into_iter()
        .flat_map(find_malformed_sentences)
        .map(|sentence| format!("solve: {sentence}"))
        .collect()
}

fn check_questions(pack: &Pack) -> Vec<String> {
    let mut failures = Vec::new();
    let mut worksheet = Worksheet::new("Test".into(), 1);
    let mut quiz = MoodleQuiz::default();
    for (template, seed) in pack
        .templates
        .iter()
        .cartesian_product(0..SEEDS_PER_TEMPLATE)
    {
        let instance = match template.instantiate(seed) {
            Ok(instance) => instance,
            Err(diagnostics) => {
                let message = diagnostics.to_string();
                let first_line = message.lines().next().unwrap_or_default();
                failures.push(format!("{}: {first_line}", template.id));
                continue;
            }
        };
        let question = &instance.question;
        let inconsistency = find_marking_inconsistency(question);
        let malformed_sentences = find_malformed_sentences(&collect_displayable_text(question));
        for message in inconsistency.into_iter().chain(malformed_sentences) {
            failures.push(format!("{}: {message}", template.id));
        }
        assert!(question_to_json(&instance)["parts"][0].is_object());
        worksheet.add_question(&instance);
        assert_eq!(
            quiz.add_question(&instance).err(),
            MoodleQuiz::find_unsupported_reason(question)
        );
    }
    let xml = String::from_utf8(quiz.into_xml().unwrap()).unwrap();
    roxmltree::Document::parse(&xml).unwrap();
    assert_contains(&worksheet.into_html(), "Solution 1");
    failures
}

fn check_world(seed: u64) -> Vec<String> {
    let source = SourceFile::new("world.toml", WorldFileBuilder::new(seed).build());
    let scenario =
        WorldFile::parse_scenario(&source).unwrap_or_else(|diagnostics| panic!("{diagnostics}"));
    let mut failures = check_solution(&scenario);
    let pack =
        Pack::from_world(source, "world").unwrap_or_else(|diagnostics| panic!("{diagnostics}"));
    failures.extend(check_questions(&pack));
    failures
}

/// Returns the failures of the world for `seed`, each labelled with `seed`.
fn check_world_catching_panics(seed: u64) -> Vec<String> {
    std::panic::catch_unwind(|| check_world(seed))
        .unwrap_or_else(|_| vec!["the check panicked".into()])
        .into_iter()
        .map(|failure| format!("world {seed}, {failure}"))
        .collect()
}

#[test]
fn every_valid_world_gives_consistent_and_grammatical_questions_solutions_and_exports() {
    let world_count = std::env::var("RANDOM_WORLD_COUNT")
        .map_or(DEFAULT_WORLD_COUNT, |count| count.parse().unwrap());
    let failures_by_world: Vec<_> = (0..world_count)
        .into_par_iter()
        .map(check_world_catching_panics)
        .collect();
    // Failures that differ only in their numbers are reported once.
    let report = failures_by_world
        .into_iter()
        .flatten()
        .unique_by(|failure| failure.replace(char::is_numeric, ""))
        .join("\n");
    assert!(report.is_empty(), "\n{report}");
}
