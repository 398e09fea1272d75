//! One of Clang's builtins: the functions that it declares, in C.

use backends::clang::builtins::instances;
use backends::schema::clang::builtins::{Builtin, LangBuiltin, LibBuiltin, TargetBuiltin};
use records::Record;

use super::renderer::{Facts, code_list, paragraphs};
use crate::render::{c_block, one_line};

const MAX_FUNCTIONS: usize = 16;
const MAX_LINE_LENGTH: usize = 600;
const MAX_ATTRIBUTES: usize = 12;

pub(super) fn facts(builtin: Record<'_>) -> Option<String> {
    if !builtin.is_a(Builtin) {
        return None;
    }
    let mut instances = instances(builtin);
    let shown = instances.by_ref().take(MAX_FUNCTIONS).map(|it| it.declaration());
    let shown = shown.map(|it| Some(one_line(&it?, MAX_LINE_LENGTH) + ";"));
    let mut lines = shown.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?;
    lines.extend(instances.next().map(|_| "// …".to_owned()));
    let mut facts = Facts::default();
    facts.add("Attributes", code_list(builtin.records(Builtin::Attributes), MAX_ATTRIBUTES));
    for (label, field) in [
        ("Header", LibBuiltin::Header),
        ("Namespace", Builtin::Namespace),
        ("Languages", LangBuiltin::Languages),
        ("Features", TargetBuiltin::Features),
    ] {
        facts.add(label, code_list(builtin.get(field).filter(|it| !it.is_empty()), 1));
    }
    Some(paragraphs([c_block(&lines.join("\n")), facts.finish()]))
}
