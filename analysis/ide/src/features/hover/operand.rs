//! A `$name`: the operand that it stands for in each record that it goes into.

use backends::llvm::Target;
use backends::llvm::operands::OperandConstraints;
use backends::mlir::Members;
use backends::td::Instruction::{InOperandList, Inst, OutOperandList};
use backends::{ods, td};
use records::{Bit, Dag, FieldName, Record, Value};
use rustc_hash::FxHashSet;

use super::renderer::code_list;
use super::spelling::spelling;
use super::{HoverContext, mlir};
use crate::render::{code_span, fields};
use crate::semantics::{RootView, Tally, spread};

const MAX_RECORDS: usize = 5_000;
/// Of one record, in the search for a name.
const MAX_DAGS: usize = 200;
const MAX_RUNS: usize = 8;
const MAX_USES: usize = 8;

/// Says what a name is in one record, as in "an input of type `GPR`".
pub(super) type Describe =
    for<'w> fn(&RootView<'w>, Option<&Target<'w>>, Record<'w>, &str) -> Option<String>;

pub(super) fn text(cx: &HoverContext<'_>, name: &str, describe: Describe) -> Option<String> {
    let config = cx.cursor.config();
    cx.render(|renderer| {
        let (view, records) = (renderer.view, cx.records(renderer.view));
        let check_cancelled = cx.cursor.db.cancellation_check();
        let owned = view.context(cx.cursor.db, config);
        let target = Target::new(owned.context());
        let found = spread(records.len()).take(MAX_RECORDS).filter_map(|index| {
            check_cancelled();
            Some((
                index,
                describe(view, target.as_ref(), view.records().record(records[index]), name)?,
            ))
        });
        let examined = records.len().min(MAX_RECORDS);
        let tally = Tally::new(view.store, records, examined, found.collect());
        renderer.tally(&code_span(&format!("${name}")), &tally)
    })
}

pub(super) fn in_any_record<'w>(
    view: &RootView<'w>,
    target: Option<&Target<'w>>,
    record: Record<'w>,
    name: &str,
) -> Option<String> {
    if record.is_a(td::Instruction) {
        in_instruction(view, target, record, name)
    } else if let Some(members) = mlir::members(view.records(), record) {
        Some(mlir::member_text(view.store, members.iter().find(|it| it.name == Some(name))?))
    } else {
        let passed = in_result(view, target, record, name);
        passed.or_else(|| in_dags(view, record.fields().map(|(_, value)| value), name))
    }
}

pub(super) fn in_instruction<'w>(
    view: &RootView<'w>,
    target: Option<&Target<'w>>,
    record: Record<'w>,
    name: &str,
) -> Option<String> {
    let lists = [(OutOperandList, "output"), (InOperandList, "input")];
    let listed = |(field, role)| in_list(view, record.get(field)?, role, name);
    let mut parts = vec![lists.into_iter().find_map(listed)?];
    if let Some(constraints) = target.and_then(|it| OperandConstraints::of(it, record, name)) {
        parts.extend(constraints.is_clobbered_early.then(|| "clobbered early".to_owned()));
        parts.extend(constraints.tied_to.iter().map(|it| format!("tied to {}", code_span(it))));
    }
    parts.extend(bits_text(record, name));
    Some(parts.join(", "))
}

fn in_list(view: &RootView<'_>, list: Dag<'_>, role: &str, name: &str) -> Option<String> {
    list.arguments().find_map(|operand| {
        let parts = operand.value.as_dag();
        let ty = parts.map_or(operand.value, Dag::operator);
        if operand.name == Some(name) {
            return Some(format!("an {role} of type {}", value_text(view, ty)));
        }
        let position = parts?.arguments().position(|part| part.name == Some(name))?;
        let part = ty.as_record()?.get(td::Operand::MIOperandInfo)?.argument(position)?;
        let (ty, part) = (value_text(view, ty), value_text(view, part.value));
        Some(format!("a part of type {part} in an {role} of type {ty}"))
    })
}

/// Where `Inst` holds the field that is named like the operand.
fn bits_text(record: Record<'_>, name: &str) -> Option<String> {
    let width = record.value(FieldName(name))?.as_bits().map_or(1, |bits| bits.len());
    let bits: Vec<_> = record.value(Inst)?.as_bits()?.iter().rev().collect();
    let (mut runs, mut low) = (Vec::new(), bits.len());
    for run in bits.chunk_by(fields::continues) {
        low -= run.len();
        if matches!(run[0], Bit::Field { name: field, .. } if field == name) {
            let high =
                if run.len() > 1 { format!("{}...", low + run.len() - 1) } else { "".into() };
            let part = (run.len() < width).then(|| format!(" = {}", fields::run_text(run)));
            runs.push(format!("Inst{{{high}{low}}}{}", part.unwrap_or_default()));
        }
    }
    (!runs.is_empty()).then(|| format!("encoded as {}", code_list(runs, MAX_RUNS)))
}

/// The operands of instructions that a selection pattern passes the name to.
fn in_result<'w>(
    view: &RootView<'w>,
    target: Option<&Target<'w>>,
    pattern: Record<'w>,
    name: &str,
) -> Option<String> {
    let passed_at = |(dag, position): (Dag<'w>, usize)| {
        let instruction = dag.operator().as_record()?;
        // Default operands and the parts of operands shift the positions.
        let inputs = instruction.get(InOperandList).filter(|it| it.len() == dag.len())?;
        let operand = inputs.argument(position)?.name?;
        let text = in_instruction(view, target, instruction, operand)?;
        Some(format!("{}, {text}", code_span(&format!("${operand}"))))
    };
    let uses = dags(pattern.value(td::Pattern::ResultInstrs).into_iter()).flat_map(|dag| {
        let named = dag.arguments().enumerate().filter(|(_, it)| it.name == Some(name));
        named.map(move |(position, _)| (dag, position))
    });
    let mut seen = FxHashSet::default();
    let operands = uses.filter_map(passed_at).filter(|it| seen.insert(it.clone()));
    let operands: Vec<_> = operands.take(MAX_USES).collect();
    (!operands.is_empty()).then(|| format!("passed as {}", operands.join("; and as ")))
}

/// The first argument that has the name.
fn in_dags<'w>(
    view: &RootView<'w>,
    values: impl Iterator<Item = Value<'w>>,
    name: &str,
) -> Option<String> {
    dags(values).find_map(|dag| {
        let operator = dag.operator().as_record()?;
        let of = || value_text(view, dag.operator());
        if dag.operator_name() == Some(name) {
            return Some(format!("the result of {}", of()));
        }
        let (position, argument) =
            dag.arguments().enumerate().find(|it| it.1.name == Some(name))?;
        let members =
            operator.is_a(ods::Op).then(|| Members::of_operation(view.records(), operator));
        let what = match (operator.given_name(), members.as_ref().and_then(|it| it.get(position))) {
            ("ins", _) => return in_list(view, dag, "input", name),
            ("outs", _) => return in_list(view, dag, "output", name),
            (_, Some(member)) => format!(", {}", mlir::member_text(view.store, member)),
            _ if argument.value.is_unset() || argument.value.as_dag().is_some() => String::new(),
            _ => format!(", written as {}", value_text(view, argument.value)),
        };
        Some(format!("argument {} of {}{what}", position + 1, of()))
    })
}

/// Those among the values, in their lists and in each other, each before its arguments.
fn dags<'w>(values: impl Iterator<Item = Value<'w>>) -> impl Iterator<Item = Dag<'w>> {
    let mut pending: Vec<_> = values.flat_map(dags_in).collect();
    pending.reverse();
    let all = std::iter::from_fn(move || {
        let dag = pending.pop()?;
        pending.extend(dag.arguments().rev().filter_map(|it| it.value.as_dag()));
        Some(dag)
    });
    all.take(MAX_DAGS)
}

fn dags_in(value: Value<'_>) -> impl Iterator<Item = Dag<'_>> {
    let elements = value.as_list().into_iter().flat_map(|list| list.iter().take(MAX_DAGS));
    value.as_dag().into_iter().chain(elements.map_while(Value::as_dag))
}

fn value_text(view: &RootView<'_>, value: Value<'_>) -> String {
    let spelt = value.as_record().map(|record| spelling(view.store, record.id()));
    code_span(&spelt.unwrap_or_else(|| value.to_string()))
}
