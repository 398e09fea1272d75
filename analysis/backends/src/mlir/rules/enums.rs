//! The cases of an enum.

use records::{Finding, Place, Record};

use super::{cpp, fields};
use crate::mlir::MlirCode;
use crate::mlir::format::is_keyword;
use crate::repeats;

#[derive(Clone, Copy)]
struct Case<'w> {
    index: usize,
    symbol: &'w str,
    spelling: &'w str,
    value: i64,
}

pub(super) fn check(record: Record<'_>) -> Option<Finding> {
    fields::unset(record, fields::ENUM).or_else(|| check_cases(record))
}

fn check_cases(record: Record<'_>) -> Option<Finding> {
    let cases = record.list("enumerants")?.iter().enumerate().map(|(index, case)| {
        let case = case.as_record().filter(|case| !case.is_broken())?;
        let (symbol, spelling) = (case.str("symbol")?, case.str("str")?);
        Some(Case { index, symbol, spelling, value: case.int("value")? })
    });
    let cases: Vec<_> = cases.collect::<Option<_>>()?;
    unquoted_case(record, &cases)
        .or_else(|| invalid_symbol(record, &cases))
        .or_else(|| duplicate_case(record, &cases))
}

fn place(record: Record<'_>, case: Case<'_>) -> Place {
    record.place().field("enumerants").element(case.index)
}

fn unquoted_case(record: Record<'_>, cases: &[Case<'_>]) -> Option<Finding> {
    record.flag("printBitEnumQuoted").filter(|is_quoted| !is_quoted)?;
    let &case = cases.iter().find(|case| !is_keyword(case.spelling))?;
    let message = format!(
        "`{record}` is printed without quotes, but its case {:?} is not one word; respell it or \
         set `printBitEnumQuoted`",
        case.spelling
    );
    Some(Finding::new(MlirCode::UnquotedEnumCase, place(record, case).word(case.spelling), message))
}

fn invalid_symbol(record: Record<'_>, cases: &[Case<'_>]) -> Option<Finding> {
    // The generator puts `_` before a leading digit.
    let &case = cases.iter().find(|case| !cpp::can_be_name(case.symbol))?;
    let message = format!("the case {:?} of `{record}` cannot be a name in C++", case.symbol);
    Some(Finding::new(MlirCode::CppName, place(record, case).word(case.symbol), message))
}

fn duplicate_case(record: Record<'_>, cases: &[Case<'_>]) -> Option<Finding> {
    let same_symbol = repeats(cases.iter().copied(), |case| Some(case.symbol))
        .next()
        .map(|(first, second)| (first, second, format!("two cases called `{}`", first.symbol)));
    // Only the cases of a bit enum are never the labels of one `switch`.
    let same_value = || {
        let labels = cases.iter().filter(|_| record.value("validBits").is_none());
        let (first, second) = repeats(labels.copied(), |case| Some(case.value)).next()?;
        let (a, b) = (first.symbol, second.symbol);
        Some((first, second, format!("the value {} for both `{a}` and `{b}`", first.value)))
    };
    let (first, second, problem) = same_symbol.or_else(same_value)?;
    let message = format!("`{record}` has {problem}, so its C++ will not compile");
    let finding = Finding::new(MlirCode::DuplicateEnumCase, place(record, second), message);
    Some(finding.with_note(place(record, first), "the other is here"))
}
