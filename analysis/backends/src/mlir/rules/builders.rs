//! The parameter lists of builders.

use records::{Finding, Place, Record};

use super::first_unset;
use crate::mlir::{Builder, Members, MlirCode, Operation, builders};
use crate::{Release, fields, ods, release};

/// What every generator that reads the op demands.
pub(super) fn check_structure(op: &Operation<'_>) -> Option<Finding> {
    let all = builders(op.record);
    check_lists(op.record, &all).or_else(|| no_builder(op, &all))
}

pub(super) fn check_operation(op: &Operation<'_>, release: Release) -> Option<Finding> {
    let all = builders(op.record);
    let overloads = all.iter().map(|builder| Overload::of(builder, None)).collect();
    let rejects_duplicates = release.has(release::REJECTS_DUPLICATE_OP_BUILDERS);
    (all.iter().find_map(invalid_parameter))
        .or_else(|| duplicate_builder(op.record, overloads).filter(|_| rejects_duplicates))
}

pub(super) fn check_definition(
    record: Record<'_>,
    parameters: &Members<'_>,
    release: Release,
) -> Option<Finding> {
    const CONTEXT: &str = "::mlir::MLIRContext *";
    let all = builders(record);
    let default = (record.get(ods::AttrOrTypeDef::skipDefaultBuilders) == Some(false)).then(|| {
        let types = [CONTEXT].into_iter().chain(parameters.iter().filter_map(|it| it.cpp_type()));
        Overload { types: types.collect(), required: parameters.len() + 1, place: None }
    });
    let custom = all.iter().map(|builder| {
        let infers_context = builder.record.get(ods::AttrOrTypeBuilder::hasInferredContextParam);
        Overload::of(builder, (infers_context == Some(false)).then_some(CONTEXT))
    });
    // Without parameters, no builder is written.
    let overloads = default.into_iter().chain(custom).filter(|_| !parameters.is_empty()).collect();
    let rejects_duplicates = release.has(release::REJECTS_DUPLICATE_DEFINITION_BUILDERS);
    check_lists(record, &all)
        .or_else(|| all.iter().find_map(invalid_parameter))
        .or_else(|| all.iter().find_map(unnamed_parameter))
        .or_else(|| duplicate_builder(record, overloads).filter(|_| rejects_duplicates))
}

fn check_lists(owner: Record<'_>, all: &[Builder<'_>]) -> Option<Finding> {
    owner.get(ods::Op::builders)?;
    first_unset(owner, fields![ods::Op: builders]).or_else(|| {
        all.iter().find_map(|builder| {
            wrong_operator(builder).or_else(|| default_before_required(builder))
        })
    })
}

fn wrong_operator(builder: &Builder<'_>) -> Option<Finding> {
    let given = Some(builder.list.operator().to_string()).filter(|given| given != "ins")?;
    let message = format!("the parameters of a builder are listed under `{given}`; expected `ins`");
    Some(Finding::new(MlirCode::ListOperator, builder.list_place.operator(), message))
}

fn invalid_parameter(builder: &Builder<'_>) -> Option<Finding> {
    let index = builder.parameters.iter().position(|it| it.cpp_type.is_none())?;
    let value = builder.parameters[index].value;
    if value.as_record().is_some_and(Record::is_broken) {
        return None;
    }
    let message =
        format!("a builder's parameter is `{value}`; expected a C++ type in quotes, or a `CArg`");
    Some(Finding::new(MlirCode::InvalidCppParameter, builder.list_place.argument(index), message))
}

fn unnamed_parameter(builder: &Builder<'_>) -> Option<Finding> {
    let index = builder.parameters.iter().position(|it| it.name.is_none())?;
    let value = builder.parameters[index].value;
    let message = format!("the builder's parameter `{value}` needs a name, as in `{value}:$name`");
    Some(Finding::new(MlirCode::UnnamedMember, builder.list_place.named_argument(index), message))
}

fn default_before_required(builder: &Builder<'_>) -> Option<Finding> {
    let mut pairs = builder.parameters.array_windows();
    let index = pairs.position(|[first, second]| first.has_default && !second.has_default)?;
    let place = &builder.list_place;
    let message = format!(
        "the builder's parameter `{}` needs a default value, because the one before it has one",
        builder.parameters[index + 1].value
    );
    let finding = Finding::new(MlirCode::DefaultOrder, place.named_argument(index + 1), message);
    Some(finding.with_note(place.named_argument(index), "this has a default value"))
}

fn no_builder(op: &Operation<'_>, all: &[Builder<'_>]) -> Option<Finding> {
    (all.is_empty() && !op.has_default_builders()).then(|| {
        let message = format!("`{}` skips the default builders, but has no `builders`", op.record);
        let place = op.record.place().field(ods::Op::skipDefaultBuilders);
        Finding::new(MlirCode::NoBuilder, place, message)
    })
}

struct Overload<'w> {
    types: Vec<&'w str>,
    /// How many of `types` have no default value.
    required: usize,
    /// `None` for the default builder.
    place: Option<Place>,
}

impl<'w> Overload<'w> {
    fn of(builder: &Builder<'w>, first: Option<&'w str>) -> Overload<'w> {
        let own = builder.parameters.iter().filter_map(|it| it.cpp_type);
        let types: Vec<_> = first.into_iter().chain(own).collect();
        let defaults = builder.parameters.iter().filter(|it| it.has_default).count();
        let required = types.len().saturating_sub(defaults);
        Overload { types, required, place: Some(builder.place.clone()) }
    }

    /// Whether it accepts a call that passes all the parameters of `other`.
    fn covers(&self, other: &Overload<'_>) -> bool {
        self.types.starts_with(&other.types) && other.types.len() >= self.required
    }
}

/// Older releases silently drop the later one.
fn duplicate_builder(owner: Record<'_>, overloads: Vec<Overload<'_>>) -> Option<Finding> {
    let mut kept: Vec<Overload<'_>> = Vec::new();
    for overload in overloads {
        let Some(earlier) = kept.iter().find(|earlier| earlier.covers(&overload)) else {
            kept.retain(|earlier| !overload.covers(earlier));
            kept.push(overload);
            continue;
        };
        let other = match earlier.place {
            Some(_) => "an earlier one does",
            None => "the default one does; remove it or set `skipDefaultBuilders`",
        };
        let types = overload.types.join(", ");
        let message = format!("this builder of `{owner}` takes `({types})`, as {other}");
        let mut finding = Finding::new(MlirCode::DuplicateBuilder, overload.place?, message);
        finding.notes.extend(earlier.place.clone().map(|it| (it, "the other is here".to_owned())));
        return Some(finding);
    }
    None
}
