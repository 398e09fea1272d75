//! X86's functions for each mnemonic, and its table of the variants that leave the flags alone.

use records::{Finding, Record};

use crate::Generator::{X86InstrMapping, X86MnemonicTables};
use crate::llvm::Target;
use crate::llvm::opcodes::OpcodeCode::*;
use crate::llvm::operands::asm_string::flatten;
use crate::td::Instruction::{AsmString, AsmVariantName, Defs, isAsmParserOnly, isCodeGenOnly};
use crate::{StepOption, td};

pub(super) fn check<'w>(target: &Target<'w>, instruction: Record<'w>) -> Vec<Finding> {
    let variants = target.config.steps_of(&[X86MnemonicTables]).filter_map(|step| {
        let mut writers = target.record().records(td::Target::AssemblyWriters);
        let writer = writers.nth(step.number(StepOption::AsmWriterNumber))?;
        usize::try_from(writer.get(td::AsmWriter::Variant)?).ok()
    });
    let mnemonic = variants.filter_map(|variant| invalid_mnemonic(instruction, variant)).take(1);
    mnemonic.chain(inconsistent_flags(target, instruction)).collect()
}

fn invalid_mnemonic(instruction: Record<'_>, variant: usize) -> Option<Finding> {
    let flattened = flatten(instruction.get(AsmString)?, variant);
    // The condition becomes `CC`. Its stand-in has the same length, so that offsets hold.
    let mnemonic = flattened.text().split('\t').next()?.replacen("${cond}", "CCCCCCC", 1);
    let is_in_name = |it: char| it.is_alphanumeric() || it == '_' || it == '$';
    let (start, stray) = mnemonic.char_indices().find(|&(_, it)| !is_in_name(it))?;
    let range = flattened.source_range(start..start + stray.len_utf8());
    let message = "the mnemonic runs to the first `\\t` and becomes part of a function's name, so \
                   with this in it the generated C++ does not compile";
    let place = instruction.place().field(AsmString).text(range);
    has_mnemonic(instruction).then(|| Finding::new(InvalidX86Mnemonic, place, message))
}

fn has_mnemonic(instruction: Record<'_>) -> bool {
    let is = |flag| instruction.get(flag) == Some(true);
    let form = instruction.get(td::X86Inst::Form).map(Record::given_name);
    form.is_some_and(|it| it != "Pseudo" && it != "PrefixByte")
        && (!is(isCodeGenOnly) || is(td::X86Inst::ForceDisassemble))
        && !is(isAsmParserOnly)
        && instruction.get(AsmVariantName) != Some("NonParsable")
}

/// `ADD_NF` is `ADD` without its effect on the flags, and `ADD_NF_ND` is `ADD_ND` without it.
fn inconsistent_flags<'w>(target: &Target<'w>, variant: Record<'w>) -> Option<Finding> {
    let (stem, suffix) = variant.given_name().split_once("_NF")?;
    if !target.runs(X86InstrMapping) || !["", "_ND"].contains(&suffix) || stem.ends_with("_REV") {
        return None;
    }
    let plain = target.records.def(&format!("{stem}{suffix}"))?;
    if plain.is_broken() || !plain.is_a(td::X86Inst) || plain.get(isAsmParserOnly)? {
        return None;
    }
    let sets_flags = |it: Record<'_>| it.records(Defs).any(|it| it.given_name() == "EFLAGS");
    let (culprit, must) = match (sets_flags(plain), sets_flags(variant)) {
        (_, true) => (variant, "cannot"),
        (false, _) => (plain, "must"),
        (true, false) => return None,
    };
    let message = format!(
        "`{variant}` replaces `{plain}` where the flags are unused, so `{culprit}` {must} have \
         `EFLAGS` in its `Defs`"
    );
    Some(Finding::new(InconsistentFlagVariant, culprit.place(), message))
}
