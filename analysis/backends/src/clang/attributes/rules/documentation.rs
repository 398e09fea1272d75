//! An attribute's sections in Clang's manual.

use records::{Code, Finding, Place, Record, Severity};

use super::scope::is_node;
use crate::clang::attributes::codes::AttributeCode::InvalidAttributeDocumentation;
use crate::clang::attributes::spelling::{has_readable_spellings, spellings};
use crate::clang::links::listed;
use crate::schema::clang::attr::{self, Attr, Documentation};
use crate::{Context, Generator, requirements};

pub(super) fn empty_list<'w>(_: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let is_empty = attribute.get(Attr::Documentation).is_some_and(|it| it.is_empty());
    Vec::from_iter((is_empty && is_node(attribute)).then(|| {
        let message = format!("`{attribute}` must list its documentation, if only `Undocumented`");
        let place = attribute.place().field(Attr::Documentation);
        Finding::new(InvalidAttributeDocumentation, place, message)
    }))
}

/// Only the manual's own step fails on these, so they are warnings where the build leaves it out.
pub(super) fn unfit_for_the_manual<'w>(cx: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let code = match cx.config.steps_of(&[Generator::AttrDocs]).next() {
        Some(step) => cx.config.code_for(step, InvalidAttributeDocumentation),
        None => Code::from(InvalidAttributeDocumentation).with_severity(Severity::Warning),
    };
    let mut findings = Vec::new();
    for (section, place) in listed(attribute, Attr::Documentation) {
        findings.extend(requirements::unset(section, attr::CATEGORY, code));
        let category = section.get(Documentation::Category);
        let Some(category) = category.and_then(|it| it.get(attr::DocumentationCategory::Name))
        else {
            continue;
        };
        if category != "InternalOnly" {
            findings.extend(requirements::unset(section, attr::SECTION, code));
        }
        let problem = section_problem(attribute, section, category, place);
        findings.extend(problem.map(|(place, message)| Finding::new(code, place, message)));
    }
    findings
}

fn section_problem(
    attribute: Record<'_>,
    section: Record<'_>,
    category: &str,
    place: Place,
) -> Option<(Place, String)> {
    let spellings = spellings(attribute);
    let mut names = spellings.iter().map(|(it, _)| it.name.trim_matches('_'));
    let message = match (category, names.next()) {
        ("InternalOnly", _) => (attribute.get(Attr::Documentation)?.len() > 1)
            .then(|| format!("`{section}` hides the attribute, so it must stand alone"))?,
        ("HLSL Semantics", _) => (!attribute.given_name().starts_with("HLSL"))
            .then(|| format!("`{attribute}` is a semantic, so its name must start with `HLSL`"))?,
        (_, None) => has_readable_spellings(attribute).then(|| {
            format!("`{attribute}` has no spelling to document; list `InternalOnly` instead")
        })?,
        ("Undocumented", _) => return None,
        (_, Some(first)) => {
            section.get(Documentation::Heading).filter(|it| it.is_empty())?;
            let other = names.find(|&it| it != first)?;
            format!(
                "`{section}` needs a `Heading`, as `{attribute}` is spelt both `{first}` and `{other}`"
            )
        }
    };
    Some((place, message))
}
