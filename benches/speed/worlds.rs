//! Times each key of the explorer and of a question, in worlds that are large in different
//! dimensions.

use std::sync::Arc;
use std::time::{Duration, Instant};

use agent_tutor::pack::{Pack, Template};
use agent_tutor::rng::SeededRng;
use agent_tutor::scenario::WorldFile;
use agent_tutor::solver::ProgressCounter;
use agent_tutor::source::SourceFile;
use agent_tutor::ui::tui::ExplorerScreen;
use crossterm::event::KeyCode::{self, BackTab, Char, Down, Enter, Left, PageDown, Right, Tab};
use itertools::Itertools;

use crate::fixtures::{SEED, create_app, create_unsaved_session, open_question};
use crate::keyboard::{Keyboard, SKIP, print_key_timings};
use crate::timings::Timings;

const EXPLORER_CYCLE_COUNT: usize = 21;
const QUESTION_SAMPLE_COUNT: u64 = 11;

#[derive(Debug)]
struct WorldShape {
    state_count: usize,
    initial_state_count: usize,
    action_count: usize,
    successor_count: usize,
    horizon: usize,
    agent_count: usize,
}

const EXPLORER_SHAPES: [WorldShape; 5] = [
    // The largest world whose solution is printed in full.
    WorldShape {
        state_count: 21,
        initial_state_count: 1,
        action_count: 3,
        successor_count: 2,
        horizon: 6,
        agent_count: 6,
    },
    WorldShape {
        state_count: 1_000,
        initial_state_count: 1,
        action_count: 3,
        successor_count: 3,
        horizon: 50,
        agent_count: 2,
    },
    WorldShape {
        state_count: 5_000,
        initial_state_count: 1,
        action_count: 3,
        successor_count: 3,
        horizon: 100,
        agent_count: 2,
    },
    WorldShape {
        state_count: 3_000,
        initial_state_count: 3_000,
        action_count: 2,
        successor_count: 20,
        horizon: 4,
        agent_count: 2,
    },
    WorldShape {
        state_count: 200,
        initial_state_count: 1,
        action_count: 100,
        successor_count: 2,
        horizon: 10,
        agent_count: 50,
    },
];

/// A world for practice has at most 200 transitions and at most 200 runs.
const PRACTICE_SHAPES: [WorldShape; 3] = [
    WorldShape {
        state_count: 8,
        initial_state_count: 1,
        action_count: 2,
        successor_count: 2,
        horizon: 3,
        agent_count: 2,
    },
    WorldShape {
        state_count: 25,
        initial_state_count: 1,
        action_count: 2,
        successor_count: 5,
        horizon: 2,
        agent_count: 3,
    },
    WorldShape {
        state_count: 100,
        initial_state_count: 1,
        action_count: 2,
        successor_count: 2,
        horizon: 7,
        agent_count: 2,
    },
];

/// One cycle through the views. Each entry is a label, a key and its number of presses.
const EXPLORER_KEYS: &[(&str, KeyCode, usize)] = &[
    ("to the runs", Tab, 1),
    ("the next agent", Char('a'), 1),
    ("changing the first action", Char('c'), 1),
    ("undoing that", Char('u'), 1),
    ("changing a state's action", Char('s'), 1),
    ("folding and unfolding", Enter, 2),
    ("going deeper", Right, 100),
    ("a page of runs", PageDown, 3),
    ("to the walk", Tab, 1),
    ("choosing a step", Down, 1),
    ("taking a step", Enter, 99),
    ("taking it back", Left, 1),
    ("swapping roles", Char('r'), 1),
    ("to the agents", Tab, 1),
    ("to the solution", Tab, 1),
    ("a page of the solution", PageDown, 3),
    ("to the diagram", Tab, 1),
    ("back to the solution", BackTab, 1),
    ("to the diagram", Tab, 1),
];

/// Each entry is a label and a key. The keys are pressed in order.
const QUESTION_KEYS: [(&str, KeyCode); 4] = [
    ("typing", Char('1')),
    ("showing the working", SKIP),
    ("stepping through the working", Down),
    ("the next question", Enter),
];

impl WorldShape {
    fn generate_source(&self) -> SourceFile {
        let mut rng = SeededRng::new("world", SEED);
        let states = 0..self.state_count;
        let state_names = states.clone().map(|state| format!("'e{state}'")).join(", ");
        let start = self.generate_distribution(self.initial_state_count, &mut rng);
        let mut lines = vec![
            format!("states = [{state_names}]"),
            format!("start = {start}"),
            format!("horizon = {}", self.horizon),
            "scoring = 'sum'".into(),
            format!("task.reach = ['e{}']", self.state_count / 2),
            "[transitions]".into(),
        ];
        for (state, action) in states.clone().cartesian_product(0..self.action_count) {
            let successors = self.generate_distribution(self.successor_count, &mut rng);
            lines.push(format!("'e{state} a{action}' = {successors}"));
        }
        lines.push("[utility]".into());
        for state in states.clone() {
            lines.push(format!("e{state} = {}", rng.random_index(10)));
        }
        for agent in 0..self.agent_count {
            lines.push(format!("[agents.Ag{agent}]"));
            for state in states.clone() {
                let action = rng.random_index(self.action_count);
                lines.push(format!("e{state} = 'a{action}'"));
            }
        }
        SourceFile::new("world.toml", lines.join("\n"))
    }

    /// Returns the TOML of a uniform distribution over `support_size` distinct random states.
    fn generate_distribution(&self, support_size: usize, rng: &mut SeededRng) -> String {
        let entries = std::iter::repeat_with(|| rng.random_index(self.state_count))
            .unique()
            .take(support_size)
            .map(|state| format!("e{state} = '1/{support_size}'"))
            .join(", ");
        format!("{{ {entries} }}")
    }
}

pub fn measure_worlds() {
    for shape in &EXPLORER_SHAPES {
        measure_explorer(shape);
    }
    for shape in &PRACTICE_SHAPES {
        measure_practice(shape);
    }
}

fn measure_explorer(shape: &WorldShape) {
    let source = shape.generate_source();
    let start = Instant::now();
    let scenario = WorldFile::parse_scenario(&source).unwrap();
    let explorer =
        ExplorerScreen::new(&source.name, scenario, None, &ProgressCounter::default()).unwrap();
    println!("exploring {shape:?}, solved in {:.1?}", start.elapsed());

    let app = create_app(create_unsaved_session(Pack::built_in(), 1));
    let mut keyboard = Keyboard::new(app.with_explorer_screen(explorer));
    let mut samples_by_key = vec![Vec::new(); EXPLORER_KEYS.len()];
    for _ in 0..EXPLORER_CYCLE_COUNT {
        for (&(_, key, press_count), samples) in EXPLORER_KEYS.iter().zip(&mut samples_by_key) {
            samples.extend((0..press_count).map(|_| keyboard.press_key(key)));
        }
    }
    for ((label, ..), samples) in EXPLORER_KEYS.iter().zip(samples_by_key) {
        print_key_timings(label, &Timings::from_iter(samples));
    }
}

/// Prints, for each key, the timings of the template with the highest median.
fn measure_practice(shape: &WorldShape) {
    let source = shape.generate_source();
    let start = Instant::now();
    let pack = Pack::from_world(source, "world").unwrap();
    println!("practising on {shape:?}, opened in {:.1?}", start.elapsed());

    let mut timings_by_key = QUESTION_KEYS.map(|_| Vec::new());
    for template in &pack.templates {
        let samples = (0..QUESTION_SAMPLE_COUNT)
            .map(|seed| time_question_keys(&pack, template, seed))
            .collect_vec();
        for (key_index, template_timings) in timings_by_key.iter_mut().enumerate() {
            let timings: Timings = samples.iter().map(|sample| sample[key_index]).collect();
            template_timings.push((&template.id, timings));
        }
    }
    for ((label, _), template_timings) in QUESTION_KEYS.into_iter().zip(timings_by_key) {
        let (template_id, timings) = template_timings
            .into_iter()
            .max_by_key(|(_, timings)| timings.median())
            .unwrap();
        print_key_timings(&format!("{label}, in {template_id}"), &timings);
    }
}

fn time_question_keys(
    pack: &Pack,
    template: &Arc<Template>,
    seed: u64,
) -> [Duration; QUESTION_KEYS.len()] {
    let app = open_question(create_unsaved_session(pack, seed), template, seed);
    let mut keyboard = Keyboard::new(app);
    QUESTION_KEYS.map(|(_, key)| keyboard.press_key(key))
}
