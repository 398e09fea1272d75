//! Predicates on instructions, and the functions that are generated from them.

use records::{Finding, Place, Record};
use rustc_hash::FxHashMap;

use super::{Usage, elements, repeats, unset};
use crate::Generator;
use crate::llvm::Target;
use crate::llvm::scheduling::{Schedule, SchedulingCode};

/// The classes that only group predicates and statements. No code is generated for them.
#[rustfmt::skip]
const ABSTRACT_CLASSES: &[&str] = &[
    "CheckOperandBase", "CheckPredicateSequence", "MCInstPredicate", "MCOperandPredicate",
    "MCStatement", "SchedPredicateBase",
];

/// The fields in which a predicate or statement holds others.
const NESTING_FIELDS: &[&str] = &["CaseStmt", "Cases", "DefaultCase", "Pred", "Predicates"];

#[rustfmt::skip]
const OTHER_FIELDS: &[&str] = &[
    "CodeBlock", "Feature", "FirstIndex", "ImmVal", "MCInstFnName", "MachineInstrFnName", "NumOps",
    "OpIndex", "Opcodes", "Predicate", "Reg", "SecondIndex", "TIIPtrName", "ValidOpcodes",
];

pub(super) fn check<'w>(
    cx: &Target<'w>,
    schedule: &Schedule<'w>,
    usages: &[Usage<'w>],
) -> Vec<Finding> {
    let mut findings = function_names(cx, "TIIPredicate", "FunctionName");
    findings.extend(function_names(cx, "STIPredicateDecl", "Name"));
    for class in cx.records.error_free_members("InstructionEquivalenceClass") {
        findings.extend(unset(class, &["Opcodes"]));
        findings.extend(empty_class(class));
    }
    let definitions = cx.records.error_free_members("STIPredicate");
    findings.extend(opcodes_in_two_classes(schedule, &definitions));

    let mut walk = Walk { findings, is_open: FxHashMap::default() };
    if cx.runs(Generator::InstrInfo) {
        cx.records
            .error_free_members("TIIPredicate")
            .into_iter()
            .for_each(|it| walk.root(it, "Body"));
    }
    if cx.runs(Generator::Subtarget) {
        definitions.into_iter().for_each(|definition| walk.subtarget_function(definition));
        let alternatives = usages.iter().flat_map(|usage| &usage.alternatives);
        alternatives.for_each(|&alternative| walk.field(alternative, "Predicate"));
        let prologs = cx.records.error_free_members("PredicateProlog").into_iter();
        walk.findings.extend(prologs.flat_map(|prolog| unset(prolog, &["Code"])));
    }
    walk.findings
}

fn function_names(cx: &Target<'_>, class: &str, field: &str) -> Vec<Finding> {
    let records = cx.records.error_free_members(class);
    let mut findings: Vec<_> = records.iter().flat_map(|&it| unset(it, &[field])).collect();
    findings.extend(repeats(records, |record| record.str(field)).map(|(first, second)| {
        let name = second.str(field).unwrap_or_default();
        let message = format!("another `{class}` is already named `{name}`; expected a new name");
        let code = SchedulingCode::DuplicatePredicateFunction;
        Finding::new(code, second.place().field(field), message)
            .with_note(first.place().field(field), "the name is first given here")
    }));
    findings
}

fn empty_class(class: Record<'_>) -> Option<Finding> {
    class.list("Opcodes")?.is_empty().then(|| {
        let message = "this equivalence class has no instructions; list one, or remove it";
        let place = class.place().field("Opcodes");
        Finding::new(SchedulingCode::InvalidEquivalenceClass, place, message)
    })
}

fn opcodes_in_two_classes<'w>(schedule: &Schedule<'w>, definitions: &[Record<'w>]) -> Vec<Finding> {
    let entries = definitions.iter().flat_map(|&definition| {
        elements(definition, "Classes").flat_map(move |(_, class)| {
            elements(class, "Opcodes").map(move |(at, opcode)| (definition, class, at, opcode))
        })
    });
    let twice = repeats(entries, |(definition, _, _, opcode)| {
        let model = schedule.models.owner(definition).model()?;
        Some((definition.record("Declaration")?, model, opcode))
    });
    let findings =
        twice.filter_map(|((_, first, first_at, _), (definition, class, at, opcode))| {
            let place = |class: Record<'_>, at| class.place().field("Opcodes").element(at);
            let message = format!(
                "`{opcode}` is already in an equivalence class of `{}` for `{}`; expected it once",
                definition.record("Declaration")?.str("Name")?,
                definition.record("SchedModel")?,
            );
            let code = SchedulingCode::InvalidEquivalenceClass;
            let finding = Finding::new(code, place(class, at), message);
            Some(finding.with_note(place(first, first_at), "it is first listed here"))
        });
    findings.collect()
}

/// Visits the predicates and statements that code is generated for.
struct Walk<'w> {
    findings: Vec<Finding>,
    /// For each that has been entered, whether it is yet to be left.
    is_open: FxHashMap<Record<'w>, bool>,
}

impl<'w> Walk<'w> {
    fn subtarget_function(&mut self, definition: Record<'w>) {
        self.findings.extend(unset(definition, &["Declaration", "Classes"]));
        if let Some(declaration) = definition.record("Declaration").filter(|it| !it.is_broken()) {
            let fields =
                ["Delegates", "ExpandForMC", "OverridesBaseClassMember", "UpdatesOpcodeMask"];
            self.findings.extend(unset(declaration, &fields));
            self.root(declaration, "DefaultReturnValue");
        }
        for (_, class) in elements(definition, "Classes") {
            self.findings.extend(unset(class, &["OperandIndices"]));
            self.root(class, "Predicate");
        }
    }

    fn root(&mut self, holder: Record<'w>, field: &str) {
        self.findings.extend(unset(holder, &[field]));
        self.field(holder, field);
    }

    fn field(&mut self, holder: Record<'w>, field: &str) {
        if let Some(only) = holder.record(field).filter(|it| !it.is_broken()) {
            self.visit(only, holder.place().field(field));
        }
        for (at, element) in elements(holder, field) {
            self.visit(element, holder.place().field(field).element(at));
        }
    }

    fn visit(&mut self, record: Record<'w>, mention: Place) {
        match self.is_open.get(&record) {
            Some(true) => {
                let message = format!("`{record}` contains itself, so its code would never end");
                self.findings.push(Finding::new(SchedulingCode::SchedulingCycle, mention, message));
            }
            Some(false) => {}
            None => {
                self.findings.extend(unset(record, NESTING_FIELDS));
                self.findings.extend(unset(record, OTHER_FIELDS));
                self.findings.extend(meaningless(record, mention));
                self.is_open.insert(record, true);
                NESTING_FIELDS.iter().for_each(|field| self.field(record, field));
                self.is_open.insert(record, false);
            }
        }
    }
}

fn meaningless(record: Record<'_>, mention: Place) -> Option<Finding> {
    let code = SchedulingCode::InvalidSchedulingPredicate;
    if record.is_a("SchedPredicateCombiner") && record.list("Predicates")?.is_empty() {
        let message = format!("`{record}` combines no predicates; expected at least one");
        return Some(Finding::new(code, record.place().field("Predicates"), message));
    }
    let is_abstract = record.superclasses().all(|class| ABSTRACT_CLASSES.contains(&class.name()))
        && record.value("Predicate").is_none();
    let base = record.superclasses().next_back().filter(|_| is_abstract)?.name();
    let message =
        format!("`{record}` is only a `{base}`, which has no code; use one of its subclasses");
    Some(Finding::new(code, mention, message))
}
