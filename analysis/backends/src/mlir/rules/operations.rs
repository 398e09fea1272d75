//! The errors of an operation, starting with the constraints and names of its members.

use records::{FieldName, Finding, Fix, Record, Records};
use rustc_hash::FxHashMap;

use super::selection::{Selection, Treatment};
use super::{Dialects, builders, first_unset, formats, traits};
use crate::Generator::{DialectDoc, OpDecls, OpDoc};
use crate::mlir::MemberKind::*;
use crate::mlir::{Member, Members, MlirCode, Operation, accessor_stem, is_attribute_field};
use crate::{Checked, ReadError, Release, fields, ods, release};

const STRUCTURE: &[FieldName<'_>] = fields![ods::Op:
    opDialect, opName, cppNamespace, arguments, results, regions, successors, traits,
    skipDefaultBuilders];
const SETTINGS: &[FieldName<'_>] = fields![ods::Op:
    hasCustomAssemblyFormat, hasVerifier, hasRegionVerifier, hasCanonicalizer,
    hasCanonicalizeMethod, hasFolder];

pub(super) fn check<'w>(dialects: &Dialects<'w>, record: Record<'w>) -> Vec<Finding> {
    if dialects.selection.treatment(record) == Treatment::Ignored {
        return Vec::new();
    }
    Vec::from_iter(dialects.operation(record).err().cloned().and_then(ReadError::into_finding))
}

pub(super) fn lint_format<'w>(dialects: &Dialects<'w>, record: Record<'w>) -> Vec<Finding> {
    let Some(op) = dialects.generated_operation(record) else { return Vec::new() };
    formats::lint(record, &op.members, Some(op), dialects.cx.release())
}

pub(super) fn read<'w>(dialects: &Dialects<'w>, record: Record<'w>) -> Checked<Operation<'w>> {
    let Dialects { cx, selection, .. } = dialects;
    let op = Some(Operation::new(cx.records, record)).filter(Operation::is_error_free);
    let op = op.ok_or(ReadError::Inherited)?;
    let (release, treatment) = (cx.release(), selection.treatment(record));
    let is_generated = treatment == Treatment::Generated;
    let is_documented =
        treatment != Treatment::Ignored && cx.config.runs_any(&[OpDecls, OpDoc, DialectDoc]);
    let error = first_unset(record, STRUCTURE)
        .or_else(|| first_unset(record, SETTINGS).filter(|_| is_generated))
        .or_else(|| unset_documentation(record, release).filter(|_| is_documented))
        .or_else(|| unset_derived_attribute(cx.records, record))
        .or_else(|| wrong_list_operator(record))
        .or_else(|| op.members.iter().find_map(|it| wrong_constraint(&op, it, release)))
        .or_else(|| unnamed_member(record, &op.members))
        .or_else(|| name_clash(record, &op.members, is_generated))
        .or_else(|| op.members.iter().find_map(|it| reserved_name(&op, it, release)))
        .or_else(|| variadic_not_last(&op))
        .or_else(|| traits::check_list(&op))
        .or_else(|| builders::check_structure(&op))
        .or_else(|| {
            traits::check_segments(&op)
                .filter(|_| is_generated || selection.binds_to_python(record))
        })
        .or_else(|| is_generated.then(|| check_generated(&op, selection, release))?);
    error.map_or(Ok(op), |error| Err(error.into()))
}

/// What fails only as the op's C++ is written.
fn check_generated(
    op: &Operation<'_>,
    selection: &Selection<'_>,
    release: Release,
) -> Option<Finding> {
    unbuildable_default(op)
        .or_else(|| traits::result_type_source(op, release))
        .or_else(|| builders::check_operation(op, release))
        .or_else(|| {
            formats::check(op.record, &op.members, Some(op), release)
                .map(|it| selection.judge_format(it))
        })
}

pub(super) fn unset_documentation(record: Record<'_>, release: Release) -> Option<Finding> {
    first_unset(record, fields![ods::Op: summary, description])
        .filter(|_| release.has(release::REJECTS_UNSET_DOCUMENTATION))
}

fn unset_derived_attribute(records: Records<'_>, record: Record<'_>) -> Option<Finding> {
    let mut lacking = record.lacking_fields().map(|(name, _)| FieldName(name));
    first_unset(record, &[lacking.find(|&field| is_attribute_field(records, record, field))?])
}

fn wrong_list_operator(record: Record<'_>) -> Option<Finding> {
    use ods::Op::{regions, results, successors};
    let lists = [(results, "outs"), (regions, "region"), (successors, "successor")];
    lists.into_iter().find_map(|(field, expected)| {
        let given = record.get(field)?.operator().to_string();
        let message =
            format!("the {field} of `{record}` are listed under `{given}`; expected `{expected}`");
        (given != expected).then(|| {
            Finding::new(MlirCode::ListOperator, record.place().field(field).operator(), message)
                .with_fixes(Fix::renames(&given, [expected]))
        })
    })
}

fn wrong_constraint(op: &Operation<'_>, member: &Member<'_>, release: Release) -> Option<Finding> {
    use ods::TypeConstraint::{cppClassName, cppType};
    let is_constraint = member.is_a(ods::Constraint);
    let takes_any_record = !release.has(release::CHECKS_REGION_AND_SUCCESSOR_CONSTRAINTS);
    let has = |field| member.constraint.is_some_and(|record| record.value(field).is_some());
    let expected = match member.kind {
        InvalidArgument => "expected a type constraint, an `Attr` or a `Property`",
        Attribute if member.is_a(ods::DerivedAttr) => {
            "a derived attribute is a field of the op, not an argument"
        }
        Derived if !member.is_a(ods::DerivedAttr) => {
            "only a `DerivedAttr` can be a field of the op, and others go in `arguments`"
        }
        OpResult if member.is_a(ods::VariadicOfVariadic) => "only an operand can be that",
        OpResult if has(cppType) || has(cppClassName) => return None,
        // Only a result with an accessor is asked for its C++ type.
        OpResult if is_constraint && member.name.is_none() && op.count(OpResult) > 1 => {
            return None;
        }
        OpResult => "expected a type constraint",
        Region | Successor if takes_any_record && member.constraint.is_some() => return None,
        Region if !is_constraint => "expected a `Region`, such as `AnyRegion`",
        Successor if !is_constraint => "expected a `Successor`, such as `AnySuccessor`",
        _ => return None,
    };
    let message = format!("{member} of `{}` is `{}`; {expected}", op.record, member.value);
    Some(Finding::new(MlirCode::InvalidConstraint, member.value_place(), message))
}

pub(super) fn unnamed_member(record: Record<'_>, members: &Members<'_>) -> Option<Finding> {
    let needs_name = |member: &&Member<'_>| match member.kind {
        Attribute | Property | Parameter => true,
        kind => kind == Region && member.is_variadic(),
    };
    let member = members.iter().filter(needs_name).find(|member| member.name.is_none())?;
    let (noun, value) = (member.kind.noun(), member.value);
    let message = format!("the {noun} `{value}` of `{record}` needs a name, as in `{value}:$name`");
    Some(Finding::new(MlirCode::UnnamedMember, member.place(), message))
}

/// The accessors that a member gets, without their `get`.
fn accessors(member: &Member<'_>) -> Vec<String> {
    let suffixes: &[&str] = match member.kind {
        Derived => &[],
        Operand => &["", "Mutable"],
        Attribute => &["", "Attr", "AttrName"],
        _ => &[""],
    };
    let stem = member.name.map(accessor_stem);
    stem.iter().flat_map(|stem| suffixes.iter().map(move |it| format!("{stem}{it}"))).collect()
}

/// Names that differ clash only through their accessors.
pub(super) fn name_clash(
    record: Record<'_>,
    members: &Members<'_>,
    has_accessors: bool,
) -> Option<Finding> {
    // The generator drops an attribute's `get…Attr` if a value's accessor has that name.
    let is_dropped = |attribute: &Member<'_>, other: &Member<'_>| {
        attribute.kind == Attribute
            && matches!(other.kind, Operand | OpResult | Successor)
            && other.name.map(accessor_stem)
                == attribute.name.map(|name| accessor_stem(name) + "Attr")
    };
    let mut owners = FxHashMap::default();
    let mut all = members.iter().flat_map(|it| accessors(it).into_iter().map(move |a| (a, it)));
    let (accessor, first, second) = all.find_map(|(accessor, second)| {
        let first = owners.insert(accessor.clone(), second)?;
        let keeps_both = has_accessors && !is_dropped(first, second) && !is_dropped(second, first);
        (first.name == second.name || keeps_both).then_some((accessor, first, second))
    })?;
    let message = if first.name == second.name {
        format!("{second} of `{record}` has the name of an earlier {}", first.kind.noun())
    } else {
        format!("{second} and {first} of `{record}` would both get the accessor `get{accessor}`")
    };
    let finding = Finding::new(MlirCode::NameClash, second.name_place(), message);
    Some(finding.with_note(first.name_place(), "the other is here"))
}

fn reserved_name(op: &Operation<'_>, member: &Member<'_>, release: Release) -> Option<Finding> {
    let is_stored = matches!(member.kind, Attribute | Property);
    let is_single_variadic =
        |kind| op.count(kind) == 1 && op.members.of_kind(kind).all(|member| member.may_be_absent());
    let uses_properties = || {
        let dialect = op.record.get(ods::Op::opDialect);
        let setting = dialect.and_then(|it| it.get(ods::Dialect::usePropertiesForAttributes));
        release.has(release::HAS_PROPERTIES) && setting != Some(false)
    };
    let accessor = accessors(member).into_iter().find(|accessor| match accessor.as_str() {
        "AttributeNames" | "Attributes" | "OperationName" => true,
        "Properties" => is_stored && uses_properties(),
        "OperandSegmentSizesAttrName" => op.builtin_trait("AttrSizedOperandSegments").is_some(),
        "ResultSegmentSizesAttrName" => op.builtin_trait("AttrSizedResultSegments").is_some(),
        _ if is_stored => false,
        "Operation" => true,
        "Operands" => !is_single_variadic(Operand),
        "Regions" => !is_single_variadic(Region),
        "Type" => op.count(OpResult) != 1,
        _ => false,
    })?;
    let message = format!(
        "{member} of `{}` would get the accessor `get{accessor}`, which the op has already; \
         choose another name",
        op.record
    );
    Some(Finding::new(MlirCode::ReservedName, member.name_place(), message))
}

fn variadic_not_last(op: &Operation<'_>) -> Option<Finding> {
    let [member, next] = op.members.array_windows().find(|[member, next]| {
        matches!(member.kind, Region | Successor)
            && member.kind == next.kind
            && member.is_variadic()
    })?;
    let message = format!("{member} of `{}` is variadic, so it must come after {next}", op.record);
    Some(Finding::new(MlirCode::VariadicNotLast, member.place(), message))
}

fn unbuildable_default(op: &Operation<'_>) -> Option<Finding> {
    let member = (op.members.of_kind(Attribute)).find(|it| {
        it.is_optional() && it.has_default() && it.text(ods::Attr::constBuilderCall).is_none()
    })?;
    let message = format!(
        "{member} of `{}` has a default value, but no `constBuilderCall` to build it with",
        op.record
    );
    Some(Finding::new(MlirCode::UnbuildableAttribute, member.value_place(), message))
}
