//! An attribute's spellings, and the lists that pick some of them.

use records::wording::{abridged_list, quoted_list};
use records::{Field, Finding, Record, kind};
use rustc_hash::FxHashSet;

use super::scope::{Scope, is_node, stands_for_several};
use crate::clang::attributes::codes::AttributeCode::*;
use crate::clang::attributes::spelling::{has_readable_spellings, spellings};
use crate::clang::links::listed;
use crate::schema::clang::attr::{self, Attr};
use crate::{Context, distinct, release, repeats};

const SYNTAXES: [&str; 8] =
    ["GNU", "CXX11", "C23", "Declspec", "Microsoft", "Keyword", "Pragma", "HLSLAnnotation"];

/// An attribute keeps the index of its spelling in four bits, and one value means "unknown".
const MAX_SPELLINGS: usize = 14;

pub(super) fn duplicates(cx: &Context<'_>) -> Vec<Finding> {
    let attributes = cx.records.error_free_members(Attr).into_iter();
    let parsed = attributes.filter(|&it| Scope::Parsed.has(cx, it));
    let all = Vec::from_iter(
        parsed.flat_map(|owner| spellings(owner).into_iter().map(move |(it, at)| (owner, it, at))),
    );
    let repeated = repeats(&all, |(_, spelling, _)| Some(spelling.lookup_key()));
    let findings = repeated.map(|mut pair| {
        // One that several targets agree on is less likely to be the mistake.
        if stands_for_several(cx, pair.1.0) && !stands_for_several(cx, pair.0.0) {
            pair = (pair.1, pair.0);
        }
        let ((first, _, first_place), (owner, spelling, place)) = pair;
        let for_targets = [first, owner].iter().all(|it| it.is_a(attr::TargetSpecificAttr));
        let advice = match for_targets && first != owner {
            true => "; attributes of different targets share one by having the same `ParseKind`",
            false => "",
        };
        let message = format!("`{first}` already has the spelling {}{advice}", spelling.quoted());
        Finding::new(DuplicateAttributeSpelling, place.clone(), message)
            .with_note(first_place.clone(), "also spelt here")
    });
    // Attributes that leave a shared `ParseKind` clash in all their spellings, for one mistake.
    let mut pairs = FxHashSet::default();
    findings.filter(|it| pairs.insert((it.place.record, it.notes[0].0.record))).collect()
}

pub(super) fn undated<'w>(_: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let is_undated = |spelling: Record<'_>| {
        matches!(spelling.get(attr::Spelling::Variety), Some("CXX11" | "C23"))
            && spelling.get(attr::CXX11::Namespace) == Some("")
            && spelling.get(attr::CXX11::Version) == Some(1)
    };
    let message = "a spelling with no namespace is a standard one, and needs the date that tests \
                   for it return, such as `202311`";
    let undated = listed(attribute, Attr::Spellings).filter(|&(it, _)| is_undated(it));
    undated.map(|(_, place)| Finding::new(InvalidAttributeSpelling, place, message)).collect()
}

pub(super) fn unknown_syntax<'w>(cx: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    if !cx.release().surely_has(release::HAS_KNOWN_ATTRIBUTE_LISTS)
        || !Scope::Parsed.has(cx, attribute)
    {
        return Vec::new();
    }
    let unknown = spellings(attribute).into_iter().filter(|(it, _)| !SYNTAXES.contains(&it.syntax));
    let findings = unknown.map(|(spelling, place)| {
        let (syntax, known) = (spelling.syntax, quoted_list(SYNTAXES, "or"));
        let message = format!("the generator knows no syntax `{syntax}`; expected {known}");
        Finding::new(InvalidAttributeSpelling, place, message)
    });
    findings.collect()
}

pub(super) fn upper_case_annotation<'w>(cx: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    // Clang's headers do not tell their release, and those of 19 and 20 use capitals.
    if !cx.release().is_stated_to_have(release::HLSL_ANNOTATIONS_ARE_LOWER_CASE) {
        return Vec::new();
    }
    let findings = spellings(attribute).into_iter().filter_map(|(spelling, place)| {
        let lower = spelling.name.to_ascii_lowercase();
        let is_wrong = spelling.syntax == "HLSLAnnotation" && spelling.name != lower;
        (is_wrong && Scope::Parsed.has(cx, attribute)).then(|| {
            let message = format!("an HLSL annotation is spelt in lower case; write `{lower}`");
            Finding::new(InvalidAttributeSpelling, place, message)
        })
    });
    findings.collect()
}

pub(super) fn unknown_in_accessors<'w>(_: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    if is_node(attribute) { unknown_in(attribute, Attr::Accessors) } else { Vec::new() }
}

pub(super) fn unknown_for_targets<'w>(cx: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let is_read = Scope::Handled.has(cx, attribute);
    if is_read { unknown_in(attribute, Attr::TargetSpecificSpellings) } else { Vec::new() }
}

/// The spellings that the records in `field` pick, and that the attribute lacks.
fn unknown_in(attribute: Record<'_>, field: Field<kind::list>) -> Vec<Finding> {
    let picked = Vec::from_iter(listed(attribute, field).flat_map(|(it, _)| spellings(it)));
    if picked.is_empty() || !has_readable_spellings(attribute) {
        return Vec::new();
    }
    let own = FxHashSet::from_iter(spellings(attribute).into_iter().map(|(it, _)| it));
    let unknown = picked.into_iter().filter(|(it, _)| !own.contains(it));
    let findings = unknown.map(|(spelling, place)| {
        let message = format!("`{attribute}` has no spelling {}", spelling.quoted());
        let list = attribute.place().field(Attr::Spellings);
        let finding = Finding::new(UnknownAttributeSpelling, place, message);
        Finding { causes: vec![list.clone()], ..finding.with_note(list, "its spellings") }
    });
    distinct(findings.collect())
}

pub(super) fn too_many<'w>(_: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let all = spellings(attribute);
    let excess = all.get(MAX_SPELLINGS).filter(|_| is_node(attribute));
    Vec::from_iter(excess.map(|(_, place)| {
        let rest = abridged_list(all[MAX_SPELLINGS..].iter().map(|(it, _)| it));
        let message = format!(
            "Clang tells at most {MAX_SPELLINGS} spellings of an attribute apart, counting each \
             syntax, which leaves out {rest}"
        );
        Finding::new(SuspiciousAttribute, place.clone(), message)
    }))
}
