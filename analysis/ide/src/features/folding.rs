//! The ranges that an editor can fold, from the tree alone.

use std::path::Path;

use syntax::{SyntaxKind, SyntaxNode, SyntaxToken, TextRange, TextSize};

use crate::semantics::parsed_alone;
use crate::{Analysis, Cancellable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fold {
    /// From somewhere in the line that stays visible to somewhere in the last that is hidden.
    pub range: TextRange,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FoldKind {
    Code,
    Comment,
    Includes,
    /// A branch of an `#ifdef` or `#ifndef`.
    Conditional,
}

impl Analysis {
    /// Each has several lines. They are in the order of the text, an outer one first.
    pub fn folds(&self, path: &Path) -> Cancellable<Vec<Fold>> {
        self.run(|db| {
            let parsed = parsed_alone(db, path);
            let mut folder = Folder { text: &parsed.text, ..Folder::default() };
            for element in parsed.parse().syntax().descendants_with_tokens() {
                element.as_node().inspect(|node| folder.node(node));
                element.as_token().inspect(|token| folder.token(token));
            }
            let mut folds = folder.folds;
            folds.retain(|fold| parsed.text[fold.range].contains(['\n', '\r']));
            folds.sort_by_key(|fold| fold.range.start());
            folds
        })
    }
}

#[derive(Default)]
struct Folder<'a> {
    text: &'a str,
    folds: Vec<Fold>,
    /// The indices of the latest runs, which the next comment or include may continue.
    comments: Option<usize>,
    includes: Option<usize>,
    /// The directives whose branches have not ended yet.
    branches: Vec<TextRange>,
}

impl Folder<'_> {
    fn node(&mut self, node: &SyntaxNode) {
        use SyntaxKind::*;
        let is_branch = || node.parent().is_some_and(|parent| parent.kind() == If);
        match node.kind() {
            Class | Def | Multiclass | Defm | Defset | Defvar | Let | Foreach | List => {
                self.code(node.text_range());
            }
            FieldDeclaration | FieldLet => self.code(node.text_range()),
            Block if is_branch() => self.code(node.text_range()),
            Include => {
                let run = self
                    .includes
                    .filter(|_| node.prev_sibling().is_some_and(|it| it.kind() == Include));
                self.includes = Some(self.continue_run(run, node.text_range(), FoldKind::Includes));
            }
            _ => {}
        }
    }

    fn token(&mut self, token: &SyntaxToken) {
        let range = token.text_range();
        match (token.kind(), token.text()) {
            (SyntaxKind::Code, _) => self.code(range),
            (SyntaxKind::Comment, text) if text.starts_with("/*") || self.starts_line(range) => {
                let is_above = |&run: &usize| {
                    let gap =
                        &self.text[TextRange::new(self.folds[run].range.end(), range.start())];
                    gap.trim_start().is_empty() && gap.matches('\n').count() == 1
                };
                let run = self.comments.filter(is_above);
                self.comments = Some(self.continue_run(run, range, FoldKind::Comment));
            }
            (SyntaxKind::DirectiveWord, word) if word != "#define" => {
                // A fold must not reach across the end of a branch.
                self.includes = None;
                if let Some(start) = self.branches.pop_if(|_| !word.starts_with("#if")) {
                    let range = self.above(start, range);
                    self.folds.push(Fold { range, kind: FoldKind::Conditional });
                }
                self.branches.extend((word != "#endif").then_some(range));
            }
            _ => {}
        }
    }

    /// A closing brace that starts its line stays visible, as an `else` may follow it.
    fn code(&mut self, mut range: TextRange) {
        if self.text[range].ends_with('}') {
            let brace = TextRange::empty(range.end() - TextSize::of('}'));
            if self.starts_line(brace) {
                range = self.above(range, brace);
            }
        }
        self.folds.push(Fold { range, kind: FoldKind::Code });
    }

    fn continue_run(&mut self, run: Option<usize>, range: TextRange, kind: FoldKind) -> usize {
        let run = run.unwrap_or_else(|| {
            self.folds.push(Fold { range, kind });
            self.folds.len() - 1
        });
        self.folds[run].range = self.folds[run].range.cover(range);
        run
    }

    fn starts_line(&self, range: TextRange) -> bool {
        let before = self.text[..range.start().into()].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with(['\n', '\r'])
    }

    /// From `start` to the last text before `end`.
    fn above(&self, start: TextRange, end: TextRange) -> TextRange {
        let between = self.text[TextRange::new(start.start(), end.start())].trim_end();
        TextRange::at(start.start(), TextSize::of(between))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::fixture::Fixture;

    #[test]
    fn statements_comments_includes_and_conditionals() {
        let fixture = Fixture::new(
            r#"
// One
// two
include "a.td"
include "b.td"
#ifdef M
def Skipped;
#else
let A = 1 in {
  def B {  // beside
    // alone
    code c = [{
    }];
  }
}
#endif
if 1 then {
  def C;
} else {
  def D;
}
"#,
        );
        let (analysis, path) = (fixture.analysis(), fixture.root.path());
        let lines = analysis.line_index(path).unwrap().unwrap();
        let line = |offset| lines.line_col(offset).line + 1;
        let folds = analysis.folds(path).unwrap().into_iter();
        let folds = folds.map(|it| {
            format!("{}-{} {:?}\n", line(it.range.start()), line(it.range.end()), it.kind)
        });
        expect![[r#"
            1-2 Comment
            3-4 Includes
            5-6 Conditional
            7-14 Conditional
            8-13 Code
            9-12 Code
            11-12 Code
            11-12 Code
            16-17 Code
            18-19 Code
        "#]]
        .assert_eq(&folds.collect::<Vec<_>>().concat());
    }
}
