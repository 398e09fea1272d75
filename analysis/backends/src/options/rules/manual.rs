//! What the generator of the command line's manual reads.

use records::{Code, Finding, Record, Severity};

use crate::Generator::OptDocs;
use crate::options::OptionCode::*;
use crate::options::with_inherited;
use crate::read::strings;
use crate::schema::opt;
use crate::schema::opt::GlobalDocumentation::{IgnoreFlags, VisibilityMask};
use crate::schema::opt::Option::{Alias, AliasArgs, Flags, Name, Visibility};
use crate::{Context, Step, requirements};

pub(super) fn unset_fields(cx: &Context<'_>) -> Vec<Finding> {
    let Some((step, manual)) = manual(cx) else { return Vec::new() };
    requirements::unset(manual, opt::MANUAL, cx.config.code_for(step, UnsetOptionField))
}

pub(super) fn alias_arguments<'w>(cx: &Context<'w>, option: Record<'w>) -> Vec<Finding> {
    if option.get(AliasArgs).is_none_or(|it| it.is_empty()) || option.get(Alias).is_some() {
        return Vec::new();
    }
    let code = match manual(cx).filter(|&(_, manual)| shows(manual, option)) {
        Some((step, _)) => cx.config.code_for(step, ArgumentsWithoutAlias),
        None => Code::from(ArgumentsWithoutAlias).with_severity(Severity::Warning),
    };
    let message = format!("`{option}` has `AliasArgs`, but no `Alias` to pass them to");
    vec![Finding::new(code, option.place().field(AliasArgs), message)]
}

fn manual<'w>(cx: &Context<'w>) -> Option<(&'w Step, Record<'w>)> {
    cx.config.steps_of(&[OptDocs]).next().zip(cx.records.def(opt::GlobalDocumentation.0))
}

/// A negation is shown only with the option that it negates, so it is in doubt.
fn shows(manual: Record<'_>, option: Record<'_>) -> bool {
    let has_any = |own, listed| {
        with_inherited(option, own)
            .any(|it| strings(manual, listed).any(|name| name == it.given_name()))
    };
    option.get(Name).is_some_and(|it| it.contains(char::is_alphanumeric) && !it.contains("no-"))
        && has_any(Visibility, VisibilityMask)
        && !has_any(Flags, IgnoreFlags)
}
