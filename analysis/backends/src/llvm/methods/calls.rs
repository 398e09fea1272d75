//! Which methods the generated code calls. A record that nothing uses may name any function.
//!
//! In doubt, a method counts as not called.

use records::{Bit, Bits, Dag, FieldName, Record, RecordId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Call, HOOKS, Method};
use crate::Context;
use crate::llvm::operands::has_own_opcode;
use crate::td::{self, Instruction};

/// Those of `methods` that a generator of the build writes a call of.
pub fn called<'m>(cx: Context<'_>, methods: &[&'m Method]) -> Vec<&'m Method> {
    let mut methods = methods.to_vec();
    methods.retain(|it| cx.runs(it.generator()));
    let key = |method: &Method| (method.record, HOOKS[method.hook].call);
    let mut unused = FxHashSet::from_iter(methods.iter().map(|it| key(it)));
    unused.retain(|&(record, call)| match cx.records.record(record) {
        _ if call == Call::Always => false,
        record => !(record.is_a(td::Instruction) && takes_part(cx, record, call)),
    });
    remove_operands(cx, &mut unused);
    remove_leaves(cx, &mut unused);
    let is_needless = |method: &Method| {
        let (record, field) = (cx.records.record(method.record), HOOKS[method.hook].field);
        field.is_some_and(|it| it.name() == td::AsmOperandClass::DefaultMethod.name())
            && record.get(td::AsmOperandClass::IsOptional) != Some(true)
    };
    methods.retain(|it| !unused.contains(&key(it)) && !is_needless(it));
    methods
}

/// The records with a method, each with the call that has not been found yet.
type Unused = FxHashSet<(RecordId, Call)>;

fn takes_part(cx: Context<'_>, instruction: Record<'_>, call: Call) -> bool {
    let is_set = |flag| instruction.get(flag) == Some(true);
    let has_text = || !text(instruction, Instruction::AsmString).is_empty();
    let has_bits = |bits: Bits<'_>| bits.iter().any(|bit| bit != Bit::Unset);
    let is_encoded =
        || !is_set(Instruction::isPseudo) && encoding(instruction).is_some_and(has_bits);
    let is_in_a_variant = || {
        let name = text(instruction, Instruction::AsmVariantName);
        let is_named = |it| text(it, td::AsmParserVariant::Name) == name;
        name.is_empty() || cx.records.derived_from(td::AsmParserVariant).into_iter().any(is_named)
    };
    let is_real = !is_set(Instruction::isCodeGenOnly);
    !instruction.is_broken()
        && has_own_opcode(instruction)
        && match call {
            Call::Print => has_text(),
            Call::Parse => is_real && has_text() && is_in_a_variant(),
            Call::Encode => is_encoded(),
            Call::Decode => {
                let has_size = instruction.get(Instruction::Size).is_some_and(|size| size > 0);
                is_real && !is_set(Instruction::isAsmParserOnly) && has_size && is_encoded()
            }
            Call::Always | Call::Select => false,
        }
}

fn remove_operands(cx: Context<'_>, unused: &mut Unused) {
    if unused.iter().all(|&(_, call)| call == Call::Select) {
        return;
    }
    // Many instructions have the same lists, and few of those hold a wanted operand.
    let mut wanted_by_list = FxHashMap::default();
    for &id in cx.records.member_ids(td::Instruction).iter() {
        cx.check_cancelled();
        let instruction = cx.records.record(id);
        let lists = [Instruction::OutOperandList, Instruction::InOperandList];
        for list in lists.into_iter().filter_map(|field| instruction.get(field)) {
            let wanted = wanted_by_list.entry(list.id()).or_insert_with(|| wanted(list, unused));
            for &(name, key @ (_, call)) in &*wanted {
                if unused.contains(&key) && uses_operand(cx, instruction, name, call) {
                    unused.remove(&key);
                }
            }
        }
    }
}

/// The operands of a list whose type leads to an unused method.
fn wanted<'w>(list: Dag<'w>, unused: &Unused) -> Vec<(&'w str, (RecordId, Call))> {
    // `(mem $base, $offset):$address` names the parts too.
    let type_of = |value: Value<'w>| value.as_dag().map_or(value, Dag::operator).as_record();
    let operands = list.arguments().filter_map(|it| it.name.zip(type_of(it.value)));
    let keys = operands.flat_map(|(name, ty)| {
        let calls = [Call::Print, Call::Parse, Call::Encode, Call::Decode].into_iter();
        calls.filter_map(move |call| Some((name, (provider(ty, call)?.id(), call))))
    });
    keys.filter(|(_, key)| unused.contains(key)).collect()
}

/// The record that names the method for an operand's type.
fn provider(ty: Record<'_>, call: Call) -> Option<Record<'_>> {
    match call {
        Call::Parse => ty.get(td::Operand::ParserMatchClass),
        Call::Decode if text(ty, td::DAGOperand::DecoderMethod).is_empty() => {
            ty.get(td::RegisterOperand::RegClass).or(Some(ty))
        }
        _ => Some(ty),
    }
}

fn uses_operand(cx: Context<'_>, instruction: Record<'_>, name: &str, call: Call) -> bool {
    let is_written = || {
        let after_dollars = text(instruction, Instruction::AsmString).split('$').skip(1);
        let mut rests =
            after_dollars.filter_map(|it| it.trim_start_matches('{').strip_prefix(name));
        rests.any(|rest| !rest.starts_with(|it: char| it.is_alphanumeric() || "_.".contains(it)))
    };
    let is_encoded = || encoding(instruction).is_some_and(|it| it.has_bit_of(FieldName(name)));
    let is_automatic = |replacement| text(instruction, replacement).is_empty();
    takes_part(cx, instruction, call)
        && match call {
            Call::Parse => is_automatic(Instruction::AsmMatchConverter) && is_written(),
            Call::Decode => is_automatic(td::InstructionEncoding::DecoderMethod) && is_encoded(),
            Call::Encode => is_encoded(),
            Call::Print | Call::Always | Call::Select => is_written(),
        }
}

/// `None` for an encoding of variable length.
fn encoding(instruction: Record<'_>) -> Option<Bits<'_>> {
    instruction.value(Instruction::Inst)?.as_bits()
}

fn remove_leaves(cx: Context<'_>, unused: &mut Unused) {
    let mut left = unused.iter().filter(|&&(_, call)| call == Call::Select).count();
    let (mut seen_dags, mut seen_records) = (FxHashSet::default(), FxHashSet::default());
    let holders = [
        (td::Pattern, td::Pattern::PatternToMatch.name()),
        (td::Instruction, Instruction::Pattern.name()),
    ];
    let mut pending = Vec::new();
    for (class, field) in holders {
        for &id in cx.records.member_ids(class).iter() {
            if left == 0 {
                return;
            }
            cx.check_cancelled();
            pending.extend(cx.records.record(id).value(field));
            while let Some(value) = pending.pop() {
                match value {
                    Value::List(list) => pending.extend(list.iter()),
                    Value::Dag(dag) if seen_dags.insert(dag.id()) && !is_disabled(dag) => {
                        pending.extend(dag.arguments().map(|it| it.value).chain([dag.operator()]));
                    }
                    Value::Record(record) if seen_records.insert(record.id()) => {
                        left -= usize::from(unused.remove(&(record.id(), Call::Select)));
                        pending.extend(record.value(td::PatFrags::Fragments));
                    }
                    _ => {}
                }
            }
        }
    }
}

fn is_disabled(dag: Dag<'_>) -> bool {
    dag.operator().as_record().is_some_and(|it| it.given_name() == "null_frag")
}

fn text(record: Record<'_>, field: records::Field<records::kind::string>) -> &str {
    record.get(field).unwrap_or_default()
}
