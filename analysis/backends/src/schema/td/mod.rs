//! LLVM's classes.

mod assembly;
mod combiners;
mod equivalents;
mod instructions;
mod registers;
mod scheduling;
mod selection;
mod tables;

pub use self::assembly::*;
pub use self::combiners::*;
pub use self::equivalents::*;
pub use self::instructions::*;
pub use self::registers::*;
pub use self::scheduling::*;
pub use self::selection::*;
pub use self::tables::*;

pub(crate) const PARTS: &[&[super::ClassEntry]] = &[
    assembly::CLASSES,
    combiners::CLASSES,
    equivalents::CLASSES,
    instructions::CLASSES,
    registers::CLASSES,
    scheduling::CLASSES,
    selection::CLASSES,
    tables::CLASSES,
];
