//! An intrinsic's results and parameters.

use records::{Finding, List, Record, Records, wording};
use rustc_hash::FxHashMap;

use crate::llvm::tables::TableCode;
use crate::{Checked, ReadError};

const LISTS: [&str; 2] = ["RetTypes", "ParamTypes"];

pub(super) struct Signatures<'w> {
    /// Of every sound `LLVMType`.
    kinds: FxHashMap<Record<'w>, Kind>,
    most_results: usize,
    /// LLVM 16 encodes types in C++, where `isVoid` ends the list.
    rejects_void: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Fixed,
    /// Also the mark of a variadic intrinsic.
    Void,
    Overloaded,
    /// It follows from the overloaded type with this number.
    Matching(i64),
}

impl Kind {
    fn of(ty: Record<'_>) -> Kind {
        if ty.is_a("LLVMMatchType") {
            return ty.int("Number").map_or(Kind::Fixed, Kind::Matching);
        }
        match ty.record("VT").map(Record::name).as_deref() {
            Some("isVoid") => Kind::Void,
            Some(name) if name.ends_with("Any") => Kind::Overloaded,
            _ => Kind::Fixed,
        }
    }
}

impl<'w> Signatures<'w> {
    pub(super) fn new(records: Records<'w>) -> Signatures<'w> {
        let types = records.error_free_members("LLVMType").into_iter();
        Signatures {
            kinds: types.map(|ty| (ty, Kind::of(ty))).collect(),
            most_results: if records.def("IIT_STRUCT").is_some() { 257 } else { 9 },
            rejects_void: records.class("TypeInfoGen").is_none(),
        }
    }

    pub(super) fn count_overloads(&self, intrinsic: Record<'w>) -> Checked<usize> {
        let invalid = |place, message: String| {
            Err(Finding::new(TableCode::InvalidIntrinsicSignature, place, message).into())
        };
        let [results, parameters] = LISTS.map(|field| intrinsic.list(field).map_or(0, List::len));
        if results > self.most_results {
            let most = self.most_results;
            let message = format!("`{intrinsic}` has {results} results; LLVM allows {most}");
            return invalid(intrinsic.place().field("RetTypes"), message);
        }
        let types = LISTS.iter().flat_map(|&field| {
            intrinsic.records(field).enumerate().map(move |(index, ty)| (field, index, ty))
        });
        let types = types.map(|(field, index, ty)| Some((field, index, ty, *self.kinds.get(&ty)?)));
        let types: Vec<_> = types.collect::<Option<_>>().ok_or(ReadError::Inherited)?;
        let overloads = types.iter().filter(|&&(.., kind)| kind == Kind::Overloaded).count();
        for (field, index, ty, kind) in types {
            let is_last = field == "ParamTypes" && index + 1 == parameters;
            let message = match kind {
                Kind::Matching(number) if !(0..overloads as i64).contains(&number) => format!(
                    "`{ty}` refers to overloaded type {number}, but `{intrinsic}` has {}; types \
                     such as `llvm_anyint_ty` are counted, from 0",
                    wording::count(overloads, "overloaded type"),
                ),
                Kind::Void if self.rejects_void && !is_last => {
                    format!("`{ty}` can only be the last parameter of `{intrinsic}`")
                }
                _ => continue,
            };
            return invalid(intrinsic.place().field(field).element(index), message);
        }
        Ok(overloads)
    }
}
