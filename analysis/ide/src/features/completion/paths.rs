//! The path of an `include`, one folder at a time.

use project::{Db, File};
use records::replay::Evaluation;
use syntax::TextSize;

use super::completer::{Candidate, Completer, Rank};
use super::{CompletionKind, Completions};

const MAX_ENTRIES: usize = 10_000;

pub(super) fn complete(db: &dyn Db, file: File, typed: &str, cursor: TextSize) -> Completions {
    let (inner, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let evaluation = Evaluation::default();
    let mut cx = Completer::new(&evaluation, None, start);
    for folder in project::include_folders(db, file, typed) {
        for entry in db.file_system().list(&folder.join(inner)).take(MAX_ENTRIES) {
            let Some(name) = entry.file_name().and_then(|it| Some(it.to_str()?.to_owned())) else {
                continue;
            };
            let needs_escape = |letter: char| letter.is_control() || matches!(letter, '"' | '\\');
            if name.starts_with('.') || name.contains(needs_escape) || !cx.matches(&name) {
                continue;
            }
            let origin = folder.display().to_string();
            if name.ends_with(".td") {
                cx.add(name, Rank::Local, Candidate::Plain(CompletionKind::File, origin));
            } else if db.file_system().is_folder(&entry) {
                cx.add(name + "/", Rank::Global, Candidate::Plain(CompletionKind::Folder, origin));
            }
        }
    }
    cx.finish(cursor)
}
