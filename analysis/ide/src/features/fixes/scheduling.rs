//! The `WriteRes` or `ReadAdvance` that a scheduling model lacks.

use std::fmt::Write;

use backends::td;
use backends::td::ProcWriteResources::SchedModel;
use records::Record;
use records::wording::abridged_list;
use syntax::{SyntaxKind, SyntaxNode};

use super::{FileSpan, QuickFix, Replacement};
use crate::semantics::{RootView, calls};

pub(super) fn describe(
    view: &RootView<'_>,
    models: &[String],
    accesses: &[String],
) -> Option<QuickFix> {
    let find = |names: &[String]| -> Option<Vec<Record<'_>>> {
        let named = |name: &String| view.records().def(name).filter(|it| !it.is_anonymous());
        names.iter().map(named).collect()
    };
    let (models, accesses) = (find(models)?, find(accesses)?);
    let replacements = models.iter().map(|&model| add_to(view, model, &accesses));
    let what = match (accesses.iter().any(is_write), accesses.iter().all(is_write)) {
        (_, true) => "a `WriteRes`",
        (false, _) => "a `ReadAdvance`",
        _ => "a `WriteRes` or a `ReadAdvance`",
    };
    let title =
        format!("Add {what} for {} to {}", abridged_list(&accesses), abridged_list(&models));
    Some(QuickFix { title, replacements: replacements.collect::<Option<_>>()? })
}

fn is_write(access: &Record<'_>) -> bool {
    access.is_a(td::SchedWrite)
}

/// The new lines follow the model's other descriptions, and the definitions of all that they name.
fn add_to(view: &RootView<'_>, model: Record<'_>, accesses: &[Record<'_>]) -> Option<Replacement> {
    let records = view.records();
    let kind = if accesses.iter().any(is_write) { td::WriteRes } else { td::ReadAdvance };
    let others = records.derived_unordered(kind).into_iter();
    let others = others.filter(|other| other.get(SchedModel) == Some(model));
    let last =
        others.chain([model]).chain(accesses.iter().copied()).max_by_key(|&it| records.rank(it))?;
    let span = FileSpan::of(view, view.outermost_site(last.id())?);

    // Any other `let`, and any loop, must not cover the new lines.
    let mut statements: Vec<_> =
        span.ancestors().filter(|it| it.kind() != SyntaxKind::Block).collect();
    statements.pop();
    let depth = statements.iter().rev().take_while(|it| is_block_of(it, model)).count();
    let previous = statements.iter().rev().nth(depth)?.text_range();

    let indentation = span.indentation(previous.start());
    let mut text = String::new();
    for access in accesses {
        _ = write!(text, "\n{indentation}");
        if depth == 0 {
            _ = write!(text, "let SchedModel = {model} in ");
        }
        _ = match is_write(access) {
            true => write!(text, "def : WriteRes<{access}, []>;"),
            false => write!(text, "def : ReadAdvance<{access}, 0>;"),
        };
    }
    Some(span.insert(span.past_comment(previous.end()), text))
}

/// `let SchedModel = model in { … }`
fn is_block_of(statement: &SyntaxNode, model: Record<'_>) -> bool {
    let [assignment, block] = &statement.children().collect::<Vec<_>>()[..] else { return false };
    assignment.kind() == SyntaxKind::Assignment
        && calls::name_of(assignment).is_some_and(|field| field.text() == SchedModel.name().0)
        && assignment.last_child().is_some_and(|value| value.text() == *model.name())
        && block.first_token().is_some_and(|token| token.kind() == SyntaxKind::LBrace)
}
