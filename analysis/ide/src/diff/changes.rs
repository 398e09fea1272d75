//! The records of one root that were added, removed or changed.

use std::path::Path;
use std::sync::Arc;

use records::{Record, RecordId};

use super::edits::{Differ, FieldEdit, field_text};
use super::matching::Matching;
use super::order::{self, Swap};
use super::report::{ChangeKind, FieldChange, RecordChange};
use super::side::Side;
use super::spelling;
use crate::semantics::digests::is_nameless;

/// Of a value in JSON.
const MAX_VALUE_LENGTH: usize = 64 << 10;

/// A root may exist in one version only.
pub(super) type Sides<'s, 'a> = [Option<&'s Side<'a>>; 2];

#[derive(Default)]
pub(super) struct Change<'a> {
    pub(super) records: [Option<RecordId>; 2],
    pub(super) fields: Vec<FieldEdit<'a>>,
    pub(super) classes: Option<String>,
    pub(super) order: Option<String>,
}

pub(super) fn between<'a>(sides: Sides<'_, 'a>) -> Vec<Change<'a>> {
    let [Some(old), Some(new)] = sides else {
        let all = |side: &Side<'_>| side.view.evaluation.all_records().map(Record::id).collect();
        return unpaired(sides.map(|side| side.map_or_else(Vec::new, all))).collect();
    };
    let matching = Matching::new([old, new]);
    let swaps = order::swaps([old, new], &matching.pairs).unwrap_or_default();
    let (mut differ, check_cancelled) = (Differ::new([old, new]), new.db.cancellation_check());
    let change = |records @ [was, is]: [RecordId; 2]| {
        let order = swaps.get(&is).map(|&Swap { rival, is_earlier }| {
            format!(
                "now tried {} {}",
                if is_earlier { "before" } else { "after" },
                spelling::label(new, rival)
            )
        });
        if old.digest(was) == new.digest(is) && order.is_none() {
            return None;
        }
        check_cancelled();
        let (fields, classes) = (differ.fields(records), differ.classes(records));
        let differs = !fields.is_empty() || classes.is_some() || order.is_some();
        differs.then(|| Change { records: records.map(Some), fields, classes, order })
    };
    matching.pairs.into_iter().filter_map(change).chain(unpaired(matching.unpaired)).collect()
}

fn unpaired<'a>([removed, added]: [Vec<RecordId>; 2]) -> impl Iterator<Item = Change<'a>> {
    let removed = removed.into_iter().map(|it| [Some(it), None]);
    let added = added.into_iter().map(|it| [None, Some(it)]);
    removed.chain(added).map(|records| Change { records, ..Change::default() })
}

impl Change<'_> {
    pub(super) fn kind(&self) -> ChangeKind {
        match self.records {
            [None, _] => ChangeKind::Added,
            [_, None] => ChangeKind::Removed,
            _ => ChangeKind::Changed,
        }
    }

    /// The record as it is now, or as it was if it is removed.
    pub(super) fn latest<'s, 'a>(&self, sides: Sides<'s, 'a>) -> (&'s Side<'a>, RecordId) {
        [1, 0]
            .into_iter()
            .find_map(|at| sides[at].zip(self.records[at]))
            .expect("a side has the record")
    }

    pub(super) fn in_full(&self, sides: Sides<'_, '_>, root: Arc<Path>) -> RecordChange {
        let (side, record) = self.latest(sides);
        let (file, line) = side.line_of(record);
        let (fields, others): (Vec<_>, Vec<_>) =
            self.fields.iter().partition(|it| it.changes_value);
        let field = |edit: &FieldEdit<'_>| {
            let [old, new] = [0, 1]
                .map(|at| field_text(sides[at]?, self.records[at]?, edit.name, MAX_VALUE_LENGTH));
            FieldChange { name: edit.name.to_owned(), old, new, edit: edit.description.text() }
        };
        let notes = others.iter().map(|it| format!("{} {}", it.name, it.description.text()));
        let classes = self.classes.as_ref().map(|it| format!("classes {it}"));
        RecordChange {
            root,
            name: (!is_nameless(side.store, record)).then(|| side.record(record).label()),
            label: spelling::label(side, record),
            kind: self.kind(),
            file,
            line,
            fields: fields.into_iter().map(field).collect(),
            notes: notes.chain(classes).chain(self.order.clone()).collect(),
        }
    }
}
