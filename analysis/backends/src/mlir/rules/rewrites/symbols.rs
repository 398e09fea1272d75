//! The `$names` of a pattern.

use records::wording::count;
use records::{Finding, Place};
use rustc_hash::FxHashMap;

use super::fail;
use super::tree::{Leaf, Node};
use crate::Checked;
use crate::mlir::MlirCode;
use crate::mlir::rules::with_suggestions;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BindingKind {
    /// Only operands can share a name, which makes the pattern require equal values.
    Operand,
    /// An op, with this many results.
    Results(usize),
    Other,
}

#[derive(Default)]
pub(super) struct Symbols<'a>(FxHashMap<&'a str, (BindingKind, Place)>);

/// `op__1` is result 1 of `op`.
pub(super) fn split_index(name: &str) -> (&str, Option<usize>) {
    let split = name.rsplit_once("__").and_then(|(stem, index)| Some((stem, index.parse().ok()?)));
    split.map_or((name, None), |(stem, index)| (stem, Some(index)))
}

impl<'a> Symbols<'a> {
    pub(super) fn bind_node(&mut self, node: &Node<'a>, kind: BindingKind) -> Checked<()> {
        let Some(name) = node.name else { return Ok(()) };
        self.bind(split_index(name).0, kind, node.place.operator_name())
    }

    /// For a name that stands for an argument of an op or of a native matcher.
    pub(super) fn bind_leaf(&mut self, leaf: &Leaf<'a>, kind: BindingKind) -> Checked<()> {
        let Some(name) = leaf.name.filter(|&name| name != "_") else { return Ok(()) };
        if split_index(name).1.is_some() {
            let message =
                format!("`${name}` cannot name an argument, as its ending picks a result of an op");
            return fail(MlirCode::InvalidBinding, leaf.name_place.clone(), message);
        }
        self.bind(name, kind, leaf.name_place.clone())
    }

    fn bind(&mut self, name: &'a str, kind: BindingKind, place: Place) -> Checked<()> {
        match self.0.insert(name, (kind, place.clone())) {
            Some((BindingKind::Operand, _)) if kind == BindingKind::Operand => Ok(()),
            Some((_, first)) => {
                let message = format!("`${name}` is bound twice; only operands can share a name");
                let finding = Finding::new(MlirCode::SymbolBoundTwice, place, message);
                Err(finding.with_note(first, "the first is here").into())
            }
            None => Ok(()),
        }
    }

    pub(super) fn is_bound(&self, name: &str) -> bool {
        self.0.contains_key(split_index(name).0)
    }

    pub(super) fn resolve_leaf(&self, leaf: &Leaf<'_>) -> Checked<()> {
        let Some(name) = leaf.name else {
            let message = format!("`{}` stands for no value; expected a `$name`", leaf.value);
            return leaf.fail(MlirCode::UnboundSymbol, message);
        };
        self.resolve(name, &leaf.name_place)
    }

    pub(super) fn resolve(&self, name: &str, place: &Place) -> Checked<()> {
        let (stem, index) = split_index(name);
        match (self.0.get(stem), index) {
            (Some(&(BindingKind::Results(results), _)), Some(index)) if index >= results => {
                let has = count(results, "result");
                let message = format!("there is no `${name}`: `${stem}` has {has}, counted from 0");
                fail(MlirCode::UnboundSymbol, place.clone(), message)
            }
            (Some(_), _) => Ok(()),
            (None, _) => {
                let mut known: Vec<_> = self.0.keys().copied().collect();
                known.sort_unstable();
                let problem = format!("the pattern has not bound `${stem}` here");
                let finding = Finding::new(MlirCode::UnboundSymbol, place.clone(), problem);
                Err(with_suggestions(finding, "$", stem, &known).into())
            }
        }
    }
}

pub(super) fn forbid_name(node: &Node<'_>, what: &str) -> Checked<()> {
    let Some(name) = node.name else { return Ok(()) };
    let message = format!("{what} cannot be bound to a name; remove `:${name}`");
    fail(MlirCode::InvalidBinding, node.place.operator_name(), message)
}
