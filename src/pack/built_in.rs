//! The packs and stories in `questions/`, which are compiled into the program.

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use super::origin::PackOrigin;
use super::parse::{BUILT_IN_PACK_ID, ImportableDefinitions, ParsedPack, parse_stories};
use super::{Pack, Topic, all_topics};
use crate::scenario::StoryLibrary;
use crate::source::{DiagnosticReport, SourceFile, SuspiciousTextPolicy, TomlReader, TomlValue};

static QUESTIONS_DIRECTORY: Dir = include_dir!("$CARGO_MANIFEST_DIR/questions");

impl Pack {
    /// Returns the templates of every topic as one pack.
    pub fn built_in() -> &'static Self {
        static PACK: LazyLock<Pack> = LazyLock::new(|| Pack {
            id: BUILT_IN_PACK_ID.into(),
            title: "The formal agent model".into(),
            templates: parse_topic_packs()
                .flat_map(|parsed| expect_valid(parsed.into_result()).templates)
                .collect(),
            assignments: Vec::new(),
            unsupported_kinds: Default::default(),
        });
        &PACK
    }
}

impl ParsedPack {
    /// Like [`Self::parse_with_imports`], for a pack that may use all that is built in.
    pub fn parse(
        source: SourceFile,
        name: &str,
        origin: PackOrigin,
    ) -> Result<Self, DiagnosticReport> {
        let imports = ImportableDefinitions {
            templates: &Pack::built_in().templates,
            stories: get_stories(),
        };
        Self::parse_with_imports(source, name, origin, imports)
    }
}

/// Parses the file of each topic that has one. Two threads share the work, to shorten the launch.
/// They are not from rayon's pool, whose workers could be waiting for this to initialise the pack.
pub fn parse_topic_packs() -> impl Iterator<Item = ParsedPack> {
    let parse_topics = |topics: &[Topic]| -> Vec<_> {
        let sources = topics
            .iter()
            .filter_map(|topic| get_source_file(topic.id.as_str()));
        sources.map(parse_topic_pack).collect()
    };
    let (first_half, second_half) = all_topics().split_at(all_topics().len() / 2);
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().spawn_scoped(scope, || parse_topics(second_half));
        let first_packs = parse_topics(first_half);
        let second_packs = match worker {
            Ok(worker) => worker.join().expect("the built-in packs are valid"),
            Err(_) => parse_topics(second_half),
        };
        first_packs.into_iter().chain(second_packs)
    })
}

/// Returns the example in each topic's lesson, under the topic's id. Tests instantiate each one, so
/// none is validated here.
pub fn get_lesson_examples() -> &'static Pack {
    static EXAMPLES: LazyLock<Pack> = LazyLock::new(|| {
        let source = SourceFile::new("examples.toml", include_str!("../../assets/examples.toml"));
        let parsed = ParsedPack::parse(source, "examples", PackOrigin::File);
        expect_valid(parsed.and_then(ParsedPack::into_result))
    });
    &EXAMPLES
}

fn parse_topic_pack(source: SourceFile) -> ParsedPack {
    let imports = ImportableDefinitions {
        templates: &[],
        stories: get_stories(),
    };
    let parsed =
        ParsedPack::parse_with_imports(source, BUILT_IN_PACK_ID, PackOrigin::BuiltIn, imports);
    expect_valid(parsed)
}

fn get_stories() -> &'static Arc<StoryLibrary> {
    static STORIES: LazyLock<Arc<StoryLibrary>> = LazyLock::new(|| {
        let source = get_source_file("stories").expect("questions/stories.toml exists");
        let table = expect_valid(TomlValue::parse(&source, SuspiciousTextPolicy::Reject));
        let mut reader = TomlReader::default();
        let stories = parse_stories(&table, &Arc::default(), &mut reader);
        expect_valid(reader.into_result_or_diagnostic_report(&source, Some(stories)))
    });
    &STORIES
}

fn get_source_file(stem: &str) -> Option<SourceFile> {
    let file_name = format!("{stem}.toml");
    let text = QUESTIONS_DIRECTORY.get_file(&file_name)?.contents_utf8()?;
    Some(SourceFile::new(format!("questions/{file_name}"), text))
}

/// An error in a built-in file is a bug, so this panics with the rendered report.
fn expect_valid<T>(result: Result<T, DiagnosticReport>) -> T {
    result.unwrap_or_else(|report| panic!("{report}"))
}
