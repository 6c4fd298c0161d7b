//! The `answer` of a written question or of one of its mistakes.

use std::ops::Range;

use super::answer_calculation::build_answer_calculation;
use crate::answer::{AnswerFormat, AnswerValue, NumberKind};
use crate::calculation::Calculation;
use crate::notation::{ComparisonChain, NameMatcher, ParameterBindingSlice};
use crate::source::{Evaluator, SpannedExpr, TextTemplate, TomlReader, TomlValue, TomlValueKind};

#[derive(Clone, Copy)]
pub(super) enum AnswerType {
    Number(NumberKind),
    YesNo,
    Choice,
    Set,
    Sequence,
}

impl AnswerType {
    pub fn has_options(self) -> bool {
        match self {
            Self::Number(_) | Self::YesNo => false,
            Self::Choice | Self::Set | Self::Sequence => true,
        }
    }
}

#[derive(Default)]
pub(super) struct AnswerValueTemplate {
    kind: UnevaluatedAnswerValue,
    pub span: Range<usize>,
}

#[derive(Default)]
enum UnevaluatedAnswerValue {
    Number(SpannedExpr),
    Boolean(bool),
    /// A yes-no answer such as "p > 0.5".
    Comparison {
        comparison: ComparisonChain,
        text: String,
    },
    /// The names of the options in a set or a sequence.
    OptionNames(Vec<TextTemplate>),
    /// Text that is parsed as a learner's input is.
    Input(TextTemplate),
    /// The placeholder for a value whose error has been reported by the parser.
    #[default]
    Invalid,
}

impl AnswerValueTemplate {
    pub fn parse(answer_type: AnswerType, value: &TomlValue, reader: &mut TomlReader) -> Self {
        Self {
            kind: UnevaluatedAnswerValue::parse(answer_type, value, reader).unwrap_or_default(),
            span: value.span.clone(),
        }
    }

    /// Returns `None` unless the value is a number that is computed.
    pub fn build_calculation(&self, bindings: &ParameterBindingSlice) -> Option<Calculation> {
        match &self.kind {
            UnevaluatedAnswerValue::Number(number) => {
                build_answer_calculation(&number.expr, bindings)
            }
            _ => None,
        }
    }

    pub fn evaluate(
        &self,
        format: &AnswerFormat,
        evaluator: &mut Evaluator,
    ) -> Option<AnswerValue> {
        let result = match &self.kind {
            UnevaluatedAnswerValue::Invalid => return None,
            UnevaluatedAnswerValue::Number(expr) => {
                Ok(AnswerValue::Number(evaluator.evaluate_number(expr)?))
            }
            UnevaluatedAnswerValue::Boolean(boolean) => Ok(AnswerValue::YesNo(*boolean)),
            UnevaluatedAnswerValue::Comparison { comparison, text } => {
                let is_true = comparison
                    .evaluate(evaluator.bindings())
                    .inspect_err(|error| {
                        evaluator.report_invalid_number_expression(text, &self.span, error);
                    })
                    .ok()?;
                Ok(AnswerValue::YesNo(is_true))
            }
            UnevaluatedAnswerValue::OptionNames(templates) => {
                let names = templates.iter().map(|name| evaluator.evaluate_text(name));
                resolve_option_names(&names.collect::<Option<Vec<_>>>()?, format)
            }
            UnevaluatedAnswerValue::Input(template) => format
                .parse(&evaluator.evaluate_text(template)?)
                .map(|response| response.value)
                .map_err(|error| error.to_string()),
        };
        result
            .inspect_err(|message| {
                let fix = format!("give {}", format.input_hint());
                evaluator.report_error(&self.span, message.trim_end_matches('.'), fix);
            })
            .ok()
    }
}

impl UnevaluatedAnswerValue {
    fn parse(answer_type: AnswerType, value: &TomlValue, reader: &mut TomlReader) -> Option<Self> {
        match (answer_type, &value.kind) {
            (AnswerType::Number(_), _) => reader.parse_number_expression(value).map(Self::Number),
            (AnswerType::YesNo, TomlValueKind::Boolean(boolean)) => Some(Self::Boolean(*boolean)),
            (AnswerType::YesNo, TomlValueKind::String(text))
                if text.contains(['<', '>', '=', '≤', '≥', '≠']) =>
            {
                let result = reader.parse_comparison(text);
                let comparison = result
                    .inspect_err(|error| {
                        reader.report_invalid_number_expression(text, &value.span, error);
                    })
                    .ok()??;
                let text = text.clone();
                Some(Self::Comparison { comparison, text })
            }
            (AnswerType::Set | AnswerType::Sequence, TomlValueKind::Array(elements)) => elements
                .iter()
                .map(|element| reader.parse_text_template(element))
                .collect::<Option<_>>()
                .map(Self::OptionNames),
            (
                AnswerType::YesNo | AnswerType::Choice | AnswerType::Set | AnswerType::Sequence,
                _,
            ) => reader.parse_text_template(value).map(Self::Input),
        }
    }
}

fn resolve_option_names(names: &[String], format: &AnswerFormat) -> Result<AnswerValue, String> {
    let find_indices = |options: &NameMatcher| {
        let indices = names.iter().map(|name| options.parse_name(name));
        indices.collect::<Result<Vec<_>, _>>()
    };
    let result = match format {
        AnswerFormat::Set(options) => find_indices(options).map(AnswerValue::from_set_members),
        AnswerFormat::Sequence(options) => find_indices(options).map(AnswerValue::Sequence),
        _ => unreachable!("only a set or a sequence is parsed as a list of names"),
    };
    result.map_err(|error| error.to_string())
}
