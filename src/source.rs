//! Files that users write: decoding, TOML with spans, parameters and located diagnostics.

mod atomic_write;
mod diagnostic;
mod evaluator;
mod file;
mod latex_escapes;
mod parameters;
mod schema;
mod syntax_errors;
mod toml_deserializer;
mod toml_reader;
mod toml_tree;

pub use self::atomic_write::{OverwritePolicy, write_atomically};
pub use self::diagnostic::{Diagnostic, DiagnosticReport, MAX_DIAGNOSTICS};
pub(crate) use self::evaluator::{Evaluator, SpannedExpr, TextTemplate};
pub use self::evaluator::{ParameterValues, format_bindings_message_suffix};
pub use self::file::SourceFile;
pub use self::parameters::ParameterSpace;
pub use self::schema::{EitherSchema, KeySpec, NumberOrString, OneOrMany, StringMap};
pub use self::toml_reader::TomlReader;
pub use self::toml_tree::{SuspiciousTextPolicy, TomlEntry, TomlValue, TomlValueKind};
