//! An intrinsic's `IntrProperties`.

use records::{Finding, Record};

use crate::llvm::tables::MemoryAccess;
use crate::llvm::tables::TableCode::*;
use crate::{Checked, error_free, td};

pub(super) fn check(intrinsic: Record<'_>) -> Checked<()> {
    let mut access = MemoryAccess::ANY;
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
        match property.given_name() {
            "IntrReadMem" if !access.reads() => return invalid(&ruled_out("reading")),
            "IntrWriteMem" if !access.writes() => return invalid(&ruled_out("writing")),
            _ => access = access.narrowed_by(property),
        }
    }
    Ok(())
}

fn ruled_out(access: &str) -> String {
    format!("follows a property that rules out {access}; to both read and write, give neither")
}
