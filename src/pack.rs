//! Templates, and the packs that hold them. The built-in questions use the instructors' format.

mod assignment;
mod built_in;
mod check;
mod code;
mod error;
mod filter;
mod fingerprint;
mod from_world;
mod installed;
mod instance;
mod instantiate;
mod load;
mod origin;
mod parse;
mod sequence;
mod template;
mod topic;

use std::collections::HashMap;
use std::sync::Arc;

pub use self::assignment::{Assignment, AssignmentMode};
pub use self::built_in::get_lesson_examples;
pub use self::check::{PackCheckReport, TemplateCheckReport, find_marking_inconsistency};
pub use self::code::QuestionCode;
pub use self::error::{CodeError, UsageError};
pub use self::filter::TemplateFilter;
pub use self::fingerprint::QuestionFingerprint;
pub use self::installed::{InstallError, InstalledPack, InstalledPackDirectory};
pub use self::instance::QuestionInstance;
pub use self::parse::{build_pack_schema, sanitize_id};
pub use self::sequence::{QuestionSequence, generate_template_seed_pairs};
pub use self::template::Template;
pub use self::topic::{Topic, all_topics};
use crate::id::{KindId, PackId, TemplateId};

pub struct Pack {
    pub id: PackId,
    pub title: String,
    pub templates: Vec<Arc<Template>>,
    pub assignments: Vec<Assignment>,
    /// For a pack built from a world, maps the id of each missing kind to the reason why it is missing.
    pub unsupported_kinds: HashMap<KindId, String>,
}

impl Pack {
    pub fn instantiate_question(&self, code: &QuestionCode) -> Result<QuestionInstance, CodeError> {
        if let Some(pack_id) = &code.pack_id
            && pack_id.as_str().to_lowercase() != self.id.as_str().to_lowercase()
        {
            let message =
                format!("that code is from the pack {pack_id}, which is not installed or in use.");
            return Err(UsageError::new(message).into());
        }
        Ok(self
            .find_template(&code.template_id)?
            .instantiate(code.seed)?)
    }

    fn find_template(&self, id: &TemplateId) -> Result<&Arc<Template>, UsageError> {
        // In a pack that is built from a world, a template has the id of its kind.
        self.ensure_question_kind_supported(&id.as_str().into())?;
        let template = self.templates.iter().find(|template| template.id == *id);
        template.ok_or_else(|| {
            let known_ids = self.templates.iter().map(|template| template.id.as_str());
            UsageError::from_unknown_name("template", id.as_str(), known_ids, "topics")
        })
    }

    fn ensure_question_kind_supported(&self, kind_id: &KindId) -> Result<(), UsageError> {
        match self.unsupported_kinds.get(kind_id) {
            Some(reason) => Err(UsageError::new(format!(
                "this world has no such question, because {reason}."
            ))),
            None => Ok(()),
        }
    }
}
