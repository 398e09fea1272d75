//! What the names in a list of patterns stand for.

use records::{Finding, Fix, Place, wording};
use rustc_hash::FxHashMap;

use super::codes::CombinerCode::*;
use super::operand::{Operand, Type};
use super::pattern::Pattern;
use super::report::Report;

/// The patterns of a `match`, an `apply` or an alternative of a fragment.
pub(super) struct Scope<'w> {
    pub(super) patterns: Vec<Pattern<'w>>,
    /// Each operand's name, with the index of the pattern that has it as a result.
    definers: FxHashMap<&'w str, Option<usize>>,
}

impl<'w> Scope<'w> {
    pub(super) fn new(patterns: Vec<Pattern<'w>>, report: &mut Report) -> Scope<'w> {
        let mut definers = FxHashMap::<_, Option<usize>>::default();
        for (index, pattern) in patterns.iter().enumerate() {
            for (position, operand) in pattern.operands.iter().enumerate() {
                let Some(name) = operand.name else { continue };
                let definer = definers.entry(name).or_default();
                if position < pattern.result_count
                    && let Some(first) = definer.replace(index)
                {
                    let first = &patterns[first];
                    let message = format!(
                        "`${name}` is a result of {first} already; each needs its own name"
                    );
                    let finding = Finding::new(DuplicateCombineName, operand.at.name(), message);
                    report.push(finding.with_note(first.place(), "it is first defined here"));
                }
            }
        }
        Scope { patterns, definers }
    }

    pub(super) fn has_operand(&self, name: &str) -> bool {
        self.definers.contains_key(name)
    }

    pub(super) fn definer(&self, operand: &str) -> Option<usize> {
        *self.definers.get(operand)?
    }

    pub(super) fn pattern_named(&self, name: &str) -> Option<usize> {
        self.patterns.iter().position(|pattern| pattern.name == Some(name))
    }

    pub(super) fn operands(&self) -> impl Iterator<Item = &Operand<'w>> + Clone {
        self.patterns.iter().flat_map(|pattern| &pattern.operands)
    }

    pub(super) fn operand_names(&self) -> impl Iterator<Item = &'w str> + Clone {
        self.operands().filter_map(|operand| operand.name)
    }

    pub(super) fn instruction_names(&self) -> impl Iterator<Item = &'w str> + Clone {
        self.patterns.iter().filter(|it| it.is_instruction()).filter_map(|it| it.name)
    }
}

/// The one type that is written for each name.
pub(super) struct Types<'w>(FxHashMap<&'w str, (Type<'w>, Place)>);

impl<'w> Types<'w> {
    pub(super) fn new(scopes: &[&Scope<'w>], report: &mut Report) -> Types<'w> {
        let mut types = FxHashMap::default();
        for operand in scopes.iter().flat_map(|scope| scope.operands()) {
            let (Some(name), Some(ty)) = (operand.name, operand.ty) else { continue };
            let (first, place) = types.entry(name).or_insert_with(|| (ty, operand.type_place()));
            if *first != ty {
                let message = format!("`${name}` has the type `{first}` already, not `{ty}`");
                let finding = Finding::new(InvalidCombineType, operand.type_place(), message);
                report.push(finding.with_note(place.clone(), "it gets that type here"));
            }
        }
        Types(types)
    }

    pub(super) fn of_name(&self, name: &str) -> Option<Type<'w>> {
        Some(self.0.get(name)?.0)
    }

    pub(super) fn of(&self, operand: &Operand<'w>) -> Option<Type<'w>> {
        operand.ty.or_else(|| self.of_name(operand.name?))
    }

    pub(super) fn is_pack(&self, operand: &Operand<'w>) -> bool {
        matches!(self.of(operand), Some(Type::Pack { .. }))
    }
}

/// `problem` is about a name that is not among the `known` ones, which are listed and offered.
pub(super) fn unknown_name<'a>(
    name: &str,
    place: Place,
    problem: &str,
    known: impl Iterator<Item = &'a str>,
) -> Finding {
    let mut known: Vec<_> = known.collect();
    known.sort_unstable();
    known.dedup();
    let message = match known.len() {
        0 => problem.to_owned(),
        count => {
            let names = wording::abridged_list(known.iter().map(|name| format!("${name}")));
            format!("{problem}; there {} {names}", if count == 1 { "is only" } else { "are" })
        }
    };
    Finding::new(UnknownCombineName, place, message)
        .with_fixes(Fix::renames(name, wording::nearest(name, known)))
}
