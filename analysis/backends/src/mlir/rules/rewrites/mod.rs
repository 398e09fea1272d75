//! Declarative rewrite patterns.

mod constraints;
mod result;
mod source;
mod symbols;
mod tree;

use records::wording::{count, counted_list};
use records::{Finding, Place, Record};

use self::symbols::Symbols;
use self::tree::{Node, Operator, TreeReader};
use super::Dialects;
use crate::mlir::{MlirCode, Operation, placeholders};
use crate::{Checked, ReadError, fields, findings_of, ods, require_values};

pub(super) fn check<'w>(dialects: &Dialects<'w>, pattern: Record<'w>) -> Vec<Finding> {
    findings_of([check_pattern(dialects, pattern)])
}

fn check_pattern<'w>(dialects: &Dialects<'w>, pattern: Record<'w>) -> Checked<()> {
    // LLVM's class of the same name has other fields.
    let source = pattern.value(ods::Pattern::sourcePattern).ok_or(ReadError::Inherited)?;
    let required = fields![ods::Pattern:
        sourcePattern, resultPatterns, constraints, supplementalPatterns, benefitDelta];
    require_values(pattern, required, MlirCode::UnsetField)?;

    let mut reader = TreeReader { dialects, pattern, nodes: 0 };
    let source = reader.read(source, pattern.place().field(ods::Pattern::sourcePattern))?;
    let results = reader.read_list(ods::Pattern::resultPatterns)?;
    let supplements = reader.read_list(ods::Pattern::supplementalPatterns)?;

    let mut symbols = Symbols::default();
    let root = source::check(&source, &mut symbols)?;
    source::misread_after_either(&source, dialects.cx.release())?;
    constraints::check(pattern, &symbols)?;
    constraints::check_benefit(pattern)?;
    result::check(pattern, root, &results, &supplements, &mut symbols, dialects.cx.release())?;
    [source].iter().chain(&results).chain(&supplements).try_for_each(unfilled_placeholder)
}

fn fail<T>(code: MlirCode, place: Place, message: impl Into<String>) -> Checked<T> {
    Err(Finding::new(code, place, message).into())
}

fn argument_count(node: &Node<'_>, op: &Operation<'_>, given: usize) -> Checked<()> {
    if given == op.arguments().len() {
        return Ok(());
    }
    let names = op.arguments().iter().map(|it| match it.name {
        Some(name) => format!("${name}"),
        None => it.value.to_string(),
    });
    let (record, takes) = (op.record, counted_list(names, "argument"));
    let message = format!("`{record}` takes {takes}, but the pattern gives it {given}");
    let declared = record.place().field(ods::Op::arguments);
    let mut finding = Finding::new(MlirCode::ArgumentCount, node.place.operator(), message);
    finding.causes.push(declared.clone());
    Err(finding.with_note(declared, "they are declared here").into())
}

fn unfilled_placeholder(node: &Node<'_>) -> Checked<()> {
    if let Operator::Native(call) = node.operator {
        let given = node.inputs().len();
        let code = call.get(ods::NativeCodeCall::expression).unwrap_or_default();
        // `$2...` stands for the arguments from there on, which may be none.
        let is_unfilled = |word: &&str| {
            word.parse().is_ok_and(|index: usize| index >= given)
                && !code.contains(&format!("${word}..."))
        };
        if let Some(word) = placeholders(code).find(is_unfilled) {
            let given = count(given, "argument");
            let message = format!("the C++ of `{call}` uses `${word}`, but it is given {given}");
            return node.fail(MlirCode::UnfilledPlaceholder, message);
        }
    }
    node.children().try_for_each(unfilled_placeholder)
}
