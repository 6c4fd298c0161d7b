//! Parses and writes world files. `docs/worlds.md` specifies the format.
//!
//! `symbol_table` collects the names, and `template` then parses the other tables once. For each
//! variant it evaluates the numbers, and `validate` and `run_probabilities` check the runs.

mod agents;
mod document;
mod environment;
mod internal_state;
mod misspellings;
mod number_table;
mod run_pattern;
mod run_probabilities;
mod schema;
mod state_based_agent;
mod state_based_template;
mod successors;
mod symbol_table;
mod symbol_uses;
mod template;
mod to_json;
mod to_toml;
mod validate;

use std::sync::Arc;

use self::schema::WORLD_KEYS;
use self::symbol_table::SymbolTable;
use self::symbol_uses::SymbolKind;
use self::template::WorldTemplate;
use super::{Scenario, TermNames};
use crate::model::Run;
use crate::notation::{ParameterBindingSlice, split_world_key_into_names};
use crate::source::{
    Diagnostic, DiagnosticReport, KeySpec, ParameterSpace, SourceFile, SuspiciousTextPolicy,
    TomlReader, TomlValue,
};

/// A validated world file. With `vary`, it defines one scenario for each set of parameter values.
#[derive(Debug)]
pub struct WorldFile {
    first_scenario: Arc<Scenario>,
    /// `None` if `first_scenario` is the only one.
    parameterized_world: Option<ParameterizedWorld>,
}

#[derive(Debug)]
struct ParameterizedWorld {
    template: WorldTemplate,
    parameter_space: ParameterSpace,
}

impl WorldFile {
    /// Parses a stand-alone world file, which cannot have parameters.
    pub fn parse_scenario(source: &SourceFile) -> Result<Arc<Scenario>, DiagnosticReport> {
        let table = TomlValue::parse(source, SuspiciousTextPolicy::Reject)?;
        let mut reader = TomlReader::default();
        if let Some(entry) = table.get_entry("vary") {
            let fix = "write one value in place of each parameter";
            reader.report_error(&entry.key_span, "only a world in a pack can vary", fix);
        }
        let file = Self::parse_table(&table, &mut reader);
        reader.into_result_or_diagnostic_report(source, file.map(|file| file.first_scenario))
    }

    /// Parses the world in `table`, and validates a sample of its variants.
    pub fn parse_table(table: &TomlValue, reader: &mut TomlReader) -> Option<Self> {
        reader.require_table(table, "[worlds.courier]");
        let symbols = SymbolTable::parse(table, reader);
        let parameter_space = ParameterSpace::parse(table, reader)?;
        let (template, first_scenario) = WorldTemplate::parse(table, &symbols, &parameter_space)
            .map_err(|diagnostics| reader.add_diagnostics(diagnostics))
            .ok()?;
        let has_variants = parameter_space.has_multiple_combinations();
        Some(Self {
            first_scenario: Arc::new(first_scenario),
            parameterized_world: has_variants.then_some(ParameterizedWorld {
                template,
                parameter_space,
            }),
        })
    }

    pub fn from_scenario(scenario: Arc<Scenario>) -> Self {
        Self {
            first_scenario: scenario,
            parameterized_world: None,
        }
    }

    /// Returns one variant. All variants have the same names and agents.
    pub fn representative_variant(&self) -> &Scenario {
        &self.first_scenario
    }

    /// Returns `None` if there is only one variant.
    pub fn parameter_space(&self) -> Option<&ParameterSpace> {
        Some(&self.parameterized_world.as_ref()?.parameter_space)
    }

    pub fn instantiate(
        &self,
        bindings: &ParameterBindingSlice,
    ) -> Result<Arc<Scenario>, Vec<Diagnostic>> {
        let Some(ParameterizedWorld { template, .. }) = &self.parameterized_world else {
            return Ok(self.first_scenario.clone());
        };
        template.instantiate(bindings).map(Arc::new)
    }

    pub fn build_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        KeySpec::build_table_schema(&[WORLD_KEYS, ParameterSpace::KEYS], &[], generator)
    }
}

/// Parses the tables of a world without evaluating them. Its methods are in the module for each
/// table.
struct WorldParser<'a> {
    reader: &'a mut TomlReader,
    symbols: &'a SymbolTable,
}

/// Parses a complete run, which is written like a key of a world file that has `names`.
pub fn parse_run(value: &TomlValue, names: &TermNames, reader: &mut TomlReader) -> Option<Run> {
    let symbols = SymbolTable::from_names(names.clone());
    let element_names = split_world_key_into_names(reader.read_string(value)?);
    let key = format!("^{}", element_names.join(" "));
    let pattern = symbols.resolve_run_pattern(&key, &value.span, SymbolKind::State, reader)?;
    Run::from_elements(&pattern.elements)
}
