//! The default values of an intrinsic's immediate parameters.

use records::{Finding, Record, Value};
use rustc_hash::FxHashSet;

use crate::llvm::tables::TableCode::*;
use crate::td::Intrinsic::{IntrProperties, ParamTypes};
use crate::{Checked, td};

pub(super) fn check(intrinsic: Record<'_>, is_overloaded: bool) -> Checked<()> {
    let properties = intrinsic.records(IntrProperties).enumerate();
    let defaults: Vec<_> =
        properties.filter_map(|(index, property)| Some((index, default_of(property)?))).collect();
    if defaults.is_empty() {
        return Ok(());
    }
    let types: Vec<_> = intrinsic.records(ParamTypes).collect();
    let defaulted: FxHashSet<_> = defaults.iter().map(|&(_, (parameter, _))| parameter).collect();
    let mut seen = FxHashSet::default();
    for (index, (parameter, value)) in defaults {
        let is_repeated = !seen.insert(parameter);
        let problem = match types.get(parameter).copied().map(integer_width) {
            _ if is_overloaded => "is not allowed, as the intrinsic is overloaded".to_owned(),
            _ if value < 0 => "is negative; give its bits as an unsigned number".to_owned(),
            _ if is_repeated => "is its second".to_owned(),
            None => continue,
            Some(None) => "needs a parameter that is an integer".to_owned(),
            Some(Some(width @ 0..64)) if value >> width != 0 => format!("does not fit `i{width}`"),
            _ if parameter + 1 < types.len() && !defaulted.contains(&(parameter + 1)) => {
                "needs one for each later parameter too".to_owned()
            }
            _ => continue,
        };
        let message = format!("the default of parameter {parameter} of `{intrinsic}` {problem}");
        let place = intrinsic.place().field(IntrProperties).element(index);
        return Err(Finding::new(InvalidIntrinsicProperty, place, message).into());
    }
    Ok(())
}

/// A parameter's position and its default. `ArgNo` counts the result too.
fn default_of(property: Record<'_>) -> Option<(usize, i64)> {
    let default = property.get(td::ImmArg::Default).filter(|_| property.is_a(td::ImmArg))?;
    let position = usize::try_from(property.get(td::ImmArg::ArgNo)?).ok()?.checked_sub(1)?;
    Some((position, default.get(td::DefaultValue::Value)?))
}

fn integer_width(ty: Record<'_>) -> Option<i64> {
    let ty = ty.get(td::LLVMType::VT)?;
    ty.get(td::ValueType::Size)
        .filter(|_| ty.value(td::ValueType::isInteger).and_then(Value::as_flag) == Some(true))
}
