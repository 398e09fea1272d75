//! What a comparison finds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use project::Db;
use records::Diagnostic;

use crate::queries;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// One entry for all records that changed alike.
    Summary,
    /// Fills [`Diff::records`] instead.
    EachRecord,
}

pub struct Diff {
    pub records: Vec<RecordChange>,
    /// The groups of each root that has changes, in order of path.
    pub(super) groups: Vec<(PathBuf, Vec<Group>)>,
    pub(super) compared_roots: usize,
    /// The changed files that no root reads, each with the reason.
    pub(super) skipped: Vec<(PathBuf, String)>,
    pub(super) failures: Vec<Failure>,
}

pub struct RecordChange {
    pub root: Arc<Path>,
    /// `None` if it holds an anonymous number.
    pub name: Option<String>,
    pub label: String,
    pub kind: ChangeKind,
    pub file: Arc<Path>,
    pub line: u32,
    pub fields: Vec<FieldChange>,
    /// What else has changed: its classes, or its place among its rivals.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
}

pub struct FieldChange {
    pub name: String,
    /// `None` on the side that lacks the field.
    pub old: Option<String>,
    pub new: Option<String>,
    /// Just the part that differs.
    pub edit: String,
}

/// Why a root or a file cannot be compared.
pub(super) struct Failure {
    pub(super) path: PathBuf,
    /// Backticks quote code.
    pub(super) reason: String,
    pub(super) errors: Vec<Line>,
}

/// What is said of one line of a file, which counts from 1.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Line {
    pub(super) path: Arc<Path>,
    pub(super) number: u32,
    pub(super) text: String,
}

/// Why a changed file may be read by no root.
pub(super) struct Unread {
    pub(super) reason: String,
    /// If so, a build that we do not know may read it.
    pub(super) is_rootless: bool,
}

/// The result of one pair of roots.
#[derive(Default)]
pub(super) struct RootOutcome {
    pub(super) path: PathBuf,
    pub(super) read: BTreeSet<PathBuf>,
    pub(super) records: Vec<RecordChange>,
    pub(super) groups: Vec<Group>,
    pub(super) failures: Vec<Failure>,
}

/// The records to which the same has happened.
#[derive(Clone)]
pub(super) struct Group {
    pub(super) event: Event,
    /// Each with a line of its own, if the event leaves something to say.
    pub(super) members: Vec<(Arc<Subject>, Option<String>)>,
    pub(super) causes: Vec<Cause>,
}

/// In the order in which they are shown.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Event {
    /// The whole root comes or goes.
    Root(ChangeKind),
    Renamed,
    /// With the noun of the records.
    Removed(String),
    Added(String),
    /// With the edit, unless it varies between the records.
    Edited(Aspect, Option<String>),
    /// Of the records of `Class<…>` values, which show in the fields that hold them.
    Values,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Aspect {
    Field(String),
    Order,
    Classes,
}

/// A record, apart from its store.
pub(super) struct Subject {
    /// The same in each root that has this record.
    pub(super) id: u64,
    pub(super) noun: String,
    /// Its label, at its outermost `defm` or its `def`.
    pub(super) line: Line,
    /// Of a nameless record, on each side that has it.
    pub(super) forms: [Option<String>; 2],
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Cause {
    /// `None` for a line that is in both versions.
    pub(super) kind: Option<ChangeKind>,
    pub(super) line: Line,
}

impl Diff {
    /// `unread` starts with all changed files.
    pub(super) fn new(
        mut unread: BTreeMap<PathBuf, Unread>,
        mut failures: Vec<Failure>,
        mut outcomes: Vec<RootOutcome>,
    ) -> Diff {
        outcomes.sort_by(|a, b| a.path.cmp(&b.path));
        let (compared_roots, mut records, mut groups) = (outcomes.len(), Vec::new(), Vec::new());
        for outcome in outcomes {
            outcome.read.iter().for_each(|path| _ = unread.remove(path));
            records.extend(outcome.records);
            failures.extend(outcome.failures);
            groups.extend((!outcome.groups.is_empty()).then_some((outcome.path, outcome.groups)));
        }
        let mut diff = Diff { records, groups, compared_roots, skipped: Vec::new(), failures };
        for (path, Unread { reason, is_rootless }) in unread {
            // With this file left out, "no change" would be a guess.
            if is_rootless && !diff.has_changes() {
                diff.failures.push(Failure::new(&path, reason));
            } else {
                diff.skipped.push((path, reason));
            }
        }
        diff
    }

    /// If not, the changes that were found are only some.
    pub fn is_complete(&self) -> bool {
        self.failures.is_empty()
    }

    pub fn has_changes(&self) -> bool {
        !self.records.is_empty() || !self.groups.is_empty()
    }
}

impl Failure {
    pub(super) fn new(path: &Path, reason: String) -> Failure {
        Failure { path: path.to_owned(), reason, errors: Vec::new() }
    }
}

impl Line {
    pub(super) fn of(db: &dyn Db, Diagnostic { location, message, .. }: Diagnostic) -> Line {
        let start = queries::lines(db, db.file(&location.path)).line_col(location.range.start());
        Line { path: location.path.into(), number: start.line + 1, text: message }
    }
}

impl Aspect {
    pub(super) fn is_classes(&self) -> bool {
        *self == Aspect::Classes
    }

    pub(super) fn name(&self) -> &str {
        match self {
            Aspect::Field(name) => name,
            Aspect::Order => "the matcher's order",
            Aspect::Classes => "classes",
        }
    }
}
