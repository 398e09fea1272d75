//! The dags in which NEON and MVE write what an intrinsic does.

use std::ops::RangeBounds;

use records::{Dag, Finding, Place, Record, Value, wording};

use super::codes::VectorCode::*;
use crate::{Checked, ReadError, error_free};

/// A dag, with its place and its operator.
pub(super) struct Node<'w> {
    pub(super) dag: Dag<'w>,
    pub(super) place: Place,
    pub(super) operator: Record<'w>,
}

impl<'w> Node<'w> {
    pub(super) fn new(dag: Dag<'w>, place: Place) -> Checked<Node<'w>> {
        let operator = error_free(dag.operator().as_record().ok_or(ReadError::Inherited)?)?;
        Ok(Node { dag, place, operator })
    }

    pub(super) fn value(&self, index: usize) -> Value<'w> {
        self.dag.argument(index).map_or(Value::Unset, |it| it.value)
    }

    pub(super) fn name(&self, index: usize) -> Option<&'w str> {
        self.dag.argument(index)?.name
    }

    /// The argument at `index`, if it is a dag.
    pub(super) fn child(&self, index: usize, expected: &str) -> Checked<Node<'w>> {
        let dag = self.value(index).as_dag().ok_or_else(|| self.unexpected(index, expected))?;
        Node::new(dag, self.place.argument(index))
    }

    pub(super) fn string(&self, index: usize, expected: &str) -> Checked<&'w str> {
        self.value(index).as_str().ok_or_else(|| self.unexpected(index, expected))
    }

    /// The `$name` that the argument at `index` reads, if it is a variable.
    pub(super) fn variable(&self, index: usize) -> Checked<Option<&'w str>> {
        match self.name(index) {
            Some(name) if !self.value(index).is_unset() => {
                let message = format!(
                    "an operand is a value or a variable, so `${name}` cannot name this one"
                );
                let place = self.place.argument_name(index);
                Err(Finding::new(InvalidVectorOperation, place, message).into())
            }
            name => Ok(name),
        }
    }

    pub(super) fn takes(&self, counts: impl RangeBounds<usize>, expected: &str) -> Checked<()> {
        if counts.contains(&self.dag.len()) {
            return Ok(());
        }
        let given = wording::count(self.dag.len(), "argument");
        let message = format!("`{}` takes {expected}, but is given {given}", self.operator);
        Err(Finding::new(InvalidVectorOperation, self.place.operator(), message).into())
    }

    pub(super) fn unexpected(&self, index: usize, expected: &str) -> ReadError {
        let found = match (self.value(index), self.name(index)) {
            (Value::Poison, _) => return ReadError::Inherited,
            (Value::Unset, Some(name)) => format!("${name}"),
            (value, _) => value.to_string(),
        };
        let message = format!("`{}` takes {expected} here, not `{found}`", self.operator);
        Finding::new(InvalidVectorOperation, self.place.named_argument(index), message).into()
    }

    pub(super) fn unknown_variable<'a>(
        &self,
        index: usize,
        known: impl Iterator<Item = &'a str>,
    ) -> Finding {
        let mut known = Vec::from_iter(known.map(|it| format!("${it}")));
        known.sort();
        known.dedup();
        let (name, known) = (self.name(index).unwrap_or_default(), known.into_iter());
        let known = wording::counted_list(known, "variable");
        let message = format!("`${name}` is not defined; the intrinsic has {known} here");
        Finding::new(UnknownVectorVariable, self.place.argument_name(index), message)
    }
}
