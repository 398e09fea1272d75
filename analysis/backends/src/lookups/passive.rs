//! The records that do nothing until another record refers to them.
//!
//! Most defs take effect by their class alone, as an instruction or an op does.

use records::{ClassName, FieldName, Record, Value};

use crate::schema::{STANDALONE_PARTS, ods, td};

/// Generators know these classes, but a def of one changes nothing that the others give.
const PASSIVE_CLASSES: &str = "\
    SDPatternOperator PatFrags PatFrag OutPatFrag PatLeaf ImmLeaf TImmLeaf IntImmLeaf FPImmLeaf \
    ComplexPattern SDNodeXForm \
    DAGOperand Operand RegisterOperand OperandWithDefaultOps OptionalDefOperand PredicateOperand \
    PredicateOp Predicate AssemblerPredicate \
    Pred CPred CombinedPred And Or Neg Concat SubstLeaves Constraint AttrTypeConstraint \
    TypeConstraint Type BuildableType AttrConstraint Attr TypeAttrBase";

/// Only MLIR's documentation lists these, so no rule does.
const DOCUMENTED_CLASSES: [&str; 2] = ["DialectAttr", "DialectType"];

/// A constraint with this field set becomes a C++ function.
const FUNCTION_NAME: FieldName<'_> = FieldName("cppFunctionName");

/// The namespace that has an enumerator for each operand.
pub const OPERAND_TYPES: &str = "OpTypes";

/// C++ that uses one of the [`PassiveKind::cpp_names`] holds one of these.
pub const CPP_MARKERS: [&str; 3] = [OPERAND_TYPES, "Predicate_", "Feature_"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassiveKind {
    Fragment,
    ComplexPattern,
    Transform,
    Operand,
    Predicate,
    Constraint,
}

impl PassiveKind {
    /// One of its other classes may still make a generator read it.
    pub fn of(def: Record<'_>) -> Option<PassiveKind> {
        use PassiveKind::*;
        // The field tells the class of the headers from a namesake.
        let kinds: [(ClassName<'_>, &str, PassiveKind); 9] = [
            (td::PatFrags, "Fragments", Fragment),
            (td::ComplexPattern, "SelectFunc", ComplexPattern),
            (td::SDNodeXForm, "XFormFunction", Transform),
            (td::Operand, "PrintMethod", Operand),
            (td::RegisterOperand, "RegClass", Operand),
            (td::Predicate, "CondString", Predicate),
            (ods::CPred, "predExpr", Predicate),
            (ods::CombinedPred, "children", Predicate),
            (ods::Constraint, "predicate", Constraint),
        ];
        let function = def.value(FUNCTION_NAME).and_then(Value::as_str).unwrap_or_default();
        let found = kinds
            .into_iter()
            .find(|&(class, field, _)| def.is_a(class) && def.value_id(FieldName(field)).is_some());
        found.filter(|_| function.is_empty()).map(|(.., kind)| kind)
    }

    pub fn noun(self) -> &'static str {
        match self {
            PassiveKind::Fragment => "fragment",
            PassiveKind::ComplexPattern => "complex pattern",
            PassiveKind::Transform => "transform",
            PassiveKind::Operand => "operand",
            PassiveKind::Predicate => "predicate",
            PassiveKind::Constraint => "constraint",
        }
    }

    /// What generators declare in C++ for a def of this name. An operand's is in `OpTypes`.
    pub fn cpp_names(self, name: &str) -> Vec<String> {
        match self {
            PassiveKind::Fragment => {
                let inputs = ["I64", "APInt", "APFloat", "MI", "MO"];
                let global_isel = inputs.map(|it| format!("GICXXPred_{it}_Predicate_{name}"));
                [&global_isel[..], &[format!("Predicate_{name}")]].concat()
            }
            PassiveKind::Operand => vec![name.to_owned()],
            PassiveKind::Predicate => vec![format!("Feature_{name}Bit")],
            PassiveKind::ComplexPattern | PassiveKind::Transform | PassiveKind::Constraint => {
                Vec::new()
            }
        }
    }
}

pub fn is_passive_class(name: &str) -> bool {
    PASSIVE_CLASSES.split(' ').any(|class| class == name)
}

/// Whether a generator asks for a class of this name, although [`lookups`](super::lookups) may not
/// tell, as that knows only targets and dialects.
pub fn is_read_by_class(name: &str) -> bool {
    let mut classes = STANDALONE_PARTS.iter().copied().flatten();
    DOCUMENTED_CLASSES.contains(&name) || classes.any(|class| class.name.0 == name)
}
