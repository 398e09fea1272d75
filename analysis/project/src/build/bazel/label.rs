//! Labels, such as `@llvm-project//mlir:OpBaseTdFiles`.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Package {
    /// The top folder of its repository.
    pub(super) repository: PathBuf,
    /// The path from there.
    pub(super) name: String,
}

impl Package {
    pub(super) fn folder(&self) -> PathBuf {
        self.repository.join(&self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Label {
    pub(super) package: Package,
    pub(super) name: String,
}

impl Label {
    /// `None` if `repository` does not find the one that the label names.
    pub(super) fn parse(
        text: &str,
        from: &Package,
        repository: impl FnOnce(&str) -> Option<PathBuf>,
    ) -> Option<Label> {
        let (prefix, path) = match text.split_once("//") {
            Some(parts) => parts,
            None if text.starts_with('@') => (text, ""),
            None => {
                let name = text.trim_start_matches(':').to_owned();
                return Some(Label { package: from.clone(), name });
            }
        };
        let repository_name = prefix.trim_start_matches('@');
        let repository =
            if prefix.is_empty() { from.repository.clone() } else { repository(repository_name)? };
        let implied =
            path.rsplit('/').next().filter(|it| !it.is_empty()).unwrap_or(repository_name);
        let (package, name) = path.split_once(':').unwrap_or((path, implied));
        Some(Label { package: Package { repository, name: package.into() }, name: name.into() })
    }

    /// Where it is, if it names a source file.
    pub(super) fn path(&self) -> PathBuf {
        self.package.folder().join(&self.name)
    }
}
