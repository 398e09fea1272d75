//! Explains recursion that does not end.

use rustc_hash::FxHashSet;

use super::EvaluationCode::*;
use super::limits::RECURSION;
use super::{EvalError, Evaluator};
use crate::hir::{NodeId, Operator};
use crate::store::{ClassId, Kind, Site, Symbol, ValueId};

/// The longest cycle of classes that is searched for a guard.
const MAX_CYCLE: usize = 8;

/// An `!if` with a recursive `Class<…>` in one of its arms.
struct Guard {
    site: Site,
    /// A field that its condition reads.
    field: Option<Symbol>,
}

impl Evaluator<'_> {
    #[cold]
    pub(super) fn give_up_recursion(&mut self) -> ValueId {
        let Some(&class) = self.instantiating.last().filter(|_| !self.is_exhausted) else {
            return self.give_up(format!("this recurses more than {RECURSION} levels deep"));
        };
        let (name, levels) = (self.store.class_name(class).to_owned(), self.instantiating.len());
        let cycle = self.instantiating[levels.saturating_sub(MAX_CYCLE)..].to_vec();
        let guards = cycle.iter().flat_map(|&class| self.guards(class, &cycle));
        let guard = guards.min_by_key(|guard| guard.field.is_none());
        if let Some(Guard { site, field: Some(field) }) = guard {
            let field = self.name(field);
            let message = format!(
                "this `!if` does not stop `{name}` from instantiating itself, as the field \
                 `{field}` is resolved too late; test the arguments, or make `{field}` a `defvar`"
            );
            let error = EvalError::new(LimitExceeded, site, message);
            return self.give_up_with(error.with_note(self.site, "for this use"));
        }
        let message = format!(
            "`{name}` is still instantiating itself {levels} levels down, which is past \
             tablegen-analyzer's limit"
        );
        let note = guard.map(|guard| (guard.site, "this `!if` does not stop it".to_owned()));
        self.give_up_with(EvalError { note, ..EvalError::new(LimitExceeded, self.site, message) })
    }

    fn guards(&mut self, class: ClassId, cycle: &[ClassId]) -> Vec<Guard> {
        let Some(class) = self.lookup_class(class) else { return Vec::new() };
        let (values, site) = (&self.store.values, class.signature.site);
        let is_field = |&name: &Symbol| self.store.layouts.slot(class.draft.layout, name).is_some();
        let guard = |(&value, node): (&ValueId, u32)| {
            let is_if = matches!(values.kind(value), Kind::Operation(Operator::If, _));
            (is_if && self.holds_instance(value, cycle)).then(|| Guard {
                site: site.sibling(NodeId(node)),
                field: values.variables(values.parts(value)[0]).into_iter().find(is_field),
            })
        };
        self.store.items[site.item].meanings.iter().zip(0..).filter_map(guard).collect()
    }

    fn holds_instance(&self, value: ValueId, classes: &[ClassId]) -> bool {
        let (mut seen, mut rest) = (FxHashSet::default(), vec![value]);
        while let Some(value) = rest.pop() {
            match self.kind(value) {
                Kind::Instance(class) if classes.contains(&class) => return true,
                _ if value.is_open() && seen.insert(value) => {
                    rest.extend(self.store.values.parts(value))
                }
                _ => {}
            }
        }
        false
    }
}
