//! The records that a `let` or a field's declaration applies to.

use records::Record;
use records::hir::StatementKind;
use records::store::{ClassId, RecipeId, RecordId, Site};
use rustc_hash::FxHashSet;

use crate::features::{Cursor, View};

/// The field's name under the cursor, and the records in the order of their definitions. `None` if
/// the name is only read there.
pub(crate) fn reached_at(view: &View<'_>, cursor: &Cursor<'_>) -> Option<(Site, Vec<RecordId>)> {
    let (store, records) = (view.store, view.evaluation.records());
    let (item, node) = cursor.parsed_file().source_map.node_at(cursor.offset)?;
    let name = Site { item: view.evaluation.item(cursor.inclusion, item)?, node };
    let holds = |recipe: RecipeId| super::assignments(store, recipe).any(|it| it.name == name);
    let is_direct = |&record: &RecordId| {
        store.body(record).is_some_and(|body| super::recipes(store, body.lineage).any(holds))
    };
    let direct: Vec<RecordId> = match store.items[name.item].hir.statement.kind {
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
    let heirs = classes.iter().flat_map(|&it| records.derived_unordered(store.class_name(it)));
    let all: FxHashSet<_> = heirs.map(Record::id).chain(direct).collect();
    let mut all: Vec<_> = all.into_iter().collect();
    all.sort_by_cached_key(|&record| records.rank(records.record(record)));
    Some((name, all))
}
