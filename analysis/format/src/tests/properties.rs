//! Safety and stability, on mangled text.

use std::slice;

use fastrand::Rng;
use syntax::SyntaxKind::Whitespace;
use syntax::TextSize;

use super::{formatted, formatted_with};
use crate::indent_line;

const SAMPLE: &str = r#"// Größen
include "A.td"
#ifndef GUARD
#define GUARD
class Inst<dag outs, list<dag> pattern = [], bits<2> op = {0, 1}>
  : Base<outs>, Sched<[Write]> {
  bits<8> Inst;     // All of it
  let Inst{7-4} = op{1 - 0};  /* High */
  let Inst{3}   = !if(!eq(op, 0), 1,
                      !cond(true : 0));
  code Body = [{
    return  "}";
  }];
}
#else
def EQ  : Cond< 9, "eq" "ual", [ {1} ]>;
def GEU : Cond<13, /*name=*/"geu", x = ?>;
#endif
let A = [B]<C>, D<0...1> = -1 in {
multiclass M<string n> {
  foreach i = 0-3 in
    def NAME#i # "x" : Inst<(outs GPR:$d), [(set GPR:$d, (add $a,
                                                              L[0].F))]>;
  if n then { defvar v = 1; } else
  // Otherwise
  defm "" : N;
}
} // A
defset list<A> S = {
  def : Pat<(add GPR:$left, (mul GPR:$middle, GPR:$right)), (MAC $left, $middle, $right)>;
    def Child : Node<EQ>;
}
assert !lt(1, 2), "no";
"#;

const GAPS: &[&str] =
    &["", " ", " ", "   ", "\t", "\n", "\n  ", "\n       ", " \r\n", "\r", "\n\n\n\n"];
const NOISE: &[&str] = &[
    "{",
    "}",
    "(",
    ")",
    "<",
    ">",
    "[",
    "]",
    ";",
    ",",
    "\"",
    "[{",
    "}]",
    "/*",
    "*/",
    "//",
    "#",
    "-",
    "\n#ifdef A\n",
    "\n#else\n",
    "\n#endif\n",
    "def ",
    "let ",
    " in ",
    "é",
    "\0",
    "\u{feff}",
    "// clang-format off\n",
    "// clang-format on\n",
];

fn tokens(text: &str) -> Vec<String> {
    let elements = syntax::parse_all_branches(text).syntax().descendants_with_tokens();
    let tokens = elements.filter_map(|it| it.into_token()).filter(|it| it.kind() != Whitespace);
    tokens.map(|it| it.text().to_owned()).collect()
}

/// Changes gaps, and with `errors` also tokens.
fn mangled(rng: &mut Rng, errors: usize) -> String {
    let elements = syntax::parse_all_branches(SAMPLE).syntax().descendants_with_tokens();
    let tokens = Vec::from_iter(elements.filter_map(|it| it.into_token()));
    let (mut text, one_in) = (String::new(), rng.usize(1..20));
    for token in &tokens {
        let gap = GAPS[rng.usize(..GAPS.len())];
        let line = text.rsplit(['\n', '\r']).next().unwrap_or_default();
        let must_stay = line.contains("//")
            || line.trim_start().starts_with('#')
            || token.text().starts_with('#');
        let changes = rng.usize(..one_in) == 0 && !must_stay;
        match token.kind() {
            _ if rng.usize(..tokens.len()) < errors => text += NOISE[rng.usize(..NOISE.len())],
            Whitespace if changes && token.text().contains('\n') => text += &format!("\n{gap}"),
            Whitespace if changes && !gap.is_empty() => text += gap,
            _ if changes => text += &format!("{gap}{}", token.text()),
            _ => text += token.text(),
        }
    }
    text
}

fn for_each_text(check: impl Fn(&mut Rng, &str)) {
    let cases = std::env::var("FORMAT_CASES").map_or(300, |it| it.parse().unwrap());
    for seed in 0..cases {
        let mut rng = Rng::with_seed(seed);
        let text = mangled(&mut rng, [0, 0, 1, 4][seed as usize % 4]);
        check(&mut rng, &text);
    }
}

#[test]
fn only_white_space_changes_and_only_once() {
    assert_ne!(formatted(&mangled(&mut Rng::with_seed(0), 0)), mangled(&mut Rng::with_seed(0), 0));
    for_each_text(|rng, text| {
        let width = rng.u32(20..120);
        let once = formatted_with(text, width, None);
        assert_eq!(tokens(&once), tokens(text), "{text}");
        assert_eq!(formatted_with(&once, width, None), once, "{text}");
    });
}

#[test]
fn only_selected_lines_change() {
    for_each_text(|rng, text| {
        let text = text.replace('\r', "");
        let lines = Vec::from_iter(text.split_inclusive('\n'));
        let start = rng.usize(..lines.len());
        let end = rng.usize(start..=lines.len());
        let result = formatted_with(&text, 60, Some(slice::from_ref(&(start as u32..end as u32))));
        assert_eq!(tokens(&result), tokens(&text), "{text}");
        assert!(result.starts_with(&lines[..start].concat()), "{start}..{end}\n{text}");
        assert!(result.ends_with(&lines[end..].concat()), "{start}..{end}\n{text}");
    });
}

#[test]
fn typing_changes_only_indentation() {
    for_each_text(|rng, text| {
        let starts = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at + 1));
        let start = starts[rng.usize(..starts.len())];
        if let Some(edit) = indent_line(text, TextSize::new(start as u32), 80) {
            let touched = format!("{}{}", &text[start..edit.range.end().into()], edit.text);
            assert_eq!(touched.trim_matches([' ', '\t']), "", "{text}");
        }
    });
}
