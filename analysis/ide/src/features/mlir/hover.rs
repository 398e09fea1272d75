//! An operation, a type or an attribute as its documentation would show it.

use backends::mlir::{
    DEFINITION, Member, Members, OPERATION, Operation, Role, Version, format, full_name, text,
};
use records::Record;
use records::store::Store;

use super::spelling::spelling;
use crate::render::{code_span, escaped, short_label, text_block};
use crate::semantics::RootView;

const MOST_ENTRIES: usize = 40;
const MOST_SUMMARY_BYTES: usize = 200;

const SECTIONS: [(&str, &[Role]); 7] = [
    ("Operands", &[Role::Operand, Role::Argument]),
    ("Attributes", &[Role::Attribute, Role::Derived]),
    ("Properties", &[Role::Property]),
    ("Results", &[Role::Result]),
    ("Regions", &[Role::Region]),
    ("Successors", &[Role::Successor]),
    ("Parameters", &[Role::Parameter]),
];

pub(crate) fn hover(view: &RootView<'_>, record: Record<'_>) -> Option<String> {
    let (store, records) = (view.store, view.evaluation.records());
    Version::of(records)?;
    let (sigil, members) = if record.is_a(OPERATION) {
        ("", Operation::new(records, record).members)
    } else if record.is_a(DEFINITION) {
        (if record.is_a("TypeDef") { "!" } else { "#" }, Members::of_definition(record))
    } else {
        return None;
    };
    let name = format!("{sigil}{}", full_name(record)?);
    let mut parts = vec![format!("**{}** ({})", code_span(&name), code_span(&record.label()))];
    parts.extend(text(record, "summary").map(sentence));
    for (title, roles) in SECTIONS {
        let entries: Vec<_> = members.iter().filter(|it| roles.contains(&it.role)).collect();
        let entries = abridged(entries.into_iter().map(|member| entry(store, member)));
        parts
            .extend((!entries.is_empty()).then(|| format!("{title}:\n- {}", entries.join("\n- "))));
    }
    let traits = abridged(record.records("traits").map(|it| code_span(&spelling(store, it.id()))));
    parts.extend((!traits.is_empty()).then(|| format!("Traits: {}", traits.join(", "))));
    parts.extend(match text(record, format::FIELD) {
        Some(_) => block(record, format::FIELD).map(|format| format!("Format:\n{format}")),
        None => (record.flag("hasCustomAssemblyFormat") == Some(true))
            .then(|| "Its format is written in C++.".to_owned()),
    });
    parts.extend(block(record, "description").map(|text| format!("Description:\n{text}")));
    Some(parts.join("\n\n"))
}

fn entry(store: &Store, member: &Member<'_>) -> String {
    let constraint =
        member.constraint.map_or_else(|| member.value.to_string(), |it| spelling(store, it.id()));
    let name = member.name.map(|name| format!("{}: ", code_span(&format!("${name}"))));
    // What `Arg<…>` says of this use tells more than what the constraint says of itself.
    let summary = member.value.as_record().and_then(|it| text(it, "summary"));
    let summary =
        summary.or_else(|| member.text("summary")).map(|it| format!(", {}", sentence(it)));
    format!("{}{}{}", name.unwrap_or_default(), code_span(&constraint), summary.unwrap_or_default())
}

fn sentence(text: &str) -> String {
    escaped(&short_label(text, MOST_SUMMARY_BYTES))
}

fn abridged(entries: impl Iterator<Item = String>) -> Vec<String> {
    let mut entries: Vec<_> = entries.collect();
    if entries.len() > MOST_ENTRIES {
        let more = format!("and {} more", entries.len() - MOST_ENTRIES);
        entries.splice(MOST_ENTRIES.., [more]);
    }
    entries
}

/// A field's text without the indentation that it has in the source.
fn block(record: Record<'_>, field: &str) -> Option<String> {
    text(record, field)?;
    let mut lines = record.str(field)?.lines().map(str::trim_end);
    // The first line follows the opening quote, so it tells nothing about the others.
    let first = lines.next()?.trim_start();
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.clone().filter(|line| !line.is_empty()).map(indentation).min().unwrap_or(0);
    let rest = lines.map(|line| line.get(common..).unwrap_or_default());
    let lines: Vec<_> =
        [first].into_iter().chain(rest).skip_while(|line| line.is_empty()).collect();
    Some(text_block(&lines.join("\n")))
}
