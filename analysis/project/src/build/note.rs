//! The note on a build file that could not be read.

use std::path::Path;

use records::{Diagnostic, Location};
use syntax::TextRange;

use crate::codes::ProjectCode;

pub(super) fn unreadable(path: &Path, range: TextRange, reason: &str) -> Diagnostic {
    let message = format!("this build file could not be read in full: {reason}");
    let location = Location { path: path.to_owned(), range };
    Diagnostic::new(ProjectCode::UnreadableBuildFile, location, message)
}
