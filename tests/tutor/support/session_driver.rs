//! Drives a session as a student would, with a clock that the test controls.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use agent_tutor::pack::{Pack, Template, TemplateFilter};
use agent_tutor::render::render_plain_text;
use agent_tutor::session::{History, Session, StartActivityRequest};
use agent_tutor::storage::{PackScope, Store};
use agent_tutor::tutor::{
    ActiveQuestion, ActivityInput, ActivityReport, ActivityView, Attempt, ClockReading, Course,
    DailyPlan, QuestionIntro, Skill,
};
use jiff::ToSpan;
use tempfile::TempDir;

#[derive(Clone)]
pub struct TestClock(Rc<Cell<ClockReading>>);

impl TestClock {
    fn new() -> Self {
        let day = jiff::civil::date(2030, 3, 1);
        Self(Rc::new(Cell::new(ClockReading {
            timestamp: "2030-03-01T09:00Z".parse().unwrap(),
            study_day: day,
            calendar_date: day,
            elapsed: Duration::ZERO,
        })))
    }

    pub fn advance_seconds(&self, seconds: u64) {
        self.advance_milliseconds(1000 * seconds);
    }

    pub fn advance_milliseconds(&self, milliseconds: u64) {
        let now = self.0.get();
        let duration = Duration::from_millis(milliseconds);
        self.0.set(ClockReading {
            timestamp: now.timestamp + duration,
            elapsed: now.elapsed + duration,
            ..now
        });
    }

    /// Changes the timestamp and the dates, but not `elapsed`.
    pub fn shift_system_time_by_days(&self, days: i32) {
        let now = self.0.get();
        let day = now.study_day + days.days();
        self.0.set(ClockReading {
            timestamp: now.timestamp + (24 * days).hours(),
            study_day: day,
            calendar_date: day,
            ..now
        });
    }

    fn create_session<'p>(
        &self,
        pack: &'p Pack,
        history: History<'p>,
        seed: Option<u64>,
    ) -> Session<'p> {
        let reading = self.0.clone();
        Session::new(pack, history, Box::new(move || reading.get()), seed)
    }
}

pub struct SessionDriver<'p> {
    pub session: Session<'p>,
    pub clock: TestClock,
    pub home_directory: Option<Rc<TempDir>>,
    /// The template of each question that has been answered or skipped.
    pub attempted_templates: Vec<Arc<Template>>,
    seed: u64,
}

pub fn select_question_kinds(kind_ids: &[&str]) -> TemplateFilter {
    TemplateFilter {
        kind_ids: kind_ids.iter().map(|&id| id.into()).collect(),
        ..TemplateFilter::default()
    }
}

fn open_history<'p>(pack: &'p Pack, home: &Path) -> History<'p> {
    History::open_for_writing(Ok(Store::new(home)), &pack.id, PackScope::AllPacks)
}

impl<'p> SessionDriver<'p> {
    fn with_history(pack: &'p Pack, history: History<'p>, seed: u64) -> Self {
        let clock = TestClock::new();
        Self {
            session: clock.create_session(pack, history, Some(seed)),
            clock,
            home_directory: None,
            attempted_templates: Vec::new(),
            seed,
        }
    }

    pub fn with_unsaved_history(pack: &'p Pack, seed: u64) -> Self {
        Self::with_history(pack, History::in_memory(&pack.id), seed)
    }

    pub fn with_home_directory(pack: &'p Pack, home: &Path, seed: u64) -> Self {
        Self::with_history(pack, open_history(pack, home), seed)
    }

    /// Stores the history in a new temporary directory.
    pub fn new(pack: &'p Pack, seed: u64) -> Self {
        let home = Rc::new(tempfile::tempdir().unwrap());
        Self {
            home_directory: Some(home.clone()),
            ..Self::with_home_directory(pack, home.path(), seed)
        }
    }

    /// Creates a history of three days of practice, and sets the exam date a week after them.
    pub fn with_three_days_of_history() -> Self {
        const QUESTIONS_PER_DAY: usize = 10;
        let mut driver = Self::new(Pack::built_in(), 1);
        // One answer in each `mistake_interval` is incorrect, so accuracy rises from day to day.
        for mistake_interval in [3, 4, 5] {
            driver.start_practice(&TemplateFilter::default());
            for question_index in 0..QUESTIONS_PER_DAY {
                driver.answer_question(question_index % mistake_interval != 0);
                driver.advance_to_next_question();
            }
            driver.send_input(ActivityInput::Quit);
            driver.restart_after_days(1);
        }
        driver.set_exam_date_in_days(7);
        driver
    }

    pub fn open_store(&self) -> Store {
        Store::new(self.home_directory.as_ref().unwrap().path())
    }

    /// Opens a second session on the same history, with no seed.
    pub fn open_concurrent_session<'o>(&self, pack: &'o Pack) -> SessionDriver<'o> {
        let session = self.clock.create_session(
            pack,
            open_history(pack, self.home_directory.as_ref().unwrap().path()),
            None,
        );
        SessionDriver {
            session,
            clock: self.clock.clone(),
            home_directory: self.home_directory.clone(),
            attempted_templates: Vec::new(),
            seed: 0,
        }
    }

    /// Starts a new session `days` later. An in-memory history is carried over.
    pub fn restart_after_days(&mut self, days: i32) {
        self.clock.shift_system_time_by_days(days);
        self.seed += 1;
        let pack = self.session.pack();
        let placeholder = self
            .clock
            .create_session(pack, History::in_memory(&pack.id), None);
        let previous_session = std::mem::replace(&mut self.session, placeholder);
        let history = match &self.home_directory {
            Some(home) => open_history(pack, home.path()),
            None => previous_session.into_history(),
        };
        self.session = self.clock.create_session(pack, history, Some(self.seed));
    }

    pub fn set_exam_date_in_days(&mut self, days: i32) {
        let day = self.session.read_clock().study_day + days.days();
        self.session.set_exam_date(Some(day));
    }

    pub fn start_activity(&mut self, request: StartActivityRequest, selection: &TemplateFilter) {
        self.session.start_activity(request, selection).unwrap();
    }

    pub fn start_practice(&mut self, selection: &TemplateFilter) {
        self.start_activity(StartActivityRequest::DEFAULT_PRACTICE, selection);
    }

    pub fn start_review(&mut self) {
        self.start_activity(
            StartActivityRequest::Review {
                question_count: None,
            },
            &TemplateFilter::default(),
        );
    }

    pub fn send_input(&mut self, input: ActivityInput) {
        self.session.handle_input(input);
    }

    pub fn active_question(&self) -> &ActiveQuestion {
        self.session.active_question().unwrap()
    }

    /// Returns the introduction to the active question, or an empty string if it has none.
    pub fn render_question_intro(&self) -> String {
        let intro = self.active_question().intro();
        render_plain_text(&intro.map_or_default(QuestionIntro::to_document))
    }

    pub fn results(&self) -> &ActivityReport {
        let ActivityView::Results(results) = self.session.view() else {
            panic!("there are no results")
        };
        results
    }

    pub fn last_attempt(&self) -> &Attempt {
        self.session
            .activity()
            .unwrap()
            .attempts_since_summary()
            .last()
            .unwrap()
    }

    pub fn build_course(&self) -> Course {
        self.session
            .select_course(&TemplateFilter::default())
            .unwrap()
    }

    pub fn find_skill(&self, id: &str) -> Skill {
        self.build_course()
            .skills()
            .find(|skill| skill.id() == id)
            .unwrap()
            .clone()
    }

    pub fn build_study_plan(&self) -> DailyPlan {
        DailyPlan::new(self.session.study_context(), &self.build_course())
    }

    /// Answers every part. Unless `is_correct`, one part gets a known wrong answer.
    pub fn answer_question(&mut self, is_correct: bool) {
        let question = self.active_question().question();
        let mut answers = question.format_expected_answers();
        if !is_correct {
            let part_index = question
                .parts
                .iter()
                .position(|part| !part.prompt.known_wrong_answers.is_empty())
                .unwrap();
            let prompt = &question.parts[part_index].prompt;
            answers[part_index] = prompt
                .format
                .to_input_string(&prompt.known_wrong_answers[0].value);
        }
        self.record_attempted_template();
        for answer in answers {
            self.send_input(ActivityInput::Answer(answer));
        }
    }

    fn record_attempted_template(&mut self) {
        let template = self.active_question().instance().template.clone();
        self.attempted_templates.push(template);
    }

    pub fn skip_question(&mut self) {
        self.record_attempted_template();
        self.send_input(ActivityInput::Skip);
    }

    /// Returns the summary that precedes the next question, if there is one.
    pub fn advance_to_next_question(&mut self) -> Option<String> {
        self.send_input(ActivityInput::Next);
        let ActivityView::Summary(summary) = self.session.view() else {
            return None;
        };
        let summary = render_plain_text(summary);
        self.send_input(ActivityInput::Next);
        Some(summary)
    }

    /// Takes up to `max_count` questions, answering those that satisfy `is_known` and skipping the
    /// rest. Returns their templates.
    pub fn answer_or_skip_questions(
        &mut self,
        max_count: usize,
        is_known: impl Fn(&Template) -> bool,
    ) -> &[Arc<Template>] {
        let start_index = self.attempted_templates.len();
        for _ in 0..max_count {
            let Some(question) = self.session.active_question() else {
                break;
            };
            if is_known(&question.instance().template) {
                self.answer_question(true);
            } else {
                self.skip_question();
            }
            self.advance_to_next_question();
        }
        &self.attempted_templates[start_index..]
    }
}
