//! What an editor asks about a position. One module a feature, with plain data in and out.

mod calls;
mod completion;
mod computed;
mod dag_purpose;
mod declarations;
mod definition;
mod excerpt;
mod explain;
mod field_uses;
mod fields;
mod fixes;
mod folding;
mod glossary;
mod hierarchy;
mod hover;
mod inlay_hints;
mod lens;
mod links;
mod markdown;
mod mlir;
mod operands;
mod origins;
mod outline;
mod partition;
mod pattern_nodes;
mod references;
mod rename;
mod scan;
mod search;
mod selection;
mod semantic_tokens;
mod signature_help;
mod subject;
mod users;

use std::path::Path;

use parking_lot::RwLock;
use project::{Db, RootId};
use records::Location;
use records::program::{LoadedProgram, ParsedFile};
use records::replay::{Evaluation, Sources};
use records::store::{Site, Store};
use syntax::{ExternalMacros, TextRange, TextSize};

pub use self::completion::{Completion, CompletionKind, Completions};
pub use self::explain::{Explanation, UnknownName};
pub use self::fixes::{QuickFix, Replacement};
pub use self::folding::{Fold, FoldKind};
pub use self::hierarchy::Relation;
pub use self::hover::Hover;
pub use self::inlay_hints::InlayHint;
pub use self::lens::Lens;
pub use self::links::IncludeLink;
pub use self::outline::{NameKind, OutlineItem};
pub use self::references::{Reference, Role};
pub use self::rename::Refusal;
pub use self::search::NavigationTarget;
pub use self::semantic_tokens::SemanticToken;
pub use self::signature_help::SignatureHelp;
use crate::{Analysis, Cancellable, queries};

impl Analysis {
    /// A generated record has several definitions: each `defm` from the outermost in, then the `def`.
    pub fn definition(&self, path: &Path, offset: TextSize) -> Cancellable<Vec<Location>> {
        self.run(|db| {
            let cursor = Cursor::new(db, path, offset);
            cursor.and_then(|cursor| definition::definition(&cursor)).unwrap_or_default()
        })
    }
}

/// A file as it reads with no macro defined elsewhere, which takes no root to know.
fn parsed_alone<'db>(db: &'db dyn Db, path: &Path) -> &'db ParsedFile {
    project::parsed_file(db, db.file(path), ExternalMacros::default())
}

/// A position in the active text of a root.
#[derive(Clone, Copy)]
struct Cursor<'db> {
    db: &'db dyn Db,
    root: RootId<'db>,
    evaluation: &'db RwLock<Evaluation>,
    loaded: &'db LoadedProgram,
    inclusion: usize,
    offset: TextSize,
}

impl<'db> Cursor<'db> {
    fn new(db: &'db dyn Db, path: &Path, offset: TextSize) -> Option<Cursor<'db>> {
        Cursor::in_root(db, project::root_of(db, db.file(path))?, path, offset)
    }

    fn in_root(
        db: &'db dyn Db,
        root: RootId<'db>,
        path: &Path,
        offset: TextSize,
    ) -> Option<Cursor<'db>> {
        let file = db.file(path);
        let loaded = project::load(db, root);
        let mut inclusions = loaded.program.inclusions.iter().zip(&loaded.parsed_files);
        let inclusion = inclusions.position(|(inclusion, parsed)| {
            inclusion.path == *file.path(db) && parsed.source_map.node_at(offset).is_some()
        })?;
        Some(Cursor { db, root, evaluation: queries::records(db, root), loaded, inclusion, offset })
    }

    /// Also between the nodes of a file, where [`Cursor::new`] finds nothing.
    fn anywhere(db: &'db dyn Db, path: &Path, offset: TextSize) -> Option<Cursor<'db>> {
        Cursor::new(db, path, offset).or_else(|| {
            let file = db.file(path);
            let root = project::root_of(db, file)?;
            let loaded = project::load(db, root);
            let inclusion = scan::main_inclusion(loaded, file.path(db))?;
            Some(Cursor {
                db,
                root,
                evaluation: queries::records(db, root),
                loaded,
                inclusion,
                offset,
            })
        })
    }

    /// Ask for it before locking the records.
    fn config(&self) -> &'db backends::Config {
        queries::config(self.db, self.root)
    }

    fn parsed_file(&self) -> &'db ParsedFile {
        &self.loaded.parsed_files[self.inclusion]
    }
}

/// A root's records together with their text.
struct View<'a> {
    evaluation: &'a Evaluation,
    store: &'a Store,
    loaded: &'a LoadedProgram,
    sources: Sources<'a>,
}

impl<'a> View<'a> {
    fn new(evaluation: &'a Evaluation, loaded: &'a LoadedProgram) -> View<'a> {
        View {
            evaluation,
            store: &evaluation.store,
            loaded,
            sources: Sources::new(evaluation, loaded),
        }
    }

    fn location(&self, site: Site) -> Location {
        self.sources.location(self.store, site)
    }

    fn parsed_file(&self, site: Site) -> &'a ParsedFile {
        &self.loaded.parsed_files[self.sources.inclusion(self.store, site)]
    }

    fn range(&self, site: Site) -> TextRange {
        self.parsed_file(site).source_map.range(self.store.items[site.item].hir.id, site.node)
    }

    /// The path, and the line and the column in characters, both from 1.
    fn position(&self, site: Site) -> (&'a Path, usize, usize) {
        let before = &self.parsed_file(site).text[..self.range(site).start().into()];
        let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        (self.sources.path(self.sources.inclusion(self.store, site)), line, column)
    }

    fn text(&self, site: Site) -> &'a str {
        &self.parsed_file(site).text[self.range(site)]
    }
}
