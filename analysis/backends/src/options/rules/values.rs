//! The values of an option, and how marshalling turns them into a field of C++.

use records::wording::count;
use records::{Code, Finding, Record, Severity};

use crate::options::OptionCode::*;
use crate::schema::opt;
use crate::schema::opt::Option::{KeyPath, NormalizedValues, Values, ValuesCode};
use crate::{Context, options, requirements};

pub(super) fn marshalling<'w>(_: &Context<'w>, option: Record<'w>) -> Vec<Finding> {
    if option.get(KeyPath).is_none_or(str::is_empty) {
        return Vec::new();
    }
    let mut findings = requirements::unset(option, opt::MARSHALLING, UnsetOptionField.into());
    findings.extend(value_count(option));
    findings
}

fn value_count(option: Record<'_>) -> Option<Finding> {
    let enumerators = option.get(NormalizedValues)?.len();
    let place = option.place().field(NormalizedValues);
    let Some(values) = options::values(option) else {
        let message =
            format!("`{option}` has `NormalizedValues`, and so needs `Values` that map to them");
        return Some(Finding::new(ValueCount, place, message));
    };
    let message = format!(
        "`{option}` has {} but {}; each value needs one of its own",
        count(values.len(), "value"),
        count(enumerators, "normalized value"),
    );
    // Spare enumerators stop only a generator that is built with assertions.
    let severity = if values.len() > enumerators { Severity::Error } else { Severity::Warning };
    let finding = Finding::new(Code::from(ValueCount).with_severity(severity), place, message);
    (values.len() != enumerators)
        .then(|| finding.with_note(option.place().field(Values), "the values are listed here"))
}

pub(super) fn two_sources<'w>(_: &Context<'w>, option: Record<'w>) -> Vec<Finding> {
    Vec::from_iter(option.get(Values).and(option.get(ValuesCode)).map(|_| {
        let message = format!("`{option}` has `Values` too, so its `ValuesCode` is not used");
        Finding::new(ConflictingValues, option.place().field(ValuesCode), message)
    }))
}
