//! What an instruction is: its assembly, operands, encoding and flags.

use backends::llvm::Target;
use backends::llvm::operands::asm_string;
use records::store::{RecordId, Store};
use records::wording::count;
use records::{Record, Value};

use super::page::{Facts, Page, code_list};
use super::{encoding, flags};
use crate::features::excerpt::one_line;
use crate::features::fields;
use crate::features::markdown::code_span;
use crate::features::origins::FieldHistory;

const MAX_ITEMS: usize = 12;
const MAX_INPUTS: usize = 2;
const MAX_ASSEMBLY_LENGTH: usize = 200;

/// The fields that have a line of their own, here or under scheduling.
const SHOWN: &[&str] = &[
    "AsmString",
    "Constraints",
    "Defs",
    "EncodingInfos",
    "InOperandList",
    "Inst",
    "Itinerary",
    "OutOperandList",
    "Pattern",
    "Predicates",
    "SchedRW",
    "Size",
    "Uses",
];

/// Of the fields that nested `let`s most often compete for.
pub(super) type Histories = Vec<(&'static str, FieldHistory)>;

pub(super) fn histories(store: &mut Store, record: RecordId) -> Histories {
    let fields = flags::FIELDS.into_iter().chain(["Predicates"]);
    fields.filter_map(|field| Some((field, FieldHistory::of(store, record, field)?))).collect()
}

pub(super) fn facts<'w>(
    page: &Page<'w>,
    target: &Target<'w>,
    record: Record<'w>,
    histories: &Histories,
) -> String {
    let store = page.view.store;
    let list = |field| code_list(record.records(field), MAX_ITEMS);
    let origin = |field: &str| {
        let history = histories.iter().find(|&&(known, _)| known == field);
        history.and_then(|(_, history)| origin(page, history)).unwrap_or_default()
    };
    let mut facts = Facts::default();
    facts.add("Assembly", assembly(target, record));
    facts.add("Outs", operands(record, "OutOperandList"));
    facts.add("Ins", operands(record, "InOperandList"));
    let constraints = record.str("Constraints").unwrap_or_default().split(',').map(str::trim);
    let (ties, others): (Vec<_>, Vec<_>) =
        constraints.filter(|it| !it.is_empty()).partition(|it| it.contains('='));
    facts.add("Ties", code_list(ties, MAX_ITEMS));
    facts.add("Constraints", code_list(others, MAX_ITEMS));
    facts.add("Also writes", list("Defs"));
    facts.add("Also reads", list("Uses"));
    for text in encoding::texts(store, target, record) {
        facts.add("Encoding", text);
    }
    if let Some(size @ 1..) = record.int("Size") {
        facts.add("Size", count(size as usize, "byte"));
    }
    if record.list("Pattern").is_some_and(|forms| !forms.is_empty()) {
        facts.add("Pattern", code_span(&fields::value_text(store, record, "Pattern")));
    }
    if record.records("Predicates").next().is_some() {
        facts.add("Predicates", list("Predicates") + &origin("Predicates"));
    }
    for (field, text) in flags::texts(page, target, record, &origin) {
        facts.add(field, text);
    }
    add_other_fields(&mut facts, store, target, record);
    facts.finish()
}

/// In each syntax that the target prints.
fn assembly(target: &Target<'_>, record: Record<'_>) -> String {
    let source = record.str("AsmString").unwrap_or_default();
    let writers = target.record().records("AssemblyWriters");
    let variants = writers.filter_map(|writer| usize::try_from(writer.int("Variant")?).ok());
    let flatten =
        |variant| one_line(asm_string::flatten(source, variant).text(), MAX_ASSEMBLY_LENGTH);
    let mut texts: Vec<_> = std::iter::once(0).chain(variants).map(flatten).collect();
    texts.dedup();
    texts.retain(|text| !text.is_empty());
    texts.iter().map(|text| code_span(text)).collect::<Vec<_>>().join(" or ")
}

fn operands(record: Record<'_>, field: &str) -> String {
    let arguments = record.dag(field).into_iter().flat_map(|dag| dag.arguments());
    let texts = arguments.map(|argument| match argument.name {
        Some(name) => format!("{}:${name}", argument.value),
        None => argument.value.to_string(),
    });
    code_list(texts, MAX_ITEMS)
}

/// Such as ``, set at A.td:3, with `p = HasX` passed to `M` (B.td:9)``.
fn origin(page: &Page<'_>, history: &FieldHistory) -> Option<String> {
    let (setting, inputs) = history.0.first()?;
    let site = page.view.store.history.assignments[setting.assignment].name;
    let inputs = inputs.iter().take(MAX_INPUTS).map(|input| page.row(&input.row(&page.view)));
    let inputs = inputs.collect::<Vec<_>>().join(" and ");
    let with = if inputs.is_empty() { "" } else { ", with " };
    Some(format!(", set at {}{with}{inputs}", page.link(site)))
}

/// LLVM's own flags that it raises, and what its `def` and its `defm`s set besides.
fn add_other_fields(facts: &mut Facts, store: &Store, target: &Target<'_>, record: Record<'_>) {
    let is_new = |name: &&str| !SHOWN.contains(name) && !flags::FIELDS.contains(name);
    let class = target.records.class("Instruction");
    let is_flag = |name: &&str| {
        let is_raised = matches!(record.value(name), Some(Value::Bit(true)));
        is_raised && class.is_some_and(|class| class.has_field(name))
    };
    let raised = fields::telling(store, record).filter(is_new).filter(is_flag);
    facts.add("Flags", code_list(raised, MAX_ITEMS));
    let own = fields::own(store, record).filter(is_new).filter(|name| !is_flag(name));
    let own = own.map(|name| format!("{name} = {}", fields::value_text(store, record, name)));
    facts.add("Sets", code_list(own, MAX_ITEMS));
}
