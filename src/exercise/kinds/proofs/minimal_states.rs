//! Asks for the minimum number of internal states with which an agent can obey a temporal rule.

use std::collections::BTreeMap;

use crate::exercise::prelude::*;
use crate::exercise::shared::temporal_rule::{TemporalRuleConfig, TemporalRuleWithScenario};
use crate::model::{InternalState, Percept};
use crate::scenario::TemporalRule;

const OFF_BY_ONE: MistakeKind =
    MistakeKind::new("off-by-one", "being out by one when counting memories");
const COUNTS_PERCEPTS: MistakeKind =
    MistakeKind::new("counts-percepts", "counting percepts, not memories");

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LeastMemoryConfig {
    rule: TemporalRuleConfig,
}

impl QuestionKind for LeastMemoryConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "least-memory",
        topic_id: "proofs",
        title: "The least memory",
        is_core: false,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let TemporalRuleWithScenario { rule, scenario } = self.rule.generate_rule(context)?;
        Ok(Problem::new(&rule, &scenario)?.build_question())
    }
}

/// An internal state of the minimal agent, and a shortest sequence of percepts that leads to it.
struct MinimalAgentState {
    state: InternalState,
    percepts: Vec<Percept>,
}

struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    rule: &'s TemporalRule,
    minimal_states: Vec<MinimalAgentState>,
}

impl<'s> Problem<'s> {
    fn new(rule: &'s TemporalRule, scenario: &'s Scenario) -> GenerationResult<Self> {
        let minimal_states = rule
            .agent
            .find_minimal_internal_states(&rule.percepts)
            .into_iter()
            .map(|(state, percepts)| MinimalAgentState { state, percepts })
            .collect_vec();
        ensure_requirement(
            minimal_states.len() == rule.named_agent.internal_state_names.len(),
            "a smallest machine to show",
        )?;
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            rule,
            minimal_states,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_prompt())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Ask what the agent has to know about the past in order to act rightly from now \
                 on.",
            )
            .with_hint(
                "List the different values that this knowledge can have. The action is read from \
                 the memory too.",
            )
    }

    fn build_statement(&self) -> Document {
        let percept_names = self
            .formatter
            .format_names(self.rule.percepts.iter().copied());
        let introduction = text!(
            "The percepts are {}, and can come in any order. On each one the agent updates its \
             memory, and then picks its action from the memory alone.",
            Text::join_with_conjunction(percept_names, "and"),
        );
        Document::from(self.formatter.format_story_prefix() + introduction)
            .with_paragraph(self.formatter.describe_temporal_rule(self.rule, "percept"))
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let text = text!("What is the fewest internal states with which it can obey the rule?");
        AnswerPrompt::count("internal states", text, self.minimal_states.len())
            .with_calculation(self.build_calculation())
            .with_known_wrong_answers(self.list_mistakes())
    }

    fn build_calculation(&self) -> Calculation {
        Calculation::count(self.minimal_states.len(), "the number of internal states")
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let state_count = self.minimal_states.len();
        let too_few = text!(
            "{} is one too few. The start, and the moment of acting, may each need a memory of \
             their own.",
            state_count - 1
        );
        let too_many = text!(
            "{} would do, but one is spare: two pasts can share a memory if the rule treats them \
             alike from then on.",
            state_count + 1
        );
        let percept_count = self.rule.percepts.len();
        let counts_percepts = text!(
            "There are {} percepts, but the memory has to hold more than the last percept.",
            percept_count
        );
        vec![
            OFF_BY_ONE.into_known_wrong_answer(state_count - 1, too_few),
            OFF_BY_ONE.into_known_wrong_answer(state_count + 1, too_many),
            COUNTS_PERCEPTS.into_known_wrong_answer(percept_count, counts_percepts),
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let first = &self.minimal_states[0];
        let method = text!(
            "Two pasts can share a memory only if the rule treats them alike, now and after any \
             further percepts. Let {} be for having seen {}.",
            self.format_internal_state(first.state),
            self.describe_percepts(&first.percepts)
        );
        let state_count = self.minimal_states.len();
        let conclusion = text!(
            "So it needs {}. That many are enough, as this machine shows. Each memory has its \
             action beside it:",
            state_count
        );
        let diagram = self
            .formatter
            .build_internal_state_diagram(&self.rule.named_agent, &self.rule.agent);
        let mut steps = vec![SolutionStep::new(method)];
        steps.extend((1..state_count).map(|index| self.build_state_distinctness_step(index)));
        let step = SolutionStep::new(Document::from(conclusion).with_figure(diagram));
        steps.push(step.with_calculation(&self.build_calculation()));
        steps
    }

    /// Shows that `minimal_states[index]` is not equivalent to any earlier state.
    fn build_state_distinctness_step(&self, index: usize) -> SolutionStep {
        let MinimalAgentState { state, percepts } = &self.minimal_states[index];
        let explanation = text!(
            "Having seen {} needs a new memory, {}. It must act differently {}.",
            self.describe_percepts(percepts),
            self.format_internal_state(*state),
            self.describe_distinguishing_percepts(*state, &self.minimal_states[..index])
        );
        let text = text!(
            "Which action does the rule ask for after the percepts {}?",
            self.formatter.format_percepts(percepts)
        );
        let action = self.rule.agent.actions[state];
        SolutionStep::new(explanation)
            .with_highlights([HighlightTarget::ActionEntry(*state).to_highlight_id()])
            .with_prompt(self.formatter.build_action_prompt("action", text, action))
    }

    /// Groups `others` by the percepts that distinguish them from `state`, with one clause for each
    /// group.
    fn describe_distinguishing_percepts(
        &self,
        state: InternalState,
        others: &[MinimalAgentState],
    ) -> Text {
        let mut states_by_percepts: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for other in others.iter().map(|other| other.state).sorted() {
            let percepts = self.find_distinguishing_percepts(state, other);
            states_by_percepts.entry(percepts).or_default().push(other);
        }
        let clauses = states_by_percepts.into_iter().map(|(percepts, states)| {
            let names = states
                .into_iter()
                .map(|other| self.format_internal_state(other));
            let condition = match percepts {
                Some(percepts) => text!("if {} comes next", self.describe_percepts(&percepts)),
                None => "at once".into(),
            };
            text!(
                "from {} {}",
                Text::join_with_conjunction(names, "and"),
                condition
            )
        });
        Text::join(clauses, "; and ")
    }

    /// Returns `None` if `first` and `second` have different actions, and so need no percepts.
    fn find_distinguishing_percepts(
        &self,
        first: InternalState,
        second: InternalState,
    ) -> Option<Vec<Percept>> {
        let agent = &self.rule.agent;
        if agent.action(first) != agent.action(second) {
            return None;
        }
        agent.find_distinguishing_percepts(first, agent, second, &self.rule.percepts)
    }

    fn describe_percepts(&self, percepts: &[Percept]) -> Text {
        if percepts.is_empty() {
            text!("nothing yet")
        } else {
            text!("({})", self.formatter.format_percepts(percepts))
        }
    }

    fn format_internal_state(&self, state: InternalState) -> Text {
        self.formatter
            .format_internal_state(&self.rule.named_agent, state)
    }
}
