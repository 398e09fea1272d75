//! What a `$name` can stand for: the parts of an operation, or the parameters of a type.

use std::fmt;
use std::ops::Deref;

use records::{ClassName, Field, FieldName, Place, Record, Records, Value, kind};
use rustc_hash::FxHashMap;

use self::MemberKind::*;
use super::text;
use crate::ods;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemberKind {
    Operand,
    Attribute,
    Property,
    /// An entry of `arguments` that is none of the three above.
    InvalidArgument,
    OpResult,
    Region,
    Successor,
    /// An attribute that is a field of the record.
    Derived,
    Parameter,
}

impl MemberKind {
    pub fn noun(self) -> &'static str {
        match self {
            Operand => "operand",
            Attribute => "attribute",
            Property => "property",
            InvalidArgument => "argument",
            OpResult => "result",
            Region => "region",
            Successor => "successor",
            Derived => "derived attribute",
            Parameter => "parameter",
        }
    }

    fn of_argument(constraint: Option<Record<'_>>) -> MemberKind {
        match constraint {
            Some(record) if record.is_a(ods::TypeConstraint) => Operand,
            Some(record) if record.is_a(ods::Attr) => Attribute,
            Some(record) if record.is_a(ods::Property) => Property,
            _ => InvalidArgument,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Member<'w> {
    pub kind: MemberKind,
    pub name: Option<&'w str>,
    /// The entry of the dag, as it is written.
    pub value: Value<'w>,
    /// The record that `value` is, or that its `Arg<…>` or `Res<…>` wraps.
    pub constraint: Option<Record<'w>>,
    owner: Record<'w>,
    pub(super) field: FieldName<'w>,
    /// Its position in the dag of `field`.
    index: usize,
}

impl<'w> Member<'w> {
    pub(super) fn is_a(&self, class: ClassName<'static>) -> bool {
        self.constraint.is_some_and(|record| record.is_a(class))
    }

    /// A string field of the constraint that is not blank.
    pub fn text(&self, field: Field<kind::string>) -> Option<&'w str> {
        text(self.constraint?, field)
    }

    pub(super) fn is_variadic(&self) -> bool {
        match self.kind {
            Region => self.is_a(ods::VariadicRegion),
            Successor => self.is_a(ods::VariadicSuccessor),
            _ => self.is_a(ods::Variadic),
        }
    }

    /// Whether it is optional or variadic, or has a default value.
    pub(super) fn may_be_absent(&self) -> bool {
        match self.kind {
            Attribute | Derived => self.is_optional() || self.has_default(),
            Property | Parameter => self.has_default(),
            _ => self.is_variadic() || self.is_a(ods::Optional),
        }
    }

    /// Whether it is an optional attribute.
    pub(crate) fn is_optional(&self) -> bool {
        self.constraint.and_then(|record| record.get(ods::Attr::isOptional)) == Some(true)
    }

    pub(super) fn has_default(&self) -> bool {
        self.text(ods::Attr::defaultValue).is_some()
    }

    /// Whether the constraint allows one type only, and tells how to build it.
    pub(super) fn has_fixed_type(&self) -> bool {
        let ty = match self.kind {
            Attribute | Derived => self.constraint.and_then(|it| it.get(ods::Attr::valueType)),
            _ => self.constraint,
        };
        let wrapper = ty.filter(|ty| ty.is_a(ods::Variadic) || ty.is_a(ods::Optional));
        let ty = wrapper.map_or(ty, |it| it.get(ods::Variadic::baseType));
        ty.is_some_and(|ty| text(ty, ods::Type::builderCall).is_some())
    }

    /// The C++ type of a parameter.
    pub(super) fn cpp_type(&self) -> Option<&'w str> {
        self.value.as_str().or_else(|| self.constraint?.get(ods::AttrOrTypeParameter::cppType))
    }

    /// The parameter that holds an attribute's own type, which is printed apart from the others.
    pub(super) fn is_self_type(&self) -> bool {
        self.is_a(ods::AttributeSelfTypeParameter)
    }

    pub(super) fn place(&self) -> Place {
        self.place_by(Place::named_argument)
    }

    pub(super) fn name_place(&self) -> Place {
        self.place_by(Place::argument_name)
    }

    pub(super) fn value_place(&self) -> Place {
        self.place_by(Place::argument)
    }

    fn place_by(&self, step: fn(&Place, usize) -> Place) -> Place {
        let field = self.owner.place().field(self.field);
        if self.kind == Derived { field } else { step(&field, self.index) }
    }
}

/// ``operand `$lhs` ``, or `operand 2` for a nameless one.
impl fmt::Display for Member<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Some(name) => write!(f, "{} `${name}`", self.kind.noun()),
            None => write!(f, "{} {}", self.kind.noun(), self.index + 1),
        }
    }
}

/// The arguments of an operation come first, in their order.
pub struct Members<'w> {
    all: Vec<Member<'w>>,
    positions: FxHashMap<&'w str, usize>,
}

impl<'w> Members<'w> {
    pub fn of_operation(records: Records<'w>, owner: Record<'w>) -> Members<'w> {
        let mut all = in_dag(owner, ods::Op::arguments, InvalidArgument);
        all.iter_mut().for_each(|member| member.kind = MemberKind::of_argument(member.constraint));
        all.extend(in_dag(owner, ods::Op::results, OpResult));
        all.extend(in_dag(owner, ods::Op::regions, Region));
        all.extend(in_dag(owner, ods::Op::successors, Successor));
        all.extend(derived_attributes(records, owner));
        Members::new(all)
    }

    pub fn of_definition(owner: Record<'w>) -> Members<'w> {
        Members::new(in_dag(owner, ods::AttrOrTypeDef::parameters, Parameter))
    }

    fn new(all: Vec<Member<'w>>) -> Members<'w> {
        let named = all.iter().enumerate().rev();
        let positions = named.filter_map(|(at, member)| Some((member.name?, at))).collect();
        Members { all, positions }
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub(super) fn named(&self, name: &str) -> Option<&Member<'w>> {
        Some(&self.all[self.position(name)?])
    }

    pub(super) fn names(&self) -> Vec<&'w str> {
        self.all.iter().filter_map(|member| member.name).collect()
    }

    pub(super) fn of_kind(&self, kind: MemberKind) -> impl Iterator<Item = &Member<'w>> + Clone {
        self.all.iter().filter(move |member| member.kind == kind)
    }

    pub(super) fn are_error_free(&self) -> bool {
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

fn in_dag(owner: Record<'_>, field: Field<kind::dag>, kind: MemberKind) -> Vec<Member<'_>> {
    let entries = owner.get(field).into_iter().flat_map(|dag| dag.arguments()).enumerate();
    let members = entries.map(|(index, entry)| {
        let constraint = match entry.value.as_record() {
            Some(it) if it.is_a(ods::OpVariable) => it.get(ods::OpVariable::constraint),
            record => record,
        };
        let name = entry.name.filter(|name| !name.is_empty());
        Member { kind, name, value: entry.value, constraint, owner, field: field.name(), index }
    });
    members.collect()
}

fn derived_attributes<'w>(records: Records<'w>, owner: Record<'w>) -> Vec<Member<'w>> {
    let members = owner.fields().filter_map(|(name, value)| {
        let (kind, field) = (Derived, FieldName(name));
        let constraint = Some(value.as_record().filter(|record| record.is_a(ods::Attr))?);
        let member = Member { kind, name: Some(name), value, constraint, owner, field, index: 0 };
        is_attribute_field(records, owner, field).then_some(member)
    });
    members.collect()
}

/// Whether the field is declared as an `Attr`, or as a subclass of it.
pub(super) fn is_attribute_field(
    records: Records<'_>,
    owner: Record<'_>,
    field: FieldName<'_>,
) -> bool {
    let class = owner.field_type(field).and_then(|name| records.class(ClassName(&name)));
    class.is_some_and(|it| {
        it.has_field(ods::Attr::convertFromStorage) && it.has_field(ods::Attr::constBuilderCall)
    })
}
