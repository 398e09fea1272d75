//! The registers inside each register, and the indices that select them.

mod composition;
mod indices;
mod table;

use records::{Finding, Lazy, Record};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::composition::ambiguous_compositions;
use self::indices::{IndexId, Indices};
pub(super) use self::table::members;
use self::table::{Table, TableBuilder, covering_members};
use super::RegisterCode::SubregisterLimit;
use super::{RegisterId, Registers};
use crate::llvm::Target;
use crate::{Generator, ReadError};

/// Past this many sub-registers in all, the remaining registers go unchecked.
const MAX_SUBREGISTERS: usize = 5_000_000;

pub(crate) struct Subregisters<'w> {
    indices: Indices<'w>,
    /// For each register, unless there is an error in any of them or in their indices.
    tables: Option<Vec<Table>>,
    leaves: Lazy<Leaves>,
    pub(super) findings: Vec<Finding>,
    /// About the indices as a whole, so a register that an error has hidden might fix them.
    pub(super) index_findings: Vec<Finding>,
}

/// The smallest registers that fill each register. They tell which one a run of pieces makes up.
#[derive(Default)]
struct Leaves {
    of_register: Vec<Vec<RegisterId>>,
    registers: FxHashMap<Vec<RegisterId>, RegisterId>,
}

impl<'w> Subregisters<'w> {
    pub(crate) fn new(target: &Target<'w>) -> Subregisters<'w> {
        let (mut findings, mut index_findings) = (Vec::new(), Vec::new());
        let mut indices = Indices::new(target, &mut findings);
        let tables = build_tables(target, &mut indices, &mut findings);
        let mut tables = tables.filter(|_| findings.is_empty());
        if tables.is_some() {
            index_findings.extend(indices.made_of_itself());
            tables.take_if(|_| !index_findings.is_empty());
            let counts_lanes = target.runs(Generator::RegisterInfo);
            index_findings.extend(indices.too_many_lanes(target).filter(|_| counts_lanes));
        }
        Subregisters { indices, tables, leaves: Lazy::default(), findings, index_findings }
    }

    /// What an index selects in each register that has it. `None` while there is an error.
    pub(crate) fn selected_by(
        &self,
        registers: &Registers<'w>,
        index: Record<'w>,
    ) -> Option<FxHashMap<RegisterId, RegisterId>> {
        let (index, tables) = (self.indices.id(index)?, self.tables.as_ref()?);
        let leaves = self.leaves.get(|| Leaves::new(registers));
        let select = |whole: RegisterId| {
            self.select(&tables[whole.index()], index, leaves).filter(|&part| part != whole)
        };
        Some(registers.iter().filter_map(|(whole, _)| Some((whole, select(whole)?))).collect())
    }

    /// The registers inside one, at any depth. None while there is an error.
    pub(super) fn within(&self, whole: RegisterId) -> impl Iterator<Item = RegisterId> {
        let entries = self.tables.iter().flat_map(move |tables| tables[whole.index()].iter());
        entries.map(|&(_, part)| part).filter(move |&part| part != whole)
    }

    /// A register also holds each register that some of its parts make up, as a quad holds pairs.
    fn select(&self, table: &Table, index: IndexId, leaves: &Leaves) -> Option<RegisterId> {
        if let Ok(position) = table.binary_search_by_key(&index, |it| it.0) {
            return Some(table[position].1);
        }
        let mut run = Vec::new();
        for &piece in self.indices.pieces(index) {
            run.extend(&leaves.of_register[self.select(table, piece, leaves)?.index()]);
        }
        leaves.registers.get(&run).copied()
    }
}

fn build_tables<'w>(
    target: &Target<'w>,
    indices: &mut Indices<'w>,
    findings: &mut Vec<Finding>,
) -> Option<Vec<Table>> {
    let registers = target.registers();
    // Whatever a register holds is defined before it, so its table is there in time.
    let mut tables: Vec<Option<Table>> = Vec::with_capacity(registers.registers.len());
    let (mut reported, mut total) = (FxHashSet::default(), 0);
    for (id, register) in registers.iter() {
        target.check_cancelled();
        let table = TableBuilder { registers, indices, tables: &tables, id }.build();
        if let Err(ReadError::Own(finding)) = &table
            && reported.insert(register.record)
        {
            findings.push((**finding).clone());
        }
        total += table.as_ref().map_or(0, |table| table.len());
        if total > MAX_SUBREGISTERS {
            let message = format!(
                "with `{}` there are over {MAX_SUBREGISTERS} sub-registers in all, which is past \
                 tablegen-analyzer's limit, so those of later registers are not checked",
                register.record.label()
            );
            findings.push(Finding::new(SubregisterLimit, register.record.place(), message));
            return None;
        }
        tables.push(table.ok());
    }
    tables.into_iter().collect()
}

impl Leaves {
    fn new(registers: &Registers<'_>) -> Leaves {
        let mut leaves = Leaves::default();
        for (id, _) in registers.iter() {
            let members = covering_members(registers, id).into_iter();
            let mut run =
                Vec::from_iter(members.flat_map(|it| &leaves.of_register[it.index()]).copied());
            if run.is_empty() {
                run.push(id);
            } else {
                leaves.registers.entry(run.clone()).or_insert(id);
            }
            leaves.of_register.push(run);
        }
        leaves
    }
}
