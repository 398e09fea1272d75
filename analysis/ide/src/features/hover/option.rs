//! A command-line option: how it is spelt, its aliases and its help.

use backends::options::{self, unaliased, with_inherited};
use backends::schema::opt;
use backends::schema::opt::Option::{
    Alias, AliasArgs, Flags, Group, HelpText, KeyPath, Kind, MetaVarName, NumArgs, Prefixes,
    Visibility,
};
use records::{Record, Records};
use rustc_hash::FxHashSet;

use super::renderer::{Facts, code_list, paragraphs};
use crate::render::{escaped, one_line};

const MAX_ITEMS: usize = 16;
const MAX_HELP_LENGTH: usize = 2000;

pub(super) fn facts<'w>(records: Records<'w>, option: Record<'w>) -> Option<String> {
    option.get(Prefixes).filter(|it| !it.is_empty() && option.is_a(opt::Option))?;
    let mut facts = Facts::default();
    facts.add("Spellings", code_list(usages(option), MAX_ITEMS));
    if let Some(target) = option.get(Alias) {
        let passed = option.get(AliasArgs).into_iter().flat_map(|it| it.iter());
        let passed = code_list(passed.filter_map(|it| it.as_str()), MAX_ITEMS);
        let with = if passed.is_empty() { "" } else { " with " };
        facts.add("Alias of", format!("{}{with}{passed}", code_list(usages(target).first(), 1)));
    }
    let mut aliases = records.error_free_members(opt::Option);
    aliases.retain(|it| it.get(Alias) == Some(option));
    facts.add("Aliases", code_list(aliases.into_iter().flat_map(usages), MAX_ITEMS));
    facts.add("Values", code_list(options::values(option).unwrap_or_default(), MAX_ITEMS));
    facts.add("Group", code_list(option.get(Group), 1));
    for (label, field) in [("Flags", Flags), ("Visibility", Visibility)] {
        let mut seen = FxHashSet::default();
        facts.add(
            label,
            code_list(with_inherited(option, field).filter(|&it| seen.insert(it)), MAX_ITEMS),
        );
    }
    facts.add("Sets", code_list(option.get(KeyPath).filter(|it| !it.is_empty()), 1));
    let help = option.get(HelpText).or(unaliased(option).get(HelpText)).unwrap_or_default();
    Some(paragraphs([escaped(&one_line(help, MAX_HELP_LENGTH)), facts.finish()]))
}

/// Each spelling with its arguments, as in `-o <file>`.
fn usages(option: Record<'_>) -> Vec<String> {
    let stated = option.get(MetaVarName);
    let value = stated.unwrap_or("<value>");
    let arguments = match option.get(Kind).and_then(|it| it.get(opt::OptionKind::Name)) {
        Some("Joined") => value.to_owned(),
        Some("CommaJoined") => format!("{value},…"),
        Some("JoinedOrSeparate") => format!("[ ]{value}"),
        Some("JoinedAndSeparate") if stated.is_none() => format!("{value} {value}"),
        Some("JoinedAndSeparate") => value.to_owned(),
        Some("MultiArg") if stated.is_none() => {
            format!(" {value}").repeat(option.get(NumArgs).unwrap_or(0).clamp(0, 9) as usize)
        }
        Some("Separate" | "MultiArg") => format!(" {value}"),
        Some("RemainingArgs") => format!(" {value}…"),
        Some("RemainingArgsJoined") => format!("{value}…"),
        _ => String::new(),
    };
    options::spellings(option).into_iter().map(|it| it + &arguments).collect()
}
