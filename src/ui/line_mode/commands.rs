//! Parses a line of input. One table defines both the commands and their help.

use std::fmt::Display;

use crate::answer::{AnswerFormat, AnswerParseError, AnswerValue};
use crate::render::render_plain_text;
use crate::session::Session;
use crate::tutor::{
    Activity, ActivityInput, ActivityMode, ActivityProgress, ActivityView, ExamOverview,
};
use crate::ui::help_offer::{HelpAction, build_help_offer};
use crate::ui::help_pages::{build_glossary_page, build_lesson_page};

/// What a line asks the front end to do.
#[derive(Debug, PartialEq)]
pub(super) enum ParsedLineCommand<'a> {
    Input(ActivityInput),
    Print(String),
    ExportWorld { file_name: Option<&'a str> },
    ShowDerivation { target: &'a str },
    RepairHistory,
}

enum CommandAction {
    Input(ActivityInput),
    GoToQuestion,
    ExportWorld,
    ShowDerivation,
    ShowLesson,
    SearchGlossary,
    ShowHelp,
    RepairHistory,
}

type ActivityModeList = &'static [ActivityMode];

const LEARNING: ActivityModeList = &[ActivityMode::Practice, ActivityMode::Review];
const DRILL: ActivityModeList = &[ActivityMode::Drill];
const EXAM: ActivityModeList = &[ActivityMode::Exam];
const ALL: ActivityModeList = &[
    ActivityMode::Practice,
    ActivityMode::Review,
    ActivityMode::Drill,
    ActivityMode::Exam,
];

struct CommandSpec {
    /// The command as the help lists it, with a placeholder for any argument.
    usage: &'static str,
    aliases: &'static [&'static str],
    /// The modes that accept the command. An activity may still reply that it does not apply.
    modes: ActivityModeList,
    action: CommandAction,
    /// The description in each mode whose help lists the command.
    descriptions: &'static [(ActivityModeList, &'static str)],
}

/// The commands, in the order of the help.
static COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        usage: "hint",
        aliases: &[],
        modes: ALL,
        action: CommandAction::Input(ActivityInput::Hint),
        descriptions: &[(LEARNING, "a nudge; ask again for more")],
    },
    CommandSpec {
        usage: "steps",
        aliases: &["step"],
        modes: ALL,
        action: CommandAction::Input(ActivityInput::GuidedSteps),
        descriptions: &[(
            LEARNING,
            "go through the question in small steps; again, to be shown the step",
        )],
    },
    CommandSpec {
        usage: "back",
        aliases: &[],
        modes: ALL,
        action: CommandAction::Input(ActivityInput::PreviousPart),
        descriptions: &[(ALL, "go to the part before")],
    },
    CommandSpec {
        usage: "skip",
        aliases: &["next"],
        modes: ALL,
        action: CommandAction::Input(ActivityInput::Skip),
        descriptions: &[
            (LEARNING, "see the working, and go on"),
            (DRILL, "count it as a miss, and go on"),
            (EXAM, "leave this part as it is, and go on"),
        ],
    },
    CommandSpec {
        usage: "typo",
        aliases: &[],
        modes: ALL,
        action: CommandAction::Input(ActivityInput::MarkAsTypo),
        descriptions: &[(LEARNING, "your last wrong answer was a typo")],
    },
    CommandSpec {
        usage: "from [N]",
        aliases: &[],
        modes: LEARNING,
        action: CommandAction::ShowDerivation,
        descriptions: &[(
            LEARNING,
            "where the last answer comes from; or a step or a number of its working",
        )],
    },
    CommandSpec {
        usage: "world [FILE]",
        aliases: &[],
        modes: LEARNING,
        action: CommandAction::ExportWorld,
        descriptions: &[(
            LEARNING,
            "the world of the last question that you answered; with a name, save it",
        )],
    },
    CommandSpec {
        usage: "lesson",
        aliases: &[],
        modes: LEARNING,
        action: CommandAction::ShowLesson,
        descriptions: &[(LEARNING, "a short lesson on this topic")],
    },
    CommandSpec {
        usage: "glossary WORD",
        aliases: &[],
        modes: LEARNING,
        action: CommandAction::SearchGlossary,
        descriptions: &[(LEARNING, "look up a word or a symbol")],
    },
    CommandSpec {
        usage: "clear",
        aliases: &[],
        modes: EXAM,
        action: CommandAction::Input(ActivityInput::Draft(String::new())),
        descriptions: &[(EXAM, "rub out your answer to this part")],
    },
    CommandSpec {
        usage: "goto N",
        aliases: &[],
        modes: EXAM,
        action: CommandAction::GoToQuestion,
        descriptions: &[(EXAM, "go to question N")],
    },
    CommandSpec {
        usage: "flag",
        aliases: &[],
        modes: EXAM,
        action: CommandAction::Input(ActivityInput::ToggleFlag),
        descriptions: &[(EXAM, "flag this question, or take its flag off")],
    },
    CommandSpec {
        usage: "list",
        aliases: &[],
        modes: EXAM,
        action: CommandAction::Input(ActivityInput::ShowExamOverview),
        descriptions: &[(EXAM, "how each question stands")],
    },
    CommandSpec {
        usage: "submit",
        aliases: &[],
        modes: EXAM,
        action: CommandAction::Input(ActivityInput::SubmitExam),
        descriptions: &[(EXAM, "hand the paper in")],
    },
    CommandSpec {
        usage: "repair",
        aliases: &[],
        modes: ALL,
        action: CommandAction::RepairHistory,
        descriptions: &[],
    },
    CommandSpec {
        usage: "help",
        aliases: &[],
        modes: ALL,
        action: CommandAction::ShowHelp,
        descriptions: &[(ALL, "this list")],
    },
    CommandSpec {
        usage: "quit",
        aliases: &["q", "exit"],
        modes: ALL,
        action: CommandAction::Input(ActivityInput::Quit),
        descriptions: &[
            (LEARNING, "sum up and stop"),
            (DRILL, "sum up and stop"),
            (EXAM, "stop the clock, and go on another time"),
        ],
    },
];

impl CommandSpec {
    fn has_name(&self, name: &str) -> bool {
        self.usage.split(' ').next() == Some(name) || self.aliases.contains(&name)
    }
}

fn find_command(name: &str, mode: ActivityMode) -> Option<&'static CommandSpec> {
    let name = name.to_lowercase();
    COMMANDS
        .iter()
        .find(|command| command.has_name(&name) && command.modes.contains(&mode))
}

fn format_help(mode: ActivityMode) -> String {
    let mut help = String::from(
        "Type your answer and press Enter. For more lines of working, end a line with ; or an \
         operator. Text that cannot be read costs nothing. Commands:",
    );
    for command in COMMANDS {
        for (modes, description) in command.descriptions {
            if modes.contains(&mode) {
                help += &format!("\n  :{:<15}{description}", command.usage);
            }
        }
    }
    help
}

pub(super) fn format_invalid_input_message(reason: impl Display) -> String {
    render_plain_text(&AnswerParseError::new(reason).to_feedback())
}

pub(super) fn parse_line<'a>(line: &'a str, session: &Session) -> ParsedLineCommand<'a> {
    let Some(activity) = session.activity() else {
        return ParsedLineCommand::Input(ActivityInput::Quit);
    };
    let Some(command_line) = line.trim().strip_prefix(':') else {
        return match activity.view() {
            ActivityView::ExamOverview(overview) => parse_exam_submit_confirmation(line, overview),
            _ => parse_answer(line, session),
        };
    };
    let (name, argument) = command_line.split_once(' ').unwrap_or((command_line, ""));
    let Some(command) = find_command(name, activity.mode()) else {
        let reason = "that is not a command here: :help lists them";
        return ParsedLineCommand::Print(format_invalid_input_message(reason));
    };
    let topic_id = session
        .active_question()
        .map(|question| &question.instance().template.topic_id);
    match &command.action {
        CommandAction::Input(input) => ParsedLineCommand::Input(input.clone()),
        CommandAction::GoToQuestion => parse_goto_command(argument, count_exam_questions(activity)),
        CommandAction::ExportWorld => ParsedLineCommand::ExportWorld {
            file_name: Some(argument.trim()).filter(|name| !name.is_empty()),
        },
        CommandAction::ShowDerivation => ParsedLineCommand::ShowDerivation { target: argument },
        CommandAction::ShowLesson => {
            ParsedLineCommand::Print(match topic_id.and_then(build_lesson_page) {
                Some(page) => render_plain_text(&page),
                None => "This topic has no lesson.".into(),
            })
        }
        CommandAction::SearchGlossary => {
            ParsedLineCommand::Print(render_plain_text(&build_glossary_page(argument, topic_id)))
        }
        CommandAction::ShowHelp => ParsedLineCommand::Print(format_help(activity.mode())),
        CommandAction::RepairHistory => ParsedLineCommand::RepairHistory,
    }
}

/// A request for help is not passed to the activity, so it changes nothing there.
fn parse_answer(line: &str, session: &Session) -> ParsedLineCommand<'static> {
    let offer = build_help_offer(line, session, "Type", |action| {
        let name = match action {
            HelpAction::GuidedSteps => "steps",
            HelpAction::Hint => "hint",
            HelpAction::Lesson => "lesson",
            HelpAction::Skip => "skip",
            HelpAction::Flag => "flag",
            HelpAction::ListCommands => "help",
        };
        find_command(name, session.mode()?).map(|command| format!(":{}", command.usage))
    });
    match offer {
        Some(offer) => ParsedLineCommand::Print(render_plain_text(&offer)),
        None => ParsedLineCommand::Input(ActivityInput::Answer(line.into())),
    }
}

/// Parses the reply to "Hand it in?". A refusal returns to the first unfinished question.
fn parse_exam_submit_confirmation(
    line: &str,
    overview: &ExamOverview,
) -> ParsedLineCommand<'static> {
    match AnswerFormat::YesNo
        .parse(line)
        .map(|response| response.value)
    {
        Ok(AnswerValue::YesNo(true)) => ParsedLineCommand::Input(ActivityInput::SubmitExam),
        Ok(_) => {
            let index = overview.first_flagged_or_incomplete_index().unwrap_or(0);
            ParsedLineCommand::Input(ActivityInput::GoToQuestion(index))
        }
        Err(error) => ParsedLineCommand::Print(render_plain_text(&error.to_feedback())),
    }
}

/// Returns the number of questions that `:goto` can reach.
fn count_exam_questions(activity: &dyn Activity) -> usize {
    match activity.progress() {
        ActivityProgress::Exam { question_count, .. } => question_count,
        ActivityProgress::Practice(_) | ActivityProgress::Drill(_) => 0,
    }
}

fn parse_goto_command(argument: &str, question_count: usize) -> ParsedLineCommand<'static> {
    match argument.trim().parse() {
        Ok(number) if (1..=question_count).contains(&number) => {
            ParsedLineCommand::Input(ActivityInput::GoToQuestion(number - 1))
        }
        _ => ParsedLineCommand::Print(format_invalid_input_message(format!(
            "give a question's number, from 1 to {question_count}, as in :goto 1"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_usage(name: &str, mode: ActivityMode) -> Option<&'static str> {
        find_command(name, mode).map(|command| command.usage)
    }

    #[test]
    fn an_alias_in_any_case_finds_its_command() {
        assert_eq!(find_usage("Exit", ActivityMode::Drill), Some("quit"));
    }

    #[test]
    fn an_exam_has_no_glossary() {
        assert_eq!(find_usage("glossary", ActivityMode::Exam), None);
    }

    #[test]
    fn the_help_lists_only_the_commands_of_the_mode() {
        let help = format_help(ActivityMode::Drill);
        let expected = [
            "  :back           go to the part before",
            "  :skip           count it as a miss, and go on",
            "  :help           this list",
            "  :quit           sum up and stop",
        ];
        assert_eq!(help.lines().skip(1).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_question_number_becomes_an_index() {
        let expected = ParsedLineCommand::Input(ActivityInput::GoToQuestion(2));
        assert_eq!(parse_goto_command(" 3", 3), expected);
    }
}
