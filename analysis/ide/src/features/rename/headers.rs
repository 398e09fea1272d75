//! The files of LLVM and MLIR, which a rename leaves alone.

use std::path::Path;

use project::{Db, Root};

/// A dialect in MLIR's tree is no header to its own roots.
pub(super) fn is_llvms_header(db: &dyn Db, path: &Path, root: &Root) -> bool {
    let is_library = |folder: &&Path| {
        [("llvm", "Target/Target.td"), ("mlir", "IR/OpBase.td")].into_iter().any(|(name, base)| {
            folder.ends_with(Path::new("include").join(name))
                || folder.ends_with(name) && db.file(&folder.join(base)).readable(db)
        })
    };
    path.ancestors().find(is_library).is_some_and(|library| {
        !root.path().parent().is_some_and(|own| own.starts_with(library) && path.starts_with(own))
    })
}
