//! Generates and presents the two agents that both break-even questions compare.

use super::BreakEvenConfig;
use crate::exercise::prelude::*;

pub(super) const USES_COMPLEMENT: MistakeKind = MistakeKind::new(
    "swaps-complement",
    "using a probability where 1 minus it belongs",
);
const OMITS_TERM: MistakeKind = MistakeKind::new(
    "drops-an-outcome",
    "leaving one outcome out of an expected utility",
);

pub(super) const AGENT_NAME: &str = "Ag1";
const RIVAL_NAME: &str = "Ag2";

/// Ag1 gets `high_utility` with `high_probability`, and otherwise `low_utility`. A question
/// replaces one of the first two with an unknown, to be chosen so that EU(Ag1) is `rival_value`.
pub(super) struct BreakEvenLotteries {
    pub high_utility: Number,
    pub high_probability: Number,
    pub low_utility: Number,
    /// EU(Ag2), which is strictly between `low_utility` and `high_utility`.
    pub rival_value: Number,
    /// What Ag2 gets, or `None` if it gets `rival_value` for certain.
    rival_lottery: Option<[UtilityWithProbability<Number>; 2]>,
}

/// A utility and the probability of getting it. `T` is [`Text`] where either can be unknown.
pub(super) struct UtilityWithProbability<T> {
    pub utility: T,
    pub probability: T,
}

impl BreakEvenLotteries {
    pub(super) fn generate(
        config: &BreakEvenConfig,
        rng: &mut SeededRng,
    ) -> GenerationResult<Self> {
        let high_utility = integer(rng.random_integer_between(6, 20));
        let min_low_utility = if config.gamble { -5 } else { 1 };
        let low_utility = integer(rng.random_integer_between(min_low_utility, 5));
        let high_probability = rng.random_tenths(1, 9);
        // This is unused without `config.gamble`, but question codes depend on the RNG call.
        let rival_probability = rng.random_tenths(1, 9);
        let rival_lottery = config
            .gamble
            .then(|| generate_rival_lottery(rival_probability, rng));
        let rival_value = match &rival_lottery {
            Some(lottery) => lottery
                .iter()
                .map(|payoff| &payoff.probability * &payoff.utility)
                .sum(),
            None => integer(rng.random_integer_between(2, 15)),
        };
        ensure_requirement(
            low_utility < rival_value && rival_value < high_utility && low_utility != integer(0),
            "a tie",
        )?;
        Ok(Self {
            high_utility,
            high_probability,
            low_utility,
            rival_value,
            rival_lottery,
        })
    }

    /// Builds a question in which Ag1 gets `lottery`, which contains `unknown`. The solution has
    /// only its first step, which computes EU(Ag2).
    pub(super) fn build_question(
        &self,
        unknown: Text,
        lottery: [UtilityWithProbability<Text>; 2],
        part: Part,
    ) -> Question {
        let rival_payoffs = match &self.rival_lottery {
            Some(rival_lottery) => describe_lottery(rival_lottery),
            None => text!("{} for certain", &self.rival_value),
        };
        let statement = Document::from(text!(
            "Two agents get these utilities, where {} is a number to be found:",
            unknown
        ))
        .with_lines([
            text!(
                "{} gets {}.",
                format_agent_name(),
                describe_lottery(&lottery)
            )
            .with_highlight_id(get_line_highlight(AGENT_NAME)),
            text!("{} gets {}.", format_rival_name(), rival_payoffs)
                .with_highlight_id(get_line_highlight(RIVAL_NAME)),
        ]);
        Question::new(statement, part)
            .with_step(self.build_rival_expected_utility_step())
            .with_hint(
                "Write down each agent's expected utility, one of them with the unknown in it.",
            )
            .with_hint("Set the two equal, and solve.")
    }

    /// Builds the mistake of equating `high_payoff` alone with EU(Ag2), which gives `value`.
    pub(super) fn build_omitted_term_mistake(
        &self,
        value: Number,
        high_payoff: UtilityWithProbability<Text>,
    ) -> KnownWrongAnswer {
        let feedback = text!(
            "That solves {probability} × {utility} = {rival_value}, and leaves out the {low} that \
             {agent} gets otherwise.",
            probability = high_payoff.probability,
            utility = high_payoff.utility,
            rival_value = &self.rival_value,
            low = &self.low_utility,
            agent = format_agent_name(),
        );
        OMITS_TERM
            .into_known_wrong_answer(value, feedback)
            .require_distinct()
    }

    pub(super) fn build_rival_expected_utility(&self) -> Calculation {
        let label = text!("EU({})", format_rival_name());
        let Some([high, low]) = &self.rival_lottery else {
            return build_given(RIVAL_NAME, GivenKind::Score, &self.rival_value, label);
        };
        let terms = [(high, "higher"), (low, "lower")].map(|(payoff, rank)| {
            let probability = build_probability(RIVAL_NAME, rank, &payoff.probability);
            let utility = build_utility(RIVAL_NAME, rank, &payoff.utility);
            (probability * utility).with_item("outcome", &payoff.utility)
        });
        Calculation::sum(terms).with_label(label)
    }

    fn build_rival_expected_utility_step(&self) -> SolutionStep {
        let calculation = self.build_rival_expected_utility();
        let name = format_rival_name();
        let prompt = AnswerPrompt::number(
            "EU(Ag2)",
            text!("What is EU({})?", &name),
            &self.rival_value,
        );
        SolutionStep::new(text!("EU({}) = {}", name, calculation.format_equation()))
            .with_highlights(calculation.collect_highlights())
            .with_prompt(prompt.with_calculation(calculation))
    }
}

/// Returns the utility that `agent_name` gets. `rank` is "higher" or "lower".
pub(super) fn build_utility(agent_name: &str, rank: &str, utility: &Number) -> Calculation {
    let label = text!("the {} utility of {}", rank, Text::identifier(agent_name));
    build_given(agent_name, GivenKind::Score, utility, label)
}

/// Returns the probability with which `agent_name` gets its "higher" or "lower" utility.
pub(super) fn build_probability(agent_name: &str, rank: &str, probability: &Number) -> Calculation {
    let label = text!(
        "the probability of the {} utility of {}",
        rank,
        Text::identifier(agent_name)
    );
    build_given(agent_name, GivenKind::Probability, probability, label)
}

fn build_given(agent_name: &str, kind: GivenKind, value: &Number, label: Text) -> Calculation {
    Calculation::given(kind, value, label).with_highlights([get_line_highlight(agent_name)])
}

fn get_line_highlight(agent_name: &str) -> HighlightId {
    HighlightTarget::NamedRow(agent_name).to_highlight_id()
}

pub(super) fn format_agent_name() -> Text {
    Text::identifier(AGENT_NAME)
}

fn format_rival_name() -> Text {
    Text::identifier(RIVAL_NAME)
}

fn generate_rival_lottery(
    high_probability: Number,
    rng: &mut SeededRng,
) -> [UtilityWithProbability<Number>; 2] {
    let low_probability = integer(1) - &high_probability;
    [
        UtilityWithProbability {
            utility: integer(rng.random_integer_between(5, 12)),
            probability: high_probability,
        },
        UtilityWithProbability {
            utility: integer(rng.random_integer_between(0, 4)),
            probability: low_probability,
        },
    ]
}

fn describe_lottery<T: Clone>(lottery: &[UtilityWithProbability<T>]) -> Text
where
    Text: From<T>,
{
    let payoffs = lottery.iter().map(|payoff| {
        text!(
            "{} with probability {}",
            payoff.utility.clone(),
            payoff.probability.clone()
        )
    });
    Text::join_with_conjunction(payoffs, "and")
}
