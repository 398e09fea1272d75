//! Accesses: reads and writes (`SchedReadWrite`), and how they refer to each other.

use std::fmt;
use std::ops::Index;

use records::kind::list;
use records::{Field, FieldName, Finding, Place, Record, RecordId, Records};
use rustc_hash::FxHashMap;

use super::{FieldErrors, MachineModels, Owner};
use crate::llvm::scheduling::SchedulingCode::*;
use crate::td::SchedAlias::{AliasRW, MatchRW};
use crate::td::{self, SchedVar, SchedVariant, WriteSequence};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct AccessId(u32);

impl AccessId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

pub(super) struct Access<'w> {
    pub(super) record: Record<'w>,
    pub(super) is_write: bool,
    pub(super) owner: Owner,
    pub(super) kind: AccessKind<'w>,
    /// Those of all models, in the order of their names.
    pub(super) aliases: Vec<AccessAlias<'w>>,
}

impl Access<'_> {
    pub(super) fn noun(&self) -> &'static str {
        if self.is_write { "write" } else { "read" }
    }

    pub(super) fn is_variadic(&self) -> bool {
        self.record.get(SchedVariant::Variadic) == Some(true)
    }
}

/// As in "the write `WriteALU`".
impl fmt::Display for Access<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} `{}`", self.noun(), self.record)
    }
}

pub(super) enum AccessKind<'w> {
    /// A `SchedWrite` or `SchedRead`, which each model describes for itself.
    Plain,
    /// A `SchedWriteRes` or `SchedReadAdvance`, which is its own description.
    Described,
    /// It has no steps if its `Repeat` is below 1.
    Sequence(Vec<AccessRef>),
    Variant(Vec<Alternative<'w>>),
    /// Its error is reported, so other rules skip it.
    Invalid,
}

/// A `SchedVar`.
pub(super) struct Alternative<'w> {
    pub(super) record: Record<'w>,
    pub(super) predicate: Record<'w>,
    pub(super) selected: Vec<AccessRef>,
}

pub(super) struct AccessAlias<'w> {
    pub(super) record: Record<'w>,
    pub(super) owner: Owner,
    pub(super) target: AccessRef,
}

impl AccessAlias<'_> {
    pub(super) fn place(&self) -> Place {
        self.record.place().field(MatchRW)
    }
}

/// A reference to a read or write, in a field of the record `user`.
#[derive(Clone, Copy)]
pub(super) struct AccessRef {
    pub(super) access: AccessId,
    pub(super) user: RecordId,
    field: FieldName<'static>,
    element: Option<u32>,
}

impl AccessRef {
    pub(super) fn place(self) -> Place {
        let field = Place::new(self.user).field(self.field);
        self.element.map_or_else(|| field.clone(), |element| field.element(element as usize))
    }
}

#[derive(Default)]
pub(super) struct Accesses<'w> {
    accesses: Vec<Access<'w>>,
    ids: FxHashMap<RecordId, AccessId>,
}

impl<'w> Accesses<'w> {
    pub(super) fn len(&self) -> usize {
        self.accesses.len()
    }

    /// `None` for one that nothing uses.
    pub(super) fn id(&self, record: Record<'w>) -> Option<AccessId> {
        self.ids.get(&record.id()).copied()
    }

    pub(super) fn has_write(&self, list: &[AccessRef]) -> bool {
        list.iter().any(|reference| self[reference.access].is_write)
    }
}

impl<'w> Index<AccessId> for Accesses<'w> {
    type Output = Access<'w>;

    fn index(&self, id: AccessId) -> &Access<'w> {
        &self.accesses[id.index()]
    }
}

/// Numbers reads and writes as they are referred to.
pub(super) struct AccessReader<'r, 'w> {
    pub(super) models: &'r MachineModels<'w>,
    pub(super) errors: FieldErrors,
    pub(super) all: Accesses<'w>,
}

impl<'w> AccessReader<'_, 'w> {
    pub(super) fn list(&mut self, of: Record<'w>, field: Field<list>) -> Option<Vec<AccessRef>> {
        let elements = self.errors.records(of, field)?.into_iter().map(|it| self.intern(it));
        let (user, field) = (of.id(), field.name());
        let refer = |(access, at)| AccessRef { access, user, field, element: Some(at) };
        Some(elements.zip(0..).map(refer).collect())
    }

    /// Reads the accesses that are in use, transitively, and attaches their aliases.
    pub(super) fn finish(mut self, records: Records<'w>) -> (Accesses<'w>, Vec<Finding>) {
        let aliases = records.derived_from(td::SchedAlias).into_iter();
        let aliases: Vec<_> = aliases.filter_map(|record| self.alias(record)).collect();
        let mut next = 0;
        while let Some(record) = self.all.accesses.get(next).map(|access| access.record) {
            self.all.accesses[next].kind = self.kind(record).unwrap_or(AccessKind::Invalid);
            next += 1;
        }
        let mut targets = FxHashMap::default();
        for (subject, alias) in aliases {
            targets.entry(alias.target.access).or_insert(alias.target);
            let id = self.all.id(subject);
            let error = mismatch(subject, &alias, &self.all)
                .or_else(|| Some(chained(subject, &alias, *targets.get(&id?)?)));
            match id.map(|id| &mut self.all.accesses[id.index()]) {
                Some(access) if error.is_some() => access.kind = AccessKind::Invalid,
                Some(access) => access.aliases.push(alias),
                None => {}
            }
            self.errors.0.extend(error);
        }
        (self.all, self.errors.0)
    }

    fn intern(&mut self, record: Record<'w>) -> AccessId {
        let Accesses { accesses, ids } = &mut self.all;
        *ids.entry(record.id()).or_insert_with(|| {
            let (is_write, owner) = (record.is_a(td::SchedWrite), self.models.owner(record));
            let (kind, aliases) = (AccessKind::Plain, Vec::new());
            accesses.push(Access { record, is_write, owner, kind, aliases });
            AccessId(accesses.len() as u32 - 1)
        })
    }

    /// Its `MatchRW`, and the alias.
    fn alias(&mut self, record: Record<'w>) -> Option<(Record<'w>, AccessAlias<'w>)> {
        let subject = self.errors.record(record, MatchRW)?;
        let target = self.errors.record(record, AliasRW)?;
        let access = self.intern(target);
        let target = AccessRef { access, user: record.id(), field: AliasRW.name(), element: None };
        Some((subject, AccessAlias { record, owner: self.models.owner(record), target }))
    }

    fn kind(&mut self, record: Record<'w>) -> Option<AccessKind<'w>> {
        Some(if record.is_a(td::SchedWriteRes) || record.is_a(td::SchedReadAdvance) {
            AccessKind::Described
        } else if record.is_a(SchedVariant) {
            let alternatives = self.errors.records(record, SchedVariant::Variants)?.into_iter();
            AccessKind::Variant(alternatives.map(|it| self.alternative(it)).collect::<Option<_>>()?)
        } else if record.is_a(WriteSequence) {
            let steps = self.list(record, WriteSequence::Writes)?;
            let is_repeated = record.get(WriteSequence::Repeat).unwrap_or(0) > 0;
            AccessKind::Sequence(if is_repeated { steps } else { Vec::new() })
        } else {
            AccessKind::Plain
        })
    }

    fn alternative(&mut self, record: Record<'w>) -> Option<Alternative<'w>> {
        let selected = self.list(record, SchedVar::Selected)?;
        let predicate = self.errors.record(record, SchedVar::Predicate)?;
        Some(Alternative { record, predicate, selected })
    }
}

fn mismatch(subject: Record<'_>, alias: &AccessAlias<'_>, all: &Accesses<'_>) -> Option<Finding> {
    let target = &all[alias.target.access];
    (subject.is_a(td::SchedWrite) != target.is_write).then(|| {
        let noun = if target.is_write { "read" } else { "write" };
        let message = format!("the {noun} `{subject}` is aliased to {target}; expected a {noun}");
        Finding::new(ReadWriteMismatch, alias.target.place(), message)
    })
}

fn chained(subject: Record<'_>, alias: &AccessAlias<'_>, earlier: AccessRef) -> Finding {
    if earlier.user == alias.record.id() {
        let message = format!("`{subject}` is aliased to itself; expected another read or write");
        return Finding::new(ChainedSchedAlias, alias.target.place(), message);
    }
    let message = format!(
        "`{subject}` is the target of another alias, so it cannot have an alias of its own; \
         point both at the final target"
    );
    Finding::new(ChainedSchedAlias, alias.place(), message)
        .with_note(earlier.place(), "it is the target here")
}
