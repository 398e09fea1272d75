//! The dependents of a piece of text: the records that it goes into.
//!
//! A statement's nodes are numbered from its keyword on, and those of nested statements come last.
//! So a range of nodes stands for a statement.

use std::collections::BTreeSet;
use std::ops::Range;

use records::hir::{Item, NodeId, StatementKind};
use records::store::{
    CallId, Callee, ClassId, Derivation, DerivationId, Draft, Entry, Global, ItemKey, Layout,
    ParentsId, RecipeId, RecordId, Referent, Site, Store,
};
use records::{ClassName, Record};
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::{nested, statements};
use super::{Cursor, RootView, origins};

/// What a record, a class and a record in a multiclass have in common.
#[derive(Clone, Copy)]
pub(super) struct RecordShape {
    pub(super) derivation: DerivationId,
    pub(super) layout: Layout,
    pub(super) parents: ParentsId,
}

impl RecordShape {
    pub(super) fn of_record(store: &Store, record: RecordId) -> Option<RecordShape> {
        let body = store.body(record)?;
        Some(RecordShape {
            derivation: body.derivation,
            layout: body.layout,
            parents: body.parents,
        })
    }

    fn of_draft(draft: &Draft) -> RecordShape {
        RecordShape { derivation: draft.derivation, layout: draft.layout, parents: draft.parents }
    }
}

pub(super) fn all_shapes(view: &RootView<'_>) -> Vec<RecordShape> {
    let store = view.store;
    let records =
        view.evaluation.all_records().filter_map(|it| RecordShape::of_record(store, it.id()));
    let classes = store.defined_classes().filter_map(|class| store.class(class));
    let mut shapes: Vec<_> =
        records.chain(classes.map(|it| RecordShape::of_draft(&it.draft))).collect();
    for global in store.defined_globals() {
        if let Global::Multiclass(name) = global
            && let Some(multiclass) = store.multiclass(name)
        {
            add_drafts(&multiclass.entries, &mut shapes);
        }
    }
    shapes
}

/// The shapes that the text at `site` may go into, whether its template is ever used or not.
pub(super) fn shapes_under(view: &RootView<'_>, site: Site) -> Vec<RecordShape> {
    let (store, sites) = (view.store, carrying_sites(view, site));
    let mut shapes = Vec::new();
    for item in BTreeSet::from_iter(sites.iter().map(|site| site.item)) {
        match view.statement(item) {
            StatementKind::Class { name, .. } => {
                let class = store.find_class(&name.text).and_then(|class| store.class(class));
                shapes.extend(class.map(|class| RecordShape::of_draft(&class.draft)));
            }
            StatementKind::Multiclass { name, .. } => {
                let multiclass = store.symbols.find(&name.text).and_then(|it| store.multiclass(it));
                add_drafts(multiclass.map_or(&[], |multiclass| &multiclass.entries), &mut shapes);
            }
            _ => {}
        }
    }
    let records = records_under_any(view, &sites).into_iter();
    shapes.extend(records.filter_map(|record| RecordShape::of_record(store, record)));
    shapes
}

/// The records that the text at `site` may go into, or that stand beside its `if` or `assert`.
pub(crate) fn records_at(view: &RootView<'_>, mut site: Site) -> Vec<RecordId> {
    use StatementKind::{Assert, Dump, If};
    let statements = statements(&view.store.items[site.item].hir);
    // The records under an `if` would show only the values for which it holds.
    if let Some(own) = statements.iter().rfind(|it| it.keyword <= site.node)
        && matches!(own.kind, If { .. } | Assert(_) | Dump(_))
        && let Some(outer) =
            statements.iter().find(|&&it| nested(it).any(|inner| inner.keyword == own.keyword))
    {
        site.node = outer.keyword;
    }
    records_under_any(view, &carrying_sites(view, site))
}

fn records_under_any(view: &RootView<'_>, sites: &[Site]) -> Vec<RecordId> {
    let mut seen = FxHashSet::default();
    records_under(view, sites).into_iter().flatten().filter(|&it| seen.insert(it)).collect()
}

/// The site itself, and the statements that a top-level `let` there covers or that read a top-level
/// `defvar` there. Those two define no records themselves.
fn carrying_sites(view: &RootView<'_>, site: Site) -> Vec<Site> {
    let items = &view.store.items;
    let passes_on = |item: ItemKey| {
        matches!(view.statement(item), StatementKind::Let { .. } | StatementKind::Defvar(_))
    };
    let mut found = vec![site];
    if !passes_on(site.item) {
        return found;
    }
    let mut sources = FxHashSet::from_iter([site.item]);
    let mut enclosure = None;
    view.walk(&mut |item, depth| {
        enclosure = enclosure.filter(|&outer| depth > outer);
        let reads = |&(_, referent): &(NodeId, Referent)| match referent {
            Referent::Declaration { name, .. } => sources.contains(&name.item),
            _ => false,
        };
        let is_reached =
            enclosure.is_some() || item == site.item || items[item].referents.iter().any(reads);
        if is_reached && passes_on(item) {
            sources.insert(item);
            enclosure = enclosure.or(Some(depth));
        } else if is_reached {
            found.push(Site { item, node: items[item].hir.statement.keyword });
        }
    });
    found
}

fn add_drafts(entries: &[Entry], shapes: &mut Vec<RecordShape>) {
    for entry in entries {
        match entry {
            Entry::Record(draft) => shapes.push(RecordShape::of_draft(draft)),
            Entry::Block(block) => add_drafts(&block.entries, shapes),
            Entry::Check(_) => {}
        }
    }
}

/// For each site, the records of the class or the statement that holds it.
pub(crate) fn records_under(view: &RootView<'_>, sites: &[Site]) -> Vec<Vec<RecordId>> {
    let (store, records) = (view.store, view.records());
    let mut found = vec![Vec::new(); sites.len()];
    let mut scopes: FxHashMap<ItemKey, Vec<(usize, Range<NodeId>)>> = FxHashMap::default();
    for (index, site) in sites.iter().enumerate() {
        let item = &store.items[site.item].hir;
        match &item.statement.kind {
            StatementKind::Class { name, .. } => {
                let derived = records.derived_unordered(ClassName(&name.text));
                found[index] = derived.into_iter().map(|record| record.id()).collect();
            }
            _ => scopes.entry(site.item).or_default().push((index, scope(item, site.node))),
        }
    }
    for record in view.candidate_records(&Vec::from_iter(scopes.keys().copied())) {
        let Some(derivation) = view.derivation(record) else { continue };
        // A `Class<…>` value is covered by the record that uses it.
        if let Derivation::Instance { .. } = store.history.derivations[derivation] {
            continue;
        }
        for def_site in origins::sites(store, derivation) {
            let holders = scopes.get(&def_site.item).into_iter().flatten();
            for (index, _) in holders.filter(|(_, scope)| scope.contains(&def_site.node)) {
                found[*index].push(record);
            }
        }
    }
    found
}

/// The calls that bind the variables of an item for a record that it goes into, innermost first.
pub(super) fn calls_around(store: &Store, item: ItemKey, derivation: DerivationId) -> Vec<CallId> {
    if let StatementKind::Class { .. } = store.items[item].hir.statement.kind {
        return store.calls_from(derivation, Some(item));
    }
    let mut calls = store.calls_from(derivation, None);
    let mut is_outside = false;
    calls.retain(|&call| {
        let call = &store.history.calls[call];
        if let Callee::Multiclass(name) = call.callee {
            is_outside |= store.multiclass(name).is_some_and(|it| it.signature.site.item == item);
        }
        is_outside || matches!(call.callee, Callee::Iteration(_)) && call.site.item == item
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

/// The field that is declared or assigned at the cursor, and the records that this applies to, in
/// the order of their definitions. `None` if the field is only read there.
pub(crate) fn assigned_records(
    view: &RootView<'_>,
    cursor: &Cursor<'_>,
) -> Option<(Site, Vec<RecordId>)> {
    let (store, records) = (view.store, view.records());
    let name = cursor.site(view)?;
    let holds = |recipe: RecipeId| origins::assignments(store, recipe).any(|it| it.name == name);
    let is_direct = |&id: &RecordId| {
        view.derivation(id).is_some_and(|it| origins::recipes(store, it).any(holds))
    };
    let direct: Vec<RecordId> = match view.statement(name.item) {
        StatementKind::Class { .. } => Vec::new(),
        StatementKind::Multiclass { .. } | StatementKind::Let { .. } => {
            view.evaluation.all_records().map(Record::id).filter(is_direct).collect()
        }
        _ => view.evaluation.records_of(name.item).iter().copied().filter(is_direct).collect(),
    };
    let is_holder = |&class: &ClassId| store.class(class).is_some_and(|it| holds(it.recipe));
    let classes: Vec<_> = store.defined_classes().filter(is_holder).collect();
    if classes.is_empty() {
        return (!direct.is_empty()).then_some((name, direct));
    }
    let names = classes.iter().map(|&class| ClassName(store.class_name(class)));
    let derived = names.flat_map(|name| records.derived_unordered(name));
    let all: FxHashSet<_> = derived.map(Record::id).chain(direct).collect();
    let mut all: Vec<_> = all.into_iter().collect();
    all.sort_by_cached_key(|&record| records.rank(records.record(record)));
    Some((name, all))
}
