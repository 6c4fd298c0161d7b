//! Asks which of an agent's tasks are proactive.

use super::{TASK_NAMES, format_task_scheduling_code};
use crate::exercise::kinds::events::code_listing::{format_code_block, format_highlightable_code};
use crate::exercise::prelude::*;
use crate::model::units::events::BehaviourSchedule;

const ONE_SHOT_AS_REACTIVE: MistakeKind = MistakeKind::new(
    "once-is-reactive",
    "thinking that a proactive behaviour must repeat",
);
const PERIODIC_EVENT_AS_PROACTIVE: MistakeKind = MistakeKind::new(
    "regular-is-proactive",
    "calling a behaviour proactive because its events are regular",
);

const TASK_COUNT: usize = 4;
/// The events of the reactive tasks. The statement says that the first is periodic.
const EVENT_NAMES: [&str; 3] = ["Tick", "Call", "Bump"];

pub(super) struct Problem {
    task_names: Vec<&'static str>,
    /// The schedule of each task. The first `proactive_count` are the proactive ones.
    schedules: Vec<BehaviourSchedule>,
    proactive_count: usize,
    event_period_ms: i64,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> Self {
        let proactive_count = 1 + context.target_index(3);
        let rng = &mut *context.rng;
        let mut task_names = rng.shuffle_items(TASK_NAMES);
        task_names.truncate(TASK_COUNT);
        let event_period_ms = generate_interval_ms(rng);
        let proactive_schedules = [
            BehaviourSchedule::OnceAfter(generate_interval_ms(rng)),
            BehaviourSchedule::FixedRate(generate_interval_ms(rng)),
            BehaviourSchedule::FixedDelay(generate_interval_ms(rng)),
        ];
        let mut schedules = rng.choose_multiple(proactive_count, proactive_schedules);
        schedules.resize(TASK_COUNT, BehaviourSchedule::OnEvent(event_period_ms));
        Self {
            task_names,
            schedules,
            proactive_count,
            event_period_ms,
        }
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Ask what starts each one: something from outside, or the agent's own \
                timer.",
            )
    }

    fn build_statement(&self) -> Document {
        let introduction = text!(
            "Times are in milliseconds. Other agents send the events, and {} comes every {}.",
            Text::identifier(EVENT_NAMES[0]),
            self.event_period_ms
        );
        let timers = (0..self.proactive_count).map(|index| self.format_task_line(index));
        let mut body = format_code_block("on Initialize", timers);
        body.extend((self.proactive_count..TASK_COUNT).map(|index| self.format_task_line(index)));
        let listing = Figure::CodeListing(format_code_block("agent Robot", body));
        Document::from(introduction).with_figure(listing)
    }

    fn build_part(&self) -> Part {
        let sorted_names = self.task_names.iter().copied().sorted();
        let text = text!(
            "Which of {} are proactive?",
            Text::join_with_conjunction(sorted_names.map(Text::identifier), "and")
        );
        AnswerPrompt::set("proactive", text, &self.task_names, 0..self.proactive_count)
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 2] {
        let repeating_indexes = (0..self.proactive_count)
            .filter(|&index| !matches!(self.schedules[index], BehaviourSchedule::OnceAfter(_)));
        let periodic_event_index = self.proactive_count;
        [
            ONE_SHOT_AS_REACTIVE.into_known_wrong_answer(
                AnswerValue::from_set_members(repeating_indexes),
                "A task that runs only once is still on the agent's own schedule.",
            ),
            PERIODIC_EVENT_AS_PROACTIVE.into_known_wrong_answer(
                AnswerValue::from_set_members(0..=periodic_event_index),
                text!(
                    "{} runs regularly, but only because another agent keeps sending an event.",
                    Text::identifier(self.task_names[periodic_event_index])
                ),
            ),
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = (0..TASK_COUNT)
            .map(|index| self.build_task_classification_step(index))
            .collect_vec();
        let proactive_names = self.task_names[..self.proactive_count].iter().copied();
        steps.push(SolutionStep::new(text!(
            "So the proactive ones are: {}.",
            Text::join_identifiers(proactive_names)
        )));
        steps
    }

    fn build_task_classification_step(&self, index: usize) -> SolutionStep {
        let name = Text::identifier(self.task_names[index]);
        let content = match self.get_triggering_event_name(index) {
            Some(event_name) => text!(
                "{} is reactive: it waits for {}.",
                &name,
                Text::identifier(event_name)
            ),
            None => text!("{} is proactive: the agent's own timer starts it.", &name),
        };
        let text = text!("Is {} proactive?", name);
        let prompt = AnswerPrompt::yes_no("proactive", text, self.schedules[index].is_proactive())
            .with_yes_no_words(&["proactive"], &["reactive"]);
        SolutionStep::new(content)
            .with_highlights([HighlightId::from_key(index)])
            .with_prompt(prompt)
    }

    fn format_task_line(&self, index: usize) -> Text {
        let event_name = self.get_triggering_event_name(index).unwrap_or_default();
        let code =
            format_task_scheduling_code(self.schedules[index], self.task_names[index], event_name);
        format_highlightable_code(code, index)
    }

    /// Returns `None` if the task at `index` is proactive.
    fn get_triggering_event_name(&self, index: usize) -> Option<&'static str> {
        Some(EVENT_NAMES[index.checked_sub(self.proactive_count)?])
    }
}

fn generate_interval_ms(rng: &mut SeededRng) -> i64 {
    100 * rng.random_integer_between(2, 9)
}
