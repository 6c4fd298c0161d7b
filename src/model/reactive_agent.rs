//! Purely reactive agents (§2.5).

use std::collections::BTreeMap;

use num_bigint::BigInt;

use super::perception::PerceptionFunction;
use super::policy::Policy;
use super::run::{Action, Percept, State};

/// Ag: E → Ac, applied through see: the action depends only on the current percept.
#[derive(Clone, Debug)]
pub struct ReactiveAgent {
    pub see: PerceptionFunction,
    pub action_by_percept: BTreeMap<Percept, Action>,
}

impl Policy for ReactiveAgent {
    type State = Percept;

    fn compute_next_policy_state(&self, _: Option<(Percept, Action)>, state: State) -> Percept {
        self.see.see(state)
    }

    /// An entry whose action is not in `available_actions` counts as a missing rule.
    fn choose_actions(
        &self,
        percept: Percept,
        available_actions: Vec<Action>,
    ) -> Option<Vec<Action>> {
        let action = self.action_by_percept.get(&percept)?;
        available_actions.contains(action).then(|| vec![*action])
    }
}

/// Returns the number of functions between two finite sets. There are |Ac|^|E| reactive agents.
pub fn count_functions_between_sets(domain_size: usize, codomain_size: usize) -> BigInt {
    num_traits::pow(BigInt::from(codomain_size), domain_size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_states_and_two_actions_give_eight_agents() {
        assert_eq!(count_functions_between_sets(3, 2), BigInt::from(8));
    }

    #[test]
    fn an_unavailable_action_is_a_missing_rule() {
        let agent = ReactiveAgent {
            see: PerceptionFunction::default(),
            action_by_percept: [(Percept(0), Action(1))].into(),
        };
        assert_eq!(
            agent.choose_actions(Percept(0), vec![Action(1)]),
            Some(vec![Action(1)])
        );
        assert_eq!(agent.choose_actions(Percept(0), vec![Action(0)]), None);
    }
}
