//! What an attribute may be written on.

use records::Record;

use crate::clang::links::lineage;
use crate::schema::clang::attr::SubsetSubject::{Base, DiagSpelling};

/// What Clang's messages call a subject, such as `local variables`: its own words, or a base's.
pub fn subject_wording(subject: Record<'_>) -> Option<&str> {
    let mut wordings = lineage(subject, Base).into_iter().map_while(|it| it.get(DiagSpelling));
    wordings.find(|it| !it.is_empty())
}
