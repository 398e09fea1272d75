//! What the variables in a template stood for, on the way to one record.

use records::eval::Scratch;
use records::hir::Expr;
use records::store::{Binding, CallId, Callee, Kind, RecordId, Referent, Site, Store, ValueId};

use crate::value_text;

/// The calls of classes, multiclasses and loops that lead from a template out to a record.
pub(super) struct CallStack<'a, 's> {
    scratch: &'a mut Scratch<'s>,
    pub(super) record: RecordId,
    /// The innermost first.
    pub(super) calls: Vec<CallId>,
}

/// An expression, whose variables are bound by the calls from `level` on.
#[derive(Clone, Copy)]
pub(super) struct BoundExpr {
    pub(super) site: Site,
    pub(super) level: usize,
}

/// How a name got its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Argument(Callee),
    Default(Callee),
    /// It is the `NAME` of a multiclass.
    Defm,
    Loop,
    Defvar,
    Field,
}

impl<'a, 's> CallStack<'a, 's> {
    pub(super) fn new(scratch: &'a mut Scratch<'s>, record: RecordId, calls: Vec<CallId>) -> Self {
        CallStack { scratch, record, calls }
    }

    pub(super) fn store(&self) -> &'s Store {
        self.scratch.finished()
    }

    pub(super) fn expr(&self, at: BoundExpr) -> &'s Expr {
        &self.store().items[at.site.item].hir[at.site.node]
    }

    pub(super) fn parts(&self, at: BoundExpr) -> Vec<BoundExpr> {
        let parts = self.expr(at).parts().into_iter();
        parts.map(|node| BoundExpr { site: at.site.sibling(node), ..at }).collect()
    }

    /// With the store that holds it.
    pub(super) fn value(&mut self, at: BoundExpr) -> (&Store, ValueId) {
        let value = self.store().items.meaning(at.site);
        match value.is_open() {
            true => {
                let value = self.resolve(value, at.level);
                (self.scratch.store(), value)
            }
            false => (self.store(), value),
        }
    }

    /// `None` for poison.
    pub(super) fn text(&mut self, value: ValueId, level: usize) -> Option<String> {
        let finished = self.store();
        if !value.is_open() {
            return (!value.is_poison()).then(|| value_text::excerpt(finished, value));
        }
        let value = Some(self.resolve(value, level)).filter(|it| !it.is_poison())?;
        self.scratch.label_records(|record| finished.record_label(record));
        Some(value_text::excerpt(self.scratch.store(), value))
    }

    fn resolve(&mut self, value: ValueId, level: usize) -> ValueId {
        self.scratch.value_in(value, self.calls[level..].iter().copied(), Some(self.record), &[])
    }

    /// From a variable to what was written for it, one step out.
    pub(super) fn source(&self, at: BoundExpr) -> Option<(Origin, BoundExpr)> {
        let store = self.store();
        let Expr::Name(_) = self.expr(at) else { return None };
        if let Some(Referent::Declaration { name, value: Some(value) }) =
            store.items.referent(at.site)
        {
            return Some((Origin::Defvar, BoundExpr { site: name.sibling(value), ..at }));
        }
        let Kind::Variable(name) = store.values.kind(store.items.meaning(at.site)) else {
            return None;
        };
        (at.level..self.calls.len()).find_map(|level| {
            let call = &store.history.calls[self.calls[level]];
            let index = call.bindings.iter().position(|binding| binding.name == name)?;
            let binding = call.bindings[index];
            let origin = match call.callee {
                Callee::Iteration(_) => Origin::Loop,
                Callee::Multiclass(_) if index + 1 == call.bindings.len() => Origin::Defm,
                callee if binding.is_default => Origin::Default(callee),
                callee => Origin::Argument(callee),
            };
            Some((origin, written(binding, level)))
        })
    }
}

/// A default is written inside the template, among its other arguments.
pub(super) fn written(binding: Binding, level: usize) -> BoundExpr {
    BoundExpr { site: binding.written, level: level + usize::from(!binding.is_default) }
}
