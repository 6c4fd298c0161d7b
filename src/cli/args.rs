//! The commands and their flags.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use crate::id::{KindId, MistakeId, PackId, TopicId};
use crate::notation::parse_duration;
use crate::pack::{PackCheckReport, TemplateFilter};
use crate::question::Level;
use crate::tutor::ExamPaper;

const HELP_FOOTER: &str = "Examples:
  agent-tutor                             # the menu; Enter starts a question
  agent-tutor practice --topic utility    # one topic
  agent-tutor drill --time 2m             # against the clock
  agent-tutor exam --time 1h              # a mock paper
  agent-tutor solve reactor               # a world, worked out
  agent-tutor pack new week1.toml         # your own questions

Environment:
  AGENT_TUTOR_HOME  The folder for your history and installed packs
  NO_COLOR          Turns colour off";

/// A tutor for the formal agent model (Wooldridge, sections 2.5 and 2.6).
#[derive(clap::Parser)]
#[command(version, after_help = HELP_FOOTER)]
pub struct CliArgs {
    #[command(subcommand)]
    pub command: Option<CliCommand>,
    /// Use the questions of this pack alone: a file, or the id of an installed one
    #[arg(long, global = true, value_name = "FILE|ID")]
    pub pack: Option<PathBuf>,
    /// Use questions on this world file alone
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "pack")]
    pub world: Option<PathBuf>,
    /// Line mode, for screen readers and pipes
    #[arg(long, global = true)]
    pub plain: bool,
    /// Write the tutor's symbols and figures in ASCII
    #[arg(long, global = true)]
    pub ascii: bool,
    #[command(flatten)]
    pub selection: SelectionArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing questions")]
pub struct SelectionArgs {
    /// Only this topic; may be repeated
    #[arg(long, global = true, value_name = "T")]
    topic: Vec<TopicId>,
    /// Only this kind of question; may be repeated
    #[arg(long, global = true, value_name = "A")]
    ask: Vec<KindId>,
    /// Only this level: 1 warm-up, 2 standard, 3 exam, 4 challenge
    #[arg(long, global = true, value_name = "L")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=4))]
    level: Option<u8>,
    /// Follow this session of a pack
    #[arg(long, global = true, value_name = "NAME")]
    session: Option<String>,
    /// Draw the same questions each time
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
}

impl SelectionArgs {
    pub fn to_filter(&self) -> TemplateFilter {
        TemplateFilter {
            topics: self.topic.clone(),
            kind_ids: self.ask.clone(),
            level: self.level.and_then(Level::new),
            assignment_name: self.session.clone(),
        }
    }
}

#[derive(clap::Subcommand)]
pub enum CliCommand {
    /// Go straight to a question
    #[command(after_help = "Example:\n  agent-tutor practice --topic utility --level 2 --count 5")]
    Practice {
        /// Begin with this question, such as eu-two-steps:4821
        code: Option<String>,
        /// Stop after this many questions
        #[arg(long, value_name = "N")]
        count: Option<NonZeroUsize>,
    },
    /// Ask what is due, and the mistakes that are not yet put right
    Review {
        /// Stop after this many questions
        #[arg(long, value_name = "N")]
        count: Option<NonZeroUsize>,
        /// Practise this one of your mistakes, as `stats` lists it
        #[arg(long, value_name = "ID", conflicts_with = "count")]
        mistake: Option<MistakeId>,
    },
    /// Answer as many quick questions as fit in the time
    #[command(after_help = "Example:\n  agent-tutor drill --time 90s --topic runs")]
    Drill {
        /// Such as 90s, 5m or 1h [default: 5m]
        #[arg(long, value_parser = parse_duration)]
        time: Option<Duration>,
    },
    /// Sit a mock paper that is marked at the end, or go on with a paused one
    #[command(after_help = "Example:\n  agent-tutor exam --time 1h --count 12")]
    Exam {
        /// Such as 90s, 5m or 1h [default: 30m]
        #[arg(long, value_parser = parse_duration)]
        time: Option<Duration>,
        /// How many questions [default: 8 for each half hour]
        #[arg(long, value_name = "N", value_parser = build_count_parser(ExamPaper::MAX_QUESTIONS))]
        count: Option<usize>,
    },
    /// Set the day to study towards, or show it
    #[command(after_help = "Example:\n  agent-tutor exam-date none")]
    ExamDate {
        /// Such as 2027-05-20 or "20 May 2027"; none takes it away
        date: Vec<String>,
    },
    /// Show your progress
    #[command(after_help = "Example:\n  agent-tutor stats --csv --name s1234 --out s1234.csv")]
    Stats(StatsArgs),
    /// Start afresh, keeping a backup of your progress
    Reset {
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
    /// Repair your history, or add another computer's to it
    #[command(subcommand)]
    History(HistoryCommand),
    /// List the topics, their kinds of question and their templates
    Topics {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print questions with their working
    #[command(after_help = "Example:\n  agent-tutor generate --ask trace --count 3 --seed 1")]
    Generate {
        /// How many [default: a session's, or 5]
        #[arg(long, value_name = "N")]
        count: Option<usize>,
        /// Print JSON, one question a line
        #[arg(long)]
        json: bool,
    },
    /// Print the question with a code, and its working
    Show {
        /// Such as eu-two-steps:4821
        code: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Mark one answer, and record nothing
    #[command(after_help = "Example:\n  agent-tutor mark eu-two-steps:4821 -- 2.54")]
    Mark {
        /// Such as eu-two-steps:4821
        code: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// One for each part, after --
        #[arg(required = true, value_name = "ANSWER", allow_negative_numbers = true)]
        answers: Vec<OsString>,
    },
    /// Open a world file to look round in, and keep up with changes to it
    Explore {
        /// Or one of thermostat, two-agents, reactor and tileworld
        file: PathBuf,
    },
    /// Work out a world file, step by step
    #[command(after_help = "Example:\n  agent-tutor solve two-agents --json")]
    Solve {
        /// Or one of thermostat, two-agents, reactor and tileworld
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Write, check and install packs of questions
    #[command(subcommand)]
    Pack(PackCommand),
    /// Write questions out, for paper or for Moodle
    #[command(
        after_help = "Example:\n  agent-tutor export --format html --topic tasks --out sheet.html"
    )]
    Export(ExportArgs),
    /// Write a page on a class, from the files that its students' `stats --csv` wrote
    Report {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        file: OutputArgs,
    },
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:\n  agent-tutor completions bash")]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man {
        /// Write a page for each command into this folder
        #[arg(long, value_name = "FOLDER")]
        out: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct StatsArgs {
    /// Print JSON
    #[arg(long, group = "form")]
    pub json: bool,
    /// Print a row for each attempt, to hand in
    #[arg(long, group = "form")]
    pub csv: bool,
    /// Reopen the attempt with this number
    #[arg(long, group = "form", value_name = "N")]
    pub attempt: Option<i64>,
    /// Show where the attempt's answer comes from, or a step or a number of its working
    #[arg(long, requires = "attempt", value_name = "STEP|NUMBER", num_args = 0..=1, default_missing_value = "", allow_negative_numbers = true)]
    pub from: Option<String>,
    /// The name to put in each row of the CSV
    #[arg(long, allow_hyphen_values = true)]
    pub name: Option<String>,
    /// Write to this file, as UTF-8
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    pub force: bool,
}

#[derive(clap::Subcommand)]
pub enum HistoryCommand {
    /// Copy every readable record of a damaged history into a new one, and keep the damaged file
    Repair,
    /// Add the attempts of another history, which is not changed
    Merge {
        /// Another computer's history.sqlite, or a backup
        file: PathBuf,
    },
}

#[derive(clap::Subcommand)]
pub enum PackCommand {
    /// Write a short pack to start from
    New {
        file: PathBuf,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Find all that is wrong with a pack, or with the built-in questions
    Check {
        file: Option<PathBuf>,
        /// How many questions to draw from each template. Up to five times as many of its variants are tried
        #[arg(long, value_name = "N", default_value_t = PackCheckReport::DEFAULT_SEED_COUNT)]
        #[arg(value_parser = clap::value_parser!(u64).range(1..=100_000))]
        seeds: u64,
    },
    /// Install a pack, or a newer copy of one
    Add {
        file: PathBuf,
        /// Replace an installed pack with the same id, even if they have no question in common
        #[arg(long)]
        force: bool,
    },
    /// Remove an installed pack, and keep your history
    Remove { id: PackId },
    /// List the installed packs and their sessions
    List,
    /// Print a JSON Schema of packs, for editors
    Schema,
}

#[derive(clap::Args)]
pub struct ExportArgs {
    #[arg(long)]
    pub format: ExportFormat,
    #[command(flatten)]
    pub file: OutputArgs,
    /// How many questions [default: a session's, or 10; for Moodle, 10 of each template]
    #[arg(long, value_name = "N", value_parser = build_count_parser(100_000))]
    pub count: Option<usize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ExportFormat {
    /// A worksheet with its solutions
    Html,
    /// Moodle XML, for a question bank
    Moodle,
}

#[derive(clap::Args)]
pub struct OutputArgs {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace it if it exists
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputFormat {
    Text,
    Json,
}

impl OutputFormat {
    /// `stats` has more formats, so it reads its own flags.
    pub fn from_command(command: &CliCommand) -> Self {
        match command {
            CliCommand::Topics { json: true }
            | CliCommand::Generate { json: true, .. }
            | CliCommand::Show { json: true, .. }
            | CliCommand::Mark { json: true, .. }
            | CliCommand::Solve { json: true, .. } => Self::Json,
            _ => Self::Text,
        }
    }
}

fn build_count_parser(max_count: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::from(1..=max_count as u64)
}
