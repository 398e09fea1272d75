//! Infers the register classes of results, and of the operands of pseudos, which declare none.

use records::{Record, RecordId};

use super::importer::{Importer, Step, Stop, require, skip};
use super::obstacle::ObstacleKind;
use crate::llvm::gisel::IndexSupport;
use crate::llvm::patterns::{Leaf, NodeId, TypeSet};
use crate::release::{self, IMPORTS_RESULTS_BY_NAME};
use crate::td;

/// The instructions that the importer knows by name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pseudo {
    CopyToClass,
    Extract,
    Insert,
    /// `SUBREG_TO_REG`
    Widen,
    Sequence,
}

impl<'w> Importer<'_, '_, 'w> {
    pub(super) fn pseudo(&self, id: NodeId) -> Option<Pseudo> {
        Some(match self.head_name(id) {
            "COPY_TO_REGCLASS" => Pseudo::CopyToClass,
            "EXTRACT_SUBREG" => Pseudo::Extract,
            "INSERT_SUBREG" => Pseudo::Insert,
            "SUBREG_TO_REG" => Pseudo::Widen,
            "REG_SEQUENCE" => Pseudo::Sequence,
            _ => return None,
        })
    }

    /// An output of the root must have a class, from which its bank follows.
    pub(super) fn require_output_class(&self, id: NodeId, output: usize) -> Step {
        if self.equivalents.is_none() {
            return Ok(());
        }
        let class = match (self.pseudo(id), self.inference.arena.children(id)) {
            _ if self.has(IMPORTS_RESULTS_BY_NAME) => self.output_class(id, output),
            (Some(Pseudo::Extract), &[whole, _]) => self.class_of(whole),
            (Some(Pseudo::Widen), &[.., index]) => self.class_with_index(id, index),
            _ => self.output_class(id, output),
        };
        class.map(drop)
    }

    /// Each register operand of a pseudo must have a class.
    pub(super) fn constrain(&self, id: NodeId) -> Step {
        let Some(pseudo) = self.pseudo(id).filter(|_| self.equivalents.is_some()) else {
            return Ok(());
        };
        let is_checked = id == self.form.result || self.has(IMPORTS_RESULTS_BY_NAME);
        match (pseudo, self.inference.arena.children(id)) {
            (Pseudo::CopyToClass, &[_, class]) if is_checked => self.class_of(class).map(drop),
            (Pseudo::Extract, _) if is_checked => self.output_class(id, 0).map(drop),
            (Pseudo::Extract, &[whole, _]) => self.class_of(whole).map(drop),
            (Pseudo::Insert, &[_, part, _]) => {
                self.class_of(part).and_then(|_| self.output_class(id, 0)).map(drop)
            }
            (Pseudo::Widen, &[.., part, index]) => {
                self.class_of(part).and_then(|_| self.class_with_index(id, index)).map(drop)
            }
            (Pseudo::Sequence, [class, pairs @ ..])
                if self.has(release::SKIPS_SEQUENCES_WITH_MISSING_SUBREGISTERS) =>
            {
                let class = self.class_of(*class)?;
                pairs
                    .iter()
                    .skip(1)
                    .step_by(2)
                    .try_for_each(|&index| self.part_class(class, index).map(drop))
            }
            _ => Ok(()),
        }
    }

    /// A matched register is read in place, so an index cannot narrow its class.
    pub(super) fn require_whole_class(&self, whole: NodeId, index: NodeId) -> Step {
        let Some(class) = self.class_of_leaf(whole) else {
            return skip(ObstacleKind::UnknownClass, whole);
        };
        if self.equivalents.is_none() {
            return Ok(());
        }
        let support = self.support(index)?.in_class(class).filter(|it| it.part_class.is_some());
        require(support.is_none_or(|it| it.is_total), ObstacleKind::PartialIndex(class), index)
    }

    /// A class by mode does not count.
    pub(super) fn class_of_leaf(&self, id: NodeId) -> Option<RecordId> {
        let class = unwrapped(self.inference.leaf(id)?.record);
        class.is_a(td::RegisterClass).then(|| class.id())
    }

    fn class_of(&self, id: NodeId) -> Step<RecordId> {
        let inference = self.inference;
        if !inference.is_instruction(id) {
            return self.class_of_leaf(id).map_or(skip(ObstacleKind::UnknownClass, id), Ok);
        }
        let is_single =
            inference.arena.vars(id).len() == 1 && self.instruction(id)?.output_count <= 1;
        let may_have_several = self.has(release::IMPORTS_NESTED_INSTRUCTIONS_WITH_SEVERAL_RESULTS);
        require(is_single || may_have_several, ObstacleKind::SeveralResults, id)?;
        match (self.pseudo(id), inference.arena.children(id)) {
            _ if self.has(IMPORTS_RESULTS_BY_NAME) => self.output_class(id, 0),
            (Some(Pseudo::Extract), &[_, index]) => self.class_with_index(id, index),
            (Some(Pseudo::Widen), _) => skip(ObstacleKind::UnknownClass, id),
            _ => self.output_class(id, 0),
        }
    }

    fn output_class(&self, id: NodeId, output: usize) -> Step<RecordId> {
        match (self.pseudo(id), self.inference.arena.children(id)) {
            (Some(Pseudo::Sequence), &[class, ..]) | (Some(Pseudo::CopyToClass), &[_, class]) => {
                self.class_of(class)
            }
            (Some(Pseudo::Insert), &[whole, _, index]) => match self.class_of(whole) {
                Err(Stop::Skip(_)) => self.class_with_index(id, index),
                found => found,
            },
            (Some(Pseudo::Extract), &[whole, index]) => {
                self.part_class(self.class_of(whole)?, index)
            }
            (Some(Pseudo::Widen), &[.., index]) => self.class_with_index(id, index),
            _ => {
                let declared =
                    self.instruction(id)?.operands.get(output).map(|it| unwrapped(it.record));
                // Every mode is taken to have the bank of the first.
                let first = |it: Record<'w>| it.records(td::HwModeSelect::Objects).next();
                let class = declared.and_then(|it| {
                    if it.is_a(td::RegClassByHwMode) { first(it) } else { Some(it) }
                });
                match class.filter(|it| it.is_a(td::RegisterClass)) {
                    Some(class) => Ok(class.id()),
                    None => skip(ObstacleKind::OutputClass(output), id),
                }
            }
        }
    }

    /// A class for the parts that an index selects in a class.
    fn part_class(&self, class: RecordId, index: NodeId) -> Step<RecordId> {
        let found = self.support(index)?.in_class(class).and_then(|it| it.part_class);
        found.map_or(skip(ObstacleKind::MissingIndex(class), index), Ok)
    }

    /// A class that has an index, and the type of a node.
    fn class_with_index(&self, id: NodeId, index: NodeId) -> Step<RecordId> {
        let (support, ty) =
            (self.support(index)?, self.inference.types_in(id, self.form.mode).next());
        let found = ty.and_then(TypeSet::only).and_then(|ty| support.class_for_type(ty));
        found.map_or(skip(ObstacleKind::NoClassWithIndex(index), id), Ok)
    }

    fn support(&self, index: NodeId) -> Step<&'w IndexSupport> {
        let Some(term) = self.inference.leaf(index).filter(|it| it.leaf == Leaf::SubregisterIndex)
        else {
            return skip(ObstacleKind::UnknownIndex, index);
        };
        IndexSupport::of(self.inference.cx.target, term.record).ok_or(Stop::Unknown)
    }
}

/// The class of a `RegisterOperand`, or else the record itself.
fn unwrapped(record: Record<'_>) -> Record<'_> {
    let class = record.is_a(td::RegisterOperand).then(|| record.get(td::RegisterOperand::RegClass));
    class.flatten().unwrap_or(record)
}
