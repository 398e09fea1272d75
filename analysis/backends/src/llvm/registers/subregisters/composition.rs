//! One index within another must come to the same index in every register.

use std::collections::BTreeMap;

use records::{Finding, Place};
use rustc_hash::FxHashMap;

use super::indices::{IndexId, Indices};
use super::table::Table;
use crate::llvm::Target;
use crate::llvm::registers::RegisterLint::AmbiguousIndexComposition;
use crate::llvm::registers::{RegisterId, Registers};
use crate::td::Register::SubRegIndices;
use crate::td::SubRegIndex::ComposedOf;

/// Past this many sub-registers of sub-registers, no composition is judged.
const MAX_STEPS: usize = 20_000_000;

/// What one register calls an index within another.
#[derive(Clone, Copy)]
struct Naming {
    register: RegisterId,
    index: IndexId,
}

/// The first naming of a pair of indices, and the first that differs from it.
type Namings = (Naming, Option<Naming>);

pub(crate) fn ambiguous_compositions(target: &Target<'_>) -> Vec<Finding> {
    let (subregisters, registers) = (target.subregisters(), target.registers());
    let indices = &subregisters.indices;
    let namings = subregisters.tables.as_ref().and_then(|tables| namings(target, tables));
    let findings = namings.into_iter().flatten().filter_map(|(pair, namings)| {
        match (indices.composite(pair.0, pair.1), namings) {
            // Where the registers disagree, a declaration is the way to settle it.
            (Some(declared), (only, None)) if declared != only.index => {
                Some(contradicted(registers, indices, pair, declared, only))
            }
            (None, (first, Some(second))) => {
                Some(disputed(registers, indices, pair, first, second))
            }
            _ => None,
        }
    });
    let mut findings = Vec::from_iter(findings);
    // A register that an error has hidden may use the declared index.
    findings.retain(|_| target.records.is_complete());
    findings
}

/// For each outer and inner index.
fn namings(target: &Target<'_>, tables: &[Table]) -> Option<BTreeMap<(IndexId, IndexId), Namings>> {
    let entries = tables.iter().flat_map(|table| table.iter());
    if entries.map(|(_, part)| tables[part.index()].len()).sum::<usize>() > MAX_STEPS {
        return None;
    }
    let mut namings = FxHashMap::<_, Namings>::default();
    for ((register, _), table) in target.registers().iter().zip(tables) {
        target.check_cancelled();
        let names = FxHashMap::from_iter(table.iter().map(|&(index, part)| (part, index)));
        for &(outer, part) in table.iter() {
            for &(inner, nested) in tables[part.index()].iter() {
                let Some(&index) = names.get(&nested) else { continue };
                let naming = Naming { register, index };
                let (first, other) = namings.entry((outer, inner)).or_insert((naming, None));
                *other = other.or((first.index != index).then_some(naming));
            }
        }
    }
    Some(namings.into_iter().collect())
}

fn contradicted(
    registers: &Registers<'_>,
    indices: &Indices<'_>,
    (outer, inner): (IndexId, IndexId),
    declared: IndexId,
    naming: Naming,
) -> Finding {
    let place = indices.outermost(declared).place().field(ComposedOf).element(0);
    let [outer, inner, declared, actual] =
        [outer, inner, declared, naming.index].map(|it| indices.describe(it));
    let message = format!(
        "{declared} is declared as {inner} of {outer}, but every register calls that part {actual}, \
         so composing the two gives the wrong index"
    );
    let note = format!("in `{}` it is {actual}", registers.label(naming.register));
    Finding::new(AmbiguousIndexComposition, place, message).with_note(naming.place(registers), note)
}

fn disputed(
    registers: &Registers<'_>,
    indices: &Indices<'_>,
    (outer, inner): (IndexId, IndexId),
    first: Naming,
    second: Naming,
) -> Finding {
    let [outer, inner] = [outer, inner].map(|it| indices.describe(it));
    let [here, there] = [second, first]
        .map(|it| format!("{} in `{}`", indices.describe(it.index), registers.label(it.register)));
    let message = format!(
        "{inner} of {outer} is {here}, but {there}, so composing the two gives the wrong index for \
         one of them"
    );
    Finding::new(AmbiguousIndexComposition, second.place(registers), message)
        .with_note(first.place(registers), format!("it is {there}"))
}

impl Naming {
    fn place(self, registers: &Registers<'_>) -> Place {
        registers[self.register].record.place().field(SubRegIndices)
    }
}
