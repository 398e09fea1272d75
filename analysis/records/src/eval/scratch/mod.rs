//! Computes what an expression in a template came to for one record, without writing to its store.
//!
//! The expression and its variables' values are copied to a scratch store, and evaluated there.

mod copy;

use rustc_hash::FxHashMap;

pub(super) use self::copy::Origin;
use super::Evaluator;
use super::substitute::Substitution;
use crate::store::{Binding, CallId, Derivation, RecordId, Site, Store, Symbol, ValueId};

/// Takes the ids of the finished store, and gives values of the scratch store.
pub struct Scratch<'a> {
    evaluator: Evaluator<'a>,
    finished: &'a Store,
    /// The variables that each open value mentions.
    mentions: FxHashMap<ValueId, Vec<Symbol>>,
    record: Option<RecordId>,
    /// Those that lead out to the record, the innermost first.
    calls: Vec<CallId>,
    /// What the call at each level binds, as far as it was needed.
    bound: FxHashMap<(usize, Symbol), ValueId>,
}

impl<'a> Scratch<'a> {
    pub fn new(
        scratch: &'a mut Store,
        finished: &'a Store,
        check_cancelled: &'a (dyn Fn() + Sync),
    ) -> Scratch<'a> {
        scratch.is_llvm_16 = finished.is_llvm_16;
        let origin = Some(Box::new(Origin::new(finished)));
        let evaluator = Evaluator { origin, check_cancelled, ..Evaluator::inspector(scratch) };
        let (mentions, record, calls, bound) = Default::default();
        Scratch { evaluator, finished, mentions, record, calls, bound }
    }

    pub fn store(&self) -> &Store {
        self.evaluator.store
    }

    /// The steps taken so far, of about ten nanoseconds each.
    pub fn work(&self) -> u64 {
        self.evaluator.outcome.work
    }

    /// Takes the variables from these calls from now on, and the fields from the record.
    pub fn enter(&mut self, record: RecordId, mut calls: Vec<CallId>) {
        // A class value is complete in itself, so the loops around its use bind nothing in it.
        if let Some(body) = self.finished.body(record)
            && let Derivation::Instance { call, .. } =
                self.finished.history.derivations[body.derivation]
            && let Some(own) = calls.iter().position(|&it| it == call)
        {
            calls.truncate(own + 1);
        }
        self.evaluator.spend(calls.len());
        (self.record, self.calls) = (Some(record), calls);
        self.bound.clear();
    }

    /// Poison if it has none. `locals` has the variables of the operators around the expression.
    pub fn value(&mut self, expression: Site, locals: &[(Symbol, ValueId)]) -> ValueId {
        self.resolve(self.finished.items.meaning(expression), 0, locals)
    }

    /// A loop variable, or a template argument by its qualified name.
    pub fn variable(&mut self, name: Symbol) -> ValueId {
        self.lookup(name, 0).unwrap_or(ValueId::POISON)
    }

    /// Names each copy of a record that has no name, for printing.
    pub fn finish(self, label: impl Fn(RecordId) -> String) {
        let store = self.evaluator.store;
        for (copy, original) in self.evaluator.origin.into_iter().flat_map(|it| it.records) {
            if self.finished.records[original].name.is_none() {
                store.records[copy].name = Some(store.symbols.intern(&label(original)));
            }
        }
    }

    /// For a value that was written inside the calls from `level` on.
    fn resolve(&mut self, value: ValueId, level: usize, locals: &[(Symbol, ValueId)]) -> ValueId {
        let (finished, copy) = (self.finished, self.evaluator.copy(self.finished, value));
        if !copy.is_open() {
            return copy;
        }
        let names = self.mentions.entry(value).or_insert_with(|| finished.values.variables(value));
        let mut with = Substitution::new(&mut self.evaluator.store.values).finalizing();
        for name in names.clone() {
            let local = locals.iter().rfind(|&&(it, _)| it == name).map(|&(_, value)| value);
            if let Some(value) = local.or_else(|| self.lookup(name, level)) {
                with.bind(self.evaluator.symbol(&finished.symbols[name]), false, value);
            }
        }
        self.evaluator.substitute(copy, &mut with)
    }

    fn lookup(&mut self, name: Symbol, from: usize) -> Option<ValueId> {
        let Some((level, binding)) = self.binding(name, from) else {
            return self.member(name);
        };
        if let Some(&known) = self.bound.get(&(level, name)) {
            return Some(known);
        }
        // A default is written inside the template, among its other arguments.
        let outer = level + usize::from(!binding.is_default);
        let value = self.resolve(binding.value, outer, &[]);
        self.bound.insert((level, name), value);
        Some(value)
    }

    fn binding(&self, name: Symbol, from: usize) -> Option<(usize, Binding)> {
        (from..self.calls.len()).find_map(|level| {
            let call = &self.finished.history.calls[self.calls[level]];
            Some((level, *call.bindings.iter().find(|it| it.name == name)?))
        })
    }

    /// A field of the record, or the `NAME` of one of its classes.
    fn member(&mut self, name: Symbol) -> Option<ValueId> {
        let (finished, record) = (self.finished, self.record?);
        if finished.symbols[name].ends_with(":NAME") {
            return Some(self.evaluator.string(&finished.record_name(record)));
        }
        let body = finished.body(record)?;
        Some(self.evaluator.copy(finished, body.values[finished.layouts.slot(body.layout, name)?]))
    }
}
