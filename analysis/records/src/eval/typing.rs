//! How types relate, and how a value passes from one to another.

use super::{Bits, Evaluator, Parts};
use crate::hir::Operator;
use crate::store::{Classes, Field, Health, Kind, Symbol, Ty, Type, ValueId};

impl Evaluator<'_> {
    /// Whether a value of type `from` is already one of type `to`.
    #[inline]
    pub(super) fn is_subtype(&mut self, from: Ty, to: Ty) -> bool {
        from == to || self.is_proper_subtype(from, to)
    }

    fn is_proper_subtype(&mut self, from: Ty, to: Ty) -> bool {
        match (&self.store.types[from], &self.store.types[to]) {
            (&Type::List(from), &Type::List(to)) => self.is_subtype(from, to),
            (Type::Record(own), Type::Record(wanted)) => {
                if let (&[class], &[base]) = (&own[..], &wanted[..]) {
                    return self.descends(class, base);
                }
                let (own, wanted) = (Classes::from_slice(own), Classes::from_slice(wanted));
                wanted.iter().all(|&base| own.iter().any(|&class| self.descends(class, base)))
            }
            _ => false,
        }
    }

    /// Whether some values of type `from` can become one of type `to`.
    pub(super) fn is_convertible(&mut self, from: Ty, to: Ty) -> bool {
        match (&self.store.types[from], &self.store.types[to]) {
            (Type::Unknown, _) | (_, Type::Unknown) => true,
            (Type::Int, Type::Bit | Type::Bits(_)) | (Type::Bit | Type::Bits(_), Type::Int) => true,
            (Type::Bit, Type::Bits(1)) | (Type::Bits(1), Type::Bit) => true,
            (&Type::List(from), &Type::List(to)) => self.is_convertible(from, to),
            _ => self.is_subtype(from, to),
        }
    }

    /// The type that values of both can take.
    pub(super) fn common_type(&mut self, first: Ty, second: Ty) -> Option<Ty> {
        let types = &self.store.types;
        if first == second {
            Some(first)
        } else if first == Ty::UNKNOWN || second == Ty::UNKNOWN {
            Some(Ty::UNKNOWN)
        } else if let (Some(own), Some(other)) = (types.classes(first), types.classes(second)) {
            Some(self.common_bases(Classes::from_slice(own), &Classes::from_slice(other)))
        } else if self.is_convertible(first, second) {
            Some(second)
        } else if self.is_convertible(second, first) {
            Some(first)
        } else {
            let types = &self.store.types;
            let element = self.common_type(types.element(first)?, types.element(second)?)?;
            Some(self.store.types.list(element))
        }
    }

    fn common_bases(&mut self, mut candidates: Classes, other: &Classes) -> Ty {
        let (mut common, mut next) = (Classes::new(), 0);
        while let Some(&candidate) = candidates.get(next) {
            next += 1;
            if other.iter().any(|&class| self.descends(class, candidate)) {
                common.push(candidate);
            } else if let Some(class) = self.lookup_class(candidate) {
                for &parent in &self.store.parents[class.draft.parents].classes {
                    if !candidates.contains(&parent) {
                        candidates.push(parent);
                    }
                }
            }
        }
        self.store.types.record(common)
    }

    /// A field that every record of a type has. Its type is unknown if an error may have lost it.
    pub(super) fn field_of_type(&mut self, ty: Ty, name: Symbol) -> Option<Field> {
        let mut may_be_lost = false;
        for id in self.store.classes_by_name(ty)? {
            let class = self.lookup_class(id)?;
            if let Some(field) = self.store.layouts.field(class.draft.layout, name) {
                return Some(field);
            }
            may_be_lost |= class.draft.health == Health::Incomplete;
        }
        may_be_lost.then_some(Field { name, ty: Ty::UNKNOWN, may_stay_open: false })
    }

    /// The value as one of type `to`, if it can be converted now.
    pub(super) fn convert(&mut self, value: ValueId, to: Ty) -> Option<ValueId> {
        let from = self.ty(value);
        if from == to || from == Ty::UNKNOWN {
            return Some(value);
        }
        match (self.kind(value), &self.store.types[to]) {
            (_, Type::Unknown) => Some(ValueId::POISON),
            (Kind::Bit(_) | Kind::Bits, Type::Int) => {
                self.store.values.to_int(value).map(|number| self.store.values.int(number))
            }
            (Kind::Int, Type::Bit) if let number @ (0 | 1) = self.store.values.number(value) => {
                Some(ValueId::bit(number == 1))
            }
            (Kind::Int, &Type::Bits(width)) => {
                self.int_to_bits(self.store.values.number(value), width)
            }
            (Kind::Bits, Type::Bit) => match *self.store.values.parts(value) {
                [only] => Some(only),
                _ => None,
            },
            (Kind::List, &Type::List(element)) => {
                let elements = Parts::from_slice(self.store.values.parts(value));
                let converted = elements.iter().map(|&item| self.convert(item, element));
                let converted: Parts = converted.collect::<Option<_>>()?;
                let is_same = converted == elements;
                Some(if is_same { value } else { self.make(Kind::List, to, &converted) })
            }
            (_, Type::Bits(1)) if from == Ty::BIT => Some(self.make(Kind::Bits, to, &[value])),
            _ => self.is_proper_subtype(from, to).then_some(value),
        }
    }

    fn int_to_bits(&mut self, number: i64, width: u32) -> Option<ValueId> {
        let fits =
            width >= 64 || number >> width == 0 || (width > 0 && number >> (width - 1) == -1);
        let bit = |index: u32| ValueId::bit(index < 64 && number >> index & 1 == 1);
        fits.then(|| self.make_bits(&(0..width).map(bit).collect::<Bits>()))
    }

    /// As [`Evaluator::convert`], but what might convert later is wrapped in a `!cast`.
    #[inline]
    pub(super) fn cast(&mut self, value: ValueId, to: Ty) -> Option<ValueId> {
        let from = self.ty(value);
        if self.is_subtype(from, to) {
            return Some(value);
        }
        self.convert(value, to).or_else(|| {
            let cast = Kind::Operation(Operator::Cast, to);
            self.is_convertible(from, to).then(|| self.make(cast, to, &[value]))
        })
    }

    /// The value as a field of type `ty` holds it: a `bits` field always has its separate bits.
    pub(crate) fn fit(&mut self, value: ValueId, ty: Ty) -> Option<ValueId> {
        let value = self.cast(value, ty)?;
        match self.store.types.width(ty) {
            Some(width) if self.kind(value) != Kind::Bits && !value.is_poison() => {
                let bits: Bits = (0..width as u32).map(|index| self.bit(value, index)).collect();
                Some(self.make(Kind::Bits, ty, &bits))
            }
            _ => Some(value),
        }
    }

    /// One bit of a number, whether or not that is known yet.
    #[inline]
    pub(super) fn bit(&mut self, value: ValueId, index: u32) -> ValueId {
        if value.is_own_bit() { value } else { self.bit_of_number(value, index) }
    }

    fn bit_of_number(&mut self, value: ValueId, index: u32) -> ValueId {
        match self.kind(value) {
            Kind::Int => ValueId::bit(self.store.values.number(value).wrapping_shr(index) & 1 == 1),
            Kind::Bits => {
                let bits = self.store.values.parts(value);
                bits.get(index as usize).copied().unwrap_or_else(|| self.missing_bit(value))
            }
            Kind::Operation(Operator::Cond | Operator::Foldl, _) => {
                self.make(Kind::BitOf(index), Ty::BIT, &[value])
            }
            _ if self.ty(value) == Ty::BIT => value,
            _ => self.make(Kind::BitOf(index), Ty::BIT, &[value]),
        }
    }
}
