//! The rules of `-gen-opt-parser-defs`, `-gen-opt-docs` and `lldb-tblgen`.

mod lldb;
mod manual;
mod namesakes;
#[cfg(test)]
mod tests;
mod values;

use super::OptionCode::*;
use crate::Generator::*;
use crate::RootRule;
use crate::schema::lldb::{commands, properties};
use crate::schema::opt;

pub(crate) static RULES: &[RootRule] = &[
    RootRule::requires(opt::Option, &opt::OPTION)
        .reports(&[&UnsetOptionField])
        .enforced_by(&[OptParserDefs]),
    RootRule::requires(opt::OptionGroup, &opt::GROUP)
        .reports(&[&UnsetOptionField])
        .enforced_by(&[OptParserDefs]),
    RootRule::requires(opt::SubCommand, &opt::SUBCOMMAND)
        .reports(&[&UnsetOptionField])
        .enforced_by(&[OptParserDefs]),
    RootRule::root(namesakes::spellings)
        .reports(&[&DuplicateOption, &ShadowedSpelling])
        .enforced_by(&[OptParserDefs]),
    RootRule::root(namesakes::enumerators)
        .reports(&[&DuplicateEnumName])
        .enforced_by(&[OptParserDefs]),
    RootRule::each(opt::Option, values::marshalling)
        .reports(&[&UnsetOptionField, &ValueCount])
        .enforced_by(&[OptParserDefs]),
    RootRule::each(opt::Option, values::two_sources)
        .reports(&[&ConflictingValues])
        .enforced_by(&[OptParserDefs]),
    RootRule::each(opt::Option, manual::alias_arguments)
        .reports(&[&ArgumentsWithoutAlias])
        .enforced_by(&[OptParserDefs, OptDocs]),
    RootRule::root(manual::unset_fields).reports(&[&UnsetOptionField]).enforced_by(&[OptDocs]),
    RootRule::requires(commands::Option, &commands::OPTION)
        .reports(&[&UnsetOptionField])
        .enforced_by(&[LldbOptionDefs]),
    RootRule::requires(properties::Property, &properties::PROPERTY)
        .reports(&[&UnsetOptionField])
        .enforced_by(&[LldbPropertyDefs]),
    RootRule::requires(properties::Property, &properties::ENUMERATOR)
        .reports(&[&UnsetOptionField])
        .enforced_by(&[LldbPropertyDefs, LldbPropertyEnumDefs]),
    RootRule::each(properties::Property, lldb::default_value)
        .reports(&[&InvalidPropertyDefault])
        .enforced_by(&[LldbPropertyDefs]),
];
