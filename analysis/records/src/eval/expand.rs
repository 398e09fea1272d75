//! Expands the entries that wait in a multiclass or a loop until its variables are bound.

use smallvec::SmallVec;

use super::EvaluationCode::*;
use super::limits::PENDING_RECORDS;
use super::substitute::Substitution;
use super::{EvalError, Evaluator, LostNames};
use crate::hir::Operator;
use crate::store::{
    ANONYMOUS_PREFIX, Binding, Block, CallId, Check, Control, Derivation, Draft, Entry, Health,
    Kind, ValueId,
};

/// The cost of one iteration of a loop, beyond its entries.
const ITERATION_WORK: usize = 16;
const COPY_WORK: usize = 16;

/// The state of one expansion of a multiclass or a loop.
#[derive(Clone, Copy)]
pub(super) struct Expansion {
    /// The innermost iteration or `defm`. Its bindings and those around it are in force.
    pub(super) call: Option<CallId>,
    /// No loop lies between here and a `defm`.
    pub(super) is_direct: bool,
    /// No later expansion will bind more, so every loop must run now.
    pub(super) is_final: bool,
}

/// Where expanded entries are collected. With `None` they are defined at once.
type Sink<'a> = Option<&'a mut Vec<Entry>>;

impl Evaluator<'_> {
    pub(super) fn add_entry(&mut self, entry: Entry) {
        if let Some(block) = self.blocks.last_mut() {
            return block.push(entry);
        }
        match (entry, self.multiclass.is_some()) {
            (Entry::Block(block), is_pending) => {
                let mut entries = Vec::new();
                let expansion = Expansion { call: None, is_direct: false, is_final: !is_pending };
                self.expand_block(&block, expansion, &mut is_pending.then_some(&mut entries));
                self.add_to_multiclass(entries);
                if std::mem::take(&mut self.has_dropped_entries) {
                    self.lose_names_in(&block.entries);
                }
            }
            (entry, true) => self.add_to_multiclass([entry]),
            (Entry::Record(draft), false) => self.define(draft),
            (Entry::Check(check), false) => self.run_check(&check),
        }
    }

    pub(super) fn add_to_multiclass(&mut self, entries: impl IntoIterator<Item = Entry>) {
        let Some(multiclass) = &mut self.multiclass else { return };
        multiclass.entries.extend(entries);
        if multiclass.entries.len() > PENDING_RECORDS {
            (multiclass.entries, multiclass.is_incomplete) = (Vec::new(), true);
            self.give_up(format!("this multiclass holds more than {PENDING_RECORDS} records"));
        }
    }

    pub(super) fn expand(&mut self, entries: &[Entry], expansion: Expansion, into: &mut Sink<'_>) {
        let mut shared = None;
        for entry in entries {
            if into.as_ref().is_some_and(|pending| pending.len() > PENDING_RECORDS) {
                self.give_up(format!("this makes more than {PENDING_RECORDS} records at once"));
            }
            if !self.spend(COPY_WORK) {
                self.has_dropped_entries = true;
                return;
            }
            let with = shared.get_or_insert_with(|| self.active_bindings(expansion.call));
            let entry = match entry {
                Entry::Block(block) => {
                    self.expand_block(block, Expansion { is_direct: false, ..expansion }, into);
                    None
                }
                Entry::Record(draft) => {
                    self.expand_draft(draft, expansion, with).map(Entry::Record)
                }
                &Entry::Check(mut check) => {
                    self.substitute_check(&mut check, with);
                    Some(Entry::Check(Check { call: expansion.call, ..check }))
                }
            };
            match (entry, into.as_mut()) {
                (entry, Some(pending)) => pending.extend(entry),
                (entry, None) => {
                    entry.into_iter().for_each(|entry| self.add_entry(entry));
                    // The memoized results may have missed a name that is defined now.
                    shared = None;
                }
            }
        }
    }

    fn expand_draft(
        &mut self,
        template: &Draft,
        expansion: Expansion,
        with: &mut Substitution,
    ) -> Option<Draft> {
        let mut draft = template.clone();
        // `llvm-tblgen` copies a record's assertions, but not its dumps.
        draft.checks.retain(|check| check.condition.is_some());
        if let Expansion { call: Some(call), is_direct, .. } = expansion {
            let derivation = Derivation::Expanded { inner: draft.derivation, call, is_direct };
            draft.derivation = self.store.history.derivations.push(derivation);
        }
        self.muted_if(draft.health == Health::Incomplete, |this| {
            this.substitute_draft(&mut draft, with)
        });
        self.has_dropped_entries |= draft.name.is_poison();
        (!draft.name.is_poison()).then_some(draft)
    }

    fn active_bindings(&mut self, innermost: Option<CallId>) -> Substitution {
        let chain = innermost.into_iter().flat_map(|call| self.store.call_chain(call));
        let chain: SmallVec<[CallId; 8]> = chain.collect();
        let mut substitution = Substitution::new(&mut self.store.values);
        chain.iter().rev().for_each(|&id| substitution.bind_call(&self.store.history.calls[id]));
        substitution
    }

    fn expand_block(&mut self, block: &Block, expansion: Expansion, into: &mut Sink<'_>) {
        let mut with = self.active_bindings(expansion.call);
        let mut subject = self.substitute(block.subject, &mut with);
        if expansion.is_final && subject.is_open() {
            subject = self.finalize(block.control, subject, expansion);
        }
        match block.control {
            Control::Branch(wanted) if let Some(truth) = self.truth(subject) => {
                if truth == wanted {
                    self.expand(&block.entries, expansion, into);
                }
            }
            Control::Foreach(name) if let Some(elements) = self.elements(subject) => {
                for (value, index) in elements.into_iter().zip(0..) {
                    if !self.spend(ITERATION_WORK) {
                        self.has_dropped_entries = true;
                        return;
                    }
                    let binding = Binding::given(name, value, block.site);
                    let call = Some(self.store.history.iteration(index, binding, expansion.call));
                    self.expand(&block.entries, Expansion { call, ..expansion }, into);
                }
            }
            _ if subject.is_poison() => self.has_dropped_entries = true,
            control if let (Some(pending), false) = (into, expansion.is_final) => {
                let mut entries = Vec::new();
                self.expand(&block.entries, expansion, &mut Some(&mut entries));
                pending.push(Entry::Block(Block { control, subject, site: block.site, entries }));
            }
            control => {
                let needs = match control {
                    Control::Foreach(_) => "`foreach` needs a list",
                    Control::Branch(_) => "`if` needs a number",
                };
                let message =
                    format!("{needs} that is known by now, but gets `{}`", self.excerpt(subject));
                let error = self.fold_error(NotConstant, message).written_at(block.site);
                self.report(EvalError { call: expansion.call, ..error });
                self.has_dropped_entries = true;
            }
        }
    }

    /// A condition that looks up a name is resolved now, and not when a record is completed, as it
    /// decides which records there are.
    fn finalize(&mut self, control: Control, subject: ValueId, expansion: Expansion) -> ValueId {
        let mut with = self.active_bindings(expansion.call).finalizing();
        match (control, self.kind(subject), self.store.values.parts(subject)) {
            (Control::Branch(_), ..) => self.substitute(subject, &mut with),
            (_, Kind::Operation(Operator::If, _), &[test, then, otherwise]) => {
                let test = self.substitute(test, &mut with);
                self.operate(Operator::If, self.ty(subject), &[test, then, otherwise])
            }
            _ => subject,
        }
    }

    fn lose_names_in(&mut self, entries: &[Entry]) {
        for entry in entries {
            match entry {
                Entry::Record(draft) => self.lose_names_like(draft.name),
                Entry::Block(block) => self.lose_names_in(&block.entries),
                Entry::Check(_) => {}
            }
        }
    }

    /// Notes that records with a name like this were meant to exist.
    pub(super) fn lose_names_like(&mut self, name: ValueId) {
        match &mut self.multiclass {
            Some(multiclass) => multiclass.is_incomplete = true,
            None => {
                self.lose(LostNames::RecordsContaining(self.longest_known_part(name).to_owned()))
            }
        }
    }

    fn longest_known_part(&self, name: ValueId) -> &str {
        let (mut longest, mut rest) = ("", vec![name]);
        // A name shares its parts, so a full walk could take long.
        for _ in 0..100 {
            let Some(part) = rest.pop() else { break };
            match self.kind(part) {
                Kind::Text(text) if self.name(text).len() > longest.len() => {
                    longest = self.name(text)
                }
                Kind::AnonymousName(_) => return ANONYMOUS_PREFIX,
                Kind::Operation(Operator::StrConcat, _) => {
                    rest.extend(self.store.values.parts(part))
                }
                _ => {}
            }
        }
        longest
    }
}
