//! Tests that read like the editor: source text, with the expected diagnostics drawn under it.
//!
//! ```text
//! def A : Missing;
//!      // ^^^^^^^ unknown-class
//! //- /other.td
//! ```
//!
//! The carets stand under a range of the nearest line of source above. `//^^^` takes in the two
//! columns of its slashes too. `//- /path` starts another file. The first file is the root, and it
//! can include the others and the prelude's files by name.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use expect_test::Expect;
use syntax::{TextRange, TextSize};

use crate::project::RootId;
use crate::{
    Analysis, AnalysisHost, Diagnostic, Family, Location, Root, Settings, checks, queries,
};

const FOLDER: &str = "/fixture";
pub(crate) const PRELUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../server/demo/prelude");

/// Asserts that the diagnostics are exactly the marked ones.
#[track_caller]
pub(crate) fn check(text: &str) {
    let fixture = Fixture::new(text);
    let diagnostics = fixture.diagnostics();
    let line = |location: &Location, code: &str| format!("{} {code}", fixture.describe(location));
    let mut found: Vec<_> = diagnostics.iter().map(|d| line(&d.location, d.code.name())).collect();
    let mut marked: Vec<_> = fixture.marks.iter().map(|(at, code)| line(at, code)).collect();
    found.sort();
    marked.sort();
    assert!(found == marked, "marked:\n{}\nfound:\n{}", marked.join("\n"), fixture.render());
}

/// Compares the diagnostics, with their messages and related places, with `expect`.
#[track_caller]
pub(crate) fn check_messages(text: &str, expect: Expect) {
    expect.assert_eq(&Fixture::new(text).render());
}

pub(crate) struct Fixture {
    pub(crate) host: AnalysisHost,
    pub(crate) root: Root,
    /// The ranges under carets, with the text after them.
    pub(crate) marks: Vec<(Location, String)>,
    /// Where `$0` stood.
    pub(crate) cursor: Option<(PathBuf, TextSize)>,
}

impl Fixture {
    pub(crate) fn new(text: &str) -> Fixture {
        let mut host = AnalysisHost::default();
        let (mut marks, mut cursor) = (Vec::new(), None);
        let mut files = split_files(text);
        for (path, text) in &mut files {
            if let Some(offset) = text.find("$0") {
                text.replace_range(offset..offset + 2, "");
                cursor = Some((path.clone(), TextSize::new(offset as u32)));
            }
            let located = |(range, label)| (Location { path: path.clone(), range }, label);
            marks.extend(find_marks(text).into_iter().map(located));
            host.set_unsaved_text(path, Some(text.clone()));
        }
        let root = files.swap_remove(0).0;
        let include_dirs = vec![FOLDER.into(), PRELUDE.into()];
        host.set_settings(Settings {
            roots: vec![root.clone()],
            include_dirs,
            ..Settings::default()
        });
        let root = host.analysis().root_of(&root).unwrap().unwrap();
        Fixture { host, root, marks, cursor }
    }

    pub(crate) fn analysis(&self) -> Analysis {
        self.host.analysis()
    }

    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        self.analysis().check_root(&self.root, Family::ALL).unwrap()
    }

    /// Runs the checks, cancels them once they have polled that often, and gives the count.
    pub(crate) fn check_at_most(&self, most: usize) -> usize {
        let polls = AtomicUsize::new(0);
        let check_cancelled = &|| {
            if polls.fetch_add(1, Ordering::Relaxed) >= most {
                resume_unwind(Box::new(()));
            }
        };
        let root = &self.root;
        let check = |db: &dyn crate::db::Db| {
            let world = queries::records(db, RootId::new(db, root.clone())).read();
            let request =
                checks::Request { families: Family::ALL, backends: None, check_cancelled };
            let run = || checks::run(world.records(), Some(&world.memos), &request);
            _ = catch_unwind(AssertUnwindSafe(run));
        };
        self.analysis().run(check).unwrap();
        polls.into_inner()
    }

    /// One line a diagnostic, and an indented one for each related place.
    pub(crate) fn render(&self) -> String {
        let mut out = String::new();
        for Diagnostic { code, location, message, related, .. } in self.diagnostics() {
            writeln!(out, "{} {}: {message}", self.describe(&location), code.name()).unwrap();
            for note in related {
                writeln!(out, "  {} {}", self.describe(&note.location), note.message).unwrap();
            }
        }
        out
    }

    pub(crate) fn dump(&self, format: crate::Dump) -> String {
        let mut out = Vec::new();
        self.analysis().dump(&self.root, format, &mut out).unwrap().unwrap();
        String::from_utf8(out).unwrap()
    }

    /// As ``main.td:2:9 `Missing` ``. The prelude gets no position, so that it can change freely.
    pub(crate) fn describe(&self, location: &Location) -> String {
        let Location { path, range } = location;
        let text = self.analysis().text(path).unwrap().unwrap();
        let start = self.analysis().line_index(path).unwrap().unwrap().line_col(range.start());
        match path.strip_prefix(FOLDER) {
            Ok(name) => {
                format!(
                    "{}:{}:{} `{}`",
                    name.display(),
                    start.line + 1,
                    start.col + 1,
                    &text[*range]
                )
            }
            Err(_) => format!("prelude `{}`", &text[*range]),
        }
    }
}

fn split_files(text: &str) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for line in text.strip_prefix('\n').unwrap_or(text).split_inclusive('\n') {
        match (line.trim().strip_prefix("//- /"), files.last_mut()) {
            (Some(name), _) => files.push((Path::new(FOLDER).join(name), String::new())),
            (None, Some((_, text))) => text.push_str(line),
            (None, None) => files.push((Path::new(FOLDER).join("main.td"), line.to_owned())),
        }
    }
    if files.is_empty() {
        files.push((Path::new(FOLDER).join("main.td"), String::new()));
    }
    files
}

fn find_marks(text: &str) -> Vec<(TextRange, String)> {
    let mut marks = Vec::new();
    let (mut offset, mut source_line) = (0, 0);
    for line in text.split_inclusive('\n') {
        match line.trim_start().strip_prefix("//").map(str::trim_start) {
            Some(mark) if mark.starts_with('^') => {
                let label = mark.trim_start_matches('^');
                let start = line.find("//^").unwrap_or(line.len() - mark.len());
                let at = |column: usize| TextSize::new((source_line + column) as u32);
                let range = TextRange::new(at(start), at(line.len() - label.len()));
                marks.push((range, label.trim().to_owned()));
            }
            _ => source_line = offset,
        }
        offset += line.len();
    }
    marks
}
