//! The types of properties.

use records::{Finding, Record};
use rustc_hash::FxHashSet;

use super::codes::NodeCode::InvalidPropertyType;
use crate::Context;
use crate::clang::links::lineage;
use crate::schema::clang::properties::{
    Array, Optional, Property, PropertyType, PropertyTypeCase, PropertyTypeKind,
};

pub(super) fn unfit<'w>(_: &Context<'w>, property: Record<'w>) -> Vec<Finding> {
    let Some(outermost) = property.get(Property::Type) else { return Vec::new() };
    for ty in lineage(outermost, Array::Element).into_iter().take_while(|it| !it.is_broken()) {
        if let Some(message) = problem(ty) {
            let finding =
                Finding::new(InvalidPropertyType, property.place().field(Property::Type), message);
            let cause = ty.get(Array::Element).unwrap_or(ty).place();
            return vec![Finding { causes: vec![cause], ..finding }];
        }
        if !ty.is_anonymous() {
            break;
        }
    }
    Vec::new()
}

fn problem(ty: Record<'_>) -> Option<String> {
    if !ty.is_anonymous() {
        let is_unnamed = ty.value(PropertyType::CXXName)?.as_str().is_none_or(str::is_empty);
        return is_unnamed.then(|| format!("`{ty}` needs the name of a C++ type in `CXXName`"));
    }
    if !ty.is_a(Array) && !ty.is_a(Optional) {
        return Some(format!(
            "`{ty}` needs a `def`; only `Array` and `Optional` go without a name"
        ));
    }
    let Some(element) = ty.get(Array::Element) else {
        return Some(format!("`{ty}` needs the type of its element"));
    };
    let mut codes = [PropertyType::PackOptional, PropertyType::UnpackOptional].into_iter();
    let lacking = codes.find(|&it| ty.is_a(Optional) && element.get(it) == Some(""))?;
    Some(format!("`{element}` cannot be optional, as it has no code in `{}`", lacking.name()))
}

/// A type that is written case by case needs both its cases and the code that tells them apart.
pub(super) fn kinds_and_cases(cx: &Context<'_>) -> Vec<Finding> {
    let typed = |class| {
        let members = cx.records.error_free_members(class).into_iter();
        members.map(|it| Some((it, it.get(PropertyTypeCase::Type)?))).collect::<Option<Vec<_>>>()
    };
    let (Some(kinds), Some(cases)) = (typed(PropertyTypeKind), typed(PropertyTypeCase)) else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for (own, others, lacking) in
        [(&kinds, &cases, PropertyTypeCase), (&cases, &kinds, PropertyTypeKind)]
    {
        let mut seen = FxHashSet::from_iter(others.iter().map(|&(_, ty)| ty));
        for &(record, ty) in own {
            if !ty.is_anonymous() && seen.insert(ty) && cx.records.is_complete() {
                let place = record.place().field(PropertyTypeCase::Type);
                let message = format!("`{ty}` is written case by case, but has no `{lacking}`");
                findings.push(Finding::new(InvalidPropertyType, place, message));
            }
        }
        // A kind with the wrong type leaves the cases of the right one without theirs.
        if !findings.is_empty() {
            break;
        }
    }
    findings
}
