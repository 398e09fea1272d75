//! `MnemonicAlias` and `TokenAlias`, which replace one word by another.

use records::{Finding, Record};
use rustc_hash::FxHashMap;

use super::{conditions, require};
use crate::llvm::Target;
use crate::llvm::aliases::{AliasCode, Assembler, required_text};
use crate::{Checked, error_free};

pub(super) fn check_mnemonic_aliases<'w>(
    cx: &Target<'w>,
    assembler: &Assembler<'w>,
) -> Vec<Finding> {
    let mut meanings = FxHashMap::default();
    let mut check = |alias: Record<'w>| -> Checked<()> {
        let only = required_text(alias, "AsmVariantName")?;
        if !only.is_empty() && assembler.syntaxes.iter().all(|syntax| syntax.name != only) {
            return Ok(());
        }
        let from = required_text(alias, "FromMnemonic")?.to_ascii_lowercase();
        let to = required_text(alias, "ToMnemonic")?;
        require(alias, &["Predicates"])?;
        if alias.records("Predicates").next().is_some() {
            return check_conditional(alias, &from, to);
        }
        let &mut (first, first_to) = meanings.entry((only, from.clone())).or_insert((alias, to));
        if to == first_to {
            return Ok(());
        }
        let message = format!(
            "`{from}` stands for `{first_to}` already, so it can stand for `{to}` only under a predicate"
        );
        let place = alias.place().field("FromMnemonic");
        let finding = Finding::new(AliasCode::ConflictingMnemonicAliases, place, message);
        Err(finding
            .with_note(first.place().field("FromMnemonic"), "the first alias is here")
            .into())
    };
    let aliases = cx.records.error_free_members("MnemonicAlias").into_iter();
    aliases.filter_map(|alias| check(alias).err()?.into_finding()).collect()
}

fn check_conditional(alias: Record<'_>, from: &str, to: &str) -> Checked<()> {
    for (index, predicate) in alias.records("Predicates").enumerate() {
        if conditions::is_feature_test(error_free(predicate)?) {
            continue;
        }
        let advice = match predicate.flag("AssemblerMatcherPredicate") {
            Some(true) => "its empty `CondString` makes it always true",
            Some(false) => "derive it from `AssemblerPredicate` too",
            None => continue,
        };
        let message = format!(
            "the alias of `{from}` depends on `{predicate}`, which the assembler cannot test; {advice}"
        );
        let place = alias.place().field("Predicates").element(index);
        let mut finding = Finding::new(AliasCode::NotAnAssemblerPredicate, place, message);
        finding.causes.push(predicate.place());
        return Err(finding
            .with_note(predicate.place(), format!("`{predicate}` is defined here"))
            .into());
    }
    if from == to {
        return Err(alias_of_itself(alias, "ToMnemonic", to).into());
    }
    Ok(())
}

pub(super) fn check_token_aliases<'w>(cx: &Target<'w>) -> Vec<Finding> {
    let mut steps = Vec::new();
    let mut read = |alias: Record<'w>| -> Checked<()> {
        let from = required_text(error_free(alias)?, "FromToken")?;
        let to = required_text(alias, "ToToken")?;
        if from == to {
            return Err(alias_of_itself(alias, "ToToken", to).into());
        }
        steps.push(Step { alias, from, to });
        Ok(())
    };
    let aliases = cx.records.derived_from("TokenAlias").into_iter();
    let mut findings: Vec<_> =
        aliases.filter_map(|alias| read(alias).err()?.into_finding()).collect();
    findings.extend(circles(&steps).iter().filter_map(|circle| {
        let last = circle.iter().max_by_key(|step| cx.records.rank(step.alias))?;
        let message = format!(
            "`{}` leads back to `{}` through other token aliases; remove one of them",
            last.to, last.from
        );
        let finding =
            Finding::new(AliasCode::CircularAlias, last.alias.place().field("ToToken"), message);
        let next = circle.iter().find(|step| step.from == last.to)?;
        let note = format!("`{}` stands for `{}` here", next.from, next.to);
        Some(finding.with_note(next.alias.place().field("ToToken"), note))
    }));
    findings
}

#[derive(Clone, Copy)]
struct Step<'w> {
    alias: Record<'w>,
    from: &'w str,
    to: &'w str,
}

/// The assembler follows only the first alias of each token.
fn circles<'w>(steps: &[Step<'w>]) -> Vec<Vec<Step<'w>>> {
    let mut unvisited: FxHashMap<_, _> =
        steps.iter().rev().map(|&step| (step.from, step)).collect();
    let circles = steps.iter().filter_map(|start| {
        let first = unvisited.remove(start.from);
        let mut path: Vec<_> =
            std::iter::successors(first, |step| unvisited.remove(step.to)).collect();
        let end = path.last()?.to;
        let entry = path.iter().position(|step| step.from == end)?;
        Some(path.split_off(entry))
    });
    circles.collect()
}

fn alias_of_itself(alias: Record<'_>, field: &str, word: &str) -> Finding {
    let message =
        format!("`{word}` is made an alias of itself; expected the word that it stands for");
    Finding::new(AliasCode::CircularAlias, alias.place().field(field), message)
}
