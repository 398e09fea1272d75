//! Assembler predicates: conditions on features that hold without a compiler's subtarget.

use std::cell::LazyCell;

use records::{Bit, Dag, Finding, Place, Record, RecordId, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::require;
use crate::generator::Disassembler;
use crate::llvm::Target;
use crate::llvm::aliases::AliasCode;
use crate::td::Instruction::{Inst, Predicates, Size, isAsmParserOnly, isCodeGenOnly, isPseudo};
use crate::td::Predicate::{AssemblerCondDag, AssemblerMatcherPredicate, CondString};
use crate::{Checked, Generator, ReadError, error_free, fields, findings_of, release, td};

pub(super) fn check(target: &Target<'_>) -> Vec<Finding> {
    let decoding_users = LazyCell::new(|| decoding_users(target));
    let reads_all = target.config.runs_any(&[Generator::AsmMatcher, Generator::InstrInfo]);
    let checks_all = reads_all && target.release().has(release::CHECKS_EVERY_ASSEMBLER_CONDITION);
    let check = |predicate: Record<'_>| -> Checked<()> {
        if !reads_all && !decoding_users.contains_key(&predicate.id()) {
            return Ok(());
        }
        require(predicate, fields![td::Predicate: AssemblerMatcherPredicate])?;
        if !is_feature_test(predicate) {
            return Ok(());
        }
        require(predicate, fields![td::Predicate: AssemblerCondDag])?;
        if target.runs(Generator::AsmMatcher) {
            require(predicate, fields![td::Predicate: PredicateName])?;
        }
        match check_condition(predicate) {
            // Before LLVM 22 only the disassembler rejects a condition, and only one that it tests.
            Err(ReadError::Own(finding)) if !checks_all => {
                let Some(user) = decoding_users.get(&predicate.id()) else { return Ok(()) };
                let note = format!("`{user}` is decoded under this predicate");
                Err(finding.with_note(user.place().field(Predicates), note).into())
            }
            result => result,
        }
    };
    findings_of(target.records.error_free_members(td::Predicate).into_iter().map(check))
}

/// Whether the assembler has a feature bit for a predicate.
pub(super) fn is_feature_test(predicate: Record<'_>) -> bool {
    is_for_assembler(predicate) && predicate.get(CondString) != Some("")
}

fn is_for_assembler(predicate: Record<'_>) -> bool {
    predicate.get(AssemblerMatcherPredicate) == Some(true)
}

/// For each predicate, an instruction that the generated disassembler decodes under it.
fn decoding_users<'w>(target: &Target<'w>) -> FxHashMap<RecordId, Record<'w>> {
    let has_own_generator = Disassembler::of(target.record()) != Disassembler::Common;
    if has_own_generator || !target.runs(Generator::Disassembler) {
        return FxHashMap::default();
    }
    let is_decoded = |instruction: &Record<'_>| {
        let flags = [isPseudo, isCodeGenOnly, isAsmParserOnly];
        let inst = instruction.value(Inst).and_then(Value::as_bits);
        flags.into_iter().all(|flag| instruction.get(flag) == Some(false))
            && instruction.get(Size) > Some(0)
            && inst.is_some_and(|bits| bits.iter().any(|bit| bit != Bit::Unset))
    };
    let decoded = target.instructions().in_opcode_order().iter().copied().filter(is_decoded);
    decoded.rev().flat_map(|it| it.records(Predicates).map(move |used| (used.id(), it))).collect()
}

fn check_condition(predicate: Record<'_>) -> Checked<()> {
    let root = predicate.value(AssemblerCondDag).ok_or(ReadError::Inherited)?;
    let place = predicate.place().field(AssemblerCondDag);
    check_term(predicate, root, &place, &mut FxHashSet::default())
}

/// `visited` keeps a condition that shares its branches from being walked as a tree.
fn check_term(
    predicate: Record<'_>,
    term: Value<'_>,
    place: &Place,
    visited: &mut FxHashSet<ValueId>,
) -> Checked<()> {
    let Value::Dag(dag) = term else { return check_feature(predicate, term, place) };
    if !visited.insert(dag.id()) {
        return Ok(());
    }
    let (place, problem) = match combiner(dag) {
        Some("not") if dag.len() != 1 => (place.clone(), "takes exactly one condition"),
        Some(_) if dag.is_empty() => (place.clone(), "needs at least one condition"),
        Some(_) => {
            return dag.arguments().enumerate().try_for_each(|(index, argument)| {
                check_term(predicate, argument.value, &place.argument(index), visited)
            });
        }
        None => (place.operator(), "cannot combine features; expected `all_of`, `any_of` or `not`"),
    };
    Err(invalid(predicate, place, &format!("`{}` {problem}", dag.operator())))
}

/// The printer understands one list of features, each of them plain or negated.
pub(super) fn check_printable(alias: Record<'_>, predicate: Record<'_>) -> Checked<()> {
    if !is_for_assembler(error_free(predicate)?) {
        return Ok(());
    }
    let condition = predicate.get(AssemblerCondDag).ok_or(ReadError::Inherited)?;
    match check_condition(predicate).and_then(|()| check_flat(predicate, condition)) {
        Err(ReadError::Own(finding)) => {
            let used = alias.place().field(td::InstAlias::Predicates);
            Err(finding.with_note(used, "this alias is printed under the predicate").into())
        }
        result => result,
    }
}

fn check_flat<'w>(predicate: Record<'w>, condition: Dag<'w>) -> Checked<()> {
    let place = predicate.place().field(AssemblerCondDag);
    let Some(operator @ ("all_of" | "any_of")) = combiner(condition) else {
        let problem = "the printer of aliases needs `all_of` or `any_of` around this";
        return Err(invalid(predicate, place, problem));
    };
    let terms_of = |dag: Dag<'w>, place: &Place| -> Vec<_> {
        dag.arguments().enumerate().map(|(index, it)| (it.value, place.argument(index))).collect()
    };
    let mut terms = terms_of(condition, &place);
    // The second of two choices may be a list itself.
    if let ("any_of", [_, (Value::Dag(second), place)]) = (operator, &terms[..]) {
        let inner = terms_of(*second, place);
        terms.splice(1.., inner);
    }
    let is_negated_feature = |dag: Dag<'_>| {
        combiner(dag) == Some("not") && dag.arguments().all(|it| it.value.as_dag().is_none())
    };
    let is_nested = |term: Value<'_>| term.as_dag().is_some_and(|dag| !is_negated_feature(dag));
    let nested = terms.into_iter().find(|&(term, _)| is_nested(term));
    let problem =
        "the printer of aliases cannot test a nested list; expected a feature or `(not Feature)`";
    nested.map_or(Ok(()), |(_, place)| Err(invalid(predicate, place, problem)))
}

fn check_feature(predicate: Record<'_>, term: Value<'_>, place: &Place) -> Checked<()> {
    let record = term.as_record().map(error_free).transpose()?;
    let advice = match record {
        Some(feature) if feature.is_a(td::SubtargetFeature) => return Ok(()),
        Some(other) if other.is_a(td::Predicate) => "; name the features that it tests",
        _ => "",
    };
    let problem = format!("`{term}` is not a `SubtargetFeature`{advice}");
    Err(invalid(predicate, place.clone(), &problem))
}

/// The dag's operator, if it is one that combines conditions.
fn combiner(dag: Dag<'_>) -> Option<&str> {
    let name = dag.operator().as_record()?.given_name();
    matches!(name, "all_of" | "any_of" | "not").then_some(name)
}

fn invalid(predicate: Record<'_>, place: Place, problem: &str) -> ReadError {
    let message = format!("in the assembler condition of `{predicate}`, {problem}");
    Finding::new(AliasCode::InvalidAssemblerCondition, place, message).into()
}
