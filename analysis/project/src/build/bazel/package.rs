//! Runs a package's `BUILD` file, and gives its targets.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use records::Diagnostic;
use rustc_hash::FxHashMap;
use syntax::TextRange;

use super::label::{Label, Package};
use super::repository::{parsed, resolve};
use super::starlark::{self, Host, Module, RuleCall};
use crate::build::note::unreadable;
use crate::db::{Db, File, tracked_file_system};

const BUILD_FILES: &[&str] = &["BUILD.bazel", "BUILD"];
/// For all globs of one package.
const MAX_GLOB_ENTRIES: usize = 300_000;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Targets {
    pub(super) build_file: PathBuf,
    pub(super) all: Vec<RuleCall>,
    positions: FxHashMap<String, usize>,
    pub(super) notes: Vec<Diagnostic>,
}

impl Targets {
    pub(super) fn named(&self, name: &str) -> Option<&RuleCall> {
        self.positions.get(name).map(|&position| &self.all[position])
    }
}

/// `None` if the package has no `BUILD` file.
#[salsa::tracked]
pub(super) fn targets(db: &dyn Db, top: PathBuf, package: Package) -> Option<Targets> {
    let mut files = BUILD_FILES.iter().map(|name| db.file(&package.folder().join(name)));
    let file = files.find(|file| file.readable(db))?;
    let mut loader =
        Loader { db, top: &top, package: &package, notes: Vec::new(), glob_entries: 0 };
    let module = loader.parse(file);
    let origin = Label { package: package.clone(), name: "BUILD".into() };
    let (all, is_finished) =
        starlark::evaluate(&mut loader, origin, module, &db.cancellation_check());
    let (mut notes, build_file) = (loader.notes, file.path(db).to_owned());
    if !is_finished {
        notes.push(unreadable(&build_file, TextRange::default(), "it takes too long to evaluate"));
    }
    let names = all.iter().map(|target| target.get("name").as_str().map(String::from));
    let positions = names.zip(0..).filter_map(|(name, index)| Some((name?, index))).collect();
    Some(Targets { build_file, all, positions, notes })
}

struct Loader<'a, 'p> {
    db: &'a dyn Db,
    top: &'p Path,
    package: &'p Package,
    notes: Vec<Diagnostic>,
    glob_entries: usize,
}

impl<'a> Loader<'a, '_> {
    fn parse(&mut self, file: File) -> &'a Module {
        let module = parsed(self.db, file);
        let note =
            module.error.map(|(range, reason)| unreadable(file.path(self.db), range, reason));
        self.notes.extend(note.filter(|note| !self.notes.contains(note)));
        module
    }
}

impl<'a> Host<'a> for Loader<'a, '_> {
    type Origin = Label;

    const ATTRIBUTES: &'static [&'static str] = &[
        "name",
        "actual",
        "deps",
        "includes",
        "td_file",
        "tbl_outs",
        "opts",
        "out",
        "outs",
        "shard_count",
        "src_out",
        "hdr_out",
        "src",
        "srcs",
        "cmd",
        "cmd_bash",
        "args",
        "tool",
        "tools",
        "tblgen",
    ];

    fn load(&mut self, from: &Label, label: &str) -> Option<(Label, &'a Module)> {
        let label = resolve(self.db, self.top, &from.package, label)?;
        // We know what LLVM's own macros do, also where LLVM has not been fetched.
        if label.name == "tblgen.bzl" && ["mlir", "llvm"].contains(&label.package.name.as_str()) {
            return None;
        }
        let file = self.db.file(&label.path());
        // The rules for C++, Python and so on are large, and run no TableGen.
        let is_relevant = label.package.repository == self.package.repository
            || ["gentbl", "td_library"].iter().any(|word| file.text(self.db).contains(word));
        (file.readable(self.db) && is_relevant).then(|| (label, self.parse(file)))
    }

    /// Only TableGen's sources are worth a walk.
    fn glob(&mut self, include: &[&str], exclude: &[&str]) -> Option<Vec<String>> {
        if !include.iter().all(|pattern| pattern.ends_with(".td")) {
            return None;
        }
        let depth = |it: &&str| if it.contains("**") { usize::MAX } else { it.split('/').count() };
        let (folder, depth) = (self.package.folder(), include.iter().map(depth).max()?);
        let (include, exclude) = (glob_set(include)?, glob_set(exclude)?);
        let mut found = Vec::new();
        for path in tracked_file_system(self.db).walk(&folder, depth, BUILD_FILES) {
            self.glob_entries += 1;
            if self.glob_entries > MAX_GLOB_ENTRIES {
                return None;
            }
            let path = path.strip_prefix(&folder).ok()?;
            if include.is_match(path) && !exclude.is_match(path) {
                found.push(path.to_string_lossy().replace('\\', "/"));
            }
        }
        found.sort();
        Some(found)
    }

    fn package_name(&self) -> &str {
        &self.package.name
    }
}

fn glob_set(patterns: &[&str]) -> Option<GlobSet> {
    let globs = patterns.iter().map(|it| GlobBuilder::new(it).literal_separator(true).build().ok());
    GlobSet::new(globs.collect::<Option<Vec<_>>>()?).ok()
}
