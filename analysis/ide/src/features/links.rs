//! The files that a file's includes lead to.

use std::path::{Path, PathBuf};

use project::Db;
use syntax::TextRange;

use crate::semantics::{includes, main_inclusion};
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
    let (root, inclusion) = main_inclusion(db, path)?;
    let loaded = project::load(db, root);
    let link = |(range, target): (TextRange, usize)| IncludeLink {
        range,
        target: loaded.program.inclusions[target].path.clone(),
    };
    Some(includes(loaded, inclusion).map(link).collect())
}
