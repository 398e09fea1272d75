//! Folding, selection ranges and the links of includes.

use std::path::Path;

use ide::{Cancellable, FoldKind};
use tower_lsp::lsp_types as lsp;

use crate::lsp::state::Snapshot;

pub(in crate::lsp) fn folds(
    snapshot: &Snapshot,
    path: &Path,
) -> Cancellable<Option<Vec<lsp::FoldingRange>>> {
    let Some(lines) = snapshot.lines(path)? else { return Ok(None) };
    let folds = snapshot.analysis.folds(path)?.into_iter().map(|fold| {
        let lsp::Range { start, end } = lines.range(fold.range);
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

pub(in crate::lsp) fn selections(
    snapshot: &Snapshot,
    path: &Path,
    positions: &[lsp::Position],
) -> Cancellable<Option<Vec<lsp::SelectionRange>>> {
    /// Each range nests in the next, and JSON parsers limit their depth.
    const MAX_STEPS: usize = 64;

    let Some(lines) = snapshot.lines(path)? else { return Ok(None) };
    let selection = |&position: &lsp::Position| {
        let ranges = snapshot.analysis.selection_ranges(path, lines.offset(position))?;
        let innermost = ranges.into_iter().take(MAX_STEPS).rfold(None, |parent, range| {
            Some(Box::new(lsp::SelectionRange { range: lines.range(range), parent }))
        });
        let point =
            lsp::SelectionRange { range: lsp::Range::new(position, position), parent: None };
        Ok(innermost.map_or(point, |selection| *selection))
    };
    positions.iter().map(selection).collect::<Cancellable<_>>().map(Some)
}

pub(in crate::lsp) fn links(
    snapshot: &Snapshot,
    path: &Path,
) -> Cancellable<Option<Vec<lsp::DocumentLink>>> {
    let Some(lines) = snapshot.lines(path)? else { return Ok(None) };
    let links = snapshot.analysis.include_links(path)?.into_iter().map(|link| lsp::DocumentLink {
        range: lines.range(link.range),
        target: snapshot.uri(&link.target),
        tooltip: None,
        data: None,
    });
    Ok(Some(links.collect()))
}
