use super::parse;
use crate::{ErrorKind, MAX_NESTING};

const SAMPLE: &str = r#"
#ifndef GUARD
#define GUARD
include "größe.td" // 𝄞
class A<int n = 0x1F, list<bits<2>> l = []> : B<n = "a\n" "b"> { field code c = [{ { } }]; }
multiclass M<dag d> { let a{1-0} = 0b01, append b = [1,] in def _x # NAME : A<d.e[0...1]>; }
#else
/* a /* nested */ comment */
#endif
foreach i = {0, 2-3} in if !cond(i: 1, true: ?) then { defm : M<(o 1:$a, $b)>; } else dump i;
defset list<A> S = { def D { defvar v = !switch(1, 2: 3, 4); assert v, "m"; let c = {1}; } }
"#;

#[test]
fn tree_is_lossless_for_mutated_text() {
    let sample: Vec<char> = SAMPLE.chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut chars = sample.clone();
        for _ in 0..random.usize(1..12) {
            let at = random.usize(..=chars.len());
            let end = (at + random.usize(..6)).min(chars.len());
            let source = random.usize(..sample.len() - 8);
            match random.u8(..8) {
                0 => chars.truncate(at),
                1 => chars
                    .insert(at, random.choice(['\r', '\0', '\\', '"', 'é', '\u{feff}']).unwrap()),
                _ => drop(chars.splice(at..end, sample[source..][..random.usize(..8)].to_vec())),
            }
        }
        let text: String = chars.into_iter().collect();
        for error in parse(&text).errors() {
            let range = std::ops::Range::<usize>::from(error.range);
            assert!(text.get(range).is_some(), "{error:?} in {text:?}");
            assert!(!error.message.contains(['\n', '\r']), "{error:?} in {text:?}");
        }
    }
}

#[test]
fn crlf_line_endings() {
    assert_eq!(parse(SAMPLE).errors(), []);
    assert_eq!(parse(&SAMPLE.replace('\n', "\r\n")).errors(), []);
}

fn error_kinds(text: String) -> Vec<ErrorKind> {
    let work = move || parse(&text).errors().iter().map(|error| error.kind).collect();
    std::thread::Builder::new().stack_size(64 << 20).spawn(work).unwrap().join().unwrap()
}

#[test]
fn nesting_is_capped() {
    let deep = |part: &str| part.repeat(MAX_NESTING + 1);
    for text in [
        format!("defvar a = {}1{};", deep("["), deep("]")),
        format!("defvar a = {}", deep("(o ")),
        format!("defvar a = b{};", deep(".c")),
        format!("defvar a = {}b{};", "[".repeat(100), format!("{}]", ".c".repeat(100)).repeat(100)),
        format!("deftype T = {}int{};", deep("list<"), deep(">")),
        format!("{}def A;", deep("if 1 then ")),
        format!("{}{}", deep("let a = 1 in {\n"), deep("}\n")),
    ] {
        assert_eq!(error_kinds(text), [ErrorKind::TooDeep]);
    }
}

#[test]
fn long_pastes_and_nesting_below_the_cap() {
    assert_eq!(error_kinds(format!("defvar a = b{};", " # c".repeat(3 * MAX_NESTING))), []);
    assert_eq!(
        error_kinds(format!("defvar a = {}1{};", "(o ".repeat(3000), "):$a".repeat(2999) + ")")),
        []
    );
}
