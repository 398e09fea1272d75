//! The include folders of a target: its own, and those of all that it depends on.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::label::{Label, Package};
use super::package::targets;
use super::repository::resolve;
use super::starlark::RuleCall;
use crate::db::Db;

const MAX_DEPTH: usize = 200;
/// The rules whose folders are all in their `includes` and `deps`.
const KNOWN_RULES: &[&str] = &[
    "alias",
    "filegroup",
    "gentbl_cc_library",
    "gentbl_filegroup",
    "gentbl_rule",
    "gentbl_sharded_ops",
    "td_library",
];

pub(super) struct Includes<'a> {
    db: &'a dyn Db,
    top: &'a Path,
    visited: FxHashSet<Label>,
    /// Those of dependencies first.
    pub(super) dirs: Vec<PathBuf>,
    pub(super) is_complete: bool,
}

impl<'a> Includes<'a> {
    pub(super) fn of(db: &'a dyn Db, top: &'a Path, package: &Package, target: &RuleCall) -> Self {
        let (visited, dirs) = Default::default();
        let mut includes = Includes { db, top, visited, dirs, is_complete: true };
        includes.add_target(package, target, 0);
        includes
    }

    /// A measure of what finding them cost.
    pub(super) fn work(&self) -> usize {
        self.visited.len() + self.dirs.len()
    }

    fn add_target(&mut self, package: &Package, target: &RuleCall, depth: usize) {
        self.is_complete &= KNOWN_RULES.contains(&target.rule.as_str());
        let dependencies = if target.rule == "alias" { "actual" } else { "deps" };
        for label in target.get(dependencies).strings() {
            let added = label.and_then(|label| self.add_dependency(package, label, depth + 1));
            self.is_complete &= added.is_some();
        }
        for dir in target.get("includes").strings() {
            self.is_complete &= dir.is_some();
            self.dirs.extend(dir.map(|dir| match dir.strip_prefix('/') {
                Some(dir) => package.repository.join(dir.trim_start_matches('/')),
                None => package.folder().join(dir),
            }));
        }
    }

    fn add_dependency(&mut self, from: &Package, label: &str, depth: usize) -> Option<()> {
        let label = resolve(self.db, self.top, from, label).filter(|_| depth <= MAX_DEPTH)?;
        if self.visited.insert(label.clone()) {
            let targets = targets(self.db, self.top.to_owned(), label.package.clone()).as_ref()?;
            self.add_target(&label.package, targets.named(&label.name)?, depth);
        }
        Some(())
    }
}
