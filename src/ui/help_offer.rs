//! Builds the reply to a request for help, from what the mode and the question allow.

use crate::document::{Document, Text, VerdictStyle};
use crate::pack::Topic;
use crate::session::Session;
use crate::tutor::{ActiveQuestion, ActivityMode, HelpRequest};

const MAX_OFFERED_ACTION_COUNT: usize = 2;

/// Something that each front end has a key or a command for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelpAction {
    GuidedSteps,
    Hint,
    Lesson,
    Skip,
    Flag,
    ListCommands,
}

/// Returns `None` unless `text` is a request for help with the active question. `verb` is "Press"
/// or "Type", and `get_control_name` returns the key or the command for an action.
pub fn build_help_offer(
    text: &str,
    session: &Session,
    verb: &str,
    get_control_name: impl Fn(HelpAction) -> Option<String>,
) -> Option<Document> {
    let question = session.active_question()?;
    let request = question.detect_help_request(text)?;
    if question.follow_up().is_some() {
        let offer = Document::from("Press Enter with nothing typed to see the working.");
        return Some(offer.with_verdict(VerdictStyle::Notice, "That is fine."));
    }
    let mode = session.mode()?;
    let clauses = list_actions_by_preference(request, mode)
        .iter()
        .filter_map(|&action| {
            let purpose = describe_purpose(action, question, mode)?;
            Some(Text::strong(get_control_name(action)?) + " " + purpose)
        })
        .take(MAX_OFFERED_ACTION_COUNT);
    let restriction = match (request, mode) {
        (HelpRequest::Explanation, ActivityMode::Drill) => "A drill has no hints. ",
        (HelpRequest::Explanation, ActivityMode::Exam) => "An exam has no hints. ",
        _ => "",
    };
    let offer = Text::from(restriction) + verb + " " + Text::join(clauses, ", or ") + ".";
    Some(Document::from(offer).with_verdict(VerdictStyle::Notice, "This is not marked."))
}

fn list_actions_by_preference(request: HelpRequest, mode: ActivityMode) -> &'static [HelpAction] {
    use HelpAction::*;
    match (mode, request) {
        (ActivityMode::Drill | ActivityMode::Exam, HelpRequest::CommandList) => {
            &[ListCommands, Skip]
        }
        (ActivityMode::Drill, _) => &[Skip],
        (ActivityMode::Exam, _) => &[Flag, Skip],
        (_, HelpRequest::NoAnswer) => &[GuidedSteps, Skip, Hint],
        (_, HelpRequest::Explanation) => &[Hint, Lesson, GuidedSteps, Skip],
        (_, HelpRequest::CommandList) => &[ListCommands, Hint, GuidedSteps],
    }
}

/// Returns `None` if `action` would have no effect on `active`.
fn describe_purpose(
    action: HelpAction,
    active: &ActiveQuestion,
    mode: ActivityMode,
) -> Option<&'static str> {
    let sheet = active.answer_sheet()?;
    match (action, mode) {
        (HelpAction::GuidedSteps, _) if active.current_prompt()?.is_guided_step => {
            Some("to be shown this step")
        }
        (HelpAction::GuidedSteps, _) => sheet
            .can_start_guided_steps(active.question())
            .then_some("to take it in small steps"),
        (HelpAction::Hint, _) => sheet
            .has_next_hint(active.question())
            .then_some("for a hint"),
        (HelpAction::Lesson, _) => {
            Topic::find(&active.instance().template.topic_id).map(|_| "for the lesson")
        }
        (HelpAction::Skip, ActivityMode::Drill) => Some("to skip it, which counts as a miss"),
        (HelpAction::Skip, ActivityMode::Exam) => Some("to leave it for now"),
        (HelpAction::Skip, _) => Some("to skip it and see the working"),
        (HelpAction::Flag, _) => Some("to flag the question"),
        (HelpAction::ListCommands, _) => Some("to see what you can do here"),
    }
}
