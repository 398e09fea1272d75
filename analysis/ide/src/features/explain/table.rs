//! Rows as plain text in columns, each ending in `path:line:column`.

use std::fmt::Write;
use std::path::Path;

use crate::render::Row;
use crate::semantics::RootView;

pub(super) const MAX_ROWS: usize = 1000;
/// A cell that is longer does not widen its column.
const MAX_WIDTH: usize = 64;

/// Paths under `base` are given relative to it.
pub(super) fn table(view: &RootView<'_>, base: &Path, heading: &str, rows: &[Row]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let (rows, rest) = rows.split_at(rows.len().min(MAX_ROWS));
    let code = |row: &Row| format!("{}{}", "  ".repeat(row.depth + 1), row.code);
    let code_width = width(rows.iter().map(code));
    let remark_width = width(rows.iter().map(|row| row.remark.clone()));
    let mut text = format!("\n{heading}\n");
    for row in rows {
        let (path, line, column) = view.position(row.site);
        let path = path.strip_prefix(base).unwrap_or(path).to_string_lossy().replace('\n', "\\n");
        _ = write!(text, "{:code_width$}  ", code(row));
        if remark_width > 0 || !row.remark.is_empty() {
            _ = write!(text, "{:remark_width$}  ", row.remark);
        }
        _ = writeln!(text, "{path}:{line}:{column}");
    }
    text + if rest.is_empty() { "" } else { "  …\n" }
}

fn width(cells: impl Iterator<Item = String>) -> usize {
    let widths = cells.map(|cell| cell.chars().count());
    widths.filter(|&width| width <= MAX_WIDTH).max().unwrap_or_default()
}
