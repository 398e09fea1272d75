//! The C++ names that are generated from records, and the C++ that spells them: in its own files,
//! and in the strings and code blocks of `.td` files.

mod literals;
mod mention;
mod names;
mod receiver;
mod resolve;
mod uses;
mod words;

pub(crate) use self::literals::Literal;
pub(crate) use self::mention::Certainty;
pub(crate) use self::names::{Declared, declared, names_at, table};
pub(crate) use self::resolve::{Resolved, resolve};
pub(crate) use self::uses::{
    REDEFINED, is_supplied, narrowed, uses_in_cpp, uses_in_literals, uses_in_other_roots,
};
