//! Functions of a run, written as tables in which the most specific matching suffix applies.
//!
//! The patterns form an Aho–Corasick automaton, so a [`SuffixCursor`] holds everything about a run
//! that can affect a later lookup.

use rustc_hash::FxHashMap;

use super::run::RunElement;

/// A suffix of a run or, if `is_anchored`, a complete run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RunPattern {
    pub is_anchored: bool,
    pub elements: Vec<RunElement>,
}

impl RunPattern {
    pub fn from_suffix(elements: impl IntoIterator<Item = RunElement>) -> Self {
        Self {
            is_anchored: false,
            elements: elements.into_iter().collect(),
        }
    }

    pub fn from_complete_run(elements: impl IntoIterator<Item = RunElement>) -> Self {
        Self {
            is_anchored: true,
            elements: elements.into_iter().collect(),
        }
    }

    pub fn from_element(element: impl Into<RunElement>) -> Self {
        Self::from_suffix([element.into()])
    }

    /// Returns whether the pattern tests only the last element of a run, and so ignores history.
    pub fn is_single_element(&self) -> bool {
        !self.is_anchored && self.elements.len() == 1
    }

    /// Of two patterns that match a run, the one with the greater specificity applies.
    pub fn specificity(&self) -> (usize, bool) {
        (self.elements.len(), self.is_anchored)
    }
}

/// A node of the automaton: the longest suffix of a run that is a prefix of some pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SuffixCursor(u32);

impl SuffixCursor {
    /// No suffix of the run is a prefix of a pattern.
    const ROOT: Self = Self(0);
    /// The run is empty, so anchored patterns can still match.
    pub const START: Self = Self(1);
}

#[derive(Clone, Debug)]
struct AutomatonNode {
    /// The next shorter suffix that is a prefix of some pattern.
    fallback: SuffixCursor,
    matching_entry_index: Option<usize>,
    /// The elements that complete a pattern from this node.
    completing_elements: Vec<RunElement>,
}

impl AutomatonNode {
    const EMPTY: Self = Self {
        fallback: SuffixCursor::ROOT,
        matching_entry_index: None,
        completing_elements: Vec::new(),
    };
}

/// An edge of the trie of patterns.
struct TrieEdge {
    parent: SuffixCursor,
    element: RunElement,
    child: SuffixCursor,
    /// [`SuffixCursor::ROOT`] has depth 0, and [`SuffixCursor::START`] has depth 1.
    parent_depth: usize,
}

#[derive(Clone, Debug)]
pub struct SuffixTable<V> {
    entries: Vec<(RunPattern, V)>,
    nodes: Vec<AutomatonNode>,
    edges: FxHashMap<(SuffixCursor, RunElement), SuffixCursor>,
}

impl<V> SuffixTable<V> {
    pub fn entries(&self) -> &[(RunPattern, V)] {
        &self.entries
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.entries.iter().map(|(_, value)| value)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn advance_cursor(
        &self,
        mut cursor: SuffixCursor,
        element: impl Into<RunElement>,
    ) -> SuffixCursor {
        let element = element.into();
        if self.is_empty() {
            return SuffixCursor::ROOT;
        }
        loop {
            match self.edges.get(&(cursor, element)) {
                Some(&next) => return next,
                None if cursor == SuffixCursor::ROOT => return cursor,
                None => cursor = self.node(cursor).fallback,
            }
        }
    }

    /// Returns the entry that applies to the run that led to `cursor`.
    pub fn matching_entry(&self, cursor: SuffixCursor) -> Option<&(RunPattern, V)> {
        self.matching_entry_index(cursor)
            .map(|index| &self.entries[index])
    }

    pub fn matching_value(&self, cursor: SuffixCursor) -> Option<&V> {
        self.matching_entry(cursor).map(|(_, value)| value)
    }

    pub fn matching_entry_index(&self, cursor: SuffixCursor) -> Option<usize> {
        self.node(cursor).matching_entry_index
    }

    /// Returns the entry that applies to `run`.
    pub fn lookup(&self, run: impl IntoIterator<Item = RunElement>) -> Option<&(RunPattern, V)> {
        self.matching_entry(self.compute_cursor(run))
    }

    pub fn compute_cursor(&self, run: impl IntoIterator<Item = RunElement>) -> SuffixCursor {
        run.into_iter()
            .fold(SuffixCursor::START, |cursor, element| {
                self.advance_cursor(cursor, element)
            })
    }

    /// Yields each element after which some pattern would match, possibly more than once.
    pub fn iter_pattern_completing_elements(
        &self,
        cursor: SuffixCursor,
    ) -> impl Iterator<Item = RunElement> {
        let suffixes = std::iter::successors(Some(cursor), |&suffix| {
            (suffix != SuffixCursor::ROOT).then(|| self.node(suffix).fallback)
        });
        suffixes.flat_map(|suffix| self.node(suffix).completing_elements.iter().copied())
    }

    fn node(&self, cursor: SuffixCursor) -> &AutomatonNode {
        &self.nodes[cursor.0 as usize]
    }

    fn node_mut(&mut self, cursor: SuffixCursor) -> &mut AutomatonNode {
        &mut self.nodes[cursor.0 as usize]
    }

    /// Adds `pattern` to the trie, and appends each edge that it creates to `trie_edges`.
    fn insert_pattern(
        &mut self,
        pattern: &RunPattern,
        entry_index: usize,
        trie_edges: &mut Vec<TrieEdge>,
    ) {
        let mut cursor = if pattern.is_anchored {
            SuffixCursor::START
        } else {
            SuffixCursor::ROOT
        };
        for (index, &element) in pattern.elements.iter().enumerate() {
            let parent = cursor;
            cursor = *self.edges.entry((parent, element)).or_insert_with(|| {
                let child = SuffixCursor(self.nodes.len() as u32);
                self.nodes.push(AutomatonNode::EMPTY);
                let parent_depth = index + usize::from(pattern.is_anchored);
                trie_edges.push(TrieEdge {
                    parent,
                    element,
                    child,
                    parent_depth,
                });
                child
            });
            if index + 1 == pattern.elements.len() {
                self.node_mut(parent).completing_elements.push(element);
            }
        }
        self.node_mut(cursor).matching_entry_index = Some(entry_index);
    }

    /// Sets each node's fallback. A node that completes no pattern inherits its fallback's entry.
    fn link_fallbacks(&mut self, mut trie_edges: Vec<TrieEdge>) {
        // A fallback is shallower than its node, so this order links it before it is read.
        trie_edges.sort_by_key(|edge| edge.parent_depth);
        for edge in trie_edges.iter().filter(|edge| edge.parent_depth > 0) {
            let fallback = self.advance_cursor(self.node(edge.parent).fallback, edge.element);
            let inherited_index = self.node(fallback).matching_entry_index;
            let child = self.node_mut(edge.child);
            child.fallback = fallback;
            child.matching_entry_index = child.matching_entry_index.or(inherited_index);
        }
    }
}

impl<V> FromIterator<(RunPattern, V)> for SuffixTable<V> {
    fn from_iter<I: IntoIterator<Item = (RunPattern, V)>>(entries: I) -> Self {
        let entries: Vec<_> = entries.into_iter().collect();
        let mut table = Self {
            entries: Vec::new(),
            // These are the nodes for `SuffixCursor::ROOT` and `SuffixCursor::START`.
            nodes: vec![AutomatonNode::EMPTY; 2],
            edges: FxHashMap::default(),
        };
        let mut trie_edges = Vec::new();
        for (entry_index, (pattern, _)) in entries.iter().enumerate() {
            table.insert_pattern(pattern, entry_index, &mut trie_edges);
        }
        table.entries = entries;
        table.link_fallbacks(trie_edges);
        table
    }
}

impl<V> Default for SuffixTable<V> {
    fn default() -> Self {
        std::iter::empty().collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;
    use crate::model::State;

    fn generate_elements(rng: &mut ChaCha8Rng, max_length: u32) -> Vec<RunElement> {
        (0..rng.random_range(1..=max_length))
            .map(|_| State(rng.random_range(0..2u32) as usize).into())
            .collect()
    }

    fn is_match(pattern: &RunPattern, run: &[RunElement]) -> bool {
        if pattern.is_anchored {
            run == pattern.elements
        } else {
            run.ends_with(&pattern.elements)
        }
    }

    #[test]
    fn the_longest_matching_pattern_applies_and_an_anchored_one_wins_a_tie() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..2000 {
            let patterns: Vec<_> = (0..7)
                .map(|index| RunPattern {
                    is_anchored: index % 3 == 0,
                    elements: generate_elements(&mut rng, 4),
                })
                .collect();
            let table: SuffixTable<()> = patterns
                .iter()
                .map(|pattern| (pattern.clone(), ()))
                .collect();
            let run = generate_elements(&mut rng, 6);
            let expected = patterns
                .iter()
                .filter(|pattern| is_match(pattern, &run))
                .max_by_key(|pattern| pattern.specificity());
            assert_eq!(table.lookup(run).map(|(pattern, _)| pattern), expected);
        }
    }

    #[test]
    fn an_anchored_or_longer_pattern_is_not_a_single_element() {
        let element = RunElement::from(State(0));
        assert!(RunPattern::from_element(element).is_single_element());
        assert!(!RunPattern::from_complete_run([element]).is_single_element());
        assert!(!RunPattern::from_suffix([element, element]).is_single_element());
    }
}
