//! The table of key bindings, which drives dispatch, the footer and the help.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use itertools::Itertools;

use self::KeyContext::*;
use crate::document::{Block, Document, Table, Text};

/// A state of the interface that enables some bindings. Several can be active at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyContext {
    Home,
    /// At an unanswered question, in each kind of activity.
    PracticeQuestion,
    DrillQuestion,
    ExamQuestion,
    TextInput,
    /// In a text input that accepts several lines.
    WorkingInput,
    /// Filling in a table with the arrow keys, while the text input is empty.
    TableInput,
    /// At a question about how the learner reached a wrong number.
    FollowUp,
    /// At a question that has just been marked.
    MarkedQuestion,
    Summary,
    /// The list of an exam's questions.
    ExamOverview,
    Results,
    Progress,
    /// In a list of skills to practise, or of past attempts.
    SkillList,
    AttemptList,
    /// In the explorer: on any tab, on the run tree tab, or on the step-through tab.
    Explorer,
    RunTree,
    StepThrough,
    /// In a solution's steps, or in any other read-only document.
    SolutionSteps,
    ScrollableDocument,
    PastAttempt,
    /// In the outline of where a number comes from.
    Derivation,
    /// In a read-only overlay, in the glossary, or in an overlay that prompts for input.
    ReadOnlyOverlay,
    GlossarySearch,
    PromptOverlay,
    /// At the confirmation for ending a drill early.
    ConfirmEndDrill,
    /// Anywhere, while the history is damaged.
    DamagedHistory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyCommand {
    Enter,
    NewLine,
    GuidedSteps,
    Hint,
    SkipQuestion,
    PreviousPart,
    MarkAsTypo,
    NextPart,
    NextQuestion,
    PreviousQuestion,
    ToggleFlag,
    OpenExamOverview,
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    StartReview,
    StartDrill,
    StartExam,
    OpenProgress,
    Reset,
    RepairHistory,
    Confirm,
    NextTab,
    PreviousTab,
    OpenExplorer,
    NextAgent,
    ChangeActionForRun,
    ChangeActionForState,
    SwapRoles,
    SaveWorld,
    OpenDiagnostics,
    OpenDerivation,
    OpenLesson,
    OpenGlossary,
    OpenHelp,
    LeaveScreen,
    Quit,
}

#[derive(Clone, Copy)]
enum KeyPattern {
    Unmodified(KeyCode),
    Control(char),
    Alt(KeyCode),
}

impl KeyPattern {
    fn matches(self, event: KeyEvent) -> bool {
        // Caps Lock must not disable a shortcut.
        let pressed_code = match event.code {
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            code => code,
        };
        match self {
            Self::Unmodified(code) => {
                pressed_code == code && (event.modifiers - KeyModifiers::SHIFT).is_empty()
            }
            Self::Control(letter) => {
                pressed_code == KeyCode::Char(letter) && event.modifiers == KeyModifiers::CONTROL
            }
            Self::Alt(code) => pressed_code == code && event.modifiers == KeyModifiers::ALT,
        }
    }

    /// Returns `None` for Ctrl-J, which is only how some terminals report Enter.
    fn format_for_help(self) -> Option<String> {
        match self {
            Self::Control('j') => None,
            Self::Control(letter) => Some(format!("Ctrl-{}", letter.to_ascii_uppercase())),
            Self::Alt(code) => Some(format!("Alt-{code}")),
            Self::Unmodified(KeyCode::BackTab) => Some("Shift-Tab".into()),
            Self::Unmodified(code) => Some(code.to_string()),
        }
    }
}

/// The labels of a key and of its action, as the footer displays them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FooterHint {
    pub key: &'static str,
    pub action: &'static str,
}

struct KeymapEntry {
    contexts: &'static [KeyContext],
    key_commands: &'static [(KeyPattern, KeyCommand)],
    footer_hint: Option<FooterHint>,
    help_text: &'static str,
}

const fn build_keymap_entry(
    contexts: &'static [KeyContext],
    key_commands: &'static [(KeyPattern, KeyCommand)],
    footer_hint: Option<FooterHint>,
    help_text: &'static str,
) -> KeymapEntry {
    KeymapEntry {
        contexts,
        key_commands,
        footer_hint,
        help_text,
    }
}

const fn build_footer_hint(key: &'static str, action: &'static str) -> Option<FooterHint> {
    Some(FooterHint { key, action })
}

const fn build_plain_key_binding(code: KeyCode, command: KeyCommand) -> (KeyPattern, KeyCommand) {
    (KeyPattern::Unmodified(code), command)
}

const fn build_letter_key_binding(letter: char, command: KeyCommand) -> (KeyPattern, KeyCommand) {
    build_plain_key_binding(KeyCode::Char(letter), command)
}

const fn build_control_key_binding(letter: char, command: KeyCommand) -> (KeyPattern, KeyCommand) {
    (KeyPattern::Control(letter), command)
}

const ANSWER_INPUT_CONTEXTS: &[KeyContext] = &[TextInput, TableInput];
/// Letters are shortcuts only where there is no text input.
const LETTER_SHORTCUT_CONTEXTS: &[KeyContext] = &[
    Home,
    MarkedQuestion,
    Summary,
    ExamOverview,
    Results,
    Progress,
    Explorer,
];
/// Drills and exams are closed-book, so they have no glossary.
const GLOSSARY_CONTEXTS: &[KeyContext] = &[
    Home,
    PracticeQuestion,
    MarkedQuestion,
    Summary,
    Results,
    Progress,
    Explorer,
];
const ANY_CONTEXT: &[KeyContext] = &[];
const ENTER_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_plain_key_binding(KeyCode::Enter, KeyCommand::Enter),
    build_control_key_binding('j', KeyCommand::Enter),
];
const UP_DOWN_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_plain_key_binding(KeyCode::Up, KeyCommand::Up),
    build_plain_key_binding(KeyCode::Down, KeyCommand::Down),
];
const LEFT_RIGHT_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_plain_key_binding(KeyCode::Left, KeyCommand::Left),
    build_plain_key_binding(KeyCode::Right, KeyCommand::Right),
];
const PAGE_SCROLL_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_plain_key_binding(KeyCode::PageUp, KeyCommand::PageUp),
    build_plain_key_binding(KeyCode::PageDown, KeyCommand::PageDown),
];
const HELP_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_control_key_binding('o', KeyCommand::OpenHelp),
    build_plain_key_binding(KeyCode::F(1), KeyCommand::OpenHelp),
];
const NO_FOOTER_HINT: Option<FooterHint> = None;

const ESCAPE_KEYS: &[(KeyPattern, KeyCommand)] = &[build_plain_key_binding(
    KeyCode::Esc,
    KeyCommand::LeaveScreen,
)];
const PREVIOUS_PART_KEYS: &[(KeyPattern, KeyCommand)] = &[build_plain_key_binding(
    KeyCode::BackTab,
    KeyCommand::PreviousPart,
)];
const SKIP_QUESTION_KEYS: &[(KeyPattern, KeyCommand)] =
    &[build_control_key_binding('n', KeyCommand::SkipQuestion)];
const EXAM_OVERVIEW_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_control_key_binding('s', KeyCommand::OpenExamOverview),
    build_plain_key_binding(KeyCode::F(5), KeyCommand::OpenExamOverview),
];
const GUIDED_STEP_KEYS: &[(KeyPattern, KeyCommand)] = &[build_plain_key_binding(
    KeyCode::Tab,
    KeyCommand::GuidedSteps,
)];
const HINT_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_control_key_binding('t', KeyCommand::Hint),
    build_plain_key_binding(KeyCode::F(2), KeyCommand::Hint),
];
const LESSON_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_control_key_binding('l', KeyCommand::OpenLesson),
    build_plain_key_binding(KeyCode::F(3), KeyCommand::OpenLesson),
];
const GLOSSARY_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_control_key_binding('g', KeyCommand::OpenGlossary),
    build_plain_key_binding(KeyCode::F(4), KeyCommand::OpenGlossary),
];
const SWITCH_QUESTION_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_control_key_binding('n', KeyCommand::NextQuestion),
    build_control_key_binding('p', KeyCommand::PreviousQuestion),
];
const SWITCH_TAB_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_plain_key_binding(KeyCode::Tab, KeyCommand::NextTab),
    build_plain_key_binding(KeyCode::BackTab, KeyCommand::PreviousTab),
];
const SWITCH_TAB_ARROW_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_plain_key_binding(KeyCode::Left, KeyCommand::PreviousTab),
    build_plain_key_binding(KeyCode::Right, KeyCommand::NextTab),
];
/// Windows Terminal keeps Alt-Enter for itself, but no terminal or multiplexer keeps Ctrl-D.
const NEW_LINE_KEYS: &[(KeyPattern, KeyCommand)] = &[
    build_control_key_binding('d', KeyCommand::NewLine),
    (KeyPattern::Alt(KeyCode::Enter), KeyCommand::NewLine),
];
const DERIVATION_LETTER_KEY: (KeyPattern, KeyCommand) =
    build_letter_key_binding('f', KeyCommand::OpenDerivation);
const DERIVATION_ARROW_KEY: (KeyPattern, KeyCommand) =
    build_plain_key_binding(KeyCode::Right, KeyCommand::OpenDerivation);
const DERIVATION_HELP: &str = "See where the numbers of the step, or the answer, come from";

const BINDINGS: &[KeymapEntry] = &[
    build_keymap_entry(
        &[Home],
        ENTER_KEYS,
        build_footer_hint("Enter", "start"),
        "Start what is chosen",
    ),
    build_keymap_entry(
        &[PracticeQuestion, DrillQuestion],
        ENTER_KEYS,
        build_footer_hint("Enter", "check"),
        "Check your answer. Text that cannot be read costs nothing",
    ),
    build_keymap_entry(
        &[FollowUp],
        ENTER_KEYS,
        build_footer_hint("Enter", "reply, or see the working"),
        "Send your reply. With nothing typed, go straight to the working",
    ),
    build_keymap_entry(
        &[ExamQuestion],
        ENTER_KEYS,
        build_footer_hint("Enter", "next"),
        "Go on, if your answer can be read. It is kept as you type",
    ),
    build_keymap_entry(
        &[MarkedQuestion, Summary, Results],
        ENTER_KEYS,
        build_footer_hint("Enter", "go on"),
        "Go on",
    ),
    build_keymap_entry(
        &[ExamOverview],
        ENTER_KEYS,
        build_footer_hint("Enter", "choose"),
        "Go to the question, or hand the paper in",
    ),
    build_keymap_entry(
        &[SkillList],
        ENTER_KEYS,
        build_footer_hint("Enter", "practise it"),
        "Practise what is chosen",
    ),
    build_keymap_entry(
        &[AttemptList],
        ENTER_KEYS,
        build_footer_hint("Enter", "reopen it"),
        "See that question again, with your answer and the working",
    ),
    build_keymap_entry(
        &[PromptOverlay],
        ENTER_KEYS,
        build_footer_hint("Enter", "done"),
        "Done",
    ),
    build_keymap_entry(
        &[Home, ExamOverview, SkillList, AttemptList],
        UP_DOWN_KEYS,
        build_footer_hint("↑↓", "move"),
        "Move up and down",
    ),
    build_keymap_entry(
        &[Home],
        LEFT_RIGHT_KEYS,
        build_footer_hint("←→", "adjust"),
        "Change the level, the time or the world",
    ),
    build_keymap_entry(
        &[Results],
        LEFT_RIGHT_KEYS,
        build_footer_hint("←→", "solutions"),
        "Go through the worked solutions",
    ),
    build_keymap_entry(
        &[Progress],
        SWITCH_TAB_ARROW_KEYS,
        build_footer_hint("←→", "tab"),
        "Go to another tab",
    ),
    build_keymap_entry(
        &[Progress],
        SWITCH_TAB_KEYS,
        NO_FOOTER_HINT,
        "Go to another tab",
    ),
    build_keymap_entry(
        &[Explorer],
        SWITCH_TAB_KEYS,
        build_footer_hint("Tab", "next view"),
        "Go to another view",
    ),
    build_keymap_entry(
        &[StepThrough],
        ENTER_KEYS,
        build_footer_hint("Enter", "pick"),
        "Take what is chosen",
    ),
    build_keymap_entry(
        &[RunTree],
        &[build_letter_key_binding(
            'c',
            KeyCommand::ChangeActionForRun,
        )],
        build_footer_hint("c", "change"),
        "Change the action after this run",
    ),
    build_keymap_entry(
        &[RunTree, StepThrough],
        &[build_letter_key_binding('a', KeyCommand::NextAgent)],
        build_footer_hint("a", "agent"),
        "Take up the next agent",
    ),
    build_keymap_entry(
        &[RunTree],
        LEFT_RIGHT_KEYS,
        build_footer_hint("←→", "fold"),
        "Fold or unfold",
    ),
    build_keymap_entry(&[RunTree], ENTER_KEYS, NO_FOOTER_HINT, "Fold or unfold"),
    build_keymap_entry(
        &[RunTree],
        &[build_letter_key_binding('u', KeyCommand::Reset)],
        build_footer_hint("u", "undo"),
        "Undo your changes",
    ),
    build_keymap_entry(
        &[RunTree],
        &[build_letter_key_binding(
            's',
            KeyCommand::ChangeActionForState,
        )],
        NO_FOOTER_HINT,
        "Change the action wherever the run is in this state",
    ),
    build_keymap_entry(
        &[StepThrough],
        &[build_letter_key_binding('r', KeyCommand::SwapRoles)],
        build_footer_hint("r", "role"),
        "Be the agent, or be the environment",
    ),
    build_keymap_entry(
        &[StepThrough],
        &[
            build_plain_key_binding(KeyCode::Left, KeyCommand::Left),
            build_plain_key_binding(KeyCode::Backspace, KeyCommand::Left),
        ],
        build_footer_hint("←", "back"),
        "Take a step back",
    ),
    build_keymap_entry(
        &[RunTree, StepThrough],
        UP_DOWN_KEYS,
        NO_FOOTER_HINT,
        "Move up and down",
    ),
    build_keymap_entry(
        &[Explorer],
        &[build_letter_key_binding('f', KeyCommand::OpenDiagnostics)],
        NO_FOOTER_HINT,
        "Read all the faults in the file",
    ),
    build_keymap_entry(
        &[Explorer],
        &[build_letter_key_binding('w', KeyCommand::SaveWorld)],
        build_footer_hint("w", "save"),
        "Write this world to a new file",
    ),
    build_keymap_entry(
        &[TableInput],
        LEFT_RIGHT_KEYS,
        NO_FOOTER_HINT,
        "Move along the table",
    ),
    build_keymap_entry(
        &[TableInput],
        UP_DOWN_KEYS,
        NO_FOOTER_HINT,
        "Change an entry of the table",
    ),
    build_keymap_entry(
        &[WorkingInput],
        UP_DOWN_KEYS,
        NO_FOOTER_HINT,
        "Move between the lines of your working",
    ),
    build_keymap_entry(&[TextInput], UP_DOWN_KEYS, NO_FOOTER_HINT, "Scroll a line"),
    build_keymap_entry(
        &[SolutionSteps],
        UP_DOWN_KEYS,
        build_footer_hint("↑↓", "step through"),
        "Go through the steps, lighting up what each is about",
    ),
    build_keymap_entry(
        &[SolutionSteps],
        &[DERIVATION_LETTER_KEY],
        build_footer_hint("f", "where from?"),
        DERIVATION_HELP,
    ),
    build_keymap_entry(
        &[MarkedQuestion, PastAttempt],
        &[DERIVATION_ARROW_KEY],
        NO_FOOTER_HINT,
        DERIVATION_HELP,
    ),
    build_keymap_entry(
        &[Derivation],
        UP_DOWN_KEYS,
        build_footer_hint("↑↓", "choose a number"),
        "Choose a number, lighting up what it comes from",
    ),
    build_keymap_entry(
        &[Derivation],
        &[DERIVATION_ARROW_KEY, DERIVATION_LETTER_KEY],
        build_footer_hint("→ f", "where from?"),
        "Open what the number is made from",
    ),
    build_keymap_entry(
        &[Derivation],
        &[
            build_plain_key_binding(KeyCode::Left, KeyCommand::Left),
            build_plain_key_binding(KeyCode::Esc, KeyCommand::Left),
        ],
        build_footer_hint("← Esc", "back"),
        "Go back",
    ),
    build_keymap_entry(
        &[Derivation],
        ENTER_KEYS,
        build_footer_hint("Enter", "close"),
        "Return to the working",
    ),
    build_keymap_entry(
        &[ScrollableDocument],
        UP_DOWN_KEYS,
        build_footer_hint("↑↓", "scroll"),
        "Scroll a line",
    ),
    build_keymap_entry(
        &[PracticeQuestion],
        GUIDED_STEP_KEYS,
        build_footer_hint("Tab", "small steps"),
        "Go through the question in small steps; again, to be shown the step",
    ),
    build_keymap_entry(
        &[PracticeQuestion],
        HINT_KEYS,
        build_footer_hint("^T", "hint"),
        "A hint; again, for another",
    ),
    build_keymap_entry(
        &[ExamQuestion],
        &[build_plain_key_binding(KeyCode::Tab, KeyCommand::NextPart)],
        NO_FOOTER_HINT,
        "Go to the next part, answered or not",
    ),
    build_keymap_entry(
        &[TextInput, TableInput, ExamOverview],
        PREVIOUS_PART_KEYS,
        NO_FOOTER_HINT,
        "Go to the part before",
    ),
    build_keymap_entry(
        &[PracticeQuestion],
        SKIP_QUESTION_KEYS,
        build_footer_hint("^N", "skip"),
        "Skip the question, and see its working",
    ),
    build_keymap_entry(
        &[DrillQuestion],
        SKIP_QUESTION_KEYS,
        build_footer_hint("^N", "skip"),
        "Skip the question, which counts as a miss",
    ),
    build_keymap_entry(
        &[ExamQuestion],
        SWITCH_QUESTION_KEYS,
        build_footer_hint("^N ^P", "question"),
        "Go to the next question, or to the one before",
    ),
    build_keymap_entry(
        &[ExamQuestion],
        &[build_control_key_binding('f', KeyCommand::ToggleFlag)],
        build_footer_hint("^F", "flag"),
        "Flag the question, or take its flag off",
    ),
    build_keymap_entry(
        &[ExamQuestion],
        EXAM_OVERVIEW_KEYS,
        build_footer_hint("^S", "list, hand in"),
        "List the questions, to go to one or to hand the paper in",
    ),
    build_keymap_entry(
        &[WorkingInput],
        NEW_LINE_KEYS,
        build_footer_hint("^D", "new line"),
        "Start a new line of working. So does Enter after ; = + - * or /",
    ),
    build_keymap_entry(
        &[ExamOverview],
        EXAM_OVERVIEW_KEYS,
        NO_FOOTER_HINT,
        "Move to handing in",
    ),
    build_keymap_entry(
        &[MarkedQuestion],
        &[build_letter_key_binding('t', KeyCommand::MarkAsTypo)],
        build_footer_hint("t", "typo"),
        "That wrong answer was a typo, so do not count it",
    ),
    build_keymap_entry(
        &[SolutionSteps],
        &[build_letter_key_binding('w', KeyCommand::OpenExplorer)],
        build_footer_hint("w", "world"),
        "Explore this question's world, or save it",
    ),
    build_keymap_entry(
        &[TextInput, TableInput, SolutionSteps, Derivation],
        PAGE_SCROLL_KEYS,
        NO_FOOTER_HINT,
        "Scroll the question",
    ),
    build_keymap_entry(
        &[
            Home,
            ExamOverview,
            SkillList,
            AttemptList,
            RunTree,
            ScrollableDocument,
        ],
        PAGE_SCROLL_KEYS,
        NO_FOOTER_HINT,
        "Move by a page",
    ),
    build_keymap_entry(
        &[Home],
        &[build_letter_key_binding('r', KeyCommand::StartReview)],
        NO_FOOTER_HINT,
        "Review, within the chosen topic if there is one",
    ),
    build_keymap_entry(
        &[Home],
        &[build_letter_key_binding('d', KeyCommand::StartDrill)],
        NO_FOOTER_HINT,
        "A drill, on the chosen topic if there is one",
    ),
    build_keymap_entry(
        &[Home],
        &[build_letter_key_binding('e', KeyCommand::StartExam)],
        NO_FOOTER_HINT,
        "A mock exam, on the chosen topic if there is one",
    ),
    build_keymap_entry(
        &[Home],
        &[build_letter_key_binding('p', KeyCommand::OpenProgress)],
        NO_FOOTER_HINT,
        "Your progress",
    ),
    build_keymap_entry(
        &[Progress],
        &[build_letter_key_binding('x', KeyCommand::Reset)],
        build_footer_hint("x", "start afresh"),
        "Start afresh. It asks first, and keeps a backup",
    ),
    build_keymap_entry(
        &[Home, MarkedQuestion],
        &[build_letter_key_binding('l', KeyCommand::OpenLesson)],
        build_footer_hint("l", "lesson"),
        "The lesson on this topic",
    ),
    build_keymap_entry(
        &[Home, PracticeQuestion, MarkedQuestion],
        LESSON_KEYS,
        NO_FOOTER_HINT,
        "The lesson on this topic",
    ),
    build_keymap_entry(
        &[Home, MarkedQuestion, Summary],
        &[build_letter_key_binding('g', KeyCommand::OpenGlossary)],
        build_footer_hint("g", "glossary"),
        "Search the glossary",
    ),
    build_keymap_entry(
        GLOSSARY_CONTEXTS,
        GLOSSARY_KEYS,
        NO_FOOTER_HINT,
        "Search the glossary",
    ),
    build_keymap_entry(
        LETTER_SHORTCUT_CONTEXTS,
        &[build_letter_key_binding('?', KeyCommand::OpenHelp)],
        build_footer_hint("?", "help"),
        "These keys",
    ),
    build_keymap_entry(
        ANSWER_INPUT_CONTEXTS,
        HELP_KEYS,
        build_footer_hint("^O", "help"),
        "These keys",
    ),
    build_keymap_entry(
        LETTER_SHORTCUT_CONTEXTS,
        HELP_KEYS,
        NO_FOOTER_HINT,
        "These keys",
    ),
    build_keymap_entry(
        &[PracticeQuestion, FollowUp, MarkedQuestion, Summary],
        ESCAPE_KEYS,
        build_footer_hint("Esc", "menu"),
        "Go to the menu; the question waits for you",
    ),
    build_keymap_entry(
        &[DrillQuestion],
        ESCAPE_KEYS,
        build_footer_hint("Esc", "stop"),
        "End the drill. It asks first",
    ),
    build_keymap_entry(
        &[ConfirmEndDrill],
        &[build_letter_key_binding('y', KeyCommand::Confirm)],
        build_footer_hint("y", "end the drill"),
        "End the drill",
    ),
    build_keymap_entry(
        &[ConfirmEndDrill],
        &[
            build_letter_key_binding('n', KeyCommand::LeaveScreen),
            build_plain_key_binding(KeyCode::Esc, KeyCommand::LeaveScreen),
        ],
        build_footer_hint("n", "go on"),
        "Go on with the drill",
    ),
    build_keymap_entry(
        &[DamagedHistory],
        &[
            build_control_key_binding('r', KeyCommand::RepairHistory),
            build_plain_key_binding(KeyCode::F(6), KeyCommand::RepairHistory),
        ],
        NO_FOOTER_HINT,
        "Repair your history",
    ),
    build_keymap_entry(
        &[ExamQuestion, ExamOverview],
        ESCAPE_KEYS,
        build_footer_hint("Esc", "pause"),
        "Stop the clock, and go to the menu",
    ),
    build_keymap_entry(
        &[Results],
        ESCAPE_KEYS,
        build_footer_hint("Esc", "done"),
        "Leave the results",
    ),
    build_keymap_entry(
        &[
            Progress,
            Explorer,
            ReadOnlyOverlay,
            GlossarySearch,
            PromptOverlay,
        ],
        ESCAPE_KEYS,
        build_footer_hint("Esc", "back"),
        "Go back",
    ),
    build_keymap_entry(
        &[ReadOnlyOverlay],
        &[build_plain_key_binding(
            KeyCode::Enter,
            KeyCommand::LeaveScreen,
        )],
        NO_FOOTER_HINT,
        "Go back",
    ),
    build_keymap_entry(
        &[Home],
        &[build_letter_key_binding('q', KeyCommand::Quit)],
        build_footer_hint("q", "quit"),
        "Quit",
    ),
    build_keymap_entry(
        &[Explorer],
        &[build_letter_key_binding('q', KeyCommand::Quit)],
        NO_FOOTER_HINT,
        "Quit",
    ),
    build_keymap_entry(
        ANY_CONTEXT,
        &[build_control_key_binding('c', KeyCommand::Quit)],
        NO_FOOTER_HINT,
        "Quit",
    ),
];

fn find_active_bindings(contexts: &[KeyContext]) -> impl Iterator<Item = &'static KeymapEntry> {
    BINDINGS.iter().filter(|binding| {
        binding.contexts == ANY_CONTEXT
            || contexts
                .iter()
                .any(|context| binding.contexts.contains(context))
    })
}

pub fn find_command_for_key(contexts: &[KeyContext], event: KeyEvent) -> Option<KeyCommand> {
    find_active_bindings(contexts)
        .flat_map(|binding| binding.key_commands)
        .find(|(pattern, _)| pattern.matches(event))
        .map(|&(_, command)| command)
}

/// Returns the name of the first key for `command` in `contexts`, as the help lists it.
pub fn find_key_name(contexts: &[KeyContext], command: KeyCommand) -> Option<String> {
    find_active_bindings(contexts)
        .flat_map(|binding| binding.key_commands)
        .filter(|&&(_, bound_command)| bound_command == command)
        .find_map(|(pattern, _)| pattern.format_for_help())
}

/// Returns the footer hints of the active bindings whose first command satisfies `is_enabled`.
pub fn collect_footer_hints(
    contexts: &[KeyContext],
    is_enabled: impl Fn(KeyCommand) -> bool,
) -> Vec<FooterHint> {
    find_active_bindings(contexts)
        .filter(|binding| {
            let (_, first_command) = binding.key_commands[0];
            is_enabled(first_command)
        })
        .filter_map(|binding| binding.footer_hint)
        .collect()
}

const ANSWER_INPUT_HELP: &str = "In the footer, ^ means Ctrl. You can answer with a fraction, a \
    decimal or a sum, such as 22/5, 4.4 or 0.4*8 + 0.6*2. Round to two decimal places or more. \
    Names ignore case and spaces. The line below your answer shows how it is being read.";

/// Bindings with the same help text share one row.
pub fn build_key_help_document(contexts: &[KeyContext]) -> Document {
    let help_texts = find_active_bindings(contexts)
        .map(|binding| binding.help_text)
        .unique();
    let rows = help_texts.map(|help_text| {
        let keys = find_active_bindings(contexts)
            .filter(|binding| binding.help_text == help_text)
            .flat_map(|binding| binding.key_commands)
            .filter_map(|(pattern, _)| pattern.format_for_help())
            .join(", ");
        [Text::strong(keys), help_text.into()]
    });
    let has_answer_input = contexts
        .iter()
        .any(|context| ANSWER_INPUT_CONTEXTS.contains(context));
    Document::new()
        .with_block(Block::Heading("Help".into()))
        .with_figure(Table::new(["Key", "What it does"], rows))
        .with_paragraph(Text::from(ANSWER_INPUT_HELP).include_if(has_answer_input))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_is_a_shortcut_only_outside_a_text_input() {
        let event = KeyEvent::new(KeyCode::Char('Q'), KeyModifiers::SHIFT);
        assert_eq!(find_command_for_key(&[Home], event), Some(KeyCommand::Quit));
        assert_eq!(
            find_command_for_key(&[PracticeQuestion, TextInput], event),
            None
        );
    }

    #[test]
    fn the_footer_omits_disabled_commands() {
        let hints =
            collect_footer_hints(&[ConfirmEndDrill], |command| command != KeyCommand::Confirm);
        assert_eq!(
            hints,
            [FooterHint {
                key: "n",
                action: "go on"
            }]
        );
    }
}
