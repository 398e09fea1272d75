//! Interned types.

use std::ops::Index;

use smallvec::SmallVec;

use super::{ClassId, Interner, id};

id!(pub Ty);

impl Ty {
    /// Of `?`, of poison, and of whatever was declared with a type that has an error.
    pub const UNKNOWN: Ty = Ty(0);
    pub(crate) const BIT: Ty = Ty(1);
    pub const INT: Ty = Ty(2);
    pub const STRING: Ty = Ty(3);
    pub const DAG: Ty = Ty(4);
    pub const ANY_RECORD: Ty = Ty(5);
    pub(crate) const INT_LIST: Ty = Ty(6);
    pub(crate) const STRING_LIST: Ty = Ty(7);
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

#[derive(Clone)]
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
    pub(crate) fn bits(&mut self, width: usize) -> Ty {
        self.0.intern(Type::Bits(width as u32))
    }

    pub(crate) fn list(&mut self, element: Ty) -> Ty {
        if element == Ty::UNKNOWN { Ty::UNKNOWN } else { self.0.intern(Type::List(element)) }
    }

    pub(crate) fn record(&mut self, mut classes: Classes) -> Ty {
        classes.sort_unstable();
        classes.dedup();
        self.0.intern(Type::Record(classes))
    }

    pub fn width(&self, ty: Ty) -> Option<usize> {
        if let Type::Bits(width) = self[ty] { Some(width as usize) } else { None }
    }

    pub fn element(&self, ty: Ty) -> Option<Ty> {
        if let Type::List(element) = self[ty] { Some(element) } else { None }
    }

    pub fn classes(&self, ty: Ty) -> Option<&[ClassId]> {
        if let Type::Record(classes) = &self[ty] { Some(classes) } else { None }
    }

    pub(crate) fn is_numeric(&self, ty: Ty) -> bool {
        matches!(self[ty], Type::Bit | Type::Int | Type::Bits(_))
    }
}

impl Index<Ty> for Types {
    type Output = Type;

    fn index(&self, ty: Ty) -> &Type {
        &self.0[ty]
    }
}
