//! Rows as plain text in columns, each ending in `path:line:column`.

use std::fmt::Write;
use std::path::Path;

use crate::ide::View;
use crate::ide::origins::Row;

/// A row that is longer does not widen the others.
const MAX_WIDTH: usize = 64;

/// Paths under `base` are given relative to it.
pub(super) fn table(view: &View<'_>, base: &Path, heading: &str, rows: &[Row]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let cell = |row: &Row| {
        let cell = format!("{}{}  {}", "  ".repeat(row.depth + 1), row.code, row.remark);
        cell.trim_end().to_owned()
    };
    let widths = rows.iter().map(|row| cell(row).chars().count());
    let width = widths.filter(|&width| width <= MAX_WIDTH).max().unwrap_or_default();
    let mut text = format!("\n{heading}\n");
    for row in rows {
        let (path, line, column) = view.position(row.site);
        let path = path.strip_prefix(base).unwrap_or(path).to_string_lossy().replace('\n', "\\n");
        _ = writeln!(text, "{:width$}  {path}:{line}:{column}", cell(row));
    }
    text
}
