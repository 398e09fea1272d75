//! Text that no evaluation has read. Only its words tell what it may use.

use records::program::ParsedFile;
use syntax::SyntaxKind;

/// The words of a text, without its `//` comments and the names that it declares.
pub(crate) fn mentions(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).flat_map(|line| {
        let uncommented = line.split_once("//").map(|it| it.0).filter(|it| !it.contains('"'));
        let mut previous = "";
        uncommented.unwrap_or(line).split_whitespace().flat_map(move |piece| {
            let keyword = std::mem::replace(&mut previous, piece);
            let is_declaration = matches!(keyword, "class" | "multiclass" | "defvar")
                && piece.starts_with(|c: char| !is_separator(c));
            words(piece).skip(is_declaration.into())
        })
    })
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

fn is_separator(c: char) -> bool {
    !c.is_ascii_alphanumeric() && c != '_'
}

/// The parts of a file that the preprocessor skips.
pub(crate) fn inactive_text(parsed: &ParsedFile) -> Vec<&str> {
    let text = &*parsed.text;
    if !text.contains("#if") || has_only_a_guard(parsed) {
        return Vec::new();
    }
    // Not the file's own tree, which would stay in memory.
    let tokens = parsed.parse_instead(text).syntax().descendants_with_tokens();
    let inactive = tokens.filter(|it| it.kind() == SyntaxKind::Inactive);
    inactive.map(|it| &text[it.text_range()]).collect()
}

/// Whether the file's one conditional encloses all its statements, and so is active.
fn has_only_a_guard(parsed: &ParsedFile) -> bool {
    let (text, statements) = (&parsed.text, parsed.source_map.outermost_statements());
    let Some((first, last)) = statements.first().zip(statements.last()) else { return false };
    text.matches("#if").count() == 1
        && !text.contains("#else")
        && text[..first.start().into()].contains("#if")
        && text[last.end().into()..].contains("#endif")
}
