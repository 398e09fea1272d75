//! What `dump` prints.

use std::io::{self, Write};

use backends::{OwnedContext, llvm};
use project::{Root, RootId};

use crate::{Analysis, Cancellable, queries};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dump {
    /// As `llvm-tblgen -print-records`.
    Records,
    /// As `llvm-tblgen -dump-json`.
    Json,
    /// Selection patterns with their inferred types.
    Patterns,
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
                Dump::SchemaMismatches => {
                    let lines = config.release.schema_mismatches(evaluation.records());
                    lines.iter().try_for_each(|line| writeln!(out, "{line}"))
                }
                Dump::Patterns => {
                    let owned =
                        OwnedContext::new(evaluation.records(), config, db.cancellation_check());
                    llvm::patterns::dump(owned.context(), out)
                }
            }
        })
    }
}
