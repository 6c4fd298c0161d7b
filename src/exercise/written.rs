//! A question whose text and answer are written in its pack.
//!
//! A template is parsed once, and instantiating it only evaluates expressions. Parsing replaces an
//! invalid item with a placeholder, so that the other items are still checked and all errors are
//! reported together. A template with any such error is then discarded.

mod answer_calculation;
mod answer_value;
mod marked_answer;
mod self_check;

use std::ops::Range;

use strum::VariantNames;

use self::answer_value::AnswerType;
use self::marked_answer::{AutoMarkedAnswerTemplate, MISTAKE_KEYS};
use self::self_check::ModelAnswer;
use super::QuestionGenerator;
use crate::answer::NumberKind;
use crate::exercise::prelude::*;
use crate::notation::ParameterBindingSlice;
use crate::source::{
    Diagnostic, EitherSchema, Evaluator, KeySpec, NumberOrString, OneOrMany, ParameterSpace,
    TextTemplate, TomlReader, TomlValue,
};

type AnswerSchema = EitherSchema<bool, OneOrMany<NumberOrString>>;

/// The values of `ask` that make a question a written one.
#[derive(Clone, Copy, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum WrittenQuestionKind {
    Number,
    Probability,
    Count,
    YesNo,
    Choice,
    Set,
    Sequence,
    SelfCheck,
}

pub struct WrittenTemplate {
    parameter_space: ParameterSpace,
    prose: QuestionTextTemplates,
    answer: AnswerTemplate,
    should_shuffle_options: bool,
}

impl WrittenTemplate {
    pub const SELF_CHECK_KIND_ID: &str = "self-check";
    pub const KIND_IDS: &[&str] = WrittenQuestionKind::VARIANTS;
    pub const KEYS: &[KeySpec] = &[
        KeySpec::new::<NumberOrString>(
            "prompt",
            "The question. ${p} shows a parameter, or a sum of them.",
        ),
        KeySpec::new::<AnswerSchema>(
            "answer",
            "The right answer or, for self-check, a model answer in prose.",
        ),
        KeySpec::new::<OneOrMany<NumberOrString>>(
            "options",
            "The names in a choice, a set or a sequence.",
        ),
        KeySpec::new::<bool>("shuffle", "Put the options in a new order each time."),
        KeySpec::new::<OneOrMany<NumberOrString>>(
            "working",
            "The steps that are shown after the answer.",
        ),
        KeySpec::new::<OneOrMany<NumberOrString>>("hints", "Hints, from a nudge onwards."),
        KeySpec::with_schema(
            "mistakes",
            "Wrong answers that have feedback of their own.",
            |generator| {
                let required_keys = ["id", "answer", "why"];
                let mistake =
                    KeySpec::build_table_schema(&[MISTAKE_KEYS], &required_keys, generator);
                KeySpec::build_array_schema(mistake)
            },
        ),
        KeySpec::new::<bool>("arithmetic", "With false, a finished number is required."),
    ];

    /// Returns `None` if `kind_id` is not one of [`Self::KIND_IDS`].
    pub fn find_kind(kind_id: &str) -> Option<WrittenQuestionKind> {
        kind_id.parse().ok()
    }

    /// Parses the question in `table`, and validates a sample of its variants.
    pub fn parse(
        kind: WrittenQuestionKind,
        table: &TomlValue,
        reader: &mut TomlReader,
    ) -> Option<Self> {
        let should_shuffle_options = table
            .get("shuffle")
            .and_then(|value| reader.deserialize_value(value))
            .unwrap_or(false);
        let parameter_space = ParameterSpace::parse(table, reader)?;
        let sample = parameter_space
            .sample_combinations(ParameterSpace::LOAD_SAMPLE_SIZE)
            .map_err(|diagnostic| reader.add_diagnostics(vec![diagnostic]))
            .ok()?;

        // An error that every variant has is reported with the values of the first.
        let mut variant_reader = TomlReader::with_bindings(&sample[0]);
        let prose = QuestionTextTemplates::parse(table, &mut variant_reader);
        let answer = AnswerTemplate::parse(kind, table, &mut variant_reader);
        let mut diagnostics = variant_reader.into_diagnostics();
        for bindings in &sample {
            let mut evaluator = Evaluator::new(bindings);
            let prompt = prose.evaluate(&mut evaluator).prompt;
            if let Some(answer) = &answer {
                let mut rng = SeededRng::new("", 0);
                let shuffle_rng = should_shuffle_options.then_some(&mut rng);
                answer.build_answer_parts(prompt, shuffle_rng, &mut evaluator);
            }
            Diagnostic::append_with_new_spans(&mut diagnostics, evaluator.into_diagnostics());
        }
        if !diagnostics.is_empty() {
            reader.add_diagnostics(diagnostics);
            return None;
        }
        Some(Self {
            parameter_space,
            prose,
            answer: answer?,
            should_shuffle_options,
        })
    }

    /// Returns whether two instances can differ, in their values or in the order of their options.
    pub fn is_randomised(&self) -> bool {
        self.parameter_space.has_multiple_combinations() || self.should_shuffle_options
    }

    fn instantiate(
        &self,
        bindings: &ParameterBindingSlice,
        rng: &mut SeededRng,
    ) -> Result<Question, Vec<Diagnostic>> {
        let mut evaluator = Evaluator::new(bindings);
        let prose = self.prose.evaluate(&mut evaluator);
        let shuffle_rng = self.should_shuffle_options.then_some(rng);
        let answer = self
            .answer
            .build_answer_parts(prose.prompt, shuffle_rng, &mut evaluator);
        let PartsWithConclusion { parts, conclusion } = evaluator.into_result(answer)?;
        let calculation = parts.first().and_then(|part| part.prompt.calculation());
        let last_step = match calculation {
            Some(calculation) if prose.working.is_empty() => {
                let equation = text!("The answer is {}.", calculation.format_equation());
                SolutionStep::new(equation).with_calculation(calculation)
            }
            Some(calculation) => SolutionStep::new(conclusion).with_calculation(calculation),
            None => SolutionStep::new(conclusion),
        };
        let steps = prose.working.into_iter().map(SolutionStep::new);
        let question = Question::from_parts(Document::new(), parts)
            .with_steps(steps.map(SolutionStep::into_key_step))
            .with_step(last_step);
        Ok(prose.hints.into_iter().fold(question, Question::with_hint))
    }
}

impl QuestionGenerator for WrittenTemplate {
    fn try_generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let bindings = context.bind_parameters(&self.parameter_space)?;
        self.instantiate(&bindings, context.rng)
            .map_err(GenerationError::InvalidVariant)
    }

    fn written_parameters(&self) -> Option<&ParameterSpace> {
        Some(&self.parameter_space)
    }

    fn find_answer_span(&self, mistake_kind: Option<&MistakeKind>) -> Option<Range<usize>> {
        match (&self.answer, mistake_kind) {
            (AnswerTemplate::Marked(answer), _) => answer.find_answer_source_span(mistake_kind),
            (AnswerTemplate::SelfCheck(answer), None) => Some(answer.span()),
            (AnswerTemplate::SelfCheck(_), Some(_)) => None,
        }
    }
}

/// The texts that every kind of written question has.
struct QuestionTextTemplates {
    prompt: TextTemplate,
    working: Vec<TextTemplate>,
    hints: Vec<TextTemplate>,
}

struct EvaluatedQuestionTexts {
    prompt: Text,
    working: Vec<Text>,
    hints: Vec<Text>,
}

impl QuestionTextTemplates {
    fn parse(table: &TomlValue, reader: &mut TomlReader) -> Self {
        let prompt = reader
            .require_key(table, "prompt", "prompt = \"What is 2 + 2?\"")
            .and_then(|value| reader.parse_text_template(value))
            .unwrap_or_default();
        let [working, hints] = ["working", "hints"].map(|key| {
            let values = table.get_list(key).iter();
            values
                .filter_map(|value| reader.parse_text_template(value))
                .collect()
        });
        Self {
            prompt,
            working,
            hints,
        }
    }

    /// A text that fails to evaluate is left empty, and `evaluator` has its diagnostic.
    fn evaluate(&self, evaluator: &mut Evaluator) -> EvaluatedQuestionTexts {
        let mut evaluate =
            |template| Text::verbatim(evaluator.evaluate_text(template).unwrap_or_default());
        EvaluatedQuestionTexts {
            prompt: evaluate(&self.prompt),
            working: self.working.iter().map(&mut evaluate).collect(),
            hints: self.hints.iter().map(&mut evaluate).collect(),
        }
    }
}

enum AnswerTemplate {
    Marked(AutoMarkedAnswerTemplate),
    SelfCheck(ModelAnswer),
}

struct PartsWithConclusion {
    parts: Vec<Part>,
    /// The last solution step, which states the answer.
    conclusion: Text,
}

impl AnswerTemplate {
    fn parse(
        kind: WrittenQuestionKind,
        table: &TomlValue,
        reader: &mut TomlReader,
    ) -> Option<Self> {
        let answer_type = match kind {
            WrittenQuestionKind::Number => AnswerType::Number(NumberKind::Any),
            WrittenQuestionKind::Probability => AnswerType::Number(NumberKind::Probability),
            WrittenQuestionKind::Count => AnswerType::Number(NumberKind::Count),
            WrittenQuestionKind::YesNo => AnswerType::YesNo,
            WrittenQuestionKind::Choice => AnswerType::Choice,
            WrittenQuestionKind::Set => AnswerType::Set,
            WrittenQuestionKind::Sequence => AnswerType::Sequence,
            WrittenQuestionKind::SelfCheck => {
                return ModelAnswer::parse(table, reader).map(Self::SelfCheck);
            }
        };
        AutoMarkedAnswerTemplate::parse(answer_type, &kind.to_string(), table, reader)
            .map(Self::Marked)
    }

    /// With a `shuffle_rng`, the options are shuffled.
    fn build_answer_parts(
        &self,
        prompt: Text,
        shuffle_rng: Option<&mut SeededRng>,
        evaluator: &mut Evaluator,
    ) -> Option<PartsWithConclusion> {
        match self {
            Self::Marked(answer) => answer.build_answer_parts(prompt, shuffle_rng, evaluator),
            Self::SelfCheck(answer) => answer.build_self_check_parts(prompt, evaluator),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_template(
        kind: WrittenQuestionKind,
        text: &str,
    ) -> Result<WrittenTemplate, Vec<Diagnostic>> {
        let mut reader = TomlReader::default();
        let template = WrittenTemplate::parse(kind, &TomlValue::from_test_text(text), &mut reader);
        reader.into_result(template)
    }

    fn format_expected_answer(
        template: &WrittenTemplate,
        bindings: &ParameterBindingSlice,
        seed: u64,
    ) -> String {
        let question = template.instantiate(bindings, &mut SeededRng::new("", seed));
        let prompt = &question.unwrap().parts[0].prompt;
        prompt.format.to_input_string(&prompt.expected)
    }

    #[test]
    fn an_answer_is_evaluated_for_the_parameter_values() {
        let text = "prompt = 'Square ${n}.'\nanswer = 'n^2'\nvary.n = [2, 3]";
        let template = parse_template(WrittenQuestionKind::Number, text).unwrap();
        let bindings = [("n".into(), integer(3))];
        assert_eq!(format_expected_answer(&template, &bindings, 0), "9");
    }

    fn instantiate_number_question(answer: &str) -> Question {
        let text = format!("prompt = 'Use ${{p}}.'\nanswer = '{answer}'\nvary.p = [0.2, 0.4]");
        let template = parse_template(WrittenQuestionKind::Number, &text).unwrap();
        let bindings = [("p".into(), ratio(2, 5))];
        template
            .instantiate(&bindings, &mut SeededRng::new("", 0))
            .unwrap()
    }

    #[test]
    fn an_answer_expression_becomes_the_calculation() {
        let question = instantiate_number_question("8 * p + 2 * (1 - p)");
        let calculation = question.parts[0].prompt.calculation().unwrap();
        assert_eq!(
            calculation.format_equation().to_string(),
            "8 × 0.4 + 2 × (1 − 0.4) = 4.4"
        );
    }

    #[test]
    fn a_literal_answer_has_no_calculation() {
        for answer in ["4", "-0.5", "1/3", "-1/3", "25%"] {
            let question = instantiate_number_question(answer);
            assert!(question.parts[0].prompt.calculation().is_none(), "{answer}");
        }
    }

    #[test]
    fn an_answer_given_by_its_letter_follows_its_option_through_a_shuffle() {
        let text = "prompt = 'Which?'\noptions = ['on', 'off', 'idle']\nanswer = 'b'\n\
                    shuffle = true";
        let template = parse_template(WrittenQuestionKind::Choice, text).unwrap();
        for seed in 0..10 {
            assert_eq!(format_expected_answer(&template, &[], seed), "off");
        }
    }

    #[test]
    fn a_syntax_error_and_a_value_error_are_reported_together() {
        let text = "prompt = 'Invert ${n'\nanswer = '1 / n'\nvary.n = [1, 0]";
        let diagnostics = parse_template(WrittenQuestionKind::Number, text)
            .err()
            .unwrap();
        let messages = diagnostics.iter().map(|item| &item.message).collect_vec();
        assert_eq!(
            messages,
            [
                "a “${” is never closed (when n = 1)",
                "“1 / n” is not a number: it divides by zero (when n = 0)"
            ]
        );
    }
}
