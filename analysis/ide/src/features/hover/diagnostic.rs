//! One of Clang's diagnostics, or a substitution: its flags, and the messages that it makes.

use backends::clang::diagnostics::groups::{Hierarchy, Kind};
use backends::clang::diagnostics::messages::messages;
use backends::schema::clang::diagnostics::{DiagGroup, Diagnostic, Severity, TextSubstitution};
use records::{Record, Records};

use super::renderer::{Facts, code_list, paragraphs};
use crate::render::{code_span, escaped, one_line, text_block};

const MAX_MESSAGES: usize = 16;
const MAX_MESSAGE_LENGTH: usize = 400;
const MAX_FLAGS: usize = 8;

pub(super) fn facts<'w>(records: Records<'w>, record: Record<'w>) -> Option<String> {
    if !record.is_a(Diagnostic) && !record.is_a(TextSubstitution) {
        return None;
    }
    let messages = messages(records, record, MAX_MESSAGES)?;
    let mut lines =
        Vec::from_iter(messages.texts.iter().map(|it| one_line(it, MAX_MESSAGE_LENGTH)));
    lines.extend(messages.has_more.then(|| "…".to_owned()));
    Some(paragraphs([controls(records, record).unwrap_or_default(), text_block(&lines.join("\n"))]))
}

fn controls<'w>(records: Records<'w>, diagnostic: Record<'w>) -> Option<String> {
    let kind = Kind::of(diagnostic)?;
    let severity = diagnostic.get(Diagnostic::DefaultSeverity)?.get(Severity::Name)?;
    let mut facts = Facts::default();
    facts.add("Kind", describe(kind, severity));
    let letter = if kind == Kind::Remark { 'R' } else { 'W' };
    let flag = |group: Record<'_>| Some(format!("-{letter}{}", group.get(DiagGroup::GroupName)?));
    let mut enclosing = Vec::new();
    if let Some(group) = diagnostic.get(Diagnostic::Group) {
        facts.add(
            "Group",
            if group.is_anonymous() { String::new() } else { code_span(group.given_name()) },
        );
        facts.add("Flag", code_list(flag(group), 1));
        enclosing.extend(
            Hierarchy::new(records).enclosing([group]).into_iter().skip(1).filter_map(flag),
        );
    }
    // The generator adds these to that group.
    let pedantic = "-Wpedantic".to_owned();
    if kind == Kind::Extension && severity == "Ignored" && !enclosing.contains(&pedantic) {
        enclosing.push(pedantic);
    }
    facts.add("Part of", code_list(enclosing, MAX_FLAGS));
    facts.add("Component", escaped(diagnostic.get(Diagnostic::Component).unwrap_or_default()));
    Some(facts.finish())
}

fn describe(kind: Kind, severity: &str) -> String {
    let noun = match kind {
        Kind::Note => return "note".to_owned(),
        Kind::Error if severity == "Fatal" => return "fatal error".to_owned(),
        Kind::Error => return "error".to_owned(),
        Kind::Remark => "remark",
        Kind::Warning => "warning",
        Kind::Extension => "warning of an extension",
    };
    let default = match severity {
        "Ignored" => "off",
        "Error" | "Fatal" => "an error",
        _ => "on",
    };
    format!("{noun}, {default} by default")
}
