//! The rules of `-gen-clang-diags-defs` and its kin.

mod components;
mod enumerations;
mod groups;
mod substitutions;
#[cfg(test)]
mod tests;
mod texts;
mod wording;

use super::ClangDiagnosticCode::*;
use crate::Generator::{self, *};
use crate::RootRule;
use crate::release::CHECKS_DIAGNOSTIC_WORDING;
use crate::rule::StepRule;
use crate::schema::clang::diagnostics::{
    self as diag, CompatWarningId, DiagGroup, Diagnostic, TextSubstitution,
};

const TEXT_READERS: &[Generator] = &[ClangDiagsDefs, ClangDiagsEnums, DiagDocs];
const GROUP_READERS: &[Generator] = &[ClangDiagsDefs, ClangDiagGroups, DiagDocs];

pub(crate) static STEP_RULES: &[StepRule] = &[StepRule::steps(components::unnamed)
    .reports(&[&StepWithoutComponent])
    .enforced_by(&[ClangDiagsIface])];

pub(crate) static RULES: &[RootRule] = &[
    RootRule::requires(Diagnostic, &diag::DIAGNOSTIC)
        .reports(&[&UnsetDiagnosticField])
        .enforced_by(&[ClangDiagsDefs]),
    RootRule::requires(Diagnostic, &diag::STABLE_IDS)
        .reports(&[&UnsetDiagnosticField])
        .enforced_by(&[ClangDiagsDefs, ClangDiagsStableIds]),
    RootRule::requires(DiagGroup, &diag::GROUP)
        .reports(&[&UnsetDiagnosticField])
        .enforced_by(GROUP_READERS),
    RootRule::requires(TextSubstitution, &diag::SUBSTITUTION)
        .reports(&[&UnsetDiagnosticField])
        .enforced_by(TEXT_READERS),
    RootRule::requires(CompatWarningId, &diag::COMPAT_ID)
        .reports(&[&UnsetDiagnosticField])
        .enforced_by(&[ClangDiagsCompatIds]),
    RootRule::each(Diagnostic, components::check)
        .reports(&[&UnsetDiagnosticField, &UnknownComponent])
        .enforced_by(&[ClangDiagsDefs]),
    RootRule::each(Diagnostic, texts::of_diagnostic)
        .reports(&[&InvalidText, &UnknownModifier, &MisreadText])
        .enforced_by(TEXT_READERS),
    RootRule::each(TextSubstitution, texts::check)
        .reports(&[&InvalidText, &UnknownModifier, &MisreadText])
        .enforced_by(TEXT_READERS),
    RootRule::each(Diagnostic, wording::check)
        .reports(&[&CapitalizedText, &PunctuatedText])
        .enforced_by(&[ClangDiagsDefs])
        .only_if(CHECKS_DIAGNOSTIC_WORDING),
    RootRule::root(substitutions::uses)
        .reports(&[&UnknownSubstitution, &SubstitutionArgumentCount, &RecursiveSubstitution])
        .enforced_by(TEXT_READERS),
    RootRule::root(enumerations::check)
        .reports(&[&DuplicateEnumName])
        .enforced_by(&[ClangDiagsEnums]),
    RootRule::each(Diagnostic, groups::membership)
        .reports(&[&ErrorInGroup, &NoteInGroup, &RemarkWithoutGroup])
        .enforced_by(&[ClangDiagsDefs]),
    RootRule::each(Diagnostic, groups::unset_category)
        .reports(&[&UnsetDiagnosticField])
        .enforced_by(&[ClangDiagsDefs, ClangDiagGroups]),
    RootRule::each(DiagGroup, groups::name)
        .reports(&[&InvalidGroupName])
        .enforced_by(&[ClangDiagGroups]),
    RootRule::each(DiagGroup, groups::recursion)
        .reports(&[&RecursiveGroup])
        .enforced_by(GROUP_READERS),
    RootRule::root(groups::duplicates).reports(&[&DuplicateGroup]).enforced_by(GROUP_READERS),
    RootRule::root(groups::mixed).reports(&[&MixedGroup]).enforced_by(&[DiagDocs]),
];
