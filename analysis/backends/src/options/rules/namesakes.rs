//! Options that the parser, or C++, cannot tell apart.

use records::{Finding, Record};
use rustc_hash::FxHashSet;

use crate::options::OptionCode::*;
use crate::options::{self, unaliased, with_inherited};
use crate::read::strings;
use crate::schema::opt::Option::{EnumName, Kind, Name, Prefixes, SubCommands, Visibility};
use crate::schema::opt::{self, OptionKind};
use crate::{Context, repeats};

pub(super) fn spellings(cx: &Context<'_>) -> Vec<Finding> {
    let options = cx.records.error_free_members(opt::Option);
    let (mut findings, mut reported) = (Vec::new(), FxHashSet::default());
    for (first, second) in repeats(options.iter().copied(), sort_key) {
        let spelling = options::spellings(second).into_iter().next();
        let spelling = spelling.as_deref().or(second.get(Name)).unwrap_or_default();
        let message = format!(
            "`{first}` is the option `{spelling}` already; two options must differ in their name, \
             their prefixes or the precedence of their kind"
        );
        reported.insert(second);
        findings.push(clash(DuplicateOption, first, second, message));
    }
    // Few options share a name, and only those can share a spelling.
    let shared: FxHashSet<_> =
        repeats(&options, |it| it.get(Name)).map(|(it, _)| it.get(Name)).collect();
    let namesakes = options.into_iter().filter(|it| shared.contains(&it.get(Name)));
    let uses = Vec::from_iter(namesakes.flat_map(|option| {
        let prefixes = strings(option, Prefixes);
        let views =
            move |prefix| with_inherited(option, Visibility).map(move |it| (option, prefix, it));
        prefixes.flat_map(views)
    }));
    let key = |(option, prefix, visibility): (Record<'_>, _, Record<'_>)| {
        let fields = [Name.name(), Kind.name(), SubCommands.name()].map(|it| option.value_id(it));
        Some((fields, prefix, visibility.id()))
    };
    for ((first, ..), (second, prefix, _)) in repeats(uses, key) {
        if unaliased(first) != unaliased(second) && reported.insert(second) {
            let name = second.get(Name).unwrap_or_default();
            let message = format!(
                "`{prefix}{name}` also spells `{first}`, and can reach only one of the two"
            );
            findings.push(clash(ShadowedSpelling, first, second, message));
        }
    }
    findings
}

/// The generator sorts its table by this. The names of the input and the unknown option do not count.
fn sort_key(option: Record<'_>) -> Option<(Option<&str>, Vec<&str>, i64)> {
    let kind = option.get(Kind)?;
    let name = if kind.get(OptionKind::Sentinel)? { None } else { Some(option.get(Name)?) };
    option.get(Prefixes)?;
    Some((name, strings(option, Prefixes).collect(), kind.get(OptionKind::Precedence)?))
}

fn clash(
    code: options::OptionCode,
    first: Record<'_>,
    second: Record<'_>,
    message: String,
) -> Finding {
    Finding::new(code, second.place().field(Name), message)
        .with_note(first.place().field(Name), format!("`{first}` is defined here"))
}

pub(super) fn enumerators<'w>(cx: &Context<'w>) -> Vec<Finding> {
    let mut all =
        [opt::OptionGroup, opt::Option].map(|it| cx.records.error_free_members(it)).concat();
    // The one that states its `EnumName` takes the blame.
    all.sort_by_key(|it| it.get(EnumName).is_some());
    let name =
        |it: Record<'w>| it.get(EnumName).or(Some(it.given_name()).filter(|it| !it.is_empty()));
    let findings = repeats(all, name).map(|(first, second)| {
        let name = name(second).unwrap_or_default();
        let message = format!("`{first}` is `OPT_{name}` already, so the C++ will not compile");
        Finding::new(DuplicateEnumName, second.place().field(EnumName), message)
            .with_note(first.place(), format!("`{first}` is defined here"))
    });
    findings.collect()
}
