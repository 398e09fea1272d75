//! Markdown, or plain text for a client that shows none.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use tower_lsp::lsp_types::{MarkupContent, MarkupKind};

pub(super) fn content(markdown: String, is_supported: bool) -> MarkupContent {
    match is_supported {
        true => MarkupContent { kind: MarkupKind::Markdown, value: markdown },
        false => MarkupContent { kind: MarkupKind::PlainText, value: plain_text(&markdown) },
    }
}

fn plain_text(markdown: &str) -> String {
    let mut text = String::new();
    let end_line = |text: &mut String| {
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
    };
    for event in Parser::new(markdown) {
        match event {
            Event::Text(part) | Event::Code(part) => text += &part,
            Event::SoftBreak | Event::HardBreak => text.push('\n'),
            Event::Start(Tag::Item) => {
                end_line(&mut text);
                text += "- ";
            }
            Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::List(_),
            ) => {
                end_line(&mut text);
                text.push('\n');
            }
            _ => {}
        }
    }
    text.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_goes_and_text_stays() {
        let markdown = "```tablegen\ndef *A*\n```\n\n**Set** by `a_b`, \\<c\\>\n\n- [A.td:1](file:///A.td)\n- 2";
        assert_eq!(super::plain_text(markdown), "def *A*\n\nSet by a_b, <c>\n\n- A.td:1\n- 2");
    }
}
