//! Builds the calculation of the answer, as a sum over the cases of which behaviours act.

use super::{ActingPartiesCase, Find, Problem};
use crate::exercise::kinds::behaviours::chain::BehaviourChain;
use crate::exercise::prelude::*;
use crate::model::units::behaviours::BuiltInBehaviourConfig;

pub(super) fn get_reward_highlight_id(action: Action) -> HighlightId {
    HighlightId::from_key(("reward", action.0))
}

impl Problem {
    /// Returns a sum with a term for each of `cases`. Each term is a product of the case's
    /// probability and its value.
    pub(super) fn build_calculation(&self, cases: &[ActingPartiesCase]) -> Calculation {
        let answer_probabilities = self.list_answer_probabilities();
        let action_count =
            Calculation::count(self.chain.action_names.len(), "the number of actions");
        let action = self.chain.format_action(self.requested_action);
        let quantity = match self.find {
            Find::Reward => text!("the expected reward"),
            Find::Action => text!("the chance of {}", &action),
            Find::ActionTwice => text!("the chance of {} in both steps", &action),
        };
        let rewards = self.list_reward_givens();
        let random_value = if self.find == Find::Reward {
            (Calculation::sum(rewards.clone()) / action_count)
                .with_label("the expected reward of a random choice")
        } else {
            (Calculation::constant(integer(1)) / action_count)
                .with_label(text!("the chance that a random choice is {}", action))
        };
        let terms = cases.iter().map(|case| {
            let condition = self.describe_case(case);
            let factors = self.list_probability_factors(case, &answer_probabilities);
            let probability =
                build_labelled_product(factors, text!("the chance that {}", &condition));
            let factors = self.list_value_factors(case, &random_value, &rewards);
            let value = build_labelled_product(factors, text!("{} if {}", &quantity, &condition));
            (probability.with_heading("chance") * value.with_heading("value"))
                .with_item("case", text!("in which {}", condition))
        });
        Calculation::sum(terms).with_label(&quantity)
    }

    /// Returns, for each behaviour that acts at random, its probability of answering.
    fn list_answer_probabilities(&self) -> Vec<Option<Calculation>> {
        let behaviours = self.chain.behaviours.iter().zip(1..);
        behaviours
            .map(|(behaviour, party)| {
                let BuiltInBehaviourConfig::RandomAction { probability, .. } = behaviour else {
                    return None;
                };
                let name = self.chain.format_party_name(party);
                let label = text!(
                    "the chance that {} answers an observation that reaches it",
                    name
                );
                Some(BehaviourChain::build_rule_given(
                    party,
                    GivenKind::Probability,
                    probability,
                    label,
                ))
            })
            .collect()
    }

    fn list_reward_givens(&self) -> Vec<Calculation> {
        let rewards = self.chain.steps[0].rewards_by_action.iter().enumerate();
        rewards
            .map(|(index, &reward)| {
                let action = self.chain.format_action(Action(index));
                Calculation::given(
                    GivenKind::Score,
                    integer(reward),
                    text!("the reward for {}", &action),
                )
                .with_item("action", action)
                .with_highlights([get_reward_highlight_id(Action(index))])
            })
            .collect()
    }

    /// Returns a factor for each time that an observation reaches a random behaviour in `case`.
    fn list_probability_factors(
        &self,
        case: &ActingPartiesCase,
        answer_probabilities: &[Option<Calculation>],
    ) -> Vec<Calculation> {
        let mut factors = Vec::new();
        for &acting_party in &case.acting_parties {
            for party in 1..acting_party {
                if let Some(probability) = &answer_probabilities[party - 1] {
                    let name = self.chain.format_party_name(party);
                    let label = text!("the chance that {} passes an observation on", name);
                    factors.push(probability.clone().into_complement().with_label(label));
                }
            }
            factors.extend(answer_probabilities[acting_party - 1].clone());
        }
        factors
    }

    /// Returns a factor for each step of `case`, except one whose action is certain to match.
    fn list_value_factors(
        &self,
        case: &ActingPartiesCase,
        random_value: &Calculation,
        rewards: &[Calculation],
    ) -> Vec<Calculation> {
        let build_factor = |&party: &usize| match self.chain.behaviours[party - 1] {
            BuiltInBehaviourConfig::RandomAction { .. } => Some(random_value.clone()),
            BuiltInBehaviourConfig::BestAverageReward(_) if self.find == Find::Reward => {
                Some(rewards[self.best_action.0].clone())
            }
            BuiltInBehaviourConfig::BestAverageReward(_)
                if self.requested_action != self.best_action =>
            {
                Some(Calculation::constant(integer(0)))
            }
            _ => None,
        };
        case.acting_parties
            .iter()
            .filter_map(build_factor)
            .collect()
    }
}

/// Returns the product of `factors`. A single factor that has a label keeps it.
fn build_labelled_product(factors: Vec<Calculation>, label: Text) -> Calculation {
    match &factors[..] {
        [] => Calculation::constant(integer(1)).with_label(label),
        [only] if only.is_named() => only.clone(),
        [only] => only.clone().with_label(label),
        _ => Calculation::product(factors).with_label(label),
    }
}
