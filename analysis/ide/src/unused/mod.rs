//! Template arguments and local variables that nothing reads.

mod locals;
#[cfg(test)]
mod tests;
pub(crate) mod unread;

use project::{Db, RootId, UnusedCode};
use records::{Code, Diagnostic, Family};

pub(crate) fn locals(db: &dyn Db, root: RootId<'_>, families: &[Family]) -> Vec<Diagnostic> {
    if families.contains(&Family::Lints) { locals::unused(db, root).clone() } else { Vec::new() }
}

/// Whether an editor should dim the text that a diagnostic with this code stands on.
pub fn marks_unnecessary_code(code: Code) -> bool {
    UnusedCode::ALL.iter().any(|it| it.name() == code.name())
}
