//! Tells a fragment that has lost its root from a small file that stands alone.

use rustc_hash::FxHashSet;
use syntax::TextRange;

use super::loader::Reading;
use crate::hir::{self, StatementKind, UnitId};

/// The first class or multiclass that a file derives from and does not define.
pub(super) fn undefined_class(reading: &Reading) -> Option<(&str, TextRange)> {
    let mut classes = Classes::default();
    classes.add_items(&reading.hir.items);
    let is_undefined = |name: &str| !name.is_empty() && !classes.defined.contains(name);
    let (unit, name) = classes.used.iter().find(|(_, name)| is_undefined(&name.text))?;
    Some((&name.text, reading.source_map.range(*unit, name.node)))
}

#[derive(Default)]
struct Classes<'a> {
    defined: FxHashSet<&'a str>,
    used: Vec<(UnitId, &'a hir::Name)>,
}

impl<'a> Classes<'a> {
    fn add_items(&mut self, items: &'a [hir::Item]) {
        for item in items {
            self.add_statements(item.unit.id, std::slice::from_ref(&item.unit.statement));
            self.add_items(&item.children);
        }
    }

    fn add_statements(&mut self, unit: UnitId, statements: &'a [hir::Statement]) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Class { name, body, .. } => {
                    self.defined.insert(&name.text);
                    self.add_parents(unit, &body.parents);
                }
                StatementKind::Multiclass { name, parents, body, .. } => {
                    self.defined.insert(&name.text);
                    self.add_parents(unit, parents);
                    self.add_statements(unit, body);
                }
                StatementKind::Def { body, .. } => self.add_parents(unit, &body.parents),
                StatementKind::Defm { parents, .. } => self.add_parents(unit, parents),
                StatementKind::Defset { body, .. }
                | StatementKind::Let { body, .. }
                | StatementKind::Foreach { body, .. } => self.add_statements(unit, body),
                StatementKind::If { then, otherwise, .. } => {
                    self.add_statements(unit, then);
                    self.add_statements(unit, otherwise.as_deref().unwrap_or_default());
                }
                StatementKind::Error { names } => self.defined.extend(names.iter().map(|n| &**n)),
                _ => {}
            }
        }
    }

    fn add_parents(&mut self, unit: UnitId, parents: &'a [hir::ClassRef]) {
        self.used.extend(parents.iter().map(|parent| (unit, &parent.name)));
    }
}
