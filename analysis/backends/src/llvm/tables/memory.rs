//! The memory that an intrinsic may touch.

use records::Record;

use crate::td;

// Kinds of memory, as bits of a set.
const ARGUMENTS: u8 = 1;
const INACCESSIBLE: u8 = 2;
const FIRST_OF_TARGET: u8 = 4;
const SECOND_OF_TARGET: u8 = 8;
const OTHER: u8 = 16;
const ALL: u8 = u8::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MemoryAccess {
    read: u8,
    written: u8,
}

impl MemoryAccess {
    /// That of an intrinsic with no properties.
    pub(crate) const ANY: MemoryAccess = MemoryAccess { read: ALL, written: ALL };

    pub(crate) fn of(intrinsic: Record<'_>) -> MemoryAccess {
        intrinsic.records(td::Intrinsic::IntrProperties).fold(Self::ANY, Self::narrowed_by)
    }

    pub(crate) fn narrowed_by(self, property: Record<'_>) -> MemoryAccess {
        let listed = |field| property.records(field).fold(0, |set, it| set | location(it));
        let (read, written) = match property.given_name() {
            "IntrNoMem" => (0, 0),
            "IntrReadMem" => (ALL, 0),
            "IntrWriteMem" => (0, ALL),
            "IntrArgMemOnly" => (ARGUMENTS, ARGUMENTS),
            "IntrInaccessibleMemOnly" => (INACCESSIBLE, INACCESSIBLE),
            "IntrInaccessibleMemOrArgMemOnly" => {
                (ARGUMENTS | INACCESSIBLE, ARGUMENTS | INACCESSIBLE)
            }
            _ if property.is_a(td::IntrRead) => (listed(td::IntrRead::MemLoc), ALL),
            _ if property.is_a(td::IntrWrite) => (ALL, listed(td::IntrWrite::MemLoc)),
            _ => (ALL, ALL),
        };
        MemoryAccess { read: self.read & read, written: self.written & written }
    }

    pub(crate) fn reads(self) -> bool {
        self.read != 0
    }

    pub(crate) fn writes(self) -> bool {
        self.written != 0
    }
}

fn location(record: Record<'_>) -> u8 {
    match record.given_name() {
        "ArgMem" => ARGUMENTS,
        "InaccessibleMem" => INACCESSIBLE,
        "TargetMem0" => FIRST_OF_TARGET,
        "TargetMem1" => SECOND_OF_TARGET,
        _ => OTHER,
    }
}
