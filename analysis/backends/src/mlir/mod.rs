//! MLIR's definitions and their rules. The model accepts invalid ones, so the editor can show them.

mod builders;
mod codes;
pub mod format;
mod members;
mod naming;
mod operation;
mod predicate;
pub(crate) mod rules;
mod traits;

use records::{Field, List, Record, Value, kind};

use self::builders::{Builder, builders};
use self::codes::{MlirCode, MlirLint};
use self::members::is_attribute_field;
pub use self::members::{Member, MemberKind, Members};
pub(crate) use self::naming::accessor_stem;
pub use self::naming::{cpp_class, is_cpp_keyword};
use self::operation::Operation;
use self::predicate::{Predicate, placeholders};
use self::traits::Trait;
use crate::ods;

/// A string field, unless it is blank. ODS leaves one blank as often as it leaves it unset.
pub fn text(record: Record<'_>, field: Field<kind::string>) -> Option<&str> {
    record.get(field).map(str::trim).filter(|text| !text.is_empty())
}

fn elements(record: Record<'_>, field: Field<kind::list>) -> impl Iterator<Item = Value<'_>> {
    record.get(field).into_iter().flat_map(List::iter)
}

fn strings(record: Record<'_>, field: Field<kind::list>) -> Vec<&str> {
    elements(record, field).filter_map(Value::as_str).collect()
}

/// `dialect.mnemonic` of an operation, or of a type or attribute that has a mnemonic.
pub fn full_name(record: Record<'_>) -> Option<String> {
    let (dialect, mnemonic) = match record.get(ods::Op::opDialect) {
        Some(dialect) => (dialect, record.get(ods::Op::opName)?),
        None => (record.get(ods::TypeDef::dialect)?, record.get(ods::AttrOrTypeDef::mnemonic)?),
    };
    let prefix = dialect.get(ods::Dialect::name)?;
    Some(if prefix.is_empty() { mnemonic.to_owned() } else { format!("{prefix}.{mnemonic}") })
}
