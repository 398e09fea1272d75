//! Tells a tree's MLIR release from its own headers.

use records::Records;

/// Each stands for the releases up to the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Mlir16,
    Mlir17,
    Mlir19,
    Mlir21,
    Mlir22,
    Mlir23,
}

impl Version {
    /// `None` without MLIR's headers, and for those before 16, whose rules we do not know.
    pub fn of(records: Records<'_>) -> Option<Version> {
        let dialect = records.class("Dialect")?;
        if !dialect.has_field("dependentDialects") || dialect.has_field("emitAccessorPrefix") {
            return None;
        }
        let has = |class| records.class(class).is_some();
        Some(if has("IntValidAlignment") && !dialect.has_field("usePropertiesForAttributes") {
            Version::Mlir23
        } else if has("IntValidAlignment") {
            Version::Mlir22
        } else if has("PropConstraint") {
            Version::Mlir21
        } else if has("ValueSemanticsContainerOf") {
            Version::Mlir19
        } else if has("CppDeprecated") {
            Version::Mlir17
        } else {
            Version::Mlir16
        })
    }
}
