//! Reads and writes, which is all that derives from `SchedReadWrite`, and how they refer to each other.

use std::ops::Index;

use records::{Finding, Place, Record, RecordId, Records};
use rustc_hash::FxHashMap;

use super::{Faults, Models, Owner};
use crate::llvm::scheduling::SchedulingCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AccessId(u32);

impl AccessId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Access<'w> {
    pub record: Record<'w>,
    pub is_write: bool,
    pub owner: Owner,
    pub form: Form<'w>,
    /// Those of all models, in the order of their names.
    pub aliases: Vec<Alias<'w>>,
}

impl Access<'_> {
    pub fn noun(&self) -> &'static str {
        if self.is_write { "write" } else { "read" }
    }
}

pub enum Form<'w> {
    /// Each model says what it means.
    Plain,
    /// A `SchedWriteRes` or `SchedReadAdvance`, which is its own description.
    Described,
    /// With no steps if it is repeated no times.
    Sequence(Vec<Mention>),
    Variant(Vec<Alternative<'w>>),
    /// Its fault is reported. Nothing more is asked of it.
    Faulty,
}

/// A `SchedVar`.
pub struct Alternative<'w> {
    pub record: Record<'w>,
    pub predicate: Record<'w>,
    pub selected: Vec<Mention>,
}

pub struct Alias<'w> {
    pub record: Record<'w>,
    pub owner: Owner,
    pub target: Mention,
}

/// A read or write, where a record names it.
#[derive(Clone, Copy)]
pub struct Mention {
    pub access: AccessId,
    pub holder: RecordId,
    field: &'static str,
    element: Option<u32>,
}

impl Mention {
    pub fn place(self) -> Place {
        let field = Place::new(self.holder).field(self.field);
        self.element.map_or_else(|| field.clone(), |element| field.element(element as usize))
    }
}

#[derive(Default)]
pub struct Accesses<'w> {
    accesses: Vec<Access<'w>>,
    ids: FxHashMap<RecordId, AccessId>,
}

impl<'w> Accesses<'w> {
    pub fn len(&self) -> usize {
        self.accesses.len()
    }

    /// `None` for one that nothing uses.
    pub fn id(&self, record: Record<'w>) -> Option<AccessId> {
        self.ids.get(&record.id()).copied()
    }

    pub fn has_write(&self, list: &[Mention]) -> bool {
        list.iter().any(|mention| self[mention.access].is_write)
    }
}

impl<'w> Index<AccessId> for Accesses<'w> {
    type Output = Access<'w>;

    fn index(&self, id: AccessId) -> &Access<'w> {
        &self.accesses[id.index()]
    }
}

/// Numbers reads and writes as they are mentioned.
pub(super) struct Reader<'r, 'w> {
    pub(super) models: &'r Models<'w>,
    pub(super) faults: &'r mut Faults,
    pub(super) all: Accesses<'w>,
}

impl<'r, 'w> Reader<'r, 'w> {
    pub(super) fn new(models: &'r Models<'w>, faults: &'r mut Faults) -> Reader<'r, 'w> {
        Reader { models, faults, all: Accesses::default() }
    }

    pub(super) fn list(&mut self, holder: Record<'w>, field: &'static str) -> Option<Vec<Mention>> {
        let elements = self.faults.records(holder, field)?.into_iter().zip(0..);
        Some(elements.map(|(record, at)| self.mention(record, holder, field, Some(at))).collect())
    }

    /// Follows all that has been mentioned to what it mentions, and attaches the aliases.
    pub(super) fn finish(mut self, records: Records<'w>) -> Accesses<'w> {
        let aliases = records.derived_from("SchedAlias").into_iter();
        let aliases: Vec<_> = aliases.filter_map(|record| self.alias(record)).collect();
        let mut next = 0;
        while let Some(record) = self.all.accesses.get(next).map(|access| access.record) {
            self.all.accesses[next].form = self.form(record).unwrap_or(Form::Faulty);
            next += 1;
        }
        let mut targets = FxHashMap::default();
        for (subject, alias) in aliases {
            targets.entry(alias.target.access).or_insert(alias.target);
            let id = self.all.id(subject);
            let fault = mismatch(subject, &alias, &self.all)
                .or_else(|| Some(chained(subject, &alias, *targets.get(&id?)?)));
            match id.map(|id| &mut self.all.accesses[id.index()]) {
                Some(access) if fault.is_some() => access.form = Form::Faulty,
                Some(access) => access.aliases.push(alias),
                None => {}
            }
            self.faults.0.extend(fault);
        }
        self.all
    }

    fn mention(
        &mut self,
        record: Record<'w>,
        holder: Record<'w>,
        field: &'static str,
        element: Option<u32>,
    ) -> Mention {
        let Accesses { accesses, ids } = &mut self.all;
        let access = *ids.entry(record.id()).or_insert_with(|| {
            let (is_write, owner) = (record.is_a("SchedWrite"), self.models.owner(record));
            accesses.push(Access { record, is_write, owner, form: Form::Plain, aliases: vec![] });
            AccessId(accesses.len() as u32 - 1)
        });
        Mention { access, holder: holder.id(), field, element }
    }

    /// With what it is an alias for.
    fn alias(&mut self, record: Record<'w>) -> Option<(Record<'w>, Alias<'w>)> {
        let subject = self.faults.record(record, "MatchRW")?;
        let target = self.faults.record(record, "AliasRW")?;
        let target = self.mention(target, record, "AliasRW", None);
        Some((subject, Alias { record, owner: self.models.owner(record), target }))
    }

    fn form(&mut self, record: Record<'w>) -> Option<Form<'w>> {
        Some(if record.is_a("SchedWriteRes") || record.is_a("SchedReadAdvance") {
            Form::Described
        } else if record.is_a("SchedVariant") {
            let alternatives = self.faults.records(record, "Variants")?.into_iter();
            Form::Variant(alternatives.map(|it| self.alternative(it)).collect::<Option<_>>()?)
        } else if record.is_a("WriteSequence") {
            let steps = self.list(record, "Writes")?;
            Form::Sequence(if record.int("Repeat").unwrap_or(0) > 0 { steps } else { Vec::new() })
        } else {
            Form::Plain
        })
    }

    fn alternative(&mut self, record: Record<'w>) -> Option<Alternative<'w>> {
        let selected = self.list(record, "Selected")?;
        Some(Alternative { record, predicate: self.faults.record(record, "Predicate")?, selected })
    }
}

fn mismatch(subject: Record<'_>, alias: &Alias<'_>, all: &Accesses<'_>) -> Option<Finding> {
    let target = &all[alias.target.access];
    (subject.is_a("SchedWrite") != target.is_write).then(|| {
        let expected = if target.is_write { "read" } else { "write" };
        let message = format!(
            "the {expected} `{subject}` is aliased to the {} `{}`; expected a {expected}",
            target.noun(),
            target.record
        );
        Finding::new(SchedulingCode::ReadWriteMismatch, alias.target.place(), message)
    })
}

fn chained(subject: Record<'_>, alias: &Alias<'_>, earlier: Mention) -> Finding {
    let (code, place) = (SchedulingCode::ChainedSchedAlias, alias.record.place().field("MatchRW"));
    if earlier.holder == alias.record.id() {
        let message = format!("`{subject}` is aliased to itself; expected another read or write");
        return Finding::new(code, alias.target.place(), message);
    }
    let message = format!(
        "`{subject}` is the target of another alias, so it cannot have an alias of its own; \
         point both at the final target"
    );
    Finding::new(code, place, message).with_note(earlier.place(), "it is the target here")
}
