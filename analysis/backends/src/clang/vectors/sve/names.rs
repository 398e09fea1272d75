//! An SVE name such as `svadd[_{d}]`: `{d}` is a type's suffix, and the short name lacks `[…]`.

use records::{Finding, wording};

use super::prototype::Prototype;
use crate::clang::unlisted::unlisted;
use crate::clang::vectors::codes::VectorCode::*;
use crate::clang::vectors::letters::{Text, error_if};
use crate::{Checked, Context, Generator, release};

pub(super) fn check_name(
    cx: &Context<'_>,
    name: &Text<'_>,
    prototype: &Prototype<'_>,
) -> Checked<()> {
    check_placeholders(cx, name, prototype)?;
    let Some(mut finding) = name.unpaired_warning(['[', ']']) else { return Ok(()) };
    // The generator never finishes shortening such a name.
    let hangs = name.unpaired(['[', ']']).is_some_and(|it| name.value[it..].starts_with("]["));
    if hangs && (cx.runs(Generator::SveHeader) || cx.runs(Generator::SmeHeader)) {
        finding.code = InvalidVectorName.into();
    }
    Err(finding.into())
}

pub(super) fn check_placeholders(
    cx: &Context<'_>,
    name: &Text<'_>,
    prototype: &Prototype<'_>,
) -> Checked<()> {
    const EXPECTED: &str =
        "expected `{d}` for the element type, or `{0}` to `{3}` for one of the prototype";
    let counts_types = cx.release().is_stated_to_have(release::PLACEHOLDERS_COUNT_TYPES);
    let limit = if counts_types { prototype.len() } else { prototype.text.value.len() };
    let mut doubt = name.unpaired_warning(['{', '}']);
    for (brace, _) in name.value.match_indices('{') {
        let rest = &name.value[brace + 1..];
        let (code, message) = match *rest.as_bytes() {
            [digit @ b'0'..=b'3', ..] if usize::from(digit - b'0') >= limit => {
                let (digit, types) = (char::from(digit), wording::count(prototype.len(), "type"));
                let message =
                    format!("the prototype has no type {digit}; it has {types}, counted from 0");
                (InvalidVectorName.into(), message)
            }
            [b'd' | b'0'..=b'3', b'}', ..] => continue,
            [b'd' | b'0'..=b'3', ..] => {
                let message = format!("a placeholder holds one character; {EXPECTED}");
                doubt.get_or_insert(Finding::new(MisreadVectorField, name.letter(brace), message));
                // The generator drops all up to the next `}`, and so may miss a later mistake.
                break;
            }
            [b'4'..=b'9', ..] => {
                (error_if(false, InvalidVectorName), format!("this number is too high; {EXPECTED}"))
            }
            _ => (
                unlisted(cx.release(), InvalidVectorName),
                format!("this is no placeholder; {EXPECTED}"),
            ),
        };
        let place = name.letter(if rest.is_empty() { brace } else { brace + 1 });
        return Err(Finding::new(code, place, message).into());
    }
    doubt.map_or(Ok(()), |it| Err(it.into()))
}
