//! Clang's diagnostics: their texts, the substitutions that those share, and their groups.

mod codes;
pub mod groups;
pub mod messages;
pub(crate) mod rules;
pub mod text;

pub use self::codes::ClangDiagnosticCode;
