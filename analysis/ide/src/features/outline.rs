//! The outline of a file, from its text alone, so that it never waits for a root.

use std::path::Path;

use syntax::ast::{AstNode, Member, Piece, Statement};
use syntax::{ExternalMacros, Reader, TextRange, ast};

use crate::{Analysis, Cancellable};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutlineItem {
    /// As written, so it may be a paste.
    pub name: String,
    pub kind: NameKind,
    /// The parents, or the type.
    pub detail: String,
    pub range: TextRange,
    pub name_range: TextRange,
    pub children: Vec<OutlineItem>,
}

/// What declares a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum NameKind {
    Class,
    Multiclass,
    Record,
    Defm,
    Defset,
    TypeAlias,
    Variable,
    Field,
    /// Of a class or a multiclass.
    Parameter,
    /// `$name`
    Operand,
}

impl Analysis {
    /// What a `let`, `foreach` or `if` encloses stands at its level. Unnamed records are left out.
    pub fn outline(&self, path: &Path) -> Cancellable<Vec<OutlineItem>> {
        self.run(|db| {
            // The file's own tree would come only after the check's parse.
            let (text, mut items) = (db.file(path).text(db), Vec::new());
            Reader::new(text, &ExternalMacros::default()).read(&[], &mut |piece| {
                if let Piece::Statement(statement) = piece {
                    Outliner { text }.statement(statement, &mut items);
                }
            });
            items
        })
    }
}

#[derive(Clone, Copy)]
struct Outliner<'a> {
    text: &'a str,
}

impl Outliner<'_> {
    fn statement(self, statement: Statement<'_>, items: &mut Vec<OutlineItem>) {
        use NameKind::*;
        let token = |name: Option<ast::Token<'_>>| name.map(ast::Token::range);
        let value = |name: Option<ast::Value<'_>>| name.map(AstNode::range);
        let (kind, name, detail, children) = match statement {
            Statement::Class(it) => {
                (Class, token(it.name()), parents(it.parents()), self.body(it.body()))
            }
            Statement::Def(it) => {
                (Record, value(it.name()), parents(it.parents()), self.body(it.body()))
            }
            Statement::Multiclass(it) => {
                let children = self.block(it.block());
                (Multiclass, token(it.name()), parents(it.parents()), children)
            }
            Statement::Defm(it) => (Defm, value(it.name()), parents(it.parents()), Vec::new()),
            Statement::Defset(it) => {
                (Defset, token(it.name()), self.ty(it.ty()), self.block(it.block()))
            }
            Statement::Deftype(it) => (TypeAlias, token(it.name()), self.ty(it.ty()), Vec::new()),
            Statement::Defvar(it) => (Variable, token(it.name()), String::new(), Vec::new()),
            Statement::Let(it) => return items.extend(self.block(it.block())),
            Statement::Foreach(it) => return items.extend(self.block(it.block())),
            Statement::If(it) => {
                items.extend(self.block(it.then()));
                return items.extend(self.block(it.otherwise()));
            }
            Statement::Include(_)
            | Statement::Assert(_)
            | Statement::Dump(_)
            | Statement::Unparsed(_) => return,
        };
        let item = self.item(kind, name, statement.range(), detail);
        items.extend(item.map(|item| OutlineItem { children, ..item }));
    }

    fn block(self, block: Option<ast::Block<'_>>) -> Vec<OutlineItem> {
        let mut items = Vec::new();
        for statement in block.into_iter().flat_map(ast::Block::statements) {
            self.statement(statement, &mut items);
        }
        items
    }

    fn body(self, body: Option<ast::Body<'_>>) -> Vec<OutlineItem> {
        let item = |member: Member<'_>| {
            let (kind, name, detail) = match member {
                Member::FieldDeclaration(it) => (NameKind::Field, it.name()?, self.ty(it.ty())),
                Member::Defvar(it) => (NameKind::Variable, it.name()?, String::new()),
                _ => return None,
            };
            self.item(kind, Some(name.range()), member.range(), detail)
        };
        body.into_iter().flat_map(ast::Body::members).filter_map(item).collect()
    }

    fn item(
        self,
        kind: NameKind,
        name: Option<TextRange>,
        range: TextRange,
        detail: String,
    ) -> Option<OutlineItem> {
        let name_range = name.filter(|name| !name.is_empty())?;
        let name = self.on_one_line(name_range);
        Some(OutlineItem { name, kind, detail, range, name_range, children: Vec::new() })
    }

    fn ty(self, ty: Option<ast::Type<'_>>) -> String {
        ty.map(|ty| self.on_one_line(ty.range())).unwrap_or_default()
    }

    fn on_one_line(self, range: TextRange) -> String {
        self.text[range].split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }
}

fn parents(list: Option<ast::ParentList<'_>>) -> String {
    let names = list.into_iter().flat_map(ast::ParentList::iter).filter_map(ast::ClassRef::name);
    names.map(ast::Token::text).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use expect_test::{Expect, expect};

    use super::OutlineItem;
    use crate::fixture::Fixture;

    fn check(text: &str, expect: Expect) {
        fn render(items: &[OutlineItem], depth: usize, out: &mut String) {
            for OutlineItem { name, kind, detail, range, name_range, children } in items {
                assert!(range.contains_range(*name_range));
                writeln!(out, "{:depth$}{kind:?} {name} ({detail})", "").unwrap();
                render(children, depth + 2, out);
            }
        }
        let fixture = Fixture::new(text);
        let mut out = String::new();
        render(&fixture.analysis().outline(fixture.root.path()).unwrap(), 0, &mut out);
        expect.assert_eq(&out);
    }

    #[test]
    fn only_declarations_nest() {
        check(
            r#"
class Inst<int n> : Base, Sched<[]> { bits<5> rd; let Size = n; defvar v = 1; }
multiclass Forms { def rr : Inst<1>; if 1 then defm "" : More; else def NAME #
   ri; }
let Size = 4 in foreach i = [1] in def R#i : Reg;
defset list<Inst> All = { def : Inst<2>; defm ADD : Forms; }
deftype Byte = bits<8>;
"#,
            expect![[r#"
                Class Inst (Base, Sched)
                  Field rd (bits<5>)
                  Variable v ()
                Multiclass Forms ()
                  Record rr (Inst)
                  Defm "" (More)
                  Record NAME # ri ()
                Record R#i (Reg)
                Defset All (list<Inst>)
                  Defm ADD (Forms)
                TypeAlias Byte (bits<8>)
            "#]],
        );
    }

    #[test]
    fn half_typed_statement_hides_nothing_below_it() {
        check(
            "def A : Inst<1,\nclass ;\ndef B;",
            expect![[r#"
                Record A (Inst)
                Record B ()
            "#]],
        );
    }
}
