//! An attribute's arguments.

use records::wording::count;
use records::{Finding, Place, Record};

use super::scope::is_node;
use crate::clang::attributes::codes::AttributeCode::*;
use crate::clang::links::listed;
use crate::schema::clang::attr::{self, Attr, EnumArgument};
use crate::{Context, Generator, release, repeats};

/// The classes that the generator has C++ for, less their ending `Argument`.
const KINDS: [&str; 23] = [
    "Aligned",
    "Bool",
    "Decl",
    "DefaultBool",
    "DefaultInt",
    "Enum",
    "Expr",
    "Identifier",
    "Int",
    "OMPTraitInfo",
    "ParamIdx",
    "String",
    "Type",
    "Unsigned",
    "VariadicEnum",
    "VariadicExpr",
    "VariadicIdentifier",
    "VariadicOMPInteropInfo",
    "VariadicParamIdx",
    "VariadicParamOrParamIdx",
    "VariadicString",
    "VariadicUnsigned",
    "Version",
];

/// None for an attribute that has no class to hold them.
fn stored_arguments(attribute: Record<'_>) -> impl Iterator<Item = (Record<'_>, Place)> {
    listed(attribute, Attr::Args).filter(move |_| is_node(attribute))
}

pub(super) fn unknown_kinds<'w>(cx: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let knows_all = cx.release().surely_has(release::HAS_KNOWN_ATTRIBUTE_LISTS);
    let may_be_known = |class: &str| match class.strip_suffix("Argument") {
        Some("") => false,
        Some(kind) => !knows_all || KINDS.contains(&kind),
        None => !knows_all || class == "WrappedAttr",
    };
    let unknown = stored_arguments(attribute)
        .filter(|(argument, _)| !argument.superclasses().any(|it| may_be_known(it.name())));
    let findings = unknown.map(|(argument, place)| {
        let message = format!(
            "the generator has no C++ type for `{argument}`; derive it from a class that it \
             knows, such as `IntArgument`"
        );
        Finding::new(InvalidAttributeArgument, place, message)
    });
    findings.collect()
}

pub(super) fn unfit_for_packs<'w>(_: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    if attribute.get(Attr::AcceptsExprPack) != Some(true) {
        return Vec::new();
    }
    let arguments = Vec::from_iter(stored_arguments(attribute));
    let finding = arguments.iter().enumerate().find_map(|(index, (argument, place))| {
        let problem = match argument.parents().next_back()?.name() {
            "TypeArgument" => "no argument can be a type",
            "IdentifierArgument"
            | "EnumArgument"
            | "VariadicEnumArgument"
            | "VariadicIdentifierArgument"
            | "VariadicParamOrParamIdxArgument" => "no argument can be an identifier",
            "VariadicExprArgument" if index + 1 < arguments.len() => {
                "only its last argument can be variadic"
            }
            _ => return None,
        };
        let message = format!("`{attribute}` accepts a parameter pack, so {problem}");
        let flag = attribute.place().field(Attr::AcceptsExprPack);
        Some(
            Finding::new(InvalidAttributeArgument, place.clone(), message)
                .with_note(flag, "set here"),
        )
    });
    Vec::from_iter(finding)
}

pub(super) fn enumerations<'w>(cx: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    stored_arguments(attribute).filter_map(|(argument, _)| enumeration(cx, argument)).collect()
}

fn enumeration(cx: &Context<'_>, argument: Record<'_>) -> Option<Finding> {
    let words = argument.get(EnumArgument::Values)?.len();
    let enumerators = argument.get(EnumArgument::Enums)?.len();
    let place = |field| argument.place().field(field);
    let is_declared_here = argument.get(EnumArgument::IsExternalType) != Some(true);
    if enumerators == 0 && is_declared_here && cx.runs(Generator::AttrClasses) {
        let message = "an enumeration needs at least one enumerator";
        return Some(Finding::new(InvalidAttributeArgument, place(EnumArgument::Enums), message));
    }
    // Source code never spells a fake argument.
    if words == enumerators || argument.get(attr::Argument::Fake) != Some(false) {
        return None;
    }
    if words == 0 && cx.runs(Generator::AttrImpl) {
        let message = "each enumerator needs the word that stands for it in source code";
        return Some(Finding::new(InvalidAttributeArgument, place(EnumArgument::Values), message));
    }
    let (excess, effect) = match words > enumerators {
        true => (place(EnumArgument::Values).element(enumerators), "this word is never accepted"),
        false => (
            place(EnumArgument::Enums).element(words),
            "the generator reads past the last word for this one, and most often crashes",
        ),
    };
    let (words, enumerators) = (count(words, "word"), count(enumerators, "enumerator"));
    let message = format!("the argument has {words} for {enumerators}, so {effect}");
    Some(Finding::new(SuspiciousAttribute, excess, message))
}

pub(super) fn repeated_names<'w>(_: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let named = stored_arguments(attribute)
        .filter_map(|(argument, place)| Some((argument.get(attr::Argument::Name)?, place)));
    let named = Vec::from_iter(named);
    let findings = repeats(&named, |&(name, _)| Some(name)).map(|((_, first), (name, place))| {
        let message = format!("two arguments are named `{name}`, so the C++ does not compile");
        Finding::new(SuspiciousAttribute, place.clone(), message)
            .with_note(first.clone(), "the first one")
    });
    findings.collect()
}
