//! Records as `llvm-tblgen` prints them.

mod json;

use std::io::{self, Write};

pub(crate) use self::json::json;
use crate::records::Records;
use crate::store::{Body, Printer, RecordId};

/// One value can be exponentially longer in print than in memory.
const RECORD_BYTES: usize = 1 << 28;

/// What `-print-records` prints after its `Defs` heading.
pub(crate) fn records(records: Records<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut printer = Printer::new(records.store(), RECORD_BYTES);
    for (record, body) in by_name(records) {
        printer.text.replace_range(.., "def ");
        printer.record(record, body);
        out.write_all(printer.text.as_bytes())?;
    }
    Ok(())
}

/// In plain byte order, unlike the order in which backends see them.
fn by_name(records: Records<'_>) -> Vec<(RecordId, &Body)> {
    let store = records.store();
    let mut ids: Vec<RecordId> = records.all().map(|record| record.id()).collect();
    ids.sort_by_cached_key(|&id| store.record_name(id));
    ids.into_iter().filter_map(|id| Some((id, store.body(id)?))).collect()
}
