//! Everything that tablegen-analyzer knows about TableGen, and nothing about LSP.

mod api;
mod batch;
mod checks;
mod db;
mod diagnostics;
mod disk;
mod dump;
mod eval;
#[cfg(test)]
mod fixture;
mod grouping;
mod hir;
mod ide;
mod lines;
mod mlir;
mod posix_regex;
mod project;
#[cfg(test)]
mod properties;
mod provenance;
mod queries;
mod records;
mod reuse;
mod store;
mod target;
mod threads;
mod world;

pub use line_index::{LineCol, LineIndex, TextRange, TextSize, WideEncoding, WideLineCol};

pub use crate::api::{Analysis, AnalysisHost, Cancellable, Cancelled, Canceller, Dump};
pub use crate::db::canonical_path;
pub use crate::diagnostics::{Code, Diagnostic, Family, Location, Related, Severity};
pub use crate::disk::MAX_FILE_BYTES;
pub use crate::ide::{
    Completion, CompletionKind, Completions, Fix, InlayHint, Replacement, SignatureHelp,
};
pub use crate::ide::{Explanation, Lens, UnknownName};
pub use crate::ide::{
    Fold, FoldKind, IncludeLink, NavigationTarget, Reference, Refusal, Relation, Role,
    SemanticToken,
};
pub use crate::ide::{Hover, NameKind, OutlineItem};
pub use crate::lines::index_lines;
pub use crate::project::{BackendChecks, Root, Settings};
pub use crate::threads::spawn_worker;
