//! The `${name}`s in C++ code.

use std::ops::Range;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Dollar {
    /// The bytes of the name in `${name}`.
    Name(Range<usize>),
    /// With no `}`, the rest of the code is the name.
    Unclosed(Range<usize>),
    /// The offset of a `$` that has neither a `{` after it nor a `\` before it.
    Bare(usize),
}

pub(super) fn dollars(code: &str) -> impl Iterator<Item = Dollar> {
    let (code, mut done) = (code.trim_ascii_end(), 0);
    std::iter::from_fn(move || {
        loop {
            let at = done + code[done..].find(['$', '\\'])?;
            done = at + 1;
            match code.as_bytes()[at..] {
                [b'\\', b'$' | b'\\', ..] => done += 1,
                [b'\\', ..] => {}
                [_, b'{', ..] => {
                    let start = at + 2;
                    let end = code[start..].find('}').map(|length| start + length);
                    done = end.unwrap_or(code.len());
                    let name = start..done;
                    return Some(if end.is_some() {
                        Dollar::Name(name)
                    } else {
                        Dollar::Unclosed(name)
                    });
                }
                _ => return Some(Dollar::Bare(at)),
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::{Dollar, dollars};

    #[test]
    fn escapes() {
        let found: Vec<_> = dollars(r"\${a} \\${b} $c ${d ").collect();
        assert_eq!(found, [Dollar::Name(10..11), Dollar::Bare(13), Dollar::Unclosed(18..19)]);
    }

    #[test]
    fn every_short_text_gives_its_own_dollars() {
        let letters = ["$", "{", "}", "\\", "é", " "];
        for number in 0..letters.len().pow(6) {
            let letter = |digit| letters[number / letters.len().pow(digit) % letters.len()];
            let code: String = (0..6).map(letter).collect();
            for dollar in dollars(&code) {
                match dollar {
                    Dollar::Bare(at) => assert!(code[at..].starts_with('$'), "{code}"),
                    Dollar::Name(name) | Dollar::Unclosed(name) => {
                        assert!(code[..name.start].ends_with("${") && !code[name].contains('}'));
                    }
                }
            }
        }
    }
}
