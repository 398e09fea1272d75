//! The smaller backends, each of which turns the records of one class into a table or a function.

mod codes;
mod entries;
mod memory;
pub(crate) mod rules;

pub use self::codes::TableCode;
pub(crate) use self::memory::MemoryAccess;
