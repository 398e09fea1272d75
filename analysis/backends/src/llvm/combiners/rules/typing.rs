//! Where `GITypeOf` and `GIVariadic` may stand, and types that nothing can have.

use records::Finding;

use crate::llvm::combiners::codes::CombinerCode::*;
use crate::llvm::combiners::operand::{Operand, Type};
use crate::llvm::combiners::pattern::Pattern;
use crate::llvm::combiners::report::{Report, fail};
use crate::llvm::combiners::rule::CombineRule;
use crate::llvm::combiners::scope::unknown_name;
use crate::{Checked, td};

pub(super) fn check<'w>(rule: &CombineRule<'w>, report: &mut Report) {
    for (scope, is_matched) in [(&rule.matched, true), (&rule.applied, false)] {
        for operand in scope.operands() {
            report.keep(check_written_type(rule, operand, is_matched));
        }
        for pattern in &scope.patterns {
            report.keep(check_packs(rule, pattern, is_matched));
            report.keep(check_arguments(rule, pattern));
        }
    }
}

fn check_written_type(
    rule: &CombineRule<'_>,
    operand: &Operand<'_>,
    is_matched: bool,
) -> Checked<()> {
    let place = operand.type_place();
    match operand.ty {
        Some(Type::Of(_))
            if is_matched || operand.name.is_some_and(|it| rule.matched.has_operand(it)) =>
        {
            let message = "`GITypeOf` types only what `apply` makes; compare the types of matched \
                           operands in C++ code";
            fail(InvalidCombineType, place, message)
        }
        Some(Type::Of(name)) if !rule.matched.has_operand(name) => {
            let problem = format!("`GITypeOf` needs a matched operand, and `${name}` is none");
            Err(unknown_name(name, place, &problem, rule.matched.operand_names()).into())
        }
        Some(Type::Value(ty))
            if ty.get(td::ValueType::Size) == Some(0) || ty.given_name() == "untyped" =>
        {
            let message = format!(
                "`{ty}` has no low-level type, so the generator writes a meaningless one; expected \
                 a sized type such as `i32`"
            );
            fail(UnmatchableCombineType, place, message)
        }
        _ => Ok(()),
    }
}

fn check_packs<'w>(rule: &CombineRule<'w>, pattern: &Pattern<'w>, is_matched: bool) -> Checked<()> {
    for (index, operand) in pattern.operands.iter().enumerate() {
        let problem = if !rule.types.is_pack(operand) {
            continue;
        } else if index < pattern.result_count {
            format!("it cannot be a result of {pattern}")
        } else if is_matched && index + 1 < pattern.operands.len() {
            format!("it must be the last one of the matched {pattern}")
        } else if !pattern.is_variadic {
            format!("it does not fit {pattern}, which takes a fixed number")
        } else if operand.is_immediate && !is_matched {
            "it cannot be a number".to_owned()
        } else {
            continue;
        };
        let message = format!("a `GIVariadic` operand stands for several operands, so {problem}");
        return fail(InvalidCombineType, operand.at.whole(), message);
    }
    Ok(())
}

/// The generator lets the type of an argument win over that which the fragment gives its parameter.
fn check_arguments<'w>(rule: &CombineRule<'w>, call: &Pattern<'w>) -> Checked<()> {
    let Some(fragment) = rule.fragment(call) else { return Ok(()) };
    for (parameter, argument) in fragment.parameters.iter().zip(&call.operands) {
        let Some(given) = rule.types.of(argument) else { continue };
        let uses = fragment.alternatives.iter().flat_map(|alternative| alternative.operands());
        for used in uses.filter(|used| used.name == Some(parameter.name)) {
            if let Some(wanted) = used.ty.filter(|&wanted| wanted != given) {
                let message =
                    format!("this is a `{given}`, but {call} matches a `{wanted}` for it");
                let finding = Finding::new(UnmatchableCombineType, argument.at.whole(), message);
                return Err(finding.with_note(used.type_place(), "it gets that type here").into());
            }
        }
    }
    Ok(())
}
