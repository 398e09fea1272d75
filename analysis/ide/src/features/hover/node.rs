//! A node of a pattern: its types, its constraints, and what it expands to.

use super::HoverContext;
use super::renderer::paragraphs;
use crate::render::{code_block, code_span, one_line, prose};
use crate::semantics::patterns::PatternNode;

const MAX_SUBJECT_LENGTH: usize = 60;

pub(super) fn text(cx: &HoverContext<'_>, node: PatternNode) -> Option<String> {
    let PatternNode { range, example, is_uniform, types, .. } = node;
    let example_text = code_span(&example.text);
    let subject = match is_uniform {
        true => example_text.clone(),
        false => code_span(&one_line(&cx.cursor.parsed_file().text[range], MAX_SUBJECT_LENGTH)),
    };
    let types = types.map(|types| match types.as_deref() {
        None => "in a type conflict".to_owned(),
        Some([]) => "without a result".to_owned(),
        Some([only]) => prose(only),
        Some(several) => format!("of the types {}", prose(&several.join("; "))),
    });
    let items: Vec<_> = example.constraints.iter().map(|it| format!("- {}", prose(it))).collect();
    let expansion = match &example.expansion[..] {
        [] => String::new(),
        dags => format!("It stands for:\n\n{}", code_block(&dags.join("\n"))),
    };
    let meaning = paragraphs([items.join("\n"), expansion]);
    // The heading also keeps two lists apart.
    let heading = match is_uniform {
        _ if meaning.is_empty() => String::new(),
        true if types.total == 1 || items.is_empty() => String::new(),
        true => "In each:".to_owned(),
        false => format!("As {example_text}:"),
    };
    let types = cx.render(|renderer| renderer.tally(&subject, &types))?;
    Some(paragraphs([types, heading, meaning]))
}
