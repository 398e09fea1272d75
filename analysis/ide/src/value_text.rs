//! A value in a few characters.

use records::store::{Kind, Store, ValueId};

pub(crate) const MAX_BINARY_DIGITS: usize = 32;

/// Any value on one short line, with bits as a binary number.
pub(crate) fn excerpt(store: &Store, value: ValueId) -> String {
    match (store.values.parts_of(Kind::Bits, value), store.values.to_int(value)) {
        (Some(bits @ [_, ..]), Some(number)) if bits.len() <= MAX_BINARY_DIGITS => {
            format!("0b{number:0width$b}", width = bits.len())
        }
        (Some([_, ..]), Some(number)) => format!("{number:#x}"),
        (Some(bits @ [_, ..]), _) if bits.iter().all(|&bit| bit == ValueId::UNSET) => {
            "?".to_owned()
        }
        _ => store.excerpt(value),
    }
}
