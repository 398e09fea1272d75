//! Evaluates each kind of statement, and enters and leaves those that enclose others.

use std::sync::Arc;

use super::EvaluationCode::*;
use super::assign::Let;
use super::scope::{Defset, Scope, ScopeKind};
use super::{Evaluator, LostNames, Owner, Parts, SideEffects};
use crate::hir::{self, NodeId, Operator, SetDomain, Statement, StatementKind};
use crate::store::{Block, Control, Entry, Global, Kind, Site, Symbol, Ty, ValueId, Variable};

/// How a statement changes the scopes of those in it or after it.
#[derive(Clone)]
pub(crate) enum ScopeEffect {
    Lets { lets: Arc<[Let]>, is_scope: bool },
    Defset(Defset),
    Local(Symbol, Variable),
}

impl Evaluator<'_> {
    /// Evaluates a statement, but not what a `let` or a `defset` encloses.
    pub(super) fn statement(&mut self, statement: &Statement) -> Option<ScopeEffect> {
        let is_broken = statement.broken;
        self.site = self.site_of(statement.keyword);
        self.outcome.side_effects.is_damaged |= is_broken;
        match &statement.kind {
            // The parser or the loader has reported one in the wrong place.
            StatementKind::Class { name, .. } | StatementKind::Multiclass { name, .. }
                if self.multiclass.is_some() || !self.blocks.is_empty() =>
            {
                self.lose(LostNames::StartingWith(name.text.to_string()));
            }
            StatementKind::Multiclass { name, parameters, parents, body } => {
                self.multiclass_statement(name, parameters, parents, body, is_broken);
            }
            StatementKind::Foreach { variable, domain, body } => {
                let list = self.muted_if(is_broken, |this| this.domain(domain));
                let element = self.element_type(list.0).unwrap_or(Ty::UNKNOWN);
                let (name, variable) = self.loop_variable(variable, element);
                self.scoped(ScopeKind::Block, |this| {
                    this.declare_local(name, variable);
                    this.block(Control::Foreach(name), list, body, is_broken);
                });
            }
            StatementKind::If { condition, then, otherwise } => {
                let subject = self.muted_if(is_broken, |this| this.value(*condition, None));
                let site = self.site_of(*condition);
                self.block(Control::Branch(true), (subject, site), then, is_broken);
                if let Some(otherwise) = otherwise {
                    self.block(Control::Branch(false), (subject, site), otherwise, is_broken);
                }
            }
            StatementKind::Include { path, occurrence } => self.include(path, *occurrence),
            _ => return self.muted_if(is_broken, |this| this.simple_statement(statement)),
        }
        None
    }

    fn simple_statement(&mut self, statement: &Statement) -> Option<ScopeEffect> {
        let is_broken = statement.broken;
        match &statement.kind {
            StatementKind::Class { name, parameters, body } => {
                self.class_statement(name, parameters, body, is_broken);
            }
            StatementKind::Def { name, body } => self.def(*name, body, is_broken),
            StatementKind::Defm { name, parents } => {
                let (name, site) = self.record_name_at(*name);
                let name = name.unwrap_or_else(|| self.anonymous_defm());
                self.defm((name, site), parents, is_broken);
            }
            StatementKind::Deftype { name, ty } => self.deftype(name, ty),
            StatementKind::Defvar(defvar) => {
                return self
                    .defvar(defvar)
                    .map(|(name, variable)| ScopeEffect::Local(name, variable));
            }
            StatementKind::Defset { ty, name, .. } => {
                return Some(ScopeEffect::Defset(self.defset(ty, name)));
            }
            StatementKind::Let { assignments, braced, is_open_ended, .. } => {
                let is_broken = is_broken || *is_open_ended;
                self.outcome.side_effects.is_damaged |= is_broken;
                let read = |tree| Let { is_broken, ..self.read_let(tree, None) };
                let lets = assignments.iter().map(read).collect();
                return Some(ScopeEffect::Lets { lets, is_scope: *braced && !is_broken });
            }
            StatementKind::Assert(_) | StatementKind::Dump(_) if is_broken => {}
            StatementKind::Assert(assert) => self.check(Some(assert.condition), assert.message),
            StatementKind::Dump(message) => self.check(None, *message),
            StatementKind::Error { names } => {
                self.multiclass.iter_mut().for_each(|multiclass| multiclass.is_incomplete = true);
                names.iter().for_each(|name| self.lose(LostNames::StartingWith(name.to_string())));
            }
            _ => {}
        }
        None
    }

    /// Runs statements that are part of the current item.
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.inline(statement, &[]));
    }

    fn inline(&mut self, statement: &Statement, children: &[hir::ItemTree]) {
        let Some(effect) = self.statement(statement) else { return };
        self.enter(&effect);
        if let StatementKind::Let { body, .. } | StatementKind::Defset { body, .. } =
            &statement.kind
        {
            self.statements(body);
        }
        self.inline_items(self.inclusion, children);
        self.leave(&effect);
    }

    /// An include inside a loop or a multiclass. At the top level the driver follows it.
    fn include(&mut self, path: &hir::Name, occurrence: u32) {
        self.store.environment.mark_volatile();
        let Some(input) = self.input else { return };
        match input.included(self.inclusion, path, occurrence) {
            Some(included) => {
                self.inline_items(included, &input.program.inclusions[included].hir.items)
            }
            None => self.lose(LostNames::Everything),
        }
    }

    fn inline_items(&mut self, inclusion: usize, items: &[hir::ItemTree]) {
        let Some(input) = self.input else { return };
        let outer = (self.inclusion, self.site);
        for tree in items {
            let key = self.store.items.key(input.files[inclusion], &tree.item);
            self.enter_item(inclusion, key);
            self.inline(&tree.item.statement, &tree.children);
        }
        (self.inclusion, self.site) = outer;
    }

    pub(crate) fn enter(&mut self, effect: &ScopeEffect) {
        let enclosing = &mut self.enclosing;
        match effect {
            ScopeEffect::Lets { lets, is_scope } => {
                enclosing.lets.extend_from_slice(lets);
                enclosing.scopes.extend(is_scope.then(|| Scope::new(ScopeKind::Block)));
            }
            ScopeEffect::Defset(defset) => {
                enclosing.defsets.push((*defset, enclosing.members.len()))
            }
            ScopeEffect::Local(name, variable) => self.declare_local(*name, *variable),
        }
    }

    /// Hands a top-level statement's defs to the `defset`s around it.
    pub(crate) fn collect(&mut self, side_effects: &SideEffects) {
        self.enclosing.members.extend_from_slice(&side_effects.members);
        if !side_effects.lost.is_empty() {
            self.enclosing.members.push(ValueId::POISON);
        }
    }

    /// Ends a top-level `let` or `defset`, which is no part of any statement in it.
    pub(crate) fn leave_statement(&mut self, effect: &ScopeEffect) {
        self.store.environment.begin_statement();
        self.is_exhausted = false;
        self.leave(effect);
    }

    fn leave(&mut self, effect: &ScopeEffect) {
        let enclosing = &mut self.enclosing;
        match effect {
            ScopeEffect::Lets { lets, is_scope } => {
                enclosing.lets.truncate(enclosing.lets.len() - lets.len());
                enclosing.scopes.truncate(enclosing.scopes.len() - usize::from(*is_scope));
            }
            ScopeEffect::Defset(_) => {
                let Some((defset, start)) = enclosing.defsets.pop() else { return };
                let members = Parts::from_slice(&enclosing.members[start..]);
                let value = self.make_list(defset.element, &members);
                if defset.defines {
                    let variable = Variable { value, name: defset.site, written: None };
                    self.define_variable(Global::Variable(defset.name), variable);
                }
            }
            ScopeEffect::Local(..) => {}
        }
    }

    fn defset(&mut self, written: &hir::Type, name: &hir::Name) -> Defset {
        let ty = self.resolve_type(written);
        let element = self.store.types.element(ty).unwrap_or(Ty::UNKNOWN);
        if element == Ty::UNKNOWN && ty != Ty::UNKNOWN {
            let ty = self.store.type_text(ty);
            let message = format!("a `defset` is a list, so its type would be `list<{ty}>`");
            self.fail_at(written.node, TypeMismatch, message);
        }
        let defines = self.is_free_globally(name);
        Defset { name: self.symbol(&name.text), site: self.site_of(name.node), element, defines }
    }

    fn check(&mut self, condition: Option<NodeId>, message: NodeId) {
        let check = self.read_check(condition, message);
        self.site = check.site;
        self.add_entry(Entry::Check(check));
    }

    fn def(&mut self, name: Option<NodeId>, body: &hir::RecordBody, is_broken: bool) {
        let (written, site) = self.record_name_at(name);
        let name = written.unwrap_or_else(|| self.anonymous_name());
        let (mut draft, _) = self.read_record((name, site), is_broken, body, |_| ());
        draft.is_anonymous = written.is_none();
        self.site = site;
        match name {
            ValueId::POISON => self.lose_names_like(name),
            _ => self.add_entry(Entry::Record(draft)),
        }
    }

    /// In a multiclass, a name that does not mention `NAME` starts with it.
    fn record_name_at(&mut self, node: Option<NodeId>) -> (Option<ValueId>, Site) {
        let Some(node) = node else { return (None, self.site) };
        let own_name = self.multiclass.as_ref().map(|multiclass| multiclass.signature.own_name);
        self.owner = if own_name.is_some() { Owner::Draft } else { Owner::None };
        let name = self.pasted_value(node, Some(Ty::STRING));
        self.owner = Owner::None;
        let name = match own_name {
            Some(own) if !self.store.values.variables(name).contains(&own) => {
                Some(self.after_own_name(own, name))
            }
            _ if name == ValueId::UNSET => None,
            _ if !matches!(self.ty(name), Ty::STRING | Ty::UNKNOWN) => {
                let message =
                    format!("a record's name must be a string, but {}", self.describe(name));
                Some(self.fail_at(node, TypeMismatch, message))
            }
            _ => Some(name),
        };
        (name, self.site_of(node))
    }

    fn after_own_name(&mut self, own_name: Symbol, rest: ValueId) -> ValueId {
        let own_name = self.store.values.variable(own_name, true, Ty::STRING);
        self.operate(Operator::StrConcat, Ty::STRING, &[own_name, rest])
    }

    fn anonymous_name(&mut self) -> ValueId {
        let record = self.draw_name();
        self.make(Kind::AnonymousName(record), Ty::STRING, &[])
    }

    fn anonymous_defm(&mut self) -> ValueId {
        let name = self.anonymous_name();
        let own_name = self.multiclass.as_ref().map(|multiclass| multiclass.signature.own_name);
        own_name.map_or(name, |own_name| self.after_own_name(own_name, name))
    }

    fn domain(&mut self, domain: &SetDomain) -> (ValueId, Site) {
        let (numbers, node) = match domain {
            &SetDomain::Value(node) => {
                let value = self.value(node, None);
                if value.is_poison() || self.element_type(value).is_some() {
                    return (value, self.site_of(node));
                }
                if self.ty(value) != Ty::INT {
                    let message =
                        format!("`foreach` needs a list or a range, but {}", self.describe(value));
                    return (self.fail_at(node, TypeMismatch, message), self.site);
                }
                (self.constant(node, value).map(|number| vec![number]), Some(node))
            }
            SetDomain::Ranges(pieces) => {
                (self.constant_ranges(pieces), pieces.first().map(|piece| piece.start))
            }
        };
        let list = numbers.map_or(ValueId::POISON, |numbers| {
            let numbers: Parts = numbers.iter().map(|&n| self.store.values.int(n.into())).collect();
            self.make(Kind::List, Ty::INT_LIST, &numbers)
        });
        (list, node.map_or(self.site, |node| self.site_of(node)))
    }

    fn block(
        &mut self,
        control: Control,
        (subject, site): (ValueId, Site),
        body: &[Statement],
        is_broken: bool,
    ) {
        self.blocks.push(Vec::new());
        self.scoped(ScopeKind::Block, |this| this.statements(body));
        let entries = self.blocks.pop().unwrap_or_default();
        let subject = if is_broken { ValueId::POISON } else { subject };
        self.site = site;
        self.add_entry(Entry::Block(Block { control, subject, site, entries }));
    }
}
