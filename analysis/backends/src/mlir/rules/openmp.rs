//! The clauses of OpenMP's ops.

use std::iter;

use records::{ClassName, Code, Field, Finding, Place, Record, Severity, kind};
use rustc_hash::FxHashSet;

use super::Dialects;
use crate::mlir::MlirCode::{InvalidConstraint, MissingClausePart, UnnamedMember, UnsetField};
use crate::mlir::{MlirLint, Operation, text};
use crate::schema::mlir::openmp::{OpenMP_Clause, OpenMP_Op};
use crate::{Checked, findings_of, ods, required};

/// A text of a clause that its ops must repeat.
struct Part {
    of_clause: Field<kind::string>,
    of_op: Field<kind::string>,
    /// The bit of the clause that lets an op leave it out.
    waiver: Field<kind::bit>,
    /// The op's field that joins those of all its clauses.
    joined: &'static str,
    severity: Severity,
}

const PARTS: [Part; 4] = {
    use OpenMP_Clause::*;
    use Severity::{Error, Warning};
    let format = ods::Op::assemblyFormat;
    let declarations = OpenMP_Op::extraClassDeclaration;
    [
        part(description, ods::Op::description, ignoreDesc, "clausesDescription", Error),
        part(reqAssemblyFormat, format, ignoreAsmFormat, "clausesReqAssemblyFormat", Warning),
        part(optAssemblyFormat, format, ignoreAsmFormat, "clausesOptAssemblyFormat", Warning),
        part(
            extraClassDeclaration,
            declarations,
            ignoreExtraDecl,
            "clausesExtraClassDeclaration",
            Warning,
        ),
    ]
};

const fn part(
    of_clause: Field<kind::string>,
    of_op: Field<kind::string>,
    waiver: Field<kind::bit>,
    joined: &'static str,
    severity: Severity,
) -> Part {
    Part { of_clause, of_op, waiver, joined, severity }
}

pub(super) fn check_operation<'w>(dialects: &Dialects<'w>, record: Record<'w>) -> Vec<Finding> {
    let Ok(op) = dialects.operation(record) else { return Vec::new() };
    let clauses = || record.records(OpenMP_Op::clauseList).filter(|it| !it.is_broken());
    let text =
        PARTS.iter().find_map(|part| clauses().find_map(|it| missing_text(record, it, part)));
    Vec::from_iter(text.or_else(|| clauses().find_map(|it| missing_argument(op, it))))
}

fn missing_text(op: Record<'_>, clause: Record<'_>, part: &Part) -> Option<Finding> {
    let wanted = text(clause, part.of_clause).filter(|_| clause.get(part.waiver) == Some(false))?;
    let given = text(op, part.of_op);
    given.is_none_or(|it| !it.contains(wanted)).then(|| {
        let (field, joined) = (part.of_op.name(), part.joined);
        let message =
            format!("the `{field}` of `{op}` lacks that of `{clause}`; add `# {joined}` to it");
        let place = if given.is_some() { op.place().field(field) } else { op.place() };
        missing(part.severity, place, message)
    })
}

fn missing_argument(op: &Operation<'_>, clause: Record<'_>) -> Option<Finding> {
    clause.get(OpenMP_Clause::ignoreArgs).filter(|is_waived| !is_waived)?;
    let given: FxHashSet<_> =
        op.arguments().iter().map(|it| (it.name, it.value.as_record())).collect();
    let mut wanted = clause.get(OpenMP_Clause::arguments)?.arguments();
    let name = wanted.find(|it| !given.contains(&(it.name, it.value.as_record())))?.name?;
    let message = format!(
        "`{}` lacks the argument `${name}` of `{clause}`; use `!con(clausesArgs, …)`",
        op.record
    );
    Some(missing(Severity::Warning, op.record.place().field(ods::Op::arguments), message))
}

fn missing(severity: Severity, place: Place, message: String) -> Finding {
    Finding::new(Code::from(MissingClausePart).with_severity(severity), place, message)
}

/// A named clause becomes a C++ struct, with a field for each argument.
pub(super) fn check_clause(_: &Dialects<'_>, clause: Record<'_>) -> Vec<Finding> {
    findings_of((!clause.is_anonymous()).then(|| check_fields(clause)))
}

fn check_fields(clause: Record<'_>) -> Checked<()> {
    let list = clause.place().field(OpenMP_Clause::arguments);
    let arguments = required(clause, OpenMP_Clause::arguments, UnsetField)?.arguments();
    arguments.enumerate().try_for_each(|(index, argument)| {
        let has_cpp_type = |it: Record<'_>| {
            it.is_broken()
                || it.is_a(ods::TypeConstraint)
                || it.value(ods::Attr::storageType).is_some()
        };
        let (code, problem) = match argument.value.as_record().is_some_and(has_cpp_type) {
            false => (InvalidConstraint, "is no plain type constraint or attribute"),
            true if argument.name.is_none() => (UnnamedMember, "needs a `:$name`"),
            true => return Ok(()),
        };
        let message = format!("the argument `{}` of `{clause}` {problem}", argument.value);
        Err(Finding::new(code, list.argument(index), message).into())
    })
}

/// The struct has a vector for an array-like attribute, if the generator knows its elements.
pub(super) fn untyped_elements<'w>(dialects: &Dialects<'w>, clause: Record<'w>) -> Vec<Finding> {
    if clause.is_anonymous() || !check_clause(dialects, clause).is_empty() {
        return Vec::new();
    }
    let list = clause.place().field(OpenMP_Clause::arguments);
    let arguments = clause.get(OpenMP_Clause::arguments).into_iter().flat_map(|it| it.arguments());
    let findings = arguments.enumerate().filter_map(|(index, argument)| {
        argument.value.as_record().filter(|&it| !it.is_broken() && has_untyped_elements(it))?;
        let message = format!(
            "the type of the elements of `${}` is unknown, so the struct of `{clause}` holds the \
             attribute itself and no vector; use an array of integers or floats",
            argument.name?
        );
        Some(Finding::new(MlirLint::UntypedClauseElements, list.argument(index), message))
    });
    findings.collect()
}

fn has_untyped_elements(attribute: Record<'_>) -> bool {
    const TYPED: [ClassName<'_>; 4] = [
        ods::IntElementsAttrBase,
        ods::FloatElementsAttr,
        ods::RankedFloatElementsAttr,
        ods::DenseArrayAttrBase,
    ];
    let wrapped = |it: &Record<'_>| match it.is_a(ods::OptionalAttr) {
        true => ods::Attr::baseAttr,
        false => ods::TypedArrayAttrBase::elementAttr,
    };
    let mut seen = FxHashSet::default();
    let layers = iter::successors(Some(attribute), |it| it.get(wrapped(it)));
    layers.take_while(|&it| seen.insert(it)).last().is_some_and(|it| {
        it.is_a(ods::ElementsAttrBase) && !TYPED.iter().any(|&class| it.is_a(class))
    })
}
