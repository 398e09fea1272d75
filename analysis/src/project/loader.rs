//! Follows a root's includes and macros in the order in which `llvm-tblgen` meets them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};

use dashmap::DashMap;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{Digest, Directive, Include, OutsideMacros, Parse};

use super::{Inclusion, Program, RootId, find_include};
use crate::db::{Db, File};
use crate::diagnostics::codes::ProjectCode;
use crate::diagnostics::{Diagnostic, Location};
use crate::{disk, hir};

const MAX_DEPTH: usize = 1_000;
/// Statements and directives in files that are read again. Thirty files that each include the next
/// twice would give a billion.
const MAX_REPEATED: usize = 200_000;

/// A file as it reads under one set of macros.
pub(crate) struct Reading {
    pub(crate) text: Arc<str>,

    pub(crate) hir: Arc<hir::File>,
    pub(crate) source_map: hir::SourceMap,
    digest: Digest,
    outside: OutsideMacros,
    /// Trees would be a fifth of a root's memory, and few files are ever asked for theirs again.
    tree: OnceLock<Parse>,
}

impl Reading {
    pub(crate) fn parse(&self) -> &Parse {
        self.tree.get_or_init(|| syntax::parse(&self.text, &self.outside))
    }

    /// Other text, under the same macros.
    pub(crate) fn parse_instead(&self, text: &str) -> Parse {
        syntax::parse(text, &self.outside)
    }

    pub(crate) fn syntax_errors(&self, path: &Path) -> impl Iterator<Item = Diagnostic> {
        self.digest.errors.iter().map(|error| {
            let location = Location { path: path.to_owned(), range: error.range };
            Diagnostic::new(error.kind, location, error.message.clone())
        })
    }

    pub(crate) fn includes(&self) -> impl Iterator<Item = &Include> {
        self.digest.directives.iter().filter_map(|directive| match directive {
            Directive::Include(include) => Some(include),
            Directive::Define { .. } | Directive::Test { .. } => None,
        })
    }
}

#[salsa::tracked(no_eq)]
pub(crate) fn reading(db: &dyn Db, file: File, outside: OutsideMacros) -> Arc<Reading> {
    let text = file.text(db).clone();
    let latest = db.latest_readings().entry((file, outside.clone())).or_default().upgrade();
    let earlier = latest.as_deref().map(|Reading { text, source_map, digest, .. }| hir::Earlier {
        text,
        map: source_map,
        digest,
    });
    let hir::Lowered { file: hir, map: source_map, digest } = hir::lower(&text, &outside, earlier);
    let (key, hir, tree) = ((file, outside.clone()), Arc::new(hir), OnceLock::new());
    let reading = Arc::new(Reading { text, hir, source_map, digest, outside, tree });
    db.latest_readings().insert(key, Arc::downgrade(&reading));
    reading
}

/// Salsa still holds a file's last reading while the next is made, but does not show it.
pub(crate) type LatestReadings = DashMap<(File, OutsideMacros), Weak<Reading>>;

/// A root's [`Program`], and beside it everything that has a position.
pub(crate) struct Loaded {
    pub(crate) program: Arc<Program>,
    /// One for each of [`Program::inclusions`].
    pub(crate) readings: Vec<Arc<Reading>>,
    /// Syntax errors and failed includes.
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[salsa::tracked(no_eq)]
pub(crate) fn load<'db>(db: &'db dyn Db, root: RootId<'db>) -> Loaded {
    let root = root.root(db);
    let file = db.file(&root.path);
    super::ahead::parse_all(db, root);

    let mut loader = Loader {
        db,
        include_dirs: &root.include_dirs,
        macros: root.defines.iter().map(String::as_str).collect(),
        open: Vec::new(),
        entered: FxHashSet::default(),
        repeated: 0,
        inclusions: Vec::new(),
        readings: Vec::new(),
        diagnostics: Vec::new(),
    };
    loader.enter(file);
    let Loader { inclusions, readings, diagnostics, .. } = loader;
    Loaded { program: Arc::new(Program { inclusions }), readings, diagnostics }
}

struct Loader<'db> {
    db: &'db dyn Db,
    include_dirs: &'db [PathBuf],
    macros: FxHashSet<&'db str>,
    /// The includes that are being followed, outermost first, with the files that hold them.
    open: Vec<(File, &'db Include)>,
    entered: FxHashSet<File>,
    repeated: usize,
    inclusions: Vec<Inclusion>,
    readings: Vec<Arc<Reading>>,
    diagnostics: Vec<Diagnostic>,
}

impl<'db> Loader<'db> {
    fn enter(&mut self, file: File) -> usize {
        let path = file.path(self.db);
        let mut outside = OutsideMacros::default();
        let mut reading = self.settle(file, &mut outside, 0);
        if !self.entered.insert(file) {
            self.repeated += 1 + reading.hir.items.len() + reading.digest.directives.len();
        }
        let index = self.inclusions.len();
        let includes = FxHashMap::default();
        self.inclusions.push(Inclusion { path: path.into(), hir: reading.hir.clone(), includes });
        self.readings.push(reading.clone());

        let mut next = 0;
        while let Some(directive) = reading.digest.directives.get(next) {
            match directive {
                Directive::Define { name } => _ = self.macros.insert(name),
                Directive::Test { name, defined: false, .. } if self.macros.contains(&**name) => {
                    reading = self.settle(file, &mut outside, next);
                }
                Directive::Test { .. } => {}
                Directive::Include(include) => {
                    let key = (include.path.as_str().into(), include.occurrence);
                    let entered = self.follow(file, include);
                    self.inclusions[index].includes.extend(entered.map(|entered| (key, entered)));
                }
            }
            next += 1;
        }
        self.inclusions[index].hir = reading.hir.clone();
        self.readings[index] = reading.clone();
        self.diagnostics.extend(reading.syntax_errors(path));
        index
    }

    /// The reading whose tests, from directive `first` on, see all macros that are defined now.
    fn settle(&self, file: File, outside: &mut OutsideMacros, first: usize) -> &'db Arc<Reading> {
        loop {
            let reading = reading(self.db, file, outside.clone());
            let mut agrees = true;
            for directive in &reading.digest.directives[first..] {
                if let Directive::Test { name, occurrence, defined: false } = directive
                    && self.macros.contains(&**name)
                {
                    outside.insert(name, *occurrence);
                    agrees = false;
                }
            }
            if agrees {
                return reading;
            }
        }
    }

    fn follow(&mut self, from: File, include: &'db Include) -> Option<usize> {
        if self.repeated > MAX_REPEATED && self.has_hit_a_limit() {
            return None;
        }
        self.open.push((from, include));
        let entered = self.admit(include).map(|file| self.enter(file));
        self.open.pop();
        entered
            .map_err(|(code, message)| {
                let location = Location { path: from.path(self.db).into(), range: include.range };
                self.diagnostics.push(Diagnostic::new(code, location, message));
            })
            .ok()
    }

    fn admit(&self, include: &Include) -> Result<File, (ProjectCode, String)> {
        let path = &include.path;
        let Some(file) = find_include(self.db, self.include_dirs, path) else {
            if self.include_dirs.iter().any(|dir| disk::is_too_large(&dir.join(path))) {
                let most = disk::MAX_FILE_BYTES >> 20;
                let message = format!("`{path}` is larger than the limit of {most} MiB");
                return Err((ProjectCode::IncludeLimit, message));
            }
            let mut places = self.include_dirs.iter().map(|dir| dir.join(path));
            if let Some((cause, place)) = places.find_map(|it| Some((disk::obstacle(&it)?, it))) {
                let message = format!("cannot read `{}`: {cause}", place.display());
                return Err((ProjectCode::MissingInclude, message));
            }
            let dirs = self.include_dirs.iter().map(|dir| format!("`{}`", dir.display()));
            let dirs = dirs.collect::<Vec<_>>().join(", ");
            let message = format!("cannot read `{path}` in any include folder: tried {dirs}");
            return Err((ProjectCode::MissingInclude, message));
        };
        if self.is_endless(file) {
            let message = format!(
                "including `{path}` leads back to this line without end; expected an `#ifndef` guard"
            );
            Err((ProjectCode::IncludeCycle, message))
        } else if self.open.len() > MAX_DEPTH {
            let message = format!("`{path}` is nested in more than {MAX_DEPTH} includes");
            Err((ProjectCode::IncludeLimit, message))
        } else if self.repeated > MAX_REPEATED {
            let message = format!(
                "files that are included again have added more than {MAX_REPEATED} statements, so \
                 `{path}` and later includes are skipped; expected `#ifndef` guards"
            );
            Err((ProjectCode::IncludeLimit, message))
        } else {
            Ok(file)
        }
    }

    /// Whether `file` is open, and no guard would now stop an include on the way from it to here.
    fn is_endless(&self, file: File) -> bool {
        let Some(start) = self.open.iter().rposition(|(open, _)| *open == file) else {
            return false;
        };
        self.open[start..].iter().all(|(file, followed)| {
            let reading = self.settle(*file, &mut OutsideMacros::default(), 0);
            reading.includes().any(|include| include.range == followed.range)
        })
    }

    fn has_hit_a_limit(&self) -> bool {
        let limit = ProjectCode::IncludeLimit.into();
        self.diagnostics.iter().rev().any(|diagnostic| diagnostic.code == limit)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::fixture::{Fixture, check, check_messages};

    #[test]
    fn a_missing_include_is_one_error() {
        check(
            r#"
include "absent.td"
     // ^^^^^^^^^^^ missing-include
def A : FromAbsent;
"#,
        );
    }

    #[test]
    fn a_cycle_is_reported_where_it_closes() {
        check_messages(
            r#"
//- /main.td
def A;
include "other.td"
//- /other.td
def B;
include "main.td"
"#,
            expect![[r#"
                other.td:2:9 `"main.td"` include-cycle: including `main.td` leads back to this line without end; expected an `#ifndef` guard
            "#]],
        );
    }

    #[test]
    fn one_guard_stops_a_cycle() {
        check(
            r#"
//- /main.td
include "guarded.td"
//- /guarded.td
#ifndef GUARDED
#define GUARDED
include "main.td"
def A;
#endif
"#,
        );
    }

    #[test]
    fn a_test_sees_what_an_earlier_include_defined() {
        check(
            r#"
//- /main.td
#ifdef M
include "too-early.td"
#endif
include "macro.td"
#ifdef M
include "absent.td"
     // ^^^^^^^^^^^ missing-include
#endif
//- /macro.td
#define M
"#,
        );
    }

    #[test]
    fn doubling_includes_are_one_error() {
        let doubling = |n| format!("//- /{n}.td\ninclude \"{0}.td\"\ninclude \"{0}.td\"\n", n + 1);
        let text = (0..40).map(doubling).collect::<String>() + "//- /40.td\n";
        let diagnostics = Fixture::new(&text).diagnostics();
        assert_eq!(
            diagnostics.iter().map(|d| d.code.name()).collect::<Vec<_>>(),
            ["include-limit"]
        );
    }
}
