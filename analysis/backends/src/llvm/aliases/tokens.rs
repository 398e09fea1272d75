//! Splits an assembly string into the tokens that the assembler matches one by one.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct AsmToken<'t> {
    pub(super) text: &'t str,
    start: usize,
    /// It is not glued to another token, and so may be the name of a register.
    pub(super) stands_alone: bool,
}

impl AsmToken<'_> {
    pub(super) fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// Where an escape or a `${` starts that does not end, and the message for it.
type Unterminated = (Range<usize>, &'static str);

#[derive(Clone, Copy)]
enum CharClass {
    Plain,
    Separator,
    /// A token by itself.
    Single,
    /// The first of a new token.
    Opener,
    Escape,
    Dollar,
}

/// The class of each ASCII character in one syntax.
pub(super) struct Punctuation([CharClass; 128]);

impl Punctuation {
    pub(super) fn new(separators: &str, singles: &str, openers: &str) -> Punctuation {
        let mut classes = [CharClass::Plain; 128];
        // A character in several sets takes the last class.
        for (characters, class) in [
            ("\\", CharClass::Escape),
            ("$", CharClass::Dollar),
            (separators, CharClass::Separator),
            (singles, CharClass::Single),
            (openers, CharClass::Opener),
        ] {
            characters.bytes().filter(u8::is_ascii).for_each(|byte| classes[byte as usize] = class);
        }
        Punctuation(classes)
    }

    pub(super) fn split<'t>(&self, text: &'t str) -> Result<Vec<AsmToken<'t>>, Unterminated> {
        let mut lexer = Lexer { text, tokens: Vec::with_capacity(8), ..Lexer::default() };
        let mut at = 0;
        while let Some(&byte) = text.as_bytes().get(at) {
            let mut next = at + 1;
            match self.0.get(byte as usize).unwrap_or(&CharClass::Plain) {
                CharClass::Plain => lexer.is_in_token = true,
                CharClass::Separator => {
                    lexer.end_token(at, true);
                    (lexer.start, lexer.is_glued) = (next, false);
                }
                CharClass::Single => {
                    lexer.end_token(at, true);
                    lexer.add(at..next, true);
                    lexer.is_glued = false;
                }
                CharClass::Opener => {
                    lexer.end_token(at, false);
                    lexer.is_in_token = true;
                }
                CharClass::Escape => {
                    let error = (at..next, "this backslash has nothing to escape");
                    next += text[next..].chars().next().ok_or(error)?.len_utf8();

                    lexer.end_token(at, false);
                    lexer.add(at + 1..next, true);
                }
                CharClass::Dollar => {
                    lexer.end_token(at, true);
                    lexer.start = at;
                    if text[next..].starts_with('{') {
                        let error = (at..at + 2, "this `${` lacks its closing `}`");
                        next += text[at..].find('}').ok_or(error)?;
                        lexer.add(at..next, true);
                    }
                }
            }
            at = next;
        }
        lexer.end_token(text.len(), true);
        Ok(lexer.tokens)
    }
}

#[derive(Default)]
struct Lexer<'t> {
    text: &'t str,
    tokens: Vec<AsmToken<'t>>,
    /// Where the next token starts.
    start: usize,
    /// False after a bare `$`, which is dropped unless something follows it.
    is_in_token: bool,
    /// The next token touches the one before it.
    is_glued: bool,
}

impl Lexer<'_> {
    fn end_token(&mut self, end: usize, ends_freely: bool) {
        if self.is_in_token {
            self.add(self.start..end, ends_freely);
        }
    }

    fn add(&mut self, range: Range<usize>, ends_freely: bool) {
        let stands_alone = ends_freely && !self.is_glued;
        self.tokens.push(AsmToken {
            start: range.start,
            text: &self.text[range.clone()],
            stands_alone,
        });
        (self.start, self.is_in_token, self.is_glued) = (range.end, false, true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(text: &str) -> Result<Vec<&str>, Unterminated> {
        let tokens = Punctuation::new(" ,", "[]", ".").split(text)?;
        Ok(tokens.iter().map(|token| token.text).collect())
    }

    #[test]
    fn splits_at_punctuation() {
        let expected = ["ld", ".w", "$a", "[", "$b", "]", "${c}", "(", "$d)", "{"];
        assert_eq!(tokens("ld.w $a, [$b]${c}($d) \\{ $").unwrap(), expected);
    }

    #[test]
    fn unterminated_escape_and_braces() {
        assert_eq!(tokens("a \\").unwrap_err().0, 2..3);
        assert_eq!(tokens("a ${b").unwrap_err().0, 2..4);
    }

    #[test]
    fn tokens_are_nonempty_and_disjoint() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = ['{', '}', '[', '$', '\\', '.', 'a', 'é', ' '];
        let punctuation = Punctuation::new(" ", "[é", ".");
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..12)).map(|_| alphabet[random.usize(..9)]).collect();
            let mut done = 0;
            for token in punctuation.split(&text).unwrap_or_default() {
                assert!(!token.text.is_empty() && token.range().start >= done, "{text}");
                assert_eq!(&text[token.range()], token.text);
                done = token.range().end;
            }
        }
    }
}
