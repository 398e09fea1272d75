//! Where the repositories that labels name lie on the disk.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::label::{Label, Package};
use super::starlark::{self, Host, Module};
use crate::db::{Db, File, tracked_file_system};

#[salsa::tracked]
pub(super) fn parsed(db: &dyn Db, file: File) -> Module {
    starlark::parse(file.text(db), &db.cancellation_check())
}

/// `None` if its repository is not there.
pub(super) fn resolve(db: &dyn Db, top: &Path, from: &Package, label: &str) -> Option<Label> {
    Label::parse(label, from, |name| repositories(db, top.to_owned(), ()).get(name).cloned())
}

#[salsa::tracked]
fn repositories(db: &dyn Db, top: PathBuf, _key: ()) -> FxHashMap<String, PathBuf> {
    let mut found = FxHashMap::from_iter([(String::new(), top.clone())]);
    for (name, folder) in declared(db, &top).into_iter().chain(fetched(db, &top)) {
        found.entry(name).or_insert(folder);
    }
    found
}

/// The workspace's own names, and its repositories with a path.
fn declared(db: &dyn Db, top: &Path) -> Vec<(String, PathBuf)> {
    let mut found = Vec::new();
    for file in ["MODULE.bazel", "WORKSPACE.bazel", "WORKSPACE"] {
        let module = parsed(db, db.file(&top.join(file)));
        for call in starlark::evaluate(&mut Declarations, (), module, &db.cancellation_check()).0 {
            let folder = match (call.rule.as_str(), call.get("path").as_str()) {
                ("module" | "workspace", _) => top.to_owned(),
                ("local_repository" | "local_path_override", Some(path)) => top.join(path),
                _ => continue,
            };
            let names = ["name", "repo_name", "module_name"].map(|it| call.get(it).as_str());
            found.extend(names.into_iter().flatten().map(|name| (name.into(), folder.clone())));
        }
    }
    found
}

/// What Bazel has downloaded, behind its `bazel-*` links.
fn fetched(db: &dyn Db, top: &Path) -> Vec<(String, PathBuf)> {
    let file_system = tracked_file_system(db);
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    // `bazel-bin/external` has only outputs.
    let is_link = |name: &str| name.starts_with("bazel-") && name != "bazel-bin";
    let links = file_system.list(top).filter(|path| is_link(&name_of(path)));
    let mut parents = Vec::from_iter(links.map(|link| link.join("external")));
    parents.sort();
    // The links lead to the repositories of the last build, and the output base has them all.
    let outputs = file_system.canonical(&top.join("bazel-out"));
    let execroot = outputs.ancestors().nth(2).filter(|it| it.ends_with("execroot"));
    parents.extend(execroot.map(|it| it.with_file_name("external")));
    let mut found = Vec::new();
    for parent in parents {
        let mut folders = file_system.subfolders(&parent);
        folders.sort();
        for folder in folders {
            let name = name_of(&folder);
            found.extend([(apparent_name(&name).into(), folder.clone()), (name, folder)]);
        }
    }
    found
}

/// A module's folder is `name+` or `name~version`, and that of an extension's repository
/// `module+version+extension+name`.
fn apparent_name(folder: &str) -> &str {
    match Vec::from_iter(folder.split(['+', '~']))[..] {
        [name, _] | [_, _, .., name] => name,
        _ => folder,
    }
}

struct Declarations;

impl<'a> Host<'a> for Declarations {
    type Origin = ();

    const ATTRIBUTES: &'static [&'static str] = &["name", "repo_name", "module_name", "path"];

    fn load(&mut self, (): &(), _: &str) -> Option<((), &'a Module)> {
        None
    }

    fn glob(&mut self, _: &[&str], _: &[&str]) -> Option<Vec<String>> {
        None
    }

    fn package_name(&self) -> &str {
        ""
    }
}
