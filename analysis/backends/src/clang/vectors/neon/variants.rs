//! Reads `Types` and `Prototype` into one signature for each element type.

use std::ops::Range;

use records::{Finding, Record};
use rustc_hash::FxHashSet;

use super::types::{MODIFIERS, SPECS, Type};
use crate::clang::vectors::budget::Budget;
use crate::clang::vectors::codes::VectorCode::*;
use crate::clang::vectors::letters::Text;
use crate::schema::clang::neon::{self, Inst};
use crate::{Checked, Context, Model, error_free};

pub(super) struct Variant {
    /// The bytes of `Types` that give it.
    pub(super) spec: Range<usize>,
    pub(super) base: Type,
    /// What the parameters are made from. It differs only with `CartesianProductWith`.
    source: Type,
    /// The result and then the parameters, each with its bytes of `Prototype`.
    pub(super) signature: Vec<(Type, Range<usize>)>,
    /// Which of those tells the element type to a builtin that serves many.
    pub(super) key: usize,
    pub(super) has_suffix: bool,
    /// What stands before the first `_` of the name: `q` for a wide vector, a size for a scalar.
    infix: String,
}

pub(super) fn variants<'w>(cx: &Context<'w>, record: Record<'w>) -> &'w Checked<Vec<Variant>> {
    cx.of_record(record, read)
}

fn read<'w>(cx: &Context<'w>, record: Record<'w>) -> Checked<Vec<Variant>> {
    let types = Text::of(error_free(record)?, Inst::Types)?;
    let sources = Text::of(record, Inst::CartesianProductWith)?;
    let (specs, source_specs) = (distinct_specs(cx, &types)?, distinct_specs(cx, &sources)?);
    let prototype = Text::of(record, Inst::Prototype)?;
    let cost = (prototype.value.len() + 1).saturating_mul(source_specs.len() + 1);
    Budget::new(record).spend(cost.saturating_mul(specs.len()))?;

    let mut pairs = Vec::new();
    for (bytes, spec, base) in &specs {
        let others = source_specs.iter().filter(|it| it.1 != *spec && it.2.width == base.width);
        let own = sources.value.is_empty().then_some(*base);
        pairs.extend(others.map(|it| it.2).chain(own).map(|source| (bytes, *spec, *base, source)));
    }
    if pairs.is_empty() {
        return Ok(Vec::new());
    }
    let groups = modifier_groups(cx, &prototype)?;
    let modifiers = |group: &Range<usize>| prototype.value[group.clone()].bytes();
    let key = groups.iter().rposition(|it| modifiers(it).any(|it| it == b'!')).unwrap_or(0);
    let has_suffix = record.parents().next().is_none_or(|it| it.name() != neon::VInst.0);
    let variants = pairs.into_iter().map(|(bytes, spec, base, source)| {
        let signature = groups.iter().enumerate().map(|(index, group)| {
            let start = if index == 0 { base } else { source };
            (modifiers(group).fold(start, Type::modified), group.clone())
        });
        let (signature, infix) = (signature.collect(), infix(spec, base));
        Variant { spec: bytes.clone(), base, source, signature, key, has_suffix, infix }
    });
    Ok(variants.collect())
}

fn distinct_specs<'w>(
    cx: &Context<'_>,
    text: &Text<'w>,
) -> Checked<Vec<(Range<usize>, &'w str, Type)>> {
    let mut seen = FxHashSet::default();
    let specs = text.type_specs(cx, &SPECS)?.into_iter().map(|it| (it.clone(), &text.value[it]));
    let specs = specs.filter(|it| seen.insert(it.1));
    Ok(specs.map(|(bytes, spec)| (bytes, spec, Type::of_spec(spec))).collect())
}

/// One letter for each type, or several in parentheses. There is always one for the result.
fn modifier_groups(cx: &Context<'_>, prototype: &Text<'_>) -> Checked<Vec<Range<usize>>> {
    let (mut groups, mut start) = (Vec::new(), 0);
    loop {
        let rest = &prototype.value[start..];
        let malformed =
            |message| Finding::new(MalformedVectorPrototype, prototype.letter(start), message);
        let (group, length) = match rest.chars().next() {
            Some('(') => {
                let close =
                    rest[1..].find(['(', ')']).filter(|&it| rest[it + 1..].starts_with(')'));
                let close = close.ok_or_else(|| {
                    malformed("this group of modifiers is never closed; expected `)`")
                })?;
                (start + 1..start + 1 + close, close + 2)
            }
            Some(')') => return Err(malformed("this `)` closes no group of modifiers").into()),
            letter => {
                let length = letter.map_or(0, char::len_utf8);
                (start..start + length, length)
            }
        };
        // The generator reads no further than an empty group.
        if group.is_empty() && !groups.is_empty() {
            return Ok(groups);
        }
        MODIFIERS.check(cx, prototype, group.clone())?;
        groups.push(group);
        start += length;
    }
}

fn infix(spec: &str, base: Type) -> String {
    let quad = if base.width == 128 && !spec.contains('H') { "q" } else { "" };
    let size = match (spec.contains('S'), base.bits) {
        (false, _) => "",
        (true, 8) => "b",
        (true, 16) => "h",
        (true, 32) => "s",
        (true, _) => "d",
    };
    format!("{quad}{size}")
}

impl Variant {
    pub(super) fn result(&self) -> Type {
        self.signature[0].0
    }

    pub(super) fn parameters(&self) -> impl ExactSizeIterator<Item = Type> {
        self.signature[1..].iter().map(|it| it.0)
    }

    /// A builtin takes each vector of a tuple apart, and first the address of a tuple that it returns.
    pub(super) fn builtin_arguments(&self) -> usize {
        let vectors = self.parameters().map(|it| it.vectors.max(1) as usize);
        vectors.sum::<usize>() + usize::from(self.result().vectors > 1)
    }

    pub(super) fn has_scalar(&self) -> bool {
        self.signature.iter().any(|(ty, _)| ty.is_scalar() && !ty.is_immediate)
    }

    /// The name in the header of an intrinsic called `name`, such as `vaddq_s8` for `vadd`.
    pub(super) fn full_name(&self, name: &str) -> Option<String> {
        let suffix = |ty: Type| if self.has_suffix { ty.suffix() } else { String::new() };
        let mut full = match name.rsplit_once('_') {
            _ if !self.has_suffix => name.to_owned(),
            Some((stem, count)) if matches!(count.as_bytes(), [b'x', b'0'..=b'9']) => {
                format!("{stem}_{}_{count}", suffix(self.base))
            }
            _ => format!("{name}_{}", suffix(self.base)),
        };
        if self.base != self.source {
            full = format!("{full}_{}", suffix(self.source));
        }
        if !self.infix.is_empty() {
            full.insert_str(full.find('_')?, &self.infix);
        }
        Some(full)
    }
}
