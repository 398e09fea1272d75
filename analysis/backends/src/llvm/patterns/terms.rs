//! What a record means in a pattern. One record can be a leaf, an operator and an operand at once.

use records::{Finding, Record};

use super::Selection;
use super::inference::{Fallible, Stop};
use super::operators::{Complex, Intrinsic, Profile, Signature, has_default};
use super::type_set::TypeSet;
use super::universe::{Types, Universe};
use crate::Version;
use crate::llvm::ClassTypes;
use crate::llvm::registers::ByMode;

pub(super) struct Term<'w> {
    pub(super) record: Record<'w>,
    /// False if the record is faulty, so that whatever uses it stays silent.
    pub(super) is_usable: bool,
    /// The fault, unless evaluation or another family of checks reports it.
    pub(super) fault: Option<Box<Finding>>,
    pub(super) role: Role,
    pub(super) operator: Option<Operator<'w>>,
    pub(super) leaf: Leaf,
    /// Of a leaf with a name, or of a cast.
    pub(super) types: Option<Types>,
    /// Of a leaf without a name, where that differs.
    pub(super) bare_types: Option<Types>,
    /// In an instruction's operand list.
    pub(super) operand_types: Option<Types>,
    /// How many parts an `Operand` declares, if any.
    pub(super) parts: usize,
    pub(super) has_default: bool,
    /// The class behind it, if that has no real register. Only an operand list may name it.
    pub(super) hollow_class: Option<Record<'w>>,
    pub(super) complex: Option<Complex>,
}

pub(super) enum Operator<'w> {
    Cast,
    Node(Profile<'w>),
    Fragment,
    Intrinsic(Intrinsic),
    Instruction(Signature),
    Transform,
    Complex,
    Set,
    Implicit,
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
    /// Means nothing as a leaf.
    Foreign,
}

/// The records that the selection backend knows by name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Ordinary,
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
    /// The other nodes that a result may hand on from the source.
    Symbol,
    Bitconvert,
    InsertSubregister,
    RegisterSequence,
}

impl Role {
    fn of(record: Record<'_>) -> Role {
        match record.given_name() {
            "node" => Role::Parameter,
            "srcvalue" => Role::Anything,
            "immAllOnesV" | "immAllZerosV" => Role::ConstantVector,
            "zero_reg" | "undef_tied_input" => Role::NoRegister,
            "imm" => Role::Immediate,
            "timm" | "fpimm" | "bb" | "vt" | "mcsym" | "tglobaladdr" | "tglobaltlsaddr"
            | "tconstpool" | "tjumptable" | "tframeindex" | "texternalsym" | "tblockaddress" => {
                Role::Symbol
            }
            "bitconvert" => Role::Bitconvert,
            "INSERT_SUBREG" => Role::InsertSubregister,
            "REG_SEQUENCE" => Role::RegisterSequence,
            _ => Role::Ordinary,
        }
    }
}

impl<'w> Term<'w> {
    /// Must not ask for other terms, which may be waiting for this one.
    pub(super) fn new(cx: &Selection<'_, 'w>, record: Record<'w>) -> Term<'w> {
        let mut term = Term {
            record,
            is_usable: false,
            fault: None,
            role: Role::of(record),
            operator: None,
            leaf: Leaf::Foreign,
            types: None,
            bare_types: None,
            operand_types: None,
            parts: 0,
            has_default: false,
            hollow_class: None,
            complex: None,
        };
        if !record.is_broken() {
            match term.define_operator(cx).and_then(|()| term.define_value(cx)) {
                Ok(()) => term.is_usable = true,
                Err(Stop::ReadError(finding)) => term.fault = Some(finding),
                Err(_) => {}
            }
        }
        term
    }

    fn define_operator(&mut self, cx: &Selection<'_, 'w>) -> Fallible {
        let record = self.record;
        self.operator = Some(match record.given_name() {
            "set" => Operator::Set,
            "implicit" if cx.target.version() <= Version::Llvm19 => Operator::Implicit,
            _ if record.is_a("Instruction") => Operator::Instruction(cx.signature(record)?),
            _ if record.is_a("ValueType") => Operator::Cast,
            _ if record.is_a("PatFrags") => Operator::Fragment,
            _ if record.is_a("SDNode") => Operator::Node(cx.profile(record)?),
            _ if record.is_a("Intrinsic") => Operator::Intrinsic(cx.intrinsic(record)?),
            _ if record.is_a("ComplexPattern") => Operator::Complex,
            _ if record.is_a("SDNodeXForm") => Operator::Transform,
            _ => return Ok(()),
        });
        Ok(())
    }

    fn define_value(&mut self, cx: &Selection<'_, 'w>) -> Fallible {
        if let Some(Operator::Instruction(_)) = self.operator {
            return Ok(());
        }
        let (record, universe) = (self.record, &*cx.universe);
        if record.is_a("ComplexPattern") {
            self.complex = Some(cx.complex(record)?);
        }
        let kinds = [
            ("RegisterOperand", Leaf::RegisterOperand),
            ("RegisterClass", Leaf::Class),
            ("RegClassByHwMode", Leaf::ClassByMode),
            ("Register", Leaf::Register),
            ("SubRegIndex", Leaf::SubregisterIndex),
            ("ValueType", Leaf::Type),
            ("CondCode", Leaf::Condition),
            ("ComplexPattern", Leaf::Complex),
            ("PointerLikeRegClass", Leaf::PointerClass),
            ("Operand", Leaf::Operand),
        ];
        self.leaf = match self.role {
            Role::Parameter | Role::Anything | Role::ConstantVector | Role::NoRegister => {
                Leaf::Placeholder
            }
            _ => {
                kinds.iter().find(|(class, _)| record.is_a(class)).map_or(Leaf::Foreign, |it| it.1)
            }
        };
        self.types = match self.leaf {
            Leaf::RegisterOperand | Leaf::Class | Leaf::ClassByMode => {
                let classes = cx.target.classes_by_mode(record).ok_or(Stop::Silent)?;
                let hollow = classes.entries().iter().find(|(_, class)| class.is_artificial);
                self.hollow_class = hollow.map(|(_, class)| cx.records.record(class.id));
                Some(class_types(universe, &classes))
            }
            Leaf::Register => {
                let list = cx.target.register_types(record).ok_or(Stop::Silent)?;
                (!list.is_empty()).then(|| universe.of_list(&list))
            }
            Leaf::SubregisterIndex => universe.named("i32"),
            Leaf::Type => Some(universe.of_record(cx.target, record).ok_or(Stop::Silent)?),
            Leaf::Condition => universe.named("Other"),
            Leaf::Complex => self.complex.as_ref().map(|complex| complex.types.clone()),
            Leaf::PointerClass => universe.named("iPTR"),
            Leaf::Operand => Some(cx.types_in(record, "Type")?),
            Leaf::Placeholder | Leaf::Foreign => None,
        };
        self.bare_types = match self.leaf {
            Leaf::Class => universe.named("i32"),
            Leaf::Type => universe.named("Other"),
            _ => None,
        };

        if record.is_a("Operand") {
            self.operand_types = Some(cx.types_in(record, "Type")?);
            self.parts = record.dag("MIOperandInfo").map_or(0, |parts| parts.len());
            self.has_default = has_default(record);
        } else if self.is_register_class() {
            self.operand_types = self.types.clone();
        }
        if self.leaf == Leaf::PointerClass && cx.target.version() >= Version::Llvm22 {
            self.leaf = Leaf::Foreign;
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

fn class_types(universe: &Universe, classes: &ByMode<ClassTypes>) -> Types {
    let in_mode = |(index, &mode)| match classes.get(mode) {
        Some(class) => universe.of_list(&class.types)[index],
        None => Some(TypeSet::EMPTY),
    };
    universe.modes.iter().enumerate().map(in_mode).collect()
}
