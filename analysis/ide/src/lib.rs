//! Diagnostics and editor features, as plain data. Nothing here knows of LSP.

mod api;
mod batch;
mod checking;
mod dump;
mod features;
#[cfg(test)]
mod fixture;
mod queries;
#[cfg(test)]
mod tests;

pub use line_index::{LineCol, LineIndex, TextRange, TextSize, WideEncoding, WideLineCol};
pub use project::{
    BackendChecks, ClientSettings, MAX_FILE_BYTES, MemoryFileSystem, Root, Settings, all_codes,
    canonical_path,
};
pub use records::threads::spawn_worker;
pub use records::{Code, Diagnostic, Family, Location, Related, Severity, index_lines};

pub use crate::api::{Analysis, AnalysisHost, Cancellable, Cancelled, Canceller};
pub use crate::dump::Dump;
pub use crate::features::{
    Completion, CompletionKind, Completions, Explanation, Fold, FoldKind, Hover, IncludeLink,
    InlayHint, Lens, NameKind, NavigationTarget, OutlineItem, QuickFix, Reference, Refusal,
    Relation, Replacement, Role, SemanticToken, SignatureHelp, UnknownName,
};
