//! What an instruction is: its assembly, operands, encoding and flags.

use backends::llvm::Target;
use backends::llvm::operands::asm_string;
use backends::td;
use backends::td::Instruction::{
    AsmString, Constraints, Defs, InOperandList, OutOperandList, Pattern, Predicates, Size, Uses,
};
use records::eval::Scratch;
use records::store::{RecordId, Store};
use records::wording::count;
use records::{Field, FieldName, Record, Records, Value, kind};

use super::renderer::{Facts, Renderer, code_list};
use super::{encoding, flags};
use crate::render::{code_span, fields, one_line};
use crate::semantics::{FieldHistory, patterns};

const MAX_ITEMS: usize = 12;
const MAX_INPUTS: usize = 2;
const MAX_ASSEMBLY_LENGTH: usize = 200;

/// The fields that have a line of their own, here or under scheduling.
const SHOWN: &[FieldName<'_>] = backends::fields![td::Instruction:
    AsmString, Constraints, Defs, EncodingInfos, InOperandList, Inst, Itinerary, OutOperandList,
    Pattern, Predicates, SchedRW, Size, Uses,
];

/// Of the fields that nested `let`s most often compete for.
pub(super) type Histories = Vec<(FieldName<'static>, FieldHistory)>;

pub(super) fn histories(scratch: &mut Scratch<'_>, record: RecordId) -> Histories {
    let fields = flags::FIELDS.iter().map(Field::name).chain([Predicates.name()]);
    fields.filter_map(|field| Some((field, FieldHistory::of(scratch, record, field)?))).collect()
}

pub(super) fn facts<'w>(
    renderer: &Renderer<'w>,
    target: &Target<'w>,
    record: Record<'w>,
    histories: &Histories,
) -> String {
    let store = renderer.view.store;
    let list = |field: Field<kind::list>| code_list(record.records(field), MAX_ITEMS);
    let origin = |field: FieldName<'_>| {
        let history = histories.iter().find(|&&(known, _)| known == field);
        history.and_then(|(_, history)| origin(renderer, history)).unwrap_or_default()
    };
    let mut facts = Facts::default();
    facts.add("Assembly", assembly(target, record));
    facts.add("Outs", operands(record, OutOperandList));
    facts.add("Ins", operands(record, InOperandList));
    let constraints = record.get(Constraints).unwrap_or_default().split(',').map(str::trim);
    let (ties, others): (Vec<_>, Vec<_>) =
        constraints.filter(|it| !it.is_empty()).partition(|it| it.contains('='));
    facts.add("Ties", code_list(ties, MAX_ITEMS));
    facts.add("Constraints", code_list(others, MAX_ITEMS));
    facts.add("Also writes", list(Defs));
    facts.add("Also reads", list(Uses));
    for text in encoding::texts(store, target, record) {
        facts.add("Encoding", text);
    }
    if let Some(size @ 1..) = record.get(Size) {
        facts.add("Size", count(size as usize, "byte"));
    }
    if patterns::has_own_pattern(record) {
        facts.add("Pattern", code_span(&fields::value_text(store, record, Pattern.name())));
    }
    if record.records(Predicates).next().is_some() {
        facts.add("Predicates", list(Predicates) + &origin(Predicates.name()));
    }
    for (field, text) in flags::texts(renderer, target, record, &origin) {
        facts.add(field.name().0, text);
    }
    add_other_fields(&mut facts, store, target.records, record);
    facts.finish()
}

/// In each syntax that the target prints.
fn assembly(target: &Target<'_>, record: Record<'_>) -> String {
    let source = record.get(AsmString).unwrap_or_default();
    let writers = target.record().records(td::Target::AssemblyWriters);
    let variants = writers.filter_map(|it| usize::try_from(it.get(td::AsmWriter::Variant)?).ok());
    let flatten =
        |variant| one_line(asm_string::flatten(source, variant).text(), MAX_ASSEMBLY_LENGTH);
    let mut texts: Vec<_> = std::iter::once(0).chain(variants).map(flatten).collect();
    texts.dedup();
    texts.retain(|text| !text.is_empty());
    texts.iter().map(|text| code_span(text)).collect::<Vec<_>>().join(" or ")
}

fn operands(record: Record<'_>, field: Field<kind::dag>) -> String {
    let arguments = record.get(field).into_iter().flat_map(|dag| dag.arguments());
    let texts = arguments.map(|argument| match argument.name {
        Some(name) => format!("{}:${name}", argument.value),
        None => argument.value.to_string(),
    });
    code_list(texts, MAX_ITEMS)
}

/// Such as ``, set at A.td:3, with `p = HasX` passed to `M` (B.td:9)``.
fn origin(renderer: &Renderer<'_>, history: &FieldHistory) -> Option<String> {
    let (assignment, inputs) = history.0.first()?;
    let site = renderer.view.store.history.assignments[assignment.id].name;
    let inputs =
        inputs.iter().take(MAX_INPUTS).map(|input| renderer.row(&input.row(renderer.view)));
    let inputs = inputs.collect::<Vec<_>>().join(" and ");
    let with = if inputs.is_empty() { "" } else { ", with " };
    Some(format!(", set at {}{with}{inputs}", renderer.link(site)))
}

/// LLVM's own flags that it raises, and what its `def` and its `defm`s set besides.
fn add_other_fields<'w>(
    facts: &mut Facts,
    store: &'w Store,
    records: Records<'w>,
    record: Record<'w>,
) {
    let is_flag_field = |name| flags::FIELDS.iter().any(|flag| flag.name() == name);
    let is_new = |&name: &FieldName<'w>| !SHOWN.contains(&name) && !is_flag_field(name);
    let class = records.class(td::Instruction);
    let is_flag = |&name: &FieldName<'w>| {
        let is_raised = matches!(record.value(name), Some(Value::Bit(true)));
        is_raised && class.is_some_and(|class| class.has_field(name))
    };
    let raised = fields::non_default(store, record).into_iter().filter(is_new).filter(is_flag);
    facts.add("Flags", code_list(raised, MAX_ITEMS));
    let own = fields::own(store, record).into_iter().filter(is_new).filter(|name| !is_flag(name));
    let own = own.map(|name| format!("{name} = {}", fields::value_text(store, record, name)));
    facts.add("Sets", code_list(own, MAX_ITEMS));
}
