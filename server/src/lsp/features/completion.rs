//! Completion and signature help.

use ide::{Completion, CompletionKind, TextRange, TextSize};
use tower_lsp::lsp_types::{self as lsp, InsertTextFormat};

use crate::lsp::markup;
use crate::lsp::snapshot::{Answer, RequestFile};

const TRIGGER_PARAMETER_HINTS: &str = "editor.action.triggerParameterHints";

pub(crate) fn capability() -> lsp::CompletionOptions {
    lsp::CompletionOptions { trigger_characters: triggers("$!.\"/{"), ..Default::default() }
}

pub(crate) fn signature_capability() -> lsp::SignatureHelpOptions {
    lsp::SignatureHelpOptions {
        trigger_characters: triggers("<(, "),
        retrigger_characters: triggers(">)"),
        ..Default::default()
    }
}

fn triggers(characters: &str) -> Option<Vec<String>> {
    Some(characters.chars().map(String::from).collect())
}

/// `typed` has come since the request, whose text the answer must fit.
pub(crate) fn completion(
    file: &RequestFile,
    typed: TextRange,
    trigger: Option<&str>,
) -> Answer<lsp::CompletionResponse> {
    let offset = typed.start();
    // Most braces open a body, where a list would take the Enter that follows.
    if trigger == Some("{") && !file.lines.text[..offset.into()].ends_with("%sub{") {
        return Ok(None);
    }
    let Some(found) = file.analysis.completions(file.path, offset)? else { return Ok(None) };
    let end = found.range.end().max(typed.end()) - typed.len();
    let range = file.lines.range(TextRange::new(found.range.start(), end));
    let item = |(rank, completion): (usize, Completion)| {
        let is_snippet = file.snapshot.caps.supports_snippets && !completion.arguments.is_empty();
        let (text, format) = match is_snippet {
            true => (snippet(&completion.label, &completion.arguments), InsertTextFormat::SNIPPET),
            false => (completion.label.clone(), InsertTextFormat::PLAIN_TEXT),
        };
        // The snippet's `<` is not typed, so it triggers nothing.
        let command = (is_snippet && file.snapshot.caps.triggers_parameter_hints)
            .then(|| lsp::Command::new("Signature".into(), TRIGGER_PARAMETER_HINTS.into(), None));
        lsp::CompletionItem {
            command,
            label: completion.label,
            kind: Some(kind(completion.kind)),
            detail: Some(completion.detail).filter(|detail| !detail.is_empty()),
            documentation: documentation(
                completion.markdown,
                file.snapshot.caps.markdown_in_completions,
            ),
            sort_text: Some(format!("{rank:04}")),
            insert_text_format: Some(format),
            text_edit: Some(lsp::TextEdit::new(range, text).into()),
            ..Default::default()
        }
    };
    let items = found.items.into_iter().enumerate().map(item).collect();
    Ok(Some(lsp::CompletionList { is_incomplete: found.is_incomplete, items }.into()))
}

/// `Class<${1:first}, ${2:second}>`
fn snippet(name: &str, arguments: &[String]) -> String {
    let escape = |text: &str| text.replace('\\', r"\\").replace('$', r"\$").replace('}', r"\}");
    let placeholders =
        (1..).zip(arguments).map(|(at, argument)| format!("${{{at}:{}}}", escape(argument)));
    format!("{}<{}>", escape(name), placeholders.collect::<Vec<_>>().join(", "))
}

fn kind(kind: CompletionKind) -> lsp::CompletionItemKind {
    match kind {
        CompletionKind::Record => lsp::CompletionItemKind::CONSTANT,
        CompletionKind::Class => lsp::CompletionItemKind::CLASS,
        CompletionKind::Multiclass => lsp::CompletionItemKind::FUNCTION,
        CompletionKind::Field => lsp::CompletionItemKind::FIELD,
        CompletionKind::Operator => lsp::CompletionItemKind::OPERATOR,
        CompletionKind::Keyword => lsp::CompletionItemKind::KEYWORD,
        CompletionKind::Folder => lsp::CompletionItemKind::FOLDER,
        CompletionKind::File => lsp::CompletionItemKind::FILE,
        _ => lsp::CompletionItemKind::VARIABLE,
    }
}

fn documentation(markdown: Option<String>, is_supported: bool) -> Option<lsp::Documentation> {
    Some(lsp::Documentation::MarkupContent(markup::content(markdown?, is_supported)))
}

pub(crate) fn signature_help(file: &RequestFile, offset: TextSize) -> Answer<lsp::SignatureHelp> {
    let Some(help) = file.analysis.signature_help(file.path, offset)? else { return Ok(None) };
    // Label offsets are in UTF-16 units, whichever position encoding was negotiated.
    let column = |bytes: usize| help.label[..bytes].encode_utf16().count() as u32;
    let parameters = help.parameters.iter().map(|bytes| lsp::ParameterInformation {
        label: match file.snapshot.caps.supports_label_offsets {
            true => lsp::ParameterLabel::LabelOffsets([column(bytes.start), column(bytes.end)]),
            false => lsp::ParameterLabel::Simple(help.label[bytes.clone()].to_owned()),
        },
        documentation: None,
    });
    // `None` would highlight the first parameter; an index past the end highlights none.
    let active_parameter = Some(help.active.unwrap_or(help.parameters.len()) as u32);
    let signature = lsp::SignatureInformation {
        parameters: Some(parameters.collect()),
        label: help.label,
        documentation: documentation(help.markdown, file.snapshot.caps.markdown_in_signatures),
        active_parameter,
    };
    Ok(Some(lsp::SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter,
    }))
}

#[cfg(test)]
mod tests {
    #[test]
    fn snippet_syntax_is_escaped() {
        let snippet = super::snippet("$A", &[r"${1:x}\".into(), "b".into()]);
        assert_eq!(snippet, r"\$A<${1:\${1:x\}\\}, ${2:b}>");
    }
}
