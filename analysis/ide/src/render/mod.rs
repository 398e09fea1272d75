//! Text that several features show.

mod columns;
mod excerpt;
pub(crate) mod fields;
pub(crate) mod glossary;
mod markdown;
mod rows;
pub(crate) mod timing;

pub use self::columns::columns;
pub(crate) use self::excerpt::{Excerpt, excerpt, one_line, short_label};
pub(crate) use self::fields::label;
pub(crate) use self::markdown::{
    c_block, code_block, code_span, escaped, link, printable, prose, text_block,
};
pub(crate) use self::rows::{Row, binding_text};
