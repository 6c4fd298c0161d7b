//! Asks which of two agents is better, before and after the mix of environments shifts.

use crate::exercise::kinds::rational::calculation_steps::build_calculation_step;
use crate::exercise::kinds::rational::ranking::{find_unique_max_index, require_unique_max_index};
use crate::exercise::kinds::rational::table_rows::{AGENT_NAMES, format_agent_name};
use crate::exercise::prelude::*;

const IGNORES_MIX: MistakeKind =
    MistakeKind::new("ignores-mix", "weighting all environments alike");
const TRUSTS_TEST_MIX: MistakeKind = MistakeKind::new(
    "trusts-old-mix",
    "carrying a test's result over to another mix",
);

const AGENT_COUNT: usize = 2;
/// The index of the deployment mix in [`Problem::test_and_deployment_mixes`].
const DEPLOYMENT_MIX_INDEX: usize = 1;
const ENVIRONMENT_COUNT: usize = 3;
const ENVIRONMENT_NAMES: [[&str; ENVIRONMENT_COUNT]; 4] = [
    ["day", "dusk", "night"],
    ["dry", "wet", "icy"],
    ["town", "suburb", "country"],
    ["quiet", "busy", "packed"],
];

/// The share of each environment, in tenths.
type EnvironmentSharesInTenths = [i64; ENVIRONMENT_COUNT];

const TEST_MIXES: [EnvironmentSharesInTenths; 3] = [[7, 2, 1], [6, 3, 1], [8, 1, 1]];
const DEPLOYMENT_MIXES: [EnvironmentSharesInTenths; 3] = [[1, 3, 6], [2, 3, 5], [1, 5, 4]];

/// Each agent's mean score in each environment.
type ScoresByAgentAndEnvironment = [[Number; ENVIRONMENT_COUNT]; AGENT_COUNT];

/// How the agents perform on one mix of environments.
struct EvaluatedEnvironmentMix {
    /// The words that follow "in", such as "the test".
    name: &'static str,
    shares: [Number; ENVIRONMENT_COUNT],
    means: [Number; AGENT_COUNT],
    best_agent_index: usize,
}

impl EvaluatedEnvironmentMix {
    fn from_shares_and_scores(
        name: &'static str,
        tenths: EnvironmentSharesInTenths,
        scores: &ScoresByAgentAndEnvironment,
    ) -> GenerationResult<Self> {
        let shares = tenths.map(|count| ratio(count, 10));
        let means = scores.each_ref().map(|agent_scores| {
            std::iter::zip(&shares, agent_scores)
                .map(|(share, score)| share * score)
                .sum()
        });
        let best_agent_index = require_unique_max_index(&means)?;
        Ok(Self {
            name,
            shares,
            means,
            best_agent_index,
        })
    }

    fn build_best_agent_prompt(&self) -> AnswerPrompt {
        AnswerPrompt::choice_of_names(
            &format!("in {}", self.name),
            text!("Which has the higher mean in {}?", self.name),
            &AGENT_NAMES[..AGENT_COUNT],
            self.best_agent_index,
        )
    }
}

pub(super) struct Problem {
    environment_names: [&'static str; ENVIRONMENT_COUNT],
    scores: ScoresByAgentAndEnvironment,
    test: EvaluatedEnvironmentMix,
    deployment: EvaluatedEnvironmentMix,
}

impl Problem {
    pub fn generate(context: &mut GenerationContext) -> GenerationResult<Self> {
        let environment_names = context.rng.choose_from_array(ENVIRONMENT_NAMES);
        let scores: ScoresByAgentAndEnvironment = std::array::from_fn(|_| {
            std::array::from_fn(|_| integer(context.rng.random_integer_between(1, 9)))
        });
        let test_tenths = context.rng.choose_from_array(TEST_MIXES);
        let deployment_tenths = context.rng.choose_from_array(DEPLOYMENT_MIXES);
        let test =
            EvaluatedEnvironmentMix::from_shares_and_scores("the test", test_tenths, &scores)?;
        let deployment =
            EvaluatedEnvironmentMix::from_shares_and_scores("use", deployment_tenths, &scores)?;
        let first_agent_wins = (test.best_agent_index == 0, deployment.best_agent_index == 0);
        context.retry_unless(first_agent_wins == context.target_bool_pair())?;
        Ok(Self {
            environment_names,
            scores,
            test,
            deployment,
        })
    }

    pub fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_best_in_test_prompt())
            .with_part(self.build_best_in_deployment_prompt())
            .with_part(self.build_deployment_mean_part())
            .with_steps(self.build_solution_steps())
            .with_hint("A mean over a mix weights each environment by its share.")
    }

    fn build_statement(&self) -> Document {
        let score_rows = self
            .scores
            .iter()
            .enumerate()
            .map(|(index, scores)| (text!("{} scores", format_agent_name(index)), scores));
        let share_rows = self
            .test_and_deployment_mixes()
            .map(|mix| (text!("Share in {}", mix.name), &mix.shares));
        let rows = score_rows.chain(share_rows).map(|(header, numbers)| {
            std::iter::once(header)
                .chain(numbers.iter().map(Text::from))
                .collect_vec()
        });
        let headers = std::iter::once("").chain(self.environment_names);
        Document::from(
            "Two agents have these mean scores in three sorts of environment. They are \
            tested on one mix of those, and then used on another.",
        )
        .with_figure(Table::new(headers, rows).with_highlightable_rows())
    }

    fn build_best_in_test_prompt(&self) -> AnswerPrompt {
        let ignores_mix = find_unique_max_index(self.compute_unweighted_means()).map(|index| {
            let feedback = text!(
                "{} has the better plain average, but the shares are not equal.",
                format_agent_name(index)
            );
            IGNORES_MIX.into_known_wrong_answer(AnswerValue::Choice(index), feedback)
        });
        self.test
            .build_best_agent_prompt()
            .with_known_wrong_answers([ignores_mix])
    }

    fn build_best_in_deployment_prompt(&self) -> AnswerPrompt {
        let index = self.test.best_agent_index;
        let feedback = text!(
            "{} wins the test, but the mix has shifted since.",
            format_agent_name(index)
        );
        let trusts_test =
            TRUSTS_TEST_MIX.into_known_wrong_answer(AnswerValue::Choice(index), feedback);
        self.deployment
            .build_best_agent_prompt()
            .with_known_wrong_answers([trusts_test])
    }

    fn build_deployment_mean_part(&self) -> Part {
        let means = self.deployment.means.clone();
        let text = text!("What is that agent's mean score in use?");
        let best_index = self.deployment.best_agent_index;
        let prompt = AnswerPrompt::number("mean", text, &means[best_index])
            .with_calculation(self.build_mean_calculation(best_index, DEPLOYMENT_MIX_INDEX))
            .with_known_wrong_answers(self.list_mean_mistakes());
        Part::from(prompt).with_follow_through(move |earlier_values| {
            let agent_index = earlier_values.last()?.as_choice_index()?;
            Some(FollowThroughAnswer::new(&means[agent_index]))
        })
    }

    fn list_mean_mistakes(&self) -> [KnownWrongAnswer; 2] {
        let agent_index = self.deployment.best_agent_index;
        let trusts_test = TRUSTS_TEST_MIX.into_numeric_wrong_answer(
            self.test.means[agent_index].clone(),
            "is its mean in the test. Use the other shares.",
        );
        let ignores_mix = IGNORES_MIX.into_numeric_wrong_answer(
            self.compute_unweighted_means()[agent_index].clone(),
            "is the plain average. Weight each score by its share.",
        );
        [trusts_test.require_distinct(), ignores_mix]
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let mut steps = Vec::new();
        for (mix_index, mix) in self.test_and_deployment_mixes().into_iter().enumerate() {
            for (agent_index, mean) in mix.means.iter().enumerate() {
                let calculation = self.build_mean_calculation(agent_index, mix_index);
                steps.push(build_calculation_step(&calculation, mean));
            }
        }
        steps.push(SolutionStep::new(text!(
            "So {} wins the test, and {} is better in use.",
            format_agent_name(self.test.best_agent_index),
            format_agent_name(self.deployment.best_agent_index)
        )));
        steps
    }

    fn build_mean_calculation(&self, agent_index: usize, mix_index: usize) -> Calculation {
        let mix = self.test_and_deployment_mixes()[mix_index];
        let terms = (0..ENVIRONMENT_COUNT).map(|index| {
            let share = self
                .build_share_given(mix_index, index)
                .with_heading("share");
            let score = self
                .build_score_given(agent_index, index)
                .with_heading("score");
            (share * score).with_item("environment", text!("“{}”", self.environment_names[index]))
        });
        let format_label =
            |index| text!("the mean of {} in {}", format_agent_name(index), mix.name);
        let other_index = 1 - agent_index;
        Calculation::sum(terms)
            .with_label(format_label(agent_index))
            .with_confusable(mix.means[other_index].clone(), format_label(other_index))
    }

    fn build_share_given(&self, mix_index: usize, environment_index: usize) -> Calculation {
        let mixes = self.test_and_deployment_mixes();
        let name = self.environment_names[environment_index];
        let get_share = |index: usize| mixes[index].shares[environment_index].clone();
        let format_label = |index: usize| text!("the share of “{}” in {}", name, mixes[index].name);
        // In the table, the rows of shares follow the agents' rows.
        Calculation::given(
            GivenKind::Probability,
            get_share(mix_index),
            format_label(mix_index),
        )
        .with_highlights([HighlightId::from_key(AGENT_COUNT + mix_index)])
        .with_confusable(get_share(1 - mix_index), format_label(1 - mix_index))
    }

    fn build_score_given(&self, agent_index: usize, environment_index: usize) -> Calculation {
        let name = self.environment_names[environment_index];
        let get_score = |index: usize| self.scores[index][environment_index].clone();
        let format_label =
            |index| text!("the score of {} for “{}”", format_agent_name(index), name);
        Calculation::given(
            GivenKind::Score,
            get_score(agent_index),
            format_label(agent_index),
        )
        .with_highlights([HighlightId::from_key(agent_index)])
        .with_confusable(get_score(1 - agent_index), format_label(1 - agent_index))
    }

    fn test_and_deployment_mixes(&self) -> [&EvaluatedEnvironmentMix; 2] {
        [&self.test, &self.deployment]
    }

    fn compute_unweighted_means(&self) -> [Number; AGENT_COUNT] {
        self.scores
            .each_ref()
            .map(|scores| scores.iter().sum::<Number>() / integer(ENVIRONMENT_COUNT))
    }
}
