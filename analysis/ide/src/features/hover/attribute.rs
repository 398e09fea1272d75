//! One of Clang's attributes: how it is written, and on what.

use backends::clang::attributes::{spellings, subject_wording};
use backends::schema::clang::attr::{
    Argument, Attr, EnumArgument, LangOpt, SubjectList, TargetSpecificAttr,
};
use records::{Record, Value, grouped};

use super::renderer::{Facts, code_list};
use crate::render::{code_span, escaped};

const MAX_ITEMS: usize = 24;

/// `None` for any other record.
pub(super) fn facts(record: Record<'_>) -> Option<String> {
    // Others have a class `Attr` too.
    record.value(Attr::SemaHandler).filter(|_| record.is_a(Attr))?;
    let mut facts = Facts::default();
    facts.add("Spellings", spelling_list(record));
    facts.add("Subjects", subject_list(record));
    facts.add("Arguments", joined(record.records(Attr::Args).filter_map(argument), "; "));
    let options = record.records(Attr::LangOpts);
    let options = options.map(|it| match it.get(LangOpt::Name) {
        Some("") | None => it.label(),
        Some(name) => name.to_owned(),
    });
    facts.add("Language options", code_list(options, MAX_ITEMS));
    facts.add("Target", code_list(record.get(TargetSpecificAttr::Target), 1));
    Some(facts.finish())
}

fn spelling_list(attribute: Record<'_>) -> String {
    let spellings = spellings(attribute).into_iter().map(|(it, _)| it);
    let alike = grouped(spellings, ToString::to_string);
    if alike.is_empty() {
        let is_meant = attribute.get(Attr::Spellings).is_some_and(|it| it.is_empty());
        return if is_meant { "none, so only the compiler adds it" } else { "unknown" }.to_owned();
    }
    let texts = alike.iter().map(|(text, spellings)| match spellings[..] {
        [only] if let Some(language) = only.language() => {
            format!("{} ({language} only)", code_span(text))
        }
        _ => code_span(text),
    });
    joined(texts, ", ")
}

fn subject_list(attribute: Record<'_>) -> String {
    let list = attribute.get(Attr::Subjects);
    let subjects = list.into_iter().flat_map(|it| it.records(SubjectList::Subjects));
    let subjects = Vec::from_iter(subjects);
    if subjects.is_empty() {
        return "not restricted here".to_owned();
    }
    if let Some(text) = list.and_then(|it| it.get(SubjectList::CustomDiag))
        && !text.is_empty()
    {
        return format!("{} ({})", escaped(text), code_list(subjects, MAX_ITEMS));
    }
    let texts = subjects.into_iter().map(|subject| {
        let name = code_span(&subject.label());
        subject_wording(subject).map_or(name.clone(), |it| format!("{} ({name})", escaped(it)))
    });
    joined(texts, ", ")
}

/// `None` for one that source code cannot give.
fn argument(argument: Record<'_>) -> Option<String> {
    argument.get(Argument::Fake).filter(|is_fake| !is_fake)?;
    let kind = match argument.get(EnumArgument::Values) {
        Some(words) => {
            format!("one of {}", code_list(words.iter().filter_map(Value::as_str), MAX_ITEMS))
        }
        None => code_span(argument.parents().next_back()?.name()),
    };
    let optional = if argument.get(Argument::Optional)? { ", optional" } else { "" };
    Some(format!("{}: {kind}{optional}", code_span(argument.get(Argument::Name)?)))
}

fn joined(mut texts: impl Iterator<Item = String>, separator: &str) -> String {
    let shown = Vec::from_iter(texts.by_ref().take(MAX_ITEMS)).join(separator);
    match texts.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
