//! Lines and columns for the machine-readable formats.

use ide::{Analysis, Location, TextSize, WideEncoding};
use serde::Serialize;

use super::CliResult;

/// Counted from 1, in characters. The end is exclusive.
#[derive(Serialize)]
pub(super) struct Span {
    file: String,
    pub(super) line: u32,
    pub(super) column: u32,
    pub(super) end_line: u32,
    pub(super) end_column: u32,
}

impl Span {
    pub(super) fn of(analysis: &Analysis, location: &Location) -> CliResult<Span> {
        let lines = analysis.line_index(&location.path)?;
        let position = |offset: TextSize| {
            let lines = lines.as_ref()?;
            let wide = lines.to_wide(WideEncoding::Utf32, lines.try_line_col(offset)?)?;
            Some((wide.line + 1, wide.col + 1))
        };
        let (line, column) = position(location.range.start()).unwrap_or((1, 1));
        let (end_line, end_column) = position(location.range.end()).unwrap_or((line, column));
        Ok(Span { file: location.path.display().to_string(), line, column, end_line, end_column })
    }
}
