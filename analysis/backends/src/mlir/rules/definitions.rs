//! Definitions of types and attributes.

use records::wording::count;
use records::{FieldName, Finding, Record};

use super::operations::{name_clash, unnamed_member, unset_documentation};
use super::selection::Treatment;
use super::{Dialects, builders, cpp, first_unset, formats};
use crate::mlir::{Member, Members, MlirCode};
use crate::ods::AttrOrTypeDef::{assemblyFormat, genAccessors, genStorageClass, mnemonic, traits};
use crate::{Release, fields, ods, release};

const REQUIRED: &[&[FieldName<'_>]] = &[
    fields![ods::AttrOrTypeDef: parameters, traits, hasCustomAssemblyFormat, genAccessors,
        genMnemonicAlias, cppBaseClassName, extraClassDeclaration, extraClassDefinition],
    fields![ods::TypeDef: typeName],
    fields![ods::AttrDef: attrName],
];

pub(super) fn check(dialects: &Dialects<'_>, record: Record<'_>) -> Vec<Finding> {
    let (parameters, release) = (&Members::of_definition(record), dialects.cx.release());
    let mut custom_builders = record.records(ods::AttrOrTypeDef::builders);
    let treatment = dialects.selection.treatment(record);
    if treatment == Treatment::Ignored
        || !parameters.are_error_free()
        || custom_builders.any(Record::is_broken)
    {
        return Vec::new();
    }
    if treatment == Treatment::Read {
        return Vec::from_iter(check_structure(record, parameters, release));
    }
    let has_accessors = [genAccessors, genStorageClass].map(|it| record.get(it)) == [Some(true); 2];
    let storage = fields![ods::AttrOrTypeDef: genStorageClass, genVerifyDecl, skipDefaultBuilders];
    let finding = first_unset(record, &REQUIRED.concat())
        .or_else(|| first_unset(record, storage).filter(|_| !parameters.is_empty()))
        .or_else(|| unset_documentation(record, release))
        .or_else(|| parameters.iter().find_map(|it| invalid_parameter(record, it, release)))
        .or_else(|| unnamed_member(record, parameters))
        .or_else(|| name_clash(record, parameters, true).filter(|_| has_accessors))
        .or_else(|| invalid_trait(record, release))
        .or_else(|| conflicting_syntax_fields(record, parameters))
        .or_else(|| builders::check_definition(record, parameters, release))
        .or_else(|| {
            formats::check(record, parameters, None, release)
                .map(|it| dialects.selection.judge_format(it))
        })
        .or_else(|| cpp::invalid_member_name(record, parameters));
    Vec::from_iter(finding)
}

pub(super) fn lint_format(dialects: &Dialects<'_>, record: Record<'_>) -> Vec<Finding> {
    let parameters = &Members::of_definition(record);
    if !dialects.selection.generates(record) || !parameters.are_error_free() {
        return Vec::new();
    }
    let mut findings = formats::lint(record, parameters, None, dialects.cx.release());
    findings.retain(|_| check(dialects, record).is_empty());
    findings
}

/// What is demanded of a definition whose C++ is not written.
fn check_structure(
    record: Record<'_>,
    parameters: &Members<'_>,
    release: Release,
) -> Option<Finding> {
    let untyped = parameters.iter().find(|it| it.cpp_type().is_none());
    (untyped.and_then(|it| invalid_parameter(record, it, release)))
        .or_else(|| unnamed_member(record, parameters))
        .or_else(|| conflicting_syntax_fields(record, parameters))
}

fn invalid_parameter(record: Record<'_>, it: &Member<'_>, release: Release) -> Option<Finding> {
    let is_bare_apint = |ty: &str| {
        let ty = ty.trim().trim_start_matches("const ").trim_end_matches(['&', ' ']);
        ["APInt", "llvm::APInt", "::llvm::APInt"].contains(&ty)
            && it.text(ods::AttrOrTypeParameter::comparator).is_none()
            && record.get(genStorageClass) == Some(true)
    };
    let expected = match it.cpp_type() {
        None => "expected a C++ type in quotes, or an `AttrOrTypeParameter`",
        Some(ty) if release.has(release::REJECTS_BARE_APINT_PARAMETERS) && is_bare_apint(ty) => {
            "integers of different widths cannot be compared, so use `APIntParameter`"
        }
        Some(_) => return None,
    };
    let message = format!("{it} of `{record}` is `{}`; {expected}", it.value);
    Some(Finding::new(MlirCode::InvalidParameter, it.value_place(), message))
}

fn invalid_trait(record: Record<'_>, release: Release) -> Option<Finding> {
    let is_valid = |it: Record<'_>| {
        it.is_broken()
            || it.value(ods::NativeTrait::r#trait).is_some()
                && it.value(ods::NativeTrait::cppNamespace).is_some()
            || release.has(release::DEFINITIONS_TAKE_PREDICATE_TRAITS) && it.is_a(ods::PredTrait)
    };
    let (index, found) = record.records(traits).enumerate().find(|&(_, it)| !is_valid(it))?;
    let message =
        format!("`{record}` cannot have `{found}`; expected a native trait or an interface");
    Some(Finding::new(MlirCode::InvalidTrait, record.place().field(traits).element(index), message))
}

fn conflicting_syntax_fields(record: Record<'_>, parameters: &Members<'_>) -> Option<Finding> {
    let custom = ods::AttrOrTypeDef::hasCustomAssemblyFormat;
    let has = |field| record.get(field).is_some();
    let (field, problem) = match (has(mnemonic), has(assemblyFormat), record.get(custom)?) {
        (true, true, true) => {
            (custom.name(), format!("has both `assemblyFormat` and `{custom}`; keep one"))
        }
        (true, false, false) if !parameters.is_empty() => {
            let has = format!("has a mnemonic and {}", count(parameters.len(), "parameter"));
            (mnemonic.name(), format!("{has}, so it needs `assemblyFormat` or `{custom}`"))
        }
        (false, true, _) => {
            (assemblyFormat.name(), "has a format, so it needs a `mnemonic`".into())
        }
        (false, _, true) => (custom.name(), "has a format, so it needs a `mnemonic`".into()),
        (_, true, _) if !record.get(genAccessors)? => {
            (genAccessors.name(), "has an `assemblyFormat`, which needs the accessors".into())
        }
        _ => return None,
    };
    let message = format!("`{record}` {problem}");
    Some(Finding::new(MlirCode::SyntaxFields, record.place().field(field), message))
}
