//! The names that `mlir-tblgen` gives.

use records::Record;

use super::{CppKind, Names, Rule};
use crate::mlir::{Member, MemberKind, Members, accessor_stem, cpp_class, text};
use crate::ods;
use crate::schema::mlir::passes::PassBase;

pub(super) const RULES: &[Rule] = &[
    (ods::Dialect, dialect),
    (ods::Op, operation),
    (ods::AttrOrTypeDef, type_or_attribute),
    (ods::EnumInfo, enumeration),
    (ods::EnumAttrInfo, |names, it| {
        // It derives from `EnumInfo` in the releases that have that class.
        if !it.is_a(ods::EnumInfo) {
            enumeration(names, it);
        }
    }),
    (ods::Interface, interface),
    (PassBase, pass),
];

fn namespace(record: Record<'_>) -> &str {
    text(record, ods::Dialect::cppNamespace).unwrap_or_default()
}

fn dialect<'w>(names: &mut Names<'w>, record: Record<'w>) {
    let class = record.given_name().replace('_', "");
    names.add(record, CppKind::Dialect, namespace(record), ["", &class, ""]);
}

fn operation<'w>(names: &mut Names<'w>, record: Record<'w>) {
    // Clang has records of a class `Op` too.
    let Some((namespace, class)) = cpp_class(record) else { return };
    for suffix in ["", "Adaptor", "GenericAdaptor"] {
        names.add(record, CppKind::Op, namespace, ["", class, suffix]);
    }
    let members = Members::of_operation(names.records, record);
    accessors(names, record, &format!("{namespace}::{class}"), &members);
}

fn type_or_attribute<'w>(names: &mut Names<'w>, record: Record<'w>) {
    let Some((namespace, class)) = cpp_class(record) else { return };
    names.add(record, CppKind::TypeOrAttribute, namespace, ["", class, ""]);
    if record.get(ods::AttrOrTypeDef::genAccessors) == Some(true) {
        accessors(names, record, &format!("{namespace}::{class}"), &Members::of_definition(record));
    }
}

fn accessors(names: &mut Names<'_>, record: Record<'_>, class: &str, members: &[Member<'_>]) {
    for member in members {
        let Some(stem) = member.name.map(accessor_stem) else { continue };
        for (prefix, suffix) in affixes(member) {
            let parts = [prefix, &stem, suffix];
            names.add_for_part(record, member.name, CppKind::Accessor, class, parts);
        }
    }
}

fn affixes(member: &Member<'_>) -> Vec<(&'static str, &'static str)> {
    let mut affixes = vec![("get", "")];
    match member.kind {
        MemberKind::Operand => affixes.push(("get", "Mutable")),
        MemberKind::Property => affixes.push(("set", "")),
        MemberKind::Attribute => {
            affixes.extend([("get", "Attr"), ("get", "AttrName"), ("set", "Attr")]);
            affixes.extend(has_plain_setter(member).then_some(("set", "")));
            affixes.extend(member.is_optional().then_some(("remove", "Attr")));
        }
        _ => {}
    }
    affixes
}

/// Whether an attribute can be built from a value of another type than its own.
fn has_plain_setter(member: &Member<'_>) -> bool {
    let mut base = member.constraint;
    while let Some(inner) = base.and_then(|it| it.get(ods::Attr::baseAttr)) {
        base = Some(inner);
    }
    base.is_some_and(|it| {
        text(it, ods::Attr::constBuilderCall).is_some()
            && text(it, ods::Attr::returnType) != text(it, ods::Attr::storageType)
    })
}

fn enumeration<'w>(names: &mut Names<'w>, record: Record<'w>) {
    let Some(name) = text(record, ods::EnumInfo::className) else { return };
    let namespace = namespace(record);
    let mut add = |name| names.add(record, CppKind::Enum, namespace, ["", name, ""]);
    add(name);
    let functions = [ods::EnumInfo::symbolToStringFnName, ods::EnumInfo::stringToSymbolFnName];
    functions.into_iter().filter_map(|it| text(record, it)).for_each(add);
    if record.get(ods::EnumAttrInfo::genSpecializedAttr) == Some(true) {
        names.add(record, CppKind::Enum, namespace, ["", name, "Attr"]);
    }
    let scope = format!("{namespace}::{name}");
    for case in record.records(ods::EnumInfo::enumerants) {
        let symbol = text(case, ods::EnumCase::symbol).unwrap_or_default();
        let prefix = if symbol.starts_with(|it: char| it.is_ascii_digit()) { "_" } else { "" };
        let (owner, part) = if case.is_anonymous() { (record, Some(symbol)) } else { (case, None) };
        names.add_for_part(owner, part, CppKind::EnumCase, &scope, [prefix, symbol, ""]);
    }
}

fn interface<'w>(names: &mut Names<'w>, record: Record<'w>) {
    // Such a record only refers to an interface.
    if !record.is_a(ods::DeclareInterfaceMethods) && !record.is_anonymous() {
        let name = text(record, ods::Interface::cppInterfaceName).unwrap_or_default();
        names.add(record, CppKind::Interface, namespace(record), ["", name, ""]);
    }
}

fn pass<'w>(names: &mut Names<'w>, record: Record<'w>) {
    let name = record.given_name();
    let capitals = name.to_ascii_uppercase();
    let mut add = |parts| names.add(record, CppKind::Pass, "", parts);
    if text(record, PassBase::constructor).is_none() {
        add(["create", name, ""]);
    }
    if record.records(PassBase::options).next().is_some() {
        add(["", name, "Options"]);
    }
    add(["", name, "Base"]);
    add(["register", name, ""]);
    add(["register", name, "Pass"]);
    add(["GEN_PASS_DECL_", &capitals, ""]);
    add(["GEN_PASS_DEF_", &capitals, ""]);
}
