//! A record's history in words, one row a place. The hover and `explain` each lay them out.

use records::hir::AssignmentMode;
use records::store::{Binding, Callee, Derivation, Referent, Site, Store};
use records::{FieldName, Record};

use super::one_line;
use crate::semantics::origins::{
    Effect, FieldAssignment, FieldHistory, Input, Instantiation, InstantiationTrace, Origin,
};
use crate::semantics::{RootView, origins};

const MAX_CODE_LENGTH: usize = 80;

pub(crate) struct Row {
    pub(crate) depth: usize,
    pub(crate) code: String,
    /// Backticks quote code in it.
    pub(crate) remark: String,
    pub(crate) site: Site,
}

impl Row {
    pub(crate) fn new(code: &str, site: Site) -> Row {
        Row { depth: 0, code: one_line(code, MAX_CODE_LENGTH), remark: String::new(), site }
    }
}

impl InstantiationTrace {
    /// Each `defm` and loop from the outermost in, and then the `def`.
    pub(crate) fn rows(&self, view: &RootView<'_>, record: Record<'_>) -> Vec<Row> {
        let steps = self.steps.iter().filter_map(|step| step_row(view, step));
        steps.chain(def_row(view, record)).collect()
    }
}

impl Instantiation {
    pub(crate) fn callee_name<'s>(&self, store: &'s Store) -> &'s str {
        callee_name(store, store.history.calls[self.call].callee)
    }
}

/// As `name = value`.
pub(crate) fn binding_text(store: &Store, (binding, value): &(Binding, Option<String>)) -> String {
    let name = store.symbols[binding.name].rsplit(':').next().unwrap_or_default();
    with_value(name, value.as_deref())
}

fn with_value(name: &str, value: Option<&str>) -> String {
    value.map_or_else(|| name.to_owned(), |value| format!("{name} = {value}"))
}

fn step_row(view: &RootView<'_>, step: &Instantiation) -> Option<Row> {
    let store = view.store;
    let Some(name) = origins::defm_name(store, step.call) else {
        let variable = step.bindings.first()?;
        let code = format!("foreach {}", binding_text(store, variable));
        return Some(Row::new(&code, variable.0.written));
    };
    let keyword = match store.items.referent(name) {
        Some(Referent::Multiclass(_)) => "multiclass",
        _ => "defm",
    };
    Some(Row::new(&format!("{} : {}", named(view, keyword, name), step.callee_name(store)), name))
}

fn def_row(view: &RootView<'_>, record: Record<'_>) -> Option<Row> {
    let derivation = view.derivation(record.id())?;
    let site = view.store.written_site(derivation);
    Some(match view.store.history.derivations[derivation] {
        Derivation::Instance { .. } => Row::new(view.text(site), site),
        _ => Row::new(&named(view, "def", site), site),
    })
}

/// A statement without a name has its keyword for one.
fn named(view: &RootView<'_>, keyword: &str, name: Site) -> String {
    match view.text(name) {
        text if text == keyword => keyword.to_owned(),
        text => format!("{keyword} {text}"),
    }
}

impl FieldHistory {
    pub(crate) fn rows(&self, view: &RootView<'_>, record: Record<'_>) -> Vec<Row> {
        let rows = self.0.iter().flat_map(|(assignment, inputs)| {
            std::iter::once(assignment.row(view, record))
                .chain(inputs.iter().map(|it| it.row(view)))
        });
        rows.collect()
    }
}

impl FieldAssignment {
    fn row(&self, view: &RootView<'_>, record: Record<'_>) -> Row {
        let assignment = &view.store.history.assignments[self.id];
        let name = assignment.name;
        let value = assignment.value.map_or(name, |node| name.sibling(node));
        let written = &view.parsed_file(name).text[view.range(name).cover(view.range(value))];
        let start = match assignment.mode {
            _ if assignment.declares => {
                record.field_type(FieldName(view.text(name))).unwrap_or_default()
            }
            AssignmentMode::Replace => "let".to_owned(),
            AssignmentMode::Append => "let append".to_owned(),
            AssignmentMode::Prepend => "let prepend".to_owned(),
        };
        let effect = match self.effect {
            Effect::Wins => "wins",
            Effect::Contributes => "gives a part",
            Effect::Overridden => "overridden",
        };
        let remark = match self.class {
            Some(class) => format!("{effect}, in `{}`", view.store.class_name(class)),
            None => effect.to_owned(),
        };
        Row { remark, ..Row::new(&format!("{start} {written}"), name) }
    }
}

impl Input {
    pub(crate) fn row(&self, view: &RootView<'_>) -> Row {
        let store = view.store;
        let remark = match self.origin {
            Origin::Argument(callee) => format!("passed to `{}`", callee_name(store, callee)),
            Origin::Default(callee) => {
                format!("by default in `{}`", callee_name(store, callee))
            }
            Origin::Defm => "from the `defm`".to_owned(),
            Origin::Loop => "from the loop".to_owned(),
            Origin::Defvar => "from the `defvar`".to_owned(),
            Origin::Field => "from the field".to_owned(),
        };
        let code = with_value(view.text(self.name), self.value.as_deref());
        Row { depth: self.depth + 1, remark, ..Row::new(&code, self.source) }
    }
}

fn callee_name(store: &Store, callee: Callee) -> &str {
    match callee {
        Callee::Class(class, _) => store.class_name(class),
        Callee::Multiclass(name) => &store.symbols[name],
        Callee::Iteration(_) => "foreach",
    }
}
