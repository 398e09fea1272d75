//! The C++ that exports an op to LLVM IR, or imports it.

use std::sync::LazyLock;

use records::wording::count;
use records::{Field, Finding, Place, Record, kind};
use regex::Regex;

use super::{Dialects, with_suggestions};
use crate::Generator::OpFromLlvmIr;
use crate::mlir::MemberKind::{self, Attribute, Derived, OpResult, Operand, Property};
use crate::mlir::MlirCode::{ArgumentIndices, BuilderVariable, UnsetField};
use crate::mlir::Operation;
use crate::schema::mlir::llvm_ops::LLVM_IntrOpBase;
use crate::schema::mlir::llvm_ops::LLVM_OpBase::{
    llvmArgIndices, llvmBuilder, llvmInstName, mlirBuilder,
};
use crate::{Checked, Release, findings_of, release, required};

/// A field of C++, and what a `$name` in it may stand for.
struct Builder {
    field: Field<kind::string>,
    members: &'static [MemberKind],
    keywords: &'static [&'static str],
}

const EXPORT: Builder = Builder {
    field: llvmBuilder,
    members: &[Operand, Attribute, Derived, OpResult],
    keywords: &["_resultType", "_hasResult", "_location", "_numOperands"],
};

#[rustfmt::skip]
const IMPORT: Builder = Builder {
    field: mlirBuilder,
    members: &[Operand, Attribute, Property, OpResult],
    keywords: &[
        "_op", "_builder", "_location", "_resultType", "_qualCppClassName", "_int_attr",
        "_float_attr", "_var_attr", "_label_attr", "_fpExceptionBehavior_attr", "_roundingMode_attr",
    ],
};

pub(super) fn check_export<'w>(dialects: &Dialects<'w>, record: Record<'w>) -> Vec<Finding> {
    let op = dialects.valid_operation(record);
    findings_of([op.and_then(|op| EXPORT.uses(op, dialects.cx.release()))])
}

pub(super) fn check_import<'w>(dialects: &Dialects<'w>, record: Record<'w>) -> Vec<Finding> {
    findings_of([import(dialects, record)])
}

fn import<'w>(dialects: &Dialects<'w>, record: Record<'w>) -> Checked<()> {
    let is_instruction = dialects.cx.runs(OpFromLlvmIr);
    if !is_instruction && !record.is_a(LLVM_IntrOpBase) {
        return Ok(());
    }
    let op = dialects.valid_operation(record)?;
    if required(record, mlirBuilder, UnsetField)?.is_empty() {
        return Ok(());
    }
    check_indices(op, &IMPORT.uses(op, dialects.cx.release())?)?;
    if is_instruction && record.get(llvmInstName).is_none() {
        let needs = "a `string llvmInstName` that names the instruction to import";
        let message = format!("`{record}` has an `mlirBuilder`, so it needs {needs}");
        return Err(Finding::new(UnsetField, record.place(), message).into());
    }
    Ok(())
}

/// `llvmArgIndices` gives each argument its operand in LLVM IR, or -1 for none.
fn check_indices(op: &Operation<'_>, uses: &[(usize, Place)]) -> Checked<()> {
    let (record, arguments) = (op.record, op.arguments().len());
    let indices = required(record, llvmArgIndices, UnsetField)?;
    let list = record.place().field(llvmArgIndices);
    if !indices.is_empty() && indices.len() != arguments {
        let (has, given) = (count(arguments, "argument"), count(indices.len(), "index"));
        let message = format!("`{record}` has {has}, but its `llvmArgIndices` has {given}");
        return Err(Finding::new(ArgumentIndices, list, message).into());
    }
    let invalid = uses.iter().find_map(|(position, place)| {
        let member = &op.members[*position];
        let problem = format!("the `mlirBuilder` of `{record}` uses {member}");
        if member.kind == OpResult && op.count(OpResult) > 1 {
            let message = format!("{problem}, but only a single result can be imported");
            return Some(Finding::new(BuilderVariable, place.clone(), message));
        }
        let index = indices.get(*position)?.as_int().filter(|&index| index < 0)?;
        let message = format!("{problem}, whose index in `llvmArgIndices` is {index}");
        let finding = Finding::new(ArgumentIndices, place.clone(), message);
        Some(finding.with_note(list.element(*position), "the index is here"))
    });
    invalid.map_or(Ok(()), |finding| Err(finding.into()))
}

impl Builder {
    /// The position of each member that the code names, and where it does.
    fn uses(&self, op: &Operation<'_>, release: Release) -> Checked<Vec<(usize, Place)>> {
        static VARIABLE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u)\$(?:\$|\w*)").expect("a valid regex"));
        let members = || op.members.iter().filter(|it| self.members.contains(&it.kind));
        // A bare `$` finds a member without a name.
        let has_nameless = members().any(|it| it.name.is_none());
        let takes_any_keyword = !release.surely_has(release::BUILDER_KEYWORDS_ARE_KNOWN);
        let mut uses = Vec::new();
        for found in VARIABLE.find_iter(required(op.record, self.field, UnsetField)?) {
            let name = &found.as_str()[1..];
            let place = op.record.place().field(self.field).text(found.range());
            let position = op.members.position(name);
            let problem = match (name, position.map(|at| (at, &op.members[at]))) {
                (_, Some((at, member))) if self.members.contains(&member.kind) => {
                    uses.push((at, place));
                    continue;
                }
                ("$", _) => continue,
                ("", _) if has_nameless => continue,
                _ if self.keywords.contains(&name) => continue,
                _ if takes_any_keyword && name.starts_with('_') => continue,
                ("", _) => "has a `$` without a name, which is written `$$`".to_owned(),
                (_, Some((_, member))) => format!("cannot use {member}"),
                (_, None) => format!("uses `${name}`, which is no argument, result or keyword"),
            };
            let message = format!("the `{}` of `{}` {problem}", self.field.name(), op.record);
            let known = members().filter_map(|it| it.name).chain(self.keywords.iter().copied());
            let finding = Finding::new(BuilderVariable, place, message);
            return Err(with_suggestions(finding, "$", name, &Vec::from_iter(known)).into());
        }
        Ok(uses)
    }
}
