//! The names of records, variables, templates and fields.

use records::store::{ClassId, Global, Signature, Site, Store};
use rustc_hash::FxHashMap;
use syntax::{Operator, SyntaxKind, SyntaxNode, SyntaxToken};

use super::CompletionKind::{Class, Field, Multiclass, Variable};
use super::completer::{Candidate, Completer, MatchKind, Rank};
use super::dags::{DagSlot, takes_operands};
use super::expected::expected;
use super::scope::{assignable_fields, locals, possible_fields, shape_of};
use super::shape::Shape;
use super::{CompletionKind, keywords};
use crate::semantics::{calls, is_word_char};

/// What can stand at the cursor.
struct Expectation<'s> {
    store: &'s Store,
    shape: Shape,
    in_dag: Option<(DagSlot, Vec<ClassId>)>,
}

impl<'s> Expectation<'s> {
    fn at(cx: &Completer<'s>, value: &SyntaxNode) -> Expectation<'s> {
        let store = cx.store;
        let with_classes = |slot: DagSlot| {
            (slot, slot.classes.iter().filter_map(|it| store.find_class(it.0)).collect())
        };
        let in_dag = DagSlot::at(cx, value).map(with_classes);
        Expectation { store, shape: expected(cx, value), in_dag }
    }

    fn accepts(&self, shape: &Shape) -> bool {
        match (&self.in_dag, shape) {
            (None, _) => shape.fits(&self.shape, self.store),
            (Some(_), Shape::Unknown) => true,
            (Some((slot, _)), Shape::Dag) => slot.is_argument,
            (Some((_, classes)), _) => classes.iter().any(|&it| shape.derives_from(it, self.store)),
        }
    }

    fn accepts_a_field_of(&self, shape: &Shape) -> bool {
        shape.fields(self.store).any(|field| self.accepts(&Shape::of(self.store, field.ty)))
    }
}

pub(super) fn value(cx: &mut Completer<'_>, node: &SyntaxNode) -> Option<()> {
    let (store, outer) = (cx.store, node.parent()?);
    if declares(node) {
        return None;
    }
    let wanted = Expectation::at(cx, node);
    for local in locals(store, node) {
        if !cx.matches(&local.name) {
            continue;
        }
        let shape = local.shape(store);
        let may_lead_there =
            wanted.in_dag.is_some() || matches!(shape, Shape::Record(..) | Shape::List(_));
        let rank = match (local.kind, wanted.accepts(&shape)) {
            (Field, true) => Rank::Inherited,
            (_, true) => Rank::Local,
            (Variable, false) if may_lead_there => Rank::Remote,
            _ => continue,
        };
        let candidate = Candidate::Plain(local.kind, local.type_text(store));
        cx.add(local.name, rank, candidate);
    }
    // Any other name would be pasted as it is spelt.
    let is_pasted = outer.kind() == SyntaxKind::Paste
        && (node.prev_sibling().is_some() || names_a_record(&outer))
        && !matches!(shape_of(store, &outer), Shape::List(_));
    if is_pasted {
        return Some(());
    }
    if wanted.in_dag.is_none() && wanted.accepts(&Shape::Number) {
        keywords::add(cx, &["true", "false"], Rank::Global);
    }
    if outer.kind() == SyntaxKind::ArgumentList {
        argument_name(cx, node, " =");
    }
    globals(cx, &wanted, Rank::Global, |shape| wanted.accepts(shape));
    if wanted.in_dag.as_ref().is_none_or(|(slot, _)| slot.instances) {
        classes(cx, true, |class| wanted.accepts(&Shape::of_class(class)));
    }
    // Typing on may bring a record of which only a field fits, as in `SchedWriteFAdd.XMM`.
    cx.is_incomplete = true;
    if cx.lacks_prefix_match() {
        cx.loosest = MatchKind::Prefix;
        let mut by_layout = FxHashMap::default();
        globals(cx, &wanted, Rank::Remote, |shape| match *shape {
            Shape::Record(_, Some(layout)) => {
                *by_layout.entry(layout).or_insert_with(|| wanted.accepts_a_field_of(shape))
            }
            _ => wanted.accepts_a_field_of(shape),
        });
        if wanted.in_dag.is_none() {
            classes(cx, true, |class| wanted.accepts_a_field_of(&Shape::of_class(class)));
        }
    }
    Some(())
}

/// The name of a `def`, or the variable of an operator.
fn declares(value: &SyntaxNode) -> bool {
    use Operator::{Filter, Foldl, Foreach, Sort};
    let role = value.parent().and_then(|outer| {
        calls::operator(&outer).zip(calls::operands(&outer).position(|it| it == *value))
    });
    names_a_record(value) || matches!(role, Some((Filter | Foreach | Sort, 0) | (Foldl, 2 | 3)))
}

fn names_a_record(value: &SyntaxNode) -> bool {
    value.parent().is_some_and(|it| matches!(it.kind(), SyntaxKind::Def | SyntaxKind::Defm))
}

/// The string in `!cast<Class>("…")`.
pub(super) fn cast(cx: &mut Completer<'_>, token: &SyntaxToken, typed: &str) -> Option<()> {
    let operation = token.parent()?.parent()?;
    let shape = match (calls::operator(&operation)?, Shape::declared_in(cx.store, &operation)?) {
        (Operator::Cast | Operator::Exists, shape @ Shape::Record(..)) => shape,
        _ => return None,
    };
    cx.typed = typed.strip_prefix('"')?.to_owned();
    let wanted = Expectation { store: cx.store, shape, in_dag: None };
    records(cx, &wanted, Rank::Global, |shape| wanted.accepts(shape));
    Some(())
}

fn globals(
    cx: &mut Completer<'_>,
    wanted: &Expectation<'_>,
    rank: Rank,
    mut is_wanted: impl FnMut(&Shape) -> bool,
) {
    let store = cx.store;
    for global in store.defined_globals() {
        if let Global::Variable(name) = global
            && cx.matches(&store.symbols[name])
            && let Some(variable) = store.variable(global)
            && is_wanted(&Shape::of_value(store, variable.value))
        {
            let ty = store.type_text(store.values.ty(variable.value));
            let candidate = Candidate::Plain(Variable, ty);
            cx.add_from(variable.name, &store.symbols[name], rank, candidate);
        }
    }
    records(cx, wanted, rank, is_wanted);
}

fn records(
    cx: &mut Completer<'_>,
    wanted: &Expectation<'_>,
    rank: Rank,
    mut is_wanted: impl FnMut(&Shape) -> bool,
) {
    let store = cx.store;
    let slot = wanted.in_dag.as_ref().map(|&(slot, _)| slot);
    for record in cx.evaluation.all_records().filter(|record| !record.is_anonymous()) {
        if let Some(name) = store.records[record.id()].name.map(|it| &store.symbols[it])
            && cx.matches(name)
            && (slot.is_some_and(|it| it.names.contains(&name))
                || is_wanted(&Shape::of_record(store, record.id())))
            && name.chars().all(is_word_char)
            && !slot.is_some_and(|it| it.is_argument && takes_operands(record))
            && let Some(item) = store.body(record.id()).map(|body| body.item)
        {
            let statement = Site { item, node: store.items[item].hir.statement.keyword };
            cx.add_from(statement, name, rank, Candidate::Record(record));
        }
    }
}

fn classes(cx: &mut Completer<'_>, needs_arguments: bool, is_wanted: impl Fn(ClassId) -> bool) {
    let store = cx.store;
    for id in store.defined_classes() {
        if cx.matches(store.class_name(id))
            && is_wanted(id)
            && let Some(class) = store.class(id)
        {
            add_template(cx, &class.signature, Class, needs_arguments);
        }
    }
}

fn add_template<'a>(
    cx: &mut Completer<'a>,
    signature: &'a Signature,
    kind: CompletionKind,
    needs_arguments: bool,
) {
    let rank = if kind == Class { Rank::Class } else { Rank::Global };
    let candidate = Candidate::Template { signature, kind, needs_arguments };
    cx.add_from(signature.site, &cx.store.symbols[signature.name], rank, candidate);
}

/// The name in a `ClassRef`.
pub(super) fn template(cx: &mut Completer<'_>, call: &SyntaxNode) -> Option<()> {
    let (store, outer) = (cx.store, call.parent()?);
    let needs_arguments = calls::child(call, SyntaxKind::ArgumentList).is_none();
    if outer.kind() != SyntaxKind::ParentList {
        let wanted = Expectation::at(cx, call);
        classes(cx, needs_arguments, |class| wanted.accepts(&Shape::of_class(class)));
        return Some(());
    }
    let statement = outer.parent()?;
    if calls::takes_multiclass(call) {
        for global in store.defined_globals() {
            if let Global::Multiclass(name) = global
                && let Some(multiclass) = store.multiclass(name)
            {
                add_template(cx, &multiclass.signature, Multiclass, needs_arguments);
            }
        }
    }
    // A `defm` can have classes after its multiclasses.
    if !calls::takes_multiclass(call)
        || statement.kind() == SyntaxKind::Defm && call.prev_sibling().is_some()
    {
        classes(cx, needs_arguments, |_| true);
    }
    Some(())
}

pub(super) fn ty(cx: &mut Completer<'_>, node: &SyntaxNode) -> Option<()> {
    let (store, outer) = (cx.store, node.parent()?);
    if outer.kind() == SyntaxKind::FieldDeclaration && outer.first_token() == node.first_token() {
        keywords::add(cx, keywords::MEMBERS, Rank::Local);
    }
    keywords::add(cx, keywords::TYPES, Rank::Global);
    for global in store.defined_globals() {
        if let Global::TypeAlias(name) = global
            && let Some(alias) = store.variable(global)
        {
            let ty = store.type_text(store.values.ty(alias.value));
            let candidate = Candidate::Plain(Class, ty);
            cx.add_from(alias.name, &store.symbols[name], Rank::Class, candidate);
        }
    }
    classes(cx, false, |_| true);
    Some(())
}

pub(super) fn assigned_field(cx: &mut Completer<'_>, assignment: &SyntaxNode) -> Option<()> {
    let (near, far) = (assignable_fields(cx.store, assignment), possible_fields(cx, assignment));
    for (fields, rank) in [(near, Rank::Local), (far, Rank::Global)] {
        for field in fields {
            let candidate = Candidate::Plain(Field, field.type_text(cx.store));
            cx.add(field.name, rank, candidate);
        }
    }
    Some(())
}

pub(super) fn accessed_field(cx: &mut Completer<'_>, access: &SyntaxNode) -> Option<()> {
    let (store, wanted) = (cx.store, Expectation::at(cx, access));
    for field in shape_of(store, &access.first_child()?).fields(store) {
        let rank =
            if wanted.accepts(&Shape::of(store, field.ty)) { Rank::Local } else { Rank::Remote };
        let candidate = Candidate::Plain(Field, store.type_text(field.ty));
        cx.add(&store.symbols[field.name], rank, candidate);
    }
    Some(())
}

/// The parameters that no other argument gives.
pub(super) fn argument_name(
    cx: &mut Completer<'_>,
    argument: &SyntaxNode,
    suffix: &str,
) -> Option<()> {
    let (store, call) = (cx.store, argument.parent()?.parent()?);
    let signature = calls::signature(store, &call)?;
    let others = calls::arguments(&call).enumerate().filter(|(_, other)| other != argument);
    let given: Vec<_> =
        others.filter_map(|(at, other)| calls::index_of(store, signature, at, &other)).collect();
    let parameters = signature.parameters.iter().enumerate();
    for (_, parameter) in parameters.filter(|(at, _)| !given.contains(at)) {
        let candidate = Candidate::Plain(Variable, store.type_text(parameter.ty));
        cx.add(format!("{}{suffix}", &store.symbols[parameter.name]), Rank::Remote, candidate);
    }
    Some(())
}
