//! What a directive applies to, such as a block or a loop. A compound one takes it from its leaves.

use records::{Code, Finding, Record, Severity};
use rustc_hash::FxHashMap;

use crate::llvm::standalone::StandaloneCode::InvalidAssociation;
use crate::schema::llvm::directives::Directive;
use crate::schema::llvm::directives::Directive::{association, leafConstructs};
use crate::{Checked, Context, ReadError, release};

const NONE: &str = "AS_None";
const BLOCK: &str = "AS_Block";
const LOOPS: [&str; 3] = ["AS_Loop", "AS_LoopNest", "AS_LoopSeq"];
const OTHERS: [&str; 5] = [NONE, BLOCK, "AS_Declaration", "AS_Delimited", "AS_Separating"];

/// The association of each directive so far, by name.
type Resolved<'w> = FxHashMap<Record<'w>, &'w str>;

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let (mut resolved, mut findings) = (Resolved::default(), Vec::new());
    // A leaf is defined before the directives that list it.
    for directive in cx.records.error_free_members(Directive) {
        match resolve(cx, directive, &resolved) {
            Ok(name) => resolved.extend([(directive, name)]),
            Err(error) => findings.extend(error.into_finding()),
        }
    }
    findings
}

fn resolve<'w>(cx: &Context<'w>, directive: Record<'w>, leaves: &Resolved<'w>) -> Checked<&'w str> {
    let stated = directive.get(association).ok_or(ReadError::Inherited)?;
    match stated.given_name() {
        "AS_FromLeaves" => from_leaves(cx, directive, leaves),
        name if LOOPS.contains(&name) || OTHERS.contains(&name) => Ok(name),
        _ if cx.release().surely_has(release::ASSOCIATIONS_ARE_KNOWN) => {
            let message = format!("the generator knows no association named `{stated}`");
            let place = directive.place().field(association);
            Err(Finding::new(InvalidAssociation, place, message).into())
        }
        _ => Err(ReadError::Inherited),
    }
}

fn from_leaves<'w>(
    cx: &Context<'w>,
    directive: Record<'w>,
    resolved: &Resolved<'w>,
) -> Checked<&'w str> {
    let leaves = directive.get(leafConstructs).ok_or(ReadError::Inherited)?;
    if leaves.is_empty() {
        let message = format!(
            "`{directive}` has no `leafConstructs` to take its association from; set \
             `association`, as to `{NONE}` or `{BLOCK}`"
        );
        return Err(Finding::new(InvalidAssociation, directive.place(), message).into());
    }
    leaves.iter().enumerate().try_fold(NONE, |so_far, (index, leaf)| {
        let leaf = leaf.as_record().ok_or(ReadError::Inherited)?;
        let place = directive.place().field(leafConstructs).element(index);
        if leaf == directive {
            let message = format!("`{directive}` cannot take its association from itself");
            return Err(Finding::new(InvalidAssociation, place, message).into());
        }
        let &next = resolved.get(&leaf).ok_or(ReadError::Inherited)?;
        combine(so_far, next).ok_or_else(|| {
            let mut code = Code::from(InvalidAssociation);
            if !cx.release().has(release::REJECTS_CLASHING_ASSOCIATIONS) {
                code = code.with_severity(Severity::Warning);
            }
            let message = format!(
                "`{leaf}` has `{next}`, which cannot join the `{so_far}` of earlier leaves"
            );
            let finding = Finding::new(code, place, message);
            finding.with_note(leaf.place().field(association), "its association").into()
        })
    })
}

fn combine<'w>(left: &'w str, right: &'w str) -> Option<&'w str> {
    match (left, right) {
        (NONE, other) | (other, NONE) => Some(other),
        (BLOCK, other) | (other, BLOCK) if LOOPS.contains(&other) => Some(other),
        _ => (left == right).then_some(left),
    }
}
