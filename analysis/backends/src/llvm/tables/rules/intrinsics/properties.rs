//! An intrinsic's `IntrProperties`.

use records::{Class, Finding, Record};
use rustc_hash::FxHashSet;

use crate::llvm::tables::MemoryAccess;
use crate::llvm::tables::TableCode::*;
use crate::td::IntrRead::MemLoc;
use crate::{Checked, Context, error_free, release, td};

pub(super) fn check<'w>(intrinsic: Record<'w>, unknown: &FxHashSet<Record<'w>>) -> Checked<()> {
    let mut access = MemoryAccess::ANY;
    let mut described = Vec::new();
    for (index, property) in intrinsic.records(td::Intrinsic::IntrProperties).enumerate() {
        let place = || intrinsic.place().field(td::Intrinsic::IntrProperties).element(index);
        let invalid = |problem: &str| {
            let message = format!("`{property}` on `{intrinsic}` {problem}");
            Err(Finding::new(InvalidIntrinsicProperty, place(), message).into())
        };
        if !unknown.is_empty()
            && let Some(named) =
                property.records(MemLoc).chain([property]).find(|it| unknown.contains(it))
        {
            let message = format!(
                "`llvm-tblgen` does not know `{named}`; use one of LLVM's own, or add it to \
                 `Intrinsics.td` and to the generator"
            );
            let finding = Finding::new(UnknownIntrinsicProperty, place(), message);
            return Err(finding.with_note(named.place(), "it is defined here").into());
        }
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

/// The properties and memory locations that come after LLVM's own, which precede the intrinsics of
/// all targets. A tree that has added one to those has taught it to its generator too.
pub(super) fn unknown<'w>(cx: &Context<'w>, intrinsics: &[Record<'w>]) -> FxHashSet<Record<'w>> {
    let is_sure = cx.release().surely_has(release::INTRINSIC_PROPERTIES_ARE_KNOWN);
    let is_targets = |it: &&Record<'w>| it.get(td::Intrinsic::TargetPrefix) != Some("");
    let Some(&first) = intrinsics.iter().find(is_targets).filter(|_| is_sure) else {
        return FxHashSet::default();
    };
    let records = cx.records;
    let classes = [td::IntrinsicProperty, td::IntrinsicMemoryLocation];
    let plain = classes.into_iter().flat_map(|class| {
        let members = records.derived_unordered(class).into_iter();
        members.filter(move |it| it.parents().map(Class::name).eq([class.0]))
    });
    plain.filter(|&it| records.rank(it) > records.rank(first)).collect()
}

fn ruled_out(access: &str) -> String {
    format!("follows a property that rules out {access}; to both read and write, give neither")
}
