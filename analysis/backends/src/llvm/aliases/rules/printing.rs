//! The aliases that the assembly writer prints.

use records::Finding;

use super::{conditions, require};
use crate::llvm::Target;
use crate::llvm::aliases::{Alias, AliasCode, Binding, Content};
use crate::llvm::assembly::WRITERS;
use crate::llvm::operands::asm_string;
use crate::{Checked, fields, td};

/// An `AsmWriter`.
pub(super) struct AliasPrinter {
    alternative: usize,
    tests_features: bool,
}

impl AliasPrinter {
    pub(super) fn all(target: &Target<'_>) -> Vec<AliasPrinter> {
        let writers = WRITERS.generated(target.cx).filter(|it| !it.is_broken());
        let printers = writers.filter_map(|writer| {
            let tests_features = writer.get(td::AsmWriter::PassSubtarget).is_some_and(|it| it != 0);
            let alternative = writer.get(td::AsmWriter::Variant)? as usize;
            Some(AliasPrinter { alternative, tests_features })
        });
        printers.collect()
    }

    pub(super) fn check(&self, alias: &Alias<'_, '_>) -> Checked<()> {
        // An alias with more blanks than its instruction counts as longer, and is not printed.
        if self.blanks_in(alias.text) > self.blanks_in(alias.instruction.asm_string()) {
            return Ok(());
        }
        alias.bindings.iter().try_for_each(|binding| check_binding(alias, binding))?;
        if self.tests_features {
            require(alias.record, fields![td::InstAlias: Predicates])?;
            let mut predicates = alias.record.records(td::InstAlias::Predicates);
            predicates.try_for_each(|it| conditions::check_printable(alias.record, it))?;
        } else if let Some(binding) =
            alias.bindings.iter().find(|it| matches!(it.content, Content::RegisterByMode))
        {
            let message = format!(
                "the register for {} depends on the hardware mode, so the `AsmWriter` needs \
                 `PassSubtarget` to print this alias",
                alias.describe(binding.destination),
            );
            let place = alias.value_place(binding);
            return Err(Finding::new(AliasCode::AliasNeedsSubtarget, place, message).into());
        }
        Ok(())
    }

    fn blanks_in(&self, text: &str) -> usize {
        asm_string::flatten(text, self.alternative).text().matches([' ', '\t']).count()
    }
}

fn check_binding(alias: &Alias<'_, '_>, binding: &Binding<'_>) -> Checked<()> {
    let is_declared = |ty| alias.instruction.operands.iter().any(|it| it.record == ty);
    match binding.content {
        Content::Number(number) if i32::try_from(number).is_err() => {
            let message = format!(
                "{number} does not fit in 32 signed bits, so the printer cannot compare {} with \
                 it; give the alias the priority 0, which keeps it from being printed",
                alias.describe(binding.destination),
            );
            let place = alias.value_place(binding);
            Err(Finding::new(AliasCode::UnprintableAliasNumber, place, message).into())
        }
        // The types of the instruction's own operands are checked with the instruction.
        Content::Parsed { ty, .. } if !is_declared(ty) => {
            require(ty, fields![td::Operand: PrintMethod, OperandType])
        }
        _ => Ok(()),
    }
}
