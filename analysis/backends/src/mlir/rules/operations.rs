//! The lists of an operation: what may stand in them, and under which names.

use records::{Finding, Fix, Record};
use rustc_hash::FxHashMap;

use super::{builders, fields, formats, traits};
use crate::mlir::{Member, Members, MlirCode, Operation, Role, Version, camel_case};

pub(super) fn check(op: &Operation<'_>, version: Version) -> Option<Finding> {
    let (record, members) = (op.record, &op.members);
    fields::unset(record, fields::OPERATION)
        .or_else(|| fields::unset_documentation(record, version))
        .or_else(|| wrong_list_operator(record))
        .or_else(|| members.iter().find_map(|member| invalid_constraint(op, member, version)))
        .or_else(|| unnamed_member(record, members))
        .or_else(|| name_clash(record, members))
        .or_else(|| members.iter().find_map(|member| reserved_name(op, member, version)))
        .or_else(|| variadic_not_last(op))
        .or_else(|| unbuildable_default(op))
        .or_else(|| traits::check(op, version))
        .or_else(|| builders::check_operation(op, version))
        .or_else(|| formats::check_operation(op, version))
}

pub(super) fn check_dialect(dialect: Record<'_>) -> Option<Finding> {
    fields::unset(dialect, fields::DIALECT).or_else(|| unnamed_discardable_attribute(dialect))
}

fn wrong_list_operator(record: Record<'_>) -> Option<Finding> {
    let lists = [("results", "outs"), ("regions", "region"), ("successors", "successor")];
    lists.into_iter().find_map(|(field, expected)| {
        let given = record.dag(field)?.operator().to_string();
        let message =
            format!("the {field} of `{record}` are listed under `{given}`; expected `{expected}`");
        (given != expected).then(|| {
            Finding::new(MlirCode::ListOperator, record.place().field(field).operator(), message)
                .with_fixes(Fix::respellings(&given, [expected]))
        })
    })
}

fn invalid_constraint(
    op: &Operation<'_>,
    member: &Member<'_>,
    version: Version,
) -> Option<Finding> {
    let has = |field| member.constraint.is_some_and(|record| record.value(field).is_some());
    let expected = match member.role {
        Role::Argument => "expected a type constraint, an `Attr` or a `Property`",
        Role::Attribute if member.is_a("DerivedAttr") => {
            "a derived attribute is a field of the op, not an argument"
        }
        Role::Derived if !member.is_a("DerivedAttr") => {
            "only a `DerivedAttr` can be a field of the op, and others go in `arguments`"
        }
        Role::Result if member.is_a("VariadicOfVariadic") => "only an operand can be that",
        Role::Result if has("cppType") || has("cppClassName") => return None,
        // Only a result with an accessor is asked for its C++ type.
        Role::Result
            if member.is_a("Constraint") && member.name.is_none() && op.count(Role::Result) > 1 =>
        {
            return None;
        }
        Role::Result => "expected a type constraint",
        // Older releases take any record.
        Role::Region | Role::Successor
            if version < Version::Mlir19 && member.constraint.is_some() =>
        {
            return None;
        }
        Role::Region if !member.is_a("Constraint") => "expected a `Region`, such as `AnyRegion`",
        Role::Successor if !member.is_a("Constraint") => {
            "expected a `Successor`, such as `AnySuccessor`"
        }
        _ => return None,
    };
    let message = format!("{member} of `{}` is `{}`; {expected}", op.record, member.value);
    Some(Finding::new(MlirCode::InvalidConstraint, member.value_place(), message))
}

pub(super) fn unnamed_member(record: Record<'_>, members: &Members<'_>) -> Option<Finding> {
    let needs_name = |member: &&Member<'_>| match member.role {
        Role::Attribute | Role::Property | Role::Parameter => true,
        role => role == Role::Region && member.is_variadic(),
    };
    let member = members.iter().filter(needs_name).find(|member| member.name.is_none())?;
    let (noun, value) = (member.role.noun(), member.value);
    let message = format!("the {noun} `{value}` of `{record}` needs a name, as in `{value}:$name`");
    Some(Finding::new(MlirCode::UnnamedMember, member.place(), message))
}

fn unnamed_discardable_attribute(dialect: Record<'_>) -> Option<Finding> {
    let index = dialect.dag("discardableAttrs")?.arguments().position(|it| it.name.is_none())?;
    let place = dialect.place().field("discardableAttrs").named_argument(index);
    let message = format!("discardable attribute {} of `{dialect}` needs a `:$name`", index + 1);
    Some(Finding::new(MlirCode::UnnamedMember, place, message))
}

/// The accessors of a member that no other may have, without their `get`.
fn accessors(member: &Member<'_>) -> Vec<String> {
    let suffixes: &[&str] = match member.role {
        Role::Derived => &[],
        Role::Operand => &["", "Mutable"],
        Role::Attribute => &["", "Attr", "AttrName"],
        _ => &[""],
    };
    let stem = member.name.map(camel_case);
    stem.iter().flat_map(|stem| suffixes.iter().map(move |it| format!("{stem}{it}"))).collect()
}

pub(super) fn name_clash(record: Record<'_>, members: &Members<'_>) -> Option<Finding> {
    // An attribute's `get…Attr` silently gives way to the accessor of a value.
    let gives_way = |attribute: &Member<'_>, other: &Member<'_>| {
        attribute.role == Role::Attribute
            && matches!(other.role, Role::Operand | Role::Result | Role::Successor)
            && other.name.map(camel_case) == attribute.name.map(|name| camel_case(name) + "Attr")
    };
    let mut owners = FxHashMap::default();
    let mut claims = members.iter().flat_map(|it| accessors(it).into_iter().map(move |a| (a, it)));
    let (accessor, first, second) = claims.find_map(|(accessor, second)| {
        let first = owners.insert(accessor.clone(), second)?;
        (!gives_way(first, second) && !gives_way(second, first))
            .then_some((accessor, first, second))
    })?;
    let message = if first.name == second.name {
        format!("{second} of `{record}` has the name of an earlier {}", first.role.noun())
    } else {
        format!("{second} and {first} of `{record}` would both get the accessor `get{accessor}`")
    };
    let finding = Finding::new(MlirCode::NameClash, second.name_place(), message);
    Some(finding.with_note(first.name_place(), "the other is here"))
}

fn reserved_name(op: &Operation<'_>, member: &Member<'_>, version: Version) -> Option<Finding> {
    let is_stored = matches!(member.role, Role::Attribute | Role::Property);
    let is_one_list = |role| {
        op.count(role) == 1 && op.members.with_role(role).all(|member| member.may_be_absent())
    };
    let uses_properties = || {
        let dialect = op.record.record("opDialect");
        version > Version::Mlir16
            && dialect.and_then(|it| it.flag("usePropertiesForAttributes")) != Some(false)
    };
    let accessor = accessors(member).into_iter().find(|accessor| match accessor.as_str() {
        "AttributeNames" | "Attributes" | "OperationName" => true,
        "Properties" => is_stored && uses_properties(),
        "OperandSegmentSizesAttrName" => op.builtin_trait("AttrSizedOperandSegments").is_some(),
        "ResultSegmentSizesAttrName" => op.builtin_trait("AttrSizedResultSegments").is_some(),
        _ if is_stored => false,
        "Operation" => true,
        "Operands" => !is_one_list(Role::Operand),
        "Regions" => !is_one_list(Role::Region),
        "Type" => op.count(Role::Result) != 1,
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
        matches!(member.role, Role::Region | Role::Successor)
            && member.role == next.role
            && member.is_variadic()
    })?;
    let message = format!("{member} of `{}` is variadic, so it must come after {next}", op.record);
    Some(Finding::new(MlirCode::VariadicNotLast, member.place(), message))
}

fn unbuildable_default(op: &Operation<'_>) -> Option<Finding> {
    let member = (op.members.with_role(Role::Attribute))
        .find(|it| it.is_optional() && it.has_default() && it.text("constBuilderCall").is_none())?;
    let message = format!(
        "{member} of `{}` has a default value, but no `constBuilderCall` to build it with",
        op.record
    );
    Some(Finding::new(MlirCode::UnbuildableAttribute, member.value_place(), message))
}
