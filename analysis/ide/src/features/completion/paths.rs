//! The path of an `include`, one folder at a time.

use std::fs;
use std::path::PathBuf;

use records::replay::Evaluation;
use syntax::TextSize;

use super::completer::{Candidate, Completer, Rank};
use super::{CompletionKind, Completions};

const MAX_ENTRIES: usize = 10_000;

pub(super) fn complete(folders: &[PathBuf], typed: &str, cursor: TextSize) -> Completions {
    let (inner, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let evaluation = Evaluation::default();
    let mut cx = Completer::new(&evaluation, None, start);
    for folder in folders {
        let entries = fs::read_dir(folder.join(inner)).into_iter().flatten().flatten();
        for entry in entries.take(MAX_ENTRIES) {
            let Ok(name) = entry.file_name().into_string() else { continue };
            let needs_escape = |letter: char| letter.is_control() || matches!(letter, '"' | '\\');
            if name.starts_with('.') || name.contains(needs_escape) || !cx.matches(&name) {
                continue;
            }
            let origin = folder.display().to_string();
            if name.ends_with(".td") {
                cx.add(name, Rank::Local, Candidate::Plain(CompletionKind::File, origin));
            } else if entry.path().is_dir() {
                cx.add(name + "/", Rank::Global, Candidate::Plain(CompletionKind::Folder, origin));
            }
        }
    }
    cx.finish(cursor)
}
