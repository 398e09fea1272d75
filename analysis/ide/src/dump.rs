//! What `dump` prints.

use std::io::{self, Write};

use backends::llvm::Target;
use backends::llvm::patterns::{Selection, Skip};
use backends::{Context, OwnedContext, cpp_names, llvm};
use project::{Root, RootId};
use records::Records;
use records::dump::RecordLines;
use serde_json::json;

use crate::{Analysis, Cancellable, queries};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dump {
    /// As `llvm-tblgen -print-records`.
    Records,
    /// As `llvm-tblgen -dump-json`.
    Json,
    /// Selection patterns with their inferred types, in the matcher's order.
    Patterns,
    /// A line of JSON for each record of which GlobalISel skips some form.
    SkippedPatterns,
    /// A line of JSON for each C++ name that is generated from a record.
    CppNames,
    /// The classes and fields that rules read and that the root's headers lack.
    SchemaMismatches,
}

impl Analysis {
    pub fn dump(
        &self,
        root: &Root,
        format: Dump,
        out: &mut (dyn Write + Send),
    ) -> Cancellable<io::Result<()>> {
        self.run(|db| {
            let root = RootId::new(db, root.clone());
            let (config, loaded) = (queries::config(db, root), project::load(db, root));
            let evaluation = queries::records(db, root).read();
            match format {
                Dump::Records => records::dump::records(&evaluation, out),
                Dump::Json => records::dump::json(&evaluation, loaded, out),
                Dump::CppNames => cpp_names(evaluation.records(), out),
                Dump::SchemaMismatches => {
                    let lines = config.release.schema_mismatches(evaluation.records());
                    lines.iter().try_for_each(|line| writeln!(out, "{line}"))
                }
                Dump::Patterns => {
                    let owned =
                        OwnedContext::new(evaluation.records(), config, db.cancellation_check());
                    llvm::patterns::dump(owned.context(), out)
                }
                Dump::SkippedPatterns => {
                    let owned =
                        OwnedContext::new(evaluation.records(), config, db.cancellation_check());
                    skipped_patterns(owned.context(), RecordLines::new(&evaluation, loaded), out)
                }
            }
        })
    }
}

fn cpp_names(records: Records<'_>, out: &mut dyn Write) -> io::Result<()> {
    cpp_names::all(records).iter().try_for_each(|it| {
        let entry = json!({
            "record": records.record(it.record).name(),
            "kind": it.kind.name(),
            "scope": *it.scope,
            "name": *it.identifier,
        });
        writeln!(out, "{entry}")
    })
}

fn skipped_patterns(
    cx: Context<'_>,
    mut lines: RecordLines<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some(target) = Target::new(cx) else { return Ok(()) };
    let Some(selection) = Selection::new(&target) else { return Ok(()) };
    let records = selection.patterns();
    for (record, import) in records.iter().zip(selection.import_all(&records)) {
        let Some(Skip { reason, subject, cause, .. }) = import.skips.first() else { continue };
        let (name, locs) = (record.name(), lines.of_record(record.id()));
        let entry = json!({ "record": name, "locs": locs, "reason": reason, "subject": subject, "message": cause });
        writeln!(out, "{entry}")?;
    }
    Ok(())
}
