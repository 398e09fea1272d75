//! The equivalent of each node, transform and complex pattern.

use std::sync::Arc;

use records::{Field, Record, RecordId, kind};
use rustc_hash::FxHashMap;

use crate::llvm::Target;
use crate::td::GINodeEquiv::{CheckMMOIsAtomic, CheckMMOIsNonAtomic, I, IfConvergent, Node};
use crate::td::GISDNodeXFormEquiv::SelDAGEquivalent;
use crate::td::Instruction::{InOperandList, OutOperandList};
use crate::{Model, td};

pub(crate) struct Equivalents {
    by_subject: FxHashMap<RecordId, RecordId>,
    /// Whether one of them is such that any pattern that uses it may fail the build.
    pub(crate) are_hazardous: bool,
}

impl Equivalents {
    pub(crate) fn of(target: &Target<'_>) -> Arc<Equivalents> {
        target.once(|target| Arc::new(Equivalents::new(target)))
    }

    /// Of two for one subject, the one whose name comes later counts.
    fn new(target: &Target<'_>) -> Equivalents {
        let kinds = [
            (td::GINodeEquiv, Node),
            (td::GIComplexPatternEquiv, SelDAGEquivalent),
            (td::GISDNodeXFormEquiv, SelDAGEquivalent),
        ];
        let (mut by_subject, mut are_hazardous) = (FxHashMap::default(), false);
        for (class, field) in kinds {
            for equivalent in target.records.derived_from(class) {
                let Some(subject) = equivalent.get(field) else { continue };
                by_subject.insert(subject.id(), equivalent.id());
                are_hazardous |= !equivalent.is_broken() && is_hazardous(equivalent, subject);
            }
        }
        Equivalents { by_subject, are_hazardous }
    }

    pub(crate) fn get(&self, subject: RecordId) -> Option<RecordId> {
        self.by_subject.get(&subject).copied()
    }
}

fn is_hazardous(equivalent: Record<'_>, subject: Record<'_>) -> bool {
    if !equivalent.is_a(td::GINodeEquiv) {
        return equivalent.is_a(td::GISDNodeXFormEquiv)
            && equivalent.value(td::GICustomOperandRenderer::RendererFn).is_none();
    }
    let operands = || subject.get(td::SDNode::TypeProfile)?.get(td::SDTypeProfile::NumOperands);
    let drops_operands = |it| GenericOpcode(it).kind().is_leaf() && operands() != Some(0);
    equivalent.get(I).is_none_or(drops_operands)
        || [CheckMMOIsAtomic, CheckMMOIsNonAtomic].iter().any(|&it| equivalent.get(it).is_none())
        || equivalent.get(IfConvergent).is_some() && !subject.given_name().starts_with("intrinsic_")
}

/// The instruction that a node stands for.
#[derive(Clone, Copy)]
pub(crate) struct GenericOpcode<'w>(pub(crate) Record<'w>);

/// The opcodes that the importer knows by name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OpcodeKind {
    Plain,
    Constant,
    FrameIndex,
    BlockAddress,
    IntegerComparison,
    FloatComparison,
    SaturatingConversion,
    Store,
    Intrinsic,
}

impl OpcodeKind {
    /// Whether the operands of its node go unmatched.
    fn is_leaf(self) -> bool {
        matches!(self, OpcodeKind::Constant | OpcodeKind::FrameIndex | OpcodeKind::BlockAddress)
    }
}

impl GenericOpcode<'_> {
    pub(crate) fn kind(self) -> OpcodeKind {
        match self.0.given_name() {
            "G_CONSTANT" | "G_FCONSTANT" => OpcodeKind::Constant,
            "G_FRAME_INDEX" => OpcodeKind::FrameIndex,
            "G_BLOCK_ADDR" => OpcodeKind::BlockAddress,
            "G_ICMP" => OpcodeKind::IntegerComparison,
            "G_FCMP" => OpcodeKind::FloatComparison,
            "G_FPTOSI_SAT" | "G_FPTOUI_SAT" => OpcodeKind::SaturatingConversion,
            "G_STORE" => OpcodeKind::Store,
            "G_INTRINSIC"
            | "G_INTRINSIC_W_SIDE_EFFECTS"
            | "G_INTRINSIC_CONVERGENT"
            | "G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS" => OpcodeKind::Intrinsic,
            _ => OpcodeKind::Plain,
        }
    }

    pub(crate) fn gives_pointer(self, result: usize) -> bool {
        self.has_flag(OutOperandList, result, td::TypedOperand::IsPointer)
    }

    pub(crate) fn takes_pointer(self, operand: usize) -> bool {
        self.has_flag(InOperandList, operand, td::TypedOperand::IsPointer)
    }

    pub(crate) fn takes_immediate(self, operand: usize) -> bool {
        self.has_flag(InOperandList, operand, td::TypedOperand::IsImmediate)
    }

    fn has_flag(self, list: Field<kind::dag>, index: usize, flag: Field<kind::bit>) -> bool {
        let operand = self.0.get(list).and_then(|it| it.argument(index)?.value.as_record());
        operand.is_some_and(|it| it.is_a(td::TypedOperand) && it.get(flag) == Some(true))
    }
}
