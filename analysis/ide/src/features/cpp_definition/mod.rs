//! From a string or a code block to the hand-written C++ that it names.

mod code;
mod methods;
#[cfg(test)]
mod tests;

use std::path::Path;

use cpp::{FileOccurrences, Occurrence};
use records::Location;

use crate::semantics::Cursor;
use crate::semantics::generated::Literal;

pub(super) fn definition(cursor: &Cursor<'_>, path: &Path) -> Option<Vec<Location>> {
    let path = cursor.db.file(path).path(cursor.db);
    let literal = Literal::at(path, cursor.parsed_file(), cursor.offset)?;
    let word = cpp::occurrence_at(literal.text, cursor.offset - literal.range.start())?;
    let named = methods::named_at(cursor, &word);
    Some(match named.is_empty() {
        true => code::definitions(cursor, path, literal, &word),
        false => methods::definitions(cursor, &named),
    })
}

/// The occurrences with the highest rank. Those with none are out.
fn best<Rank: Ord>(
    files: &[FileOccurrences],
    rank: impl Fn(&Path, &Occurrence) -> Option<Rank>,
) -> Vec<(&Path, &Occurrence)> {
    let all = files.iter().flat_map(|file| file.occurrences.iter().map(|it| (&*file.path, it)));
    let ranked = Vec::from_iter(all.filter_map(|(path, it)| Some((rank(path, it)?, (path, it)))));
    let highest = ranked.iter().map(|(rank, _)| rank).max();
    ranked.iter().filter(|(rank, _)| Some(rank) == highest).map(|(_, found)| *found).collect()
}

fn locations(found: Vec<(&Path, &Occurrence)>) -> Vec<Location> {
    found
        .into_iter()
        .map(|(path, it)| Location { path: path.to_owned(), range: it.range })
        .collect()
}
