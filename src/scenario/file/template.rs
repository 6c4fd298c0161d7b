//! A world that is parsed once, and evaluated for each set of parameter values.

use super::WorldParser;
use super::agents::AgentTemplate;
use super::environment::EnvironmentTemplate;
use super::run_probabilities::validate_run_probabilities;
use super::schema::WORLD_KEYS;
use super::symbol_table::SymbolTable;
use super::validate::{WorldSpans, validate_run_termination_and_coverage};
use crate::model::Percept;
use crate::notation::ParameterBindingSlice;
use crate::scenario::{Scenario, TermNames};
use crate::source::{Diagnostic, Evaluator, ParameterSpace, TextTemplate, TomlReader, TomlValue};

/// A world whose names and patterns are resolved, and whose numbers are expressions.
///
/// Within a table, a key or a value that failed to parse is `None`. The rest of its entry is still
/// evaluated, so that all errors are reported at once. [`Self::parse`] never returns such a
/// template.
#[derive(Debug)]
pub(super) struct WorldTemplate {
    story: Option<TextTemplate>,
    names: TermNames,
    has_valid_names: bool,
    environment: EnvironmentTemplate,
    agents: Vec<AgentTemplate>,
    input_percepts: Vec<Percept>,
    spans: WorldSpans,
}

impl WorldTemplate {
    /// Parses the world in `table`, and validates a sample of `parameter_space`. Returns the
    /// template with the first variant of that sample.
    pub fn parse(
        table: &TomlValue,
        symbols: &SymbolTable,
        parameter_space: &ParameterSpace,
    ) -> Result<(Self, Scenario), Vec<Diagnostic>> {
        let sample = parameter_space
            .sample_combinations(ParameterSpace::LOAD_SAMPLE_SIZE)
            .map_err(|diagnostic| vec![diagnostic])?;
        let mut reader = TomlReader::with_bindings(&sample[0]);
        let template = Self::parse_tables(table, symbols, &mut reader);
        let parse_errors = reader.into_evaluator();
        let first_scenario = ParameterSpace::validate_variants(&sample, |bindings| {
            let mut evaluator = Evaluator::new(bindings);
            let scenario = template.evaluate(&mut evaluator);
            // Every variant has the parse errors, and they decide whether its runs are validated.
            evaluator.prepend_diagnostics_from(&parse_errors);
            template.validate_runs(&scenario, &mut evaluator);
            evaluator.into_result(Some(scenario))
        })?;
        Ok((template, first_scenario))
    }

    /// Fails only on errors that the values in `bindings` cause.
    pub fn instantiate(
        &self,
        bindings: &ParameterBindingSlice,
    ) -> Result<Scenario, Vec<Diagnostic>> {
        let mut evaluator = Evaluator::new(bindings);
        let scenario = self.evaluate(&mut evaluator);
        self.validate_runs(&scenario, &mut evaluator);
        evaluator.into_result(Some(scenario))
    }

    fn parse_tables(table: &TomlValue, symbols: &SymbolTable, reader: &mut TomlReader) -> Self {
        reader.reject_unknown_keys(table, &[WORLD_KEYS, ParameterSpace::KEYS]);
        let mut parser = WorldParser { reader, symbols };
        let environment = parser.parse_environment(table);
        Self {
            story: table
                .get("story")
                .and_then(|story| parser.reader.parse_text_template(story)),
            names: symbols.names.clone(),
            has_valid_names: symbols.is_valid,
            agents: parser.parse_agents(table, &environment),
            input_percepts: parser.parse_input_percepts(table),
            spans: WorldSpans::from_table(table),
            environment,
        }
    }

    fn evaluate(&self, evaluator: &mut Evaluator) -> Scenario {
        Scenario {
            world: self.environment.evaluate(evaluator),
            story: self
                .story
                .as_ref()
                .and_then(|story| evaluator.evaluate_text(story)),
            names: self.names.clone(),
            agents: self
                .agents
                .iter()
                .filter_map(|agent| agent.evaluate(evaluator))
                .collect(),
            input_percepts: self.input_percepts.clone(),
        }
    }

    fn validate_runs(&self, scenario: &Scenario, evaluator: &mut Evaluator) {
        if evaluator.has_only_number_errors() && self.has_valid_names {
            validate_run_termination_and_coverage(scenario, &self.spans, evaluator);
        }
        if evaluator.diagnostic_count() == 0 {
            validate_run_probabilities(scenario, &self.environment.run_probabilities, evaluator);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::integer;

    fn parse_template(text: &str) -> Result<WorldTemplate, Vec<Diagnostic>> {
        let table = TomlValue::from_test_text(text);
        let mut reader = TomlReader::default();
        let symbols = SymbolTable::parse(&table, &mut reader);
        let parameter_space = ParameterSpace::parse(&table, &mut reader).unwrap();
        WorldTemplate::parse(&table, &symbols, &parameter_space).map(|(template, _)| template)
    }

    fn collect_messages(text: &str) -> Vec<String> {
        let diagnostics = parse_template(text).unwrap_err().into_iter();
        diagnostics.map(|diagnostic| diagnostic.message).collect()
    }

    #[test]
    fn a_value_outside_the_validated_sample_can_fail() {
        let text = "vary.n = [1, 2]\nstart = 's'\nhorizon = 'n'\ntransitions.'s go' = 's'";
        let template = parse_template(text).unwrap();
        let diagnostics = template
            .instantiate(&[("n".into(), integer(-1))])
            .unwrap_err();
        assert_eq!(
            diagnostics[0].message,
            "the horizon cannot be −1 (when n = −1)"
        );
    }

    #[test]
    fn the_value_of_an_invalid_key_is_still_evaluated() {
        let text = "vary.n = [1, 0]\nstart = 's'\ntransitions.'s go' = 't'\nutility.x = '1/n'";
        let expected = [
            "“x” is not a state of this world (when n = 1)",
            "“1/n” is not a number: it divides by zero (when n = 0)",
        ];
        assert_eq!(collect_messages(text), expected);
    }

    #[test]
    fn counter_keys_are_duplicates_when_their_values_are_equal() {
        let text = "vary.n = [1, 0]\nmachines.M = { start = 0, action = { 0 = 'go', n = 'stop' } }";
        assert_eq!(
            collect_messages(text),
            ["“n” is the same as one before it (when n = 0)"]
        );
    }

    #[test]
    fn a_key_with_an_invalid_count_is_not_reported_for_its_percept() {
        let text = "start = 's'\ntransitions.'s go' = 't'\n\
                    machines.M = { start = 0, action.0 = 'go', next.'1/2 x' = 0 }";
        assert_eq!(collect_messages(text), ["a counter's value cannot be 0.5"]);
    }
}
