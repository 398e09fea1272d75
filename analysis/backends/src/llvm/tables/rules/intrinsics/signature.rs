//! An intrinsic's results and parameters.

use records::{Finding, List, Record, wording};
use rustc_hash::FxHashMap;

use crate::llvm::tables::TableCode::*;
use crate::td::Intrinsic::{ParamTypes, RetTypes};
use crate::{Checked, Context, ReadError, Release, release, td};

pub(super) struct Signatures<'w> {
    /// Of every error-free `LLVMType`.
    kinds: FxHashMap<Record<'w>, TypeKind>,
    release: Release,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TypeKind {
    Fixed,
    /// Also the mark of a variadic intrinsic.
    Void,
    Overloaded,
    /// It is derived from the overloaded type with this number.
    Matching(i64),
    /// As `Matching`, but its number counts the `PartlyDependent` types too.
    Dependent(i64),
    /// It depends on the type with this number, and is overloaded itself.
    PartlyDependent(i64),
}

impl TypeKind {
    fn of(ty: Record<'_>) -> TypeKind {
        if let Some(number) = ty.get(td::LLVMMatchType::OverloadIndex) {
            return match ty.is_a(td::LLVMPartiallyDependentType) {
                true => TypeKind::PartlyDependent(number),
                false => TypeKind::Dependent(number),
            };
        }
        if ty.is_a(td::LLVMMatchType) {
            return ty.get(td::LLVMMatchType::Number).map_or(TypeKind::Fixed, TypeKind::Matching);
        }
        match ty.get(td::LLVMType::VT).map(Record::name).as_deref() {
            Some("isVoid") => TypeKind::Void,
            Some(name) if name.ends_with("Any") => TypeKind::Overloaded,
            _ => TypeKind::Fixed,
        }
    }
}

impl<'w> Signatures<'w> {
    pub(super) fn new(cx: &Context<'w>) -> Signatures<'w> {
        let types = cx.records.error_free_members(td::LLVMType).into_iter();
        let kinds = types.map(|ty| (ty, TypeKind::of(ty))).collect();
        Signatures { kinds, release: cx.release() }
    }

    pub(super) fn count_overloads(&self, intrinsic: Record<'w>) -> Checked<usize> {
        let invalid =
            |place, message| Err(Finding::new(InvalidIntrinsicSignature, place, message).into());
        let lists = [RetTypes, ParamTypes];
        let [results, parameters] = lists.map(|field| intrinsic.get(field).map_or(0, List::len));
        let max = if self.release.has(release::INTRINSICS_MAY_HAVE_257_RESULTS) { 257 } else { 9 };
        if results > max {
            let message = format!("`{intrinsic}` has {results} results; LLVM allows {max}");
            return invalid(intrinsic.place().field(RetTypes), message);
        }
        let types = lists.into_iter().flat_map(|field| {
            intrinsic.records(field).enumerate().map(move |(index, ty)| (field, index, ty))
        });
        let types = types.map(|(field, index, ty)| Some((field, index, ty, *self.kinds.get(&ty)?)));
        let types: Vec<_> = types.collect::<Option<_>>().ok_or(ReadError::Inherited)?;
        let mut overloaded: Vec<_> = types.iter().map(|&(.., kind)| kind).collect();
        overloaded.retain(|it| matches!(it, TypeKind::Overloaded | TypeKind::PartlyDependent(_)));
        let overloads = overloaded.len();
        for (field, index, ty, kind) in types {
            let is_last = field == ParamTypes && index + 1 == parameters;
            let message = match kind {
                // The generator looks at these only in an overloaded intrinsic.
                TypeKind::Dependent(_) if overloads == 0 => continue,
                TypeKind::Matching(number)
                | TypeKind::Dependent(number)
                | TypeKind::PartlyDependent(number)
                    if !(0..overloads as i64).contains(&number) =>
                {
                    format!(
                        "`{ty}` refers to overloaded type {number}, but `{intrinsic}` has {}; types \
                     such as `llvm_anyint_ty` are counted, from 0",
                        wording::count(overloads, "overloaded type"),
                    )
                }
                TypeKind::Dependent(number) | TypeKind::PartlyDependent(number)
                    if overloaded[number as usize] != TypeKind::Overloaded =>
                {
                    format!(
                        "`{ty}` refers to overloaded type {number} of `{intrinsic}`, which depends on \
                     another itself; expected one such as `llvm_anyint_ty`"
                    )
                }
                TypeKind::Void if !is_last && self.must_be_last(ty) => {
                    format!("`{ty}` can only be the last parameter of `{intrinsic}`")
                }
                _ => continue,
            };
            return invalid(intrinsic.place().field(field).element(index), message);
        }
        Ok(overloads)
    }

    fn must_be_last(&self, void: Record<'_>) -> bool {
        self.release.has(release::VOID_ENDS_INTRINSIC_SIGNATURES)
            || self.release.has(release::VARARG_MUST_BE_LAST)
                && void.given_name() == "llvm_vararg_ty"
    }
}
