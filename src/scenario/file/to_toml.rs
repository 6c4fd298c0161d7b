//! Writes a scenario as a world file in TOML.

use std::path::Path;

use itertools::Itertools;
use toml_writer::{ToTomlKey, ToTomlValue, TomlKeyBuilder};

use super::document::{Table, TopLevelItem, Value, build_world_file_document};
use crate::model::Number;
use crate::notation::{format_decimal_or_fraction, sanitize_text};
use crate::scenario::Scenario;
use crate::source::{OverwritePolicy, write_atomically};

/// A longer number is quoted, since other TOML parsers could round it or reject it.
const MAX_UNQUOTED_NUMBER_LENGTH: usize = 15;

impl Scenario {
    /// Returns the world file for this scenario.
    pub fn to_toml(&self) -> String {
        // TOML requires the top-level values to precede the first header.
        let mut values = String::new();
        let mut sections = String::new();
        for (key, item) in build_world_file_document(self) {
            match item {
                TopLevelItem::Value(value) => values += &(format_entry(key, &value) + "\n"),
                TopLevelItem::Section(table) => sections += &format_section(key, &table),
                TopLevelItem::Sections(tables) => {
                    for (name, table) in tables {
                        let header = format!("{key}.{}", format_key(&name));
                        sections += &format_section(&header, &table);
                    }
                }
            }
        }
        values + &sections
    }

    /// Writes [`Self::to_toml`] to `path`. Fails if a file already exists there.
    pub fn save_to_new_file(&self, path: &Path) -> Result<(), String> {
        write_atomically(path, self.to_toml().as_bytes(), OverwritePolicy::Keep)
            .map_err(|error| sanitize_text(&format!("{} cannot be made: {error}", path.display())))
    }
}

fn format_section(header: &str, table: &Table) -> String {
    let lines: String = table
        .iter()
        .map(|(key, value)| format_entry(key, value) + "\n")
        .collect();
    format!("\n[{header}]\n{lines}")
}

fn format_entry(key: &str, value: &Value) -> String {
    format!("{} = {}", format_key(key), format_value(value))
}

fn format_key(key: &str) -> String {
    TomlKeyBuilder::new(key).as_default().to_toml_key()
}

fn format_value(value: &Value) -> String {
    match value {
        Value::Text(text) => text.to_toml_value(),
        Value::Integer(integer) => integer.to_string(),
        Value::Number(number) => format_exact_number(number),
        Value::Names(names) => {
            let elements = names.iter().map(ToTomlValue::to_toml_value).join(", ");
            format!("[{elements}]")
        }
        Value::Table(table) if table.is_empty() => "{}".into(),
        Value::Table(table) => {
            let mut entries = table.iter().map(|(key, value)| format_entry(key, value));
            format!("{{ {} }}", entries.join(", "))
        }
    }
}

/// Returns a bare decimal if `number` has a short one, and otherwise a quoted fraction.
fn format_exact_number(number: &Number) -> String {
    let decimal = format_decimal_or_fraction(number).replace('−', "-");
    if decimal.contains('/') || decimal.len() > MAX_UNQUOTED_NUMBER_LENGTH {
        number.to_string().to_toml_value()
    } else {
        decimal
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{integer, ratio};
    use crate::scenario::WorldFile;
    use crate::source::SourceFile;

    #[test]
    fn only_a_short_decimal_is_unquoted() {
        assert_eq!(format_exact_number(&ratio(-2, 5)), "-0.4");
        assert_eq!(format_exact_number(&ratio(1, 3)), "\"1/3\"");
        let long_integer = integer(1_000_000_000_000_000_i64);
        assert_eq!(format_exact_number(&long_integer), "\"1000000000000000\"");
    }

    #[test]
    fn a_file_in_canonical_form_is_written_back_unchanged() {
        let text = r#"states = ["1", "2"]
actions = ["3"]
start = { 1 = 0.5, 2 = 0.5 }
horizon = 2
scoring = "sum"
percepts = ["1"]

[transitions]
"1 3" = { 1 = "1/3", 2 = "2/3" }
"2 3" = []

[utility]
2 = -1.5

[agents.Ag1]
1 = "3"

[machines.Ag2]
start = 0
next = { 1 = "2 * i - 1", 2 = 0 }
action = { 0 = "3" }

[task]
reach = ["2"]
"#;
        let scenario = WorldFile::parse_scenario(&SourceFile::new("world.toml", text)).unwrap();
        assert_eq!(scenario.to_toml(), text);
    }
}
