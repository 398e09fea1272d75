//! Variables, in nested scopes. An arm that may not be taken writes to a layer of its own.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::text::{UNKNOWN, is_known};

/// Further ones are unknown.
const MAX_ALTERNATIVES: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Variable {
    /// `None` if it is known to be unset.
    pub(super) text: Option<Rc<str>>,
    /// Whether some configuration may give it another value.
    pub(super) is_assumed: bool,
    /// The values that other arms of a condition gave it.
    pub(super) alternatives: Vec<Rc<str>>,
}

impl Variable {
    pub(super) fn new(text: &str) -> Variable {
        Variable { text: Some(text.into()), ..Variable::default() }
    }

    /// The first of `values`, with the others as alternatives. They keep their places, so that
    /// what one arm gives to several variables is read together.
    pub(super) fn any_of(values: &[Variable]) -> Variable {
        let text = values.first().and_then(|it| it.text.clone());
        let mut others = Vec::from_iter(values.iter().skip(1).filter_map(|it| it.text.clone()));
        let is_new = |value: &Rc<str>, earlier: &[Rc<str>]| {
            text.as_ref() != Some(value) && !earlier.contains(value)
        };
        for inner in values.iter().flat_map(|it| &it.alternatives) {
            if others.len() <= 2 * MAX_ALTERNATIVES && is_new(inner, &others) {
                others.push(inner.clone());
            }
        }
        let rest = others.split_off(others.len().min(MAX_ALTERNATIVES));
        if rest.iter().any(|value| is_new(value, &others)) {
            others.push(UNKNOWN.into());
        } else if others.iter().all(|value| !is_new(value, &[])) {
            others.clear();
        }
        Variable { text, is_assumed: true, alternatives: others }
    }

    /// Its text, or else that alternative.
    pub(super) fn in_run(&self, alternative: Option<usize>) -> Rc<str> {
        let others = &self.alternatives;
        let other = alternative.and_then(|index| others.get(index).or(others.last()));
        other.or(self.text.as_ref()).cloned().unwrap_or_default()
    }

    pub(super) fn as_str(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }
}

pub(super) type Variables = FxHashMap<SmolStr, Variable>;

/// What a stretch of commands has set.
#[derive(Clone, Default)]
pub(super) struct Arm {
    variables: Variables,
    /// With `PARENT_SCOPE`.
    exports: Variables,
    /// Whether the default configuration skips it.
    is_unlikely: bool,
}

#[derive(Clone, Default)]
struct Layer {
    own: Arm,
    is_scope: bool,
    /// Of a scope: what each `return` leaves to the parent.
    exits: Vec<Arm>,
}

/// Cheap to clone.
#[derive(Clone, Default)]
pub(super) struct Scopes(Vec<Rc<Layer>>);

impl Scopes {
    pub(super) fn push_scope(&mut self) {
        self.0.push(Rc::new(Layer { is_scope: true, ..Layer::default() }));
    }

    /// Gives the parent what was set for it.
    pub(super) fn pop_scope(&mut self, has_returned: bool) {
        let Some(layer) = self.0.pop() else { return };
        let mut exits = layer.exits.clone();
        if !has_returned || exits.is_empty() {
            exits.push(Arm { variables: layer.own.exports.clone(), ..Arm::default() });
        }
        match <[Arm; 1]>::try_from(exits) {
            Ok([only]) => only.variables.into_iter().for_each(|(name, it)| self.set(&name, it)),
            Err(exits) => self.merge(exits),
        }
    }

    /// Notes what a `return` at this point leaves to the parent.
    pub(super) fn exit(&mut self) {
        let Some(start) = self.0.iter().rposition(|layer| layer.is_scope) else { return };
        let layers = self.0[start..].iter().map(|layer| &layer.own);
        let exit = Arm {
            variables: layers.clone().flat_map(|it| it.exports.clone()).collect(),
            exports: Variables::default(),
            is_unlikely: layers.clone().any(|it| it.is_unlikely),
        };
        let exits = &mut Rc::make_mut(&mut self.0[start]).exits;
        // One that sets nothing says the same as another.
        if !exit.variables.is_empty() || exits.last().is_none_or(|it| !it.variables.is_empty()) {
            exits.push(exit);
        }
    }

    pub(super) fn push_arm(&mut self, is_unlikely: bool) {
        self.0.push(Rc::new(Layer {
            own: Arm { is_unlikely, ..Arm::default() },
            ..Layer::default()
        }));
    }

    /// Whether the current scope's commands depend on a condition.
    pub(super) fn is_in_arm(&self) -> bool {
        self.0.last().is_some_and(|layer| !layer.is_scope)
    }

    pub(super) fn depth(&self) -> usize {
        self.0.len()
    }

    pub(super) fn has_arm_since(&self, depth: usize) -> bool {
        self.0.iter().skip(depth).any(|layer| !layer.is_scope)
    }

    pub(super) fn pop_arm(&mut self) -> Arm {
        Rc::unwrap_or_clone(self.0.pop().unwrap_or_default()).own
    }

    /// `None` if nothing that we ran has set it, though the user or a package may.
    pub(super) fn get(&self, name: &str) -> Option<&Variable> {
        self.0.iter().rev().find_map(|layer| layer.own.variables.get(name))
    }

    fn exported(&self, name: &str) -> Option<&Variable> {
        let start = self.0.iter().rposition(|layer| layer.is_scope)?;
        self.0[start..].iter().rev().find_map(|layer| layer.own.exports.get(name))
    }

    pub(super) fn set(&mut self, name: &str, variable: Variable) {
        if let Some(layer) = self.0.last_mut() {
            Rc::make_mut(layer).own.variables.insert(name.into(), variable);
        }
    }

    pub(super) fn set_in_parent(&mut self, name: &str, variable: Variable) {
        if let Some(layer) = self.0.last_mut() {
            Rc::make_mut(layer).own.exports.insert(name.into(), variable);
        }
    }

    /// Takes in what the arms of one condition have set. The first known value wins, and the
    /// others are its alternatives. An arm that the defaults skip can only extend a value.
    pub(super) fn merge(&mut self, mut arms: Vec<Arm>) {
        arms.sort_by_key(|arm| arm.is_unlikely);
        let count = arms.len();
        self.combine(arms, |old, values| {
            let is_lost =
                |new: &Variable| old.is_some_and(|it| !new.as_str().contains(it.as_str()));
            let stays = |(new, is_unlikely): &(Variable, bool)| {
                (*is_unlikely || !is_known(new.as_str())) && is_lost(new)
            };
            // An arm that does not replace a generator still runs it.
            let position = values.iter().position(stays).or_else(|| {
                let is_generator = old.is_some_and(|it| it.as_str().contains("-gen-"));
                let is_replaced = values.iter().all(|(new, _)| is_lost(new));
                (is_generator && is_replaced && values.len() < count).then_some(values.len())
            });
            let mut values = Vec::from_iter(values.into_iter().map(|(value, _)| value));
            if let Some((position, old)) = position.zip(old) {
                values.insert(position, old.clone());
            }
            values.sort_by_key(|it| (it.text.is_none(), !is_known(it.as_str())));
            Variable::any_of(&values)
        });
    }

    /// Takes in what a command has set, when it was run once for each value of its variables.
    pub(super) fn merge_runs(&mut self, runs: Vec<Arm>) {
        self.combine(runs, |_, values| {
            let values = Vec::from_iter(values.into_iter().map(|(value, _)| value));
            let is_same = values.iter().all(|it| it.text == values[0].text);
            let is_assumed = !is_same || values[0].is_assumed;
            Variable { is_assumed, ..Variable::any_of(&values) }
        });
    }

    /// `join` gets a variable's old value, and each new one with whether its arm is unlikely.
    fn combine(
        &mut self,
        arms: Vec<Arm>,
        join: impl Fn(Option<&Variable>, Vec<(Variable, bool)>) -> Variable,
    ) {
        let mut changes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for Arm { variables, exports, is_unlikely } in arms {
            for (is_export, variables) in [(false, variables), (true, exports)] {
                for (name, new) in variables {
                    changes.entry((name, is_export)).or_default().push((new, is_unlikely));
                }
            }
        }
        for ((name, is_export), values) in changes {
            if is_export {
                self.set_in_parent(&name, join(self.exported(&name), values));
            } else {
                self.set(&name, join(self.get(&name), values));
            }
        }
    }
}
