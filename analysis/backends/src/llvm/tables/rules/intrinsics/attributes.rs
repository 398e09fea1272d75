//! The properties that give an attribute to one argument, or to the result.

use records::{FieldName, Finding, Record, wording};
use rustc_hash::FxHashSet;

use crate::llvm::tables::TableCode::*;
use crate::td::ImmArg::ArgNo;
use crate::td::Intrinsic::{DisableDefaultAttributes, IntrProperties, ParamTypes};
use crate::{Context, td};

const MAX_SETS: usize = 256;

/// `ArgNo` is 0 for the result, and counts the arguments from 1.
pub(super) fn without_argument(intrinsic: Record<'_>) -> Option<Finding> {
    let parameters = intrinsic.get(ParamTypes)?.len();
    let mut properties = intrinsic.records(IntrProperties).enumerate();
    let (index, number) = properties.find_map(|(index, property)| {
        Some((index, property.get(ArgNo).filter(|&it| it > parameters as i64)?))
    })?;
    if intrinsic.records(ParamTypes).any(|it| it.given_name() == "llvm_vararg_ty") {
        return None;
    }
    let message = format!(
        "this is for argument {}, but `{intrinsic}` has {}; arguments count from 0",
        number - 1,
        wording::count(parameters, "argument"),
    );
    let place = intrinsic.place().field(IntrProperties).element(index);
    Some(Finding::new(AttributeWithoutArgument, place, message))
}

pub(crate) fn too_many_sets(cx: &Context<'_>) -> Vec<Finding> {
    let (mut lists, mut sets) = (FxHashSet::default(), FxHashSet::default());
    let intrinsics = cx.records.error_free_members(td::Intrinsic).into_iter();
    let mut adding = intrinsics
        .filter(|it| lists.insert((it.value_id(IntrProperties), it.get(DisableDefaultAttributes))))
        .filter(|&it| sets.insert((has_function_attributes(it), attributes_of(it))));
    let finding = adding.nth(MAX_SETS).map(|intrinsic| {
        let message = format!(
            "with `{intrinsic}` the intrinsics have over {MAX_SETS} different sets of attributes on \
             their arguments, which this LLVM cannot number; reuse another intrinsic's set"
        );
        Finding::new(TooManyAttributeSets, intrinsic.place().field(IntrProperties), message)
    });
    Vec::from_iter(finding)
}

/// Sorted. Each is the class of LLVM's that it derives from, with its position and other numbers.
fn attributes_of(intrinsic: Record<'_>) -> Vec<(&str, Vec<i64>)> {
    let properties = intrinsic.records(IntrProperties).filter(|it| it.get(ArgNo).is_some());
    let mut attributes = Vec::from_iter(properties.filter_map(|property| {
        let kind = property.superclasses().find(|class| class.has_field(ArgNo))?;
        let fields = property.fields().filter(|&(name, _)| kind.has_field(FieldName(name)));
        Some((kind.name(), fields.filter_map(|(_, value)| value.as_int()).collect()))
    }));
    attributes.sort();
    attributes
}

/// All have one, except those that throw and promise nothing else.
fn has_function_attributes(intrinsic: Record<'_>) -> bool {
    let properties = || intrinsic.records(IntrProperties).filter(|it| it.get(ArgNo).is_none());
    let has = |name| properties().any(|it| it.given_name() == name);
    let promises = |property: Record<'_>| match property.given_name() {
        "Throws" | "Commutative" | "IntrHasSideEffects" => false,
        "IntrNoMem" => !has("IntrHasSideEffects"),
        _ => true,
    };
    intrinsic.get(DisableDefaultAttributes) != Some(true)
        || !has("Throws")
        || properties().any(promises)
}
