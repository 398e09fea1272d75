mod arguments;
mod documentation;
mod fields;
mod scope;
mod spellings;
mod subjects;
#[cfg(test)]
mod tests;

use self::scope::ARGUMENT_READERS;
use super::codes::AttributeCode::*;
use crate::generator::Generator::{self, *};
use crate::generator::READERS_OF_ATTRIBUTES;
use crate::schema::clang::attr::{self, Attr};
use crate::{RootRule, release};

const MATCH_RULE_READERS: &[Generator] =
    &[AttrMatchRuleList, AttrMatchRuleSwitches, ParsedAttrImpl];

pub(crate) static RULES: &[RootRule] = &[
    RootRule::each(Attr, fields::unset)
        .reports(&[&UnsetAttributeField])
        .enforced_by(READERS_OF_ATTRIBUTES),
    RootRule::requires(attr::MutualExclusions, &attr::EXCLUSIONS)
        .reports(&[&UnsetAttributeField])
        .enforced_by(&[ParsedAttrImpl]),
    RootRule::requires(attr::AttrSubjectMatcherRule, &attr::MATCH_RULE)
        .reports(&[&UnsetAttributeField])
        .enforced_by(MATCH_RULE_READERS),
    RootRule::each(Attr, fields::late_parsing).reports(&[&InvalidLateParsing]).enforced_by(&[
        AttrParserSwitches,
        AttrImpl,
        ParsedAttrImpl,
    ]),
    RootRule::each(attr::LangOpt, fields::unused_option_name)
        .reports(&[&SuspiciousAttribute])
        .enforced_by(&[ParsedAttrImpl]),
    RootRule::root(spellings::duplicates)
        .reports(&[&DuplicateAttributeSpelling])
        .enforced_by(&[ParsedAttrKinds]),
    RootRule::each(Attr, spellings::undated)
        .reports(&[&InvalidAttributeSpelling])
        .enforced_by(&[HasAttributeImpl]),
    RootRule::each(Attr, spellings::unknown_syntax)
        .reports(&[&InvalidAttributeSpelling])
        .enforced_by(&[ParsedAttrKinds]),
    RootRule::each(Attr, spellings::upper_case_annotation)
        .reports(&[&InvalidAttributeSpelling])
        .enforced_by(&[ParsedAttrKinds])
        .only_if(release::HLSL_ANNOTATIONS_ARE_LOWER_CASE),
    RootRule::each(Attr, spellings::unknown_in_accessors)
        .reports(&[&UnknownAttributeSpelling])
        .enforced_by(&[AttrClasses]),
    RootRule::each(Attr, spellings::unknown_for_targets)
        .reports(&[&UnknownAttributeSpelling])
        .enforced_by(&[ParsedAttrImpl]),
    RootRule::each(Attr, spellings::too_many)
        .reports(&[&SuspiciousAttribute])
        .enforced_by(&[AttrClasses, AttrImpl]),
    RootRule::each(Attr, arguments::unknown_kinds)
        .reports(&[&InvalidAttributeArgument])
        .enforced_by(ARGUMENT_READERS),
    RootRule::each(Attr, arguments::unfit_for_packs)
        .reports(&[&InvalidAttributeArgument])
        .enforced_by(&[AttrClasses, AttrImpl]),
    RootRule::each(Attr, arguments::enumerations)
        .reports(&[&InvalidAttributeArgument, &SuspiciousAttribute])
        .enforced_by(&[AttrClasses, AttrImpl]),
    RootRule::each(Attr, arguments::repeated_names)
        .reports(&[&SuspiciousAttribute])
        .enforced_by(&[AttrClasses, AttrImpl]),
    RootRule::each(Attr, subjects::unfit)
        .reports(&[&InvalidAttributeSubject])
        .enforced_by(&[ParsedAttrImpl]),
    RootRule::each(Attr, subjects::unmatched_by_pragma)
        .reports(&[&InvalidAttributeSubject])
        .enforced_by(&[ParsedAttrImpl]),
    RootRule::root(subjects::matched_twice)
        .reports(&[&InvalidAttributeSubject])
        .enforced_by(MATCH_RULE_READERS),
    RootRule::each(Attr, documentation::empty_list)
        .reports(&[&InvalidAttributeDocumentation])
        .enforced_by(&[AttrDocTable]),
    RootRule::each(Attr, documentation::unfit_for_the_manual)
        .reports(&[&InvalidAttributeDocumentation])
        .enforced_by(&[AttrDocs, AttrDocTable]),
];
