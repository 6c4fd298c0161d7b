//! The hierarchies of types and of agents.

/// The index of each node's parent. A root has none.
#[derive(Clone, Debug, Default)]
pub struct ParentForest(pub Vec<Option<usize>>);

impl ParentForest {
    pub fn is_self_or_descendant(&self, node: usize, ancestor: usize) -> bool {
        std::iter::successors(Some(node), |&index| self.0[index]).any(|index| index == ancestor)
    }

    /// Yields the roots if `parent` is `None`.
    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&index| self.0[index] == parent)
    }
}
