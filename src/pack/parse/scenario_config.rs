//! Parses the keys that select a question's world, agent and run.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::exercise::ScenarioConfig;
use crate::model::Run;
use crate::notation::normalize_name;
use crate::scenario::{StoryLibrary, WorldFile, parse_run};
use crate::source::{TomlReader, TomlValue};

/// The worlds and stories that the questions of a pack may name.
pub(super) struct ScenarioLibrary<'a> {
    /// An invalid world is `None`, so that a reference to its name causes no second error.
    worlds: IndexMap<&'a str, Option<Arc<WorldFile>>>,
    stories: Arc<StoryLibrary>,
}

impl<'a> ScenarioLibrary<'a> {
    /// Parses the `worlds` of `pack_table`.
    pub fn parse(
        pack_table: &'a TomlValue,
        stories: Arc<StoryLibrary>,
        reader: &mut TomlReader,
    ) -> Self {
        let mut worlds = IndexMap::new();
        for entry in reader.read_table_entries(pack_table, "worlds", "[worlds.courier]") {
            let world = WorldFile::parse_table(&entry.value, reader);
            worlds.insert(entry.key.as_str(), world.map(Arc::new));
        }
        Self { worlds, stories }
    }

    /// Parses the scenario keys of the question in `table`.
    pub fn parse_config(
        &self,
        table: &TomlValue,
        reader: &mut TomlReader,
    ) -> Option<ScenarioConfig> {
        let shape = reader.read_table_entries(table, "shape", "shape = { steps = 2 }");
        let machine = reader.read_table_entries(table, "machine", "machine = { memories = 3 }");
        let world_config = reader.deserialize_settings(shape.iter());
        let state_based_agent_config = reader.deserialize_settings(machine.iter());
        let presentation = match table.get("show") {
            Some(value) => reader.deserialize_value(value)?,
            None => Default::default(),
        };
        let mut config = ScenarioConfig {
            world_config: world_config?,
            state_based_agent_config: state_based_agent_config?,
            presentation,
            stories: self.stories.clone(),
            ..ScenarioConfig::default()
        };
        if let Some(shape) = table.get("shape") {
            validate_story_names(shape.get_list("stories"), &self.stories.worlds, reader);
        }
        if let Some(machine) = table.get("machine") {
            validate_story_names(machine.get_list("counters"), &self.stories.counters, reader);
        }
        if let Some(value) = table.get("world") {
            let world_names = self.worlds.keys().copied().collect_vec();
            let name = resolve_name(value, "world", &world_names, reader)?;
            config.world_file = Some(self.worlds[name].clone()?);
        }
        let AgentAndRunSelection { agent_name, run } =
            AgentAndRunSelection::parse(table, &config, reader)?;
        Some(ScenarioConfig {
            agent_name,
            run,
            ..config
        })
    }
}

/// The agent and the run that a question or a section is about, where it names them.
#[derive(Default)]
pub(super) struct AgentAndRunSelection {
    pub agent_name: Option<String>,
    pub run: Option<Run>,
}

impl AgentAndRunSelection {
    pub fn parse(
        table: &TomlValue,
        config: &ScenarioConfig,
        reader: &mut TomlReader,
    ) -> Option<Self> {
        let world_file = config.world_file.as_deref();
        let mut selection = Self::default();
        if let Some(value) = table.get("agent") {
            let names = list_agent_names(config);
            if world_file.is_none() && names.is_empty() {
                report_key_requires_world(value, reader);
            } else {
                let names = names.iter().map(String::as_str).collect_vec();
                selection.agent_name = Some(resolve_name(value, "agent", &names, reader)?.into());
            }
        }
        if let Some(value) = table.get("run") {
            match world_file.map(WorldFile::representative_variant) {
                Some(scenario) => selection.run = Some(parse_run(value, &scenario.names, reader)?),
                None => report_key_requires_world(value, reader),
            }
        }
        Some(selection)
    }
}

/// The agents of a generated world are named Ag1, Ag2 and so on.
fn list_agent_names(config: &ScenarioConfig) -> Vec<String> {
    match &config.world_file {
        Some(world_file) => {
            let agents = &world_file.representative_variant().agents;
            agents.iter().map(|agent| agent.name.clone()).collect()
        }
        None => (1..=config.world_config.agents)
            .map(|number| format!("Ag{number}"))
            .collect(),
    }
}

fn report_key_requires_world(value: &TomlValue, reader: &mut TomlReader) {
    let message = "this belongs to a world, and the question names none";
    reader.report_error(&value.span, message, "add world = \"NAME\"");
}

fn validate_story_names<S>(
    values: &[TomlValue],
    stories: &IndexMap<String, S>,
    reader: &mut TomlReader,
) {
    let known_names = stories.keys().map(String::as_str).collect_vec();
    for value in values {
        resolve_name(value, "story", &known_names, reader);
    }
}

/// Returns the element of `known_names` that `value` matches, exactly or else after normalisation.
/// `noun` is what the names refer to.
fn resolve_name<'a>(
    value: &TomlValue,
    noun: &str,
    known_names: &[&'a str],
    reader: &mut TomlReader,
) -> Option<&'a str> {
    let name = reader.read_string(value)?;
    let candidates = || known_names.iter().copied();
    let resolved_name = candidates()
        .find(|&known| known == name)
        .or_else(|| candidates().find(|known| normalize_name(known) == normalize_name(name)));
    if resolved_name.is_none() {
        let message = format!("there is no {noun} “{name}”");
        let fix = if known_names.is_empty() {
            format!("add a {noun} of that name")
        } else {
            format!("use one of: {}", known_names.join(", "))
        };
        reader.report_unknown_name(&value.span, name, message, candidates(), &fix);
    }
    resolved_name
}
