//! MVE and CDE, whose types and code are dags.

mod codegen;
mod types;

use records::{Finding, Place, Record, Value, wording};

use self::codegen::Lowering;
use self::types::{Type, Types};
use super::budget::Budget;
use super::codes::VectorCode::*;
use super::dags::Node;
use super::letters::field;
use crate::clang::unlisted::unlisted;
use crate::schema::clang::mve::{
    self, IB_EltBit, Immediate, Intrinsic, NameOverride, PolymorphicNameType,
};
use crate::{Checked, Context, error_free, fields, findings_of, require_values, required};

pub(super) fn check<'w>(cx: &Context<'w>, intrinsic: Record<'w>) -> Vec<Finding> {
    findings_of([check_variants(cx, intrinsic)])
}

fn check_variants<'w>(cx: &Context<'w>, intrinsic: Record<'w>) -> Checked<()> {
    let mut types = Types { cx, intrinsic, parameter: Type::Void, budget: Budget::new(intrinsic) };
    for (index, value) in field(intrinsic, Intrinsic::params)?.iter().enumerate() {
        if value.is_unset() {
            continue;
        }
        let place = intrinsic.place().field(Intrinsic::params).element(index);
        types.parameter = Type::Void;
        types.parameter = types.resolve(value, &place)?;
        if !matches!(types.parameter, Type::Void | Type::Scalar(_)) {
            let message =
                format!("`{value}` has no suffix for a name; expected a scalar type or `Void`");
            return Err(Finding::new(ImpossibleVectorType, place, message).into());
        }
        check_short_name(intrinsic, types.parameter)?;
        check_variant(&mut types, intrinsic)?;
    }
    Ok(())
}

fn check_variant<'w>(types: &mut Types<'_, 'w>, intrinsic: Record<'w>) -> Checked<()> {
    let place = intrinsic.place();
    types
        .resolve(Value::Record(field(intrinsic, Intrinsic::ret)?), &place.field(Intrinsic::ret))?;
    let arguments = field(intrinsic, Intrinsic::args)?;
    for (index, argument) in arguments.arguments().enumerate() {
        let place = place.field(Intrinsic::args);
        let place = if argument.value.is_unset() {
            place.named_argument(index)
        } else {
            place.argument(index)
        };
        types.resolve(argument.value, &place)?;
        if let Some(immediate) = argument.value.as_record().filter(|it| it.is_a(mve::Immediate)) {
            check_bounds(types, immediate, &place)?;
        }
    }
    let code = Node::new(field(intrinsic, Intrinsic::codegen)?, place.field(Intrinsic::codegen))?;
    Lowering::new(types, arguments.arguments().filter_map(|it| it.name).collect()).check(&code)
}

fn check_bounds<'w>(
    types: &mut Types<'_, 'w>,
    immediate: Record<'w>,
    place: &Place,
) -> Checked<()> {
    let bounds = error_free(required(immediate, Immediate::bounds, UnsetVectorField)?)?;
    match bounds.given_name() {
        _ if bounds.is_a(mve::IB_ConstRange) => {
            require_values(bounds, fields![mve::IB_ConstRange: lo, hi], UnsetVectorField)
        }
        "IB_UEltValue" => Ok(()),
        "IB_LaneIndex" => types.parameter(place).map(drop),
        _ if bounds.is_a(mve::IB_EltBit) => {
            require_values(bounds, fields![mve::IB_EltBit: base], UnsetVectorField)?;
            let element = required(bounds, IB_EltBit::r#type, UnsetVectorField)?;
            types.resolve(Value::Record(element), place).map(drop)
        }
        _ => {
            let message = format!(
                "`{bounds}` is no range; expected `IB_ConstRange`, `IB_EltBit`, `IB_LaneIndex` or `IB_UEltValue`"
            );
            let place = immediate.place().field(Immediate::bounds);
            Err(Finding::new(unlisted(types.cx.release(), ImpossibleVectorType), place, message)
                .into())
        }
    }
}

/// The polymorphic name is the full one less some of its parts.
fn check_short_name(intrinsic: Record<'_>, parameter: Type) -> Checked<()> {
    let name = match intrinsic.is_a(mve::NameOverride) {
        true => required(intrinsic, NameOverride::basename, UnsetVectorField)?,
        false if intrinsic.is_anonymous() => return Ok(()),
        false => intrinsic.given_name(),
    };
    let parts = name.split('_').count() + usize::from(parameter != Type::Void);
    let dropped =
        field(field(intrinsic, Intrinsic::pnt)?, PolymorphicNameType::NumTypeSuffixesToDiscard)?;
    if dropped <= parts as i64 {
        return Ok(());
    }
    let parts = wording::count(parts, "part");
    let message = format!("the short name drops {dropped} suffixes, but `{name}` has only {parts}");
    Err(Finding::new(InvalidVectorName, intrinsic.place().field(Intrinsic::pnt), message).into())
}
