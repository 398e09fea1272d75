//! Assembly strings: `{first|second}` variants, escapes and `$operand` references.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

/// One variant of an assembly string, which remembers where in the string each byte stood.
pub struct Flattened<'s> {
    text: Cow<'s, str>,
    /// Where each kept piece starts, in `text` and in the source.
    pieces: SmallVec<[(usize, usize); 8]>,
}

/// Keeps the alternative with the number `variant` of each `{first|second}`.
pub fn flatten(source: &str, variant: usize) -> Flattened<'_> {
    let mut flattened = Flattened { text: Cow::Borrowed(""), pieces: SmallVec::new() };
    let mut done = 0;
    while let Some(open) = next_group(source, done) {
        if done == 0 {
            flattened.text = Cow::Owned(String::with_capacity(source.len()));
        }
        flattened.keep(source, done..open);
        let close = group_end(source, open);
        let mut start = open + 1;
        // A bar separates even where it is escaped or nested.
        let alternatives = source.as_bytes()[start..close].split(|&byte| byte == b'|');
        for (index, alternative) in alternatives.enumerate() {
            if index == variant {
                flattened.keep(source, start..start + alternative.len());
            }
            start += alternative.len() + 1;
        }
        done = source.len().min(close + 1);
    }
    flattened.keep(source, done..source.len());
    flattened
}

fn next_group(source: &str, from: usize) -> Option<usize> {
    let bytes = source.as_bytes();
    (from..bytes.len()).find(|&at| bytes[at] == b'{' && !matches!(bytes[..at], [.., b'$' | b'\\']))
}

/// A group that is never closed runs to the end of the string.
fn group_end(source: &str, open: usize) -> usize {
    let bytes = source.as_bytes();
    let mut depth = 0;
    let close = (open..bytes.len()).find(|&at| {
        match bytes[at] {
            b'{' => depth += 1,
            b'}' if bytes[at - 1] != b'\\' => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    close.unwrap_or(bytes.len())
}

impl<'s> Flattened<'s> {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes of the whole string that gave these bytes of `text`, which must not be empty.
    pub(crate) fn source_range(&self, range: Range<usize>) -> Range<usize> {
        let source_of = |at: usize| {
            let piece = self.pieces.partition_point(|&(start, _)| start <= at) - 1;
            let (start, source_start) = self.pieces[piece];
            source_start + (at - start)
        };
        source_of(range.start)..source_of(range.end - 1) + 1
    }

    fn keep(&mut self, source: &'s str, range: Range<usize>) {
        self.pieces.push((self.text.len(), range.start));
        match &mut self.text {
            Cow::Owned(text) => text.push_str(&source[range]),
            Cow::Borrowed(text) => *text = &source[range],
        }
    }
}

/// `$name`, `${name}` or `${name:modifier}`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Reference<'t> {
    pub(crate) name: &'t str,
    pub(super) range: Range<usize>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Malformed {
    pub(super) message: String,
    pub(super) range: Range<usize>,
}

/// The operands that the assembly writer prints for a flattened string.
pub(crate) fn references(text: &str) -> impl Iterator<Item = Result<Reference<'_>, Malformed>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        loop {
            let start = done + text.bytes().skip(done).position(|it| matches!(it, b'$' | b'\\'))?;
            match special_at(text, start) {
                Ok(reference) => {
                    done = reference.range.end;
                    if !reference.name.is_empty() {
                        return Some(Ok(reference));
                    }
                }
                Err(malformed) => {
                    done = text.len();
                    return Some(Err(malformed));
                }
            }
        }
    })
}

/// Reads what starts with a dollar sign or a backslash. Escapes and `${:special}` have no name.
fn special_at(text: &str, start: usize) -> Result<Reference<'_>, Malformed> {
    let (end, message) = match (text.as_bytes()[start], text[start + 1..].chars().next()) {
        (b'\\', Some('n' | 't' | '$' | '{' | '|' | '}' | '\\')) | (b'$', Some('$')) => {
            return Ok(Reference { name: "", range: start..start + 2 });
        }
        (b'\\', Some(other)) => {
            let shown = if other.is_control() { ' ' } else { other };
            let message = format!(
                "`\\{shown}` is not an escape; in an assembly string a backslash goes only before \
                 `n`, `t`, `$`, `{{`, `|`, `}}` or another backslash"
            );
            (start + 1 + other.len_utf8(), message)
        }
        (b'\\', None) => {
            (start + 1, "this backslash has nothing to escape; double it to print it".into())
        }
        (_, Some('{')) => return braced_reference_at(text, start),
        _ => match identifier_at(text, start + 1) {
            "" => (start + 1, format!("`$` {NO_OPERAND}")),
            name => return Ok(Reference { name, range: start..start + 1 + name.len() }),
        },
    };
    Err(Malformed { message, range: start..end })
}

const NO_OPERAND: &str = "names no operand; write `$$` to print a dollar sign";

fn braced_reference_at(text: &str, start: usize) -> Result<Reference<'_>, Malformed> {
    let name = identifier_at(text, start + 2);
    let mut end = start + 2 + name.len();
    let modifier = text[end..].starts_with(':').then(|| identifier_at(text, end + 1));
    end += modifier.map_or(0, |modifier| 1 + modifier.len());
    let stop = (end..text.len()).find(|&at| b"}$ \t,".contains(&text.as_bytes()[at]));
    let close = stop.filter(|&stop| text[stop..].starts_with('}'));
    let range = start..close.map_or(end, |close| close + 1);
    let written = &text[range.clone()];
    let message = match (close, modifier) {
        (None, _) => format!("`{written}` lacks its closing `}}`"),
        _ if close != Some(end) => {
            format!("`{written}` is not an operand; expected `${{name}}` or `${{name:modifier}}`")
        }
        (_, Some("")) => format!("the modifier after the colon in `{written}` is missing"),
        (_, None) if name.is_empty() => format!("`{written}` {NO_OPERAND}"),
        _ => return Ok(Reference { name, range }),
    };
    Err(Malformed { message, range })
}

fn identifier_at(text: &str, start: usize) -> &str {
    let continues = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let length = text.as_bytes()[start..].iter().copied().take_while(continues).count();
    &text[start..start + length]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flattens_variants() {
        let source = "mov{l} {${a}, $b|$b, $a} \\{x\\}";
        assert_eq!(flatten(source, 0).text(), "movl ${a}, $b \\{x\\}");
        assert_eq!(flatten(source, 1).text(), "mov $b, $a \\{x\\}");
        assert_eq!(flatten("a{b|c", 1).text(), "ac");
    }

    #[test]
    fn escapes_are_not_references() {
        let names: Vec<_> =
            references("$$a \\$b ${:c} ${d:hi}x $e.f").map(|r| r.unwrap().name).collect();
        assert_eq!(names, ["d", "e"]);
    }

    #[test]
    fn ranges_map_back_to_the_source() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = ['{', '}', '|', '$', '\\', ':', 'a', 'é', ' '];
        for _ in 0..5000 {
            let source: String =
                (0..random.usize(..12)).map(|_| alphabet[random.usize(..9)]).collect();
            let flattened = flatten(&source, random.usize(..3));
            for found in references(flattened.text()) {
                let range = found.map_or_else(|malformed| malformed.range, |found| found.range);
                let kept = &flattened.text()[range.clone()];
                let written = &source[flattened.source_range(range)];
                assert_eq!(written.chars().next(), kept.chars().next(), "{source}");
                assert_eq!(written.chars().last(), kept.chars().last(), "{source}");
            }
        }
    }
}
