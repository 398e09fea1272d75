//! The names that `llvm-tblgen` gives.

use std::cell::OnceCell;

use records::{Field, Record, kind};

use super::{CppKind, Names, Rule};
use crate::config::first_target;
use crate::schema::{opt, td};

/// Of the instructions that all targets have.
const COMMON_NAMESPACE: &str = "TargetOpcode";

pub(super) const RULES: &[Rule] = &[
    (td::Instruction, instruction),
    (td::Register, |names, it| in_own_namespace(names, it, CppKind::Register, &[""])),
    (td::SubRegIndex, |names, it| in_own_namespace(names, it, CppKind::SubRegIndex, &[""])),
    (td::RegisterClass, |names, it| {
        in_own_namespace(names, it, CppKind::RegisterClass, &["RegClass", "RegClassID"]);
    }),
    (td::CalleeSavedRegs, |names, it| {
        names.add_own(it, CppKind::CalleeSaved, "", &["_SaveList", "_RegMask"]);
    }),
    (td::RegisterBank, |names, it| {
        names.add_own(it, CppKind::RegisterBank, names.target_name(), &["ID", ""]);
    }),
    (td::SubtargetFeature, feature),
    (td::SDNode, node),
    (td::Intrinsic, intrinsic),
    (td::CallingConv, calling_convention),
    (opt::Option, option),
    (opt::OptionGroup, option),
];

#[derive(Default)]
pub(super) struct TargetNames<'w> {
    name: OnceCell<&'w str>,
    instruction_namespace: OnceCell<&'w str>,
}

impl<'w> Names<'w> {
    fn target_name(&self) -> &'w str {
        let name = || Some(self.records.record(first_target(self.records)?).given_name());
        self.target.name.get_or_init(|| name().unwrap_or_default())
    }

    fn instruction_namespace(&self) -> &'w str {
        self.target.instruction_namespace.get_or_init(|| {
            let all = self.records.derived_unordered(td::Instruction).into_iter();
            let mut namespaces = all.map(|it| text(it, td::Instruction::Namespace));
            namespaces.find(|it| !["", COMMON_NAMESPACE].contains(it)).unwrap_or_default()
        })
    }
}

fn text(record: Record<'_>, field: Field<kind::string>) -> &str {
    record.get(field).unwrap_or_default()
}

fn in_own_namespace(names: &mut Names<'_>, record: Record<'_>, kind: CppKind, suffixes: &[&str]) {
    if let Some(namespace) = record.get(td::Register::Namespace) {
        names.add_own(record, kind, namespace, suffixes);
    }
}

/// One enumeration lists them all, whatever namespace each states.
fn instruction<'w>(names: &mut Names<'w>, record: Record<'w>) {
    let namespace = names.instruction_namespace();
    if namespace.is_empty() || record.is_a(td::TargetSpecializedStandardPseudoInstruction) {
        return;
    }
    if text(record, td::Instruction::Namespace) == COMMON_NAMESPACE {
        names.add_own(record, CppKind::Instruction, COMMON_NAMESPACE, &[""]);
    }
    names.add_own(record, CppKind::Instruction, namespace, &[""]);
    if record.get(td::Instruction::UseNamedOperandTable) == Some(true) {
        let scope = format!("{namespace}::OpName");
        let lists = [td::Instruction::OutOperandList, td::Instruction::InOperandList];
        let operands =
            lists.into_iter().filter_map(|it| record.get(it)).flat_map(|it| it.arguments());
        for name in operands.filter_map(|it| it.name) {
            names.add_for_part(record, Some(name), CppKind::NamedOperand, &scope, ["", name, ""]);
        }
    }
}

fn feature<'w>(names: &mut Names<'w>, record: Record<'w>) {
    names.add_own(record, CppKind::Feature, names.target_name(), &[""]);
    let field = record.get(td::SubtargetFeature::FieldName);
    let field = field.or(record.get(td::SubtargetFeature::Attribute)).unwrap_or_default();
    let is_flag = matches!(text(record, td::SubtargetFeature::Value), "true" | "false");
    if is_flag && field.starts_with(|it: char| it.is_ascii_uppercase()) {
        let getter = field[..1].to_ascii_lowercase() + &field[1..];
        names.add(record, CppKind::FeatureMember, "", ["", &getter, ""]);
    }
    names.add(record, CppKind::FeatureMember, "", ["", field, ""]);
}

/// Before `-gen-sd-node-info`, and for LLVM's own nodes, the enumerator is written by hand.
fn node<'w>(names: &mut Names<'w>, record: Record<'w>) {
    if let Some((namespace, name)) = text(record, td::SDNode::Opcode).rsplit_once("::") {
        names.add(record, CppKind::Node, namespace, ["", name, ""]);
    }
}

fn intrinsic<'w>(names: &mut Names<'w>, record: Record<'w>) {
    if let Some(name) = record.given_name().strip_prefix("int_") {
        names.add(record, CppKind::Intrinsic, "Intrinsic", ["", name, ""]);
    }
}

fn calling_convention<'w>(names: &mut Names<'w>, record: Record<'w>) {
    if record.get(td::CallingConv::Custom) == Some(false) {
        names.add_own(record, CppKind::CallingConvention, "", &[""]);
    }
}

/// The prefix is that of the macro with which nearly all tools expand the table.
fn option<'w>(names: &mut Names<'w>, record: Record<'w>) {
    // MLIR's passes and LLDB's commands have an `Option` of their own.
    if record.value(opt::Option::EnumName).is_some() {
        let name = record.get(opt::Option::EnumName).unwrap_or(record.given_name());
        names.add(record, CppKind::Option, "", ["OPT_", name, ""]);
    }
}
