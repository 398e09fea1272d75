//! The scopes around a statement, and name resolution in them.

use rustc_hash::FxHashMap;

use super::EvaluationCode::*;
use super::assign::Let;
use super::{Cause, Evaluator, LostNames, Namespace};
use crate::hir::{self, NodeId, Operator};
use crate::store::{
    Draft, Global, Health, Kind, Referent, Signature, Site, Store, Symbol, Ty, ValueId, Variable,
};

#[derive(Default)]
pub(super) struct ScopeStack {
    pub(super) scopes: Vec<Scope>,
    /// The outermost first.
    pub(super) lets: Vec<Let>,
    /// Each with the number of `members` that came before it.
    pub(super) defsets: Vec<(Defset, usize)>,
    pub(super) members: Vec<ValueId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Defset {
    pub(super) name: Symbol,
    pub(super) site: Site,
    pub(super) element: Ty,
    /// False if its name is taken.
    pub(super) defines: bool,
}

pub(super) struct Scope {
    kind: ScopeKind,
    pub(super) variables: FxHashMap<Symbol, Variable>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Block,
    /// Also has the fields and arguments of the class or def that is being read.
    Record,
    /// Also has the arguments of the multiclass that is being read.
    Multiclass,
}

impl Scope {
    pub(super) fn new(kind: ScopeKind) -> Scope {
        Scope { kind, variables: FxHashMap::default() }
    }
}

type Resolution = (ValueId, Option<Referent>);

impl Variable {
    fn resolution(self) -> Resolution {
        (self.value, Some(Referent::Declaration { name: self.name, value: self.written }))
    }
}

impl Evaluator<'_> {
    pub(super) fn scoped<T>(&mut self, kind: ScopeKind, work: impl FnOnce(&mut Self) -> T) -> T {
        self.enclosing.scopes.push(Scope::new(kind));
        let result = work(self);
        self.enclosing.scopes.pop();
        result
    }

    /// In a record's name and to the right of a paste, a name that is not local is plain text.
    pub(super) fn name_value(&mut self, node: NodeId, text: &str, is_pasted: bool) -> ValueId {
        let name = self.symbol(text);
        let resolution = match self.local(name) {
            None if is_pasted && self.may_have_lost_variable(text) => return ValueId::POISON,
            None if is_pasted => return ValueId::text(name, false),
            None => self.global(name).or_else(|| self.own_name(name)),
            local => local,
        };
        let Some((value, referent)) = resolution else {
            let may_be_a_field =
                self.record.as_ref().is_some_and(|(draft, _)| draft.health == Health::Incomplete);
            let may_be_an_argument =
                self.multiclass.as_ref().is_some_and(|m| m.signature.is_incomplete);
            let error = self.error_at(node, UnknownName, format!("`{text}` is not defined"));
            let error = error.caused_by(Cause::Undefined(Namespace::Values, name));
            return self.muted_if(may_be_a_field || may_be_an_argument, |this| this.report(error));
        };
        if let Some(referent) = referent {
            self.note_referent(node, referent);
        }
        value
    }

    /// Whether text that is no statement, earlier in this item, may have meant to declare `name`.
    fn may_have_lost_variable(&self, name: &str) -> bool {
        let mut lost = self.outcome.side_effects.lost.iter();
        lost.any(|lost| matches!(lost, LostNames::StartingWith(start) if start == name))
    }

    fn local(&mut self, name: Symbol) -> Option<Resolution> {
        if let Some(&(_, variable)) = self.binders.iter().rfind(|&&(bound, _)| bound == name) {
            return Some(variable.resolution());
        }
        // Inside an operator that binds a variable, `llvm-tblgen` looks at the record first.
        if !self.binders.is_empty()
            && let Some(member) = self.member_of_record(name)
        {
            return Some(member);
        }
        (0..self.enclosing.scopes.len()).rev().find_map(|index| {
            let scope = &self.enclosing.scopes[index];
            match (scope.variables.get(&name), scope.kind) {
                (Some(variable), _) => Some(variable.resolution()),
                (None, ScopeKind::Block) => None,
                (None, ScopeKind::Record) => self.member_of_record(name),
                (None, ScopeKind::Multiclass) => {
                    template_argument(self.store, &self.multiclass.as_ref()?.signature, name)
                }
            }
        })
    }

    fn member_of_record(&mut self, name: Symbol) -> Option<Resolution> {
        let &(Draft { layout, .. }, recipe) = self.record.as_ref()?;
        if let Some(field) = self.store.layouts.field(layout, name) {
            let value = self.store.values.variable(name, false, field.ty);
            return Some((value, Some(Referent::OwnField(recipe))));
        }
        template_argument(self.store, &self.class.as_ref()?.1, name)
    }

    /// A variable of a loop or an operator, which stands for itself.
    pub(super) fn loop_variable(&mut self, written: &hir::Name, ty: Ty) -> (Symbol, Variable) {
        let name = self.symbol(&written.text);
        let value = self.store.values.variable(name, false, ty);
        (name, Variable { value, name: self.site_of(written.node), written: None })
    }

    fn global(&mut self, name: Symbol) -> Option<Resolution> {
        match self.lookup_record(name) {
            (record, Some(value)) => Some((value, Some(Referent::Record(record)))),
            (_, None) => self.lookup_variable(Global::Variable(name)).map(Variable::resolution),
        }
    }

    /// A def may name itself. The lookup waits until it has all its parents.
    fn own_name(&mut self, name: Symbol) -> Option<Resolution> {
        let (draft, _) = self.record.as_ref()?;
        if self.multiclass.is_some() || draft.name != ValueId::text(name, false) {
            return None;
        }
        let (ty, text) = (self.store.parents[draft.parents].ty, draft.name);
        let referent = Referent::Record(self.lookup_record(name).0);
        Some((self.make(Kind::Operation(Operator::Cast, ty), ty, &[text]), Some(referent)))
    }

    /// Evaluates a `defvar`. One at the top level is defined here; a local one is returned.
    pub(super) fn defvar(&mut self, defvar: &hir::Defvar) -> Option<(Symbol, Variable)> {
        let name = self.symbol(&defvar.name.text);
        let is_free = match self.enclosing.scopes.is_empty() {
            true => self.is_free_globally(&defvar.name),
            false => self.is_free_locally(&defvar.name) && self.is_no_field(&defvar.name),
        };
        let value = self.value(defvar.value, None);
        let variable =
            Variable { value, name: self.site_of(defvar.name.node), written: Some(defvar.value) };
        if is_free && self.enclosing.scopes.is_empty() {
            self.define_variable(Global::Variable(name), variable);
            return None;
        }
        is_free.then_some((name, variable))
    }

    pub(super) fn declare_local(&mut self, name: Symbol, variable: Variable) {
        if let Some(scope) = self.enclosing.scopes.last_mut() {
            scope.variables.insert(name, variable);
        }
    }

    /// Reports a name that a def or a top-level variable has taken.
    pub(super) fn is_free_globally(&mut self, name: &hir::Name) -> bool {
        let symbol = self.symbol(&name.text);
        let (record, _) = self.lookup_record(symbol);
        let earlier = match self.body(record) {
            Some(body) => Some(self.store.written_site(self.store.bodies[body].derivation)),
            None => self.lookup_variable(Global::Variable(symbol)).map(|variable| variable.name),
        };
        earlier.inspect(|&earlier| self.report_duplicate(name, earlier)).is_none()
    }

    /// Reports a name that a variable of the innermost scope has taken.
    pub(super) fn is_free_locally(&mut self, name: &hir::Name) -> bool {
        let symbol = self.symbol(&name.text);
        let scope = self.enclosing.scopes.last();
        let earlier = scope.and_then(|scope| scope.variables.get(&symbol)).map(|v| v.name);
        earlier.inspect(|&earlier| self.report_duplicate(name, earlier)).is_none()
    }

    /// Reports a variable that is named like a field of the record that is being read.
    pub(super) fn is_no_field(&mut self, name: &hir::Name) -> bool {
        let symbol = self.symbol(&name.text);
        let layout = self.record.as_ref().map(|(draft, _)| draft.layout);
        let is_field = layout.is_some_and(|it| self.store.layouts.slot(it, symbol).is_some());
        if is_field {
            let text = &name.text;
            let message =
                format!("`{text}` is a field of this record, so no variable can have that name");
            self.fail_at(name.node, DuplicateDefinition, message);
        }
        !is_field
    }

    pub(super) fn report_duplicate(&mut self, name: &hir::Name, earlier: Site) {
        let message = format!("`{}` is already defined", name.text);
        let error = self.error_at(name.node, DuplicateDefinition, message);
        self.report(error.with_note(earlier, "first defined here"));
    }
}

fn template_argument(store: &mut Store, signature: &Signature, name: Symbol) -> Option<Resolution> {
    let Some(parameter) = signature.parameters.iter().find(|it| it.name == name) else {
        let is_name = &store.symbols[name] == "NAME";
        return is_name
            .then(|| (store.values.variable(signature.own_name, true, Ty::STRING), None));
    };
    let referent = Referent::declared_at(signature.site.sibling(parameter.node));
    Some((store.values.variable(parameter.qualified, true, parameter.ty), Some(referent)))
}
