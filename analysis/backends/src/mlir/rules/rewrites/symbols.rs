//! The `$names` of a pattern.

use records::wording::count;
use records::{Finding, Place};
use rustc_hash::FxHashMap;

use super::tree::{Leaf, Node};
use crate::Checked;
use crate::mlir::MlirCode;
use crate::mlir::rules::unknown_name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// The one kind that can share its name, which then demands equal values.
    Operand,
    /// An op, with this many results.
    Results(usize),
    Other,
}

#[derive(Default)]
pub(super) struct Symbols<'a>(FxHashMap<&'a str, (Meaning, Place)>);

/// `op__1` is result 1 of `op`.
pub(super) fn split_index(name: &str) -> (&str, Option<usize>) {
    let split = name.rsplit_once("__").and_then(|(stem, index)| Some((stem, index.parse().ok()?)));
    split.map_or((name, None), |(stem, index)| (stem, Some(index)))
}

impl<'a> Symbols<'a> {
    pub(super) fn bind_node(&mut self, node: &Node<'a>, meaning: Meaning) -> Checked<()> {
        let Some(name) = node.name else { return Ok(()) };
        self.bind(split_index(name).0, meaning, node.place.operator_name())
    }

    /// For a name that stands for an argument of an op or of a native matcher.
    pub(super) fn bind_leaf(&mut self, leaf: &Leaf<'a>, meaning: Meaning) -> Checked<()> {
        let Some(name) = leaf.name.filter(|&name| name != "_") else { return Ok(()) };
        if split_index(name).1.is_some() {
            let message =
                format!("`${name}` cannot name an argument, as its ending picks a result of an op");
            let place = leaf.name_place.clone();
            return Err(Finding::new(MlirCode::InvalidBinding, place, message).into());
        }
        self.bind(name, meaning, leaf.name_place.clone())
    }

    fn bind(&mut self, name: &'a str, meaning: Meaning, place: Place) -> Checked<()> {
        match self.0.insert(name, (meaning, place.clone())) {
            Some((Meaning::Operand, _)) if meaning == Meaning::Operand => Ok(()),
            Some((_, first)) => {
                let message = format!("`${name}` is bound twice; only operands can share a name");
                let finding = Finding::new(MlirCode::SymbolBoundTwice, place, message);
                Err(finding.with_note(first, "the first is here").into())
            }
            None => Ok(()),
        }
    }

    pub(super) fn knows(&self, name: &str) -> bool {
        self.0.contains_key(split_index(name).0)
    }

    pub(super) fn resolve_leaf(&self, leaf: &Leaf<'_>) -> Checked<()> {
        match leaf.name {
            Some(name) => self.resolve(name, &leaf.name_place),
            None => {
                let message = format!("`{}` stands for no value; expected a `$name`", leaf.value);
                leaf.fail(MlirCode::UnboundSymbol, message)
            }
        }
    }

    pub(super) fn resolve(&self, name: &str, place: &Place) -> Checked<()> {
        let (stem, index) = split_index(name);
        let finding = match (self.0.get(stem), index) {
            (Some(&(Meaning::Results(results), _)), Some(index)) if index >= results => {
                let has = count(results, "result");
                let message = format!("there is no `${name}`: `${stem}` has {has}, counted from 0");
                Finding::new(MlirCode::UnboundSymbol, place.clone(), message)
            }
            (Some(_), _) => return Ok(()),
            (None, _) => {
                let mut known: Vec<_> = self.0.keys().copied().collect();
                known.sort_unstable();
                let problem = format!("the pattern has not bound `${stem}` here");
                unknown_name(MlirCode::UnboundSymbol, place.clone(), problem, ("$", stem), known)
            }
        };
        Err(finding.into())
    }
}

pub(super) fn forbid_name(node: &Node<'_>, what: &str) -> Checked<()> {
    let Some(name) = node.name else { return Ok(()) };
    let message = format!("{what} cannot be bound to a name; remove `:${name}`");
    Err(Finding::new(MlirCode::InvalidBinding, node.place.operator_name(), message).into())
}
