//! Variables, in nested scopes. An arm that may not be taken writes to a layer of its own.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::text::is_known;

#[derive(Clone, Debug, Default)]
pub(super) struct Variable {
    /// `None` if it is known to be unset.
    pub(super) text: Option<Rc<str>>,
    /// Whether some configuration may give it another value.
    pub(super) is_assumed: bool,
    /// The value that another arm of a condition gave it.
    pub(super) alternative: Option<Rc<str>>,
}

impl Variable {
    pub(super) fn new(text: &str) -> Variable {
        Variable { text: Some(text.into()), ..Variable::default() }
    }

    pub(super) fn as_str(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }
}

pub(super) type Variables = FxHashMap<SmolStr, Variable>;

#[derive(Clone, Default)]
struct Layer {
    variables: Variables,
    is_arm: bool,
}

/// Cheap to clone.
#[derive(Clone, Default)]
pub(super) struct Scopes(Vec<Rc<Layer>>);

impl Scopes {
    pub(super) fn push_scope(&mut self) {
        self.0.push(Rc::default());
    }

    pub(super) fn push_arm(&mut self) {
        self.0.push(Rc::new(Layer { is_arm: true, ..Layer::default() }));
    }

    pub(super) fn pop(&mut self) {
        self.0.pop();
    }

    pub(super) fn pop_arm(&mut self) -> Variables {
        Rc::unwrap_or_clone(self.0.pop().unwrap_or_default()).variables
    }

    /// `None` if nothing that we ran has set it, though the user or a package may.
    pub(super) fn get(&self, name: &str) -> Option<&Variable> {
        self.0.iter().rev().find_map(|layer| layer.variables.get(name))
    }

    pub(super) fn set(&mut self, name: &str, variable: Variable) {
        if let Some(layer) = self.0.last_mut() {
            Rc::make_mut(layer).variables.insert(name.into(), variable);
        }
    }

    pub(super) fn set_in_parent(&mut self, name: &str, mut variable: Variable) {
        let own = self.0.iter().rposition(|layer| !layer.is_arm);
        let Some(own) = own.filter(|&own| own > 0) else { return };
        // The current scope is a copy, and keeps what it has.
        if let Some(old) = self.get(name).cloned() {
            Rc::make_mut(&mut self.0[own]).variables.entry(name.into()).or_insert(old);
        }
        variable.is_assumed |= own + 1 < self.0.len();
        Rc::make_mut(&mut self.0[own - 1]).variables.insert(name.into(), variable);
    }

    /// Takes in what the arms of one condition have set. The first known value wins, and the
    /// next is its alternative. An arm that the defaults skip can only extend a value.
    /// Returns the values that are neither.
    pub(super) fn merge(&mut self, mut arms: Vec<Arm>) -> Vec<Rc<str>> {
        arms.sort_by_key(|arm| arm.is_unlikely);
        let mut candidates: FxHashMap<SmolStr, Vec<Variable>> = FxHashMap::default();
        for Arm { variables, is_unlikely } in arms {
            for (name, new) in variables {
                let old = self.get(&name).filter(|old| {
                    let loses = is_unlikely && !new.as_str().contains(old.as_str());
                    loses || !is_known(new.as_str()) && !new.as_str().contains(old.as_str())
                });
                candidates.entry(name).or_default().extend(old.cloned().into_iter().chain([new]));
            }
        }
        let mut lost = Vec::new();
        for (name, mut values) in candidates {
            values.sort_by_key(|it| (it.text.is_none(), !is_known(it.as_str())));
            let texts = values.iter().flat_map(|it| it.text.iter().chain(&it.alternative));
            let texts = Vec::from_iter(texts.cloned());
            let first = values.remove(0);
            let other = values.into_iter().find(|it| it.text != first.text);
            let alternative = other.and_then(|it| it.text).or(first.alternative);
            let kept = [first.text.as_ref(), alternative.as_ref()];
            lost.extend(texts.into_iter().filter(|text| !kept.contains(&Some(text))));
            self.set(&name, Variable { text: first.text, is_assumed: true, alternative });
        }
        lost
    }
}

pub(super) struct Arm {
    pub(super) variables: Variables,
    pub(super) is_unlikely: bool,
}
