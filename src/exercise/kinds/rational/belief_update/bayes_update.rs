//! Explains one application of Bayes' rule to a belief over two states.

use crate::exercise::prelude::*;
use crate::model::units::rational::Belief;

const LIKELIHOOD_AS_BELIEF: MistakeKind = MistakeKind::new(
    "likelihood-as-belief",
    "taking the chance of a percept for the chance of a state",
);
const SKIPS_NORMALISING: MistakeKind = MistakeKind::new(
    "no-normalising",
    "not dividing by the chance of the percept",
);
const IGNORES_PRIOR: MistakeKind = MistakeKind::new("ignores-prior", "leaving out the prior");
const USES_OTHER_PERCEPT: MistakeKind =
    MistakeKind::new("other-percept", "updating on the percept that did not come");

/// The percept that the agent received, out of two.
#[derive(Clone)]
pub(super) struct PerceptEvidence {
    pub percept: &'static str,
    pub opposite_percept: &'static str,
    /// The probability of `percept` in each state.
    pub likelihoods: [Number; 2],
}

impl PerceptEvidence {
    pub fn to_opposite_percept(&self) -> Self {
        Self {
            percept: self.opposite_percept,
            opposite_percept: self.percept,
            likelihoods: self
                .likelihoods
                .each_ref()
                .map(|likelihood| integer(1) - likelihood),
        }
    }

    /// Returns the belief in the first state, or `None` if `prior` makes the percept impossible.
    pub fn compute_posterior(&self, prior: &Belief) -> Option<Number> {
        let posterior = prior.apply_bayes_rule(&self.likelihoods)?;
        Some(posterior.probabilities()[0].clone())
    }

    pub fn format_percept(&self) -> Text {
        Text::identifier(self.percept)
    }
}

/// The working of a [`BayesUpdate`].
pub(super) struct BayesCalculations {
    /// The probability of the first state and the percept together.
    pub joint_probability: Calculation,
    pub percept_probability: Calculation,
    pub posterior: Calculation,
}

pub(super) struct BayesUpdate {
    /// The name of the first state.
    pub state: Text,
    pub prior: Belief,
    pub evidence: PerceptEvidence,
    /// The belief in `state` after `evidence`.
    pub posterior: Number,
}

impl BayesUpdate {
    pub fn new(
        state_name: &str,
        prior: Belief,
        evidence: PerceptEvidence,
    ) -> GenerationResult<Self> {
        let posterior = evidence
            .compute_posterior(&prior)
            .ok_or(GenerationError::Retry)?;
        Ok(Self {
            state: Text::identifier(state_name),
            prior,
            evidence,
            posterior,
        })
    }

    /// Returns the belief in `state` before `evidence`.
    pub fn prior_probability(&self) -> &Number {
        &self.prior.probabilities()[0]
    }

    pub fn list_mistakes(&self) -> [Option<KnownWrongAnswer>; 4] {
        let percept = self.evidence.format_percept();
        let likelihood = &self.evidence.likelihoods[0];

        let opposite_posterior = self
            .evidence
            .to_opposite_percept()
            .compute_posterior(&self.prior);
        let feedback = text!(
            "is the belief after the other percept. Use the chances of {}.",
            &percept
        );
        let uses_other_percept = opposite_posterior
            .map(|posterior| USES_OTHER_PERCEPT.into_numeric_wrong_answer(posterior, feedback));

        let feedback = text!(
            "is the chance of {} given {}. The question asks for it the other way round.",
            &percept,
            &self.state
        );
        let uses_likelihood =
            LIKELIHOOD_AS_BELIEF.into_numeric_wrong_answer(likelihood.clone(), feedback);

        let feedback = text!(
            "is the chance of {} and {} together. Divide by the chance of the percept.",
            &self.state,
            percept
        );
        let skips_normalising = SKIPS_NORMALISING
            .into_numeric_wrong_answer(likelihood * self.prior_probability(), feedback);

        let uniform_prior = Belief::from_first_of_two_probabilities(&ratio(1, 2));
        let feedback = "treats both states as equally likely. Weight each by the belief in it.";
        let ignores_prior = self
            .evidence
            .compute_posterior(&uniform_prior)
            .map(|posterior| IGNORES_PRIOR.into_numeric_wrong_answer(posterior, feedback));

        [
            uses_other_percept,
            Some(uses_likelihood),
            Some(skips_normalising.require_distinct()),
            ignores_prior,
        ]
    }

    /// Returns the step for the probability of the percept, and then the step for `posterior`.
    pub fn build_solution_steps(&self, calculations: &BayesCalculations) -> [SolutionStep; 2] {
        let percept = self.evidence.format_percept();
        let total = self
            .prior
            .compute_expected_value(&self.evidence.likelihoods);

        let equation = calculations.percept_probability.format_expanded_equation();
        let text = text!(
            "On the belief so far, what is the chance of the percept {}?",
            &percept
        );
        let prompt = AnswerPrompt::probability("chance", text, &total)
            .with_calculation(calculations.percept_probability.clone());
        let percept_step = SolutionStep::new(text!("The chance of {} is {}.", &percept, equation))
            .with_prompt(prompt);

        let content = text!(
            "Of the chance {total} of {percept}, {state} gives {joint}. So the belief in it \
             becomes {posterior}.",
            total = total,
            percept = percept,
            state = &self.state,
            joint = calculations.joint_probability.format_equation(),
            posterior = calculations.posterior.format_equation()
        );
        let posterior_step = SolutionStep::new(content).with_calculation(&calculations.posterior);
        [percept_step, posterior_step]
    }
}
