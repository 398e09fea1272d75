//! Declarative rewrite patterns.

mod constraints;
mod result;
mod source;
mod symbols;
mod tree;

use records::wording::{count, counted_list};
use records::{Finding, Record, RecordId};

use self::symbols::Symbols;
use self::tree::{Node, Operator, Reader};
use super::fields;
use crate::Checked;
use crate::mlir::{MlirCode, Operation, Version, placeholders};

/// Gives an operation unless it has an error.
type Operations<'a> = dyn Fn(RecordId) -> Option<&'a Operation<'a>> + 'a;

pub(super) fn check<'a>(
    pattern: Record<'a>,
    operations: &'a Operations<'a>,
    version: Version,
) -> Option<Finding> {
    // A pattern of LLVM's own has other fields.
    pattern.value("sourcePattern")?;
    fields::unset(pattern, fields::PATTERN)
        .or_else(|| check_trees(pattern, operations, version).err()?.into_finding())
}

fn check_trees<'a>(
    pattern: Record<'a>,
    operations: &'a Operations<'a>,
    version: Version,
) -> Checked<()> {
    let mut reader = Reader::new(pattern, operations);
    let source = reader.read_field("sourcePattern")?;
    let results = reader.read_list("resultPatterns")?;
    let supplements = reader.read_list("supplementalPatterns")?;

    let mut symbols = Symbols::default();
    let root = source::check(&source, &mut symbols)?;
    constraints::check(pattern, &symbols)?;
    constraints::check_benefit(pattern)?;
    result::check(pattern, root, &results, &supplements, &mut symbols, version)?;
    [source].iter().chain(&results).chain(&supplements).try_for_each(unfilled_placeholder)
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
    let declared = record.place().field("arguments");
    let mut finding = Finding::new(MlirCode::ArgumentCount, node.place.operator(), message);
    finding.causes.push(declared.clone());
    Err(finding.with_note(declared, "they are declared here").into())
}

fn unfilled_placeholder(node: &Node<'_>) -> Checked<()> {
    if let Operator::Native(call) = node.operator {
        let given = node.inputs().len();
        let code = call.str("expression").unwrap_or_default();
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
