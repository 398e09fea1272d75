//! An operation, a type or an attribute as its documentation would show it.

use backends::mlir::{Member, MemberKind, Members, full_name, text};
use backends::ods;
use records::store::Store;
use records::{Field, Record, Records, kind};

use super::spelling::spelling;
use crate::render::{code_span, escaped, short_label, text_block};
use crate::semantics::RootView;

const MAX_ENTRIES: usize = 40;
const MAX_SUMMARY_BYTES: usize = 200;

const SECTIONS: [(&str, &[MemberKind]); 7] = [
    ("Operands", &[MemberKind::Operand, MemberKind::InvalidArgument]),
    ("Attributes", &[MemberKind::Attribute, MemberKind::Derived]),
    ("Properties", &[MemberKind::Property]),
    ("Results", &[MemberKind::OpResult]),
    ("Regions", &[MemberKind::Region]),
    ("Successors", &[MemberKind::Successor]),
    ("Parameters", &[MemberKind::Parameter]),
];

pub(super) fn hover(view: &RootView<'_>, record: Record<'_>) -> Option<String> {
    let (store, members) = (view.store, members(view.records(), record)?);
    let sigil = match record.is_a(ods::Op) {
        true => "",
        false if record.is_a(ods::TypeDef) => "!",
        false => "#",
    };
    let name = format!("{sigil}{}", full_name(record)?);
    let mut parts = vec![format!("**{}** ({})", code_span(&name), code_span(&record.label()))];
    parts.extend(text(record, ods::Op::summary).map(sentence));
    for (title, kinds) in SECTIONS {
        let members = members.iter().filter(|it| kinds.contains(&it.kind));
        let entries = abridged(members.map(|member| entry(store, member))).join("\n- ");
        parts.extend((!entries.is_empty()).then(|| format!("{title}:\n- {entries}")));
    }
    let traits =
        abridged(record.records(ods::Op::traits).map(|it| code_span(&spelling(store, it.id()))));
    parts.extend((!traits.is_empty()).then(|| format!("Traits: {}", traits.join(", "))));
    if let Some(format) = block(record, ods::Op::assemblyFormat) {
        parts.push(format!("Format:\n{format}"));
    } else if record.get(ods::Op::hasCustomAssemblyFormat) == Some(true) {
        parts.push("Its format is written in C++.".to_owned());
    }
    parts.extend(block(record, ods::Op::description).map(|it| format!("Description:\n{it}")));
    Some(parts.join("\n\n"))
}

/// `None` unless it is an operation, a type or an attribute.
pub(super) fn members<'w>(records: Records<'w>, record: Record<'w>) -> Option<Members<'w>> {
    match record.is_a(ods::Op) {
        true => Some(Members::of_operation(records, record)),
        false => record.is_a(ods::AttrOrTypeDef).then(|| Members::of_definition(record)),
    }
}

/// Such as ``an operand: `I32`, 32-bit signless integer``.
pub(super) fn member_text(store: &Store, member: &Member<'_>) -> String {
    let noun = member.kind.noun();
    let article = if noun.starts_with(['a', 'o']) { "an" } else { "a" };
    format!("{article} {noun}: {}", constraint_text(store, member))
}

fn entry(store: &Store, member: &Member<'_>) -> String {
    let name = member.name.map(|name| format!("{}: ", code_span(&format!("${name}"))));
    name.unwrap_or_default() + &constraint_text(store, member)
}

fn constraint_text(store: &Store, member: &Member<'_>) -> String {
    let constraint =
        member.constraint.map_or_else(|| member.value.to_string(), |it| spelling(store, it.id()));
    // The summary in `Arg<…>` is more specific than the constraint's own.
    let summary = member.value.as_record().and_then(|it| text(it, ods::OpVariable::summary));
    let summary = summary.or_else(|| member.text(ods::Constraint::summary));
    let summary = summary.map(|it| format!(", {}", sentence(it)));
    code_span(&constraint) + &summary.unwrap_or_default()
}

fn sentence(text: &str) -> String {
    escaped(&short_label(text, MAX_SUMMARY_BYTES))
}

fn abridged(entries: impl Iterator<Item = String>) -> Vec<String> {
    let mut entries: Vec<_> = entries.collect();
    if entries.len() > MAX_ENTRIES {
        let more = format!("and {} more", entries.len() - MAX_ENTRIES);
        entries.splice(MAX_ENTRIES.., [more]);
    }
    entries
}

/// A field's text without the indentation that it has in the source.
fn block(record: Record<'_>, field: Field<kind::string>) -> Option<String> {
    text(record, field)?;
    let mut lines = record.get(field)?.lines().map(str::trim_end);
    // The first line follows the opening quote, so its indentation does not count.
    let first = lines.next()?.trim_start();
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.clone().filter(|line| !line.is_empty()).map(indentation).min().unwrap_or(0);
    let rest = lines.map(|line| line.get(common..).unwrap_or_default());
    let lines: Vec<_> =
        [first].into_iter().chain(rest).skip_while(|line| line.is_empty()).collect();
    Some(text_block(&lines.join("\n")))
}
