//! What the Python bindings need beyond a sound op.

use records::{Code, Finding, Record, Records, Severity};

use super::selection::selects;
use super::{Dialects, definitions, first_unset};
use crate::Generator::{PythonEnumBindings, PythonOpBindings};
use crate::mlir::MlirCode;
use crate::ods::AttrOrTypeDef::assemblyFormat;
use crate::{Config, Release, Step, StepOption, fields, ods, release};

/// The generator compares the text, so even the spaces count.
const ENUM_FORMATS: [&str; 2] = ["$value", "`<` $value `>`"];

pub(super) fn check_enum_attribute(dialects: &Dialects<'_>, attribute: Record<'_>) -> Vec<Finding> {
    let config = dialects.cx.config;
    let dialect = attribute.get(ods::AttrDef::dialect);
    let binds = |step: &&Step| selects(step, StepOption::BindDialect, dialect);
    if config.steps_of(&[PythonEnumBindings]).filter(binds).all(|step| config.is_doubtful(step)) {
        return Vec::new();
    }
    let found = first_unset(attribute, fields![ods::AttrOrTypeDef: mnemonic])
        .or_else(|| unknown_format(attribute, config.release));
    Vec::from_iter(found.filter(|_| definitions::check(dialects, attribute).is_empty()))
}

fn unknown_format(attribute: Record<'_>, release: Release) -> Option<Finding> {
    let [bare, bracketed] = ENUM_FORMATS;
    let format = attribute.value(assemblyFormat)?.as_str();
    format.is_none_or(|it| !ENUM_FORMATS.contains(&it)).then(|| {
        let message = format!(
            "Python can build `{attribute}` only if its format is exactly {bare:?} or {bracketed:?}"
        );
        let is_sure = release.surely_has(release::PYTHON_ENUM_FORMATS_ARE_KNOWN);
        let severity = if is_sure { Severity::Error } else { Severity::Warning };
        let code = Code::from(MlirCode::PythonEnumFormat).with_severity(severity);
        Finding::new(code, attribute.place().field(assemblyFormat), message)
    })
}

pub(super) fn unnamed_dialect(_: Records<'_>, config: &Config) -> Option<(Code, String)> {
    let mut steps = config.steps_of(&[PythonOpBindings]).filter(|it| !config.is_doubtful(it));
    let step = steps.find(|step| step.text(StepOption::BindDialect).is_none())?;
    let message = format!("`-{step}` must be told its dialect; pass `-bind-dialect=…` to it");
    config.build.knows_all_steps.then(|| (MlirCode::DialectSelection.into(), message))
}
