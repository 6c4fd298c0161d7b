//! Asks whether a task that is described in prose is one of achievement, of maintenance, or both.

use crate::exercise::prelude::*;

const SWAPS_CATEGORIES: MistakeKind =
    MistakeKind::new("swaps-task-kinds", "mixing up achieving and maintaining");
const OMITS_REQUIREMENT: MistakeKind =
    MistakeKind::new("misses-half", "missing one half of a task");
const ADDS_REQUIREMENT: MistakeKind =
    MistakeKind::new("adds-a-half", "reading more into a task than it says");

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TaskKindConfig {
    jobs: Vec<Job>,
}

/// Things that one agent might be told. Each is its words, and the states that they pick out.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Job {
    who: String,
    reach: Vec<(String, String)>,
    avoid: Vec<(String, String)>,
}

impl QuestionKind for TaskKindConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "task-kind",
        topic_id: "tasks",
        title: "Achieve or maintain",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(Problem::generate(&self.jobs, context)?.build_question())
    }
}

/// The discriminant is the index of the option in the prompt.
#[derive(Clone, Copy, PartialEq)]
enum TaskCategory {
    Achievement,
    Maintenance,
    Both,
}

impl TaskCategory {
    const ALL: [Self; 3] = [Self::Achievement, Self::Maintenance, Self::Both];

    fn name(self) -> &'static str {
        match self {
            Self::Achievement => "achievement",
            Self::Maintenance => "maintenance",
            Self::Both => "both",
        }
    }
}

/// An entry of [`Job::reach`] or [`Job::avoid`].
struct ReachOrAvoidRequirement<'j> {
    instruction: &'j str,
    /// Completes the phrase "the states in which".
    state_condition: &'j str,
}

impl<'j> From<&'j (String, String)> for ReachOrAvoidRequirement<'j> {
    fn from((instruction, state_condition): &'j (String, String)) -> Self {
        Self {
            instruction,
            state_condition,
        }
    }
}

struct Problem<'j> {
    agent_description: &'j str,
    category: TaskCategory,
    goal: Option<ReachOrAvoidRequirement<'j>>,
    prohibitions: Vec<ReachOrAvoidRequirement<'j>>,
    /// The instructions of `goal` and `prohibitions`, in the order of the statement.
    instructions: Vec<&'j str>,
}

impl<'j> Problem<'j> {
    fn generate(jobs: &'j [Job], context: &mut GenerationContext) -> GenerationResult<Self> {
        let job = context.choose_item(jobs, "some jobs")?;
        let category = TaskCategory::ALL[context.target_index(TaskCategory::ALL.len())];
        // A maintenance task discards this choice, but question codes depend on the RNG call.
        let goal =
            ReachOrAvoidRequirement::from(context.choose_item(&job.reach, "something to reach")?);
        let goal = (category != TaskCategory::Maintenance).then_some(goal);
        let prohibition_count = match category {
            TaskCategory::Achievement => 0,
            // With up to two prohibitions, two instructions do not give away the answer "both".
            TaskCategory::Maintenance => 1 + context.rng.random_index(2),
            TaskCategory::Both => 1,
        };
        let candidates = job.avoid.iter().map(ReachOrAvoidRequirement::from);
        let prohibitions = context.rng.choose_multiple(prohibition_count, candidates);
        ensure_requirement(
            prohibitions.len() == prohibition_count,
            "two things to avoid",
        )?;
        let requirements = goal.iter().chain(&prohibitions);
        let instructions = requirements.map(|requirement| requirement.instruction);
        Ok(Self {
            agent_description: &job.who,
            category,
            instructions: context.rng.shuffle_items(instructions),
            goal,
            prohibitions,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Ask two things. Could one good moment complete it? Could one bad moment ruin it?",
            )
    }

    fn build_statement(&self) -> Text {
        text!(
            "{} is given this task: {}.",
            self.agent_description,
            Text::join(self.instructions.iter().copied(), ", and ")
        )
    }

    fn build_part(&self) -> Part {
        let text = text!("Is that an achievement task, a maintenance task, or both?");
        let options = TaskCategory::ALL.map(|category| Text::from(category.name()));
        AnswerPrompt::choice("kind", text, options.into(), self.category as usize)
            .with_known_wrong_answers(TaskCategory::ALL.map(|choice| self.build_mistake(choice)))
            .into()
    }

    /// Returns `None` if `choice` is correct.
    fn build_mistake(&self, choice: TaskCategory) -> Option<KnownWrongAnswer> {
        use TaskCategory::{Achievement, Both, Maintenance};
        const HALF: &str = "That is only half of it. ";
        const DEFINITIONS: &str =
            "Achieving is getting somewhere once; maintaining is staying out for ever. ";

        let (kind, preamble, reason) = match (self.category, choice) {
            (Achievement, Achievement) | (Maintenance, Maintenance) | (Both, Both) => return None,
            (Both, Achievement) => (OMITS_REQUIREMENT, HALF, self.describe_bad_states()),
            (Both, Maintenance) => (OMITS_REQUIREMENT, HALF, self.describe_goal()),
            (Achievement, Both) => (ADDS_REQUIREMENT, "", self.describe_bad_states()),
            (Maintenance, Both) => (ADDS_REQUIREMENT, "", self.describe_goal()),
            (Achievement, Maintenance) => (SWAPS_CATEGORIES, DEFINITIONS, self.describe_goal()),
            (Maintenance, Achievement) => {
                (SWAPS_CATEGORIES, DEFINITIONS, self.describe_bad_states())
            }
        };
        let feedback = Text::from(preamble) + reason;
        Some(kind.into_known_wrong_answer(AnswerValue::Choice(choice as usize), feedback))
    }

    fn build_solution_steps(&self) -> [SolutionStep; 3] {
        let goal_prompt = AnswerPrompt::yes_no(
            "goal",
            text!("Is there something that it must bring about at some point?"),
            self.goal.is_some(),
        )
        .with_yes_no_words(&["goal"], &[]);
        let bad_states_prompt = AnswerPrompt::yes_no(
            "bad states",
            text!("Is there something that must never happen?"),
            !self.prohibitions.is_empty(),
        )
        .with_yes_no_words(&["bad state"], &[]);
        [
            SolutionStep::new(self.describe_goal()).with_prompt(goal_prompt),
            SolutionStep::new(self.describe_bad_states()).with_prompt(bad_states_prompt),
            SolutionStep::new(text!("So the answer is {}.", self.category.name())),
        ]
    }

    fn describe_goal(&self) -> Text {
        match &self.goal {
            Some(goal) => text!(
                "To “{}” it need only get there once: G holds the states in which {}.",
                goal.instruction,
                goal.state_condition
            ),
            None => text!("Nothing has to be brought about, so there is no goal to reach."),
        }
    }

    fn describe_bad_states(&self) -> Text {
        if self.prohibitions.is_empty() {
            return text!("Nothing is ruled out on the way, so there are no bad states.");
        }
        let instructions = self
            .prohibitions
            .iter()
            .map(|prohibition| text!("“{}”", prohibition.instruction));
        let conditions = self
            .prohibitions
            .iter()
            .map(|prohibition| prohibition.state_condition);
        text!(
            "One slip at any moment fails {}: B holds the states in which {}.",
            Text::join_with_conjunction(instructions, "or"),
            Text::join_with_conjunction(conditions, "or")
        )
    }
}
