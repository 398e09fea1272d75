//! An `include` inside a statement, or of a part of one, whose file can only be parsed in its place.
//!
//! The file's text replaces the `include`, and all ranges in it then collapse to the path.

use std::sync::Arc;

use syntax::{Directive, Include, TextRange, TextSize};

use super::ParsedFile;

pub(super) const MAX_DEPTH: usize = 8;
/// Of all that is spliced into one root.
pub(super) const MAX_BYTES: usize = 64 << 20;

/// Gives the text that replaces an include, from its path and whether it is inside a statement.
type Reader<'a> = dyn Fn(&str, bool) -> Option<Arc<str>> + 'a;

pub(super) fn splice(file: Arc<ParsedFile>, read: &Reader<'_>) -> Arc<ParsedFile> {
    splice_to_depth(&file, read, MAX_DEPTH).map_or(file, Arc::new)
}

fn splice_to_depth(file: &ParsedFile, read: &Reader<'_>, depth: usize) -> Option<ParsedFile> {
    let (mut text, mut pieces, mut done) = (String::new(), Pieces(Vec::new()), 0);
    for include in file.includes().filter(|_| depth > 0) {
        let Some(contents) = read(&include.path, file.is_inner(include)) else { continue };
        text += &file.text[done..include.keyword.start().into()];
        let start = TextSize::of(&text);
        text.extend(["\n", &contents, "\n"]);
        pieces.0.push((TextRange::new(start, TextSize::of(&text)), include));
        done = include.range.end().into();
    }
    if pieces.0.is_empty() {
        return None;
    }
    text += &file.text[done..];
    let whole = ParsedFile::new(text.into(), file.external.clone(), None);
    let mut whole = splice_to_depth(&whole, read, depth - 1).unwrap_or(whole);
    pieces.collapse(&mut whole);
    whole.text = file.text.clone();
    Some(whole)
}

/// Where each included text stands in the whole, in order.
struct Pieces<'a>(Vec<(TextRange, &'a Include)>);

impl Pieces<'_> {
    fn collapse(&self, whole: &mut ParsedFile) {
        // The search needs the whole text, so it cannot wait until it is asked for.
        whole.dated_syntax();
        let dated = whole.dated_syntax.get_mut().into_iter().flat_map(|it| &mut it.found);
        dated.for_each(|it| it.range = self.original(it.range));
        whole.source_map.map_ranges(|range| self.original(range));
        for error in &mut whole.summary.errors {
            if let Some((piece, include)) = self.last_from(error.range.start())
                && piece.contains_range(error.range)
            {
                error.message = format!("in `{}`: {}", include.path, error.message);
            }
            error.range = self.original(error.range);
        }
        let collapse = |Include { range, keyword, .. }: &mut Include| {
            (*range, *keyword) = (self.original(*range), self.original(*keyword));
        };
        for directive in &mut whole.summary.directives {
            match directive {
                Directive::Include(include) => collapse(include),
                Directive::Define { range, .. } => *range = self.original(*range),
                Directive::Test { .. } => {}
            }
        }
        whole.inner_includes.iter_mut().for_each(collapse);
        whole.summary.runaway_code.iter_mut().for_each(|range| *range = self.original(*range));
        whole.spliced.extend(self.0.iter().map(|(_, include)| include.path.clone()));
    }

    fn original(&self, range: TextRange) -> TextRange {
        let original = |offset| match self.last_from(offset) {
            None => TextRange::empty(offset),
            Some((piece, include)) if piece.contains(offset) => include.range,
            Some((piece, include)) => TextRange::empty(offset - piece.end() + include.range.end()),
        };
        original(range.start()).cover(original(range.end()))
    }

    /// The last piece that starts before `offset`.
    fn last_from(&self, offset: TextSize) -> Option<(TextRange, &Include)> {
        self.0[..self.0.partition_point(|(piece, _)| piece.start() < offset)].last().copied()
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::fixture::{Fixture, check, check_messages};

    #[test]
    fn members_and_values_from_other_files() {
        check(
            r#"
//- /main.td
class Crate { int Weight = 0; list<int> Sizes = []; }
def Heavy : Crate {
include "body.inc"
}
assert !eq(!interleave(Heavy.Sizes, ""), "123"), "sizes";
assert !eq(Heavy.Weight, 8), "weight";
    // ^^^^^^^^^^^^^^^^^^^^ assertion-failed
//- /body.inc
let Weight = 7;
let Sizes = [
include "sizes.inc"
  3];
//- /sizes.inc
1, 2,
"#,
        );
    }

    #[test]
    fn any_split_of_the_tokens_is_valid() {
        let text = "class C < int n > { int N = n ; string S = \"a\" # n ; bits < 2 > B = { 0 , 1 } ; } \
            let N = 2 in def A : C < 1 > ; def B : C < 3 > ; \
            foreach i = [ 1 ] in { if i then def D ; else def E ; } multiclass M { def x ; } defm F : M ;";
        let (tokens, expected) =
            (Vec::from_iter(text.split(' ')), Fixture::new(text).print_records());
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut cuts = [0; 4].map(|_| random.usize(..=tokens.len()));
            cuts.sort_unstable();
            let [a, b, c, d] = cuts;
            let [p, q, r, s, t] =
                [0..a, a..b, b..c, c..d, d..tokens.len()].map(|it| tokens[it].join(" "));
            let (x, y) = ("include \"x.td\"", "include \"y.td\"");
            let files = match random.bool() {
                true => [format!("{p}\n{x}\n{r}\n{y}\n{t}"), q, s],
                false => [format!("{p} {x} {t}"), format!("{q} {y} {s}"), r],
            };
            let [main, x, y] = files;
            let text = format!("//- /main.td\n{main}\n//- /x.td\n{x}\n//- /y.td\n{y}\n");
            let mut fixture = Fixture::new(&text);
            assert_eq!(fixture.render(&[]), "", "{text}");
            assert_eq!(fixture.print_records(), expected, "{text}");
        }
    }

    #[test]
    fn mistakes_in_two_files_stay_where_they_are() {
        check(
            r#"
//- /main.td
include "a.td"
include "b.td"
//- /a.td
defvar a =
      // ^ syntax-error
//- /b.td
def B : ;
     // ^ syntax-error
"#,
        );
    }

    #[test]
    fn errors_stand_on_the_include() {
        check_messages(
            r#"
//- /main.td
def A { include "unknown.inc" }
def B { include "broken.inc" }
def C { include "absent.inc" }
def D { include "endless.inc" }
//- /unknown.inc
let Weight = 7;
//- /broken.inc
int Weight 7;
//- /endless.inc
include "endless.inc"
"#,
            expect![[r#"
                main.td:1:17 `"unknown.inc"` unknown-field: `A` has no field `Weight`
                main.td:2:17 `"broken.inc"` syntax-error: in `broken.inc`: expected `=` or `;`, found `7`
                main.td:3:17 `"absent.inc"` missing-include: the fixture has no `absent.inc`
                main.td:4:17 `"endless.inc"` include-limit: with `endless.inc`, includes inside statements nest more than 8 deep or add more than 64 MiB
            "#]],
        );
    }
}
