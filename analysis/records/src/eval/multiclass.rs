//! Defining multiclasses, and using them in a `defm` or as parents.

use std::sync::Arc;

use smallvec::SmallVec;

use super::EvaluationCode::*;
use super::arguments::Conversion;
use super::expand::Expansion;
use super::scope::ScopeKind;
use super::{Cause, EvalError, Evaluator, Namespace};
use crate::hir;
use crate::store::{
    Action, Binding, Callee, Derivation, Draft, Entry, Health, Multiclass, Recipe, Referent, Site,
    Ty, ValueId,
};

impl Evaluator<'_> {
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
            let earlier = earlier.signature.site;
            return self.muted_if(is_broken, |this| this.report_duplicate(name, earlier));
        }
        self.note_referent(name.node, Referent::Multiclass(signature.name));
        let own_name =
            (self.store.values.variable(signature.own_name, true, Ty::STRING), signature.site);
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
        let lets = self.enclosing.lets.clone();
        let recipe = self.store.history.recipes.push(Recipe { site, actions: SmallVec::new() });
        if !classes.is_empty() || !lets.is_empty() {
            for_each_draft(&mut entries, &mut |draft| {
                let amended = Derivation::Amended { inner: draft.derivation, recipe };
                draft.derivation = self.store.history.derivations.push(amended);
            });
        }
        if is_broken {
            for_each_draft(&mut entries, &mut |draft| draft.health = Health::Incomplete);
            self.lose_names_like(name);
        }
        if let Some(class) = classes.first()
            && let Some(dump) = first_dump(&entries)
        {
            let hir::Name { text, node } = &class.name;
            let message = format!(
                "`llvm-tblgen` crashes on giving the class `{text}` to a multiclass that holds a \
                 `dump`; move the `dump` into a `def`"
            );
            let error = self.error_at(*node, DumpWithTrailingClass, message);
            self.report(error.with_note(dump, "the `dump`"));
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

    /// A bit beyond the end of `bits`, which only an unchecked argument for a parent can ask for.
    #[cold]
    pub(super) fn missing_bit(&mut self, bits: ValueId) -> ValueId {
        let Some(error) = self.narrow_argument(self.ty(bits)) else { return ValueId::UNSET };
        match self.outcome.side_effects.errors.last() {
            Some(last) if last.site == error.site => ValueId::POISON,
            _ => self.report(error),
        }
    }

    /// Finds where a value of type `narrow` was passed for wider bits on the way to this record.
    fn narrow_argument(&mut self, narrow: Ty) -> Option<EvalError> {
        for call in self.store.calls_from(self.focus?.derivation, None) {
            let Callee::Multiclass(name) = self.store.history.calls[call].callee else { continue };
            let callee = self.lookup_multiclass(name)?;
            let (types, bindings) = (&self.store.types, &self.store.history.calls[call].bindings);
            let found = callee.signature.parameters.iter().zip(bindings).find(|(parameter, it)| {
                self.ty(it.value) == narrow && types.width(parameter.ty) > types.width(narrow)
            });
            if let Some((parameter, binding)) = found {
                let (argument, owner) = (self.name(parameter.name), self.name(name));
                let mismatch = self.mismatch(parameter.ty, binding.value);
                let message = format!("argument `{argument}` of `{owner}` must be {mismatch}");
                return Some(EvalError::new(TypeMismatch, binding.written, message));
            }
        }
        None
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
            let message = format!("there is no multiclass `{text}`");
            let error = self.error_at(*node, UnknownMulticlass, message);
            self.report(error.caused_by(Cause::Undefined(Namespace::Multiclasses, symbol)));
            self.check_arguments_alone(reference);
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
        let conversion = if is_defm { Conversion::Cast } else { Conversion::AsWritten };
        let found = self.multiclass_named(reference).and_then(|multiclass| {
            Some((self.arguments(&multiclass.signature, reference, conversion)?, multiclass))
        });
        let Some((arguments, multiclass)) = found else {
            // It may have been meant as a trailing class.
            for_each_draft(into, &mut |draft| draft.health = Health::Incomplete);
            return self.lose_names_like(name);
        };
        let own_name = Binding::given(multiclass.signature.own_name, name, written);
        let bindings = multiclass.signature.bind(&arguments, Some(own_name));
        self.site = self.site_of(reference.name.node);
        let callee = Callee::Multiclass(multiclass.signature.name);
        let expansion = Expansion {
            call: Some(self.store.history.call(self.site, callee, bindings)),
            is_direct: is_defm,
            is_final: self.multiclass.is_none() && self.blocks.is_empty(),
        };
        self.expand(&multiclass.entries, expansion, &mut Some(into));
        if std::mem::take(&mut self.has_dropped_entries) || multiclass.is_incomplete {
            self.lose_names_like(name);
        }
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

fn first_dump(entries: &[Entry]) -> Option<Site> {
    entries.iter().find_map(|entry| match entry {
        Entry::Check(check) => check.condition.is_none().then_some(check.site),
        Entry::Block(block) => first_dump(&block.entries),
        Entry::Record(_) => None,
    })
}
