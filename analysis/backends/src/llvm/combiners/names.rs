//! What a `$name` of a rule or a fragment stands for, for the editor.

use records::Record;

use super::fragment::{Fragment, ParameterKind};
use super::operand::Type;
use super::pattern::Pattern;
use super::report::Report;
use super::rule::CombineRule;
use super::scope::{Scope, Types};
use crate::llvm::Target;
use crate::td;

pub struct NameMeaning {
    pub role: NameRole,
    pub is_root: bool,
    /// The type that is written for it anywhere.
    pub ty: Option<String>,
    /// The C++ type of `${name}`, unless code cannot use it.
    pub cpp_type: Option<String>,
}

/// The strings say which pattern, in backticks.
pub enum NameRole {
    MatchData,
    Matched(String),
    MatchedResult(String),
    MatchedInput(String),
    New(String),
    NewResult(String),
    Parameter,
}

const INSTRUCTION: &str = "MachineInstr *";
const OPERAND: &str = "MachineOperand &";

/// `None` for any other record, and for one whose patterns cannot be read.
pub fn meaning_of<'w>(target: &Target<'w>, record: Record<'w>, name: &str) -> Option<NameMeaning> {
    let report = &mut Report::default();
    if record.is_a(td::GICombineRule) {
        return in_rule(&CombineRule::read(target, record, report)?, name);
    }
    let fragment =
        record.is_a(td::GICombinePatFrag).then(|| Fragment::read(target, record, report))??;
    let kind = fragment.parameters.iter().find(|it| it.name == name).map(|it| it.kind);
    let Some(kind) = kind else {
        let in_alternative = |scope| in_matched(scope, &Types::new(&[scope], report), name);
        return fragment.alternatives.iter().find_map(in_alternative);
    };
    let cpp_type = Some(if kind == ParameterKind::Immediate { "int" } else { OPERAND }.to_owned());
    let is_root = kind == ParameterKind::Root;
    Some(NameMeaning { role: NameRole::Parameter, is_root, ty: None, cpp_type })
}

fn in_rule(rule: &CombineRule<'_>, name: &str) -> Option<NameMeaning> {
    if let Some(meaning) = in_matched(&rule.matched, &rule.types, name) {
        return Some(NameMeaning { is_root: name == rule.root_name, ..meaning });
    }
    let applied = |index: usize| rule.applied.patterns[index].to_string();
    let data = rule.match_data.iter().find(|data| data.name == name);
    let role = (data.map(|_| NameRole::MatchData))
        .or_else(|| rule.applied.definer(name).map(applied).map(NameRole::NewResult))
        .or_else(|| rule.applied.pattern_named(name).map(applied).map(NameRole::New))?;
    let ty = rule.types.of_name(name).map(|ty| ty.to_string());
    Some(NameMeaning { role, is_root: false, ty, cpp_type: data.map(|it| it.cpp_type.to_owned()) })
}

fn in_matched(scope: &Scope<'_>, types: &Types<'_>, name: &str) -> Option<NameMeaning> {
    let (ty, label) = (types.of_name(name), |index: usize| scope.patterns[index].to_string());
    let is_pack = matches!(ty, Some(Type::Pack { .. }));
    let operand = if is_pack { "ArrayRef<MachineOperand>" } else { OPERAND };
    let (role, cpp_type) = if let Some(index) = scope.pattern_named(name) {
        (NameRole::Matched(label(index)), INSTRUCTION)
    } else if let Some(index) = scope.definer(name) {
        (NameRole::MatchedResult(label(index)), operand)
    } else {
        let uses = |it: &Pattern<'_>| it.inputs().iter().any(|input| input.name == Some(name));
        (NameRole::MatchedInput(label(scope.patterns.iter().position(uses)?)), operand)
    };
    let (ty, cpp_type) = (ty.map(|ty| ty.to_string()), Some(cpp_type.to_owned()));
    Some(NameMeaning { role, is_root: false, ty, cpp_type })
}
