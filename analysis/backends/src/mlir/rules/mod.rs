//! The rules of `mlir-tblgen`, and of the C++ that it writes.
//!
//! A record gets one error at a time, and warnings only when it has none. So the entry of a class
//! is a chain of small checks, which ends at the first finding.

mod builders;
mod cpp;
mod definitions;
mod dialects;
mod enums;
mod formats;
mod interfaces;
mod operations;
mod rewrites;
mod selection;
#[cfg(test)]
mod tests;
mod traits;

use records::wording::{abridged_list, nearest};
use records::{FieldName, Finding, Fix, LazyMap, Record};

use self::selection::{Selection, Treatment};
use crate::mlir::{MlirCode, Operation};
use crate::{
    Check, Checked, Context, Generator, Model, ReadError, Rule, Subject, ods, release, unset_fields,
};

#[rustfmt::skip]
pub(crate) static RULES: &[DialectRule] = {
    use Generator::*;
    use MlirCode::*;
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
        ]).enforced_by(&[OpDecls, OpDefs, OpDoc, DialectDoc, PythonOpBindings]),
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
    ]
};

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
fn with_suggestions(mut finding: Finding, sigil: &str, name: &str, known: &[&str]) -> Finding {
    let similar = nearest(name, known.iter().copied());
    if let Some(similar) = similar.first() {
        finding.message += &format!("; did you mean `{sigil}{similar}`?");
    } else if !known.is_empty() {
        let known = abridged_list(known.iter().map(|it| format!("{sigil}{it}")));
        finding.message += &format!("; it has {known}");
    }
    finding.with_fixes(Fix::renames(name, similar))
}
