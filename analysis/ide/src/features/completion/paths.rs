//! The path of an `include`, one folder at a time.

use std::fs;
use std::path::PathBuf;

use records::store::Store;
use syntax::TextSize;

use super::offers::{Candidate, Offers, Rank};
use super::{CompletionKind, Completions};

const MOST_ENTRIES: usize = 10_000;

pub(super) fn complete(folders: &[PathBuf], typed: &str, cursor: TextSize) -> Completions {
    let (inner, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let store = Store::new();
    let mut offers = Offers::new(&store, start);
    for folder in folders {
        let entries = fs::read_dir(folder.join(inner)).into_iter().flatten().flatten();
        for entry in entries.take(MOST_ENTRIES) {
            let Ok(name) = entry.file_name().into_string() else { continue };
            let needs_escape = |letter: char| letter.is_control() || matches!(letter, '"' | '\\');
            if name.starts_with('.') || name.contains(needs_escape) || !offers.matches(&name) {
                continue;
            }
            let origin = folder.display().to_string();
            if name.ends_with(".td") {
                offers.add(name, Rank::Local, Candidate::Plain(CompletionKind::File, origin));
            } else if entry.path().is_dir() {
                offers.add(
                    name + "/",
                    Rank::Global,
                    Candidate::Plain(CompletionKind::Folder, origin),
                );
            }
        }
    }
    offers.finish(cursor)
}
