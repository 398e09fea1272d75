//! An instruction's machine code on one line, such as `0100000 rs2 rs1 111 rd 0110011`.

use backends::llvm::Target;
use backends::llvm::encodings::{Encoding, Scope};
use backends::td;
use backends::td::Instruction::Inst;
use backends::td::X86Inst::{Form, ImmT, OpEnc, OpMap, OpPrefix, Opcode};
use records::store::Store;
use records::{Bit, Bits, Field, FieldName, Record, Value, kind};

use super::renderer::code_list;
use crate::render::{code_span, fields, one_line, prose};

const MAX_LENGTH: usize = 400;

/// What an X86 instruction has in the place of `Inst`, besides its opcode.
const X86_FIELDS: [Field<kind::record>; 5] = [Form, OpEnc, OpPrefix, OpMap, ImmT];

/// One for each hardware mode that has its own.
pub(super) fn texts<'w>(
    store: &Store,
    target: &Target<'w>,
    instruction: Record<'w>,
) -> Vec<String> {
    if instruction.get(td::Instruction::isPseudo) == Some(true) {
        return Vec::new();
    }
    let encodings = Encoding::all_of(instruction, target.modes()).into_iter();
    let texts = encodings.filter_map(|Encoding { record, scope, .. }| {
        let text = match record.value(Inst) {
            Some(Value::Bits(bits)) => code_span(&one_line(&bits_text(record, bits)?, MAX_LENGTH)),
            Some(Value::Dag(_)) => code_span(&fields::value_text(store, record, Inst.name())),
            _ => x86_text(store, record)?,
        };
        Some(match scope {
            Scope::Mode(mode) => format!("{text} in {}", prose(&target.modes().describe(mode))),
            _ => text,
        })
    });
    texts.collect()
}

/// `None` if no bit is set.
fn bits_text<'w>(record: Record<'w>, bits: Bits<'w>) -> Option<String> {
    let bits: Vec<_> = bits.iter().rev().collect();
    let width = |name| record.value(FieldName(name)).and_then(Value::as_bits).map_or(1, Bits::len);
    let run_text = |run: &[Bit<'w>]| match run[0] {
        Bit::Field { name, .. } if width(name) == run.len() => name.to_owned(),
        _ => fields::run_text(run).trim_start_matches("0b").to_owned(),
    };
    let runs: Vec<_> = bits.chunk_by(fields::continues).map(run_text).collect();
    bits.iter().any(|&bit| bit != Bit::Unset).then(|| runs.join(" "))
}

fn x86_text(store: &Store, record: Record<'_>) -> Option<String> {
    let opcode = record.value(Opcode)?.as_int().filter(|_| record.is_a(td::X86Inst))?;
    let non_default = fields::non_default(store, record);
    let fields = X86_FIELDS.into_iter().filter(|field| non_default.contains(&field.name()));
    let parts = fields.filter_map(|field| Some(record.get(field)?.label()));
    // `NoImm` and its like stand for the absence of a part.
    let parts = parts.filter(|part| !part.starts_with("No"));
    Some(code_list(std::iter::once(format!("{opcode:#04x}")).chain(parts), usize::MAX))
}
