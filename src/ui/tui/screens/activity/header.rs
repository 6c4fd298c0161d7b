//! Draws the header of an open activity: its title, progress and countdown.

use std::time::Duration;

use ratatui::Frame;
use ratatui::text::Span;

use crate::document::VerdictStyle;
use crate::render::{StyledLine, Theme};
use crate::session::Session;
use crate::tutor::{
    ActiveQuestion, ActivityMode, ActivityProgress, Mark, QUESTIONS_PER_SUMMARY, Score,
    format_countdown,
};
use crate::ui::tui::widgets::chrome::render_mark_symbol;
use crate::ui::tui::widgets::question_view::draw_question_header;

/// The countdown is emphasized when at most this much time is left.
const LOW_TIME_THRESHOLD: Duration = Duration::from_secs(30);

pub(super) fn draw_activity_header(
    frame: &mut Frame,
    question: &ActiveQuestion,
    session: &Session,
    theme: Theme,
) {
    let Some(activity) = session.activity() else {
        return;
    };
    let (title, mut status) = match activity.progress() {
        ActivityProgress::Exam {
            question_count,
            is_flagged,
        } => {
            let title = format!("Question {} of {question_count}", question.number());
            let flag = Span::styled(" flagged", theme.verdict_style(VerdictStyle::Notice));
            (title, is_flagged.then_some(flag).into_iter().collect())
        }
        ActivityProgress::Drill(score) => ("Drill".into(), render_drill_score(score, theme)),
        ActivityProgress::Practice(marks) => {
            let level = question.instance().template.level.number();
            let title = match activity.mode() {
                ActivityMode::Review => format!("Review, level {level}"),
                _ => format!("Level {level}"),
            };
            (
                title,
                render_practice_round_mark_symbols(&marks, question, theme),
            )
        }
    };
    status.extend(render_countdown(session, theme));
    draw_question_header(frame, question, &title, status, theme);
}

fn render_drill_score(score: Score, theme: Theme) -> StyledLine {
    StyledLine::from(vec![
        " ".into(),
        render_mark_symbol(Mark::Correct, theme),
        format!("{} ", score.earned).into(),
        render_mark_symbol(Mark::Incorrect, theme),
        (score.total - score.earned).to_string().into(),
    ])
}

/// Renders a symbol for each question of the round: marked, open or still to come.
fn render_practice_round_mark_symbols(
    marks: &[Mark],
    question: &ActiveQuestion,
    theme: Theme,
) -> StyledLine {
    let open_symbol = (!question.is_marked()).then(|| Span::raw("●"));
    marks
        .iter()
        .map(|&mark| render_mark_symbol(mark, theme))
        .chain(open_symbol)
        .chain(std::iter::repeat(Span::styled("·", Theme::DIM)))
        .take(QUESTIONS_PER_SUMMARY)
        .flat_map(|symbol| [" ".into(), symbol])
        .collect()
}

pub(super) fn render_countdown(session: &Session, theme: Theme) -> Option<Span<'static>> {
    let time_left = session.time_left()?;
    let style = if time_left <= LOW_TIME_THRESHOLD {
        theme.verdict_style(VerdictStyle::Incorrect)
    } else {
        Theme::BOLD
    };
    Some(Span::styled(
        format!("  {} left", format_countdown(time_left)),
        style,
    ))
}
