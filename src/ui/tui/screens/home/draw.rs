//! Draws the home screen.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::{HomeMenuItem, HomeScreen, InstalledPackLoadResult, ResumePoint};
use crate::document::{Text, VerdictStyle, text};
use crate::id::TopicId;
use crate::pack::Topic;
use crate::render::{StyledLine, TerminalRenderer, Theme};
use crate::tutor::{ChecklistItem, format_countdown, format_duration};
use crate::ui::tui::widgets::chrome::{DrawContext, draw_header, draw_lines};
use crate::ui::tui::widgets::menu::MenuEntry;

const MASTERY_BAR_WIDTH: usize = 10;
/// The plan is hidden unless more than this many lines remain for the menu.
const MIN_MENU_HEIGHT: usize = 8;
/// The lines that the menu needs besides its entries.
const MENU_DECORATION_HEIGHT: usize = 4;

impl HomeScreen<'_> {
    pub fn draw(&self, frame: &mut Frame, context: DrawContext) {
        let theme = context.theme;
        let title = vec![
            Span::styled("agent-tutor", theme.accent_style()),
            format!("  {}", self.pack.title).into(),
        ];
        draw_header(frame, title.into(), StyledLine::default());

        let renderer = TerminalRenderer::new(context.width_limited_body_area().width.into(), theme);
        let plan_height = self.draw_daily_plan(frame, context.width_limited_body_area(), renderer);
        let entries = self
            .menu_items
            .iter()
            .map(|item| self.build_menu_entry(item, renderer))
            .collect();
        let mut description_lines = vec![self.render_selected_setting()];
        let description = vec![self.describe_selected_item().to_owned().into()];
        description_lines.extend(renderer.wrap_with_indent("  ".into(), 2, description));
        let menu_area = context.text_area_below(plan_height);
        self.menu
            .draw(frame, menu_area, entries, description_lines, theme);
    }

    /// Draws the plan at the top of `area`, and returns the height that it uses.
    fn draw_daily_plan(&self, frame: &mut Frame, area: Rect, renderer: TerminalRenderer) -> u16 {
        let available_height = usize::from(area.height);
        let mut lines = self.render_daily_plan(renderer);
        let full_menu_height = self.menu_items.len() + MENU_DECORATION_HEIGHT;
        if !lines.is_empty() && available_height > lines.len() + full_menu_height {
            lines.insert(0, StyledLine::default());
        }
        if available_height <= lines.len() + MIN_MENU_HEIGHT {
            return 0;
        }
        let height = lines.len() as u16 + 1;
        draw_lines(frame, Rect { height, ..area }, lines);
        height
    }

    fn render_daily_plan(&self, renderer: TerminalRenderer) -> Vec<StyledLine> {
        let mut lines = Vec::new();
        if let Some(countdown) = self.daily_plan.describe_exam_countdown() {
            let heading = countdown + Text::strong(" Today's plan:");
            lines.extend(renderer.wrap_spans(renderer.render_spans(&heading)));
        }
        for ChecklistItem {
            description,
            is_done,
        } in self.daily_plan.build_checklist()
        {
            let checkbox = if is_done {
                Span::styled("  ✓ ", renderer.theme.verdict_style(VerdictStyle::Correct))
            } else {
                "  ○ ".into()
            };
            lines.extend(renderer.wrap_with_indent(
                checkbox,
                4,
                renderer.render_spans(&description),
            ));
        }
        lines
    }

    fn render_selected_setting(&self) -> StyledLine {
        let Some(setting) = self.selected_setting() else {
            return StyledLine::default();
        };
        let value = self.settings.format_value(setting);
        StyledLine::from(vec![
            format!("  {}  ", setting.label()).into(),
            Span::styled(format!("‹ {value} ›"), Theme::BOLD),
        ])
    }

    fn build_menu_entry(&self, item: &HomeMenuItem, renderer: TerminalRenderer) -> MenuEntry {
        let (label, detail) = match item {
            HomeMenuItem::Practice(Some(topic_id)) => {
                return self.build_topic_entry(topic_id, renderer);
            }
            HomeMenuItem::Practice(None) => ("All topics, easy first", Text::default()),
            HomeMenuItem::RepairHistory => ("Repair your history", text!("it is damaged")),
            HomeMenuItem::Resume => {
                let title = self.resume_point.as_ref().map_or("", ResumePoint::title);
                ("Go on where you left off", Text::verbatim(title))
            }
            HomeMenuItem::Assignment(index) => {
                let assignment = &self.pack.assignments[*index];
                let time_limit = assignment
                    .time_limit
                    .map(|limit| text!(", {}", format_duration(limit)));
                (
                    &*assignment.name,
                    Text::from(assignment.describe()) + time_limit,
                )
            }
            HomeMenuItem::SwitchPack(None) => ("Back to the course", Text::default()),
            HomeMenuItem::SwitchPack(Some(index)) => match &self.installed_packs[*index] {
                InstalledPackLoadResult {
                    result: Ok(pack), ..
                } => {
                    let size = Text::format_count_with_noun(pack.templates.len(), "question");
                    (&*pack.title, text!("a pack of {}", size))
                }
                InstalledPackLoadResult { installed, .. } => {
                    (installed.id.as_str(), text!("this pack no longer loads"))
                }
            },
            HomeMenuItem::Review => ("Review", self.daily_plan.describe_due_reviews()),
            HomeMenuItem::Drill => {
                let best = self
                    .best_drill_score
                    .map(|best| text!(", best {} right", best.earned));
                (
                    "Timed drill",
                    format_duration(self.settings.drill_time_limit()) + best,
                )
            }
            HomeMenuItem::Exam => ("Mock exam", self.describe_mock_exam_time_limit()),
            HomeMenuItem::ExploreWorld => (
                "Explore a world",
                self.settings.example_world().title.into(),
            ),
            HomeMenuItem::Progress => ("Progress", Text::default()),
            HomeMenuItem::ExamDate => match self.daily_plan.exam_date {
                Some(date) => ("Exam date", date.to_string().into()),
                None => ("Exam date", text!("not set")),
            },
        };
        MenuEntry {
            label: label.into(),
            note: renderer.render_unwrapped_line(&detail),
        }
    }

    fn build_topic_entry(&self, topic_id: &TopicId, renderer: TerminalRenderer) -> MenuEntry {
        let mut detail = StyledLine::default();
        if let Some(topic) = self
            .progress
            .topics
            .iter()
            .find(|topic| topic.id == *topic_id)
            && (topic.score.total > 0 || topic.mastery_percent > 0)
        {
            detail.extend(renderer.render_percentage_bar(topic.mastery_percent, MASTERY_BAR_WIDTH));
        }
        if self.extra_topics_due.iter().any(|(id, _)| id == topic_id) {
            detail.push_span("  to review: press r");
        }
        let is_extra = Topic::find(topic_id).is_some_and(|topic| topic.is_extra);
        let prefix = if is_extra { "Extra: " } else { "  " };
        MenuEntry {
            label: format!("{prefix}{}", Topic::get_title(topic_id)),
            note: detail,
        }
    }

    fn describe_mock_exam_time_limit(&self) -> Text {
        let Some(paper) = &self.paused_paper else {
            return format_duration(self.settings.exam_time_limit());
        };
        let status = if paper.is_saved {
            "paused"
        } else {
            "not saved yet"
        };
        text!("{}, {} left", status, format_countdown(paper.time_left))
    }

    fn describe_selected_item(&self) -> &str {
        match self.selected_item() {
            HomeMenuItem::RepairHistory => {
                "Press Enter to recover every answer that can be read. The damaged file is kept."
            }
            HomeMenuItem::Resume => "Press Enter to go back to your question.",
            HomeMenuItem::Assignment(_) => {
                "Press Enter for the questions that your instructor has set, in order."
            }
            HomeMenuItem::SwitchPack(None) => "The built-in questions, and any other packs.",
            HomeMenuItem::SwitchPack(Some(_)) => "Press Enter to open this pack.",
            HomeMenuItem::Practice(topic_id) => match topic_id.as_ref().and_then(Topic::find) {
                Some(topic) => &topic.description,
                None => "Press Enter for a question. It is marked, then worked out step by step.",
            },
            HomeMenuItem::Review if self.has_unfinished_review => {
                "Press Enter to go back to the question that you left."
            }
            HomeMenuItem::Review => {
                "New questions on what you are about to forget, and on your mistakes."
            }
            HomeMenuItem::Drill => {
                "Quick questions against the clock. To drill one topic, press d on it."
            }
            HomeMenuItem::Exam if self.paused_paper.is_some() => {
                "Press Enter to start the clock again, with your answers as you left them."
            }
            HomeMenuItem::Exam => "A whole paper, marked when you hand it in.",
            HomeMenuItem::ExploreWorld => {
                "See it drawn and solved. `agent-tutor explore FILE` opens one of your own."
            }
            HomeMenuItem::Progress => {
                "Mastery, accuracy, your commonest mistakes and your past answers."
            }
            HomeMenuItem::ExamDate => {
                "With a date, the tutor plans each day so that you are ready in time."
            }
        }
    }
}
