//! The hierarchies of Clang's AST nodes, each with a header of its own.

pub mod decls {
    schema! { class DeclNode { record Base; bit Abstract; } }
}

pub mod stmts {
    schema! { class StmtNode { record Base; bit Abstract; } }
}

pub mod comments {
    schema! { class CommentNode { record Base; bit Abstract; } }
}

pub mod types {
    schema! {
        class TypeNode { record Base; bit Abstract; }
        class AttrSubject {}
        class AlwaysDependent {}
        class NeverCanonical {}
        class NeverCanonicalUnlessDependent {}
    }
}

/// The fields are the same in all four.
pub use self::stmts::StmtNode::{Abstract, Base};
use crate::schema::RequiredFields;

pub(crate) static NODE: RequiredFields = required_fields![stmts::StmtNode: Abstract];
