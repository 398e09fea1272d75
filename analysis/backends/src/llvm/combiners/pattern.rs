//! One entry of a `match`, `apply`, `combine` or `pattern` list.

use std::fmt;

use records::{Place, Record};

use super::operand::{Operand, Position};

pub(super) struct Pattern<'w> {
    pub(super) kind: PatternKind<'w>,
    pub(super) name: Option<&'w str>,
    /// The results, then the inputs.
    pub(super) operands: Vec<Operand<'w>>,
    pub(super) result_count: usize,
    /// Whether it takes any number of operands.
    pub(super) is_variadic: bool,
    /// The `$name`s in its `MIFlags`.
    pub(super) flag_sources: Vec<(&'w str, Place)>,
    pub(super) at: Position,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PatternKind<'w> {
    Code(&'w str),
    /// `wip_match_opcode`
    AnyOpcode,
    /// Or an intrinsic.
    Instruction(Record<'w>),
    Fragment(Record<'w>),
    ReplaceRegister,
    EraseRoot,
}

impl<'w> Pattern<'w> {
    pub(super) fn results(&self) -> &[Operand<'w>] {
        &self.operands[..self.result_count]
    }

    pub(super) fn inputs(&self) -> &[Operand<'w>] {
        &self.operands[self.result_count..]
    }

    pub(super) fn is_code(&self) -> bool {
        matches!(self.kind, PatternKind::Code(_))
    }

    pub(super) fn is_instruction(&self) -> bool {
        matches!(self.kind, PatternKind::Instruction(_))
    }

    pub(super) fn is_builtin(&self) -> bool {
        matches!(self.kind, PatternKind::ReplaceRegister | PatternKind::EraseRoot)
    }

    /// Its operator, or its code.
    pub(super) fn place(&self) -> Place {
        if self.is_code() { self.at.value() } else { self.at.value().operator() }
    }
}

/// What a message calls it, with the backticks.
impl fmt::Display for Pattern<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            PatternKind::Code(_) => f.write_str("C++ code"),
            PatternKind::AnyOpcode => f.write_str("`wip_match_opcode`"),
            PatternKind::Instruction(it) | PatternKind::Fragment(it) => write!(f, "`{it}`"),
            PatternKind::ReplaceRegister => f.write_str("`GIReplaceReg`"),
            PatternKind::EraseRoot => f.write_str("`GIEraseRoot`"),
        }
    }
}
