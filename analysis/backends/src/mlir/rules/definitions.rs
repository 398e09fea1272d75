//! Definitions of types and attributes.

use records::wording::count;
use records::{Finding, Record};

use super::operations::{name_clash, unnamed_member};
use super::{builders, fields, formats};
use crate::mlir::{Member, Members, MlirCode, Version, format};

pub(super) fn check(
    record: Record<'_>,
    parameters: &Members<'_>,
    version: Version,
) -> Option<Finding> {
    let defines_accessors =
        ["genAccessors", "genStorageClass"].iter().all(|field| record.flag(field) == Some(true));
    fields::unset(record, fields::DEFINITION)
        .or_else(|| fields::unset(record, fields::STORAGE).filter(|_| !parameters.is_empty()))
        .or_else(|| fields::unset_documentation(record, version))
        .or_else(|| parameters.iter().find_map(|it| invalid_parameter(record, it, version)))
        .or_else(|| unnamed_member(record, parameters))
        .or_else(|| name_clash(record, parameters).filter(|_| defines_accessors))
        .or_else(|| invalid_trait(record, version))
        .or_else(|| conflicting_syntax_fields(record, parameters))
        .or_else(|| builders::check_definition(record, parameters, version))
        .or_else(|| formats::check_definition(record, parameters, version))
}

fn invalid_parameter(record: Record<'_>, it: &Member<'_>, version: Version) -> Option<Finding> {
    let is_bare_integer = |ty: &str| {
        let ty = ty.trim().trim_start_matches("const ").trim_end_matches(['&', ' ']);
        ["APInt", "llvm::APInt", "::llvm::APInt"].contains(&ty)
            && it.text("comparator").is_none()
            && record.flag("genStorageClass") == Some(true)
    };
    let expected = match it.cpp_type() {
        None => "expected a C++ type in quotes, or an `AttrOrTypeParameter`",
        Some(ty) if version >= Version::Mlir21 && is_bare_integer(ty) => {
            "integers of different widths cannot be compared, so use `APIntParameter`"
        }
        Some(_) => return None,
    };
    let message = format!("{it} of `{record}` is `{}`; {expected}", it.value);
    Some(Finding::new(MlirCode::InvalidParameter, it.value_place(), message))
}

fn invalid_trait(record: Record<'_>, version: Version) -> Option<Finding> {
    let is_valid = |it: Record<'_>| {
        it.is_broken()
            || it.value("trait").is_some() && it.value("cppNamespace").is_some()
            || version > Version::Mlir22 && (it.is_a("TraitList") || it.is_a("PredTrait"))
    };
    let (index, found) = record.records("traits").enumerate().find(|&(_, it)| !is_valid(it))?;
    let message =
        format!("`{record}` cannot have `{found}`; expected a native trait or an interface");
    Some(Finding::new(
        MlirCode::InvalidTrait,
        record.place().field("traits").element(index),
        message,
    ))
}

fn conflicting_syntax_fields(record: Record<'_>, parameters: &Members<'_>) -> Option<Finding> {
    const CUSTOM: &str = "hasCustomAssemblyFormat";
    let (has_mnemonic, is_declared) =
        (record.str("mnemonic").is_some(), record.str(format::FIELD).is_some());
    let (field, problem) = match (has_mnemonic, is_declared, record.flag(CUSTOM)?) {
        (true, true, true) => {
            (CUSTOM, format!("has both `assemblyFormat` and `{CUSTOM}`; keep one"))
        }
        (true, false, false) if !parameters.is_empty() => {
            let has = count(parameters.len(), "parameter");
            (
                "mnemonic",
                format!("has a mnemonic and {has}, so it needs `assemblyFormat` or `{CUSTOM}`"),
            )
        }
        (false, true, _) => (format::FIELD, "has a format, so it needs a `mnemonic`".to_owned()),
        (false, _, true) => (CUSTOM, "has a format, so it needs a `mnemonic`".to_owned()),
        (_, true, _) if !record.flag("genAccessors")? => {
            ("genAccessors", "has an `assemblyFormat`, which needs the accessors".to_owned())
        }
        _ => return None,
    };
    let message = format!("`{record}` {problem}");
    Some(Finding::new(MlirCode::SyntaxFields, record.place().field(field), message))
}
