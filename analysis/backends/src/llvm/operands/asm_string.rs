//! Assembly strings: `{first|second}` variants, escapes and `$operand` references.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

/// One variant of an assembly string, which remembers where in the string each byte stood.
pub struct Flattened<'s> {
    text: Cow<'s, str>,
    /// Where each kept stretch starts, in `text` and in the source.
    stretches: SmallVec<[(usize, usize); 8]>,
}

/// Keeps the alternative with the number `variant` of each `{first|second}`.
pub fn flatten(source: &str, variant: usize) -> Flattened<'_> {
    let mut flattened = Flattened { text: Cow::Borrowed(""), stretches: SmallVec::new() };
    let mut done = 0;
    while let Some(open) = next_group(source, done) {
        flattened.keep(source, done..open);
        let close = group_end(source, open);
        let mut start = open + 1;
        // A bar divides even where it is escaped or nested.
        for (index, alternative) in source[start..close].split('|').enumerate() {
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
    let braces = source[from..].match_indices('{').map(|(offset, _)| from + offset);
    braces.into_iter().find(|&brace| !source[..brace].ends_with(['$', '\\']))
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

    /// The bytes of the whole string that gave these bytes of `text`, which must not be none.
    pub fn source_range(&self, range: Range<usize>) -> Range<usize> {
        let source_of = |at: usize| {
            let stretch = self.stretches.partition_point(|&(start, _)| start <= at) - 1;
            let (start, source_start) = self.stretches[stretch];
            source_start + (at - start)
        };
        source_of(range.start)..source_of(range.end - 1) + 1
    }

    fn keep(&mut self, source: &'s str, range: Range<usize>) {
        self.stretches.push((self.text.len(), range.start));
        self.text += &source[range];
    }
}

/// `$name`, `${name}` or `${name:modifier}`.
#[derive(Debug, PartialEq, Eq)]
pub struct Reference<'t> {
    pub name: &'t str,
    pub range: Range<usize>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Malformed {
    pub kind: MalformedKind,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MalformedKind {
    UnknownEscape,
    TrailingBackslash,
    LoneDollar,
    EmptyModifier,
    UnclosedBrace,
    JunkInBraces,
}

/// The operands that the assembly writer prints for a flattened string.
pub fn references(text: &str) -> impl Iterator<Item = Result<Reference<'_>, Malformed>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        loop {
            let start = done + text[done..].find(['$', '\\'])?;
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
    let malformed = |kind, end| Err(Malformed { kind, range: start..end });
    let next = text[start + 1..].chars().next();
    match (text.as_bytes()[start], next) {
        (b'\\', Some('n' | 't' | '$' | '{' | '|' | '}' | '\\')) | (b'$', Some('$')) => {
            Ok(Reference { name: "", range: start..start + 2 })
        }
        (b'\\', Some(other)) => {
            malformed(MalformedKind::UnknownEscape, start + 1 + other.len_utf8())
        }
        (b'\\', None) => malformed(MalformedKind::TrailingBackslash, start + 1),
        (_, Some('{')) => braced_reference_at(text, start),
        _ => match word_at(text, start + 1) {
            "" => malformed(MalformedKind::LoneDollar, start + 1),
            name => Ok(Reference { name, range: start..start + 1 + name.len() }),
        },
    }
}

fn braced_reference_at(text: &str, start: usize) -> Result<Reference<'_>, Malformed> {
    let malformed = |kind, end| Err(Malformed { kind, range: start..end });
    let name = word_at(text, start + 2);
    let mut end = start + 2 + name.len();
    let modifier = text[end..].starts_with(':').then(|| word_at(text, end + 1));
    end += modifier.map_or(0, |modifier| 1 + modifier.len());
    match text[end..].find(['}', '$', ' ', '\t', ',']).map(|length| end + length) {
        Some(close) if text[close..].starts_with('}') => match modifier {
            _ if close != end => malformed(MalformedKind::JunkInBraces, close + 1),
            Some("") => malformed(MalformedKind::EmptyModifier, close + 1),
            None if name.is_empty() => malformed(MalformedKind::LoneDollar, close + 1),
            _ => Ok(Reference { name, range: start..close + 1 }),
        },
        _ => malformed(MalformedKind::UnclosedBrace, end),
    }
}

fn word_at(text: &str, start: usize) -> &str {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let length = text.as_bytes()[start..].iter().copied().take_while(is_word).count();
    &text[start..start + length]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_keeps_one_alternative_of_each_group() {
        let source = "mov{l} {${a}, $b|$b, $a} \\{x\\}";
        assert_eq!(flatten(source, 0).text(), "movl ${a}, $b \\{x\\}");
        assert_eq!(flatten(source, 1).text(), "mov $b, $a \\{x\\}");
        assert_eq!(flatten("a{b|c", 1).text(), "ac");
    }

    #[test]
    fn escapes_and_specials_are_no_references() {
        let names: Vec<_> =
            references("$$a \\$b ${:c} ${d:hi}x $e.f").map(|r| r.unwrap().name).collect();
        assert_eq!(names, ["d", "e"]);
    }

    #[test]
    fn every_range_leads_back_to_the_source() {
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
