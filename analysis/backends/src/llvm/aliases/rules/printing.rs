//! What the assembly writer demands of the aliases that it prints.

use records::Finding;

use super::{conditions, require};
use crate::llvm::Target;
use crate::llvm::aliases::{Alias, AliasCode, Content, Filler};
use crate::llvm::operands::asm_string;
use crate::{Checked, Generator};

/// An `AsmWriter`.
pub(super) struct Printer {
    alternative: usize,
    tests_features: bool,
}

impl Printer {
    pub(super) fn all(cx: &Target<'_>) -> Vec<Printer> {
        let writers = cx.record().records("AssemblyWriters");
        let writers = writers.filter(|it| cx.runs(Generator::AsmWriter) && !it.is_broken());
        let printers = writers.filter_map(|writer| {
            let tests_features = writer.flag("PassSubtarget") == Some(true);
            Some(Printer { alternative: writer.int("Variant")? as usize, tests_features })
        });
        printers.collect()
    }

    pub(super) fn check(&self, alias: &Alias<'_, '_>) -> Checked<()> {
        // An alias with more blanks than its instruction counts as longer, and is not printed.
        if self.blanks_in(alias.text) > self.blanks_in(alias.instruction.asm_string()) {
            return Ok(());
        }
        alias.fillers.iter().try_for_each(|filler| check_filler(alias, filler))?;
        if self.tests_features {
            require(alias.record, &["Predicates"])?;
            let mut predicates = alias.record.records("Predicates");
            predicates
                .try_for_each(|predicate| conditions::check_printable(alias.record, predicate))?;
        }
        Ok(())
    }

    fn blanks_in(&self, text: &str) -> usize {
        asm_string::flatten(text, self.alternative).text().matches([' ', '\t']).count()
    }
}

fn check_filler(alias: &Alias<'_, '_>, filler: &Filler<'_>) -> Checked<()> {
    match filler.content {
        Content::Number(number) if i32::try_from(number).is_err() => {
            let message = format!(
                "{number} does not fit in 32 signed bits, so the printer cannot compare {} with \
                 it; give the alias the priority 0, which keeps it from being printed",
                alias.describe(filler.destination),
            );
            let place = alias.value_place(filler);
            Err(Finding::new(AliasCode::UnprintableAliasNumber, place, message).into())
        }
        // The types of the instruction's own operands are judged with the instruction.
        Content::Parsed { ty, .. }
            if alias.instruction.operands.iter().all(|it| it.record != ty) =>
        {
            require(ty, &["PrintMethod", "OperandType"])
        }
        _ => Ok(()),
    }
}
