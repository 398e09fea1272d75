//! The rules of `mlir-tblgen`, and of the C++ that it writes.
//!
//! A record gets one error at a time, and warnings only when it has none. So the entry of a class
//! is a chain of small checks, which ends at the first finding.

mod attributes;
mod availability;
mod builders;
pub(crate) mod bytecode;
mod constraints;
mod conversions;
mod cpp;
mod definitions;
mod deprecations;
mod dialects;
mod documentation;
mod enums;
mod formats;
mod interfaces;
mod openmp;
mod operations;
pub(crate) mod passes;
mod python;
mod rewrites;
mod selection;
mod spirv;
#[cfg(test)]
mod tests;
mod traits;

use records::wording::abridged_list;
use records::{FieldName, Finding, LazyMap, Record};

use self::selection::{Selection, Treatment};
use crate::mlir::{MlirCode, MlirLint, Operation};
use crate::rule::StepRule;
use crate::schema::mlir as schema;
use crate::suggestions::with_nearest;
use crate::{
    Check, Checked, Context, Generator, Model, ReadError, Rule, Subject, ods, release, unset_fields,
};

#[rustfmt::skip]
pub(crate) static RULES: &[DialectRule] = {
    use Generator::*;
    use MlirCode::*;
    use MlirLint::*;
    use schema::llvm_enums::{LLVM_CEnumAttr, LLVM_EnumAttr};
    use schema::llvm_ops::{LLVM_IntrOpBase, LLVM_OpBase};
    use schema::openmp::{OpenMP_Clause, OpenMP_Op};
    use schema::spirv::SPIRV_Op;
    &[
        DialectRule::each(ods::Dialect, dialects::check)
            .reports(&[&UnsetField, &UnnamedMember]).enforced_by(&[DialectDecls, DialectDefs]),
        DialectRule::root(dialects::unselected).reports(&[&DialectSelection]).enforced_by(&[
            DialectDecls, DialectDefs, DialectDoc, TypeDefDecls, TypeDefDefs, AttrDefDecls,
            AttrDefDefs,
        ]),
        DialectRule::each(ods::Interface, interfaces::unset_field)
            .reports(&[&UnsetField]).enforced_by(interfaces::GENERATORS),
        DialectRule::each(ods::Interface, interfaces::invalid_parameters)
            .reports(&[&InvalidCppParameter]).enforced_by(interfaces::GENERATORS),
        DialectRule::each(ods::Interface, interfaces::reserved_method).reports(&[&ReservedMethod])
            .enforced_by(&[OpInterfaceDecls, TypeInterfaceDecls, AttrInterfaceDecls]),
        DialectRule::each(ods::EnumAttrInfo, enums::check)
            .reports(&[&UnsetField, &UnquotedEnumCase, &CppName, &DuplicateEnumCase])
            .enforced_by(enums::GENERATORS).only_if(release::ENUMS_ARE_ATTRIBUTES),
        DialectRule::each(ods::EnumInfo, enums::check)
            .reports(&[&UnsetField, &UnquotedEnumCase, &CppName, &DuplicateEnumCase])
            .enforced_by(enums::GENERATORS).only_if(release::HAS_ENUM_INFO),
        DialectRule::each(ods::AttrOrTypeDef, definitions::check).reports(&[
            &UnsetField, &InvalidParameter, &UnnamedMember, &NameClash, &InvalidTrait, &CppName,
            &SyntaxFields, &ListOperator, &InvalidCppParameter, &DefaultOrder, &DuplicateBuilder,
            &FormatSyntax, &InvalidLiteral, &Limit, &UnknownVariable, &MisplacedElement,
            &NewerFormat, &BoundTwice, &UnboundReference, &GroupAnchor, &RequiredElement,
            &GroupStart, &MissingElement, &AmbiguousFormat,
        ]).enforced_by(&[
            TypeDefDecls, TypeDefDefs, TypeDefDoc, AttrDefDecls, AttrDefDefs, AttrDefDoc, DialectDoc,
        ]),
        DialectRule::each(ods::Op, operations::check).reports(&[
            &UnsetField, &ListOperator, &InvalidConstraint, &UnnamedMember, &NameClash,
            &ReservedName, &VariadicNotLast, &UnbuildableAttribute, &InvalidTrait, &TraitOrder,
            &SegmentTrait, &ResultTypeSource, &InvalidCppParameter, &DefaultOrder, &NoBuilder,
            &DuplicateBuilder, &FormatSyntax, &InvalidLiteral, &Limit, &UnknownVariable,
            &MisplacedElement, &NewerFormat, &BoundTwice, &UnboundReference, &GroupAnchor,
            &RequiredElement, &GroupStart, &MissingElement, &UnknownType, &AmbiguousFormat,
        ]).enforced_by(&[
            OpDecls, OpDefs, OpDoc, DialectDoc, PythonOpBindings, OpToLlvmIr, OpFromLlvmIr,
            IntrinsicFromLlvmIr, ConvertibleIntrinsics, SpirvSerialization, SpirvAvailImpls,
            TosaAvailImpls,
        ]),
        DialectRule::each(ods::Op, cpp::check_operation).reports(&[
            &UnknownTraitName, &UnknownInterfaceMethod, &UnknownSegmentAttribute,
            &ForeignConstraint, &CppName,
        ]).enforced_by(&[OpDecls, OpDefs]),
        DialectRule::root(|dialects| cpp::duplicates(dialects, ods::Op))
            .reports(&[&DuplicateClass, &DuplicateMnemonic]).enforced_by(&[OpDecls, OpDefs]),
        DialectRule::root(|dialects| cpp::duplicates(dialects, ods::TypeDef))
            .reports(&[&DuplicateClass, &DuplicateMnemonic])
            .enforced_by(&[TypeDefDecls, TypeDefDefs]),
        DialectRule::root(|dialects| cpp::duplicates(dialects, ods::AttrDef))
            .reports(&[&DuplicateClass, &DuplicateMnemonic])
            .enforced_by(&[AttrDefDecls, AttrDefDefs]),
        DialectRule::each(ods::Pattern, rewrites::check).reports(&[
            &UnsetField, &Limit, &RewriteOperator, &ArgumentCount, &ArgumentKind, &SymbolBoundTwice,
            &InvalidBinding, &UnboundSymbol, &ResultCount, &RewriteDirective, &NativeCall,
            &RewriteConstraint, &UnbuildableAttribute, &UnfilledPlaceholder,
            // Of an op that only patterns read.
            &ListOperator, &InvalidConstraint, &UnnamedMember, &NameClash, &ReservedName,
            &VariadicNotLast, &InvalidTrait, &TraitOrder, &DefaultOrder, &NoBuilder,
        ]).enforced_by(&[Rewriters]),

        DialectRule::each(ods::TypeConstraint, constraints::check)
            .reports(&[&UnsetField]).enforced_by(&[TypeConstraintDefs]),
        DialectRule::each(ods::AttrConstraint, constraints::check)
            .reports(&[&UnsetField]).enforced_by(&[AttrConstraintDefs]),
        DialectRule::each(ods::Op, documentation::check_group)
            .reports(&[&UnsetField]).enforced_by(&[DialectDoc]),
        DialectRule::each(ods::EnumAttr, python::check_enum_attribute)
            .reports(&[&PythonEnumFormat, &UnsetField]).enforced_by(&[PythonEnumBindings]),

        DialectRule::each(LLVM_OpBase, conversions::check_export)
            .reports(&[&BuilderVariable, &UnsetField]).enforced_by(&[OpToLlvmIr]),
        DialectRule::each(LLVM_OpBase, conversions::check_import)
            .reports(&[&BuilderVariable, &ArgumentIndices, &UnsetField])
            .enforced_by(&[OpFromLlvmIr, IntrinsicFromLlvmIr]),
        DialectRule::requires(LLVM_IntrOpBase, &schema::llvm_ops::INTRINSIC)
            .reports(&[&UnsetField]).enforced_by(&[ConvertibleIntrinsics]),
        DialectRule::requires(LLVM_EnumAttr, &schema::llvm_enums::ENUM)
            .reports(&[&UnsetField]).enforced_by(&[EnumToLlvmIr, EnumFromLlvmIr]),
        DialectRule::requires(LLVM_CEnumAttr, &schema::llvm_enums::ENUM)
            .reports(&[&UnsetField]).enforced_by(&[EnumToLlvmIr, EnumFromLlvmIr]),

        DialectRule::root(availability::check_interfaces)
            .reports(&[&AvailabilityClass, &UnsetField])
            .enforced_by(&[AvailInterfaceDecls, AvailInterfaceDefs]),
        DialectRule::each(SPIRV_Op, availability::check_operation)
            .reports(&[&AvailabilityClass, &UnsetField]).enforced_by(&[SpirvAvailImpls]),
        DialectRule::each(schema::tosa::Tosa_Op, availability::check_operation)
            .reports(&[&AvailabilityClass, &UnsetField]).enforced_by(&[TosaAvailImpls]),
        DialectRule::requires(ods::EnumAttrInfo, &schema::spirv::ENUM).reports(&[&UnsetField])
            .enforced_by(&[SpirvEnumAvailDecls, SpirvEnumAvailDefs])
            .only_if(release::ENUMS_ARE_ATTRIBUTES),
        DialectRule::requires(ods::EnumInfo, &schema::spirv::ENUM).reports(&[&UnsetField])
            .enforced_by(&[SpirvEnumAvailDecls, SpirvEnumAvailDefs])
            .only_if(release::HAS_ENUM_INFO),
        DialectRule::root(spirv::check_capabilities)
            .reports(&[&UnsetField]).enforced_by(&[SpirvCapabilityImplication]),
        DialectRule::requires(SPIRV_Op, &schema::spirv::SERIALIZATION)
            .reports(&[&UnsetField]).enforced_by(&[SpirvSerialization]),
        DialectRule::each(SPIRV_Op, spirv::check_serialization)
            .reports(&[&UnserializableOp]).enforced_by(&[SpirvSerialization]),

        DialectRule::each(OpenMP_Op, openmp::check_operation)
            .reports(&[&MissingClausePart]).enforced_by(&[VerifyOpenMpOps]),
        DialectRule::each(OpenMP_Clause, openmp::check_clause)
            .reports(&[&UnsetField, &InvalidConstraint, &UnnamedMember])
            .enforced_by(&[OpenMpClauseOps]),

        DialectRule::each(ods::Op, attributes::lint).reports(&[
            &OpInAttributePredicate, &DefaultWithoutBuilder, &UnconvertibleDerivedAttribute,
        ]).enforced_by(&[OpDecls, OpDefs]),
        DialectRule::each(ods::Op, operations::lint_format)
            .reports(&[&UnguardedOptionalAttribute, &GroupStealsLiteral])
            .enforced_by(&[OpDecls, OpDefs]),
        DialectRule::each(ods::AttrOrTypeDef, definitions::lint_format)
            .reports(&[&GroupStealsLiteral])
            .enforced_by(&[TypeDefDecls, TypeDefDefs, AttrDefDecls, AttrDefDefs]),
        DialectRule::each(OpenMP_Clause, openmp::untyped_elements)
            .reports(&[&UntypedClauseElements]).enforced_by(&[OpenMpClauseOps]),
        deprecations::rule(ods::Dialect),
        deprecations::rule(ods::Op),
        deprecations::rule(ods::Constraint),
        deprecations::rule(ods::TraitList),
        deprecations::rule(ods::OpInterface),
        deprecations::rule(ods::Pattern),
    ]
};

#[rustfmt::skip]
pub(crate) static STEP_RULES: &[StepRule] = &[
    StepRule::steps(python::unnamed_dialect)
        .reports(&[&MlirCode::DialectSelection]).enforced_by(&[Generator::PythonOpBindings]),
    StepRule::steps(bytecode::no_list)
        .reports(&[&MlirCode::DialectSelection]).enforced_by(&[Generator::Bytecode]),
];

pub(crate) type DialectRule = Rule<Check<Dialects<'static>>>;

/// A root that includes MLIR's headers.
pub(crate) struct Dialects<'w> {
    cx: Context<'w>,
    selection: Selection<'w>,
    operations: LazyMap<Checked<Operation<'w>>>,
}

impl Subject for Dialects<'static> {
    type Model<'w> = Dialects<'w>;
}

impl<'w> Model<'w> for Dialects<'w> {
    fn context(&self) -> Context<'w> {
        self.cx
    }
}

impl<'w> Dialects<'w> {
    pub(crate) fn new(cx: Context<'w>) -> Option<Dialects<'w>> {
        cx.release().knows_mlir().then(|| Dialects {
            cx,
            selection: Selection::new(cx.config),
            operations: LazyMap::new(cx.records),
        })
    }

    /// The operation if it is as valid as the steps need it to be, and otherwise its first error.
    fn operation(&self, record: Record<'w>) -> Result<&Operation<'w>, &ReadError> {
        self.operations.get(record.id(), || operations::read(self, record)).as_ref()
    }

    /// The operation if its C++ is written and it has no error, as a warning demands.
    fn generated_operation(&self, record: Record<'w>) -> Option<&Operation<'w>> {
        self.selection.generates(record).then(|| self.operation(record).ok())?
    }

    /// For a rule that builds on the one for all ops, which reports the error.
    fn valid_operation(&self, record: Record<'w>) -> Checked<&Operation<'w>> {
        self.operation(record).map_err(|_| ReadError::Inherited)
    }

    /// A pattern reports the error of an op that no other step reads.
    fn operation_in_pattern(&self, record: Record<'w>) -> Checked<&Operation<'w>> {
        self.operation(record).map_err(|error| match self.selection.treatment(record) {
            Treatment::Ignored => error.clone(),
            Treatment::Read | Treatment::Generated => ReadError::Inherited,
        })
    }
}

/// The first of `fields` that is `?`, or whose list holds one.
fn first_unset(record: Record<'_>, fields: &[FieldName<'_>]) -> Option<Finding> {
    unset_fields(record, fields, MlirCode::UnsetField).into_iter().next()
}

/// Ends the message about an unknown name with the closest known one, or else with all of them.
fn with_suggestions(finding: Finding, sigil: &str, name: &str, known: &[&str]) -> Finding {
    let mut finding = with_nearest(finding, sigil, name, known.iter().copied());
    if finding.fixes.is_empty() && !known.is_empty() {
        let known = abridged_list(known.iter().map(|it| format!("{sigil}{it}")));
        finding.message += &format!("; it has {known}");
    }
    finding
}
