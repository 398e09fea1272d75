//! Quick fixes, as code actions.

use ide::{Cancellable, Code, Family, QuickFix, TextRange};
use tower_lsp::lsp_types as lsp;

use super::commands;
use crate::lsp::pacing;
use crate::lsp::snapshot::{Answer, Locator, RequestFile};

pub(crate) fn capability() -> lsp::CodeActionProviderCapability {
    let code_action_kinds = Some(vec![lsp::CodeActionKind::QUICKFIX]);
    lsp::CodeActionOptions { code_action_kinds, ..lsp::CodeActionOptions::default() }.into()
}

pub(crate) fn actions(
    file: &RequestFile,
    range: lsp::Range,
    lsp::CodeActionContext { diagnostics: shown, only, trigger_kind }: &lsp::CodeActionContext,
) -> Answer<lsp::CodeActionResponse> {
    if only.as_ref().is_some_and(|kinds| !kinds.contains(&lsp::CodeActionKind::QUICKFIX)) {
        return Ok(None);
    }
    pacing::await_end_of_typing(file.snapshot, file.path)?;
    let (range, mut locator) = (file.lines.text_range(range), Locator::new(file.snapshot));
    // Editors ask on every cursor move, so run the backends' rules only for their own diagnostics.
    let shown_codes =
        ide::all_codes().into_iter().filter(|&code| shown.iter().any(|it| has_code(it, code)));
    let families = &match shown_codes.map(Code::family).max() {
        None | Some(Family::Language) => vec![Family::Language],
        Some(Family::Lints) => Family::ALL.to_vec(),
        Some(_) => ide::without_lints(Family::ALL),
    };
    let mut offers = Vec::new();
    for (diagnostic, fixes) in file.analysis.fixes(file.path, range, families)? {
        let range = file.lines.range(diagnostic.location.range);
        let fixed = shown.iter().find(|it| it.range == range && has_code(it, diagnostic.code));
        offers.push((fixed, fixes));
    }
    // This may evaluate another root, so it waits to be asked for, or for a mark.
    let mut import_codes =
        ide::all_codes().into_iter().filter(|code| code.family() == Family::Gisel);
    let skip = import_codes.find_map(|code| shown.iter().find(|it| has_code(it, code)));
    if skip.is_some() || *trigger_kind != Some(lsp::CodeActionTriggerKind::AUTOMATIC) {
        offers.push((skip, file.analysis.missing_equivalents(file.path, range.start())?));
    }

    let preferred = offers.len();
    offers.extend(allow_offers(file, range, shown)?);

    let mut actions = Vec::new();
    for (index, (fixed, fixes)) in offers.into_iter().enumerate() {
        for (rank, fix) in fixes.iter().enumerate() {
            let edit = locator.edit(&fix.replacements)?;
            if !file.snapshot.caps.supports_action_literals {
                actions.push(commands::apply_edit(fix.title.clone(), &edit).into());
                continue;
            }
            let action = lsp::CodeAction {
                title: fix.title.clone(),
                kind: Some(lsp::CodeActionKind::QUICKFIX),
                diagnostics: fixed.map(|it| vec![it.clone()]),
                edit: Some(edit),
                is_preferred: Some(rank == 0 && index < preferred),
                ..lsp::CodeAction::default()
            };
            actions.push(action.into());
        }
    }
    Ok(Some(actions))
}

/// From what the client shows, which another root may have found.
fn allow_offers<'a>(
    file: &RequestFile,
    range: TextRange,
    shown: &'a [lsp::Diagnostic],
) -> Cancellable<Vec<(Option<&'a lsp::Diagnostic>, Vec<QuickFix>)>> {
    let (mut offers, mut seen) = (Vec::new(), Vec::new());
    for diagnostic in shown.iter().filter(|it| it.severity != Some(lsp::DiagnosticSeverity::ERROR))
    {
        let marked = file.lines.text_range(diagnostic.range);
        let code = ide::all_codes().into_iter().find(|&code| has_code(diagnostic, code));
        if let Some(code) =
            code.filter(|it| marked.intersect(range).is_some() && !seen.contains(it))
        {
            seen.push(code);
            offers.push((Some(diagnostic), file.analysis.allow(file.path, marked, code)?));
        }
    }
    Ok(offers)
}

fn has_code(diagnostic: &lsp::Diagnostic, code: Code) -> bool {
    matches!(&diagnostic.code, Some(lsp::NumberOrString::String(name)) if name == code.name())
}
