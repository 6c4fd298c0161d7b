//! The types of id. None of them dereferences to `str`, so one cannot be passed for another.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A string that is cloned without allocating. It compares and hashes as `str` does, which
/// `Borrow<str>` requires.
#[derive(Clone)]
enum SharedText {
    Static(&'static str),
    Counted(Arc<str>),
}

impl SharedText {
    fn as_str(&self) -> &str {
        match self {
            Self::Static(text) => text,
            Self::Counted(text) => text,
        }
    }
}

impl PartialEq for SharedText {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for SharedText {}

impl PartialOrd for SharedText {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for SharedText {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl Hash for SharedText {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Debug for SharedText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), formatter)
    }
}

impl Serialize for SharedText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for SharedText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::Counted(text.into()))
    }
}

macro_rules! define_string_ids {
    ($($(#[$attribute:meta])* $name:ident;)*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(SharedText);

        impl $name {
            pub const fn from_static(text: &'static str) -> Self {
                Self(SharedText::Static(text))
            }

            pub fn as_str(&self) -> &str {
                self.0.as_str()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.pad(self.as_str())
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                self.as_str()
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(SharedText::Counted(text.into()))
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(SharedText::Counted(text.into()))
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, other: &str) -> bool {
                self.as_str() == other
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, other: &&str) -> bool {
                self.as_str() == *other
            }
        }
    )*};
}

define_string_ids! {
    /// Identifies the built-in pack, an instructor's pack, or a pack that is built from a world.
    PackId;
    /// Identifies a template within its pack.
    TemplateId;
    /// Identifies a kind of question: the value of `ask` in a template, and of `--ask`.
    KindId;
    /// Identifies a topic of the syllabus, or one that an instructor's pack defines.
    TopicId;
    /// Identifies what the history tracks mastery of. The history stores it, so the formats of its
    /// constructors are fixed.
    SkillId;
    /// Identifies a kind of mistake.
    MistakeId;
}

impl SkillId {
    /// Returns the skill that all generated questions of the kind `kind_id` share.
    pub fn for_kind(kind_id: &KindId) -> Self {
        Self(kind_id.0.clone())
    }

    /// Returns the skill that the questions of the kind `kind_id` share within one topic.
    pub fn for_kind_in_topic(kind_id: &KindId, topic_id: &TopicId) -> Self {
        format!("{kind_id}:{topic_id}").into()
    }

    /// Returns the skill of a written question, which no other template shares.
    pub fn for_written_template(pack_id: &PackId, template_id: &TemplateId) -> Self {
        format!("{pack_id}/{template_id}").into()
    }
}

/// Identifies an exam paper. It is the time of the paper's creation, in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ExamId(pub i64);

impl fmt::Display for ExamId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

/// Identifies a stored attempt. Ids are consecutive from 1, so the default precedes them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct AttemptId(pub i64);

impl AttemptId {
    /// An upper bound for the id of every attempt.
    pub const MAX: Self = Self(i64::MAX);
}

impl fmt::Display for AttemptId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_static_id_equals_an_allocated_id_with_the_same_text() {
        assert_eq!(TopicId::from_static("runs"), TopicId::from("runs"));
    }

    #[test]
    fn a_set_of_ids_can_be_queried_by_str() {
        assert!(HashSet::from([TopicId::from("runs")]).contains("runs"));
    }

    #[test]
    fn an_id_is_serialized_as_a_string() {
        let json = serde_json::to_string(&PackId::from("course")).unwrap();
        assert_eq!(json, r#""course""#);
    }

    #[test]
    fn display_applies_the_field_width() {
        assert_eq!(format!("{:<6}|", TopicId::from("runs")), "runs  |");
    }

    #[test]
    fn skill_ids_have_their_stored_formats() {
        let kind_id = KindId::from("kind");
        assert_eq!(SkillId::for_kind(&kind_id), "kind");
        assert_eq!(
            SkillId::for_kind_in_topic(&kind_id, &"runs".into()),
            "kind:runs"
        );
        assert_eq!(
            SkillId::for_written_template(&"pack".into(), &"q1".into()),
            "pack/q1"
        );
    }
}
