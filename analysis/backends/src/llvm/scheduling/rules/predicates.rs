//! Predicates on instructions, and the functions that are generated from them.

use records::{ClassName, Field, FieldName, Finding, List, Place, Record, Value, kind};
use rustc_hash::FxHashMap;

use super::{ScheduleContext, elements, unset};
use crate::llvm::scheduling::SchedModel;
use crate::llvm::scheduling::SchedulingCode::*;
use crate::td::CheckPredicateSequence::Predicates;
use crate::td::InstructionEquivalenceClass::{Opcodes, OperandIndices, Predicate};
use crate::td::STIPredicate::{Classes, Declaration};
use crate::{Context, Generator, fields, repeats, td};

/// The classes that only group predicates and statements. No code is generated for them.
#[rustfmt::skip]
const ABSTRACT_CLASSES: &[ClassName<'_>] = &[
    td::CheckOperandBase, td::CheckPredicateSequence, td::MCInstPredicate, td::MCOperandPredicate,
    td::MCStatement, td::SchedPredicateBase,
];

/// The fields in which a predicate or statement holds others.
#[rustfmt::skip]
const NESTING_FIELDS: &[FieldName<'_>] = &[
    td::MCOpcodeSwitchCase::CaseStmt.name(), td::MCOpcodeSwitchStatement::Cases.name(),
    td::MCOpcodeSwitchStatement::DefaultCase.name(), td::CheckNot::Pred.name(), Predicates.name(),
];

#[rustfmt::skip]
const OTHER_FIELDS: &[FieldName<'_>] = &[
    td::CheckNonPortable::CodeBlock.name(), td::FeatureSchedPredicate::Feature.name(),
    td::CheckSameRegOperand::FirstIndex.name(), td::CheckSameRegOperand::SecondIndex.name(),
    td::CheckImmOperand::ImmVal.name(), td::CheckRegOperand::Reg.name(), Opcodes.name(),
    td::CheckFunctionPredicate::MCInstFnName.name(), td::CheckOpcode::ValidOpcodes.name(),
    td::CheckFunctionPredicate::MachineInstrFnName.name(), td::CheckNumOperands::NumOps.name(),
    td::CheckFunctionPredicateWithTII::TIIPtrName.name(), td::SchedPredicate::Predicate.name(),
    td::MCOperandPredicate::OpIndex.name(),
];

const DECLARATION_FIELDS: &[FieldName<'_>] = fields![td::STIPredicateDecl:
    Delegates, ExpandForMC, OverridesBaseClassMember, UpdatesOpcodeMask,
];

pub(super) fn check(cx: &ScheduleContext<'_>) -> Vec<Finding> {
    let mut findings = check_names(cx, td::TIIPredicate, td::TIIPredicate::FunctionName);
    findings.extend(check_names(cx, td::STIPredicateDecl, td::STIPredicateDecl::Name));
    for class in cx.records.error_free_members(td::InstructionEquivalenceClass) {
        findings.extend(unset(class, &[Opcodes.name()]));
        findings.extend(empty_class(class));
    }
    let definitions = cx.records.error_free_members(td::STIPredicate);
    findings.extend(repeated_opcodes(cx, &definitions));

    let mut walk = PredicateWalk { findings, is_on_stack: FxHashMap::default() };
    if cx.runs(Generator::InstrInfo) {
        let functions = cx.records.error_free_members(td::TIIPredicate).into_iter();
        functions.for_each(|function| walk.root(function, td::TIIPredicate::Body));
    }
    if cx.runs(Generator::Subtarget) {
        definitions.into_iter().for_each(|definition| walk.subtarget_function(definition));
        let alternatives = cx.usages.iter().flat_map(|usage| &usage.alternatives);
        alternatives.for_each(|&it| walk.field(it, td::SchedVar::Predicate.name()));
        let prologs = cx.records.error_free_members(td::PredicateProlog).into_iter();
        walk.findings.extend(prologs.flat_map(|it| unset(it, fields![td::PredicateProlog: Code])));
    }
    walk.findings
}

fn check_names(cx: &Context<'_>, class: ClassName<'_>, field: Field<kind::string>) -> Vec<Finding> {
    let records = cx.records.error_free_members(class);
    let mut findings: Vec<_> = records.iter().flat_map(|&it| unset(it, &[field.name()])).collect();
    findings.extend(repeats(records, |record| record.get(field)).map(|(first, second)| {
        let name = second.get(field).unwrap_or_default();
        let message = format!("another `{class}` is already named `{name}`; expected a new name");
        Finding::new(DuplicatePredicateFunction, second.place().field(field), message)
            .with_note(first.place().field(field), "the name is first given here")
    }));
    findings
}

fn empty_class(class: Record<'_>) -> Option<Finding> {
    class.get(Opcodes)?.is_empty().then(|| {
        let message = "this equivalence class has no instructions; list one, or remove it";
        Finding::new(InvalidEquivalenceClass, class.place().field(Opcodes), message)
    })
}

fn repeated_opcodes<'w>(cx: &ScheduleContext<'w>, definitions: &[Record<'w>]) -> Vec<Finding> {
    let entries = definitions.iter().flat_map(|&definition| {
        elements(definition, Classes).flat_map(move |(_, class)| {
            elements(class, Opcodes).map(move |(at, opcode)| (definition, class, at, opcode))
        })
    });
    let twice = repeats(entries, |(definition, _, _, opcode)| {
        let model = cx.schedule.models.owner(definition).model()?;
        Some((definition.get(Declaration)?, model, opcode))
    });
    let findings = twice.filter_map(|((_, first, first_at, _), second)| {
        let (definition, class, at, opcode) = second;
        let place = |class: Record<'_>, at| class.place().field(Opcodes).element(at);
        let message = format!(
            "`{opcode}` is already in an equivalence class of `{}` for `{}`; expected it once",
            definition.get(Declaration)?.get(td::STIPredicateDecl::Name)?,
            definition.get(SchedModel)?,
        );
        let finding = Finding::new(InvalidEquivalenceClass, place(class, at), message);
        Some(finding.with_note(place(first, first_at), "it is first listed here"))
    });
    findings.collect()
}

/// Visits the predicates and statements that code is generated for.
struct PredicateWalk<'w> {
    findings: Vec<Finding>,
    /// For each visited record, whether it is still on the stack.
    is_on_stack: FxHashMap<Record<'w>, bool>,
}

impl<'w> PredicateWalk<'w> {
    fn subtarget_function(&mut self, definition: Record<'w>) {
        self.findings.extend(unset(definition, fields![td::STIPredicate: Declaration, Classes]));
        if let Some(declaration) = definition.get(Declaration).filter(|it| !it.is_broken()) {
            self.findings.extend(unset(declaration, DECLARATION_FIELDS));
            self.root(declaration, td::STIPredicateDecl::DefaultReturnValue);
        }
        for (_, class) in elements(definition, Classes) {
            self.findings.extend(unset(class, &[OperandIndices.name()]));
            self.root(class, Predicate);
        }
    }

    fn root(&mut self, parent: Record<'w>, field: Field<kind::record>) {
        self.findings.extend(unset(parent, &[field.name()]));
        self.field(parent, field.name());
    }

    fn field(&mut self, parent: Record<'w>, field: FieldName<'_>) {
        if let Some(value) = parent.value(field) {
            self.visit(value, parent.place().field(field));
        }
    }

    fn visit(&mut self, value: Value<'w>, place: Place) {
        for (at, element) in value.as_list().into_iter().flat_map(List::iter).enumerate() {
            self.visit(element, place.element(at));
        }
        let Some(record) = value.as_record().filter(|it| !it.is_broken()) else { return };
        match self.is_on_stack.get(&record) {
            Some(true) => {
                let message = format!("`{record}` contains itself, so its code would never end");
                self.findings.push(Finding::new(SchedulingCycle, place, message));
            }
            Some(false) => {}
            None => {
                self.findings.extend(unset(record, NESTING_FIELDS));
                self.findings.extend(unset(record, OTHER_FIELDS));
                self.findings.extend(without_code(record, place));
                self.is_on_stack.insert(record, true);
                NESTING_FIELDS.iter().for_each(|&field| self.field(record, field));
                self.is_on_stack.insert(record, false);
            }
        }
    }
}

fn without_code(record: Record<'_>, place: Place) -> Option<Finding> {
    let code = InvalidSchedulingPredicate;
    if record.is_a(td::SchedPredicateCombiner) && record.get(Predicates)?.is_empty() {
        let message = format!("`{record}` combines no predicates; expected at least one");
        return Some(Finding::new(code, record.place().field(Predicates), message));
    }
    let is_abstract =
        record.superclasses().all(|it| ABSTRACT_CLASSES.contains(&ClassName(it.name())))
            && record.value(td::SchedPredicate::Predicate).is_none();
    let base = record.superclasses().next_back().filter(|_| is_abstract)?.name();
    let message =
        format!("`{record}` is only a `{base}`, which has no code; use one of its subclasses");
    Some(Finding::new(code, place, message))
}
