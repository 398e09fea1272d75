//! Reads lists of patterns, and checks what each pattern can get wrong by itself.

use records::{Dag, DagArgument, Finding, List, Place, Record, Value, wording};

use super::codes::CombinerCode::*;
use super::operand::{Operand, Position, arguments, keyword};
use super::pattern::{Pattern, PatternKind};
use super::report::{Report, fail};
use crate::llvm::Target;
use crate::{Checked, ReadError, error_free, release, required, td};

/// The limit on the patterns and operands of one rule or fragment, whose checks recurse over them.
const MAX_PARTS: usize = 5_000;

/// Fails if the lists of a record are too long to be checked.
pub(super) fn check_size<'w>(
    record: Record<'w>,
    lists: impl IntoIterator<Item = Dag<'w>>,
) -> Checked<()> {
    let patterns = lists.into_iter().flat_map(Dag::arguments);
    let mut parts = patterns.flat_map(|it| 0..=it.value.as_dag().map_or(0, Dag::len));
    if parts.nth(MAX_PARTS).is_none() {
        return Ok(());
    }
    let message = format!(
        "`{record}` has more than {MAX_PARTS} patterns and operands, which is past \
         tablegen-analyzer's limit"
    );
    fail(CombineLimit, record.place(), message)
}

pub(super) fn expect_operator(dag: Dag<'_>, place: &Place, wanted: &str) -> Checked<()> {
    let given = dag.operator();
    if keyword(given) == wanted {
        return Ok(());
    }
    let message = format!("this list must start with `{wanted}`, not `{given}`");
    let fixes = records::Fix::renames(keyword(given), [wanted]);
    Err(Finding::new(MalformedCombineRule, place.operator(), message).with_fixes(fixes).into())
}

/// Leaves out the patterns that are invalid.
pub(super) fn read_list<'w>(
    target: &Target<'w>,
    list: Dag<'w>,
    place: &Place,
    report: &mut Report,
) -> Vec<Pattern<'w>> {
    if list.is_empty() {
        let advice = match keyword(list.operator()) {
            "apply" => "; to delete the root, write `(apply (GIEraseRoot))`",
            _ => "",
        };
        let message = format!("`{}` needs at least one pattern{advice}", list.operator());
        report.add(MalformedCombineRule, place.operator(), message);
    }
    arguments(list, place).filter_map(|(it, at)| report.keep(read(target, it, at))).collect()
}

fn read<'w>(target: &Target<'w>, entry: DagArgument<'w>, at: Position) -> Checked<Pattern<'w>> {
    let (kind, place) = (kind_of(target, entry.value, &at)?, at.value());
    let mut pattern = Pattern {
        kind,
        name: entry.name,
        operands: Vec::new(),
        result_count: 0,
        is_variadic: false,
        flag_sources: Vec::new(),
        at,
    };
    let Some(dag) = entry.value.as_dag() else { return Ok(pattern) };
    if kind == PatternKind::AnyOpcode {
        return check_opcodes(dag, &place).map(|()| pattern);
    }
    let has_only_names = target.release().has(release::COMBINE_PATTERNS_ONLY_NAME_OPERANDS);
    let mut has_flags = false;
    for (argument, at) in arguments(dag, &place) {
        match argument.value.as_dag().filter(|it| keyword(it.operator()) == "MIFlags") {
            _ if has_only_names => pattern.operands.push(Operand::read_name(argument, at)?),
            Some(flags) if !flags.is_empty() => {
                let is_second = std::mem::replace(&mut has_flags, true);
                read_flags(&mut pattern, flags, &at.value(), is_second)?;
            }
            _ => pattern.operands.push(Operand::read(argument, at)?),
        }
    }
    match kind {
        PatternKind::Instruction(it) if it.is_a(td::Instruction) => {
            fit_instruction(target, &mut pattern, it)?;
        }
        PatternKind::Instruction(intrinsic) => {
            let count = |field| intrinsic.get(field).map(List::len).ok_or(ReadError::Inherited);
            let inputs = count(td::Intrinsic::ParamTypes)?;
            fit(&mut pattern, count(td::Intrinsic::RetTypes)?, inputs)?;
        }
        PatternKind::ReplaceRegister => {
            fit(&mut pattern, 1, 1)?;
            if let Some(number) = pattern.operands.iter().find(|it| it.is_immediate) {
                let message = "`GIReplaceReg` takes the names of two registers, and makes no \
                               constant; for a number, use `COPY` or `G_CONSTANT`";
                return fail(InvalidCombineOperand, number.at.whole(), message);
            }
        }
        PatternKind::EraseRoot => fit(&mut pattern, 0, 0)?,
        // The rule that uses a fragment reads it, and then fits the operands to it.
        PatternKind::Fragment(_) | PatternKind::Code(_) | PatternKind::AnyOpcode => {}
    }
    Ok(pattern)
}

fn kind_of<'w>(target: &Target<'w>, value: Value<'w>, at: &Position) -> Checked<PatternKind<'w>> {
    let operator = match value {
        Value::Str(code) => return Ok(PatternKind::Code(code)),
        Value::Poison => return Err(ReadError::Inherited),
        _ => value.as_dag().and_then(|dag| dag.operator().as_record()),
    };
    let Some(operator) = operator.map(error_free).transpose()? else {
        let message = "this is no pattern; expected C++ code, or one such as `(G_ADD $d, $a, $b)`";
        return fail(InvalidCombinePattern, at.whole(), message);
    };
    let problem = match operator.given_name() {
        "wip_match_opcode" => return Ok(PatternKind::AnyOpcode),
        _ if operator.is_a(td::Instruction) => return Ok(PatternKind::Instruction(operator)),
        _ if operator.is_a(td::GICombinePatFrag) => return Ok(PatternKind::Fragment(operator)),
        _ if operator.is_a(td::Intrinsic) => {
            if target.release().has(release::COMBINE_PATTERNS_TAKE_INTRINSICS) {
                return Ok(PatternKind::Instruction(operator));
            }
            "is an intrinsic, which a combine pattern can name only from LLVM 19 on"
        }
        "GIReplaceReg" => return Ok(PatternKind::ReplaceRegister),
        "GIEraseRoot" => return Ok(PatternKind::EraseRoot),
        _ if operator.is_a(td::GIBuiltinInst) => {
            "is no builtin that the generator knows; it has `GIReplaceReg` and `GIEraseRoot`"
        }
        _ if operator.is_a(td::SDPatternOperator) => {
            "belongs to SelectionDAG; a combine pattern takes an instruction, such as `G_ADD`"
        }
        _ => {
            "cannot start a pattern; expected an instruction, an intrinsic or a `GICombinePatFrag`"
        }
    };
    fail(InvalidCombinePattern, at.value().operator(), format!("`{operator}` {problem}"))
}

fn check_opcodes(dag: Dag<'_>, place: &Place) -> Checked<()> {
    if dag.is_empty() {
        let message = "`wip_match_opcode` needs at least one instruction";
        return fail(InvalidCombinePattern, place.operator(), message);
    }
    for (DagArgument { value, .. }, at) in arguments(dag, place) {
        let record = value.as_record().map(error_free).transpose()?;
        if !record.is_some_and(|it| it.is_a(td::Instruction)) {
            let message = format!("`wip_match_opcode` lists instructions, and `{value}` is none");
            return fail(InvalidCombinePattern, at.whole(), message);
        }
    }
    Ok(())
}

fn read_flags<'w>(
    pattern: &mut Pattern<'w>,
    flags: Dag<'w>,
    place: &Place,
    is_second: bool,
) -> Checked<()> {
    if !pattern.is_instruction() {
        let message = format!("{pattern} is no instruction, so it has no `MIFlags`");
        return fail(InvalidCombineFlags, place.operator(), message);
    } else if is_second {
        let message = format!("{pattern} has two `MIFlags` lists; put all flags into one");
        return fail(InvalidCombineFlags, place.operator(), message);
    }
    for (DagArgument { value, name }, at) in arguments(flags, place) {
        match (value, name) {
            (Value::Unset, Some(name)) => pattern.flag_sources.push((name, at.name())),
            (Value::Unset | Value::Record(_), _) => check_flag(value, &at)?,
            (Value::Dag(cleared), _) if keyword(cleared.operator()) == "not" => {
                arguments(cleared, &at.value())
                    .try_for_each(|(it, at)| check_flag(it.value, &at))?;
            }
            // The generator skips anything else.
            _ => {}
        }
    }
    Ok(())
}

fn check_flag(value: Value<'_>, at: &Position) -> Checked<()> {
    match value.as_record().map(error_free).transpose()?.filter(|it| it.is_a(td::MIFlagEnum)) {
        Some(flag) => required(flag, td::MIFlagEnum::EnumName, UnsetCombineField).map(drop),
        None => {
            let message =
                format!("`{value}` is no flag; expected an `MIFlagEnum`, such as `FmNsz`");
            fail(InvalidCombineFlags, at.whole(), message)
        }
    }
}

fn fit_instruction<'w>(
    target: &Target<'w>,
    pattern: &mut Pattern<'w>,
    record: Record<'w>,
) -> Checked<()> {
    let instruction = target.instructions().get(record).ok_or(ReadError::Inherited)?;
    let inputs = instruction.inputs().len();
    pattern.is_variadic = instruction.is_variadic
        && !target.release().has(release::COMBINE_PATTERNS_ONLY_NAME_OPERANDS);
    fit(pattern, instruction.output_count, inputs)?;
    let outputs = record.get(td::Instruction::OutOperandList);
    let last_output = outputs.and_then(|outputs| outputs.arguments().next_back());
    if last_output.is_some_and(|it| keyword(it.value) == "variable_ops")
        || record.get(td::Instruction::variadicOpsAreDefs) == Some(true)
    {
        pattern.result_count = pattern.operands.len() - inputs;
    }
    Ok(())
}

/// Divides the operands into results and inputs, if there are as many as the operator takes.
pub(super) fn fit(pattern: &mut Pattern<'_>, results: usize, inputs: usize) -> Checked<()> {
    let (given, wanted) = (pattern.operands.len(), results + inputs);
    if given < wanted || given > wanted && !pattern.is_variadic {
        let least = if pattern.is_variadic { "at least " } else { "" };
        let [wanted, results, inputs] =
            [(wanted, "operand"), (results, "result"), (inputs, "input")]
                .map(|(number, noun)| wording::count(number, noun));
        let message = format!(
            "{pattern} takes {least}{wanted} ({results}, then {inputs}), but is given {given}"
        );
        let finding = Finding::new(CombineOperandCount, pattern.place(), message);
        return Err(match pattern.kind {
            PatternKind::Instruction(it) | PatternKind::Fragment(it) => {
                finding.with_note(it.place(), "it is defined here").into()
            }
            _ => finding.into(),
        });
    }
    pattern.result_count = results;
    match pattern.results().iter().find(|it| it.is_immediate && it.ty.is_some()) {
        Some(number) => {
            let message = format!("this is a result of {pattern}, so it needs a `$name`");
            fail(InvalidCombineOperand, number.at.value(), message)
        }
        None => Ok(()),
    }
}
