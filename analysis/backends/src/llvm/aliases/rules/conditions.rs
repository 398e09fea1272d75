//! Assembler predicates: conditions on features that hold without a compiler's subtarget.

use std::cell::LazyCell;

use records::{Bit, Dag, Finding, Place, Record, RecordId, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::require;
use crate::llvm::Target;
use crate::llvm::aliases::AliasCode;
use crate::llvm::encodings::rules::Disassembler;
use crate::{Checked, Generator, ReadError, Version, error_free};

const CONDITION: &str = "AssemblerCondDag";

pub(super) fn check(cx: &Target<'_>) -> Vec<Finding> {
    let has_matcher = cx.runs(Generator::AsmMatcher);
    if !has_matcher && !cx.runs(Generator::InstrInfo) {
        return Vec::new();
    }
    let decoding_users = LazyCell::new(|| decoding_users(cx));
    let check = |predicate: Record<'_>| -> Checked<()> {
        require(predicate, &["AssemblerMatcherPredicate"])?;
        if !is_feature_test(predicate) {
            return Ok(());
        }
        require(predicate, &[CONDITION])?;
        if has_matcher {
            require(predicate, &["PredicateName"])?;
        }
        match check_condition(predicate) {
            // Before LLVM 22 only the disassembler complains, of the conditions that it tests.
            Err(ReadError::Own(finding)) if cx.version() < Version::Llvm22 => {
                let Some(user) = decoding_users.get(&predicate.id()) else { return Ok(()) };
                let note = format!("`{user}` is decoded under this predicate");
                Err(finding.with_note(user.place().field("Predicates"), note).into())
            }
            verdict => verdict,
        }
    };
    let predicates = cx.records.error_free_members("Predicate").into_iter();
    predicates.filter_map(|predicate| check(predicate).err()?.into_finding()).collect()
}

/// Whether the assembler has a feature bit for a predicate.
pub(super) fn is_feature_test(predicate: Record<'_>) -> bool {
    is_for_assembler(predicate) && predicate.str("CondString") != Some("")
}

fn is_for_assembler(predicate: Record<'_>) -> bool {
    predicate.flag("AssemblerMatcherPredicate") == Some(true)
}

/// For each predicate, an instruction that the generated disassembler decodes under it.
fn decoding_users<'w>(cx: &Target<'w>) -> FxHashMap<RecordId, Record<'w>> {
    let has_own_generator = Disassembler::of(cx) != Disassembler::Common;
    if has_own_generator || !cx.runs(Generator::Disassembler) {
        return FxHashMap::default();
    }
    let is_decoded = |instruction: &Record<'_>| {
        let flags = ["isPseudo", "isCodeGenOnly", "isAsmParserOnly"];
        flags.iter().all(|flag| instruction.flag(flag) == Some(false))
            && instruction.int("Size") > Some(0)
            && instruction.bits("Inst").is_some_and(|bits| bits.iter().any(|bit| bit != Bit::Unset))
    };
    let decoded = cx.instructions().in_opcode_order().iter().copied().filter(is_decoded);
    let uses =
        decoded.rev().flat_map(|it| it.records("Predicates").map(move |used| (used.id(), it)));
    uses.collect()
}

fn check_condition(predicate: Record<'_>) -> Checked<()> {
    let root = predicate.value(CONDITION).ok_or(ReadError::Inherited)?;
    check_term(predicate, root, &predicate.place().field(CONDITION), &mut FxHashSet::default())
}

/// `sound_dags` keeps a condition that shares its branches from being walked as a tree.
fn check_term(
    predicate: Record<'_>,
    term: Value<'_>,
    place: &Place,
    sound_dags: &mut FxHashSet<ValueId>,
) -> Checked<()> {
    let Value::Dag(dag) = term else { return check_feature(predicate, term, place) };
    if !sound_dags.insert(dag.id()) {
        return Ok(());
    }
    let operator = dag.operator();
    let (place, problem) = match combiner(dag) {
        Some(Combiner::Not) if dag.len() != 1 => {
            (place.clone(), "`not` takes exactly one condition".to_owned())
        }
        Some(_) if dag.is_empty() => {
            (place.clone(), format!("`{operator}` needs at least one condition"))
        }
        Some(_) => {
            return dag.arguments().enumerate().try_for_each(|(index, argument)| {
                check_term(predicate, argument.value, &place.argument(index), sound_dags)
            });
        }
        None => (
            place.operator(),
            format!("`{operator}` cannot combine features; expected `all_of`, `any_of` or `not`"),
        ),
    };
    Err(invalid(predicate, place, &problem).into())
}

/// The printer understands one list of features, each of them plain or negated.
pub(super) fn check_printable(alias: Record<'_>, predicate: Record<'_>) -> Checked<()> {
    if !is_for_assembler(error_free(predicate)?) {
        return Ok(());
    }
    let condition = predicate.dag(CONDITION).ok_or(ReadError::Inherited)?;
    let verdict = check_condition(predicate).and_then(|()| check_flat(predicate, condition));
    let used = alias.place().field("Predicates");
    verdict.map_err(|fault| match fault {
        ReadError::Own(it) => {
            it.with_note(used, "this alias is printed under the predicate").into()
        }
        inherited => inherited,
    })
}

fn check_flat<'w>(predicate: Record<'w>, condition: Dag<'w>) -> Checked<()> {
    let place = predicate.place().field(CONDITION);
    let is_choice = match combiner(condition) {
        Some(Combiner::Not) | None => {
            let problem = "the printer of aliases needs `all_of` or `any_of` around this";
            return Err(invalid(predicate, place, problem).into());
        }
        Some(combiner) => combiner == Combiner::Any,
    };
    let terms_of = |dag: Dag<'w>, place: &Place| -> Vec<_> {
        dag.arguments().enumerate().map(|(index, it)| (it.value, place.argument(index))).collect()
    };
    let mut terms = terms_of(condition, &place);
    // The second of two choices may be a list itself.
    if let (true, [_, (Value::Dag(second), place)]) = (is_choice, &terms[..]) {
        let inner = terms_of(*second, place);
        terms.splice(1.., inner);
    }
    let is_negated_feature = |dag: Dag<'_>| {
        combiner(dag) == Some(Combiner::Not)
            && dag.arguments().all(|it| it.value.as_dag().is_none())
    };
    let nested = terms
        .into_iter()
        .find(|(term, _)| term.as_dag().is_some_and(|dag| !is_negated_feature(dag)));
    let problem =
        "the printer of aliases cannot test a nested list; expected a feature or `(not Feature)`";
    nested.map_or(Ok(()), |(_, place)| Err(invalid(predicate, place, problem).into()))
}

fn check_feature(predicate: Record<'_>, term: Value<'_>, place: &Place) -> Checked<()> {
    let record = term.as_record().map(error_free).transpose()?;
    let advice = match record {
        Some(feature) if feature.is_a("SubtargetFeature") => return Ok(()),
        Some(other) if other.is_a("Predicate") => "; name the features that it tests",
        _ => "",
    };
    let problem = format!("`{term}` is not a `SubtargetFeature`{advice}");
    Err(invalid(predicate, place.clone(), &problem).into())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Combiner {
    All,
    Any,
    Not,
}

fn combiner(dag: Dag<'_>) -> Option<Combiner> {
    match dag.operator().as_record()?.given_name() {
        "all_of" => Some(Combiner::All),
        "any_of" => Some(Combiner::Any),
        "not" => Some(Combiner::Not),
        _ => None,
    }
}

fn invalid(predicate: Record<'_>, place: Place, problem: &str) -> Finding {
    let message = format!("in the assembler condition of `{predicate}`, {problem}");
    Finding::new(AliasCode::InvalidAssemblerCondition, place, message)
}
