//! Answer formats: parsing typed input, formatting values, and comparing the two.
//!
//! An [`AnswerFormat`] never has the expected answer, so a parse error cannot reveal it.

mod annotations;
mod choice;
mod diff;
mod error;
mod format;
mod input;
mod lists;
mod number;
#[cfg(test)]
mod property_tests;
mod response;
mod runs;
mod sentence;
mod table;
mod value;
mod working;

pub use self::error::AnswerParseError;
pub use self::format::{AnswerFormat, LetterCase, is_yes};
pub use self::number::NumberKind;
pub use self::response::ParsedResponse;
pub use self::runs::RunParser;
pub use self::sentence::{SentenceParser, YesNoWords};
pub use self::table::KeyValueTableFormat;
pub use self::value::AnswerValue;
pub use self::working::{FalseEquality, FalseEqualityCause, Working};
