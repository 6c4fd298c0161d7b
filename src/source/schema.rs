//! The keys that a table may have, from which come both key validation and the JSON Schema.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Map;

pub struct KeySpec {
    pub name: &'static str,
    description: &'static str,
    build_schema: fn(&mut SchemaGenerator) -> Schema,
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub enum EitherSchema<A, B> {
    First(A),
    Second(B),
}

/// A number, or text such as "2/5". A name may also be either.
pub type NumberOrString = EitherSchema<f64, String>;
/// A list, or a single element in place of a list of one.
pub type OneOrMany<T> = EitherSchema<T, Vec<T>>;
pub type StringMap<T> = BTreeMap<String, T>;

impl KeySpec {
    pub const fn new<T: JsonSchema>(name: &'static str, description: &'static str) -> Self {
        Self::with_schema(name, description, SchemaGenerator::subschema_for::<T>)
    }

    pub const fn with_schema(
        name: &'static str,
        description: &'static str,
        build_schema: fn(&mut SchemaGenerator) -> Schema,
    ) -> Self {
        Self {
            name,
            description,
            build_schema,
        }
    }

    pub fn iter_names<'a>(key_groups: &[&'a [Self]]) -> impl Iterator<Item = &'a str> + Clone {
        key_groups.iter().copied().flatten().map(|key| key.name)
    }

    pub fn is_key_in_groups(key: &str, key_groups: &[&[Self]]) -> bool {
        Self::iter_names(key_groups).any(|name| name == key)
    }

    /// Returns the schema of a table that allows only the keys in `key_groups`.
    pub fn build_table_schema(
        key_groups: &[&[Self]],
        required_keys: &[&str],
        generator: &mut SchemaGenerator,
    ) -> Schema {
        let mut properties = Map::new();
        for key in key_groups.iter().copied().flatten() {
            let mut schema = (key.build_schema)(generator);
            schema.insert("description".into(), key.description.into());
            properties.insert(key.name.into(), schema.into());
        }
        json_schema!({
            "type": "object",
            "properties": properties,
            "required": required_keys,
            "additionalProperties": false,
        })
    }

    /// Returns the schema of a table that allows any key.
    pub fn build_map_schema(value_schema: Schema) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": value_schema })
    }

    pub fn build_array_schema(element_schema: Schema) -> Schema {
        json_schema!({ "type": "array", "items": element_schema })
    }
}
