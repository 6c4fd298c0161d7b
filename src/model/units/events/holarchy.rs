//! Nested agents, and the participants of each event space.

use std::collections::BTreeSet;

use super::forest::ParentForest;

#[derive(Clone, Debug)]
pub struct Holarchy {
    /// For each agent, the owner of its default context. `None` is the universe agent.
    pub parent_agents: ParentForest,
    /// Pairs of a member and an owner, whose inner context is an external context of the member.
    pub external_memberships: Vec<(usize, usize)>,
}

#[derive(Clone, Debug)]
pub enum EventSpace {
    /// The default space of this agent's inner context.
    Default(usize),
    /// Any other space, with the agents that are registered in it.
    Other(BTreeSet<usize>),
}

impl Holarchy {
    pub fn iter_external_context_members(&self, owner: usize) -> impl Iterator<Item = usize> {
        self.external_memberships
            .iter()
            .filter(move |&&(_, context_owner)| context_owner == owner)
            .map(|&(member, _)| member)
    }

    /// Returns the agents that receive an event emitted in `space`, including the sender.
    pub fn find_event_receivers(&self, space: &EventSpace) -> BTreeSet<usize> {
        match space {
            EventSpace::Default(owner) => self
                .parent_agents
                .children(Some(*owner))
                .chain(self.iter_external_context_members(*owner))
                .chain([*owner])
                .collect(),
            EventSpace::Other(registered) => registered.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_space_holds_its_owner_its_children_and_its_external_members() {
        let holarchy = Holarchy {
            parent_agents: ParentForest(vec![None, Some(0), Some(0), Some(1), Some(3)]),
            external_memberships: vec![(2, 1)],
        };
        assert_eq!(
            holarchy.find_event_receivers(&EventSpace::Default(1)),
            [1, 2, 3].into()
        );
    }
}
