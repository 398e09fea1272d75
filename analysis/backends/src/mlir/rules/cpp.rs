//! Warnings: `mlir-tblgen` accepts these, but the C++ that it writes does not compile or work.

use records::{ClassName, Finding, Place, Record, grouped};
use rustc_hash::FxHashSet;

use super::{Dialects, with_suggestions};
use crate::mlir::{
    Member, MemberKind, Members, MlirCode, Operation, Trait, full_name, naming, strings,
};
use crate::ods;

pub(super) fn check_operation<'w>(dialects: &Dialects<'w>, record: Record<'w>) -> Vec<Finding> {
    let Some(op) = dialects.generated_operation(record) else { return Vec::new() };
    let of_traits = op.traits.iter().flat_map(|it| {
        unknown_name_in_trait(op, it).into_iter().chain(unknown_interface_method(it))
    });
    let of_members = op.members.iter().flat_map(|member| {
        unknown_segment_attribute(op, member).or_else(|| foreign_constraint(op, member))
    });
    let of_names = invalid_member_name(record, &op.members).filter(|_| op.has_default_builders());
    of_traits.chain(of_members).chain(of_names).collect()
}

fn unknown_name_in_trait(op: &Operation<'_>, found: &Trait<'_>) -> Option<Finding> {
    let name = found.names_in_predicate().into_iter().find(|it| op.members.named(it).is_none())?;
    let problem = format!("a trait of `{}` names `{name}`, which the op does not have", op.record);
    let finding = Finding::new(MlirCode::UnknownTraitName, found.place().word(name), problem);
    Some(with_suggestions(finding, "", name, &op.members.names()))
}

fn unknown_interface_method(found: &Trait<'_>) -> Option<Finding> {
    let wanted = strings(found.record, ods::DeclareInterfaceMethods::alwaysOverriddenMethods);
    let mut pending = Vec::from_iter(wanted.first().map(|_| found.record));
    let (mut seen, mut methods) = (FxHashSet::default(), Vec::new());
    while let Some(interface) = pending.pop() {
        let own = interface.records(ods::Interface::methods);
        methods.extend(own.filter_map(|method| method.get(ods::InterfaceMethod::name)));
        let bases = interface.records(ods::Interface::baseInterfaces);
        pending.extend(bases.filter(|&base| seen.insert(base)));
    }
    methods.sort_unstable();
    methods.dedup();
    let name = wanted.into_iter().find(|name| !methods.contains(name))?;
    let interface = found.record.get(ods::Interface::cppInterfaceName)?;
    let problem = format!("`{interface}` has no method `{name}`, so none is declared");
    let finding = Finding::new(MlirCode::UnknownInterfaceMethod, found.place().word(name), problem);
    Some(with_suggestions(finding, "", name, &methods))
}

fn unknown_segment_attribute(op: &Operation<'_>, member: &Member<'_>) -> Option<Finding> {
    let name = member.text(ods::VariadicOfVariadic::segmentAttrName);
    let name = name.filter(|name| op.members.named(name).is_none())?;
    let problem =
        format!("{member} keeps its sizes in `{name}`, which is no attribute of `{}`", op.record);
    let known: Vec<_> =
        op.members.of_kind(MemberKind::Attribute).filter_map(|it| it.name).collect();
    let place = member.value_place().word(name);
    let finding = Finding::new(MlirCode::UnknownSegmentAttribute, place, problem);
    Some(with_suggestions(finding, "", name, &known))
}

fn foreign_constraint(op: &Operation<'_>, member: &Member<'_>) -> Option<Finding> {
    let kinds = [
        (ods::TypeConstraint, MemberKind::OpResult, "a type"),
        (ods::AttrConstraint, MemberKind::Attribute, "an attribute"),
        (ods::RegionConstraint, MemberKind::Region, "a region"),
        (ods::SuccessorConstraint, MemberKind::Successor, "a successor"),
    ];
    let (_, _, expected) =
        kinds.iter().find(|&&(class, kind, _)| kind == member.kind && !member.is_a(class))?;
    let (_, _, given) = kinds.iter().find(|&&(class, ..)| member.is_a(class))?;
    let message = format!(
        "{member} of `{}` is `{}`, which constrains {given}; expected {expected} constraint",
        op.record, member.value
    );
    Some(Finding::new(MlirCode::ForeignConstraint, member.value_place(), message))
}

/// Whether it is an identifier and no keyword, except that it may start with a digit.
pub(super) fn is_valid_name(name: &str) -> bool {
    !name.is_empty()
        && name.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '$')
        && !naming::is_cpp_keyword(name)
}

/// These names become those of C++ parameters as they are.
pub(super) fn invalid_member_name(record: Record<'_>, members: &Members<'_>) -> Option<Finding> {
    let member = (members.iter())
        .filter(|it| !matches!(it.kind, MemberKind::Region | MemberKind::Derived))
        .find(|it| it.name.is_some_and(|name| !is_valid_name(name)))?;
    let message = format!("{member} of `{record}` cannot have that name in C++; choose another");
    Some(Finding::new(MlirCode::CppName, member.name_place(), message))
}

/// Members of `class` with the same C++ class, or else the same name. Of those that clash, only the
/// second is reported.
pub(super) fn duplicates(dialects: &Dialects<'_>, class: ClassName<'_>) -> Vec<Finding> {
    let records = &mut dialects.cx.records.error_free_members(class);
    records.retain(|&record| dialects.selection.generates(record));
    let mut findings =
        clashes(records, MlirCode::DuplicateClass, "the C++ class", cpp_class, Record::place);
    let reported: FxHashSet<_> = findings.iter().map(|finding| finding.place.record).collect();
    let field = if class == ods::Op { ods::Op::opName } else { ods::AttrOrTypeDef::mnemonic };
    let name = |record| full_name(record).filter(|name| !name.ends_with('.'));
    let place = |record: Record<'_>| record.place().field(field);
    let names = clashes(records, MlirCode::DuplicateMnemonic, "the name", name, place);
    findings.extend(names.into_iter().filter(|it| !reported.contains(&it.place.record)));
    findings
}

fn cpp_class(record: Record<'_>) -> Option<String> {
    naming::cpp_class(record).map(|(namespace, name)| format!("{namespace}::{name}"))
}

fn clashes<'w>(
    records: &[Record<'w>],
    code: MlirCode,
    what: &str,
    key: impl Fn(Record<'w>) -> Option<String>,
    place: impl Fn(Record<'w>) -> Place,
) -> Vec<Finding> {
    let groups = grouped(records.iter().copied(), |&record| key(record)).into_iter();
    let findings = groups.filter_map(|(key, group)| {
        let (key, &[first, second, ..]) = (key?, group.as_slice()) else { return None };
        let message = format!("`{second}` gets {what} `{key}`, which `{first}` has already");
        let finding = Finding::new(code, place(second), message);
        Some(finding.with_note(place(first), "the other is here"))
    });
    findings.collect()
}
