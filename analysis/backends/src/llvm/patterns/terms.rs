//! What a record means in a pattern. One record can be a leaf, an operator and an operand at once.

use records::{Finding, Record};

use super::operators::{Complex, Intrinsic, Profile, Signature, has_default};
use super::type_table::ModeTypes;
use super::{Fallible, InferError, Selection, TypeSet, TypeTable};
use crate::llvm::ClassTypes;
use crate::llvm::registers::ByMode;
use crate::{release, td};

pub(super) struct Term<'w> {
    pub(super) record: Record<'w>,
    /// False if the record has an error, so that its users report nothing.
    pub(super) is_usable: bool,
    /// The error, unless evaluation or another family of checks reports it.
    pub(super) error: Option<Box<Finding>>,
    pub(super) builtin: Builtin,
    pub(super) operator: Option<Operator<'w>>,
    pub(super) leaf: Leaf,
    /// Of a leaf with a name, or of a cast.
    pub(super) types: Option<ModeTypes>,
    /// Of a leaf without a name, where that differs.
    pub(super) bare_types: Option<ModeTypes>,
    /// In an instruction's operand list.
    pub(super) operand_types: Option<ModeTypes>,
    /// How many parts an `Operand` declares, if any.
    pub(super) parts: usize,
    pub(super) has_default: bool,
    /// What fills it in an instruction's operand list, if only one kind of value can.
    pub(super) operand_kind: Option<OperandKind>,
    /// Its register class, if that has only artificial registers. Only an operand list may name it.
    pub(super) artificial_class: Option<Record<'w>>,
    pub(super) complex: Option<Complex>,
}

pub(super) enum Operator<'w> {
    Cast,
    Node(Profile<'w>),
    Fragment,
    Intrinsic(Intrinsic<'w>),
    Instruction(Signature),
    Transform,
    Complex,
    Set,
    Implicit,
}

impl Operator<'_> {
    pub(super) fn is_commutative(&self) -> bool {
        match self {
            Operator::Node(profile) => profile.is_commutative,
            Operator::Intrinsic(intrinsic) => intrinsic.is_commutative,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leaf {
    RegisterOperand,
    Class,
    ClassByMode,
    PointerClass,
    Register,
    SubregisterIndex,
    Type,
    Condition,
    Complex,
    Operand,
    /// Takes its type from its surroundings.
    Placeholder,
    /// Not allowed as a leaf.
    Invalid,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OperandKind {
    Register,
    Immediate,
}

impl OperandKind {
    fn of(record: Record<'_>, leaf: Leaf) -> Option<OperandKind> {
        match (leaf, record.get(td::Operand::OperandType)) {
            // A target's own `OperandType` may take both.
            (Leaf::Class | Leaf::ClassByMode, _)
            | (Leaf::RegisterOperand, Some("OPERAND_REGISTER")) => Some(OperandKind::Register),
            (Leaf::Operand, ty) if ty == Some("OPERAND_IMMEDIATE") || record.is_a(td::ImmLeaf) => {
                Some(OperandKind::Immediate)
            }
            _ => None,
        }
    }
}

/// The records that the selection backend knows by name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Builtin {
    None,
    /// `node`
    Parameter,
    /// `srcvalue`
    Anything,
    /// `immAllOnesV` and `immAllZerosV`
    ConstantVector,
    /// `zero_reg` and `undef_tied_input`
    NoRegister,
    /// `imm`
    Immediate,
    /// The other nodes that a result may take over from the source.
    Symbol,
    Bitconvert,
    InsertSubregister,
    RegisterSequence,
}

impl Builtin {
    fn of(record: Record<'_>) -> Builtin {
        match record.given_name() {
            "node" => Builtin::Parameter,
            "srcvalue" => Builtin::Anything,
            "immAllOnesV" | "immAllZerosV" => Builtin::ConstantVector,
            "zero_reg" | "undef_tied_input" => Builtin::NoRegister,
            "imm" => Builtin::Immediate,
            "timm" | "fpimm" | "bb" | "vt" | "mcsym" | "tglobaladdr" | "tglobaltlsaddr"
            | "tconstpool" | "tjumptable" | "tframeindex" | "texternalsym" | "tblockaddress" => {
                Builtin::Symbol
            }
            "bitconvert" => Builtin::Bitconvert,
            "INSERT_SUBREG" => Builtin::InsertSubregister,
            "REG_SEQUENCE" => Builtin::RegisterSequence,
            _ => Builtin::None,
        }
    }
}

impl<'w> Term<'w> {
    /// Must not ask for other terms, which may be waiting for this one.
    pub(super) fn new(cx: &Selection<'_, 'w>, record: Record<'w>) -> Term<'w> {
        let mut term = Term {
            record,
            is_usable: false,
            error: None,
            builtin: Builtin::of(record),
            operator: None,
            leaf: Leaf::Invalid,
            types: None,
            bare_types: None,
            operand_types: None,
            parts: 0,
            has_default: false,
            operand_kind: None,
            artificial_class: None,
            complex: None,
        };
        if !record.is_broken() {
            match term.define_operator(cx).and_then(|()| term.define_value(cx)) {
                Ok(()) => term.is_usable = true,
                Err(InferError::Own(finding)) => term.error = Some(finding),
                Err(_) => {}
            }
        }
        term
    }

    fn define_operator(&mut self, cx: &Selection<'_, 'w>) -> Fallible {
        let (record, release) = (self.record, cx.target.release());
        self.operator = Some(match record.given_name() {
            "set" => Operator::Set,
            "implicit" if release.has(release::HAS_IMPLICIT_OPERATOR) => Operator::Implicit,
            _ if record.is_a(td::Instruction) => Operator::Instruction(cx.signature(record)?),
            _ if record.is_a(td::ValueType) => Operator::Cast,
            _ if record.is_a(td::PatFrags) => Operator::Fragment,
            _ if record.is_a(td::SDNode) => Operator::Node(cx.profile(record)?),
            _ if record.is_a(td::Intrinsic) => Operator::Intrinsic(cx.intrinsic(record)?),
            _ if record.is_a(td::ComplexPattern) => Operator::Complex,
            _ if record.is_a(td::SDNodeXForm) => Operator::Transform,
            _ => return Ok(()),
        });
        Ok(())
    }

    fn define_value(&mut self, cx: &Selection<'_, 'w>) -> Fallible {
        if let Some(Operator::Instruction(_)) = self.operator {
            return Ok(());
        }
        let (record, table) = (self.record, cx.table);
        if record.is_a(td::ComplexPattern) {
            self.complex = Some(cx.complex(record)?);
        }
        let kinds = [
            (td::RegisterOperand, Leaf::RegisterOperand),
            (td::RegisterClass, Leaf::Class),
            (td::RegClassByHwMode, Leaf::ClassByMode),
            (td::Register, Leaf::Register),
            (td::SubRegIndex, Leaf::SubregisterIndex),
            (td::ValueType, Leaf::Type),
            (td::CondCode, Leaf::Condition),
            (td::ComplexPattern, Leaf::Complex),
            (td::PointerLikeRegClass, Leaf::PointerClass),
            (td::Operand, Leaf::Operand),
        ];
        self.leaf = match self.builtin {
            Builtin::Parameter | Builtin::Anything => Leaf::Placeholder,
            Builtin::ConstantVector | Builtin::NoRegister => Leaf::Placeholder,
            _ => kinds.iter().find(|it| record.is_a(it.0)).map_or(Leaf::Invalid, |it| it.1),
        };
        self.types = match self.leaf {
            Leaf::RegisterOperand | Leaf::Class | Leaf::ClassByMode => {
                let classes = cx.target.classes_by_mode(record).ok_or(InferError::Inherited)?;
                let artificial = classes.entries().iter().find(|(_, class)| class.is_artificial);
                self.artificial_class = artificial.map(|(_, class)| cx.records.record(class.id));
                Some(class_types(table, &classes))
            }
            Leaf::Register => {
                let list = cx.target.register_types(record).ok_or(InferError::Inherited)?;
                (!list.is_empty()).then(|| table.of_list(&list))
            }
            Leaf::SubregisterIndex => table.named("i32"),
            Leaf::Type => Some(table.of_record(cx.target, record).ok_or(InferError::Inherited)?),
            Leaf::Condition => table.named("Other"),
            Leaf::Complex => self.complex.as_ref().map(|complex| complex.types.clone()),
            Leaf::PointerClass => table.named("iPTR"),
            Leaf::Operand => Some(cx.types_in(record, td::Operand::Type)?),
            Leaf::Placeholder | Leaf::Invalid => None,
        };
        self.bare_types = match self.leaf {
            Leaf::Class => table.named("i32"),
            Leaf::Type => table.named("Other"),
            _ => None,
        };

        if record.is_a(td::Operand) {
            self.operand_types = Some(cx.types_in(record, td::Operand::Type)?);
            self.parts = record.get(td::Operand::MIOperandInfo).map_or(0, |parts| parts.len());
            self.has_default = has_default(record);
        } else if self.is_register_class() {
            self.operand_types = self.types.clone();
        }
        self.operand_kind = OperandKind::of(record, self.leaf);
        if self.leaf == Leaf::PointerClass
            && !cx.target.release().has(release::POINTER_CLASSES_ARE_PATTERN_LEAVES)
        {
            self.leaf = Leaf::Invalid;
        }
        Ok(())
    }

    pub(super) fn is_register_class(&self) -> bool {
        matches!(
            self.leaf,
            Leaf::RegisterOperand | Leaf::Class | Leaf::ClassByMode | Leaf::PointerClass
        )
    }

    /// What the record is, with an article, for a message.
    pub(super) fn kind(&self) -> &'static str {
        match (&self.operator, self.leaf) {
            (Some(Operator::Node(_)), _) => "a node",
            (Some(Operator::Fragment), _) => "a fragment",
            (Some(Operator::Intrinsic(_)), _) => "an intrinsic",
            (Some(Operator::Instruction(_)), _) => "an instruction",
            (Some(Operator::Transform), _) => "a transform",
            (_, Leaf::Register) => "a register",
            (_, Leaf::SubregisterIndex) => "a subregister index",
            (_, Leaf::Type) => "a type",
            (_, Leaf::Condition) => "a condition code",
            (_, Leaf::Complex) => "a `ComplexPattern`",
            (_, Leaf::Operand) => "a plain `Operand`",
            (_, Leaf::Placeholder) => "a placeholder",
            _ if self.is_register_class() => "a register class",
            _ => "foreign to patterns",
        }
    }
}

fn class_types(table: &TypeTable, classes: &ByMode<ClassTypes>) -> ModeTypes {
    let in_mode = |(index, &mode)| match classes.get(mode) {
        Some(class) => table.of_list(&class.types)[index],
        None => Some(TypeSet::EMPTY),
    };
    table.modes.iter().enumerate().map(in_mode).collect()
}
