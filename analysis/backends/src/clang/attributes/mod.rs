//! Clang's attributes: what the generators that read `Attr.td` demand.

mod codes;
pub(crate) mod rules;
mod spelling;
mod subject;

pub use self::spelling::{Spelling, spellings};
pub use self::subject::subject_wording;
