//! Which records a piece of text goes into.
//!
//! A statement's nodes are numbered from its keyword on, and those of nested statements come last.
//! So a range of nodes stands for a statement.

use std::collections::BTreeSet;
use std::ops::Range;

use records::hir::{Item, NodeId, Statement, StatementKind};
use records::store::{
    CallId, Callee, Draft, Entry, Global, ItemKey, Layout, Lineage, LineageId, ParentsId, RecordId,
    Referent, Site, Store,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{View, origins};

/// What a record, a class and a record that waits in a multiclass have in common.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) lineage: LineageId,
    pub(super) layout: Layout,
    pub(super) parents: ParentsId,
}

impl Shape {
    pub(super) fn of_record(store: &Store, record: RecordId) -> Option<Shape> {
        let body = store.body(record)?;
        Some(Shape { lineage: body.lineage, layout: body.layout, parents: body.parents })
    }

    fn of_draft(draft: &Draft) -> Shape {
        Shape { lineage: draft.lineage, layout: draft.layout, parents: draft.parents }
    }
}

pub(super) fn all_shapes(view: &View<'_>) -> Vec<Shape> {
    let store = view.store;
    let records = view.evaluation.all_records().filter_map(|it| Shape::of_record(store, it.id()));
    let classes = store.defined_classes().filter_map(|class| store.class(class));
    let mut shapes: Vec<_> = records.chain(classes.map(|it| Shape::of_draft(&it.draft))).collect();
    for global in store.defined_globals() {
        if let Global::Multiclass(name) = global
            && let Some(multiclass) = store.multiclass(name)
        {
            add_drafts(&multiclass.entries, &mut shapes);
        }
    }
    shapes
}

/// Those that the text at `site` may go into, whether its template is ever used or not.
pub(super) fn shapes_under(view: &View<'_>, site: Site) -> Vec<Shape> {
    let (store, sites) = (view.store, carriers(view, site));
    let mut shapes = Vec::new();
    for item in BTreeSet::from_iter(sites.iter().map(|site| site.item)) {
        match &store.items[item].hir.statement.kind {
            StatementKind::Class { name, .. } => {
                let class = store.find_class(&name.text).and_then(|class| store.class(class));
                shapes.extend(class.map(|class| Shape::of_draft(&class.draft)));
            }
            StatementKind::Multiclass { name, .. } => {
                let multiclass = store.symbols.find(&name.text).and_then(|it| store.multiclass(it));
                add_drafts(multiclass.map_or(&[], |multiclass| &multiclass.entries), &mut shapes);
            }
            _ => {}
        }
    }
    let mut seen = FxHashSet::default();
    let records = records_under(view, &sites).into_iter().flatten().filter(|&it| seen.insert(it));
    shapes.extend(records.filter_map(|record| Shape::of_record(store, record)));
    shapes
}

/// A site itself and, as a top-level `let` or `defvar` makes no records, the statements under the
/// one and those that read the other.
fn carriers(view: &View<'_>, site: Site) -> Vec<Site> {
    let items = &view.store.items;
    let passes_on = |item: ItemKey| {
        matches!(
            items[item].hir.statement.kind,
            StatementKind::Let { .. } | StatementKind::Defvar(_)
        )
    };
    let mut found = vec![site];
    if !passes_on(site.item) {
        return found;
    }
    let mut sources = FxHashSet::from_iter([site.item]);
    let mut enclosure = None;
    view.walk(&mut |item, depth| {
        enclosure = enclosure.filter(|&outer| depth > outer);
        let reads = |&(_, referent): &(NodeId, Referent)| {
            matches!(referent, Referent::Declaration { name, .. } if sources.contains(&name.item))
        };
        let is_reached = enclosure.is_some() || item == site.item || items[item].referents.iter().any(reads);
        if is_reached && passes_on(item) {
            sources.insert(item);
            enclosure = enclosure.or(Some(depth));
        } else if is_reached {
            found.push(Site { item, node: items[item].hir.statement.keyword });
        }
    });
    found
}

fn add_drafts(entries: &[Entry], shapes: &mut Vec<Shape>) {
    for entry in entries {
        match entry {
            Entry::Record(draft) => shapes.push(Shape::of_draft(draft)),
            Entry::Block(block) => add_drafts(&block.entries, shapes),
            Entry::Check(_) => {}
        }
    }
}

/// For each site, the records of the class or the statement that holds it.
pub(super) fn records_under(view: &View<'_>, sites: &[Site]) -> Vec<Vec<RecordId>> {
    let (store, records) = (view.store, view.evaluation.records());
    let mut found = vec![Vec::new(); sites.len()];
    let mut scopes: FxHashMap<ItemKey, Vec<(usize, Range<NodeId>)>> = FxHashMap::default();
    for (index, site) in sites.iter().enumerate() {
        let item = &store.items[site.item].hir;
        match &item.statement.kind {
            StatementKind::Class { name, .. } => {
                let derived = records.derived_unordered(&name.text);
                found[index] = derived.into_iter().map(|record| record.id()).collect();
            }
            _ => scopes.entry(site.item).or_default().push((index, scope(item, site.node))),
        }
    }
    let is_multiclass = |&item: &ItemKey| {
        matches!(store.items[item].hir.statement.kind, StatementKind::Multiclass { .. })
    };
    let candidates: Vec<RecordId> = match scopes.keys().any(is_multiclass) {
        true => view.evaluation.all_records().map(|record| record.id()).collect(),
        false => {
            scopes.keys().flat_map(|&item| view.evaluation.records_of(item)).copied().collect()
        }
    };
    for record in candidates {
        let Some(lineage) = store.body(record).map(|body| body.lineage) else { continue };
        // The record that it was made for stands for a `Class<…>`.
        if let Lineage::Instance { .. } = store.history.lineages[lineage] {
            continue;
        }
        for maker in origins::sites(store, lineage) {
            let holders = scopes.get(&maker.item).into_iter().flatten();
            for (index, _) in holders.filter(|(_, scope)| scope.contains(&maker.node)) {
                found[*index].push(record);
            }
        }
    }
    found
}

/// The calls that bind the variables of a unit for a record that it goes into, innermost first.
pub(super) fn calls_around(store: &Store, item: ItemKey, lineage: LineageId) -> Vec<CallId> {
    if let StatementKind::Class { .. } = store.items[item].hir.statement.kind {
        return store.calls_from(lineage, Some(item));
    }
    let mut calls = store.calls_from(lineage, None);
    let mut is_outside = false;
    calls.retain(|&call| {
        let call = &store.history.calls[call];
        if let Callee::Multiclass(name) = call.callee {
            is_outside |= store.multiclass(name).is_some_and(|it| it.signature.site.item == item);
        }
        is_outside || matches!(call.callee, Callee::Round(_)) && call.site.item == item
    });
    calls
}

/// The innermost statement that holds a node. That of a `defvar` lasts to the end of its block.
fn scope(item: &Item, node: NodeId) -> Range<NodeId> {
    let mut statement = &item.statement;
    let mut end = NodeId(item.nodes.len() as u32);
    while let Some(inner) = nested(statement).take_while(|inner| inner.keyword <= node).last() {
        if !matches!(inner.kind, StatementKind::Defvar(_)) {
            end = nested(statement).map(|it| it.keyword).find(|&next| next > node).unwrap_or(end);
        }
        statement = inner;
    }
    statement.keyword..end
}

/// A unit's statements at any depth, in the order of the text.
pub(super) fn statements(item: &Item) -> Vec<&Statement> {
    let (mut found, mut pending) = (Vec::new(), vec![&item.statement]);
    while let Some(statement) = pending.pop() {
        found.push(statement);
        pending.extend(nested(statement).rev());
    }
    found
}

fn nested(statement: &Statement) -> impl DoubleEndedIterator<Item = &Statement> {
    let (first, second): (&[Statement], &[Statement]) = match &statement.kind {
        StatementKind::Multiclass { body, .. }
        | StatementKind::Defset { body, .. }
        | StatementKind::Let { body, .. }
        | StatementKind::Foreach { body, .. } => (body, &[]),
        StatementKind::If { then, otherwise, .. } => (then, otherwise.as_deref().unwrap_or(&[])),
        _ => (&[], &[]),
    };
    first.iter().chain(second)
}
