//! NEON, with its FP16 and BF16 headers.

mod calls;
mod masks;
mod operations;
mod types;
mod variants;

use records::{Finding, Record, RecordId};
use rustc_hash::FxHashMap;

use self::operations::Outcome;
use self::types::Kind;
use self::variants::{Variant, variants};
use super::codes::VectorCode::*;
use super::immediates::stray_checks;
use super::letters::{Text, error_if, field, unbalanced_guards};
use crate::schema::clang::neon::{self, Inst, Operation};
use crate::{Checked, Context, Generator, Model, distinct, findings_of};

pub(super) fn check<'w>(cx: &Context<'w>, record: Record<'w>) -> Vec<Finding> {
    let variants = match variants(cx, record) {
        Ok(variants) => variants,
        Err(error) => return findings_of([Checked::<()>::Err(error.clone())]),
    };
    let mut findings =
        findings_of([check_widths(cx, record, variants), check_name(record, variants)]);
    findings.extend(unbalanced_guards(record, &[Inst::ArchGuard, Inst::TargetGuard]));
    for types in [Inst::Types, Inst::CartesianProductWith] {
        findings.extend(Text::of(record, types).ok().and_then(|it| it.dangling_prefix()));
    }
    if let Some(variant) = variants.first() {
        findings.extend(stray_checks(record, variant.builtin_arguments()));
    }
    findings
}

/// `<` and `>` can lead to an element that no machine has.
fn check_widths(cx: &Context<'_>, record: Record<'_>, variants: &[Variant]) -> Checked<()> {
    let is_builtin = field(field(record, Inst::Operation)?, Operation::Ops)?.is_empty();
    let odd = variants.iter().flat_map(|variant| {
        let odd = variant.signature.iter().enumerate().filter(|(_, it)| !it.0.exists());
        odd.map(move |(index, (ty, bytes))| {
            // A builtin with a scalar spells out its types. Any other passes the code of one.
            let is_spelt = match variant.has_scalar() {
                true => cx.runs(Generator::NeonSema) && !ty.is_pointer && ty.is_integer(),
                false => index == variant.key && !(8..=128).contains(&ty.bits),
            };
            (is_builtin && is_spelt, variant, ty, bytes)
        })
    });
    let Some((is_fatal, variant, ty, bytes)) = odd.min_by_key(|it| !it.0) else { return Ok(()) };
    let (prototype, types) = (Text::of(record, Inst::Prototype)?, Text::of(record, Inst::Types)?);
    let (modifiers, spec) = (&prototype.value[bytes.clone()], &types.value[variant.spec.clone()]);
    let noun = if ty.kind == Kind::Float { "floats" } else { "elements" };
    let message =
        format!("`{modifiers}` makes {}-bit {noun} of `{spec}`, and NEON has none", ty.bits);
    let place = prototype.place.text(bytes.clone());
    let finding = Finding::new(error_if(is_fatal, ImpossibleVectorType), place, message);
    Err(finding.with_note(types.place.text(variant.spec.clone()), "the element type").into())
}

fn check_name(record: Record<'_>, variants: &[Variant]) -> Checked<()> {
    let name = Text::of(record, Inst::Name)?;
    if variants.iter().all(|it| it.has_suffix || it.full_name(name.value).is_some()) {
        return Ok(());
    }
    let message = format!("`{}` needs a `_`, before which the letter of its size goes", name.value);
    Err(Finding::new(InvalidVectorName, name.place, message).into())
}

/// Intrinsics share operations. One takes the blame if most of its uses fail, and else the use does.
pub(super) fn check_operations(cx: &Context<'_>) -> Vec<Finding> {
    let members = cx.records.member_ids(neon::Inst);
    let outcomes = members.iter().zip(cx.each(&members, operations::evaluate));
    let outcomes = Vec::from_iter(outcomes.filter_map(|(&id, it)| Some((id, it.as_ref()?))));
    let mut balances = FxHashMap::<RecordId, isize>::default();
    for (_, outcome) in &outcomes {
        let weight = outcome.failure.as_ref().map_or(-2, |it| if it.is_total { 2 } else { 0 });
        *balances.entry(outcome.operation).or_default() += weight;
    }
    let blamed = outcomes.into_iter().filter_map(|(id, outcome)| {
        blame(cx.records.record(id), outcome, balances[&outcome.operation] > 0)
    });
    distinct(blamed.collect())
}

fn blame(intrinsic: Record<'_>, outcome: &Outcome, is_operation_wrong: bool) -> Option<Finding> {
    let failure = outcome.failure.as_ref()?;
    let finding = failure.finding.clone();
    let own = match failure.is_total {
        true => intrinsic.place().field(Inst::Prototype),
        false => intrinsic.place().field(Inst::Types).text(failure.spec.clone()),
    };
    if is_operation_wrong || finding.place.record == intrinsic.id() {
        return Some(finding.with_note(own, format!("as `{intrinsic}` uses it")));
    }
    let operation = intrinsic.get(Inst::Operation)?;
    let message = format!("`{intrinsic}` does not fit `{operation}`: {}", finding.message);
    let inner = finding.place.clone();
    Some(Finding { place: own, message, ..finding }.with_note(inner, "the operation fails here"))
}
