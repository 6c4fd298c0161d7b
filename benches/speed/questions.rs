//! Times the generation, marking and drawing of single questions, with Divan.

use std::hint::black_box;
use std::time::{Duration, Instant};

use agent_tutor::calculation::Calculation;
use agent_tutor::exercise::{MultiPartTemplate, registered_kinds};
use agent_tutor::export::format_question_with_solution;
use agent_tutor::pack::{Pack, TemplateFilter, generate_template_seed_pairs};
use agent_tutor::ui::tui::App;
use crossterm::event::{Event, KeyCode, KeyEvent};
use divan::Bencher;
use itertools::Itertools;
use ratatui::Terminal;
use ratatui::backend::TestBackend;

use crate::fixtures::{SEED, create_unsaved_session, open_question};
use crate::keyboard::{SKIP, create_terminal, to_key_event};

const DIAGNOSIS_SEED_COUNT: u64 = 50;

fn list_kind_arguments() -> impl Iterator<Item = &'static str> {
    let kind_ids = registered_kinds().map(|kind| kind.info.kind_id);
    ["all", MultiPartTemplate::KIND_ID]
        .into_iter()
        .chain(kind_ids)
}

/// Times instantiating a question and formatting it with its solution, over all the templates of
/// `kind_id`.
#[divan::bench(
    name = "question",
    args = list_kind_arguments(),
    sample_count = 600,
    sample_size = 1
)]
fn measure_generation(bencher: Bencher, kind_id: &str) {
    let mut filter = TemplateFilter::default();
    if kind_id != "all" {
        filter.kind_ids.push(kind_id.into());
    }
    let templates = Pack::built_in().select_templates(&filter).unwrap();
    let mut template_seeds = generate_template_seed_pairs(templates, SEED);
    bencher
        .with_inputs(|| template_seeds.next().unwrap())
        .bench_local_values(|(template, seed)| {
            format_question_with_solution(&template.instantiate(seed).unwrap(), 1)
        });
}

/// Times parsing a number, marking it and building the feedback.
#[divan::bench(name = "marking", args = ["the answer", "a mistake", "4.37", "0.4*8 + 0.6*2"])]
fn measure_marking(bencher: Bencher, case: &str) {
    let code = "eu-two-steps:4821".parse().unwrap();
    let question = Pack::built_in()
        .instantiate_question(&code)
        .unwrap()
        .question;
    let prompt = &question.parts[0].prompt;
    let answer = match case {
        "the answer" => prompt.format.format_value(&prompt.expected).to_string(),
        "a mistake" => prompt
            .format
            .to_input_string(&prompt.known_wrong_answers[0].value),
        literal => literal.into(),
    };
    bencher.bench_local(|| question.parse_and_mark_answers(&[&answer]).unwrap());
}

/// Prints the slowest marking, with its diagnosis, of any numeric part of any built-in template.
/// Each part gets a bare number, and its own working with every 2 typed as 3.
pub fn report_slowest_diagnosis() {
    let mut slowest = (Duration::ZERO, String::new());
    let mut case_count = 0;
    for (template, seed) in Pack::built_in()
        .templates
        .iter()
        .cartesian_product(0..DIAGNOSIS_SEED_COUNT)
    {
        let instance = template.instantiate(seed).unwrap();
        let question = &instance.question;
        for (index, part) in question.parts.iter().enumerate() {
            let Some(calculation) = part.prompt.calculation() else {
                continue;
            };
            for text in ["1".into(), write_out_working(calculation).replace('2', "3")] {
                let mut texts = question.format_expected_answers();
                texts[index] = text;
                let time_marking = |_| {
                    let start = Instant::now();
                    black_box(question.mark_exam_answers(&texts).unwrap());
                    start.elapsed()
                };
                let duration = (0..3).map(time_marking).sorted().nth(1).unwrap();
                slowest = slowest.max((duration, instance.code.to_string()));
                case_count += 1;
            }
        }
    }
    println!(
        "The slowest diagnosis of {case_count}: {:.1?}, on {}",
        slowest.0, slowest.1
    );
}

/// Returns a line for each named part of `calculation`, innermost first.
fn write_out_working(calculation: &Calculation) -> String {
    let parts = calculation
        .iter_nodes()
        .filter(|node| node.is_named() && !node.is_leaf());
    let lines = parts
        .map(|node| node.format_expression().to_string())
        .collect_vec();
    lines.iter().rev().join("; ")
}

/// Times one key, from its event to the drawn frame, over a question from every template.
#[divan::bench(
    name = "key_press",
    args = ["typing", "stepping through the working", "showing the working"],
    sample_count = 500,
    sample_size = 1
)]
fn measure_key_press(bencher: Bencher, case: &str) {
    let (setup_key, timed_key) = match case {
        "typing" => (KeyCode::Null, KeyCode::Char('1')),
        "showing the working" => (KeyCode::Null, SKIP),
        _ => (SKIP, KeyCode::Down),
    };
    let timed_event = to_key_event(timed_key);
    let pack = Pack::built_in();
    let mut template_seeds = generate_template_seed_pairs(pack.templates.clone(), SEED);
    bencher
        .with_inputs(|| {
            let (template, seed) = template_seeds.next().unwrap();
            let mut app = open_question(create_unsaved_session(pack, 1), &template, seed);
            let mut terminal = create_terminal();
            handle_key_and_draw(&mut app, &mut terminal, to_key_event(setup_key));
            (app, terminal)
        })
        .bench_local_refs(|(app, terminal)| handle_key_and_draw(app, terminal, timed_event));
}

fn handle_key_and_draw(app: &mut App, terminal: &mut Terminal<TestBackend>, event: KeyEvent) {
    app.resize(terminal.size().unwrap());
    app.handle_event_burst(vec![Event::Key(event)]);
    terminal.draw(|frame| app.draw(frame)).unwrap();
}
