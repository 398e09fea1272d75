//! Random damage, most of which still parses, so that it reaches evaluation and the checks.

use std::ops::Range;
use std::sync::LazyLock;

use fastrand::Rng;
use regex::Regex;

static STRING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?s)"(?:\\.|[^"\\\n])*"|\[\{.*?\}\]"#).unwrap());
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+").unwrap());
/// A name, a number, or a string, dag or list with none inside.
static VALUE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"[<(\[,=] ?(\w+|"[^"]*"|\([^()]*\)|\[[^\[\]]*\])"#).unwrap());

/// Of assembly strings, constraints, regular expressions, sequences and MLIR's formats.
const STRING_PIECES: &str = r#"$ ${ { } | : . , = \\ \t \n \" é 𝄞 @earlyclobber $rd $_self ( ) [ ]
    * ? ^ ` `,` %u %0 type( custom< > attr-dict ref( oilist("#;
const CODE_PIECES: &str = r#"( ) [ ] { } < > , ; : = . ... # ? $ ! " [{ }] /* // \ é 𝄞 !if( !cast<
    def defm class multiclass let in foreach if include NAME #ifdef #ifndef #else #endif #define"#;
const VALUES: &str =
    r#"? "" [] [?] 0 -1 1 64 65536 0x7fffffffffffffff 0x8000000000000000 (ins) (?) (ops?) NAME"#;
const BLANKS: [&str; 7] = [" ", "\t", "\n", "\r\n", "\r", "\0", "\u{feff}"];

pub(super) fn mangle(example: &str, rng: &mut Rng) -> String {
    let mut text = example.to_owned();
    for _ in 0..rng.usize(1..=2) {
        if let Some((range, new)) = change(&text, rng) {
            text.replace_range(range, &new);
        }
    }
    text
}

fn change(text: &str, rng: &mut Rng) -> Option<(Range<usize>, String)> {
    // The first line includes the prelude, without which no check runs.
    let body = text.find('\n')? + 1..text.len();
    let found = |pattern: &Regex, rng: &mut Rng| {
        let all = pattern.captures_iter(text).filter_map(|groups| groups.iter().flatten().last());
        let ranges = all.map(|found| found.range()).filter(|range| body.contains(&range.start));
        rng.choice(ranges.collect::<Vec<_>>())
    };
    let (range, new) = match rng.u8(..12) {
        0 => (stretch(text, body, rng).start..text.len(), ""),
        1 => (stretch(text, 0..text.len(), rng), piece(CODE_PIECES, rng)?),
        2 => (stretch(text, body, rng), rng.choice(BLANKS)?),
        3..=5 => {
            let string = found(&STRING, rng)?;
            (stretch(text, string.start + 1..string.end - 1, rng), piece(STRING_PIECES, rng)?)
        }
        6 | 7 => (found(&VALUE, rng)?, piece(VALUES, rng)?),
        8 | 9 => (found(&VALUE, rng)?, &text[found(&VALUE, rng)?]),
        10 => (found(&WORD, rng)?, &text[found(&WORD, rng)?]),
        _ => (text.len()..text.len(), rng.choice(text.lines().collect::<Vec<_>>())?),
    };
    Some((range, new.to_owned()))
}

fn piece(pieces: &'static str, rng: &mut Rng) -> Option<&'static str> {
    rng.choice(pieces.split_whitespace().collect::<Vec<_>>())
}

/// Up to three bytes somewhere `within`.
fn stretch(text: &str, within: Range<usize>, rng: &mut Rng) -> Range<usize> {
    let start = rng.usize(within.start..=within.end);
    let end = within.end.min(start + rng.usize(..4));
    text.floor_char_boundary(start)..text.floor_char_boundary(end)
}
