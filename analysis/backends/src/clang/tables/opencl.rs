//! The signatures of OpenCL's builtins.

use records::wording::count;
use records::{Finding, Record};

use super::codes::ClangTableCode::InvalidOpenclType;
use crate::Context;
use crate::clang::links::listed;
use crate::schema::clang::tables::opencl::{Builtin, GenericType, IntList};

/// The generic types of a signature vary together, unless they have only one choice.
pub(super) fn unequal_generic_types<'w>(_: &Context<'w>, builtin: Record<'w>) -> Vec<Finding> {
    let axes = [(GenericType::VectorList, "vector size"), (GenericType::TypeList, "element type")];
    let finding = axes.into_iter().find_map(|(axis, noun)| {
        let mut choices = listed(builtin, Builtin::Signature)
            .filter_map(|(ty, place)| Some((ty, place, ty.get(axis)?.get(IntList::List)?.len())));
        let (first, _, expected) = choices.find(|&(.., choices)| choices > 1)?;
        let (ty, place, found) =
            choices.find(|&(.., choices)| choices != 1 && choices != expected)?;
        let message = format!(
            "`{ty}` has {}, but `{first}` has {expected}; the generic types of a signature need \
             as many, or one",
            count(found, noun)
        );
        let causes = [ty, first].into_iter().filter_map(|it| Some(it.get(axis)?.place())).collect();
        Some(Finding { causes, ..Finding::new(InvalidOpenclType, place, message) })
    });
    Vec::from_iter(finding)
}
