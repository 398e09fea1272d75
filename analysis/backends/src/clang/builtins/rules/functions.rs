//! A builtin's fields other than its prototype.

use records::wording::count;
use records::{Finding, List, Record};
use rustc_hash::FxHashSet;

use crate::Generator::BuiltinDocs;
use crate::clang::builtins::BuiltinCode::*;
use crate::clang::builtins::instances::{continues, instances, is_library};
use crate::clang::builtins::prototype::{Grammar, Prototype};
use crate::clang::unlisted::unlisted;
use crate::schema::clang::builtins::{
    self, AtomicBuiltin, Builtin, Documentation, DocumentationCategory, LibBuiltin, TargetBuiltin,
    TargetLibBuiltin, Template,
};
use crate::{Context, Model, repeats, requirements};

/// Of one builtin, whose spellings and types multiply.
const MAX_COMPARED_NAMES: usize = 1024;

pub(super) fn unset_fields<'w>(_: &Context<'w>, builtin: Record<'w>) -> Vec<Finding> {
    let mut findings = requirements::unset(builtin, builtins::TEMPLATE, UnsetBuiltinField.into());
    if !declares_nothing(builtin) {
        findings.extend(requirements::unset(builtin, builtins::FUNCTION, UnsetBuiltinField.into()));
    }
    if builtin.is_a(AtomicBuiltin) {
        findings.extend(requirements::unset(builtin, builtins::ATOMIC, UnsetBuiltinField.into()));
    }
    findings
}

/// It declares a function for each spelling and each type of its template.
pub(super) fn declares_nothing(builtin: Record<'_>) -> bool {
    let is_empty = |list| builtin.get(list).is_some_and(|it: List<'_>| it.is_empty());
    is_empty(Builtin::Spellings) || builtin.is_a(Template) && is_empty(Template::Substitutions)
}

/// `Features` has a default, so builtins that lack it most likely copy it from one source.
pub(super) fn unset_features(cx: &Context<'_>) -> Vec<Finding> {
    let found = cx.each(&cx.records.member_ids(TargetBuiltin), |_, builtin| {
        let fields = if builtin.is_a(TargetLibBuiltin) { &[] } else { builtins::TARGET };
        requirements::unset(builtin, fields, UnsetBuiltinField.into())
    });
    let found = Vec::from_iter(found.into_iter().flatten());
    let causes = Vec::from_iter(found.first().map(|it| it.place.clone()));
    found.into_iter().map(|it| Finding { causes: causes.clone(), ..it.clone() }).collect()
}

pub(super) fn affix_count<'w>(_: &Context<'w>, builtin: Record<'w>) -> Vec<Finding> {
    let lists = builtin.get(Template::Substitutions).zip(builtin.get(Template::Affixes));
    let lists =
        lists.filter(|(types, affixes)| types.len() != affixes.len() && builtin.is_a(Template));
    Vec::from_iter(lists.map(|(types, affixes)| {
        let message = format!(
            "the template of `{builtin}` has {}, and so needs as many affixes, not {}",
            count(types.len(), "type"),
            affixes.len()
        );
        Finding::new(TemplateAffixCount, builtin.place().field(Template::Affixes), message)
    }))
}

pub(super) fn header<'w>(_: &Context<'w>, builtin: Record<'w>) -> Vec<Finding> {
    let is_read = is_library(builtin) || builtin.is_a(TargetLibBuiltin);
    let header = builtin.get(LibBuiltin::Header).filter(|_| is_read).unwrap_or_default();
    let mut invalid =
        header.match_indices(|it: char| !it.is_ascii_lowercase() && !"._/-".contains(it));
    Vec::from_iter(invalid.next().map(|(start, sign)| {
        let place = builtin.place().field(LibBuiltin::Header).text(start..start + sign.len());
        let message =
            format!("a header's name cannot hold `{sign}`; expected lower-case letters and `._/-`");
        Finding::new(InvalidHeader, place, message)
    }))
}

pub(super) fn namespace<'w>(cx: &Context<'w>, builtin: Record<'w>) -> Vec<Finding> {
    Vec::from_iter(builtin.get(Builtin::Namespace).filter(|&it| it != "std").map(|name| {
        let message = format!("a builtin can be in the namespace `std`, but not in `{name}`");
        let place = builtin.place().field(Builtin::Namespace);
        Finding::new(unlisted(cx.release(), UnknownNamespace), place, message)
    }))
}

pub(super) fn duplicates(cx: &Context<'_>) -> Vec<Finding> {
    let builtins = cx.records.error_free_members(Builtin);
    let names = cx.each(&Vec::from_iter(builtins.iter().map(|it| it.id())), |_, builtin| {
        Vec::from_iter(instances(builtin).take(MAX_COMPARED_NAMES).map(|it| (it.name, it.spelling)))
    });
    let names = builtins.iter().zip(names);
    let names = names.flat_map(|(&builtin, names)| names.iter().map(move |it| (builtin, it)));
    let place =
        |builtin: Record<'_>, index| builtin.place().field(Builtin::Spellings).element(index);
    let mut reported = FxHashSet::default();
    let clashes =
        repeats(names, |(_, (name, _))| Some(name)).filter(|(_, (it, _))| reported.insert(*it));
    let findings = clashes.map(|((first, (_, earlier)), (second, (name, index)))| {
        let message =
            format!("there is already a builtin named `{name}`, so the C++ will not compile");
        Finding::new(DuplicateSpelling, place(second, *index), message)
            .with_note(place(first, *earlier), format!("`{first}` has that name"))
    });
    findings.collect()
}

pub(super) fn argument_names<'w>(cx: &Context<'w>, builtin: Record<'w>) -> Vec<Finding> {
    let mismatch = || {
        let names = builtin.get(Builtin::ArgNames).filter(|it| !it.is_empty())?.len();
        let mut categories = builtin
            .records(Builtin::Documentation)
            .filter_map(|it| it.get(Documentation::Category));
        categories.find(|it| it.get(DocumentationCategory::Name) != Some("InternalOnly"))?;
        let prototype =
            Prototype::parse(builtin.get(Builtin::Prototype)?, Grammar::Extended).ok()??;
        let named = prototype
            .parameters
            .iter()
            .filter(|it| it.text != "..." && !continues(it.text))
            .count();
        let code =
            cx.config.code_for(cx.config.steps_of(&[BuiltinDocs]).next()?, ArgumentNameCount);
        let message =
            format!("`{builtin}` has {}, but {}", count(named, "parameter"), count(names, "name"));
        (named != names)
            .then(|| Finding::new(code, builtin.place().field(Builtin::ArgNames), message))
    };
    Vec::from_iter(mismatch())
}
