//! TableGen's strings are bytes, and `!substr` can cut a character apart.
//!
//! Ours are `str`. A byte that is no part of a character is held as one of the last private-use
//! characters, until a paste makes the character whole again.

use std::borrow::Cow;

/// Plus a byte from 0x80 on.
const ESCAPES: u32 = 0x10_FF00;

pub(crate) fn of(text: &str) -> Cow<'_, [u8]> {
    if text.is_ascii() || !text.chars().any(|it| escaped_byte(it).is_some()) {
        return text.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match escaped_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes.into()
}

pub(crate) fn to_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().filter_map(|&it| char::from_u32(ESCAPES + it as u32)));
    }
    text
}

/// Joins neighbouring bytes that make a character, so that equal strings are spelt alike.
#[inline]
pub(crate) fn rejoined(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { to_text(&of(text)).into() }
}

fn escaped_byte(character: char) -> Option<u8> {
    u32::from(character).checked_sub(ESCAPES).filter(|&byte| byte >= 0x80).map(|byte| byte as u8)
}
