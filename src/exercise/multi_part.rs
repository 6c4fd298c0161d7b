//! An exam-style question: sections (a), (b), (c), each of any kind, on one shared scenario.

use std::sync::Arc;

use super::QuestionGenerator;
use super::prelude::*;
use crate::document::{Block, SettingKey};
use crate::scenario::WorldFile;

pub struct SectionTemplate {
    pub kind_info: QuestionKindMetadata,
    pub generator: Arc<dyn QuestionGenerator>,
    pub agent_name: Option<String>,
    pub run: Option<Run>,
    pub marks: Option<u16>,
}

pub struct MultiPartTemplate {
    sections: Vec<SectionTemplate>,
}

impl MultiPartTemplate {
    pub const KIND_ID: &str = "exam-style";
    pub const TITLE: &str = "Exam-style question";
    /// Each section needs a letter.
    pub const MAX_SECTIONS: usize = 26;

    pub fn new(sections: Vec<SectionTemplate>) -> Self {
        Self { sections }
    }

    /// Returns one question for each section. They share the scenario that `context` ends with.
    fn generate_sections(
        &self,
        context: &mut GenerationContext,
    ) -> GenerationResult<Vec<Question>> {
        let mut config = context.config.clone();
        context.world_requirements = self.world_requirements(context.config);
        // If no section needs an environment, the first generates the agent that the others use.
        if context.world_requirements.is_some() {
            config.world_file = Some(WorldFile::from_scenario(context.resolve_scenario()?).into());
            self.precheck_last_section(context, &config)?;
        }

        let mut default_agent_name = context.config.agent_name.clone();
        let mut questions = Vec::new();
        for (index, section) in self.sections.iter().enumerate() {
            config.agent_name = section.agent_name.clone().or(default_agent_name.clone());
            config.run = section.run.clone().or(context.config.run.clone());
            let question = context.generate_section(index, &*section.generator, &config)?;
            default_agent_name = default_agent_name.or(question.context.agent_name.clone());
            let scenario = context.scenario.clone();
            config.world_file = scenario.map(|shared| WorldFile::from_scenario(shared).into());
            questions.push(question);
        }
        Ok(questions)
    }

    /// The last section rejects the most worlds, so it is tried before the others are built.
    fn precheck_last_section(
        &self,
        context: &mut GenerationContext,
        config: &ScenarioConfig,
    ) -> GenerationResult<()> {
        let Some(section) = self.sections.last() else {
            return Ok(());
        };
        let config = ScenarioConfig {
            agent_name: section.agent_name.clone().or(config.agent_name.clone()),
            ..config.clone()
        };
        context.precheck_section(self.sections.len() - 1, &*section.generator, &config)
    }
}

impl QuestionGenerator for MultiPartTemplate {
    fn world_requirements(&self, config: &ScenarioConfig) -> Option<WorldRequirements> {
        self.sections
            .iter()
            .filter_map(|section| section.generator.world_requirements(config))
            .reduce(WorldRequirements::union)
    }

    fn try_generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let questions = self.generate_sections(context)?;
        let scenario = context.scenario.clone();
        let scenario = scenario.ok_or(GenerationError::UnmetRequirement("some parts"))?;
        // The size limit on runs applies to every agent, even one that no section describes.
        for agent in &scenario.agents {
            context.enumerate_runs(&scenario, &agent.agent)?;
        }
        let shared_blocks = collect_shared_blocks(&scenario, &questions);

        let mut combined = Question::from_parts(Document::from_iter(shared_blocks), Vec::new());
        for (section, mut question) in self.sections.iter().zip(questions) {
            question.statement = question
                .statement
                .iter_unkeyed_blocks()
                .filter(|block| !combined.statement.blocks().contains(block))
                .cloned()
                .collect();
            if let Some(marks) = section.marks {
                question.distribute_marks(marks);
            }
            combined.append_section(section.kind_info, question);
        }
        Ok(combined)
    }
}

/// Returns the statement that is shown once, above section (a): the blocks that every section
/// states, followed by the union of the sections' settings.
fn collect_shared_blocks(scenario: &Scenario, questions: &[Question]) -> Vec<Block> {
    let setting_blocks = collect_setting_blocks(scenario, questions);
    // A kind's own blocks have no key, so a repeated one is identified by equality.
    let is_common = |block: &Block| {
        questions
            .iter()
            .all(|question| question.statement.blocks().contains(block))
    };
    let common_blocks = questions[0]
        .statement
        .iter_unkeyed_blocks()
        .filter(|block| is_common(block) && !setting_blocks.contains(block));
    common_blocks
        .chain(setting_blocks.iter().copied())
        .cloned()
        .collect()
}

/// Returns one description for each [`SettingKey`] in the statements of `questions`. The
/// environment with probabilities supersedes the environment without them.
fn collect_setting_blocks<'q>(scenario: &Scenario, questions: &'q [Question]) -> Vec<&'q Block> {
    let find = |key| find_longest_setting(questions, &key);
    let environment = find(SettingKey::EnvironmentWithProbabilities)
        .or_else(|| find(SettingKey::EnvironmentWithoutProbabilities));
    let other_keys = scenario
        .agents
        .iter()
        .map(|agent| SettingKey::Agent(agent.name.clone()))
        .chain([SettingKey::Utility, SettingKey::Task]);
    environment
        .into_iter()
        .chain(other_keys.filter_map(find))
        .flatten()
        .collect()
}

/// Descriptions of a state-based agent differ in length, because only those that are about its runs
/// end with its default behaviours.
fn find_longest_setting<'q>(questions: &'q [Question], key: &SettingKey) -> Option<&'q [Block]> {
    questions
        .iter()
        .filter_map(|question| question.statement.find_setting(key))
        .max_by_key(|blocks| blocks.len())
}
