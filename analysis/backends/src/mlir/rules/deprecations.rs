//! Uses of what is marked `Deprecated`.

use records::{
    ClassName, Code, FieldName, Finding, Fix, Place, Record, Records, Severity, Value, ValueId,
};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{DialectRule, Dialects};
use crate::Generator::{self, *};
use crate::StepOption::OnDeprecated;
use crate::mlir::MlirLint;
use crate::ods::Deprecated;
use crate::ods::Deprecated::odsDeprecated;

/// All warn alike. A root whose records matter to a build runs one of these.
const GENERATORS: &[Generator] = &[
    OpDecls,
    OpDefs,
    DialectDecls,
    DialectDefs,
    TypeDefDecls,
    TypeDefDefs,
    AttrDefDecls,
    AttrDefDefs,
    Rewriters,
];

/// Checks what the records of one class use.
pub(super) const fn rule(users: ClassName<'static>) -> DialectRule {
    DialectRule::each(users, lint)
        .reports(&[&MlirLint::DeprecatedDefinition])
        .enforced_by(GENERATORS)
}

/// An anonymous record is reported as a part of the named one that holds it.
fn lint<'w>(dialects: &Dialects<'w>, record: Record<'w>) -> Vec<Finding> {
    let records = dialects.cx.records;
    if record.is_anonymous() || records.member_ids(Deprecated).is_empty() {
        return Vec::new();
    }
    let Some(severity) = severity(dialects) else { return Vec::new() };
    let mut search = Search::default();
    let mut fields = Vec::from_iter(record.fields());
    fields.retain(|&(_, value)| search.deprecated_in(value).is_some());
    let parts = fields
        .into_iter()
        .flat_map(|(name, value)| parts(value, record.place().field(FieldName(name))));
    let uses = parts.filter_map(|(value, place)| Some((search.deprecated_in(value)?, place)));
    uses.map(|(used, place)| report(records, used, place, severity)).collect()
}

/// That of the strictest step.
fn severity(dialects: &Dialects<'_>) -> Option<Severity> {
    let steps = dialects.cx.config.steps_of(GENERATORS);
    let severities = steps.filter_map(|step| match step.text(OnDeprecated) {
        Some("none") => None,
        Some("error") => Some(Severity::Error),
        _ => Some(Severity::Warning),
    });
    severities.min()
}

/// What is directly in a list or a dag, or else the value itself.
fn parts(value: Value<'_>, place: Place) -> Vec<(Value<'_>, Place)> {
    match value {
        Value::List(list) => {
            list.iter().enumerate().map(|(index, it)| (it, place.element(index))).collect()
        }
        Value::Dag(dag) => {
            let arguments = dag.arguments().enumerate();
            let arguments = arguments.map(|(index, it)| (it.value, place.argument(index)));
            arguments.chain([(dag.operator(), place.operator())]).collect()
        }
        Value::Record(_) => vec![(value, place)],
        _ => Vec::new(),
    }
}

fn report(records: Records<'_>, used: Record<'_>, place: Place, severity: Severity) -> Finding {
    let class = used.parents().next_back().filter(|_| used.is_anonymous());
    let name = class.map_or(used.given_name(), |it| it.name());
    let reason = used.get(odsDeprecated).unwrap_or_default();
    // A reason such as "moved to shorter name I32Prop" ends in the successor.
    let successor = reason.split_whitespace().next_back().filter(|&word| match class {
        Some(_) => records.class(ClassName(word)).is_some(),
        None => records.def(word).is_some(),
    });
    let code = Code::from(MlirLint::DeprecatedDefinition).with_severity(severity);
    let finding = Finding::new(code, place, format!("`{name}` is deprecated: {reason}"))
        .with_fixes(Fix::renames(name, successor));
    match class {
        Some(_) => finding,
        None => finding.with_note(used.place(), "it is marked here"),
    }
}

/// The shared values that hold nothing deprecated, so that none is walked twice.
#[derive(Default)]
struct Search<'w> {
    records: FxHashSet<Record<'w>>,
    dags: FxHashSet<ValueId>,
}

impl<'w> Search<'w> {
    /// Looks into anonymous records only, as a named one gets a warning of its own.
    fn deprecated_in(&mut self, value: Value<'w>) -> Option<Record<'w>> {
        let mut pending: SmallVec<[_; 8]> = smallvec![value];
        while let Some(value) = pending.pop() {
            match value {
                Value::Record(record) if record.is_broken() => {}
                Value::Record(record) if record.get(odsDeprecated).is_some() => {
                    // The walk is unfinished, so what it has entered may hold more.
                    *self = Search::default();
                    return Some(record);
                }
                Value::Record(record) if record.is_anonymous() && self.records.insert(record) => {
                    let values = record.fields().map(|(_, value)| value);
                    pending.extend(values.filter(|it| {
                        matches!(it, Value::Record(_) | Value::Dag(_) | Value::List(_))
                    }));
                }
                Value::Dag(dag) if self.dags.insert(dag.id()) => {
                    pending.extend(dag.arguments().map(|it| it.value).chain([dag.operator()]));
                }
                Value::List(list) => pending.extend(list.iter()),
                _ => {}
            }
        }
        None
    }
}
