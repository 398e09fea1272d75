//! Expands a builtin over its element types and LMULs. Those for which a type is missing are left out.

use records::{Finding, Record};

use super::prototype::{self, Descriptor, LOG2_LMULS};
use super::types::{ELEMENTS, Kind, Shape, Type};
use crate::clang::vectors::codes::VectorCode::*;
use crate::clang::vectors::letters::{Text, field};
use crate::schema::clang::rvv::RVVBuiltin;
use crate::{Checked, Context, Model, error_free};

pub(super) struct Variants {
    /// Of the first variant, if there is one.
    pub(super) signature: Option<Vec<Type>>,
    pub(super) have_one_signature: bool,
    pub(super) warnings: Vec<Finding>,
}

pub(super) fn variants<'w>(cx: &Context<'w>, builtin: Record<'w>) -> &'w Checked<Variants> {
    cx.of_record(builtin, read)
}

fn read<'w>(cx: &Context<'w>, builtin: Record<'w>) -> Checked<Variants> {
    let parse = |name| -> Checked<_> {
        let text = Text::of(error_free(builtin)?, name)?;
        Ok((prototype::parse(cx, &text)?, text))
    };
    let (descriptors, prototype) = parse(RVVBuiltin::Prototype)?;
    let suffixes = [parse(RVVBuiltin::Suffix)?, parse(RVVBuiltin::OverloadedSuffix)?];
    let has_masked = field(builtin, RVVBuiltin::HasMasked)?;
    if descriptors.is_empty() && (has_masked || !field(builtin, RVVBuiltin::HasVL)?) {
        let message = "a prototype starts with its result, or `0` for none";
        return Err(Finding::new(MalformedVectorPrototype, prototype.place, message).into());
    }
    let range = Text::of(builtin, RVVBuiltin::TypeRange)?;
    let lmuls = Vec::from_iter(field(builtin, RVVBuiltin::Log2LMUL)?.iter().map(|it| it.as_int()));
    let warnings = unknown_shapes(builtin, &range, &lmuls);
    let mut variants = Variants { signature: None, have_one_signature: true, warnings };

    for element in ELEMENTS.chars().filter(|&it| range.value.contains(it)) {
        let listed = LOG2_LMULS.iter().filter(|&&it| lmuls.contains(&Some(it.into())));
        for shape in listed.filter_map(|&lmul| Shape::new(element, lmul)) {
            let signature = descriptors.iter().map(|it| shape.apply(it));
            let Some(signature) = signature.collect::<Option<Vec<_>>>() else { continue };
            check_masks(&prototype, &descriptors)?;
            let variant = || format!("for `{element}` with a `Log2LMUL` of {}", shape.log2_lmul);
            for (descriptors, text) in &suffixes {
                descriptors
                    .iter()
                    .try_for_each(|it| check_suffix(text, it, shape, &variant, &prototype))?;
            }
            if has_masked && !shape.has_mask() {
                let message = format!(
                    "{} the prototype exists, but no mask does; clear `HasMasked`",
                    variant()
                );
                return Err(Finding::new(ImpossibleVectorType, prototype.place, message).into());
            }
            let first = variants.signature.get_or_insert_with(|| signature.clone());
            variants.have_one_signature &= *first == signature;
        }
    }
    Ok(variants)
}

fn check_masks(prototype: &Text<'_>, descriptors: &[Descriptor<'_>]) -> Checked<()> {
    let mut masks = descriptors.iter().filter(|it| it.base == b'm' && it.transformer.is_none());
    let Some(mask) = masks.find(|it| it.modifiers.contains(['U', 'I'])) else { return Ok(()) };
    let (place, message) =
        (prototype.place.text(mask.bytes.clone()), "a mask has no sign; expected a plain `m`");
    Err(Finding::new(ImpossibleVectorType, place, message).into())
}

fn check_suffix(
    suffix: &Text<'_>,
    descriptor: &Descriptor<'_>,
    shape: Shape,
    variant: &dyn Fn() -> String,
    prototype: &Text<'_>,
) -> Checked<()> {
    let written = &suffix.value[descriptor.bytes.clone()];
    let message = match shape.apply(descriptor).map(|it| it.kind) {
        Some(Kind::Plain(_)) => {
            format!("`{written}` has no short name for a suffix; expected a vector or an element")
        }
        Some(_) => return Ok(()),
        None => {
            format!("{} the prototype exists, but the suffix `{written}` is no type", variant())
        }
    };
    let finding =
        Finding::new(ImpossibleVectorType, suffix.place.text(descriptor.bytes.clone()), message);
    Err(finding.with_note(prototype.place.clone(), "the prototype").into())
}

fn unknown_shapes(builtin: Record<'_>, range: &Text<'_>, lmuls: &[Option<i64>]) -> Vec<Finding> {
    let element =
        range.value.char_indices().find(|it| !ELEMENTS.contains(it.1)).map(|(offset, letter)| {
            let letter = letter.escape_debug();
            let message =
                format!("`{letter}` is not an element type; expected one of `{ELEMENTS}`");
            Finding::new(MisreadVectorField, range.letter(offset), message)
        });
    let lmul =
        lmuls.iter().position(|it| it.is_some_and(|it| !(-3..=3).contains(&it))).map(|index| {
            let place = builtin.place().field(RVVBuiltin::Log2LMUL).element(index);
            Finding::new(MisreadVectorField, place, "a `Log2LMUL` lies between -3 and 3")
        });
    element.into_iter().chain(lmul).collect()
}
