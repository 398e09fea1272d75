//! What a name means, and where records and values come from. Nothing here knows of a feature.

pub(crate) mod calls;
pub(crate) mod combines;
pub(crate) mod computed_names;
mod cursor;
mod dag_purpose;
mod declarations;
mod definition;
pub(crate) mod dependents;
pub(crate) mod digests;
mod feature_checks;
pub(crate) mod generated;
pub(crate) mod imports;
mod inclusions;
pub(crate) mod instregex;
pub(crate) mod mlir;
pub(crate) mod operands;
pub(crate) mod origins;
pub(crate) mod patterns;
mod record_users;
mod root_view;
pub(crate) mod substitutions;
mod tally;
pub(crate) mod template_values;
mod union_find;
pub(crate) mod usages;

pub(crate) use self::cursor::Cursor;
pub(crate) use self::dag_purpose::{DagPurpose, dag_purpose};
pub(crate) use self::declarations::{Declaration, declarations, statements};
pub(crate) use self::definition::{Definition, definition_at};
pub(crate) use self::feature_checks::FeatureChecks;
pub(crate) use self::inclusions::{
    includes, inclusion_at, main_inclusion, open_roots, parsed_alone,
};
pub(crate) use self::operands::Spelling;
pub(crate) use self::origins::{FieldHistory, InstantiationTrace, records_defined_at};
pub(crate) use self::record_users::record_users;
pub(crate) use self::root_view::RootView;
pub(crate) use self::tally::{Share, Tally, spread};

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Whether a name can be written without quotes.
pub(crate) fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_word_char)
}
