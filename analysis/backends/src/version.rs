//! Tells a tree's LLVM release from its own headers.

use records::Records;

/// Each stands for the releases whose headers cannot be told apart by the marks below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Version {
    /// 16 and 17.
    Llvm16,
    /// 18 and 19.
    Llvm19,
    /// 20 and 21.
    Llvm21,
    Llvm22,
    /// Anything newer.
    Llvm23,
}

impl Version {
    pub fn of(records: Records<'_>) -> Version {
        let write_resources = records.class("ProcWriteResources");
        if records.class("RegisterByHwMode").is_some() {
            Version::Llvm23
        } else if records.class("RegClassByHwMode").is_some() {
            Version::Llvm22
        } else if write_resources.is_some_and(|class| class.has_field("ResourceCycles")) {
            Version::Llvm16
        } else if records.def("SDNPWantRoot").is_some() {
            Version::Llvm19
        } else {
            Version::Llvm21
        }
    }
}
