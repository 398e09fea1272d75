//! Interned types.

use std::ops::Index;

use smallvec::SmallVec;

use super::{ClassId, Interner, id};

id!(Ty);

impl Ty {
    /// Of `?`, of poison, and of whatever was declared with a type that has an error.
    pub const UNKNOWN: Ty = Ty(0);
    pub const BIT: Ty = Ty(1);
    pub const INT: Ty = Ty(2);
    pub const STRING: Ty = Ty(3);
    pub const DAG: Ty = Ty(4);
    pub const ANY_RECORD: Ty = Ty(5);
    pub const INT_LIST: Ty = Ty(6);
    pub const STRING_LIST: Ty = Ty(7);
}

pub type Classes = SmallVec<[ClassId; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Unknown,
    Bit,
    Int,
    String,
    Dag,
    Bits(u32),
    List(Ty),
    /// A record that derives from all of these, which are sorted.
    Record(Classes),
}

pub struct Types(Interner<Ty, Type>);

impl Default for Types {
    fn default() -> Types {
        let mut types = Interner::default();
        for (ty, data) in [
            (Ty::UNKNOWN, Type::Unknown),
            (Ty::BIT, Type::Bit),
            (Ty::INT, Type::Int),
            (Ty::STRING, Type::String),
            (Ty::DAG, Type::Dag),
            (Ty::ANY_RECORD, Type::Record(Classes::new())),
            (Ty::INT_LIST, Type::List(Ty::INT)),
            (Ty::STRING_LIST, Type::List(Ty::STRING)),
        ] {
            assert_eq!(ty, types.intern(data));
        }
        Types(types)
    }
}

impl Types {
    pub fn bits(&mut self, width: usize) -> Ty {
        self.0.intern(Type::Bits(width as u32))
    }

    pub fn list(&mut self, element: Ty) -> Ty {
        if element == Ty::UNKNOWN { Ty::UNKNOWN } else { self.0.intern(Type::List(element)) }
    }

    pub fn record(&mut self, mut classes: Classes) -> Ty {
        classes.sort_unstable();
        classes.dedup();
        self.0.intern(Type::Record(classes))
    }

    pub fn width(&self, ty: Ty) -> Option<usize> {
        match self[ty] {
            Type::Bits(width) => Some(width as usize),
            _ => None,
        }
    }

    pub fn element(&self, ty: Ty) -> Option<Ty> {
        match self[ty] {
            Type::List(element) => Some(element),
            _ => None,
        }
    }

    pub fn classes(&self, ty: Ty) -> Option<&[ClassId]> {
        match &self[ty] {
            Type::Record(classes) => Some(classes),
            _ => None,
        }
    }

    pub fn is_numeric(&self, ty: Ty) -> bool {
        matches!(self[ty], Type::Bit | Type::Int | Type::Bits(_))
    }
}

impl Index<Ty> for Types {
    type Output = Type;

    fn index(&self, ty: Ty) -> &Type {
        &self.0[ty]
    }
}
