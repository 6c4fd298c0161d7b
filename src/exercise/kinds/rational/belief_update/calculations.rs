//! Builds the calculation of each belief, from the chances that the statement gives.

use super::Problem;
use super::bayes_update::{BayesCalculations, PerceptEvidence};
use crate::exercise::prelude::*;

/// A number in the statement that can be highlighted.
#[derive(Clone, Copy, Hash)]
pub(super) enum StatedProbability {
    Prior,
    /// The probability of the story's percept in the state that has this index.
    Likelihood(usize),
    Stay,
}

impl StatedProbability {
    pub fn format_value(self, value: &Number) -> Text {
        Text::from(value).with_highlight_id(HighlightId::from_key(self))
    }

    fn build_given(self, value: &Number, label: Text) -> Calculation {
        Calculation::given(GivenKind::Probability, value, label)
            .with_highlights([HighlightId::from_key(self)])
    }
}

pub(super) struct BeliefCalculations {
    pub first_update: BayesCalculations,
    /// The belief just before the second percept, if the state can change.
    pub prediction: Option<Calculation>,
    pub second_update: Option<BayesCalculations>,
}

impl Problem {
    pub(super) fn build_calculations(&self) -> BeliefCalculations {
        let stated_likelihoods = [0, 1].map(|index| {
            let label = self.format_likelihood_label(self.story.percept, index);
            StatedProbability::Likelihood(index).build_given(&self.likelihoods[index], label)
        });
        let build_update = |belief, evidence, percept_name| {
            self.build_update_calculations(belief, evidence, &stated_likelihoods, percept_name)
        };
        let first_name = if self.second_update.is_some() {
            "the first percept"
        } else {
            "the percept"
        };
        let prior = StatedProbability::Prior
            .build_given(self.first_update.prior_probability(), Text::default());
        let prior = self.build_belief(prior, &format!("before {first_name}"));
        let first_update = build_update(prior, &self.first_update.evidence, first_name);
        let Some(second_update) = &self.second_update else {
            return BeliefCalculations {
                first_update,
                prediction: None,
                second_update: None,
            };
        };

        let mut belief =
            self.build_belief(first_update.posterior.clone(), "after the first percept");
        let mut prediction = None;
        if let Some(stay_probability) = &self.stay_probability {
            belief = self.build_predicted_belief(belief, stay_probability);
            prediction = Some(belief[0].clone());
        }
        let second_update = build_update(belief, &second_update.evidence, "the second percept");
        BeliefCalculations {
            first_update,
            prediction,
            second_update: Some(second_update),
        }
    }

    /// Returns the belief in each state at `time`, given that in the first state.
    fn build_belief(&self, first_probability: Calculation, time: &str) -> [Calculation; 2] {
        let first = first_probability.with_label(self.format_belief_label(0, time));
        let second = first
            .clone()
            .into_complement()
            .with_label(self.format_belief_label(1, time));
        [first, second]
    }

    fn build_predicted_belief(
        &self,
        [first, second]: [Calculation; 2],
        stay_probability: &Number,
    ) -> [Calculation; 2] {
        let stay = StatedProbability::Stay.build_given(
            stay_probability,
            text!("the chance that the state stays as it is"),
        );
        let flip = stay
            .clone()
            .into_complement()
            .with_label("the chance that the state flips");
        let predicted = (first * stay).with_item("state", self.format_state(0))
            + (second * flip).with_item("state", self.format_state(1));
        self.build_belief(predicted, "just before the second percept")
    }

    fn build_update_calculations(
        &self,
        belief: [Calculation; 2],
        evidence: &PerceptEvidence,
        stated_likelihoods: &[Calculation; 2],
        percept_name: &str,
    ) -> BayesCalculations {
        let event = text!("{} is {}", percept_name, evidence.format_percept());
        let joint_probabilities = [0, 1].map(|index| {
            let mut likelihood = stated_likelihoods[index].clone();
            if evidence.percept != self.story.percept {
                let label = self.format_likelihood_label(evidence.percept, index);
                likelihood = likelihood.into_complement().with_label(label);
            }
            let state = self.format_state(index);
            (belief[index].clone() * likelihood)
                .with_label(text!(
                    "the chance that the state is {} and {}",
                    &state,
                    &event
                ))
                .with_item("state", state)
        });
        let joint_probability = joint_probabilities[0].clone();
        let percept_probability =
            Calculation::sum(joint_probabilities).with_label(text!("the chance that {}", event));
        let posterior = (joint_probability.clone() / percept_probability.clone())
            .with_label(self.format_belief_label(0, &format!("after {percept_name}")));
        let other_label = self.format_belief_label(1, &format!("after {percept_name}"));
        let other_posterior = integer(1) - posterior.value();
        BayesCalculations {
            joint_probability,
            percept_probability,
            posterior: posterior.with_confusable(other_posterior, other_label),
        }
    }

    fn format_belief_label(&self, state_index: usize, time: &str) -> Text {
        text!("the belief in {} {}", self.format_state(state_index), time)
    }

    fn format_likelihood_label(&self, percept: &str, state_index: usize) -> Text {
        text!(
            "the chance of {} if the state is {}",
            Text::identifier(percept),
            self.format_state(state_index)
        )
    }

    fn format_state(&self, state_index: usize) -> Text {
        Text::identifier(self.story.states[state_index])
    }
}
