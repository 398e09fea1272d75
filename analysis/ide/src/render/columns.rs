//! Plain text in aligned columns.

use std::fmt::Write;

/// A cell that is longer does not widen its column.
const MAX_WIDTH: usize = 56;

/// All rows have the same length. A column that is empty in each is left out.
pub fn columns(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.clone().filter(|&it| it <= MAX_WIDTH).max().or(widths.min()).unwrap_or_default()
    };
    let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(width));
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (cell, &width) in
            row.iter().zip(&widths).filter(|(cell, width)| **width > 0 || !cell.is_empty())
        {
            _ = write!(line, "{:width$}  ", cell.replace('\n', "\\n"));
        }
        _ = writeln!(text, "{}", line.trim_end());
    }
    text
}
