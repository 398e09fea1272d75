//! What a `$name` can stand for: the parts of an operation, or the parameters of a type.

use std::fmt;
use std::ops::Deref;

use records::{Class, Place, Record, Records, Value};
use rustc_hash::FxHashMap;

use super::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Operand,
    Attribute,
    Property,
    /// An entry of `arguments` that is none of the three above.
    Argument,
    Result,
    Region,
    Successor,
    /// An attribute that is a field of the record.
    Derived,
    Parameter,
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Role::Operand => "operand",
            Role::Attribute => "attribute",
            Role::Property => "property",
            Role::Argument => "argument",
            Role::Result => "result",
            Role::Region => "region",
            Role::Successor => "successor",
            Role::Derived => "derived attribute",
            Role::Parameter => "parameter",
        }
    }

    fn of_argument(constraint: Option<Record<'_>>) -> Role {
        match constraint {
            Some(record) if record.is_a("TypeConstraint") => Role::Operand,
            Some(record) if record.is_a("Attr") => Role::Attribute,
            Some(record) if record.is_a("Property") => Role::Property,
            _ => Role::Argument,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Member<'w> {
    pub role: Role,
    pub name: Option<&'w str>,
    /// As it is written.
    pub value: Value<'w>,
    /// The record that `value` is, or that its `Arg<…>` or `Res<…>` wraps.
    pub constraint: Option<Record<'w>>,
    owner: Record<'w>,
    pub field: &'w str,
    /// In the dag of `field`.
    pub index: usize,
}

impl<'w> Member<'w> {
    pub fn is_a(&self, class: &str) -> bool {
        self.constraint.is_some_and(|record| record.is_a(class))
    }

    /// A string field of the constraint that is not blank.
    pub fn text(&self, field: &str) -> Option<&'w str> {
        text(self.constraint?, field)
    }

    pub fn is_variadic(&self) -> bool {
        match self.role {
            Role::Region => self.is_a("VariadicRegion"),
            Role::Successor => self.is_a("VariadicSuccessor"),
            _ => self.is_a("Variadic"),
        }
    }

    /// Whether an operation or a type can do without it.
    pub fn may_be_absent(&self) -> bool {
        match self.role {
            Role::Attribute | Role::Derived => self.is_optional() || self.has_default(),
            Role::Property | Role::Parameter => self.has_default(),
            _ => self.is_variadic() || self.is_a("Optional"),
        }
    }

    /// Of an attribute.
    pub fn is_optional(&self) -> bool {
        self.constraint.and_then(|record| record.flag("isOptional")) == Some(true)
    }

    pub fn has_default(&self) -> bool {
        self.text("defaultValue").is_some()
    }

    /// Whether the constraint allows one type only, and tells how to build it.
    pub fn has_fixed_type(&self) -> bool {
        let ty = self.constraint.and_then(|record| match self.role {
            Role::Attribute | Role::Derived => record.record("valueType"),
            _ => Some(record),
        });
        let ty = ty.and_then(|ty| match ty.is_a("Variadic") || ty.is_a("Optional") {
            true => ty.record("baseType"),
            false => Some(ty),
        });
        ty.is_some_and(|ty| text(ty, "builderCall").is_some())
    }

    /// Of a parameter.
    pub fn cpp_type(&self) -> Option<&'w str> {
        self.value.as_str().or_else(|| self.constraint?.str("cppType"))
    }

    /// The parameter that holds an attribute's own type, which is printed apart from the others.
    pub fn is_self_type(&self) -> bool {
        self.is_a("AttributeSelfTypeParameter")
    }

    pub fn place(&self) -> Place {
        self.within(Place::named_argument)
    }

    pub fn name_place(&self) -> Place {
        self.within(Place::argument_name)
    }

    pub fn value_place(&self) -> Place {
        self.within(Place::argument)
    }

    fn within(&self, step: fn(&Place, usize) -> Place) -> Place {
        let field = self.owner.place().field(self.field);
        if self.role == Role::Derived { field } else { step(&field, self.index) }
    }
}

/// ``operand `$lhs` ``, or `operand 2` for a nameless one.
impl fmt::Display for Member<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Some(name) => write!(f, "{} `${name}`", self.role.noun()),
            None => write!(f, "{} {}", self.role.noun(), self.index + 1),
        }
    }
}

/// The arguments of an operation come first, in their order.
pub struct Members<'w> {
    all: Vec<Member<'w>>,
    positions: FxHashMap<&'w str, usize>,
}

impl<'w> Members<'w> {
    pub(super) fn of_operation(records: Records<'w>, owner: Record<'w>) -> Members<'w> {
        let arguments = listed(owner, "arguments", Role::Argument)
            .map(|member| Member { role: Role::of_argument(member.constraint), ..member });
        let all = arguments
            .chain(listed(owner, "results", Role::Result))
            .chain(listed(owner, "regions", Role::Region))
            .chain(listed(owner, "successors", Role::Successor))
            .chain(derived_attributes(records, owner));
        Members::new(all.collect())
    }

    pub fn of_definition(owner: Record<'w>) -> Members<'w> {
        Members::new(listed(owner, "parameters", Role::Parameter).collect())
    }

    fn new(all: Vec<Member<'w>>) -> Members<'w> {
        let named = all.iter().enumerate().rev();
        let positions = named.filter_map(|(at, member)| Some((member.name?, at))).collect();
        Members { all, positions }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn named(&self, name: &str) -> Option<&Member<'w>> {
        Some(&self.all[self.position(name)?])
    }

    pub fn names(&self) -> Vec<&'w str> {
        self.all.iter().filter_map(|member| member.name).collect()
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Member<'w>> + Clone {
        self.all.iter().filter(move |member| member.role == role)
    }

    pub fn are_error_free(&self) -> bool {
        let records = self.all.iter().flat_map(|it| [it.value.as_record(), it.constraint]);
        records.flatten().all(|record| !record.is_broken())
    }
}

impl<'w> Deref for Members<'w> {
    type Target = [Member<'w>];

    fn deref(&self) -> &[Member<'w>] {
        &self.all
    }
}

fn listed<'w>(owner: Record<'w>, field: &'w str, role: Role) -> impl Iterator<Item = Member<'w>> {
    let entries = owner.dag(field).into_iter().flat_map(|dag| dag.arguments()).enumerate();
    entries.map(move |(index, entry)| {
        let constraint = entry.value.as_record().and_then(|record| {
            if record.is_a("OpVariable") { record.record("constraint") } else { Some(record) }
        });
        let name = entry.name.filter(|name| !name.is_empty());
        Member { role, name, value: entry.value, constraint, owner, field, index }
    })
}

fn derived_attributes<'w>(
    records: Records<'w>,
    owner: Record<'w>,
) -> impl Iterator<Item = Member<'w>> {
    let is_attribute = move |&(field, value): &(&str, Value<'_>)| {
        value.as_record().is_some_and(|record| record.is_a("Attr"))
            && owner.field_type(field).and_then(|ty| records.class(&ty)).is_some_and(is_attr_class)
    };
    owner.fields().filter(is_attribute).map(move |(field, value)| Member {
        role: Role::Derived,
        name: Some(field),
        value,
        constraint: value.as_record(),
        owner,
        field,
        index: 0,
    })
}

fn is_attr_class(class: Class<'_>) -> bool {
    class.has_field("convertFromStorage") && class.has_field("constBuilderCall")
}

/// What follows `get` in the accessor of a name: `byte_offset` gives `ByteOffset`.
pub fn camel_case(name: &str) -> String {
    let mut characters = name.chars().peekable();
    let mut result: String = characters.next().iter().map(char::to_ascii_uppercase).collect();
    while let Some(character) = characters.next() {
        let capital = characters.next_if(|next| character == '_' && next.is_ascii_lowercase());
        result.push(capital.map_or(character, |letter| letter.to_ascii_uppercase()));
    }
    result
}
