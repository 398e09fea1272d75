//! POSIX extended regular expressions on bytes, which is what TableGen has.

mod backtrack;

use std::fmt::Write;

use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::Hir;

pub use self::backtrack::{MAX_STEPS, Verdict, backtrack};
use crate::bytes;

pub(crate) struct Matcher {
    regex: Regex,
    /// Only for a pattern with back-references, for which `regex` merely rules texts out.
    tree: Option<Hir>,
}

impl Matcher {
    pub(crate) fn new(pattern: &str) -> Result<Matcher, &'static str> {
        let tree = has_back_reference(pattern).then(|| parse(pattern)).transpose()?;
        Ok(Matcher { regex: compile(pattern)?, tree })
    }

    pub(crate) fn run(&self, text: &[u8]) -> Verdict {
        match (self.regex.is_match(text), &self.tree) {
            (true, Some(tree)) => backtrack(tree, text),
            (is_match, _) => Verdict { is_match: Some(is_match), steps: text.len() },
        }
    }
}

/// If so, what [`compile`] or [`parse`] gives matches too much, and [`backtrack`] has the last word.
pub fn has_back_reference(pattern: &str) -> bool {
    pattern.contains('\\') && translate(pattern).is_ok_and(|it| it.contains("(?<"))
}

/// A matcher for a pattern, or what is wrong with it.
pub fn compile(pattern: &str) -> Result<Regex, &'static str> {
    let mut builder = RegexBuilder::new(&translate(pattern)?);
    builder.unicode(false).dot_matches_new_line(true).build().map_err(|_| MALFORMED_PART)
}

/// The tree of a pattern, which costs far less than a matcher.
pub fn parse(pattern: &str) -> Result<Hir, &'static str> {
    let mut parser =
        ParserBuilder::new().unicode(false).utf8(false).dot_matches_new_line(true).build();
    parser.parse(&translate(pattern)?).map_err(|_| MALFORMED_PART)
}

/// Into the syntax of the `regex` crate.
fn translate(pattern: &str) -> Result<String, &'static str> {
    let mut translated = String::new();
    let pattern = bytes::of(pattern);
    let mut rest = &pattern[..];
    let mut groups = Groups::default();
    let mut previous = Previous::BranchStart;
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        let is_bound = byte == b'{' && rest.first().is_some_and(u8::is_ascii_digit);
        previous = match byte {
            b'*' | b'+' | b'?' | b'{' if byte != b'{' || is_bound => {
                if previous != Previous::Atom {
                    return Err("a repetition has nothing to repeat");
                }
                translated.push(byte.into());
                if is_bound {
                    let end =
                        rest.iter().position(|&b| b == b'}').ok_or("a `{` is never closed")?;
                    translated.push_str(&String::from_utf8_lossy(&rest[..=end]));
                    rest = &rest[end + 1..];
                }
                Previous::Unrepeatable
            }
            b'|' | b')' if previous == Previous::BranchStart => return Err(EMPTY_BRANCH),
            b'|' if previous == Previous::GroupStart => return Err(EMPTY_BRANCH),
            b'|' => push(&mut translated, "|", Previous::BranchStart),
            b'(' => {
                groups.open();
                push(&mut translated, "(", Previous::GroupStart)
            }
            b')' => {
                groups.unclosed.pop().ok_or("a `)` closes nothing")?;
                push(&mut translated, ")", Previous::Atom)
            }
            b'^' => push(&mut translated, "^", Previous::Unrepeatable),
            b'$' => push(&mut translated, "$", Previous::Atom),
            b'.' => push(&mut translated, ".", Previous::Atom),
            b'[' => {
                rest = bracket(rest, &mut translated).ok_or("a `[` is never closed")?;
                Previous::Atom
            }
            b'\\' if let [digit @ b'1'..=b'9', after @ ..] = rest => {
                rest = after;
                push(&mut translated, &groups.refer_to(digit - b'0')?, Previous::Atom)
            }
            b'\\' => {
                let (&escaped, after) = rest.split_first().ok_or("it ends in a backslash")?;
                rest = after;
                literal(&mut translated, escaped)
            }
            _ => literal(&mut translated, byte),
        };
    }
    if !groups.unclosed.is_empty() {
        return Err("a `(` is never closed");
    }
    if previous == Previous::BranchStart {
        return Err(EMPTY_BRANCH);
    }
    Ok(translated)
}

/// A back-reference becomes a group that matches anything, with a name that tells its target.
#[derive(Default)]
struct Groups {
    /// Counts the back-references too, as the translation does.
    count: u32,
    /// The index in the translation of each group of the pattern.
    indices: Vec<u32>,
    unclosed: Vec<u32>,
}

impl Groups {
    fn open(&mut self) {
        self.count += 1;
        self.indices.push(self.count);
        self.unclosed.push(self.count);
    }

    fn refer_to(&mut self, group: u8) -> Result<String, &'static str> {
        let target = self
            .indices
            .get(usize::from(group) - 1)
            .filter(|it| self.unclosed.binary_search(it).is_err())
            .ok_or("a back-reference names no group that ends before it")?;
        self.count += 1;
        Ok(format!("(?<r{}_{target}>.*)", self.count))
    }
}

const MALFORMED_PART: &str = "a range, a class or a count in it is malformed or too large";
const EMPTY_BRANCH: &str = "it is empty, or has an empty alternative";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Previous {
    BranchStart,
    GroupStart,
    Atom,
    Unrepeatable,
}

fn push(translated: &mut String, text: &str, what: Previous) -> Previous {
    translated.push_str(text);
    what
}

fn literal(translated: &mut String, byte: u8) -> Previous {
    if byte.is_ascii_alphanumeric() {
        translated.push(byte.into());
    } else {
        _ = write!(translated, "\\x{byte:02x}");
    }
    Previous::Atom
}

/// Translates what follows a `[`, and gives what follows its `]`. A backslash is plain in there.
fn bracket<'a>(mut rest: &'a [u8], translated: &mut String) -> Option<&'a [u8]> {
    translated.push('[');
    if let Some(after) = rest.strip_prefix(b"^") {
        translated.push('^');
        rest = after;
    }
    let mut is_first = true;
    loop {
        rest = match rest {
            [b']', after @ ..] if !is_first => {
                translated.push(']');
                return Some(after);
            }
            [b'[', b':', ..] => {
                let end = rest.windows(2).position(|pair| pair == b":]")? + 2;
                translated.push_str(&String::from_utf8_lossy(&rest[..end]));
                &rest[end..]
            }
            &[first, b'-', last, ref after @ ..] if last != b']' => {
                _ = write!(translated, "\\x{first:02x}-\\x{last:02x}");
                after
            }
            [byte, after @ ..] => {
                literal(translated, *byte);
                after
            }
            [] => return None,
        };
        is_first = false;
    }
}

#[cfg(test)]
mod tests {
    use super::{Matcher, backtrack, compile, parse};

    #[test]
    fn reads_patterns_as_posix_does() {
        for (pattern, text, matches) in [
            (r"\d", "d", true),
            (r"\d", "7", false),
            (r"^[]a]+$", "a]", true),
            (r"[\d]", "\\", true),
            ("^r[[:digit:]]{2}$", "r10", true),
            ("[a-]", "-", true),
            ("a{", "a{", true),
            ("^.$", "é", false),
            ("^(ld|st)()r?$", "ldr", true),
        ] {
            assert_eq!(compile(pattern).unwrap().is_match(text.as_bytes()), matches, "{pattern}");
        }
    }

    #[test]
    fn back_references() {
        for (pattern, text, matches) in [
            (r"^(o)\1$", "oo", Some(true)),
            (r"^(o)\1$", "o1", Some(false)),
            (r"(a+)b\1$", "aaaba", Some(true)),
            (r"^(.)\1(.)\2$", "aabb", Some(true)),
            (r"^(.)\1(.)\2$", "aaba", Some(false)),
            (r"^((a)|b)\2", "bb", Some(false)),
            (r"^(a*)*(a*)*b\2\1c", &("a".repeat(60) + "bxc"), None),
        ] {
            let verdict = Matcher::new(pattern).unwrap().run(text.as_bytes());
            assert_eq!(verdict.is_match, matches, "{pattern}");
        }
        assert!(compile(r"(a\1)").is_err() && compile(r"(a)\2").is_err());
    }

    #[test]
    fn backtracking_agrees_with_the_automaton() {
        const PIECES: &[&str] = &[
            "a", "b", ".", "[ab]", "(a|bc)", "(a*)", "*", "+", "?", "{2}", "{1,2}", "|", "^", "$",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut join = |pieces: &[&str]| -> String {
            (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect()
        };
        for _ in 0..500 {
            let (pattern, text) = (join(PIECES), join(&["a", "b", "c"]));
            let (Ok(regex), Ok(tree)) = (compile(&pattern), parse(&pattern)) else { continue };
            let found = backtrack(&tree, text.as_bytes()).is_match;
            assert_eq!(found, Some(regex.is_match(text.as_bytes())), "{pattern} on {text}");
        }
    }

    #[test]
    fn rejects_invalid_patterns() {
        for pattern in ["", "(a", "a)", "a|", "(|a)", "*a", "a**", "a+?", "[a", "a\\", "[z-a]"] {
            assert!(compile(pattern).is_err(), "{pattern}");
        }
    }
}
