//! The bytecode of a dialect's attributes and types. Its header stands alone, as that of passes does.

use records::wording::quoted_list;
use records::{Code, Finding, Place, Record, Records, grouped};
use rustc_hash::FxHashSet;

use super::first_unset;
use crate::mlir::MlirCode::{AmbiguousWriter, BytecodeMember, DialectSelection, UnsetField};
use crate::schema::mlir::bytecode::Bytecode::{
    cBuilder, cParser, cPrinter, cType, printerPredicate,
};
use crate::schema::mlir::bytecode::DialectAttrOrType::members;
use crate::schema::mlir::bytecode::DialectAttributes::{dialect, elems};
use crate::schema::mlir::bytecode::{
    self, Array, AttributeKind, CompositeBytecode, DialectAttributes, DialectTypes, TypeKind,
};
use crate::{
    Checked, Config, Context, Generator, ReadError, RootRule, Step, StepOption, distinct,
    error_free, fields, findings_of, required, required_records,
};

pub(crate) static RULES: &[RootRule] = &[RootRule::root(check)
    .reports(&[&UnsetField, &DialectSelection, &BytecodeMember, &AmbiguousWriter])
    .enforced_by(&[Generator::Bytecode])];

/// It only keeps a number of the format taken, and may be listed many times.
const RESERVED: &str = "ReservedOrDead";

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let kinds = [DialectAttributes, DialectTypes].map(|class| cx.records.derived_from(class));
    let mut findings = Vec::new();
    for step in cx.config.steps_of(&[Generator::Bytecode]) {
        let wanted = step.text(StepOption::BytecodeDialect);
        // Of two lists for one dialect, the later in the alphabet replaces the other.
        let by_dialect = kinds.iter().flat_map(|lists| grouped(lists, |it| it.get(dialect)));
        let chosen = by_dialect.filter(|&(name, _)| wanted.is_none() || name == wanted);
        let lists = chosen.filter_map(|(_, lists)| lists.last().map(|&&list| list));
        findings.extend(lists.flat_map(check_list));
        if cx.config.build.knows_all_steps && cx.records.is_complete() {
            findings.extend(wrong_choice(step, &kinds.concat()));
        }
    }
    distinct(findings)
}

fn wrong_choice(step: &Step, lists: &[Record<'_>]) -> Option<Finding> {
    let names: Vec<_> = lists.iter().map(|it| it.get(dialect)).collect::<Option<_>>()?;
    let names = Vec::from_iter(grouped(names, |&name| name).into_iter().map(|(name, _)| name));
    let known = quoted_list(&names, "and");
    let message = match step.text(StepOption::BytecodeDialect) {
        Some(wanted) if !names.contains(&wanted) => {
            format!("the build runs `-{step}`, but finds no dialect `{wanted}`, only {known}")
        }
        None if names.len() > 1 => {
            format!("`-{step}` takes one dialect, but finds {known}; pass `-bytecode-dialect=…`")
        }
        _ => return None,
    };
    Some(Finding::new(DialectSelection, lists.last()?.place().field(dialect), message))
}

pub(super) fn no_list(records: Records<'_>, config: &Config) -> Option<(Code, String)> {
    let step = config.steps_of(&[Generator::Bytecode]).find(|it| !config.is_doubtful(it))?;
    let is_empty = |class| records.class(class).is_some() && records.member_ids(class).is_empty();
    let needs = "a `def` of `DialectAttributes` or `DialectTypes`";
    let message = format!("the build runs `-{step}` on this file, which needs {needs}");
    let is_sure = config.build.knows_all_steps && records.is_complete();
    (is_sure && is_empty(DialectAttributes) && is_empty(DialectTypes))
        .then(|| (DialectSelection.into(), message))
}

fn check_list(list: Record<'_>) -> Vec<Finding> {
    let mut encodings =
        match error_free(list).and_then(|it| required_records(it, elems, UnsetField)) {
            Ok(encodings) => encodings,
            Err(error) => return Vec::from_iter(error.into_finding()),
        };
    encodings.retain(|it| it.given_name() != RESERVED);
    let mut findings = findings_of(encodings.iter().map(|&it| check_encoding(it)));
    for (cpp_type, sharers) in grouped(encodings, |&it| cpp_type(it)) {
        let (Some(cpp_type), [_, _, ..]) = (cpp_type, &sharers[..]) else { continue };
        let unguarded = sharers.iter().filter(|it| it.get(printerPredicate) == Some(""));
        findings.extend(unguarded.map(|&encoding| {
            let message = format!(
                "`{list}` lists several encodings of `{cpp_type}`, so `{encoding}` needs a \
                 `printerPredicate` that picks it"
            );
            let other = if sharers[0] == encoding { sharers[1] } else { sharers[0] };
            Finding::new(AmbiguousWriter, encoding.place(), message)
                .with_note(other.place(), "another is here")
        }));
    }
    findings
}

fn check_encoding(encoding: Record<'_>) -> Checked<()> {
    let settings = fields![bytecode::Bytecode: cBuilder, printerPredicate];
    first_unset(encoding, settings).map_or(Ok(()), Err)?;
    require_type(encoding, encoding.place())?;
    // A composite is read member by member only as the element of an array that is read.
    let (mut pending, mut seen) = (vec![(encoding, true)], FxHashSet::default());
    while let Some((owner, is_read)) = pending.pop() {
        if !seen.insert((owner, is_read)) {
            continue;
        }
        for (member, place) in members_of(owner)? {
            let is_array = member.is_a(Array);
            let part = match is_array {
                true => error_free(required(member, Array::elemT, UnsetField)?)?,
                false => member,
            };
            let is_composite = part.is_a(CompositeBytecode);
            let is_built_in = !is_composite && (part.is_a(AttributeKind) || part.is_a(TypeKind));
            if is_read || is_array && !is_built_in {
                require_type(part, place)?;
            }
            if !(is_array && is_built_in) {
                require_code(part, is_read, is_array)?;
            }
            pending.extend(is_composite.then_some((part, is_read && is_array)));
        }
    }
    Ok(())
}

/// The C++ that writes a member or an array's element, and that which reads it.
fn require_code(part: Record<'_>, is_read: bool, is_element: bool) -> Checked<()> {
    let is_parsed = is_read && !(is_element && part.is_a(CompositeBytecode));
    let uses = [(cPrinter, true), (cParser, is_parsed), (cBuilder, is_read && is_element)];
    let used = uses.into_iter().filter_map(|(field, is_used)| is_used.then_some(field.into()));
    Ok(first_unset(part, &Vec::from_iter(used)).map_or(Ok(()), Err)?)
}

fn members_of(owner: Record<'_>) -> Checked<Vec<(Record<'_>, Place)>> {
    let invalid = |place, message: String| Finding::new(BytecodeMember, place, message).into();
    if owner.value(members).is_none() {
        let message = format!("`{owner}` is a composite, so it must declare `dag members`");
        return Err(invalid(owner.place(), message));
    }
    let place = owner.place().field(members);
    let entries = required(owner, members, UnsetField)?.arguments().enumerate();
    let read = entries.map(|(index, entry)| {
        let is_encoding = |it: &Record<'_>| it.is_a(Array) || it.value(cType).is_some();
        let problem = match (entry.value.as_record().filter(is_encoding), entry.name) {
            (Some(member), Some(_)) => return Ok((error_free(member)?, place.argument(index))),
            (Some(_), None) => "needs a `:$name`",
            (None, _) => "is no encoding; expected one such as `VarInt` or `Array<…>`",
        };
        let message = format!("the member `{}` of `{owner}` {problem}", entry.value);
        Err(invalid(place.argument(index), message))
    });
    read.collect()
}

/// Its `cType`, or else its own name.
fn cpp_type(encoding: Record<'_>) -> Option<&str> {
    match encoding.get(cType)? {
        "" => (!encoding.is_anonymous()).then(|| encoding.given_name()),
        declared => Some(declared),
    }
}

fn require_type(encoding: Record<'_>, place: Place) -> Checked<()> {
    required(encoding, cType, UnsetField)?;
    cpp_type(encoding).map(drop).ok_or_else(|| {
        let advice = "wrap it in `WithType`, or give it a `def` that is named after the type";
        let message = format!("`{encoding}` has no C++ type; {advice}");
        ReadError::from(Finding::new(BytecodeMember, place, message))
    })
}
