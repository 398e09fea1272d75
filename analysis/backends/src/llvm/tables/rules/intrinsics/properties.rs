//! An intrinsic's `IntrProperties`.

use records::{Finding, Record};

use crate::llvm::tables::TableCode::*;
use crate::{Checked, error_free, td};

// Kinds of memory, as bits of a set.
const ARGUMENTS: u8 = 1;
const INACCESSIBLE: u8 = 2;
const ALL: u8 = u8::MAX;

pub(super) fn check(intrinsic: Record<'_>) -> Checked<()> {
    let (mut reads, mut writes) = (ALL, ALL);
    let mut described = Vec::new();
    for (index, property) in intrinsic.records(td::Intrinsic::IntrProperties).enumerate() {
        let invalid = |problem: &str| {
            let message = format!("`{property}` on `{intrinsic}` {problem}");
            let place = intrinsic.place().field(td::Intrinsic::IntrProperties).element(index);
            Err(Finding::new(InvalidIntrinsicProperty, place, message).into())
        };
        if let Some(argument) = error_free(property)?.get(td::ImmArg::ArgNo) {
            if argument < 0 {
                return invalid("is for a negative argument; arguments count from 0");
            }
            if property.is_a(td::ArgInfo) {
                if described.contains(&argument) {
                    return invalid("is the second for its argument; merge the two");
                }
                described.push(argument);
            }
            continue;
        }
        let (may_read, may_write) = match property.given_name() {
            "IntrReadMem" if reads == 0 => return invalid(&ruled_out("reading")),
            "IntrWriteMem" if writes == 0 => return invalid(&ruled_out("writing")),
            name => memory_allowed_by(name),
        };
        (reads, writes) = (reads & may_read, writes & may_write);
    }
    Ok(())
}

fn ruled_out(access: &str) -> String {
    format!("follows a property that rules out {access}; to both read and write, give neither")
}

/// What may still be read, and what written.
fn memory_allowed_by(property: &str) -> (u8, u8) {
    match property {
        "IntrNoMem" => (0, 0),
        "IntrReadMem" => (ALL, 0),
        "IntrWriteMem" => (0, ALL),
        "IntrArgMemOnly" => (ARGUMENTS, ARGUMENTS),
        "IntrInaccessibleMemOnly" => (INACCESSIBLE, INACCESSIBLE),
        _ => (ALL, ALL),
    }
}
