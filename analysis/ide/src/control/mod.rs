//! Control comments, such as `// tablegen-analyzer: allow(CODE)`.

mod parser;
mod scope;
#[cfg(test)]
mod tests;

use std::path::Path;

use project::CommentCode::InvalidControlComment;
use project::{Db, File};
use records::program::ParsedFile;
use records::{Code, Diagnostic, Location, Severity};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{SyntaxKind, SyntaxToken, TextRange, TextSize};

pub(crate) use self::parser::{ALLOW, ALLOW_FILE, MARKER, after_marker};
use self::parser::{Allow, Problem};
use self::scope::Scopes;
pub(crate) use self::scope::{statements_around, token_at};
use crate::range_set::RangeSet;

/// Drops what the comments of `files` allow, and may add what is wrong with those comments. What
/// is an error, by itself or by the levels that apply to `root`, stays.
pub(crate) fn apply(
    db: &dyn Db,
    root: File,
    files: &[(&Path, &ParsedFile)],
    reports_problems: bool,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let levels = &project::settings_for(db, root).levels;
    let may_be_silenced = |Diagnostic { code, .. }: &Diagnostic| {
        code.severity() != Severity::Error
            && levels.get(code.name()) != Some(&Some(Severity::Error))
    };
    let warned = diagnostics.iter().filter(|it| may_be_silenced(it));
    let warned = FxHashSet::from_iter(warned.map(|it| it.location.path.clone()));
    let (mut allowed, mut seen) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
    for &(path, parsed) in files {
        let is_needed = reports_problems || warned.contains(path);
        if !is_needed || !has_marker(db, db.file(path)) || !seen.insert(std::ptr::from_ref(parsed))
        {
            continue;
        }
        let (scopes, problems) = read(parsed);
        for (code, scope) in scopes {
            allowed.entry((path, code.name())).or_default().push(scope);
        }
        for Problem { range, message, .. } in problems.into_iter().filter(|_| reports_problems) {
            let location = Location { path: path.to_owned(), range };
            diagnostics.push(Diagnostic::new(InvalidControlComment, location, message));
        }
    }
    let allowed = allowed.into_iter().map(|(key, scopes)| (key, RangeSet::from_iter(scopes)));
    let allowed = FxHashMap::from_iter(allowed);
    diagnostics.retain(|it| {
        let scopes = allowed.get(&(it.location.path.as_path(), it.code.name()));
        let start = TextRange::empty(it.location.range.start());
        !(may_be_silenced(it) && scopes.is_some_and(|scopes| scopes.overlaps(start)))
    });
}

/// Spares most files their syntax tree.
#[salsa::tracked(returns(copy))]
pub(crate) fn has_marker(db: &dyn Db, file: File) -> bool {
    file.text(db).contains(MARKER)
}

/// Each allowed code with the text that it is allowed in, and the faults of the comments.
pub(crate) fn read(parsed: &ParsedFile) -> (Vec<(Code, TextRange)>, Vec<Problem>) {
    let (mut allowed, mut problems) = (Vec::new(), Vec::new());
    let (mut scopes, known) = (Scopes::new(parsed), project::all_codes());
    for comment in marked_comments(parsed) {
        let range = comment.text_range();
        let Some(Allow { is_for_file, codes, keyword }) =
            parser::parse(comment.text(), range.start(), &known, &mut problems)
        else {
            continue;
        };
        let whole = TextRange::up_to(TextSize::new(u32::MAX));
        match if is_for_file { Some(whole) } else { scopes.of(range) } {
            Some(scope) => allowed.extend(codes.into_iter().map(|code| (code, scope))),
            None => problems.push(Problem::new(
                keyword,
                "no statement follows this comment, so it silences nothing; move it before one, \
                 or to the end of the line with the warning",
            )),
        }
    }
    (allowed, problems)
}

fn marked_comments(parsed: &ParsedFile) -> Vec<SyntaxToken> {
    let offsets = parsed.text.match_indices(MARKER).map(|(at, _)| TextSize::new(at as u32));
    let tokens = offsets.filter_map(|offset| token_at(parsed, offset));
    let mut comments = Vec::from_iter(tokens.filter(|it| it.kind() == SyntaxKind::Comment));
    comments.dedup();
    comments
}
