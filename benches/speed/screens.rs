//! Times a key press on each screen, with a history on disk.

use std::path::Path;
use std::time::Duration;

use agent_tutor::pack::Pack;
use agent_tutor::session::{History, Session, create_system_clock};
use agent_tutor::source::SourceFile;
use agent_tutor::storage::{PackScope, Store};
use crossterm::event::KeyCode::{
    self, Char, Down, Enter, Esc, F, PageDown, PageUp, Right, Tab, Up,
};

use crate::fixtures::{create_app, generate_pack_toml};
use crate::keyboard::{Keyboard, SKIP, print_key_timings};

const SAMPLE_COUNT: u64 = 41;

const CHANGE_ACTION: KeyCode = Char('c');
const EXAM_OVERVIEW: KeyCode = F(5);
const OPEN_GLOSSARY: KeyCode = Char('g');
const OPEN_HELP: KeyCode = F(1);
const OPEN_LESSON: KeyCode = F(3);
const OPEN_PROGRESS: KeyCode = Char('p');
const START_DRILL: KeyCode = Char('d');
const START_EXAM: KeyCode = Char('e');
const TO_FIRST_ROW: &[KeyCode] = &[PageUp; 6];
const TO_LAST_ROW: &[KeyCode] = &[PageDown; 6];

/// Each case is a label, the setup keys from the Progress row of the home screen, and the timed
/// key.
const KEY_CASES: &[(&str, &[&[KeyCode]], KeyCode)] = &[
    ("moving at home", &[], Down),
    ("opening the help", &[], OPEN_HELP),
    (
        "opening a lesson",
        &[TO_FIRST_ROW, &[Down, Down]],
        OPEN_LESSON,
    ),
    ("searching the glossary", &[&[OPEN_GLOSSARY]], Char('r')),
    ("opening progress", &[], OPEN_PROGRESS),
    ("a tab of progress", &[&[OPEN_PROGRESS]], Right),
    (
        "listing past answers",
        &[&[OPEN_PROGRESS, Right, Right]],
        Right,
    ),
    (
        "moving among past answers",
        &[&[OPEN_PROGRESS, Right, Right, Right]],
        Down,
    ),
    (
        "reopening a past answer",
        &[&[OPEN_PROGRESS, Right, Right, Right]],
        Enter,
    ),
    ("going back home", &[&[OPEN_PROGRESS]], Esc),
    ("opening a world", &[&[Up]], Enter),
    ("a world's runs", &[&[Up, Enter]], Tab),
    ("moving in a world's runs", &[&[Up, Enter, Tab]], Down),
    (
        "changing a world's agent",
        &[&[Up, Enter, Tab]],
        CHANGE_ACTION,
    ),
    ("a world's agents", &[&[Up, Enter, Tab, Tab]], Tab),
    ("a world's solution", &[&[Up, Enter, Tab, Tab, Tab]], Tab),
    ("starting practice", &[TO_FIRST_ROW], Enter),
    ("leaving practice", &[TO_FIRST_ROW, &[Enter]], Esc),
    ("the next question", &[TO_FIRST_ROW, &[Enter, SKIP]], Enter),
    ("starting a drill", &[], START_DRILL),
    ("typing in a drill", &[&[START_DRILL]], Char('1')),
    ("starting an exam, which draws its paper", &[], START_EXAM),
    ("typing in an exam", &[&[START_EXAM]], Char('1')),
    ("an exam's next question", &[&[START_EXAM]], SKIP),
    (
        "listing an exam's questions",
        &[&[START_EXAM]],
        EXAM_OVERVIEW,
    ),
    (
        "ending a question, which stores it",
        &[TO_FIRST_ROW, &[Enter]],
        SKIP,
    ),
    (
        "ending a drill's question, which stores it",
        &[&[START_DRILL]],
        SKIP,
    ),
    (
        "handing in an exam, which stores it",
        &[&[START_EXAM, EXAM_OVERVIEW, EXAM_OVERVIEW]],
        Enter,
    ),
];

pub fn measure_screens(pack: &Pack, home: &Path) {
    for (label, setup_keys, timed_key) in KEY_CASES {
        let timings = (0..SAMPLE_COUNT)
            .map(|seed| time_key(pack, home, seed, &setup_keys.concat(), *timed_key))
            .collect();
        print_key_timings(label, &timings);
    }
}

fn time_key(
    pack: &Pack,
    home: &Path,
    seed: u64,
    setup_keys: &[KeyCode],
    timed_key: KeyCode,
) -> Duration {
    let history = History::open_for_writing(Ok(Store::new(home)), &pack.id, PackScope::AllPacks);
    let session = Session::new(pack, history, create_system_clock(), Some(seed));
    let mut keyboard = Keyboard::new(create_app(session));
    // The initial selection depends on the history, so first move it to the Progress row.
    for key in [TO_LAST_ROW, &[Up], setup_keys].concat() {
        keyboard.press_key(key);
    }
    keyboard.press_key(timed_key)
}

pub fn measure_large_pack() {
    println!("with a pack of 500 questions on worlds and 500 written ones, in 25 topics");
    let mut toml = generate_pack_toml(500);
    toml.extend((0..500).map(format_written_question));
    let pack = Pack::parse(SourceFile::new("many.toml", toml), "many").unwrap();
    measure_screens(&pack, tempfile::tempdir().unwrap().path());
}

fn format_written_question(index: usize) -> String {
    let topic_index = index % 25;
    format!(
        "[[questions]]\nid = 'n{index}'\nask = 'number'\ntopic = 't{topic_index}'\n\
         prompt = '{index}?'\nanswer = 1\n"
    )
}
