//! `MnemonicAlias` and `TokenAlias`, which replace one word by another.

use records::{Finding, Place, Record};
use rustc_hash::FxHashMap;

use super::{conditions, has_assembler, require};
use crate::llvm::Target;
use crate::llvm::aliases::AliasCode::*;
use crate::llvm::aliases::with_cause;
use crate::td::MnemonicAlias::{AsmVariantName, FromMnemonic, Predicates, ToMnemonic};
use crate::td::TokenAlias::{FromToken, ToToken};
use crate::{Checked, error_free, fields, findings_of, required, td};

pub(super) fn check_mnemonic_aliases<'w>(target: &Target<'w>) -> Vec<Finding> {
    let Some(assembler) = target.assemblers().iter().find(|it| it.matches_all()) else {
        return Vec::new();
    };
    let mut meanings = FxHashMap::default();
    let check = |alias: Record<'w>| -> Checked<()> {
        let only = required(alias, AsmVariantName, UnsetAssemblyField)?;
        if !only.is_empty() && assembler.syntaxes.iter().all(|syntax| syntax.name != only) {
            return Ok(());
        }
        let from = required(alias, FromMnemonic, UnsetAssemblyField)?.to_ascii_lowercase();
        let to = required(alias, ToMnemonic, UnsetAssemblyField)?;
        require(alias, fields![td::MnemonicAlias: Predicates])?;
        if alias.records(Predicates).next().is_some() {
            return check_conditional(alias, &from, to);
        }
        let &mut (first, first_to) = meanings.entry((only, from.clone())).or_insert((alias, to));
        if to == first_to {
            return Ok(());
        }
        let message = format!(
            "`{from}` stands for `{first_to}` already, so it can stand for `{to}` only under a predicate"
        );
        let place = alias.place().field(FromMnemonic);
        let finding = Finding::new(ConflictingMnemonicAliases, place, message);
        Err(finding.with_note(first.place().field(FromMnemonic), "the first alias is here").into())
    };
    findings_of(target.records.error_free_members(td::MnemonicAlias).into_iter().map(check))
}

fn check_conditional(alias: Record<'_>, from: &str, to: &str) -> Checked<()> {
    for (index, predicate) in alias.records(Predicates).enumerate() {
        if conditions::is_feature_test(error_free(predicate)?) {
            continue;
        }
        let advice = match predicate.get(td::Predicate::AssemblerMatcherPredicate) {
            Some(true) => "its empty `CondString` makes it always true",
            Some(false) => "derive it from `AssemblerPredicate` too",
            None => continue,
        };
        let message = format!(
            "the alias of `{from}` depends on `{predicate}`, which the assembler cannot test; {advice}"
        );
        let place = alias.place().field(Predicates).element(index);
        let finding = Finding::new(NotAnAssemblerPredicate, place, message);
        let note = format!("`{predicate}` is defined here");
        return Err(with_cause(finding, predicate.place(), note).into());
    }
    if from == to {
        return Err(alias_of_itself(alias.place().field(ToMnemonic), to).into());
    }
    Ok(())
}

pub(super) fn check_token_aliases<'w>(target: &Target<'w>) -> Vec<Finding> {
    if !has_assembler(target) {
        return Vec::new();
    }
    let mut edges = Vec::new();
    let read = |alias: Record<'w>| -> Checked<()> {
        let from = required(error_free(alias)?, FromToken, UnsetAssemblyField)?;
        let to = required(alias, ToToken, UnsetAssemblyField)?;
        if from == to {
            return Err(alias_of_itself(alias.place().field(ToToken), to).into());
        }
        edges.push(AliasEdge { alias, from, to });
        Ok(())
    };
    let mut findings =
        findings_of(target.records.derived_from(td::TokenAlias).into_iter().map(read));
    findings.extend(cycles(&edges).iter().filter_map(|cycle| {
        let last = cycle.iter().max_by_key(|edge| target.records.rank(edge.alias))?;
        let message = format!(
            "`{}` leads back to `{}` through other token aliases; remove one of them",
            last.to, last.from
        );
        let finding = Finding::new(CircularAlias, last.alias.place().field(ToToken), message);
        let next = cycle.iter().find(|edge| edge.from == last.to)?;
        let note = format!("`{}` stands for `{}` here", next.from, next.to);
        Some(finding.with_note(next.alias.place().field(ToToken), note))
    }));
    findings
}

#[derive(Clone, Copy)]
struct AliasEdge<'w> {
    alias: Record<'w>,
    from: &'w str,
    to: &'w str,
}

/// The assembler follows only the first alias of each token.
fn cycles<'w>(edges: &[AliasEdge<'w>]) -> Vec<Vec<AliasEdge<'w>>> {
    let mut unvisited: FxHashMap<_, _> =
        edges.iter().rev().map(|&edge| (edge.from, edge)).collect();
    let cycles = edges.iter().filter_map(|start| {
        let first = unvisited.remove(start.from);
        let mut path: Vec<_> =
            std::iter::successors(first, |edge| unvisited.remove(edge.to)).collect();
        let end = path.last()?.to;
        let entry = path.iter().position(|edge| edge.from == end)?;
        Some(path.split_off(entry))
    });
    cycles.collect()
}

fn alias_of_itself(place: Place, word: &str) -> Finding {
    let message =
        format!("`{word}` is made an alias of itself; expected the word that it stands for");
    Finding::new(CircularAlias, place, message)
}
