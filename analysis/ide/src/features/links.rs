//! The files that a file's includes lead to.

use std::path::{Path, PathBuf};

use project::Db;
use syntax::TextRange;

use super::scan::main_inclusion;
use crate::{Analysis, Cancellable};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IncludeLink {
    /// With the quotes.
    pub range: TextRange,
    pub target: PathBuf,
}

impl Analysis {
    /// As the file's root finds them.
    pub fn include_links(&self, path: &Path) -> Cancellable<Vec<IncludeLink>> {
        self.run(|db| links(db, path).unwrap_or_default())
    }
}

fn links(db: &dyn Db, path: &Path) -> Option<Vec<IncludeLink>> {
    let file = db.file(path);
    let loaded = project::load(db, project::root_of(db, file)?);
    let (own, inclusions) = (main_inclusion(loaded, file.path(db))?, &loaded.program.inclusions);
    let link = |include: &syntax::Include| {
        let &target =
            inclusions[own].includes.get(&(include.path.as_str().into(), include.occurrence))?;
        Some(IncludeLink { range: include.range, target: inclusions[target].path.clone() })
    };
    Some(loaded.parsed_files[own].includes().filter_map(link).collect())
}
