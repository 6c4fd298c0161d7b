//! The keys of each table of a pack, and the JSON Schema that is built from them.

use itertools::Itertools;
use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use crate::exercise::{KindRegistration, WrittenTemplate, registered_kinds};
use crate::explain::WorldPresentation;
use crate::pack::AssignmentMode;
use crate::scenario::{CounterStory, StateBasedAgentConfig, Story, WorldConfig, WorldFile};
use crate::source::{KeySpec, NumberOrString, OneOrMany, ParameterSpace, StringMap};

pub(super) const PACK_KEYS: &[KeySpec] = &[
    KeySpec::new::<NumberOrString>("title", "The pack's name on screen."),
    KeySpec::new::<NumberOrString>(
        "id",
        "Its name in commands, codes and the history. By default, the file's name.",
    ),
    KeySpec::new::<u8>("format", "The version of this format: 1."),
    KeySpec::with_schema(
        "worlds",
        "Worlds to ask about, each as in a world file.",
        |generator| KeySpec::build_map_schema(WorldFile::build_schema(generator)),
    ),
    KeySpec::with_schema("questions", "The questions.", |generator| {
        KeySpec::build_array_schema(build_question_schema(generator))
    }),
    KeySpec::with_schema(
        "sessions",
        "Weekly sheets, drills and mock papers.",
        |generator| {
            KeySpec::build_array_schema(KeySpec::build_table_schema(
                &[ASSIGNMENT_KEYS],
                &["name", "questions"],
                generator,
            ))
        },
    ),
    KeySpec::new::<StringMap<Story>>("stories", "Settings to draw random worlds from."),
    KeySpec::new::<StringMap<CounterStory>>("counters", "Settings to draw counting machines from."),
];

pub(super) const ASSIGNMENT_KEYS: &[KeySpec] = &[
    KeySpec::new::<NumberOrString>("name", "Its name on screen and after --session."),
    KeySpec::new::<OneOrMany<NumberOrString>>(
        "questions",
        "The ids of its questions, in order: the pack's own, or built-in ones.",
    ),
    KeySpec::new::<AssignmentMode>("mode", "How it is sat: practice by default."),
    KeySpec::new::<String>(
        "time",
        "The length of a drill or an exam, such as \"90s\", \"5m\" or \"1h\".",
    ),
    KeySpec::new::<u64>("seed", "With one, everybody gets the same variants."),
];

const IDENTITY_KEYS: &[KeySpec] = &[
    KeySpec::new::<NumberOrString>(
        "id",
        "Its name in codes, sessions and the history. Keep it when you edit the question.",
    ),
    KeySpec::with_schema(
        "level",
        "1 warm-up, 2 standard (the default), 3 exam, 4 challenge.",
        |_| schemars::json_schema!({ "enum": [1, 2, 3, 4] }),
    ),
    KeySpec::new::<NumberOrString>("topic", "A topic of the course, or one of your own."),
];
const KIND_KEYS: &[KeySpec] = &[KeySpec::with_schema(
    "ask",
    "The kind of question.",
    build_kind_id_schema,
)];
const MARKS_KEYS: &[KeySpec] = &[KeySpec::new::<u8>("marks", "What it is worth in an exam.")];
const SCENARIO_KEYS: &[KeySpec] = &[
    KeySpec::new::<NumberOrString>(
        "world",
        "The name of one of the pack's worlds. With none, a world is drawn.",
    ),
    KeySpec::new::<WorldPresentation>("show", "How the world is set out."),
    KeySpec::new::<WorldConfig>("shape", "The shape of a drawn world."),
    KeySpec::new::<StateBasedAgentConfig>("machine", "The shape of a drawn state-based agent."),
];
const AGENT_AND_RUN_KEYS: &[KeySpec] = &[
    KeySpec::new::<NumberOrString>("agent", "The agent to ask about. With none, one is drawn."),
    KeySpec::new::<String>("run", "The run to ask about. With none, one is drawn."),
];
const PARTS_KEYS: &[KeySpec] = &[KeySpec::with_schema(
    "parts",
    "In place of ask: parts (a), (b), (c) on one world.",
    |generator| KeySpec::build_array_schema(build_section_schema(generator)),
)];
const TEMPLATE_KEYS: &[KeySpec] = &[KeySpec::new::<String>(
    "template",
    "In place of ask: the id of a built-in template.",
)];

/// The keys that a table of one sort may have, in the order that diagnostics list them.
pub(super) type KeyGroups = &'static [&'static [KeySpec]];

/// The keys that neither configure a kind nor select a scenario.
pub(super) const COMMON_KEYS: KeyGroups = &[IDENTITY_KEYS, KIND_KEYS, MARKS_KEYS];
/// A question with only these keys imports the built-in template that has its id, if one does.
pub(super) const IMPLICIT_IMPORT_KEYS: KeyGroups = &[IDENTITY_KEYS, MARKS_KEYS];
pub(super) const IMPORT_KEYS: KeyGroups = &[IDENTITY_KEYS, MARKS_KEYS, TEMPLATE_KEYS];
pub(super) const WRITTEN_QUESTION_KEYS: KeyGroups = &[
    IDENTITY_KEYS,
    KIND_KEYS,
    MARKS_KEYS,
    WrittenTemplate::KEYS,
    ParameterSpace::KEYS,
];
/// A generated question may also have the keys of its kind.
pub(super) const GENERATED_QUESTION_KEYS: KeyGroups = &[
    IDENTITY_KEYS,
    KIND_KEYS,
    MARKS_KEYS,
    SCENARIO_KEYS,
    AGENT_AND_RUN_KEYS,
];
pub(super) const MULTI_PART_QUESTION_KEYS: KeyGroups = &[
    IDENTITY_KEYS,
    KIND_KEYS,
    MARKS_KEYS,
    SCENARIO_KEYS,
    AGENT_AND_RUN_KEYS,
    PARTS_KEYS,
];
/// A section may also have the keys of its kind.
pub(super) const SECTION_KEYS: KeyGroups = &[KIND_KEYS, MARKS_KEYS, AGENT_AND_RUN_KEYS];
/// The keys of a question that do not depend on the value of `ask`.
const KIND_INDEPENDENT_KEYS: KeyGroups = &[
    IDENTITY_KEYS,
    KIND_KEYS,
    MARKS_KEYS,
    SCENARIO_KEYS,
    AGENT_AND_RUN_KEYS,
    PARTS_KEYS,
    TEMPLATE_KEYS,
];

/// Returns the schema in draft 7, which editors support best.
pub fn build_pack_schema() -> Value {
    let mut generator = SchemaSettings::draft07().into_generator();
    let mut root = KeySpec::build_table_schema(&[PACK_KEYS], &["title"], &mut generator);
    root.insert("$schema".into(), json!(generator.settings().meta_schema));
    root.insert("title".into(), "An agent-tutor pack".into());
    let definitions = generator.take_definitions(true);
    root.insert("definitions".into(), definitions.into());
    for transform in generator.transforms_mut() {
        transform.transform(&mut root);
    }
    root.into()
}

fn build_question_schema(generator: &mut SchemaGenerator) -> Schema {
    let mut cases = registered_kinds()
        .map(|kind| build_kind_conditional_schema(kind, GENERATED_QUESTION_KEYS, generator))
        .collect_vec();
    let required_keys = ["id", "prompt", "answer"];
    let written = KeySpec::build_table_schema(WRITTEN_QUESTION_KEYS, &required_keys, generator);
    cases.push(
        json!({ "if": build_kind_id_condition_schema(WrittenTemplate::KIND_IDS), "then": written }),
    );
    cases.push(json!({
        "if": { "required": ["parts"] },
        "then": { "required": ["id"], "not": { "required": ["ask"] } },
    }));
    let key_names = KeySpec::iter_names(KIND_INDEPENDENT_KEYS).collect_vec();
    cases.push(json!({
        "if": { "required": ["ask"] },
        "else": { "propertyNames": { "enum": key_names } },
    }));
    build_conditional_table_schema(KIND_INDEPENDENT_KEYS, cases, generator)
}

fn build_section_schema(generator: &mut SchemaGenerator) -> Schema {
    let cases = registered_kinds()
        .map(|kind| build_kind_conditional_schema(kind, SECTION_KEYS, generator))
        .collect();
    let mut section = build_conditional_table_schema(SECTION_KEYS, cases, generator);
    section.insert("required".into(), json!(["ask"]));
    section
}

fn build_kind_id_schema(_: &mut SchemaGenerator) -> Schema {
    let kind_ids = registered_kinds()
        .map(|kind| kind.info.kind_id)
        .chain(WrittenTemplate::KIND_IDS.iter().copied())
        .collect_vec();
    json_schema!({ "enum": kind_ids })
}

/// Returns the schema of a table that has `key_groups`, and any other key that `cases` allow.
fn build_conditional_table_schema(
    key_groups: KeyGroups,
    cases: Vec<Value>,
    generator: &mut SchemaGenerator,
) -> Schema {
    let mut table = KeySpec::build_table_schema(key_groups, &[], generator);
    table.remove("additionalProperties");
    table.insert("allOf".into(), cases.into());
    table
}

fn build_kind_id_condition_schema(kind_ids: &[&str]) -> Value {
    json!({ "properties": { "ask": { "enum": kind_ids } }, "required": ["ask"] })
}

/// Returns a case that allows only `shared_keys` and the keys of `kind`, if `ask` names `kind`.
fn build_kind_conditional_schema(
    kind: &KindRegistration,
    shared_keys: KeyGroups,
    generator: &mut SchemaGenerator,
) -> Value {
    let mut properties: Map<_, _> = KeySpec::iter_names(shared_keys)
        .map(|name| (name.to_owned(), true.into()))
        .collect();
    properties.extend(build_kind_properties(kind, generator));
    json!({
        "if": build_kind_id_condition_schema(&[kind.info.kind_id]),
        "then": { "properties": properties, "additionalProperties": false },
    })
}

/// Returns the schema of each key that configures `kind`.
pub(super) fn build_kind_properties(
    kind: &KindRegistration,
    generator: &mut SchemaGenerator,
) -> Map<String, Value> {
    let schema = (kind.build_schema)(generator);
    let properties = schema.get("properties").and_then(Value::as_object);
    properties.cloned().unwrap_or_default()
}
