//! The parameter lists of builtin templates, such as `__make_integer_seq`.

use records::{Finding, Record};
use rustc_hash::FxHashSet;

use crate::Context;
use crate::clang::builtins::BuiltinCode::InvalidTemplateParameter;
use crate::clang::unlisted::unlisted;
use crate::schema::clang::builtin_templates::{
    BuiltinNTTP, BuiltinTemplate, Class, NTTP, Template, TemplateArg,
};

const INTEGER_TYPES: [&str; 2] = ["size_t", "uint32_t"];

pub(super) fn parameters<'w>(cx: &Context<'w>, template: Record<'w>) -> Vec<Finding> {
    let (mut findings, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = vec![(template, BuiltinTemplate::TemplateHead)];
    while let Some((owner, field)) = pending.pop() {
        let list = owner.place().field(field);
        if owner.get(field).is_some_and(|it| it.is_empty()) {
            let message = "a template needs at least one parameter";
            findings.push(Finding::new(InvalidTemplateParameter, list.clone(), message));
        }
        if owner.records(field).any(Record::is_broken) {
            continue;
        }
        let mut earlier = FxHashSet::default();
        for (index, parameter) in owner.records(field).enumerate() {
            if !parameter.is_a(Template) {
                let fault = fault(cx, parameter, &earlier);
                findings
                    .extend(fault.map(|(code, it)| Finding::new(code, list.element(index), it)));
            } else if seen.insert(parameter) {
                pending.push((parameter, Template::Args));
            }
            earlier.extend(parameter.get(TemplateArg::Name));
        }
    }
    findings
}

fn fault(
    cx: &Context<'_>,
    parameter: Record<'_>,
    earlier: &FxHashSet<&str>,
) -> Option<(records::Code, String)> {
    let unlisted = unlisted(cx.release(), InvalidTemplateParameter);
    if parameter.is_a(Class) {
        None
    } else if parameter.is_a(NTTP) {
        let name = parameter.get(NTTP::TypeName).filter(|it| !earlier.contains(it))?;
        let message = format!("no earlier parameter in this list is named `{name}`");
        Some((InvalidTemplateParameter.into(), message))
    } else if parameter.is_a(BuiltinNTTP) {
        let name = parameter.get(NTTP::TypeName).filter(|it| !INTEGER_TYPES.contains(it))?;
        Some((unlisted, format!("a parameter can be a `size_t` or a `uint32_t`, but no `{name}`")))
    } else {
        Some((
            unlisted,
            format!("`{parameter}` is no `Class`, `Template`, `NTTP` or `BuiltinNTTP`"),
        ))
    }
}
