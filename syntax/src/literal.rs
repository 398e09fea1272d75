//! Decodes literal tokens.

use std::borrow::Cow;

/// A decimal or hexadecimal literal. Values from 2⁶³ to 2⁶⁴ − 1 wrap around, as in llvm-tblgen.
pub(crate) fn integer(text: &str) -> Option<i64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(u64::cast_signed),
        None if text.starts_with('-') => text.parse().ok(),
        None => text.parse().ok().map(u64::cast_signed),
    }
}

/// The character that a backslash and `escaped` stand for.
pub(crate) fn escape(escaped: char) -> Option<char> {
    match escaped {
        'n' => Some('\n'),
        't' => Some('\t'),
        '\\' | '\'' | '"' => Some(escaped),
        _ => None,
    }
}

/// The text of a quoted string, which may lack its closing quote.
pub(crate) fn string(text: &str) -> Cow<'_, str> {
    let inner = text.strip_prefix('"').unwrap_or(text);
    let inner = inner.strip_suffix('"').unwrap_or(inner);
    if !inner.contains('\\') {
        return Cow::Borrowed(inner);
    }
    let mut value = String::with_capacity(inner.len());
    let mut chars = inner.chars();
    while let Some(c) = chars.next() {
        value.extend(if c == '\\' { chars.next().and_then(escape) } else { Some(c) });
    }
    Cow::Owned(value)
}

/// The text between `[{` and `}]`.
pub(crate) fn code(text: &str) -> &str {
    let inner = text.strip_prefix("[{").unwrap_or(text);
    inner.strip_suffix("}]").unwrap_or(inner)
}
