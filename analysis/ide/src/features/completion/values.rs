//! The names of records, variables, templates and fields.

use records::store::{ClassId, Global, Signature, Site, Store};
use rustc_hash::FxHashMap;
use syntax::{Operator, SyntaxKind, SyntaxNode, SyntaxToken};

use super::dags::{Admitted, takes_operands};
use super::expected::expected;
use super::offers::{Candidate, Offers, Rank};
use super::scope::{assignable_fields, locals, shape_of};
use super::shape::Shape;
use super::{CompletionKind, Scene, words};
use crate::features::calls;

/// What can stand at the cursor.
struct Wanted<'s> {
    store: &'s Store,
    shape: Shape,
    in_dag: Option<(Admitted, Vec<ClassId>)>,
}

impl<'s> Wanted<'s> {
    fn at(scene: &Scene<'s>, value: &SyntaxNode) -> Wanted<'s> {
        let store = scene.store;
        let with_classes = |admitted: Admitted| {
            (admitted, admitted.classes.iter().filter_map(|it| store.find_class(it)).collect())
        };
        let in_dag = Admitted::at(scene, value).map(with_classes);
        Wanted { store, shape: expected(scene, value), in_dag }
    }

    fn accepts(&self, shape: &Shape) -> bool {
        match (&self.in_dag, shape) {
            (None, _) => shape.fits(&self.shape, self.store),
            (Some(_), Shape::Unknown) => true,
            (Some((admitted, _)), Shape::Dag) => admitted.is_argument,
            (Some((_, classes)), _) => classes.iter().any(|&it| shape.derives_from(it, self.store)),
        }
    }

    fn accepts_a_field_of(&self, shape: &Shape) -> bool {
        shape.fields(self.store).any(|field| self.accepts(&Shape::of(self.store, field.ty)))
    }
}

pub(super) fn value<'a>(
    scene: &Scene<'a>,
    node: &SyntaxNode,
    offers: &mut Offers<'a>,
) -> Option<()> {
    let (store, outer) = (scene.store, node.parent()?);
    if declares(node) {
        return None;
    }
    let wanted = Wanted::at(scene, node);
    for local in locals(store, node) {
        if !offers.matches(&local.name) {
            continue;
        }
        let shape = local.shape(store);
        let may_lead_there =
            wanted.in_dag.is_some() || matches!(shape, Shape::Record(..) | Shape::List(_));
        let rank = match (local.kind, wanted.accepts(&shape)) {
            (CompletionKind::Field, true) => Rank::Inherited,
            (_, true) => Rank::Local,
            (CompletionKind::Variable, false) if may_lead_there => Rank::Remote,
            _ => continue,
        };
        let candidate = Candidate::Plain(local.kind, local.type_text(store));
        offers.add(local.name, rank, candidate);
    }
    // Any other name would be pasted as it is spelt.
    let is_pasted = outer.kind() == SyntaxKind::Paste
        && (node.prev_sibling().is_some() || names_a_record(&outer))
        && !matches!(shape_of(store, &outer), Shape::List(_));
    if is_pasted {
        return Some(());
    }
    if wanted.in_dag.is_none() && wanted.accepts(&Shape::Number) {
        words::add(&["true", "false"], Rank::Global, offers);
    }
    if outer.kind() == SyntaxKind::ArgumentList {
        argument_name(scene, node, " =", offers);
    }
    globals(scene, &wanted, offers, Rank::Global, |shape| wanted.accepts(shape));
    if wanted.in_dag.as_ref().is_none_or(|(admitted, _)| admitted.instances) {
        classes(scene, offers, true, |class| wanted.accepts(&Shape::of_class(class)));
    }
    // As in `SchedWriteFAdd.XMM`.
    offers.is_incomplete = true;
    if offers.is_at_a_loss() {
        offers.be_strict();
        let mut by_layout = FxHashMap::default();
        globals(scene, &wanted, offers, Rank::Remote, |shape| match *shape {
            Shape::Record(_, Some(layout)) => {
                *by_layout.entry(layout).or_insert_with(|| wanted.accepts_a_field_of(shape))
            }
            _ => wanted.accepts_a_field_of(shape),
        });
        if wanted.in_dag.is_none() {
            classes(scene, offers, true, |class| {
                wanted.accepts_a_field_of(&Shape::of_class(class))
            });
        }
    }
    Some(())
}

/// The name of a `def`, or the variable of an operator.
fn declares(value: &SyntaxNode) -> bool {
    use Operator::{Filter, Foldl, Foreach, Sort};
    let role = value.parent().and_then(|outer| {
        Some((calls::operator(&outer)?, calls::operands(&outer).position(|it| it == *value)?))
    });
    names_a_record(value) || matches!(role, Some((Filter | Foreach | Sort, 0) | (Foldl, 2 | 3)))
}

fn names_a_record(value: &SyntaxNode) -> bool {
    value.parent().is_some_and(|it| matches!(it.kind(), SyntaxKind::Def | SyntaxKind::Defm))
}

/// The string in `!cast<Class>("…")`.
pub(super) fn cast<'a>(scene: &Scene<'a>, token: &SyntaxToken, typed: &str) -> Option<Offers<'a>> {
    let operation = token.parent()?.parent()?;
    let shape = match (calls::operator(&operation)?, Shape::declared_in(scene.store, &operation)?) {
        (Operator::Cast | Operator::Exists, shape @ Shape::Record(..)) => shape,
        _ => return None,
    };
    let mut offers = Offers::new(scene.store, typed.strip_prefix('"')?);
    let wanted = Wanted { store: scene.store, shape, in_dag: None };
    records(scene, &wanted, &mut offers, Rank::Global, |shape| wanted.accepts(shape));
    Some(offers)
}

fn globals<'a>(
    scene: &Scene<'a>,
    wanted: &Wanted<'_>,
    offers: &mut Offers<'a>,
    rank: Rank,
    mut is_wanted: impl FnMut(&Shape) -> bool,
) {
    let store = scene.store;
    for global in store.defined_globals() {
        if let Global::Variable(name) = global
            && offers.matches(&store.symbols[name])
            && let Some(variable) = store.variable(global)
            && is_wanted(&Shape::of_value(store, variable.value))
        {
            let ty = store.type_text(store.values.ty(variable.value));
            let candidate = Candidate::Plain(CompletionKind::Variable, ty);
            offers.add_from(scene.distance(variable.name), &store.symbols[name], rank, candidate);
        }
    }
    records(scene, wanted, offers, rank, is_wanted);
}

fn records<'a>(
    scene: &Scene<'a>,
    wanted: &Wanted<'_>,
    offers: &mut Offers<'a>,
    rank: Rank,
    mut is_wanted: impl FnMut(&Shape) -> bool,
) {
    let store = scene.store;
    let admitted = wanted.in_dag.as_ref().map(|&(admitted, _)| admitted);
    for record in scene.evaluation.all_records().filter(|record| !record.is_anonymous()) {
        let Some(name) = store.records[record.id()].name.map(|it| &store.symbols[it]) else {
            continue;
        };
        if offers.matches(name)
            && (admitted.is_some_and(|it| it.names.contains(&name))
                || is_wanted(&Shape::of_record(store, record.id())))
            && name.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'_')
            && !admitted.is_some_and(|it| it.is_argument && takes_operands(record))
            && let Some(item) = store.body(record.id()).map(|body| body.item)
        {
            let statement = Site { item, node: store.items[item].hir.statement.keyword };
            offers.add_from(scene.distance(statement), name, rank, Candidate::Record(record));
        }
    }
}

fn classes<'a>(
    scene: &Scene<'a>,
    offers: &mut Offers<'a>,
    needs_arguments: bool,
    is_wanted: impl Fn(ClassId) -> bool,
) {
    let store = scene.store;
    for id in store.defined_classes() {
        if let Some(class) =
            store.class(id).filter(|_| offers.matches(store.class_name(id)) && is_wanted(id))
        {
            add_template(scene, offers, &class.signature, CompletionKind::Class, needs_arguments);
        }
    }
}

fn add_template<'a>(
    scene: &Scene<'a>,
    offers: &mut Offers<'a>,
    signature: &'a Signature,
    kind: CompletionKind,
    needs_arguments: bool,
) {
    let rank = if kind == CompletionKind::Class { Rank::Class } else { Rank::Global };
    let candidate = Candidate::Template { signature, kind, needs_arguments };
    offers.add_from(
        scene.distance(signature.site),
        &scene.store.symbols[signature.name],
        rank,
        candidate,
    );
}

/// The name in a `ClassRef`.
pub(super) fn template<'a>(
    scene: &Scene<'a>,
    call: &SyntaxNode,
    offers: &mut Offers<'a>,
) -> Option<()> {
    let (store, outer) = (scene.store, call.parent()?);
    let needs_arguments = calls::child(call, SyntaxKind::ArgumentList).is_none();
    if outer.kind() != SyntaxKind::ParentList {
        let wanted = Wanted::at(scene, call);
        classes(scene, offers, needs_arguments, |class| wanted.accepts(&Shape::of_class(class)));
        return Some(());
    }
    let statement = outer.parent()?;
    let own = calls::declared_signature(store, &statement).map(|it| it.name);
    if calls::takes_multiclass(call) {
        for global in store.defined_globals() {
            if let Global::Multiclass(name) = global
                && let Some(multiclass) = store.multiclass(name).filter(|_| Some(name) != own)
            {
                add_template(
                    scene,
                    offers,
                    &multiclass.signature,
                    CompletionKind::Multiclass,
                    needs_arguments,
                );
            }
        }
    }
    // A `defm` can have classes after its multiclasses.
    if !calls::takes_multiclass(call)
        || statement.kind() == SyntaxKind::Defm && call.prev_sibling().is_some()
    {
        classes(scene, offers, needs_arguments, |class| Some(store.classes[class].name) != own);
    }
    Some(())
}

pub(super) fn ty<'a>(scene: &Scene<'a>, node: &SyntaxNode, offers: &mut Offers<'a>) -> Option<()> {
    let (store, outer) = (scene.store, node.parent()?);
    if outer.kind() == SyntaxKind::FieldDeclaration && outer.first_token() == node.first_token() {
        words::add(words::MEMBERS, Rank::Local, offers);
    }
    words::add(words::TYPES, Rank::Global, offers);
    for global in store.defined_globals() {
        if let Global::TypeAlias(name) = global
            && let Some(alias) = store.variable(global)
        {
            let ty = store.type_text(store.values.ty(alias.value));
            offers.add_from(
                scene.distance(alias.name),
                &store.symbols[name],
                Rank::Class,
                Candidate::Plain(CompletionKind::Class, ty),
            );
        }
    }
    classes(scene, offers, false, |_| true);
    Some(())
}

pub(super) fn assigned_field(
    scene: &Scene<'_>,
    assignment: &SyntaxNode,
    offers: &mut Offers<'_>,
) -> Option<()> {
    for field in assignable_fields(scene.store, assignment) {
        let candidate = Candidate::Plain(CompletionKind::Field, field.type_text(scene.store));
        offers.add(field.name, Rank::Local, candidate);
    }
    Some(())
}

pub(super) fn accessed_field<'a>(
    scene: &Scene<'a>,
    access: &SyntaxNode,
    offers: &mut Offers<'a>,
) -> Option<()> {
    let (store, wanted) = (scene.store, Wanted::at(scene, access));
    for field in shape_of(store, &access.first_child()?).fields(store) {
        let rank =
            if wanted.accepts(&Shape::of(store, field.ty)) { Rank::Local } else { Rank::Remote };
        let candidate = Candidate::Plain(CompletionKind::Field, store.type_text(field.ty));
        offers.add(&store.symbols[field.name], rank, candidate);
    }
    Some(())
}

/// The parameters that no other argument gives.
pub(super) fn argument_name(
    scene: &Scene<'_>,
    argument: &SyntaxNode,
    suffix: &str,
    offers: &mut Offers<'_>,
) -> Option<()> {
    let (store, call) = (scene.store, argument.parent()?.parent()?);
    let signature = calls::signature(store, &call)?;
    let others = calls::arguments(&call).enumerate().filter(|(_, other)| other != argument);
    let given: Vec<_> =
        others.filter_map(|(at, other)| calls::index_of(store, signature, at, &other)).collect();
    for (_, parameter) in
        signature.parameters.iter().enumerate().filter(|(at, _)| !given.contains(at))
    {
        let candidate = Candidate::Plain(CompletionKind::Variable, store.type_text(parameter.ty));
        offers.add(format!("{}{suffix}", &store.symbols[parameter.name]), Rank::Remote, candidate);
    }
    Some(())
}
