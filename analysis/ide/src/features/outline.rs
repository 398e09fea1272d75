//! The outline of a file, from its text alone, so that it never waits for a root.

use std::path::Path;

use records::hir::{
    ClassRef, ItemTree, Member, MemberKind, NodeId, RecordBody, Statement, StatementKind,
};
use records::program::ParsedFile;
use syntax::{ExternalMacros, TextRange};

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
            let file = project::parsed_file(db, db.file(path), ExternalMacros::default());
            trees(file, &file.hir.items)
        })
    }
}

fn trees(file: &ParsedFile, trees: &[ItemTree]) -> Vec<OutlineItem> {
    let outline = |ItemTree { item, children }: &ItemTree| {
        let outliner = Outliner { file, ranges: file.source_map.ranges(item.id) };
        outliner.statement(&item.statement, self::trees(file, children))
    };
    trees.iter().flat_map(outline).collect()
}

#[derive(Clone, Copy)]
struct Outliner<'a> {
    file: &'a ParsedFile,
    /// Of the nodes of one item.
    ranges: &'a [TextRange],
}

impl Outliner<'_> {
    /// `inner` is the outline of the items that it encloses.
    fn statement(self, statement: &Statement, mut inner: Vec<OutlineItem>) -> Vec<OutlineItem> {
        use NameKind::*;
        inner.extend(statement.body().flat_map(|it| self.statement(it, Vec::new())));
        let (kind, name, detail) = match &statement.kind {
            StatementKind::Class { name, body, .. } => {
                inner = self.members(body);
                (Class, Some(name.node), names(&body.parents))
            }
            StatementKind::Def { name, body } => {
                inner = self.members(body);
                (Record, *name, names(&body.parents))
            }
            StatementKind::Multiclass { name, parents, .. } => {
                (Multiclass, Some(name.node), names(parents))
            }
            StatementKind::Defm { name, parents } => (Defm, *name, names(parents)),
            StatementKind::Defset { ty, name, .. } => (Defset, Some(name.node), self.text(ty.node)),
            StatementKind::Deftype { ty, name } => (TypeAlias, Some(name.node), self.text(ty.node)),
            StatementKind::Defvar(it) => (Variable, Some(it.name.node), String::new()),
            _ => return inner,
        };
        let item = name.and_then(|name| self.item(kind, name, detail));
        Vec::from_iter(item.map(|item| OutlineItem { children: inner, ..item }))
    }

    fn members(self, body: &RecordBody) -> Vec<OutlineItem> {
        let item = |member: &Member| match &member.kind {
            MemberKind::Field { ty, name, .. } => {
                self.item(NameKind::Field, name.node, self.text(ty.node))
            }
            MemberKind::Defvar(it) => self.item(NameKind::Variable, it.name.node, String::new()),
            _ => None,
        };
        body.members.iter().filter_map(item).collect()
    }

    fn item(self, kind: NameKind, name: NodeId, detail: String) -> Option<OutlineItem> {
        let name_range = Some(self.ranges[name.0 as usize]).filter(|it| !it.is_empty())?;
        let (name, range) = (self.text(name), self.file.source_map.declaration_of(name_range));
        Some(OutlineItem { name, kind, detail, range, name_range, children: Vec::new() })
    }

    /// On one line.
    fn text(self, node: NodeId) -> String {
        let text = &self.file.text[self.ranges[node.0 as usize]];
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }
}

fn names(parents: &[ClassRef]) -> String {
    let names = parents.iter().map(|it| &*it.name.text).filter(|it| !it.is_empty());
    names.collect::<Vec<_>>().join(", ")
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
    fn ranges_are_whole_declarations() {
        let text = "multiclass M { def a { int X = 1; let X = 2; defvar v = 3; } defm b : N; }";
        let fixture = Fixture::new(text);
        let (mut pending, mut found) =
            (fixture.analysis().outline(fixture.root.path()).unwrap(), Vec::new());
        while let Some(item) = pending.pop() {
            found.push(&text[item.range]);
            pending.extend(item.children);
        }
        let def = "def a { int X = 1; let X = 2; defvar v = 3; }";
        assert_eq!(found, [text, "defm b : N;", def, "defvar v = 3;", "int X = 1;"]);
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
