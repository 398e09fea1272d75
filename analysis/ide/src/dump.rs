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
                Dump::Patterns => {
                    let owned =
                        OwnedContext::new(evaluation.records(), config, db.cancellation_check());
                    llvm::patterns::dump(owned.context(), out)
                }
            }
        })
    }
}
