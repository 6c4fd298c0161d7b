//! Asks which agent a proxy score selects, and what that costs in true score (Goodhart's law).

use super::calculation_steps::build_calculation_step;
use super::ranking::require_unique_max_index;
use super::table_rows::{
    AGENT_COUNT, AGENT_NAMES, AgentRowGivens, build_gain_and_cost_table, format_agent_name,
};
use crate::exercise::prelude::*;
use crate::model::units::rational::GainAndCostTotals;

const PICKS_BY_TRUE_SCORE: MistakeKind = MistakeKind::new(
    "picks-by-true-score",
    "picking by the true score when only the proxy is seen",
);
const CONFUSES_GAP_AND_LOSS: MistakeKind = MistakeKind::new(
    "gap-or-loss",
    "mixing up a proxy's gap and the true score that it loses",
);
const IGNORES_HARM: MistakeKind =
    MistakeKind::new("ignores-harm", "leaving the harm out of the true score");

const WEIGHT_HIGHLIGHT_KEY: &str = "weight";

/// The proxy counts both the gain and the cost as if they were gains.
#[derive(Clone, Copy)]
struct ProxyScoreStory {
    agents: &'static str,
    proxy_name: &'static str,
    gain_name: &'static str,
    cost_name: &'static str,
}

const STORIES: [ProxyScoreStory; 4] = [
    ProxyScoreStory {
        agents: "help-desk agents",
        proxy_name: "tickets closed",
        gain_name: "solved",
        cost_name: "unsolved",
    },
    ProxyScoreStory {
        agents: "coding agents",
        proxy_name: "tests made to pass",
        gain_name: "fixed",
        cost_name: "faked",
    },
    ProxyScoreStory {
        agents: "news recommenders",
        proxy_name: "clicks",
        gain_name: "wanted",
        cost_name: "regretted",
    },
    ProxyScoreStory {
        agents: "fruit pickers",
        proxy_name: "crates filled",
        gain_name: "ripe",
        cost_name: "unripe",
    },
];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProxyGapConfig {
    /// Ask how much true score is lost, and not how far the proxy overstates it.
    loss: bool,
}

impl QuestionKind for ProxyGapConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "proxy-gap",
        topic_id: "rational",
        title: "A proxy and the true score",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        let metric = if self.loss {
            ProxyErrorMetric::Loss
        } else {
            ProxyErrorMetric::Gap
        };
        Ok(Problem::generate(metric, context)?.build_question())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum ProxyErrorMetric {
    /// An agent's proxy score minus its true score.
    Gap,
    /// The best true score minus an agent's true score.
    Loss,
}

impl ProxyErrorMetric {
    fn label(self) -> &'static str {
        match self {
            Self::Gap => "gap",
            Self::Loss => "loss",
        }
    }
}

/// The calculations of one agent's two scores, which share their givens.
struct AgentScoreCalculations {
    proxy_score: Calculation,
    true_score: Calculation,
}

struct Problem {
    metric: ProxyErrorMetric,
    story: ProxyScoreStory,
    cost_weight: Number,
    totals: [GainAndCostTotals; AGENT_COUNT],
    proxy_scores: [Number; AGENT_COUNT],
    true_scores: [Number; AGENT_COUNT],
    /// The agent with the best proxy score.
    selected_index: usize,
    /// The agent with the best true score.
    best_index: usize,
}

impl Problem {
    fn generate(
        metric: ProxyErrorMetric,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let rng = &mut *context.rng;
        let story = rng.choose_from_array(STORIES);
        let cost_weight = rng.choose_from_array([ratio(1, 2), integer(2), integer(3)]);
        let totals = std::array::from_fn(|_| GainAndCostTotals {
            gain: rng.random_integer_between(8, 20),
            cost: rng.random_integer_between(1, 9),
        });
        let proxy_scores = totals.map(|totals| integer(totals.gain + totals.cost));
        let true_scores = totals.map(|totals| totals.compute_score(&cost_weight));
        let selected_index = require_unique_max_index(&proxy_scores)?;
        let best_index = require_unique_max_index(&true_scores)?;
        context.retry_unless(selected_index == context.target_index(AGENT_COUNT))?;
        context.retry_unless(selected_index != best_index)?;
        Ok(Self {
            metric,
            story,
            cost_weight,
            totals,
            proxy_scores,
            true_scores,
            selected_index,
            best_index,
        })
    }

    fn build_question(&self) -> Question {
        let scores: [_; AGENT_COUNT] =
            std::array::from_fn(|index| self.build_score_calculations(index));
        let gap_or_loss = self.build_gap_or_loss_calculation(&scores);
        Question::new(
            self.build_statement(),
            self.build_proxy_selected_agent_part(),
        )
        .with_part(self.build_gap_or_loss_part(&gap_or_loss))
        .with_steps(self.build_solution_steps(&scores, &gap_or_loss))
        .with_hint(
            "Whoever does the picking sees only the proxy. The true score comes in \
                afterwards.",
        )
    }

    fn build_statement(&self) -> Document {
        let story = self.story;
        let setting = text!(
            "Three {agents} are ranked by a proxy, the number of {proxy}: {gain} + {cost}. The \
             true score is {gain} − {weight} × {cost}.",
            agents = story.agents,
            proxy = story.proxy_name,
            gain = story.gain_name,
            cost = story.cost_name,
            weight = Text::from(&self.cost_weight)
                .with_highlight_id(HighlightId::from_key(WEIGHT_HIGHLIGHT_KEY))
        );
        let table = build_gain_and_cost_table(story.gain_name, story.cost_name, &self.totals);
        Document::from(setting).with_figure(table)
    }

    fn build_proxy_selected_agent_part(&self) -> Part {
        let feedback = text!(
            "{} has the best true score, but the proxy gives it only {}.",
            format_agent_name(self.best_index),
            &self.proxy_scores[self.best_index]
        );
        let mistake = PICKS_BY_TRUE_SCORE
            .into_known_wrong_answer(AnswerValue::Choice(self.best_index), feedback);
        let text = text!("Which agent does the proxy pick?");
        AnswerPrompt::choice_of_names("agent", text, &AGENT_NAMES, self.selected_index)
            .with_known_wrong_answers([mistake])
            .into()
    }

    fn build_gap_or_loss_part(&self, calculation: &Calculation) -> Part {
        let text = match self.metric {
            ProxyErrorMetric::Gap => {
                "What is that agent's gap: its proxy score less its true score?"
            }
            ProxyErrorMetric::Loss => {
                "How much true score is lost by picking it, against the agent that is truly best?"
            }
        };
        let values: [Number; AGENT_COUNT] =
            std::array::from_fn(|index| self.compute_gap_or_loss(self.metric, index));
        let prompt = AnswerPrompt::number(
            self.metric.label(),
            text.into(),
            &values[self.selected_index],
        )
        .with_calculation(calculation.clone())
        .with_known_wrong_answers(self.list_gap_or_loss_mistakes());
        Part::from(prompt).with_follow_through(move |earlier_values| {
            let value = &values[earlier_values.first()?.as_choice_index()?];
            Some(FollowThroughAnswer::new(value).with_trivial(*value == integer(0)))
        })
    }

    fn list_gap_or_loss_mistakes(&self) -> [KnownWrongAnswer; 2] {
        let uses_other_metric = match self.metric {
            ProxyErrorMetric::Gap => CONFUSES_GAP_AND_LOSS.into_numeric_wrong_answer(
                self.compute_gap_or_loss(ProxyErrorMetric::Loss, self.selected_index),
                "compares two agents. The gap is between one agent's two scores.",
            ),
            ProxyErrorMetric::Loss => CONFUSES_GAP_AND_LOSS.into_numeric_wrong_answer(
                self.compute_gap_or_loss(ProxyErrorMetric::Gap, self.selected_index),
                "is how far its proxy overstates it. Compare two true scores.",
            ),
        };
        let selected = self.totals[self.selected_index];
        let value_without_harm = match self.metric {
            ProxyErrorMetric::Gap => selected.cost,
            ProxyErrorMetric::Loss => self.totals[self.best_index].gain - selected.gain,
        };
        let ignores_harm = IGNORES_HARM.into_numeric_wrong_answer(
            integer(value_without_harm),
            text!(
                "takes the true score to be just the number {}.",
                self.story.gain_name
            ),
        );
        [uses_other_metric.require_distinct(), ignores_harm]
    }

    fn build_solution_steps(
        &self,
        scores: &[AgentScoreCalculations],
        gap_or_loss: &Calculation,
    ) -> Vec<SolutionStep> {
        let mut steps = Vec::new();
        for (agent, expected) in std::iter::zip(scores, &self.proxy_scores) {
            steps.push(build_calculation_step(&agent.proxy_score, expected));
        }
        for (index, agent) in scores.iter().enumerate() {
            if self.metric == ProxyErrorMetric::Loss || index == self.selected_index {
                steps.push(build_calculation_step(
                    &agent.true_score,
                    &self.true_scores[index],
                ));
            }
        }
        let conclusion = text!(
            "The proxy picks {agent}, and the {metric} is {equation}. Choosing by a proxy favours \
             whatever inflates it: that is Goodhart's law.",
            agent = format_agent_name(self.selected_index),
            metric = self.metric.label(),
            equation = gap_or_loss.format_equation()
        );
        steps.push(SolutionStep::new(conclusion).with_calculation(gap_or_loss));
        steps
    }

    fn build_score_calculations(&self, agent_index: usize) -> AgentScoreCalculations {
        let story = self.story;
        let agent_name = format_agent_name(agent_index);
        let AgentRowGivens { gain, cost } =
            AgentRowGivens::new(story.gain_name, story.cost_name, &self.totals, agent_index);
        let weight_label = text!("the weight on “{}”", story.cost_name);
        let weight = Calculation::given(GivenKind::Other, &self.cost_weight, weight_label)
            .with_highlights([HighlightId::from_key(WEIGHT_HIGHLIGHT_KEY)]);
        let penalty = (weight * cost.clone()).with_label(text!("the penalty for {}", &agent_name));
        AgentScoreCalculations {
            proxy_score: (gain.clone() + cost)
                .with_label(text!("the proxy score of {}", &agent_name)),
            true_score: (gain - penalty).with_label(text!("the true score of {}", agent_name)),
        }
    }

    fn build_gap_or_loss_calculation(&self, scores: &[AgentScoreCalculations]) -> Calculation {
        let selected = &scores[self.selected_index];
        let agent_name = format_agent_name(self.selected_index);
        let (reference, label) = match self.metric {
            ProxyErrorMetric::Gap => (&selected.proxy_score, text!("the gap of {}", agent_name)),
            ProxyErrorMetric::Loss => (
                &scores[self.best_index].true_score,
                text!("the loss from picking {}", agent_name),
            ),
        };
        (reference.clone() - selected.true_score.clone()).with_label(label)
    }

    fn compute_gap_or_loss(&self, metric: ProxyErrorMetric, agent_index: usize) -> Number {
        let reference = match metric {
            ProxyErrorMetric::Gap => &self.proxy_scores[agent_index],
            ProxyErrorMetric::Loss => &self.true_scores[self.best_index],
        };
        reference - &self.true_scores[agent_index]
    }
}
