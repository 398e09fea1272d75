//! Typed views of MLIR's definitions. They judge nothing, so the editor can show faulty ones too.

mod builders;
mod codes;
pub mod format;
mod members;
mod operation;
pub(crate) mod rules;
mod traits;
mod version;

use records::{Record, Value};

pub use self::builders::{Builder, builders};
pub use self::codes::MlirCode;
pub use self::members::{Member, Members, Role, camel_case};
pub use self::operation::Operation;
pub use self::traits::{Trait, placeholders};
pub use self::version::Version;

pub const OPERATION: &str = "Op";
/// The class of type and attribute definitions.
pub const DEFINITION: &str = "AttrOrTypeDef";

/// The strings in a list field.
pub fn strings<'w>(record: Record<'w>, field: &str) -> Vec<&'w str> {
    record.list(field).into_iter().flat_map(|list| list.iter()).filter_map(Value::as_str).collect()
}

/// A string field that says something. ODS leaves one blank as often as it leaves it unset.
pub fn text<'w>(record: Record<'w>, field: &str) -> Option<&'w str> {
    record.str(field).map(str::trim).filter(|text| !text.is_empty())
}

/// `dialect.mnemonic` of an operation, or of a type or attribute that has a mnemonic.
pub fn full_name(record: Record<'_>) -> Option<String> {
    let (dialect, mnemonic) = match record.record("opDialect") {
        Some(dialect) => (dialect, record.str("opName")?),
        None => (record.record("dialect")?, record.str("mnemonic")?),
    };
    Some(match dialect.str("name")? {
        "" => mnemonic.to_owned(),
        prefix => format!("{prefix}.{mnemonic}"),
    })
}
