//! A root with everything that it includes: the evaluator's whole input.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::hir;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Program {
    /// In the order in which they are entered, so the root is first.
    pub(crate) inclusions: Vec<Inclusion>,
}

/// One reading of a file. A file that is included twice has two, whose active text may differ.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Inclusion {
    pub(crate) path: PathBuf,
    pub(crate) hir: Arc<hir::File>,
    /// Where each include statement leads, by its path and occurrence, as an index into
    /// [`Program::inclusions`]. One that failed is absent.
    pub(crate) includes: FxHashMap<(SmolStr, u32), usize>,
}
