//! Writes a scenario as a world file in JSON.

use serde_json::Value as Json;

use super::document::{Table, TopLevelItem, Value, build_world_file_document};
use crate::scenario::Scenario;

impl Scenario {
    /// Returns the world file for this scenario. An exact number is a string, such as "2/5".
    pub fn to_json(&self) -> Json {
        let items = build_world_file_document(self).into_iter();
        items.map(|(key, item)| (key, convert_item(item))).collect()
    }
}

fn convert_item(item: TopLevelItem) -> Json {
    match item {
        TopLevelItem::Value(value) => convert_value(value),
        TopLevelItem::Section(table) => convert_table(table),
        TopLevelItem::Sections(tables) => tables
            .into_iter()
            .map(|(name, table)| (name, convert_table(table)))
            .collect(),
    }
}

fn convert_table(table: Table) -> Json {
    let entries = table.into_iter();
    entries
        .map(|(key, value)| (key, convert_value(value)))
        .collect()
}

fn convert_value(value: Value) -> Json {
    match value {
        Value::Text(text) => text.into(),
        Value::Integer(integer) => integer.into(),
        Value::Number(number) => number.to_string().into(),
        Value::Names(names) => names.into(),
        Value::Table(table) => convert_table(table),
    }
}
