//! What X86's generators read from the names of instructions.

use records::{Record, Records};

use super::Lookup;
use crate::schema::td;

const READER: &str = "`llvm-tblgen`";

/// An instruction whose name has one of these is treated specially.
const FRAGMENTS: &str = "EXPAND MOVAPD MOVAPS MOVDQA MOVDQU MOVNT MOVUPD MOVUPS PCMPESTR PCMPISTR Zr \
                         Z128 Z256 _EVEX _Int _ND _NF _REV _alt mb mib ri rk rr";
/// One is paired with the instruction whose name lacks one of these, or a leading `V`.
const MARKERS: &str = "_EVEX _ND _NF _REV _alt k kz";

/// If a generator's sources may list this def by name: a string that those sources have.
pub fn mark_of_listing_generator(def: Record<'_>) -> Option<&'static str> {
    def.is_a(td::X86Inst).then_some(td::X86Inst.0)
}

pub(super) fn lookups(records: Records<'_>) -> Vec<Lookup> {
    let names =
        Vec::from_iter(records.derived_unordered(td::X86Inst).iter().map(|it| it.given_name()));
    let count = |word: &str, is_found: &dyn Fn(&str) -> bool| {
        Lookup::new(word, READER, names.iter().filter(|name| is_found(name)).count())
    };
    let is_def = |name: &str| records.def(name).is_some();
    let mut all = vec![count("V", &|name| name.strip_prefix('V').is_some_and(is_def))];
    all.extend(FRAGMENTS.split(' ').map(|it| count(it, &|name| name.contains(it))));
    all.extend(MARKERS.split(' ').map(|it| {
        count(it, &|name| name.rsplit_once(it).is_some_and(|(a, b)| is_def(&[a, b].concat())))
    }));
    all
}
