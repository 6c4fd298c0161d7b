//! Asks which skill answers each call to a capacity.

use super::code_listing::format_highlightable_code;
use crate::exercise::prelude::*;
use crate::model::units::events::{CapacityId, CapacitySkillId, SkillOperation, SkillsByCapacity};

const SET_IF_ABSENT_REPLACES: MistakeKind = MistakeKind::new(
    "if-absent-replaces",
    "letting setSkillIfAbsent replace a skill",
);
const SET_KEEPS_OLD_SKILL: MistakeKind =
    MistakeKind::new("first-skill-stays", "keeping the old skill after setSkill");
const IGNORES_CLEAR: MistakeKind =
    MistakeKind::new("ignores-clear", "keeping a skill after clearSkill");
const IGNORES_DEFAULT_SKILL: MistakeKind = MistakeKind::new(
    "no-built-in-skill",
    "forgetting that a built-in capacity comes with a skill",
);

const SKILLS_PER_CAPACITY: usize = 3;

#[derive(Clone, Copy)]
struct CapacityDefinition {
    name: &'static str,
    action_name: &'static str,
    skill_names: [&'static str; SKILLS_PER_CAPACITY],
}

const CUSTOM_CAPACITIES: [CapacityDefinition; 3] = [
    CapacityDefinition {
        name: "Moving",
        action_name: "move",
        skill_names: ["Wheels", "Legs", "Tracks"],
    },
    CapacityDefinition {
        name: "Talking",
        action_name: "talk",
        skill_names: ["Radio", "Laser", "Cable"],
    },
    CapacityDefinition {
        name: "Gripping",
        action_name: "grip",
        skill_names: ["Claw", "Magnet", "Sucker"],
    },
];
const BUILT_IN_CAPACITY: CapacityDefinition = CapacityDefinition {
    name: "Logging",
    action_name: "info",
    skill_names: ["Standard", "FileLog", "NetLog"],
};

const CUSTOM_ID: CapacityId = CapacityId(0);
const BUILT_IN_ID: CapacityId = CapacityId(1);
/// The built-in capacity's first skill. Its skill ids follow those of the custom capacity.
const DEFAULT_SKILL: CapacitySkillId = CapacitySkillId(SKILLS_PER_CAPACITY);

/// The answer for a call to a capacity that has no skill.
const FAILURE_NAME: &str = "fails";
const CUSTOM_CALL_COUNT: usize = 3;
const LINES_PER_COLUMN: usize = 6;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SkillUsedConfig {
    /// A skill may be cleared, and a built-in capacity is used too.
    built_in: bool,
}

impl QuestionKind for SkillUsedConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "skill-used",
        topic_id: "events",
        title: "Capacities and skills",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(Problem::generate(self, context)?.build_question())
    }
}

/// One line of the program.
#[derive(Clone, Copy)]
struct SkillInstruction {
    capacity_id: CapacityId,
    operation: SkillOperation,
}

struct Problem {
    custom_capacity: CapacityDefinition,
    uses_built_in: bool,
    program: Vec<SkillInstruction>,
    /// The name of each skill by its id, followed by [`FAILURE_NAME`].
    option_names: Vec<&'static str>,
}

impl Problem {
    fn generate(
        config: &SkillUsedConfig,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let custom_capacity = context.rng.choose_from_array(CUSTOM_CAPACITIES);
        let mut option_names = custom_capacity.skill_names.to_vec();
        if config.built_in {
            option_names.extend(BUILT_IN_CAPACITY.skill_names);
        }
        option_names.push(FAILURE_NAME);
        let problem = Self {
            custom_capacity,
            uses_built_in: config.built_in,
            program: generate_program(config, context.rng),
            option_names,
        };
        let expected = AnswerValue::Sequence(problem.compute_expected_skill_per_call());
        let detectable_count = problem
            .list_mistakes()
            .iter()
            .filter(|mistake| mistake.value != expected)
            .count();
        context.retry_unless(detectable_count >= 2)?;
        Ok(problem)
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "A capacity has at most one skill at a time. Keep a note of it as you go \
                down the lines.",
            )
    }

    fn build_statement(&self) -> Document {
        let built_in = text!(
            " The built-in capacity {} It comes with {}.",
            describe_capacity(BUILT_IN_CAPACITY),
            Text::identifier(BUILT_IN_CAPACITY.skill_names[0])
        );
        let introduction = text!(
            "The capacity {}{} A new agent runs these lines.",
            describe_capacity(self.custom_capacity),
            built_in.include_if(self.uses_built_in)
        );
        let mut lines = Vec::new();
        for (index, &instruction) in self.program.iter().enumerate() {
            let code = format!("{:>2}  {}", index + 1, self.format_instruction(instruction));
            lines.push(format_highlightable_code(code, index));
        }
        let columns = lines
            .chunks(LINES_PER_COLUMN)
            .map(|column| Figure::CodeListing(column.into()));
        Document::from(introduction).with_figures(columns)
    }

    fn build_part(&self) -> Part {
        self.build_prompt()
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn build_prompt(&self) -> AnswerPrompt {
        let expected = self.compute_expected_skill_per_call();
        let text = text!(
            "Which skill answers each of the {} calls? Put {} for one that has none.",
            expected.len(),
            Text::identifier(FAILURE_NAME)
        );
        AnswerPrompt::sequence("skills", text, &self.option_names, expected)
    }

    fn list_mistakes(&self) -> [KnownWrongAnswer; 4] {
        let always_replacing =
            self.resolve_calls_with_rewritten_operations(build_initial_skills(), |operation| {
                match operation {
                    SkillOperation::SetIfAbsent(skill) => Some(SkillOperation::Set(skill)),
                    _ => Some(operation),
                }
            });
        let never_replacing =
            self.resolve_calls_with_rewritten_operations(build_initial_skills(), |operation| {
                match operation {
                    SkillOperation::Set(skill) => Some(SkillOperation::SetIfAbsent(skill)),
                    _ => Some(operation),
                }
            });
        let never_clearing = self
            .resolve_calls_with_rewritten_operations(build_initial_skills(), |operation| {
                (operation != SkillOperation::Clear).then_some(operation)
            });
        let without_default =
            self.resolve_calls_with_rewritten_operations(SkillsByCapacity::default(), Some);
        [
            SET_IF_ABSENT_REPLACES.into_known_wrong_answer(
                AnswerValue::Sequence(always_replacing),
                "That is what you get if setSkillIfAbsent replaces a skill. But it does nothing \
                 if there is one already.",
            ),
            SET_KEEPS_OLD_SKILL.into_known_wrong_answer(
                AnswerValue::Sequence(never_replacing),
                "That is what you get if the old skill stays after setSkill. But setSkill always \
                 replaces it.",
            ),
            IGNORES_CLEAR.into_known_wrong_answer(
                AnswerValue::Sequence(never_clearing),
                "That is what you get if a skill stays after clearSkill. But clearSkill leaves \
                 the capacity with none.",
            ),
            IGNORES_DEFAULT_SKILL.into_known_wrong_answer(
                AnswerValue::Sequence(without_default),
                "A built-in capacity has its skill from birth.",
            ),
        ]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut skills = build_initial_skills();
        let mut steps = Vec::new();
        for (index, &instruction) in self.program.iter().enumerate() {
            let effect = self.describe_instruction_effect(instruction, &skills);
            let skill = skills.apply_operation(instruction.capacity_id, instruction.operation);
            let prompt = (instruction.operation == SkillOperation::Call).then(|| {
                let text = text!("Which skill answers the call in line {}?", index + 1);
                let option_index = self.get_skill_option_index(skill);
                AnswerPrompt::choice_of_names("skill", text, &self.option_names, option_index)
            });
            let step = SolutionStep::new(text!("Line {}: {}.", index + 1, effect))
                .with_highlights([HighlightId::from_key(index)])
                .with_prompt(prompt);
            steps.push(step);
        }
        let prompt = self.build_prompt();
        let answers = prompt.format.format_value(&prompt.expected);
        steps.push(SolutionStep::new(text!("So the calls get {}.", answers)));
        steps
    }

    /// `skills` is the state before `instruction` runs.
    fn describe_instruction_effect(
        &self,
        instruction: SkillInstruction,
        skills: &SkillsByCapacity,
    ) -> Text {
        let capacity = Text::identifier(self.get_capacity(instruction.capacity_id).name);
        let format_skill = |skill: CapacitySkillId| Text::identifier(self.option_names[skill.0]);
        match (
            instruction.operation,
            skills.0.get(&instruction.capacity_id),
        ) {
            (SkillOperation::Set(skill), _) => {
                text!("{} now has {}", capacity, format_skill(skill))
            }
            (SkillOperation::SetIfAbsent(_), Some(&skill)) => text!(
                "{} has a skill already, so it keeps {}",
                capacity,
                format_skill(skill)
            ),
            (SkillOperation::SetIfAbsent(skill), None) => text!(
                "{} has no skill, so it gets {}",
                capacity,
                format_skill(skill)
            ),
            (SkillOperation::Clear, _) => text!("{} now has no skill", capacity),
            (SkillOperation::Call, Some(&skill)) => text!("{} answers", format_skill(skill)),
            (SkillOperation::Call, None) => text!("no skill answers, so the call fails"),
        }
    }

    fn format_instruction(&self, instruction: SkillInstruction) -> String {
        let capacity = self.get_capacity(instruction.capacity_id);
        match instruction.operation {
            SkillOperation::Set(skill) => format!("setSkill({})", self.option_names[skill.0]),
            SkillOperation::SetIfAbsent(skill) => {
                format!("setSkillIfAbsent({})", self.option_names[skill.0])
            }
            SkillOperation::Clear => format!("clearSkill({})", capacity.name),
            SkillOperation::Call => format!("{}()", capacity.action_name),
        }
    }

    fn compute_expected_skill_per_call(&self) -> Vec<usize> {
        self.resolve_calls_with_rewritten_operations(build_initial_skills(), Some)
    }

    /// Returns the option index for each call, once `rewrite` replaces or drops each operation.
    fn resolve_calls_with_rewritten_operations(
        &self,
        initial_skills: SkillsByCapacity,
        rewrite: fn(SkillOperation) -> Option<SkillOperation>,
    ) -> Vec<usize> {
        let operations = self.program.iter().filter_map(|instruction| {
            Some((instruction.capacity_id, rewrite(instruction.operation)?))
        });
        initial_skills
            .resolve_skill_for_each_call(operations)
            .into_iter()
            .map(|skill| self.get_skill_option_index(skill))
            .collect()
    }

    fn get_skill_option_index(&self, skill: Option<CapacitySkillId>) -> usize {
        skill.map_or(self.option_names.len() - 1, |skill| skill.0)
    }

    fn get_capacity(&self, id: CapacityId) -> CapacityDefinition {
        if id == BUILT_IN_ID {
            BUILT_IN_CAPACITY
        } else {
            self.custom_capacity
        }
    }
}

fn generate_program(config: &SkillUsedConfig, rng: &mut SeededRng) -> Vec<SkillInstruction> {
    let mut operations = Vec::new();
    for call_index in 0..CUSTOM_CALL_COUNT {
        let skill = CapacitySkillId(rng.random_index(SKILLS_PER_CAPACITY));
        let is_cleared =
            config.built_in && call_index > 0 && rng.random_bool_with_probability(1, 2);
        if is_cleared {
            operations.push(SkillOperation::Clear);
        }
        // A call that fails would end the handler, so only the last one may fail.
        let is_last_call = call_index == CUSTOM_CALL_COUNT - 1;
        let should_fail = is_cleared && is_last_call && rng.random_bool_with_probability(1, 2);
        if !should_fail {
            let setters = [
                SkillOperation::Set(skill),
                SkillOperation::SetIfAbsent(skill),
            ];
            operations.push(rng.choose_from_array(setters));
        }
        operations.push(SkillOperation::Call);
    }
    let mut program = operations
        .into_iter()
        .map(|operation| SkillInstruction {
            capacity_id: CUSTOM_ID,
            operation,
        })
        .collect_vec();
    if config.built_in {
        let replacement = CapacitySkillId(DEFAULT_SKILL.0 + 1 + rng.random_index(2));
        for operation in [SkillOperation::Call, SkillOperation::Set(replacement)] {
            let instruction = SkillInstruction {
                capacity_id: BUILT_IN_ID,
                operation,
            };
            program.insert(rng.random_index(program.len()), instruction);
        }
    }
    program
}

fn build_initial_skills() -> SkillsByCapacity {
    SkillsByCapacity([(BUILT_IN_ID, DEFAULT_SKILL)].into())
}

fn describe_capacity(capacity: CapacityDefinition) -> Text {
    text!(
        "{} has the action {}, and the skills {}.",
        Text::identifier(capacity.name),
        Text::identifier(capacity.action_name),
        Text::join_with_conjunction(capacity.skill_names.map(Text::identifier), "and")
    )
}
