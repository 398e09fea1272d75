//! Distinguishes a fragment with no root from a small self-contained file.

use records::hir;
use records::hir::{ItemId, StatementKind};
use records::program::ParsedFile;
use rustc_hash::FxHashSet;
use syntax::TextRange;

/// The first class or multiclass that a file derives from and does not define.
pub(crate) fn undefined_class(parsed: &ParsedFile) -> Option<(&str, TextRange)> {
    let mut classes = Classes::default();
    classes.add_items(&parsed.hir.items);
    let is_undefined = |name: &str| !name.is_empty() && !classes.defined.contains(name);
    let (item, name) = classes.used.iter().find(|(_, name)| is_undefined(&name.text))?;
    Some((&name.text, parsed.source_map.range(*item, name.node)))
}

#[derive(Default)]
struct Classes<'a> {
    defined: FxHashSet<&'a str>,
    used: Vec<(ItemId, &'a hir::Name)>,
}

impl<'a> Classes<'a> {
    fn add_items(&mut self, items: &'a [hir::ItemTree]) {
        for tree in items {
            self.add_statements(tree.item.id, std::slice::from_ref(&tree.item.statement));
            self.add_items(&tree.children);
        }
    }

    fn add_statements(&mut self, item: ItemId, statements: &'a [hir::Statement]) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Class { name, body, .. } => {
                    self.defined.insert(&name.text);
                    self.add_parents(item, &body.parents);
                }
                StatementKind::Multiclass { name, parents, body, .. } => {
                    self.defined.insert(&name.text);
                    self.add_parents(item, parents);
                    self.add_statements(item, body);
                }
                StatementKind::Def { body, .. } => self.add_parents(item, &body.parents),
                StatementKind::Defm { parents, .. } => self.add_parents(item, parents),
                StatementKind::Defset { body, .. }
                | StatementKind::Let { body, .. }
                | StatementKind::Foreach { body, .. } => self.add_statements(item, body),
                StatementKind::If { then, otherwise, .. } => {
                    self.add_statements(item, then);
                    self.add_statements(item, otherwise.as_deref().unwrap_or_default());
                }
                StatementKind::Error { names } => self.defined.extend(names.iter().map(|n| &**n)),
                _ => {}
            }
        }
    }

    fn add_parents(&mut self, item: ItemId, parents: &'a [hir::ClassRef]) {
        self.used.extend(parents.iter().map(|parent| (item, &parent.name)));
    }
}
