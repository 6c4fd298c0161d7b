//! The built-in glossaries, parsed from `assets/glossary.toml`.

use std::sync::LazyLock;

use indexmap::IndexMap;

#[derive(Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(deny_unknown_fields, rename = "Definition")]
pub struct GlossaryEntry {
    pub term: String,
    #[serde(rename = "means")]
    pub definition: String,
    pub symbol: Option<String>,
    /// The text that follows `symbol` in a legend.
    #[serde(default, rename = "short")]
    pub legend_text: String,
    /// The strings that count as a use of `symbol`. If empty, `symbol` itself does.
    #[serde(default, rename = "shows_as")]
    symbol_patterns: Vec<String>,
}

impl GlossaryEntry {
    /// Returns the strings that count as a use of `symbol`.
    pub(super) fn search_patterns(&self) -> &[String] {
        if self.symbol_patterns.is_empty() {
            self.symbol.as_slice()
        } else {
            &self.symbol_patterns
        }
    }
}

#[derive(serde::Deserialize)]
#[serde(rename = "File")]
struct GlossaryFile {
    terms: Vec<GlossaryEntry>,
    units: IndexMap<String, Vec<GlossaryEntry>>,
}

static GLOSSARY: LazyLock<GlossaryFile> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/glossary.toml"))
        .expect("assets/glossary.toml is a valid `GlossaryFile`")
});

/// Returns the terms and symbols of the core course.
pub fn course_glossary() -> &'static [GlossaryEntry] {
    &GLOSSARY.terms
}

/// Returns each optional unit's terms, keyed by topic id. Two units may define a term differently.
pub fn unit_glossaries() -> &'static IndexMap<String, Vec<GlossaryEntry>> {
    &GLOSSARY.units
}
