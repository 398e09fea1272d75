//! Diagnostics and editor features, as plain data. Nothing here knows of LSP.

mod api;
mod batch;
mod changed;
mod checking;
mod control;
mod dead_code;
mod diff;
mod dump;
mod edited;
mod features;
#[cfg(test)]
mod fixture;
mod guessed_headers;
mod latest;
mod lint_guard;
mod other_roots;
mod queries;
mod range_set;
mod recent_roots;
mod render;
mod renewal;
mod semantics;
mod shared_multiclasses;
#[cfg(test)]
mod tests;
mod undefined_methods;
mod unused;
mod value_text;
mod workers;

pub use backends::{BuildFacts, Step};
pub use cpp::is_source as is_cpp_source;
pub use line_index::{LineCol, LineIndex, TextRange, TextSize, WideEncoding, WideLineCol};
pub use project::{
    BackendChecks, Changes, ClientSettings, GitError, MAX_FILE_BYTES, MemoryFileSystem, MethodCode,
    Root, Settings, all_codes, canonical_path, format_width,
};
pub use records::replay::Stage;
pub use records::threads::{on_deep_stack, on_each_pool_thread, spawn_worker};
pub use records::{Code, Diagnostic, Family, Location, Related, Severity, index_lines};

pub use crate::api::{Analysis, AnalysisHost, Cancellable, Cancelled, Canceller};
pub use crate::batch::Coverage;
pub use crate::dead_code::{DeadCode, DeadCodeScope, UsageCache};
pub use crate::diff::{ChangeKind, Detail, Diff, DiffRequest, FieldChange, RecordChange};
pub use crate::dump::Dump;
pub use crate::edited::EditedStatements;
pub use crate::features::completion::{Completion, CompletionKind, Completions};
pub use crate::features::explain::{Explanation, LinkedText, UnknownName};
pub use crate::features::fixes::{QuickFix, Replacement};
pub use crate::features::folding::{Fold, FoldKind};
pub use crate::features::hierarchy::Relation;
pub use crate::features::hover::Hover;
pub use crate::features::inlay_hints::InlayHint;
pub use crate::features::lens::Lens;
pub use crate::features::links::IncludeLink;
pub use crate::features::list::{Cell, ListQuery, Listed, Listing};
pub use crate::features::outline::{NameKind, OutlineItem};
pub use crate::features::patterns::PatternQuery;
pub use crate::features::rename::{Doubt, RenameError, Renaming};
pub use crate::features::search::{NameIndex, NavigationTarget};
pub use crate::features::semantic_tokens::SemanticToken;
pub use crate::features::signature_help::SignatureHelp;
pub use crate::latest::Prompt;
pub use crate::other_roots::RootInputs;
pub use crate::queries::without_lints;
pub use crate::render::columns;
pub use crate::semantics::usages::{Reference, ReferenceKind};
pub use crate::unused::marks_unnecessary_code;
pub use crate::workers::Progress;
