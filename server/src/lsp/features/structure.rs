//! Folding, selection ranges and the links of includes.

use ide::{Cancellable, FoldKind};
use tower_lsp::lsp_types as lsp;

use crate::lsp::snapshot::{Answer, RequestFile};

pub(crate) fn folds(file: &RequestFile) -> Answer<Vec<lsp::FoldingRange>> {
    let folds = file.analysis.folds(file.path)?.into_iter().map(|fold| {
        let lsp::Range { start, end } = file.lines.range(fold.range);
        let kind = match fold.kind {
            FoldKind::Comment => Some(lsp::FoldingRangeKind::Comment),
            FoldKind::Includes => Some(lsp::FoldingRangeKind::Imports),
            FoldKind::Conditional => Some(lsp::FoldingRangeKind::Region),
            _ => None,
        };
        lsp::FoldingRange { start_line: start.line, end_line: end.line, kind, ..Default::default() }
    });
    let mut folds: Vec<_> = folds.collect();
    // Editors show one fold marker per line.
    folds.dedup_by_key(|fold| fold.start_line);
    Ok(Some(folds))
}

pub(crate) fn selections(
    file: &RequestFile,
    positions: &[lsp::Position],
) -> Answer<Vec<lsp::SelectionRange>> {
    /// Each range nests in the next, and JSON parsers limit their depth.
    const MAX_STEPS: usize = 64;

    let selection = |&position: &lsp::Position| {
        let ranges = file.analysis.selection_ranges(file.path, file.lines.offset(position))?;
        let innermost = ranges.into_iter().take(MAX_STEPS).rfold(None, |parent, range| {
            Some(Box::new(lsp::SelectionRange { range: file.lines.range(range), parent }))
        });
        let point =
            lsp::SelectionRange { range: lsp::Range::new(position, position), parent: None };
        Ok(innermost.map_or(point, |selection| *selection))
    };
    positions.iter().map(selection).collect::<Cancellable<_>>().map(Some)
}

pub(crate) fn links(file: &RequestFile) -> Answer<Vec<lsp::DocumentLink>> {
    let links = file.analysis.include_links(file.path)?.into_iter().map(|link| lsp::DocumentLink {
        range: file.lines.range(link.range),
        target: file.snapshot.uri(&link.target),
        tooltip: None,
        data: None,
    });
    Ok(Some(links.collect()))
}
