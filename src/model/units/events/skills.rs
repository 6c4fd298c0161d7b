//! Tracks which skill implements each of an agent's capacities.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CapacityId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CapacitySkillId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkillOperation {
    Set(CapacitySkillId),
    SetIfAbsent(CapacitySkillId),
    Clear,
    Call,
}

/// An agent starts with a skill for each built-in capacity, and for no other capacity.
#[derive(Clone, Debug, Default)]
pub struct SkillsByCapacity(pub BTreeMap<CapacityId, CapacitySkillId>);

impl SkillsByCapacity {
    /// Returns the skill of `capacity` after `operation`. A call fails if there is none.
    pub fn apply_operation(
        &mut self,
        capacity: CapacityId,
        operation: SkillOperation,
    ) -> Option<CapacitySkillId> {
        match operation {
            SkillOperation::Set(skill) => {
                self.0.insert(capacity, skill);
            }
            SkillOperation::SetIfAbsent(skill) => {
                self.0.entry(capacity).or_insert(skill);
            }
            SkillOperation::Clear => {
                self.0.remove(&capacity);
            }
            SkillOperation::Call => {}
        }
        self.0.get(&capacity).copied()
    }

    /// Applies `operations` in order, and returns the skill that handles each call.
    pub fn resolve_skill_for_each_call(
        mut self,
        operations: impl IntoIterator<Item = (CapacityId, SkillOperation)>,
    ) -> Vec<Option<CapacitySkillId>> {
        let mut called_skills = Vec::new();
        for (capacity, operation) in operations {
            let skill = self.apply_operation(capacity, operation);
            if operation == SkillOperation::Call {
                called_skills.push(skill);
            }
        }
        called_skills
    }
}

#[cfg(test)]
mod tests {
    use super::SkillOperation::{Call, Clear, Set, SetIfAbsent};
    use super::*;

    #[test]
    fn a_call_uses_the_skill_that_is_set_at_that_time() {
        let [first, second] = [0, 1].map(CapacitySkillId);
        let operations = [Set(first), SetIfAbsent(second), Call, Clear, Call]
            .map(|operation| (CapacityId(0), operation));
        assert_eq!(
            SkillsByCapacity::default().resolve_skill_for_each_call(operations),
            [Some(first), None]
        );
    }
}
