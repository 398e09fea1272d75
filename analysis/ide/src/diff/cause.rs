//! The edited line behind a change: the first that differs, of those that decide the value.

use std::ops::Range;
use std::path::PathBuf;

use project::{Db, RootId};
use records::eval::Scratch;
use records::replay::Sources;
use records::store::{Action, Callee, Site, Store};
use records::{FieldName, Location, RecordId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::report::{Cause, ChangeKind, Line};
use crate::queries;
use crate::render::short_label;
use crate::semantics::FieldHistory;
use crate::semantics::origins::{self, Effect};

const MAX_LINE_LENGTH: usize = 110;

/// What has changed in a record: one field, or else its definition.
#[derive(Clone)]
pub(super) struct Question {
    pub(super) records: [Option<RecordId>; 2],
    pub(super) field: Option<String>,
    /// The field of a nameless record in that field, if the change lies there.
    pub(super) inner: Option<([RecordId; 2], String)>,
}

pub(super) struct Causes<'a> {
    dbs: [&'a dyn Db; 2],
    roots: [Option<RootId<'a>>; 2],
    /// The lines that the other version lacks.
    edited: [FxHashMap<PathBuf, Vec<Range<u32>>>; 2],
}

/// The places that may have caused a change on one side.
#[derive(Default)]
struct Suspects {
    /// The assignments that decide the field, each before the arguments that it reads.
    values: Vec<Location>,
    /// The uses of classes and multiclasses that lead to them.
    uses: Vec<Location>,
    /// What to show if none of these was edited.
    fallback: Option<Location>,
}

impl<'a> Causes<'a> {
    pub(super) fn new(dbs: [&'a dyn Db; 2], roots: [Option<RootId<'a>>; 2]) -> Self {
        Causes { dbs, roots, edited: Default::default() }
    }

    pub(super) fn of(&mut self, question: &Question) -> Option<Cause> {
        let inner = question
            .inner
            .as_ref()
            .and_then(|(records, field)| self.find(records.map(Some), Some(field)));
        inner
            .filter(|it| it.kind.is_some())
            .or_else(|| self.find(question.records, question.field.as_deref()))
    }

    fn find(&mut self, records: [Option<RecordId>; 2], field: Option<&str>) -> Option<Cause> {
        let [old, new] =
            [0, 1].map(|side| self.suspects(side, records[side], field).unwrap_or_default());
        let lists = [(1, &new.values), (0, &old.values), (1, &new.uses), (0, &old.uses)];
        let mut suspects =
            lists.into_iter().flat_map(|(side, list)| list.iter().map(move |it| (side, it)));
        suspects.find_map(|(side, location)| self.edited_line(side, location)).or_else(|| {
            let (side, location) =
                new.fallback.map(|it| (1, it)).or(old.fallback.map(|it| (0, it)))?;
            Some(Cause {
                kind: None,
                line: self.line(side, &location, self.lines(side, &location).start),
            })
        })
    }

    fn suspects(
        &self,
        side: usize,
        record: Option<RecordId>,
        field: Option<&str>,
    ) -> Option<Suspects> {
        let (db, root, record) = (self.dbs[side], self.roots[side]?, record?);
        db.cancellation_check()();
        let loaded = project::load(db, root);
        let evaluation = queries::records(db, root).read();
        let sources = Sources::new(&evaluation, loaded);
        let history =
            Scratch::with(&evaluation.store, |it| FieldHistory::of(it, record, FieldName(field?)));
        let store = &evaluation.store;
        let derivation = store.body(record)?.derivation;

        let (mut values, mut uses, mut winner) = (Vec::new(), Vec::new(), None);
        for (entry, inputs) in
            history.iter().flat_map(|it| &it.0).filter(|it| it.0.effect != Effect::Overridden)
        {
            let assignment = &store.history.assignments[entry.id];
            winner = winner.or((entry.effect == Effect::Wins).then_some(assignment.name));
            values.extend(assignment.value.map(|node| assignment.name.sibling(node)));
            values.push(assignment.name);
            values.extend(inputs.iter().map(|input| input.source));
            uses.extend(entry.calls.iter().map(|&call| store.history.calls[call].site));
        }
        uses.extend(origins::sites(store, derivation));
        if field.is_none() {
            uses.extend(parent_sites(store, record));
        }
        let locate = |site| sources.location(store, site);
        Some(Suspects {
            values: values.into_iter().map(locate).collect(),
            uses: uses.into_iter().map(locate).collect(),
            fallback: Some(locate(winner.unwrap_or_else(|| store.outermost_site(derivation)))),
        })
    }

    fn edited_line(&mut self, side: usize, location: &Location) -> Option<Cause> {
        let (lines, dbs) = (self.lines(side, location), self.dbs);
        let edited = self.edited[side].entry(location.path.clone()).or_insert_with(|| {
            let [other, own] =
                [dbs[1 - side], dbs[side]].map(|db| db.file(&location.path).text(db));
            project::new_lines(other, own)
        });
        let next = edited.get(edited.partition_point(|it| it.end <= lines.start))?;
        let first = Some(next.start.max(lines.start)).filter(|&it| it < lines.end)?;
        let kind = Some([ChangeKind::Removed, ChangeKind::Added][side]);
        Some(Cause { kind, line: self.line(side, location, first) })
    }

    /// Counted from 0.
    fn lines(&self, side: usize, Location { path, range }: &Location) -> Range<u32> {
        let index = queries::lines(self.dbs[side], self.dbs[side].file(path));
        index.line_col(range.start()).line..index.line_col(range.end()).line + 1
    }

    fn line(&self, side: usize, location: &Location, line: u32) -> Line {
        let (db, file) = (self.dbs[side], self.dbs[side].file(&location.path));
        let text = &file.text(db)[queries::lines(db, file).line(line).unwrap_or_default()];
        Line {
            path: location.path.as_path().into(),
            number: line + 1,
            text: short_label(text, MAX_LINE_LENGTH),
        }
    }
}

/// Where a record and its classes name their parents, the nearest first.
fn parent_sites(store: &Store, record: RecordId) -> Vec<Site> {
    let derivation = store.body(record).map(|body| body.derivation);
    let mut recipes =
        Vec::from_iter(derivation.into_iter().flat_map(|it| origins::recipes(store, it)));
    let (mut sites, mut seen, mut next) = (Vec::new(), FxHashSet::default(), 0);
    while let Some(&recipe) = recipes.get(next) {
        next += 1;
        sites.push(store.history.recipes[recipe].site);
        for action in &store.history.recipes[recipe].actions {
            let &Action::Inherit(call) = action else { continue };
            sites.push(store.history.calls[call].site);
            if let Callee::Class(_, parent) = store.history.calls[call].callee {
                recipes.extend(seen.insert(parent).then_some(parent));
            }
        }
    }
    sites
}
