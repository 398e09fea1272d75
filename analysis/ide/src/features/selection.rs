//! The steps by which a selection grows.

use std::path::Path;

use syntax::{SyntaxKind, SyntaxToken, TextRange, TextSize};

use crate::semantics::{is_word_char, parsed_alone};
use crate::{Analysis, Cancellable};

impl Analysis {
    /// Ever larger ranges around an offset, up to the whole file.
    pub fn selection_ranges(&self, path: &Path, offset: TextSize) -> Cancellable<Vec<TextRange>> {
        self.run(|db| {
            let file = parsed_alone(db, path).parse().syntax();
            let tokens = file.token_at_offset(offset.min(file.text_range().end()));
            let Some(token) =
                tokens.max_by_key(|it| it.text().starts_with(|c| is_word_char(c) || c == '$'))
            else {
                return Vec::new();
            };
            let mut ranges = inside(&token, offset);
            ranges.extend((token.kind() != SyntaxKind::Whitespace).then(|| token.text_range()));
            ranges.extend(token.parent_ancestors().map(|node| node.text_range()));
            ranges.dedup();
            ranges
        })
    }
}

/// The word, and all between the quotes.
fn inside(token: &SyntaxToken, offset: TextSize) -> Vec<TextRange> {
    let (text, start) = (token.text(), token.text_range().start());
    let (SyntaxKind::Quoted | SyntaxKind::Code | SyntaxKind::Comment, Some((before, after))) =
        (token.kind(), text.split_at_checked((offset - start).into()))
    else {
        return Vec::new();
    };
    let word = TextRange::new(
        start + TextSize::of(before.trim_end_matches(is_word_char)),
        token.text_range().end() - TextSize::of(after.trim_start_matches(is_word_char)),
    );
    let quoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let contents = quoted.map(|it| TextRange::at(start + TextSize::of('"'), TextSize::of(it)));
    let ranges = [word].into_iter().chain(contents);
    ranges.filter(|range| !range.is_empty() && range.contains_inclusive(offset)).collect()
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    #[test]
    fn from_a_word_in_a_string_to_the_file() {
        let fixture = Fixture::new("def A : I<\"é $r$0d\", 1>;\n");
        let (path, offset) = fixture.cursor.clone().unwrap();
        let text = fixture.analysis().text(&path).unwrap().unwrap();
        let ranges = fixture.analysis().selection_ranges(&path, offset).unwrap();
        let steps: Vec<&str> = ranges.into_iter().map(|range| &text[range]).collect();
        assert_eq!(steps[..4], ["rd", "é $rd", "\"é $rd\"", "<\"é $rd\", 1>"]);
        assert_eq!(steps[steps.len() - 2..], [text.trim_end(), &text]);
    }
}
