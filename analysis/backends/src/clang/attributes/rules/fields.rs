//! The plain fields of an attribute.

use records::{Finding, Record, Value};

use super::scope::{ARGUMENT_READERS, Scope, is_node};
use crate::Generator::{self, *};
use crate::clang::attributes::codes::AttributeCode::*;
use crate::schema::RequiredFields;
use crate::schema::clang::attr::{self, Attr};
use crate::{Context, distinct, release, requirements};

/// Which fields of which attributes the generators read.
static READS: &[(&RequiredFields, Scope, &[Generator])] = &[
    (&attr::NODE_FLAG, Scope::All, ARGUMENT_READERS),
    (&attr::NODE_FLAG, Scope::All, &[AttrList, AttrDocTable, AttrInstantiate]),
    (&attr::HANDLER_FLAG, Scope::All, &[AttrClasses, AttrImpl, AttrParserSwitches]),
    (&attr::HANDLER_FLAG, Scope::All, &[ParsedAttrList, ParsedAttrImpl, ParsedAttrKinds]),
    (&attr::HANDLER_FLAG, Scope::All, &[AttrSpellingIndex]),
    (&attr::IGNORED_FLAG, Scope::All, &[ParsedAttrKinds]),
    (&attr::DEPENDENCE_FLAG, Scope::All, &[AttrIsTypeDependent]),
    (&attr::DOCUMENTATION, Scope::All, &[AttrClasses, AttrImpl, AttrDocs]),
    (&attr::DOCUMENTATION, Scope::Nodes, &[AttrDocTable]),
    (&attr::SPELLINGS, Scope::All, &[HasAttributeImpl, AttrParserSwitches, AttrSpellingList]),
    (&attr::SPELLINGS, Scope::All, &[KeywordAttrInfo, Cxx11AttrInfo]),
    (&attr::SPELLINGS, Scope::Nodes, &[AttrClasses, AttrImpl, AttrList, AttrTextDump]),
    (&attr::SPELLINGS, Scope::Handled, &[AttrSpellingIndex, ParsedAttrImpl]),
    (&attr::SPELLINGS, Scope::Parsed, &[ParsedAttrKinds]),
    (&attr::VERSIONS, Scope::All, &[HasAttributeImpl]),
    (&attr::ARGUMENTS, Scope::Nodes, ARGUMENT_READERS),
    (&attr::CLASS_MEMBERS, Scope::Nodes, &[AttrClasses]),
    (&attr::LATE_PARSING, Scope::Nodes, &[AttrImpl]),
    (&attr::INHERITANCE, Scope::Nodes, &[AttrImpl]),
    (&attr::SERIALIZATION_FLAG, Scope::Nodes, &[AttrPchRead, AttrPchWrite]),
    (&attr::CLONE_FLAG, Scope::Nodes, &[AttrInstantiate]),
    (&attr::INSTANTIATION, Scope::Cloned, &[AttrInstantiate]),
    (&attr::PARSING, Scope::All, &[AttrParserSwitches]),
    (&attr::ARGUMENT_PARSING, Scope::Handled, &[AttrParserSwitches]),
    (&attr::HANDLING, Scope::Handled, &[ParsedAttrImpl]),
    (&attr::TARGET, Scope::Handled, &[ParsedAttrImpl]),
    (&attr::TARGET, Scope::Spelt, &[HasAttributeImpl]),
];

/// Each at the index that is its `Kind`.
const LATE_PARSING_KINDS: [&str; 3] =
    ["LateAttrParseNever", "LateAttrParseStandard", "LateAttrParseExperimentalExt"];

pub(super) fn unset<'w>(cx: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let reads = READS
        .iter()
        .filter(|(_, scope, readers)| cx.config.runs_any(readers) && scope.has(cx, attribute));
    let unset = |fields| requirements::unset(attribute, fields, UnsetAttributeField.into());
    distinct(reads.flat_map(|&(fields, ..)| unset(*fields)).collect())
}

pub(super) fn late_parsing<'w>(cx: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let decides_on_pragma = attribute.get(Attr::PragmaAttributeSupport).is_none();
    let is_read = cx.runs(AttrParserSwitches)
        || (cx.runs(AttrImpl) && is_node(attribute))
        || (cx.runs(ParsedAttrImpl) && decides_on_pragma && Scope::Handled.has(cx, attribute));
    let kind = attribute.value(Attr::LateParsed).and_then(Value::as_record);
    let Some(kind) = kind.filter(|it| is_read && !it.is_broken()) else { return Vec::new() };
    let number = kind.get(attr::LateAttrParseKind::Kind);
    match (0..).zip(LATE_PARSING_KINDS).find(|&(_, name)| name == kind.given_name()) {
        Some((expected, _)) if number != Some(expected) => {
            let place = kind.place().field(attr::LateAttrParseKind::Kind);
            let message = format!("`{kind}` must have the number {expected}, as in the generator");
            vec![Finding::new(InvalidLateParsing, place, message)]
        }
        None if cx.release().surely_has(release::HAS_KNOWN_ATTRIBUTE_LISTS) => {
            let known = records::wording::quoted_list(LATE_PARSING_KINDS, "or");
            let message = format!("the generator does not know `{kind}`; expected {known}");
            let place = attribute.place().field(Attr::LateParsed);
            vec![Finding::new(InvalidLateParsing, place, message)]
        }
        _ => Vec::new(),
    }
}

pub(super) fn unused_option_name<'w>(_: &Context<'w>, option: Record<'w>) -> Vec<Finding> {
    let is_given = |field| option.get(field).is_some_and(|text: &str| !text.is_empty());
    let is_unused = is_given(attr::LangOpt::Name) && is_given(attr::LangOpt::CustomCode);
    Vec::from_iter(is_unused.then(|| {
        let message = format!("`{option}` is tested with its code, so this name is not used");
        Finding::new(SuspiciousAttribute, option.place().field(attr::LangOpt::Name), message)
    }))
}
