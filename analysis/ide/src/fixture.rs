//! An [`AnalysisHost`] on marked text. [`Markup`] describes the marks.
//!
//! Lines such as `// RUN: -gen-emitter` and `// RELEASE: 24` say how the root is built.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use backends::Step;
use backends::registry::{Request, check_records};
use expect_test::Expect;
use project::{MemoryFileSystem, RootId};
pub(crate) use records::fixture::PRELUDE;
use records::fixture::{FOLDER, Markup};
use syntax::TextSize;

use crate::{Analysis, AnalysisHost, Diagnostic, Dump, Family, Location, Root, Settings, queries};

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
        let Markup { root, files, marks, cursor } = Markup::parse(text);
        let stated = |prefix| files[&root].lines().filter_map(move |it| it.strip_prefix(prefix));
        let steps =
            stated("// RUN: ").map(|it| Step::parse(&Vec::from_iter(it.split(' '))).unwrap());
        let steps = Some(Vec::from_iter(steps)).filter(|steps| !steps.is_empty());
        let release = stated("// RELEASE: ").next().map(|it| it.parse::<u8>().unwrap().into());
        let memory = MemoryFileSystem::default();
        let mut host = AnalysisHost::new(memory.clone());
        for (path, text) in files {
            // Unsaved text puts the analysis in editing mode.
            match path.starts_with(PRELUDE) {
                true => memory.write(path, &text),
                false => host.set_unsaved_text(&path, Some(text.to_string())),
            }
        }
        let (roots, include_dirs) = (vec![root.clone()], vec![FOLDER.into(), PRELUDE.into()]);
        host.set_settings(Settings { roots, include_dirs, steps, release, ..Settings::default() });
        let root = host.analysis().root_of(&root).unwrap().unwrap();
        Fixture { host, root, marks, cursor }
    }

    pub(crate) fn analysis(&self) -> Analysis {
        self.host.analysis()
    }

    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        self.analysis().check_root(&self.root, Family::ALL).unwrap()
    }

    /// Runs the rules, and cancels them once they have polled that often.
    pub(crate) fn check_at_most(&self, most: usize) {
        let polls = AtomicUsize::new(0);
        let cancellation = &|| {
            if polls.fetch_add(1, Ordering::Relaxed) >= most {
                resume_unwind(Box::new(()));
            }
        };
        let root = self.root.clone();
        let check = self.analysis().run(|db| {
            let root = RootId::new(db, root);
            let (config, evaluation) =
                (queries::config(db, root), queries::records(db, root).read());
            let (records, cache) = (evaluation.records(), &evaluation.memos);
            let request = Request { records, config, cache, is_being_edited: true, cancellation };
            _ = catch_unwind(AssertUnwindSafe(|| check_records(&request, Family::ALL)));
        });
        check.unwrap();
    }

    pub(crate) fn render(&self) -> String {
        records::fixture::render(&self.diagnostics(), |location| self.describe(location))
    }

    pub(crate) fn dump(&self, format: Dump) -> String {
        let mut out = Vec::new();
        self.analysis().dump(&self.root, format, &mut out).unwrap().unwrap();
        String::from_utf8(out).unwrap()
    }

    pub(crate) fn describe(&self, location: &Location) -> String {
        let text = self.analysis().text(&location.path).unwrap().unwrap();
        records::fixture::describe(location, &text)
    }
}
