//! A `GICombinePatFrag`: alternative lists of patterns that a rule can match as one instruction.

use records::{Field, Finding, Place, Record, Value, kind};

use super::codes::CombinerCode::*;
use super::operand::{Position, Type, arguments, keyword};
use super::pattern::{Pattern, PatternKind};
use super::reader::{check_size, expect_operator, fit, read_list};
use super::report::{Report, fail};
use super::scope::{Scope, Types};
use crate::llvm::Target;
use crate::td::GICombinePatFrag::{Alternatives, InOperands, OutOperands};
use crate::{Checked, repeats, required};

pub(super) struct Fragment<'w> {
    pub(super) record: Record<'w>,
    /// The outputs, then the inputs.
    pub(super) parameters: Vec<Parameter<'w>>,
    pub(super) output_count: usize,
    pub(super) alternatives: Vec<Scope<'w>>,
}

pub(super) struct Parameter<'w> {
    pub(super) name: &'w str,
    pub(super) kind: ParameterKind,
    at: Position,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ParameterKind {
    Root,
    Operand,
    Immediate,
}

impl<'w> Fragment<'w> {
    pub(super) fn read(
        target: &Target<'w>,
        record: Record<'w>,
        report: &mut Report,
    ) -> Option<Fragment<'w>> {
        let outputs = report.keep(read_parameters(record, OutOperands, "outs"));
        let inputs = report.keep(read_parameters(record, InOperands, "ins"));
        let alternatives = report.passes(|report| read_alternatives(target, record, report))??;
        let (mut parameters, inputs) = (outputs?, inputs?);
        let output_count = parameters.len();
        parameters.extend(inputs);
        let fragment = Fragment { record, parameters, output_count, alternatives };
        report.passes(|report| fragment.check_parameters(report))?;
        report.passes(|report| fragment.check_alternatives(report))?;
        Some(fragment)
    }

    /// The index of the output that matching starts from. `None` if it has no outputs.
    pub(super) fn root(&self) -> Option<usize> {
        self.parameters.iter().position(|it| it.kind == ParameterKind::Root)
    }

    pub(super) fn alternative_place(&self, index: usize) -> Place {
        self.record.place().field(Alternatives).element(index).operator()
    }

    /// Fits the operands of a use to the parameters.
    pub(super) fn fit_use(&self, call: &mut Pattern<'w>) -> Checked<()> {
        fit(call, self.output_count, self.parameters.len() - self.output_count)?;
        for (Parameter { name, kind, at }, argument) in self.parameters.iter().zip(&call.operands) {
            let expected = match (kind, argument.is_immediate, argument.name) {
                (ParameterKind::Immediate, true, None) => continue,
                (ParameterKind::Immediate, ..) => "a number with no name",
                (_, true, _) => "a `$name`, not a number",
                (_, false, _) => continue,
            };
            let message = format!("`${name}` of {call} takes {expected}");
            let finding = Finding::new(InvalidCombineOperand, argument.at.whole(), message);
            return Err(finding.with_note(at.whole(), "it is declared here").into());
        }
        Ok(())
    }

    fn check_parameters(&self, report: &mut Report) {
        let (outputs, inputs) = self.parameters.split_at(self.output_count);
        for (first, second) in repeats(&self.parameters, |it| Some(it.name)) {
            let message = format!("`{}` has two parameters named `${}`", self.record, first.name);
            let finding = Finding::new(DuplicateCombineName, second.at.name(), message);
            report.push(finding.with_note(first.at.name(), "the first is here"));
        }
        let is_root = |it: &&Parameter<'_>| it.kind == ParameterKind::Root;
        let mut reject = |parameter: &Parameter<'_>, problem: &str| {
            let message = format!("`${}` {problem}", parameter.name);
            report.add(InvalidCombineFragment, parameter.at.whole(), message);
        };
        for input in inputs.iter().filter(is_root) {
            reject(input, "is an input, so it cannot be the root");
        }
        for second in outputs.iter().filter(is_root).skip(1) {
            reject(second, "would be a second root; a fragment has one");
        }
        if let Some(number) = outputs.iter().find(|it| it.kind == ParameterKind::Immediate) {
            reject(number, "is an output, so it cannot be a `gi_imm`");
        } else if let (Some(first), None) = (outputs.first(), self.root()) {
            reject(first, "or another output must be marked `root:`, for matching to start from");
        }
    }

    fn check_alternatives(&self, report: &mut Report) {
        for (index, alternative) in self.alternatives.iter().enumerate() {
            for (position, Parameter { name, kind, at }) in self.parameters.iter().enumerate() {
                let definer = alternative.definer(name).map(|it| &alternative.patterns[it]);
                let (place, message) = match (definer, position < self.output_count) {
                    (None, true) => (
                        self.alternative_place(index),
                        format!(
                            "no pattern of this alternative has the output `${name}` as a result"
                        ),
                    ),
                    (Some(it), false) => (
                        it.place(),
                        format!("{it} cannot define `${name}`, which is an input of the fragment"),
                    ),
                    (Some(it), true) if *kind == ParameterKind::Root && it.result_count > 1 => (
                        it.place(),
                        format!("{it} defines the root `${name}`, so it can have no other result"),
                    ),
                    _ => continue,
                };
                let finding = Finding::new(InvalidCombineFragment, place, message);
                report.push(finding.with_note(at.whole(), "it is declared here"));
                break;
            }
        }
    }
}

fn read_parameters<'w>(
    record: Record<'w>,
    field: Field<kind::dag>,
    operator: &str,
) -> Checked<Vec<Parameter<'w>>> {
    let (list, place) = (required(record, field, UnsetCombineField)?, record.place().field(field));
    expect_operator(list, &place, operator)?;
    check_size(record, [list])?;
    let parameters = arguments(list, &place).map(|(argument, at)| {
        let kind = match (argument.value, keyword(argument.value)) {
            (Value::Unset, _) | (_, "gi_mo") => ParameterKind::Operand,
            (_, "gi_imm") => ParameterKind::Immediate,
            (_, "root") => ParameterKind::Root,
            (other, _) => {
                let message = format!(
                    "`{other}` is no kind of parameter; expected `root`, `gi_mo`, `gi_imm` or a \
                     bare `$name`. A type goes where the patterns use the name"
                );
                return fail(InvalidCombineFragment, at.value(), message);
            }
        };
        match argument.name {
            Some(name) => Ok(Parameter { name, kind, at }),
            None => fail(InvalidCombineFragment, at.value(), "this parameter needs a `$name`"),
        }
    });
    parameters.collect()
}

fn read_alternatives<'w>(
    target: &Target<'w>,
    record: Record<'w>,
    report: &mut Report,
) -> Option<Vec<Scope<'w>>> {
    let lists = report.keep(required(record, Alternatives, UnsetCombineField))?;
    report.keep(check_size(record, lists.iter().filter_map(Value::as_dag)))?;
    let read = |(index, list): (usize, Value<'w>)| {
        let place = record.place().field(Alternatives).element(index);
        let Some(list) = list.as_dag() else {
            report.add(UnsetCombineField, place, "expected an alternative, as in `(pattern …)`");
            return None;
        };
        report.keep(expect_operator(list, &place, "pattern"))?;
        let patterns = read_list(target, list, &place, report);
        for pattern in &patterns {
            report.keep(check_pattern(pattern));
        }
        let scope = Scope::new(patterns, report);
        Types::new(&[&scope], report);
        Some(scope)
    };
    Some(lists.iter().enumerate().filter_map(read).collect())
}

fn check_pattern(pattern: &Pattern<'_>) -> Checked<()> {
    if !matches!(pattern.kind, PatternKind::Code(_) | PatternKind::Instruction(_)) {
        let message =
            format!("a fragment holds only instructions and C++ code, so it cannot use {pattern}");
        return fail(InvalidCombinePattern, pattern.place(), message);
    }
    for operand in &pattern.operands {
        if let Some(ty @ (Type::Of(_) | Type::Pack { .. })) = operand.ty {
            let message = format!("a fragment cannot use `{ty}`; expected a `ValueType`");
            return fail(InvalidCombineType, operand.type_place(), message);
        }
    }
    Ok(())
}
