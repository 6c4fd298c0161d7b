//! Resolves the global flags, and opens sessions and activities with them.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::args::CliArgs;
use super::progress::run_with_progress;
use super::requested_pack::{
    find_pack_or_world_file_path, load_installed_packs, load_requested_pack,
};
use super::{CliError, TerminalCapabilities, study};
use crate::document::course_glossary;
use crate::id::MistakeId;
use crate::pack::{Pack, TemplateFilter};
use crate::session::{History, Session, StartActivityRequest, create_system_clock};
use crate::storage::{PackScope, Store};

pub(super) struct CommandContext {
    /// `None` for the built-in pack.
    pub requested_pack: Option<Pack>,
    pub filter: TemplateFilter,
    pub seed: Option<u64>,
    pub terminal: TerminalCapabilities,
    source_path: Option<String>,
}

impl CommandContext {
    pub fn new(args: &CliArgs) -> Result<Self, CliError> {
        let terminal = TerminalCapabilities::detect(args);
        let requested_pack = if args.pack.is_some() || args.world.is_some() {
            run_with_progress(terminal, "Reading the file", |_| load_requested_pack(args))?
        } else {
            load_requested_pack(args)?
        };
        Ok(Self {
            requested_pack,
            filter: args.selection.to_filter(),
            seed: args.selection.seed,
            terminal,
            source_path: find_pack_or_world_file_path(args),
        })
    }

    /// The built-in pack is parsed on first use, so a command that needs no pack does not pay for
    /// it.
    pub fn pack(&self) -> &Pack {
        self.requested_pack
            .as_ref()
            .unwrap_or_else(|| Pack::built_in())
    }

    fn history_pack_scope(&self) -> PackScope<'_> {
        match &self.requested_pack {
            Some(pack) => PackScope::Pack(&pack.id),
            None => PackScope::AllPacks,
        }
    }

    fn has_template_filter(&self) -> bool {
        self.filter != TemplateFilter::default()
    }

    fn create_session<'a>(&'a self, history: History<'a>) -> Session<'a> {
        Session::new(self.pack(), history, create_system_clock(), self.seed)
            .with_source_path(self.source_path.clone())
    }

    /// Does not create the history if there is none.
    pub fn open_read_only_session(&self) -> Session<'_> {
        let store = Store::from_environment();
        self.create_session(History::open_for_reading(
            store,
            &self.pack().id,
            self.history_pack_scope(),
        ))
    }

    /// Runs a front end, starting at `activity` or, if that is `None`, at the home screen.
    pub fn run_interactively(
        &self,
        activity: Option<StartActivityRequest>,
    ) -> Result<(), CliError> {
        // The time zone and the glossary load on first use, so another core preloads them.
        _ = std::thread::Builder::new().spawn(|| (jiff::tz::TimeZone::system(), course_glossary()));
        // An invalid filter is rejected before the history is created.
        self.pack().select_templates(&self.filter)?;
        let offers_installed_packs =
            activity.is_none() && self.requested_pack.is_none() && !self.has_template_filter();
        let installed_packs = if offers_installed_packs {
            load_installed_packs()
        } else {
            Vec::new()
        };
        let store = Store::from_environment();
        let history = History::open_for_writing(store, &self.pack().id, self.history_pack_scope());
        let session = self.create_session(history);
        study::run_tui_or_line_mode(
            session,
            activity,
            self.filter.clone(),
            &installed_packs,
            self.terminal,
        )
    }

    pub fn run_practice(
        &self,
        first_code: Option<&str>,
        question_count: Option<NonZeroUsize>,
    ) -> Result<(), CliError> {
        let first_question = match first_code {
            Some(code) => Some(Box::new(self.pack().instantiate_question(&code.parse()?)?)),
            None => None,
        };
        self.run_interactively(Some(StartActivityRequest::Practice {
            first_question,
            question_count: question_count.map(Into::into),
        }))
    }

    pub fn run_review(
        &self,
        mistake_id: Option<&MistakeId>,
        question_count: Option<NonZeroUsize>,
    ) -> Result<(), CliError> {
        let activity = match mistake_id {
            Some(mistake_id) => {
                let session = self.open_read_only_session();
                study::build_mistake_review_request(&session, mistake_id, &self.filter)?
            }
            None => StartActivityRequest::Review {
                question_count: question_count.map(Into::into),
            },
        };
        self.run_interactively(Some(activity))
    }

    pub fn run_drill(&self, time_limit: Option<Duration>) -> Result<(), CliError> {
        self.run_interactively(Some(StartActivityRequest::Drill { time_limit }))
    }

    pub fn run_exam(
        &self,
        time_limit: Option<Duration>,
        question_count: Option<usize>,
    ) -> Result<(), CliError> {
        let has_options = time_limit.is_some()
            || question_count.is_some()
            || self.seed.is_some()
            || self.has_template_filter();
        let activity = if has_options {
            StartActivityRequest::Exam {
                time_limit,
                question_count,
            }
        } else {
            StartActivityRequest::ResumeOrStartExam
        };
        self.run_interactively(Some(activity))
    }
}
