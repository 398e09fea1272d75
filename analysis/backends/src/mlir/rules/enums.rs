//! The cases of an enum.

use records::{Finding, Place, Record};

use super::{Dialects, cpp, first_unset};
use crate::Generator::{self, *};
use crate::mlir::MlirCode;
use crate::mlir::format::is_keyword;
use crate::ods::EnumCase;
use crate::{fields, ods, repeats};

struct Case<'w> {
    place: Place,
    symbol: &'w str,
    spelling: &'w str,
    value: i64,
}

pub(super) const GENERATORS: &[Generator] =
    &[EnumDecls, EnumDefs, EnumDoc, DialectDoc, PythonEnumBindings, SpirvAttrUtils];

pub(super) fn check(dialects: &Dialects<'_>, record: Record<'_>) -> Vec<Finding> {
    if !dialects.cx.config.runs_any(&[EnumDecls, EnumDefs]) {
        return Vec::from_iter(first_unset(record, fields![ods::EnumInfo: className, enumerants]));
    }
    let required = fields![ods::EnumInfo:
        className, cppNamespace, enumerants, underlyingType, symbolToStringFnRetType];
    let found = first_unset(record, required).or_else(|| unset_case(record));
    Vec::from_iter(found.or_else(|| check_cases(record)))
}

fn unset_case(record: Record<'_>) -> Option<Finding> {
    let mut cases = record.records(ods::EnumInfo::enumerants).filter(|case| !case.is_broken());
    cases.find_map(|case| first_unset(case, fields![ods::EnumCase: symbol, str, value]))
}

fn check_cases(record: Record<'_>) -> Option<Finding> {
    let cases = record.get(ods::EnumInfo::enumerants)?.iter().enumerate().map(|(index, case)| {
        let case = case.as_record().filter(|case| !case.is_broken())?;
        let (symbol, spelling) = (case.get(EnumCase::symbol)?, case.get(EnumCase::str)?);
        let place = record.place().field(ods::EnumInfo::enumerants).element(index);
        Some(Case { place, symbol, spelling, value: case.get(EnumCase::value)? })
    });
    let cases: Vec<_> = cases.collect::<Option<_>>()?;
    unquoted_case(record, &cases)
        .or_else(|| invalid_symbol(record, &cases))
        .or_else(|| duplicate_case(record, &cases))
        .or_else(|| duplicate_spelling(record, &cases))
}

fn unquoted_case(record: Record<'_>, cases: &[Case<'_>]) -> Option<Finding> {
    record.get(ods::BitEnumBase::printBitEnumQuoted).filter(|is_quoted| !is_quoted)?;
    let case = cases.iter().find(|case| !is_keyword(case.spelling))?;
    let message = format!(
        "`{record}` is printed without quotes, but its case {:?} is not one word; respell it or \
         set `printBitEnumQuoted`",
        case.spelling
    );
    Some(Finding::new(MlirCode::UnquotedEnumCase, case.place.word(case.spelling), message))
}

fn invalid_symbol(record: Record<'_>, cases: &[Case<'_>]) -> Option<Finding> {
    // The generator puts `_` before a leading digit.
    let case = cases.iter().find(|case| !cpp::is_valid_name(case.symbol))?;
    let message = format!("the case {:?} of `{record}` cannot be a name in C++", case.symbol);
    Some(Finding::new(MlirCode::CppName, case.place.word(case.symbol), message))
}

fn duplicate_case(record: Record<'_>, cases: &[Case<'_>]) -> Option<Finding> {
    // The values become the labels of one `switch`, except in a bit enum.
    let labels = cases.iter().filter(|_| record.value(ods::BitEnumBase::validBits).is_none());
    let (first, second) = (repeats(cases, |case| Some(case.symbol)).next())
        .or_else(|| repeats(labels, |case| Some(case.value)).next())?;
    let problem = match (first.symbol, second.symbol) {
        (a, b) if a == b => format!("two cases called `{a}`"),
        (a, b) => format!("the value {} for both `{a}` and `{b}`", first.value),
    };
    let message = format!("`{record}` has {problem}, so its C++ will not compile");
    let finding = Finding::new(MlirCode::DuplicateEnumCase, second.place.clone(), message);
    Some(finding.with_note(first.place.clone(), "the other is here"))
}

fn duplicate_spelling(record: Record<'_>, cases: &[Case<'_>]) -> Option<Finding> {
    let mut alike = repeats(cases, |case| Some(case.spelling));
    let (first, second) = alike.find(|(first, second)| first.value != second.value)?;
    let message = format!(
        "`{record}` prints both `{}` and `{}` as {:?}, so it parses them as the first",
        first.symbol, second.symbol, second.spelling
    );
    let place = second.place.word(second.spelling);
    let finding = Finding::new(MlirCode::DuplicateEnumCase, place, message);
    Some(finding.with_note(first.place.clone(), "the other is here"))
}
