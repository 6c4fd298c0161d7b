//! A question code: a template's id and a seed, as in `eu-two-steps:4821`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::CodeError;
use crate::id::{PackId, TemplateId};
use crate::notation::normalize_symbols;

/// The history stores it as JSON, so its keys are fixed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct QuestionCode {
    /// `None` unless the template is in an installed pack.
    #[serde(default, rename = "pack")]
    pub pack_id: Option<PackId>,
    #[serde(rename = "template")]
    pub template_id: TemplateId,
    pub seed: u64,
}

impl QuestionCode {
    /// Random seeds are below this, so that a code is easy to read out.
    pub const SEED_COUNT: usize = 100_000;
}

impl fmt::Display for QuestionCode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(pack_id) = &self.pack_id {
            write!(formatter, "{pack_id}/")?;
        }
        write!(formatter, "{}:{}", self.template_id, self.seed)
    }
}

impl FromStr for QuestionCode {
    type Err = CodeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = normalize_symbols(text);
        // A code that is copied from the screen can include its brackets.
        let text = text.trim_matches([' ', '[', ']', '.']);
        let (name, seed) = text.rsplit_once(':').ok_or(CodeError::InvalidSyntax)?;
        let (pack_id, template_id) = match name.split_once('/') {
            Some((pack_id, template_id)) => (Some(pack_id), template_id),
            None => (None, name),
        };
        Ok(Self {
            pack_id: pack_id.map(Into::into),
            template_id: template_id.into(),
            seed: seed.trim().parse().map_err(|_| CodeError::InvalidSyntax)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_copied_with_its_brackets_is_parsed() {
        let code: QuestionCode = " [course/eu-two-steps:4821].".parse().unwrap();
        assert_eq!(code.to_string(), "course/eu-two-steps:4821");
    }

    #[test]
    fn a_code_needs_a_numeric_seed() {
        for text in ["eu-two-steps", "eu-two-steps:", "eu-two-steps:x"] {
            assert!(text.parse::<QuestionCode>().is_err(), "{text}");
        }
    }
}
