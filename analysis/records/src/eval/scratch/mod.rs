//! Computes what an expression in a template came to for one record, without writing to its store.
//!
//! The expression and its variables' values are copied to a scratch store, and evaluated there.

mod copy;

use rustc_hash::FxHashMap;

pub(super) use self::copy::Origin;
use super::Evaluator;
use super::substitute::Substitution;
use crate::store::{Binding, CallId, Derivation, Kind, RecordId, Site, Store, Symbol, ValueId};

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

    /// Lends out a scratch store for tracing, which repeats lookups as if evaluation had ended.
    pub fn with<T>(finished: &Store, work: impl FnOnce(&mut Scratch<'_>) -> T) -> T {
        let mut store = Store::new();
        let mut scratch = Scratch::new(&mut store, finished, &|| ());
        scratch.evaluator.origin().repeats_lookups = true;
        work(&mut scratch)
    }

    pub fn finished(&self) -> &'a Store {
        self.finished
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

    /// The result of a value that was written inside these calls. Each has its own limit on work.
    pub fn value_in(
        &mut self,
        value: ValueId,
        calls: impl IntoIterator<Item = CallId>,
        record: Option<RecordId>,
        locals: &[(Symbol, ValueId)],
    ) -> ValueId {
        (self.evaluator.outcome.work, self.evaluator.is_exhausted) = (0, false);
        self.record = record;
        self.calls.clear();
        self.calls.extend(calls);
        self.bound.clear();
        self.resolve(value, 0, locals)
    }

    /// The record of the finished store that a value of the scratch store stands for.
    pub fn original(&self, value: ValueId) -> Option<RecordId> {
        let Kind::Record(copy) = self.store().values.kind(value) else { return None };
        self.evaluator.origin.as_ref()?.records.get(&copy).copied()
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
    pub fn label_records(&mut self, label: impl Fn(RecordId) -> String) {
        let store = &mut *self.evaluator.store;
        for (&copy, &original) in self.evaluator.origin.iter().flat_map(|it| &it.records) {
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
