//! The progress screen: an overview, and lists of the skills, the mistakes and the past attempts.

use ratatui::Frame;
use ratatui::text::Span;

use crate::document::{Document, Text, VerdictStyle, text};
use crate::id::AttemptId;
use crate::pack::{TemplateFilter, Topic};
use crate::render::{StyledLine, TerminalRenderer, Theme};
use crate::session::{Session, StartActivityRequest};
use crate::storage::StoredAttempt;
use crate::tutor::{
    ActivityResult, Attempt, CourseProgress, MistakeStats, SkillProgress, TopicProgress,
};
use crate::ui::tui::keymap::{KeyCommand, KeyContext};
use crate::ui::tui::navigation::{CycleDirection, NavigationRequest, ScreenRequest};
use crate::ui::tui::widgets::chrome::{
    DrawContext, draw_header, render_mark_symbol, render_tab_labels,
};
use crate::ui::tui::widgets::document_view::DocumentView;
use crate::ui::tui::widgets::menu::{Menu, MenuEntry};

/// The number of past attempts that are loaded at a time.
pub const ATTEMPT_BATCH_SIZE: usize = 100;
/// The lines above the overview: the header and a blank line.
const OVERVIEW_TOP: u16 = 2;
const MASTERY_BAR_WIDTH: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum ProgressTab {
    Overview,
    QuestionKinds,
    Mistakes,
    Attempts,
}

const TAB_LABELS: [(ProgressTab, &str); 4] = [
    (ProgressTab::Overview, "Overview"),
    (ProgressTab::QuestionKinds, "Kinds"),
    (ProgressTab::Mistakes, "Mistakes"),
    (ProgressTab::Attempts, "Past answers"),
];

/// A row of the list of question kinds.
struct SkillRow<'a> {
    topic: &'a TopicProgress,
    /// `None` for the heading of `topic`.
    skill: Option<&'a SkillProgress>,
}

struct MistakeRow {
    stats: MistakeStats,
    /// The current pack has a template that can detect the mistake.
    can_review: bool,
}

pub struct ProgressScreen {
    selected_tab_index: usize,
    overview_document: Document,
    overview_view: DocumentView,
    menu: Menu,
    progress: CourseProgress,
    mistake_rows: Vec<MistakeRow>,
    /// The attempts that have been loaded so far, newest first.
    attempts: Vec<StoredAttempt>,
}

impl ProgressScreen {
    pub fn new(session: &Session, exam_results: &[ActivityResult]) -> Self {
        let course = session.build_full_course();
        let study_context = session.study_context();
        let progress = CourseProgress::new(study_context, &course);
        let mistakes = study_context.profile.list_mistakes().into_iter();
        let mistake_rows = mistakes.map(|stats| MistakeRow {
            stats: stats.clone(),
            can_review: course.template_for_mistake(stats).is_some(),
        });
        Self {
            selected_tab_index: 0,
            overview_document: progress.build_overview(study_context.profile, exam_results),
            overview_view: DocumentView::default(),
            menu: Menu::default(),
            progress,
            mistake_rows: mistake_rows.collect(),
            attempts: Vec::new(),
        }
    }

    pub fn oldest_attempt_id(&self) -> Option<AttemptId> {
        self.attempts.last().map(|stored| stored.id)
    }

    pub fn append_attempts(&mut self, older_attempts: Vec<StoredAttempt>) {
        self.attempts.extend(older_attempts);
    }

    fn selected_tab(&self) -> ProgressTab {
        let (tab, _) = TAB_LABELS[self.selected_tab_index];
        tab
    }

    pub fn key_contexts(&self) -> Vec<KeyContext> {
        let tab_context = match self.selected_tab() {
            ProgressTab::Overview => KeyContext::ScrollableDocument,
            ProgressTab::QuestionKinds | ProgressTab::Mistakes => KeyContext::SkillList,
            ProgressTab::Attempts => KeyContext::AttemptList,
        };
        vec![KeyContext::Progress, tab_context]
    }

    /// Returns a heading for each topic that has skills, followed by a row for each of them.
    fn iter_skill_rows(&self) -> impl Iterator<Item = SkillRow<'_>> {
        let topics = self.progress.topics.iter();
        topics
            .filter(|topic| !topic.skills.is_empty())
            .flat_map(|topic| {
                std::iter::once(None)
                    .chain(topic.skills.iter().map(Some))
                    .map(move |skill| SkillRow { topic, skill })
            })
    }

    fn count_menu_entries(&self) -> usize {
        match self.selected_tab() {
            ProgressTab::Overview => 0,
            ProgressTab::QuestionKinds => self.iter_skill_rows().count(),
            ProgressTab::Mistakes => self.mistake_rows.len(),
            ProgressTab::Attempts => self.attempts.len(),
        }
    }

    pub fn handle_command(
        &mut self,
        command: KeyCommand,
        context: DrawContext,
    ) -> Option<ScreenRequest> {
        match command {
            KeyCommand::Reset => return Some(NavigationRequest::ConfirmProgressReset.into()),
            KeyCommand::LeaveScreen => return Some(NavigationRequest::Home.into()),
            KeyCommand::Enter => {
                return self
                    .build_navigation_for_selected_entry()
                    .map(ScreenRequest::Navigate);
            }
            KeyCommand::PreviousTab => self.cycle_tab(CycleDirection::Previous),
            KeyCommand::NextTab => self.cycle_tab(CycleDirection::Next),
            _ if self.selected_tab() == ProgressTab::Overview => {
                self.overview_view
                    .scroll(command, &self.overview_document, context, OVERVIEW_TOP);
            }
            _ => self.menu.move_selection(command, self.count_menu_entries()),
        }
        let needs_older_attempts = self.selected_tab() == ProgressTab::Attempts
            && self.menu.selected_index + ATTEMPT_BATCH_SIZE / 2 > self.attempts.len();
        needs_older_attempts.then_some(ScreenRequest::LoadOlderAttempts)
    }

    fn cycle_tab(&mut self, direction: CycleDirection) {
        self.selected_tab_index = direction.cycle_index(self.selected_tab_index, TAB_LABELS.len());
        self.menu = Menu::default();
    }

    fn build_navigation_for_selected_entry(&self) -> Option<NavigationRequest> {
        let index = self.menu.selected_index;
        match self.selected_tab() {
            ProgressTab::Overview => None,
            ProgressTab::QuestionKinds => Some(
                self.iter_skill_rows()
                    .nth(index)?
                    .build_practice_navigation(),
            ),
            ProgressTab::Mistakes => {
                let row = self.mistake_rows.get(index).filter(|row| row.can_review)?;
                let request = StartActivityRequest::MistakeReview(vec![row.stats.clone()]);
                Some(NavigationRequest::StartActivity(
                    request,
                    TemplateFilter::default(),
                ))
            }
            ProgressTab::Attempts => {
                let attempt = self.attempts.get(index)?.attempt.clone();
                Some(NavigationRequest::ReopenAttempt(attempt.into()))
            }
        }
    }

    pub fn draw(&self, frame: &mut Frame, context: DrawContext) {
        let theme = context.theme;
        let tabs = TAB_LABELS
            .iter()
            .map(|&(tab, label)| (label, tab == self.selected_tab()));
        let mut title = StyledLine::from(Span::styled("Progress  ", theme.accent_style()));
        title.extend(render_tab_labels(tabs, theme));
        draw_header(frame, title, StyledLine::default());

        let area = context.text_area_below(1);
        let renderer = TerminalRenderer::new(area.width.into(), theme);
        let (entries, description) = match self.selected_tab() {
            ProgressTab::Overview => {
                self.overview_view
                    .draw(frame, &self.overview_document, context, OVERVIEW_TOP);
                return;
            }
            ProgressTab::QuestionKinds => {
                let entries = self
                    .iter_skill_rows()
                    .map(|row| row.build_menu_entry(renderer));
                let legend = text!(
                    "★ marks the core kinds. Mastery grows up to exam level, and fades with time."
                );
                (entries.collect(), legend)
            }
            ProgressTab::Mistakes => {
                let entries = self
                    .mistake_rows
                    .iter()
                    .map(|row| build_mistake_entry(&row.stats, theme));
                (entries.collect(), self.describe_selected_mistake())
            }
            ProgressTab::Attempts => {
                let entries = self
                    .attempts
                    .iter()
                    .map(|stored| build_attempt_entry(&stored.attempt, theme));
                let placeholder = text!("You have no saved answers yet.");
                (
                    entries.collect(),
                    placeholder.include_if(self.attempts.is_empty()),
                )
            }
        };
        let description_lines =
            renderer.wrap_with_indent("  ".into(), 2, renderer.render_spans(&description));
        self.menu
            .draw(frame, area, entries, description_lines, theme);
    }

    fn describe_selected_mistake(&self) -> Text {
        let Some(row) = self.mistake_rows.get(self.menu.selected_index) else {
            return "The tutor has recognised none of your mistakes yet.".into();
        };
        text!(
            "In “{}”: {}.{}",
            Text::verbatim(&row.stats.skill_title),
            Text::verbatim(&*row.stats.kind.description),
            text!(" It was made on a pack that is not in use.").include_if(!row.can_review)
        )
    }
}

impl SkillRow<'_> {
    fn build_practice_navigation(&self) -> NavigationRequest {
        let mut selection = TemplateFilter {
            topics: vec![self.topic.id.clone()],
            ..TemplateFilter::default()
        };
        let mut first_question = None;
        if let Some(progress) = self.skill {
            let template = &progress.skill.templates()[0];
            selection.kind_ids.push(template.kind_id.clone());
            // Written questions share a kind id, so the selection alone does not pick this one.
            if template.is_written() {
                let seed = progress.score.total as u64;
                first_question = template.instantiate(seed).ok().map(Box::new);
            }
        }
        let request = StartActivityRequest::Practice {
            first_question,
            question_count: None,
        };
        NavigationRequest::StartActivity(request, selection)
    }

    fn build_menu_entry(&self, renderer: TerminalRenderer) -> MenuEntry {
        let mastery_percent = self
            .skill
            .map_or(self.topic.mastery_percent, |skill| skill.mastery_percent);
        let mut detail = StyledLine::from_iter(
            renderer.render_percentage_bar(mastery_percent, MASTERY_BAR_WIDTH),
        );
        let Some(progress) = self.skill else {
            return MenuEntry {
                label: Topic::get_title(&self.topic.id).to_uppercase(),
                note: detail,
            };
        };
        let review_status = &progress.review_status_label;
        detail.push_span(match progress.score.total {
            0 => format!("  {review_status}"),
            _ => format!("  level {}, {review_status}", progress.level.number()),
        });
        let core_marker = if progress.skill.is_core() { '★' } else { ' ' };
        MenuEntry {
            label: format!("{core_marker} {}", progress.skill.title()),
            note: detail,
        }
    }
}

fn build_mistake_entry(stats: &MistakeStats, theme: Theme) -> MenuEntry {
    let status_style = if stats.is_resolved {
        VerdictStyle::Correct
    } else {
        VerdictStyle::Notice
    };
    let detail = vec![
        format!("{:>3}× ", stats.count).into(),
        Span::styled(stats.resolution_label(), theme.verdict_style(status_style)),
    ];
    MenuEntry {
        label: stats.kind.description.to_string(),
        note: detail.into(),
    }
}

fn build_attempt_entry(attempt: &Attempt, theme: Theme) -> MenuEntry {
    let date = attempt.study_day.strftime("%e %b");
    let mode: &str = attempt.mode.into();
    let help_note = if attempt.help_usage.is_any_used() {
        ", with help"
    } else {
        ""
    };
    let detail = vec![
        render_mark_symbol(attempt.overall.mark, theme),
        format!(" level {}, {mode}{help_note}", attempt.level.number()).into(),
    ];
    MenuEntry {
        label: format!("{date}  {}", attempt.overall.skill_title),
        note: detail.into(),
    }
}
