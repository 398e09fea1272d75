//! What each name in a file is, which a grammar cannot tell.

use std::path::Path;

use project::Db;
use records::hir::{Expr, NodeId, StatementKind};
use records::program::ParsedFile;
use records::store::{ItemKey, Referent, Site};
use syntax::{SyntaxKind, TextRange, TextSize};

use crate::semantics::{
    Declaration, RootView, Spelling, declarations, main_inclusion, operands, parsed_alone,
    statements,
};
use crate::{Analysis, Cancellable, NameKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SemanticToken {
    /// Within one line.
    pub range: TextRange,
    /// `None` for text that the preprocessor skips.
    pub kind: Option<NameKind>,
    pub is_declaration: bool,
}

impl Analysis {
    /// In the order of the text. A file with no root has only its inactive text marked.
    pub fn semantic_tokens(&self, path: &Path) -> Cancellable<Vec<SemanticToken>> {
        self.run(|db| {
            let mut tokens = in_root(db, path).unwrap_or_else(|| inactive(parsed_alone(db, path)));
            tokens.retain(|token| !token.range.is_empty());
            tokens.sort_by_key(|token| token.range.start());
            tokens.dedup_by_key(|token| token.range.start());
            tokens
        })
    }
}

fn in_root(db: &dyn Db, path: &Path) -> Option<Vec<SemanticToken>> {
    let (root, inclusion) = main_inclusion(db, path)?;
    let mut tokens = inactive(&project::load(db, root).parsed_files[inclusion]);
    RootView::read(db, root, |view| {
        view.items(Some(inclusion)).into_iter().for_each(|it| add_names(view, it, &mut tokens))
    });
    Some(tokens)
}

fn inactive(parsed: &ParsedFile) -> Vec<SemanticToken> {
    let mut tokens = Vec::new();
    // Most files have no conditional, so their tree need not be built.
    if !parsed.text.contains("#if") {
        return tokens;
    }
    let all = parsed.parse().syntax().descendants_with_tokens().filter_map(|it| it.into_token());
    for skipped in all.filter(|token| token.kind() == SyntaxKind::Inactive) {
        let mut start = skipped.text_range().start();
        for line in skipped.text().split_inclusive(['\n', '\r']) {
            let range = TextRange::at(start, TextSize::of(line.trim_end()));
            tokens.push(SemanticToken { range, kind: None, is_declaration: false });
            start += TextSize::of(line);
        }
    }
    tokens
}

/// Of two tokens in one place, the first counts.
fn add_names(view: &RootView<'_>, item: ItemKey, tokens: &mut Vec<SemanticToken>) {
    let (known, (source, ranges)) = (&view.store.items[item], view.source(item));
    let mut add = |node: NodeId, kind: NameKind, is_declaration: bool| {
        let range = ranges[node.0 as usize];
        tokens.push(SemanticToken { range, kind: Some(kind), is_declaration });
    };
    for declaration in declarations(&known.hir) {
        match declaration {
            Declaration::Variable(name, _) => {
                add(name.node, variable_kind(view, Site { item, node: name.node }), true);
            }
            Declaration::Field(name) => add(name.node, NameKind::Field, true),
            Declaration::Assignment(name) => add(name.node, NameKind::Field, false),
            Declaration::Records { .. } => {}
        }
    }
    match &known.hir.statement.kind {
        StatementKind::Class { name, .. } => add(name.node, NameKind::Class, true),
        StatementKind::Multiclass { name, .. } => add(name.node, NameKind::Multiclass, true),
        _ => {}
    }
    for &(node, referent) in &known.referents {
        let kind = match referent {
            Referent::Record(_) => NameKind::Record,
            Referent::Class(_) => NameKind::Class,
            Referent::Multiclass(_) => NameKind::Multiclass,
            Referent::Declaration { name, .. } => {
                // Only its uses tell the variable of an operator from a value.
                if name.item == item && matches!(known.hir[name.node], Expr::Name(_)) {
                    add(name.node, NameKind::Variable, true);
                }
                variable_kind(view, name)
            }
            Referent::OwnField(_) | Referent::FieldOfRecord(_) | Referent::FieldOfType(_) => {
                NameKind::Field
            }
        };
        add(node, kind, false);
    }
    for statement in statements(&known.hir) {
        let (name, kind) = match statement.kind {
            StatementKind::Def { name: Some(name), .. } => (name, NameKind::Record),
            StatementKind::Defm { name: Some(name), .. } => (name, NameKind::Defm),
            _ => continue,
        };
        let parts = match &known.hir[name] {
            Expr::Paste { operands, .. } => operands,
            _ => &[name][..],
        };
        let is_literal =
            |part: &&NodeId| matches!(&known.hir[**part], Expr::Name(it) if it != "NAME");
        parts.iter().filter(is_literal).for_each(|&word| add(word, kind, true));
    }
    for token in operands::tokens(view, item, None) {
        let has_dollar = source[..token.range.start().into()].ends_with('$');
        let start = token.range.start() - TextSize::new(has_dollar.into());
        tokens.push(SemanticToken {
            range: TextRange::new(start, token.range.end()),
            kind: Some(NameKind::Operand),
            is_declaration: token.spelling == Spelling::Listed,
        });
    }
}

fn variable_kind(view: &RootView<'_>, name: Site) -> NameKind {
    match view.statement(name.item) {
        StatementKind::Class { parameters, .. } | StatementKind::Multiclass { parameters, .. }
            if parameters.iter().any(|parameter| parameter.name.node == name.node) =>
        {
            NameKind::Parameter
        }
        StatementKind::Deftype { .. } => NameKind::TypeAlias,
        _ => NameKind::Variable,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::fixture::Fixture;

    #[test]
    fn names_by_their_meaning_and_inactive_lines() {
        let fixture = Fixture::new(
            r#"
#define M
include "other.td"
//- /other.td
def ins;
class I<dag d> { dag In = d; string Asm = "${a} $$b"; }
multiclass Forms { foreach i = [1] in def r#i : I<(ins $a)>; }
#ifndef M
def Skipped;
  too
#endif
let Asm = "" in defm A : Forms;
"#,
        );
        let path = fixture.root.path().with_file_name("other.td");
        let text = fixture.analysis().text(&path).unwrap().unwrap();
        let tokens = fixture.analysis().semantic_tokens(&path).unwrap().into_iter();
        let lines = tokens.map(|it| {
            let kind = it.kind.map_or("inactive".to_owned(), |kind| format!("{kind:?}"));
            format!("{kind}{} {}\n", if it.is_declaration { "!" } else { "" }, &text[it.range])
        });
        expect![[r#"
            Record! ins
            Class! I
            Parameter! d
            Field! In
            Parameter d
            Field! Asm
            Operand a
            Multiclass! Forms
            Variable! i
            Record! r
            Variable i
            Class I
            Record ins
            Operand! $a
            inactive def Skipped;
            inactive   too
            Field Asm
            Defm! A
            Multiclass Forms
        "#]]
        .assert_eq(&lines.collect::<Vec<_>>().concat());
    }
}
