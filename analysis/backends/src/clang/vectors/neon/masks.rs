//! The mask of a `shuffle`, which is a set of lanes.

use records::{Dag, Finding, Place, Record, Value};

use super::types::Type;
use crate::clang::unlisted::unlisted;
use crate::clang::vectors::codes::VectorCode::*;
use crate::llvm::registers::RegisterCode;
use crate::llvm::registers::sets::{SetDomain, Sets};
use crate::schema::clang::neon;
use crate::{Checked, Context, ReadError};

/// How many lanes a mask picks from two vectors of this type.
pub(super) fn lane_count(
    cx: &Context<'_>,
    mask: Value<'_>,
    place: &Place,
    vector: Type,
) -> Checked<usize> {
    let lanes = Sets::new(cx.records, Lanes { vector }).evaluate(mask, place);
    let lanes = lanes.map_err(|error| match error {
        ReadError::Own(it) if it.code == RegisterCode::UnknownSetOperator.into() => {
            Finding { code: unlisted(cx.release(), InvalidVectorOperation), ..*it }.into()
        }
        ReadError::Own(it) if it.code != VectorOperandType.into() => {
            Finding { code: InvalidVectorOperation.into(), ..*it }.into()
        }
        other => other,
    })?;
    if lanes.contains(&None) {
        let message = "a mask holds only `mask0`, `mask1` and lanes such as `sv3`";
        return Err(Finding::new(InvalidVectorOperation, place.clone(), message).into());
    }
    Ok(lanes.len())
}

struct Lanes {
    vector: Type,
}

/// `None` for a record that is no lane.
type Lane = Option<u32>;

impl<'w> SetDomain<'w> for Lanes {
    type Member = Lane;

    fn member(&self, record: Record<'w>) -> Option<Lane> {
        let lane = record.given_name().strip_prefix("sv").and_then(|it| it.parse().ok());
        (!record.is_a(neon::MaskExpand)).then_some(lane)
    }

    fn expand(sets: &mut Sets<'w, Self>, record: Record<'w>) -> Checked<Vec<Lane>> {
        let count = sets.domain.vector.lanes();
        let lanes = match record.given_name() {
            "mask0" => 0..count,
            "mask1" => count..2 * count,
            _ => 0..0,
        };
        Ok(lanes.map(Some).collect())
    }

    fn apply(
        sets: &mut Sets<'w, Self>,
        operator: &str,
        dag: Dag<'w>,
        place: &Place,
    ) -> Option<Checked<Vec<Lane>>> {
        let vector = sets.domain.vector;
        let arguments = dag.arguments().enumerate().map(|(at, it)| (it.value, place.argument(at)));
        match operator {
            "lowhalf" => Some(sets.union(arguments).map(|it| it[..it.len() / 2].to_vec())),
            "highhalf" => Some(sets.union(arguments).map(|it| it[it.len() / 2..].to_vec())),
            "rev" => {
                Some(sets.union(arguments.skip(1)).and_then(|it| reverse(it, vector, dag, place)))
            }
            _ => None,
        }
    }
}

/// `(rev 32, lanes)` reverses the lanes within each 32 bits.
fn reverse(mut lanes: Vec<Lane>, vector: Type, dag: Dag<'_>, place: &Place) -> Checked<Vec<Lane>> {
    let Some(Value::Int(bits)) = dag.argument(0).map(|it| it.value) else {
        let message = "`rev` takes a number of bits before its lanes";
        return Err(Finding::new(InvalidVectorOperation, place.operator(), message).into());
    };
    let Some(group @ 1..) = bits.checked_div(vector.bits.into()) else {
        let message = format!("no lane of `{vector}` fits in {bits} bits");
        return Err(Finding::new(VectorOperandType, place.argument(0), message).into());
    };
    lanes.chunks_mut(group as usize).for_each(<[_]>::reverse);
    Ok(lanes)
}
