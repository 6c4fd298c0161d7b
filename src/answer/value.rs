//! The value of an answer, independent of how it was typed.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Number, Run};

/// An answer. Each `usize` is an index into the names of the answer's [`super::AnswerFormat`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AnswerValue {
    Number(Number),
    YesNo(bool),
    Choice(usize),
    Set(BTreeSet<usize>),
    Sequence(Vec<usize>),
    IntegerSequence(Vec<i64>),
    Run(Run),
    RunSet(BTreeSet<Run>),
    Table(BTreeMap<usize, usize>),
    FreeText(String),
    /// The claim that no table meets the question's requirements.
    NoSolution,
}

impl AnswerValue {
    pub fn from_set_members(members: impl IntoIterator<Item = usize>) -> Self {
        Self::Set(members.into_iter().collect())
    }

    pub fn as_number(&self) -> Option<&Number> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_choice_index(&self) -> Option<usize> {
        match self {
            Self::Choice(index) => Some(*index),
            _ => None,
        }
    }
}
