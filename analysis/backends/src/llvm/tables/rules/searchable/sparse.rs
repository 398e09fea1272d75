//! Tables that are indexed directly by a narrow key, and so hold one entry for each value of it.

use records::{Finding, Record, Records};

use super::columns::{Column, ColumnType};
use crate::llvm::tables::TableCode::InvalidTableKey;
use crate::llvm::tables::entries::{Entries, EntryField};
use crate::td::GenericTable::{DisallowSparseTable, PrimaryKey, PrimaryKeyReturnRange};
use crate::{Checked, repeats, td};

const MAX_KEY_BITS: usize = 12;

pub(super) fn check<'w>(
    records: Records<'w>,
    table: Record<'w>,
    entries: &Entries<'w>,
    columns: &[Column<'w>],
) -> Checked<()> {
    let [EntryField { name, .. }] = EntryField::listed_in(table, PrimaryKey)[..] else {
        return Ok(());
    };
    let is_narrow_key =
        |it: &Column<'_>| it.name == name && matches!(it.ty, ColumnType::Bits(..=MAX_KEY_BITS));
    let may_index = |it: &Record<'w>| it.get(td::SearchIndex::Table).is_none_or(|it| it == table);
    let is_sparse = table.get(DisallowSparseTable) == Some(false)
        && table.get(PrimaryKeyReturnRange) != Some(true)
        && columns.iter().any(is_narrow_key)
        && !records.derived_unordered(td::SearchIndex).iter().any(may_index);
    if !is_sparse {
        return Ok(());
    }
    let key = |entry: Record<'w>| entry.value(name)?.as_int();
    let repeat = repeats(entries.records.iter().copied(), key).next();
    // An error may have hidden a `SearchIndex`.
    let Some((first, second)) = repeat.filter(|_| records.is_complete()) else {
        return Ok(());
    };
    let message = format!(
        "`{second}` has the same `{name}` as `{first}`, but `{table}` holds one entry for each; \
         change it, or set `DisallowSparseTable`"
    );
    let finding = Finding::new(InvalidTableKey, second.place().field(name), message);
    Err(finding.with_note(first.place().field(name), format!("`{first}` gets it here")).into())
}
