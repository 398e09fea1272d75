//! The parameter lists of builders and of interface methods.

use records::{Finding, Place, Record};

use super::fields;
use crate::mlir::{Builder, Members, MlirCode, Operation, Version, builders};

pub(super) fn check_operation(op: &Operation<'_>, version: Version) -> Option<Finding> {
    let all = builders(op.record);
    let signatures = all.iter().map(|builder| Signature::of(builder, None));
    check_lists(op.record, &all)
        .or_else(|| no_builder(op, &all))
        .or_else(|| duplicate_builder(op.record, signatures).filter(|_| version >= Version::Mlir21))
}

pub(super) fn check_definition(
    record: Record<'_>,
    parameters: &Members<'_>,
    version: Version,
) -> Option<Finding> {
    const CONTEXT: &str = "::mlir::MLIRContext *";
    let all = builders(record);
    let default = (record.flag("skipDefaultBuilders") == Some(false)).then(|| {
        let types = [CONTEXT].into_iter().chain(parameters.iter().filter_map(|it| it.cpp_type()));
        Signature { types: types.collect(), required: parameters.len() + 1, place: None }
    });
    let custom = all.iter().map(|builder| {
        let takes_context = builder.record.flag("hasInferredContextParam") == Some(false);
        Signature::of(builder, takes_context.then_some(CONTEXT))
    });
    // Without parameters, no builder is written.
    let signatures = default.into_iter().chain(custom).filter(|_| !parameters.is_empty());
    check_lists(record, &all)
        .or_else(|| all.iter().find_map(unnamed_parameter))
        .or_else(|| duplicate_builder(record, signatures).filter(|_| version >= Version::Mlir22))
}

fn check_lists(owner: Record<'_>, all: &[Builder<'_>]) -> Option<Finding> {
    owner.list("builders")?;
    fields::unset(owner, &["builders"]).or_else(|| {
        all.iter().find_map(|builder| {
            wrong_operator(builder)
                .or_else(|| invalid_parameter(builder))
                .or_else(|| default_before_required(builder))
        })
    })
}

fn wrong_operator(builder: &Builder<'_>) -> Option<Finding> {
    let given = Some(builder.list.operator().to_string()).filter(|given| given != "ins")?;
    let message = format!("the parameters of a builder are listed under `{given}`; expected `ins`");
    Some(Finding::new(MlirCode::ListOperator, builder.list_place().operator(), message))
}

fn invalid_parameter(builder: &Builder<'_>) -> Option<Finding> {
    let index = builder.parameters.iter().position(|it| it.cpp_type.is_none())?;
    let value = builder.parameters[index].value;
    if value.as_record().is_some_and(Record::is_broken) {
        return None;
    }
    let message =
        format!("a builder's parameter is `{value}`; expected a C++ type in quotes, or a `CArg`");
    Some(Finding::new(MlirCode::InvalidCppParameter, builder.list_place().argument(index), message))
}

pub(super) fn invalid_method_parameter(method: Record<'_>) -> Option<Finding> {
    let mut parameters = method.dag("arguments")?.arguments().enumerate();
    let (index, parameter) = parameters.find(|(_, it)| it.value.as_str().is_none())?;
    let message = format!(
        "a parameter of the method `{}` is `{}`; expected a C++ type in quotes",
        method.str("name")?,
        parameter.value
    );
    let place = method.place().field("arguments").argument(index);
    Some(Finding::new(MlirCode::InvalidCppParameter, place, message))
}

fn unnamed_parameter(builder: &Builder<'_>) -> Option<Finding> {
    let index = builder.parameters.iter().position(|it| it.name.is_none())?;
    let value = builder.parameters[index].value;
    let message = format!("the builder's parameter `{value}` needs a name, as in `{value}:$name`");
    Some(Finding::new(MlirCode::UnnamedMember, builder.list_place().named_argument(index), message))
}

fn default_before_required(builder: &Builder<'_>) -> Option<Finding> {
    let mut pairs = builder.parameters.array_windows();
    let index = pairs.position(|[first, second]| first.has_default && !second.has_default)?;
    let place = builder.list_place();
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
        Finding::new(MlirCode::NoBuilder, op.record.place().field("skipDefaultBuilders"), message)
    })
}

struct Signature<'w> {
    types: Vec<&'w str>,
    /// How many of `types` have no default value.
    required: usize,
    /// `None` for the default builder.
    place: Option<Place>,
}

impl<'w> Signature<'w> {
    fn of(builder: &Builder<'w>, first: Option<&'w str>) -> Signature<'w> {
        let own = builder.parameters.iter().filter_map(|it| it.cpp_type);
        let types: Vec<_> = first.into_iter().chain(own).collect();
        let defaults = builder.parameters.iter().filter(|it| it.has_default).count();
        let required = types.len().saturating_sub(defaults);
        Signature { types, required, place: Some(builder.place.clone()) }
    }

    /// Whether it takes the calls that name all parameters of `other`.
    fn covers(&self, other: &Signature<'_>) -> bool {
        self.types.starts_with(&other.types) && other.types.len() >= self.required
    }
}

/// Older releases silently drop the later one.
fn duplicate_builder<'w>(
    owner: Record<'_>,
    signatures: impl Iterator<Item = Signature<'w>>,
) -> Option<Finding> {
    let mut kept: Vec<Signature<'w>> = Vec::new();
    for signature in signatures {
        let Some(earlier) = kept.iter().find(|earlier| earlier.covers(&signature)) else {
            kept.retain(|earlier| !signature.covers(earlier));
            kept.push(signature);
            continue;
        };
        let other = match earlier.place {
            Some(_) => "an earlier one does",
            None => "the default one does; remove it or set `skipDefaultBuilders`",
        };
        let message = format!(
            "this builder of `{owner}` takes `({})`, as {other}",
            signature.types.join(", ")
        );
        let mut finding = Finding::new(MlirCode::DuplicateBuilder, signature.place?, message);
        finding.notes.extend(earlier.place.clone().map(|it| (it, "the other is here".to_owned())));
        return Some(finding);
    }
    None
}
