//! Multiclasses and loops: entries wait in them until their variables are bound.

use std::sync::Arc;

use super::arguments::Passing;
use super::limits::PENDING_RECORDS;
use super::scope::ScopeKind;
use super::substitute::Substitution;
use super::{Cause, Evaluator, Fault, Lost, Namespace};
use crate::diagnostics::codes::EvaluationCode;
use crate::hir::{self, Operator};
use crate::store::{
    ANONYMOUS_PREFIX, Action, Binding, Block, Call, CallId, Callee, Check, Control, Draft, Entry,
    Health, Kind, Lineage, Multiclass, Recipe, Referent, Site, Ty, ValueId,
};

/// What one round of a loop takes beyond its entries.
const ROUND_WORK: usize = 16;
const COPY_WORK: usize = 16;

/// One expansion, and where it stands.
#[derive(Clone, Copy)]
struct Expansion {
    /// The innermost round or `defm`. Its bindings and those around it are in force.
    call: Option<CallId>,
    /// No loop lies between here and a `defm`.
    is_direct: bool,
    /// No later expansion will bind more, so every loop must run now.
    is_final: bool,
}

/// Entries are collected, or else defined at once.
type Destination<'a> = Option<&'a mut Vec<Entry>>;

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

    fn add_to_multiclass(&mut self, entries: impl IntoIterator<Item = Entry>) {
        let Some(multiclass) = &mut self.multiclass else { return };
        multiclass.entries.extend(entries);
        if multiclass.entries.len() > PENDING_RECORDS {
            (multiclass.entries, multiclass.is_incomplete) = (Vec::new(), true);
            self.give_up(format!("this multiclass holds more than {PENDING_RECORDS} records"));
        }
    }

    pub(super) fn multiclass_statement(
        &mut self,
        name: &hir::Name,
        parameters: &[hir::Parameter],
        parents: &[hir::ClassRef],
        body: &[hir::Statement],
        is_broken: bool,
    ) {
        let signature = self.signature(name, "::", is_broken);
        if let Some(earlier) = self.lookup_multiclass(signature.name).filter(|m| !m.is_incomplete) {
            return self
                .muted_if(is_broken, |this| this.report_duplicate(name, earlier.signature.site));
        }
        self.note_referent(name.node, Referent::Multiclass(signature.name));
        let own_name = (self.make_variable(signature.own_name, true, Ty::STRING), signature.site);
        self.multiclass =
            Some(Multiclass { signature, entries: Vec::new(), is_incomplete: is_broken });
        self.scoped(ScopeKind::Multiclass, |this| {
            this.muted_if(is_broken, |this| {
                this.declare_parameters(parameters);
                for parent in parents {
                    let mut entries = Vec::new();
                    this.expand_multiclass(parent, own_name, false, &mut entries);
                    this.add_to_multiclass(entries);
                }
            });
            this.statements(body);
        });
        let mut multiclass = self.multiclass.take().expect("the multiclass was opened above");
        if self.is_exhausted {
            (multiclass.entries, multiclass.is_incomplete) = (Vec::new(), true);
        }
        self.define_multiclass(multiclass);
    }

    /// A `defm`'s trailing classes and enclosing lets come after each record's own body.
    pub(super) fn defm(
        &mut self,
        (name, site): (ValueId, Site),
        parents: &[hir::ClassRef],
        is_broken: bool,
    ) {
        let multiclasses =
            1 + parents.iter().skip(1).take_while(|parent| !self.is_class(&parent.name)).count();
        let (multiclasses, classes) = parents.split_at(multiclasses.min(parents.len()));
        let mut entries = Vec::new();
        for reference in multiclasses {
            self.expand_multiclass(reference, (name, site), true, &mut entries);
        }
        let lets = self.surroundings.lets.clone();
        let recipe = self.store.history.recipes.push(Recipe { site, actions: Vec::new() });
        if !classes.is_empty() || !lets.is_empty() {
            for_each_draft(&mut entries, &mut |draft| {
                draft.lineage = self
                    .store
                    .history
                    .lineages
                    .push(Lineage::Amended { inner: draft.lineage, recipe });
            });
        }
        if is_broken {
            for_each_draft(&mut entries, &mut |draft| draft.health = Health::Incomplete);
            self.lose_names_like(name);
        }
        for reference in classes {
            let parent = self.parent(reference);
            let actions = &mut self.store.history.recipes[recipe].actions;
            actions.extend(parent.as_ref().map(|parent| Action::Inherit(parent.call)));
            for_each_draft(&mut entries, &mut |draft| match &parent {
                Some(parent) => self.inherit(draft, parent),
                None => draft.health = Health::Incomplete,
            });
        }
        let actions = lets.iter().map(|item| Action::Assign(item.assignment));
        self.store.history.recipes[recipe].actions.extend(actions);
        self.site = site;
        for_each_draft(&mut entries, &mut |draft| {
            lets.iter().for_each(|&item| self.assign(draft, item))
        });
        entries.into_iter().for_each(|entry| self.add_entry(entry));
    }

    fn is_class(&mut self, name: &hir::Name) -> bool {
        let name = self.symbol(&name.text);
        let class = self.store.class_id(name);
        self.lookup_class(class).is_some()
    }

    fn multiclass_named(&mut self, reference: &hir::ClassRef) -> Option<Arc<Multiclass>> {
        let hir::Name { text, node } = &reference.name;
        let symbol = self.symbol(text);
        let Some(multiclass) = self.lookup_multiclass(symbol) else {
            let fault = self.fault_at(
                *node,
                EvaluationCode::UnknownMulticlass,
                format!("there is no multiclass `{text}`"),
            );
            self.report(fault.caused_by(Cause::Undefined(Namespace::Multiclasses, symbol)));
            self.stray_arguments(reference);
            return None;
        };
        self.note_referent(*node, Referent::Multiclass(symbol));
        Some(multiclass)
    }

    fn expand_multiclass(
        &mut self,
        reference: &hir::ClassRef,
        (name, written): (ValueId, Site),
        is_defm: bool,
        into: &mut Vec<Entry>,
    ) {
        let passing = if is_defm { Passing::Cast } else { Passing::AsWritten };
        let found = self.multiclass_named(reference).and_then(|multiclass| {
            Some((self.arguments(&multiclass.signature, reference, passing)?, multiclass))
        });
        let Some((arguments, multiclass)) = found else {
            // It may have been meant as a trailing class.
            for_each_draft(into, &mut |draft| draft.health = Health::Incomplete);
            return self.lose_names_like(name);
        };
        let mut bindings = multiclass.signature.bind(&arguments);
        bindings.push(Binding {
            name: multiclass.signature.own_name,
            value: name,
            written,
            is_default: false,
        });
        self.site = self.site_of(reference.name.node);
        let call = Call {
            site: self.site,
            callee: Callee::Multiclass(multiclass.signature.name),
            bindings: bindings.into(),
            outer: None,
        };
        let expansion = Expansion {
            call: Some(self.store.history.calls.push(call)),
            is_direct: is_defm,
            is_final: self.multiclass.is_none() && self.blocks.is_empty(),
        };
        self.expand(&multiclass.entries, expansion, &mut Some(into));
        if std::mem::take(&mut self.has_dropped_entries) || multiclass.is_incomplete {
            self.lose_names_like(name);
        }
    }

    fn expand(&mut self, entries: &[Entry], expansion: Expansion, into: &mut Destination<'_>) {
        let mut shared = None;
        for entry in entries {
            if into.as_ref().is_some_and(|pending| pending.len() > PENDING_RECORDS) {
                self.give_up(format!("this makes more than {PENDING_RECORDS} records at once"));
            }
            if !self.spend(COPY_WORK) {
                self.has_dropped_entries = true;
                return;
            }
            let with = shared.get_or_insert_with(|| self.bindings_in_force(expansion.call));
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
                    // A name that was unknown to the remembered results may be defined now.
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
        if let Expansion { call: Some(call), is_direct, .. } = expansion {
            let lineage = Lineage::Expanded { inner: draft.lineage, call, is_direct };
            draft.lineage = self.store.history.lineages.push(lineage);
        }
        self.muted_if(draft.health == Health::Incomplete, |this| {
            this.substitute_draft(&mut draft, with)
        });
        self.has_dropped_entries |= draft.name.is_poison();
        (!draft.name.is_poison()).then_some(draft)
    }

    fn bindings_in_force(&mut self, innermost: Option<CallId>) -> Substitution {
        let chain = innermost.into_iter().flat_map(|call| self.store.call_chain(call));
        let (chain, calls) =
            (chain.collect::<smallvec::SmallVec<[CallId; 8]>>(), &self.store.history.calls);
        let mut substitution = Substitution::new(&mut self.store.values);
        for call in chain.into_iter().rev().map(|id| &calls[id]) {
            let is_argument = !matches!(call.callee, Callee::Round(_));
            call.bindings
                .iter()
                .for_each(|binding| substitution.bind(binding.name, is_argument, binding.value));
        }
        substitution
    }

    fn expand_block(&mut self, block: &Block, expansion: Expansion, into: &mut Destination<'_>) {
        let mut with = self.bindings_in_force(expansion.call);
        let mut subject = self.substitute(block.subject, &mut with);
        if expansion.is_final && subject.is_open() {
            subject = self.settle_choice(block.control, subject, expansion);
        }
        match block.control {
            Control::Branch(wanted) if let Some(truth) = self.truth(subject) => {
                if truth == wanted {
                    self.expand(&block.entries, expansion, into);
                }
            }
            Control::Foreach(name) if let Some(elements) = self.elements(subject) => {
                for (value, round) in elements.into_iter().zip(0..) {
                    if !self.spend(ROUND_WORK) {
                        self.has_dropped_entries = true;
                        return;
                    }
                    let bindings =
                        Box::new([Binding { name, value, written: block.site, is_default: false }]);
                    let call = Call {
                        site: block.site,
                        callee: Callee::Round(round),
                        bindings,
                        outer: expansion.call,
                    };
                    let call = Some(self.store.history.calls.push(call));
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
                let fault = self.fault(EvaluationCode::NotConstant, message).written_at(block.site);
                self.report(Fault { call: expansion.call, ..fault });
                self.has_dropped_entries = true;
            }
        }
    }

    /// How many records there are cannot wait for their completion, so a condition that looks up a
    /// name is settled now.
    fn settle_choice(
        &mut self,
        control: Control,
        subject: ValueId,
        expansion: Expansion,
    ) -> ValueId {
        let mut with = self.bindings_in_force(expansion.call).settling();
        match (control, self.store.values.kind(subject), self.store.values.parts(subject)) {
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
            None => self.lose(Lost::RecordsContaining(self.longest_known_part(name).to_owned())),
        }
    }

    fn longest_known_part(&self, name: ValueId) -> &str {
        let (mut longest, mut rest) = ("", vec![name]);
        // A name shares its parts, so a full walk could take long.
        for _ in 0..100 {
            let Some(part) = rest.pop() else { break };
            match self.store.values.kind(part) {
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

fn for_each_draft(entries: &mut [Entry], visit: &mut impl FnMut(&mut Draft)) {
    for entry in entries {
        match entry {
            Entry::Record(draft) => visit(draft),
            Entry::Block(block) => for_each_draft(&mut block.entries, visit),
            Entry::Check(_) => {}
        }
    }
}
