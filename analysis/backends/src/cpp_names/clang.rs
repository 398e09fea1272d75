//! The names that `clang-tblgen` gives.

use records::Record;

use super::{CppKind, Names, Rule};
use crate::clang::builtins::instances;
use crate::schema::clang::attr::{Attr, TargetSpecificAttr};
use crate::schema::clang::builtins::Builtin;
use crate::schema::clang::diagnostics::{CompatWarningId, DiagGroup, Diagnostic};

pub(super) const RULES: &[Rule] = &[
    (Diagnostic, |names, it| names.add_own(it, CppKind::Diagnostic, "diag", &[""])),
    (DiagGroup, |names, it| names.add_own(it, CppKind::Diagnostic, "diag::Group", &[""])),
    (CompatWarningId, |names, it| {
        let name = it.get(CompatWarningId::Name).unwrap_or_default();
        names.add(it, CppKind::Diagnostic, "diag_compat", ["", name, ""]);
    }),
    (Attr, attribute),
    (Builtin, builtin),
];

/// The `Attr`s of LLVM and of MLIR have neither flag.
fn attribute<'w>(names: &mut Names<'w>, record: Record<'w>) {
    if record.get(Attr::ASTNode) == Some(true) {
        names.add_own(record, CppKind::AttributeClass, "", &["Attr"]);
        names.add_own(record, CppKind::AttributeKind, "attr", &[""]);
        for verb in ["Visit", "Traverse", "Transform", "TransformStmt"] {
            names.add(record, CppKind::AttributeVisitor, "", [verb, record.given_name(), "Attr"]);
        }
    }
    if record.get(Attr::SemaHandler) == Some(true) {
        let name = record.get(TargetSpecificAttr::ParseKind).unwrap_or(record.given_name());
        names.add(record, CppKind::ParsedAttribute, "", ["AT_", name, ""]);
    }
}

fn builtin<'w>(names: &mut Names<'w>, record: Record<'w>) {
    for instance in instances(record) {
        names.add(record, CppKind::Builtin, "", ["BI", &instance.name, ""]);
    }
}
