//! Asks for a proof that no purely reactive agent meets a specification: two histories that have
//! the same last state and require different actions.

use std::rc::Rc;
use std::sync::Arc;

use super::proof_checker::ProofChecker;
use super::specification::{
    HistoryWithRequiredAction, Specification, find_same_state_action_conflict,
};
use crate::answer::RunParser;
use crate::exercise::prelude::*;
use crate::exercise::shared::run_answer::build_impossible_run;
use crate::exercise::shared::temporal_rule::{TemporalRuleConfig, TemporalRuleWithScenario};
use crate::scenario::TemporalRule;
use crate::solver::DecisionTreeNode;

/// The limit on the number of transitions in each history of the expected proof.
const MAX_HISTORY_LENGTH: usize = 4;

// The indexes of the parts that ask for a history. The next part asks for that history's action.
const FIRST_HISTORY_INDEX: usize = 0;
const SECOND_HISTORY_INDEX: usize = 2;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NoReactiveProofConfig {
    /// A rule in words to obey. With none, the world's task is to be done on every run.
    rule: Option<TemporalRuleConfig>,
    /// Under a rule, any action can lead to any state.
    open: bool,
}

impl QuestionKind for NoReactiveProofConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "no-reactive-proof",
        topic_id: "proofs",
        title: "Prove that memory is needed",
        is_core: true,
    };

    fn world_requirements(&self, _: &ScenarioConfig) -> Option<WorldRequirements> {
        // A temporal rule has an environment of its own, which no other section can share.
        self.rule.is_none().then_some(WorldRequirements::TASK)
    }

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(Problem::generate(self, context)?.build_question())
    }
}

struct Problem {
    scenario: Arc<Scenario>,
    presentation: WorldPresentation,
    specification: Specification,
    /// In a rule's environment, any action can lead to any state.
    is_fully_connected: bool,
    required_actions: Vec<HistoryWithRequiredAction>,
    /// The expected proof.
    conflict: [HistoryWithRequiredAction; 2],
}

impl Problem {
    fn generate(
        config: &NoReactiveProofConfig,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let (scenario, specification) = if let Some(rule_config) = &config.rule {
            let TemporalRuleWithScenario { rule, scenario } = rule_config
                .generate_rule_with_scenario_transform(context, |scenario, rng| {
                    TemporalRule::generate_environment(scenario, config.open, rng)
                })?;
            (scenario, Specification::Rule(Box::new(rule)))
        } else {
            let scenario = context.resolve_scenario()?;
            let formatter = ScenarioFormatter::new(&scenario);
            let all_runs = context.enumerate_runs(&scenario, &AllActionsPolicy)?;
            let nodes = formatter.evaluate_tree_for_guaranteed_success(&all_runs);
            ensure_requirement(
                formatter.can_guarantee_success(&nodes),
                "a task that some agent can do",
            )?;
            (scenario, Specification::Task(nodes))
        };
        let required_actions = specification.list_required_actions(&scenario.world);
        let conflict = find_same_state_action_conflict(&required_actions).ok_or(
            GenerationError::UnmetRequirement(
                "two histories that every right agent meets, which end alike and need different \
             actions",
            ),
        )?;
        let [_, longer] = &conflict;
        context.retry_unless(longer.history.transitions.len() <= MAX_HISTORY_LENGTH)?;
        Ok(Self {
            scenario,
            presentation: context.config.presentation,
            specification,
            is_fully_connected: config.open,
            required_actions,
            conflict,
        })
    }

    fn build_question(&self) -> Question {
        Question::from_parts(self.build_statement(), self.build_parts())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "A reactive agent does the same thing every time that it is in a state. Look for a \
                 state where that cannot be right.",
            )
            .with_hint(
                "Follow an agent that is right at every step, along different outcomes, until one \
                 state has needed two different actions.",
            )
    }

    fn build_statement(&self) -> Document {
        let formatter = self.formatter();
        let environment = match self.specification {
            Specification::Rule(_) if self.is_fully_connected => {
                self.describe_fully_connected_environment()
            }
            _ => formatter.describe_environment(self.presentation, ProbabilityVisibility::Hidden),
        };
        let specification = match &self.specification {
            Specification::Rule(rule) => formatter.describe_temporal_rule(rule, "state").into(),
            Specification::Task(_) => formatter.describe_task(),
        };
        let instructions = text!(
            "Prove that no agent which reacts to the state alone {}. Give two histories that can \
             arise when an agent does manage that, with the same last state but different needed \
             actions.",
            self.describe_success_criterion(),
        );
        environment
            .append(specification)
            .with_paragraph(instructions)
    }

    fn describe_fully_connected_environment(&self) -> Document {
        let formatter = self.formatter();
        let initial_states = formatter.format_names(formatter.world.initial_states.states());
        let states = formatter.format_names(formatter.names.all_states());
        let description = text!(
            "Every run starts in {}. Whatever the agent does, the next state can be {}.",
            Text::join(initial_states, ""),
            Text::join_with_conjunction(states, "or")
        );
        Document::from(formatter.format_story_prefix() + description)
    }

    fn build_parts(&self) -> Vec<Part> {
        let checker = Rc::new(ProofChecker {
            scenario: Arc::clone(&self.scenario),
            specification: self.specification.clone(),
        });
        let [first, second] = &self.conflict;
        vec![
            self.build_first_history_part(&first.history, Rc::clone(&checker)),
            self.build_action_part(
                "first action",
                first.action,
                FIRST_HISTORY_INDEX,
                Rc::clone(&checker),
            ),
            self.build_second_history_part(&second.history, Rc::clone(&checker)),
            self.build_action_part(
                "second action",
                second.action,
                SECOND_HISTORY_INDEX,
                checker,
            ),
        ]
    }

    /// This part has no candidate mistakes, because a change to the first history would be
    /// reported as a mistake in the second.
    fn build_first_history_part(&self, expected: &Run, checker: Rc<ProofChecker>) -> Part {
        let text = text!("Give the first history: a run so far, perhaps of just one state.");
        let prompt = self.build_history_prompt("first history", text, expected);
        Part::with_validator(prompt, move |history: &Run| {
            checker.validate_history(history)
        })
    }

    fn build_second_history_part(&self, expected: &Run, checker: Rc<ProofChecker>) -> Part {
        let text = text!("Give the second history. It must end in the same state.");
        let prompt = self.build_history_prompt("second history", text, expected);
        let candidates = self.list_candidate_histories(expected);
        Part::with_section_validator(prompt, move |history: &Run, values| {
            checker.validate_second_history(&values[FIRST_HISTORY_INDEX], history)
        })
        .with_candidate_mistakes(candidates.into_iter().map(AnswerValue::Run))
    }

    fn build_history_prompt(&self, label: &str, text: Text, expected: &Run) -> AnswerPrompt {
        let format = AnswerFormat::Run(RunParser::from_scenario(&self.scenario));
        AnswerPrompt::new(label, text, format, AnswerValue::Run(expected.clone()))
    }

    fn build_action_part(
        &self,
        label: &str,
        expected: Action,
        history_part_index: usize,
        checker: Rc<ProofChecker>,
    ) -> Part {
        let text = text!("Which action does it need?");
        let prompt = self.formatter().build_action_prompt(label, text, expected);
        let action_count = self.scenario.names.actions.len();
        Part::with_section_validator(prompt, move |&action_index: &usize, values| {
            checker.validate_action(&values[history_part_index], Action(action_index))
        })
        .with_dependency_on_previous_part()
        .with_candidate_mistakes((0..action_count).map(AnswerValue::Choice))
    }

    /// Returns the shortest histories that a correct agent meets, their extensions by each
    /// available action, and an impossible variant of `expected`.
    fn list_candidate_histories(&self, expected: &Run) -> Vec<Run> {
        const MAX_VALID_COUNT: usize = 8;
        const MAX_EXTENDED_COUNT: usize = 4;
        let world = &self.scenario.world;
        let histories = self
            .required_actions
            .iter()
            .map(|required| &required.history);
        let mut candidates = histories
            .clone()
            .take(MAX_VALID_COUNT)
            .cloned()
            .collect_vec();
        for history in histories.take(MAX_EXTENDED_COUNT) {
            for action in world.available_actions(history) {
                if let Some((_, successors)) = world.tau(history, action)
                    && let Some(state) = successors.states().next()
                {
                    candidates.push(history.with_step(action, state));
                }
            }
        }
        candidates.extend(build_impossible_run(self.formatter(), expected));
        candidates
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let formatter = self.formatter();
        let [first, second] = &self.conflict;
        let assumption = text!(
            "Suppose that a purely reactive agent Ag {}. It is right at each step, so it meets any \
             history made of needed actions.",
            self.describe_success_criterion()
        );
        let contradiction = text!(
            "But Ag is a function of the state, so Ag({}) cannot be both {} and {}. So there is no \
             such agent.",
            formatter.format_name(first.history.last_state()),
            formatter.format_name(first.action),
            formatter.format_name(second.action),
        );
        let state_based_agent = match &self.specification {
            Specification::Rule(rule) => self.describe_agent_obeying_rule(rule),
            Specification::Task(nodes) => self.describe_agent_solving_task(nodes),
        };
        vec![
            SolutionStep::new(assumption),
            self.build_required_action_step(first),
            self.build_required_action_step(second),
            SolutionStep::new(contradiction).into_key_step(),
            SolutionStep::new(state_based_agent),
        ]
    }

    fn build_required_action_step(&self, required: &HistoryWithRequiredAction) -> SolutionStep {
        let formatter = self.formatter();
        let HistoryWithRequiredAction { history, action } = required;
        let explanation = text!(
            "Ag can meet the history {history}. {reason} So Ag({state}) = {action}.",
            history = formatter.format_run(history),
            reason = self
                .specification
                .explain_required_action(formatter, required),
            state = formatter.format_name(history.last_state()),
            action = formatter.format_name(*action),
        );
        let action_highlights = formatter
            .world
            .available_actions(history)
            .into_iter()
            .flat_map(|available| formatter.action_highlights(None, history, available));
        let text = text!(
            "Which action is needed after {}?",
            formatter.format_run(history)
        );
        SolutionStep::new(explanation)
            .into_key_step()
            .with_highlights(formatter.run_highlights(history))
            .with_highlights([HighlightTarget::TemporalRule.to_highlight_id()])
            .with_highlights(action_highlights)
            .with_prompt(formatter.build_action_prompt("action", text, *action))
    }

    /// Shows a state-based agent that obeys `rule`.
    fn describe_agent_obeying_rule(&self, rule: &TemporalRule) -> Document {
        let formatter = self.formatter();
        let caption = text!(
            "Memory is enough. This agent starts at {}, follows the arrow for each state, and does \
             the action there:",
            formatter.format_internal_state(&rule.named_agent, rule.agent.initial_state)
        );
        Document::from(caption)
            .with_figure(formatter.build_internal_state_diagram(&rule.named_agent, &rule.agent))
    }

    /// Shows the state-based agent that takes the first allowed action after each history.
    fn describe_agent_solving_task(&self, nodes: &[DecisionTreeNode]) -> Document {
        let formatter = self.formatter();
        let choose_action = |history: &Run| {
            self.specification
                .list_allowed_actions(formatter.world, history)
                .first()
                .copied()
        };
        let mut rows = Vec::new();
        for DecisionTreeNode { history, .. } in nodes.iter().rev() {
            let is_reachable = history
                .iter_prefix_action_pairs()
                .all(|(prefix, action)| choose_action(&prefix) == Some(action));
            if is_reachable && let Some(action) = choose_action(history) {
                let states = Text::join(formatter.format_names(history.states()), ", ");
                rows.push([states, formatter.format_name(action)]);
            }
        }
        Document::from(
            "Memory is enough. Let an agent's memory be the list of states that it has seen. This \
             one always succeeds:",
        )
        .with_figure(Table::new(["With memory", "it does"], rows))
    }

    fn describe_success_criterion(&self) -> &'static str {
        match self.specification {
            Specification::Rule(_) => "obeys the rule",
            Specification::Task(_) => "succeeds on every run",
        }
    }

    fn formatter(&self) -> ScenarioFormatter<'_> {
        ScenarioFormatter::new(&self.scenario)
    }
}
