//! The error for a name on the command line that the root lacks.

use std::fmt;

use project::Root;
use records::replay::Evaluation;
use records::wording::{abridged_list, nearest};
use records::{ClassName, Record};

use crate::render::printable;

/// Says that there is no such record or field, and what may have been meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName(pub(crate) String);

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.0))
    }
}

impl std::error::Error for UnknownName {}

pub(crate) fn no_record(evaluation: &Evaluation, name: &str) -> UnknownName {
    let records = evaluation.records();
    let names: Vec<_> =
        evaluation.all_records().filter(|it| !it.is_anonymous()).map(Record::name).collect();
    let longer: Vec<_> = names.iter().filter(|it| it.starts_with(name)).collect();
    let hint = if records.class(ClassName(name)).is_some() {
        "; it is a class".to_owned()
    } else if !longer.is_empty() {
        format!("; names that start with it: {}", abridged_list(longer))
    } else {
        spelling_hint(name, names.iter().map(|it| &**it).collect())
    };
    UnknownName(format!("there is no record `{name}`{hint}"))
}

pub(crate) fn spelling_hint(name: &str, known: Vec<&str>) -> String {
    let meant = nearest(name, known);
    meant.first().map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}

pub(crate) fn no_target(root: &Root) -> UnknownName {
    UnknownName(format!("`{}` defines no `Target`", root.path().display()))
}
