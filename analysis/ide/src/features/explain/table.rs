//! Rows of code, each with its place, as plain text for a terminal or for an editor's pane.

use std::fmt::Write;
use std::path::Path;

use records::Location;
use syntax::{TextRange, TextSize};

use crate::render::{Row, printable};
use crate::semantics::RootView;

pub(super) const MAX_ROWS: usize = 1000;
/// A cell that is longer does not widen its column.
const MAX_WIDTH: usize = 64;
/// The columns of half an editor's window.
const PANE_WIDTH: usize = 42;

/// Text for a narrow pane. A place is a file's name and a line, and links to the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LinkedText {
    pub text: String,
    pub links: Vec<(TextRange, Location)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Table {
    heading: &'static str,
    rows: Vec<PlacedRow>,
    is_cut: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct PlacedRow {
    indent: String,
    code: String,
    remark: String,
    location: Location,
    line: usize,
    column: usize,
}

impl Table {
    pub(super) fn new(view: &RootView<'_>, heading: &'static str, rows: &[Row]) -> Table {
        let place = |row: &Row| {
            let ((_, line, column), location) = (view.position(row.site), view.location(row.site));
            let (code, remark) = (row.code.clone(), row.remark.clone());
            PlacedRow { indent: "  ".repeat(row.depth + 1), code, remark, location, line, column }
        };
        let is_cut = rows.len() > MAX_ROWS;
        Table { heading, rows: rows.iter().take(MAX_ROWS).map(place).collect(), is_cut }
    }

    /// In columns, each row ending in `path:line:column`. Paths under `base` are relative to it.
    pub(super) fn wide(&self, base: &Path) -> String {
        let code_width = width(self.rows.iter().map(PlacedRow::indented));
        let remark_width = width(self.rows.iter().map(|row| row.remark.clone()));
        let mut text = self.opening();
        for row @ PlacedRow { remark, location: Location { path, .. }, line, column, .. } in
            &self.rows
        {
            _ = write!(text, "{:code_width$}  ", row.indented());
            if remark_width > 0 || !remark.is_empty() {
                _ = write!(text, "{remark:remark_width$}  ");
            }
            _ = writeln!(
                text,
                "{}:{line}:{column}",
                shown(path.strip_prefix(base).unwrap_or(path))
            );
        }
        text + self.ending()
    }

    /// Each place starts a comment: beside the code if all rows fit the pane, or else below it.
    pub(super) fn append_narrow(&self, to: &mut LinkedText) {
        let code_width = self.rows.iter().map(|row| row.indented().chars().count()).max();
        let code_width = code_width.unwrap_or_default();
        let fits = self.rows.iter().all(|row| {
            code_width + format!("  // {}{}", row.place(), row.after_place()).chars().count()
                <= PANE_WIDTH
        });
        to.text += &self.opening();
        for row in &self.rows {
            to.text += &printable(&match fits {
                true => format!("{:code_width$}  // ", row.indented()),
                false => format!("{}\n{}  // ", row.indented(), row.indent),
            });
            let place = row.place();
            let range = TextRange::at(TextSize::of(&to.text), TextSize::of(&place));
            to.links.push((range, row.location.clone()));
            _ = writeln!(to.text, "{place}{}", printable(&row.after_place()));
        }
        to.text += self.ending();
    }

    fn opening(&self) -> String {
        if self.rows.is_empty() { String::new() } else { format!("\n{}\n", self.heading) }
    }

    fn ending(&self) -> &'static str {
        if self.is_cut { "  …\n" } else { "" }
    }
}

impl PlacedRow {
    fn indented(&self) -> String {
        format!("{}{}", self.indent, self.code)
    }

    fn after_place(&self) -> String {
        if self.remark.is_empty() { String::new() } else { format!(", {}", self.remark) }
    }

    fn place(&self) -> String {
        let name = Path::new(self.location.path.file_name().unwrap_or_default());
        printable(&format!("{}:{}", shown(name), self.line))
    }
}

fn shown(path: &Path) -> String {
    path.to_string_lossy().replace('\n', "\\n")
}

fn width(cells: impl Iterator<Item = String>) -> usize {
    let widths = cells.map(|cell| cell.chars().count());
    widths.filter(|&width| width <= MAX_WIDTH).max().unwrap_or_default()
}
