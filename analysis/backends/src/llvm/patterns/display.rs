//! The text of types, nodes and constraints, for messages and hovers.

use std::ops::RangeInclusive;

use records::wording::{count, quoted_list};

use super::operators::{Profile, ProfileEntry};
use super::type_set::varies;
use super::{
    Candidates, Constraint, Head, Inference, NodeId, Selection, TypeSet, TypeTable, TypeVar,
};

type Arity = RangeInclusive<usize>;

/// A longer list of types is cut short.
const MAX_LISTED: usize = 8;

impl TypeTable {
    /// `i32`, `v4i32 or v8i16`, `an integer`.
    pub(super) fn display_set(&self, set: TypeSet) -> String {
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
        let mut names: Vec<_> = set.iter().map(|ty| self.info[ty].spelling.clone()).collect();
        if names.len() > MAX_LISTED {
            let others = names.split_off(MAX_LISTED - 1).len();
            names.push(format!("{others} other types"));
        }
        list(&names, "or")
    }

    /// What must be true of a value, to follow "must" or "to".
    pub(super) fn display_constraint(
        &self,
        constraint: Constraint<'_>,
        other: &str,
        types: impl Fn(&[Candidates]) -> String,
    ) -> String {
        match constraint {
            Constraint::Is(these) => format!("be {}", types(these)),
            Constraint::IsKind(kind) => format!("be {}", self.display_set(self.of_kind(kind))),
            Constraint::Holds(_) => "be an integer".to_owned(),
            Constraint::HasElement(these) => format!("be a vector of {}", types(these)),
            Constraint::WiderThan(these) => format!("be wider than {}", types(these)),
            Constraint::Same | Constraint::Follows => format!("have the type of {other}"),
            Constraint::Narrower => format!("be narrower than {other}"),
            Constraint::ElementOf => format!("be an element of {other}"),
            Constraint::SubvectorOf => format!("be a shorter vector with the elements of {other}"),
            Constraint::SameLanes => format!("have as many lanes as {other}"),
            Constraint::SameSize => format!("have as many bits as {other}"),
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

    pub(super) fn display_mode(&self, mode: usize) -> String {
        self.target.modes().describe(self.table.modes[mode])
    }

    /// Names the modes only if they differ.
    pub(super) fn display_types(&self, types: &[Candidates]) -> String {
        let display = |set: Candidates| self.table.display_set(set.unwrap_or(self.table.all));
        if !varies(types) {
            return display(types[0]);
        }
        let possible = types.iter().enumerate().filter(|(_, set)| **set != Some(TypeSet::EMPTY));
        let each = |(mode, &set)| format!("{} in {}", display(set), self.display_mode(mode));
        list(&possible.map(each).collect::<Vec<_>>(), "and")
    }

    pub(super) fn display_entry(&self, profile: &Profile<'_>, entry: &ProfileEntry) -> String {
        let value = |value: i64| match value - profile.results as i64 {
            operand @ 0.. => format!("operand {}", operand.saturating_add(1)),
            _ if profile.results == 1 => "the result".to_owned(),
            _ => format!("result {}", value + 1),
        };
        let (constraint, other) = (entry.requirement.constraint(), value(entry.other.max(-1)));
        let text = self.table.display_constraint(constraint, &other, |it| self.display_types(it));
        format!("{} must {text}", value(entry.value.max(-1)))
    }
}

impl Inference<'_, '_> {
    /// How a message refers to a node: by its `$name`, if it has one.
    pub(super) fn subject(&self, id: NodeId) -> String {
        self.arena[id].name.map_or_else(|| self.spelling(id), |name| format!("`${name}`"))
    }

    /// As it was written, without its operands.
    pub(super) fn spelling(&self, id: NodeId) -> String {
        match self.arena[id].via {
            Some(via) if !via.is_root => {
                let fragment = self.cx.records.record(via.fragment);
                format!("the `{}` inside `{fragment}`", self.head_text(id))
            }
            _ => format!("`{}`", self.source_text(id)),
        }
    }

    pub(super) fn source_text(&self, id: NodeId) -> String {
        let node = &self.arena[id];
        let text = match self.has_written_operands(id) {
            true => format!("({} …)", self.written_head(id)),
            false => self.written_head(id),
        };
        match (node.head, node.name) {
            (Head::Unset, Some(name)) => format!("${name}"),
            (_, Some(name)) => format!("{text}:${name}"),
            (_, None) => text,
        }
    }

    /// The operator or leaf of a node, or the fragment that expands to it.
    pub(super) fn written_head(&self, id: NodeId) -> String {
        let via = self.arena[id].via;
        via.map_or_else(|| self.head_text(id), |via| self.cx.records.record(via.fragment).label())
    }

    pub(super) fn has_written_operands(&self, id: NodeId) -> bool {
        match self.arena[id].via {
            Some(via) => self.fragment(via.fragment).is_ok_and(|it| !it.parameters.is_empty()),
            None => !self.arena.children(id).is_empty(),
        }
    }

    pub(super) fn head_text(&self, id: NodeId) -> String {
        self.cx.head_text(self.arena[id].head)
    }

    /// The message for a node that has too few or too many operands.
    pub(super) fn count_message(&self, id: NodeId, arity: Arity, names: &[String]) -> String {
        let amount = match arity.into_inner() {
            (least, usize::MAX) => format!("at least {}", count(least, "operand")),
            (least, most) if least < most => format!("{least} to {most} operands"),
            (0, _) => "no operands".to_owned(),
            (exact, _) => count(exact, "operand"),
        };
        let list =
            if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
        let given = self.arena.children(id).len();
        format!("`{}` takes {amount}{list}, but is given {given}", self.head_text(id))
    }

    /// Empty if the value has the same types in every mode.
    pub(super) fn mode_suffix(&self, var: TypeVar, mode: usize) -> String {
        let is_needed = varies(self.arena.types(var));
        if is_needed { format!(" in {}", self.cx.display_mode(mode)) } else { String::new() }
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
pub(super) fn name_hint(lead: &str, names: &[&str]) -> String {
    if names.is_empty() {
        return String::new();
    }
    format!("; {lead} {}", quoted_list(names.iter().map(|name| format!("${name}")), "and"))
}
