//! Executes the requests of screens, by changing the session and the current screen.

use super::{App, Screen};
use crate::document::{Document, Text};
use crate::export::{ReconstructedPastAttempt, reconstruct_past_attempt};
use crate::id::AttemptId;
use crate::pack::{Pack, TemplateFilter};
use crate::session::{StartActivityRequest, describe_repair};
use crate::storage::PackScope;
use crate::tutor::{ActivityInput, ActivityView, BookmarkKind};
use crate::ui::tui::navigation::{NavigationRequest, ScreenRequest};
use crate::ui::tui::screens::activity::ActivityScreen;
use crate::ui::tui::screens::explorer::ExplorerScreen;
use crate::ui::tui::screens::home::InstalledPackLoadResult;
use crate::ui::tui::screens::home::{HomeScreen, ResumableActivities};
use crate::ui::tui::screens::overlay::{Overlay, TextInputOverlayKind};
use crate::ui::tui::screens::progress::{ATTEMPT_BATCH_SIZE, ProgressScreen};

const MAX_LISTED_MOCK_EXAMS: u32 = 4;

impl App<'_> {
    pub(super) fn execute_request(&mut self, request: ScreenRequest) {
        match request {
            ScreenRequest::Navigate(navigation) => self.navigate(navigation),
            ScreenRequest::SendInput(input) => self.send_input_to_session(input),
            ScreenRequest::LeaveActivity => {
                self.send_input_to_session(ActivityInput::Pause);
                // An exam shows its results instead if its time expired before this input.
                if !matches!(self.session.view(), ActivityView::Results(_)) {
                    self.navigate(NavigationRequest::Home);
                }
            }
            ScreenRequest::LoadBestDrillScore => self.load_best_drill_score(),
            ScreenRequest::LoadOlderAttempts => self.load_older_attempts(),
            ScreenRequest::SetExamDate(date) => {
                self.session.set_exam_date(date);
                self.navigate(NavigationRequest::Home);
            }
            ScreenRequest::ResetHistory => self.reset_history(),
        }
    }

    pub(super) fn navigate(&mut self, navigation: NavigationRequest) {
        self.overlay = None;
        match navigation {
            NavigationRequest::Home => {
                self.session.reload_history();
                self.open_home_screen();
            }
            NavigationRequest::Progress => {
                self.session.reload_history();
                self.open_progress_screen();
            }
            NavigationRequest::SwitchPack(pack_index) => self.switch_pack(pack_index),
            NavigationRequest::StartActivity(request, selection) => {
                self.start_activity(request, &selection);
            }
            NavigationRequest::ResumeActivity => {
                self.session.resume_activity_clock();
                self.screen = Screen::Activity;
            }
            NavigationRequest::ReopenAttempt(attempt) => {
                self.overlay = Some(
                    match reconstruct_past_attempt(self.session.pack(), &attempt) {
                        ReconstructedPastAttempt::WithSolution(question) => {
                            Overlay::from_past_attempt(question)
                        }
                        ReconstructedPastAttempt::StoredText(page) => Overlay::from_document(page),
                    },
                );
            }
            NavigationRequest::OpenExplorer { name, scenario } => {
                self.open_explorer(ExplorerScreen::from_small_scenario(&name, scenario));
            }
            NavigationRequest::CloseExplorer => self.close_explorer(),
            NavigationRequest::OpenDocument(page) => {
                self.overlay = Some(Overlay::from_document(page));
            }
            NavigationRequest::PromptForFileName => {
                if let Screen::Explorer { explorer, .. } = &self.screen {
                    let kind = TextInputOverlayKind::SaveWorld(explorer.scenario().clone());
                    self.overlay = Some(Overlay::new_prompt(
                        kind,
                        &explorer.suggest_world_file_name(),
                    ));
                }
            }
            NavigationRequest::PromptForExamDate => {
                self.overlay = Some(Overlay::new_prompt(TextInputOverlayKind::ExamDate, ""));
            }
            NavigationRequest::ConfirmProgressReset => {
                self.overlay = Some(Overlay::new_prompt(TextInputOverlayKind::ResetProgress, ""));
            }
            NavigationRequest::ConfirmEndDrill => self.overlay = Some(Overlay::ConfirmEndDrill),
            NavigationRequest::EndDrill => self.send_input_to_session(ActivityInput::Pause),
            NavigationRequest::RepairHistory => self.repair_history(),
            NavigationRequest::CloseOverlay => {}
        }
    }

    pub(super) fn open_home_screen(&mut self) {
        let unfinished_work = ResumableActivities {
            practice_bookmark: self.session.load_bookmark(BookmarkKind::Practice),
            paused_paper: self.session.find_paused_paper(),
            review_bookmark: self.session.load_bookmark(BookmarkKind::Review),
        };
        let home = HomeScreen::new(
            &self.session,
            unfinished_work,
            self.command_line_selection.clone(),
            self.installed_packs,
            self.home_settings,
        );
        self.screen = Screen::Home(home.into());
        self.load_best_drill_score();
    }

    fn load_best_drill_score(&mut self) {
        if let Screen::Home(home) = &mut self.screen {
            let time_limit = home.settings().drill_time_limit();
            let selection = &self.command_line_selection;
            home.set_best_drill_score(self.session.load_best_drill_score(selection, time_limit));
        }
    }

    fn open_progress_screen(&mut self) {
        let exam_results = self.session.load_mock_exam_results(MAX_LISTED_MOCK_EXAMS);
        self.screen = Screen::Progress(ProgressScreen::new(&self.session, &exam_results).into());
    }

    fn load_older_attempts(&mut self) {
        if let Screen::Progress(progress) = &mut self.screen {
            let oldest_id = progress.oldest_attempt_id().unwrap_or(AttemptId::MAX);
            progress.append_attempts(
                self.session
                    .load_attempts_before(oldest_id, ATTEMPT_BATCH_SIZE),
            );
        }
    }

    fn open_explorer(&mut self, explorer: ExplorerScreen) {
        let previous_screen = std::mem::replace(&mut self.screen, Screen::Activity);
        self.screen = Screen::Explorer {
            explorer: explorer.into(),
            previous_screen: Some(previous_screen.into()),
        };
    }

    fn close_explorer(&mut self) {
        if let Screen::Explorer {
            previous_screen, ..
        } = &mut self.screen
            && let Some(screen) = previous_screen.take()
        {
            self.screen = *screen;
        } else {
            self.should_quit = true;
        }
    }

    fn switch_pack(&mut self, pack_index: Option<usize>) {
        match pack_index.map(|index| &self.installed_packs[index]) {
            None => self
                .session
                .switch_pack(Pack::built_in(), PackScope::AllPacks),
            Some(InstalledPackLoadResult {
                result: Ok(pack), ..
            }) => self.session.switch_pack(pack, PackScope::Pack(&pack.id)),
            Some(InstalledPackLoadResult {
                installed,
                result: Err(report),
            }) => {
                let page = Document::from(Text::verbatim(installed.describe_load_failure()))
                    .with_paragraph(Text::verbatim(report.to_string()));
                self.overlay = Some(Overlay::from_document(page));
                return;
            }
        }
        self.home_settings = self.home_settings.with_level(None);
        self.open_home_screen();
    }

    fn start_activity(&mut self, request: StartActivityRequest, selection: &TemplateFilter) {
        let result = self.session.start_activity(request, selection);
        self.collect_activity_start_notifications();
        match result {
            Ok(()) if self.session.activity().is_some() => {
                self.screen = Screen::Activity;
                self.activity_screen = ActivityScreen::new(&self.session);
                self.exit_when_finished = false;
            }
            Ok(()) => {
                self.notifications
                    .push("There is nothing to review now.".into());
                self.navigate(NavigationRequest::Home);
            }
            Err(error) => self
                .notifications
                .push(Text::verbatim(format!("Sorry, {error}")).into()),
        }
    }

    fn reset_history(&mut self) {
        match self.session.reset_history() {
            Ok(message) => {
                self.notifications.push(Text::verbatim(message).into());
                self.navigate(NavigationRequest::Home);
            }
            Err(error) => {
                if let Some(Overlay::Prompt(prompt)) = &mut self.overlay {
                    prompt.show_error(error.to_string());
                }
            }
        }
    }

    fn repair_history(&mut self) {
        self.notifications
            .push(match self.session.repair_history() {
                Ok(result) => describe_repair(&result),
                Err(error) => Text::verbatim(error.to_string()).into(),
            });
        match self.screen {
            Screen::Home(_) => self.open_home_screen(),
            Screen::Progress(_) => self.open_progress_screen(),
            Screen::Activity | Screen::Explorer { .. } => {}
        }
    }
}
