//! The fields of a dialect, and the choice of one among several.

use records::wording::quoted_list;
use records::{FieldName, Finding, Record};

use super::selection::DEFINITIONS;
use super::{Dialects, first_unset};
use crate::Generator::{DialectDecls, DialectDefs, DialectDoc};
use crate::mlir::MlirCode;
use crate::{Step, StepOption, fields, ods};

const REQUIRED: &[FieldName<'_>] = fields![ods::Dialect:
    name, cppNamespace, dependentDialects, discardableAttrs, extraClassDeclaration,
    hasCanonicalizer, hasConstantMaterializer, hasNonDefaultDestructor, hasOperationAttrVerify,
    hasOperationInterfaceFallback, hasRegionArgAttrVerify, hasRegionResultAttrVerify, isExtensible,
    useDefaultAttributePrinterParser, useDefaultTypePrinterParser];

pub(super) fn check(dialects: &Dialects<'_>, dialect: Record<'_>) -> Vec<Finding> {
    if !dialects.selection.generates_dialect(dialect) {
        return Vec::new();
    }
    Vec::from_iter(first_unset(dialect, REQUIRED).or_else(|| unnamed_attribute(dialect)))
}

fn unnamed_attribute(dialect: Record<'_>) -> Option<Finding> {
    let field = ods::Dialect::discardableAttrs;
    let index = dialect.get(field)?.arguments().position(|it| it.name.is_none())?;
    let place = dialect.place().field(field).named_argument(index);
    let message = format!("discardable attribute {} of `{dialect}` needs a `:$name`", index + 1);
    Some(Finding::new(MlirCode::UnnamedMember, place, message))
}

/// A step that sees several dialects must name one.
pub(super) fn unselected(dialects: &Dialects<'_>) -> Vec<Finding> {
    let (config, records) = (dialects.cx.config, dialects.cx.records);
    if !config.build.knows_all_steps {
        return Vec::new();
    }
    let in_order = |class| {
        let mut members = records.error_free_members(class);
        members.sort_by_key(|&member| records.rank(member));
        members
    };
    let all = in_order(ods::Dialect);
    let of_step = |step: &Step| {
        let finding = match step.text(StepOption::Dialect) {
            Some(wanted) => unknown_dialect(step, wanted, &all)?,
            None => ambiguous(step, StepOption::Dialect, *all.get(1..)?.last()?, all[0]),
        };
        Some(Finding { code: config.code_for(step, finding.code), ..finding })
    };
    let mut steps =
        config.steps_of(&[DialectDecls, DialectDefs]).chain(config.steps_of(&[DialectDoc]));
    let of_dialects = steps.find_map(of_step);
    let of_definitions = DEFINITIONS.iter().filter_map(|kind| {
        let step =
            config.steps_of(kind.generators).find(|step| step.text(kind.option).is_none())?;
        let members = in_order(kind.class);
        let dialect = |member: &Record<'_>| member.get(ods::TypeDef::dialect).map(Record::id);
        let last = members.last()?;
        let other = members.iter().find(|it| dialect(it) != dialect(last))?;
        Some(ambiguous(step, kind.option, *last, *other))
    });
    of_dialects.into_iter().chain(of_definitions).filter(|_| records.is_complete()).collect()
}

fn ambiguous(step: &Step, option: StepOption, own: Record<'_>, other: Record<'_>) -> Finding {
    let message = format!(
        "`-{step}` takes one dialect, but finds both `{own}` and `{other}`; pass `-{}=…` to it",
        option.name()
    );
    Finding::new(MlirCode::DialectSelection, own.place(), message)
        .with_note(other.place(), "the other is here")
}

fn unknown_dialect(step: &Step, wanted: &str, all: &[Record<'_>]) -> Option<Finding> {
    let names: Vec<_> = all.iter().map(|it| it.get(ods::Dialect::name)).collect::<Option<_>>()?;
    let last = all.last().filter(|_| !names.contains(&wanted))?;
    let known = quoted_list(names, "and");
    let message =
        format!("the build runs `-{step}`, but finds no dialect `{wanted}`, only {known}");
    Some(Finding::new(MlirCode::DialectSelection, last.place().field(ods::Dialect::name), message))
}
