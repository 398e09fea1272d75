//! Warnings: `mlir-tblgen` accepts these, but the code that it writes is of no use.

use records::{Finding, Place, Record, grouped};
use rustc_hash::FxHashSet;

use super::unknown_name;
use crate::mlir::{Member, Members, MlirCode, Operation, Role, Trait, full_name, strings};

const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    class compl const const_cast constexpr continue decltype default delete do double dynamic_cast \
    else enum explicit export extern false float for friend goto if inline int long mutable \
    namespace new noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast return short signed sizeof static static_assert static_cast struct switch \
    template this thread_local throw true try typedef typeid typename union unsigned using virtual \
    void volatile wchar_t while xor xor_eq";

pub(super) fn check_operation(op: &Operation<'_>) -> impl Iterator<Item = Finding> {
    let of_traits = op.traits.iter().flat_map(|it| {
        unknown_name_in_trait(op, it).into_iter().chain(unknown_interface_method(it))
    });
    let of_members = op.members.iter().flat_map(|member| {
        unknown_segment_attribute(op, member).or_else(|| foreign_constraint(op, member))
    });
    let of_names =
        invalid_member_name(op.record, &op.members).filter(|_| op.has_default_builders());
    of_traits.chain(of_members).chain(of_names)
}

fn unknown_name_in_trait(op: &Operation<'_>, found: &Trait<'_>) -> Option<Finding> {
    let name = found.names_in_predicate().into_iter().find(|it| op.members.named(it).is_none())?;
    let problem = format!("a trait of `{}` names `{name}`, which the op does not have", op.record);
    let place = found.place().word(name);
    Some(unknown_name(MlirCode::UnknownTraitName, place, problem, ("", name), op.members.names()))
}

fn unknown_interface_method(found: &Trait<'_>) -> Option<Finding> {
    let wanted = strings(found.record, "alwaysOverriddenMethods");
    let mut pending = Vec::from_iter(wanted.first().map(|_| found.record));
    let (mut seen, mut methods) = (FxHashSet::default(), Vec::new());
    while let Some(interface) = pending.pop() {
        methods.extend(interface.records("methods").filter_map(|method| method.str("name")));
        pending.extend(interface.records("baseInterfaces").filter(|&base| seen.insert(base)));
    }
    methods.sort_unstable();
    methods.dedup();
    let name = wanted.into_iter().find(|name| !methods.contains(name))?;
    let interface = found.record.str("cppInterfaceName")?;
    let problem = format!("`{interface}` has no method `{name}`, so none is declared");
    let place = found.place().word(name);
    Some(unknown_name(MlirCode::UnknownInterfaceMethod, place, problem, ("", name), methods))
}

fn unknown_segment_attribute(op: &Operation<'_>, member: &Member<'_>) -> Option<Finding> {
    let name = member.text("segmentAttrName").filter(|name| op.members.named(name).is_none())?;
    let problem =
        format!("{member} keeps its sizes in `{name}`, which is no attribute of `{}`", op.record);
    let known = op.members.with_role(Role::Attribute).filter_map(|it| it.name).collect();
    let place = member.value_place().word(name);
    Some(unknown_name(MlirCode::UnknownSegmentAttribute, place, problem, ("", name), known))
}

fn foreign_constraint(op: &Operation<'_>, member: &Member<'_>) -> Option<Finding> {
    let kinds = [
        ("TypeConstraint", Role::Result, "a type"),
        ("AttrConstraint", Role::Attribute, "an attribute"),
        ("RegionConstraint", Role::Region, "a region"),
        ("SuccessorConstraint", Role::Successor, "a successor"),
    ];
    let (_, _, expected) =
        kinds.iter().find(|(class, role, _)| *role == member.role && !member.is_a(class))?;
    let (_, _, given) = kinds.iter().find(|(class, ..)| member.is_a(class))?;
    let message = format!(
        "{member} of `{}` is `{}`, which constrains {given}; expected {expected} constraint",
        op.record, member.value
    );
    Some(Finding::new(MlirCode::ForeignConstraint, member.value_place(), message))
}

/// It may start with a digit.
pub(super) fn can_be_name(name: &str) -> bool {
    !name.is_empty()
        && name.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '$')
        && !KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// These names become those of C++ parameters as they are.
pub(super) fn invalid_member_name(record: Record<'_>, members: &Members<'_>) -> Option<Finding> {
    let member = (members.iter())
        .filter(|it| !matches!(it.role, Role::Region | Role::Derived))
        .find(|it| it.name.is_some_and(|name| !can_be_name(name)))?;
    let message = format!("{member} of `{record}` cannot have that name in C++; choose another");
    Some(Finding::new(MlirCode::CppName, member.name_place(), message))
}

/// `records` are all operations, all types or all attributes.
pub(super) fn duplicates(records: &[Record<'_>]) -> Vec<Finding> {
    let mut findings = duplicate_classes(records);
    let reported: FxHashSet<_> = findings.iter().map(|finding| finding.place.record).collect();
    let mnemonics = duplicate_mnemonics(records).into_iter();
    findings.extend(mnemonics.filter(|finding| !reported.contains(&finding.place.record)));
    findings
}

fn duplicate_classes(records: &[Record<'_>]) -> Vec<Finding> {
    let class = |record: Record<'_>| match record.str("cppClassName") {
        Some(name) => Some(format!("{}::{name}", record.record("dialect")?.str("cppNamespace")?)),
        None => {
            // An op's class is named after its record, less any `Dialect_`.
            let name = Some(record.given_name()).filter(|name| !name.is_empty())?;
            let parts = name.split_once('_').filter(|(a, b)| !a.is_empty() && !b.is_empty());
            Some(format!("{}::{}", record.str("cppNamespace")?, parts.map_or(name, |it| it.1)))
        }
    };
    repeats(records, MlirCode::DuplicateClass, "the C++ class", class, Record::place)
}

fn duplicate_mnemonics(records: &[Record<'_>]) -> Vec<Finding> {
    let place = |record: Record<'_>| {
        record.place().field(if record.value("opName").is_some() { "opName" } else { "mnemonic" })
    };
    let name = |record: Record<'_>| full_name(record).filter(|name| !name.ends_with('.'));
    repeats(records, MlirCode::DuplicateMnemonic, "the name", name, place)
}

fn repeats<'w>(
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
        Some(
            Finding::new(code, place(second), message).with_note(place(first), "the other is here"),
        )
    });
    findings.collect()
}
