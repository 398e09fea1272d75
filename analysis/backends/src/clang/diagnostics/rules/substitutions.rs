//! The uses of substitutions.

use records::wording::count;
use records::{Finding, Place, Record};
use rustc_hash::FxHashMap;

use super::components::is_written;
use crate::Generator::ClangDiagsEnums;
use crate::clang::diagnostics::ClangDiagnosticCode::*;
use crate::clang::diagnostics::text::{self, Directive, Text};
use crate::clang::span::Span;
use crate::schema::clang::diagnostics::{Diagnostic, TextSubstitution};
use crate::suggestions::with_nearest;
use crate::{Context, Model};

/// Follows the uses from the diagnostics, as a substitution that none reaches is never filled in.
pub(super) fn uses(cx: &Context<'_>) -> Vec<Finding> {
    enum Visit<'w> {
        Enter(Record<'w>),
        Leave(Record<'w>),
    }
    let mut roots = diagnostics_with(cx, &["%sub{"]);
    roots.retain(|&it| cx.runs(ClangDiagsEnums) || is_written(cx, it));
    // Those that a step writes come first, as only then do the arguments count.
    roots.sort_by_key(|&it| !is_written(cx, it));
    let (mut findings, mut is_open) = (Vec::new(), FxHashMap::default());
    for root in roots {
        let (mut pending, is_written) = (vec![Visit::Enter(root)], is_written(cx, root));
        while let Some(visit) = pending.pop() {
            let record = match visit {
                Visit::Enter(record) if !is_open.contains_key(&record) => record,
                Visit::Enter(_) => continue,
                Visit::Leave(record) => {
                    is_open.insert(record, false);
                    continue;
                }
            };
            is_open.insert(record, true);
            pending.push(Visit::Leave(record));
            for directive in parsed(record).iter().flat_map(Text::directives) {
                let Some(name) = directive.substitution() else { continue };
                match text::substitution(cx.records, name.text) {
                    None => findings.extend(unknown(cx, record, name)),
                    Some(used) if is_open.get(&used) == Some(&true) => {
                        let message = format!("`{used}` would be filled into itself without end");
                        let place = text::place(record, name);
                        findings.push(Finding::new(RecursiveSubstitution, place, message));
                    }
                    Some(used) => {
                        findings
                            .extend(too_few(cx, record, directive, used).filter(|_| is_written));
                        pending.push(Visit::Enter(used));
                    }
                }
            }
        }
    }
    findings
}

fn unknown(cx: &Context<'_>, user: Record<'_>, name: Span<'_>) -> Option<Finding> {
    let known = cx.records.derived_unordered(TextSubstitution);
    let (place, known) = (text::place(user, name), known.iter().map(|it| it.given_name()));
    let message = format!("no `TextSubstitution` is named `{name}`");
    let is_sure =
        cx.records.def(name.text).map_or_else(|| cx.records.is_complete(), |it| !it.is_broken());
    is_sure.then(|| {
        with_nearest(Finding::new(UnknownSubstitution, place, message), "", name.text, known)
    })
}

fn too_few<'w>(
    cx: &Context<'w>,
    user: Record<'w>,
    directive: &Directive<'_>,
    used: Record<'w>,
) -> Option<Finding> {
    let (index, reader) = cx.of_record(used, last_argument).as_ref()?;
    let passed = directive.arguments.len();
    (passed <= *index).then(|| {
        let needed = count(index.saturating_add(1), "argument");
        let message = format!("`{used}` needs {needed}, but gets {passed}");
        let finding =
            Finding::new(SubstitutionArgumentCount, text::place(user, directive.span), message);
        let finding = finding.with_note(reader.clone(), format!("it reads argument {index} here"));
        Finding { causes: vec![reader.clone()], ..finding }
    })
}

fn last_argument(_: &Context<'_>, substitution: Record<'_>) -> Option<(usize, Place)> {
    let text = parsed(substitution)?;
    let last =
        text.directives().into_iter().flat_map(|it| &it.arguments).max_by_key(|it| it.index)?;
    Some((last.index, text::place(substitution, last.span)))
}

/// Those whose text has one of these, which spares parsing most.
pub(super) fn diagnostics_with<'w>(cx: &Context<'w>, needles: &[&str]) -> Vec<Record<'w>> {
    let mut diagnostics = cx.records.error_free_members(Diagnostic);
    diagnostics
        .retain(|&it| text::of(it).is_some_and(|text| needles.iter().any(|it| text.contains(it))));
    diagnostics
}

pub(super) fn parsed(record: Record<'_>) -> Option<Text<'_>> {
    text::parse(text::of(record).filter(|_| !record.is_broken())?).ok()
}
