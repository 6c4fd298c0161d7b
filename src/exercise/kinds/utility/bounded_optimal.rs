//! Asks for the best agent among those that fit within a machine's resource limits.

use crate::document::ChartBar;
use crate::exercise::prelude::*;
use crate::notation::NameMatcher;

const IGNORES_LIMITS: MistakeKind =
    MistakeKind::new("ignores-bound", "ignoring what the machine can run");
const CHOOSES_LARGEST_PROGRAM: MistakeKind = MistakeKind::new(
    "largest-that-fits",
    "taking the biggest program for the best",
);
const TREATS_LIMIT_AS_STRICT: MistakeKind =
    MistakeKind::new("strict-bound", "reading “at most” as “less than”");
const CHECKS_ONE_LIMIT: MistakeKind =
    MistakeKind::new("checks-one-bound", "checking only one of two limits");

const MIN_AGENT_COUNT: usize = 3;
/// Less than the length of [`RESOURCE_AMOUNTS`], so that one amount is spare for use as a limit.
const MAX_AGENT_COUNT: usize = 8;
const RESOURCE_AMOUNTS: [usize; 9] = [10, 20, 30, 40, 50, 60, 70, 80, 90];

const MEMORY: Resource = Resource {
    name: "memory",
    unit: "MB",
};
const TIME: Resource = Resource {
    name: "time per step",
    unit: "ms",
};
/// The index of [`MEMORY`] in every list of resources.
const MEMORY_INDEX: usize = 0;

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BoundedOptimalConfig {
    agents: IntRange,
    /// The machine limits time as well as memory.
    time: bool,
    /// Each agent's expected utility has to be worked out.
    lotteries: bool,
}

impl Default for BoundedOptimalConfig {
    fn default() -> Self {
        Self {
            agents: IntRange(4, 4),
            time: false,
            lotteries: false,
        }
    }
}

impl QuestionKind for BoundedOptimalConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "bounded-optimal",
        topic_id: "utility",
        title: "Bounded optimality",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(Problem::generate(self, context)?.build_question())
    }
}

struct Problem<'c> {
    config: &'c BoundedOptimalConfig,
    resources: &'static [Resource],
    /// The machine's limit on each of `resources`.
    limits: Vec<usize>,
    programs: Vec<Program>,
    /// The index of the bounded optimal program.
    best_index: usize,
    /// Whether [`TREATS_LIMIT_AS_STRICT`] must give a distinct answer. If not,
    /// [`CHOOSES_LARGEST_PROGRAM`] must.
    tests_strict_limit: bool,
}

impl<'c> Problem<'c> {
    fn generate(
        config: &'c BoundedOptimalConfig,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let rng = &mut *context.rng;
        let agent_count = rng
            .random_count(config.agents)
            .clamp(MIN_AGENT_COUNT, MAX_AGENT_COUNT);
        let resources: &[Resource] = if config.time {
            &[MEMORY, TIME]
        } else {
            &[MEMORY]
        };
        let amounts_by_resource = resources
            .iter()
            .map(|_| rng.shuffle_items(RESOURCE_AMOUNTS))
            .collect_vec();
        let mut programs = (0..agent_count)
            .map(|index| {
                let usage = amounts_by_resource.iter().map(|amounts| amounts[index]);
                Program::generate(usage.collect(), config, rng)
            })
            .collect_vec();
        // A limit equals the usage of one program, or else an amount that no program uses.
        let limits = amounts_by_resource
            .iter()
            .map(|amounts| amounts[rng.random_index(agent_count + 1)])
            .collect_vec();

        let generated_index = find_best_eligible_program_index(&programs, |program| {
            program.is_within_resource_limits(&limits)
        })
        .ok_or(GenerationError::Retry)?;
        let best_index = context.target_index(agent_count);
        programs.swap(generated_index, best_index);
        ensure_requirement(
            programs
                .iter()
                .map(|program| &program.expected_utility)
                .all_unique(),
            "agents with different values",
        )?;
        Ok(Self {
            config,
            resources,
            limits,
            programs,
            best_index,
            // This holds for one problem in three, independently of `best_index`.
            tests_strict_limit: context.target_index(3 * agent_count) < agent_count,
        })
    }

    fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Bounded optimal means best among the agents that this machine can really run.",
            )
    }

    fn build_statement(&self) -> Document {
        let limits = std::iter::zip(self.resources, &self.limits)
            .map(|(resource, &limit)| text!("{} {} of {}", limit, resource.unit, resource.name));
        let introduction = text!(
            "A machine can run any program that needs at most {}. These are the only agents to \
             choose from.{}",
            Text::join_with_conjunction(limits, "and at most"),
            text!(" Each gets its score with the probability shown, and otherwise 0.")
                .include_if(self.config.lotteries)
        );
        let mut headers = vec!["Agent"];
        headers.extend(self.resources.iter().map(|resource| resource.name));
        if self.config.lotteries {
            headers.extend(["scores", "with probability"]);
        } else {
            headers.push("EU");
        }
        let rows = (0..self.programs.len()).map(|index| self.build_program_table_row(index));
        Document::from(introduction).with_figure(Table::new(headers, rows))
    }

    fn build_part(&self) -> Part {
        let text = text!("Which agent is bounded optimal for this machine?");
        let options = (0..self.programs.len()).map(format_agent_name).collect();
        AnswerPrompt::choice("agent", text, options, self.best_index)
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let programs = &self.programs;
        let mut mistakes = Vec::new();
        if let Some(index) = find_best_eligible_program_index(programs, |_| true) {
            mistakes.push(
                self.build_over_limit_mistake(IGNORES_LIMITS, index)
                    .require_distinct(),
            );
        }

        let runnable_indexes = self.iter_runnable_indexes();
        if let Some(index) =
            runnable_indexes.max_by_key(|&index| programs[index].usage[MEMORY_INDEX])
        {
            let feedback = text!(
                "{} is the largest that fits, but bigger is not better: it scores only {}.",
                format_agent_name(index),
                &programs[index].expected_utility
            );
            let mistake = CHOOSES_LARGEST_PROGRAM
                .into_known_wrong_answer(AnswerValue::Choice(index), feedback);
            mistakes.push(mistake.require_distinct_if(!self.tests_strict_limit));
        }

        if let Some(index) = find_best_eligible_program_index(programs, |program| {
            program.is_strictly_below_resource_limits(&self.limits)
        }) {
            let feedback = text!(
                "{} fits, but so does {}: needing exactly the limit is allowed.",
                format_agent_name(index),
                format_agent_name(self.best_index)
            );
            let mistake = TREATS_LIMIT_AS_STRICT
                .into_known_wrong_answer(AnswerValue::Choice(index), feedback);
            mistakes.push(mistake.require_distinct_if(self.tests_strict_limit));
        }

        let fits_in_memory =
            |program: &Program| program.usage[MEMORY_INDEX] <= self.limits[MEMORY_INDEX];
        if self.config.time
            && let Some(index) = find_best_eligible_program_index(programs, fits_in_memory)
        {
            mistakes.push(self.build_over_limit_mistake(CHECKS_ONE_LIMIT, index));
        }
        mistakes
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = vec![self.build_over_limit_elimination_step()];
        if self.config.lotteries {
            steps.extend(
                self.iter_runnable_indexes()
                    .map(|index| self.build_expected_utility_step(index)),
            );
        }
        let bars = self
            .programs
            .iter()
            .enumerate()
            .map(|(index, program)| ChartBar {
                label: format_agent_name(index).with_highlight_id(get_row_highlight(index)),
                value: program.expected_utility.clone(),
                note: text!("does not fit")
                    .include_if(!program.is_within_resource_limits(&self.limits)),
            });
        let conclusion = Document::from(text!(
            "Of those that fit, {} has the highest expected utility, so it is bounded optimal.",
            format_agent_name(self.best_index)
        ))
        .with_figure(Figure::BarChart(bars.collect()));
        let highlight_id = get_row_highlight(self.best_index);
        steps.push(SolutionStep::new(conclusion).with_highlights([highlight_id]));
        steps
    }

    fn build_program_table_row(&self, index: usize) -> Vec<Text> {
        let program = &self.programs[index];
        let mut cells = vec![format_agent_name(index)];
        for (resource, &amount) in std::iter::zip(self.resources, &program.usage) {
            cells.push(text!("{} {}", amount, resource.unit));
        }
        if self.config.lotteries {
            cells.extend([&program.reward, &program.reward_probability].map(Text::from));
        } else {
            cells.push(Text::from(&program.expected_utility));
        }
        let highlight_id = get_row_highlight(index);
        let cells = cells.into_iter();
        cells
            .map(|cell| cell.with_highlight_id(highlight_id))
            .collect()
    }

    fn build_over_limit_mistake(&self, kind: MistakeKind, index: usize) -> KnownWrongAnswer {
        let feedback = text!(
            "{} scores more, but the machine cannot run it: it needs {}.",
            format_agent_name(index),
            self.describe_exceeded_limits(index)
        );
        kind.into_known_wrong_answer(AnswerValue::Choice(index), feedback)
    }

    fn build_over_limit_elimination_step(&self) -> SolutionStep {
        let eliminated_indexes = self
            .programs
            .iter()
            .positions(|program| !program.is_within_resource_limits(&self.limits))
            .collect_vec();
        let lines = eliminated_indexes.iter().map(|&index| {
            text!(
                "{} needs {}.",
                format_agent_name(index),
                self.describe_exceeded_limits(index)
            )
        });
        let content =
            Document::from("First strike out what the machine cannot run:").with_lines(lines);
        let names = (0..self.programs.len()).map(build_agent_name).collect_vec();
        let prompt = AnswerPrompt::new(
            "agents",
            text!("Which agents can the machine run?"),
            AnswerFormat::Set(NameMatcher::new(&names)),
            AnswerValue::Set(self.iter_runnable_indexes().collect()),
        );
        SolutionStep::new(content)
            .with_highlights(eliminated_indexes.into_iter().map(get_row_highlight))
            .with_prompt(prompt)
    }

    fn build_expected_utility_step(&self, index: usize) -> SolutionStep {
        let program = &self.programs[index];
        let agent = format_agent_name(index);
        let build_given = |kind, value: &Number, label| {
            Calculation::given(kind, value, label).with_highlights([get_row_highlight(index)])
        };
        let label = text!("the probability that {} scores", &agent);
        let probability = build_given(GivenKind::Probability, &program.reward_probability, label);
        let label = text!("the score of {}", &agent);
        let reward = build_given(GivenKind::Score, &program.reward, label);
        let calculation = (probability * reward).with_label(text!("EU({})", &agent));

        let equation = text!("EU({}) = {}", &agent, calculation.format_equation());
        let prompt = AnswerPrompt::number(
            "EU",
            text!("What is EU({})?", agent),
            &program.expected_utility,
        );
        SolutionStep::new(equation)
            .with_highlights([get_row_highlight(index)])
            .with_prompt(prompt.with_calculation(calculation))
    }

    fn describe_exceeded_limits(&self, index: usize) -> Text {
        let excesses = itertools::izip!(self.resources, &self.programs[index].usage, &self.limits)
            .filter(|(_, amount, limit)| amount > limit)
            .map(|(resource, &amount, &limit)| {
                text!("{} {} (the limit is {})", amount, resource.unit, limit)
            });
        Text::join_with_conjunction(excesses, "and")
    }

    fn iter_runnable_indexes(&self) -> impl Iterator<Item = usize> {
        let programs = self.programs.iter();
        programs.positions(|program| program.is_within_resource_limits(&self.limits))
    }
}

struct Resource {
    name: &'static str,
    unit: &'static str,
}

/// An agent program that earns `reward` with `reward_probability`, and otherwise 0.
struct Program {
    /// The amount that it needs of each resource.
    usage: Vec<usize>,
    reward_probability: Number,
    reward: Number,
    expected_utility: Number,
}

impl Program {
    fn generate(usage: Vec<usize>, config: &BoundedOptimalConfig, rng: &mut SeededRng) -> Self {
        let reward_probability = if config.lotteries {
            rng.random_tenths(2, 9)
        } else {
            integer(1)
        };
        let reward = integer(rng.random_integer_between(2, 20));
        Self {
            usage,
            expected_utility: &reward_probability * &reward,
            reward_probability,
            reward,
        }
    }

    fn is_within_resource_limits(&self, limits: &[usize]) -> bool {
        std::iter::zip(&self.usage, limits).all(|(amount, limit)| amount <= limit)
    }

    fn is_strictly_below_resource_limits(&self, limits: &[usize]) -> bool {
        std::iter::zip(&self.usage, limits).all(|(amount, limit)| amount < limit)
    }
}

/// Returns the index of the eligible program with the highest expected utility.
fn find_best_eligible_program_index(
    programs: &[Program],
    is_eligible: impl Fn(&Program) -> bool,
) -> Option<usize> {
    programs
        .iter()
        .positions(is_eligible)
        .max_by_key(|&index| &programs[index].expected_utility)
}

fn build_agent_name(index: usize) -> String {
    format!("Ag{}", index + 1)
}

fn format_agent_name(index: usize) -> Text {
    Text::identifier(build_agent_name(index))
}

fn get_row_highlight(index: usize) -> HighlightId {
    HighlightTarget::NamedRow(&build_agent_name(index)).to_highlight_id()
}
