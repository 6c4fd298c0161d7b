//! Asks for the missing entries of next and action, so that an agent obeys a temporal rule.

mod gap;
mod validator;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::gap::Gap;
use self::validator::{GapValidator, check_gaps_filled};
use crate::answer::KeyValueTableFormat;
use crate::exercise::prelude::*;
use crate::exercise::shared::temporal_rule::{TemporalRuleConfig, TemporalRuleWithScenario};
use crate::model::{InternalState, Percept};
use crate::scenario::TemporalRule;

/// A problem with n gaps uses the last n labels.
const GAP_LABELS: [&str; 4] = ["w", "x", "y", "z"];

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CompleteMachineConfig {
    rule: TemporalRuleConfig,
    gaps: IntRange,
}

impl Default for CompleteMachineConfig {
    fn default() -> Self {
        Self {
            rule: TemporalRuleConfig::default(),
            gaps: IntRange(2, 3),
        }
    }
}

impl QuestionKind for CompleteMachineConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "complete-machine",
        topic_id: "state",
        title: "Complete the machine",
        is_core: false,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let TemporalRuleWithScenario { rule, scenario } = self.rule.generate_rule(context)?;
        Ok(Problem::generate(self, &rule, &scenario, context)?.build_question())
    }
}

struct Problem<'s> {
    scenario: &'s Arc<Scenario>,
    formatter: ScenarioFormatter<'s>,
    rule: &'s TemporalRule,
    gaps: Vec<Gap>,
    /// The format of the answer. Its keys are indexes into `gaps`.
    table_format: KeyValueTableFormat,
}

impl<'s> Problem<'s> {
    fn generate(
        config: &CompleteMachineConfig,
        rule: &'s TemporalRule,
        scenario: &'s Arc<Scenario>,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let gap_count = context
            .rng
            .random_count(config.gaps)
            .clamp(1, GAP_LABELS.len());
        let gaps = context.rng.choose_multiple(gap_count, Gap::list_all(rule));
        let action_gap_count = gaps
            .iter()
            .filter(|gap| matches!(gap, Gap::Action(_)))
            .count();
        context.retry_unless(action_gap_count < 2)?;

        let labels = GAP_LABELS[GAP_LABELS.len() - gaps.len()..]
            .iter()
            .map(ToString::to_string)
            .collect_vec();
        let action_names = scenario.names.actions.as_slice();
        let value_names = [&rule.named_agent.internal_state_names, action_names].concat();
        let allowed_values = gaps
            .iter()
            .map(|gap| gap.allowed_values(rule, action_names.len()).collect())
            .enumerate()
            .collect();
        Ok(Self {
            scenario,
            formatter: ScenarioFormatter::new(scenario),
            rule,
            gaps,
            table_format: KeyValueTableFormat::new(
                ["gap", "entry"],
                &labels,
                &value_names,
                allowed_values,
            ),
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint("Work out what each memory stands for, from the entries that are given.")
            .with_hint(
                "For each gap, think of some percepts that lead to its row, and ask what the rule \
                 wants from then on.",
            )
    }

    fn build_statement(&self) -> Document {
        let formatter = self.formatter;
        let mut tables =
            formatter.build_next_and_action_tables(&self.rule.named_agent, &self.rule.agent);
        for (index, gap) in self.gaps.iter().enumerate() {
            // The first column of each table holds the name of the internal state.
            let (table, column_index) = match gap {
                Gap::Next(_, Percept(percept_index)) => (&mut tables[0], 1 + percept_index),
                Gap::Action(_) => (&mut tables[1], 1),
            };
            let placeholder = Text::verbatim(format!("[{}]", self.table_format.key_name(index)));
            let row_index = gap.internal_state().0 as usize;
            table.rows[row_index][column_index] = placeholder.with_highlight_id(gap.highlight_id());
        }
        let update_order = text!(
            "Its memory i starts at {}. On each percept it first updates i, and then acts on the \
             new i.",
            self.format_internal_state(self.rule.agent.initial_state)
        );
        let rule = formatter.describe_temporal_rule(self.rule, "percept");
        Document::from(Text::join(
            [formatter.format_story(), rule, update_order],
            " ",
        ))
        .with_figures(tables.into_iter().map(Figure::from))
    }

    fn build_part(&self) -> Part {
        let labels = (0..self.gaps.len()).map(|index| self.format_gap_label(index));
        let text = text!(
            "Fill in {} so that it obeys the rule on any percepts.",
            Text::join_with_conjunction(labels, "and")
        );
        let expected: BTreeMap<usize, usize> = self
            .gaps
            .iter()
            .map(|gap| gap.expected_value(self.rule))
            .enumerate()
            .collect();
        let candidate_mistakes = self.list_candidate_mistakes(&expected);
        let format = AnswerFormat::Table(self.table_format.clone().into());
        let prompt = AnswerPrompt::new("gaps", text, format, AnswerValue::Table(expected));
        let validator = GapValidator {
            scenario: Arc::clone(self.scenario),
            rule: self.rule.clone(),
            gaps: self.gaps.clone(),
        };
        let table_format = self.table_format.clone();
        Part::with_validator(prompt, move |entries| validator.validate(entries))
            .with_candidate_mistakes(candidate_mistakes)
            .with_input_check(move |value| check_gaps_filled(&table_format, value))
    }

    /// Returns each table that differs from `expected` in at most one gap.
    fn list_candidate_mistakes(&self, expected: &BTreeMap<usize, usize>) -> Vec<AnswerValue> {
        let mut candidates = Vec::new();
        for (gap_index, values) in &self.table_format.allowed_values_by_key {
            for &value in values {
                let mut entries = expected.clone();
                entries.insert(*gap_index, value);
                candidates.push(AnswerValue::Table(entries));
            }
        }
        candidates
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let TemporalRule {
            named_agent,
            agent,
            percepts,
            ..
        } = self.rule;
        let state_count = named_agent.internal_state_names.len();
        let percepts_by_state: BTreeMap<_, _> = agent
            .find_shortest_percepts_per_state(percepts, state_count)
            .into_iter()
            .collect();
        let mut steps = Vec::new();
        for (index, gap) in self.gaps.iter().enumerate() {
            if let Some(percepts) = percepts_by_state.get(&gap.internal_state()) {
                steps.push(self.build_gap_step(index, percepts));
            }
        }
        let conclusion = Document::from("The whole machine, with each memory's action, is:")
            .with_figure(
                self.formatter
                    .build_internal_state_diagram(named_agent, agent),
            );
        steps.push(SolutionStep::new(conclusion));
        steps
    }

    /// `percepts` leads from the initial internal state to the internal state of the gap.
    fn build_gap_step(&self, gap_index: usize, percepts: &[Percept]) -> SolutionStep {
        let gap = self.gaps[gap_index];
        let label = self.format_gap_label(gap_index);
        let state = self.format_internal_state(gap.internal_state());
        let meaning = if percepts.is_empty() {
            text!("the start")
        } else {
            text!("having seen {}", self.formatter.format_percepts(percepts))
        };

        let expected_value = gap.expected_value(self.rule);
        let values = gap.allowed_values(self.rule, self.scenario.names.actions.len());
        let correct_index = expected_value - values.start;
        let options = values.map(|value| self.format_gap_value(value)).collect();
        let text = text!(
            "{} stands for {}. What goes in gap {}?",
            &state,
            &meaning,
            &label
        );
        let prompt = AnswerPrompt::choice("entry", text, options, correct_index);

        let entry = self.format_gap_value(expected_value);
        let reason = match gap {
            Gap::Next(_, percept) => text!(
                "After that and then {}, the rule asks just what it asks from {}",
                self.formatter.format_name(percept),
                &entry
            ),
            Gap::Action(_) => text!(
                "The rule asks for {} whenever the memory comes to that",
                &entry
            ),
        };
        let explanation = text!(
            "{state} stands for {meaning}. {reason}, so {label} is {entry}.",
            state = state,
            meaning = meaning,
            reason = reason,
            label = label,
            entry = entry,
        );
        SolutionStep::new(explanation)
            .with_highlights([gap.highlight_id()])
            .with_prompt(prompt)
    }

    fn format_gap_label(&self, gap_index: usize) -> Text {
        Text::verbatim(self.table_format.key_name(gap_index))
    }

    fn format_gap_value(&self, value: usize) -> Text {
        Text::identifier(self.table_format.value_name(value))
    }

    fn format_internal_state(&self, state: InternalState) -> Text {
        self.formatter
            .format_internal_state(&self.rule.named_agent, state)
    }
}
