//! POSIX extended regular expressions on bytes, which is what TableGen has.

use std::fmt::Write;

use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::Hir;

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
    let mut rest = pattern.as_bytes();
    let mut open_groups = 0usize;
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
                open_groups += 1;
                push(&mut translated, "(", Previous::GroupStart)
            }
            b')' => {
                open_groups = open_groups.checked_sub(1).ok_or("a `)` closes nothing")?;
                push(&mut translated, ")", Previous::Atom)
            }
            b'^' => push(&mut translated, "^", Previous::Unrepeatable),
            b'$' => push(&mut translated, "$", Previous::Atom),
            b'.' => push(&mut translated, ".", Previous::Atom),
            b'[' => {
                rest = bracket(rest, &mut translated).ok_or("a `[` is never closed")?;
                Previous::Atom
            }
            b'\\' => {
                let (&escaped, after) = rest.split_first().ok_or("it ends in a backslash")?;
                rest = after;
                literal(&mut translated, escaped)
            }
            _ => literal(&mut translated, byte),
        };
    }
    if open_groups > 0 {
        return Err("a `(` is never closed");
    }
    if previous == Previous::BranchStart {
        return Err(EMPTY_BRANCH);
    }
    Ok(translated)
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
    use super::compile;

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
    fn rejects_invalid_patterns() {
        for pattern in ["", "(a", "a)", "a|", "(|a)", "*a", "a**", "a+?", "[a", "a\\", "[z-a]"] {
            assert!(compile(pattern).is_err(), "{pattern}");
        }
    }
}
