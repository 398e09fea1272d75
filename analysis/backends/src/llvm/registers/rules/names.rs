//! The names of registers, in assembly and in the generated C++.

use records::{Finding, List, Place, Record};
use rustc_hash::FxHashMap;

use crate::llvm::Target;
use crate::llvm::assembly::PARSERS;
use crate::llvm::registers::RegisterLint::RegisterNamedLikeTuple;
use crate::llvm::registers::{RegisterCode, RegisterId, Registers};
use crate::td::AsmParser::*;
use crate::td::Register::{AltNames, AsmName, RegAltNameIndices};
use crate::{repeats, td};

pub(super) fn missing_alternatives(target: &Target<'_>) -> Vec<Finding> {
    let registers = target.records.error_free_members(td::Register).into_iter();
    let findings = registers.filter_map(|register| {
        let names = register.get(AltNames)?.len();
        let indices: Vec<_> = register.records(RegAltNameIndices).collect();
        let mut unnamed = indices.iter().enumerate().skip(names);
let (position, index) = unnamed.find(|(_, it)| it.given_name() != "NoRegAltName" && !indices[..names].contains(it))?;
        let message = format!(
            "`{register}` has no name for `{index}`; `AltNames` needs one for each of its `RegAltNameIndices`"
        );
        let place = register.place().field(RegAltNameIndices).element(position);
        Some(Finding::new(RegisterCode::MissingAlternativeName, place, message))
    });
    findings.collect()
}

pub(super) fn duplicates(target: &Target<'_>) -> Vec<Finding> {
    let parsers = PARSERS.generated(target.cx);
    let strict = parsers.filter(|it| it.get(AllowDuplicateRegisterNames) == Some(false));
    strict
        .map(|parser| duplicates_for(target, parser))
        .find(|it| !it.is_empty())
        .unwrap_or_default()
}

fn duplicates_for(target: &Target<'_>, parser: Record<'_>) -> Vec<Finding> {
    let registers = target.registers();
    let error_free = || registers.iter().filter(|(_, register)| !register.record.is_broken());
    let mut findings = Vec::new();
    if parser.get(ShouldEmitMatchRegisterName) == Some(true) {
        let names =
            error_free().map(|(id, it)| Name { text: it.asm_name(), id, alternative: None });
        findings.extend(clashes(registers, names));
    }
    if parser.get(ShouldEmitMatchRegisterAltName) == Some(true) {
        let names = error_free().flat_map(|(id, _)| alternatives(registers, id));
        findings.extend(clashes(registers, names));
    }
    let note = format!("`{parser}` matches registers by their names");
    findings.into_iter().map(|finding| finding.with_note(parser.place(), &note)).collect()
}

#[derive(Clone, Copy)]
struct Name<'w> {
    text: &'w str,
    id: RegisterId,
    /// Its position in `AltNames`.
    alternative: Option<usize>,
}

impl Name<'_> {
    fn place(self, registers: &Registers<'_>) -> Place {
        let record = registers[self.id].record.place();
        match (&registers[self.id].tuple, self.alternative) {
            (None, None) => record.field(AsmName),
            (None, Some(position)) => record.field(AltNames).element(position),
            (Some(tuple), None) => {
                record.field(td::RegisterTuples::RegAsmNames).element(tuple.position)
            }
            (Some(_), Some(_)) => record,
        }
    }
}

fn alternatives<'w>(registers: &Registers<'w>, id: RegisterId) -> impl Iterator<Item = Name<'w>> {
    let names = registers.prototype(id).get(AltNames).into_iter().flat_map(List::iter);
    names.enumerate().filter_map(move |(position, name)| {
        Some(Name { text: name.as_str()?.trim(), id, alternative: Some(position) })
    })
}

fn clashes<'w>(registers: &Registers<'w>, names: impl Iterator<Item = Name<'w>>) -> Vec<Finding> {
    let repeats = repeats(names, |name| Some(name.text).filter(|text| !text.is_empty()));
    let findings = repeats.map(|(first, name)| {
        let message = format!(
            "`{}` is called {:?} in assembly, as `{}` is already; rename one, or set \
             `AllowDuplicateRegisterNames` in the target's `AsmParser`",
            registers.label(name.id),
            name.text,
            registers.label(first.id),
        );
        let finding =
            Finding::new(RegisterCode::DuplicateRegisterName, name.place(registers), message);
        finding.with_note(first.place(registers), "the name is first given here")
    });
    findings.collect()
}

pub(super) fn like_tuples(target: &Target<'_>) -> Vec<Finding> {
    let registers = target.registers();
    let mut defined = target.records.error_free_members(td::Register);
    defined.retain(|register| register.given_name().contains('_'));
    let defined = FxHashMap::from_iter(defined.into_iter().map(|it| (it.given_name(), it)));
    let tuples = registers.iter().filter(|(_, it)| it.tuple.is_some() && !defined.is_empty());
    let findings = tuples.filter_map(|(id, tuple)| {
        let (register, maker) = (defined.get(registers.label(id).as_str())?, tuple.record);
        let message = format!(
            "`{maker}` makes a tuple named `{register}` too, so the two clash in the generated C++ \
             and tables; choose another name"
        );
        let finding = Finding::new(RegisterNamedLikeTuple, register.place(), message);
        Some(finding.with_note(maker.place(), "the tuple is made here"))
    });
    findings.collect()
}
