//! The names of registers in assembly.

use records::{Finding, List, Place};
use rustc_hash::FxHashMap;

use crate::Generator;
use crate::llvm::Target;
use crate::llvm::registers::{RegisterCode, RegisterId, Registers};

pub(super) fn missing_alternatives(cx: &Target<'_>) -> Vec<Finding> {
    if !cx.runs(Generator::AsmWriter) {
        return Vec::new();
    }
    let findings = cx.records.error_free_members("Register").into_iter().filter_map(|register| {
        let names = register.list("AltNames")?.len();
        let indices: Vec<_> = register.records("RegAltNameIndices").collect();
        let (position, index) = (indices.iter().enumerate().skip(names))
            .find(|(_, index)| index.given_name() != "NoRegAltName" && !indices[..names].contains(index))?;
        let message = format!(
            "`{register}` has no name for `{index}`; `AltNames` needs one for each of its `RegAltNameIndices`"
        );
        let place = register.place().field("RegAltNameIndices").element(position);
        Some(Finding::new(RegisterCode::MissingAlternativeName, place, message))
    });
    findings.collect()
}

pub(super) fn duplicates(cx: &Target<'_>) -> Vec<Finding> {
    let Some(parser) = cx.record().records("AssemblyParsers").next() else {
        return Vec::new();
    };
    if parser.flag("AllowDuplicateRegisterNames") != Some(false) || !cx.runs(Generator::AsmMatcher)
    {
        return Vec::new();
    }
    let registers = cx.registers();
    let error_free = || registers.iter().filter(|(_, register)| !register.record.is_broken());
    let mut findings = Vec::new();
    if parser.flag("ShouldEmitMatchRegisterName") == Some(true) {
        let names = error_free().map(|(id, register)| Name {
            text: register.asm_name(),
            id,
            alternative: None,
        });
        findings.extend(clashes(registers, names));
    }
    if parser.flag("ShouldEmitMatchRegisterAltName") == Some(true) {
        findings.extend(clashes(
            registers,
            error_free().flat_map(|(id, _)| alternatives(registers, id)),
        ));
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
            (None, None) => record.field("AsmName"),
            (None, Some(position)) => record.field("AltNames").element(position),
            (Some(tuple), None) => record.field("RegAsmNames").element(tuple.position),
            (Some(_), Some(_)) => record,
        }
    }
}

fn alternatives<'w>(
    registers: &Registers<'w>,
    id: RegisterId,
) -> impl Iterator<Item = Name<'w>> + use<'w> {
    let names = registers.prototype(id).list("AltNames").into_iter().flat_map(List::iter);
    names.enumerate().filter_map(move |(position, name)| {
        Some(Name { text: name.as_str()?.trim(), id, alternative: Some(position) })
    })
}

fn clashes<'w>(registers: &Registers<'w>, names: impl Iterator<Item = Name<'w>>) -> Vec<Finding> {
    let mut taken = FxHashMap::default();
    let findings = names.filter(|name| !name.text.is_empty()).filter_map(|name| {
        let Some(&first) = taken.get(name.text) else {
            taken.insert(name.text, name);
            return None;
        };
        let message = format!(
            "`{}` is called {:?} in assembly, as `{}` is already; rename one, or set \
             `AllowDuplicateRegisterNames` in the target's `AsmParser`",
            registers.label(name.id),
            name.text,
            registers.label(first.id),
        );
        let finding =
            Finding::new(RegisterCode::DuplicateRegisterName, name.place(registers), message);
        Some(finding.with_note(first.place(registers), "the name is first given here"))
    });
    findings.collect()
}
