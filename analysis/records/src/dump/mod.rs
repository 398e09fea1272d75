//! Records as `llvm-tblgen` prints them.

mod json;
mod lines;

use std::io::{self, Write};

pub use self::json::json;
pub use self::lines::RecordLines;
use crate::bytes;
use crate::replay::Evaluation;
use crate::store::{Body, Printer, RecordId};

/// One value can be exponentially longer in print than in memory.
const RECORD_BYTES: usize = 1 << 28;

/// What `-print-records` prints after its `Defs` heading.
pub fn records(evaluation: &Evaluation, out: &mut dyn Write) -> io::Result<()> {
    let mut printer = Printer::new(&evaluation.store, RECORD_BYTES);
    for (record, body) in by_name(evaluation) {
        printer.text.replace_range(.., "def ");
        printer.record(record, body);
        out.write_all(&bytes::of(&printer.text))?;
    }
    Ok(())
}

/// In plain byte order, unlike the order in which backends see them.
fn by_name(evaluation: &Evaluation) -> Vec<(RecordId, &Body)> {
    let store = &evaluation.store;
    let mut ids: Vec<RecordId> = evaluation.all_records().map(|record| record.id()).collect();
    ids.sort_by_cached_key(|&id| store.record_name(id));
    ids.into_iter().filter_map(|id| Some((id, store.body(id)?))).collect()
}
