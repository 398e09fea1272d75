//! The C++ enumerations that texts declare.

use records::{Finding, Record};
use rustc_hash::FxHashMap;

use super::substitutions::{diagnostics_with, parsed};
use crate::clang::diagnostics::ClangDiagnosticCode::DuplicateEnumName;
use crate::clang::diagnostics::text::{self, Modifier};
use crate::clang::span::Span;
use crate::{Context, repeats};

/// Each `%enum_select` declares an enumeration, as often as its text is filled in.
pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let (mut findings, mut declared) = (Vec::new(), Vec::new());
    let mut first_uses = FxHashMap::default();
    let mut repeated = Vec::new();
    let mut pending = diagnostics_with(cx, &["%sub{", "%enum_select"]);
    pending.reverse();
    let mut users = FxHashMap::<_, Vec<_>>::default();
    while let Some(record) = pending.pop() {
        let Some(text) = parsed(record) else { continue };
        // The generator does not look for them inside a `%diff`.
        for directive in text.directives_within(|it| it != Modifier::Diff) {
            let Some(name) = directive.name else { continue };
            if directive.modifier == Modifier::EnumSelect {
                declared.push((record, name));
                let labels = directive.branches.iter().filter_map(|it| Some((record, it.label?)));
                findings.extend(duplicates(labels, "enumerator"));
            } else if let Some(used) = text::substitution(cx.records, name.text) {
                users.entry(used).or_default().push(record);
                match first_uses.get(&used) {
                    Some(&first) => repeated.push((used, first, (record, name))),
                    None => {
                        first_uses.insert(used, (record, name));
                        pending.push(used);
                    }
                }
            }
        }
    }
    let declaring = declaring(&declared, &users);
    findings.extend(repeated.into_iter().filter_map(|(used, first, second)| {
        let name = declaring.get(&used)?;
        let message =
            format!("`{used}` declares the enumeration `{name}`, so it can be used only once");
        Some(clash(first, second, message))
    }));
    findings.extend(duplicates(declared, "enumeration"));
    findings
}

type Name<'w> = (Record<'w>, Span<'w>);

/// An enumeration for each text that has one, if only through its substitutions.
fn declaring<'w>(
    declared: &[Name<'w>],
    users: &FxHashMap<Record<'w>, Vec<Record<'w>>>,
) -> FxHashMap<Record<'w>, Span<'w>> {
    let (mut found, mut pending) = (FxHashMap::default(), declared.to_vec());
    while let Some((record, name)) = pending.pop() {
        if found.insert(record, name).is_none() {
            pending.extend(users.get(&record).into_iter().flatten().map(|&it| (it, name)));
        }
    }
    found
}

fn duplicates<'w>(names: impl IntoIterator<Item = Name<'w>>, noun: &str) -> Vec<Finding> {
    let repeats = repeats(names, |(_, name)| Some(name.text)).map(|(first, second)| {
        clash(first, second, format!("there is already an {noun} named `{}`", second.1))
    });
    repeats.collect()
}

fn clash(first: Name<'_>, second: Name<'_>, message: String) -> Finding {
    Finding::new(DuplicateEnumName, text::place(second.0, second.1), message)
        .with_note(text::place(first.0, first.1), "the first is here")
}
