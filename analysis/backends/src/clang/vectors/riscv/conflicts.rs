//! Records with one name make one builtin, so they must agree on all that is not overloaded.

use std::cmp::Reverse;

use records::{FieldName, Finding, Record};
use rustc_hash::{FxHashMap, FxHashSet};

use super::types::Type;
use super::variants::{Variants, variants};
use crate::clang::vectors::codes::VectorCode::ConflictingVectorBuiltins;
use crate::clang::vectors::letters::field;
use crate::schema::clang::rvv::{self, PolicyScheme, RVVBuiltin};
use crate::{Checked, Context};

const NO_POLICY: i64 = 0;
const PASSTHRU_OPERAND: i64 = 1;

/// One of the builtins that a record makes: the plain one, the masked one, or one with a policy.
struct Form<'w> {
    record: Record<'w>,
    variants: &'w Variants,
    name: String,
    is_masked: bool,
    scheme: i64,
}

#[derive(PartialEq, Eq, Hash)]
enum Property<'w> {
    Number(i64),
    Text(&'w str),
    Operands(Vec<Option<i64>>),
    Signature(Option<&'w [Type]>),
}

type Properties<'w> = Vec<(FieldName<'static>, Property<'w>)>;

pub(in crate::clang::vectors) fn conflicting_declarations(cx: &Context<'_>) -> Vec<Finding> {
    let forms = forms(cx);
    let overloaded = forms.iter().filter(|it| !it.variants.have_one_signature);
    let unaliased =
        overloaded.filter(|it| it.record.get(RVVBuiltin::HasBuiltinAlias) == Some(false));
    let unaliased = FxHashSet::from_iter(unaliased.map(|it| it.record));
    let (own, others): (Vec<_>, Vec<_>) =
        forms.into_iter().partition(|it| unaliased.contains(&it.record));
    let own = own.iter().map(|Form { record, name, .. }| {
        let message = format!(
            "the builtin `{name}` has variants of different types, so it needs `HasBuiltinAlias`"
        );
        Finding::new(
            ConflictingVectorBuiltins,
            record.place().field(RVVBuiltin::HasBuiltinAlias),
            message,
        )
    });
    [crate::distinct(own.collect()), conflicts(&others, declaration)].concat()
}

pub(in crate::clang::vectors) fn conflicting_lowerings(cx: &Context<'_>) -> Vec<Finding> {
    conflicts(&forms(cx), lowering)
}

fn declaration<'w>(form: &Form<'w>) -> Checked<Properties<'w>> {
    let has_alias = field(form.record, RVVBuiltin::HasBuiltinAlias)?;
    let signature = form.variants.signature.as_deref().filter(|_| !has_alias);
    Ok(vec![
        (RVVBuiltin::HasBuiltinAlias.name(), Property::Number(has_alias.into())),
        (RVVBuiltin::Prototype.name(), Property::Signature(signature)),
    ])
}

fn lowering<'w>(form: &Form<'w>) -> Checked<Properties<'w>> {
    let &Form { record, is_masked, scheme, .. } = form;
    let (name, policy, has_passthru) = match is_masked {
        true => (
            RVVBuiltin::MaskedIRName,
            RVVBuiltin::MaskedPolicyScheme,
            field(record, RVVBuiltin::HasMaskedOffOperand)?,
        ),
        false => (RVVBuiltin::IRName, RVVBuiltin::UnMaskedPolicyScheme, scheme == PASSTHRU_OPERAND),
    };
    let shifted = |index: i64| index.saturating_add((has_passthru && index >= 0).into());
    let operands =
        field(record, RVVBuiltin::IntrinsicTypes)?.iter().map(|it| it.as_int().map(shifted));
    Ok(vec![
        (name.name(), Property::Text(field(record, name)?)),
        (
            RVVBuiltin::ManualCodegen.name(),
            Property::Text(field(record, RVVBuiltin::ManualCodegen)?),
        ),
        (RVVBuiltin::HasMasked.name(), Property::Number(is_masked.into())),
        (RVVBuiltin::HasVL.name(), Property::Number(field(record, RVVBuiltin::HasVL)?.into())),
        (policy.name(), Property::Number(scheme)),
        (RVVBuiltin::IntrinsicTypes.name(), Property::Operands(operands.collect())),
    ])
}

/// Among the forms of one name the commonest properties count as right, and of equals the first.
fn conflicts<'w>(
    forms: &[Form<'w>],
    properties: fn(&Form<'w>) -> Checked<Properties<'w>>,
) -> Vec<Finding> {
    let described = Vec::from_iter(forms.iter().filter_map(|it| Some((it, properties(it).ok()?))));
    let mut tallies = FxHashMap::<_, (usize, Reverse<usize>)>::default();
    for (index, (form, properties)) in described.iter().enumerate() {
        tallies.entry((&form.name, properties)).or_insert((0, Reverse(index))).0 += 1;
    }
    let mut norms = FxHashMap::default();
    for ((name, _), tally) in tallies {
        norms.entry(name).and_modify(|it| *it = tally.max(*it)).or_insert(tally);
    }
    let mut reported = FxHashSet::default();
    let findings = described.iter().filter_map(|(Form { record, name, .. }, properties)| {
        let (norm, expected) = &described[norms[name].1.0];
        let (&(field, _), _) =
            properties.iter().zip(expected).find(|(own, other)| own.1 != other.1)?;
        let message =
            format!("another record makes the builtin `{name}` too, with a different `{field}`");
        let finding = Finding::new(ConflictingVectorBuiltins, record.place().field(field), message);
        let finding = finding.with_note(norm.record.place().field(field), "the other one");
        reported.insert(*record).then_some(finding)
    });
    findings.collect()
}

fn forms<'w>(cx: &Context<'w>) -> Vec<Form<'w>> {
    let records = cx.records.error_free_members(rvv::RVVBuiltin).into_iter();
    let expanded = records.filter_map(|it| Some((it, variants(cx, it).as_ref().ok()?)));
    let present = expanded.filter(|(_, variants)| variants.signature.is_some());
    present.flat_map(|(record, variants)| forms_of(record, variants)).flatten().collect()
}

fn forms_of<'w>(record: Record<'w>, variants: &'w Variants) -> Checked<Vec<Form<'w>>> {
    let flag = |name| field(record, name);
    let scheme = |name| field(field(record, name)?, PolicyScheme::Value);
    let (unmasked, masked) =
        (scheme(RVVBuiltin::UnMaskedPolicyScheme)?, scheme(RVVBuiltin::MaskedPolicyScheme)?);
    let has_masked = flag(RVVBuiltin::HasMasked)?;
    let has_policy = |name| flag(name).map(|it| it && has_masked && masked != NO_POLICY);
    let (tail, mask) =
        (has_policy(RVVBuiltin::HasTailPolicy)?, has_policy(RVVBuiltin::HasMaskPolicy)?);
    let name = field(record, RVVBuiltin::Name)?;
    let rounding = if flag(RVVBuiltin::HasFRMRoundModeOp)? { "_rm" } else { "" };
    let format = if record.get(RVVBuiltin::AltFmt) == Some(true) { "_alt" } else { "" };
    let forms = [
        ("", false, true),
        ("_tu", false, unmasked != NO_POLICY),
        ("_m", true, has_masked),
        ("_tum", true, tail),
        ("_mu", true, mask),
        ("_tumu", true, tail && mask),
    ];
    let forms = forms.into_iter().filter(|it| it.2).map(|(policy, is_masked, _)| {
        let (name, scheme) =
            ([name, rounding, format, policy].concat(), if is_masked { masked } else { unmasked });
        Form { record, variants, name, is_masked, scheme }
    });
    Ok(forms.collect())
}
