//! Cuts an assembly string into the words that the assembler matches one by one.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'t> {
    pub text: &'t str,
    start: usize,
    /// It is not glued to another word, and so may be the name of a register.
    pub(super) stands_alone: bool,
}

impl Word<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// What a string starts and does not end, with the offset of its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfinished {
    Escape(usize),
    Braces(usize),
}

#[derive(Clone, Copy)]
enum Role {
    Plain,
    Separator,
    /// A word by itself.
    Single,
    /// The first of a new word.
    Opener,
    Escape,
    Dollar,
}

/// The role of each ASCII character in one syntax.
pub(super) struct Punctuation([Role; 128]);

impl Punctuation {
    pub(super) fn new(separators: &str, singles: &str, openers: &str) -> Punctuation {
        let mut roles = [Role::Plain; 128];
        // A character in several sets takes the last role.
        for (characters, role) in [
            ("\\", Role::Escape),
            ("$", Role::Dollar),
            (separators, Role::Separator),
            (singles, Role::Single),
            (openers, Role::Opener),
        ] {
            characters.bytes().filter(u8::is_ascii).for_each(|byte| roles[byte as usize] = role);
        }
        Punctuation(roles)
    }

    pub(super) fn split<'t>(&self, text: &'t str) -> Result<Vec<Word<'t>>, Unfinished> {
        let mut cutter = Cutter { text, words: Vec::with_capacity(8), ..Cutter::default() };
        let mut at = 0;
        while let Some(&byte) = text.as_bytes().get(at) {
            let mut next = at + 1;
            match self.0.get(byte as usize).unwrap_or(&Role::Plain) {
                Role::Plain => cutter.is_in_word = true,
                Role::Separator => {
                    cutter.end_word(at, true);
                    (cutter.start, cutter.is_glued) = (next, false);
                }
                Role::Single => {
                    cutter.end_word(at, true);
                    cutter.add(at..next, true);
                    cutter.is_glued = false;
                }
                Role::Opener => {
                    cutter.end_word(at, false);
                    cutter.is_in_word = true;
                }
                Role::Escape => {
                    let escaped = text[next..].chars().next().ok_or(Unfinished::Escape(at))?;
                    next += escaped.len_utf8();
                    cutter.end_word(at, false);
                    cutter.add(at + 1..next, true);
                }
                Role::Dollar => {
                    cutter.end_word(at, true);
                    cutter.start = at;
                    if text[next..].starts_with('{') {
                        next += text[at..].find('}').ok_or(Unfinished::Braces(at))?;
                        cutter.add(at..next, true);
                    }
                }
            }
            at = next;
        }
        cutter.end_word(text.len(), true);
        Ok(cutter.words)
    }
}

#[derive(Default)]
struct Cutter<'t> {
    text: &'t str,
    words: Vec<Word<'t>>,
    /// Where the next word starts.
    start: usize,
    /// False after a bare `$`, which is dropped unless something follows it.
    is_in_word: bool,
    /// The next word touches the one before it.
    is_glued: bool,
}

impl Cutter<'_> {
    fn end_word(&mut self, end: usize, ends_freely: bool) {
        if self.is_in_word {
            self.add(self.start..end, ends_freely);
        }
    }

    fn add(&mut self, range: Range<usize>, ends_freely: bool) {
        let stands_alone = ends_freely && !self.is_glued;
        self.words.push(Word { start: range.start, text: &self.text[range.clone()], stands_alone });
        (self.start, self.is_in_word, self.is_glued) = (range.end, false, true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Result<Vec<&str>, Unfinished> {
        let words = Punctuation::new(" ,", "[]", ".").split(text)?;
        Ok(words.iter().map(|word| word.text).collect())
    }

    #[test]
    fn each_kind_of_punctuation_cuts_in_its_way() {
        let expected = ["ld", ".w", "$a", "[", "$b", "]", "${c}", "(", "$d)", "{"];
        assert_eq!(words("ld.w $a, [$b]${c}($d) \\{ $").unwrap(), expected);
    }

    #[test]
    fn an_escape_and_braces_need_their_end() {
        assert_eq!(words("a \\"), Err(Unfinished::Escape(2)));
        assert_eq!(words("a ${b"), Err(Unfinished::Braces(2)));
    }

    #[test]
    fn words_are_never_empty_and_never_overlap() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = ['{', '}', '[', '$', '\\', '.', 'a', 'é', ' '];
        let punctuation = Punctuation::new(" ", "[é", ".");
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..12)).map(|_| alphabet[random.usize(..9)]).collect();
            let mut done = 0;
            for word in punctuation.split(&text).unwrap_or_default() {
                assert!(!word.text.is_empty() && word.range().start >= done, "{text}");
                assert_eq!(&text[word.range()], word.text);
                done = word.range().end;
            }
        }
    }
}
