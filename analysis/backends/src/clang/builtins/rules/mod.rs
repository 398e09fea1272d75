//! The rules of `-gen-clang-builtins` and `-gen-clang-builtin-templates`.

mod functions;
mod prototypes;
mod templates;
#[cfg(test)]
mod tests;

use super::BuiltinCode::*;
use crate::Generator::*;
use crate::RootRule;
use crate::schema::clang::builtin_templates::{BuiltinTemplate, TEMPLATE};
use crate::schema::clang::builtins::{self, Builtin, LangBuiltin, LibBuiltin, TargetLibBuiltin};

pub(crate) static RULES: &[RootRule] = &[
    RootRule::requires(Builtin, &builtins::BUILTIN)
        .reports(&[&UnsetBuiltinField])
        .enforced_by(&[ClangBuiltins]),
    RootRule::requires(LibBuiltin, &builtins::LIBRARY)
        .reports(&[&UnsetBuiltinField])
        .enforced_by(&[ClangBuiltins]),
    RootRule::requires(TargetLibBuiltin, &builtins::LIBRARY)
        .reports(&[&UnsetBuiltinField])
        .enforced_by(&[ClangBuiltins]),
    RootRule::requires(LangBuiltin, &builtins::LANGUAGE)
        .reports(&[&UnsetBuiltinField])
        .enforced_by(&[ClangBuiltins]),
    RootRule::each(Builtin, functions::unset_fields)
        .reports(&[&UnsetBuiltinField])
        .enforced_by(&[ClangBuiltins]),
    RootRule::root(functions::unset_features)
        .reports(&[&UnsetBuiltinField])
        .enforced_by(&[ClangBuiltins]),
    RootRule::each(Builtin, prototypes::check)
        .reports(&[&InvalidPrototype, &UnknownType])
        .enforced_by(&[ClangBuiltins]),
    RootRule::each(Builtin, functions::affix_count)
        .reports(&[&TemplateAffixCount])
        .enforced_by(&[ClangBuiltins]),
    RootRule::each(Builtin, functions::header)
        .reports(&[&InvalidHeader])
        .enforced_by(&[ClangBuiltins]),
    RootRule::each(Builtin, functions::namespace)
        .reports(&[&UnknownNamespace])
        .enforced_by(&[ClangBuiltins]),
    RootRule::root(functions::duplicates)
        .reports(&[&DuplicateSpelling])
        .enforced_by(&[ClangBuiltins]),
    RootRule::requires(Builtin, &builtins::DOCUMENTED)
        .reports(&[&UnsetBuiltinField])
        .enforced_by(&[BuiltinDocs]),
    RootRule::each(Builtin, functions::argument_names)
        .reports(&[&ArgumentNameCount])
        .enforced_by(&[BuiltinDocs]),
    RootRule::requires(BuiltinTemplate, &TEMPLATE)
        .reports(&[&UnsetBuiltinField])
        .enforced_by(&[ClangBuiltinTemplates]),
    RootRule::each(BuiltinTemplate, templates::parameters)
        .reports(&[&InvalidTemplateParameter])
        .enforced_by(&[ClangBuiltinTemplates]),
];
