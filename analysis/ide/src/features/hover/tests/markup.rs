//! Whatever a file holds, a Markdown parser finds only our own markup in a hover.

use pulldown_cmark::{Event, Options, Parser, Tag};
use syntax::TextSize;

use crate::fixture::Fixture;

const FILE: &str = "[f](command:x) <b>`*f*`.td";

const PAYLOADS: &[&str] = &[
    "[a](command:run) ![i](https://x.test/i) <img src=x> *b* _c_ ~~d~~ https://x.test www.x.test",
    "`[a](command:run)` ``<b>`` ``` <command:run> ](command:run) \\\\",
    "\\n\\n# h\\n```\\n[a](command:run)\\n\\n<b>\x1b[31m\u{9b}\x07",
    "",
];

/// Each `@` becomes a payload.
const TEMPLATE: &str = r#"include "tiny-model.td"
def "M@" : HwMode<"">;
def "P@" : Predicate<"">;
def "R@" : Reg<"@">;
def Word : ValueTypeByHwMode<[DefaultMode, !cast<HwMode>("M@")], [i32, i64]>;
// @
def Regs : RegisterClass<"Tiny", [Word], 32, (add !cast<Reg>("R@"))>;
def "S@" : SchedMachineModel;
def : ProcessorModel<"@", !cast<SchedMachineModel>("S@"), []>;
let SchedModel = !cast<SchedMachineModel>("S@") in def : WriteRes<WriteMul, []>;
/* @ */
multiclass Forms<string asm = "@", Predicate p = !cast<Predicate>("P@")> {
  let Predicates = [p], Constraints = "@" in
  foreach s = ["@"] in
  def s#"@" : Inst<(outs Regs:$d), (ins Regs:$a), asm, [(set Regs:$d, (not Regs:$a))]>, Sched<[WriteMul]> {
    string Note = asm; // @
  }
}
defm "A@" : Forms;
defm "B@" : Forms<"@">;
multiclass One { def "@" { string Note = "@"; } }
defm C : One;
defvar text = "@" # "@";
"#;

#[test]
fn no_name_string_comment_or_path_becomes_markup() {
    let uri = format!("file:///{FILE}");
    let (mut links, mut hovers) = (0, 0);
    for payload in PAYLOADS {
        let text = TEMPLATE.replace('@', payload);
        let fixture = Fixture::new(&format!("//- /{FILE}\n{text}"));
        let analysis = fixture.analysis();
        let starts = TEMPLATE.split('@').scan(0, |start, piece| {
            let words = piece.match_indices([' ', '<', '(', '[']).map(|(at, _)| *start + at + 1);
            let words: Vec<_> = words.collect();
            *start += piece.len() + payload.len();
            Some(words)
        });
        for offset in starts.flatten().map(|offset| TextSize::new(offset as u32)) {
            let hover =
                analysis.hover_with_links(fixture.root.path(), offset, &|_| Some(uri.clone()));
            let Some(hover) = hover.unwrap() else { continue };
            links += count_links(&hover.markdown);
            hovers += usize::from(hover.markdown.contains("command:run"));
        }
    }
    assert!(links > 100 && hovers > 50, "{links} links, {hovers} hovers with a payload");
}

/// Panics at any markup that is not ours.
fn count_links(markdown: &str) -> usize {
    assert!(!markdown.contains(|c: char| c.is_control() && c != '\n'), "{markdown:?}");
    let (mut links, mut is_in_block) = (0, false);
    for (event, range) in Parser::new_ext(markdown, Options::all()).into_offset_iter() {
        let source = &markdown[range.clone()];
        let is_ours = match event {
            Event::Start(Tag::Link { dest_url, .. }) => {
                links += 1;
                dest_url.starts_with("file:///%5Bf%5D%28command:x%29") && dest_url.contains(".td#L")
            }
            Event::Start(Tag::Strong) => source.trim_matches('*').split(' ').all(is_label),
            Event::Start(Tag::CodeBlock(_)) => !std::mem::replace(&mut is_in_block, true),
            Event::End(_) => {
                is_in_block = false;
                true
            }
            // This parser does not make links of bare addresses, but editors do.
            Event::Text(_) => {
                let is_escaped = markdown[..range.start].ends_with('\\');
                is_in_block || is_escaped || !source.contains("://") && !source.contains("www.")
            }
            Event::Start(Tag::Paragraph | Tag::List(None) | Tag::Item) => true,
            other => matches!(other, Event::Code(_) | Event::Rule | Event::SoftBreak),
        };
        assert!(is_ours, "{source:?} in\n{markdown}");
    }
    links
}

fn is_label(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_alphabetic())
}
