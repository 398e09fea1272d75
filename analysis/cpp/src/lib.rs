//! Finds names in C++, with no compiler and no build. Nothing here knows of TableGen or the disk.
//!
//! The *index* tells which files may hold a name, and a *scan* of those tells where and as what.

mod directive;
mod index;
mod lexer;
mod occurrence;
mod scan;
#[cfg(test)]
mod tests;

pub use self::directive::includes;
pub use self::index::{FileOccurrences, Paste, SourceFile, Sources, is_source};
pub use self::lexer::{Token, TokenKind, tokenize};
pub use self::occurrence::{InMacro, Occurrence, Role, Scope};
pub use self::scan::{Tokens, occurrence_at, occurrences};
