//! Quick fixes, as code actions.

use ide::{Cancellable, Code, Family, TextRange};
use tower_lsp::lsp_types as lsp;

use super::locator::Locator;
use crate::lsp::convert;
use crate::lsp::state::Snapshot;

pub(in crate::lsp) fn capability() -> lsp::CodeActionProviderCapability {
    let code_action_kinds = Some(vec![lsp::CodeActionKind::QUICKFIX]);
    lsp::CodeActionOptions { code_action_kinds, ..lsp::CodeActionOptions::default() }.into()
}

pub(in crate::lsp) fn code_actions(
    snapshot: &Snapshot,
    params: &lsp::CodeActionParams,
) -> Cancellable<lsp::CodeActionResponse> {
    let lsp::CodeActionContext { diagnostics: shown, only, .. } = &params.context;
    let path = convert::path(&params.text_document.uri);
    let wants_fixes = only.as_ref().is_none_or(|it| it.contains(&lsp::CodeActionKind::QUICKFIX));
    let Some(lines) = snapshot.lines(&path)?.filter(|_| wants_fixes) else { return Ok(Vec::new()) };
    let [start, end] = [params.range.start, params.range.end].map(|at| lines.offset(at));
    let range = TextRange::new(start, end.max(start));

    // Editors ask on every cursor move, so run the backends' rules only for their own diagnostics.
    let mut backend_codes =
        ide::all_codes().into_iter().filter(|code| code.family() != Family::Language);
    let families = match backend_codes.any(|code| shown.iter().any(|it| has_code(it, code))) {
        true => Family::ALL,
        false => &[Family::Language],
    };
    let mut actions = Vec::new();
    for (diagnostic, fixes) in snapshot.analysis.fixes(&path, range, families)? {
        let range = lines.range(diagnostic.location.range);
        let fixed = shown.iter().find(|it| it.range == range && has_code(it, diagnostic.code));
        for (rank, fix) in fixes.iter().enumerate() {
            let action = lsp::CodeAction {
                title: fix.title.clone(),
                kind: Some(lsp::CodeActionKind::QUICKFIX),
                diagnostics: fixed.map(|it| vec![it.clone()]),
                edit: Some(Locator::new(snapshot).edit(&fix.replacements)?),
                is_preferred: Some(rank == 0),
                ..lsp::CodeAction::default()
            };
            actions.push(action.into());
        }
    }
    Ok(actions)
}

fn has_code(diagnostic: &lsp::Diagnostic, code: Code) -> bool {
    matches!(&diagnostic.code, Some(lsp::NumberOrString::String(name)) if name == code.name())
}
