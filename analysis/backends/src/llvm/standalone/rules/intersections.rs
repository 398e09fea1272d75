//! How two values of an IR attribute are merged, which depends on the kind of attribute.

use records::{ClassName, Finding, Record};

use super::listed;
use crate::llvm::standalone::StandaloneCode::*;
use crate::schema::llvm::attributes::*;
use crate::{Context, requirements};

/// The kinds that have a number, and so a row in the table of properties.
const KINDS: [ClassName<'_>; 5] =
    [EnumAttr, IntAttr, TypeAttr, ConstantRangeAttr, ConstantRangeListAttr];

pub(super) fn check<'w>(_: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let Some(kind) = KINDS.into_iter().find(|&it| attribute.is_a(it)) else { return Vec::new() };
    let misfits =
        listed(attribute, Attr::Properties).into_iter().filter_map(|(property, place)| {
            let expected = match property.given_name() {
                "IntersectAnd" => EnumAttr,
                "IntersectMin" => IntAttr,
                _ => return None,
            };
            let message = format!(
                "`{property}` is only for an `{expected}`, but `{attribute}` derives from `{kind}`"
            );
            (kind != expected).then(|| Finding::new(InvalidIntersection, place, message))
        });
    misfits.chain(requirements::unset(attribute, ENUMERATED, UnsetGeneratorField.into())).collect()
}
