//! The `defm`s and loops that instantiated a record, and the parts of its name.

use records::eval::Scratch;
use records::hir::{Expr, Operator};
use records::store::{
    ANONYMOUS_PREFIX, Binding, CallId, Callee, Kind, RecordId, Referent, Site, Store, ValueId,
};

use super::call_stack::{BoundExpr, CallStack, Origin, written};

/// `NAME#NAME` doubles the walk at each `defm`, even where the name stays empty.
const MAX_NAME_STEPS: usize = 10_000;

pub(crate) struct InstantiationTrace {
    /// The outermost first.
    pub(crate) steps: Vec<Instantiation>,
    /// Together they spell the name. Empty for a record that has none.
    pub(crate) name: Vec<(String, Site)>,
}

/// One use of a multiclass, or one iteration of a loop.
pub(crate) struct Instantiation {
    pub(crate) call: CallId,
    /// Each with the text of its value for this record, and without `NAME`.
    pub(crate) bindings: Vec<(Binding, Option<String>)>,
}

impl InstantiationTrace {
    pub(crate) fn of(scratch: &mut Scratch<'_>, record: RecordId) -> Option<InstantiationTrace> {
        let store = scratch.finished();
        let body = store.body(record)?;
        let (derivation, is_anonymous) = (body.derivation, body.is_anonymous);
        let (site, name) = (store.written_site(derivation), store.record_name(record).into_owned());
        let calls = store.calls_from(derivation, None);
        let stack = CallStack::new(scratch, record, calls);
        let mut splitter = NameSplitter { stack, rest: &name, parts: Vec::new(), steps: 0 };
        let is_spelt =
            splitter.name(BoundExpr { site, level: 0 }).is_some() && splitter.rest.is_empty();
        let stack = &mut splitter.stack;
        let steps = (0..stack.calls.len()).rev().filter_map(|at| step(stack, at)).collect();
        let name = match is_spelt {
            _ if is_anonymous => Vec::new(),
            true => splitter.parts,
            false => vec![(name.clone(), site)],
        };
        Some(InstantiationTrace { steps, name })
    }
}

fn step(stack: &mut CallStack<'_, '_>, level: usize) -> Option<Instantiation> {
    let call = &stack.store().history.calls[stack.calls[level]];
    let bindings = match call.callee {
        Callee::Class(..) => return None,
        Callee::Multiclass(_) => call.bindings.split_last()?.1,
        Callee::Iteration(_) => &call.bindings[..],
    };
    let with_text = |&it: &Binding| (it, stack.text(it.value, written(it, level).level));
    let bindings = bindings.iter().map(with_text).collect();
    Some(Instantiation { call: stack.calls[level], bindings })
}

/// Walks the expressions of a name from left to right, and takes each one's text off the name.
struct NameSplitter<'a, 's> {
    stack: CallStack<'a, 's>,
    rest: &'a str,
    parts: Vec<(String, Site)>,
    steps: usize,
}

impl NameSplitter<'_, '_> {
    /// The name in a `def` or a `defm`, or in a multiclass that hands its `NAME` to a parent.
    fn name(&mut self, at: BoundExpr) -> Option<()> {
        let store = self.stack.store();
        let mentioned = store.values.variables(store.items.meaning(at.site));
        let own_name = (at.level..self.stack.calls.len()).find_map(|level| {
            let call = &store.history.calls[self.stack.calls[level]];
            let Callee::Multiclass(_) = call.callee else { return None };
            Some((*call.bindings.last()?, level))
        });
        if let Some((binding, level)) = own_name.filter(|(it, _)| !mentioned.contains(&it.name)) {
            self.name(written(binding, level))?;
        }
        match (self.stack.expr(at), self.stack.store().items.referent(at.site)) {
            (_, Some(Referent::Multiclass(_))) => Some(()),
            (Expr::Mark, _) => {
                let number = self.rest.strip_prefix(ANONYMOUS_PREFIX)?;
                let after = number.trim_start_matches(|c: char| c.is_ascii_digit());
                self.take(self.rest[..self.rest.len() - after.len()].to_owned(), at.site)
            }
            _ => self.expression(at),
        }
    }

    fn expression(&mut self, at: BoundExpr) -> Option<()> {
        self.steps += 1;
        if self.steps > MAX_NAME_STEPS {
            return None;
        }
        let parts = self.stack.parts(at);
        match (self.stack.expr(at), self.stack.source(at), &parts[..]) {
            (Expr::Paste { .. } | Expr::Operation { operator: Operator::StrConcat, .. }, ..) => {
                parts.iter().try_for_each(|&part| self.expression(part))
            }
            (Expr::Operation { operator: Operator::If, .. }, _, &[test, then, otherwise]) => {
                let (store, test) = self.stack.value(test);
                let holds = store.values.to_int(test)? != 0;
                self.expression(if holds { then } else { otherwise })
            }
            (_, Some((Origin::Defm, name)), _) => self.name(name),
            (_, Some((Origin::Argument(_) | Origin::Default(_) | Origin::Defvar, source)), _) => {
                self.expression(source)
            }
            (_, source, _) => {
                let (store, value) = self.stack.value(at);
                let text = pasted(store, value)?;
                let site = source.map_or(at.site, |(_, list)| list.site);
                self.take(text, site)
            }
        }
    }

    fn take(&mut self, text: String, site: Site) -> Option<()> {
        self.rest = self.rest.strip_prefix(&text)?;
        self.parts.extend((!text.is_empty()).then_some((text, site)));
        Some(())
    }
}

fn pasted(store: &Store, value: ValueId) -> Option<String> {
    Some(match store.values.kind(value) {
        Kind::Text(text) => store.symbols[text].to_owned(),
        Kind::Record(record) => store.record_name(record).into_owned(),
        _ => store.values.to_int(value)?.to_string(),
    })
}
