//! The parameters of a world or a written question, and the combinations that `require` allows.

use std::ops::Range;

use itertools::Itertools;
use num_traits::{Signed, ToPrimitive};

use super::{
    Diagnostic, KeySpec, NumberOrString, OneOrMany, ParameterValues, TomlEntry, TomlReader,
    TomlValue,
};
use crate::model::{Number, integer};
use crate::notation::{ComparisonChain, ParameterBindingSlice, ParseOptions};
use crate::rng::SeededRng;

/// How many random combinations may violate `require` before that is an error.
const MAX_SAMPLING_ATTEMPTS: usize = 20_000;
/// How many random combinations are generated for each one in a sample, to allow for duplicates.
const OVERSAMPLING_FACTOR: usize = 20;
const RANGE_KEYS: &[KeySpec] = &[
    KeySpec::new::<NumberOrString>("from", "The first value."),
    KeySpec::new::<NumberOrString>("to", "The last value."),
    KeySpec::new::<NumberOrString>("step", "The gap between values: 1 by default."),
];

#[derive(Clone, Debug, Default)]
pub struct ParameterSpace {
    parameters: Vec<Parameter>,
    constraints: Vec<Constraint>,
}

#[derive(Clone, Debug)]
struct Parameter {
    name: String,
    domain: ParameterDomain,
}

#[derive(Clone, Debug)]
struct Constraint {
    comparison: ComparisonChain,
    span: Range<usize>,
}

impl ParameterSpace {
    /// How many variants are validated when a file is loaded.
    pub const LOAD_SAMPLE_SIZE: usize = 32;
    pub const KEYS: &[KeySpec] = &[
        KeySpec::with_schema(
            "vary",
            "Parameters, each with a list of values or a range.",
            |generator| {
                let list = generator.subschema_for::<OneOrMany<NumberOrString>>();
                let range = KeySpec::build_table_schema(&[RANGE_KEYS], &["from", "to"], generator);
                KeySpec::build_map_schema(schemars::json_schema!({ "anyOf": [list, range] }))
            },
        ),
        KeySpec::new::<OneOrMany<String>>(
            "require",
            "Conditions that every draw must meet, such as \"p + q < 1\".",
        ),
    ];

    /// Parses the `vary` and `require` keys of `table`.
    pub fn parse(table: &TomlValue, reader: &mut TomlReader) -> Option<Self> {
        let initial_diagnostic_count = reader.diagnostic_count();
        let entries = reader.read_table_entries(table, "vary", "vary = { p = [0.6, 0.7] }");
        let parameters = entries
            .iter()
            .filter_map(|entry| Parameter::parse(entry, reader))
            .collect();
        let parameter_names = entries.iter().map(|entry| entry.key.clone()).collect_vec();
        let constraints = table
            .get_list("require")
            .iter()
            .filter_map(|value| Constraint::parse(value, &parameter_names, reader))
            .collect();
        (reader.diagnostic_count() == initial_diagnostic_count).then_some(Self {
            parameters,
            constraints,
        })
    }

    pub fn has_multiple_combinations(&self) -> bool {
        self.combination_count() > 1
    }

    /// Returns the number of combinations, including those that violate `require`.
    pub fn combination_count(&self) -> u64 {
        self.parameters
            .iter()
            .map(|parameter| parameter.domain.last_index().unsigned_abs() + 1)
            .fold(1, u64::saturating_mul)
    }

    /// Returns a random combination that satisfies `require`.
    pub fn generate_valid_combination(
        &self,
        rng: &mut SeededRng,
    ) -> Result<ParameterValues, Diagnostic> {
        let mut violated_span = 0..0;
        for _ in 0..MAX_SAMPLING_ATTEMPTS {
            let values = self.build_combination_from_indexes(|last_index| {
                rng.random_integer_between(0, last_index)
            });
            match self.find_violated_constraint(&values) {
                None => return Ok(values),
                Some(constraint) => violated_span = constraint.span.clone(),
            }
        }
        Err(Diagnostic::new(
            violated_span,
            format!("none of {MAX_SAMPLING_ATTEMPTS} draws meets this"),
            "loosen it, or change the values in vary",
        ))
    }

    /// Returns from 1 to `max_count` combinations that satisfy `require`: all of them if there are
    /// few enough, and otherwise a fixed sample.
    pub fn sample_combinations(
        &self,
        max_count: usize,
    ) -> Result<Vec<ParameterValues>, Diagnostic> {
        let mut rng = SeededRng::new("sample", 0);
        let combination_count = self.combination_count();
        let mut combinations = if combination_count <= max_count as u64 {
            (0..combination_count as i64)
                .map(|index| self.nth_combination(index))
                .collect()
        } else {
            self.sample_with_extremes(max_count, &mut rng)
        };
        combinations.retain(|values| self.find_violated_constraint(values).is_none());
        if combinations.is_empty() {
            combinations.push(self.generate_valid_combination(&mut rng)?);
        }
        Ok(combinations)
    }

    /// Calls `instantiate` on each combination in `sample`. Returns the first instance if all
    /// succeed, and otherwise the first diagnostic for each span.
    pub fn validate_variants<T>(
        sample: &[ParameterValues],
        instantiate: impl Fn(&ParameterBindingSlice) -> Result<T, Vec<Diagnostic>>,
    ) -> Result<T, Vec<Diagnostic>> {
        let mut first_instance = None;
        let mut diagnostics = Vec::new();
        for values in sample {
            match instantiate(values) {
                Ok(instance) => first_instance = first_instance.or(Some(instance)),
                Err(errors) => Diagnostic::append_with_new_spans(&mut diagnostics, errors),
            }
        }
        match first_instance {
            Some(instance) if diagnostics.is_empty() => Ok(instance),
            _ => Err(diagnostics),
        }
    }

    /// Favours the ends of each domain, where errors are likeliest.
    fn sample_with_extremes(&self, max_count: usize, rng: &mut SeededRng) -> Vec<ParameterValues> {
        let extremes = [
            self.build_combination_from_indexes(|_| 0),
            self.build_combination_from_indexes(|last_index| last_index),
        ];
        let random_combinations = (0..max_count * OVERSAMPLING_FACTOR).map(|_| {
            self.build_combination_from_indexes(|last_index| {
                generate_index_biased_to_extremes(last_index, rng)
            })
        });
        extremes
            .into_iter()
            .chain(random_combinations)
            .unique()
            .take(max_count)
            .collect()
    }

    /// Treats `combination_index` as a mixed-radix number with one digit for each parameter.
    fn nth_combination(&self, mut combination_index: i64) -> ParameterValues {
        self.build_combination_from_indexes(|last_index| {
            let value_index = combination_index % (last_index + 1);
            combination_index /= last_index + 1;
            value_index
        })
    }

    /// `select_index` maps the last index of each domain to the index of the value to use.
    fn build_combination_from_indexes(
        &self,
        mut select_index: impl FnMut(i64) -> i64,
    ) -> ParameterValues {
        self.parameters
            .iter()
            .map(|Parameter { name, domain }| {
                let index = select_index(domain.last_index());
                (name.clone(), domain.value_at(index))
            })
            .collect()
    }

    /// A constraint that fails to evaluate, as when it divides by zero, is violated.
    fn find_violated_constraint(&self, values: &ParameterBindingSlice) -> Option<&Constraint> {
        self.constraints
            .iter()
            .find(|constraint| constraint.comparison.evaluate(values) != Ok(true))
    }
}

/// Returns 0 or `last_index`, each with probability 1/6, and otherwise a uniform index.
fn generate_index_biased_to_extremes(last_index: i64, rng: &mut SeededRng) -> i64 {
    let uniform_index = rng.random_integer_between(0, last_index);
    match rng.random_index(6) {
        0 => 0,
        1 => last_index,
        _ => uniform_index,
    }
}

impl Parameter {
    fn parse(entry: &TomlEntry, reader: &mut TomlReader) -> Option<Self> {
        let name = entry.key.clone();
        let is_identifier = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_identifier {
            let message = format!("“{name}” cannot name a parameter");
            reader.report_error(&entry.key_span, message, "use letters, digits and _");
        }
        let domain = if entry.value.is_table() {
            ParameterDomain::parse_range(&entry.value, reader)?
        } else {
            ParameterDomain::parse_list(&entry.value, reader)
        };
        Some(Self { name, domain })
    }
}

impl Constraint {
    fn parse(
        value: &TomlValue,
        parameter_names: &[String],
        reader: &mut TomlReader,
    ) -> Option<Self> {
        let options = ParseOptions {
            parameter_names,
            is_count: false,
        };
        let span = value.span.clone();
        let message = match ComparisonChain::parse(reader.read_string(value)?, options) {
            Ok(Some(comparison)) => return Some(Self { comparison, span }),
            Ok(None) => "this compares nothing".into(),
            Err(error) => format!("this cannot be read: {error}"),
        };
        let fix = "compare two sums of the parameters in vary, as in \"p + q < 1\"";
        reader.report_error(&span, message, fix);
        None
    }
}

#[derive(Clone, Debug)]
enum ParameterDomain {
    List(Vec<Number>),
    /// A range is never expanded into a list, so it can have any length.
    Range {
        from: Number,
        step: Number,
        step_count: i64,
    },
}

impl ParameterDomain {
    fn parse_list(list: &TomlValue, reader: &mut TomlReader) -> Self {
        let elements = list.as_list();
        if elements.is_empty() {
            let fix = "list some, as in [0.6, 0.7]";
            reader.report_error(&list.span, "this parameter has no values", fix);
        }
        let values = elements
            .iter()
            .filter_map(|value| reader.read_number(value));
        Self::List(values.collect())
    }

    fn parse_range(table: &TomlValue, reader: &mut TomlReader) -> Option<Self> {
        reader.reject_unknown_keys(table, &[RANGE_KEYS]);
        let [from, to] = ["from", "to"].map(|key| {
            let bound = reader.require_key(table, key, "{ from = 6, to = 12 }")?;
            reader.read_number(bound)
        });
        let step = match table.get("step") {
            Some(step) => reader.read_number(step)?,
            None => integer(1),
        };
        let from = from?;
        let length = to? - &from;
        let (message, fix) = if !step.is_positive() {
            (
                "a range's step must be above 0",
                "use a step such as 1 or 0.1",
            )
        } else if length.is_negative() {
            ("this range runs backwards", "swap from and to")
        } else if !length.is_integer() && !table.contains_key("step") {
            (
                "steps of 1 do not lead from one end of this range to the other",
                "add a step, as in step = 0.1",
            )
        } else if let Some(step_count) = (length / &step).to_integer().to_i64() {
            return Some(Self::Range {
                from,
                step,
                step_count,
            });
        } else {
            (
                "this range has more than 2^63 values",
                "use a shorter range or a longer step",
            )
        };
        reader.report_error(&table.span, message, fix);
        None
    }

    fn last_index(&self) -> i64 {
        match self {
            Self::List(values) => values.len() as i64 - 1,
            Self::Range { step_count, .. } => *step_count,
        }
    }

    fn value_at(&self, index: i64) -> Number {
        match self {
            Self::List(values) => values[index as usize].clone(),
            Self::Range { from, step, .. } => from + step * integer(index),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::format_bindings_message_suffix;

    fn format_sample(text: &str, max_count: usize) -> Result<Vec<String>, Diagnostic> {
        let table = TomlValue::from_test_text(text);
        let space = ParameterSpace::parse(&table, &mut TomlReader::default()).unwrap();
        let sample = space.sample_combinations(max_count)?;
        Ok(sample
            .iter()
            .map(|values| format_bindings_message_suffix(values))
            .collect())
    }

    #[test]
    fn a_small_space_is_enumerated_without_the_combinations_that_violate_a_constraint() {
        let sample = format_sample("vary = { a = [1, 2], b = [1, 2] }\nrequire = 'a != b'", 4);
        assert_eq!(
            sample.unwrap(),
            [" (when a = 2, b = 1)", " (when a = 1, b = 2)"]
        );
    }

    #[test]
    fn a_sample_of_a_large_space_begins_with_both_extremes() {
        let sample = format_sample("vary.p = { from = 0, to = 1, step = 0.001 }", 2);
        assert_eq!(sample.unwrap(), [" (when p = 0)", " (when p = 1)"]);
    }

    #[test]
    fn an_unsatisfiable_constraint_is_an_error() {
        let diagnostic = format_sample("vary.n = 0\nrequire = '1 / n > 0'", 4).unwrap_err();
        assert_eq!(diagnostic.message, "none of 20000 draws meets this");
    }
}
