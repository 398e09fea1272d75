//! Follows a root's includes and macros in the order in which `llvm-tblgen` meets them.

use std::cell::Cell;
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use syntax::{Directive, ExternalMacros, Include, TextRange};

use super::parsed_file::is_cpp;
use super::splice::{self, splice};
use super::split::Fragments;
use super::{
    IncludeCode, Inclusion, LoadedProgram, MacroDefinition, ParsedFile, Program, misplaced,
};
use crate::diagnostics::{Diagnostic, Location};

const MAX_DEPTH: usize = 1_000;
/// Statements and directives in files that are read again. Thirty files that each include the next
/// twice would give a billion.
const MAX_REPEATED: usize = 200_000;
/// In bytes, so that many small files count too.
const MIN_SPLICE_COST: usize = 1_024;

/// The files that a root can include.
pub trait Files {
    type File: Copy + Eq + Hash;

    fn path(&self, file: Self::File) -> &Path;
    fn parse(&self, file: Self::File, external: &ExternalMacros) -> Arc<ParsedFile>;
    /// The file that `include "path"` names, or the error.
    fn find(&self, path: &str) -> Result<Self::File, (IncludeCode, String)>;
    /// If not, every file has its saved text.
    fn is_being_edited(&self) -> bool;
    /// What the build reads, whatever an editor holds.
    fn saved_text(&self, file: Self::File) -> Arc<str> {
        self.parse(file, &ExternalMacros::default()).text.clone()
    }
}

pub fn load<F: Files>(files: &F, root: F::File, defines: &[String]) -> LoadedProgram {
    let (loaded, fragments) = load_joining(files, root, defines, &[]);
    let joined = fragments.joins().map(|parts| load_joining(files, root, defines, &parts));
    let mut joined = joined.filter(|(_, left)| fragments.are_mended_but_for(left));
    let mut loaded = joined.next().map_or(loaded, |(joined, _)| joined);
    loaded.include_errors.extend(misplaced::find(&loaded));
    loaded
}

fn load_joining<F: Files>(
    files: &F,
    root: F::File,
    defines: &[String],
    parts: &[F::File],
) -> (LoadedProgram, Fragments<F::File>) {
    let mut loader = Loader {
        files,
        parts,
        fragments: Fragments::new(),
        macros: FxHashSet::default(),
        definitions: Vec::new(),
        open: Vec::new(),
        entered: FxHashSet::default(),
        repeated: 0,
        spliced_bytes: Cell::new(0),
        inclusions: Vec::new(),
        parsed_files: Vec::new(),
        include_errors: Vec::new(),
    };
    defines.iter().for_each(|name| loader.define(name, None));
    loader.enter(root);
    let Loader { inclusions, parsed_files, include_errors, fragments, definitions, .. } = loader;
    let program = Arc::new(Program { inclusions });
    (LoadedProgram { program, parsed_files, include_errors, macros: definitions }, fragments)
}

struct Loader<'f, F: Files> {
    files: &'f F,
    /// The files to splice wherever they are included.
    parts: &'f [F::File],
    fragments: Fragments<F::File>,
    macros: FxHashSet<SmolStr>,
    definitions: Vec<MacroDefinition>,
    /// The includes that are being followed, outermost first, with the files that hold them.
    open: Vec<(F::File, TextRange)>,
    entered: FxHashSet<F::File>,
    repeated: usize,
    spliced_bytes: Cell<usize>,
    inclusions: Vec<Inclusion>,
    parsed_files: Vec<Arc<ParsedFile>>,
    include_errors: Vec<Diagnostic>,
}

impl<F: Files> Loader<'_, F> {
    fn enter(&mut self, file: F::File) -> usize {
        let mut external = ExternalMacros::default();
        let mut parsed = self.parse(file, &mut external, 0);
        if !self.entered.insert(file) {
            self.repeated += 1 + parsed.hir.items.len() + parsed.summary.directives.len();
        }
        let index = self.push(file, parsed.clone());

        let mut next = 0;
        while let Some(directive) = parsed.summary.directives.get(next) {
            match directive {
                &Directive::Define { ref name, range } => {
                    self.define(name, Some(Location { path: self.files.path(file).into(), range }));
                }
                Directive::Test { name, defined: false, .. } if self.macros.contains(&**name) => {
                    parsed = self.parse(file, &mut external, next);
                }
                Directive::Test { .. } => {}
                Directive::Include(include) => {
                    let key = (include.path.as_str().into(), include.occurrence);
                    let entered = self.follow(file, include, parsed.is_inner(include));
                    self.inclusions[index].includes.extend(entered.map(|entered| (key, entered)));
                }
            }
            next += 1;
        }
        self.note_fragment(file, &parsed);
        self.note_silent_parts(file, &parsed, index);
        for path in &parsed.spliced {
            if let Ok(piece) = self.files.find(path)
                && self.entered.insert(piece)
            {
                self.push(piece, Arc::new(ParsedFile::piece(self.parse_alone(piece).text.clone())));
            }
        }
        self.inclusions[index].hir = parsed.hir.clone();
        self.parsed_files[index] = parsed;
        index
    }

    fn define(&mut self, name: &str, location: Option<Location>) {
        self.macros.insert(name.into());
        self.definitions.push(MacroDefinition { name: name.into(), location });
    }

    fn chain_to(&self, file: F::File) -> Vec<F::File> {
        self.open.iter().map(|&(open, _)| open).chain([file]).collect()
    }

    fn note_fragment(&mut self, file: F::File, parsed: &ParsedFile) {
        let Some(mut edges) = parsed.summary.edges else {
            return self.fragments.add_other_errors(parsed.summary.errors.len());
        };
        // A header that was just typed below other statements is waiting for its body.
        if edges.ends_in_header && parsed.hir.items.len() > 1 && self.files.is_being_edited() {
            let saved = self.files.saved_text(file);
            edges.ends_in_header = syntax::ends_in_header(&saved, &parsed.external);
        }
        self.fragments.add(self.chain_to(file), edges, parsed.summary.errors.len());
    }

    /// The includes of a fragment that have no error to show that they may be parts too: those
    /// that it has spliced already, and empty ones, which may stand anywhere.
    fn note_silent_parts(&mut self, file: F::File, parsed: &ParsedFile, index: usize) {
        let Some(edges) = parsed.summary.edges else { return };
        let empty = self.inclusions[index].includes.iter().filter_map(|((path, _), &it)| {
            (edges.is_interrupted && self.inclusions[it].hir.items.is_empty()).then_some(&**path)
        });
        for path in empty.chain(parsed.spliced.iter().map(String::as_str)) {
            if let Ok(part) = self.files.find(path) {
                self.fragments.add_silent([self.chain_to(file), vec![part]].concat());
            }
        }
    }

    fn push(&mut self, file: F::File, parsed: Arc<ParsedFile>) -> usize {
        let (path, includes) = (self.files.path(file).into(), FxHashMap::default());
        self.inclusions.push(Inclusion { path, hir: parsed.hir.clone(), includes });
        self.parsed_files.push(parsed);
        self.inclusions.len() - 1
    }

    fn parse_alone(&self, file: F::File) -> Arc<ParsedFile> {
        self.files.parse(file, &ExternalMacros::default())
    }

    fn text_to_splice(&self, path: &str, is_inner: bool) -> Option<Arc<str>> {
        if !is_inner && self.parts.is_empty() {
            return None;
        }
        let file = self.files.find(path).ok().filter(|it| is_inner || self.parts.contains(it))?;
        if is_cpp(self.files.path(file)) {
            return None;
        }
        let text = self.parse_alone(file).text.clone();
        self.spliced_bytes.update(|bytes| bytes + text.len().max(MIN_SPLICE_COST));
        (self.spliced_bytes.get() <= splice::MAX_BYTES).then_some(text)
    }

    /// Parses until the `#ifdef`s from directive `first` on see all macros that are defined now.
    fn parse(&self, file: F::File, external: &mut ExternalMacros, first: usize) -> Arc<ParsedFile> {
        loop {
            let read = |path: &str, is_inner| self.text_to_splice(path, is_inner);
            let parsed = splice(self.files.parse(file, external), &read);
            let mut agrees = true;
            for directive in parsed.summary.directives.iter().skip(first) {
                if let Directive::Test { name, occurrence, defined: false } = directive
                    && self.macros.contains(&**name)
                {
                    external.insert(name, *occurrence);
                    agrees = false;
                }
            }
            if agrees {
                return parsed;
            }
        }
    }

    fn follow(&mut self, from: F::File, include: &Include, is_inner: bool) -> Option<usize> {
        if self.repeated > MAX_REPEATED && self.has_hit_a_limit() {
            return None;
        }
        self.open.push((from, include.range));
        let entered = self.resolve(&include.path, is_inner).map(|file| self.enter(file));
        self.open.pop();
        let report = |(code, message)| {
            let location = Location { path: self.files.path(from).into(), range: include.range };
            self.include_errors.push(Diagnostic::new(code, location, message));
        };
        entered.map_err(report).ok()
    }

    /// An include that `is_inner` is one that could not be spliced.
    fn resolve(&mut self, path: &str, is_inner: bool) -> Result<F::File, (IncludeCode, String)> {
        let file = self.files.find(path)?;
        let files = self.files;
        let full_path = files.path(file);
        if is_inner && !is_cpp(full_path) {
            let (depth, size) = (splice::MAX_DEPTH, splice::MAX_BYTES >> 20);
            let message = format!(
                "with `{path}`, includes inside statements nest more than {depth} deep or add \
                 more than {size} MiB"
            );
            Err((IncludeCode::IncludeLimit, message))
        } else if is_inner || self.parse_alone(file).is_foreign(full_path) {
            self.note_fragment(file, &self.parse_alone(file));
            let what = if is_cpp(full_path) { "C++, not TableGen" } else { "not TableGen" };
            Err((IncludeCode::ForeignInclude, format!("`{path}` is {what}; expected a `.td` file")))
        } else if self.is_endless(file) {
            let message = format!(
                "including `{path}` leads back to this line without end; expected an `#ifndef` guard"
            );
            Err((IncludeCode::IncludeCycle, message))
        } else if self.open.len() > MAX_DEPTH {
            let message = format!("`{path}` is nested in more than {MAX_DEPTH} includes");
            Err((IncludeCode::IncludeLimit, message))
        } else if self.repeated > MAX_REPEATED {
            let message = format!(
                "files that are included again have added more than {MAX_REPEATED} statements, so \
                 `{path}` and later includes are skipped; expected `#ifndef` guards"
            );
            Err((IncludeCode::IncludeLimit, message))
        } else {
            Ok(file)
        }
    }

    /// Whether `file` is open, and no guard would now stop an include on the way from it to here.
    fn is_endless(&self, file: F::File) -> bool {
        let Some(start) = self.open.iter().rposition(|(open, _)| *open == file) else {
            return false;
        };
        self.open[start..].iter().all(|&(file, followed)| {
            let parsed = self.parse(file, &mut ExternalMacros::default(), 0);
            parsed.includes().any(|include| include.range == followed)
        })
    }

    fn has_hit_a_limit(&self) -> bool {
        let limit = IncludeCode::IncludeLimit.into();
        self.include_errors.iter().rev().any(|error| error.code == limit)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::fixture::{Fixture, check, check_messages};

    #[test]
    fn missing_include_is_one_error() {
        check(
            r#"
include "absent.td"
     // ^^^^^^^^^^^ missing-include
def A : FromAbsent;
"#,
        );
    }

    #[test]
    fn foreign_text_is_one_error() {
        check(
            r#"
//- /main.td
include "Ops.h"
     // ^^^^^^^ foreign-include
include "Ops.h.inc"
     // ^^^^^^^^^^^ foreign-include
include "valid.h"
def A : FromOps;
//- /Ops.h
#include "absent.h"
class Op;
//- /Ops.h.inc
#include "absent.h"
namespace a { class Op; }
void f();
void g();
void h();
void i();
//- /valid.h
class Valid;
"#,
        );
    }

    #[test]
    fn broken_td_file_keeps_its_errors() {
        let text =
            "//- /main.td\ninclude \"a.td\"\n//- /a.td\n".to_owned() + &"void f();\n".repeat(6);
        let diagnostics = Fixture::new(&text).diagnostics(&[]);
        assert!(!diagnostics.is_empty());
        assert!(diagnostics.iter().all(|it| it.location.path.ends_with("a.td")));
    }

    #[test]
    fn include_cycle() {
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
    fn ifdef_sees_macro_of_earlier_include() {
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
    fn exponential_includes_are_one_error() {
        let doubling = |n| format!("//- /{n}.td\ninclude \"{0}.td\"\ninclude \"{0}.td\"\n", n + 1);
        let text = (0..40).map(doubling).collect::<String>() + "//- /40.td\n";
        let diagnostics = Fixture::new(&text).diagnostics(&[]);
        let codes: Vec<_> = diagnostics.iter().map(|it| it.code.name()).collect();
        assert_eq!(codes, ["include-limit"]);
    }
}
