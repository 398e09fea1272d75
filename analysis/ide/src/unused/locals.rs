//! Finds them from what evaluation noted of each item, as an inherited field may hide an argument.

use std::cell::LazyCell;
use std::path::Path;

use project::UnusedCode::{UnusedLocalVariable, UnusedTemplateArgument};
use project::{Db, RootId};
use records::eval::EvalError;
use records::hir::{
    Expr, Item, ItemTree, MemberKind, Name, NodeId, Operator, RecordBody, StatementKind,
};
use records::program::{LoadedProgram, ParsedFile};
use records::replay::Evaluation;
use records::store::{ItemKey, Referent, Site, Store};
use records::{Code, Diagnostic, Location, Severity, in_parallel};
use rustc_hash::FxHashSet;
use syntax::TextRange;

use super::unread::mentions;
use crate::queries;

#[salsa::tracked]
pub(super) fn unused<'db>(db: &'db dyn Db, root: RootId<'db>) -> Vec<Diagnostic> {
    let mut found = in_root(project::load(db, root), &queries::records(db, root).read());
    if project::build_facts(db, root.root(db)).allows_unused_arguments {
        found.retain(|it| it.code != UnusedTemplateArgument.into());
    }
    let top = db.file(root.root(db).path());
    found.retain(|it| !project::is_foreign(db, top, db.file(&it.location.path)));
    found
}

fn in_root(loaded: &LoadedProgram, evaluation: &Evaluation) -> Vec<Diagnostic> {
    let is_error = |it: &EvalError| Code::from(it.code).severity() == Severity::Error;
    let failed = evaluation.errors().iter().filter(|it| is_error(&it.1)).map(|it| it.0).collect();
    let inclusions = Vec::from_iter(loaded.files().enumerate());
    in_parallel(&inclusions, |&(inclusion, file)| in_file(evaluation, inclusion, file, &failed))
        .concat()
}

/// A template argument or a local variable.
struct Local<'a> {
    site: Site,
    name: &'a str,
    /// The class or multiclass, for an argument.
    template: Option<&'a str>,
}

/// Some locals, and all the items that can read them.
struct Scope<'a> {
    locals: Vec<Local<'a>>,
    items: &'a [ItemTree],
}

fn in_file(
    evaluation: &Evaluation,
    inclusion: usize,
    (path, parsed): (&Path, &ParsedFile),
    failed: &FxHashSet<ItemKey>,
) -> Vec<Diagnostic> {
    let store = &evaluation.store;
    let key = |item: &Item| evaluation.item(inclusion, item.id);
    let range = |site: Site| parsed.source_map.range(store.items[site.item].hir.id, site.node);
    let mut scopes = Vec::new();
    collect_scopes(&parsed.hir.items, &key, &mut Vec::new(), &mut scopes);

    let outermost = LazyCell::new(|| parsed.source_map.outermost_statements());
    let errors =
        LazyCell::new(|| Vec::from_iter(parsed.syntax_errors(path).map(|it| it.location.range)));
    let mut found = Vec::new();
    for Scope { mut locals, items } in scopes {
        let Some(items) = flattened(items).map(key).collect::<Option<Vec<_>>>() else { continue };
        let read = FxHashSet::from_iter(items.iter().flat_map(|&item| reads(store, item)));
        locals.retain(|it| !read.contains(&it.site));
        let is_sure = |item: &ItemKey| !failed.contains(item) && is_resolved(store, *item);
        let Some(first) = locals.first().filter(|_| items.iter().all(is_sure)) else { continue };

        let start = range(first.site).start();
        let statement = outermost.get(outermost.partition_point(|it| it.end() <= start));
        let Some(doubtful) = statement.and_then(|&it| doubtful_words(parsed, it, &errors)) else {
            continue;
        };
        // A variable's declaration is no mention, but that of an argument is one.
        let is_doubtful = |local: &Local<'_>| match local.template {
            Some(_) => doubtful.repeated.contains(local.name),
            None => doubtful.all.contains(local.name),
        };
        let sure =
            locals.iter().filter(|it| !is_doubtful(it) && parsed.text[range(it.site)] == *it.name);
        found.extend(sure.map(|local| {
            report(store, local, Location { path: path.to_owned(), range: range(local.site) })
        }));
    }
    found
}

/// A variable directly in the braces of a top-level `let` is an item itself, and goes to `block`.
fn collect_scopes<'a>(
    trees: &'a [ItemTree],
    key: &dyn Fn(&Item) -> Option<ItemKey>,
    block: &mut Vec<Local<'a>>,
    scopes: &mut Vec<Scope<'a>>,
) {
    for tree in trees {
        let locals = |declared: Vec<(&'a Name, Option<&'a str>)>| {
            declared.into_iter().filter_map(|(name, template)| {
                let site = Site { item: key(&tree.item)?, node: name.node };
                Some(Local { site, name: &name.text, template })
            })
        };
        let mut own = Vec::new();
        match &tree.item.statement.kind {
            StatementKind::Defvar(_) => block.extend(locals(declared_in(&tree.item))),
            StatementKind::Let { braced: true, .. } => {
                collect_scopes(&tree.children, key, &mut own, scopes);
            }
            StatementKind::Let { .. } | StatementKind::Defset { .. } => {
                collect_scopes(&tree.children, key, block, scopes);
            }
            // Most items are these, and a keystroke waits for this walk.
            StatementKind::Defm { .. } => {}
            StatementKind::Def { body, .. } if variables(body).next().is_none() => {}
            _ => own.extend(locals(declared_in(&tree.item))),
        }
        if !own.is_empty() {
            scopes.push(Scope { locals: own, items: std::slice::from_ref(tree) });
        }
    }
}

/// The arguments, each with its template, and the variables. A leading `_` says that a variable is
/// there for the checks in its value.
fn declared_in(item: &Item) -> Vec<(&Name, Option<&str>)> {
    let mut found = Vec::new();
    for statement in item.statements() {
        if let StatementKind::Class { name, parameters, .. }
        | StatementKind::Multiclass { name, parameters, .. } = &statement.kind
        {
            found.extend(parameters.iter().map(|it| (&it.name, Some(&*name.text))));
        }
        match &statement.kind {
            StatementKind::Defvar(it) => found.push((&it.name, None)),
            StatementKind::Class { body, .. } | StatementKind::Def { body, .. } => {
                found.extend(variables(body).map(|name| (name, None)));
            }
            _ => {}
        }
    }
    found.retain(|(name, template)| template.is_some() || !name.text.starts_with('_'));
    found
}

fn variables(body: &RecordBody) -> impl Iterator<Item = &Name> {
    body.members.iter().filter_map(|member| match &member.kind {
        MemberKind::Defvar(it) => Some(&it.name),
        _ => None,
    })
}

fn flattened(trees: &[ItemTree]) -> impl Iterator<Item = &Item> {
    let mut pending = Vec::from_iter(trees);
    std::iter::from_fn(move || {
        let tree = pending.pop()?;
        pending.extend(&tree.children);
        Some(&*tree.item)
    })
}

/// The declarations that an item reads. To give an argument by its name is not to read it.
fn reads(store: &Store, item: ItemKey) -> impl Iterator<Item = Site> {
    let known = &store.items[item];
    known.referents.iter().filter_map(|&(node, referent)| match (referent, &known.hir[node]) {
        (Referent::Declaration { name, .. }, Expr::Name(_)) => Some(name),
        _ => None,
    })
}

/// Whether all that the item reads is known: it includes no file, and each name in it has a value.
fn is_resolved(store: &Store, item: ItemKey) -> bool {
    let hir = &*store.items[item].hir;
    let bound = FxHashSet::<&NodeId>::from_iter(hir.nodes.iter().flat_map(bound_variables));
    let is_lost = |node: NodeId| {
        matches!(hir[node], Expr::Name(_))
            && store.items.meaning(Site { item, node }).is_poison()
            && !bound.contains(&node)
    };
    !hir.statements().any(|it| matches!(it.kind, StatementKind::Include { .. }))
        && !(0..hir.nodes.len() as u32).map(NodeId).any(is_lost)
}

fn bound_variables(expr: &Expr) -> &[NodeId] {
    let Expr::Operation { operator, operands, .. } = expr else { return &[] };
    let positions = match operator {
        Operator::Foreach | Operator::Filter | Operator::Sort => 0..1,
        Operator::Foldl => 2..4,
        _ => 0..0,
    };
    operands.get(positions).unwrap_or_default()
}

#[derive(Default)]
struct Words<'a> {
    all: FxHashSet<&'a str>,
    repeated: FxHashSet<&'a str>,
}

/// The words of a statement that may read more than evaluation saw: behind an `#ifdef`, or past a
/// stray `}` that a later syntax error gives away. `None` if it has a syntax error itself.
fn doubtful_words<'a>(
    parsed: &'a ParsedFile,
    statement: TextRange,
    errors: &[TextRange],
) -> Option<Words<'a>> {
    let later = errors.iter().filter(|it| statement.start() <= it.end());
    if later.clone().any(|it| it.start() <= statement.end()) {
        return None;
    }
    let text = &parsed.text[later.fold(statement, |all, &error| all.cover(error))];
    let mut words = Words::default();
    if text.len() > statement.len().into() || text.contains("#else") || text.contains("#endif") {
        words.repeated = mentions(text).filter(|word| !words.all.insert(word)).collect();
    }
    Some(words)
}

fn report(
    store: &Store,
    &Local { site, name, template }: &Local<'_>,
    location: Location,
) -> Diagnostic {
    let Some(template) = template else {
        let message = format!("nothing in its block reads the variable `{name}`");
        return Diagnostic::new(UnusedLocalVariable, location, message);
    };
    let known = &store.items[site.item];
    let is_hidden = known.referents.iter().any(|&(node, referent)| {
        matches!((referent, &known.hir[node]), (Referent::OwnField(_), Expr::Name(it)) if it == name)
    });
    let effect = match is_hidden {
        true => "because the field of that name hides it",
        false => "so what its users give is lost",
    };
    let message = format!("`{template}` never reads its argument `{name}`, {effect}");
    Diagnostic::new(UnusedTemplateArgument, location, message)
}
