//! Asks which handlers run when an agent receives an event.

mod listing;

use self::listing::{HandlerListing, format_comparison_operator, format_handler_label};
use crate::exercise::prelude::*;
use crate::model::units::events::{AgentEvent, EventHandler, HandlerGuard, HandlerMismatchReason};

const FIRST_HANDLER_ONLY: MistakeKind = MistakeKind::new(
    "first-handler-only",
    "running only the first handler that fits",
);
const IGNORES_INHERITANCE: MistakeKind =
    MistakeKind::new("no-inherited-handlers", "leaving out inherited handlers");
const EXACT_EVENT_TYPE_ONLY: MistakeKind = MistakeKind::new(
    "exact-type-only",
    "leaving out handlers for an event's parent type",
);
const IGNORES_GUARDS: MistakeKind =
    MistakeKind::new("ignores-guards", "running a handler whose guard is false");
const IGNORES_TYPE_ARGUMENTS: MistakeKind = MistakeKind::new(
    "ignores-type-argument",
    "running a handler for another type argument",
);
const IGNORES_AGENT_TYPE: MistakeKind = MistakeKind::new(
    "others-handlers",
    "running the handlers of a type that the agent does not extend",
);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HandlersFiredConfig {
    /// Agent types extend one another, and a guard may use an attribute.
    inheritance: bool,
    /// Events have type arguments, in place of subtypes.
    generics: bool,
}

impl QuestionKind for HandlersFiredConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "handlers-fired",
        topic_id: "events",
        title: "Which handlers run",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(Problem::generate(self, context)?.build_question())
    }
}

struct Problem {
    listing: HandlerListing,
    /// The type of the agent that receives `event`.
    agent_type: usize,
    event: AgentEvent,
    /// Why each handler does not run, or `None` if it runs.
    mismatches: Vec<Option<HandlerMismatchReason>>,
    fired_indexes: Vec<usize>,
}

impl Problem {
    fn generate(
        config: &HandlersFiredConfig,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let rng = &mut *context.rng;
        let listing = HandlerListing::generate(config, rng);
        let agent_type = if config.inheritance {
            1 + rng.random_index(2)
        } else {
            0
        };
        let event_type = if config.generics {
            rng.random_index(2)
        } else {
            rng.choose_from_array([0, 1, 1, 2, 2])
        };
        let event = AgentEvent {
            event_type,
            type_argument: config.generics.then(|| rng.random_index(2)),
            level: rng.random_integer_between(2, 8),
        };
        let dispatcher = &listing.dispatcher;
        let handlers = &dispatcher.handlers;
        let mismatches = handlers
            .iter()
            .map(|handler| dispatcher.find_handler_mismatch_reason(handler, agent_type, event))
            .collect_vec();
        let fired_indexes = mismatches.iter().positions(Option::is_none).collect_vec();

        let has_duplicate = handlers
            .iter()
            .array_combinations()
            .any(|[first, second]| first == second);
        context.retry_unless(!has_duplicate && (2..=3).contains(&fired_indexes.len()))?;
        let has_mismatch = |reason| mismatches.contains(&Some(reason));
        context.retry_unless(has_mismatch(HandlerMismatchReason::Guard))?;
        context
            .retry_unless(!config.generics || has_mismatch(HandlerMismatchReason::TypeArgument))?;
        let fires_inherited_handler = fired_indexes
            .iter()
            .any(|&index| handlers[index].agent_type != agent_type);
        context.retry_unless(!config.inheritance || fires_inherited_handler)?;
        Ok(Self {
            listing,
            agent_type,
            event,
            mismatches,
            fired_indexes,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.listing.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Test each handler by itself: does the agent have it, does the event's \
                type fit, and does the guard hold?",
            )
    }

    fn build_part(&self) -> Part {
        let text = text!(
            "An agent of type {} gets the event {}, with level {}. Which handlers run?",
            self.listing.format_agent_type(self.agent_type),
            self.format_received_event_type(),
            self.event.level
        );
        let labels = (0..self.mismatches.len())
            .map(format_handler_label)
            .collect_vec();
        AnswerPrompt::set(
            "handlers",
            text,
            &labels,
            self.fired_indexes.iter().copied(),
        )
        .with_known_wrong_answers(self.list_mistakes())
        .into()
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 6] {
        let agent_name = self.listing.format_agent_type(self.agent_type);
        [
            FIRST_HANDLER_ONLY.into_known_wrong_answer(
                AnswerValue::from_set_members(self.fired_indexes.first().copied()),
                "Every handler that fits runs, not only the first.",
            ),
            IGNORES_INHERITANCE.into_known_wrong_answer(
                self.filter_fired_handlers(|handler| handler.agent_type == self.agent_type),
                text!(
                    "{} has the handlers that it inherits as well. Its own do not replace them.",
                    &agent_name
                ),
            ),
            EXACT_EVENT_TYPE_ONLY.into_known_wrong_answer(
                self.filter_fired_handlers(|handler| handler.event_type == self.event.event_type),
                text!(
                    "The event counts as {} too, so those handlers fit.",
                    Text::identifier(self.listing.event_names[0])
                ),
            ),
            IGNORES_GUARDS.into_known_wrong_answer(
                self.find_fired_handlers_after_edit(|handler| handler.guard = None),
                text!(
                    "That is what you get if the guards are left out. Try each guard with level \
                     {}.",
                    self.event.level
                ),
            ),
            IGNORES_TYPE_ARGUMENTS.into_known_wrong_answer(
                self.find_fired_handlers_after_edit(|handler| handler.type_argument = None),
                "That is what you get if the type arguments are left out. But they must fit too.",
            ),
            IGNORES_AGENT_TYPE.into_known_wrong_answer(
                self.find_fired_handlers_after_edit(|handler| handler.agent_type = self.agent_type),
                text!(
                    "{} has only its own handlers and those of the types above it.",
                    agent_name
                ),
            ),
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = (0..self.mismatches.len())
            .map(|index| self.build_handler_verdict_step(index))
            .collect_vec();
        let labels = self.fired_indexes.iter().copied().map(format_handler_label);
        steps.push(SolutionStep::new(text!(
            "So these run, in parallel: {}.",
            Text::join_identifiers(labels)
        )));
        steps
    }

    fn build_handler_verdict_step(&self, index: usize) -> SolutionStep {
        let handler = &self.listing.dispatcher.handlers[index];
        let label = Text::identifier(format_handler_label(index));
        let mismatch = self.mismatches[index];
        let content = match mismatch {
            Some(reason) => text!(
                "{} does not run: {}.",
                &label,
                self.describe_mismatch(handler, reason)
            ),
            None => text!(
                "{} runs: {}.",
                &label,
                self.describe_why_handler_fires(handler)
            ),
        };
        let prompt = AnswerPrompt::yes_no("runs", text!("Does {} run?", label), mismatch.is_none())
            .with_yes_no_words(&["runs", "fires"], &["skipped"]);
        SolutionStep::new(content)
            .with_highlights([HighlightId::from_key(index)])
            .with_prompt(prompt)
    }

    fn describe_mismatch(&self, handler: &EventHandler, reason: HandlerMismatchReason) -> Text {
        match reason {
            HandlerMismatchReason::AgentType => text!(
                "{} does not extend {}",
                self.listing.format_agent_type(self.agent_type),
                self.listing.format_agent_type(handler.agent_type)
            ),
            HandlerMismatchReason::EventType | HandlerMismatchReason::TypeArgument => text!(
                "{} does not count as {}",
                self.format_received_event_type(),
                self.format_handler_event_type(handler)
            ),
            HandlerMismatchReason::Guard => text!(
                "its guard, {}, is false",
                self.format_substituted_guard(handler)
            ),
        }
    }

    fn describe_why_handler_fires(&self, handler: &EventHandler) -> Text {
        let mut reasons = Vec::new();
        if handler.agent_type != self.agent_type {
            let agent_name = self.listing.format_agent_type(self.agent_type);
            reasons.push(text!("{} inherits it", agent_name));
        }
        let event = self.format_received_event_type();
        let handled_event = self.format_handler_event_type(handler);
        reasons.push(if event == handled_event {
            text!("it is for {}", event)
        } else {
            text!("{} counts as {}", event, handled_event)
        });
        if let Some(guard) = self.format_substituted_guard(handler) {
            reasons.push(text!("{} is true", guard));
        }
        Text::join_with_conjunction(reasons, "and")
    }

    /// Formats the guard with values in place of its variables, such as "4 > 6".
    fn format_substituted_guard(&self, handler: &EventHandler) -> Option<Text> {
        let HandlerGuard(ordering, bound) = handler.guard?;
        let operator = format_comparison_operator(ordering);
        let bound = self.listing.dispatcher.resolve_guard_bound(bound);
        Some(text!("{} {} {}", self.event.level, operator, bound))
    }

    fn format_received_event_type(&self) -> Text {
        let name = self
            .listing
            .format_event_type(self.event.event_type, self.event.type_argument);
        Text::identifier(name)
    }

    fn format_handler_event_type(&self, handler: &EventHandler) -> Text {
        let name = self
            .listing
            .format_event_type(handler.event_type, handler.type_argument);
        Text::identifier(name)
    }

    fn filter_fired_handlers(&self, predicate: impl Fn(&EventHandler) -> bool) -> AnswerValue {
        let handlers = &self.listing.dispatcher.handlers;
        let indexes = self.fired_indexes.iter().copied();
        AnswerValue::from_set_members(indexes.filter(|&index| predicate(&handlers[index])))
    }

    /// Returns the handlers that would run if `edit` were applied to each.
    fn find_fired_handlers_after_edit(&self, edit: impl Fn(&mut EventHandler)) -> AnswerValue {
        let mut dispatcher = self.listing.dispatcher.clone();
        for handler in &mut dispatcher.handlers {
            edit(handler);
        }
        let indexes = dispatcher.find_matching_handler_indexes(self.agent_type, self.event);
        AnswerValue::from_set_members(indexes)
    }
}
