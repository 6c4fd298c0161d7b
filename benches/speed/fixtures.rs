//! Builds the sessions, attempts and packs that several benchmarks use.

use std::sync::Arc;

use agent_tutor::pack::{Pack, Template, TemplateFilter};
use agent_tutor::render::Theme;
use agent_tutor::session::{History, Session, StartActivityRequest, create_system_clock};
use agent_tutor::tutor::{ActivityInput, ActivityView, Attempt};
use agent_tutor::ui::tui::App;

pub const TUTOR_BINARY_PATH: &str = env!("CARGO_BIN_EXE_agent-tutor");
pub const SEED: u64 = 2027;

const SIMULATED_ATTEMPT_COUNT: usize = 1000;
const MISTAKE_INTERVAL: usize = 4;

pub fn create_unsaved_session(pack: &Pack, seed: u64) -> Session<'_> {
    Session::new(
        pack,
        History::in_memory(&pack.id),
        create_system_clock(),
        Some(seed),
    )
}

pub fn create_app(session: Session<'_>) -> App<'_> {
    App::new(session, TemplateFilter::default(), Theme::COLOUR_UNICODE)
}

/// Starts practice on the instance of `template` with `seed`.
pub fn open_question<'p>(mut session: Session<'p>, template: &Arc<Template>, seed: u64) -> App<'p> {
    let request = StartActivityRequest::Practice {
        first_question: template.instantiate(seed).ok().map(Box::new),
        question_count: None,
    };
    session
        .start_activity(request, &TemplateFilter::default())
        .unwrap();
    create_app(session)
}

/// Returns the attempts of a learner who gives known wrong answers to one question in every
/// [`MISTAKE_INTERVAL`].
pub fn simulate_attempts() -> Vec<Attempt> {
    let mut session = create_unsaved_session(Pack::built_in(), SEED);
    session
        .start_activity(
            StartActivityRequest::DEFAULT_PRACTICE,
            &TemplateFilter::default(),
        )
        .unwrap();
    (0..SIMULATED_ATTEMPT_COUNT)
        .map(|index| answer_next_question(&mut session, index.is_multiple_of(MISTAKE_INTERVAL)))
        .collect()
}

fn has_unmarked_question(session: &Session) -> bool {
    matches!(session.view(), ActivityView::Question(question) if question.mark().is_none())
}

fn answer_next_question(session: &mut Session, makes_mistake: bool) -> Attempt {
    while !has_unmarked_question(session) {
        session.handle_input(ActivityInput::Next);
    }
    let mut answers = Vec::new();
    for part in &session.active_question().unwrap().question().parts {
        let value = match part.prompt.known_wrong_answers.first() {
            Some(wrong_answer) if makes_mistake => &wrong_answer.value,
            _ => &part.prompt.expected,
        };
        answers.push(part.prompt.format.to_input_string(value));
    }
    for answer in answers {
        session.handle_input(ActivityInput::Answer(answer));
    }
    let attempts = session.activity().unwrap().attempts_since_summary();
    attempts.last().unwrap().clone()
}

/// Returns the TOML of a pack with `world_count` worlds and one question on each.
pub fn generate_pack_toml(world_count: usize) -> String {
    let worlds: String = (0..world_count).map(format_world_and_question).collect();
    format!("title = 'Many'\n{worlds}")
}

fn format_world_and_question(index: usize) -> String {
    format!(
        "[worlds.w{index}]\n\
         start = 'e0'\n\
         vary = {{ p = [0.6, 0.7, 0.8], q = [0.1, 0.3], tip = {{ from = 6, to = 12 }} }}\n\
         transitions = {{ 'e0 a0' = {{ e1 = 'p', e2 = '1 - p' }}, \
         'e1 a1' = {{ e3 = 'q', e4 = '1 - q' }} }}\n\
         utility = {{ e2 = {index}, e3 = 'tip', e4 = -2 }}\n\
         agents.Ag1 = {{ e0 = 'a0' }}\n\
         [[questions]]\n\
         id = 'q{index}'\n\
         ask = 'expected-utility'\n\
         world = 'w{index}'\n"
    )
}
