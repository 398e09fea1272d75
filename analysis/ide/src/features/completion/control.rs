//! The keyword and the codes of a control comment.

use records::Severity;
use records::replay::Evaluation;
use syntax::TextSize;

use super::completer::{Candidate, Completer, Rank};
use super::{CompletionKind, Completions};
use crate::control::{ALLOW, ALLOW_FILE, after_marker};

/// `typed` is the comment up to the cursor.
pub(super) fn complete(typed: &str, cursor: TextSize) -> Option<Completions> {
    let typed = after_marker(typed).filter(|it| !it.contains(')'))?;
    let (word, candidates) = match typed.split_once('(') {
        None => (typed, vec![(ALLOW, "in the next statement"), (ALLOW_FILE, "in this file")]),
        Some((_, list)) => {
            let codes =
                project::all_codes().into_iter().filter(|it| it.severity() != Severity::Error);
            (
                list.rsplit([',', ' ']).next()?,
                codes.map(|it| (it.name(), it.family().name())).collect(),
            )
        }
    };
    let evaluation = Evaluation::default();
    let mut cx = Completer::new(&evaluation, None, word);
    for (label, detail) in candidates {
        cx.add(label, Rank::Local, Candidate::Plain(CompletionKind::Keyword, detail.to_owned()));
    }
    Some(cx.finish(cursor))
}
