//! Types, nodes and demands in English.

use std::ops::RangeInclusive;

use records::Record;
use records::wording::{count, quoted_list};

use super::Selection;
use super::demand::Demand;
use super::forest::{Head, NodeId, Slot};
use super::inference::Inference;
use super::operators::{Constraint, Profile};
use super::type_set::{Candidates, TypeSet, varies};
use super::universe::Universe;

/// A longer list of types is cut short.
const MOST_LISTED: usize = 8;

impl Universe {
    /// `i32`, `v4i32 or v8i16`, `an integer`.
    pub(super) fn set_in_words(&self, set: TypeSet) -> String {
        let kinds = [
            (self.integers, "an integer"),
            (self.floats, "a floating-point value"),
            (self.vectors, "a vector"),
            (self.integers & self.vectors, "a vector of integers"),
            (self.floats & self.vectors, "a vector of floating-point values"),
            (self.all, "anything"),
        ];
        let concrete = set - self.any_wildcard;
        if set.is_empty() {
            return "of no type".to_owned();
        } else if set == self.other {
            return "OtherVT (a block or a condition)".to_owned();
        } else if concrete.is_empty() {
            return "a pointer".to_owned();
        } else if let Some((_, kind)) = kinds.iter().find(|it| it.0 - self.any_wildcard == concrete)
        {
            return (*kind).to_owned();
        }
        let mut names: Vec<_> = set.iter().map(|ty| self.shapes[ty].spelling.clone()).collect();
        if names.len() > MOST_LISTED {
            let others = names.split_off(MOST_LISTED - 1).len();
            names.push(format!("{others} other types"));
        }
        list(&names, "or")
    }

    /// What must be true of a value, to follow "must" or "to".
    pub(super) fn demand_in_words(
        &self,
        demand: Demand<'_>,
        other: &str,
        types: impl Fn(&[Candidates]) -> String,
    ) -> String {
        match demand {
            Demand::Is(these) => format!("be {}", types(these)),
            Demand::IsKind(kind) => format!("be {}", self.set_in_words(self.of_kind(kind))),
            Demand::Holds(_) => "be an integer".to_owned(),
            Demand::HasElement(these) => format!("be a vector of {}", types(these)),
            Demand::WiderThan(these) => format!("be wider than {}", types(these)),
            Demand::Same | Demand::Follows => format!("have the type of {other}"),
            Demand::Narrower => format!("be narrower than {other}"),
            Demand::ElementOf => format!("be an element of {other}"),
            Demand::SubvectorOf => format!("be a shorter vector with the elements of {other}"),
            Demand::SameLanes => format!("have as many lanes as {other}"),
            Demand::SameSize => format!("have as many bits as {other}"),
        }
    }
}

impl Selection<'_, '_> {
    pub(super) fn head_text(&self, head: Head) -> String {
        match head {
            Head::Integer(number) => number.to_string(),
            Head::Unset => "?".to_owned(),
            Head::Leaf(record) | Head::Apply(record) => self.records.record(record).label(),
        }
    }

    pub(super) fn mode_in_words(&self, mode: usize) -> String {
        self.target.modes().in_words(self.universe.modes[mode])
    }

    /// Names the modes only if they differ.
    pub(super) fn types_in_words(&self, types: &[Candidates]) -> String {
        let in_words =
            |set: Candidates| self.universe.set_in_words(set.unwrap_or(self.universe.all));
        if !varies(types) {
            return in_words(types[0]);
        }
        let possible = types.iter().enumerate().filter(|(_, set)| **set != Some(TypeSet::EMPTY));
        let each = |(mode, &set)| format!("{} in {}", in_words(set), self.mode_in_words(mode));
        list(&possible.map(each).collect::<Vec<_>>(), "and")
    }

    pub(super) fn constraint_in_words(
        &self,
        profile: &Profile<'_>,
        constraint: &Constraint,
    ) -> String {
        let value = |value: i64| match value - profile.results as i64 {
            operand @ 0.. => format!("operand {}", operand.saturating_add(1)),
            _ if profile.results == 1 => "the result".to_owned(),
            _ => format!("result {}", value + 1),
        };
        let (demand, other) = (constraint.requirement.demand(), value(constraint.other.max(-1)));
        let demand = self.universe.demand_in_words(demand, &other, |it| self.types_in_words(it));
        format!("{} must {demand}", value(constraint.value.max(-1)))
    }
}

impl Inference<'_, '_> {
    /// Its `$name`, if it has one.
    pub(super) fn subject(&self, id: NodeId) -> String {
        self.forest[id].name.map_or_else(|| self.spelling(id), |name| format!("`${name}`"))
    }

    /// As it was written, without its operands.
    pub(super) fn spelling(&self, id: NodeId) -> String {
        match self.forest[id].via {
            Some(via) if !via.is_root => {
                let fragment = self.cx.records.record(via.fragment);
                format!("the `{}` inside `{fragment}`", self.head_text(id))
            }
            _ => format!("`{}`", self.source_text(id)),
        }
    }

    pub(super) fn source_text(&self, id: NodeId) -> String {
        let node = &self.forest[id];
        let text = match self.has_written_operands(id) {
            true => format!("({} …)", self.author(id)),
            false => self.author(id),
        };
        match (node.head, node.name) {
            (Head::Unset, Some(name)) => format!("${name}"),
            (_, Some(name)) => format!("{text}:${name}"),
            (_, None) => text,
        }
    }

    /// The operator or leaf that the author wrote to get a node.
    pub(super) fn author(&self, id: NodeId) -> String {
        let via = self.forest[id].via;
        via.map_or_else(|| self.head_text(id), |via| self.cx.records.record(via.fragment).label())
    }

    pub(super) fn has_written_operands(&self, id: NodeId) -> bool {
        match self.forest[id].via {
            Some(via) => self.fragment(via.fragment).is_ok_and(|it| !it.parameters.is_empty()),
            None => !self.forest.children(id).is_empty(),
        }
    }

    pub(super) fn head_text(&self, id: NodeId) -> String {
        self.cx.head_text(self.forest[id].head)
    }

    /// Empty if the value has the same types in every mode.
    pub(super) fn mode_suffix(&self, slot: Slot, mode: usize) -> String {
        if !varies(self.forest.types(slot)) {
            return String::new();
        }
        format!(" in {}", self.cx.mode_in_words(mode))
    }
}

fn list(items: &[String], conjunction: &str) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        _ => items.concat(),
    }
}

/// `` ; it has `$a` and `$b` ``, or nothing if there are no names.
pub(super) fn suggestion(lead: &str, names: &[&str]) -> String {
    if names.is_empty() {
        return String::new();
    }
    format!("; {lead} {}", quoted_list(names.iter().map(|name| format!("${name}")), "and"))
}

pub(super) fn operands_expected(
    operator: Record<'_>,
    expected: RangeInclusive<usize>,
    names: Vec<String>,
    given: usize,
) -> String {
    let amount = match expected.into_inner() {
        (least, usize::MAX) => format!("at least {}", count(least, "operand")),
        (least, most) if least < most => format!("{least} to {most} operands"),
        (0, _) => "no operands".to_owned(),
        (exact, _) => count(exact, "operand"),
    };
    let names = if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
    format!("`{operator}` takes {amount}{names}, but is given {given}")
}
