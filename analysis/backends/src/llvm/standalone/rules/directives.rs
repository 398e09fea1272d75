//! Directives and their clauses.

use records::{Field, Finding, Record, kind};

use super::listed;
use crate::llvm::standalone::StandaloneCode::*;
use crate::schema::llvm::directives::Clause::{allowedClauseValues, enumClauseValue};
use crate::schema::llvm::directives::Directive::*;
use crate::schema::llvm::directives::{Clause, Directive, DirectiveLanguage, VersionedClause};
use crate::{Context, Generator, distinct, repeats, unset_fields};

pub(super) fn second_language(cx: &Context<'_>) -> Vec<Finding> {
    let all = cx.records.error_free_members(DirectiveLanguage);
    let findings = repeats(all, |_| Some(())).map(|(first, second)| {
        let message = format!("`{first}` is already the `DirectiveLanguage`; a root has only one");
        Finding::new(SecondDirectiveLanguage, second.place(), message)
            .with_note(first.place(), "it is defined here")
    });
    findings.collect()
}

/// A required clause may also be allowed once, or be exclusive.
pub(super) fn repeated_clauses<'w>(_: &Context<'w>, directive: Record<'w>) -> Vec<Finding> {
    let allowed = [allowedClauses, allowedOnceClauses, allowedExclusiveClauses];
    let required = [allowedClauses, requiredClauses];
    distinct([repeated_in(directive, &allowed), repeated_in(directive, &required)].concat())
}

fn repeated_in(directive: Record<'_>, lists: &[Field<kind::list>]) -> Vec<Finding> {
    let uses = lists.iter().flat_map(|&list| {
        listed(directive, list).into_iter().filter_map(move |(versioned, place)| {
            Some((versioned.get(VersionedClause::clause)?, list.name(), place))
        })
    });
    let uses = Vec::from_iter(uses);
    let findings = repeats(&uses, |it| Some(it.0)).map(|((clause, list, first), (.., second))| {
        let message = format!(
            "`{directive}` already has `{clause}` in its `{list}`; a clause is listed once, \
             whatever its versions"
        );
        Finding::new(RepeatedClause, second.clone(), message)
            .with_note(first.clone(), "it is first listed here")
    });
    findings.collect()
}

pub(super) fn missing_defaults(cx: &Context<'_>) -> Vec<Finding> {
    let Some(&language) = cx.records.error_free_members(DirectiveLanguage).first() else {
        return Vec::new();
    };
    let mut classes = vec![Directive, Clause];
    classes.retain(|&class| {
        !cx.records.derived_unordered(class).into_iter().any(may_be_default)
            && cx.records.is_complete()
    });
    let findings = classes.into_iter().map(|class| {
        let message = format!(
            "no `{class}` of `{language}` sets `isDefault`, so the function that finds one by its \
             name is not generated"
        );
        Finding::new(IncompleteDirectiveEnum, language.place(), message)
    });
    findings.collect()
}

pub(super) fn incomplete_values<'w>(cx: &Context<'w>, clause: Record<'w>) -> Vec<Finding> {
    let values = Vec::from_iter(clause.records(allowedClauseValues));
    let lack = if values.is_empty() {
        return Vec::new();
    } else if clause.get(enumClauseValue).is_none() {
        return unset_fields(clause, &[enumClauseValue.name()], UnsetGeneratorField);
    } else if clause.get(enumClauseValue) == Some("") {
        "no `enumClauseValue` to name their enumeration"
    } else if cx.runs(Generator::DirectiveImpl) && !values.into_iter().any(may_be_default) {
        "none of them sets `isDefault`"
    } else {
        return Vec::new();
    };
    let message = format!(
        "`{clause}` has values, but {lack}, so the code for them and for later clauses is not \
         generated"
    );
    vec![Finding::new(IncompleteDirectiveEnum, clause.place().field(allowedClauseValues), message)]
}

fn may_be_default(record: Record<'_>) -> bool {
    record.is_broken() || record.get(isDefault) != Some(false)
}
