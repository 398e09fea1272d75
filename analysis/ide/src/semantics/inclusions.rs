//! From files to the roots that include them. An inclusion is one of the times that a file is read.

use std::path::{Path, PathBuf};

use project::{Db, RootId};
use records::program::{LoadedProgram, ParsedFile};
use syntax::{ExternalMacros, TextRange, TextSize};

/// A file parsed with no macro defined elsewhere, which needs no root.
pub(crate) fn parsed_alone<'db>(db: &'db dyn Db, path: &Path) -> &'db ParsedFile {
    project::parsed_file(db, db.file(path), ExternalMacros::default())
}

/// The distinct roots of these files.
pub(crate) fn open_roots<'db>(db: &'db dyn Db, open: &[PathBuf]) -> Vec<RootId<'db>> {
    let mut roots = Vec::from_iter(open.iter().filter_map(|it| project::root_of(db, db.file(it))));
    roots.sort_by_key(|root| root.root(db));
    roots.dedup();
    roots
}

/// Of a file that is included twice, the inclusion that its guard lets through.
pub(crate) fn main_inclusion<'db>(db: &'db dyn Db, path: &Path) -> Option<(RootId<'db>, usize)> {
    let file = db.file(path);
    let root = project::root_of(db, file)?;
    let inclusions = project::load(db, root).program.inclusions.iter().enumerate().rev();
    let own = inclusions.filter(|(_, inclusion)| inclusion.path == file.path(db));
    Some((root, own.max_by_key(|(_, inclusion)| inclusion.hir.items.len())?.0))
}

/// The first inclusion of a file in which the text at `offset` is active.
pub(crate) fn inclusion_at(loaded: &LoadedProgram, path: &Path, offset: TextSize) -> Option<usize> {
    loaded.files().position(|(it, file)| it == path && file.source_map.node_at(offset).is_some())
}

/// The quoted path of each `include` that succeeded, with the inclusion that it leads to.
pub(crate) fn includes(
    loaded: &LoadedProgram,
    inclusion: usize,
) -> impl Iterator<Item = (TextRange, usize)> {
    let targets = &loaded.program.inclusions[inclusion].includes;
    loaded.parsed_files[inclusion].includes().filter_map(move |include| {
        Some((include.range, *targets.get(&(include.path.as_str().into(), include.occurrence))?))
    })
}
